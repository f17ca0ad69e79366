//! Standard output for results, standard error for the rest. Colour is stripped off a terminal.

use std::io::{self, ErrorKind, Write};
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result};
use log::{Level, LevelFilter, Log, Metadata, Record};

use super::progress;
use crate::parallel::lock;
use crate::remarks;
use crate::text::escape;
use crate::text::style::{BOLD, DIM, RED, YELLOW, paint};

static IS_DIVERTED: AtomicBool = AtomicBool::new(false);

/// Leaves standard output to a report, so that all else goes to standard error.
pub fn divert() {
    IS_DIVERTED.store(true, Relaxed);
}

pub fn print(styled: &str) -> Result<()> {
    if IS_DIVERTED.load(Relaxed) {
        print_aside(styled);
        return Ok(());
    }
    finish(anstream::stdout().write_all(styled.as_bytes()))
}

pub fn print_line(styled: &str) -> Result<()> {
    print(&format!("{styled}\n"))
}

/// Hands standard output to a writer whose bytes must arrive unchanged.
pub fn print_raw(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut stdout = io::BufWriter::new(io::stdout());
    finish(write(&mut stdout).and_then(|()| stdout.flush()))
}

fn finish(written: io::Result<()>) -> Result<()> {
    match written.and_then(|()| io::stdout().flush()) {
        // The reader has seen enough. Reports and the exit code are still owed.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    }
}

pub fn print_aside(styled: &str) {
    // There is nowhere left to report a failure to write here.
    let _ = anstream::stderr().write_all(styled.as_bytes());
}

/// Sends this crate's errors, warnings and notes to standard error, and its runs if `is_verbose`.
pub fn start_logging(is_verbose: bool) {
    log::set_max_level(if is_verbose { LevelFilter::Debug } else { LevelFilter::Info });
    // This fails only if the program that calls the library has a logger of its own.
    let _ = log::set_logger(&Logger);
}

static HELD: Mutex<Option<String>> = Mutex::new(None);

/// Holds back what `work` logs until it ends, so that what it prints comes first.
pub fn logging_last<T>(work: impl FnOnce() -> T) -> T {
    *lock(&HELD) = Some(String::new());
    let outcome = work();
    print_aside(&lock(&HELD).take().unwrap_or_default());
    outcome
}

struct Logger;

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with(env!("CARGO_CRATE_NAME"))
    }

    fn log(&self, record: &Record) {
        let lines: Vec<String> = record.args().to_string().lines().map(escape::inert).collect();
        if self.enabled(record.metadata()) && record.level() == Level::Warn {
            remarks::note_warning(lines.join("\n"));
        }
        let is_remark = matches!(record.level(), Level::Warn | Level::Info)
            && !record.target().ends_with("remarks");
        if !self.enabled(record.metadata()) || (is_remark && !remarks::keep(lines.join(" "))) {
            return;
        }
        let label = match record.level() {
            Level::Error => paint(RED.bold(), "error"),
            Level::Warn => paint(YELLOW.bold(), "warning"),
            Level::Info => paint(BOLD, "note"),
            Level::Debug | Level::Trace => paint(DIM, "verbose"),
        };
        let text = format!("{label}: {}\n", lines.join("\n  "));
        match &mut *lock(&HELD) {
            Some(held) => *held += &text,
            None => progress::suspend(|| print_aside(&text)),
        }
    }

    fn flush(&self) {}
}

/// The width to lay text out for.
pub fn columns() -> usize {
    size().map_or(100, |(columns, _)| columns)
}

/// The terminal's columns and rows, if standard output is one.
pub fn size() -> Option<(usize, usize)> {
    let size = rustix::termios::tcgetwinsize(io::stdout()).ok()?;
    (size.ws_col > 0 && size.ws_row > 0).then_some((size.ws_col.into(), size.ws_row.into()))
}
