//! Subtasks and their scores.

use serde_json::{Value, json};

use crate::support::{Workspace, column};

fn scored(here: &Workspace, arguments: &str) -> Value {
    here.run(&format!("check {arguments} --json -")).json()["solutions"][0].take()
}

/// Its inputs are 1 to 6, two in each of the groups a, b and c. The answer is the input.
fn echo_problem(groups: &str) -> Workspace {
    let here = Workspace::new();
    for (number, group) in (1..).zip(["a", "a", "b", "b", "c", "c"]) {
        for kind in ["in", "out"] {
            here.write(format!("inputs/{group}/{number}.{kind}"), format!("{number}\n"));
        }
        here.script(&format!("not{number}.sh"), &format!("read n; [ $n = {number} ] || echo $n"));
    }
    here.script("right.sh", "read n; echo $n")
        .write("hardcase.toml", format!("name = 'Echo'\n{groups}"));
    here
}

const GROUPS: &str = "group = [
    {name = 'a', points = 20},
    {name = 'b', points = 30, scoring = 'sum'},
    {name = 'c', points = 50, requires = ['a']},
]";

#[test]
fn groups_pay_by_their_rule_and_their_dependencies() {
    let here = echo_problem(GROUPS);
    here.run("check right.sh").exits(0).prints("score 100/100");
    for (solution, scores, runs) in [
        ("not1.sh", ["0", "30", "0"], 3),
        ("not3.sh", ["20", "15", "50"], 6),
        ("not5.sh", ["20", "30", "0"], 5),
    ] {
        for (flags, runs) in [("--jobs 1", runs), ("--jobs 4", runs), ("--every-case", 6)] {
            let result = scored(&here, &format!("{solution} {flags}"));
            assert_eq!(column(&result["groups"], "score"), scores, "{solution} {flags}");
            assert_eq!(result["cases"].as_array().unwrap().len(), runs, "{solution} {flags}");
        }
    }
    assert_eq!(
        scored(&here, "not5.sh")["groups"][2],
        json!({"name": "c", "verdict": "WA", "score": 0, "max_score": 50})
    );
    here.run("check not1.sh --markdown r.md --html r.html")
        .exits(1)
        .prints("it requires a")
        .prints("score 30/100");
    assert!(
        here.read("r.md").contains("`30/100` | `WA 0/20` | `AC 30/30`")
            && here.read("r.html").contains("30/100")
    );
    assert_eq!(scored(&here, "right.sh --skip 6")["score"], Value::Null);
}

#[test]
fn a_checkers_partial_score_counts_and_a_lower_one_is_a_regression() {
    let here = echo_problem(&format!(
        "checker = 'c.sh'\n{}",
        GROUPS.replace("requires = ['a']", "scoring = 'min'")
    ));
    here.script(
        "c.sh",
        r#"read got < "$2"; case $got in 0.*) echo points $got >&2; exit 7;; esac"#,
    );
    here.script("a.sh", "echo 0.5")
        .run("check a.sh --json b.json")
        .exits(1)
        .prints("AC (partial)")
        .prints("written/b/3")
        .prints("score 40/100");
    here.run("check a.sh --only b").exits(1).prints("score ?/100");
    here.run("check a.sh --baseline b.json").exits(0);
    here.run("export --format icpc --out p").exits(0);
    assert_eq!(scored(&here, "a.sh --problem p")["score"], 40);
    here.script("a.sh", "read n; [ $n -lt 3 ] && echo $n || echo 0.5");
    assert_eq!(column(&scored(&here, "a.sh --problem p")["groups"], "score"), ["20", "15", "25"]);
    here.run("export --format icpc-legacy --out q").exits(2).says("partial scores");
    here.script("a.sh", "echo 0.25")
        .run("check a.sh --baseline b.json")
        .exits(1)
        .prints("from 40 to 20");
    here.run("check a.sh --baseline b.json --shard 1/2").exits(1).prints("worse");
    here.edit("hardcase.toml", "scoring = 'min'", "requires = ['b']");
    assert_eq!(scored(&here, "a.sh")["groups"][2]["score"], 0);
}

