//! One input of Rectangle Escape, and its symmetries.

use std::io::Write;

use super::grid::{Cell, Grid, Size, swapped};

pub const MIN_SIDE: usize = 2;
pub const MAX_SIDE: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instance {
    pub walls: Grid,
    pub rectangle: Size,
    pub start: Cell,
    pub goal: Cell,
}

/// Eight cells of a row as text, for each value of their bits.
static EIGHT_CELLS: [[u8; 16]; 256] = {
    let mut table = [[b' '; 16]; 256];
    let mut at = 0;
    while at < 256 * 8 {
        table[at / 8][at % 8 * 2] = b'0' + ((at / 8) >> (at % 8) & 1) as u8;
        at += 1;
    }
    table
};

/// How many rows and columns of positions keep a rectangle on a board.
pub fn placements(board: Size, rectangle: Size) -> Size {
    (board.0 - rectangle.0 + 1, board.1 - rectangle.1 + 1)
}

pub fn last_placement(board: Size, rectangle: Size) -> Cell {
    (board.0 - rectangle.0, board.1 - rectangle.1)
}

impl Instance {
    pub fn placements(&self) -> Size {
        placements(self.walls.size(), self.rectangle)
    }

    pub fn cell_count(&self) -> usize {
        self.walls.rows * self.walls.columns
    }

    pub fn wall_count(&self) -> usize {
        self.walls.count((0, 0), self.walls.size())
    }

    pub fn is_goal_blocked(&self) -> bool {
        self.walls.count(self.goal, self.rectangle) > 0
    }

    /// The input file, in the exact format.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (rows, columns) = self.walls.size();
        let mut text = Vec::with_capacity(2 * self.cell_count() + 256);
        writeln!(text, "{rows} {columns}").expect("a vector takes any write");
        for row in 0..rows {
            let end = text.len() + 2 * columns - 1;
            for bits in self.walls.row(row).iter().flat_map(|word| word.to_le_bytes()) {
                text.extend_from_slice(&EIGHT_CELLS[usize::from(bits)]);
            }
            text.truncate(end);
            text.push(b'\n');
        }
        let Self { rectangle: (height, width), start, goal, .. } = *self;
        let [a, b, c, d] = [start.0, start.1, goal.0, goal.1].map(|index| index + 1);
        writeln!(text, "{height} {width} {a} {b} {c} {d}").expect("a vector takes any write");
        text
    }

    /// One of the eight symmetries: 1 mirrors left and right, 2 top and bottom, 4 then transposes.
    pub fn oriented(self, symmetry: usize) -> Self {
        if symmetry.is_multiple_of(8) {
            return self;
        }
        let board = self.walls.size();
        let mirror = |(row, column): Cell, last: Cell| {
            (
                if symmetry & 2 != 0 { last.0 - row } else { row },
                if symmetry & 1 != 0 { last.1 - column } else { column },
            )
        };
        let turn = |pair| if symmetry & 4 != 0 { swapped(pair) } else { pair };
        let last_cell = last_placement(board, (1, 1));
        let last = last_placement(board, self.rectangle);
        Self {
            walls: Grid::from_fn(turn(board), |cell| self.walls.get(mirror(turn(cell), last_cell))),
            rectangle: turn(self.rectangle),
            start: turn(mirror(self.start, last)),
            goal: turn(mirror(self.goal, last)),
        }
    }

    pub fn transposed(self) -> Self {
        self.oriented(4)
    }

    /// The same trip backwards. The goal must be free.
    pub fn reversed(self) -> Self {
        Self { start: self.goal, goal: self.start, ..self }
    }
}
