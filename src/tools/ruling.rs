//! What a checker or an interactor has decided, in its convention.

use std::path::Path;

use anyhow::Result;

use super::program::{ICPC_ACCEPTED, ICPC_REJECTED, Tool};
use crate::build::{PARTIAL_CREDIT_BASE, Run};
use crate::compare::Diff;
use crate::problem::{Convention, Credit, CreditRule};
use crate::run::{Exit, stderr};
use crate::store::files;
use crate::text::escape;

/// What a checker of another convention prints for a wrong output.
const REFUSALS: [&str; 8] = ["wa", "wrong", "wrong answer", "incorrect", "no", "false", "0", "0.0"];
const TESTLIB_POINTS: i32 = 7;

pub type Ruling = Result<Option<Credit>, Rejection>;

pub struct Rejection {
    /// Escaped.
    pub message: String,
    pub diff: Option<Diff>,
}

/// Whether a program of this convention may have accepted, by its exit alone.
pub(super) fn may_accept(convention: Convention) -> fn(Exit) -> bool {
    match convention {
        Convention::Cms => |exit| exit == Exit::Code(0),
        Convention::Icpc => |exit| exit == Exit::Code(ICPC_ACCEPTED),
        Convention::Testlib => {
            |exit| matches!(exit, Exit::Code(code) if [0, TESTLIB_POINTS].contains(&code) || code > PARTIAL_CREDIT_BASE)
        }
    }
}

/// `feedback` is the folder that the program ran in.
pub(super) fn read(tool: &Tool, run: &Run, feedback: &Path) -> Result<Ruling> {
    let (program, rule) = (tool.program, tool.problem.credit_rule());
    let fault = |what: &str| tool.fault(&[], run, what);
    let last_words = || stderr::reason(&run.measured.stderr).or_else(|| start_of(&run.stdout));
    let is_partial = run.measured.stderr_text().contains("partially correct (");
    let message = match (program.convention, run.measured.exit) {
        // A checker that came as an executable was built without the base.
        (Convention::Testlib, Exit::Code(0)) if is_partial => last_words(),
        (Convention::Testlib, Exit::Code(0)) => {
            let is_refusal = |said: &String| REFUSALS.contains(&&*said.to_lowercase());
            let said = start_of(&run.stdout).filter(is_refusal);
            let Some(said) = said.filter(|_| !tool.problem.is_package) else { return Ok(Ok(None)) };
            return Err(fault(&format!(
                "printed \"{said}\" but exited with 0, which accepts; it must reject by exiting with 1"
            )));
        }
        (Convention::Testlib, Exit::Code(code))
            if code == TESTLIB_POINTS || code > PARTIAL_CREDIT_BASE && is_partial =>
        {
            let credit = testlib_credit(code, &run.measured.stderr_text(), rule);
            return credit.map(|credit| Ok(Some(credit))).map_err(fault);
        }
        // Wrong answer, presentation error, extra output, output that ends too soon, and no points.
        (Convention::Testlib, Exit::Code(1 | 2 | 4 | 8 | PARTIAL_CREDIT_BASE)) => last_words(),
        (Convention::Icpc, Exit::Code(ICPC_ACCEPTED)) => {
            return written_credit(feedback, rule).map(Ok).map_err(fault);
        }
        (Convention::Icpc, Exit::Code(ICPC_REJECTED)) => {
            if rule == CreditRule::Strict && written_credit(feedback, rule) != Ok(None) {
                return Err(fault("wrote a score for a case that it rejects"));
            }
            start_of(&feedback.join("judgemessage.txt")).or_else(last_words)
        }
        (Convention::Cms, Exit::Code(0)) => {
            let said = files::head(&run.stdout, 4096).unwrap_or_default();
            match number(&String::from_utf8_lossy(&said)) {
                Some(1.0) => return Ok(Ok(None)),
                Some(0.0) => last_words().map(|said| {
                    said.rsplit("ADMIN_MESSAGE: ").next().unwrap_or_default().to_owned()
                }),
                Some(share @ 0.0..1.0) if rule != CreditRule::Unused => {
                    return Ok(Ok(Some(Credit::Share(share))));
                }
                Some(0.0..1.0) => {
                    return Err(fault(
                        "gave a partial score, but the problem has no groups that take one",
                    ));
                }
                _ => return Err(fault("printed no score from 0 to 1")),
            }
        }
        _ if program.rejects_by_any_exit => last_words(),
        _ => return Err(tool.unexpected_exit(run)),
    };
    let unexplained = || format!("the {} rejected the output", program.role.name());
    Ok(Err(Rejection { message: message.unwrap_or_else(unexplained), diff: None }))
}

