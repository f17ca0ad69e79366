//! The rules that a package has for a submission on some of the cases.

use super::outcome::{Outcome, Outcomes};
use crate::corpus::Case;
use crate::problem::{Clause, Verdict, glob_covers};
use crate::text::escape;

/// How the outcomes break the clause, if they do. It completes "the solution ...".
pub fn breach(clause: &Clause, outcomes: &Outcomes, cases: &[Case]) -> Option<String> {
    let Clause { cases: glob, expectation, message } = clause;
    let covered = outcomes.iter().filter(|(at, _)| glob_covers(glob, &cases[**at].name));
    let outcomes = Vec::from_iter(covered.map(|(_, outcome)| outcome));
    let verdicts = || outcomes.iter().map(|outcome| outcome.verdict());
    if !outcomes.is_empty() && !expectation.is_met_by(verdicts()) {
        return Some(format!(
            "gets {} on {glob}, where {expectation} is expected",
            Verdict::tally(verdicts())
        ));
    }
    let message = message.as_ref()?;
    let is_said = |outcome: &&Outcome| match (&outcome.messages, &outcome.failure) {
        (Some(written), _) => Some(written.contains(message)),
        (None, Some(failure)) if failure.verdict == Verdict::WrongAnswer => {
            Some(failure.message.contains(&escape::visible(message.as_bytes())))
        }
        _ => None,
    };
    (outcomes.iter().filter_map(is_said).max() == Some(false))
        .then(|| format!("is never told \"{message}\" by the checker"))
}
