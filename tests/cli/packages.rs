//! Other tools' packages, opened as they are.

use std::io::Write;

use zip::write::SimpleFileOptions;

use crate::support::{Output, Workspace, column, files_under};

fn with(package: &str) -> Workspace {
    let here = Workspace::new();
    here.copy(&format!("packages/{package}"), "p");
    here
}

fn write_zip(here: &Workspace, name: &str, fill: impl FnOnce(&mut zip::ZipWriter<std::fs::File>)) {
    let mut zip = zip::ZipWriter::new(std::fs::File::create(here.path(name)).unwrap());
    fill(&mut zip);
    zip.finish().unwrap();
}

/// Each known submission's verdict, sorted.
fn verdicts(here: &Workspace, problem: &str) -> Vec<String> {
    let report = here.run(&format!("check --problems {problem} --json -")).exits(0).json();
    let mut all = column(&report["solutions"], "verdict");
    all.sort();
    all
}

#[test]
fn a_legacy_package_brings_its_rules_and_is_left_untouched() {
    needs!("gcc", "cc");
    let here = with("icpc-legacy");
    let before = files_under(&here.path("p"));
    here.run("verify --problem p")
        .exits(0)
        .prints("Mean of Two:")
        .prints("2 right, 1 wrong, and 1 more not run")
        .prints("layout.ctd was not run")
        .prints("ok   every input is valid")
        .says("the time limit is derived")
        .says("times 3");
    let report = here.run("check p/submissions/wrong_answer/relative.c --json -").exits(1).json();
    let solution = &report["solutions"][0];
    assert_eq!(column(&solution["cases"], "name"), ["sample/1", "secret/10", "secret/2"]);
    assert_eq!(column(&solution["cases"], "verdict"), ["AC", "WA", "AC"]);
    assert_eq!(
        (&solution["problem"], &solution["memory_limit_kib"]),
        (&"Mean of Two".into(), &(256 * 1024).into())
    );
    assert_eq!(before, files_under(&here.path("p")));

    here.copy("packages/icpc-legacy/submissions/accepted/rough.c", "a.c");
    here.run("check a.c --tests p/data/secret").exits(0).prints("Mean of Two");
    here.run("check a.c --problem p --compare tokens").exits(1);
    here.write("p/data/secret/2.in", "-1 2\n")
        .run("verify --problem p")
        .exits(1)
        .prints("secret/2: the validator");
    here.run("check a.c --problem p").exits(0);
}

#[test]
fn a_spec_gives_an_old_package_new_cases_and_shrinking() {
    needs!("gcc", "cc");
    let here = with("icpc-legacy");
    here.write("in.spec", "a b; 0 <= a, b <= 4e9").write("p/.timelimit", "2\n");
    let wrong = "p/submissions/wrong_answer/relative.c --spec in.spec";
    here.run(&format!("check {wrong} --only edge/least")).exits(0);
    here.run(&format!("check {wrong} --only max/greatest")).exits(1);
    here.run(&format!("stress {wrong} --seed 1"))
        .exits(1)
        .prints("WA on counterexample-01")
        .says("layout.ctd is not run");
}

#[test]
fn domjudges_time_limit_is_read_however_it_was_saved() {
    needs!("gcc");
    let here = with("icpc-legacy");
    let check = "check p/submissions/accepted/rough.c --json -";
    here.write("p/domjudge-problem.ini", "\u{feff}timelimit = '2.5'\r\n");
    assert_eq!(here.run(check).omits("derived").json()["solutions"][0]["time_limit_ms"], 2500);
    here.write("p/.timelimit", "4\n").run(check).exits(2).says(".timelimit says 4 s");
}

