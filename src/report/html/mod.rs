//! One self-contained page: solutions by cases, with each failure a click away.
//!
//! The page holds the results as data, and its script builds the elements with `textContent`,
//! so no name or output is ever parsed as markup.

use std::io::{self, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde_json::{Value, json};

use super::detail;
use super::diff::{self, Side};
use super::reports::{Report, Reports};
use super::{image, layout, picture, scores, summary};
use crate::corpus::Case;
use crate::judge::{Failure, Preview, SolutionResult, Status, margins};
use crate::text::escape;

const PICTURE_PIXELS: usize = 500;

pub fn write(reports: &Reports, out: &mut dyn Write) -> io::Result<()> {
    let (head, tail) = include_str!("page.html").split_once("DATA").expect("the page has a slot");
    out.write_all(head.replace("STYLE", include_str!("page.css")).as_bytes())?;

    let run = json!({
        "problem": escape::inert(&reports.title),
        "conclusion": summary::conclusion(reports),
        "stopped": reports.stopped_by().as_deref().map(escape::inert),
        "changes": summary::changes(reports),
        "remarks": reports.remarks,
        "headings": summary::headings(reports),
        "margins": Vec::from_iter(reports.results().filter(|_| !reports.is_of_many).flat_map(margins::of)),
        "groupHeadings": scores::HEADINGS,
    });
    // One record a line, so that a large run is never in memory whole.
    write_record(out, "run", run)?;
    for report @ Report { results, commands, audit } in &reports.by_problem {
        write_record(out, "problem", Value::Null)?;
        if let Some(audit) = audit {
            let mut record = super::json::audit_json(results, audit);
            (record["groups"], record["margins"]) =
                (json!(super::audit::by_group(results)), json!(margins::of(results)));
            write_record(out, "audit", record)?;
        }
        for (position, case) in results.cases.iter().enumerate() {
            write_record(out, "case", case_record(case, results.previews.get(&position))?)?;
        }
        for result in &results.solutions {
            write_record(out, "solution", solution_record(reports, report, result))?;
            for (position, failure) in result.failures() {
                let repeat = commands.repeat(&result.solution, &results.cases[position]);
                write_record(out, "failure", failure_record(position, failure, repeat))?;
            }
        }
    }
    out.write_all(tail.replace("SCRIPT", include_str!("page.js")).as_bytes())
}

fn write_record(out: &mut dyn Write, kind: &str, record: Value) -> io::Result<()> {
    // Without a `<`, nothing in the data can end its element.
    writeln!(out, "{}", json!([kind, record]).to_string().replace('<', "\\u003c"))
}

fn case_record(case: &Case, preview: Option<&Preview>) -> io::Result<Value> {
    let mut record =
        json!({"name": escape::inert(&case.name), "purpose": case.purpose().map(escape::inert)});
    let Some(preview) = preview else { return Ok(record) };
    match &preview.lines {
        Some(lines) => record["input"] = json!(lines.join("\n")),
        None => record["place"] = json!(detail::place(case)),
    }
    if let Some(drawn) = &preview.image {
        let mut legend: Vec<_> = drawn.inks.iter().map(|ink| (ink.label, ink.rgb)).collect();
        legend.retain(|(label, _)| !label.is_empty());
        legend.extend((drawn.path.len() > 1).then_some((drawn.path_label, image::PATH_RGB)));
        let png = BASE64.encode(image::png(drawn, PICTURE_PIXELS, 32)?);
        record["picture"] =
            json!({"png": png, "caption": picture::caption(drawn), "legend": legend});
    }
    Ok(record)
}

fn solution_record(reports: &Reports, report: &Report, result: &SolutionResult) -> Value {
    let runs = result.outcomes.iter().map(|(at, run)| {
        (at, (run.verdict(), run.cpu.as_millis(), run.memory / 1024, run.is_reused))
    });
    let groups = result.score.as_ref().map(|score| {
        let rows = scores::rows(&report.results, score);
        Vec::from_iter(
            rows.iter().map(|row| Vec::from_iter(row.iter().map(|cell| layout::plain(cell)))),
        )
    });
    json!({
        "row": Vec::from_iter(summary::full_row(reports, &report.results, result).iter().map(|cell| layout::plain(cell))),
        "verdict": result.verdict(),
        "failed": result.is_failed(),
        "conditions": summary::conditions(result),
        "limit": result.setup.as_ref().map(|setup| setup.limits.time.as_millis()),
        "runs": runs.collect::<Vec<_>>(),
        "groups": groups,
        "message": match &result.status {
            Status::CompileError(lines) => Some(lines.join("\n")),
            Status::Error(error) => Some(error.lines().map(escape::inert).collect::<Vec<_>>().join("\n")),
            _ => None,
        },
    })
}

fn failure_record(position: usize, failure: &Failure, repeat: String) -> Value {
    let class = |side| match side {
        Side::Both => "same",
        Side::Expected => "expected",
        Side::Found => "found",
    };
    let lines = failure.diff.iter().flat_map(diff::lines).map(|(side, line)| (class(side), line));
    json!({
        "position": position,
        "message": failure.message,
        "cause": failure.cause,
        "diff": lines.collect::<Vec<_>>(),
        "conversation": failure.transcript,
        "stderr": failure.stderr.join("\n"),
        "repeat": repeat,
    })
}
