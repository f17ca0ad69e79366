//! A spreadsheet with one row for each solution.

use std::io::{self, Write};

use csv::{QuoteStyle, WriterBuilder};
use itertools::Itertools;

use super::Reports;
use super::summary;
use crate::remarks::PassedOver;
use crate::text::{escape, units};

const HEADINGS: [&str; 12] = [
    "solution",
    "problem",
    "verdict",
    "passed",
    "cases",
    "score",
    "max_score",
    "first_failure",
    "slowest_ms",
    "memory_kib",
    "cases_run",
    "reason",
];

pub fn write(reports: &Reports, out: &mut dyn Write) -> io::Result<()> {
    let scores = reports.solutions().filter_map(|(_, result)| result.score.as_ref());
    let groups =
        scores.flat_map(|score| &score.groups).map(|group| &group.name).unique().collect_vec();
    let mut table =
        WriterBuilder::new().quote_style(QuoteStyle::NonNumeric).from_writer(Vec::new());
    table.write_record(
        HEADINGS
            .map(String::from)
            .into_iter()
            .chain(groups.iter().map(|name| text(&format!("group {name}")))),
    )?;
    let points = |points: Option<f64>| points.map(units::points).unwrap_or_default();
    for (report, result) in reports.solutions() {
        let (results, score) = (&report.results, result.score.as_ref());
        let row = [
            text(&result.solution.label),
            text(&results.problem),
            result.verdict().map_or("not judged".into(), |verdict| verdict.to_string()),
            result.passed_count().to_string(),
            results.cases.len().to_string(),
            points(score.and_then(|score| score.total.points())),
            points(score.and_then(|score| score.total.most)),
            result
                .failures()
                .next()
                .map(|(at, _)| text(&results.cases[at].name))
                .unwrap_or_default(),
            result.slowest().map(|time| time.as_millis().to_string()).unwrap_or_default(),
            result.peak_memory().map(|bytes| (bytes / 1024).to_string()).unwrap_or_default(),
            result.outcomes.len().to_string(),
            text(&summary::reason(results, result)),
        ];
        let in_group =
            |name: &&String| {
                points(score.and_then(|score| {
                    score.groups.iter().find(|group| group.name == **name)?.points()
                }))
            };
        table.write_record(row.into_iter().chain(groups.iter().map(in_group)))?;
    }
    // A hand-in that was passed over must not vanish from a class's sheet.
    for PassedOver { path, reason } in &reports.remarks.passed_over {
        let mut row = vec![String::new(); HEADINGS.len() + groups.len()];
        (row[0], row[2], row[HEADINGS.len() - 1]) =
            (text(path), "passed over".into(), text(reason));
        table.write_record(row)?;
    }
    let bytes = table.into_inner().map_err(|error| error.into_error())?;
    // Excel takes a file for UTF-8 only if it is marked.
    out.write_all(if bytes.is_ascii() { b"" } else { "\u{feff}".as_bytes() })?;
    out.write_all(&bytes)
}

/// An apostrophe keeps a spreadsheet from taking a name for a formula, a number or a date.
fn text(name: &str) -> String {
    let name = escape::inert(name);
    let is_formula = name.trim_start().starts_with(['=', '+', '-', '@']);
    let is_number = name.contains(|c: char| c.is_ascii_digit())
        && name.chars().all(|c| "0123456789 .,:/-+eE%".contains(c));
    if is_formula || is_number { format!("'{name}") } else { name }
}
