//! A failure's message shows its cause.

use crate::support::{Workspace, assert_holds};

#[test]
fn javascript_shows_its_error_and_the_users_frame() {
    needs!("node");
    let here = Workspace::new();
    here.case("1", "", "7")
        .write("a.js", "function first(list) { return list.length; }\nfirst(null);");
    here.run("check --tests t a.js")
        .exits(1)
        .prints("TypeError")
        .prints("at first")
        .omits("node:internal");
    here.write(
        "a.js",
        "require('fs').readFile('input.txt', (error, text) => console.log(text.length));",
    );
    assert_holds(&here.judge("a.js")["cases"][0]["cause"], "local input file");
}

#[test]
fn each_row_has_a_reason_and_unlike_failures_are_explained_first() {
    needs!("python3");
    let here = Workspace::new();
    here.case("1", "1", "1").case("2", "2", "4");
    for name in ["a", "b", "c"] {
        here.write(format!("s/{name}.py"), "print(0)");
    }
    here.write("s/d.py", "(")
        .write("s/e.py", "open('input.txt')")
        .write("s/f.py", "print(input())");
    let run = here.run("check s --tests t").exits(1).omits("== s/b.py");
    let run =
        ["a", "d", "e", "f"].iter().fold(run, |run, name| run.prints(&format!("== s/{name}.py")));
    let row = |name: &str| run.stdout.lines().rfind(|line| line.contains(name)).unwrap();
    assert!(
        row("s/c.py").ends_with("expected 1, found 0")
            && row("s/e.py").ends_with("local input file")
    );
}

#[test]
fn slow_cpython_is_told_of_pypy() {
    needs!("python3");
    let here = Workspace::new();
    here.case("1", "", "7").write("a.py", "while True: pass");
    assert_holds(&here.judge("a.py --time-limit 200ms -j1")["cases"][0]["cause"], "PyPy");
}

#[test]
fn a_long_standard_error_is_cut_between_characters() {
    needs!("python3");
    let here = Workspace::new();
    here.case("1", "", "7");
    for padding in 0..3 {
        here.write(
            "a.py",
            format!("import sys; sys.exit('x' * {padding} + '한😀' * 9000 + 'x' * {padding})"),
        );
        here.run("check --tests t a.py").exits(1).prints("한😀").omits("\\x");
    }
}

#[test]
fn a_validator_in_an_unknown_language_or_given_crlf_says_so() {
    let here = Workspace::new();
    here.sum_problem("validator = 'v.ctd'").write("v.ctd", "INT(1, 9) NEWLINE");
    here.run("generate").exits(3).says(".ctd file is not supported").omits("--language");
    here.sum_problem("validator = 'v.sh'").script("v.sh", "exit 1").write("a.in", "1 2\r\n");
    here.run("validate a.in").exits(1).prints("CRLF");
}

#[test]
fn junit_suites_have_a_time() {
    let here = Workspace::new();
    let xml = here.case("1", "", "7").run("check --tests t --junit - -- echo 7").stdout;
    let xml = roxmltree::Document::parse(&xml).unwrap();
    let suite = xml.descendants().find(|node| node.has_tag_name("testsuite")).unwrap();
    assert!(suite.attribute("time").unwrap().parse::<f64>().unwrap() < 5.0);
}

#[test]
fn an_output_file_a_second_answer_and_a_checkers_printed_words_are_named() {
    needs!("gcc");
    let here = Workspace::new();
    here.write(
        "a.c",
        "#include <stdio.h>\nint main() { getchar(); fputs(\"3\", fopen(\"output.txt\", \"w\")); }",
    );
    here.case("1", "1 2", "4").write("t/1.ans", "3\n");
    here.run("check --tests t a.c")
        .exits(1)
        .prints("it writes to a file")
        .says("differs from its .ans");
    here.script("talks.sh", "echo too small; exit 1");
    here.run("check --tests t a.c --checker talks.sh").exits(1).prints("too small");
}

#[test]
fn the_librarys_own_bounds_check_is_quoted() {
    needs!("g++");
    let here = Workspace::new();
    here.case("1", "", "0").write(
        "a.cpp",
        "#include <vector>\nint main(int n, char **) {\nstd::vector<int> v(1);\nreturn v[n];\n}",
    );
    here.run("check --tests t a.cpp --sanitize")
        .exits(1)
        .prints("assertion '__n < this->size()' failed");
}
