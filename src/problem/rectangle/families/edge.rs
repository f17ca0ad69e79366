//! The groups `sample`, `edge`, `small` and `blocked-goal`.

use super::shapes::{self, slalom_columns, with_walls};
use super::{Dice, Family, heading, random};
use crate::problem::rectangle::grid::Size;
use crate::problem::rectangle::instance::Instance;

pub const FAMILIES: &[Family] = &[
    Family {
        name: "sample/statement",
        purpose: "A sample from the statement",
        count: 2,
        build: |_, index| match index {
            0 => with_walls((4, 5), &[(1, 2)], (2, 2), ((0, 0), (0, 3))),
            _ => with_walls((6, 7), &[(1, 3), (3, 6), (4, 2)], (2, 3), ((0, 0), (4, 4))),
        },
    },
    Family {
        name: "edge/start-is-goal",
        purpose: "No move is needed, whether or not one is possible",
        count: 4,
        build: |_, index| match index {
            0 => with_walls((2, 2), &[], (1, 1), ((0, 0), (0, 0))),
            1 => shapes::open((2, 2), (2, 2)),
            2 => with_walls((2, 3), &[(0, 2), (1, 1)], (1, 1), ((1, 2), (1, 2))),
            _ => with_walls((4, 4), &[], (2, 1), ((1, 2), (1, 2))),
        },
    },
    Family {
        name: "edge/one-step",
        purpose: "One move, by a rectangle that spans the board",
        count: 4,
        build: |_, index| heading(shapes::open((2, 2), (2, 1)), index),
    },
    Family {
        name: "edge/cramped",
        purpose: "One move, and every other cell is a wall",
        count: 1,
        build: |_, _| shapes::carved((2, 2), (1, 1), &[&[(0, 0), (0, 1)]]),
    },
    Family {
        name: "edge/diagonal",
        purpose: "Two walls that touch at a corner cannot be passed",
        count: 4,
        build: |_, index| shapes::sealed((2, 2), (1, 1)).oriented(index),
    },
    Family {
        name: "edge/round-corner",
        purpose: "The only route passes through a corner of the board",
        count: 4,
        build: |_, index| heading(with_walls((2, 2), &[(1, 1)], (1, 1), ((0, 1), (1, 0))), index),
    },
    Family {
        name: "edge/border-wall",
        purpose: "One wall in a border row or column stops the rectangle",
        count: 4,
        build: |_, index| heading(with_walls((2, 3), &[(1, 1)], (2, 1), ((0, 0), (0, 2))), index),
    },
    Family {
        name: "edge/lone-wall",
        purpose: "The only wall lies off the straight line, yet closes every route",
        count: 1,
        build: |_, _| with_walls((3, 4), &[(1, 2)], (2, 1), ((0, 0), (1, 3))),
    },
    Family {
        name: "edge/split",
        purpose: "The only ways past are off the board, round to the next row, or through a border wall",
        count: 4,
        build: |_, index| {
            // Along each border the way is closed only by the second of two walls in a row.
            let walls = [(0, 1), (0, 2), (1, 3), (2, 1), (2, 2)];
            heading(with_walls((3, 5), &walls, (1, 1), ((1, 0), (1, 4))), index)
        },
    },
    Family {
        name: "edge/hook",
        purpose: "From a narrow pocket round into an open room: searches from both ends meet unevenly",
        count: 2,
        build: |_, index| {
            let walls = [(1, 2), (1, 3), (2, 0), (2, 1)];
            let hook = with_walls((4, 6), &walls, (1, 1), ((1, 1), (2, 2)));
            if index == 0 { hook } else { hook.reversed().transposed() }
        },
    },
    Family {
        name: "edge/open",
        purpose: "No walls, and a goal in each diagonal direction, away from the borders",
        count: 4,
        build: |_, index| heading(with_walls((7, 10), &[], (2, 3), ((1, 2), (4, 6))), index),
    },
    Family {
        name: "edge/near-tie",
        purpose: "Two routes two moves apart, so any slip in the order of the search shows",
        count: 8,
        build: |_, index| match index {
            0..4 => heading(shapes::near_tie((3, 5), (1, 1)), index),
            _ => heading(shapes::near_tie((9, 14), (2, 2)).oriented(2), index),
        },
    },
    Family {
        name: "edge/corner",
        purpose: "One corner of the rectangle meets one corner of the board, forcing a detour",
        count: 8,
        build: |_, index| shapes::corner_detour((5, 8), (2, 3)).oriented(index),
    },
    Family {
        name: "edge/lure",
        purpose: "The route that heads for the goal is two moves longer than the other",
        count: 4,
        build: |_, index| heading(shapes::lure([(1, 1), (2, 1), (1, 2), (2, 2)][index]), index),
    },
    Family {
        name: "edge/slalom",
        purpose: "Exact gaps in fences; each cell of the entering edge alone stops a shortcut",
        count: 12,
        build: |_, index| heading(small_slalom([(1, 2), (3, 1), (5, 3)][index / 4]), index),
    },
    Family {
        name: "edge/spiral",
        purpose: "A corridor with no room to spare, along every border and in every direction",
        count: 2,
        build: |_, index| {
            let spiral = shapes::spiral((14, 23), (2, 3));
            if index == 0 { spiral } else { heading(spiral.reversed(), 3) }
        },
    },
    Family {
        name: "edge/rubble",
        purpose: "A wide spiral full of obstacles, where A* first meets cells by the longer way",
        count: 1,
        // The same for every seed: a test shows that it defeats each way of breaking ties.
        build: |_, _| {
            let corridor = Instance { rectangle: (1, 1), ..shapes::spiral((69, 83), (6, 6)) };
            random::littered(&mut Dice::new([14; 32]), corridor, 1500)
        },
    },
    Family {
        name: "edge/diagonal-fence",
        purpose: "Posts that close the way only at corners, each with another wall close by",
        count: 1,
        build: |_, _| shapes::diagonal_fence((3, 4)),
    },
    Family {
        name: "edge/stairs",
        purpose: "A large rectangle turns at every move, flush against walls at every alignment",
        count: 1,
        build: |_, _| shapes::stairs(128, (130, 150)),
    },
    Family {
        name: "edge/wall-count",
        purpose: "Exactly 256 walls under the rectangle, which one byte counts as none",
        count: 2,
        build: |_, index| shapes::split((256, 3), (256, 1)).oriented(4 * index),
    },
    Family {
        name: "edge/word-size",
        purpose: "A slalom for a rectangle as long as a 32, 64 or 128-bit mask, or just longer",
        count: 5,
        build: |_, index| {
            // Once turned, the heights and the widths each take all five lengths.
            let (height, width) = [(32, 64), (64, 128), (32, 128), (33, 65), (33, 65)][index];
            let board = (2 * height + 1, slalom_columns(width, 4));
            heading(shapes::slalom(board, (height, width)), index)
        },
    },
    Family {
        name: "small/detour",
        purpose: "Random walls, with the goal where they cost the most moves",
        count: 4,
        build: |dice, index| {
            let (board, rectangle) = random_sizes(dice, index);
            random::detour(dice, board, rectangle, 30)
        },
    },
    Family {
        name: "small/cut-off",
        purpose: "Random walls, where the last one added closed the last route",
        count: 2,
        build: |dice, index| {
            let (board, rectangle) = random_sizes(dice, index);
            let solvable = random::detour(dice, board, rectangle, 30);
            random::cut_off(dice, solvable)
        },
    },
    Family {
        name: "small/maze",
        purpose: "A random maze with loops, where a single wall closes each door",
        count: 5,
        build: |dice, index| {
            let rectangle = [(1, 1), (2, 2), (1, 3), (3, 1), (3, 4)][index];
            let [rows, columns] =
                [rectangle.0, rectangle.1].map(|side| dice.within(6..=9) * (side + 1) - 1);
            random::maze(dice, (rows, columns), rectangle, 6)
        },
    },
    Family {
        name: "blocked-goal/next-door",
        purpose: "The goal is a wall beside the start",
        count: 2,
        build: |_, index| {
            with_walls((2, 2), &[(0, 1)], (1, 1), ((0, 0), (0, 1))).oriented(7 * index)
        },
    },
    Family {
        name: "blocked-goal/one-wall",
        purpose: "One wall under the goal, at a corner, on an edge or in the middle",
        count: 7,
        build: |_, index| {
            let wall = [(4, 5), (4, 8), (6, 5), (6, 8), (5, 6), (4, 7), (5, 5)][index];
            with_walls((8, 10), &[wall], (3, 4), ((0, 0), (4, 5)))
        },
    },
    Family {
        name: "blocked-goal/solid",
        purpose: "Exactly 65,536 walls under the goal, which two bytes count as none",
        count: 1,
        build: |_, _| {
            let mut instance = shapes::open((256, 512), (256, 256));
            instance.walls.fill(instance.goal, instance.rectangle, true);
            instance
        },
    },
];

/// Four fences show every kind at both borders; three heights show every cell of the edge.
fn small_slalom(rectangle: Size) -> Instance {
    shapes::slalom((3 * rectangle.0 + 1, slalom_columns(rectangle.1, 4)), rectangle)
}

/// Wide and tall boards take turns, and grow with the index.
fn random_sizes(dice: &mut Dice, index: usize) -> (Size, Size) {
    let rectangle = [(1, 1), (2, 2), (2, 1), (2, 3)][index];
    let short = dice.within(9..=11) + 2 * index;
    let long = short + dice.within(2..=8);
    (if index.is_multiple_of(2) { (short, long) } else { (long, short) }, rectangle)
}
