//! `harden`, and what `verify` says of a test set's weak points.

use std::time::{Duration, Instant};

use rustix::process::Signal;
use serde_json::Value;

use crate::support::{Output, Workspace, column, signal};

/// Every mutant of it is listed in [`the_three_counts_are_right_where_they_are_known`].
const CAPPED: &str = "n = int(input())\nif n > 50:\n    print(50)\nelse:\n    print(n)\n";

fn capped() -> Workspace {
    let here = Workspace::new();
    here.write("hardcase.toml", "name = 'Capped'\nreference = 'right.py'")
        .write("right.py", CAPPED);
    here.write("samples/1.in", "7\n").write("in.spec", "n; 1 <= n <= 100");
    here
}

fn with_status(report: &Value, status: &str) -> Vec<String> {
    let programs =
        report["programs"].as_array().unwrap().iter().filter(|one| one["status"] == status);
    let mut lines =
        Vec::from_iter(programs.map(|one| one["mutation"]["after"].as_str().unwrap().to_owned()));
    lines.sort();
    lines
}

#[test]
fn the_three_counts_are_right_where_they_are_known() {
    needs!("python3");
    let here = capped();
    let harden = "harden --spec in.spec --duration 8s --json -";
    here.write("in.spec", "n; n in [7, 49, 50, 51, 52, 90]; 1 <= n <= 90");
    let run = here.run(harden).exits(0).says("+ if False:").says("folder inputs");
    let report = run.json();
    assert_eq!(with_status(&report, "rejected"), ["if True:", "if n < 50:"]);
    assert_eq!(
        with_status(&report, "shown_wrong"),
        ["if False:", "if n > 51:", "print(49)", "print(51)"]
    );
    assert_eq!(with_status(&report, "not_shown_wrong"), ["if n > 49:", "if n >= 50:"]);
    assert_eq!(
        [&report["rejected"], &report["shown_wrong"], &report["not_shown_wrong"]],
        [2, 4, 2]
    );
    assert!(here.read("hardened/hole-01.desc").starts_with("Rejects right.py:"));
    here.run("validate hardened --spec in.spec").exits(0);

    let after = here
        .write("samples/1.out", "7\n")
        .run("harden --tests hardened --tests samples --json -")
        .json();
    assert_eq!(with_status(&after, "not_shown_wrong"), ["if n > 49:", "if n >= 50:"]);
}

#[test]
fn the_same_seed_gives_the_same_mutants_and_those_that_do_not_build_count_for_nothing() {
    needs!("gcc");
    let here = Workspace::new();
    let source = "int main() { int n, a[3] = {0}, *p = a; scanf(\"%d\", &n); printf(\"%d\\n\", *(p + 2) + n * 2); }";
    here.write("hardcase.toml", "name = 'Twice'\nreference = 'a.c'")
        .write("a.c", source)
        .write("samples/1.in", "7\n");
    let harden = |flags: &str| {
        here.run(&format!("harden --json - {flags}")).exits(0).says("no new inputs").json()
    };
    let mutants =
        |seed: u32| column(&harden(&format!("--mutants 4 --seed {seed}"))["programs"], "mutation");
    assert_eq!((mutants(1).len(), mutants(1)), (4, mutants(1)));
    assert_ne!(mutants(1), mutants(2));
    here.write("s/broken.c", "int main() {");
    let report = harden("--mutants 0 --against s");
    assert_eq!([&report["not_built"], &report["rejected"], &report["not_shown_wrong"]], [1, 0, 0]);
    let report = here.write("odd.xyz", "?").run("harden --json - --mutants 2 --against odd.xyz");
    let report = report.exits(0).says("odd.xyz is not tried").json();
    assert_eq!([&report["submissions"]["not_built"], &report["mutants"]["not_tried"]], [1, 0]);
}

