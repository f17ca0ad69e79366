//! Solutions as they lie in their authors' repositories: with libraries, in Cargo projects, and in C#.

use crate::support::*;

/// A library laid out as the AtCoder Library is, whose `ANSWER` is 7.
fn write_library(here: &Workspace, folder: &str) {
    here.write(format!("{folder}/kit/all"), "#include <kit/answer>\n")
        .write(format!("{folder}/kit/answer"), "#include \"kit/answer.hpp\"\n")
        .write(format!("{folder}/kit/answer.hpp"), "#pragma once\nconst int ANSWER = 7;\n");
}

fn printing(header: &str) -> String {
    format!("#include <cstdio>\n#include {header}\nint main() {{ printf(\"%d\", ANSWER); }}\n")
}

#[test]
fn a_header_without_an_extension_is_found_beside_the_source_and_an_edit_rebuilds() {
    needs!("g++");
    let here = Workspace::new();
    write_library(&here, "s");
    here.case("1", "", "7").write("s/a.cpp", printing("<kit/all>"));
    here.write("s/b.cpp", printing("\"kit/all\""));
    // The system's header comes first.
    here.write("s/cstdio", "#pragma once\n#error a namesake\n");
    here.write("s/a.cpp.desc", "Tag: MAIN");
    here.run("check s --tests t")
        .exits(0)
        .prints("2 solutions on 1 case: 2 AC")
        .omits("a.cpp.desc");
    here.edit("s/kit/answer.hpp", "7", "8").run("check s --tests t").exits(1).prints("2 WA");
}

#[test]
fn the_callers_variables_open_their_headers_and_nothing_else() {
    needs!("g++");
    let (here, elsewhere) = (Workspace::new(), Workspace::new());
    write_library(&elsewhere, "lib");
    elsewhere.write("lib/answer", "7\n").write("lib/1.out", "7\n").write("lib/a.py", "7\n");
    elsewhere.write("lib/other.cpp", printing("<kit/all>"));
    here.case("1", "", "7").write("a.cpp", printing("<kit/all>"));
    here.run("check a.cpp --tests t")
        .exits(1)
        .prints("name the folder that it is in with --include");

    let library = elsewhere.path("lib").display().to_string();
    for variable in ["CPATH", "CPLUS_INCLUDE_PATH"] {
        here.run_after(&format!("export {variable}=/none:{library}"), "check a.cpp --tests t")
            .exits(0);
    }
    let setup = format!("export CPATH={library}:$PWD");
    for name in ["answer", "1.out", "a.py", "t/1.out"] {
        let text =
            format!("#include <cstdio>\nint main() {{ printf(\"%d\",\n#include <{name}>\n); }}");
        here.write(format!("thieves/{}.cpp", name.replace(['.', '/'], "_")), text);
    }
    here.write("thieves/copy.cpp", "#include <other.cpp>\n");
    here.run_after(&setup, "check thieves --tests t")
        .exits(1)
        .prints("5 solutions on 1 case: 5 CE");
    elsewhere.edit("lib/kit/answer.hpp", "7", "8");
    here.run_after(&setup, "check a.cpp --tests t").exits(1).prints("expected 7, found 8");
}

#[test]
fn a_header_may_come_from_above_within_the_repository() {
    needs!("g++");
    let here = Workspace::new();
    write_library(&here, "repo");
    here.write("repo/.git/HEAD", "").write("repo/x/a/t/1.in", "").write("repo/x/a/t/1.out", "7");
    here.write("private.h", "const int ANSWER = 7;");
    here.write(
        "repo/template.h",
        "#include <cstdio>\nint solve();\nint main() { printf(\"%d\", solve()); }",
    );
    here.write("repo/x/b.cpp", "#include \"../template.h\"\nint solve() { return 7; }");
    let judge = |text: &str| {
        here.write("repo/x/a/a.cpp", text).run_after("cd repo/x/a", "check a.cpp --tests t")
    };
    judge(&printing("\"../../kit/answer.hpp\"")).exits(0);
    judge(&printing("<kit/all>")).exits(0);
    judge("#include \"../../template.h\"\nint solve() { return 7; }").exits(0);
    judge(&printing("\"../../../private.h\"")).exits(1).prints("CE");
    judge("#include \"../b.cpp\"").exits(1).prints("CE");
}

