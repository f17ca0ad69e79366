//! Decides whether an output matches an answer. Both are streamed, whatever their size.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek};
use std::path::Path;
use std::sync::Once;

use super::excerpt::{Diff, Excerpt};
use super::rules::{Comparison, Spacing};
use super::tokens::{Piece, Position, Tokens};
use crate::text::escape;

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
        if difference.is_some() && self != Self::EXACT {
            answer.rewind()?;
            output.rewind()?;
            difference = self.first_unequal_token(&mut answer, &mut output)?;
        }
        let Some(difference) = difference else { return Ok(None) };
        let shows_spaces = self.spacing == Spacing::Exact;
        let diff = Diff {
            expected: Excerpt::around(&mut answer, difference.expected_at, shows_spaces)?,
            found: Excerpt::around(&mut output, difference.found_at, shows_spaces)?,
        };
        Ok(Some(Mismatch { message: difference.message, diff }))
    }

    fn first_unequal_token(
        self,
        answer: impl BufRead,
        output: impl BufRead,
    ) -> io::Result<Option<Difference>> {
        let minds_gaps = self.spacing != Spacing::Free;
        let (mut answer, mut output) =
            (Tokens::new(answer, minds_gaps), Tokens::new(output, minds_gaps));
        let mut is_first = true;
        loop {
            let (expected, found) = (answer.next_piece()?, output.next_piece()?);
            let message = if !self.accepts(expected, found) {
                let is_foreign = |piece: &Piece| {
                    str::from_utf8(&piece.bytes).is_err_and(|error| error.error_len().is_some())
                        && !piece.is_continuation
                };
                let cause = match (is_foreign(expected), is_foreign(found)) {
                    (true, false) => " (the answer is not UTF-8)",
                    (false, true) => " (the output is not UTF-8)",
                    _ => "",
                };
                format!("expected {}, found {}{cause}", describe(expected), describe(found))
            } else if !self.spacing.accepts(&expected.gap, &found.gap, is_first, found.is_end()) {
                format!("expected {} before {}, found {}", expected.gap, describe(found), found.gap)
            } else if found.is_end() {
                return Ok(None);
            } else {
                is_first = false;
                continue;
            };
            return Ok(Some(Difference {
                message,
                expected_at: expected.start,
                found_at: found.start,
            }));
        }
    }

    fn accepts(self, expected: &Piece, found: &Piece) -> bool {
        let is_same = expected.bytes == found.bytes
            || (self.ignores_case && expected.bytes.eq_ignore_ascii_case(&found.bytes));
        if is_same && expected.continues == found.continues {
            return true;
        }
        let Some(tolerance) = self.tolerance else { return false };
        let (Some(wanted), Some(got)) = (expected.number(), found.number()) else {
            return false;
        };
        let integers = expected.integer().zip(found.integer());
        let are_apart = integers.is_some_and(|(one, other)| one != other || wanted != got);
        let is_close = (wanted - got).abs() <= tolerance.around(wanted)
            && (!are_apart || tolerance.blurs_integers(wanted));
        if is_close && are_apart {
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
        let Some(tolerance) = self.tolerance else { return Ok(None) };
        let mut tokens = Tokens::new(answer, false);
        loop {
            let piece = tokens.next_piece()?;
            if piece.is_end() {
                return Ok(None);
            }
            if piece.integer().and(piece.number()).is_some_and(|one| tolerance.blurs_integers(one))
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
    use crate::compare::{Tolerance, tokens};

    fn within(tolerance: Tolerance) -> Comparison {
        Comparison { tolerance: Some(tolerance), ..Comparison::TOKENS }
    }

    #[test]
    fn each_spacing_forgives_only_its_own_differences() {
        use Spacing::*;
        for (output, forgiving) in [
            (" A b\nc\n", &[Free, Lines, TrimmedLines, Width, Exact][..]),
            (" a b \r\nc\n\n", &[Free, Lines, TrimmedLines, Width]),
            (" a b\nc", &[Free, Lines, TrimmedLines, Width]),
            ("a b\n  c\n", &[Free, TrimmedLines]),
            (" a\nb c\n", &[Free, Width]),
            (" a  b\nc\n", &[Free]),
            (" a b\n\nc\n", &[Free]),
            (" a b\nd\n", &[]),
        ] {
            for spacing in [Free, Lines, TrimmedLines, Width, Exact] {
                let how = Comparison { ignores_case: true, ..Comparison::spaced(spacing) };
                let passes = mismatch(how, " a b\nc\n", output).is_none();
                assert_eq!(passes, forgiving.contains(&spacing), "{spacing:?} {output:?}");
            }
        }
        let found = mismatch(Comparison::spaced(Lines), "1\n2\n", "1  2").unwrap();
        assert_eq!(found.message, "expected 1 line break before 2, found 2 spaces");
        let how = Comparison { ignores_case: true, ..Comparison::EXACT };
        let found = mismatch(how, "1\n2", "1\r\n2").unwrap().message;
        assert_eq!(
            found,
            "expected 1 line break before 2, found 1 line break and 1 carriage return"
        );
    }

    #[test]
    fn an_absolute_and_a_relative_tolerance_each_stand_alone() {
        let absolute = within(Tolerance { absolute: Some(0.1), relative: None });
        let relative = within(Tolerance { absolute: None, relative: Some(0.1) });
        assert!(
            mismatch(absolute, "0", "0.05").is_none() && mismatch(absolute, "100", "101").is_some()
        );
        assert!(
            mismatch(relative, "0", "1e-30").is_some()
                && mismatch(relative, "100", "101").is_none()
        );
    }

    #[test]
    fn integers_that_share_a_double_pass_only_where_the_audit_says_so() {
        let absolute = Tolerance { absolute: Some(1e-6), relative: None };
        let (answer, neighbour) = ("9007199254740992", "9007199254740993");
        for (tolerance, passes) in [(Tolerance::either(0.0), false), (absolute, true)] {
            let how = within(tolerance);
            assert_eq!(mismatch(how, answer, neighbour).is_none(), passes);
            assert_eq!(how.loose_integer(answer.as_bytes()).unwrap().is_some(), passes);
            assert!(mismatch(how, "0 -7 7", "-0 -07 +7").is_none());
        }
    }

    fn mismatch(how: Comparison, answer: &str, output: &str) -> Option<Mismatch> {
        // A tiny buffer puts a boundary inside nearly every token.
        let reader = |text: &str| BufReader::with_capacity(3, Cursor::new(text.to_owned()));
        how.streams(reader(answer), reader(output)).unwrap()
    }

    #[test]
    fn tokens_ignore_only_the_layout() {
        for output in ["12 -1", " 12\r\n\t-1 \n\n"] {
            assert!(mismatch(Comparison::TOKENS, "12 -1\n", output).is_none(), "{output:?}");
        }
        for output in ["", "12", "1 2 -1", "12-1", "012 -1", "12 -1 0", "12 -1\0", "12.0 -1"] {
            assert!(mismatch(Comparison::TOKENS, "12 -1\n", output).is_some(), "{output:?}");
        }
    }

    #[test]
    fn long_tokens_are_compared_to_their_end() {
        for length in [tokens::PIECE_BYTES - 1, tokens::PIECE_BYTES, 3 * tokens::PIECE_BYTES] {
            let long = "7".repeat(length);
            let answer = format!("{long}1\n");
            assert!(mismatch(Comparison::TOKENS, &answer, &format!(" {long}1")).is_none());
            for ending in ["", " 1", "2", "11"] {
                let output = format!("{long}{ending}");
                assert!(mismatch(Comparison::TOKENS, &answer, &output).is_some());
                assert!(mismatch(within(Tolerance::either(0.1)), &answer, &output).is_some());
            }
        }
    }

    #[test]
    fn exact_names_the_first_unequal_byte() {
        let found = mismatch(Comparison::EXACT, "7\n", "7 \n").unwrap();
        assert_eq!(found.message, r"byte 2: expected '\n', found ' '");
        assert!(mismatch(Comparison::EXACT, "7\n", "7").is_some());
    }

    #[test]
    fn floats_pass_within_an_absolute_or_relative_tolerance() {
        let passes = |answer, output| mismatch(within(Tolerance::USUAL), answer, output).is_none();
        assert!(passes("0.5", "0.500001") && passes("1000000", "1.0000005e6") && passes("0", "-0"));
        assert!(!passes("0.5", "0.500002") && !passes("1", "nan") && !passes("1e308", "inf"));
        assert!(!passes("YES", "yes"));
    }

    #[test]
    fn the_diff_is_a_window_round_the_first_mismatch() {
        let answer: String = (1..=100_000).map(|line| format!("{line}\n")).collect();
        let output = answer.replace("\n54321\n", "\nwrong\n");
        let found = mismatch(Comparison::TOKENS, &answer, &output).unwrap().diff.found;
        assert_eq!(found.first_line, 54319);
        assert_eq!(found.lines[..4], ["54319", "54320", "wrong", "54322"]);
        assert!(found.continues && found.lines.len() < 10);

        let found = mismatch(Comparison::TOKENS, &answer, &output.replace('\n', " ")).unwrap();
        assert!(found.diff.found.lines[0].contains("54320 wrong 54322"));
    }
}
