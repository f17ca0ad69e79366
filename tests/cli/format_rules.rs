//! The finer rules of other tools' formats, as their own sources have them.

use std::io::Write;

use serde_json::Value;

use crate::support::{Workspace, column};

const CURRENT: &str = "problem_format_version: 2025-09\n";

/// An ICPC package with a stated limit, whose answer to each of `cases` is its position from 1.
fn package(settings: &str, cases: &[&str]) -> Workspace {
    let here = Workspace::new();
    here.write("p/problem.yaml", settings).write("p/.timelimit", "5");
    for (number, name) in (1..).zip(cases) {
        for kind in ["in", "ans"] {
            here.write(format!("p/data/secret/{name}.{kind}"), format!("{number}\n"));
        }
    }
    here
}

fn judged(here: &Workspace, arguments: &str) -> Value {
    here.run(&format!("check --problem p --json - {arguments}")).json()["solutions"][0].take()
}

#[test]
fn only_an_included_file_with_the_main_name_is_a_driver() {
    needs!("python3");
    let here = package(CURRENT, &["1"]);
    here.write("p/include/python3/helper.py", "print(1)").write("a.py", "1 / 0");
    assert_eq!(judged(&here, "a.py")["verdict"], "RE");
    assert_eq!(judged(here.write("a.py", "import helper"), "a.py")["verdict"], "AC");
    here.write("p/include/python3/__main__.py", "print(2)");
    assert_eq!(judged(&here, "a.py")["verdict"], "WA");
}

#[test]
fn data_files_are_in_the_working_folder() {
    needs!("python3");
    let here = package(CURRENT, &["1"]);
    here.write("p/include/python3/words.txt", "1");
    here.write("p/submissions/accepted/a.py", "print(open('words.txt').read())");
    here.write("p/submissions/accepted/b/__main__.py", "print(open('own/table').read())");
    here.write("p/submissions/accepted/b/own/table", "1");
    here.write("p/input_validators/v/__main__.py", "exit(int(open('code.txt').read()))");
    here.write("p/input_validators/v/code.txt", "42");
    here.run("verify --problem p").exits(0).prints("2 right").prints("ok   every input is valid");
}

#[test]
fn a_language_with_a_library_has_its_own_included_files() {
    needs!("python3");
    let here = package(CURRENT, &["1"]);
    here.write("p/include/python3/kit.py", "VALUE = 1")
        .write("p/include/python3numpy/kit.py", "VALUE = 2");
    here.write("a.py", "import kit; print(kit.VALUE)");
    assert_eq!(judged(&here, "a.py")["verdict"], "AC");
    here.write("a.py", "import kit; print(kit.VALUE)\ndef unused():\n    import numpy");
    assert_eq!(judged(&here, "a.py")["verdict"], "WA");
}

#[test]
fn a_folder_submission_is_held_to_the_rules_of_a_file() {
    needs!("python3", "pypy3");
    let here = package(&format!("{CURRENT}limits: {{code: 1}}"), &["1"]);
    let folder = "p/submissions/accepted/a";
    here.write(format!("{folder}/__main__.py"), "print(1)");
    assert_eq!(judged(&here, folder)["language"], "PyPy");
    here.write(format!("{folder}/more.py"), "import numpy");
    assert_eq!(judged(&here, folder)["language"], "Python");
    here.write(format!("{folder}/more.py"), "#".repeat(1020));
    assert_eq!(judged(&here, folder)["verdict"], "CE");
}

#[test]
fn legacy_grading_in_problem_yaml_holds_for_every_group() {
    let settings = "type: scoring\ngrading: {on_reject: continue, accept_score: 25, range: 0 100}";
    let here = package(settings, &["1", "2", "3", "4"]);
    let result = judged(here.script("a.sh", "read n; [ $n = 1 ] || echo $n"), "a.sh");
    assert_eq!([&result["score"], &result["max_score"]], [75, 100]);
}

