//! Shows an input in a message, and keeps it where the user can run it again.

use std::path::Path;

use anyhow::Result;

use crate::engine::Engine;
use crate::store::files;
use crate::store::hash::Key;
use crate::text::{decode, escape, units};

const SHOWN_LINES: usize = 12;
const SHOWN_COLUMNS: usize = 100;

/// As in "this valid input of 4 B, kept as PATH", followed by its first lines.
pub fn valid_input(engine: &Engine, file_name: &str, input: &[u8]) -> String {
    format!("this valid input of {}{}", kept(engine, file_name, input), quoted(input))
}

/// Stores `input` in the cache, and says "4 B, kept as PATH". A full disk costs only the path.
pub fn kept(engine: &Engine, file_name: &str, input: &[u8]) -> String {
    let place = keep(engine, file_name, input).map(|path| format!(", kept as {path}"));
    units::size(input.len() as u64) + &place.unwrap_or_default()
}

fn keep(engine: &Engine, file_name: &str, input: &[u8]) -> Result<String> {
    let name = format!("fault-{}", Key::default().with(file_name).with(input).name());
    let fill = |folder: &Path| files::write(&folder.join(file_name), input);
    let kept = engine.builder.cache.find_or_make(&name, fill)?.file(file_name);
    Ok(kept.path().map(escape::path).unwrap_or_default())
}

/// The start of `input`, on lines of its own.
pub fn quoted(input: &[u8]) -> String {
    let mut quote = String::new();
    for (number, line) in
        input.split_inclusive(|&byte| byte == b'\n').take(SHOWN_LINES + 1).enumerate()
    {
        let shown = if number < SHOWN_LINES { line.len().min(SHOWN_COLUMNS) } else { 0 };
        let more = if shown < line.len() { "…" } else { "" };
        let text = escape::inert(decode::text(&line[..shown]).trim_end_matches('\n'));
        quote += &format!("\n| {text}{more}");
    }
    quote
}
