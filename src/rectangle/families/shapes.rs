//! Boards in which one thing decides the answer. None of them depends on luck.
//!
//! A solution can misjudge a placement in two ways. If it takes a free one for blocked, a route
//! with no room to spare exposes it. If it takes a blocked one for free, a shortcut that a single
//! wall closes exposes it. Most shapes here do both, many times along one route.

use crate::rectangle::grid::{self, Cell, Grid, Size};
use crate::rectangle::instance::{Instance, last_placement};
use crate::rectangle::solve::{Distances, neighbours};

pub fn with_walls(board: Size, walls: &[Cell], rectangle: Size, trip: (Cell, Cell)) -> Instance {
    let mut grid = Grid::empty(board);
    walls.iter().for_each(|&wall| grid.set(wall, true));
    Instance { walls: grid, rectangle, start: trip.0, goal: trip.1 }
}

/// No walls, from corner to corner: every placement is searched before the goal.
pub fn open(board: Size, rectangle: Size) -> Instance {
    with_walls(board, &[], rectangle, ((0, 0), last_placement(board, rectangle)))
}

/// The goal is free, but each of the two ways into its corner is closed by one wall.
pub fn sealed(board: Size, rectangle: Size) -> Instance {
    let goal = last_placement(board, rectangle);
    let walls = [(goal.0 - 1, board.1 - 1), (board.0 - 1, goal.1 - 1)];
    with_walls(board, &walls, rectangle, ((0, 0), goal))
}

/// All walls, except what the rectangle sweeps along each route of straight legs. The trip is
/// from the first point of the first route to its last.
pub fn carved(board: Size, rectangle: Size, routes: &[&[Cell]]) -> Instance {
    let mut walls = Grid::full(board);
    for leg in routes.iter().flat_map(|route| route.windows(2)) {
        let (from, to) = (leg[0], leg[1]);
        let size = (from.0.abs_diff(to.0) + rectangle.0, from.1.abs_diff(to.1) + rectangle.1);
        walls.fill(from.min(to), size, false);
    }
    Instance { walls, rectangle, start: routes[0][0], goal: routes[0][routes[0].len() - 1] }
}

/// Fences across the board, each with one exact gap, at alternate ends.
///
/// A fence has a post only as often as it needs one, so each cell of the entering edge is
/// somewhere the only one that meets a wall. Fences take turns to put their outermost post in
/// the border row, or to leave a gap there that is one cell too small.
pub fn slalom(board: Size, rectangle: Size) -> Instance {
    let ((rows, columns), (height, width)) = (board, rectangle);
    let mut walls = Grid::empty(board);
    let fences = (columns - width) / (width + 1);
    let slack = (columns - width) % (width + 1);
    for fence in 0..fences {
        // The middle lane takes the slack, so the lanes along both borders stay exact.
        let column = width + fence * (width + 1) + if 2 * fence >= fences { slack } else { 0 };
        let first_post = if fence / 2 % 2 == 0 { 0 } else { height - 1 };
        let gap_post = rows - height - 1;
        for from_end in (first_post..gap_post).step_by(height).chain([gap_post]) {
            walls.set((if fence % 2 == 0 { rows - 1 - from_end } else { from_end }, column), true);
        }
    }
    let (bottom, right) = last_placement(board, rectangle);
    let goal = (if fences % 2 == 0 { 0 } else { bottom }, right);
    Instance { walls, rectangle, start: (bottom, 0), goal }
}

/// The narrowest board on which a slalom has this many fences.
pub fn slalom_columns(width: usize, fences: usize) -> usize {
    width + fences * (width + 1)
}

/// An exact corridor round the border, from the top-left corner to the bottom-right one.
fn ring(board: Size, rectangle: Size) -> Instance {
    let (bottom, right) = last_placement(board, rectangle);
    let by = |corner| [(0, 0), corner, (bottom, right)];
    carved(board, rectangle, &[&by((0, right)), &by((bottom, 0))])
}

