//! Aligning styled text by what it takes on screen.

use unicode_width::UnicodeWidthStr;

use crate::text::style::{DIM, paint};

pub fn plain(styled: &str) -> String {
    anstream::adapter::strip_str(styled).to_string()
}

pub fn width(styled: &str) -> usize {
    plain(styled).width()
}

/// Lines up the columns of `rows`. Those in `right_aligned` hold numbers.
pub fn table(rows: &[Vec<String>], right_aligned: &[usize]) -> Vec<String> {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widest = |column| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| width(cell)).max()
    };
    let widths: Vec<usize> = (0..columns).map(|column| widest(column).unwrap_or(0)).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().enumerate().map(|(column, cell)| {
            let padding = " ".repeat(widths[column] - width(cell));
            if right_aligned.contains(&column) {
                padding + cell
            } else {
                format!("{cell}{padding}")
            }
        });
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}

/// As [`table`], as text, with the first row set off as the headings.
pub fn headed(mut rows: Vec<Vec<String>>, right_aligned: &[usize]) -> String {
    rows.iter_mut().take(1).flatten().for_each(|heading| *heading = paint(DIM, &heading));
    table(&rows, right_aligned).into_iter().map(|line| line + "\n").collect()
}

/// Puts blocks of lines next to each other if they fit in `room`, and otherwise under each other.
pub fn side_by_side(blocks: &[Vec<String>], room: usize) -> Vec<String> {
    let height = blocks.iter().map(Vec::len).max().unwrap_or(0);
    let row = |at| {
        blocks
            .iter()
            .map(|block| format!("{}  ", block.get(at).map_or("", String::as_str)))
            .collect()
    };
    let joined = table(&(0..height).map(row).collect::<Vec<_>>(), &[]);
    if joined.iter().all(|line| width(line) <= room) { joined } else { blocks.concat() }
}
