//! Fresh instances for `stress`: tiny at first, then larger, with full-size ones mixed in.

use std::sync::LazyLock;

use super::shapes::{self, slalom_columns};
use super::{edge, random};
use crate::random::{Dice, case_seed};
use crate::rectangle::grid::Size;
use crate::rectangle::instance::{Instance, MAX_SIDE, MIN_SIDE};

const TINY: &str = "small/tiny";
const MEDIUM: &str = "small/medium";
const BLOCKED: &str = "blocked-goal/random";
const THIN: &str = "max/thin";
const FULL: &str = "max/full-size";

/// One round of trials. Blocked goals come last, since some people read them as invalid.
pub fn schedule() -> impl Iterator<Item = &'static str> + Clone {
    (1..=128_usize).map(|turn| match turn {
        ..32 => TINY,
        _ if turn.is_multiple_of(64) => FULL,
        _ if turn.is_multiple_of(8) => THIN,
        _ if turn % 8 == 4 => MEDIUM,
        121.. => BLOCKED,
        _ => TINY,
    })
}

pub fn instance(family: &str, seed: u64, number: usize) -> Instance {
    let dice = &mut Dice::new(case_seed(seed, family, number));
    let mut sides = |most: usize| (dice.within(MIN_SIDE..=most), dice.within(MIN_SIDE..=most));
    let board = match family {
        MEDIUM => sides(80),
        THIN => (MAX_SIDE, sides(20).0),
        FULL => (MAX_SIDE, if dice.one_in(4) { dice.within(100..=MAX_SIDE) } else { MAX_SIDE }),
        _ => sides((MIN_SIDE + number / 6).min(12)),
    };
    let board = if dice.one_in(2) { board } else { (board.1, board.0) };
    let instance = if family == BLOCKED && dice.one_in(2) {
        // With no other wall, and room for an outline, nothing hides a misjudged goal.
        let rectangle = (dice.within(1..=board.0), dice.within(1..=board.1));
        random::scatter(dice, board, rectangle, 0)
    } else {
        any_shape(dice, board)
    };
    let instance = instance.oriented(dice.below(8));
    let instance = if dice.one_in(2) { instance } else { instance.reversed() };
    if family == BLOCKED { random::block_goal(dice, instance) } else { instance }
}

/// Small boards that between them expose most mistakes, for a reducer that is stuck.
pub fn tiny_boards(most_cells: usize) -> impl Iterator<Item = Instance> {
    static DESIGNED: LazyLock<Vec<Instance>> = LazyLock::new(|| {
        let families = edge::FAMILIES.iter().filter(|family| family.name.starts_with("edge/"));
        families.flat_map(|family| (0..family.count).map(|at| family.instance(0, at))).collect()
    });
    let designed = DESIGNED.iter().filter(move |one| one.cell_count() <= most_cells).cloned();
    let shapes = [
        shapes::open((2, 2), (1, 1)),
        shapes::open((2, 4), (1, 2)),
        shapes::split((2, 3), (1, 1)),
        shapes::sealed((3, 3), (2, 2)),
        shapes::with_walls((3, 3), &[(1, 1)], (3, 1), ((0, 0), (0, 2))),
        shapes::with_walls((3, 3), &[(0, 1), (1, 1)], (1, 1), ((0, 0), (0, 2))),
        shapes::with_walls((3, 4), &[(0, 0), (1, 3), (2, 2)], (2, 2), ((0, 1), (1, 0))),
        shapes::with_walls((2, 5), &[(1, 2)], (2, 2), ((0, 0), (0, 3))),
        shapes::with_walls((2, 7), &[(1, 1), (1, 5)], (1, 1), ((1, 0), (1, 6))),
        shapes::with_walls((3, 5), &[(1, 1), (1, 2), (1, 3)], (1, 1), ((0, 1), (2, 2))),
    ];
    let turned =
        shapes.into_iter().flat_map(|shape| (0..8).map(move |by| shape.clone().oriented(by)));
    designed.chain(turned).filter(move |instance| instance.cell_count() <= most_cells)
}

fn any_shape(dice: &mut Dice, board: Size) -> Instance {
    let cells = board.0 * board.1;
    let any = (dice.skewed(board.0), dice.skewed(board.1));
    // Leaves room for a wall between two rectangles, where the board has it.
    let modest = (dice.skewed((board.0 / 3).max(1)), dice.skewed((board.1 / 3).max(1)));
    // Bit masks go wrong at a power of two.
    let modest =
        if dice.one_in(4) { (1 << modest.0.ilog2(), 1 << modest.1.ilog2()) } else { modest };
    let has_room = board.0 >= 3 && board.1 >= slalom_columns(modest.1, 1);
    let attempts = (2000 / cells).clamp(1, 8);
    match dice.below(16) {
        0..3 => {
            let crowding = dice.within(0..=100);
            random::scatter(dice, board, any, crowding)
        }
        3 => random::detour(dice, board, any, attempts),
        4 | 5 if cells < 10_000 => {
            let solvable = random::detour(dice, board, modest, attempts);
            random::cut_off(dice, solvable)
        }
        6 | 7 => {
            let loops = dice.skewed(cells / 4) - 1;
            random::maze(dice, board, modest, loops)
        }
        8 if has_room => {
            let height = if dice.one_in(2) { modest.0 } else { dice.within(1..=board.0 - 1) };
            shapes::slalom(board, (height, modest.1))
        }
        9 if has_room => match dice.below(4) {
            0 => shapes::corner_detour(board, modest),
            1 => shapes::corner_block(board, modest),
            2 => shapes::sealed(board, modest),
            _ => shapes::spiral(board, modest),
        },
        10 if cells > 100 && board.0 == board.1 => shapes::h_tree(board.0),
        11 if cells > 100 => shapes::staircase(board),
        12 if cells > 10_000 => match dice.below(3) {
            0 => shapes::room_lure(board),
            1 => shapes::framed(board, (board.0 / 3, board.1 / 3), (board.0 / 10, board.1 / 10)),
            _ => {
                let steps = dice.within(1..=board.0.min(board.1) - 1);
                shapes::stairs(steps, (board.0 - steps, board.1 - steps))
            }
        },
        _ => random::detour(dice, board, modest, attempts),
    }
}
