//! Files that the first release wrote, which every later one must open.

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
