//! Passes that were not earned, and remarks that must reach every report.

use crate::support::{Workspace, assert_holds, column};

const SPEC: &str = "a b; 1 <= a, b <= 9";
const SUM: &str = "read a b; echo $((a + b))";
const BUSY: &str = "import time\nwhile time.process_time() < 0.8: pass\n";

fn with_sample() -> Workspace {
    let here = Workspace::new();
    here.write("test/1.in", "7 8\n").write("test/1.out", "15\n").write("input.spec", SPEC);
    here.script("brute.sh", SUM).script("a.sh", SUM);
    here
}

#[test]
fn answers_that_are_all_empty_are_an_error() {
    let here = Workspace::new();
    here.write("in.spec", SPEC).script("a.sh", "echo 1 > out.txt").script("b.sh", "echo");
    for line in
        ["stress a.sh --iterations 20", "check a.sh", "generate", "export --format icpc --out p"]
    {
        let run = here.run(&format!("{line} --spec in.spec --reference b.sh"));
        run.exits(3).says("empty").omits("No failure");
    }
    assert!(!here.path("corpus/manifest.json").exists());
    here.script("b.sh", "read a b; [ $a = $b ] || echo 1");
    here.run("check b.sh --spec in.spec --reference b.sh").exits(0);
}

#[test]
fn saved_counterexamples_are_judged_too() {
    let here = with_sample();
    here.script("a.sh", "read a b; echo $((a == 3 ? 0 : a + b))").run("check a.sh").exits(0);
    here.run("stress a.sh --seed 1").exits(1);
    here.run("check a.sh").exits(1).prints("WA on counterexamples/counterexample-01");
    here.run("stress a.sh --iterations 1").exits(1).prints("The saved case");
    here.sum_problem("").run("check a.sh").exits(1).prints("WA on counterexamples/");
}

#[test]
fn a_search_starts_with_the_samples_and_holds_the_brute_force_to_them() {
    let here = with_sample();
    here.write("input.spec", "a b; 1 <= a, b <= 3");
    let wrong = "read a b; echo $(((a + b) % 10))";
    here.script("b.sh", wrong).run("stress b.sh --iterations 9").exits(1).prints("expected 15");

    here.write("input.spec", SPEC).script("brute.sh", wrong);
    here.run("stress a.sh").exits(3).says("`brute.sh` fails the saved case test/1.in").omits("WA");
}

#[test]
fn a_stated_limit_holds_in_every_language() {
    needs!("python3");
    let limits = |here: &Workspace, flags: &str| {
        let report =
            here.write("a.py", "print(3)").run(&format!("check a.py --json - {flags}")).json();
        ["time_limit_ms", "memory_limit_kib"]
            .map(|key| report["solutions"][0][key].as_u64().unwrap())
    };
    let here = Workspace::new();
    here.write("1.in", "").write("1.out", "3");
    assert_eq!(limits(&here, ""), [8000, 1056 << 10]);
    here.sum_problem("time-limit = '1s'\nmemory-limit = '64MiB'");
    assert_eq!(limits(&here, "--only pair-01"), [1000, 64 << 10]);
    here.sum_problem("time-limit = '1s'\nallowance = 'boj'");
    assert_eq!(limits(&here, "--only pair-01")[0], 5000);
    here.sum_problem("time-limit = '200ms'").write("slow.py", BUSY);
    here.run("check slow.py --only pair-01").exits(1).prints("TLE");

    for (site, limit) in
        [("codeforces.com/contest/1/problem/A", 1000), ("www.acmicpc.net/problem/1000", 5000)]
    {
        let here = Workspace::new();
        let tests = r#"[{"input": "", "output": "3"}]"#;
        let saved = format!(
            r#"{{"name": "A", "url": "https://{site}", "timeLimit": 1000, "tests": {tests}}}"#
        );
        assert_eq!(limits(here.write(".cph/.a.py_0c.prob", saved), "")[0], limit);
    }
}

#[test]
fn a_derived_limit_ignores_a_failing_submission_and_is_not_scaled() {
    needs!("python3");
    let here = Workspace::new();
    here.write("p/problem.yaml", "")
        .write("p/data/secret/1.in", "")
        .write("p/data/secret/1.ans", "1");
    here.write("p/submissions/accepted/right.c", "int main() { puts(\"1\"); }");
    here.write("p/submissions/accepted/wrong.py", format!("{BUSY}print(2)"));
    for flags in ["", "--time-scale 3"] {
        let run = here.run(&format!("check --problem p --json - {flags} -- echo 1")).exits(0);
        assert_eq!(
            run.says("without accepted/wrong.py").json()["solutions"][0]["time_limit_ms"],
            1000
        );
    }
}

#[test]
fn a_flag_does_not_drop_a_checker_unasked() {
    let here = Workspace::new();
    here.sum_problem("checker = 'no.sh'").script("no.sh", "cmp -s $2 $3");
    for flag in ["--ignore-case", "--tolerance 1e-3"] {
        here.run(&format!("check sum.sh {flag}")).exits(2).says("--compare");
        here.run(&format!("check sum.sh {flag} --compare tokens")).exits(0);
    }
}

#[test]
fn the_first_line_states_a_loosened_comparison() {
    let here = Workspace::new();
    here.sum_problem("tolerance = 0.5").write("scratch/in.spec", SPEC);
    let run = here.run_after(
        "cd scratch",
        "stress ../sum.sh --spec in.spec --brute ../sum.sh --iterations 3",
    );
    let first = run.exits(0).stdout.lines().next().unwrap().to_owned();
    assert!(first.contains("/hardcase.toml") && first.contains("tolerance of"), "{first}");
}

