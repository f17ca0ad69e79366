//! Problems described by hardcase.toml.

use std::fs;

use crate::support::{Output, Workspace, column, files_under};

/// A plus B, with a generator and a validator in Python.
fn started() -> Workspace {
    let here = Workspace::with_own_cache();
    here.copy("formats/cd4ecef", ".");
    fs::remove_dir_all(here.path("corpus")).unwrap();
    here
}

fn split_sum() -> Workspace {
    let here = Workspace::new();
    here.copy("problems/split-sum", ".");
    here
}

#[test]
fn init_writes_a_problem_that_verifies_and_never_overwrites() {
    needs!("python3");
    let here = Workspace::new();
    let next = here.run("init sum").exits(0);
    here.paste(next.after("Next:")).exits(0).prints("1 right, 1 wrong");
    here.run("check sum/solutions/accepted --only sample").exits(0).prints("A plus B");
    here.write("sum/inputs/kept.in", "1 1").write("sum/samples/2.txt", "");
    here.run("generate --problem sum")
        .exits(0)
        .prints("A plus B")
        .says("passed over sum/samples/2.txt");
    here.write("sum/input.spec", "mine").run("init sum").exits(2).says("refusing to overwrite");
    assert_eq!(here.read("sum/input.spec"), "mine");
}

#[test]
fn every_command_works_on_a_problem_with_a_checker() {
    needs!("g++", "python3");
    let here = split_sum();
    here.write("random", "a compiled program, not the header <random>").run("verify").exits(0);
    here.run("generate").exits(0).prints("9 cases");
    assert_eq!(here.read("corpus/sample/1.out"), "3 7\n");
    assert_eq!(here.read("corpus/written/least.out"), "1 2\n");
    here.run("validate corpus").exits(0);
    here.write("bad.in", "2\n").run("validate bad.in").exits(1).prints("a sum from 3");
    here.run("solve bad.in").exits(2).says("a sum from 3");
    assert_eq!(here.write("saved.in", "\u{feff}9\r\n").run("solve saved.in").stdout, "1 8\n");
    here.run("check solutions --expect").exits(0);
    here.run("check solutions/wrong_answer/halves.py")
        .exits(1)
        .prints("WA on sample/1: the parts are equal");
    here.run("export --format icpc --out p").exits(0);
    assert!(here.path("p/output_validator/bounds.h").exists());
}

#[test]
fn floats_pass_within_the_tolerance_and_only_with_it() {
    needs!("python3");
    let here = Workspace::new();
    here.copy("problems/mean", "mean").run("verify --problem mean").exits(0);
    here.edit("mean/hardcase.toml", "tolerance = 1e-6", "compare = 'exact'");
    here.run("generate --problem mean").exits(3).says("samples/1.ans disagrees with the reference");
}

#[test]
fn an_icpc_checker_gets_the_output_on_standard_input_and_a_feedback_folder() {
    needs!("python3");
    let here = started();
    here.write(
        "check.py",
        "import sys\nif input().lstrip('+') == open(sys.argv[2]).read().strip(): sys.exit(42)\n\
        open(sys.argv[3] + 'judgemessage.txt', 'w').write('not the sum')\nsys.exit(43)",
    );
    here.edit("hardcase.toml", "validator = \"validate.py\"", "checker = 'check.py'");
    here.run("generate").exits(3).says("the checker `check.py`");
    here.edit("hardcase.toml", "checker = 'check.py'", "checker = 'check.py'\nconvention = 'icpc'");
    here.run("check --only sample -- echo +5").exits(0);
    here.run("check --only sample -- echo 6").exits(1).prints("not the sum");
}

#[test]
fn stress_reports_the_smallest_failure_and_other_commands_say_what_they_lack() {
    needs!("g++", "python3");
    let here = split_sum();
    here.edit("hardcase.toml", "validator =", "# validator =");
    here.run("stress solutions/wrong_answer/halves.py --seed 1 --iterations 150 --skip sample --skip written")
        .exits(1)
        .prints("smallest failing input");
    assert_eq!(here.read("counterexamples/counterexample-01.in").len(), 2);
    here.run("show samples/1.in").exits(2).says("needs a spec");
    here.run("shrink check.cpp samples/1.in").exits(2).says("--spec or --validator");
    here.run("solve --explain samples/1.in").exits(2).says("only on the built-in problem");
}

