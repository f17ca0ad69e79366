//! A drawing of an input, ready for a terminal or an image.

pub struct Picture {
    pub columns: usize,
    /// Row by row.
    pub cells: Vec<&'static Ink>,
    /// A line through neighbouring cells, as (row, column).
    pub path: Vec<(usize, usize)>,
    pub path_label: &'static str,
    pub caption: String,
    /// How many rows and columns of the input one cell stands for.
    pub scale: (usize, usize),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Ink {
    pub glyph: char,
    pub label: &'static str,
    pub style: anstyle::Style,
    pub rgb: [u8; 3],
    /// A place that must stay visible, as opposed to ground that the path may hide.
    pub is_landmark: bool,
}

impl Picture {
    pub fn rows(&self) -> usize {
        self.cells.len() / self.columns
    }

    pub fn is_scaled(&self) -> bool {
        self.scale != (1, 1)
    }

    /// The inks that appear, in the order of their labels.
    pub fn inks(&self) -> Vec<&'static Ink> {
        let mut inks: Vec<&Ink> = Vec::new();
        for ink in &self.cells {
            if !inks.iter().any(|seen| seen.glyph == ink.glyph) {
                inks.push(ink);
            }
        }
        inks.sort_by_key(|ink| ink.label);
        inks
    }
}
