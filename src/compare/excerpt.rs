//! The few lines round a mismatch that are worth keeping, already escaped.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use super::tokens::Position;
use crate::text::escape;

const LINES_BEFORE: usize = 2;
const LINES: usize = 7;
const COLUMNS: usize = 100;
const BYTES_BEFORE: u64 = 1024;
const BYTES: u64 = 4096;

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Diff {
    pub expected: Excerpt,
    pub found: Excerpt,
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Excerpt {
    pub first_line: u64,
    pub lines: Vec<String>,
    /// There are more lines after these.
    pub continues: bool,
}

impl Diff {
    /// The beginnings of both files, for when a checker does not say where they differ.
    pub fn of_heads(answer: &Path, output: &Path) -> io::Result<Self> {
        let head = |path| Excerpt::around(File::open(path)?, Position::default(), false);
        Ok(Self { expected: head(answer)?, found: head(output)? })
    }
}

impl Excerpt {
    pub(super) fn around(
        mut stream: impl Read + Seek,
        at: Position,
        shows_line_ends: bool,
    ) -> io::Result<Self> {
        let start = at.offset.saturating_sub(BYTES_BEFORE);
        stream.seek(SeekFrom::Start(start))?;
        let mut window = Vec::new();
        stream.take(BYTES).read_to_end(&mut window)?;

        let before = &window[..window.len().min((at.offset - start) as usize)];
        let focus = before.iter().filter(|&&byte| byte == b'\n').count();
        let column = before.iter().rev().take_while(|&&byte| byte != b'\n').count();
        // The window's first line may have lost its beginning.
        let first = focus.saturating_sub(LINES_BEFORE).max(usize::from(start > 0).min(focus));

        let mut rest = window.split_inclusive(|&byte| byte == b'\n').enumerate().skip(first);
        let lines = rest.by_ref().take(LINES).map(|(index, line)| {
            let skip = if index == focus { column.saturating_sub(COLUMNS / 2) } else { 0 };
            // The cut must not go through a character.
            let skip = skip
                + line[skip..]
                    .iter()
                    .take(3)
                    .take_while(|&&byte| skip > 0 && byte & 0xc0 == 0x80)
                    .count();
            let ellipsis = if skip > 0 { "…" } else { "" };
            escape::clip(&format!("{ellipsis}{}", show(&line[skip..], shows_line_ends)), COLUMNS)
        });
        Ok(Self {
            first_line: at.lines_before + 1 - (focus - first) as u64,
            lines: lines.collect(),
            continues: rest.next().is_some() || window.len() as u64 == BYTES,
        })
    }
}

fn show(line: &[u8], shows_line_ends: bool) -> String {
    escape::visible(if shows_line_ends { line } else { line.trim_ascii_end() })
}
