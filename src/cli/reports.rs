//! The report files that `check` and `verify` are asked for.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::console;
use crate::error::usage;
use crate::judge::Results;
use crate::report::{self, Reports};
use crate::store::{files, output};
use crate::text::{decode, escape, words};

#[derive(clap::Args)]
#[command(next_help_heading = "Reports (- is standard output)")]
pub struct ReportArgs {
    /// Write every result as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write a Markdown summary
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Write one self-contained HTML page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write a spreadsheet with one row for each solution
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
}

type Writer = fn(&Reports, &mut dyn Write) -> io::Result<()>;

impl ReportArgs {
    pub fn wants_images(&self) -> bool {
        self.html.is_some()
    }

    pub fn wants_json(&self) -> bool {
        self.json.is_some()
    }

    pub fn takes_stdout(&self) -> bool {
        self.wanted().iter().any(|(path, ..)| *path == "-")
    }

    fn wanted(&self) -> Vec<(&Path, Writer, &'static Kind)> {
        let all: [(_, Writer, _); 5] = [
            (&self.json, report::json::write, &JSON),
            (&self.junit, report::junit::write, &JUNIT),
            (&self.markdown, report::markdown::write, &MARKDOWN),
            (&self.html, report::html::write, &HTML),
            (&self.csv, report::csv::write, &CSV),
        ];
        all.into_iter()
            .filter_map(|(path, writer, kind)| Some((path.as_deref()?, writer, kind)))
            .collect()
    }

    /// Refuses a path that cannot take a report. Call it first, so that no run is lost to a slip.
    pub fn check_paths<'a>(&self, inputs: impl Iterator<Item = &'a PathBuf>) -> Result<()> {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| files::normalised(path));
        let mut taken: Vec<_> = inputs.map(|path| real(path)).collect();
        for (path, _, kind) in self.wanted() {
            let name = escape::path(path);
            kind.check_replaceable(path)?;
            if taken.contains(&real(path)) && path != "/dev/null" {
                return Err(usage!(
                    "{name} is named twice; a report needs a file that the run uses for nothing else"
                ));
            }
            taken.push(real(path));
        }
        Ok(())
    }

    /// Prints the results and writes each report, even if an earlier one fails.
    pub fn write(&self, report: &Reports) -> Result<()> {
        console::print(&report::terminal::render(report, console::columns()))
            .and(self.write_files(report))
    }

    pub fn write_files(&self, report: &Reports) -> Result<()> {
        let mut outcome = Ok(());
        for (path, writer, _) in self.wanted() {
            outcome = outcome.and(write_to(path, |out| writer(report, out)));
        }
        outcome
    }
}

/// Writes a report to a file, or to standard output for `-`.
pub fn write_to(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    if path == "-" {
        console::print_raw(write)
    } else {
        output::write_whole(path, |out| write(out))
    }
}

/// A kind of report: its name, how it starts, and what else its first lines hold.
pub struct Kind(&'static str, &'static str, &'static [&'static str]);

const JSON: Kind =
    Kind("a JSON report", "{", &["\"problem\"", "\"complete\"", "\"cases_left_out\""]);
const JUNIT: Kind = Kind("a JUnit report", "<?xml", &[report::junit::MARK]);
const MARKDOWN: Kind = Kind("a Markdown report", "## `", &["\n| verdict | "]);
const CSV: Kind = Kind("a CSV report", "\"solution\",\"problem\",\"verdict\",", &[]);
const HTML: Kind = Kind("an HTML report", "<!doctype html>", &["<title>hardcase report</title>"]);
pub const HARDEN: Kind = Kind("a `harden` report", "{", &["\"case_count\"", "\"not_shown_wrong\""]);

impl Kind {
    /// Fails unless `path` is free, or holds a report of hardcase's of this kind.
    pub fn check_replaceable(&self, path: &Path) -> Result<()> {
        let is_ours = |head: &[u8]| {
            let text = decode::text(head);
            text.starts_with(self.1) && self.2.iter().all(|sign| text.contains(sign))
        };
        if path == "-" { Ok(()) } else { output::check_replaceable(path, self.0, is_ours) }
    }
}

/// Says why solutions went unjudged, once for each reason. Returns whether any did.
pub fn log_errors(results: &Results) -> bool {
    let mut reasons: Vec<(&str, Vec<String>)> = Vec::new();
    for result in &results.solutions {
        let Some(error) = result.error() else { continue };
        match reasons.iter_mut().find(|(reason, _)| *reason == error) {
            Some((_, names)) => names.push(result.solution.name()),
            None => reasons.push((error, vec![result.solution.name()])),
        }
    }
    for (reason, names) in &reasons {
        log::error!("cannot judge {}: {reason}", words::list(names, 3));
    }
    !reasons.is_empty()
}
