//! A line diff of the windows round a mismatch.

use similar::ChangeTag;
use similar::algorithms::{Capture, Compact, Replace, myers};

use crate::compare::{Diff, Excerpt};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Both,
    Expected,
    Found,
}

/// Each line as it is shown: its sign, and its number if there is more than one line.
pub fn lines(diff: &Diff) -> Vec<(Side, String)> {
    let Diff { expected, found } = diff;
    let last_line = |side: &Excerpt| side.first_line + side.lines.len() as u64 - 1;
    let last = last_line(expected).max(last_line(found));
    let margin = |number: &str| match last {
        0 | 1 => String::new(),
        _ => format!("{number:>digits$} | ", digits = last.to_string().len()),
    };
    // Myers is called by name, since a choice of algorithms would compile all of them into the crate.
    let (old, new) = (&expected.lines[..], &found.lines[..]);
    let mut capture = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff(&mut capture, old, 0..old.len(), new, 0..new.len());
    let operations = capture.into_inner().into_inner().into_ops();
    let changes = operations.iter().flat_map(|one| one.iter_changes(&expected.lines, &found.lines));
    let mut lines: Vec<_> = changes
        .map(|change| {
            let (side, sign, first, index) = match change.tag() {
                ChangeTag::Equal => (Side::Both, ' ', found.first_line, change.new_index()),
                ChangeTag::Delete => (Side::Expected, '-', expected.first_line, change.old_index()),
                ChangeTag::Insert => (Side::Found, '+', found.first_line, change.new_index()),
            };
            let number = first + index.unwrap_or(0) as u64;
            (side, format!("{}{sign} {}", margin(&number.to_string()), change.value()))
        })
        .collect();
    if found.lines.is_empty() {
        lines.push((Side::Found, margin("") + "+ (no output)"));
    }
    if expected.continues || found.continues {
        lines.push((Side::Both, margin("") + "  …"));
    }
    lines
}
