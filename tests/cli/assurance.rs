//! A summary claims no more than was checked.

use crate::support::{SAMPLE, Workspace, column};

#[test]
fn stress_starts_its_clock_after_the_builds() {
    let here = Workspace::with_own_cache();
    here.sum_problem("")
        .edit("hardcase.toml", "gen.sh", "gen.slow")
        .write("gen.slow", "echo $(($1 % 1000)) 1");
    here.write("c.toml", "[language.slow]\nextensions = ['slow']\nbuild = ['sleep', '2']\nrun = ['sh', '{dir}/{source}']");
    let run = here
        .script("a.sh", "read a b; echo $((b + a))")
        .run("stress a.sh --duration 1s --config c.toml")
        .exits(0);
    assert!(run.after("No failure on").split(' ').next().unwrap().parse::<u32>().unwrap() > 4);
    run.prints("on Sum").prints("none checked by a validator");
}

#[test]
fn stress_describes_the_input_that_it_shows_and_how_far_it_looked() {
    let here = Workspace::new();
    here.sum_problem("").script("a.sh", "read a b; [ $a -lt 100 ] || exit 1; echo 0");
    let run = here
        .run("stress a.sh --seed 1 --iterations 60")
        .exits(1)
        .prints("among the 60 inputs drawn");
    assert!(run.after("Input").ends_with("gives WA.") && !run.after("Input").starts_with("1 "));
    run.prints("WA on counterexample-01");
}

#[test]
fn what_was_passed_over_is_named_in_every_report() {
    let here = Workspace::new();
    here.case("1", "", "7")
        .script("s/a.sh", "echo 7")
        .write("c.toml", "[language.sh]\nextensions = ['sh']\nrun = ['sh', '{dir}/{source}']");
    let missed = [
        "t/2.out",
        "t/input3.txt",
        "t/output5.txt",
        "t/.more/4.in",
        "s/out/w.py",
        "s/.old/w.py",
        "s/a.swift",
    ];
    missed
        .iter()
        .chain(&["t/README.txt", "t/.DS_Store"])
        .for_each(|name| _ = here.write(name, "x"));
    let run =
        here.run("check s --tests t --config c.toml --json j --junit x --markdown m --html h");
    let run = run.exits(0).prints("7 files passed over").omits("README");
    for name in missed.map(|name| name.trim_end_matches("/4.in")) {
        assert!(run.stderr.contains(name), "{name}");
        assert!(
            ["j", "x", "m", "h"].iter().all(|report| here.read(report).contains(name)),
            "{name}"
        );
    }
}

#[test]
fn the_problem_and_the_cases_left_out_are_named() {
    let here = Workspace::new().built_in();
    here.run("check --only sample -- echo 5")
        .exits(1)
        .prints("Rectangle Escape")
        .prints("148 cases left out");
    here.case("1", &SAMPLE.replace("1 1 1 4", "1 1 9 9"), "5");
    here.run("check --tests t -- echo 5")
        .exits(2)
        .says("not an input of Rectangle Escape")
        .says("--as-is");
    here.run("check --tests t --as-is -- echo 5").exits(0);
}

#[test]
fn a_tolerance_that_covers_integers_is_pointed_out() {
    let here = Workspace::new();
    here.sum_problem("tolerance = 1e-6").script("sum.sh", "echo 1000000007");
    here.run("check -- echo 1000000008").exits(0).says("accepts 1000000008 for 1000000007");
    here.run("check -- echo 1000000007.0").exits(0).omits("warning");
    here.run("verify").says("the tolerance covers integer answers");
    here.script("sum.sh", "echo 9007199254740992");
    here.run("check -- echo 9007199254740993").exits(0).says("accepts 9007199254740993 for");
}

