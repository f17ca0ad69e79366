//! A setter's way from a spec to a contest's packages: families by rules, `select`, audits and CMS.

use crate::support::{Workspace, column};

const WRONG: &str = "solutions/wrong_answer/overflow.cpp";

fn problem(name: &str) -> Workspace {
    let here = Workspace::new();
    here.copy(&format!("contest/{name}"), ".");
    here
}

#[test]
fn a_family_of_rules_has_its_shape_or_is_refused() {
    needs!("g++");
    let here = problem("roads");
    here.run("generate --only heavy-path").exits(0).prints("Wrote 1 case").prints("left out");
    assert!(here.read("corpus/tests/heavy-path-01.in").starts_with("20000 19999\n"));
    assert_eq!(here.read("corpus/tests/heavy-path-01.out"), "19999000000000\n");
    here.run("check solutions/accepted --tests corpus").exits(0).prints("left out");
    here.edit("hardcase.toml", "\"path\"", "\"paht\"")
        .run("generate")
        .exits(2)
        .says("no shape `paht`")
        .says("star");
    here.edit("hardcase.toml", "\"paht\"", "\"path\"").edit(
        "hardcase.toml",
        "m == n - 1",
        "m == n",
    );
    here.run("generate --only heavy-path").exits(2).says("m == n").says("shape");
    here.edit("hardcase.toml", "n == 20000", "n == 30000")
        .run("generate")
        .exits(2)
        .says("n == 30000");
}

#[test]
fn a_selection_is_followed_until_its_problem_moves() {
    needs!("g++");
    let here = problem("roads");
    here.write("hardened/hole-01.in", "2 1\n2 1 77\n");
    here.run("select --cases 12 --mutants 4")
        .exits(0)
        .prints("Chose 12 of")
        .prints("rejects wrong_answer/overflow.cpp");
    let chosen = here.read("selection.toml");
    assert!(
        ["sample/1", "tests/heavy-path-01", "hardened/hole-01", "has n = 2"]
            .iter()
            .all(|text| chosen.contains(text)),
        "{chosen}"
    );
    here.run("generate").exits(0).prints("Wrote 12 cases");
    here.run("verify --strict").exits(0).prints("12 cases");
    here.run("export --out out").exits(0).prints("Exported 12 cases");
    let judged = |flags: &str| here.run(&format!("check {WRONG} --json - {flags}")).exits(1).json();
    let cases = column(&judged("")["solutions"][0]["cases"], "verdict");
    assert!(
        cases.len() == 12 && cases.iter().filter(|verdict| *verdict == "WA").count() > 1,
        "{cases:?}"
    );
    assert!(judged("--whole-corpus")["case_count"].as_u64().unwrap() > 100);

    here.write("selection.toml", format!("\u{feff}{}", chosen.replace('\n', "\r\n")))
        .run("generate")
        .exits(0);
    here.edit("input.spec", "1 <= m", "# Roads.\n1  <=  m").run("generate").exits(0);
    here.edit("input.spec", "1  <=  m", "1 <= m").write("hardened/hole-02.in", "2 1\n2 1 5\n");
    here.run("verify --strict").exits(1).prints("leaves out what a search found: hardened/hole-02");
    here.run("generate --seed 2").exits(2).says("seed 1");
    here.write("hardened/hole-01.in", "2 1\n2 1 78\n")
        .run("generate")
        .exits(2)
        .says("hardened/hole-01 is gone or has changed");
    here.edit("input.spec", "1 <= m", "2 <= m")
        .run("export --out new")
        .exits(2)
        .says("selection.toml is out of date");
    here.edit("selection.toml", "edition = ", "edition = 9")
        .run("verify")
        .exits(2)
        .says("another edition");
}

#[test]
fn a_budget_that_lets_a_wrong_solution_pass_fails() {
    needs!("g++");
    let here = problem("peak");
    here.run("select --cases 1 --mutants 0")
        .exits(1)
        .says("nothing was written")
        .says("stops_early.cpp");
    assert!(!here.path("selection.toml").exists());
    here.write("selection.toml", "mine = 1\n").run("select").exits(2).says("refusing to overwrite");
}

#[test]
fn an_audit_is_reported_in_every_format_and_strictly_fails_on_a_warning() {
    needs!("g++");
    let here = problem("stack");
    here.run("verify --only sample --only edge/least-size-mixed --solutions solutions/accepted")
        .exits(0);
    let flags = "--only sample --solutions solutions/accepted --strict --time-limit 7s --junit a.xml --markdown a.md --html a.html --json -";
    for _ in 0..2 {
        let report = here.run(&format!("verify {flags}")).exits(1).json();
        assert_eq!(
            (&report["audits"][0]["result"], &report["solutions"][0]["time_limit_ms"]),
            (&"fail".into(), &7000.into())
        );
    }
    for file in ["a.xml", "a.md", "a.html"] {
        assert!(here.read(file).contains("no case has q = 2000"), "{file}");
    }
}