#[test]
fn a_mutant_is_not_rejected_for_points_that_its_original_loses_too() {
    needs!("python3");
    let here = Workspace::new();
    here.write("p/problem.yaml", "type: scoring\nvalidation: custom score")
        .write("p/.timelimit", "5");
    here.write("p/data/secret/1.in", "5\n").write("p/data/secret/1.ans", "9\n");
    here.script("p/output_validators/v/run", r#"read n; echo $n > "$3/score.txt"; exit 42"#);
    here.write("p/submissions/accepted/a.py", "n = int(input())\nprint(n if n < 50 else 0)\n");
    let report = here.run("harden --problem p --json -").exits(0).json();
    assert!(with_status(&report, "not_shown_wrong").contains(&"print(n if n <= 50 else 0)".into()));
    assert!(with_status(&report, "rejected").contains(&"print(n if n > 50 else 0)".into()));
}

#[test]
fn a_submission_that_needs_two_rare_conditions_at_once_is_shown_wrong() {
    needs!("gcc");
    let here = Workspace::new();
    let sum =
        "int main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b + (SLIP)); }";
    here.write("right.c", sum.replace("SLIP", "0"))
        .write("s/rare.c", sum.replace("SLIP", "a % 97 == 13 && b % 101 == 55"));
    here.write("in.spec", "a b; 1 <= a, b <= 1e9").case("1", "1 2", "3");
    let run = here.run("harden --tests t --spec in.spec --reference right.c --mutants 0 --against s --duration 10m");
    run.exits(0).prints("hole: s/rare.c");
    here.run("check s/rare.c --tests hardened").exits(1);
}

#[test]
fn a_comparison_that_is_wrong_only_at_a_distant_boundary_is_shown_wrong() {
    needs!("gcc");
    let here = Workspace::new();
    let fits = "int main() { long a, b; scanf(\"%ld %ld\", &a, &b); puts(37 * a + 41 <= b ? \"1\" : \"0\"); }";
    here.write("right.c", fits).write("s/strict.c", fits.replace("<=", "<"));
    here.write("in.spec", "a b; 1e6 <= a, b <= 1e12").case("1", "2000000 3000000", "0");
    let run = here.run(
        "harden --tests t --spec in.spec --reference right.c --mutants 0 --against s --duration 2m",
    );
    run.exits(0).prints("hole: s/strict.c");
}

#[test]
fn an_example_that_is_too_long_for_the_screen_is_kept_in_a_file() {
    needs!("python3");
    let here = Workspace::new();
    here.write("right.py", "print(input())").write("s/short.py", "print(min(59, int(input())))");
    here.write("in.spec", "n; repeat n { x }; 1 <= n <= 80; 1 <= x <= 9").case("1", "1\n5", "1");
    let run = here.run("harden --tests t --spec in.spec --reference right.py --mutants 0 --against s --duration 30s");
    let run = run.exits(0).prints("hole: s/short.py");
    let kept = run.stdout.lines().find_map(|line| line.split_once("kept as ")).unwrap().1;
    assert_eq!(here.read(kept), format!("60\n{}", "1\n".repeat(60)));
}

#[test]
fn a_checker_or_interactor_that_crashes_on_a_wrong_output_costs_only_that_judgement() {
    needs!("python3");
    // It crashes on a negative number, and on none.
    let judge = |prompt: &str| {
        format!(
            "import os, sys\nn = int(open(sys.argv[1]).read())\n{prompt}\nsaid = int(input())\n\
                 if said < 0: os.abort()\nexit(42 if said == n else 43)\n"
        )
    };
    for (kind, prompt) in [("custom", ""), ("custom interactive", "print(n, flush=True)")] {
        let here = Workspace::new();
        here.write("p/problem.yaml", format!("validation: {kind}")).write("p/.timelimit", "5");
        here.write("p/output_validators/v.py", judge(prompt)).write("in.spec", "n; 1 <= n <= 1000");
        here.write("p/data/secret/1.in", "1\n").write("p/data/secret/1.ans", "1\n");
        here.write("p/submissions/accepted/a.py", "print(input())");
        here.write("s/always.py", "print(-1)")
            .write("s/later.py", "print([1, -1, 4][min(3, int(input())) - 1])");
        let run = here.run(
            "harden --problem p --spec in.spec --mutants 0 --against s --duration 15s --json -",
        );
        let report = run.exits(0).says("SIGABRT").says("1 submission that made the checker").json();
        assert_eq!(column(&report["programs"], "status"), ["not_judged", "shown_wrong"], "{kind}");
        assert_eq!(report["complete"], false);
        // Shrinking goes on past the input 2.
        assert_eq!(report["programs"][1]["input"], "3\n");
    }
}

#[test]
fn an_accepted_solution_that_fails_is_named_once_with_its_input() {
    needs!("python3");
    let here = capped();
    here.write("solutions/accepted/a.py", "n = int(input())\nprint(n if n < 99 else n)\n");
    here.write("in.spec", "n; n in [7, 60, 70]");
    let run = here.run("harden --spec in.spec --duration 8s").exits(0);
    let warnings =
        Vec::from_iter(run.stderr.lines().filter(|line| line.contains("is accepted, but gets WA")));
    let [warning] = warnings[..] else { panic!("{}", run.stderr) };
    let (_, kept) = warning.split_once("kept as ").unwrap();
    assert!(warning.contains("a.py") && ["60\n", "70\n"].contains(&&*here.read(kept)));
}

#[test]
fn a_checker_that_rejects_the_reference_on_a_new_input_is_named() {
    needs!("python3");
    let here = capped();
    here.write("c.py", "import sys; assert open(sys.argv[2]).read() == '7\\n'");
    here.write("in.spec", "n; n in [7, 8]");
    here.run("harden --spec in.spec --checker c.py --duration 8s")
        .says("rejects the reference's answer");
}

#[test]
fn a_slow_validator_that_rejects_every_new_input_does_not_hold_it_past_its_duration() {
    needs!("python3");
    let here = capped();
    here.write("slow.py", "import time\nif input() != '7':\n    time.sleep(2)\n    exit(1)\n");
    let started = Instant::now();
    here.run("harden --spec in.spec --validator slow.py --duration 10s").exits(0);
    // Its 24 draws for one input would take 48 seconds.
    assert!(started.elapsed() < Duration::from_secs(40));
}

#[test]
fn ctrl_c_keeps_what_was_found() {
    needs!("python3");
    let here = capped();
    let mut child = here
        .command("harden --spec in.spec --duration 1h --verbose --json r.json")
        .spawn()
        .unwrap();
    let log = std::io::BufRead::lines(std::io::BufReader::new(child.stderr.take().unwrap()));
    let mut runs = log.map_while(Result::ok).filter(|line| line.contains("ran right.py"));
    assert!(runs.nth(120).is_some());
    signal(&child, Signal::INT);
    runs.for_each(drop);
    Output::wait(child).exits(130).prints("hole: right.py");
    assert!(
        here.read("r.json").contains("\"complete\": false")
            && here.path("hardened/hole-01.out").exists()
    );
}

#[test]
fn verify_names_thin_margins_duplicates_and_narrow_escapes() {
    needs!("gcc");
    let here = Workspace::new();
    let taking = |seconds: f64| {
        format!(
            "#include <time.h>\nint main() {{ int n; scanf(\"%d\", &n); while (n == 1 && clock() < {seconds} * CLOCKS_PER_SEC); printf(\"%d\", n); }}"
        )
    };
    here.write("hardcase.toml", "name = 'Echo'\ntime-limit = '1s'");
    here.write("solutions/accepted/a.c", taking(0.6))
        .write("solutions/time_limit_exceeded/slow.c", taking(1.2));
    here.write("solutions/wrong_answer/two.c", "int main() { puts(\"2\"); }");
    for (name, value) in [("a", 1), ("b", 2), ("c", 2)] {
        ["in", "out"]
            .iter()
            .for_each(|kind| _ = here.write(format!("inputs/{name}.{kind}"), format!("{value}\n")));
    }
    let run = here.run("verify --html r.html").exits(0).prints("separates accepted from too slow");
    let run = run
        .says("thin: the slowest accepted solution, accepted/a.c")
        .says("thin: the fastest too-slow");
    run.prints("duplicates: written/b, written/c").prints("wrong_answer/two.c, by written/a");
    assert!(here.read("r.html").contains(r#""is_too_slow":true"#));
}

#[test]
fn a_specs_own_cases_do_not_hide_the_bounds_that_a_package_misses() {
    needs!("gcc", "cc");
    let here = Workspace::new();
    here.copy("packages/icpc-legacy", "p")
        .write("p/.timelimit", "2")
        .write("in.spec", "a b; 0 <= a, b <= 3999999999");
    here.run("verify --problem p --spec in.spec --skip small")
        .says("no case of the package's has a = 3999999999");
}
