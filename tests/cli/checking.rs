//! `check` on one solution: the cases that it takes, and what it shows.

use crate::support::{Output, SAMPLE, Workspace, binary, column};

#[test]
fn a_mismatch_shows_everything_needed_and_its_command_repeats_it() {
    needs!("rustc");
    let here = Workspace::new().built_in();
    here.copy("solutions/wrong_answer/last_row.rs", "it's wrong.rs");
    let run =
        Output::of(here.command("check --skip max --time-limit 20s").arg("it's wrong.rs")).exits(1);
    let run =
        run.prints("WA on edge/diagonal-01: expected -1, found 2").prints("Two walls that touch");
    let run = run.prints("| 2 2            S #        - -1\n    | 0 1            # G        + 2\n");
    assert!(run.after("repeat:").contains("--time-limit 20s"));
    here.paste(run.after("repeat:"))
        .exits(1)
        .prints("WA on edge/diagonal-01")
        .prints("0 of 1 case passed");
}

#[test]
fn many_failures_do_not_scroll_the_answer_away() {
    let run =
        Workspace::new().built_in().run("check -- echo nonsense").exits(1).prints("more failures");
    assert!(run.stdout.lines().count() < 50, "{}", run.stdout);
    assert!(run.stdout.lines().nth_back(1).unwrap().starts_with("WA echo nonsense: 0 of"));
}

#[test]
fn a_large_case_is_named_and_the_shrink_command_that_follows_works() {
    let here = Workspace::new().built_in();
    let run =
        here.run("check --only staircase-01 -- echo 1").exits(1).prints("input: 1.9 MiB, in /");
    here.paste(run.after("For a small one, run:")).exits(1).prints("2x2 board");
}

#[test]
fn control_and_invalid_bytes_are_shown_escaped() {
    let here = Workspace::new();
    here.case("1", "", "7")
        .script("a.sh", r"printf '\033[2J\000\377'; printf 'early\nlate\007\n' >&2");
    let run = here.run("check --tests t -- ./a.sh").exits(1);
    run.prints(r"+ \x1b[2J\x00\xff").prints(r"| late\x07").omits("\x1b").omits("\0");
}

#[test]
fn tokens_are_compared_unless_exact_is_asked_for() {
    let here = Workspace::new();
    here.case("1", "", "7 8").script("a.sh", r"printf '7\r\n  8 '");
    here.run("check --tests t -- ./a.sh").exits(0);
    here.run("check --tests t --compare exact -- ./a.sh").exits(1).prints("byte 2: expected ' '");
    here.run("check --tests t --compare exact -- echo 7 8").exits(0);
}

#[test]
fn nothing_to_judge_is_an_error_and_never_a_pass() {
    let here = Workspace::new().built_in();
    here.write("t/README.md", "").run("check --tests t -- true").exits(2).says("holds no cases");
    here.run("check --tests absent -- true").exits(2).says("there is no folder");
    here.run("check t").exits(2).says("no solutions");
    here.run("check absent.cpp").exits(2).says("absent.cpp");
    here.run("check t/README.md --only sample").exits(2).says("cannot tell the language");
    here.run("check --only sample -- ./absent").exits(2).says("not a program");
    here.run("check --only egde -- true").exits(2).says("did you mean `edge`?");
    here.run("check --only edge --skip edge -- true").exits(2).says("leave no cases");
    here.case("1", "", "")
        .write("t/2.in", "")
        .run("check --tests t -- true")
        .exits(2)
        .says("t/2.in");
}

#[test]
fn any_folder_of_cases_is_read_in_natural_order() {
    let here = Workspace::new();
    here.case("10", "a", "a").case("2", "b", "b").case(".hidden/1", "c", "wrong");
    here.write("t/deep/er/x.IN", "d\n")
        .write("t/deep/er/x.ans", "d\n")
        .write("u/2.in", "e")
        .write("u/2.out", "e");
    assert_eq!(column(&here.judge("-- cat")["cases"], "name"), ["2", "10", "deep/er/x"]);
    let both = here.judge("--tests u -- cat");
    assert_eq!(column(&both["cases"], "name"), ["2", "10", "deep/er/x", "u/2"]);
    assert_eq!(both["verdict"], "AC");
}