#[test]
fn a_group_that_a_slow_submission_must_pass_counts_for_the_derived_limit() {
    needs!("python3");
    let here = package(CURRENT, &["easy/1", "hard/1"]);
    std::fs::remove_file(here.path("p/.timelimit")).unwrap();
    here.write("p/submissions/accepted/a.c", "int main() { putchar(getchar()); }");
    let slow =
        "import time\nn = input()\nwhile n == '2' or time.process_time() < 0.6: pass\nprint(n)";
    here.write("p/submissions/time_limit_exceeded/b.py", slow);
    here.write(
        "p/submissions/submissions.yaml",
        "time_limit_exceeded/b.py: {secret/easy: {permitted: [AC]}}",
    );
    assert!(judged(&here, "-- cat")["time_limit_ms"].as_u64().unwrap() >= 2000);
}

#[cfg(target_os = "linux")]
#[test]
fn a_checker_gets_the_memory_that_the_package_grants() {
    needs!("gcc");
    let here = package(CURRENT, &["1"]);
    let hungry = "#include <stdlib.h>\nint main() { long size = 2200L << 20; volatile char *p = malloc(size); \
        for (long at = 0; at < size; at += 4096) p[at] = 1; return 42; }";
    here.write("p/output_validator/check.c", hungry);
    here.write("p/problem.yaml", format!("{CURRENT}limits: {{validation_memory: 4096}}"));
    here.run("check --problem p -- cat").exits(0);
}

#[test]
fn declared_scores_take_ranges_and_globs_and_no_group_passes_its_most() {
    let here = package(&format!("{CURRENT}type: scoring"), &["a/1", "b/1"]);
    for group in ["a", "b"] {
        here.write(format!("p/data/secret/{group}/test_group.yaml"), "max_score: 50");
    }
    here.write("p/submissions/accepted/a.c", "int main() { putchar(getchar()); }");
    let declare = |rule: &str| {
        here.write("p/submissions/submissions.yaml", format!("accepted/a.c: {rule}"))
            .run("verify --problem p")
    };
    declare("{score: [80, 100]}").exits(0);
    declare("{secret/*: {score: 50}}").exits(0);
    declare("{secret/*: {score: 40}}").exits(1).prints("scores 50 on a, not 40");
    here.write("p/data/secret/b/test_group.yaml", "max_score: 70");
    here.run("check --problem p -- cat").exits(3).says("120");
}

#[test]
fn a_declared_message_is_found_however_far_in_it_stands() {
    needs!("python3");
    let here = package(CURRENT, &["1"]);
    let checker = "import sys\nif input() == '1': exit(42)\n\
        open(sys.argv[3] + '/judgemessage.txt', 'w').write('x' * 900 + '\\n' * 50 + 'too large'); exit(43)";
    here.write("p/output_validator/check.py", checker)
        .write("p/submissions/wrong_answer/a.py", "print(2)");
    for (message, code) in [("too large", 0), ("too small", 1)] {
        here.write(
            "p/submissions/submissions.yaml",
            format!("wrong_answer/a.py: {{message: {message}}}"),
        );
        here.run("verify --problem p").exits(code);
    }
}

#[test]
fn the_feedback_folder_is_kept_whole_between_passes() {
    let here = package(&format!("{CURRENT}type: multi-pass"), &["1"]);
    here.script(
        "p/output_validator/run",
        "[ \"$(cat \"$1\")\" = again ] && { [ -f \"$3/deep/state\" ] && exit 42; exit 43; }\n\
         mkdir \"$3/deep\"; touch \"$3/deep/state\"; echo again > \"$3/nextpass.in\"; exit 42",
    );
    here.run("check --problem p -- cat").exits(0);
}

#[test]
fn a_constant_keeps_all_its_digits_also_when_exported() {
    needs!("python3");
    let here =
        package(&format!("{CURRENT}constants: {{big: 1000000000000000000000000000001}}"), &["1"]);
    here.write("p/submissions/accepted/a.py", "print({{big}} - 10**30)");
    here.run("verify --problem p").exits(0);
    here.run("export --problem p --format icpc --out q").exits(0);
    assert!(here.read("q/problem.yaml").contains("1000000000000000000000000000001"));
    here.run("verify --problem q").exits(0).prints("1 right");
}

