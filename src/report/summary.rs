//! The figures and sentences that every report of a run shares.

use super::reports::Reports;
use crate::build;
use crate::judge::audit::Grade;
use crate::judge::{Expected, Results, SolutionResult, Status};
use crate::problem::{Expectation, Verdict};
use crate::text::style::{GREEN, RED, YELLOW, paint};
use crate::text::words::{count, list};
use crate::text::{escape, units};

const HEADINGS: [&str; 6] = ["verdict", "solution", "passed", "first failure", "slowest", "memory"];
pub const NUMERIC_COLUMNS: [usize; 3] = [2, 4, 5];

pub fn styled_verdict(verdict: Option<Verdict>) -> String {
    match verdict {
        Some(Verdict::Accepted) => paint(GREEN.bold(), Verdict::Accepted),
        Some(other) => paint(RED.bold(), other),
        None => paint(YELLOW.bold(), "--"),
    }
}

/// Why the verdict does or does not count, where that is not plain from the verdict.
pub fn remark(result: &SolutionResult) -> Option<String> {
    let is_partial = result.is_short() && result.verdict() == Some(Verdict::Accepted);
    match (&result.status, result.expected, &result.change) {
        (Status::Error(_), ..) => Some("not judged".to_owned()),
        (Status::Unfinished, ..) => Some("unfinished".to_owned()),
        _ if result.departure.is_some() && result.score.is_none() => {
            Some("not as declared".to_owned())
        }
        (_, Some(Expected { verdicts, .. }), _)
            if result.is_failed()
                && (result.departure.is_some() || verdicts == Expectation::PARTIAL) =>
        {
            Some("expected another score".to_owned())
        }
        (_, Some(Expected { verdicts, .. }), _)
            if result.is_failed() && !(verdicts.is_accepted() && is_partial) =>
        {
            Some(match result.stray_failure().filter(|_| verdicts.verdict() == result.verdict()) {
                Some((_, stray)) => format!("but also {}", stray.verdict),
                None => format!("expected {verdicts}"),
            })
        }
        (_, _, Some(change)) if change.is_worse => Some("worse".to_owned()),
        (_, _, Some(change)) if change.is_new => Some("new".to_owned()),
        _ => is_partial.then(|| "partial".to_owned()),
    }
}

/// One cell for each of [`HEADINGS`]. Only the first is styled.
pub fn row(results: &Results, result: &SolutionResult) -> [String; 6] {
    let remark = remark(result).map(|remark| format!(" ({remark})")).unwrap_or_default();
    let first_failure =
        result.failures().next().map(|(at, _)| escape::inert(&results.cases[at].name));
    [
        styled_verdict(result.verdict()) + &remark,
        result.solution.name(),
        format!("{}/{}", result.passed_count(), results.cases.len()),
        first_failure.unwrap_or_default(),
        result.slowest().map(units::duration).unwrap_or_default(),
        result.peak_memory().map(units::size).unwrap_or_default(),
    ]
}

/// The language and limits that a solution ran under.
pub fn conditions(result: &SolutionResult) -> Option<String> {
    let setup = result.setup.as_ref()?;
    let language =
        setup.language.as_ref().map(|name| escape::inert(name) + ", ").unwrap_or_default();
    let (time, memory) = (units::duration(setup.limits.time), units::size(setup.limits.memory));
    let confinement = if setup.is_confined { "confined" } else { "unconfined" };
    Some(format!("{language}{time}, {memory}, {confinement}"))
}

/// The whole run in one sentence.
pub fn conclusion(reports: &Reports) -> String {
    let solutions: Vec<_> = reports.solutions().map(|(_, result)| result).collect();
    let unjudged = solutions.iter().filter(|result| result.verdict().is_none()).count();
    let mut parts = vec![Verdict::tally(solutions.iter().filter_map(|result| result.verdict()))];
    parts.extend((unjudged > 0).then(|| format!("{unjudged} not judged")));
    parts.retain(|part| !part.is_empty());

    let failed = solutions.iter().filter(|result| result.is_failed()).count();
    let standard = if solutions.iter().any(|result| result.change.is_some()) {
        format!("; {failed} worse than the baseline")
    } else if solutions.iter().any(|result| result.expected.is_some()) {
        format!("; {failed} not as expected")
    } else {
        String::new()
    };
    let subject = match reports.is_of_many {
        true => count(reports.by_problem.len(), "problem"),
        false => count(reports.case_count(), "case"),
    };
    let grades = reports.audits().map(|(_, audit)| audit.grade()).max();
    let audit = grades.map_or("", |worst| match worst {
        Grade::Fail => "The audit fails. ",
        Grade::Warn => "The audit passes, with warnings. ",
        _ => "The audit passes. ",
    });
    let omitted = omissions(reports).map(|text| format!("; {text}")).unwrap_or_default();
    format!(
        "{audit}{} on {subject}: {}{standard}{omitted}",
        count(solutions.len(), "solution"),
        parts.join(", ")
    )
}