/// A ring whose short way round is closed by the board's corner cell alone.
pub fn corner_detour(board: Size, rectangle: Size) -> Instance {
    let mut instance = ring(board, rectangle);
    instance.walls.set((0, board.1 - 1), true);
    let right = instance.goal.1;
    Instance { start: (0, right - 1), goal: (1, right), ..instance }
}

/// A ring with both ways closed, each by a corner cell alone.
pub fn corner_block(board: Size, rectangle: Size) -> Instance {
    let mut instance = ring(board, rectangle);
    instance.walls.set((0, board.1 - 1), true);
    instance.walls.set((board.0 - 1, 0), true);
    instance
}

/// A ring from nearly opposite points: the wrong way round is only two moves longer.
pub fn near_tie(board: Size, rectangle: Size) -> Instance {
    let instance = ring(board, rectangle);
    let (bottom, right) = instance.goal;
    Instance { start: (0, 1), goal: (bottom, right - 2), ..instance }
}

/// An exact corridor from a corner to the middle, which moves away from the goal half the time.
pub fn spiral(board: Size, rectangle: Size) -> Instance {
    let (mut bottom, mut right) = last_placement(board, rectangle);
    let (mut top, mut left) = (0, 0);
    let pitch = (rectangle.0 + 1, rectangle.1 + 1);
    let mut route = vec![(0, 0), (0, right)];
    while top + pitch.0 <= bottom && left + pitch.1 <= right {
        route.extend([(bottom, right), (bottom, left)]);
        if top + 2 * pitch.0 > bottom || left + 2 * pitch.1 > right {
            break;
        }
        (top, right) = (top + pitch.0, right - pitch.1);
        route.extend([(top, left), (top, right)]);
        (bottom, left) = (bottom - pitch.0, left + pitch.1);
    }
    carved(board, rectangle, &[&route])
}

/// Two routes. The one that heads for the goal is two moves longer than the one that turns away.
pub fn lure(rectangle: Size) -> Instance {
    let (down, across) = (rectangle.0 + 1, rectangle.1 + 1);
    let (start, goal) = ((down, across), (down, 5 * across));
    let depth = 2 * down + across + 1;
    let away = [start, (down, 0), (0, 0), (0, goal.1), goal];
    let towards = [start, (down, 4 * across), (depth, 4 * across), (depth, goal.1), goal];
    carved((depth + rectangle.0, goal.1 + rectangle.1), rectangle, &[&away, &towards])
}

/// A lure as large as the board. The way through its open room has a hook just before the goal;
/// the way round it starts with a step back, and is two moves shorter.
pub fn room_lure(board: Size) -> Instance {
    let (bottom, right) = last_placement(board, (1, 1));
    let mut walls = Grid::empty(board);
    walls.fill((1, 1), (bottom - 1, 1), true);
    walls.fill((bottom - 1, 1), (1, right), true);
    walls.fill((bottom - 3, right - 4), (2, 3), true);
    walls.fill((bottom - 2, right - 3), (1, 2), false);
    walls.set((bottom - 1, right - 3), false);
    Instance { walls, rectangle: (1, 1), start: (0, 1), goal: (bottom, right) }
}

/// An exact corridor that turns at every move, so walls lie flush at every alignment.
pub fn stairs(steps: usize, rectangle: Size) -> Instance {
    let route: Vec<Cell> = (0..=2 * steps).map(|moves| (moves / 2, moves.div_ceil(2))).collect();
    carved((steps + rectangle.0, steps + rectangle.1), rectangle, &[&route])
}

/// A V of posts so far apart that what they block touches only at corners. Every other post has a
/// second wall beside it, each in another place, for solutions that let one wall hide another.
pub fn diagonal_fence(rectangle: Size) -> Instance {
    const NEAR: usize = 2;
    let (height, width) = rectangle;
    let partners: Vec<Cell> = grid::cells((0, 0), (2 * NEAR + 1, 2 * NEAR + 1)).collect();
    let posts = 2 * partners.len() + 1;
    let board = ((posts + 1) * height, (2 * posts - 1) * width);
    let mut walls = Grid::empty(board);
    for post in 0..posts {
        let row = post * height + height - 1;
        for column in [post, 2 * posts - 2 - post].map(|place| place * width + width - 1) {
            walls.set((row, column), true);
            if post % 2 == 1 {
                let (down, right) = partners[post / 2];
                walls.set((row + down - NEAR, column + right - NEAR), true);
            }
        }
    }
    let middle = board.1 / 2;
    Instance { walls, rectangle, start: (0, middle), goal: (board.0 - height, middle) }
}

