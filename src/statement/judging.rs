//! Finds what a statement says about judging: limits, a tolerance, and whether several answers are right.

use std::time::Duration;

use itertools::Itertools;

use super::formula::Term;
use super::page::{Page, Section};
use super::phrases;

#[derive(Default)]
pub struct Judging {
    pub time: Option<Duration>,
    pub memory: Option<u64>,
    pub tolerance: Option<f64>,
    pub ignores_case: bool,
    /// The sentence which says that more than one output is right.
    pub many_answers: Option<String>,
}

impl Page {
    pub fn judging(&self) -> Judging {
        let mut judging = Judging::default();
        let header = self.sentences.iter().filter(|one| one.0 == Section::Legend).take(8);
        let header = header.flat_map(|one| one.1.tokens.iter().take(30).cloned()).collect_vec();
        let parts = self.prose(Section::Input..=Section::Other).map(|(number, tokens)| {
            (self.sentences[number].0, tokens, &*self.sentences[number].1.text)
        });
        let parts =
            parts.filter(|one| one.0 == Section::Output || phrases::has("@about-judging", one.1));
        for (section, tokens, text) in parts.chain([(Section::Other, &header[..], "")]) {
            for found in phrases::all("judging", tokens) {
                let number = found
                    .get("x")
                    .and_then(|range| real(tokens[range.start].term()?))
                    .filter(|x| *x > 0.0 && *x < 1e9);
                match (found.meaning, number) {
                    (unit @ ("seconds" | "milliseconds"), Some(x)) => {
                        let seconds = if unit == "seconds" { x } else { x / 1e3 };
                        judging.time = judging.time.or(Duration::try_from_secs_f64(seconds).ok())
                    }
                    ("megabytes", Some(x)) => {
                        judging.memory = judging.memory.or(Some((x * f64::from(1 << 20)) as u64))
                    }
                    ("error", Some(x @ ..1.0)) => judging.tolerance = judging.tolerance.or(Some(x)),
                    ("any case", _) => judging.ignores_case |= section == Section::Output,
                    // Elsewhere "in any order" is about the input, or about moves.
                    ("any answer", _)
                        if (section == Section::Output
                            || section < Section::Output && !text.contains(" order"))
                            && !phrases::has("@settles-ties", tokens) =>
                    {
                        judging.many_answers = Some(text.into())
                    }
                    _ => {}
                }
            }
        }
        judging
    }
}

fn real(term: &Term) -> Option<f64> {
    match term {
        Term::Number(digits) => digits.parse().ok(),
        Term::Row(parts) if parts[1..] == [Term::name("s")] => real(&parts[0]),
        Term::Binary('^', base, exponent) if base.constant() == Some(10) => {
            format!("1e{}", exponent.constant()?).parse().ok()
        }
        Term::Binary('-', base, exponent) if base.constant() == Some(10) => {
            format!("1e-{}", exponent.constant()?).parse().ok()
        }
        Term::Binary('*', left, right) => Some(real(left)? * real(right)?),
        _ => None,
    }
}
