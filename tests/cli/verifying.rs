//! `verify`. CI also runs it whole; here it has a few known solutions, to stay quick.

use std::fs;

use crate::support::Workspace;

fn workspace() -> Workspace {
    let here = Workspace::new().built_in();
    here.copy("solutions/accepted/line_sums.c", "s/accepted/right.c");
    here.copy("solutions/wrong_answer/large_small_infinity.c", "s/wrong_answer/sentinel.c");
    here
}

#[test]
#[ignore = "slow"]
fn a_solution_survives_when_the_cases_that_expose_it_are_taken_away() {
    needs!("gcc");
    let here = workspace();
    let whole =
        here.run("verify --solutions s --time-scale 5").exits(0).omits("FAIL").omits("skip");
    assert_eq!(whole.after("wrong_answer/sentinel.c"), "max/staircase-01");
    here.run("verify --solutions s --time-scale 5 --skip staircase")
        .exits(1)
        .prints("sentinel.c survives");
}

#[test]
fn each_kind_of_damage_fails_its_own_check() {
    needs!("gcc");
    let here = workspace();
    here.run("generate").exits(0);
    here.write("corpus/edge/open-01.out", "99\n")
        .write("corpus/added.in", crate::support::SAMPLE)
        .write("corpus/added.out", "6\n");
    fs::remove_file(here.path("corpus/edge/lure-01.in")).unwrap();
    let run = here.run("verify --tests corpus --solutions s --skip max").exits(1);
    let run = run
        .prints("open-01.out does not match the manifest")
        .prints("cannot read corpus/edge/lure-01.in");
    run.prints("added: it gives 7")
        .prints("no case has N = 1000")
        .prints("right.c gets WA, not AC, on added");
}

#[test]
fn invalid_inputs_vouch_for_no_answer_and_no_bound() {
    needs!("gcc");
    let here = workspace();
    here.case("1", "1", "1")
        .run("verify --tests t --solutions s")
        .exits(1)
        .prints("skip the answers are right (no input is valid)")
        .prints("skip every constraint's minimum and maximum is reached (no input is valid)");
}

#[test]
#[ignore = "slow"]
fn a_missing_toolchain_matters_only_for_a_wrong_solution() {
    let here = Workspace::new().built_in();
    here.write("c.toml", "[language.kotlin]\nbuild = ['absent']").write("s/accepted/a.kt", "");
    here.run("verify --solutions s --config c.toml")
        .exits(0)
        .says("not run, for lack of a toolchain");
    here.write("s/wrong_answer/b.kt", "")
        .run("verify --solutions s --config c.toml")
        .exits(3)
        .says("install");
}
