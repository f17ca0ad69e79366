//! JUnit XML: a suite for each solution. A `failure` is the solution's, an `error` the judge's.

use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::detail::Detail;
use super::reports::{Report, Reports};
use super::summary;
use crate::judge::Results;
use crate::judge::audit::{Audit, Grade};
use crate::judge::{SolutionResult, Status};
use crate::problem::Verdict;
use crate::remarks::PassedOver;
use crate::text::escape;

/// Tells our reports from other tools'.
pub const MARK: &str = "<!-- written by hardcase -->";

pub fn write(reports: &Reports, out: &mut dyn Write) -> io::Result<()> {
    let mut document = quick_junit::Report::new(escape::inert(&reports.title));
    document
        .add_test_suites(reports.audits().map(|(results, audit)| checks(&results.problem, audit)));
    document.add_test_suites(reports.solutions().map(|(report, result)| suite(report, result)));
    let is_told = |results: &&Results| {
        results.solutions.iter().any(|one| matches!(one.status, Status::Unfinished))
    };
    for results in reports.results().filter(|results| !is_told(results)) {
        if let Some(why) = &results.stopped_by {
            let mut suite = TestSuite::new(escape::inert(&results.problem));
            suite
                .set_time(Duration::ZERO)
                .add_test_case(TestCase::new("(judge)", judges_error(why)));
            document.add_test_suite(suite);
        }
    }
    if !reports.remarks.passed_over.is_empty() {
        let mut suite = TestSuite::new("(not judged)");
        for PassedOver { path, reason } in &reports.remarks.passed_over {
            let mut status = TestCaseStatus::skipped();
            status.set_message(*reason);
            suite.add_test_case(TestCase::new(path, status));
        }
        suite.set_time(Duration::ZERO);
        document.add_test_suite(suite);
    }
    if let Some(first) =
        document.test_suites.first_mut().filter(|_| !reports.remarks.notes.is_empty())
    {
        first.set_system_err(reports.remarks.notes.join("\n"));
    }
    document.set_time(document.test_suites.iter().filter_map(|suite| suite.time).sum());
    let text = document.to_string().map_err(io::Error::other)?;
    out.write_all(text.replacen("?>", &format!("?>\n{MARK}"), 1).as_bytes())
}

fn checks(problem: &str, audit: &Audit) -> TestSuite {
    let name = format!("audit of {}", escape::inert(problem));
    let mut suite = TestSuite::new(&name);
    for finding in &audit.findings {
        let mut status = match finding.grade() {
            Grade::Fail => TestCaseStatus::non_success(NonSuccessKind::Failure),
            Grade::Skip => TestCaseStatus::skipped(),
            _ => TestCaseStatus::success(),
        };
        let details = finding.details().join("\n");
        status.set_message(finding.headline()).set_description(&details);
        let mut case = TestCase::new(finding.headline(), status);
        case.set_classname(&name);
        if finding.grade() != Grade::Fail && !details.is_empty() {
            case.set_system_err(details);
        }
        suite.add_test_case(case);
    }
    suite.set_time(Duration::ZERO);
    suite
}

fn suite(report: &Report, result: &SolutionResult) -> TestSuite {
    let name = result.solution.name();
    let mut suite = TestSuite::new(&name);
    suite.set_time(result.outcomes.values().map(|outcome| outcome.cpu).sum());
    let mut counted = result.counted_failures().peekable();
    for (&position, outcome) in &result.outcomes {
        let status = match (counted.next_if(|(at, _)| *at == position), &outcome.failure) {
            (Some((_, failure)), _) => {
                let text = Detail::of(report, &result.solution, position, failure).plain();
                failed(failure.verdict, &failure.message, text)
            }
            (None, Some(failure)) => tolerated(failure.verdict),
            (None, None) => TestCaseStatus::success(),
        };
        let mut case = TestCase::new(escape::inert(&report.results.cases[position].name), status);
        case.set_classname(&name).set_time(outcome.cpu);
        suite.add_test_case(case);
    }
    if let Some((step, status)) = whole_solution(report, result) {
        let mut case = TestCase::new(step, status);
        case.set_classname(&name);
        suite.add_test_case(case);
    }
    suite
}

/// A test case for what concerns the whole solution: its build, its verdict, or a judge's error.
fn whole_solution(
    report: &Report,
    result: &SolutionResult,
) -> Option<(&'static str, TestCaseStatus)> {
    let error = |message: &str| ("(judge)", judges_error(message));
    match &result.status {
        Status::Error(message) => Some(error(message)),
        Status::Unfinished => report.results.stopped_by.as_deref().map(error),
        Status::CompileError(lines) if result.is_failed() => Some((
            "(build)",
            failed(Verdict::CompileError, "it does not compile", lines.join("\n")),
        )),
        Status::CompileError(_) => Some(("(build)", tolerated(Verdict::CompileError))),
        Status::Finished
            if result.is_failed() && (result.score.is_some() || result.departure.is_some()) =>
        {
            let message = result
                .departure
                .clone()
                .unwrap_or_else(|| format!("scores {}", summary::total(result)));
            let name = if result.score.is_some() { "(score)" } else { "(verdict)" };
            Some((name, failed(result.verdict()?, &escape::inert(&message), String::new())))
        }
        Status::Finished => {
            let has_survived = result.is_failed() && result.verdict() == Some(Verdict::Accepted);
            let message =
                format!("expected {}, but it passed every case", result.expected?.verdicts);
            has_survived.then(|| ("(verdict)", failed(Verdict::Accepted, &message, String::new())))
        }
    }
}

fn judges_error(message: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
    status.set_message(escape::inert(message));
    status
}

fn failed(verdict: Verdict, message: &str, text: String) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status
        .set_type(verdict.to_string())
        .set_message(format!("{verdict}: {message}"))
        .set_description(text);
    status
}

/// A failure that `--expect` or `--baseline` allows. It is skipped, so that the CI page stays green.
fn tolerated(verdict: Verdict) -> TestCaseStatus {
    let mut status = TestCaseStatus::skipped();
    status.set_message(format!("{verdict}, which is expected or not a regression"));
    status
}