#[test]
fn a_current_package_has_a_checker_a_grader_constants_and_expectations() {
    needs!("gcc");
    let here = with("icpc-2025");
    here.run("verify --problem p").exits(0).prints("Two Parts:").prints("right on 2 examples");
    here.run("check p/submissions/wrong_answer/least.c")
        .exits(1)
        .prints("WA on secret/wide: no such parts")
        .prints("Both parts must be");
    here.write("a.rs", "fn main() {}")
        .run("check a.rs --problem p")
        .exits(1)
        .prints("allows only c, cpp");
    here.edit("p/submissions/submissions.yaml", "even,odd", "even,wide")
        .write("p/data/invalid_input/one.in", "2\n");
    here.run("verify --problem p")
        .exits(1)
        .prints("1 AC, 1 WA on secret/{even,wide}")
        .prints("invalid_input/one is accepted");
}

#[test]
fn a_case_may_give_its_solution_arguments_and_files() {
    let here = Workspace::new();
    here.write("p/problem.yaml", "problem_format_version: 2023-07-draft\nlimits: {time_limit: 5}");
    here.write("p/data/secret/1.in", "")
        .write("p/data/secret/1.ans", "7 x y")
        .write("p/data/secret/1.yaml", "args: [7]");
    here.write("p/data/secret/1.files/deep/note", "x y\n")
        .script("a.sh", "read line < deep/note; echo $1 $line");
    here.run("check a.sh --problem p").exits(0);
    here.run("export --problem p --format icpc --out out").exits(2).says("arguments or files");
}

#[test]
fn what_would_change_a_verdict_is_refused_by_name() {
    for (package, file, text, named) in [
        ("icpc-legacy", "problem.yaml", "type: submit-answer", "type: submit-answer"),
        ("icpc-legacy", "problem.yaml", "problem_format_version: 2031-01", "2031-01"),
        ("icpc-legacy", "problem.yaml", "validator_flags: fuzzy", "`fuzzy`"),
        (
            "icpc-legacy",
            "problem.yaml",
            "validator_flag: case_sensitive",
            "did you mean `validator_flags`",
        ),
        ("icpc-legacy", "problem.yaml", "validation: custom", "holds no program"),
        (
            "icpc-legacy",
            "problem.yaml",
            "limits: {memory: much}",
            "`limits.memory`: expected a number",
        ),
        ("icpc-legacy", "problem.yaml", "name: [", "problem.yaml"),
        ("icpc-legacy", "domjudge-problem.ini", "special_compare = fuzzy", "special_compare"),
        ("icpc-legacy", "data/secret/3.in", "", "lacks p/data/secret/3.ans"),
        ("icpc-2025", "static_validator/check.py", "", "a static validator"),
        ("polygon", "problem.xml", "<problem><judging", "problem.xml"),
        ("testcase-ac/boj/1000", "metadata.yaml", "isSpecialJudge: true", "no checker.cpp"),
    ] {
        let here = with(package);
        here.write(format!("p/{file}"), text).run("check --problem p -- true").exits(2).says(named);
    }
}

#[test]
fn a_polygon_package_regenerates_and_a_full_one_is_judged_on_its_files() {
    needs!("gcc");
    let here = with("polygon");
    here.write("p/tests/01", "1 2\r\n")
        .run("verify --problem p")
        .exits(0)
        .prints("1 right, 1 wrong");
    here.run("generate --problem p").exits(0);
    assert_eq!(
        ["sample/01.in", "secret/02.out", "secret/03.in"]
            .map(|name| here.read(format!("corpus/{name}"))),
        ["1 2\n", "4000000000\n", "7 7\n"]
    );
    here.run("stress p/solutions/narrow.c --seed 1").exits(1).prints("WA on counterexample");
    here.write("p/tests/02", "5 6\r\n")
        .write("p/tests/02.a", "11\r\n")
        .run("check p/solutions/narrow.c")
        .exits(0);
    here.edit("p/problem.xml", "output-file=\"\"", "output-file=\"sum.out\"");
    here.run("check p/solutions/sum.c").exits(1).prints("named files");
}

