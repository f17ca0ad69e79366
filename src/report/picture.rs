//! A picture as text. Every ink has its own character, so colour only helps.

use anstyle::{AnsiColor, Style};

use crate::format::Picture;
use crate::text::style::paint;

const PATH: Style = AnsiColor::Magenta.on_default().bold();
/// Terminal cells are about half as wide as they are high.
pub const COLUMNS_PER_CELL: usize = 2;

pub fn cells(picture: &Picture) -> Vec<String> {
    let mut arrows = vec![None; picture.cells.len()];
    for step in picture.path.windows(2) {
        let (from, to) = (step[0], step[1]);
        arrows[from.0 * picture.columns + from.1] = Some(match (to.0 == from.0, to > from) {
            (true, true) => '>',
            (true, false) => '<',
            (false, true) => 'v',
            (false, false) => '^',
        });
    }
    let cells: Vec<String> = (picture.cell_inks().zip(arrows))
        .map(|(ink, arrow)| match arrow {
            Some(arrow) if !ink.is_landmark => paint(PATH, arrow) + " ",
            Some(arrow) => paint(ink.style, ink.glyph) + &paint(PATH, arrow),
            None => paint(ink.style, ink.glyph) + " ",
        })
        .collect();
    let rows = cells.chunks(picture.columns).map(|row| row.concat().trim_end().to_owned());
    rows.chain(picture.outline.iter().cloned()).collect()
}

pub fn legend(picture: &Picture) -> String {
    let inks = picture.inks.iter().filter(|ink| !ink.label.is_empty());
    let mut entries: Vec<_> =
        inks.map(|ink| format!("{} {}", paint(ink.style, ink.glyph), ink.label)).collect();
    if picture.path.len() > 1 {
        entries.push(format!("{} {}", paint(PATH, "<>^v"), picture.path_label));
    }
    entries.join("  ")
}

/// The caption, and the scale if there is one.
pub fn caption(picture: &Picture) -> String {
    match picture.scale {
        (rows, columns) if picture.is_scaled() => {
            format!("{} (each mark is {rows}x{columns} cells)", picture.caption)
        }
        _ => picture.caption.clone(),
    }
}
