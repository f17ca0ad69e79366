//! The report of `verify`.

use super::detail::indented;
use super::{layout, scores, summary};
use crate::judge::Results;
use crate::judge::audit::Finding;
use crate::text::style::{BOLD, GREEN, RED, YELLOW, paint};
use crate::text::words::count;
use crate::text::{escape, units};

const FAULTS_SHOWN: usize = 10;

pub fn finding(finding: &Finding) -> String {
    let Finding { claim, denial, faults, skipped, warnings, notes } = finding;
    let claim = denial.as_ref().filter(|_| faults.len() + warnings.len() > 0).unwrap_or(claim);
    let listed = if faults.is_empty() { notes } else { faults };
    if let Some(why) = skipped {
        return format!("{} {claim} ({why})\n", paint(YELLOW, "skip"));
    }
    let (mark, remark) = match (faults.len(), warnings.len()) {
        (0, 0) if !notes.is_empty() => (paint(BOLD, "note"), String::new()),
        (0, 0) => (paint(GREEN.bold(), "ok  "), String::new()),
        (0, number) => {
            (paint(YELLOW.bold(), "warn"), format!(" (see {} above)", count(number, "warning")))
        }
        _ => (paint(RED.bold(), "FAIL"), String::new()),
    };
    let lines = listed.iter().take(FAULTS_SHOWN).flat_map(|fault| fault.lines());
    let mut lines: Vec<_> = lines.map(|line| format!(" {}", escape::inert(line))).collect();
    lines.extend(
        listed.len().checked_sub(FAULTS_SHOWN + 1).map(|rest| format!(" and {} more", rest + 1)),
    );
    format!("{mark} {claim}{remark}\n{}", indented(lines))
}

/// Each known solution, with the case that exposes it, all its verdicts, and its time.
pub fn exposures(results: &Results) -> String {
    let titles = ["verdict", "failures", "slowest", "limit", "solution", "exposed by"];
    let mut rows = vec![titles.map(String::from).to_vec()];
    rows.extend(results.solutions.iter().map(|result| {
        let [verdict, name, _, first_failure, slowest, _] = summary::row(results, result);
        let limit = result.setup.as_ref().map(|setup| units::duration(setup.limits.time));
        let is_cut_short =
            (1..results.cases.len()).contains(&result.outcomes.len()) && !results.is_scored;
        let failures = result.tally() + if is_cut_short { ", then stopped" } else { "" };
        vec![verdict, failures, slowest, limit.unwrap_or_default(), name, first_failure]
    }));
    let groups = results.is_scored.then(|| layout::headed(scores::matrix(results), &[1]) + "\n");
    layout::headed(rows, &[2, 3]) + "\n" + &groups.unwrap_or_default()
}
