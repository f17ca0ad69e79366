//! Proposes simpler inputs: by the problem's format, or else by guessing at the text's structure.
//!
//! A guess is that some number counts the lines, words or letters after it. The validator refutes
//! the wrong guesses.

use std::ops::Range;

use anyhow::Result;

use crate::problem::Problem;

/// A guess is dropped after this many invalid candidates in a row.
const MAX_INVALID: usize = 5;
/// Counts are looked for in this many lines at the top.
const HEAD_LINES: usize = 12;
/// A line with more words than this holds data, and no count.
const HEAD_WORDS: usize = 6;
/// Values are lowered only once there are no more than this.
const MAX_LOWERED: usize = 300;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Invalid,
    Passes,
    /// It still fails, and later candidates build on it.
    Fails,
}

type Try<'a> = &'a mut dyn FnMut(Vec<u8>) -> Result<Outcome>;

pub fn reduce(problem: &Problem, input: &[u8], attempt: Try) -> Result<()> {
    match &problem.format {
        Some(format) => {
            format.shrink(input, &mut |candidate| Ok(attempt(candidate)? == Outcome::Fails))
        }
        None => reduce_text(input, attempt),
    }
}

fn reduce_text(input: &[u8], attempt: Try) -> Result<()> {
    let words = |line: &[u8]| line.split(|&byte| byte == b' ').map(<[u8]>::to_vec).collect();
    let lines = input.strip_suffix(b"\n").unwrap_or(input).split(|&byte| byte == b'\n').map(words);
    let mut reducer = Reducer { lines: lines.collect(), attempt };
    while reducer.cut_something()? || reducer.lower_values()? {}
    Ok(())
}

type Lines = Vec<Vec<Vec<u8>>>;

/// A row of `length` items, any of which may go.
#[derive(Clone, Default)]
struct Guess {
    length: usize,
    /// The line and word that count the items.
    count: Option<(usize, usize)>,
    /// The first line of the first item, and how many lines each item has.
    rows: Option<(usize, usize)>,
    /// Lines with a word for each item.
    columns: Vec<usize>,
    /// Lines whose one word has a letter for each item.
    letters: Vec<usize>,
}

fn number(word: &[u8]) -> Option<i128> {
    str::from_utf8(word).ok()?.parse().ok()
}

impl Guess {
    fn without(&self, lines: &Lines, cut: Range<usize>) -> Lines {
        let mut lines = lines.clone();
        if let Some((line, word)) = self.count {
            let left = number(&lines[line][word]).unwrap_or(0) - cut.len() as i128;
            lines[line][word] = left.to_string().into_bytes();
        }
        self.columns.iter().for_each(|&line| drop(lines[line].drain(cut.clone())));
        self.letters.iter().for_each(|&line| drop(lines[line][0].drain(cut.clone())));
        if let Some((first, each)) = self.rows {
            lines.drain(first + cut.start * each..first + cut.end * each);
        }
        lines
    }

    /// What the number `count`, at this place, may count.
    fn counted(lines: &Lines, place: (usize, usize), count: usize) -> Vec<Self> {
        let (first, end) = (place.0 + 1, lines.len());
        let mut guesses = Vec::new();
        // A tree has one edge fewer than its count says.
        for length in [count, count - 1].into_iter().filter(|&length| length > 0) {
            let bare = Self { length, count: Some(place), ..Self::default() };
            let has_letters =
                |&line: &usize| lines[line].len() == 1 && lines[line][0].len() == length;
            let across = Self {
                columns: (first..end)
                    .filter(|&line| lines[line].len() == length && length > 1)
                    .collect(),
                letters: (first..end).filter(has_letters).filter(|_| length > 1).collect(),
                ..bare.clone()
            };
            let has_across = !across.columns.is_empty() || !across.letters.is_empty();
            let mut rows: Vec<_> =
                (first..first + 3).chain(end.checked_sub(length)).map(|start| (start, 1)).collect();
            rows.extend(((end - first) % length == 0).then_some((first, (end - first) / length)));
            rows.retain(|&(start, each)| {
                start >= first && each > 0 && start + each * length <= end
            });
            rows.sort_by_key(|&(start, each)| (start + each * length != end, start, each));
            rows.dedup();
            if has_across {
                guesses.push(across.clone());
            }
            // Its neighbours may be as long by chance.
            if let [line, _, ..] = across.columns[..] {
                guesses.push(Self { columns: vec![line], ..bare.clone() });
            }
            for &rows in &rows {
                guesses.push(Self { rows: Some(rows), ..bare.clone() });
                guesses.extend(has_across.then(|| Self { rows: Some(rows), ..across.clone() }));
            }
        }
        guesses
    }

    fn all(lines: &Lines) -> Vec<Self> {
        let (head, mut guesses) = (|| lines.iter().enumerate().take(HEAD_LINES), Vec::new());
        for (line, words) in head().filter(|(_, words)| words.len() <= HEAD_WORDS) {
            for (word, text) in words.iter().enumerate() {
                if let Some(count @ 1..) = number(text).and_then(|count| u32::try_from(count).ok())
                {
                    guesses.extend(Self::counted(lines, (line, word), count as usize));
                }
            }
        }
        guesses.push(Self { length: lines.len(), rows: Some((0, 1)), ..Self::default() });
        for (line, words) in head() {
            match &words[..] {
                [word] if number(word).is_some() && word.len() < 20 => {}
                [word] => guesses.push(Self {
                    length: word.len(),
                    letters: vec![line],
                    ..Self::default()
                }),
                _ => guesses.push(Self {
                    length: words.len(),
                    columns: vec![line],
                    ..Self::default()
                }),
            }
        }
        guesses
    }
}