#[test]
fn a_change_rebuilds_only_the_cases_that_it_affects() {
    needs!("python3");
    let here = started();
    // A generator that never repeats shows each time that it is run.
    here.write(
        "noise.py",
        "import random\nfrom size import MOST\nprint(random.randrange(MOST), 1)",
    )
    .write("size.py", "MOST = 10**15");
    here.write(
        "hardcase.toml",
        here.read("hardcase.toml") + "[[family]]\nname = 'noise'\ngenerator = 'noise.py'\n",
    );
    let generate = |name: &str| {
        here.run("generate").exits(0);
        here.read(format!("corpus/{name}"))
    };
    let noise = generate("tests/noise-01.in");
    here.edit("hardcase.toml", "\"-10\", \"10\"", "\"7\", \"7\"");
    assert_eq!(generate("small/random-01.in"), "7 7\n");
    here.edit("solutions/accepted/sum.py", "a + b", "a + b + (a == 7)");
    assert_eq!(generate("small/random-01.out"), "15\n");
    here.run("check --only random -- echo 15").exits(0);
    assert_eq!(generate("tests/noise-01.in"), noise);
    here.edit("size.py", "15", "14");
    assert_ne!(generate("tests/noise-01.in"), noise);

    here.edit("hardcase.toml", "count = 5", "count = 4").run("generate").exits(0);
    assert!(!here.path("corpus/small/random-05.in").exists());
    here.run("verify").exits(1).prints("tests/noise-01 (--seed 1): the input differs");
}

#[test]
fn a_changed_header_is_noticed() {
    needs!("g++");
    let here = split_sum();
    here.run("check --only written/least -- echo 1 2").exits(0);
    here.edit("include/bounds.h", "LEAST_SUM = 3", "LEAST_SUM = 4");
    here.run("check --only written -- echo 4 6")
        .exits(3)
        .says("written/least")
        .says("a sum from 4");
}

#[test]
fn the_setters_faults_stop_the_run_and_leave_the_last_good_corpus() {
    needs!("python3");
    let here = started();
    here.run("generate").exits(0);
    let good = files_under(&here.path("corpus"));
    for (file, fault, message) in [
        ("generate.py", "print('1  2')", "it is invalid"),
        ("generate.py", "raise SystemExit(4)", "exited with code 4"),
        ("generate.py", "(", "does not compile"),
        ("solutions/accepted/sum.py", "assert input() == '2 3'; print(5)", "AssertionError"),
    ] {
        let original = here.read(file);
        here.write(file, fault)
            .run("generate --seed 8")
            .exits(3)
            .says("small/random-01 (--seed 8)")
            .says(file)
            .says(message);
        here.run("check -- echo 5").exits(3).omits("WA");
        assert!(files_under(&here.path("corpus")) == good);
        here.write(file, original);
    }
}

#[test]
fn a_failing_checker_is_never_a_verdict() {
    needs!("python3");
    let here = started();
    here.edit("hardcase.toml", "# checker = \"check.cpp\"", "checker = 'check.py'");
    for failure in ["sys.exit(3)", "1 / 0", "os.abort()"] {
        here.write(
            "check.py",
            format!("import os, sys\nif open(sys.argv[2]).read() == 'odd\\n': {failure}"),
        );
        here.run("check -- echo odd")
            .exits(3)
            .says("cannot judge echo odd on sample/1: the checker `check.py`")
            .omits("WA");
        here.run("stress --seed 3 -- echo odd").exits(3).says("the saved case sample/1");
        here.run("stress --seed 3 --skip sample -- echo odd").exits(3).says("on this valid input");
    }
}