#[test]
fn library_checker_regenerates_to_its_hashes() {
    needs!("g++");
    let here = with("library-checker");
    let verify = "verify --problem p/math/sum";
    here.run(verify)
        .exits(0)
        .prints("ok   3 cases match the package's hashes")
        .prints("2 right, 1 wrong");
    here.edit("p/math/sum/info.toml", "4_000", "5_000")
        .run(verify)
        .exits(1)
        .prints("secret/random_00: it differs");
}

#[test]
fn testcase_ac_goes_by_the_names_of_its_files() {
    needs!("g++", "gcc");
    let here = with("testcase-ac");
    here.run("verify --problem p/boj/1000").exits(0).prints("103 cases").prints("1 right, 1 wrong");
    here.script("a.sh", "read a b; echo \" $((a + b))\"")
        .run("check a.sh --problem p/boj/1000 --fail-fast")
        .exits(1)
        .prints("found 1 space");
}

#[test]
fn a_checker_of_testcase_ac_sees_no_white_space_at_the_ends_of_lines() {
    needs!("g++", "gcc", "c++");
    let here = with("testcase-ac");
    let checker = r#"#include <stdio.h>
        #include <string.h>
        bool is_right(const char *path) {
            char text[99] = "";
            fread(text, 1, 98, fopen(path, "r"));
            return !strcmp(text, "\n a\n\nb");
        }
        int main(int, char **files) { return !is_right(files[3]) ? 3 : !is_right(files[2]); }"#;
    here.write("q/checker.cpp", checker)
        .copy("packages/testcase-ac/boj/1000/metadata.yaml", "q/metadata.yaml")
        .write("q/sample_1.in", "1\n")
        .write("q/sample_1.out", "\n a \n\nb\n")
        .write("q/additional_1.in", "2\n")
        .write(
            "q/correct.c",
            r#"int puts(const char *); int main() { return !puts(" \n a\t\r\n \nb \n\n "); }"#,
        )
        .write(
            "q/rejected.c",
            r#"int puts(const char *); int main() { return !puts("\na\n\nb"); }"#,
        );
    here.run("export --problem q --format icpc --out again.zip").exits(0);
    for problem in ["q", "again.zip"] {
        assert_eq!(verdicts(&here, problem), ["AC", "WA"], "{problem}");
    }
}

#[test]
fn what_is_exported_opens_again_with_the_same_verdicts() {
    needs!("gcc", "g++", "cc", "c++");
    for (package, format) in [
        ("icpc-legacy", "icpc"),
        ("icpc-2025", "icpc"),
        ("polygon", "icpc-legacy"),
        ("library-checker", "icpc"),
    ] {
        let here = with(package);
        let problem = if package == "library-checker" { "p/math/sum" } else { "p" };
        here.run(&format!("export --problem {problem} --format {format} --out again.zip")).exits(0);
        assert_eq!(verdicts(&here, problem), verdicts(&here, "again.zip"), "{package}");
        here.run("validate --problem again.zip -").exits(1);
    }
}

