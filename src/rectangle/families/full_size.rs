//! The group `max`: boards with a side of exactly 1000. Thin ones come first; they are cheap.
//! The worst cases for slow approaches follow, so that a slow solution is told why it is slow.

use super::family::{Family, heading};
use super::random;
use super::shapes::{self, slalom_columns, with_walls};
use crate::rectangle::grid::{Grid, Size};
use crate::rectangle::instance::{Instance, MAX_SIDE};

const FULL: Size = (MAX_SIDE, MAX_SIDE);
const LAST: usize = MAX_SIDE - 1;

pub const FAMILIES: &[Family] = &[
    Family {
        name: "max/full-length",
        purpose: "A rectangle 1000 long: free to move between walls, or stopped by a wall at its very end",
        count: 6,
        build: |_, index| {
            let (columns, walls, trip): (_, &[_], _) = match index / 2 {
                0 => (5, &[(LAST / 2, 0), (LAST / 2, 4)], ((0, 1), (0, 3))),
                1 => (3, &[(0, 1)], ((0, 0), (0, 2))),
                _ => (3, &[(LAST, 1)], ((0, 0), (0, 2))),
            };
            with_walls((MAX_SIDE, columns), walls, (MAX_SIDE, 1), trip).oriented(index % 2 * 5)
        },
    },
    Family {
        name: "max/long-slalom",
        purpose: "A slalom along a thin board, from line 1 to line 1000",
        count: 4,
        build: |_, index| heading(shapes::slalom((3, MAX_SIDE), (1, 1)), index),
    },
    Family {
        name: "max/cross-slalom",
        purpose: "A slalom across a thin board, where lines 1 and 1000 each stop a shortcut",
        count: 8,
        build: |_, index| {
            let rectangle = if index < 4 { (1, 1) } else { ([333, 600, 600, 333][index - 4], 2) };
            heading(shapes::slalom((MAX_SIDE, slalom_columns(rectangle.1, 4)), rectangle), index)
        },
    },
    Family {
        name: "max/whole-board",
        purpose: "The rectangle is the whole board",
        count: 1,
        build: |_, _| shapes::open(FULL, FULL),
    },
    Family {
        name: "max/open",
        purpose: "No walls: the worst case for testing a placement by its cells, edges or rows",
        count: 4,
        build: |_, index| {
            let rectangle = [(500, 500), (333, 333), (500, 1), (1, 500)][index];
            shapes::open(FULL, rectangle).oriented([0, 2, 0, 1][index])
        },
    },
    Family {
        name: "max/half-walls",
        purpose: "Half walls, half open: the worst case for one list of walls, or one for each line",
        count: 4,
        build: |_, index| {
            shapes::half_walls(FULL, [(1, 1), (1, 500)][index / 2]).oriented([2, 4, 1, 6][index])
        },
    },
    Family {
        name: "max/framed",
        purpose: "A large rectangle inside thick walls: no row or column is free of them",
        count: 1,
        build: |_, _| shapes::framed(FULL, (280, 260), (100, 100)).oriented(1),
    },
    Family {
        name: "max/walled-in",
        purpose: "Walls all round a 500x500 rectangle: the worst case for marking what each blocks",
        count: 3,
        build: |_, index| {
            let mut instance = shapes::carved(FULL, (500, 500), &[&[(0, 0), (0, 1)]]);
            if index == 2 {
                // No two walls touch, so none can be skipped for lying behind another.
                let solid = instance.walls;
                instance.walls = Grid::from_fn(FULL, |at| solid.get(at) && (at.0 + at.1) % 2 == 1);
            }
            instance.oriented([0, 7, 3][index])
        },
    },
    Family {
        name: "max/staircase",
        purpose: "The longest answer: overflows narrow integers, small sentinels and stacks",
        count: 2,
        build: |_, index| shapes::staircase(FULL).oriented([0, 6][index]),
    },
    Family {
        name: "max/h-tree",
        purpose: "The widest search: overflows small queues",
        count: 2,
        // An overflowing ring loses only some tips. A test shows that it loses one of these two,
        // whatever the order in which it tries the four directions.
        build: |_, index| Instance {
            goal: [(46, 427), (5, 502)][index],
            ..shapes::h_tree(MAX_SIDE)
        },
    },
    Family {
        name: "max/sealed-goal",
        purpose: "The whole board is searched, and the goal is free but shut in",
        count: 1,
        build: |_, _| shapes::sealed(FULL, (1, 1)),
    },
    Family {
        name: "max/lure",
        purpose: "An open room leads to the goal, but the way round it is two moves shorter",
        count: 1,
        build: |_, _| shapes::room_lure(FULL).oriented(3),
    },
    Family {
        name: "max/corner",
        purpose: "A solid board but for its rim, where only the corner cells close the way",
        count: 4,
        build: |_, index| {
            shapes::corner_block(FULL, [(1, 1), (2, 3), (260, 130), (7, 1)][index]).oriented(index)
        },
    },
    Family {
        name: "max/round-trip",
        purpose: "The goal is two cells away, and the only route goes round the far corner",
        count: 1,
        build: |_, _| shapes::corner_detour(FULL, (1, 1)),
    },
    Family {
        name: "max/slalom",
        purpose: "A long winding route for a rectangle, past thousands of one-wall shortcuts",
        count: 4,
        build: |_, index| {
            heading(shapes::slalom(FULL, [(2, 1), (3, 4), (12, 2), (70, 40)][index]), index)
        },
    },
    Family {
        name: "max/spiral",
        purpose: "A corridor with no room to spare, from the middle out",
        count: 1,
        build: |_, _| shapes::spiral(FULL, (2, 2)).reversed(),
    },
    Family {
        name: "max/detour",
        purpose: "Random walls, with the goal where they cost the most moves",
        count: 1,
        build: |dice, _| random::detour(dice, (400, MAX_SIDE), (5, 3), 3),
    },
    Family {
        name: "max/thicket",
        purpose: "Dense random walls, from the far corner: slow for searches that improve cells again",
        count: 1,
        build: |dice, _| random::thicket(dice, FULL),
    },
    Family {
        name: "max/maze",
        purpose: "A random maze with loops, where a single wall closes each door",
        count: 2,
        build: |dice, index| {
            let (board, rectangle) =
                [((MAX_SIDE, 450), (3, 6)), ((450, MAX_SIDE), (20, 45))][index];
            random::maze(dice, board, rectangle, 60)
        },
    },
];
