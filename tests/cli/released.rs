//! Files that earlier releases wrote, which every later one must open.

use crate::support::{Workspace, column, files_under};

fn stored() -> Workspace {
    let here = Workspace::new();
    here.copy("formats/cd4ecef", ".");
    here
}

#[test]
fn a_stored_problem_makes_the_same_corpus_and_its_manifest_still_verifies() {
    needs!("python3");
    let here = stored();
    here.run("generate --out again").exits(0);
    assert!(files_under(&here.path("again")) == files_under(&here.path("corpus")));
    here.run("verify --tests corpus").exits(0);
}

#[test]
fn a_stored_baseline_and_config_still_judge() {
    needs!("python3");
    let here = stored();
    let line =
        "check solutions --tests corpus --config config.toml --baseline baseline.json --json -";
    let report = here.run(line).exits(0).json();
    assert_eq!(column(&report["solutions"], "verdict"), ["AC", "WA"]);
    assert_eq!(column(&report["solutions"], "time_limit_ms"), ["1000", "1000"]);
    here.edit("solutions/wrong_answer/floats.py", "a + b", "a - b").run(line).exits(1);
}

fn with_groups() -> Workspace {
    let here = Workspace::new();
    here.copy("formats/7936442", ".");
    here
}

#[test]
fn a_specs_stored_corpus_is_judged_whole_with_its_groups() {
    needs!("gcc");
    let here = with_groups();
    here.run("verify --tests corpus").exits(0).prints("the files of 20 cases match the manifest");
    here.run("validate corpus").exits(0).prints("20 inputs");
    let report = here.run("check solutions --tests corpus --json -").json();
    assert_eq!(column(&report["solutions"], "score"), ["100", "40"]);
    assert_eq!(report["solutions"][0]["cases"].as_array().unwrap().len(), 20);
}

#[test]
fn a_baseline_without_digests_still_finds_a_regression() {
    needs!("gcc");
    let here = with_groups();
    let check = "check solutions --tests corpus --baseline baseline.json";
    here.run(check).exits(0);
    here.write("solutions/accepted/largest.c", "int main() { puts(\"0\"); }");
    here.run(check).exits(1).prints("worse");
}

#[test]
fn an_earlier_report_of_harden_is_known_as_ours_and_loses_no_field() {
    needs!("gcc");
    let here = with_groups();
    let read = || serde_json::from_str::<serde_json::Value>(&here.read("harden.json")).unwrap();
    let old = read();
    here.run("harden --duration 1s --json harden.json").omits("refusing");
    let new = read();
    assert_ne!(old, new);
    assert_eq!(old["version"], new["version"]);
    assert!(old.as_object().unwrap().keys().all(|key| new.get(key).is_some()));
}