#[test]
fn an_exported_problem_gives_the_same_scores() {
    let here = echo_problem(GROUPS);
    for (format, out) in [("icpc", "new"), ("icpc-legacy", "old"), ("icpc-legacy", "old.zip")] {
        here.run(&format!("export --format {format} --out {out}")).exits(0);
        for (solution, score) in
            [("right.sh", 100), ("not1.sh", 30), ("not3.sh", 85), ("not6.sh", 50)]
        {
            let result = scored(&here, &format!("{solution} --problem {out}"));
            assert_eq!(
                (&result["score"], &result["max_score"]),
                (&json!(score), &json!(100)),
                "{solution} in {out}"
            );
        }
    }
}

#[test]
fn a_specs_case_counts_in_every_group_whose_rules_it_meets() {
    needs!("gcc");
    let here = Workspace::new();
    here.copy("problems/inversions", ".").run("verify").exits(0).prints("1 right, 2 wrong");
    // It fails only the sample, which is both short and binary.
    let text = here.read("solutions/accepted/pairs.c").replace(
        "n\", inversions)",
        "n\", inversions + (n == 3 && a[0] == 1 && a[1] == 0 && a[2] == 1))",
    );
    let result = scored(here.write("a.c", text), "a.c");
    assert_eq!(
        (&result["score"], column(&result["cases"], "name")),
        (&json!(0), vec!["sample/1".to_owned()])
    );
    here.edit("hardcase.toml", "short.c\" = 20", "short.c\" = 70");
    here.run("check solutions --expect").exits(1).prints("scores 20, not 70");
    here.write("inputs/binary/1.in", "1\n2\n").run("generate").exits(3).says("a <= 1");
}

