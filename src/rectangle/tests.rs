//! Properties that span the parts of the built-in problem.

use std::collections::{BTreeSet, HashSet};

use super::families::{self, trials};
use super::grid::{self, Grid};
use super::instance::{Instance, placements};
use super::solve::{Distances, METHODS, REFERENCE, neighbours};
use super::{draw, extremes, parse, reduce};
use crate::deadline::Deadline;
use crate::random::Dice;

const SAMPLE: &str = "4 5\n0 0 0 0 0\n0 0 1 0 0\n0 0 0 0 0\n0 0 0 0 0\n2 2 1 1 1 4\n";

fn assert_agree(instance: &Instance, methods: usize) {
    let answers: Vec<_> = METHODS[..methods].iter().map(|(_, solve)| solve(instance)).collect();
    assert!(answers.iter().all(|one| *one == answers[0]), "{answers:?} on {instance:?}");
}

fn corpus(seed: u64) -> Vec<(&'static str, Instance)> {
    let cases = |family: &'static families::Family| {
        (0..family.count).map(move |index| (family.name, family.instance(seed, index)))
    };
    families::all().flat_map(cases).collect()
}

#[test]
#[ignore = "slow"]
fn the_four_methods_agree_on_every_instance_of_up_to_12_cells() {
    let mut checked = 0;
    for board in grid::cells((2, 2), (5, 5)).filter(|(rows, columns)| rows * columns <= 12) {
        for bits in 0..1 << (board.0 * board.1) {
            let walls = Grid::from_fn(board, |(row, at)| bits >> (row * board.1 + at) & 1 == 1);
            let mut instance = Instance { walls, rectangle: (1, 1), start: (0, 0), goal: (0, 0) };
            for rectangle in grid::cells((1, 1), board) {
                let positions = || grid::cells((0, 0), placements(board, rectangle));
                for (start, goal) in positions().flat_map(|a| positions().map(move |b| (a, b))) {
                    if instance.walls.count(start, rectangle) == 0 {
                        instance = Instance { rectangle, start, goal, ..instance };
                        assert_agree(&instance, 4);
                        checked += 1;
                    }
                }
            }
        }
    }
    assert_eq!(checked, 2_159_980);
}

#[test]
fn the_four_methods_agree_where_widths_cross_word_boundaries() {
    let dice = &mut Dice::new([1; 32]);
    let mut solvable = 0;
    for columns in [63, 64, 65, 127, 128, 129, 191, 192, 193].into_iter().cycle().take(900) {
        let board = (dice.within(2..=9), columns);
        let width = dice.pick(&[1, 2, 3, 31, 62, 63, 64, 65, 127, 128, 129]).min(columns);
        let rectangle = (dice.skewed(board.0), width);
        let mut walls = Grid::empty(board);
        (0..dice.skewed(40)).for_each(|_| walls.set(dice.cell(board), true));
        let [start, goal] = [(); 2].map(|()| dice.cell(placements(board, rectangle)));
        walls.fill(start, rectangle, false);
        let instance = Instance { walls, rectangle, start, goal };
        assert_agree(&instance, 4);
        assert_eq!(parse::strict(&instance.to_bytes()[..]).as_ref(), Ok(&instance));
        solvable += usize::from(REFERENCE(&instance).is_some());
    }
    assert!((200..800).contains(&solvable), "{solvable} solvable is too one-sided to be a test");
}

#[test]
#[ignore = "slow"]
fn the_fast_methods_agree_on_the_whole_corpus() {
    corpus(1).iter().for_each(|(_, instance)| assert_agree(instance, 3));
}

