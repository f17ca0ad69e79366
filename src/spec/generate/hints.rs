//! The words and numbers worth drawing often: those of hints, of samples and of programs' sources.

use std::collections::BTreeSet;

use super::recipe::Style;
use crate::build::Constants;
use crate::spec::column::Pool;
use crate::spec::document::{Document, Text};
use crate::spec::model::{Kind, Spec, VarId};
use crate::spec::scanner::parse_number;

/// More than this many from one place would drown the few that matter.
const MOST: usize = 200;
/// Every program has these thresholds: where its integers overflow, and its doubles round.
const TYPE_BITS: [u32; 4] = [31, 32, 53, 63];

#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// Each value with its variable. It stands several times if it should be drawn more often.
    numbers: Vec<(VarId, i128)>,
    /// A word without a variable may suit any.
    words: Vec<(Option<VarId>, Vec<u8>)>,
    /// The numbers in programs, each as its digits and how many of those are decimals.
    constants: Vec<(i128, u32)>,
    /// The letters of the shortest texts in programs.
    letters: Vec<u8>,
    /// Whether any came from a `hint`, which says that they matter.
    pub(super) is_explicit: bool,
}

impl Hints {
    pub(in crate::spec) fn of(spec: &Spec) -> Self {
        let mut hints = Self { is_explicit: !spec.hints.is_empty(), ..Self::default() };
        for (var, text) in spec.hints.iter().flat_map(|hint| [hint; 4]) {
            let scale = spec.scale_of(*var);
            match &spec.vars[*var].kind {
                Kind::Word { .. } | Kind::Char(_) => {
                    hints.words.push((Some(*var), text.clone().into()))
                }
                Kind::Choice(words) => {
                    hints.numbers.extend(words.binary_search(text).map(|at| (*var, at as i128)))
                }
                _ => hints
                    .numbers
                    .extend(parse_number(text.as_bytes(), 0, scale).map(|value| (*var, value))),
            }
        }
        hints
    }

    pub(in crate::spec) fn add_sample(&mut self, spec: &Spec, sample: &Document) {
        for (var, own) in spec.vars.iter().enumerate() {
            let letters = |span: &std::ops::Range<usize>| {
                sample.numbers[var]
                    .get(span.clone())
                    .map(|row| row.iter().map(|&byte| byte as u8).collect())
            };
            let words: Vec<Text> = match own.kind {
                Kind::Word { .. } => sample.words[var].clone(),
                Kind::Char(_) if own.dimensions > 0 => {
                    sample.spans[own.axis].iter().filter_map(letters).collect()
                }
                _ => {
                    let values =
                        BTreeSet::from_iter(sample.numbers[var].iter().take(MOST).copied());
                    self.numbers.extend(values.into_iter().map(|value| (var, value)));
                    continue;
                }
            };
            let parts =
                words.iter().flat_map(|word| word.split(|&byte| byte == b' ').chain([&word[..]]));
            let parts = BTreeSet::from_iter(
                parts.filter(|part| (1..=100).contains(&part.len())).take(MOST),
            );
            self.words.extend(parts.into_iter().map(|part| (Some(var), part.to_vec())));
        }
    }

    /// Adds the numbers and the short quoted texts in a program, with their neighbours.
    pub fn add_source(&mut self, text: &str) {
        let Constants { integers, reals, words } = Constants::of(text);
        // The least numbers are drawn often in any case.
        let integers = Vec::from_iter(integers.into_iter().filter(|number| *number > 2).take(MOST));
        self.constants.extend(TYPE_BITS.map(|bits| (1 << bits, 0)));
        self.constants
            .extend(integers.iter().map(|&one| (one, 0)).chain(reals.into_iter().take(MOST)));
        self.words.extend(integers.iter().map(|number| (None, number.to_string().into())));
        for word in words.into_iter().take(MOST).map(String::into_bytes) {
            let (&last, stem) = word.split_last().expect("no word is empty");
            let ending = |letter: u8| [stem, &[letter]].concat();
            let other_case = if last.is_ascii_lowercase() {
                word.to_ascii_uppercase()
            } else {
                word.to_ascii_lowercase()
            };
            let near = [
                ending(last.wrapping_sub(1)),
                ending(last.wrapping_add(1)),
                other_case,
                stem.into(),
            ];
            let all = [&word; 6].into_iter().chain(&near).filter(|one| !one.is_empty());
            self.letters.extend(all.clone().filter(|_| word.len() <= 2).flatten());
            self.words.extend(all.map(|one| (None, one.clone())));
        }
    }

    /// The positions in `pool` that `style` leans towards. The input already holds the `recent` values.
    pub(in crate::spec) fn liked(
        &self,
        (spec, var): (&Spec, VarId),
        pool: &Pool,
        style: Style,
        recent: &[i128],
    ) -> Vec<i128> {
        let values = match style {
            Style::Hinted | Style::Congruent => {
                let is_letter = matches!(spec.vars[var].kind, Kind::Char(_));
                let letters =
                    self.letters.iter().filter(|_| is_letter).map(|&letter| letter.into());
                let mut values = self.numbers(var, spec.scale_of(var));
                // A neighbour of a modulus is no modulus.
                if style == Style::Hinted {
                    values.extend(
                        self.scaled(spec.scale_of(var))
                            .flat_map(|one| [one - 1, one + 1, 1 - one, -1 - one]),
                    );
                }
                values.into_iter().chain(letters).collect()
            }
            // What is most often the open ground of a grid.
            Style::Snake | Style::Sparse if spec.is_number(var) => vec![0],
            Style::Snake | Style::Sparse => vec![b'.'.into(), b'0'.into(), 0],
            Style::Echo => recent.into(),
            _ => Vec::new(),
        };
        values.into_iter().filter_map(|value| pool.position(value)).collect()
    }

    pub(in crate::spec) fn numbers(&self, var: VarId, scale: u32) -> Vec<i128> {
        let own = self.numbers.iter().filter(|one| one.0 == var).map(|one| one.1);
        own.chain(self.scaled(scale).flat_map(|one| [one, one, -one, -one])).collect()
    }

    /// The constants in units of 10^-`scale`, rounded towards zero.
    fn scaled(&self, scale: u32) -> impl Iterator<Item = i128> {
        self.constants.iter().filter_map(move |&(digits, decimals)| {
            Some(digits.checked_mul(10_i128.pow(scale))? / 10_i128.pow(decimals))
        })
    }

    pub(in crate::spec) fn words(&self, var: VarId) -> Vec<&[u8]> {
        let suited = self.words.iter().filter(|(owner, _)| owner.is_none_or(|owner| owner == var));
        suited.map(|(_, word)| &word[..]).collect()
    }

    pub(super) fn has_words(&self) -> bool {
        !self.words.is_empty()
    }
}
