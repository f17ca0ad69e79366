//! `export`. scripts/check-packages.sh gives the packages to the real validators.

use std::fs::{self, File};
use std::io::Read;

use crate::support::{Output, SAMPLE, Workspace, files_under};

#[test]
fn numbered_is_flat_and_has_no_gaps() {
    let here = Workspace::new().built_in();
    here.run("export --format numbered --only sample --only corner --skip max --out n")
        .exits(0)
        .prints("10 cases");
    let mut expected: Vec<_> =
        (1..=10).flat_map(|at| [format!("{at}.in"), format!("{at}.out")]).collect();
    expected.sort();
    let names: Vec<_> =
        files_under(&here.path("n")).into_iter().map(|file| file.0.display().to_string()).collect();
    assert_eq!(names, expected);
    assert_eq!([here.read("n/1.in"), here.read("n/1.out")], [SAMPLE, "7\n"]);
}

#[test]
fn each_icpc_version_has_its_own_layout() {
    let here = Workspace::new().built_in();
    here.run("export --format icpc --only sample --only small --out new").exits(0);
    here.run("export --format icpc-legacy --only sample --only small --out old").exits(0);
    assert!(here.read("new/problem.yaml").contains("problem_format_version: 2025-09\n"));
    assert!(here.read("new/problem.yaml").contains("time_limit: 2.0\n"));
    assert!(
        here.read("new/statement/problem.en.tex").starts_with("\\problemname{Rectangle Escape}")
    );
    assert!(!here.read("old/problem.yaml").contains("time"));
    assert_eq!(here.read("old/.timelimit"), "2\n");
    for package in ["new", "old"] {
        assert_eq!(here.read(format!("{package}/data/sample/01-statement-01.ans")), "7\n");
        assert!(here.path(format!("{package}/submissions/wrong_answer/last_row.rs")).exists());
    }
}

#[test]
fn an_input_is_exported_once_though_it_has_two_right_answers() {
    let here = Workspace::new();
    here.sum_problem("samples = 'samples'\nchecker = 'any.sh'");
    here.script("gen.sh", "echo 1 2").script("any.sh", "exit 0");
    here.write("samples/1.in", "1 2\n").write("samples/1.out", "three\n");
    here.run("export --format icpc --out p").exits(0).prints("1 case").says("repeated inputs");
}

#[test]
fn a_zip_repeats_and_holds_what_the_folder_does() {
    let here = Workspace::new().built_in();
    for out in ["a.zip", "b.zip", "b.zip", "folder"] {
        here.run(&format!("export --format icpc-legacy --skip max --out {out}")).exits(0);
    }
    assert!(fs::read(here.path("a.zip")).unwrap() == fs::read(here.path("b.zip")).unwrap());
    let mut archive = zip::ZipArchive::new(File::open(here.path("a.zip")).unwrap()).unwrap();
    let files = files_under(&here.path("folder"));
    let names: Vec<_> =
        (0..archive.len()).map(|at| archive.by_index(at).unwrap().name_raw().to_owned()).collect();
    assert_eq!(names.iter().filter(|name| !name.ends_with(b"/")).count(), files.len());
    assert!(names.contains(&b"submissions/accepted/".to_vec()));
    for (name, bytes) in files {
        let mut unpacked = Vec::new();
        archive.by_name(name.to_str().unwrap()).unwrap().read_to_end(&mut unpacked).unwrap();
        assert_eq!(unpacked, bytes);
    }
}

#[test]
fn export_overwrites_nothing_of_the_users() {
    let here = Workspace::new();
    here.write("mine/notes", "mine").write("mine.zip", "mine");
    for out in ["mine", "mine.zip", "mine/notes"] {
        here.run(&format!("export --format numbered --only sample --out {out}"))
            .exits(2)
            .says("already exists");
    }
    assert_eq!([here.read("mine/notes"), here.read("mine.zip")], ["mine"; 2]);
}

#[test]
fn the_packaged_validator_agrees_with_validate() {
    needs!("g++");
    let here = Workspace::new().built_in();
    here.run("export --format icpc --only sample --out p").exits(0);
    Output::of(here.program("g++").args([
        "p/input_validators/validator/main.cpp",
        "-o",
        "validator",
    ]))
    .exits(0);
    let mut inputs = Vec::new();
    for at in 0..SAMPLE.len() {
        for (removed, added) in [(1, ""), (1, "1"), (1, "4"), (0, "0"), (0, " "), (1, "\r\n")] {
            let name = format!("inputs/{}.in", inputs.len());
            here.write(&name, format!("{}{added}{}", &SAMPLE[..at], &SAMPLE[at + removed..]));
            inputs.push(name);
        }
    }
    let ours = here.run("validate inputs").exits(1).stdout;
    let mut valid = 0;
    for name in inputs {
        let code = if ours.contains(&format!(" {name},")) { 43 } else { 42 };
        Output::of(here.program("./validator").stdin(File::open(here.path(&name)).unwrap()))
            .exits(code);
        valid += 43 - code;
    }
    assert!(valid > 10);
}

