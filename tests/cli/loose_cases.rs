//! Cases with no package round them, and solutions of several files.

use crate::support::{SAMPLE, Workspace, column};

const SUM: &str = "read a b; echo $((a + b))";

#[test]
fn the_cases_beside_a_solution_are_used_whatever_they_look_like() {
    let here = Workspace::new();
    here.script("abc/a.sh", SUM)
        .write("abc/test/sample-1.in", "1 2\n")
        .write("abc/test/sample-1.out", "3\n");
    here.write("abc/test/mine.in", "2 2\n");
    here.run("check abc/a.sh")
        .exits(0)
        .prints("1 of 1 case")
        .prints("the cases in abc/test")
        .says("mine");
    here.script("wrong.sh", "echo 3")
        .run("check abc/a.sh --brute wrong.sh")
        .exits(1)
        .prints("WA on mine");
    here.write("abc/test/sample-1.in", SAMPLE)
        .run("check abc/a.sh")
        .exits(1)
        .prints("WA on sample-1: expected 3, found 9")
        .omits("Rectangle");
}

#[test]
fn cph_gives_its_tests_limits_and_comparison() {
    let here = Workspace::new();
    let saved = r#"{"name": "A. Sum", "timeLimit": 3000, "memoryLimit": 64, "tests": [{"id": 1, "input": "1 2", "output": " 3\n3"}]}"#;
    here.write(".cph/.a.sh_0cc175b9c0f1b6a831c399e269772661.prob", saved)
        .script("a.sh", "echo 3; echo 3");
    let report = here.run("check a.sh --json -").exits(0).json();
    assert_eq!(
        (&report["problem"], &report["solutions"][0]["time_limit_ms"]),
        (&"A. Sum".into(), &3000.into())
    );
    here.script("a.sh", "echo 3 3").run("check a.sh").exits(1).prints("expected 1 line break");
}

#[test]
fn the_pairings_of_judges_sites_are_read_in_the_order_of_their_numbers() {
    for (input, answer) in [
        ("I.#", "O.#"),
        ("input/input#.txt", "output/output#.txt"),
        ("#.IN", "#.ANS"),
        ("#", "#.a"),
    ] {
        let here = Workspace::new();
        for number in ["10", "2"] {
            here.write(format!("p/{}", input.replace('#', number)), format!("{number} 0"));
            here.write(format!("p/{}", answer.replace('#', number)), number);
        }
        for flag in ["--problem", "--tests"] {
            let report = here
                .script("a.sh", SUM)
                .run(&format!("check a.sh {flag} p --json -"))
                .exits(0)
                .json();
            assert_eq!(column(&report["solutions"][0]["cases"], "name"), ["2", "10"], "{input}");
        }
    }
}

#[test]
fn a_cms_task_brings_its_limits_files_and_comparison() {
    let here = Workspace::new();
    here.write(
        "p/task.yaml",
        "title: Somma\ntime_limit: 1.5\nmemory_limit: 64\nn_input: 1\ninfile: ''\noutfile: ''",
    );
    here.write("p/input/input0.txt", "1 2\n")
        .write("p/output/output0.txt", "3\n")
        .script("a.sh", SUM);
    here.write("p/input/input1.txt", "1 2\n").write("p/output/output1.txt", "past n_input\n");
    here.run("check a.sh --problem p")
        .exits(0)
        .prints("Somma")
        .prints("1.50 s, 64 MiB")
        .prints("1 of 1 case");
    here.write("p/output/output0.txt", "1 2\n3\n");
    here.run_after(":", "check --problem p -- printf '1\\n2 3'").exits(1);
    here.run_after(":", "check --problem p -- printf ' 1  2 \\n3\\n\\n'").exits(0);

    here.write("p/task.yaml", "nome: Somma\ntimeout: 3\nmemlimit: 32\nn_input: 1")
        .write("p/output/output0.txt", "3\n");
    here.run("check a.sh --problem p").exits(1).prints("3 s, 32 MiB");
    here.script("b.sh", &format!("exec < input.txt > output.txt; {SUM}"))
        .run("check b.sh --problem p")
        .exits(0);
    here.edit("p/task.yaml", "timeout", "timelimit")
        .run("check b.sh --problem p")
        .exits(2)
        .says("did you mean `time_limit`");
    here.edit("p/task.yaml", "timelimit", "timeout");
    here.write("p/gen/GEN", "#ST: 40\n1 2\n#ST: 60\n#COPY: big\n").edit(
        "p/task.yaml",
        "n_input: 1",
        "n_input: 2",
    );
    here.run("check b.sh --problem p").exits(1).prints("40/100");
    here.script("p/check/checker", "echo 0.5")
        .run("check b.sh --problem p")
        .exits(1)
        .prints("50/100");
    here.write("p/check/manager", "").run("check a.sh --problem p").exits(2).says("a manager");
}

#[test]
fn flags_cover_the_usual_checkers() {
    let here = Workspace::new();
    here.case("1", "", "Yes\n0.5").script("a.sh", "echo YES 0.5001");
    for (flags, code) in [
        ("--ignore-case", 1),
        ("--tolerance 1e-3", 1),
        ("--ignore-case --compare float", 1),
        ("--ignore-case --tolerance 1e-3", 0),
        ("--ignore-case --tolerance 1e-3 --compare lines", 1),
        ("--ignore-case --compare exact", 2),
    ] {
        here.run(&format!("check a.sh --tests t {flags}")).exits(code);
    }
}