#[test]
fn a_zip_opens_from_its_top_folder_and_stays_inside_it() {
    needs!("gcc");
    let here = with("polygon");
    let options = SimpleFileOptions::default();
    write_zip(&here, "sum-1$linux.zip", |zip| {
        for (name, bytes) in files_under(&here.path("p")) {
            zip.start_file(format!("top/{}", name.display()), options).unwrap();
            zip.write_all(&bytes).unwrap();
        }
    });
    here.run("check p/solutions/sum.c --problem sum-1$linux.zip").exits(0).prints("Polygon Sum");

    write_zip(&here, "up.zip", |zip| zip.start_file("a/../../escaped", options).unwrap());
    write_zip(&here, "link.zip", |zip| zip.add_symlink("1.in", "../../outside", options).unwrap());
    write_zip(&here, "many.zip", |zip| {
        (0..100_001).for_each(|number| zip.add_directory(number.to_string(), options).unwrap())
    });
    here.write("cut.zip", "PK");
    for (name, why) in [
        ("up", "outside its folder"),
        ("link", "leads out"),
        ("many", "limit of 100000"),
        ("cut", "not a zip"),
    ] {
        here.run(&format!("check --problem {name}.zip -- true")).exits(2).says(why);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_package_reaches_nothing_outside_itself() {
    needs!("gcc", "cc");
    let here = with("icpc-legacy");
    let (private, planted) = (here.path("private"), here.path("planted"));
    here.write("private", "secret words").write("p/.timelimit", "2");
    here.script(
        "p/input_validators/range/build",
        &format!("touch {}; cat {}; exit 1", planted.display(), private.display()),
    );
    here.write("p/input_validators/nosy.c", format!("#include \"{}\"", private.display()));
    here.run("verify --problem p")
        .exits(1)
        .prints("FAIL some validators do not build")
        .omits("secret words");
    assert!(!planted.exists());
    std::os::unix::fs::symlink(&private, here.path("p/data/secret/link.in")).unwrap();
    here.run("verify --problem p").exits(2).says("link.in leads out of its package");
}

#[test]
fn the_nearest_problem_is_found_from_below() {
    needs!("gcc");
    let here = with("polygon");
    Output::of(here.command("check sum.c").current_dir(here.path("p/solutions")))
        .exits(0)
        .prints("Polygon Sum");
    here.copy("packages/polygon", "q")
        .run("check p/solutions q/solutions")
        .exits(2)
        .says("--problems");
    here.run("check p/solutions --problem .").exits(2).says("holds problems");
}

#[test]
fn a_new_input_that_a_packages_checker_cannot_cope_with_is_left_out() {
    let here = Workspace::new();
    here.write("p/problem.yaml", "validation: custom")
        .write("p/.timelimit", "5")
        .write("in.spec", "n; 0 <= n <= 3");
    here.write("p/data/secret/1.in", "1\n")
        .write("p/data/secret/1.ans", "1\n")
        .script("p/submissions/accepted/a.sh", "read n; echo $n");
    here.script("p/output_validators/v/run", r#"read n < "$1"; [ $n != 0 ] && exit 42"#);
    let run =
        here.run("generate --problem p --spec in.spec --reference p/submissions/accepted/a.sh");
    run.exits(0).says("left out").prints("Wrote 3 cases");
}

/// A package whose one case asks for 1, with an accepted shell script.
fn plain_package(settings: &str) -> Workspace {
    let here = Workspace::new();
    here.write("p/problem.yaml", settings).write("p/.timelimit", "5");
    here.write("p/data/secret/1.in", "1\n").write("p/data/secret/1.ans", "1\n");
    here.script("p/submissions/accepted/a.sh", "echo 1");
    here
}

#[test]
fn a_packages_cases_are_not_judged_without_its_rules() {
    let here = plain_package("name: Near\nvalidator_flags: float_tolerance 0.1");
    write_zip(&here, "p.zip", |zip| {
        zip.start_file("README", SimpleFileOptions::default()).unwrap();
        for (name, bytes) in files_under(&here.path("p")) {
            zip.start_file(format!("near/{}", name.display()), SimpleFileOptions::default())
                .unwrap();
            zip.write_all(&bytes).unwrap();
        }
    });
    here.script("a.sh", "echo 1.01").run("export --problem p --format icpc --out q.zip").exits(0);
    for flags in ["--tests q.zip", "--problem p.zip", "--problem p --tests p/data"] {
        here.run(&format!("check a.sh {flags}")).exits(0).prints("Near").omits("rules of");
    }
    here.run("check a.sh --problem p/data").exits(2).says("give --problem p --tests p/data");
    let report = here.run("check --problems p.zip --json -").exits(0).json();
    assert_eq!(column(&report["solutions"], "path"), ["p.zip/near/accepted/a.sh"]);
}

#[test]
fn a_flag_that_loosens_the_comparison_keeps_a_groups_own_tolerance() {
    let here = plain_package("validator_flags: case_sensitive");
    here.write("p/data/sample/testdata.yaml", "output_validator_flags: float_tolerance 0.1");
    here.write("p/data/sample/1.in", "").write("p/data/sample/1.ans", "yes 1");
    here.script("a.sh", "echo YES 1.01");
    here.run("check a.sh --problem p --only sample").exits(1);
    here.run("check a.sh --problem p --only sample --ignore-case").exits(0);
}

#[test]
fn what_a_package_has_to_no_effect_is_pointed_out() {
    let rules = "submissions/submissions.yaml";
    for (file, text, code, said) in [
        ("submissions/acepted/b.py", "", 0, "did you mean `accepted`"),
        (rules, "accepted/b.sh: {permitted: [WA]}", 0, "no submission has such a name"),
        (rules, "accepted: {secrte: {permitted: [WA]}}", 0, "no group or case has such a name"),
        (rules, "accepted: {secret: {permited: [WA]}}", 2, "did you mean `permitted`"),
        (rules, "accepted: {permited: [WA]}", 2, "did you mean `permitted`"),
        (
            "data/testdata.yaml",
            "input_validator_args: {size: [1]}",
            0,
            "no validator is called `size`",
        ),
        ("data/4.in", "", 0, "passed over p/data/4.in"),
        ("data/extra/4.in", "", 0, "passed over p/data/extra"),
        ("data/secret/4.ans", "", 0, "no .in file goes with it"),
    ] {
        let here = plain_package("");
        here.write(format!("p/{file}"), text)
            .run("check --problem p -- echo 1")
            .exits(code)
            .says(said);
    }
    let here = with("library-checker");
    here.edit("p/math/sum/info.toml", "[[tests]]", "[[test]]");
    here.run("validate --problem p/math/sum missing").says("no [[tests]] of info.toml makes");
}

#[test]
fn every_command_that_expects_verdicts_holds_a_submission_to_its_clauses() {
    let here = plain_package("problem_format_version: 2025-09");
    here.write("p/data/sample/1.in", "0\n").write("p/data/sample/1.ans", "0\n");
    here.script("p/submissions/accepted/a.sh", "read n; echo $n")
        .script("p/submissions/wrong_answer/b.sh", "echo 7");
    here.run("check --problems p").exits(0);
    here.write("p/submissions/submissions.yaml", "wrong_answer/b.sh: {secret: {permitted: [AC]}}");
    for line in [
        "check --problems p",
        "check p/submissions/wrong_answer/b.sh --expect --fail-fast",
        "verify --problem p",
    ] {
        here.run(line).exits(1).prints("gets 1 WA on secret");
    }
}

#[test]
fn an_audit_claims_nothing_of_programs_that_did_not_run() {
    needs!("python3");
    let here = plain_package("");
    here.write("p/input_validators/old.py", "#!/usr/bin/env python2\nprint 1");
    here.run("verify --problem p").exits(0).prints("old.py was not run");
    here.write("p/submissions/accepted/a.py", "print(1)");
    here.write("p/data/secret/1.ans", "2\n").write("s/accepted/b.py", "print(2)");
    here.run("verify --problem p --solutions s").exits(1).prints("FAIL the reference disagrees");
    std::fs::remove_dir_all(here.path("p/submissions/accepted")).unwrap();
    here.write("p/submissions/accepted/a.hs", "")
        .run("verify --problem p")
        .exits(3)
        .says("none of the known solutions");
}

#[test]
fn an_export_permits_what_the_package_did() {
    needs!("gcc");
    let here = plain_package("");
    here.write("p/data/secret/2.in", "2\n").write("p/data/secret/2.ans", "1\n");
    here.write("p/data/secret/3.in", "2\n").write("p/data/secret/3.ans", "01\n");
    here.write(
        "p/submissions/run_time_error/b.c",
        "int main() { int n; scanf(\"%d\", &n); return n - 1; }",
    );
    std::fs::remove_dir_all(here.path("p/submissions/accepted")).unwrap();
    here.run("export --problem p --format icpc --out again").exits(0).prints("3 cases");
    here.run("verify --problem again").exits(0);
}