/// An open room inside solid margins, from corner to corner.
pub fn framed(board: Size, rectangle: Size, margin: Size) -> Instance {
    let room = (board.0 - 2 * margin.0, board.1 - 2 * margin.1);
    let mut walls = Grid::full(board);
    walls.fill(margin, room, false);
    let (down, right) = last_placement(room, rectangle);
    Instance { walls, rectangle, start: margin, goal: (margin.0 + down, margin.1 + right) }
}

/// A wall right across, with the rectangle on one side and its goal on the other.
pub fn split(board: Size, rectangle: Size) -> Instance {
    let mut instance = open(board, rectangle);
    instance.walls.fill((0, board.1 / 2), (board.0, 1), true);
    instance
}

/// Open on top and solid below.
pub fn half_walls(board: Size, rectangle: Size) -> Instance {
    let open_rows = board.0 / 2;
    let mut instance = open(board, rectangle);
    instance.walls.fill((open_rows, 0), (board.0 - open_rows, board.1), true);
    Instance { goal: last_placement((open_rows, board.1), rectangle), ..instance }
}

/// Diagonal walls joined at alternate ends: the route visits two cells in every three.
pub fn staircase(board: Size) -> Instance {
    let (last_row, last_column) = last_placement(board, (1, 1));
    let mut walls = Grid::from_fn(board, |(row, column)| (row + column) % 3 == 0);
    for sum in (0..=last_row + last_column).step_by(3) {
        let row = if sum % 2 == 0 { sum.min(last_row) } else { sum.saturating_sub(last_column) };
        walls.set((row, sum - row), false);
    }
    Instance { walls, rectangle: (1, 1), start: (0, 0), goal: (last_row, last_column) }
}

/// A fractal of H shapes whose tips are all equally far from the middle: the widest search.
pub fn h_tree(side: usize) -> Instance {
    fn carve(walls: &mut Grid, (row, column): (isize, isize), arm: isize) {
        let side = walls.rows as isize;
        let mut clear = |rows: [isize; 2], columns: [isize; 2]| {
            let [top, bottom] = [rows[0], rows[1] + 1].map(|at| at.clamp(0, side) as usize);
            let [left, right] = [columns[0], columns[1] + 1].map(|at| at.clamp(0, side) as usize);
            walls.fill((top, left), (bottom - top, right - left), false);
        };
        clear([row; 2], [column - arm, column + arm]);
        clear([row - arm, row + arm], [column - arm; 2]);
        clear([row - arm, row + arm], [column + arm; 2]);
        if arm > 2 {
            for (down, right) in [(-arm, -arm), (-arm, arm), (arm, -arm), (arm, arm)] {
                carve(walls, (row + down, column + right), arm / 2);
            }
        }
    }
    let mut walls = Grid::full((side, side));
    let middle = side / 2;
    // The whole tree is a little larger than the board, which cuts off only its rim.
    carve(&mut walls, (middle as isize, middle as isize), side.next_power_of_two() as isize / 4);
    let start = (middle, middle);
    let mut instance = Instance { walls, rectangle: (1, 1), start, goal: start };

    // Every wall that touches only tips opens, which makes one more layer, wider still.
    let distances = Distances::of(&instance);
    let depth = distances.reached().map(|(_, moves)| moves).max();
    for (tip, _) in distances.reached().filter(|&(_, moves)| Some(moves) == depth) {
        for bud in neighbours(tip, (side, side)).filter(|&bud| distances.to(bud).is_none()) {
            if neighbours(bud, (side, side)).all(|at| [None, depth].contains(&distances.to(at))) {
                instance.walls.set(bud, false);
                instance.goal = bud;
            }
        }
    }
    instance
}
