//! Which inputs `stress` tries, what it needs to be told, and what it says when it finds nothing.

use std::collections::HashSet;

use crate::support::{Output, Workspace};

const ARRAY: &str = "n; a[n]; 1 <= n <= 1e5; 1 <= a <= 1e9";
const READ: &str = "n = int(input()); a = list(map(int, input().split()))";

fn folder(spec: &str, brute: &str, solution: &str) -> Workspace {
    let here = Workspace::new();
    here.write("input.spec", spec).write("a.py", solution);
    if !brute.is_empty() {
        here.write("brute.py", brute);
    }
    here
}

#[test]
fn no_input_is_run_twice_and_a_whole_domain_ends_the_search() {
    needs!("python3");
    let here = folder("a b; 1 <= a <= b <= 9", "print(1)", "");
    here.write("test/1.in", "2 3\n")
        .write("test/1.out", "1\n")
        .script("log.sh", "cat >> log; echo 1");
    here.run("stress --duration 10m --jobs 4 -- ./log.sh")
        .exits(0)
        .prints("every input that the spec allows");
    let log = here.read("log");
    assert_eq!((log.lines().count(), HashSet::<_>::from_iter(log.lines()).len()), (45, 45));
    assert!(log.starts_with("2 3\n"));
}

#[test]
fn thresholds_and_words_in_the_sources_are_tried_with_their_neighbours() {
    needs!("python3");
    for (spec, read, right, wrong, input) in [
        ("x; -100 <= x <= 100; decimals(x) == 4", "float", "x < -37.25", "x <= -37.25", "-37.2500"),
        (
            "x; -1e18 <= x <= 1e18",
            "int",
            "x > -3 * 10**15",
            "x > -3 * 10**15 + 1",
            "-2999999999999999",
        ),
        ("x; x matches /[a-z]{1,30}/", "str", "x < 'quartz'", "x <= 'quartz'", "quartz"),
    ] {
        let program = |condition| format!("x = {read}(input()); print({condition})");
        let here = folder(spec, &program(right), &program(wrong));
        here.run("stress a.py --seed 1 --iterations 1500").exits(1);
        assert_eq!(here.read("counterexamples/counterexample-01.in").trim(), input);
    }
}

#[test]
fn inputs_with_a_rare_answer_are_edited() {
    needs!("python3");
    // Only a sample is sorted and long, and the fault lies one edit from it.
    let program = |sign| {
        format!(
            "{READ}; print(n > 11 and len(set(a)) > 10 and all(x + 40 {sign} y for x, y in zip(a, a[1:])) and a[0] % 89 == 7)"
        )
    };
    let here = folder(ARRAY, &program("<"), &program("<="));
    let sample: Vec<_> = (0..12).map(|at| (7 + 1000 * at).to_string()).collect();
    here.write("test/1.in", format!("12\n{}\n", sample.join(" "))).write("test/1.out", "True\n");
    here.run("stress a.py --seed 1 --iterations 3000 --skip max --shrink-runs 0")
        .exits(1)
        .prints("small/edited");
}

#[test]
fn a_slow_name_does_not_hold_the_others_down_and_the_solution_goes_on_alone() {
    needs!("python3");
    let spec = "n m; a[n]; b[m]; 1 <= n, m <= 3000; 1 <= a, b <= 9";
    let read = "n, m = map(int, input().split())\n";
    let brute = format!("{read}while n > 14: pass\nprint(m)");
    let here = folder(spec, &brute, &format!("{read}print(m)"));
    let run = here.run("stress a.py --seed 1 --iterations 500").exits(0).prints("m = 3000 of 3000");
    assert!(run.after("Tried: up to n =").split(' ').next().unwrap().parse::<u32>().unwrap() <= 14);
    run.prints("for crashes and time-outs alone, up to n = 3000")
        .prints("where the reference is too slow");

    here.write("a.py", format!("{read}print(m + 0 // (n < 1000))"));
    here.run("stress a.py --seed 1 --iterations 500 --shrink-runs 60")
        .exits(1)
        .prints("gives RE")
        .prints("which has no answer");
    assert!(here.read("counterexamples/counterexample-01.in").starts_with("1000 1\n"));
}

