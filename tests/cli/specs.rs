//! Problems whose input a spec describes, and shrinking without one.

use crate::support::{Output, Workspace};

const LIST: &str = "n; a[n]; 1 <= n <= 50; 0 <= a <= 1000";

/// The greatest of a list. `wrong.sh` overlooks the last of three or more values.
fn greatest() -> Workspace {
    let here = Workspace::new();
    let script = |skips: &str| {
        format!(
            "read n; read a; set -- $a; m=0; while [ $# -gt $(({skips})) ]; do m=$(($1 > m ? $1 : m)); shift; done; echo $m"
        )
    };
    here.write("in.spec", LIST)
        .script("right.sh", &script("0"))
        .script("wrong.sh", &script("n > 2"));
    here
}

#[test]
fn the_corpus_of_each_example_exposes_its_wrong_solutions() {
    needs!("gcc");
    // Of the greatest cases, which take long to make, each gets the family that it needs.
    for (name, family) in [
        ("array", "greatest"),
        ("string", "suggested"),
        ("grid", "greatest"),
        ("tree", "path-backwards"),
        ("graph", "dense"),
        ("queries", "uniform"),
        ("multi-test", "many-tests"),
    ] {
        let here = Workspace::new();
        let chosen = format!(
            "--only edge --only small/tiny --only small/small --only small/suggested --only max/{family}"
        );
        here.copy(&format!("specs/{name}"), ".")
            .run(&format!("check --expect --fail-fast solutions {chosen}"))
            .exits(0);
    }
}

#[test]
fn stress_needs_only_a_spec_and_a_brute_force() {
    let here = greatest();
    let found =
        Output::of(here.command("stress wrong.sh --brute right.sh --seed 1 --spec").arg(LIST))
            .exits(1);
    assert_eq!(here.read("counterexamples/counterexample-01.in"), "3\n0 0 1\n");
    here.paste(found.after("repeat:")).exits(1).prints("WA");
    here.run("stress ./right.sh --brute right.sh --spec in.spec --iterations 130")
        .exits(0)
        .prints("Tried: up to n = 50 of 50");
}

#[test]
fn stress_stays_within_what_the_brute_force_answers() {
    let here = greatest();
    here.script(
        "frail.sh",
        &here.read("right.sh").replace("read a;", "read a; [ $n -lt 9 ] || exit 4;"),
    );
    let search = here
        .run("stress right.sh --brute frail.sh --spec in.spec --iterations 80 --seed 1")
        .exits(0);
    search.says("some inputs got no answer").says("| 9\n").prints("n = 8 of 50");
}

#[test]
fn a_reference_that_crashes_or_is_contradicted_is_shown_on_a_small_input() {
    let here = greatest();
    here.script("frail.sh", "read n; [ $n -lt 20 ] || exit 4; echo 0");
    here.run("generate --spec in.spec --reference frail.sh")
        .exits(3)
        .says("this valid input")
        .says("| 20\n");
    needs!("gcc");
    here.write(
        "known/accepted/other.c",
        "#include <stdio.h>\nint n, a, m;\nint main() { scanf(\"%d\", &n); n -= n > 2;\n\
         while (n--) scanf(\"%d\", &a), m = a > m ? a : m;\nprintf(\"%d\", m); }",
    );
    let audit = here
        .run("verify --spec in.spec --reference right.sh --solutions known --only small/tiny")
        .exits(1);
    audit.prints("the reference disagree").prints("0 0 1");
}

#[test]
fn a_validator_filters_what_the_spec_makes() {
    let here = greatest();
    here.script("rare.sh", "read n; [ $n = 3 ]").script("none.sh", "exit 1");
    here.run("generate --spec in.spec --reference right.sh --validator rare.sh")
        .exits(3)
        .says("too small: the validator `rare.sh`")
        .says("the corpus is not complete");
    here.run("validate corpus --validator rare.sh").exits(0);
    here.run("stress wrong.sh --spec in.spec --brute right.sh --validator none.sh --iterations 2")
        .exits(3)
        .says("no valid input");
}

#[test]
fn without_a_spec_a_validator_guards_the_shrinking() {
    let here = greatest();
    here.script("valid.sh", "read n; read a; set -- $a; [ $# = \"$n\" ]")
        .write("big.in", "8\n5 9 2 6 5 3 5 70\n");
    here.run("shrink wrong.sh big.in --reference right.sh --validator valid.sh").exits(1);
    assert_eq!(here.read("counterexamples/counterexample-01.in"), "3\n0 0 1\n");
    here.run("shrink wrong.sh big.in --reference right.sh").exits(2).says("--spec or --validator");
}