#[test]
fn a_package_holds_what_contest_tools_need_and_says_what_differs() {
    needs!("python3", "gcc", "javac");
    let here = Workspace::new();
    here.sum_problem("validator = 'v.py'\nconvention = 'icpc'");
    here.write("v.py", "import code42").write("code42.py", "raise SystemExit(42)");
    here.write(
        "statement.tex",
        "\\includegraphics[width=3cm]{img/board}\n\\illustration{0.3}{gone.jpg}{A}",
    );
    here.write("img/board.png", "picture").write(
        "solutions/accepted/local.c",
        "int main() {\n#ifndef ONLINE_JUDGE\nfreopen(\"in\", \"r\", stdin);\n#endif\n}",
    );
    here.write(
        "solutions/rejected/A.java",
        "package p; public class A {} class B { public static void main(String[] a) { System.out.print(7); } }",
    );
    let run = here.run("export --format icpc --only pair-01 --out p").exits(0);
    run.says("local.c tests for ONLINE_JUDGE").says("uses gone.jpg").says("DOMjudge");
    assert_eq!(here.read("p/statement/img/board.png"), "picture");
    here.paste("python3 p/input_validators/validator").exits(42);
    here.paste("cd p/submissions/rejected/A-java && javac Main.java && java Main").prints("7");

    here.sum_problem("validator = 'v.c'").write("v.c", "int main() { return 0; }");
    here.run("export --format icpc-legacy --only pair-01 --out old").exits(0);
    assert!(here.read("old/input_validators/validator/build").contains("\ncc "));
}

#[test]
fn each_exported_group_is_validated_by_its_own_rules() {
    needs!("g++");
    let by_program = "validator = 'v.sh'\nreference = 'a.sh'\ngroup = [{name = 'short', points = 40}, {name = 'full', points = 60}]";
    let by_spec = "spec = 'n; 1 <= n <= 99'\nreference = 'a.sh'\n\
        group = [{name = 'short', points = 40, rules = 'n <= 9'}, {name = 'full', points = 60}]";
    for (keys, format) in
        [by_program, by_spec].into_iter().flat_map(|keys| [(keys, "icpc"), (keys, "icpc-legacy")])
    {
        let here = Workspace::new();
        here.write("hardcase.toml", format!("name = 'A'\n{keys}"))
            .script("a.sh", "read n; echo $n");
        here.script("v.sh", "read n; [ \"$2\" != short ] || [ $n -le 9 ]");
        here.write("inputs/short/1.in", "5\n").write("inputs/full/1.in", "50\n");
        here.run(&format!("export --format {format} --out p")).exits(0);
        // A package that is exported again keeps the arguments of its groups.
        here.run(&format!("export --problem p --format {format} --out q")).exits(0);
        for package in ["p", "q"] {
            let verify = || here.run(&format!("verify --problem {package}"));
            verify().prints("ok   every input is valid");
            let secret = here.path(format!("{package}/data/secret"));
            let is_short = |name: &std::path::Path| {
                name.to_string_lossy().split('/').next().unwrap().ends_with("short")
            };
            let inputs = files_under(&secret).into_iter().map(|file| file.0);
            let mut inputs =
                inputs.filter(|name| is_short(name) && name.extension().unwrap() == "in");
            here.write(secret.join(inputs.next().unwrap()), "51\n");
            verify().exits(1).prints("the validator");
        }
    }
}

#[test]
fn every_kind_of_output_validator_is_one_flat_folder() {
    needs!("python3");
    let two = Workspace::new();
    two.write("problem.yaml", "validation: custom").write(".timelimit", "5");
    two.write("data/secret/1.in", "2\n").write("data/secret/1.ans", "4\n");
    two.write("output_validators/a.py", "exit(42 if int(input()) > 3 else 43)");
    two.write("output_validators/b.py", "exit(42 if int(input()) < 5 else 43)");
    let [python, chained] =
        ["checker = 'c.py'", "checker = 'c.py'\ninteractor = 'talk.sh'"].map(|keys| {
            let here = Workspace::new();
            here.write("hardcase.toml", format!("name = 'A'\nreference = 'a.sh'\n{keys}"))
                .write("inputs/1.in", "2\n");
            here.write("c.py", "import sys; exit(open(sys.argv[2]).read() != '4\\n')");
            here.script("talk.sh", r#"read n < "$1"; echo $n; read reply; echo $reply > "$2""#)
                .script("a.sh", "read n; echo 4");
            here
        });
    for here in [two, python, chained] {
        here.run("export --format icpc-legacy --out out").exits(0);
        let files = files_under(&here.path("out/output_validators"));
        assert!(
            files
                .iter()
                .all(|file| file.0.parent() == files[0].0.parent() && file.0.iter().count() == 2)
        );
        for (reply, code) in [(3, 1), (4, 0), (5, 1)] {
            here.script("try.sh", &format!("read n; echo {reply}"))
                .run("check try.sh --problem out")
                .exits(code);
        }
    }
}

#[test]
fn a_scored_interactive_export_has_only_words_that_domjudge_reads() {
    let here = Workspace::new();
    here.write("problem.yaml", "type: scoring\nvalidation: custom interactive score")
        .write(".timelimit", "5");
    here.write("data/secret/1.in", "1\n").write("data/secret/1.ans", "1\n");
    here.script("output_validators/v/run", "read reply; echo $reply > \"$3/score.txt\"; exit 42");
    here.run("export --format icpc-legacy --out out").exits(0);
    assert!(here.read("out/problem.yaml").contains("validation: custom interactive\n"));
    assert!(
        files_under(&here.path("out/data"))
            .iter()
            .all(|file| !String::from_utf8_lossy(&file.1).contains("inf"))
    );
    here.run("check --problem out -- echo 17").prints("score 17");
}
