//! The report of `verify`.

use super::detail::indented;
use super::{layout, summary};
use crate::judge::Results;
use crate::judge::audit::Finding;
use crate::text::escape;
use crate::text::style::{DIM, GREEN, RED, YELLOW, paint};

const FAULTS_SHOWN: usize = 10;

pub fn finding(finding: &Finding) -> String {
    let Finding { claim, faults, skipped } = finding;
    if let Some(why) = skipped {
        return format!("{} {claim} ({why})\n", paint(YELLOW, "skip"));
    }
    let mark =
        if faults.is_empty() { paint(GREEN.bold(), "ok  ") } else { paint(RED.bold(), "FAIL") };
    let lines = faults.iter().take(FAULTS_SHOWN).flat_map(|fault| fault.lines());
    let mut lines: Vec<_> = lines.map(|line| format!(" {}", escape::inert(line))).collect();
    lines.extend(
        faults.len().checked_sub(FAULTS_SHOWN + 1).map(|rest| format!(" and {} more", rest + 1)),
    );
    format!("{mark} {claim}\n{}", indented(lines))
}

/// Each known solution, and the case that exposes it.
pub fn exposures(results: &Results) -> String {
    let mut rows =
        vec![["verdict", "solution", "exposed by"].map(|title| paint(DIM, title)).to_vec()];
    rows.extend(results.solutions.iter().map(|result| {
        let [verdict, name, _, first_failure, ..] = summary::row(results, result);
        vec![verdict, name, first_failure]
    }));
    layout::table(&rows, &[]).join("\n") + "\n\n"
}
