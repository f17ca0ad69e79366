//! Standard output for results, standard error for the rest. Colour is stripped off a terminal.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};

use super::escape;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn print(styled: &str) -> Result<()> {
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

pub fn note(message: &str) {
    labelled(BOLD, "note", message);
}

pub fn warn(message: &str) {
    labelled(YELLOW.bold(), "warning", message);
}

pub fn error(message: &str) {
    labelled(RED.bold(), "error", message);
}

fn labelled(style: Style, label: &str, message: &str) {
    let lines: Vec<String> = message.lines().map(escape::inert).collect();
    print_aside(&format!("{}: {}\n", paint(style, label), lines.join("\n  ")));
}

/// The terminal's columns and rows, if standard output is one.
pub fn size() -> Option<(usize, usize)> {
    let size = rustix::termios::tcgetwinsize(io::stdout()).ok()?;
    (size.ws_col > 0 && size.ws_row > 0).then_some((size.ws_col.into(), size.ws_row.into()))
}
