//! Which problem is meant, where no flag names one.

use crate::support::{Workspace, column};

const SUM: &str = "print(sum(map(int, input().split())))";

fn pair(here: &Workspace, stem: &str, input: &str, answer: &str) {
    here.write(format!("{stem}.in"), input).write(format!("{stem}.out"), answer);
}

fn package(here: &Workspace, folder: &str, answer: &str) {
    here.write(format!("{folder}/problem.yaml"), "").write(format!("{folder}/.timelimit"), "5");
    here.write(format!("{folder}/data/secret/1.in"), "1 2\n");
    here.write(format!("{folder}/data/secret/1.ans"), answer);
}

#[test]
fn with_no_problem_every_command_says_what_to_give() {
    let here = Workspace::new();
    here.write("a.py", SUM).write("a.txt", "1 2\n");
    for line in [
        "check a.py",
        "check -- echo 3",
        "stress a.py",
        "stress a.py --slowest",
        "shrink a.py a.txt",
        "verify",
        "validate a.txt",
        "solve a.txt",
        "show a.txt",
        "generate",
        "harden",
        "export --format icpc --out p",
    ] {
        here.run(line).exits(2).says("found no problem").says("--problem rectangle-escape");
    }
    assert!(!here.path("corpus").exists() && !here.path("p").exists());
}

#[test]
fn the_flag_comes_before_the_variable_and_that_before_the_folder() {
    let here = Workspace::new();
    package(&here, "one", "1");
    package(&here, "two", "2");
    pair(&here, "test/1", "", "3");
    here.run("check -- echo 3").exits(0);
    here.run_after("export HARDCASE_PROBLEM=one", "check -- echo 1").exits(0);
    here.run_after("export HARDCASE_PROBLEM=one", "check --problem two -- echo 2").exits(0);
}

#[test]
fn a_stored_corpus_of_the_built_in_problem_needs_no_flag() {
    let here = Workspace::new();
    here.run("generate --problem rectangle-escape").exits(0);
    here.run("check --tests corpus --only statement-01 -- echo 7").exits(0).prints("Rectangle");
    here.run("validate corpus/sample").exits(0);
    here.run("check -- echo 7").exits(2);
}

#[test]
fn the_cases_beside_a_solution_are_its_problem_and_are_named_first() {
    needs!("python3");
    for (input, answer, named) in [
        ("1.in", "1.out", "1.in"),
        ("in1.txt", "ans1.txt", "in1.txt"),
        ("in_1.txt", "out_1.txt", "in_1.txt"),
        ("samples/1.in", "samples/1.ans", "samples/"),
        ("Tests/01", "Tests/01.a", "Tests/"),
        ("input/input0.txt", "output/output0.txt", "input0.txt"),
    ] {
        let here = Workspace::new();
        here.write("w/a.py", SUM).write(format!("w/{input}"), "1 2\n");
        let run = here.write(format!("w/{answer}"), "3\n").run("check w/a.py").exits(0);
        assert!(run.stdout.lines().next().unwrap().contains(named), "{}", run.stdout);
        here.write(format!("w/{answer}"), "4\n").run("check w/a.py").exits(1);
    }
}

#[test]
fn nothing_is_decided_from_the_looks_of_an_input() {
    let here = Workspace::new();
    pair(&here, "test/sample-1", "6 2\n0 0 0 0 0 0\n0 0 0 0 0 1\n", "5");
    here.script("a.sh", "echo 5");
    for line in ["check a.sh", "check a.sh --tests test"] {
        here.run(line).exits(0).prints("1 of 1 case").omits("Rectangle");
    }
}

#[test]
fn the_programs_beside_a_solution_count_and_a_flag_overrides_each() {
    needs!("python3");
    let here = Workspace::new();
    pair(&here, "test/1", "1 2\n", "any\n");
    here.write("a.py", SUM)
        .write("checker.py", "import sys; sys.exit(open(sys.argv[2]).read() == '7\\n')");
    here.run("check a.py").exits(0).prints("from checker.py, test/");
    here.run("check a.py --compare tokens").exits(1).omits("checker.py");

    here.write("brute.py", SUM).write("input.spec", "a b; 3 <= a, b <= 4");
    here.run("stress a.py --iterations 40 --skip 1").exits(3).says("checker");
    here.write("checker.py", "").write("checker.c", "");
    here.run("check a.py").exits(2).says("checker.c").says("checker.py");
}

