//! The report files, above all with a hostile solution in them.

use crate::support::{Output, Workspace, column};

const NAME: &str = "::error::<img src=x>|`\x1b[31m\n##[group]\".sh";
const ALL: &str = "--json r.json --junit r.xml --markdown r.md --html r.html";

/// Judges a solution with a hostile name and output, a right one, and one that cannot be judged.
fn hostile_run() -> (Workspace, Output) {
    let here = Workspace::new();
    let output = r"\000\377\033[2J\357\277\276 ]]> </script><script>alert(1)</script>\n```\n::error::x\n##[error]y\r&";
    here.case("1", "", "7").script(NAME, &format!("printf '{output}'; printf '{output}' >&2"));
    here.script("right.sh", "echo 7")
        .write("a.kt", "")
        .write("c.toml", "[language.kotlin]\nbuild = ['absent']");
    let run = Output::of(
        here.command(&format!("check --tests t --config c.toml {ALL}"))
            .args([NAME, "right.sh", "a.kt"]),
    );
    (here, run.exits(3))
}

#[test]
fn nothing_in_a_log_or_a_report_acts_on_its_reader() {
    let (here, run) = hostile_run();
    let files = ["r.json", "r.xml", "r.md"].map(|name| here.read(name));
    for text in files.iter().chain([&run.stdout, &run.stderr]) {
        assert!(
            !text.chars().any(|c| (c.is_control() && c != '\n') || c == '\u{fffe}'),
            "{text:?}"
        );
        assert!(!text.contains("##["), "{text}");
        assert!(!text.lines().any(|line| line.trim_start().starts_with("::")), "{text}");
    }
    here.paste(run.after("repeat:")).exits(1).prints("WA on 1");
    let page = here.read("r.html");
    assert!(page.contains("alert(1)") && !page.contains("<script>alert") && !page.contains("<img"));
    assert!(!page.contains("://"), "the page must be self-contained");
}

#[test]
fn junit_is_read_back_with_failures_and_errors_apart() {
    let text = hostile_run().0.read("r.xml");
    let document = roxmltree::Document::parse(&text).unwrap();
    let root = document.root_element();
    assert_eq!(
        ["tests", "failures", "errors"].map(|name| root.attribute(name).unwrap()),
        ["3", "1", "1"]
    );
    let only = |tag: &str| document.descendants().find(|node| node.has_tag_name(tag)).unwrap();
    assert_eq!(only("failure").attribute("type"), Some("WA"));
    assert!(only("failure").text().unwrap().contains(r"\x00\xff\x1b[2J\u{fffe} ]]> </script>"));
    assert_eq!(only("error").parent().unwrap().attribute("classname"), Some("a.kt"));
}

#[test]
fn markdown_keeps_its_table_and_its_fences() {
    let text = hostile_run().0.read("r.md");
    let table: Vec<_> = text
        .lines()
        .take_while(|line| !line.starts_with("###"))
        .filter(|line| line.starts_with('|'))
        .collect();
    assert_eq!(table.iter().map(|line| line.matches('|').count()).collect::<Vec<_>>(), [7; 5]);
    assert!(text.contains("\n````text\n") && text.contains("\n````\n"), "{text}");
}

#[test]
fn json_has_the_promised_fields_and_the_true_name() {
    let report: serde_json::Value = serde_json::from_str(&hostile_run().0.read("r.json")).unwrap();
    assert_eq!(report["version"], 1);
    assert_eq!(column(&report["solutions"], "path"), [NAME, "right.sh", "a.kt"]);
    assert_eq!(column(&report["solutions"], "verdict"), ["WA", "AC", "null"]);
    let case = &report["solutions"][1]["cases"][0];
    assert_eq!([&case["name"], &case["verdict"]], ["1", "AC"]);
    assert!(["cpu_ms", "wall_ms", "memory_kib"].iter().all(|field| case[field].is_u64()));
}

#[test]
fn junit_fails_only_what_the_exit_code_does() {
    let here = Workspace::new();
    here.case("1", "", "7").script("wrong_answer/a.sh", "echo 8");
    here.run("check --tests t wrong_answer/a.sh --expect --junit -")
        .exits(0)
        .prints("failures=\"0\"");
    here.script("wrong_answer/a.sh", "echo 7");
    here.run("check --tests t wrong_answer/a.sh --expect --junit -")
        .exits(1)
        .prints("failures=\"1\"");
}

#[test]
fn a_report_never_lands_on_a_solution_or_another_report() {
    let here = Workspace::new();
    here.case("1", "", "7").script("a.sh", "echo 7");
    here.write("b.py", "");
    for flags in [
        "--json a.sh",
        "--json b.py",
        "--json t/1.out",
        "--json r --html ./r",
        "--json - --junit -",
        "--json t",
    ] {
        here.run(&format!("check --tests t a.sh {flags}")).exits(2);
    }
    here.run("check --tests t a.sh --json new/folder/r.json").exits(0);
    assert!(here.read("new/folder/r.json").contains("AC"));
}

#[test]
fn a_run_that_fails_before_judging_leaves_no_earlier_report_standing() {
    let here = Workspace::new();
    here.sum_problem("").run("check sum.sh --json r.json").exits(0);
    here.script("gen.sh", "exit 1").run("check sum.sh --json r.json").exits(3);
    assert!(here.read("r.json").contains("\"complete\": false"));
}

#[test]
fn the_markdown_fits_a_job_summary_however_many_files_were_passed_over() {
    let here = Workspace::new();
    here.case("1", "", "7");
    for number in 0..12_000 {
        here.write(format!("t/{}-{number}.out", "orphan".repeat(15)), "");
    }
    here.run("check --tests t --markdown m.md -- echo 7").exits(0);
    let markdown = here.read("m.md");
    assert!(markdown.len() < 500_000 && markdown.contains(" more"), "{}", markdown.len());
}

#[test]
fn the_reason_for_a_ce_is_the_first_real_error() {
    needs!("gcc", "rustc");
    let here = Workspace::new();
    here.case("1", "", "7").write("s/a.c", "int absent(void); int main() { return absent(); }");
    here.write("s/b.rs", "fn main() { first(); second(); }");
    let run = here.run("check s --tests t").exits(1);
    assert!(
        run.after("CE       s/a.c").contains("undefined reference to `absent'"),
        "{}",
        run.stdout
    );
    assert!(
        run.after("CE       s/b.rs").contains("cannot find function `first`"),
        "{}",
        run.stdout
    );
}