#[test]
fn a_solution_is_not_blamed_for_the_way_a_case_was_saved() {
    let here = Workspace::new().built_in();
    let utf16 = |text: &str| {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    };
    here.write("t/1.in", utf16(&SAMPLE.replace(' ', "\u{a0}").replace('\n', "\r\n")));
    here.write("t/1.out", utf16("7\r\n"))
        .write("exact.txt", SAMPLE)
        .script("a.sh", "cmp - exact.txt && echo 7");
    here.run("check --tests t -- ./a.sh").exits(0);
    here.case("2", "2 2\n0 0\n0\n1 1 1 1 2 2", "2")
        .run("check --tests t -- ./a.sh")
        .exits(2)
        .says("t/2.in, line 3");
    for part in ["--only 2", "--shard 2/2"] {
        here.run(&format!("check --tests t {part} -- ./a.sh")).exits(2).says("t/2.in, line 3");
    }
}

#[test]
fn a_case_that_is_not_of_the_named_problem_is_an_error() {
    let here = Workspace::new().built_in();
    here.case("1", &SAMPLE.replace("0 1 0", "0 2 0"), "7");
    here.run("check --tests t -- echo 7").exits(2).says("t/1.in, line 3");
    here.case("1", "3 4", "7").run("check --tests t -- echo 7").exits(2).says("--as-is");
}

#[test]
fn a_wrong_answer_file_is_named_as_the_cause() {
    let here = Workspace::new().built_in();
    here.case("1", SAMPLE, "8")
        .run("check --tests t -- echo 7")
        .exits(1)
        .prints("answer file is wrong");
    here.case("1", SAMPLE, "7").run("check --tests t -- echo 8").exits(1).omits("answer file");
}

#[test]
fn a_case_that_differs_from_its_manifest_is_refused() {
    let here = Workspace::new().built_in();
    let check = |flags: &str| {
        Output::of(here.command(&format!("check --tests c {flags} --")).arg(binary()).arg("solve"))
    };
    here.copy("corpus", "c").edit("c/edge/open-01.in", "\n", "\r\n");
    here.edit("c/edge/open-01.out", "\n", "\r\n");
    check("--skip max --compare exact").exits(0);
    here.write("c/edge/open-02.out", "1\n");
    check("--skip max").exits(2).says("open-02.out does not match the manifest");
    here.edit("c/manifest.json", "\"version\": 1", "\"version\": 2");
    check("--skip max").exits(2).says("version 2");
}

#[test]
fn the_verdict_is_that_of_the_first_failing_case_with_any_number_of_jobs() {
    let here = Workspace::new();
    here.case("1", "echo ok", "ok").case("2", "sleep 0.3; exit 1", "ok").case("3", "echo no", "ok");
    for jobs in [1, 3] {
        let all = here.judge(&format!("--jobs {jobs} -- sh"));
        assert_eq!(
            (column(&all["cases"], "verdict"), &all["verdict"]),
            (["AC", "RE", "WA"].map(String::from).into(), &"RE".into())
        );
        let stopped = here.judge(&format!("--jobs {jobs} --fail-fast -- sh"));
        assert_eq!(column(&stopped["cases"], "verdict"), ["AC", "RE"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn only_a_terminal_gets_colour_and_a_progress_bar() {
    needs!("script");
    let here = Workspace::new();
    here.case("1", "sleep 0.5", "ok");
    let line = format!("'{}' check --tests t -- sh", binary().display());
    let in_terminal = |no_color: &str| {
        Output::of(
            here.program("script")
                .args(["-qec", &line, "/dev/null"])
                .env("TERM", "xterm")
                .env("NO_COLOR", no_color),
        )
    };
    in_terminal("").exits(1).prints("judging [").prints("\x1b[32m- ok");
    in_terminal("1").exits(1).omits("judging [").omits("\x1b");
    here.paste(&line).exits(1).omits("judging [").omits("\x1b");
}

#[test]
fn a_terminal_is_told_what_is_being_compiled() {
    needs!("script", "gcc");
    let here = Workspace::with_own_cache();
    here.case("1", "", "ok").write("a.c", "int main() { puts(\"ok\"); }");
    let line = format!("'{}' check --tests t a.c", binary().display());
    let in_terminal = || {
        Output::of(here.program("script").args(["-qec", &line, "/dev/null"]).env("TERM", "xterm"))
    };
    in_terminal().exits(0).prints("compiling a.c");
    in_terminal().exits(0).omits("compiling");
}
