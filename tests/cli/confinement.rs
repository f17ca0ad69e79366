//! What a confined program cannot do. Every target is made by the test, and every attempt is
//! also made with `--sandbox off`, where it must work.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixDatagram;

use crate::support::{Output, Workspace, assert_holds, binary, column, has, skip};

/// A workspace with the escape program, or `None` where nothing can be confined.
fn prepared() -> Option<Workspace> {
    let here = Workspace::new();
    here.copy("programs/escape.c", "escape.c").case("1", "", "").script("empty.sh", ":");
    let can_confine = here.run("check --tests t --sandbox required empty.sh").code == Some(0);
    (has("gcc") && (can_confine || skip("this kernel cannot confine"))).then_some(here)
}

#[track_caller]
fn assert_denied(here: &Workspace, solution: &str, attempt: &str) {
    for (mode, answer) in [("required", "denied"), ("off", "worked")] {
        here.case("1", attempt, answer);
        let line = format!("check --tests t --sandbox {mode} {solution}");
        let run = Output::of(here.command(&line).env("TEST_SECRET", "1"));
        assert_eq!(
            run.code,
            Some(0),
            "{attempt} with --sandbox {mode}:\n{}{}",
            run.stdout,
            run.stderr
        );
    }
}

#[test]
fn files_outside_the_scratch_folder_are_out_of_reach() {
    let Some(here) = prepared() else { return };
    let attempt = |action: &str, name: &str| format!("{action} {}", here.path(name).display());
    for action in
        ["read", "append", "create", "empty", "truncate", "chmod", "link", "rename", "remove"]
    {
        here.write("private.txt", "mine");
        assert_denied(&here, "escape.c", &attempt(action, "private.txt"));
    }
    assert_denied(&here, "escape.c", &attempt("read", "t/1.out"));
    assert_denied(&here, "escape.c", &attempt("list", "t"));
    here.compile("programs/escape.c", "built");
    assert_denied(&here, "built", &attempt("read", "t/1.out"));
}

#[test]
fn answers_stay_closed_inside_a_readable_tree() {
    let Some(here) = prepared() else { return };
    here.write("c.toml", format!("[language.c]\nreadable = ['{}']", here.path("").display()));
    assert_denied(
        &here,
        "escape.c --config c.toml",
        &format!("read {}", here.path("t/1.out").display()),
    );
    here.case("1", &format!("read {}", here.path("c.toml").display()), "worked");
    here.run("check --tests t escape.c --config c.toml").exits(0);
}

#[test]
fn sockets_are_out_of_reach() {
    let Some(here) = prepared() else { return };
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let _unix = UnixDatagram::bind(here.path("socket")).unwrap();
    assert_denied(&here, "escape.c", &format!("tcp {}", tcp.local_addr().unwrap().port()));
    assert_denied(&here, "escape.c", &format!("udp {}", udp.local_addr().unwrap().port()));
    for action in ["unix", "unix-pair"] {
        assert_denied(&here, "escape.c", &format!("{action} {}", here.path("socket").display()));
    }
}

#[test]
fn other_processes_and_the_environment_are_out_of_reach() {
    let Some(here) = prepared() else { return };
    let mut bystander = here.program("cat").stdin(std::process::Stdio::piped()).spawn().unwrap();
    for action in ["kill", "tgkill", "sigqueue", "own-file", "prlimit"] {
        assert_denied(&here, "escape.c", &format!("{action} {}", bystander.id()));
    }
    assert_denied(&here, "escape.c", &format!("read /proc/{}/environ", bystander.id()));
    assert_denied(&here, "escape.c", "environment TEST_SECRET");
    bystander.wait().unwrap();
}

#[test]
fn memory_cannot_be_hidden_from_the_resident_size() {
    let Some(here) = prepared() else { return };
    assert_denied(&here, "escape.c", "memfd 0");
    here.copy("programs/misbehave.c", "a.c").case("1", "share 100", "ok").case(
        "2",
        "share-and-drop 400",
        "ok",
    );
    let judged = here.judge("a.c --memory-limit 150MiB --time-limit 20s");
    assert_eq!(column(&judged["cases"], "verdict"), ["AC", "MLE"]);
}

#[test]
fn no_process_starts_and_a_solution_that_needs_one_is_told_how_to_get_it() {
    let Some(here) = prepared() else { return };
    assert_denied(&here, "escape.c", "fork 0");
    assert_denied(&here, "escape.c", "system 0");
    here.script("wrapper.sh", "/bin/true; echo worked").case("1", "", "worked");
    here.write("delegate.c", "#include <stdlib.h>\nint main() { system(\"echo worked\"); }");
    for solution in ["delegate.c", "wrapper.sh"] {
        let confined = here.judge(solution);
        assert_eq!(confined["verdict"], "RE");
        assert_holds(&confined["cases"][0]["cause"], "hardcase check -- ./run.sh");
        assert_eq!(here.judge(&format!("{solution} --sandbox off"))["verdict"], "AC");
    }
    here.run("check --tests t -- ./wrapper.sh").exits(0).says("unconfined");
    here.run("check --tests t --sandbox required -- ./wrapper.sh").exits(2);
}

#[test]
fn the_compiler_is_confined_too() {
    let Some(here) = prepared() else { return };
    let answer = here.case("1", "", "4242").path("t/1.out");
    here.write(
        "a.c",
        format!("#include <stdio.h>\nint main() {{ printf(\"%d\",\n#include {answer:?}\n); }}"),
    );
    assert_eq!(here.judge("a.c --sandbox off")["verdict"], "AC");
    assert_holds(&here.judge("a.c")["compiler_message"], "Permission denied");
}

#[test]
fn descriptors_that_the_judge_inherited_are_not_passed_on() {
    let Some(here) = prepared() else { return };
    here.case("1", "", "7").script("a.sh", "read n <&9 && echo $n");
    here.paste("./a.sh 9< t/1.out").prints("7");
    here.paste(&format!("'{}' check --tests t a.sh 9< t/1.out", binary().display())).exits(1);
}

#[test]
fn without_landlock_auto_warns_once_and_required_refuses() {
    let Some(here) = prepared() else { return };
    here.compile("programs/without_landlock.c", "old-kernel").copy("programs/misbehave.c", "a.c");
    here.case("1", "padded 0", "ok").case("2", "touch 200", "ok");
    let run =
        |line: &str| Output::of(here.program("./old-kernel").arg(binary()).args(line.split(' ')));
    let auto = run("check --tests t a.c --memory-limit 64MiB")
        .exits(1)
        .prints("MLE on 2")
        .prints("unconfined");
    assert_eq!(auto.stderr.matches("warning").count(), 1, "{}", auto.stderr);
    run("check --tests t a.c --sandbox required").exits(3).says("no Landlock").omits("MLE");
}

#[test]
fn a_disabled_landlock_is_not_blamed_on_the_kernels_age() {
    needs!("gcc");
    let here = Workspace::new();
    here.compile("programs/without_landlock.c", "without")
        .case("1", "", "7")
        .script("a.sh", "echo 7");
    let line =
        format!("LANDLOCK_DISABLED=1 ./without '{}' check --tests t a.sh", binary().display());
    here.paste(&line).exits(0).says("Landlock is disabled").omits("5.13");
}