/// What the run did not cover or did not repeat, if anything.
pub fn omissions(reports: &Reports) -> Option<String> {
    let counts = [
        (reports.left_out(), "case", "left out"),
        (reports.remarks.passed_over.len(), "file", "passed over"),
        (reports.reused_count(), "result", "reused"),
    ];
    let parts = counts.iter().filter(|(number, ..)| *number > 0);
    let parts: Vec<_> =
        parts.map(|(number, noun, fate)| format!("{} {fate}", count(*number, noun))).collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

/// The headings of [`full_row`].
pub fn headings(reports: &Reports) -> Vec<&'static str> {
    HEADINGS
        .into_iter()
        .chain(reports.is_scored().then_some("score"))
        .chain(reports.is_of_many.then_some("problem"))
        .collect()
}

/// [`row`], and then the columns that only some runs have.
pub fn full_row(reports: &Reports, results: &Results, result: &SolutionResult) -> Vec<String> {
    let problem = reports.is_of_many.then(|| escape::clip(&escape::inert(&results.problem), 40));
    let score = reports.is_scored().then(|| total(result));
    row(results, result).into_iter().chain(score).chain(problem).collect()
}

/// As in "30/100", or nothing without a score.
pub fn total(result: &SolutionResult) -> String {
    result.score.as_ref().map(|score| score.total.fraction()).unwrap_or_default()
}

/// Why a solution is not AC, in a few words.
pub fn reason(results: &Results, result: &SolutionResult) -> String {
    let text = match (&result.status, result.failures().next()) {
        (Status::CompileError(lines), _) => first_error(lines).unwrap_or_default().to_owned(),
        (Status::Error(message), _) => escape::inert(message.lines().next().unwrap_or_default()),
        (_, Some((_, first))) => {
            let cause = first.cause.as_deref().and_then(|cause| cause.split(';').next());
            let crash = first
                .stderr
                .iter()
                .rfind(|line| line.contains("Error") || line.contains("Exception"));
            let crash =
                crash.filter(|_| first.message.starts_with("exited")).map(|line| line.trim());
            let own = cause
                .filter(|_| first.verdict != Verdict::TimeLimit)
                .or(crash)
                .unwrap_or(&first.message);
            let is_mixed = result.failures().any(|(_, other)| other.verdict != first.verdict);
            match result.stray_failure().filter(|_| is_mixed) {
                Some((at, stray)) => {
                    format!(
                        "{}; stray {} on {}",
                        result.tally(),
                        stray.verdict,
                        escape::inert(&results.cases[at].name)
                    )
                }
                None if is_mixed => format!("{}; {own}", result.tally()),
                None => own.to_owned(),
            }
        }
        (_, None) => String::new(),
    };
    escape::clip(&result.departure.as_deref().map_or(text, escape::inert), 60)
}

/// The first real error in a compiler's or a linker's message.
fn first_error(lines: &[String]) -> Option<&str> {
    build::first_error(lines).or(lines.last().map(String::as_str))
}

/// What differs from the baseline: a kind of change, a solution's name, and the particulars.
pub fn changes(reports: &Reports) -> Vec<[String; 3]> {
    reports.results().flat_map(changes_in).collect()
}

fn changes_in(results: &Results) -> Vec<[String; 3]> {
    let names = |positions: &[usize]| {
        let names: Vec<_> =
            positions.iter().map(|&at| escape::inert(&results.cases[at].name)).collect();
        (!names.is_empty()).then(|| list(&names, 4))
    };
    let mut rows = Vec::new();
    for result in results.solutions.iter().filter(|result| result.error().is_none()) {
        let Some(change) = &result.change else { continue };
        let now = result.verdict().map(|verdict| verdict.to_string());
        let compiles_again = change.earlier_verdict == Some(Verdict::CompileError)
            && result.verdict() != change.earlier_verdict;
        let failing =
            change.new_cases.iter().filter(|&&at| result.outcomes[&at].failure.is_some()).count();
        let new_cases = names(&change.new_cases).filter(|_| !compiles_again);
        let scores =
            change.earlier_score.zip(result.score.as_ref().and_then(|score| score.total.points()));
        let moved = scores
            .filter(|(then, now)| then != now)
            .map(|(then, now)| format!("from {} to {}", units::points(then), units::points(now)));
        let is_broken = change.is_worse && result.verdict() == Some(Verdict::CompileError);
        let kinds = [
            ("score", moved),
            ("worse", names(&change.worse).or(is_broken.then(|| "it no longer compiles".into()))),
            ("fixed", names(&change.fixed).or(compiles_again.then(|| "it compiles again".into()))),
            ("new", now.filter(|_| change.is_new).map(|now| format!("a new solution: {now}"))),
            ("new", new_cases.map(|cases| format!("{cases} ({failing} failing)"))),
        ];
        let row = |(kind, what): (&str, Option<String>)| {
            Some([kind.into(), result.solution.name(), what?])
        };
        rows.extend(kinds.into_iter().filter_map(row));
    }
    rows
}