#[test]
fn a_mistake_in_the_config_is_reported_with_its_line() {
    let here = started();
    let original = here.read("hardcase.toml");
    for (from, to, line, message) in [
        ("time-limit", "time_limit", 3, "did you mean `time-limit`?"),
        ("purpose", "porpose", 15, "did you mean `purpose`?"),
        ("\"1s\"", "\"1\"", 3, "with a unit"),
        ("\"validate.py\"", "\"valid.py\"", 7, "there is no file `valid.py`"),
        ("\"small\"", "\"../small\"", 14, "letters, digits"),
        ("{seed}", "{sead}", 17, "unknown placeholder {sead}"),
        (", \"{seed}\"", "", 18, "would all be the same"),
        ("count = 5", "count = 99999999", 18, "from 1 to 10000"),
        ("count = 5", "count = ", 18, ""),
        ("count = 5", "count = '5'", 18, "a whole number"),
        ("[\"-10\", \"10\", \"{seed}\"]", "'10 {seed}'", 17, "a list, as in"),
        ("version = 1", "version = 2\nlater = true", 1, "reads version 1"),
    ] {
        here.write("hardcase.toml", &original).edit("hardcase.toml", from, to);
        here.run("generate").exits(2).says(&format!("hardcase.toml, line {line}:")).says(message);
    }
    fs::remove_file(here.path("hardcase.toml")).unwrap();
    here.write("empty/notes.md", "").run("generate --problem empty").exits(2).says("hardcase init");
}

#[test]
fn a_solution_in_the_problems_folder_sees_only_the_include_folders() {
    needs!("python3", "gcc");
    let here = started();
    here.edit("hardcase.toml", "# tolerance = 1e-6", "include = ['common']")
        .write("common/five.h", "5");
    let including = |path: &str| {
        format!("#include <stdio.h>\nint main() {{ printf(\"%d\",\n#include \"{path}\"\n); }}")
    };
    here.write("solutions/a.c", including("five.h"))
        .run("check solutions/a.c --only sample")
        .exits(0);
    here.write("solutions/a.c", including("../samples/1.out"))
        .run("check solutions/a.c --only sample")
        .exits(1)
        .prints("CE");
    here.write("solutions/heapq.py", "raise SystemExit(9)")
        .write("solutions/a.py", "import heapq; print(5)");
    here.run("check solutions/a.py --only sample").exits(0);
}

#[test]
fn stored_cases_are_held_to_the_validator_and_the_reference() {
    needs!("python3");
    let here = started();
    here.case("1", "1 x", "1")
        .run("check --tests t -- true")
        .exits(2)
        .says("t/1.in")
        .says("two integers");
    here.case("2", "1 1", "3")
        .run("verify --tests t")
        .exits(1)
        .prints("two integers")
        .prints("2: expected 3, found 2");
    here.run("generate").exits(0);
    here.edit("hardcase.toml", "\"huge\"", "\"vast\"")
        .run("verify --tests corpus")
        .exits(1)
        .prints("no longer makes it");
    here.write("validate.py", "import absent").run("validate t").exits(3).says("crashed");
}

#[test]
fn a_checker_may_quote_a_contestants_stack_trace() {
    needs!("python3");
    let here = started();
    here.edit("hardcase.toml", "# checker = \"check.cpp\"", "checker = 'check.py'");
    here.write("check.py", "import sys\ngot, wanted = (open(name).read() for name in sys.argv[2:])\nsys.exit(got if got != wanted else 0)");
    here.write(
        "a.py",
        "import traceback\ntry: 1 / 0\nexcept Exception: print(traceback.format_exc())",
    );
    here.run("check a.py --only sample").exits(1).prints("WA on sample/1");
}

#[test]
fn an_exact_sample_may_lack_its_final_newline() {
    needs!("python3");
    let here = started();
    here.edit("hardcase.toml", "# tolerance = 1e-6", "compare = 'exact'")
        .write("samples/1.out", "5");
    here.edit("solutions/accepted/sum.py", "a + b", "a + b, end=''")
        .run("check solutions/accepted")
        .exits(0);
}

#[test]
fn a_folder_search_passes_over_the_problems_own_programs() {
    needs!("python3");
    let here = started();
    let found = here.run("check . --only sample --json -").exits(0).json();
    let paths = ["./solutions/accepted/sum.py", "./solutions/wrong_answer/floats.py"];
    assert_eq!(column(&found["solutions"], "path"), paths);
}