#[test]
fn a_contest_exports_each_problem_whole_or_not_at_all() {
    needs!("g++");
    let here = Workspace::new();
    here.copy("contest/stack", "all/A-Stack")
        .copy("contest/field", "all/field")
        .write("all/field/samples/1.out", "4\n");
    here.run("export --problems all --out out --only sample")
        .exits(3)
        .prints("1 exported, 1 could not be exported");
    assert!(here.path("out/astack/problem.yaml").exists());
    assert_eq!(here.path("out").read_dir().unwrap().count(), 1);
    here.write("all/A-Stack/statement.pdf", "%PDF");
    here.run("export --problems all --out zips --only sample --zip --format icpc-legacy").exits(3);
    assert!(
        String::from_utf8_lossy(&std::fs::read(here.path("zips/astack.zip")).unwrap())
            .contains("problem.pdf")
    );
    here.run("export --problem all/A-Stack --out one --zip").exits(2);
    let report = here.run("verify --problems all --only sample --json -").exits(3).json();
    assert_eq!(column(&report["audits"], "result"), ["fail", "fail"]);
}

#[test]
fn a_cms_task_gives_the_same_scores_when_read_back() {
    needs!("g++");
    for (name, scores) in [("pairs", ["100", "30"].as_slice()), ("peak", &["100", "100", "0"])] {
        let here = problem(name);
        here.run("select --cases 14 --mutants 0").exits(0);
        here.run("export --format cms --out task").exits(0);
        assert!(here.path("task/check/checker").exists());
        here.run("verify --problem task").exits(0).prints("solution.cpp");
        here.run("check solutions --problem task --csv scores.csv").exits(1);
        let table = here.read("scores.csv");
        assert_eq!(
            Vec::from_iter(table.lines().skip(1).map(|row| row.split(',').nth(5).unwrap())),
            scores,
            "{table}"
        );
    }
}

#[test]
fn a_python_checker_speaks_cms_and_an_interactor_is_refused() {
    needs!("g++", "python3");
    let here = problem("peak");
    here.write("c.py", "import sys\nprint('secret')\nassert open(sys.argv[2]).read() == open(sys.argv[3]).read()\n");
    here.run("export --format cms --out task --only sample --checker c.py").exits(0);
    let report = here
        .run("check solutions/accepted --problem task --json -")
        .exits(1)
        .omits("secret\\n")
        .json();
    assert_eq!(column(&report["solutions"], "verdict"), ["AC", "WA"]);
    here.copy("problems/guess", "guess")
        .run("export --problem guess --format cms --out no")
        .exits(2)
        .says("an interactor");
}

/// A problem with one number from 1 to 100, which is its own answer.
fn echo_problem(keys: &str) -> Workspace {
    let here = Workspace::new();
    let head = "name = 'Echo'\nspec = 'n; 1 <= n <= 100'\nreference = 'echo.sh'";
    here.write("hardcase.toml", format!("{head}\n{keys}")).script("echo.sh", "exec cat");
    here
}

const GROUPS: &str = "[[group]]\nname = 'small'\npoints = 30\nrules = 'n <= 9'\n[[group]]\nname = 'full'\npoints = 70\n";

#[test]
fn each_subtasks_own_rules_are_audited() {
    let here = echo_problem(GROUPS);
    here.run("verify --strict").exits(0);
    here.write("inputs/1.in", "1\n").write("inputs/2.in", "100\n");
    here.run("verify --strict --only written").exits(1).prints("no case has n = 9 in small");
    here.write("inputs/small/x.in", "50\n").run("validate inputs").exits(1).prints("1 of 3 inputs");
    let family = "[[family]]\nname = 'x'\ngroup = 'smal'\nrules = 'n == 3'";
    echo_problem(&format!("{GROUPS}{family}")).run("generate").exits(2).says("`small`");
    echo_problem(&GROUPS.replace("n <= 9", "m; 1 <= m <= 3"))
        .run("generate")
        .exits(2)
        .says("no lines of the input");
}

#[test]
fn the_cases_of_a_family_differ() {
    let here = echo_problem("[[family]]\nname = 'x'\nshape = 'path'\ncount = 2");
    here.edit(
        "hardcase.toml",
        "n; 1 <= n",
        "n; repeat n - 1 { u v }; tree(u, v); 1 <= u, v <= n; 1 <= n",
    );
    here.run("generate --only x").exits(0);
    assert_ne!(here.read("corpus/tests/x-01.in"), here.read("corpus/tests/x-02.in"));
}

