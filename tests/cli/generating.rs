//! `generate`, and the corpus that `check` makes on demand.

use std::fs;
use std::path::Path;

use rustix::process::Signal;

use crate::support::{Output, Workspace, files_under, signal, testdata, wait_until};

#[test]
fn the_corpus_is_the_committed_one_with_any_number_of_jobs() {
    let here = Workspace::new().built_in();
    let outside_max = |folder: &Path| {
        let mut files = files_under(folder);
        files.retain(|(name, _)| !name.starts_with("max"));
        files
    };
    for jobs in [1, 5] {
        here.run(&format!("generate --out c{jobs} --jobs {jobs}")).exits(0);
        let is_same =
            outside_max(&here.path(format!("c{jobs}"))) == outside_max(testdata("corpus").as_ref());
        assert!(
            is_same,
            "if the change is meant, run `cargo run -- generate --out testdata/corpus`"
        );
    }
    assert!(files_under(&here.path("c1")) == files_under(&here.path("c5")));
    here.run("validate c1").exits(0);
}

#[test]
fn a_new_seed_replaces_only_files_that_were_generated() {
    let here = Workspace::new().built_in();
    here.write("corpus/notes.txt", "mine")
        .write("corpus/edge/mine.in", "mine")
        .run("generate")
        .exits(0);
    let before = here.read("corpus/small/detour-01.in");
    here.run("generate --seed 2").exits(0);
    assert_ne!(here.read("corpus/small/detour-01.in"), before);
    assert_eq!([here.read("corpus/notes.txt"), here.read("corpus/edge/mine.in")], ["mine"; 2]);

    let manifest = here.read("corpus/manifest.json");
    here.write("corpus/edge/open-01.in", "edited").run("generate").exits(2).says("edge/open-01.in");
    assert_eq!(
        [here.read("corpus/edge/open-01.in"), here.read("corpus/manifest.json")],
        ["edited", &manifest]
    );
}

#[test]
fn a_checkout_that_changed_the_line_ends_is_still_ours_to_replace() {
    let here = Workspace::new().built_in();
    here.copy("corpus", "corpus").edit("corpus/edge/open-01.out", "\n", "\r\n");
    here.run("generate").exits(0);
    assert_eq!(here.read("corpus/edge/open-01.out"), "7\n");
}

#[test]
fn other_peoples_files_in_the_way_stop_the_run() {
    for name in ["manifest.json", "edge/open-01.out", "edge"] {
        let here = Workspace::new().built_in();
        here.write(format!("corpus/{name}"), "{}").run("generate").exits(2).says(name);
        assert_eq!(files_under(&here.path("corpus")), [(name.into(), b"{}".to_vec())]);
    }
}

#[test]
fn a_file_is_not_adopted_for_having_the_right_contents() {
    let here = Workspace::new().built_in();
    here.copy("corpus/sample", "corpus/sample").run("generate").exits(2).says("statement-01.in");
}

#[test]
fn a_stopped_run_leaves_nothing_that_looks_whole() {
    for (stop, code) in [(Signal::INT, Some(130)), (Signal::KILL, None)] {
        let here = Workspace::new().built_in();
        let child = here.command("generate --jobs 1").spawn().unwrap();
        wait_until("cases appear", || here.path("corpus/.hardcase-staging/edge").exists());
        signal(&child, stop);
        assert_eq!(Output::wait(child).code, code);
        here.run("check --tests corpus -- true").exits(2);
        here.run("generate").exits(0);
        assert!(!here.path("corpus/.hardcase-staging").exists());
    }
}

#[test]
fn a_run_killed_while_moving_files_is_refused_and_then_finished() {
    let here = Workspace::new().built_in();
    here.run("generate").exits(0);
    here.run("generate --seed 2 --out next").exits(0);
    fs::rename(here.path("next/small/maze-01.in"), here.path("corpus/small/maze-01.in")).unwrap();
    fs::rename(here.path("next"), here.path("corpus/.hardcase-staging")).unwrap();
    here.run("check --tests corpus -- true").exits(2).says("half written");
    here.run("generate").exits(0);
    assert_eq!(here.read("corpus/manifest.json"), here.read(testdata("corpus/manifest.json")));
}

#[test]
fn the_cached_corpus_serves_two_runs_at_once_and_mends_itself() {
    let here = Workspace::with_own_cache().built_in();
    let check = || {
        here.command("check --only sample --only max/spiral-01 --")
            .arg(crate::support::binary())
            .arg("solve")
            .spawn()
            .unwrap()
    };
    for run in [check(), check(), check()] {
        Output::wait(run).exits(0);
    }
    assert_eq!(here.cached("input-").len(), 3);
    for entry in here.cached("answer-") {
        here.write(entry.join("answer"), "6\n");
    }
    let spiral = here.cached("input-").into_iter().map(|entry| entry.join("spiral-01.in"));
    assert_eq!(spiral.filter(|path| fs::remove_file(path).is_ok()).count(), 1);
    Output::wait(check()).exits(0).prints("3 of 3 cases passed");
}

#[test]
fn a_long_familys_names_sort_in_order_and_the_short_ones_still_select() {
    let here = Workspace::new();
    here.sum_problem("").edit("hardcase.toml", "count = 5", "count = 101").run("generate").exits(0);
    let names = files_under(&here.path("corpus/tests")).into_iter().map(|file| file.1).step_by(2);
    let index = |input: Vec<u8>| {
        String::from_utf8(input).unwrap().split_whitespace().nth(1).unwrap().parse::<u32>().unwrap()
    };
    assert!(names.map(index).is_sorted());
    here.run("check sum.sh --only pair-07").exits(0).prints("1 of 1 case");
}