#[test]
fn the_same_seed_finds_the_same_failure_for_any_number_of_jobs() {
    needs!("python3");
    let wrong = format!("{READ}; print(sum(a) + (n > 6 and sum(a) % 37 == 5))");
    let shown = [1, 2, 5].map(|jobs| {
        let here = folder(ARRAY, &format!("{READ}; print(sum(a))"), &wrong);
        let run =
            here.run(&format!("stress a.py --seed 4 --iterations 3000 --jobs {jobs}")).exits(1);
        (run.after("Input").to_owned(), here.read("counterexamples/counterexample-01.in"))
    });
    assert!(shown[0] == shown[1] && shown[1] == shown[2], "{shown:#?}");
}

#[test]
fn with_no_brute_force_it_finds_crashes_and_says_that_it_checked_no_output() {
    needs!("python3");
    let here = folder(ARRAY, "", &format!("{READ}; print(0)"));
    here.run("stress a.py --iterations 30")
        .exits(0)
        .prints("No crash or time-out")
        .prints("Not tried: whether any output is right");
    here.write("a.py", format!("{READ}; print(1 // (n - 3))"));
    let found = here.run("stress a.py --seed 1").exits(1).prints("ZeroDivisionError");
    assert_eq!(here.read("counterexamples/counterexample-01.in"), "3\n1 1 1\n");
    here.paste(found.after("repeat:")).exits(1).prints("RE");
    here.run("stress a.py").exits(1).prints("The saved case counterexamples/counterexample-01");
}

#[test]
fn a_checker_needs_no_reference_and_may_reject_by_an_assertion() {
    needs!("python3");
    let here = folder("n; 2 <= n <= 1000", "", "n = int(input()); print(n // 2, n // 2)");
    let read =
        "import sys\nn, out, answer = (open(path).read().split() for path in sys.argv[1:])\n";
    here.write("checker.py", format!("{read}total = sum(map(int, out))\nassert total == int(n[0]), f'they add up to {{total}}'"));
    here.run("stress a.py --seed 1")
        .exits(1)
        .prints("WA on counterexample-01: they add up to 2")
        .omits("Traceback");

    // One that does need the answer blames nobody, and no more is claimed than was seen.
    here.write("checker.py", format!("{read}assert out == answer"));
    here.run("stress a.py --iterations 20")
        .exits(0)
        .prints("Not tried: what the checker needs an answer for");
    here.write("brute.py", "print(input())")
        .run("stress a.py")
        .exits(1)
        .prints("line 3: assert out == answer");
    here.write("checker.py", format!("{read}undefined"))
        .run("stress a.py")
        .exits(3)
        .says("NameError");
}

#[test]
fn where_narrows_the_spec_and_takes_only_rules() {
    needs!("python3");
    let here = folder(ARRAY, &format!("{READ}; print(1)"), &format!("{READ}; print(int(n < 4))"));
    here.write("test/1.in", "1\n77\n").write("test/1.out", "1\n");
    here.run("stress a.py --where n<=3 --where a<=2")
        .exits(0)
        .prints("on 14 inputs")
        .prints("what --where leaves out")
        .omits("warning");
    here.run("stress a.py --where k").exits(2);
    here.run("stress a.py --where k<=3").exits(2).says("--where");
    here.run("stress a.py --where n<=0").exits(2).says("--where");
    here.write("gen.py", "import sys; n = int(sys.argv[1]) % 5 + 1; print(n); print(*[1] * n)");
    here.run("stress a.py --gen gen.py --where n<=3 --iterations 30").exits(0);
    let bare = Workspace::new();
    bare.sum_problem("").run("stress sum.sh --where n<=3").exits(2).says("there is none");
}

#[test]
fn a_generator_takes_arguments_before_its_seed() {
    needs!("python3");
    let here = Workspace::new();
    here.write(
        "my gen.py",
        "import sys; print(*sys.argv[1:-1], sys.argv[-1].isdigit(), int(sys.argv[-1]) % 9)",
    );
    here.write("brute.py", "print(input())").write("a.py", "print(input().replace('True 7', ''))");
    Output::of(here.command("stress a.py --seed 1 --gen").arg("'my gen.py' 5 'x y'")).exits(1);
    assert_eq!(here.read("counterexamples/counterexample-01.in"), "5 x y True 7\n");
    Output::of(here.command("stress a.py --gen").arg("lost.py 5")).exits(2).says("no file lost.py");
}

