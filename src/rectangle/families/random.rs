//! Random boards, with the trip chosen so that the walls matter.

use crate::random::Dice;
use crate::rectangle::grid::{self, Cell, Grid, Size, steps_between};
use crate::rectangle::instance::{Instance, placements};
use crate::rectangle::solve::{Distances, REFERENCE, neighbours};

/// Walls anywhere, about `crowding` of them under a hundred rectangles. Start and goal are free.
pub fn scatter(dice: &mut Dice, board: Size, rectangle: Size, crowding: usize) -> Instance {
    let mut walls = Grid::empty(board);
    for _ in 0..(board.0 * board.1 * crowding).div_ceil(100 * rectangle.0 * rectangle.1) {
        walls.set(dice.cell(board), true);
    }
    let [start, goal] = [(); 2].map(|()| dice.cell(placements(board, rectangle)));
    walls.fill(start, rectangle, false);
    walls.fill(goal, rectangle, false);
    Instance { walls, rectangle, start, goal }
}

/// Of several scattered boards, the one with the longest detour.
pub fn detour(dice: &mut Dice, board: Size, rectangle: Size, attempts: usize) -> Instance {
    let candidates = (0..attempts).map(|_| {
        let crowding = dice.within(25..=if rectangle == (1, 1) { 45 } else { 70 });
        farthest_out_of_the_way(scatter(dice, board, rectangle, crowding))
    });
    candidates.max_by_key(|(score, _)| *score).expect("at least one attempt").1
}

/// Nearly a third walls, which still leaves most of the board connected. The start is in a
/// clearing at the bottom right, too wide for chance to close.
pub fn thicket(dice: &mut Dice, board: Size) -> Instance {
    const CLEARING: usize = 30;
    let mut instance = scatter(dice, board, (1, 1), 36);
    instance.walls.fill((board.0 - CLEARING, board.1 - CLEARING), (CLEARING, CLEARING), false);
    instance.start = (board.0 - 1, board.1 - 1);
    farthest_out_of_the_way(instance).1
}

/// Moves the goal to where the walls cost the most moves. Returns that cost and the distance.
fn farthest_out_of_the_way(instance: Instance) -> ((usize, usize), Instance) {
    let score =
        |(cell, moves): (Cell, usize)| ((moves - steps_between(instance.start, cell), moves), cell);
    let (best, goal) = Distances::of(&instance).reached().map(score).max().expect("the start");
    (best, Instance { goal, ..instance })
}

/// Adds one wall at a time on the shortest route, until none is left: -1, but only just.
pub fn cut_off(dice: &mut Dice, mut instance: Instance) -> Instance {
    loop {
        let Instance { rectangle, start, goal, .. } = instance;
        let route = Distances::of(&instance).route(goal);
        let swept = route.iter().flat_map(|&placement| grid::cells(placement, rectangle));
        let is_spare =
            |&cell: &Cell| ![start, goal].iter().any(|&at| grid::covers(at, rectangle, cell));
        let choices: Vec<Cell> = swept.filter(is_spare).collect();
        if choices.is_empty() {
            return instance;
        }
        instance.walls.set(dice.pick(&choices), true);
    }
}

/// Drops up to `count` walls anywhere, except where one would close the last route.
pub fn littered(dice: &mut Dice, mut instance: Instance, count: usize) -> Instance {
    for _ in 0..count {
        let cell = dice.cell(instance.walls.size());
        let was_wall = instance.walls.get(cell);
        instance.walls.set(cell, true);
        if grid::covers(instance.start, instance.rectangle, cell) || REFERENCE(&instance).is_none()
        {
            instance.walls.set(cell, was_wall);
        }
    }
    instance
}

/// Rooms just the size of the rectangle, where each closed door is closed by a single wall.
/// `loops` doors beyond those of a perfect maze are open, so that routes compete.
pub fn maze(dice: &mut Dice, board: Size, rectangle: Size, loops: usize) -> Instance {
    let pitch = (rectangle.0 + 1, rectangle.1 + 1);
    let rooms = ((board.0 + 1) / pitch.0, (board.1 + 1) / pitch.1);
    let corner = |room: Cell| (room.0 * pitch.0, room.1 * pitch.1);
    let door = |a: Cell, b: Cell| {
        let (top, left) = corner(a.min(b));
        if a.0 == b.0 {
            ((top, left + rectangle.1), (rectangle.0, 1))
        } else {
            ((top + rectangle.0, left), (1, rectangle.1))
        }
    };

    let mut walls = Grid::full(board);
    for room in grid::cells((0, 0), rooms) {
        walls.fill(corner(room), rectangle, false);
        for next in neighbours(room, rooms).filter(|&next| next > room) {
            let (at, size) = door(room, next);
            let post = dice.cell(size);
            walls.fill(at, size, false);
            walls.set((at.0 + post.0, at.1 + post.1), true);
        }
    }
    let mut open = |a, b| {
        let (at, size) = door(a, b);
        walls.fill(at, size, false);
    };

    let first = dice.cell(rooms);
    let mut visited = Grid::empty(rooms);
    let (mut trail, mut choices) = (vec![first], Vec::new());
    while let Some(&room) = trail.last() {
        visited.set(room, true);
        choices.clear();
        choices.extend(neighbours(room, rooms).filter(|&next| !visited.get(next)));
        if choices.is_empty() {
            trail.pop();
        } else {
            let next = dice.pick(&choices);
            open(room, next);
            trail.push(next);
        }
    }
    for _ in 0..loops {
        let room = dice.cell(rooms);
        let side = dice.below(4);
        neighbours(room, rooms).skip(side).take(1).for_each(|next| open(room, next));
    }
    let start = corner(first);
    farthest_out_of_the_way(Instance { walls, rectangle, start, goal: start }).1
}

/// Puts one wall under the goal, if any cell there is not also under the start.
pub fn block_goal(dice: &mut Dice, mut instance: Instance) -> Instance {
    let Instance { rectangle, start, goal, .. } = instance;
    let under_goal = grid::cells(goal, rectangle);
    let choices: Vec<_> =
        under_goal.filter(|&cell| !grid::covers(start, rectangle, cell)).collect();
    if !choices.is_empty() {
        instance.walls.set(dice.pick(&choices), true);
    }
    instance
}
