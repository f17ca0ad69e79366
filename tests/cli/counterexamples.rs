//! `stress` and `shrink`.

use std::fs;

use rustix::process::Signal;

use crate::support::{Output, SAMPLE, Workspace, binary, column, signal, testdata, wait_until};

/// The board's size and its number of walls.
fn shape(input: &str) -> (usize, usize, usize) {
    let numbers: Vec<usize> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    (numbers[0], numbers[1], numbers[2..numbers.len() - 6].iter().sum())
}

#[test]
fn stress_finds_the_same_tiny_counterexample_with_any_number_of_jobs() {
    needs!("rustc");
    let here = Workspace::new().built_in();
    here.copy("solutions/wrong_answer/last_row.rs", "a.rs");
    let [one, many] = [1, 7].map(|jobs| {
        let run =
            here.run(&format!("stress a.rs --seed 3 --iterations 500 --jobs {jobs} --out found"));
        run.exits(1).prints("with seed 3").prints("2x2 board").prints("picture")
    });
    assert_eq!(one.after("Input"), many.after("Input"));
    assert_eq!(one.after("Saved"), many.after("Saved"));
    here.paste(one.after("repeat:")).exits(1).prints("WA on counterexample-01");
    here.run("check a.rs --tests found").exits(1).prints("0 of 1 case passed");
    Output::of(here.command("check --tests found --").arg(binary()).arg("solve")).exits(0);
}

#[test]
fn a_pass_says_how_much_was_tried_and_saves_nothing() {
    needs!("gcc");
    let here = Workspace::new().built_in();
    here.copy("solutions/accepted/line_sums.c", "a.c");
    here.run("stress a.c --iterations 128")
        .exits(0)
        .prints("No failure on 128 inputs")
        .prints("2 max/full-size");
    here.run("stress a.c --duration 300ms --skip max")
        .exits(0)
        .prints("No failure on")
        .omits("max/");
    here.run("shrink a.c -").exits(2);
    here.write("a.in", SAMPLE).run("shrink a.c a.in").exits(0).prints("Nothing to shrink");
    assert!(!here.path("counterexamples").exists());
}

#[test]
fn a_fault_at_size_1000_keeps_that_side_and_little_else() {
    shrink_a_fault_at_size_1000(1);
}

#[test]
#[ignore = "slow; .ci/run --full runs it"]
fn a_fault_at_size_1000_shrinks_as_well_from_other_seeds() {
    shrink_a_fault_at_size_1000(5);
}

fn shrink_a_fault_at_size_1000(seeds: u32) {
    needs!("gcc");
    for seed in 1..=seeds {
        let here = Workspace::new().built_in();
        here.copy("solutions/wrong_answer/large_ignores_row_1000.c", "a.c");
        here.run(&format!("stress a.c --seed {seed} --iterations 20000 --shrink-time 10m"))
            .exits(1);
        let (rows, columns, walls) = shape(&here.read("counterexamples/counterexample-01.in"));
        assert!((rows, columns) == (1000, 2) && walls <= 2, "{rows}x{columns} with {walls} walls");
    }
}