#[test]
fn an_answer_that_the_checker_rejects_is_shown_with_its_input() {
    needs!("python3");
    let here = folder("n; 1 <= n <= 9", "print(int(input() != '7'))", "print(1)");
    here.write("checker.py", "import sys; assert open(sys.argv[2]).read() == '1\\n'");
    here.run("stress a.py").exits(3).says("rejects the reference's answer").says("| 7");
}

#[test]
fn slowest_can_seek_memory() {
    needs!("python3");
    let here = folder(ARRAY, "", &format!("{READ}; print(len(b'x' * (1500 * len(set(a)))))"));
    here.run("stress a.py --slowest --measure memory --memory-limit 100MiB --duration 10m")
        .exits(1)
        .prints("of the limit of 100 MiB")
        .prints("slowest/memory-01.in");
}

#[test]
fn a_brute_force_that_hangs_or_is_outgrown_is_never_passed_over_in_silence() {
    needs!("python3");
    let here =
        folder("n; 1 <= n <= 100", "n = input()\nwhile n == '3': pass\nprint(n)", "print(input())");
    here.write("hardcase.toml", "name = 'Echo'\ntime-limit = '500ms'");
    here.run("stress a.py --seed 1 --duration 8s")
        .exits(3)
        .says("`brute.py` used more than")
        .says("| 3");
    here.write("gen.py", "print(3)");
    here.run("stress a.py --gen gen.py --duration 1s")
        .exits(3)
        .says("the reference answers no input");
}

#[test]
fn nothing_tried_is_no_success_and_a_crash_that_the_reference_shares_is_shown() {
    needs!("python3");
    let both = "n = int(input()); print(([0] * 100)[n])";
    let here = folder("n; 1 <= n <= 100", both, both);
    here.write("none.py", "exit(1)")
        .run("stress a.py --validator none.py --duration 3s")
        .exits(3)
        .says("no valid input");
    here.run("stress a.py --seed 1")
        .exits(1)
        .prints("RE on")
        .says("the reference `brute.py` exited");
}

#[test]
fn a_solution_that_fails_at_random_is_caught() {
    needs!("python3");
    let here =
        folder("n; 1 <= n <= 1e9", "print(1)", "import os; print(int(os.urandom(1)[0] > 12))");
    here.run("stress a.py --iterations 1000").exits(1).prints("not deterministic");
}

const STALLING: &str = "n = input()\nwhile n == '100': pass\nprint(n)";

#[test]
fn an_input_without_an_answer_is_a_gap_and_the_listing_goes_on() {
    needs!("python3");
    let here = folder("n; 1 <= n <= 150", STALLING, "print(input())");
    here.write("test/1.in", "100\n");
    let stress = "stress a.py --iterations 999 --only small/enumerated --only 1 --shrink-runs 0";
    here.run(stress).exits(0).omits("every input that").prints("where the reference is too slow");
    here.write("a.py", "n = int(input()); print(n + 0 // (150 - n))");
    here.run(stress).exits(1).prints("gives RE");
}

#[test]
fn costly_inputs_are_listed_to_the_end() {
    needs!("python3");
    let slow = "import time\nn = input()\ntime.sleep(int(n) // 500)\nprint(n)";
    folder("n; n in [1, 2, 3, 4, 500, 501, 502, 503]", slow, "print(input())")
        .run("stress a.py --jobs 1 --duration 10m --only small/enumerated")
        .exits(0)
        .prints("every input that the spec allows");
}

#[test]
fn a_wrong_answer_past_the_ceiling_counts_if_the_reference_did_answer() {
    needs!("python3");
    // One worker reaches 101 while the other waits for the answer to 100.
    folder("n; n in [1, 2, 3, 100, 101]", STALLING, "print(input().replace('101', '0'))")
        .run("stress a.py --jobs 2 --iterations 9 --only small/enumerated --shrink-runs 0")
        .exits(1)
        .prints("expected 101, found 0");
}