#[test]
fn every_seed_keeps_the_budget_the_groups_and_the_extremes() {
    for seed in [0, 1, 2, 77, u64::MAX] {
        let cases = corpus(seed);
        let inputs: HashSet<_> = cases.iter().map(|(_, instance)| instance.to_bytes()).collect();
        assert!(cases.len() <= 150);
        assert_eq!(inputs.len(), cases.len(), "seed {seed} has duplicates");
        assert!(inputs.iter().map(Vec::len).sum::<usize>() <= 64_000_000);

        let mut groups: Vec<_> = cases.iter().filter_map(|case| case.0.split('/').next()).collect();
        groups.dedup();
        assert_eq!(groups, ["sample", "edge", "small", "blocked-goal", "max"]);
        for (name, instance) in &cases {
            assert_eq!(instance.is_goal_blocked(), name.starts_with("blocked-goal/"), "{name}");
            let may_be_large = name.starts_with("max/") || instance.is_goal_blocked();
            assert!(instance.cell_count() <= 100_000 || may_be_large, "{name}");
            if ["/detour", "/maze", "/thicket"].iter().any(|family| name.ends_with(family)) {
                let straight = grid::steps_between(instance.start, instance.goal);
                assert!(REFERENCE(instance) > Some(straight), "{name} of seed {seed} is no detour");
            }
        }
        let all: Vec<_> = cases.iter().flat_map(|case| extremes::reached_by(&case.1)).collect();
        for (extreme, _) in extremes::reached_by(&cases[0].1) {
            assert!(all.contains(&(extreme.clone(), true)), "no case has {extreme}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn every_seed_reaches_the_worst_cases() {
    struct Figures {
        rectangle: (usize, usize),
        walls: usize,
        answer: Option<usize>,
        /// Placements that any search from the start must visit.
        searched: usize,
        widest_layer: usize,
    }
    for seed in [1, 2, 77] {
        let mut all = Vec::new();
        for (_, instance) in corpus(seed).iter().filter(|case| case.1.cell_count() == 1_000_000) {
            let (distances, answer) = (Distances::of(instance), REFERENCE(instance));
            let mut layers = vec![0; answer.unwrap_or(1_000_000) + 1];
            for (_, moves) in distances.reached() {
                layers.get_mut(moves).into_iter().for_each(|layer| *layer += 1);
            }
            all.push(Figures {
                rectangle: instance.rectangle,
                walls: instance.wall_count(),
                answer,
                searched: layers.iter().rev().skip(1).sum(),
                widest_layer: layers.into_iter().max().unwrap_or(0),
            });
        }
        let count = |test: &dyn Fn(&Figures) -> bool| all.iter().filter(|one| test(one)).count();
        let area = |one: &Figures| one.rectangle.0 * one.rectangle.1;
        assert!(count(&|one| one.answer >= Some(660_000)) >= 2);
        assert!(count(&|one| one.widest_layer >= 90_000) >= 2);
        assert!(count(&|one| one.answer.is_none() && one.searched >= 999_000) >= 1);
        assert!(count(&|one| area(one) > 1 && one.answer >= Some(200_000)) >= 1);
        assert!(count(&|one| one.searched * area(one) >= 60_000_000_000) >= 1);
        assert!(count(&|one| one.searched * one.walls >= 249_000_000_000) >= 2);
        assert!(count(&|one| one.walls * area(one) >= 187_000_000_000) >= 2);
        let walls_in_its_lines = |one: &Figures, lines| one.walls / 1000 * lines;
        for side in [|one: &Figures| one.rectangle.0, |one: &Figures| one.rectangle.1] {
            assert!(
                count(&|one| one.searched * walls_in_its_lines(one, side(one)) >= 60_000_000_000)
                    >= 1
            );
        }
        assert!(count(&|one| one.searched * one.rectangle.0 >= 249_000_000) >= 1);
        assert!(count(&|one| one.searched * one.rectangle.1 >= 249_000_000) >= 1);
        assert!(
            count(&|one| one.searched * (one.rectangle.0 + one.rectangle.1) >= 295_000_000) >= 1
        );
    }
}

#[test]
#[ignore = "slow"]
fn a_ring_queue_of_a_usual_size_loses_an_h_tree_goal_in_any_order_of_directions() {
    fn finds_goal(tree: &Instance, size: usize, order: [usize; 4]) -> bool {
        let (mut closed, mut ring) = (tree.walls.clone(), vec![tree.start; size]);
        let (mut head, mut tail) = (0, 1);
        closed.set(tree.start, true);
        while head < tail {
            let (row, column) = ring[head % size];
            head += 1;
            let around = [
                (row.wrapping_sub(1), column),
                (row + 1, column),
                (row, column.wrapping_sub(1)),
                (row, column + 1),
            ];
            for next in order.map(|direction| around[direction]) {
                if grid::covers((0, 0), closed.size(), next) && !closed.get(next) {
                    closed.set(next, true);
                    ring[tail % size] = next;
                    tail += 1;
                }
            }
        }
        closed.get(tree.goal)
    }
    let family = families::all().find(|family| family.name == "max/h-tree").unwrap();
    let trees = [0, 1].map(|index| family.instance(1, index));
    let orders = (0..256).map(|bits| [0, 2, 4, 6].map(|shift| bits >> shift & 3));
    for order in orders.filter(|order| (0..4).all(|direction| order.contains(&direction))) {
        for size in [4096, 10_000, 16_384, 32_768, 50_000, 65_536] {
            assert!(!trees.iter().all(|tree| finds_goal(tree, size, order)), "{size} {order:?}");
        }
    }
    assert!(trees.iter().all(|tree| finds_goal(tree, 100_000, [0, 1, 2, 3])));
}

#[test]
fn a_star_that_closes_cells_when_it_meets_them_fails_however_it_breaks_ties() {
    /// Ranks a cell among those of equal estimate, by its moves, its place and its turn.
    type Tie = fn(isize, (isize, isize), isize) -> (isize, isize);
    fn moves(instance: &Instance, tie: Tie) -> Option<usize> {
        let mut closed = instance.walls.clone();
        let mut open = BTreeSet::from([(0, (0, 0), instance.start, 0)]);
        closed.set(instance.start, true);
        let mut turn = 0;
        while let Some((_, _, cell, moves)) = open.pop_first() {
            if cell == instance.goal {
                return Some(moves);
            }
            for next in neighbours(cell, closed.size()) {
                if !closed.get(next) {
                    closed.set(next, true);
                    turn += 1;
                    let rank = tie(moves as isize, (next.0 as isize, next.1 as isize), turn);
                    let estimate = moves + 1 + grid::steps_between(next, instance.goal);
                    open.insert((estimate, rank, next, moves + 1));
                }
            }
        }
        None
    }
    let rubble = families::all().find(|one| one.name == "edge/rubble").unwrap().instance(1, 0);
    let ties: [Tie; 8] = [
        |moves, _, turn| (-moves, turn),
        |moves, (row, _), _| (-moves, -row),
        |_, _, turn| (turn, 0),
        |_, _, turn| (-turn, 0),
        |_, (row, column), _| (row, column),
        |_, (row, column), _| (column, row),
        |_, (row, column), _| (-row, -column),
        |_, (row, column), _| (-column, -row),
    ];
    let found = ties.map(|tie| moves(&rubble, tie));
    assert!(
        found.iter().all(|one| *one > REFERENCE(&rubble)),
        "{found:?} {:?}",
        REFERENCE(&rubble)
    );
    // Preferring fewer moves is the one order that is right.
    assert_eq!(moves(&rubble, |moves, _, _| (moves, 0)), REFERENCE(&rubble));
}

#[test]
fn trials_are_valid_and_block_the_goal_only_in_their_own_group() {
    let (mut detours, mut tiny) = (0, 0);
    for (number, family) in trials::schedule().cycle().take(2000).enumerate() {
        let instance = trials::instance(family, 5, number);
        assert_eq!(parse::strict(&instance.to_bytes()[..]).as_ref(), Ok(&instance));
        assert!(!instance.is_goal_blocked() || family.starts_with("blocked-goal/"));
        if family == "small/tiny" {
            let straight = grid::steps_between(instance.start, instance.goal);
            detours += usize::from(REFERENCE(&instance) > Some(straight));
            tiny += 1;
        }
    }
    assert!(detours * 3 > tiny, "only {detours} of {tiny} have a detour");
}

#[test]
fn every_candidate_is_valid_strictly_simpler_and_keeps_a_free_goal() {
    let dice = &mut Dice::new([2; 32]);
    let mut offered = 0;
    let small = trials::schedule().cycle().filter(|family| !family.starts_with("max/"));
    for (number, family) in small.take(400).enumerate() {
        let mut best = trials::instance(family, 9, number);
        let odds = dice.pick(&[2, 10, 60]);
        reduce::reduce(best.clone(), Deadline::NEVER, &mut |candidate| {
            assert_eq!(parse::strict(&candidate.to_bytes()[..]).as_ref(), Ok(candidate));
            assert!(reduce::complexity(candidate) < reduce::complexity(&best));
            assert!(best.is_goal_blocked() || !candidate.is_goal_blocked());
            offered += 1;
            let accepts = dice.one_in(odds);
            if accepts {
                best = candidate.clone();
            }
            Ok(accepts)
        })
        .unwrap();
    }
    assert!(offered > 5000);
}

#[test]
fn damaged_inputs_are_refused_or_read_alike_by_both_readers() {
    let dice = &mut Dice::new([3; 32]);
    let pieces: [&[u8]; 12] = [
        b"",
        b" ",
        b"\n",
        b"\r",
        b"0",
        b"1",
        b"2",
        b"-",
        b"99999999999999999999",
        b"\xff",
        b"\0",
        b"\xc2\xa0",
    ];
    let (mut strict, mut lenient) = (0, 0);
    for number in 0..30_000 {
        let mut bytes = trials::instance("small/tiny", 1, number % 50).to_bytes();
        for _ in 0..dice.within(1..=2) {
            let at = dice.below(bytes.len());
            bytes.splice(at..at + dice.below(2), dice.pick(&pieces).iter().copied());
        }
        if let Ok(instance) = parse::strict(&bytes[..]) {
            assert_eq!(instance.to_bytes(), bytes);
            assert_eq!(parse::lenient(&bytes[..]), Ok(instance));
            strict += 1;
        } else if let Ok(instance) = parse::lenient(&bytes[..]) {
            let numbers = |bytes: &[u8]| -> Vec<usize> {
                let text = String::from_utf8_lossy(bytes).into_owned();
                text.split(|c: char| !c.is_ascii_graphic())
                    .filter(|word| !word.is_empty())
                    .map(|word| word.parse().unwrap())
                    .collect()
            };
            assert_eq!(numbers(&instance.to_bytes()), numbers(&bytes));
            lenient += 1;
        }
    }
    assert!(strict > 500 && lenient > 500);
}

#[test]
fn strict_errors_name_the_place_what_was_found_and_what_was_expected() {
    for (from, to, place, expected, found) in [
        ("4 5\n", "4 5\r\n", (1, 4), "a newline", "a carriage return"),
        ("4 5\n", "04 5\n", (1, 1), "N (rows), from 2 to 1000", "\"04\""),
        ("4 5\n", "4  5\n", (1, 3), "M (columns)", "a space"),
        ("0 0 1 0 0\n", "0 0 2 0 0\n", (3, 5), "cell 3 of 5 in row 2", "\"2\""),
        ("0 0 1 0 0\n", "0 0 1 0\n", (3, 8), "cell 5 of 5", "the end of the line"),
        ("0 0 1 0 0\n", "0 0 1 0 0 \n", (3, 10), "a newline", "a space"),
        ("0 0 1 0 0\n", "0\t0 1 0 0\n", (3, 2), "a space", "a tab"),
        ("1 1 1 4\n", "1 1 1 5\n", (6, 11), "Fc (the goal's column), from 1 to 4", "\"5\""),
        (
            "1 1 1 4\n",
            "1 2 1 4\n",
            (6, 5),
            "a start that covers no wall",
            "the wall in row 2, column 3",
        ),
        ("1 1 1 4\n", "1 1 1 4", (6, 12), "a newline", "the end of the file"),
        ("1 1 1 4\n", "1 1 1 4\n\n", (7, 1), "the end of the file", "a blank line"),
    ] {
        let error = parse::strict(SAMPLE.replace(from, to).as_bytes()).unwrap_err();
        assert_eq!(error.place, Some(place), "{error}");
        let (wanted, got) = error.message.split_once(", found ").unwrap();
        assert!(wanted.contains(expected) && got.starts_with(found), "{error}");
    }
}

#[test]
fn pictures_fit_their_bounds_and_always_show_both_ends() {
    for (name, instance) in corpus(1) {
        let picture = draw::draw(&instance, (19, 40));
        assert!(picture.rows() <= 19 && picture.columns <= 40, "{name}");
        let shows = |glyphs: &str| picture.cell_inks().any(|ink| glyphs.contains(ink.glyph));
        assert!(shows("SB") && shows("GBX"), "{name}");
        assert!(picture.path.windows(2).all(|step| grid::steps_between(step[0], step[1]) == 1));
    }
}
