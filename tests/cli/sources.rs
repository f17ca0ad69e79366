//! Source files as strangers save them, in every language.

use std::fs;

use serde_json::Value;

use crate::support::{Output, Workspace, assert_holds, binary, column, files_under};

/// Judges one file on a case whose input is 7 and whose answer is 7.
fn judge(name: &str, source: impl AsRef<[u8]>, flags: &str) -> Value {
    let here = Workspace::new();
    here.case("1", "7", "7").write(name, source);
    let before = files_under(&here.path("."));
    let line = format!("check --tests t --json - --time-scale 5 {flags}");
    let mut report = Output::of(here.command(&line).arg(name)).json();
    assert!(files_under(&here.path(".")) == before, "the user's folder was changed");
    report["solutions"][0].take()
}

#[track_caller]
fn assert_verdict(name: &str, source: impl AsRef<[u8]>, flags: &str, verdict: &str) -> Value {
    let result = judge(name, source, flags);
    assert_eq!(result["verdict"], verdict, "{name}: {result}");
    result
}

fn java(class: &str, body: &str) -> String {
    format!("{class} {{ public static void main(String[] a) throws Exception {{ {body} }} }}")
}

const JAVA_ECHO: &str = "System.out.print(new java.util.Scanner(System.in).next());";

/// Each language takes a right solution with its allowance, and calls a broken one CE.
fn exercise(solution: &str, flags: &str, language: &str, seconds: u64, mebibytes: u64) {
    let here = Workspace::new().built_in();
    let extension = solution.rsplit('.').next().unwrap().to_uppercase();
    here.copy(
        &format!("solutions/accepted/{solution}"),
        &format!("s/백준 16973\u{2005}$(풀이);'.{extension}"),
    );
    here.write(format!("s/깨진.{extension}"), "this is ( not a program");
    let report =
        here.run(&format!("check s --only sample --only staircase-01 --json - {flags}")).json();
    let [broken, right] = &report["solutions"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!([&right["verdict"], &right["language"]], ["AC", language], "{right}");
    assert_eq!(
        [&right["time_limit_ms"], &right["memory_limit_kib"]],
        [seconds * 1000, mebibytes * 1024]
    );
    assert_eq!(broken["verdict"], "CE", "{broken}");
    assert!(broken["compiler_message"].as_str().unwrap().lines().count() > 1);
}

macro_rules! languages {
    ($($test:ident: $tool:literal, $($argument:expr),+;)+) => {$(
        #[test]
        fn $test() {
            needs!($tool);
            exercise($($argument),+);
        }
    )+};
}

languages! {
    c_is_judged: "gcc", "line_sums.c", "", "C", 2, 512;
    cpp_is_judged: "g++", "prefix_sum.cpp", "", "C++", 2, 512;
    rust_is_judged: "rustc", "prefix_sum.rs", "", "Rust", 2, 528;
    go_is_judged: "go", "prefix_sum.go", "", "Go", 4, 1024;
    java_is_judged: "javac", "PrefixSum.java", "", "Java", 5, 1040;
    kotlin_is_judged: "kotlinc", "prefix_sum.kt", "", "Kotlin", 5, 1040;
    python_is_judged: "python3", "big_integer.py", "", "Python", 8, 1056;
    pypy_is_judged: "pypy3", "big_integer.py", "--language pypy", "PyPy", 8, 1152;
    javascript_is_judged: "node", "prefix_sum.js", "", "JavaScript", 8, 1024;
}

#[test]
fn java_runs_whatever_its_package_class_and_file_are_called() {
    needs!("javac");
    let korean = java("package 백준.그래프;\r\n// 풀이\r\npublic class 직사각형탈출", JAVA_ECHO);
    assert_verdict("BOJ 16973.java", &korean, "", "AC");
    let commented = java("// 풀이\r\npublic class Main", JAVA_ECHO);
    assert_verdict("a.java", encoding_rs::EUC_KR.encode(&commented).0, "", "AC");
    assert_verdict("Main.java", java("\u{feff}class Node {} class Solver", JAVA_ECHO), "", "AC");
    assert_verdict("a.java", java("package java; public class B", JAVA_ECHO), "", "AC");
    assert_verdict("a.java", java("package java.study; public class B", JAVA_ECHO), "", "AC");
    assert_holds(
        &assert_verdict("a.java", "class Solution {}", "", "CE")["compiler_message"],
        "no class has",
    );
}

#[test]
fn kotlin_runs_whatever_its_package_and_class_are_called() {
    needs!("kotlinc");
    assert_verdict(
        "풀이.kt",
        "@file:JvmName(\"Main\")\npackage 백준\nfun main() = print(readln())",
        "",
        "AC",
    );
}

#[test]
fn java_can_use_its_library_a_deep_stack_and_much_garbage() {
    needs!("javac");
    let body = "new java.security.SecureRandom().nextInt(); java.nio.channels.Channels.newChannel(System.in).isOpen(); \
        java.nio.channels.FileChannel.open(java.nio.file.Path.of(\"/dev/stdin\")).close(); \
        byte[][] live = new byte[100][]; for (int i = 0; i < 3000; i++) live[i % 100] = new byte[1 << 20]; \
        System.out.println(new Object() { int f(int n) { return n == 0 ? 7 : f(n - 1); } }.f(200000));";
    let result = assert_verdict("a.java", java("class A", body), "--memory-limit 320MiB", "AC");
    assert!(result["cases"][0]["cpu_ms"].as_u64().unwrap() < 7000, "{result}");
}

#[test]
fn every_runtime_gets_mle_for_too_much_memory() {
    let hoard = "var all = new java.util.ArrayList<int[]>(); while (true) all.add(new int[9999]);";
    for (tool, name, source) in [
        ("javac", "a.java", java("class A", hoard)),
        ("node", "a.js", "for (const all = []; ; ) all.push(new Array(9999).fill(1));".to_owned()),
        ("python3", "a.py", "all = [bytearray(b'x' * 9999) for _ in range(10**9)]".to_owned()),
        ("python3", "a.py", "all = [0] * 10**14".to_owned()),
        (
            "go",
            "a.go",
            "package main\nfunc main() { for all := []int{}; ; { all = append(all, 1) } }"
                .to_owned(),
        ),
    ] {
        if crate::support::has(tool) {
            assert_verdict(name, source, "--memory-limit 128MiB", "MLE");
        }
    }
}

#[test]
fn runtimes_that_swallow_write_errors_still_get_ole() {
    needs!("javac", "node");
    let flood =
        java("class A", "for (int i = 0; i < 999; i++) System.out.println(\"7\".repeat(9999));");
    assert_verdict("a.java", flood, "--output-limit 1MiB", "OLE");
    assert_verdict("a.js", "console.log('7'.repeat(9e6))", "--output-limit 1MiB", "OLE");
}

#[test]
fn node_keeps_all_its_output_on_exit_and_takes_both_module_kinds() {
    needs!("node");
    assert_verdict("a.js", "/*\nimport nothing\n*/ require('fs'); console.log(7)", "", "AC");
    assert_verdict("a.js", "console.log('' + require('fs').readFileSync('./dev/stdin'))", "", "AC");
    assert_verdict("a.js", "console.log(' '.repeat(5e6) + 7); process.exit()", "", "AC");
    assert_verdict(
        "a.js",
        "import fs from 'fs';\nconsole.log(fs.readFileSync(0, 'utf8'))",
        "",
        "AC",
    );
}

#[test]
fn python_runs_as_contestants_write_and_save_it() {
    needs!("python3");
    let korean = "# -*- coding: cp949 -*-\r\n답 = '칠'\r\nprint(7 if 답 == '\\uce60' else 0)";
    let utf16: Vec<u8> =
        format!("\u{feff}{korean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_verdict("a.py", encoding_rs::EUC_KR.encode(korean).0, "", "AC");
    assert_verdict("a.py", utf16, "", "AC");
    assert_verdict(
        "collections.py",
        "import collections; collections.deque; print(open(0).read()); exit()",
        "",
        "AC",
    );
    assert_verdict("a.py", "open('/dev/stdout', 'w').write(open('/dev/stdin').read())", "", "AC");
    assert_verdict("a.txt", "print(7, end='')", "--language python", "AC");
    assert_verdict("script", "#!/usr/bin/env python3\nprint(7)", "", "AC");
    assert_verdict("a.py", "print('debug'); print(7)", "", "WA");
}

#[test]
fn a_local_input_file_is_named_as_the_cause_and_is_not_read() {
    needs!("python3", "gcc");
    let here = Workspace::new().built_in();
    here.write("input.txt", crate::support::SAMPLE).write("sys.py", "raise SystemExit(9)");
    here.copy("solutions/run_time_error/local_file.py", "a.py")
        .copy("solutions/wrong_answer/local_file.c", "a.c");
    here.run("check a.py --only statement-01").exits(1).prints("RE on").prints("local input file");
    here.run("check a.c --only statement-01").exits(1).prints("local input file");
}

#[test]
fn a_likely_cause_rests_on_what_the_run_did() {
    needs!("python3", "gcc");
    let c = |body: &str| format!("#include <stdio.h>\n/* BOJ */\nint main() {{ {body} }}");
    let in_thread =
        |call: &str| format!("import threading\nthreading.Thread(target=lambda: {call}).start()");
    for (name, source, verdict, cause) in [
        ("a.c", c("freopen (\"in\", \"r\", stdin); getchar();"), "WA", "local input file"),
        ("a.c", c("if (fopen(\"in\", \"r\")) return 1; getchar();"), "WA", ""),
        ("a.c", c("\n#ifdef LOCAL\nfreopen(\"in\", \"r\", stdin);\n#endif\n"), "WA", ""),
        ("a.c", c("/* freopen(\"in\", \"r\", stdin); */"), "WA", ""),
        (
            "a.c",
            "#include <stdio.h>\nvoid main() { printf(\"7\\n%s\", \"\"); }".to_owned(),
            "RE",
            "`int main`",
        ),
        ("a.py", "# sys.stdin = open(\"in\", \"r\")\n[][0]".to_owned(), "RE", ""),
        ("a.py", in_thread("open('in')"), "WA", "local input file"),
        ("a.py", in_thread("[][0]"), "WA", "one of its threads"),
    ] {
        let result = assert_verdict(name, &source, "", verdict);
        let found = result["cases"][0]["cause"].as_str().unwrap_or_default();
        assert!(found.contains(cause) && found.is_empty() == cause.is_empty(), "{source}: {found}");
    }
}

#[test]
fn habits_of_working_locally_cost_no_verdict() {
    needs!("gcc", "python3", "pypy3", "go");
    let paused =
        "#include <stdio.h>\n#include <stdlib.h>\nint main() { puts(\"7\"); system(\"pause\"); }";
    assert_verdict("a.c", paused, "", "AC");
    assert_eq!(
        assert_verdict("a.c", paused.replace('7', "8"), "", "WA")["cases"][0]["cause"],
        Value::Null
    );
    let switched =
        "import getpass, platform, uuid\nplatform.platform(); getpass.getuser(); print(7)";
    assert_verdict("a.py", switched, "", "AC");
    assert_verdict("a.pypy", switched, "", "AC");
    assert_verdict("a.go", "package boj\nimport \"fmt\"\nfunc main() { fmt.Print(7) }", "", "AC");
}

#[test]
fn the_packages_of_an_active_virtual_environment_can_be_imported() {
    needs!("python3");
    let here = Workspace::new();
    here.case("1", "", "7").write("a.py", "from seven import VALUE; print(VALUE)");
    let install = "python3 -m venv --without-pip env && cd env/lib/*/site-packages && echo VALUE = 7 > seven.py";
    here.paste(install).exits(0);
    here.run("check --tests t a.py").exits(1).prints("virtual environment");
    here.paste(&format!(". env/bin/activate && '{}' check --tests t a.py", binary().display()))
        .exits(0);
}

#[test]
fn files_beside_a_solution_hide_nothing_of_the_systems() {
    needs!("python3", "gcc", "node");
    let here = Workspace::new();
    here.case("1", "", "7")
        .write("heapq.py", "raise SystemExit(9)")
        .write(".python-version", "0.0");
    here.write("stdio.h", "#error").write("package.json", r#"{"type": "module"}"#);
    here.write("a.py", "import heapq; print(7)").write("a.js", "require('fs'); console.log(7)");
    here.write(
        "a.c",
        "#include <stdio.h>\n#if ONLINE_JUDGE && BOJ\nint main() { puts(\"7\"); }\n#endif",
    );
    here.run("check --tests t a.py a.js a.c").exits(0);
}

#[test]
fn a_build_is_reused_until_its_source_or_flags_change() {
    needs!("gcc");
    let here = Workspace::with_own_cache();
    here.case("1", "", "7").write(
        "a.c",
        "#include <stdio.h>\n#ifndef N\n#define N 7\n#endif\nint main() { printf(\"%d\", N); }",
    );
    here.run("check --tests t a.c").exits(0);
    let built = fs::metadata(here.cached("build-")[0].join("main")).unwrap().modified().unwrap();
    here.write("renamed.c", here.read("a.c")).run("check --tests t renamed.c").exits(0);
    let [only] = &here.cached("build-")[..] else { panic!("it was built again") };
    assert_eq!(fs::metadata(only.join("main")).unwrap().modified().unwrap(), built);

    here.edit("renamed.c", "N 7", "N 8").run("check --tests t renamed.c").exits(1);
    here.write(
        ".config/hardcase/config.toml",
        "[language.c]\nbuild = ['gcc', '-DN=9', '-o', 'main', '{source}']",
    );
    here.run("check --tests t a.c").exits(1).prints("found 9");
}

#[test]
fn a_runaway_build_is_ce() {
    needs!("gcc");
    let here = Workspace::new();
    here.case("1", "", "")
        .write("a.c", "#include \"/dev/zero\"")
        .write("c.toml", "[language.c]\nbuild-memory-limit = '200MiB'");
    assert_holds(
        &here.judge("a.c --config c.toml")["compiler_message"],
        "needed more than 200 MiB",
    );
}

#[test]
fn a_config_file_adds_a_language_and_its_mistakes_name_their_line() {
    let here = Workspace::new();
    here.case("1", "7", "7").write("a.posix", "read n; echo $n");
    here.write("c.toml", "[language.shell]\nextensions = ['.posix']\nrun = ['sh', '{dir}/{source}']\nextra-time = '1s'");
    let result = here.judge("a.posix --config c.toml");
    assert_eq!((&result["verdict"], &result["time_limit_ms"]), (&"AC".into(), &3000.into()));
    here.edit("c.toml", "extra-time", "extra-tiem");
    here.run("check a.posix --tests t --config c.toml")
        .exits(2)
        .says("line 4")
        .says("did you mean `extra-time`?");
}

#[test]
fn a_missing_or_broken_toolchain_is_no_verdict_and_spares_the_others() {
    let here = Workspace::new();
    here.case("1", "", "7").write("a.kt", "").write("b.c", "").script("c.sh", "echo 7");
    here.write(
        "c.toml",
        "[language.kotlin]\nbuild = ['kotlinc-absent']\n[language.c]\nbuild = ['false']",
    );
    let run = here.run("check --tests t --config c.toml --json - a.kt b.c c.sh").exits(3);
    let run =
        run.says("install the Kotlin compiler").says("the C toolchain fails on a trivial program");
    assert_eq!(column(&run.json()["solutions"], "verdict"), ["null", "null", "AC"]);
}

#[test]
fn a_toolchain_that_breaks_after_it_has_worked_gives_no_ce() {
    needs!("gcc");
    let here = Workspace::new();
    let folder = here.path("headers").display().to_string();
    let config = format!(
        "[language.c]\nreadable = ['{folder}']\nbuild = ['gcc', '-include{folder}/a.h', '-omain', '{{source}}']"
    );
    here.case("1", "", "").write("headers/a.h", "").write("c.toml", config).write("a.c", "(");
    assert_eq!(here.judge("a.c --config c.toml")["verdict"], "CE");
    here.write("headers/a.h", "#error").run("check --tests t a.c --config c.toml").exits(3);
}

#[test]
fn a_version_managers_shim_is_seen_through() {
    needs!("python3");
    let here = Workspace::new();
    let path = std::env::var("PATH").unwrap();
    here.case("1", "", "7").write("a.py", "print(7)");
    here.script("shims/python3", &format!("PATH='{path}'; /bin/true; python3 \"$@\"; exit"));
    let shimmed = format!("{}:{path}", here.path("shims").display());
    Output::of(here.command("check --tests t a.py").env("PATH", shimmed)).exits(0);
}

#[test]
fn doctor_tries_each_toolchain() {
    needs!("gcc");
    let here = Workspace::new();
    let others = ["cpp", "go", "java", "javascript", "kotlin", "pypy", "python", "rust"];
    here.write(
        "c.toml",
        others.map(|id| format!("[language.{id}]\nbuild = ['absent']\n")).concat(),
    );
    let run = here.run("doctor --config c.toml").exits(0).prints("install a JDK");
    assert!(run.stdout.lines().any(|line| line.starts_with("c ") && line.contains(" ok ")));
    here.write("c.toml", here.read("c.toml") + "[language.c]\nrun = ['false']");
    here.run("doctor --config c.toml").exits(3).prints("broken");
}
