//! Folders of solutions, and the checks that guard a repository.

use unicode_width::UnicodeWidthStr;

use crate::support::{Workspace, column};

/// Scripts that are judged as a language of their own, since only sources are found in folders.
fn workspace() -> Workspace {
    let here = Workspace::new();
    here.write(
        ".config/hardcase/config.toml",
        "[language.sh]\nextensions = ['sh']\nrun = ['sh', '{dir}/{source}']",
    );
    here.case("1", "1", "1").case("2", "2", "2");
    here
}

const RIGHT: &str = "read n; echo $n";

#[test]
fn a_folder_gives_one_aligned_table_of_its_solutions() {
    let here = workspace();
    here.write("s/김철수/풀이.sh", "echo 1").write("s/ann.sh", RIGHT).write("s/crash.sh", "exit 3");
    for other in [
        "README.md",
        "data/1.in",
        ".git/a.sh",
        "target/a.sh",
        "node_modules/a.js",
        "b.swift",
        "__init__.py",
        "a_test.go",
    ] {
        here.write(format!("s/{other}"), "exit 1");
    }
    let run = here.run("check s --tests t").exits(1).says("passed over s/b.swift");
    let run = run.prints("3 solutions on 2 cases: 1 AC, 1 WA, 1 RE");
    let table = run.stdout.lines().skip_while(|line| !line.starts_with("verdict")).skip(1).take(3);
    let offsets: Vec<_> = table.map(|line| line[..line.find("/2").unwrap()].width()).collect();
    assert_eq!(offsets, [offsets[0]; 3], "{}", run.stdout);
}

#[test]
fn an_executable_in_a_folder_counts_unless_its_source_is_beside_it() {
    needs!("gcc");
    let here = workspace();
    here.copy("programs/misbehave.c", "s/a.c")
        .compile("programs/misbehave.c", "s/a")
        .compile("programs/misbehave.c", "s/b");
    assert_eq!(
        column(&here.run("check s --tests t --json -").json()["solutions"], "path"),
        ["s/a.c", "s/b"]
    );
}

#[test]
#[ignore = "slow"]
fn two_hundred_solutions_and_five_thousand_cases_are_all_judged() {
    let here = workspace();
    for number in 0..200 {
        here.write(format!("s/{number}.sh"), format!("echo {number}"));
    }
    here.run("check s --tests t").exits(1).prints("200 solutions on 2 cases: 200 WA");
    for number in 1..=5000 {
        here.case(&number.to_string(), &number.to_string(), &number.to_string());
    }
    here.write("a.sh", RIGHT)
        .run("check a.sh --tests t")
        .exits(0)
        .prints("5000 of 5000 cases passed");
}

#[test]
fn expect_takes_each_verdict_from_the_folders_name() {
    let here = workspace();
    here.write("s/accepted/a.sh", RIGHT)
        .write("s/wrong_answer/kim/b.sh", "echo 1")
        .write("s/run_time_error/c.sh", "exit 1");
    here.run("check s --tests t --expect").exits(0).prints("0 not as expected");
    here.run("check s --tests t --expect --only 1").exits(1).prints("AC (expected WA)");
    here.write("s/run_time_error/c.sh", "echo 0")
        .run("check s --tests t --expect")
        .exits(1)
        .prints("WA (expected RE)");
    here.run("check s --tests t --expect --shard 1/2").exits(2);
    here.write("s/loose.sh", "")
        .run("check s/wrong_answer/../loose.sh --tests t --expect")
        .exits(2);
    here.write("s/loose.sh", RIGHT)
        .run("check s --tests t --expect")
        .exits(2)
        .says("s/loose.sh is in no folder");
}

#[test]
fn a_baseline_fails_only_on_what_got_worse() {
    let here = workspace();
    let against_baseline = || here.run("check ./s --tests t --baseline base.json");
    here.write("s/right.sh", RIGHT)
        .write("s/half.sh", "echo 1")
        .run("check s --tests t --json base.json")
        .exits(1);
    against_baseline().exits(0).prints("0 worse");

    here.write("s/half.sh", RIGHT).write("s/newcomer.sh", "echo 0").case("3", "3", "3");
    let better = against_baseline().exits(0).prints("a new solution: WA").prints("3 (0 failing)");
    assert!(better.after("fixed").ends_with(" 2"), "{}", better.stdout);

    here.write("s/half.sh", "echo 2");
    against_baseline().exits(1).prints("WA (worse)").prints("WA on 1");
    here.write("s/half.sh", "echo 1").case("3", "3", "4");
    against_baseline().exits(1).prints("== ./s/right.sh\nWA on 3");
}

#[test]
fn a_baseline_knows_a_korean_name_in_either_unicode_form() {
    let here = workspace();
    let (composed, letters) = ("s/\u{d0c8}.sh", "s/\u{1110}\u{1161}\u{11af}.sh");
    here.write(letters, RIGHT).run(&format!("check {letters} --tests t --json base.json")).exits(0);
    here.write(composed, "echo 1")
        .run(&format!("check {composed} --tests t --baseline base.json"))
        .exits(1);
}

#[test]
fn a_baseline_that_could_never_fail_is_refused() {
    let here = workspace().built_in();
    here.write("a.sh", RIGHT)
        .write("b.sh", RIGHT)
        .run("check a.sh --only sample --json base.json")
        .exits(1);
    here.run("check b.sh --only sample --baseline base.json")
        .exits(2)
        .says("none of these solutions");
    here.run("check a.sh --only sample --seed 2 --baseline base.json")
        .exits(2)
        .says("use --seed 1");
    here.run("check a.sh --tests t --baseline base.json").exits(2).says("none of these cases");
    here.run("check a.sh --only sample --baseline base.json --json base.json")
        .exits(2)
        .says("named twice");
    here.run("check a.sh --only sample --fail-fast --json base.json").exits(1);
    here.run("check a.sh --only sample --baseline base.json").exits(2).says("stops early");
    here.run("check a.sh --baseline a.sh").exits(2).says("cannot use a.sh as a baseline");
}

#[test]
fn the_stored_report_of_version_1_serves_as_a_baseline() {
    let here = workspace();
    here.copy("formats/report-v1.json", "base.json").write("half.sh", "echo 2");
    here.run("check half.sh --tests t --baseline base.json")
        .exits(1)
        .prints("worse")
        .prints("fixed");
}

#[test]
fn shards_split_the_cases_evenly_large_ones_included() {
    let here = Workspace::new().built_in();
    let names = |flags: &str| {
        column(
            &here.run(&format!("check --json - {flags} -- true")).json()["solutions"][0]["cases"],
            "name",
        )
    };
    let shards = [1, 2, 3].map(|part| names(&format!("--shard {part}/3")));
    let large =
        shards.each_ref().map(|shard| shard.iter().filter(|name| name.starts_with("max/")).count());
    for counts in [shards.each_ref().map(Vec::len), large] {
        assert!(counts.iter().max().unwrap() - counts.iter().min().unwrap() <= 2, "{counts:?}");
    }
    let (mut together, mut all) = (shards.concat(), names(""));
    together.sort();
    all.sort();
    assert_eq!(together, all);
    here.run("check --shard 4/3 -- true").exits(2);
    here.run("check --only sample --shard 3/3 -- true").exits(2).says("is empty");
}