#[test]
fn domjudges_own_export_is_judged_by_the_validator_that_it_bundles() {
    let here = package("validation: custom", &["1"]);
    here.write("p/domjudge-problem.ini", "timelimit='5'\nspecial_compare='echo_cmp'\n");
    here.script("p/output_validators/echo_cmp/run", "grep -q odd && exit 42; exit 43");
    here.run("check --problem p -- echo odd").exits(0);
    here.run("check --problem p -- cat").exits(1);
}

#[test]
fn an_error_of_just_the_tolerance_gets_one_verdict_under_either_flag() {
    let verdicts = ["float_tolerance", "float_absolute_tolerance"].map(|flag| {
        let here = package(&format!("validator_flags: {flag} 1e-6"), &["1"]);
        here.write("p/data/secret/1.ans", "0.500000\n");
        ["0.5000009", "0.500001", "0.5000011"]
            .map(|output| judged(&here, &format!("-- echo {output}"))["verdict"].take())
    });
    assert_eq!(verdicts[0], verdicts[1]);
    assert_eq!([&verdicts[0][0], &verdicts[0][2]], ["AC", "WA"]);
}

#[test]
fn testcase_ac_tells_a_tab_from_a_space() {
    let here = Workspace::new();
    here.write("p/metadata.yaml", "title: Two\ntimeLimitMs: 1000\nmemoryLimitMb: 64")
        .write("p/correct_a.c", "int main() { puts(\"1 2\"); }");
    here.write("p/sample_1.in", "\n").write("p/sample_1.out", "1 2\n");
    here.script("a.sh", "echo '1 2 '").run("check a.sh --problem p").exits(0);
    here.script("a.sh", "printf '1\\t2\\n'").run("check a.sh --problem p").exits(1);
}

#[test]
fn testlibs_partial_credit_may_follow_other_text() {
    let here = Workspace::new();
    here.write("inputs/a/1.in", "1\n").write("inputs/a/1.out", "1\n");
    here.write(
        "hardcase.toml",
        "name = 'A'\nchecker = 'c.sh'\ngroup = [{name = 'a', points = 10, scoring = 'sum'}]",
    );
    here.script("c.sh", "echo reading >&2; echo 'partially correct (50) half' >&2; exit 100");
    let report = here.run("check --json - -- cat").exits(1).json();
    assert_eq!(column(&report["solutions"], "score"), ["5"]);
}

#[test]
fn polygons_rarer_parts_are_honoured_or_refused_by_name() {
    needs!("gcc");
    let polygon = |from: &str, to: &str| {
        let here = Workspace::new();
        here.copy("packages/polygon", "p").edit("p/problem.xml", from, to);
        here
    };
    let scorer = "<scorer><source path=\"files/check.c\" type=\"c.gcc\"/></scorer><validators>";
    polygon("<validators>", scorer).run("check --problem p -- cat").exits(2).says("scorer");
    let runs = "<interactor><source path=\"files/check.c\" type=\"c.gcc\"/><runs><run>2</run></runs></interactor><validators>";
    polygon("<validators>", runs).run("check --problem p -- cat").exits(2).says("runs");

    let here = polygon("twice 2000000000", "twice #5 6");
    here.write("p/files/twice.c", "int main(int n, char **a) { if (n == 3 && a[1][0] != '#') freopen(\"3\", \"w\", stdout); printf(\"%d 1\\n\", n); }");
    here.edit("p/files/twice.c", "int main", "#include <stdio.h>\nint main");
    here.run("check --problem p --only 02 -- echo 4").exits(0);
}

#[test]
fn a_zip_of_another_method_is_not_called_damaged() {
    let here = Workspace::new();
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    zip.start_file("1.in", stored).unwrap();
    zip.write_all(b"1").unwrap();
    let mut bytes = zip.finish().unwrap().into_inner();
    let directory = bytes.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    // The method's number, in the file's header and in the directory.
    (bytes[8], bytes[directory + 10]) = (12, 12);
    here.write("p.zip", bytes)
        .run("check --problem p.zip -- cat")
        .exits(2)
        .says("bzip2")
        .omits("damaged");
}
