//! The report that a person reads. The answer comes last, so it never scrolls away.

use super::detail::{Report, indented, quoted};
use super::{layout, summary};
use crate::judge::{Results, Solution, SolutionResult, Status};
use crate::problem::Verdict;
use crate::text::style::{BOLD, DIM, paint};
use crate::text::words::{count, list};
use crate::text::{escape, units};

/// How many failures of one solution, or how many of many solutions, are shown in full.
const DETAILED: usize = 3;

pub fn render(report: &Report, columns: usize) -> String {
    let results = &report.results;
    let mut sections = Vec::new();
    if let [only] = &results.solutions[..] {
        sections.extend(explain(report, only, DETAILED, columns));
    } else {
        let failed = results.solutions.iter().filter(|result| result.is_failed());
        for result in
            failed.filter(|result| result.verdict() != Some(Verdict::Accepted)).take(DETAILED)
        {
            let explanation = explain(report, result, 1, columns).concat();
            sections.push(format!("== {}\n{explanation}", paint(BOLD, result.solution.name())));
        }
        sections.push(table(results));
    }
    let changes: Vec<Vec<String>> = summary::changes(results).into_iter().map(Vec::from).collect();
    if !changes.is_empty() {
        sections.push(format!("Against the baseline:\n{}", indented(layout::table(&changes, &[]))));
    }
    sections.push(match &results.solutions[..] {
        [only] => verdict_line(results, only),
        _ => summary::conclusion(results) + "\n",
    });
    sections.join("\n")
}

/// The first `most` failures in full, then a summary of the others.
pub(super) fn explain(
    report: &Report,
    result: &SolutionResult,
    most: usize,
    columns: usize,
) -> Vec<String> {
    if let Status::CompileError(message) = &result.status {
        return vec![compiler_message(message)];
    }
    let counted: Vec<_> = result.counted_failures().collect();
    let (shown, rest) = counted.split_at(most.min(counted.len()));
    let detail = |&(position, failure)| report.detail(&result.solution, position, failure);
    let mut sections: Vec<_> = shown.iter().map(|one| detail(one).styled(columns)).collect();

    let cases = &report.results.cases;
    if !rest.is_empty() {
        let names: Vec<_> = rest.iter().map(|(at, _)| escape::inert(&cases[*at].name)).collect();
        let verdicts = summary::tally(rest.iter().map(|(_, failure)| failure.verdict));
        sections.push(format!(
            "{} ({verdicts}): {}\n",
            count(rest.len(), "more failure"),
            list(&names, 3)
        ));
    }
    let smallest = counted.iter().min_by_key(|(position, _)| cases[*position].input_bytes);
    if let Some((position, failure)) = smallest
        && failure.verdict != Verdict::TimeLimit
        && report.results.previews[position].lines.is_none()
        && report.results.can_shrink
    {
        let command = report.commands.shrink(&result.solution, &cases[*position].input);
        sections
            .push(format!("It fails only on large cases. For a small one, run:\n    {command}\n"));
    }
    sections
}

pub fn compile_error(solution: &Solution, message: &[String]) -> String {
    let verdict = summary::styled_verdict(Some(Verdict::CompileError));
    format!("{}\n{verdict} {}\n", compiler_message(message), paint(BOLD, solution.name()))
}

fn compiler_message(message: &[String]) -> String {
    indented(quoted("compiler's message", message))
}

fn table(results: &Results) -> String {
    let mut rows = vec![summary::HEADINGS.map(|heading| paint(DIM, heading)).to_vec()];
    rows.extend(results.solutions.iter().map(|result| summary::row(results, result).to_vec()));
    layout::table(&rows, &summary::NUMERIC_COLUMNS).join("\n") + "\n"
}

fn verdict_line(results: &Results, result: &SolutionResult) -> String {
    let [verdict, name, ..] = summary::row(results, result);
    let mut line = format!("{verdict} {}", paint(BOLD, name));
    if let Some((slowest, memory)) = result.slowest().zip(result.peak_memory()) {
        line += &format!(
            ": {} of {} passed",
            result.passed_count(),
            count(results.cases.len(), "case")
        );
        let not_run = results.cases.len() - result.outcomes.len();
        if not_run > 0 {
            line += &format!(", {not_run} not run");
        }
        let used = format!("slowest {}, peak {}", units::duration(slowest), units::size(memory));
        let conditions = summary::conditions(result).unwrap_or_default();
        line += &format!("\n    {}", paint(DIM, format!("{used} ({conditions})")));
    }
    line + "\n"
}
