//! Decides whether an output matches an answer. Both are streamed, whatever their size.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek};
use std::path::Path;
use std::sync::Once;

use super::excerpt::{Diff, Excerpt};
use super::tokens::{Piece, Position, Tokens};
use crate::text::escape;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Tokens,
    Exact,
    /// Tokens, where numbers may differ by this much, absolutely or relatively.
    Float(f64),
}

#[derive(Clone, Debug)]
pub struct Mismatch {
    pub message: String,
    pub diff: Diff,
}

struct Difference {
    message: String,
    expected_at: Position,
    found_at: Position,
}

impl Comparison {
    pub fn files(self, answer: &Path, output: &Path) -> io::Result<Option<Mismatch>> {
        self.streams(BufReader::new(File::open(answer)?), BufReader::new(File::open(output)?))
    }

    pub fn streams(
        self,
        mut answer: impl BufRead + Seek,
        mut output: impl BufRead + Seek,
    ) -> io::Result<Option<Mismatch>> {
        // Most right outputs are the same bytes, and that is the fastest thing to check.
        let mut difference = first_unequal_byte(&mut answer, &mut output)?;
        if difference.is_some() && self != Self::Exact {
            answer.rewind()?;
            output.rewind()?;
            difference = self.first_unequal_token(&mut answer, &mut output)?;
        }
        let Some(difference) = difference else { return Ok(None) };
        let diff = Diff {
            expected: Excerpt::around(&mut answer, difference.expected_at, self == Self::Exact)?,
            found: Excerpt::around(&mut output, difference.found_at, self == Self::Exact)?,
        };
        Ok(Some(Mismatch { message: difference.message, diff }))
    }

    fn first_unequal_token(
        self,
        answer: impl BufRead,
        output: impl BufRead,
    ) -> io::Result<Option<Difference>> {
        let (mut answer, mut output) = (Tokens::new(answer), Tokens::new(output));
        loop {
            let (expected, found) = (answer.next_piece()?, output.next_piece()?);
            if expected.is_end() && found.is_end() {
                return Ok(None);
            }
            if !self.accepts(expected, found) {
                let message = format!("expected {}, found {}", describe(expected), describe(found));
                let (expected_at, found_at) = (expected.start, found.start);
                return Ok(Some(Difference { message, expected_at, found_at }));
            }
        }
    }

    fn accepts(self, expected: &Piece, found: &Piece) -> bool {
        if expected.bytes == found.bytes && expected.continues == found.continues {
            return true;
        }
        let Self::Float(tolerance) = self else { return false };
        let (Some(wanted), Some(got)) = (expected.number(), found.number()) else {
            return false;
        };
        // Decimal fractions are inexact in binary; an error of just the tolerance must pass.
        let slack = 2.0 * f64::EPSILON;
        let is_close = (wanted - got).abs() <= (tolerance + slack) * wanted.abs().max(1.0);
        if is_close && expected.is_integer() && found.is_integer() && wanted != got {
            static WARNED: Once = Once::new();
            let (expected, found) = (describe(expected), describe(found));
            WARNED.call_once(|| {
                log::warn!(
                    "the tolerance covers integer answers too: it accepts {found} for {expected}"
                )
            });
        }
        is_close
    }

    /// The first integer in `answer` that is so large that the tolerance accepts its neighbour.
    pub fn loose_integer(self, answer: impl BufRead) -> io::Result<Option<String>> {
        let Self::Float(tolerance) = self else { return Ok(None) };
        let mut tokens = Tokens::new(answer);
        loop {
            let piece = tokens.next_piece()?;
            if piece.is_end() {
                return Ok(None);
            }
            if piece.is_integer()
                && piece.number().is_some_and(|number| number.abs() * tolerance >= 1.0)
            {
                return Ok(Some(describe(piece)));
            }
        }
    }
}

fn describe(piece: &Piece) -> String {
    if piece.is_end() {
        return "the end of the output".to_owned();
    }
    escape::clip(&escape::visible(&piece.bytes), 40)
}

