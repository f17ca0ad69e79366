//! The groups `sample`, `edge`, `small` and `blocked-goal`.

use super::family::{Family, heading};
use super::random;
use super::shapes::{self, slalom_columns, with_walls};
use crate::random::Dice;
use crate::rectangle::grid::Size;
use crate::rectangle::instance::Instance;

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
        purpose: "One wall closes every route, unless the rectangle may overhang into the next row",
        count: 1,
        build: |_, _| with_walls((5, 3), &[(2, 1)], (1, 2), ((1, 0), (3, 1))),
    },
    Family {
        name: "edge/transposed",
        purpose: "Walls that close the way lie at the start and the goal with row and column exchanged",
        count: 1,
        build: |_, _| {
            with_walls((4, 4), &[(2, 0), (2, 1), (1, 2), (1, 3)], (1, 1), ((0, 2), (3, 1)))
        },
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
        // The last is as tall as its board is wide, for solutions that confuse N and M.
        build: |_, index| heading(small_slalom([(1, 2), (5, 3), (9, 1)][index / 4]), index),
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
        build: |_, _| shapes::diagonal_fence((4, 4)),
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
            let rectangle = [(32, 64), (64, 128), (32, 128), (33, 65), (33, 65)][index];
            heading(small_slalom(rectangle), index)
        },
    },
    Family {
        name: "small/detour",
        purpose: "Random walls, with the goal where they cost the most moves",
        count: 3,
        build: |dice, index| {
            let (board, rectangle) = random_sizes(dice, index);
            random::detour(dice, board, rectangle, 30)
        },
    },
    Family {
        name: "small/cut-off",
        purpose: "Random walls, where the last one added closed the last route",
        count: 1,
        build: |dice, _| {
            let (board, rectangle) = random_sizes(dice, 1);
            let solvable = random::detour(dice, board, rectangle, 30);
            random::cut_off(dice, solvable)
        },
    },
    Family {
        name: "small/maze",
        purpose: "A random maze with loops, where a single wall closes each door",
        count: 4,
        build: |dice, index| {
            let rectangle = [(1, 1), (1, 3), (3, 1), (3, 4)][index];
            let [rows, columns] =
                [rectangle.0, rectangle.1].map(|side| dice.within(6..=9) * (side + 1) - 1);
            random::maze(dice, (rows, columns), rectangle, 6)
        },
    },
    Family {
        name: "blocked-goal/next-door",
        purpose: "The goal is one move away, with a wall under its corner",
        count: 2,
        build: |_, index| match index {
            0 => with_walls((2, 2), &[(0, 1)], (1, 1), ((0, 0), (0, 1))),
            _ => with_walls((3, 2), &[(2, 1)], (2, 2), ((0, 0), (1, 0))),
        },
    },
    Family {
        name: "blocked-goal/one-wall",
        purpose: "One wall under the goal, away from its corners: on each side, or in the middle",
        count: 9,
        build: |_, index| {
            let (rectangle, wall) =
                [((3, 3), (1, 2)), ((4, 2), (2, 1)), ((3, 4), (1, 1))][index / 4];
            let board = (rectangle.0 + 2, rectangle.1 + 4);
            // Mirrored, not turned, so that the wall stays as far along each side.
            with_walls(board, &[(1 + wall.0, 3 + wall.1)], rectangle, ((0, 0), (1, 3)))
                .oriented([0, 1, 4, 5][index % 4])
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

/// Four fences show every kind at both borders. Three heights show every cell of the edge in each
/// of them, and two heights, which keep a tall board small, in half of them.
fn small_slalom(rectangle: Size) -> Instance {
    let heights = if rectangle.0 <= 5 { 3 } else { 2 };
    shapes::slalom((heights * rectangle.0 + 1, slalom_columns(rectangle.1, 4)), rectangle)
}

/// Wide and tall boards take turns, and grow with the index.
fn random_sizes(dice: &mut Dice, index: usize) -> (Size, Size) {
    let rectangle = [(1, 1), (2, 2), (2, 3)][index];
    let short = dice.within(9..=11) + 2 * index;
    let long = short + dice.within(2..=8);
    (if index.is_multiple_of(2) { (short, long) } else { (long, short) }, rectangle)
}
