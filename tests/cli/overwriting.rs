//! No file of the user's is replaced, and no run is lost at its end.

use std::fs::{self, File};
use std::io::Write;

use rustix::process::Signal;

use crate::support::{Output, SAMPLE, Workspace, signal, wait_until};

#[test]
fn only_an_empty_file_or_an_earlier_output_is_replaced() {
    let here = Workspace::new().built_in();
    here.case("1", SAMPLE, "7").write("a.in", SAMPLE).write("mine.png", "mine");
    for flag in ["json", "junit", "markdown", "html"] {
        here.write("a.rb", "puts 7")
            .run(&format!("check --tests t --{flag} a.rb -- echo 7"))
            .exits(2)
            .says("refusing");
        assert_eq!(here.read("a.rb"), "puts 7");
        here.write("report", "");
        for _ in 0..2 {
            here.run(&format!("check --tests t --{flag} report -- echo 7")).exits(0);
        }
    }
    here.run("show a.in --out mine.png").exits(2).says("refusing");
    for _ in 0..2 {
        here.run("show a.in --out ours.png").exits(0);
    }
}

#[test]
fn a_zip_that_was_added_to_is_not_replaced() {
    let here = Workspace::new().built_in();
    let export = "export --format icpc-legacy --only sample --out p.zip";
    here.run(export).exits(0);
    let file = File::options().read(true).write(true).open(here.path("p.zip")).unwrap();
    let mut archive = zip::ZipWriter::new_append(file).unwrap();
    archive.start_file("problem.pdf", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(b"mine").unwrap();
    archive.finish().unwrap();
    here.run(export).exits(2).says("already exists");
}

#[cfg(target_os = "linux")]
#[test]
fn an_unwritable_place_fails_before_any_work() {
    let here = Workspace::with_own_cache();
    here.sum_problem("");
    for line in [
        "check sum.sh --json /proc/r.json",
        "stress sum.sh --out /proc/found",
        "export --format numbered --out /proc/p.zip",
    ] {
        here.run(&format!("{line} --verbose"))
            .exits(3)
            .says("cannot write /proc")
            .omits("verbose: ran");
    }
}

#[test]
fn a_hangup_ends_a_run_in_good_order_unless_it_is_ignored() {
    let here = Workspace::new();
    here.case("1", "touch started; while [ ! -e go ]; do sleep 0.01; done; echo ok", "ok");
    for (action, code) in [("SIG_DFL", 130), ("SIG_IGN", 0)] {
        // Python sets the action, because a shell under nohup cannot restore the default.
        let launch = format!(
            "import os, signal, sys; signal.signal(signal.SIGHUP, signal.{action}); \
             os.execv(sys.argv[1], sys.argv[1:])"
        );
        let mut python = here.program("python3");
        python.args(["-c", &launch]).arg(crate::support::binary());
        let flags = "check --tests t --time-limit 99s --json r.json -- sh".split(' ');
        let judge = python.args(flags).spawn().unwrap();
        wait_until("it runs", || fs::remove_file(here.path("started")).is_ok());
        signal(&judge, Signal::HUP);
        if code == 0 {
            here.write("go", "");
        }
        Output::wait(judge).exits(code);
        assert!(here.read("r.json").contains(&format!("\"complete\": {}", code == 0)));
    }
}

#[test]
fn a_stale_draft_is_swept_but_one_in_use_is_not() {
    let here = Workspace::new().built_in();
    here.write(".hardcase-Ab3xYz/data/1.in", "").write(".hardcase-InUse1", "");
    let in_use = File::open(here.path(".hardcase-InUse1")).unwrap();
    in_use.lock().unwrap();
    here.run("export --format numbered --only sample --out p").exits(0);
    assert!(!here.path(".hardcase-Ab3xYz").exists() && here.path(".hardcase-InUse1").exists());
}

#[test]
fn a_report_replaces_only_our_own_report_of_its_kind() {
    let here = Workspace::new();
    here.case("1", "", "7")
        .write("junit.xml", "<?xml version=\"1.0\"?>\n<testsuites name=\"pytest\"/>");
    let check = |flags: &str| here.run(&format!("check --tests t {flags} -- echo 7"));
    check("--junit junit.xml").exits(2).says("refusing");
    let kinds = ["json", "junit", "markdown", "html"];
    for kind in kinds {
        check(&format!("--{kind} {kind}")).exits(0);
        for other in kinds {
            check(&format!("--{other} {kind}")).exits(if other == kind { 0 } else { 2 });
        }
    }
}

#[test]
fn where_nothing_can_be_written_the_finding_is_shown_and_the_error_is_one() {
    let here = Workspace::new();
    here.write("input.spec", "n; 1 <= n <= 9").script("brute.sh", "read n; echo $n");
    // The folder is spoilt only after the search has begun, as by a disk that fills up.
    let run = here.script("a.sh", "touch counterexamples; echo 0").run("stress -- ./a.sh");
    run.exits(3).prints("expected 1, found 0").says("the input is not saved");

    let here = here.built_in();
    here.run("export --format numbered --skip max --out whole.zip").exits(0);
    let run = here
        .run_after("trap '' XFSZ; ulimit -f 8", "export --format numbered --skip max --out p.zip");
    let run = run.exits(3).says("cannot write p.zip");
    assert_eq!(run.stderr.matches("error:").count(), 1, "{}", run.stderr);
    assert!(!here.path("p.zip").exists());
}
