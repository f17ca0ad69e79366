//! Proposes simpler inputs: by the problem's format, or else by guessing at the text's structure.
//!
//! A guess is that some number counts the lines, words or letters after it. The validator refutes
//! the wrong guesses.

use anyhow::Result;

use super::guess::{self, Guess, number};
use crate::deadline::Deadline;
use crate::problem::Problem;

/// A guess is dropped after this many invalid candidates in a row.
const MAX_INVALID: usize = 5;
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

/// It fails with [`OutOfBudget`](crate::deadline::OutOfBudget) at the deadline.
pub fn reduce(problem: &Problem, input: &[u8], deadline: Deadline, attempt: Try) -> Result<()> {
    match &problem.format {
        Some(format) => format
            .shrink(input, deadline, &mut |candidate| Ok(attempt(candidate)? == Outcome::Fails)),
        None => {
            reduce_text(input, &mut |candidate| deadline.check().and_then(|()| attempt(candidate)))
        }
    }
}

fn reduce_text(input: &[u8], attempt: Try) -> Result<()> {
    let mut reducer = Reducer { input: input.into(), attempt };
    while reducer.cut_something()? || reducer.lower_values()? {}
    Ok(())
}

struct Reducer<'a> {
    input: Vec<u8>,
    attempt: Try<'a>,
}

impl Reducer<'_> {
    fn offer(&mut self, candidate: Vec<u8>) -> Result<Outcome> {
        let outcome = (self.attempt)(candidate.clone())?;
        if outcome == Outcome::Fails {
            self.input = candidate;
        }
        Ok(outcome)
    }

    /// Follows the first guess that helps. The others are then out of date.
    fn cut_something(&mut self) -> Result<bool> {
        for guess in Guess::all(&self.input) {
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
                match self.offer(guess.without(&self.input, cut.clone()))? {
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
        let word = |input: &[u8], at: usize| {
            guess::lines(input).flat_map(guess::words).nth(at).map(|word| guess::place(input, word))
        };
        let mut has_changed = false;
        for at in (0..MAX_LOWERED).take(if word(&self.input, MAX_LOWERED).is_none() {
            MAX_LOWERED
        } else {
            0
        }) {
            let Some(value) = word(&self.input, at).and_then(|place| number(&self.input[place]))
            else {
                continue;
            };
            // The answer lies between the greatest size known not to do, and the least that does.
            let (mut passes, mut fails) = (-1, value.saturating_abs());
            while passes + 1 < fails {
                let size = (passes + (fails - passes.max(0)) / 2)
                    .clamp(passes + 1, (passes + 2).saturating_mul(passes + 1).max(passes + 1));
                let mut candidate = self.input.clone();
                candidate.splice(
                    word(&self.input, at).unwrap_or_default(),
                    (size * value.signum()).to_string().bytes(),
                );
                match self.offer(candidate)? {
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
