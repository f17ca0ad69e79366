//! Nothing outlives a case or the judge.

use std::fs;
use std::path::Path;

use rustix::process::Signal;

use crate::support::{Output, Workspace, column, signal, wait_until};

/// Starts a grandchild in a session of its own, which writes its id to `pid`.
const DETACH: &str = "setsid sh -c 'echo $$ > new; mv new pid; exec sleep 300' &
    while [ ! -e pid ]; do sleep 0.01; done";

fn is_running(here: &Workspace) -> bool {
    Path::new("/proc").join(here.read("pid").trim()).exists()
}

#[test]
fn a_background_child_neither_stalls_a_case_nor_survives_it() {
    needs!("setsid");
    let here = Workspace::new();
    here.case("1", &format!("{DETACH}; echo ok"), "ok");
    assert_eq!(here.judge("--time-limit 60s -- sh")["verdict"], "AC");
    assert!(!is_running(&here));
}

#[test]
fn a_killed_judge_leaves_no_process_and_no_file() {
    needs!("setsid");
    let here = Workspace::new();
    here.case("1", &format!("{DETACH}; sleep 300"), "ok");
    fs::create_dir(here.path("tmp")).unwrap();
    let judge = here
        .command("check --tests t --time-limit 200s -- sh")
        .env("TMPDIR", here.path("tmp"))
        .spawn()
        .unwrap();
    wait_until("the grandchild runs", || here.path("pid").exists());
    assert!(is_running(&here));
    signal(&judge, Signal::KILL);
    assert_eq!(Output::wait(judge).code, None);
    wait_until("the grandchild is gone", || !is_running(&here));
    wait_until("the files are gone", || fs::read_dir(here.path("tmp")).unwrap().next().is_none());
}

#[test]
fn ctrl_c_reports_what_was_judged_and_claims_no_verdict_for_the_rest() {
    needs!("setsid");
    let here = Workspace::new();
    here.case("1", "echo ok", "ok").case("2", &format!("{DETACH}; sleep 300"), "ok");
    let judge = here
        .command("check --tests t --jobs 1 --time-limit 200s --json r.json -- sh")
        .spawn()
        .unwrap();
    wait_until("the second case runs", || here.path("pid").exists());
    signal(&judge, Signal::INT);
    Output::wait(judge).exits(130).prints("1 of 2 cases passed, 1 not run").omits("AC");
    assert!(!is_running(&here));

    let report: serde_json::Value = serde_json::from_str(&here.read("r.json")).unwrap();
    assert_eq!(report["complete"], false);
    assert_eq!(column(&report["solutions"], "verdict"), ["null"]);
    assert_eq!(column(&report["solutions"][0]["cases"], "verdict"), ["AC"]);
}

#[test]
fn a_second_ctrl_c_ends_a_judge_that_is_blocked_on_a_pipe() {
    let here = Workspace::new();
    here.case("1", "", "").paste("mkfifo a.py").exits(0);
    let mut judge = here.command("check --tests t a.py").spawn().unwrap();
    // This returns once the judge has opened the other end.
    let _writer = fs::File::create(here.path("a.py")).unwrap();
    wait_until("the judge ends", || {
        signal(&judge, Signal::INT);
        judge.try_wait().unwrap().is_some()
    });
    Output::wait(judge).exits(130);
}
