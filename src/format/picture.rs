//! A drawing of an input, ready for a terminal or an image.

pub struct Picture {
    pub columns: usize,
    /// The inks that appear, in the order of their labels.
    pub inks: Vec<Ink>,
    /// Positions in `inks`, row by row.
    pub cells: Vec<u8>,
    /// A line through neighbouring cells, as (row, column).
    pub path: Vec<(usize, usize)>,
    pub path_label: &'static str,
    pub caption: String,
    /// How many rows and columns of the input one cell stands for.
    pub scale: (usize, usize),
    /// The lines of a drawing that has no cells, such as a tree's.
    pub outline: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ink {
    pub glyph: char,
    pub label: &'static str,
    pub style: anstyle::Style,
    pub rgb: [u8; 3],
    /// Whether it stays visible where the path crosses it.
    pub is_landmark: bool,
}

impl Picture {
    /// A picture of `cells`, row by row, at full scale and with no path.
    pub fn new(columns: usize, cells: &[Ink], caption: String) -> Self {
        let mut inks: Vec<Ink> = Vec::new();
        for ink in cells {
            if !inks.iter().any(|seen| seen.glyph == ink.glyph) {
                inks.push(*ink);
            }
        }
        inks.sort_by_key(|ink| (ink.label, ink.glyph));
        let position = |ink: &Ink| inks.iter().position(|known| known.glyph == ink.glyph);
        let cells = cells.iter().map(|ink| position(ink).unwrap_or(0) as u8).collect();
        Self {
            columns,
            inks,
            cells,
            path: Vec::new(),
            path_label: "",
            caption,
            scale: (1, 1),
            outline: Vec::new(),
        }
    }

    pub fn rows(&self) -> usize {
        self.cells.len() / self.columns
    }

    pub fn is_scaled(&self) -> bool {
        self.scale != (1, 1)
    }

    pub fn cell_inks(&self) -> impl Iterator<Item = &Ink> {
        self.cells.iter().map(|&at| &self.inks[usize::from(at)])
    }
}