#[test]
fn expect_still_takes_the_first_failure_and_names_a_stray_verdict() {
    let here = Workspace::new();
    here.case("1", "echo no", "ok").case("2", "exit 1", "ok");
    here.script("wrong_answer/mix.sh", "read line; eval \"$line\"")
        .script("rejected/mix.sh", "exit 1");
    here.run("check --tests t --expect wrong_answer/mix.sh")
        .exits(0)
        .prints("1 WA, 1 RE; its folder does not permit the RE on 2");
    let report = here
        .run("check --tests t --expect wrong_answer/mix.sh rejected/mix.sh --json -")
        .exits(0)
        .json();
    assert_eq!(column(&report["solutions"], "expected"), ["WA", "null"]);
    assert_eq!(column(&report["solutions"], "permitted")[0], r#"["AC","WA"]"#);
}

#[test]
fn a_checker_beside_the_cases_does_not_stand_in_for_unread_settings() {
    let here = Workspace::new();
    here.write("init.yml", "test_cases: []").write("1.in", "1").write("1.out", "1");
    here.write("checker.py", "def check(): pass").script("a.sh", "echo 9");
    here.run("check a.sh").exits(2).says("DMOJ");
}

#[test]
fn a_run_that_could_not_judge_everything_passes_nowhere() {
    let here = Workspace::new();
    here.write("all/p1/hardcase.toml", "name = 'P'\nreference = 'right.sh'");
    here.script("all/p1/right.sh", "read n; [ $n = 1 ] && echo 1").script("s/p1/a.sh", "echo 1");
    here.write("all/p1/inputs/1.in", "1\n").write("all/p1/inputs/2.in", "2\n");
    let line = "check s/p1/a.sh --problems all";
    here.run(&format!("{line} --json r.json --junit r.xml")).exits(3).says("the reference");
    assert!(
        here.read("r.json").contains("\"complete\": false")
            && here.read("r.xml").contains("<error")
    );
    here.run(&format!("{line} --baseline r.json")).exits(2).says("could not judge everything");
}

#[test]
fn a_validator_earns_nothing_by_lacking_a_cases_arguments() {
    let here = Workspace::new();
    here.write(
        "p/problem.yaml",
        "problem_format_version: 2025-09\nname: P\nlimits: { time_limit: 1 }",
    );
    here.write("p/data/secret/1.in", "1 2\n").write("p/data/secret/1.ans", "1\n");
    here.write("p/data/secret/1.yaml", "input_validator_args: ['lax']");
    here.script("p/input_validators/v/run", "[ \"$1\" = lax ] && exit 42; exit 1");
    here.run("verify --problem p").prints("the validator refuses 0 of");
}

#[test]
fn a_folder_above_the_problem_declares_no_verdict() {
    let here = Workspace::new();
    here.write("rejected/p/hardcase.toml", "name = 'P'")
        .write("rejected/p/solutions/a.py", "print(2)");
    here.write("rejected/p/samples/1.in", "1\n").write("rejected/p/samples/1.out", "1\n");
    here.run("verify --problem rejected/p").exits(2).says("in no folder that names a verdict");
}

#[test]
fn a_hand_in_can_borrow_neither_the_reference_nor_a_neighbour_and_judges_nobody() {
    needs!("python3", "rustc");
    let here = Workspace::new();
    here.case("1", "1\n", "7").write("h/ann/a.py", "print(1)").write("h/bob/a.py", "print(2)");
    here.write("h/ann/checker.py", "pass");
    here.run("check h/ann h/bob/a.py --tests t").exits(1).prints("WA");

    here.write("s/bob.py", "print(7)").write("s/eve.py", "import bob");
    here.run("stress s/eve.py --brute s/bob.py --spec n;1<=n<=2").exits(1).prints("RE");
    here.write("s/erin.rs", "pub fn main() { println!(\"7\"); }");
    here.write("s/eve.rs", "mod erin;\nfn main() { erin::main() }");
    here.run("check s/eve.rs --tests t").exits(1).prints("CE");

    here.write("l/own.py", "print(7)");
    here.paste("ln -s ../s/bob.py l/a.py && ln -s ../s l/b && ln -s own.py l/c.py").exits(0);
    here.run("check l --tests t").exits(0).prints("2 solutions").says("a link out of the folder");
    here.run("check l/a.py --tests t").exits(0);
}

#[test]
fn a_contest_with_nothing_judged_or_a_problem_unread_is_not_whole() {
    let here = Workspace::new();
    here.write("c/p/hardcase.toml", "name = 'P'\nchecker = 'judge.py'")
        .write("c/p/judge.py", "pass");
    here.write("c/p/samples/1.in", "1\n").write("c/p/samples/1.out", "1\n");
    here.run("check c/p/judge.py --problems c").exits(2).says("found no solutions");
    here.write("c/q/hardcase.toml", "name = ").script("c/q/a.sh", "echo 1");
    assert_eq!(here.run("check c/q/a.sh --problems c --json -").exits(3).json()["complete"], false);
}

#[test]
fn a_validator_that_breaks_on_damage_has_not_refused_it() {
    needs!("python3");
    let here = Workspace::new();
    here.case("1", "5\n", "5").script("echo.sh", "exec cat");
    here.write("v.py", "import sys\nif sys.stdin.buffer.read() != b'5\\n':\n    sys.exti(1)\n");
    here.run("verify --tests t --validator v.py --reference echo.sh --strict")
        .exits(1)
        .prints("exti");
}