#[test]
fn named_files_replace_the_standard_streams() {
    needs!("gcc");
    let here = Workspace::new();
    let check = |name| {
        here.run(&format!("check {name} --tests t --input-file cow.in --output-file cow.out"))
    };
    here.case("1", "1 2", "3")
        .script("a.sh", "read a b < cow.in; echo $((a + b)) > cow.out; echo noise");
    check("a.sh").exits(0);
    here.script("b.sh", "echo 3");
    check("b.sh").exits(1).prints("--output-file cow.out");
    here.write(
        "c.c",
        format!("int main() {{ symlink({:?}, \"cow.out\"); }}", here.path("t/1.out")),
    );
    check("c.c").exits(1);
    here.run("check a.sh --tests t --input-file ../x").exits(2).says("without a folder");
}

#[test]
fn a_solution_takes_along_the_files_that_it_uses() {
    needs!("g++", "python3", "javac", "node", "go", "rustc");
    let here = Workspace::new();
    for (name, text) in [
        (
            "c/main.cpp",
            "#include <cstdio>\n#include \"seven.h\"\n#include <kit/one>\nint main() { printf(\"%d\", seven() * ONE); }",
        ),
        ("c/seven.h", "int seven();"),
        ("c/seven.cpp", "int seven() { return 7; }"),
        ("py/a.py", "import seven; print(seven.VALUE)"),
        ("py/seven.py", "VALUE = 7"),
        (
            "java/Main.java",
            "class Main { public static void main(String[] a) { System.out.println(Seven.VALUE); } }",
        ),
        ("java/Seven.java", "class Seven { static int VALUE = 7; }"),
        ("js/a.js", "console.log(require('./seven'))"),
        ("js/seven.js", "module.exports = 7"),
        ("go/main.go", "package main\nimport \"fmt\"\nfunc main() { fmt.Println(seven) }"),
        ("go/seven.go", "package main\nconst seven = 7"),
        ("rs/main.rs", "mod seven; fn main() { println!(\"{}\", seven::VALUE) }"),
        ("rs/seven.rs", "pub const VALUE: u8 = 7;"),
    ] {
        here.write(format!("s/{name}"), text);
    }
    here.case("1", "", "7").write("lib/kit/one", "#define ONE 1");
    here.run("check s --tests t --include lib").exits(0).prints("6 solutions on 1 case: 6 AC");
    here.write("s/c/copy.cpp", "#include \"main.cpp\"")
        .run("check s/c/copy.cpp --tests t --include lib")
        .exits(1)
        .prints("CE");
}

#[test]
fn solutions_with_cases_of_their_own_are_not_judged_on_one_anothers() {
    let here = Workspace::new();
    let saved = |answer| {
        format!(r#"{{"name": "Says {answer}", "tests": [{{"input": "", "output": "{answer}"}}]}}"#)
    };
    here.write("w/.cph/.a.sh_0c.prob", saved(1))
        .script("w/a.sh", "echo 1")
        .script("w/b.sh", "echo 2");
    here.run("check w/a.sh w/b.sh").exits(1).prints("1 AC, 1 WA");
    here.run("check w/b.sh --problem w/.cph/.a.sh_0c.prob").exits(1).prints("Says 1");
    here.write("w/.cph/.b.sh_9d.prob", saved(2))
        .run("check w/a.sh w/b.sh")
        .exits(2)
        .says("--problems w");
    here.run("check w/a.sh w/b.sh --problems w").exits(0).prints("on 2 problems: 2 AC");

    for task in ["x", "y"] {
        here.write(format!("c/{task}/test/1.in"), "").write(format!("c/{task}/test/1.out"), "1");
        here.write(format!("c/{task}/a.py"), "print(1)");
    }
    here.run("check c/x/a.py c/y/a.py").exits(2).says("several problems");
    here.run("check c").exits(2).says("c/x, c/y");
}

#[test]
fn a_folder_of_tests_does_not_hide_the_cases_beside_it() {
    let here = Workspace::new();
    here.case("1", "", "1").case("test/1", "", "2");
    here.run("check --problem t -- echo 2").exits(1).prints("1 of 2 cases");
}

#[test]
fn a_c_source_that_defines_what_a_header_declares_is_built_along() {
    needs!("gcc");
    let here = Workspace::new();
    here.copy("packages/icpc-legacy/submissions/accepted/parts", "s").case(
        "1",
        "1 2",
        "MEAN 1.500000",
    );
    here.run("check s --tests t").exits(0).prints("s/start.c");
}

#[test]
fn the_reference_answers_inputs_that_have_no_answers() {
    let here = Workspace::new();
    here.write("t/1.in", "1 2\n").write("t/2.in", "2 2\n").script("sum.sh", SUM);
    here.run("check --tests t -- echo 3").exits(2);
    here.run("check --tests t --reference sum.sh -- echo 3").exits(1).prints("WA on 2: expected 4");
}
