//! A solution is neither blamed nor spared for its machine, its files' encoding or its checker.

use crate::support::{Output, Workspace, assert_holds, column};

#[cfg(target_os = "linux")]
#[test]
fn an_inherited_limit_is_named_and_gives_no_verdict() {
    needs!("gcc");
    let here = Workspace::new();
    here.copy("programs/misbehave.c", "a.c")
        .case("1", "padded 0", "ok")
        .run("check --tests t a.c")
        .exits(0);
    let check = "check --tests t a.c --time-limit 20s";
    for (limit, action) in
        [("-s 8192", "recurse 60"), ("-v 200000", "touch 250"), ("-t 1", "burn 3000")]
    {
        here.case("1", action, "ok");
        let flag = format!("ulimit {}", &limit[..2]);
        here.run_after(&format!("ulimit {limit}"), check)
            .exits(3)
            .says(&flag)
            .omits("RE")
            .omits("MLE");
    }
    here.case("1", "touch 250", "ok").run_after("ulimit -S -v 200000", check).exits(0);
    here.case("1", "", "ok").script("long.sh", "echo ok; printf '%2000000s' ''");
    here.run_after("ulimit -f 1024", "check --tests t long.sh")
        .exits(3)
        .says("ulimit -f")
        .omits("OLE");
    here.script("wrong.sh", "echo no")
        .run_after("ulimit -s 8192", "check --tests t wrong.sh")
        .exits(1);
    here.run_after("ulimit -s 8192; PATH=", "doctor")
        .says("warning: the inherited stack limit of 8 MiB");
}

