//! Limits and crashes, by a program that misbehaves on request. Margins are wide on purpose.

use serde_json::Value;

use crate::support::{Workspace, assert_holds};

/// The result of one misbehaviour, confined.
fn outcome(action: &str, flags: &str) -> Value {
    let here = Workspace::new();
    here.copy("programs/misbehave.c", "a.c").case("1", action, "ok");
    here.judge(&format!("a.c {flags}"))["cases"][0].take()
}

#[track_caller]
fn assert_verdict(action: &str, flags: &str, verdict: &str) -> Value {
    let result = outcome(action, flags);
    assert_eq!(result["verdict"], verdict, "{action}: {result}");
    result
}

#[test]
fn harmless_habits_are_accepted() {
    needs!("gcc");
    for action in
        ["padded 0", "recurse 110", "reserve 1024", "debug 100", "map-input 0", "thread 0"]
    {
        assert_verdict(action, "--time-limit 20s", "AC");
    }
}

#[test]
fn a_sleeper_hits_the_wall_limit_but_a_nap_costs_no_cpu_time() {
    needs!("gcc");
    assert_holds(&assert_verdict("sleep 60", "--time-limit 200ms", "TLE")["cause"], "sleeps");
    let nap = assert_verdict("sleep 1", "", "AC");
    assert!(
        nap["cpu_ms"].as_u64().unwrap() < 500 && nap["wall_ms"].as_u64().unwrap() >= 1000,
        "{nap}"
    );
}

#[test]
fn cpu_time_is_limited_to_a_fraction_of_a_second_and_can_be_scaled() {
    needs!("gcc");
    assert_verdict("burn 700", "--time-limit 200ms", "TLE");
    assert_verdict("burn 700", "--time-limit 200ms --time-scale 15", "AC");
}

#[test]
fn a_close_timing_is_run_again_and_the_second_run_counts() {
    needs!("gcc");
    assert_eq!(assert_verdict("burn 1200", "--time-limit 1s --jobs 1", "TLE")["retimed"], true);
    assert_eq!(assert_verdict("burn 50", "--time-limit 2s", "AC")["retimed"], Value::Null);

    let here = Workspace::new();
    here.compile("programs/misbehave.c", "a").case("1", "", "ok");
    here.script("a.sh", "if mkdir once; then echo burn 1200; else echo burn 1; fi | ./a");
    assert_eq!(here.judge("--time-limit 1s --jobs 1 -- ./a.sh")["verdict"], "AC");
}

#[test]
fn far_more_jobs_than_cores_change_no_verdict() {
    needs!("gcc");
    let here = Workspace::new();
    here.copy("programs/misbehave.c", "a.c");
    for case in 0..32 {
        here.case(&case.to_string(), "burn 150", "ok");
    }
    assert_eq!(here.judge("a.c --jobs 32 --time-limit 400ms")["verdict"], "AC");
}

#[test]
fn memory_is_the_solutions_own_resident_size() {
    needs!("gcc");
    // The kernel counts the helper that forked it, which is about 6 MiB in an unoptimised build.
    assert!(outcome("padded 0", "")["memory_kib"].as_u64().unwrap() < 16 * 1024);
    let used =
        assert_verdict("touch 100", "--time-limit 20s", "AC")["memory_kib"].as_u64().unwrap();
    assert!((95 * 1024..120 * 1024).contains(&used), "{used}");
}

#[test]
fn too_much_memory_is_mle_however_it_is_taken() {
    needs!("gcc");
    assert_verdict("touch 600", "--time-limit 20s", "MLE");
    for action in ["touch 100", "recurse 100000", "leave-thread 200"] {
        let result = assert_verdict(action, "--memory-limit 64MiB --time-limit 10s", "MLE");
        assert!(result["wall_ms"].as_u64().unwrap() < 20_000, "{action} was not stopped");
    }
}

#[test]
fn endless_output_is_ole_even_if_the_signal_is_ignored() {
    needs!("gcc");
    assert_verdict("print 100", "--time-limit 20s", "OLE");
    assert_verdict("print-deaf 0", "--time-limit 20s --output-limit 1MiB", "OLE");
    assert_verdict("fill-scratch 0", "--time-limit 20s", "OLE");
    assert_verdict("print 3", "--output-limit 4MiB", "WA");
}

#[test]
fn a_right_answer_does_not_excuse_what_follows_it() {
    needs!("gcc");
    assert_verdict("then-loop 0", "--time-limit 200ms", "TLE");
    assert_eq!(assert_verdict("then-exit 7", "", "RE")["message"], "exited with code 7");
    let crash = assert_verdict("then-raise 11", "", "RE");
    assert_eq!(crash["message"], "was killed by SIGSEGV");
    assert_holds(&crash["cause"], "invalid memory access");
    assert_eq!(assert_verdict("then-raise 6", "", "RE")["message"], "was killed by SIGABRT");
}

#[test]
fn each_case_starts_in_an_empty_folder() {
    needs!("gcc");
    let here = Workspace::new();
    here.copy("programs/misbehave.c", "a.c")
        .case("1", "litter 0", "ok")
        .case("2", "litter 0", "ok");
    assert_eq!(here.judge("a.c --jobs 1")["verdict"], "AC");
}

#[cfg(target_os = "linux")]
#[test]
fn the_limits_cover_a_commands_whole_tree() {
    use crate::support::column;

    needs!("gcc");
    let here = Workspace::new();
    here.compile("programs/misbehave.c", "a").script("wrapper", "./a; exit");
    here.case("1", "children-touch 50", "ok").case("2", "children-share 50", "ok");
    let memory = here.judge("--memory-limit 128MiB --time-limit 10s -- ./wrapper");
    assert_eq!(column(&memory["cases"], "verdict"), ["MLE", "AC"]);

    here.case("1", "unwaited-children 30", "ok").case("2", "burn 5000", "ok");
    let time = here.judge("--time-limit 500ms -- ./wrapper");
    assert_eq!(column(&time["cases"], "message"), ["used more than 500 ms of CPU time"; 2]);
}