/// Solutions whose fault needs a large board have names that start with `large_`.
#[test]
#[ignore = "slow; .ci/run --full runs it"]
fn every_small_fault_shrinks_from_full_size_to_16_cells_in_300_runs() {
    needs!("gcc", "g++", "rustc");
    let here = Workspace::new().built_in();
    here.run("generate").exits(0);
    // For faults that the corpus shows only on smaller boards.
    for (name, rows, walls, trip, answer) in [
        ("stay", 1000, &[][..], "7 9 400 500 400 500", "0"),
        ("blocked-corner", 1000, &[(0, 0)], "1 3 900 800 1 1", "-1"),
        ("blocked-edge", 1000, &[(0, 1)], "1 3 900 800 1 1", "-1"),
        ("pinched", 1000, &[(0, 0), (1, 3), (2, 2)], "2 2 1 2 900 800", "-1"),
        ("wide", 999, &[], "1 1 1 1 1 1000", "999"),
    ] {
        let mut board = ("0 ".repeat(999) + "0\n").repeat(rows).into_bytes();
        walls.iter().for_each(|(row, column)| board[2000 * row + 2 * column] = b'1');
        let input = format!("{rows} 1000\n{}{trip}\n", String::from_utf8(board).unwrap());
        here.write(format!("corpus/max/{name}.in"), input)
            .write(format!("corpus/max/{name}.out"), answer);
    }
    let cases = "--only max --skip full-length --skip long-slalom --skip cross-slalom --skip whole-board \
        --skip detour --skip maze --time-limit 20s";

    for entry in fs::read_dir(testdata("solutions/wrong_answer")).unwrap().flatten() {
        let name = entry.file_name().into_string().unwrap();
        if name.starts_with("large_") {
            continue;
        }
        here.copy(&format!("solutions/wrong_answer/{name}"), &name);
        let report = here
            .run(&format!("check {name} --tests corpus {cases} --fail-fast --json -"))
            .exits(1)
            .json();
        let failing = format!(
            "corpus/{}.in",
            column(&report["solutions"][0]["cases"], "name").pop().unwrap()
        );
        assert!(matches!(shape(&here.read(&failing)), (999 | 1000, 1000, _)));

        let run = here.run(&format!(
            "shrink {name} {failing} --time-limit 20s --shrink-time 10m --out {name}.d"
        ));
        let run = run.exits(1).prints("WA on");
        let runs: usize = run.after(" in ").split(' ').next().unwrap().parse().unwrap();
        let (rows, columns, _) = shape(&here.read(format!("{name}.d/counterexample-01.in")));
        assert!(rows * columns <= 16 && runs <= 300, "{name}: {rows}x{columns} after {runs} runs");
    }
}

#[test]
fn shrinking_keeps_the_kind_of_failure() {
    let here = Workspace::new().built_in();
    here.write("a.in", SAMPLE)
        .script("a.sh", "read n m; [ $n -ge 3 ] && exit 5; [ $m -ge 3 ] && exit 6; echo wrong");
    here.run("shrink a.sh a.in").exits(1).prints("RE on counterexample-01: exited with code 5");
    assert_eq!(shape(&here.read("counterexamples/counterexample-01.in")), (3, 2, 0));
}

#[test]
fn a_solution_that_is_not_deterministic_is_called_so() {
    let here = Workspace::new().built_in();
    here.script(
        "a.sh",
        &format!("if mkdir once; then echo wrong; else exec '{}' solve; fi", binary().display()),
    );
    here.run("stress --jobs 1 -- ./a.sh").exits(1).prints("not deterministic").prints("not shrunk");
}

#[test]
fn timeouts_are_shrunk_only_on_request() {
    let here = Workspace::new().built_in();
    here.write("a.in", SAMPLE).script("a.sh", "while :; do :; done");
    here.run("shrink a.sh a.in --time-limit 50ms")
        .exits(1)
        .prints("not shrunk")
        .prints("4x5 board");
    here.run("shrink a.sh a.in --time-limit 50ms --shrink-timeouts").exits(1).prints("2x2 board");
}

#[test]
fn the_best_so_far_is_kept_when_the_budget_ends_or_on_ctrl_c() {
    let here = Workspace::new().built_in();
    here.write("a.in", SAMPLE)
        .run("shrink a.in --shrink-runs 1 -- echo wrong")
        .exits(1)
        .prints("budget ran out");
    let after_one_run = here.read("counterexamples/counterexample-01.in");
    assert!(after_one_run.len() < SAMPLE.len());

    fs::remove_dir_all(here.path("counterexamples")).unwrap();

    // One run finds the failure, four confirm it, one shrinks it, and the next hangs.
    here.script("a.sh", "echo >> runs; [ $(wc -l < runs) -le 6 ] || { touch hung; sleep 300; }");
    let shrink = here.command("shrink a.in --time-limit 200s -- ./a.sh").spawn().unwrap();
    wait_until("the solution hangs", || here.path("hung").exists());
    signal(&shrink, Signal::INT);
    Output::wait(shrink).exits(130).prints("Saved");
    assert_eq!(here.read("counterexamples/counterexample-01.in"), after_one_run);
}