#[cfg(target_os = "linux")]
#[test]
fn a_starved_judge_does_not_panic() {
    let here = Workspace::new().built_in();
    // The program itself must fit.
    let room = |more: u64| {
        format!("-v {}", crate::support::binary().metadata().unwrap().len() / 1024 + more)
    };
    for limit in ["-u 2", &room(15_000), &room(35_000), "-n 12", "-f 1"] {
        let run = here
            .run_after(&format!("ulimit {limit}"), "check --only edge -j8 -- echo 1")
            .omits("panicked");
        assert!(matches!(run.code, Some(1 | 3)), "{limit}: {:?} {}", run.code, run.stderr);
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow"]
fn a_large_input_is_streamed() {
    let here = Workspace::new();
    here.case("1", "", "1").script("a.sh", "read a; echo $a").sum_problem("");
    here.write("t/1.in", "1\r\n".repeat(40_000_000));
    here.run_after("ulimit -v 100000", "check --tests t a.sh").exits(0);
    here.run_after("ulimit -v 100000; rm hardcase.toml", "check --tests t a.sh").exits(0);
}

#[test]
fn garbage_is_not_need() {
    needs!("javac");
    let here = Workspace::new();
    let program = "public class Main { static int depth(int n) { return n == 0 ? 0 : depth(n - 1) + 1; }
        public static void main(String[] a) { int[][] live = new int[KEPT][]; depth(1000000);
        for (int i = 0; i < 2000000; i++) live[i % live.length] = new int[100]; System.out.println(1); } }";
    here.case("1", "", "1").write("a.java", program.replace("KEPT", "100000"));
    assert_eq!(here.judge("a.java --memory-limit 230MiB --time-limit 60s")["verdict"], "AC");
    here.write("a.java", program.replace("KEPT", "1000000"));
    assert_eq!(here.judge("a.java --memory-limit 230MiB --time-limit 60s")["verdict"], "MLE");
}

#[test]
fn a_source_in_a_legacy_encoding_is_built_once_with_the_bytes_that_it_has() {
    needs!("gcc", "python3");
    let here = Workspace::new();
    let korean = |text: &str| encoding_rs::EUC_KR.encode(text).0.into_owned();
    let source =
        "int main() { int n; scanf(\"%d\", &n); puts(strlen(\"가\") == n ? \"yes\" : \"no\"); }";
    here.write("a.c", korean(source)).case("2", "2", "yes").case("3", "3", "yes");
    assert_eq!(column(&here.judge("a.c")["cases"], "verdict"), ["AC", "WA"]);

    here.write("a.py", korean("# 풀이\nprint('yes')")).run("check a.py --tests t").exits(0);
    here.write("a.py", korean("# 풀이\nprint('가')"))
        .run("check a.py --tests t")
        .exits(2)
        .says("a.py, line 2: this text is not UTF-8");
    here.write("t/2.out", korean("맞아요\n"));
    here.run("check --tests t --only 2 -- echo 맞아요").exits(1).prints("the answer is not UTF-8");
}

#[test]
fn line_ends_in_stored_cases_cost_no_verdict() {
    let here = Workspace::new();
    here.script("a.sh", "read a; read b; echo $((a + b))");
    here.write("t/1.in", "2\n3\n").write("t/1.out", "5\r\n");
    assert_eq!(here.judge("a.sh --compare exact")["verdict"], "AC");
    here.write("t/1.in", "2\r3\r");
    assert_eq!(here.judge("a.sh")["verdict"], "AC");
}

#[test]
fn other_compilers_build_what_the_judges_do() {
    needs!("gcc", "g++");
    let here = Workspace::new();
    here.case("1", "ab", "2")
        .write("a.c", "char s[9]; main() { gets(s); printf(\"%d\", strlen(s)); }");
    here.script(
        "new/bin/gcc",
        "exec /usr/bin/gcc -Werror=implicit-function-declaration -Werror=implicit-int \"$@\"",
    );
    // A library with <cstdio>, but without GCC's <bits/stdc++.h>.
    here.write("new/include/cstdio", "extern \"C\" int puts(const char *);\n");
    here.script(
        "new/bin/g++",
        "exec /usr/bin/g++ -nostdinc -isystem \"${0%/*}/../include\" \"$@\"",
    );
    here.write("b.cpp", "#include <bits/stdc++.h>\nint main() { puts(\"2\"); }");
    here.run_after("PATH=$PWD/new/bin:$PATH", "check --tests t a.c b.cpp").exits(0);
}

#[test]
fn a_newer_standard_builds_unless_the_config_forbids_it() {
    needs!("g++");
    let here = Workspace::new();
    here.case("1", "", "3").write(
        "a.cpp",
        "#include <cstdio>\n#include <span>\nint a[3];\nint main() { printf(\"%zu\", std::span(a).size()); }",
    );
    here.run("check --tests t a.cpp").exits(0).says("built as C++23");
    here.write("c.toml", "[language.cpp]\nbuild = ['g++', '-std=c++17', '-o', 'main', '{source}']");
    assert_holds(
        &here.judge("a.cpp --config c.toml")["compiler_message"],
        "chooses an older standard",
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_toolchain_may_be_an_old_python_or_keep_its_libraries_elsewhere() {
    needs!("gcc");
    let here = Workspace::new();
    here.script("old/bin/python2", "case $1 in -*I*) exit 2 ;; -*) echo $0 ;; *) echo 7 ;; esac");
    here.write("lib.c", "int seven() { return 7; }")
        .write("toy.c", "int main() { printf(\"%d\", seven()); return 0; }");
    let build = "mkdir -p kegs/toy/bin kegs/seven/lib && gcc -shared -o kegs/seven/lib/libseven.so lib.c && \
        gcc -w -std=gnu89 toy.c -o kegs/toy/bin/toy -Lkegs/seven/lib -lseven -Wl,-rpath,$PWD/kegs/seven/lib";
    here.paste(build).exits(0);
    here.write(
        "c.toml",
        "[language.python2]\nextensions = ['py2']\nrun = ['python2', '{dir}/{source}']\n\
         [language.toy]\nextensions = ['toy']\nrun = ['toy']",
    );
    here.case("1", "", "7").write("a.py2", "").write("a.toy", "");
    here.run_after(
        "PATH=$PWD/old/bin:$PWD/kegs/toy/bin:$PATH",
        "check --tests t --config c.toml a.py2 a.toy",
    )
    .exits(0);
}

#[cfg(target_os = "linux")]
#[test]
fn sanitizers_show_the_error_with_its_line() {
    needs!("gcc");
    let here = Workspace::new();
    here.write(
        "a.c",
        "#include <stdio.h>\n#include <stdlib.h>\nint main() {\n  int i, big; scanf(\"%d %d\", &i, &big);\n  \
         int *cells = calloc(i + 4 - i % 5, 4);\n  cells[i] = 1;\n  printf(\"%d\", (big + big) * 0 + cells[0] * 0);\n}",
    );
    here.case("1", "0 0", "0").case("2", "4 0", "0").case("3", "0 2000000000", "0");
    assert_eq!(here.judge("a.c")["verdict"], "AC");
    let cases = &here.judge("a.c --sanitize")["cases"];
    assert_eq!(cases[0]["verdict"], "AC");
    assert_eq!(cases[1]["message"], "heap-buffer-overflow, at a.c:6: cells[i] = 1;");
    here.write("b.c", "int main(int n) {\nint big = 2147483646 + n;\nprintf(\"%d\", big + n); }");
    let run = here
        .run("check --tests t b.c --sanitize")
        .exits(1)
        .prints("signed integer overflow")
        .prints("at b.c:3");
    assert!(run.after("repeat:").contains("--sanitize"));

    here.write(
        "c.toml",
        "[language.c]\nbuild = ['gcc', '-fsanitize=address', '-o', 'main', '{source}']",
    );
    assert_eq!(here.judge("a.c --config c.toml --only 1")["verdict"], "AC");
}

/// Each checker accepts the answer, quotes a trace when it rejects "quote", and crashes otherwise.
#[test]
fn a_crashing_checker_is_the_judges_error_here_and_in_an_export() {
    needs!("python3", "node", "javac");
    for (name, text) in [
        (
            "c.py",
            "import sys\nsaid = open(sys.argv[2]).read()\nif 'quote' in said: sys.exit('Traceback (most recent call last):\\n  File \"main.py\"')\n\
             if 'odd' in said: sys.stderr.write('checking '); 1 / 0",
        ),
        (
            "c.js",
            "const said = require('fs').readFileSync(process.argv[3], 'utf8');\n\
             if (said.includes('quote')) { console.error('Node.js v20'); process.exit(1); }\nif (said.includes('odd')) null.x;",
        ),
        (
            "C.java",
            "package p; class C { public static void main(String[] a) throws Exception {\n\
             String said = java.nio.file.Files.readString(java.nio.file.Path.of(a[1]));\n\
             if (said.contains(\"quote\")) { System.err.println(\"Exception in thread \\\"\"); System.exit(1); }\n\
             if (said.contains(\"odd\")) { System.err.print(\"checking \"); throw new Error(); } } }",
        ),
    ] {
        let here = Workspace::new();
        here.sum_problem(&format!("checker = '{name}'")).write(name, text);
        here.run("check --only pair-01 -- echo quote").exits(1).prints("WA");
        here.run("check --only pair-01 -- echo odd").exits(3).says("crashed").omits("WA");
        here.run("export --only pair-01 --format icpc --out p").exits(0);
        here.paste("mkdir f; p/output_validator/build").exits(0);
        for (output, code) in [("fine", 42), ("quote", 43), ("odd", 1)] {
            here.paste(&format!("echo {output} | p/output_validator/run gen.sh gen.sh f"))
                .exits(code);
        }
    }
}

#[test]
fn no_points_is_never_accepted() {
    needs!("gcc");
    let here = Workspace::new();
    here.sum_problem("checker = 'c.c'").write(
        "c.c",
        "#include <stdio.h>\n#ifndef PC_BASE_EXIT_CODE\n#define PC_BASE_EXIT_CODE 0\n#endif\nint main(int n, char **a) {\n\
         int points; if (fscanf(fopen(a[2], \"r\"), \"give%d\", &points) < 1) return 0;\n\
         fprintf(stderr, \"partially correct (%d) \", points); return PC_BASE_EXIT_CODE + points; }",
    );
    here.run("check -- echo give0").exits(1).prints("WA");
    here.run("check -- echo give2").exits(3).says("partial score");
    Output::of(here.program("gcc").args(["c.c", "-o", "built"])).exits(0);
    here.edit("hardcase.toml", "c.c", "built").run("check -- echo give0").exits(1);
}
