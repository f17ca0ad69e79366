//! Markdown for a job summary. Other people's text appears only as code, which nothing renders.

use std::cmp::Reverse;
use std::io::{self, Write};

use itertools::Itertools;

use super::reports::Reports;
use super::{layout, scores, summary, terminal};
use crate::judge::audit::Grade;
use crate::text::escape;

/// GitHub drops a job summary larger than 1 MiB. No one list takes more than this of it.
const LIST_BYTES: usize = 120_000;
const DETAILED_SOLUTIONS: usize = 25;
const COLUMNS: usize = 100;

pub fn write(reports: &Reports, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "## {}\n", code(&escape::inert(&reports.title)))?;
    writeln!(out, "{}.\n", summary::conclusion(reports))?;
    if let Some(why) = reports.stopped_by() {
        writeln!(out, "The run is incomplete: {}\n", code(&escape::inert(&why)))?;
    }
    write_audits(reports, out)?;
    let headings = summary::headings(reports);
    let alignment =
        |column| if summary::NUMERIC_COLUMNS.contains(&column) { "--:|" } else { "---|" };
    writeln!(
        out,
        "| {} |\n|{}",
        headings.join(" | "),
        String::from_iter((0..headings.len()).map(alignment))
    )?;
    let mut solutions = Vec::from_iter(reports.solutions());
    // If the table must be cut, the failures are what matters.
    if solutions.len() > LIST_BYTES / 200 {
        solutions.sort_by_key(|(_, result)| !result.is_failed() && result.verdict().is_some());
    }
    let rows = solutions.into_iter().map(|(report, result)| {
        let emphasis = if result.is_failed() { "**" } else { "" };
        let row = summary::full_row(reports, &report.results, result).into_iter().enumerate();
        let cells = row.map(|(column, text)| match column {
            0 => format!("{emphasis}{}{emphasis}", layout::plain(&text)),
            _ if summary::NUMERIC_COLUMNS.contains(&column) => text,
            _ => cell(&text),
        });
        format!("| {} |", Vec::from_iter(cells).join(" | "))
    });
    write_list(out, "", rows)?;

    let groups = reports.results().flat_map(|results| {
        let line = |cells: &Vec<String>| {
            format!("| {} |", Vec::from_iter(cells.iter().map(|text| cell(text))).join(" | "))
        };
        let [headings, rows @ ..] = &scores::matrix(results)[..] else { return Vec::new() };
        let name = code(&escape::inert(&results.problem));
        let head = format!(
            "\n### Groups of {name}\n\n{}\n|{}",
            line(headings),
            "---|".repeat(headings.len())
        );
        [head].into_iter().chain(rows.iter().map(line)).collect()
    });
    write_list(out, "", groups)?;
    let skipped = reports.remarks.passed_over.iter();
    write_list(
        out,
        "\n### Not judged\n\n",
        skipped.map(|one| format!("- {}: {}", code(&one.path), one.reason)),
    )?;
    write_list(
        out,
        "\n### Notes\n\n",
        reports.remarks.notes.iter().map(|note| format!("- {}", code(note))),
    )?;
    let changes = summary::changes(reports).into_iter();
    let changes =
        changes.map(|[kind, name, what]| format!("- {kind}: {}: {}", code(&name), code(&what)));
    write_list(out, "\n### Against the baseline\n\n", changes)?;

    let explained = reports.solutions().filter_map(|(report, result)| {
        let text = match result.error() {
            Some(error) => {
                error.lines().map(|line| format!("| {}\n", escape::inert(line))).collect()
            }
            None if result.is_failed() => terminal::explain(report, result, 1, COLUMNS).concat(),
            None => String::new(),
        };
        (!text.is_empty()).then(|| (result.solution.name(), layout::plain(&text)))
    });
    let details = explained.take(DETAILED_SOLUTIONS).map(|(name, text)| {
        let fence = backticks(&text, 3);
        format!("\n### {}\n\n{fence}text\n{text}{fence}", code(&name))
    });
    write_list(out, "", details)
}

/// A row for each problem, and then its checks, the worst first.
fn write_audits(reports: &Reports, out: &mut dyn Write) -> io::Result<()> {
    if reports.audits().next().is_none() {
        return Ok(());
    }
    let mark = |grade: Grade| {
        if grade >= Grade::Warn { format!("**{}**", grade.name()) } else { grade.name().into() }
    };
    let rows = reports.audits().map(|(results, audit)| {
        format!(
            "| {} | {} | {} |",
            mark(audit.grade()),
            cell(&escape::inert(&results.problem)),
            results.cases.len()
        )
    });
    write_list(out, "| verdict | problem | cases |\n|---|---|--:|\n", rows)?;
    let checks = reports.audits().flat_map(|(results, audit)| {
        let items =
            audit.findings.iter().sorted_by_key(|one| Reverse(one.grade())).flat_map(move |one| {
                let details = one.details().into_iter().map(|line| format!("  - {}", code(&line)));
                [format!("- {} {}", mark(one.grade()), code(&one.headline()))]
                    .into_iter()
                    .chain(details)
            });
        [format!("\n### Checks of {}\n", code(&escape::inert(&results.problem)))]
            .into_iter()
            .chain(items)
    });
    write_list(out, "", checks)?;
    writeln!(out, "\n### Known solutions\n")
}

/// Writes as many items as fit, under `heading`, and then the number of the rest.
fn write_list(
    out: &mut dyn Write,
    mut heading: &str,
    items: impl Iterator<Item = String>,
) -> io::Result<()> {
    let (mut bytes, mut rest) = (0, 0);
    for item in items {
        bytes += item.len() + 1;
        if bytes > LIST_BYTES {
            rest += 1;
        } else {
            writeln!(out, "{}{item}", std::mem::take(&mut heading))?;
        }
    }
    if rest > 0 { writeln!(out, "\nAnd {rest} more, which --json lists.") } else { Ok(()) }
}

/// More backticks than `text` has in a row, so that it cannot close them.
fn backticks(text: &str, at_least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(at_least.max(longest + 1))
}

fn code(text: &str) -> String {
    match backticks(text, 1) {
        _ if text.is_empty() => String::new(),
        one if one.len() == 1 => format!("`{text}`"),
        more => format!("{more} {text} {more}"),
    }
}

/// A bar ends a table cell even inside code, and parsers disagree on how to escape it.
fn cell(text: &str) -> String {
    code(&text.replace('|', r"\x7c"))
}