#[test]
fn a_corpus_of_another_edition_still_judges_and_verifies() {
    let here = greatest();
    here.write(
        "hardcase.toml",
        "name = 'Max'\nspec = 'n; a[n]; 1 <= n <= 2; 0 <= a <= 1'\nreference = 'right.sh'\n",
    );
    here.run("generate").exits(0).prints("Wrote 6 cases").omits("warning");
    here.run("verify --tests corpus").exits(0).prints("lists the cases");
    here.write("hardcase.toml", "name = 'Max'\nspec = 'in.spec'\nreference = 'right.sh'\n");
    here.run("verify --tests corpus").exits(1);
    here.edit("corpus/manifest.json", "\"generator_edition\": 3", "\"generator_edition\": 1");
    here.run("verify --tests corpus").exits(0).prints("another edition");
    here.run("check right.sh --tests corpus").exits(0);
}

#[test]
fn mistakes_are_named_and_a_grid_is_drawn() {
    let here = greatest();
    here.write("bad.spec", "n\r\na[m]\r\n")
        .run("validate --spec bad.spec in.spec")
        .exits(2)
        .says("bad.spec")
        .says("^");
    here.run("generate --spec typo.spec").exits(2).says("there is no file typo.spec");
    here.run("generate --spec in.spec").exits(2).says("--reference");
    here.run("check right.sh --brute right.sh").exits(2).says("no cases");
    here.copy("specs/grid/input.spec", "grid.spec").write("1.in", "2 3\n.#S\n...\n");
    here.run("show 1.in --spec grid.spec").exits(0).prints("S");
    here.run("show 1.in --spec in.spec").exits(2).says("no grid");
}

#[test]
fn a_tolerance_holds_for_cases_of_no_known_problem() {
    let here = Workspace::new();
    here.case("1", "0", "1.0000000");
    for flags in ["", "--as-is"] {
        here.run(&format!("check --tests t {flags} -- echo 1.00001")).exits(1);
        here.run(&format!("check --tests t {flags} --tolerance 1e-4 -- echo 1.00001")).exits(0);
    }
}

#[test]
fn stress_packs_many_tests_into_a_run_and_then_isolates_the_one_that_fails() {
    let here = Workspace::new();
    here.write(
        "in.spec",
        "t; repeat t { n; a[n] }; 1 <= t <= 10000; 1 <= n <= 1e5; 0 <= a <= 9; sum(n) <= 1e5",
    );
    let script = |slip: &str| {
        format!(
            "read t; while read n && read a; do case $a in {slip}) echo 0;; *) echo $n;; esac; done"
        )
    };
    here.script("right.sh", &script("x")).script("wrong.sh", &script("'2 0 1 3'"));
    let stress = "--spec in.spec --brute right.sh --seed 1";
    let run = here.run(&format!("stress right.sh {stress} --iterations 24")).exits(0);
    assert!(run.after("holding").split(' ').next().unwrap().parse::<u32>().unwrap() > 24 * 40);
    here.run(&format!("stress wrong.sh {stress} --iterations 2000")).exits(1);
    assert_eq!(here.read("counterexamples/counterexample-01.in"), "1\n4\n2 0 1 3\n");
}

#[test]
fn small_cases_favour_the_rare_answer() {
    let here = Workspace::new();
    here.script("rare.sh", "read a b; [ $(((a + 3 * b) % 10)) = 7 ] && echo YES || echo NO");
    here.write("in.spec", "a b; 1 <= a, b <= 1e9")
        .run("generate --spec in.spec --reference rare.sh")
        .exits(0);
    let answers = crate::support::files_under(&here.path("corpus/small"));
    let count = |answer: &[u8]| answers.iter().filter(|(_, bytes)| bytes == answer).count();
    assert!(3 * count(b"YES\n") > count(b"NO\n"));
}

#[test]
fn a_promise_is_shown_with_a_counterexample_and_needs_a_validator_for_a_corpus() {
    let here = Workspace::new();
    here.write("input.spec", "n; 1 <= n <= 99; promise \"n is even.\"")
        .script("brute.sh", "read n; echo $n")
        .script("a.sh", "echo 1");
    here.run("stress a.sh").exits(1).prints("which nothing has checked: n is even.");
    here.write("odd.in", "3\n")
        .run("validate odd.in")
        .exits(0)
        .prints("Not checked")
        .prints("n is even.");
    let flags = "--spec input.spec --reference brute.sh";
    for command in ["generate", "export --format icpc --out p", "check a.sh"] {
        here.run(&format!("{command} {flags}")).exits(2).says("its promise \"n is even.\"");
    }
    here.script("even.sh", "read n; exit $((n % 2))")
        .run(&format!("generate {flags} --validator even.sh"))
        .exits(0);
}
