//! A matrix of bits, with each row packed into words.

pub const WORD_BITS: usize = u64::BITS as usize;

/// A row and a column, from 0.
pub type Cell = (usize, usize);
/// A number of rows and of columns.
pub type Size = (usize, usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    pub rows: usize,
    pub columns: usize,
    /// Each row ends in at least one spare bit, and spare bits are zero.
    words: Vec<u64>,
}

impl Grid {
    pub fn empty((rows, columns): Size) -> Self {
        Self { rows, columns, words: vec![0; rows * (columns / WORD_BITS + 1)] }
    }

    pub fn full(size: Size) -> Self {
        let mut grid = Self::empty(size);
        grid.fill((0, 0), size, true);
        grid
    }

    pub fn from_fn(size: Size, mut bit: impl FnMut(Cell) -> bool) -> Self {
        let mut grid = Self::empty(size);
        for row in 0..size.0 {
            for (index, word) in grid.row_mut(row).iter_mut().enumerate() {
                let first = index * WORD_BITS;
                let columns = first..size.1.min(first + WORD_BITS);
                *word =
                    columns.fold(0, |bits, at| bits | u64::from(bit((row, at))) << (at - first));
            }
        }
        grid
    }

    pub fn size(&self) -> Size {
        (self.rows, self.columns)
    }

    pub fn words_per_row(&self) -> usize {
        self.columns / WORD_BITS + 1
    }

    pub fn row(&self, row: usize) -> &[u64] {
        &self.words[row * self.words_per_row()..][..self.words_per_row()]
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [u64] {
        let length = self.words_per_row();
        &mut self.words[row * length..][..length]
    }

    pub fn get(&self, (row, column): Cell) -> bool {
        self.words[row * self.words_per_row() + column / WORD_BITS] >> (column % WORD_BITS) & 1 == 1
    }

    pub fn set(&mut self, cell: Cell, value: bool) {
        self.fill(cell, (1, 1), value);
    }

    pub fn fill(&mut self, corner: Cell, size: Size, value: bool) {
        assert!(corner.1 + size.1 <= self.columns, "a block must lie inside the grid");
        for row in corner.0..corner.0 + size.0 {
            let words = self.row_mut(row);
            for (index, mask) in masks(corner.1, size.1) {
                words[index] = if value { words[index] | mask } else { words[index] & !mask };
            }
        }
    }

    pub fn count(&self, corner: Cell, size: Size) -> usize {
        let in_row = |words: &[u64]| -> u32 {
            masks(corner.1, size.1).map(|(index, mask)| (words[index] & mask).count_ones()).sum()
        };
        (corner.0..corner.0 + size.0).map(|row| in_row(self.row(row)) as usize).sum()
    }
}

/// The words that a run of columns touches, and its bits in each.
fn masks(first: usize, length: usize) -> impl Iterator<Item = (usize, u64)> {
    let end = first + length;
    (first / WORD_BITS..end.div_ceil(WORD_BITS)).map(move |index| {
        let below = |column: usize| {
            let bits = column.saturating_sub(index * WORD_BITS).min(WORD_BITS);
            ((1_u128 << bits) - 1) as u64
        };
        (index, below(end) & !below(first))
    })
}

/// The cells of a block, row by row.
pub fn cells(corner: Cell, size: Size) -> impl Iterator<Item = Cell> {
    let columns = corner.1..corner.1 + size.1;
    (corner.0..corner.0 + size.0).flat_map(move |row| columns.clone().map(move |at| (row, at)))
}

pub fn covers(corner: Cell, size: Size, (row, column): Cell) -> bool {
    (corner.0..corner.0 + size.0).contains(&row) && (corner.1..corner.1 + size.1).contains(&column)
}

pub fn steps_between(a: Cell, b: Cell) -> usize {
    a.0.abs_diff(b.0) + a.1.abs_diff(b.1)
}

pub fn swapped((a, b): (usize, usize)) -> (usize, usize) {
    (b, a)
}
