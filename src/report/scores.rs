//! The tables of groups, for scored problems.

use super::summary::styled_verdict;
use crate::judge::{Results, Score, Standing};
use crate::text::escape;

pub const HEADINGS: [&str; 5] = ["group", "verdict", "score", "cases", "first failure"];
pub const NUMERIC_COLUMNS: [usize; 2] = [2, 3];

/// One solution's groups, under [`HEADINGS`]. Only the verdict is styled.
pub fn rows(results: &Results, score: &Score) -> Vec<Vec<String>> {
    let row = |group: &Standing| {
        let failure = group.first_failure.map(|at| results.cases[at].name.clone());
        let reason =
            group.blocked_by.as_ref().map(|other| format!("it requires {other}")).or(failure);
        vec![
            escape::inert(&group.name),
            styled_verdict(group.mark.map(|mark| mark.verdict)),
            group.fraction(),
            group.case_count.to_string(),
            escape::inert(&reason.unwrap_or_default()),
        ]
    };
    score.groups.iter().map(row).collect()
}

/// Every solution by every group, with a row of headings first. Empty if nothing is scored.
pub fn matrix(results: &Results) -> Vec<Vec<String>> {
    let scored =
        || results.solutions.iter().filter_map(|result| Some((result, result.score.as_ref()?)));
    let Some((_, first)) = scored().next() else { return Vec::new() };
    let names = first.groups.iter().map(|group| escape::inert(&group.name));
    let mut rows =
        vec![Vec::from_iter(["solution".into(), "score".into()].into_iter().chain(names))];
    for (result, score) in scored() {
        let cells = score.groups.iter().map(|group| match group.mark {
            Some(mark) => format!("{} {}", mark.verdict, group.fraction()),
            None => group.fraction(),
        });
        rows.push(
            [result.solution.name(), score.total.fraction()].into_iter().chain(cells).collect(),
        );
    }
    rows
}