#[test]
fn a_solution_is_not_judged_on_the_problem_of_the_folder_that_one_stands_in() {
    needs!("python3");
    let here = Workspace::new();
    package(&here, "A", "3");
    package(&here, "B", "2");
    pair(&here, "C/test/1", "1 2\n", "2");
    pair(&here, "A/other/test/1", "1 2\n", "2");
    for solution in ["../B/wrong.py", "../C/wrong.py", "other/wrong.py"] {
        here.write(format!("A/{solution}"), SUM);
        here.run_after("cd A", &format!("check {solution}")).exits(1).prints("expected 2");
    }
    here.write("free.py", SUM).run_after("cd A", "check ../free.py").exits(0);
    here.run_after("cd A", "check ../free.py ../B/wrong.py").exits(2).says("several problems");
    here.run("check B/wrong.py --tests A/data").exits(2).says("A, B");
}

#[test]
fn where_problems_share_a_folder_each_solution_gets_its_own_files() {
    needs!("python3");
    let here = Workspace::new();
    for (stem, answer) in [("A", "3"), ("B", "2"), ("AB", "0")] {
        here.write(format!("{stem}_input0.txt"), "1 2\n")
            .write(format!("{stem}_output0.txt"), answer);
    }
    here.write("A.py", SUM).run("check A.py").exits(0).prints("1 of 1 case");
    here.write("B.py", "print(2)").run("check B.py").exits(0).prints("1 of 1 case");
    here.run("check A.py B.py").exits(2).says("--problems");
    here.write("C.py", SUM).run("check C.py").exits(2);

    here.write("B.spec", "a b; 1 <= a, b <= 3")
        .write("B_brute.py", "print(eval(input().replace(' ', '*')))");
    here.run("stress B.py --seed 1").exits(1).prints("counterexamples/b_counterexample-01.in");
    here.run("check B.py").exits(1);
    here.run("check A.py").exits(0);
    here.run("stress A.py").exits(2);
}

#[test]
fn in_an_archive_an_exact_name_wins_and_a_weak_likeness_is_no_match() {
    needs!("python3");
    let here = Workspace::new();
    for folder in ["abc300/a", "1850A", "2024"] {
        package(&here, &format!("all/{folder}"), "3");
    }
    for solution in ["abc300/a.py", "abc301/a.py", "1850A.py", "1850B.py", "2024/1260.py"] {
        here.write(format!("s/{solution}"), SUM);
    }
    let check = || here.run("check s --problems all --json -").exits(0).json();
    assert_eq!(
        column(&check()["passed_over"], "path"),
        ["s/1850B.py", "s/2024/1260.py", "s/abc301/a.py"]
    );
    package(&here, "all/1850B", "3");
    assert_eq!(column(&check()["solutions"], "problem"), ["1850A", "1850B", "a"]);
}

#[test]
fn another_tools_settings_are_honoured_or_refused_by_name() {
    needs!("python3");
    let tolerance = r#"{"sample_in_pattern": "in_*.txt", "judge": {"judge_type": "decimal", "error_type": "absolute", "diff": 0.1}}"#;
    for (file, text, code, shown) in [
        ("config.yaml", "checker_type: testlib\nchecker: any.py", 0, "config.yaml"),
        ("config.yaml", "checker_type: lemon\nchecker: any.py", 2, "Hydro"),
        ("config.yaml", "theme: dark", 1, "WA"),
        ("config.yml", "time_limit: 1500\nmemory_limit: 65536", 1, "1.50 s, 64 MiB"),
        ("metadata.json", tolerance, 0, "tolerance"),
        ("scorer.cpp", "int main() {}", 2, "tcframe"),
        ("PROBLEM", "problem(time_limit=1.0)", 2, "Rime"),
        ("init.yml", "test_cases: []", 2, "DMOJ"),
    ] {
        let here = Workspace::new();
        pair(&here, "1", "1 2\n", "3.01\n");
        let run = here.write("a.py", SUM).write("any.py", "").write(file, text).run("check a.py");
        let run = run.exits(code);
        if code == 2 {
            run.says(shown)
        } else {
            run.prints(shown)
        };
    }
}
