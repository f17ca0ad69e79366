//! The report of `verify`.

use itertools::Itertools;

use super::detail::indented;
use super::{layout, scores, summary};
use crate::judge::Results;
use crate::judge::SolutionResult;
use crate::judge::audit::Finding;
use crate::judge::audit::Grade;
use crate::problem::Verdict;
use crate::text::style::{BOLD, GREEN, RED, YELLOW, paint};
use crate::text::words::count;
use crate::text::{escape, units};

const FAULTS_SHOWN: usize = 10;

pub fn finding(finding: &Finding) -> String {
    let Finding { faults, warnings, notes, .. } = finding;
    let listed = if faults.is_empty() { notes } else { faults };
    let (mark, remark) = match finding.grade() {
        Grade::Ok => (paint(GREEN.bold(), "ok  "), String::new()),
        Grade::Note => (paint(BOLD, "note"), String::new()),
        Grade::Skip => (paint(YELLOW, "skip"), String::new()),
        Grade::Warn => (
            paint(YELLOW.bold(), "warn"),
            format!(" (see {} above)", count(warnings.len(), "warning")),
        ),
        Grade::Fail => (paint(RED.bold(), "FAIL"), String::new()),
    };
    let lines = listed.iter().take(FAULTS_SHOWN).flat_map(|fault| fault.lines());
    let mut lines: Vec<_> = lines.map(|line| format!(" {}", escape::inert(line))).collect();
    lines.extend(
        listed.len().checked_sub(FAULTS_SHOWN + 1).map(|rest| format!(" and {} more", rest + 1)),
    );
    format!("{mark} {}{remark}\n{}", finding.headline(), indented(lines))
}

/// Every solution by every group, under a row of headings: its score there, or else its first failure.
pub fn by_group(results: &Results) -> Vec<Vec<String>> {
    if results.is_scored {
        return scores::matrix(results);
    }
    let group =
        |at: usize| results.cases[at].name.split_once('/').map_or("cases", |(group, _)| group);
    let sizes = (0..results.cases.len()).map(group).counts();
    let groups = (0..results.cases.len()).map(group).unique().collect_vec();
    let row = |result: &SolutionResult| {
        let cell = |name: &&str| {
            let runs = result
                .outcomes
                .iter()
                .filter(|(at, _)| group(**at) == *name)
                .map(|(_, run)| run.verdict());
            let whole = (runs.clone().count() == sizes[name]).then_some(Verdict::Accepted);
            runs.clone()
                .find(|&one| one != Verdict::Accepted)
                .or(whole)
                .map_or("not run".into(), |one| one.to_string())
        };
        [result.solution.name()].into_iter().chain(groups.iter().map(cell)).collect()
    };
    let headings = ["solution".to_owned()]
        .into_iter()
        .chain(groups.iter().map(|name| escape::inert(name)))
        .collect();
    [headings].into_iter().chain(results.solutions.iter().map(row)).collect()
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
