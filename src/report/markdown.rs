//! Markdown for a job summary. Other people's text appears only as code, which nothing renders.

use std::io::{self, Write};

use super::reports::Reports;
use super::{layout, scores, summary, terminal};
use crate::text::escape;

/// GitHub drops a job summary larger than 1 MiB.
const DETAILED_SOLUTIONS: usize = 25;
const COLUMNS: usize = 100;

pub fn write(reports: &Reports, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "## {}\n", code(&escape::inert(&reports.title)))?;
    writeln!(out, "{}.\n", summary::conclusion(reports))?;
    if let Some(why) = reports.stopped_by() {
        writeln!(out, "The run stopped early: {}\n", code(&escape::inert(why)))?;
    }
    let headings = summary::headings(reports);
    let alignment =
        |column| if summary::NUMERIC_COLUMNS.contains(&column) { "--:|" } else { "---|" };
    writeln!(
        out,
        "| {} |\n|{}",
        headings.join(" | "),
        String::from_iter((0..headings.len()).map(alignment))
    )?;
    for (report, result) in reports.solutions() {
        let emphasis = if result.is_failed() { "**" } else { "" };
        let row = summary::full_row(reports, &report.results, result).into_iter().enumerate();
        let cells = row.map(|(column, text)| match column {
            0 => format!("{emphasis}{}{emphasis}", layout::plain(&text)),
            _ if summary::NUMERIC_COLUMNS.contains(&column) => text,
            _ => cell(&text),
        });
        writeln!(out, "| {} |", Vec::from_iter(cells).join(" | "))?;
    }

    for results in reports.results() {
        let [headings, rows @ ..] = &scores::matrix(results)[..] else { continue };
        let line =
            |cells: &[String]| Vec::from_iter(cells.iter().map(|text| cell(text))).join(" | ");
        writeln!(out, "\n### Groups of {}\n", code(&escape::inert(&results.problem)))?;
        writeln!(out, "| {} |\n|{}", line(headings), "---|".repeat(headings.len()))?;
        rows.iter().try_for_each(|row| writeln!(out, "| {} |", line(row)))?;
    }
    if !reports.passed_over().is_empty() {
        writeln!(out, "\n### Not judged\n")?;
    }
    for one in reports.passed_over() {
        writeln!(out, "- {}: {}", code(&one.path), one.reason)?;
    }

    let changes = summary::changes(reports);
    if !changes.is_empty() {
        writeln!(out, "\n### Against the baseline\n")?;
    }
    for [kind, name, particulars] in changes {
        writeln!(out, "- {kind}: {}: {}", code(&name), code(&particulars))?;
    }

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
    for (name, text) in explained.take(DETAILED_SOLUTIONS) {
        let fence = backticks(&text, 3);
        writeln!(out, "\n### {}\n\n{fence}text\n{text}{fence}", code(&name))?;
    }
    Ok(())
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
