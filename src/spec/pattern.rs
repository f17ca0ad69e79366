//! A word's pattern as a table of states, which serves to check words, to build them and to export.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::util::{start, syntax};
use regex_automata::{Anchored, MatchKind};
use regex_syntax::hir::HirKind;

use super::interval::Interval;

/// That of a number which is held as a word.
pub const NUMERAL: &str = "0|[1-9][0-9]*";
/// Words are printable ASCII.
const PRINTABLE: RangeInclusive<u8> = b' '..=b'~';
const WIDTH: usize = 95;
/// More words than any input holds.
pub const MANY: i128 = 1 << 40;
const MAX_STATES: usize = 2000;
const MAX_TABLE_BYTES: usize = 4 << 20;

pub fn is_printable(text: &str) -> bool {
    text.bytes().all(|byte| PRINTABLE.contains(&byte))
}

pub struct Pattern {
    pub text: String,
    /// The next state for each printable byte. State 0 is dead, and state 1 is the start.
    pub next: Vec<[u16; WIDTH]>,
    pub accepts: Vec<bool>,
    /// The bytes that some word has.
    pub alphabet: Vec<u8>,
    /// For each number of bytes, the states that reach an accepting one with just so many more.
    /// The list then repeats from `cycle_start`.
    finishing: Vec<Vec<bool>>,
    cycle_start: usize,
    /// How many words there are of each of the least lengths, up to [`MANY`].
    counts: Vec<i128>,
    /// The lengths of a pattern such as `[a-z]{1,100000}`, which the table does not count.
    pub counted: Option<(u32, Option<u32>)>,
}

impl Pattern {
    pub fn new(text: &str) -> Result<Self, String> {
        if !text.is_ascii() {
            return Err("only ASCII words are supported".to_owned());
        }
        let config = syntax::Config::new().unicode(false).utf8(false);
        let parsed = syntax::parse_with(text, &config).map_err(|error| {
            error
                .to_string()
                .lines()
                .last()
                .unwrap_or_default()
                .trim_start_matches("error: ")
                .to_owned()
        })?;
        let (plain, counted) = match parsed.kind() {
            HirKind::Repetition(run) if matches!(run.sub.kind(), HirKind::Class(_)) => {
                (format!("{}*", run.sub), Some((run.min, run.max)))
            }
            _ => (text.to_owned(), None),
        };
        let too_large = || {
            "the pattern is too large; write + or * for a long run, with a rule on len()".to_owned()
        };
        let limits = dense::Config::new()
            .start_kind(StartKind::Anchored)
            .match_kind(MatchKind::All)
            .dfa_size_limit(Some(MAX_TABLE_BYTES))
            .determinize_size_limit(Some(MAX_TABLE_BYTES));
        let compiler = regex_automata::nfa::thompson::Config::new()
            .utf8(false)
            .nfa_size_limit(Some(MAX_TABLE_BYTES / 8));
        let automaton =
            dense::Builder::new().configure(limits).syntax(config).thompson(compiler).build(&plain);
        let automaton = automaton.map_err(|_| too_large())?;

        let first = automaton
            .start_state(&start::Config::new().anchored(Anchored::Yes))
            .map_err(|_| too_large())?;
        let (mut states, mut numbers) = (vec![first], HashMap::from([(first, 1)]));
        let (mut next, mut accepts) = (vec![[0; WIDTH]], vec![false]);
        while let Some(&state) = states.get(next.len() - 1) {
            let mut row = [0; WIDTH];
            for (cell, byte) in row.iter_mut().zip(PRINTABLE) {
                let target = automaton.next_state(state, byte);
                if !automaton.is_dead_state(target) {
                    *cell = *numbers.entry(target).or_insert_with(|| {
                        states.push(target);
                        states.len() as u16
                    });
                }
            }
            next.push(row);
            accepts.push(automaton.is_match_state(automaton.next_eoi_state(state)));
            if states.len() > MAX_STATES {
                return Err(too_large());
            }
        }
        let (finishing, cycle_start) = finishing_sets(&next, &accepts).ok_or_else(too_large)?;
        let is_live = |state: u16| finishing.iter().any(|set| set[usize::from(state)]);
        let live: Vec<bool> = (0..next.len() as u16).map(is_live).collect();
        let is_used =
            |byte: &u8| next.iter().any(|row| live[usize::from(row[usize::from(byte - b' ')])]);
        let alphabet = PRINTABLE.filter(is_used).collect();
        if !live[1] {
            return Err("no word of printable ASCII matches it".to_owned());
        }
        let longer = |ways: &Vec<i128>| {
            let from = |row: &[u16; WIDTH]| {
                row.iter().map(|&to| ways[usize::from(to)]).sum::<i128>().min(MANY)
            };
            Some(next.iter().map(from).collect())
        };
        let ends = accepts.iter().map(|&accepts| accepts.into()).collect();
        let counts =
            std::iter::successors(Some(ends), longer).take(42).map(|ways| ways[1]).collect();
        Ok(Self {
            text: text.to_owned(),
            next,
            accepts,
            alphabet,
            finishing,
            cycle_start,
            counts,
            counted,
        })
    }