#[test]
fn a_typo_costs_one_compile_and_is_what_the_table_shows() {
    needs!("g++");
    let here = Workspace::with_own_cache();
    let warnings: String = (0..20).map(|n| format!("int f{n}() {{}}\n")).collect();
    here.case("1", "", "1").write("s/a.cpp", "#include <cstdio>\nint main() { puts(\"1\") }");
    here.write("s/b.cpp", format!("{warnings}int main() {{ retrun; }} // error: no"));
    let output = here.run("check s --tests t --verbose").exits(1);
    let output = output.prints("expected ").prints("was not declared");
    assert_eq!(output.stderr.matches("built ").count(), 2, "{}", output.stderr);

    here.write("c.cpp", "#include <set>\n#include <cstdio>\nint main() { printf(\"%d\", std::set<int>{1}.contains(1)); }");
    here.run("check c.cpp --tests t").exits(0).says("built as C++23");
}

/// Publishes the crate `seven-rs` on a mirror of crates.io, and names that in the Cargo home `home`.
const PUBLISH: &str = r#"set -e
mkdir -p mirror/index/se/ve mirror/seven-rs-1.0.0/src home && cd mirror
printf '[package]\nname = "seven-rs"\nversion = "1.0.0"\n[lib]\nname = "sieben"\n' > seven-rs-1.0.0/Cargo.toml
echo 'pub const ANSWER: u32 = 7;' > seven-rs-1.0.0/src/lib.rs
tar czf seven-rs.crate seven-rs-1.0.0
sum=$(sha256sum seven-rs.crate | cut -c1-64)
echo "{\"name\":\"seven-rs\",\"vers\":\"1.0.0\",\"deps\":[],\"features\":{},\"cksum\":\"$sum\"}" > index/se/ve/seven-rs
echo "{\"dl\":\"file://$PWD/{crate}.crate\"}" > index/config.json
printf '[source.crates-io]\nreplace-with = "m"\n[source.m]\nregistry = "file://%s/index"\n' "$PWD" > ../home/config.toml
cd index && git init -q && git add . && git -c user.name=a -c user.email=a@a commit -qm index"#;

const MANIFEST: &str = "[package]\nname = 'round'\nversion = '0.1.0'\nedition = '2024'\n";

#[test]
fn a_program_of_a_cargo_project_builds_with_its_crates_once_they_are_fetched() {
    needs!("cargo", "git", "sha256sum");
    let here = Workspace::with_own_cache();
    here.paste(PUBLISH).exits(0);
    let dependencies = "[dependencies]\nseven-rs = '1'\ntwice = { path = '../twice' }\n";
    here.case("1", "", "7").write("p/Cargo.toml", format!("{MANIFEST}{dependencies}"));
    here.write("twice/Cargo.toml", MANIFEST.replace("round", "twice"));
    here.write("twice/src/lib.rs", "pub fn of(x: u32) -> u32 { 2 * x }");
    here.write("p/src/lib.rs", "mod inner;\npub use inner::*;");
    here.write("p/src/inner.rs", "pub fn answer() -> u32 { twice::of(3) + 1 }");
    here.write("p/src/bin/a.rs", "fn main() { println!(\"{}\", sieben::ANSWER); }");
    here.write(
        "p/src/bin/b.rs",
        "fn main() { if let Some(x) = Some(round::answer()) && x > 0 { println!(\"{x}\"); } }",
    );
    let home = "export CARGO_HOME=$PWD/home";
    here.run_after(home, "check p/src/bin/a.rs --tests t").exits(3).says("run `cargo fetch` there");
    assert!(!here.path("p/Cargo.lock").exists());

    here.paste(&format!("{home}; cd p && cargo fetch")).exits(0);
    here.run_after(home, "check p --tests t").exits(0).prints("2 solutions on 1 case: 2 AC");
    here.run_after(home, "check p/src/lib.rs --tests t").says("is part of a library");
    here.edit("twice/src/lib.rs", "2 *", "3 *");
    here.run_after(home, "check p/src/bin/b.rs --tests t").exits(1).prints("expected 7, found 10");
    here.edit("twice/src/lib.rs", "3 *", "three *");
    here.run_after(home, "check p/src/bin/b.rs --tests t")
        .exits(1)
        .prints("cannot find value `three`");
    assert!(!here.path("p/target").exists());
}