fn first_unequal_byte(
    mut answer: impl BufRead,
    mut output: impl BufRead,
) -> io::Result<Option<Difference>> {
    let mut at = Position::default();
    loop {
        let (expected, found) = (answer.fill_buf()?, output.fill_buf()?);
        let same = expected.iter().zip(found).take_while(|(a, b)| a == b).count();
        if same == 0 {
            let name = |rest: &[u8]| match rest.first() {
                Some(&byte) => format!("'{}'", escape::visible(&[byte])),
                None => "the end of the output".to_owned(),
            };
            return Ok((expected.first() != found.first()).then(|| Difference {
                message: format!(
                    "byte {}: expected {}, found {}",
                    at.offset + 1,
                    name(expected),
                    name(found)
                ),
                expected_at: at,
                found_at: at,
            }));
        }
        at.advance(&expected[..same]);
        answer.consume(same);
        output.consume(same);
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;
    use crate::compare::tokens;

    fn mismatch(how: Comparison, answer: &str, output: &str) -> Option<Mismatch> {
        // A tiny buffer puts a boundary inside nearly every token.
        let reader = |text: &str| BufReader::with_capacity(3, Cursor::new(text.to_owned()));
        how.streams(reader(answer), reader(output)).unwrap()
    }

    #[test]
    fn tokens_ignore_only_the_layout() {
        for output in ["12 -1", " 12\r\n\t-1 \n\n"] {
            assert!(mismatch(Comparison::Tokens, "12 -1\n", output).is_none(), "{output:?}");
        }
        for output in ["", "12", "1 2 -1", "12-1", "012 -1", "12 -1 0", "12 -1\0", "12.0 -1"] {
            assert!(mismatch(Comparison::Tokens, "12 -1\n", output).is_some(), "{output:?}");
        }
    }

    #[test]
    fn long_tokens_are_compared_to_their_end() {
        for length in [tokens::PIECE_BYTES - 1, tokens::PIECE_BYTES, 3 * tokens::PIECE_BYTES] {
            let long = "7".repeat(length);
            let answer = format!("{long}1\n");
            assert!(mismatch(Comparison::Tokens, &answer, &format!(" {long}1")).is_none());
            for ending in ["", " 1", "2", "11"] {
                let output = format!("{long}{ending}");
                assert!(mismatch(Comparison::Tokens, &answer, &output).is_some());
                assert!(mismatch(Comparison::Float(0.1), &answer, &output).is_some());
            }
        }
    }

    #[test]
    fn exact_names_the_first_unequal_byte() {
        let found = mismatch(Comparison::Exact, "7\n", "7 \n").unwrap();
        assert_eq!(found.message, r"byte 2: expected '\n', found ' '");
        assert!(mismatch(Comparison::Exact, "7\n", "7").is_some());
    }

    #[test]
    fn floats_pass_within_an_absolute_or_relative_tolerance() {
        let passes = |answer, output| mismatch(Comparison::Float(1e-6), answer, output).is_none();
        assert!(passes("0.5", "0.500001") && passes("1000000", "1.0000005e6") && passes("0", "-0"));
        assert!(!passes("0.5", "0.500002") && !passes("1", "nan") && !passes("1e308", "inf"));
        assert!(!passes("YES", "yes"));
    }

    #[test]
    fn the_diff_is_a_window_round_the_first_mismatch() {
        let answer: String = (1..=100_000).map(|line| format!("{line}\n")).collect();
        let output = answer.replace("\n54321\n", "\nwrong\n");
        let found = mismatch(Comparison::Tokens, &answer, &output).unwrap().diff.found;
        assert_eq!(found.first_line, 54319);
        assert_eq!(found.lines[..4], ["54319", "54320", "wrong", "54322"]);
        assert!(found.continues && found.lines.len() < 10);

        let found = mismatch(Comparison::Tokens, &answer, &output.replace('\n', " ")).unwrap();
        assert!(found.diff.found.lines[0].contains("54320 wrong 54322"));
    }
}