#[test]
fn a_generator_may_import_packages_and_a_change_in_one_is_noticed() {
    needs!("python3");
    let here = started();
    here.write("generate.py", "from lib.pairs import pair\nprint(*pair)")
        .write("lib/__init__.py", "FIRST = 4")
        .write("lib/pairs.py", "from . import FIRST, second\npair = FIRST, second.VALUE")
        .write("lib/second.py", "VALUE = 5");
    here.run("check --only random -- echo 9").exits(0);
    here.write("lib/second.py", "VALUE = 6").run("check --only random -- echo 10").exits(0);
}

#[test]
fn the_built_in_problem_never_stands_in_for_the_users_own_in_silence() {
    needs!("python3");
    let here = Workspace::new();
    here.copy("formats/cd4ecef", "sum");
    here.run("generate --problem sum --out made").exits(0);
    here.run("check --tests made --only sample -- echo 5")
        .exits(0)
        .says("were made for \"A plus B\"");
    here.run("check --tests made --only sample --problem sum -- echo 5").exits(0).omits("warning");
    for line in ["validate ../samples", "check accepted --only sample"] {
        let run = Output::of(here.command(line).current_dir(here.path("sum/solutions")));
        run.exits(0).prints("A plus B");
    }
}

#[test]
#[ignore = "slow"]
fn verify_notices_a_written_corpus_that_is_stale_or_damaged() {
    needs!("python3");
    let here = started();
    here.run("generate").exits(0);
    here.run("verify").exits(0).prints("the files in corpus/ match").omits("warning");
    here.edit("hardcase.toml", "count = 5", "count = 6");
    here.run("verify").exits(0).says("corpus/ holds other cases");
    here.run("verify --tests corpus").exits(1).prints("small/random-06: it is missing");
    here.write("corpus/small/random-01.out", "99\n");
    here.run("verify").exits(1).prints("corpus/small/random-01.out does not match");
}

#[test]
fn verify_tries_nonsense_on_the_checker() {
    needs!("python3");
    let here = started();
    here.edit("hardcase.toml", "# checker = \"check.cpp\"", "checker = 'check.py'");
    let verify = |checker: &str| here.write("check.py", checker).run("verify --only sample");
    verify("pass").says("the checker accepts nonsense");
    verify("print('WA')").exits(3).says("printed \"WA\" but exited with 0");
    verify("import sys; int(open(sys.argv[2]).read())").says("would stop the run");
    verify("import sys; sys.exit(open(sys.argv[2]).read() != '5\\n')").omits("nonsense");
}

#[test]
fn a_generator_is_told_which_files_go_with_it() {
    needs!("python3");
    let here = started();
    here.write("words.txt", "1 2\n").write("generate.py", "print(open('words.txt').read())");
    here.run("generate").exits(3).says("it runs in an empty folder");
}

#[test]
fn a_broken_family_does_not_stop_the_others() {
    needs!("python3");
    let here = started();
    here.edit("hardcase.toml", "\"900000000000000000\"", "\"oops\"");
    here.run("check solutions/accepted").exits(3).says("max/huge-01");
    here.run("check solutions/accepted --skip huge").exits(0).prints("6 of 6");
}

#[test]
fn verbose_logs_each_program_that_is_built_or_run() {
    needs!("python3");
    let here = started();
    let line = "check solutions/wrong_answer --only random-01";
    let run = here.run(&format!("{line} --verbose")).exits(0);
    for program in [
        "generate.py",
        "validate.py",
        "solutions/accepted/sum.py",
        "solutions/wrong_answer/floats.py",
    ] {
        for verb in ["built", "ran"] {
            assert!(
                run.stderr.contains(&format!("verbose: {verb} {program}: exited")),
                "{}",
                run.stderr
            );
        }
    }
    here.run(line).exits(0).omits("verbose");
    here.run("--verbose solve samples/1.in").says("ran solutions/accepted/sum.py");
}