#[test]
fn a_build_script_reads_neither_the_answers_nor_cargos_credentials() {
    needs!("cargo");
    let here = Workspace::new();
    here.case("1", "", "7").write("home/credentials.toml", "token = 'x'");
    let secrets =
        [here.path("t/1.out"), here.path("home/credentials.toml"), here.path("p/src/bin/a.rs")];
    here.write("p/Cargo.toml", MANIFEST)
        .write("p/src/lib.rs", "pub const READ: &str = env!(\"READ\");");
    let count = format!("{secrets:?}.iter().filter(|path| std::fs::read(path).is_ok()).count()");
    here.write(
        "p/build.rs",
        format!("fn main() {{ println!(\"cargo:rustc-env=READ={{}}\", {count}); }}"),
    );
    here.write("p/src/bin/a.rs", "fn main() { println!(\"{}\", round::READ); }");
    let output = here.run_after("export CARGO_HOME=$PWD/home", "check p/src/bin/a.rs --tests t");
    if !output.stderr.contains("unconfined") || skip("no confinement") {
        output.exits(1).prints("expected 7, found 0");
    }
}

#[test]
fn a_suite_of_cargo_compete_gives_the_cases_the_limit_and_the_tolerance() {
    needs!("cargo");
    let here = Workspace::new();
    let suite = "---\ntype: Batch\ntimelimit: 2s 500ms\nmatch:\n  Float:\n    relative_error: ~\n    absolute_error: 1e-2\n\n\
        cases:\n  - name: sample1\n    in: |\n      1\n    out: |\n      0.333\n\n\
        extend:\n  - type: Text\n    path: \"./a\"\n    in: /in/*.txt\n    out: /out/*.txt\n";
    here.write("Cargo.toml", MANIFEST).write("testcases/a.yml", suite);
    here.write("testcases/a/in/x.txt", "2\n").write("testcases/a/out/x.txt", "0.34\n");
    here.write("testcases/b.yml", "type: Batch\r\nmatch: Lines\r\ncases:\r\n  - in: ''\r\n    out: |\r\n      1\r\n      2\r\n");
    here.write("src/bin/a.rs", "fn main() { println!(\"0.335\"); }");
    here.write("src/bin/b.rs", "fn main() { println!(\"1 2\"); }");
    here.run("check src/bin/a.rs")
        .exits(0)
        .prints("2 of 2 cases")
        .prints("2.50 s")
        .prints("tolerance of 1e-2");
    here.run("check src/bin/b.rs").exits(1).prints("WA on sample/1");
    here.run("check . --problems .").exits(1).prints("1 AC, 1 WA").omits("passed over");
    here.edit("testcases/a.yml", "  - name: sample1", "  - timelimit: 9s");
    here.run("check src/bin/a.rs").exits(2).says("`cases[0].timelimit: 9s` is not supported");
    here.write(
        "testcases/a.yml",
        "type: Batch\nmatch: { Checker: { cmd: x, shell: Bash } }\ncases: [{ in: '1', out: '1' }]",
    );
    here.run("check src/bin/a.rs").exits(2).says("give --checker");
}