    pub fn step(&self, state: u16, byte: u8) -> u16 {
        self.next[usize::from(state)]
            .get(usize::from(byte.wrapping_sub(b' ')))
            .copied()
            .unwrap_or(0)
    }

    pub fn matches(&self, word: &[u8]) -> bool {
        self.is_within_count(word.len())
            && self.accepts[usize::from(word.iter().fold(1, |state, &byte| self.step(state, byte)))]
    }

    fn is_within_count(&self, length: usize) -> bool {
        self.counted.is_none_or(|(least, most)| {
            length >= least as usize && most.is_none_or(|most| length <= most as usize)
        })
    }

    pub fn allows_spaces(&self) -> bool {
        self.alphabet.contains(&b' ')
    }

    /// Whether exactly `more` bytes can lead from `state` to the end of a word.
    pub fn can_finish(&self, state: u16, more: usize) -> bool {
        let period = self.finishing.len() - self.cycle_start;
        let at = if more < self.finishing.len() {
            more
        } else {
            self.cycle_start + (more - self.cycle_start) % period
        };
        self.finishing[at][usize::from(state)]
    }

    pub fn has_length(&self, length: usize) -> bool {
        self.is_within_count(length) && self.can_finish(1, length)
    }

    /// Each of `lengths`, with the most words that have it.
    pub fn counts(&self, lengths: Interval) -> impl Iterator<Item = (i128, i128)> {
        let long = if self.alphabet.len() > 1 { MANY } else { 1 };
        (lengths.low..=lengths.high).map(move |length| {
            let count = self.counts.get(length as usize).copied().unwrap_or(long);
            (length, if self.has_length(length as usize) { count } else { 0 })
        })
    }

    /// The least length of a word, and the greatest if there is one.
    pub fn lengths(&self) -> (usize, Option<usize>) {
        if let Some((least, most)) = self.counted {
            return (least as usize, most.map(|most| most as usize));
        }
        let mut possible = (0..self.finishing.len()).filter(|&length| self.can_finish(1, length));
        let least = possible.clone().next().unwrap_or(0);
        (least, possible.next_back().filter(|&most| most < self.cycle_start))
    }
}

fn finishing_sets(next: &[[u16; WIDTH]], accepts: &[bool]) -> Option<(Vec<Vec<bool>>, usize)> {
    let distinct = |row: &[u16; WIDTH]| Vec::from_iter(std::collections::BTreeSet::from(*row));
    let successors: Vec<_> = next.iter().map(distinct).collect();
    let (mut sets, mut seen) = (Vec::new(), HashMap::new());
    let mut set = accepts.to_vec();
    while sets.len() <= 2 * MAX_STATES {
        if let Some(start) = seen.insert(set.clone(), sets.len()) {
            return Some((sets, start));
        }
        let earlier =
            successors.iter().map(|row| row.iter().any(|&state| set[usize::from(state)])).collect();
        sets.push(std::mem::replace(&mut set, earlier));
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_whole_words_and_knows_its_lengths() {
        let time = Pattern::new("([01][0-9]|2[0-3]):[0-5][0-9]|noon").unwrap();
        assert_eq!(
            ["23:59", "noon", "24:00", "noonx", ""].map(|word| time.matches(word.as_bytes())),
            [true, true, false, false, false]
        );
        assert_eq!((time.lengths(), time.allows_spaces()), ((4, Some(5)), false));
        let pairs = Pattern::new("a|(bc)+").unwrap();
        assert_eq!(
            [0, 1, 2, 3, 100_000, 100_001].map(|length| pairs.has_length(length)),
            [false, true, true, false, true, false]
        );
        assert_eq!(Pattern::new(r"\d{2,500000}").unwrap().lengths(), (2, Some(500_000)));
        assert!(Pattern::new("(a|b)*a(a|b){40}").is_err());
    }
}