struct Reducer<'a> {
    lines: Lines,
    attempt: Try<'a>,
}

impl Reducer<'_> {
    fn offer(&mut self, lines: Lines) -> Result<Outcome> {
        let text = lines.iter().flat_map(|words| words.join(&b' ').into_iter().chain([b'\n']));
        let outcome = (self.attempt)(text.collect())?;
        if outcome == Outcome::Fails {
            self.lines = lines;
        }
        Ok(outcome)
    }

    /// Follows the first guess that helps. The others are then out of date.
    fn cut_something(&mut self) -> Result<bool> {
        for guess in Guess::all(&self.lines) {
            if self.cut(guess)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Cuts halves, then quarters, and so on.
    fn cut(&mut self, mut guess: Guess) -> Result<bool> {
        let (before, mut piece, mut invalid) = (guess.length, guess.length, 0);
        while piece > 0 && guess.length > 0 {
            piece = piece.div_ceil(2).min(guess.length);
            let mut end = guess.length;
            while end > 0 && invalid < MAX_INVALID {
                let cut = end.saturating_sub(piece)..end;
                end = cut.start;
                match self.offer(guess.without(&self.lines, cut.clone()))? {
                    Outcome::Invalid => invalid += 1,
                    Outcome::Passes => invalid = 0,
                    // The lines of a square move as its rows go.
                    Outcome::Fails
                        if guess.rows.is_some()
                            && guess.columns.len() + guess.letters.len() > 0 =>
                    {
                        return Ok(true);
                    }
                    Outcome::Fails => (guess.length, invalid) = (guess.length - cut.len(), 0),
                }
            }
            if piece == 1 {
                break;
            }
            // Large cuts may all be invalid where a single item can go.
            if invalid >= MAX_INVALID {
                (piece, invalid) = (2, 0);
            }
        }
        Ok(guess.length < before)
    }

    fn lower_values(&mut self) -> Result<bool> {
        let places = self
            .lines
            .iter()
            .enumerate()
            .flat_map(|(line, words)| (0..words.len()).map(move |word| (line, word)));
        let (places, mut has_changed) = (Vec::from_iter(places), false);
        for &(line, word) in places.iter().filter(|_| places.len() <= MAX_LOWERED) {
            let Some(value) = number(&self.lines[line][word]) else { continue };
            // The answer lies between the greatest size known not to do, and the least that does.
            let (mut passes, mut fails) = (-1, value.saturating_abs());
            while passes + 1 < fails {
                let size = (passes + (fails - passes.max(0)) / 2)
                    .clamp(passes + 1, (passes + 2).saturating_mul(passes + 1).max(passes + 1));
                let mut lines = self.lines.clone();
                lines[line][word] = (size * value.signum()).to_string().into_bytes();
                match self.offer(lines)? {
                    Outcome::Fails => (fails, has_changed) = (size, true),
                    _ => passes = size,
                }
            }
        }
        Ok(has_changed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The result of shrinking, where the inputs that hold both 70 and 90 fail.
    fn shrunk(input: &str, is_valid: fn(&[Vec<i64>]) -> bool) -> String {
        let mut best = input.to_owned();
        reduce_text(input.as_bytes(), &mut |candidate| {
            let text = String::from_utf8(candidate).unwrap();
            let numbers =
                |line: &str| line.split_whitespace().map(|word| word.parse().unwrap()).collect();
            let lines: Vec<Vec<i64>> = text.lines().map(numbers).collect();
            if lines.len() < 2 || lines[0].len() != 1 || !is_valid(&lines) {
                return Ok(Outcome::Invalid);
            }
            if ![70, 90].iter().all(|needed| lines[1..].concat().contains(needed)) {
                return Ok(Outcome::Passes);
            }
            best = text;
            Ok(Outcome::Fails)
        })
        .unwrap();
        best
    }

    #[test]
    fn words_go_with_their_count() {
        let values = Vec::from_iter((1..=500).map(|value| value.to_string())).join(" ");
        let is_valid =
            |lines: &[Vec<i64>]| lines.len() == 2 && lines[1].len() as i64 == lines[0][0];
        assert_eq!(shrunk(&format!("500\n{values}\n"), is_valid), "2\n70 90\n");
    }

    #[test]
    fn lines_go_with_their_count_and_values_fall() {
        let rows = String::from_iter((1..=100).map(|row| format!("{row} {}\n", 1000 + row)));
        let is_valid = |lines: &[Vec<i64>]| {
            lines.len() as i64 == lines[0][0] + 1 && lines[1..].iter().all(|row| row.len() == 2)
        };
        assert_eq!(shrunk(&format!("100\n{rows}"), is_valid), "2\n70 0\n90 0\n");
    }
}