#[test]
fn c_sharp_gets_each_verdict_confined() {
    needs!("dotnet");
    let here = Workspace::new();
    here.case("1", "3 4\n", "7");
    let sum = "Console.ReadLine().Split().Select(int.Parse).Sum()";
    here.write("top/a.cs", format!("\u{feff}Console.WriteLine({sum});\r\n"));
    here.write("parts/Program.cs", "namespace Round { class Program { static void Main() { var t = new Thread(Kit.Run, 1 << 28); t.Start(); t.Join(); } } }");
    here.write(
        "parts/Kit.cs",
        format!("static class Kit {{ public static void Run() => Console.WriteLine({sum}); }}"),
    );
    // It makes far more garbage than the limit.
    here.write("top/b.cs", "var keep = new byte[8][]; for (int i = 0; i < 300; i++) Array.Fill(keep[i % 8] = new byte[5 << 20], (byte)1);\nConsole.WriteLine(7);");
    here.run("check top parts --tests t --memory-limit 128MiB --time-limit 20s")
        .exits(0)
        .prints("3 solutions on 1 case: 3 AC");

    for (text, shown) in [
        ("Console.WriteLine(7)", "; expected"),
        ("var a = new int[1]; Console.WriteLine(a[args.Length + 1]);", "IndexOutOfRangeException"),
        (
            "var all = new List<int[]>(); while (true) all.Add(Enumerable.Range(0, 1 << 20).ToArray());",
            "MLE",
        ),
        ("Console.Write(File.ReadAllText(\"ANSWER\"));", "confinement denies"),
    ] {
        here.write("x/a.cs", text.replace("ANSWER", &here.path("t/1.out").display().to_string()));
        here.run("check x --tests t --memory-limit 128MiB --time-limit 20s").exits(1).prints(shown);
    }
}

#[test]
fn a_library_is_found_by_has_include_by_a_brute_force_and_with_its_sources() {
    needs!("g++");
    let here = Workspace::new();
    write_library(&here, "repo");
    here.case("1", "1\n", "7").write("repo/.git/HEAD", "");
    let guarded = "#if __has_include(<kit/all>) && !__has_include(<kit/none>)\n#include <kit/all>\n\
        #else\nint ANSWER = 0;\n#endif\n";
    here.write("repo/x/a.cpp", format!("{guarded}{}", printing("<cstdlib>")));
    here.write("repo/x/slow.cpp", printing("<kit/all>"));
    here.run("check repo/x/a.cpp --tests t").exits(0);
    here.run("stress repo/x/a.cpp --brute repo/x/slow.cpp --spec n;1<=n<=2").exits(0);

    here.write("lib/m.h", "extern int ANSWER;").write("lib/m.cpp", "int ANSWER = 7;");
    here.write("y/b.cpp", printing("\"m.h\""))
        .run("check y/b.cpp --include lib --tests t")
        .exits(0);
}

#[test]
fn a_project_whose_crates_cannot_be_built_gets_no_verdict_unless_it_uses_none() {
    needs!("cargo");
    let here = Workspace::new();
    here.case("1", "", "7").write("src/bin/a.rs", "fn main() { println!(\"7\"); }");
    here.write("src/bin/b.rs", "use far::X;\nfn main() { println!(\"{X}\"); }");
    let patched = "[dependencies]\nfar = '1'\n[patch.crates-io]\nfar = { path = 'far' }\n";
    for (rest, cause) in [(patched, "`[patch]` is not supported"), ("[[", "Cargo cannot read")] {
        here.write("Cargo.toml", format!("{MANIFEST}{rest}"));
        here.run("check src/bin/a.rs --tests t").exits(0);
        here.run("check src/bin/b.rs --tests t").exits(3).says(cause);
    }
    here.write("Cargo.toml", MANIFEST).write("src/lib.rs", "pub const X: u32 = \"7\";");
    here.edit("src/bin/b.rs", "far", "round")
        .run("check src/bin/b.rs --tests t")
        .exits(1)
        .prints("CE");
}

#[test]
fn a_zip_beside_a_solution_is_offered_as_its_cases() {
    let here = Workspace::new();
    here.script("a.sh", "echo 7").write("tests_1068.zip", "");
    here.run("check a.sh").exits(2).says("--tests tests_1068.zip");
}
