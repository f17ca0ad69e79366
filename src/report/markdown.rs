//! Markdown for a job summary. Other people's text appears only as code, which nothing renders.

use std::io::{self, Write};

use super::detail::Report;
use super::{layout, summary, terminal};
use crate::text::escape;

/// GitHub drops a job summary larger than 1 MiB.
const DETAILED_SOLUTIONS: usize = 25;
const COLUMNS: usize = 100;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let results = &report.results;
    writeln!(out, "## {}\n", code(&escape::inert(&results.problem)))?;
    writeln!(out, "{}.\n", summary::conclusion(results))?;
    if let Some(why) = &results.stopped_by {
        writeln!(out, "The run stopped early: {}\n", code(&escape::inert(why)))?;
    }
    writeln!(out, "| {} |\n|---|---|--:|---|--:|--:|", summary::HEADINGS.join(" | "))?;
    for result in &results.solutions {
        let [verdict, name, passed, first_failure, slowest, memory] = summary::row(results, result);
        let emphasis = if result.is_failed() { "**" } else { "" };
        let verdict = format!("{emphasis}{}{emphasis}", layout::plain(&verdict));
        let cells = [verdict, cell(&name), passed, cell(&first_failure), slowest, memory];
        writeln!(out, "| {} |", cells.join(" | "))?;
    }

    if !results.passed_over.is_empty() {
        writeln!(out, "\n### Not judged\n")?;
    }
    for one in &results.passed_over {
        writeln!(out, "- {}: {}", code(&one.path), one.reason)?;
    }

    let changes = summary::changes(results);
    if !changes.is_empty() {
        writeln!(out, "\n### Against the baseline\n")?;
    }
    for [kind, name, particulars] in changes {
        writeln!(out, "- {kind}: {}: {}", code(&name), code(&particulars))?;
    }

    let explained = results.solutions.iter().filter_map(|result| {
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
