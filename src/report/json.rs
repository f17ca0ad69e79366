//! The JSON report. docs/formats.md describes it; fields may be added but never changed.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::Number;
use serde_json::{Value, json};

use super::reports::Reports;
use crate::compare::Excerpt;
use crate::judge::audit::{Audit, Finding};
use crate::judge::baseline::REPORT_VERSION;
use crate::judge::{Outcomes, Results, Score, SolutionResult, Status};
use crate::problem::{Credit, Verdict};
use crate::remarks::Remarks;
use crate::run::Line;
use crate::store::json;
use crate::text::escape;

#[derive(Serialize)]
struct Document<'a> {
    version: u64,
    problem: &'a str,
    seed: Option<u64>,
    complete: bool,
    case_count: usize,
    cases_left_out: usize,
    #[serde(flatten)]
    remarks: &'a Remarks,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    audits: Vec<Value>,
    solutions: Vec<SolutionJson<'a>>,
}

#[derive(Serialize)]
struct SolutionJson<'a> {
    path: &'a str,
    problem: &'a str,
    case_count: usize,
    verdict: Option<Verdict>,
    failed: bool,
    #[serde(flatten)]
    score: Option<ScoreJson<'a>>,
    #[serde(flatten)]
    setup: Option<SetupJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expected: Option<Verdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    permitted: Option<Vec<Verdict>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    required: Option<Vec<Verdict>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    compiler_message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline: Option<ChangeJson<'a>>,
    #[serde(serialize_with = "cases_json")]
    cases: (&'a Results, &'a Outcomes),
}

#[derive(Serialize)]
struct ScoreJson<'a> {
    score: Option<Number>,
    max_score: Option<Number>,
    groups: Vec<GroupJson<'a>>,
}

#[derive(Serialize)]
struct GroupJson<'a> {
    name: &'a str,
    verdict: Option<Verdict>,
    score: Option<Number>,
    max_score: Option<Number>,
}

#[derive(Serialize)]
struct SetupJson<'a> {
    language: Option<&'a str>,
    confined: bool,
    time_limit_ms: u128,
    memory_limit_kib: u64,
}

#[derive(Serialize)]
struct ChangeJson<'a> {
    new: bool,
    worse: Vec<&'a str>,
    fixed: Vec<&'a str>,
    new_cases: Vec<&'a str>,
}

#[derive(Serialize)]
struct CaseJson<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    digest: Option<&'a String>,
    verdict: Verdict,
    cpu_ms: u128,
    wall_ms: u128,
    memory_kib: u64,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    retimed: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    reused: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    credit: Option<Credit>,
    #[serde(flatten)]
    failure: Option<FailureJson<'a>>,
}

#[derive(Serialize)]
struct FailureJson<'a> {
    message: &'a str,
    cause: Option<&'a str>,
    expected: Option<String>,
    output: Option<String>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    conversation: &'a [Line],
    stderr: String,
}

pub fn write(reports: &Reports, out: &mut dyn Write) -> io::Result<()> {
    let document = Document {
        version: REPORT_VERSION,
        problem: &reports.title,
        seed: reports.results().find_map(|results| results.seed),
        complete: reports.stopped_by().is_none()
            && reports.solutions().all(|(_, one)| one.error().is_none()),
        case_count: reports.case_count(),
        cases_left_out: reports.left_out(),
        remarks: &reports.remarks,
        audits: reports.audits().map(|(results, audit)| audit_json(results, audit)).collect(),
        solutions: reports
            .solutions()
            .map(|(report, one)| solution_json(one, &report.results))
            .collect(),
    };
    json::write(out, &document)
}

/// The HTML page holds the same.
pub(super) fn audit_json(results: &Results, audit: &Audit) -> Value {
    let check = |one: &Finding| json!({"result": one.grade().name(), "summary": one.headline(), "details": one.details()});
    let bound = |(bound, case): (&String, &Option<String>)| json!({"bound": escape::inert(bound), "case": case.as_deref().map(escape::inert)});
    json!({
        "problem": escape::inert(&results.problem),
        "result": audit.grade().name(),
        "case_count": results.cases.len(),
        "checks": Vec::from_iter(audit.findings.iter().map(check)),
        "bounds": Vec::from_iter(audit.bounds.iter().map(bound)),
    })
}

fn solution_json<'a>(result: &'a SolutionResult, results: &'a Results) -> SolutionJson<'a> {
    let cases = &results.cases[..];
    let names = |positions: &[usize]| positions.iter().map(|&at| cases[at].name.as_str()).collect();
    SolutionJson {
        path: &result.solution.label,
        problem: &results.problem,
        case_count: cases.len(),
        verdict: result.verdict(),
        failed: result.is_failed(),
        score: result.score.as_ref().map(score_json),
        setup: result.setup.as_ref().map(|setup| SetupJson {
            language: setup.language.as_deref(),
            confined: setup.is_confined,
            time_limit_ms: setup.limits.time.as_millis(),
            memory_limit_kib: setup.limits.memory / 1024,
        }),
        expected: result.expected.and_then(|expected| expected.verdicts.verdict()),
        permitted: result.expected.map(|expected| expected.verdicts.permitted.to_vec()),
        required: result.expected.map(|expected| expected.verdicts.required.to_vec()),
        error: result.error(),
        compiler_message: match &result.status {
            Status::CompileError(lines) => Some(lines.join("\n")),
            _ => None,
        },
        baseline: result.change.as_ref().map(|change| ChangeJson {
            new: change.is_new,
            worse: names(&change.worse),
            fixed: names(&change.fixed),
            new_cases: names(&change.new_cases),
        }),
        cases: (results, &result.outcomes),
    }
}

fn score_json(score: &Score) -> ScoreJson<'_> {
    // A whole number is written as one, for readers that tell the two apart.
    let number = |points: Option<f64>| points.and_then(|points| points.to_string().parse().ok());
    let groups = score.groups.iter().map(|group| GroupJson {
        name: &group.name,
        verdict: group.mark.map(|mark| mark.verdict),
        score: number(group.points()),
        max_score: number(group.most),
    });
    ScoreJson {
        score: number(score.total.points()),
        max_score: number(score.total.most),
        groups: groups.collect(),
    }
}

/// Streamed, so that a large run is not held in memory twice.
fn cases_json<S: Serializer>(
    (results, outcomes): &(&Results, &Outcomes),
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let text = |excerpt: &Excerpt| excerpt.lines.join("\n");
    serializer.collect_seq(outcomes.iter().map(|(&at, outcome)| CaseJson {
        name: &results.cases[at].name,
        digest: results.digests.get(at),
        verdict: outcome.verdict(),
        cpu_ms: outcome.cpu.as_millis(),
        wall_ms: outcome.wall.as_millis(),
        memory_kib: outcome.memory / 1024,
        retimed: outcome.was_retimed,
        reused: outcome.is_reused,
        credit: outcome.credit,
        failure: outcome.failure.as_ref().map(|failure| FailureJson {
            message: &failure.message,
            cause: failure.cause.as_deref(),
            conversation: &failure.transcript,
            expected: failure.diff.as_ref().map(|diff| text(&diff.expected)),
            output: failure.diff.as_ref().map(|diff| text(&diff.found)),
            stderr: failure.stderr.join("\n"),
        }),
    }))
}