#[test]
fn a_checker_rules_alike_here_and_in_every_export() {
    needs!("gcc", "g++", "python3");
    let in_c = "#include <stdio.h>\nint main(int count, char** names) { int code; char said[99] = \"\"; \
        fscanf(fopen(names[2], \"r\"), \"%d %[^\\n]\", &code, said); fputs(said, stderr); return code; }";
    let in_python = "import sys\ncode, _, said = open(sys.argv[2]).read().partition(' ')\nsys.stderr.write(said)\nsys.exit(int(code))";
    for (name, text) in [("checker.c", in_c), ("checker.py", in_python)] {
        let here = echo_problem("");
        here.write(name, text).write("samples/1.in", "1\n").script("echo.sh", "echo 0");
        // Each solution prints the checker's exit code and message.
        for (number, said) in ["0", "1", "2", "50", "0 partially correct (0)"].iter().enumerate() {
            here.script(&format!("{number}.sh"), &format!("echo '{said}'"));
        }
        here.run("export --only sample --format cms --out task").exits(0);
        here.run("export --only sample --format icpc --out package").exits(0);
        for problem in [". --only sample", "task", "package"] {
            let line = format!(
                "check 0.sh 1.sh 2.sh 3.sh 4.sh --json - --time-limit 5s --problem {problem}"
            );
            let report = here.run(&line).exits(1).json();
            assert_eq!(
                column(&report["solutions"], "verdict"),
                ["AC", "WA", "WA", "WA", "WA"],
                "{name} {problem}"
            );
        }
    }
}

#[test]
fn a_cms_task_keeps_a_tolerance() {
    needs!("g++");
    let here = echo_problem("tolerance = 1e-3");
    here.write("samples/1.in", "1\n").run("export --only sample --format cms --out task").exits(0);
    here.script("a.sh", "echo 1.0009").script("b.sh", "echo 1.002").script("c.sh", "echo nan");
    let report = here.run("check a.sh b.sh c.sh --problem task --json -").exits(1).json();
    assert_eq!(column(&report["solutions"], "verdict"), ["AC", "WA", "WA"]);
}

#[test]
fn a_name_stays_text_in_a_spreadsheet() {
    let here = Workspace::new();
    here.case("1", "", "3").script("=a,b.sh", "echo 3").script("1e5", "echo 4");
    here.run("check =a,b.sh 1e5 --tests t --csv r.csv").exits(1);
    here.script("class/ann/a.sh", "echo 3")
        .write("class/bob/a.py", "")
        .write("class/eve/a.docx", "");
    here.run("check class --tests t --csv class.csv");
    assert!(here.read("class.csv").contains("\"class/eve\",\"\",\"passed over\""));
    let table = here.read("r.csv");
    assert!(table.contains("\n\"'=a,b.sh\",") && table.contains("\n\"'1e5\","), "{table}");
}

#[test]
#[ignore = "slow"]
fn the_example_contest_passes_a_strict_audit() {
    needs!("g++");
    Workspace::new()
        .copy("contest", "contest")
        .run("verify --strict --problems contest")
        .exits(0)
        .prints("5 passed");
}

#[test]
fn a_selection_keeps_the_case_on_which_a_checker_gives_fewer_points() {
    needs!("python3");
    let here = echo_problem(
        "checker = 'c.py'\nchecker-score = 'points'\n[[group]]\nname = 'all'\npoints = 100\nscoring = 'min'",
    );
    here.write("c.py", "import sys\nif open(sys.argv[2]).read() == '0\\n':\n    print('points 40', file=sys.stderr)\n    sys.exit(7)");
    here.run("generate").exits(0);
    let inputs = here.paste("cat corpus/*/*.in | sort -nu | sed -n 5p").stdout;
    let script = format!("n = int(input())\nprint(0 if n == {} else n)", inputs.trim());
    here.write("solutions/partially_accepted/b.py", script);
    here.run("select --cases 3 --mutants 0").exits(0).prints("rejects partially_accepted/b.py");
    here.run("check solutions/partially_accepted/b.py").exits(1).prints("40/100");
}

#[test]
fn a_reference_that_is_too_slow_is_named_by_the_audit_and_the_export() {
    let here = echo_problem("time-limit = '20ms'");
    here.write("samples/1.in", "1\n")
        .script("echo.sh", "i=0; while [ $i -lt 500000 ]; do i=$((i + 1)); done; exec cat");
    here.run("verify --only sample").exits(0).prints("the reference would not be accepted");
    here.run("export --only sample --format icpc --out p").exits(0).says("echo.sh gets TLE");
}

#[test]
fn an_export_holds_what_built_and_nothing_that_a_link_leads_out_to() {
    needs!("g++");
    let (here, elsewhere) = (echo_problem(""), Workspace::new());
    here.write("samples/1.in", "1\n").write("statement.tex", "\\includegraphics{fig}");
    elsewhere.write("private", "x");
    std::os::unix::fs::symlink(elsewhere.path("private"), here.path("fig.png")).unwrap();
    let body = "int one() { return 1; }\n";
    here.write("solutions/accepted/m.h", body).write("solutions/accepted/m.cpp", body);
    let main = "#include <cstdio>\n#include \"m.h\"\nint main() { printf(\"%d\", one()); }";
    here.write("solutions/accepted/c.cpp", main);
    here.run("export --only sample --format icpc --out p").exits(0).says("uses fig");
    assert!(!here.path("p/statement/fig.png").exists());
    here.paste("g++ p/submissions/accepted/c-cpp/*.cpp").exits(0);
}
