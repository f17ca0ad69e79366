//! Draws an instance: walls, start, goal, and a shortest route or the region that can be reached.

use anstyle::{AnsiColor, Style};

use super::grid::{self, Cell, Grid, Size};
use super::instance::Instance;
use super::solve::Distances;
use crate::format::{Ink, Picture};
use crate::text::words::count;

const fn ink(glyph: char, label: &'static str, style: Style, rgb: [u8; 3]) -> Ink {
    Ink { glyph, label, style, rgb, is_landmark: glyph.is_ascii_uppercase() }
}

const fn bold(colour: AnsiColor) -> Style {
    colour.on_default().bold()
}

const EMPTY: Ink = ink('.', "empty", Style::new().dimmed(), [250, 250, 247]);
const WALL: Ink = ink('#', "wall", Style::new().bold(), [45, 50, 60]);
const SOME_WALLS: Ink = ink('+', "some walls", Style::new(), [165, 168, 175]);
const START: Ink = ink('S', "start", bold(AnsiColor::Green), [70, 180, 120]);
const GOAL: Ink = ink('G', "goal", bold(AnsiColor::Blue), [80, 145, 235]);
const BOTH: Ink = ink('B', "both start and goal", bold(AnsiColor::Cyan), [60, 195, 205]);
const BLOCKED: Ink = ink('X', "wall under the goal", bold(AnsiColor::Red), [200, 40, 60]);
const REACHED: Ink = ink('o', "reachable", AnsiColor::Yellow.on_default(), [250, 220, 130]);

pub fn draw(instance: &Instance, most: Size) -> Picture {
    let Instance { walls, rectangle, start, goal } = instance;
    let scale = scale(walls.size(), most);
    let size = (walls.rows.div_ceil(scale.0), walls.columns.div_ceil(scale.1));
    let shrunk = |cell: Cell| (cell.0 / scale.0, cell.1 / scale.1);

    let distances = Distances::of(instance);
    let route = distances.route(*goal);
    let mut reached = Grid::empty(size);
    if route.is_empty() {
        distances.reached().for_each(|(cell, _)| reached.set(shrunk(cell), true));
    }
    let ink_at = |at: Cell| {
        let corner = (at.0 * scale.0, at.1 * scale.1);
        let block =
            (corner, (scale.0.min(walls.rows - corner.0), scale.1.min(walls.columns - corner.1)));
        let wall_count = walls.count(block.0, block.1);
        match (overlap(block, (*start, *rectangle)), overlap(block, (*goal, *rectangle))) {
            (_, Some((corner, size))) if walls.count(corner, size) > 0 => BLOCKED,
            (Some(_), Some(_)) => BOTH,
            (Some(_), None) => START,
            (None, Some(_)) => GOAL,
            _ if reached.get(at) => REACHED,
            _ if wall_count == 0 => EMPTY,
            _ if 2 * wall_count > block.1.0 * block.1.1 => WALL,
            _ => SOME_WALLS,
        }
    };

    let outcome = match route.len() {
        0 if instance.is_goal_blocked() => "no route, as the goal covers a wall".to_owned(),
        0 => "no route".to_owned(),
        length => count(length - 1, "move"),
    };
    let (board, (height, width)) = (walls.size(), rectangle);
    let mut path: Vec<Cell> = route.into_iter().map(shrunk).collect();
    path.dedup();
    let cells: Vec<Ink> = grid::cells((0, 0), size).map(ink_at).collect();
    let caption = format!("{}x{} board, {height}x{width} rectangle: {outcome}", board.0, board.1);
    let path_label = "route of the top-left cell";
    Picture { path, path_label, scale, ..Picture::new(size.1, &cells, caption) }
}

/// The same on both axes, so that shapes stay true, except that a thin side is not flattened.
fn scale(board: Size, most: Size) -> Size {
    let needed = (board.0.div_ceil(most.0), board.1.div_ceil(most.1));
    let even = needed.0.max(needed.1);
    let along = |side: usize, needed: usize| even.min(side / 12).max(needed);
    (along(board.0, needed.0), along(board.1, needed.1))
}

fn overlap(a: (Cell, Size), b: (Cell, Size)) -> Option<(Cell, Size)> {
    let (top, left) = (a.0.0.max(b.0.0), a.0.1.max(b.0.1));
    let (bottom, right) = ((a.0.0 + a.1.0).min(b.0.0 + b.1.0), (a.0.1 + a.1.1).min(b.0.1 + b.1.1));
    (top < bottom && left < right).then(|| ((top, left), (bottom - top, right - left)))
}