#[test]
fn stress_takes_fewer_points_than_the_answers_for_a_failure() {
    let here = echo_problem(&format!(
        "checker = 'c.sh'\nchecker-score = 'points'\nreference = 'right.sh'\n{GROUPS}"
    ));
    here.script("c.sh", r#"read got < "$2"; echo points ${got:-0} >&2; exit 7"#)
        .script("gen.sh", "echo 3");
    here.run("stress not3.sh --gen gen.sh --iterations 2")
        .exits(1)
        .prints("it gets 0 points, and the answer 3");
}

#[test]
fn a_score_from_an_earlier_pass_is_kept() {
    let here = echo_problem(&format!(
        "interactor = 'i.sh'\npasses = 2\n{}",
        GROUPS.replace(", requires = ['a']", "")
    ));
    here.script("i.sh", r#"read n < "$1"; [ $n = again ] && exit 0; echo again > "$2"; echo points 0.5 >&2; exit 7"#);
    assert_eq!(scored(&here, "right.sh")["score"], 15);
}

#[test]
fn a_current_package_is_scored_by_its_groups_and_held_to_its_declared_scores() {
    let here = echo_problem("");
    for (number, group) in (1..).zip(["sample", "secret/a", "secret/b", "secret/b"]) {
        ["in", "ans"].iter().for_each(|kind| {
            _ = here.write(format!("p/data/{group}/{number}.{kind}"), format!("{number}\n"))
        });
    }
    here.write(
        "p/problem.yaml",
        "problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 5}",
    );
    here.write(
        "p/data/secret/a/test_group.yaml",
        "max_score: 30\nrequire_pass: sample\noutput_validator_args: [float_tolerance, '0.1']",
    );
    here.write(
        "p/data/secret/b/test_group.yaml",
        "max_score: 70\nscore_aggregation: sum\noutput_validator_args: [float_tolerance, '0.1']",
    );
    let score = |solution: &str| scored(&here, &format!("{solution} --problem p"))["score"].clone();
    assert_eq!(["right.sh", "not1.sh", "not3.sh"].map(score), [100, 70, 65]);
    here.script("near.sh", "read n; echo $n.01").script("gen.sh", "echo 3");
    here.run("stress near.sh --problem p --gen gen.sh --brute right.sh --iterations 2").exits(0);
    here.write("p/submissions/rejected/a.sh", here.read("not3.sh"));
    for (rule, code) in [
        ("score: [60, 70]", 0),
        ("secret/b: {score: 35}", 0),
        ("score: 60", 1),
        ("secret/z: {score: 0}", 1),
    ] {
        here.write("p/submissions/submissions.yaml", format!("rejected/a.sh: {{{rule}}}"))
            .run("verify --problem p")
            .exits(code);
    }
    here.write("p/data/secret/test_group.yaml", "score_aggregation: pass-fail");
    assert_eq!(["right.sh", "not3.sh"].map(score), [100, 0]);
}

#[test]
fn a_validator_is_told_the_group() {
    let here = echo_problem(&format!("validator = 'v.sh'\n{GROUPS}"));
    here.script("v.sh", r#"read n; [ "$*" != "--group b" ] || [ $n -lt 4 ]"#);
    here.run("verify").exits(3).says("written/b/4").says("--group b");
}

#[test]
fn a_mistake_in_a_group_names_its_cause() {
    for (from, to, said) in [
        ("['a']", "['c']", "no group above this one is called `c`"),
        ("points = 20", "points = -1", "points must be"),
        ("points = 20", "points = 20, rules = 'n < 3'", "need a `spec`"),
        ("name = 'c'", "name = 'd'", "the group `d` has no cases"),
        ("name = 'c'", "name = 'B'", "there is already a group"),
    ] {
        echo_problem(&GROUPS.replace(from, to)).run("check right.sh").exits(2).says(said);
    }
}

#[test]
fn a_legacy_package_is_scored_by_its_settings_its_validator_and_its_grader() {
    let here = echo_problem("");
    for (number, group) in (1..).zip(["sample", "secret/a", "secret/a", "secret/b", "secret/b"]) {
        ["in", "ans"].iter().for_each(|kind| {
            _ = here.write(format!("p/data/{group}/{number}.{kind}"), format!("{number}\n"))
        });
    }
    here.write("p/problem.yaml", "type: scoring").write("p/.timelimit", "5");
    here.write("p/data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample");
    here.write(
        "p/data/secret/a/testdata.yaml",
        "accept_score: 40\ngrader_flags: min\non_reject: break",
    );
    here.write("p/data/secret/b/testdata.yaml", "accept_score: 30\nreject_score: 1");
    let score = |solution: &str| scored(&here, &format!("{solution} --problem p"))["score"].clone();
    assert_eq!(["not1.sh", "not2.sh", "not4.sh"].map(score), [100, 60, 71]);
    here.write("p/problem.yaml", "type: scoring\nvalidation: custom score");
    here.script(
        "p/output_validators/v/run",
        r#"read n || exit 43; echo $n > "$3/score.txt"; exit 42"#,
    );
    assert_eq!(score("right.sh"), 2 + 4 + 5);
    here.write("p/data/secret/b/testdata.yaml", "grading: custom\ngrader_flags: 10");
    here.script("p/graders/g/run", r#"read verdict first; echo AC $((${first%.*} * $1))"#);
    assert_eq!(score("right.sh"), 2 + 40);
    here.script("p/graders/g/run", "echo fine")
        .run("check right.sh --problem p")
        .exits(3)
        .says("not a verdict and a score");
}

#[test]
fn polygons_groups_have_policies_and_dependencies() {
    let here = echo_problem("");
    for number in 1..=4 {
        ["", ".a"].iter().for_each(|end| {
            _ = here.write(format!("p/tests/{number}{end}"), format!("{number}\n"))
        });
    }
    here.script("p/check.sh", r#"read got < "$2"; read wanted < "$3"; [ "$got" = $wanted ]"#);
    here.write("p/problem.xml", r#"<problem short-name="echo"><judging><testset name="tests">
        <time-limit>5000</time-limit><memory-limit>268435456</memory-limit><test-count>4</test-count>
        <input-path-pattern>tests/%d</input-path-pattern><answer-path-pattern>tests/%d.a</answer-path-pattern>
        <tests><test group="1"/><test group="1"/><test group="2" points="10.5"/><test group="2" points="59.5"/></tests>
        <groups><group name="1" points="30" points-policy="complete-group"/>
        <group name="2" points-policy="each-test"><dependencies><dependency group="1"/></dependencies></group></groups>
        </testset></judging><assets><checker><source path="check.sh"/></checker></assets></problem>"#);
    let score = |solution: &str| scored(&here, &format!("{solution} --problem p"))["score"].clone();
    assert_eq!(["right.sh", "not2.sh", "not3.sh"].map(score), [json!(100), json!(0), json!(89.5)]);
    ["30", "10.5", "59.5"].iter().for_each(|points| _ = here.edit("p/problem.xml", points, "0"));
    here.script(
        "p/check.sh",
        "read got < \"$2\"; echo points ${got:-0} >&2; exit 7 # As quitp does.",
    );
    let result = scored(&here, "not3.sh --problem p");
    assert_eq!([&result["score"], &result["max_score"]], [1 + 4, 1 + 3 + 4]);
}