#[test]
fn what_was_passed_over_or_substituted_is_in_every_report() {
    needs!("g++");
    let here = Workspace::new();
    here.write("test/1.in", "").write("test/1.out", "1").write("test/lone.in", "");
    here.write("b.c", "int main() { puts(\"1\"); }");
    let reports = "--json - --junit j.xml --markdown m.md --html h.html";
    let report = here.run(&format!("check b.c --tolerance 0.1 {reports}")).exits(0).json();
    assert_eq!(column(&report["passed_over"], "path"), ["test/lone.in"]);
    assert!(report["notes"].to_string().contains("tolerance"), "{report}");
    for file in ["j.xml", "m.md", "h.html"] {
        assert!(
            ["lone.in", "tolerance"].iter().all(|text| here.read(file).contains(text)),
            "{file}"
        );
    }

    let newer = "#include <cstdio>\n#include <string>\nint main() { printf(\"%d\", std::string(\"a\").contains('a')); }";
    let report = here.write("a.cpp", newer).run(&format!("check a.cpp {reports}")).exits(0).json();
    for text in [report.to_string(), here.read("j.xml"), here.read("m.md"), here.read("h.html")] {
        assert!(text.contains("C++23"), "{text}");
    }
}

#[test]
fn a_family_for_which_no_input_was_found_is_in_the_report() {
    let here = Workspace::new();
    here.write("in.spec", "n; a[n]; 1 <= n <= 3; 1 <= a <= 9").script("a.sh", "echo 1");
    here.script("v.sh", "read n; read a; [ \"$a\" = 5 ]");
    let report =
        here.run("check a.sh --spec in.spec --reference a.sh --validator v.sh --json -").json();
    assert_holds(&report["passed_over"][0]["reason"], "no valid input");
}

#[test]
fn a_hand_in_with_no_solution_is_listed() {
    needs!("python3");
    let here = Workspace::new();
    here.case("1", "", "1").write("s/ann/main.py", "print(1)").write("s/ann/notes.pdf", "");
    here.write("s/bo/solution.txt", "print(1)").write("s/cy/hw.zip", "").write("s/di/hw.pdf", "");
    let report = here.run("check s --tests t --json -").exits(0).json();
    let passed_over = column(&report["passed_over"], "path");
    assert!(
        ["s/bo", "s/cy", "s/di"].iter().all(|folder| passed_over.iter().any(|one| one == folder)),
        "{passed_over:?}"
    );
}

#[test]
fn an_unconfined_run_is_not_reused() {
    needs!("python3");
    let here = Workspace::new();
    here.case("1", "", "1").write("a.py", format!("print(open({:?}).read())", here.path("state")));
    let check = "check a.py --tests t --reuse --sandbox off";
    here.write("state", "1").run(check).exits(0);
    here.write("state", "2").run(check).exits(1);
}

#[test]
fn a_case_whose_bytes_changed_is_new_to_a_baseline() {
    let here = Workspace::new();
    here.case("1", "1 2", "3").case("2", "2 2", "4").case("3", "3 3", "6");
    here.script("a.sh", "read a b; echo $((a + 2))")
        .run("check a.sh --tests t --json base.json")
        .exits(1);
    let check = "check a.sh --tests t --baseline base.json";
    here.case("2", "2 9", "11").run(check).exits(0).prints("new");
    here.script("a.sh", "echo 0").run(check).exits(1).prints("(worse)");
}

#[test]
fn a_backup_hides_no_program_and_expectations_are_read_wherever_they_stand() {
    needs!("python3");
    let here = Workspace::new();
    here.write("p/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 5}");
    here.write("p/data/secret/1.in", "1\n").write("p/data/secret/1.ans", "1\n");
    here.write("p/submissions/accepted/a.py", "print(1)");
    let verify = || here.run("verify --problem p");

    here.write("p/input_validators/v.py", "exit(43)").write("p/input_validators/v.py.orig", "");
    verify().exits(1).prints("v.py");
    here.write("p/input_validators/v.py", "exit(42)");
    here.write("p/submissions/accepted/b.py", "print(2)")
        .write("p/submissions/accepted/b.py.orig", "");
    verify().exits(1).prints("b.py gets WA");
    here.write("p/submissions/accepted/b.py", "print(1)");
    verify().exits(0);

    here.write("p/submissions/mixed/c.py", "# @EXPECTED_RESULTS@: CORRECT, TIMELIMIT\nprint(2)");
    verify().exits(1).prints("c.py gets WA");
    here.write("p/submissions/mixed/c.py", "print(2)");
    here.write("p/submissions/submissions.yaml", "'mixed/{d, c}.py': {permitted: [AC]}");
    verify().exits(1).prints("c.py gets WA");
}

#[test]
fn a_generated_case_is_held_to_the_rules_of_today() {
    let here = Workspace::new();
    here.script("a.sh", "echo 1").write("old.spec", "a; 1 <= a <= 99");
    here.run("generate --spec old.spec --reference a.sh --only edge").exits(0);
    here.write("new.spec", "a; 1 <= a <= 10");
    here.run("check a.sh --tests corpus --spec new.spec").exits(2).says("a = 99 breaks");
}

#[test]
fn a_reference_that_fails_in_a_search_is_reported() {
    let here = Workspace::new();
    here.write("in.spec", "a; 1 <= a <= 1e6");
    here.script("a.sh", "read a; echo $((a > 500000)); [ $((a / 100)) != 5000 ]");
    let flags = "--spec in.spec --reference a.sh --only answer-flips --only least";
    here.run(&format!("generate {flags}")).exits(3).says("a.sh");
}