fn start_of(path: &Path) -> Option<String> {
    let text = files::head(path, 4096)?;
    Some(escape::clip(&escape::visible(text.trim_ascii()), 200)).filter(|text| !text.is_empty())
}

fn number(text: &str) -> Option<f64> {
    text.split_whitespace().next()?.parse().ok().filter(|number: &f64| number.is_finite())
}

/// The error completes "the checker ...".
fn testlib_credit(code: i32, said: &str, rule: CreditRule) -> Result<Credit, &'static str> {
    let points = || {
        let last = said.lines().rev().find_map(|line| number(line.strip_prefix("points")?));
        last.or_else(|| said.split("points").skip(1).find_map(number))
            .or_else(|| number(said))
            .ok_or("exited with code 7, but did not say `points NUMBER`")
    };
    let share = match rule {
        CreditRule::Unused => {
            return Err("gave a partial score, but the problem has no groups that take one");
        }
        _ if code != TESTLIB_POINTS => f64::from(code - PARTIAL_CREDIT_BASE) / 100.0,
        CreditRule::Fraction => points()?,
        CreditRule::Percent => points()? / 100.0,
        _ => return points().map(Credit::Points),
    };
    (0.0..=1.0).contains(&share).then_some(Credit::Share(share)).ok_or(
        "gave less than none or more than all of a case's worth; the key `checker-score` says what its points mean",
    )
}

fn written_credit(feedback: &Path, rule: CreditRule) -> Result<Option<Credit>, &'static str> {
    if rule == CreditRule::Unused {
        return Ok(None);
    }
    let [points, share] = ["score.txt", "score_multiplier.txt"].map(|name| {
        let path = Some(feedback.join(name)).filter(|path| path.exists());
        let written = path.map(|path| start_of(&path).as_deref().and_then(number));
        written.map(|number| number.ok_or("wrote a score that is no number")).transpose()
    });
    match (points?, share?) {
        (Some(_), Some(_)) => Err("wrote both score.txt and score_multiplier.txt"),
        (Some(points), None) => Ok(Some(Credit::Points(points))),
        (None, Some(share @ 0.0..=1.0)) => Ok(Some(Credit::Share(share))),
        (None, Some(_)) => Err("wrote a score multiplier that is not from 0 to 1"),
        (None, None) => Ok(None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn testlibs_points_mean_what_the_problem_says() {
        let said = "points 0.5 half of the pairs";
        assert_eq!(testlib_credit(7, said, CreditRule::Fraction), Ok(Credit::Share(0.5)));
        assert_eq!(testlib_credit(7, said, CreditRule::Percent), Ok(Credit::Share(0.005)));
        assert_eq!(testlib_credit(7, said, CreditRule::Points), Ok(Credit::Points(0.5)));
        assert_eq!(testlib_credit(75, "", CreditRule::Points), Ok(Credit::Share(0.25)));
        for (said, rule) in [
            (said, CreditRule::Unused),
            ("points 40", CreditRule::Fraction),
            ("points nan", CreditRule::Points),
            ("fine", CreditRule::Points),
        ] {
            assert!(testlib_credit(7, said, rule).is_err(), "{said}");
        }
    }
}
