//! A case's name and purpose are true of its bytes, and what could not be reached is said.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::support::{Workspace, assert_holds, column};

struct Case {
    name: String,
    purpose: String,
    input: String,
}

fn with_spec(spec: &str) -> Workspace {
    let here = Workspace::new();
    here.write("in.spec", spec).script("zero.sh", "echo 0");
    here
}

const GENERATE: &str = "generate --spec in.spec --reference zero.sh";

fn cases(here: &Workspace) -> Vec<Case> {
    let manifest: Value = serde_json::from_str(&here.read("corpus/manifest.json")).unwrap();
    let case = |listed: &Value| {
        let [name, purpose] = ["name", "purpose"].map(|key| listed[key].as_str().unwrap().into());
        Case { input: here.read(format!("corpus/{name}.in")), name, purpose }
    };
    manifest["cases"].as_array().unwrap().iter().map(case).collect()
}

fn numbers(line: &str) -> Vec<i64> {
    line.split_whitespace().map_while(|word| word.parse().ok()).collect()
}

/// For an input of n and an array `a` within `low..=high`.
fn assert_true(Case { name, purpose, input }: &Case, most: i64, (low, high): (i64, i64)) {
    let (n, a) = (numbers(input)[0], &numbers(input)[1..]);
    let (least, greatest) = (*a.iter().min().unwrap(), *a.iter().max().unwrap());
    let range = if least == greatest {
        format!("= {least}")
    } else {
        format!("from {least} to {greatest}")
    };
    assert!(purpose.ends_with(&format!("n = {n}, a {range}")), "{name}: {purpose}");
    assert!(!name.starts_with("max/") || 10 * n >= 9 * most, "{name}: {purpose}");
    let is_exact = !purpose.contains("but for") && !purpose.contains("distinct");
    let holds = match name.rsplit_once('-').unwrap().0 {
        "max/greatest" | "edge/greatest-values" => least == high || !is_exact,
        "max/least-values" | "edge/least-values" => greatest == low || !is_exact,
        "max/sorted" => a.is_sorted() || !is_exact && purpose.contains("but for 1"),
        "max/reversed" => a.iter().rev().is_sorted() || !is_exact,
        "max/two-values" => HashSet::<_>::from_iter(a).len() == 2 || !is_exact,
        "max/ends" => a.iter().all(|one| [low, high].contains(one)) || !is_exact,
        _ => true,
    };
    assert!(holds, "{name}: {purpose}");
}

#[test]
fn names_and_purposes_hold_under_any_rule_and_seed() {
    let rules = ["", "distinct(a)", "decreasing(a)", "sorted(a)", "a[1] == 7", "count(a, 5) == 1"];
    for (seed, rule) in rules.into_iter().enumerate() {
        let here = with_spec(&format!("n; a[n]; 1 <= n <= 300; -999 <= a <= 999; {rule}"));
        here.run(&format!("{GENERATE} --seed {seed}")).exits(0);
        cases(&here).iter().for_each(|case| assert_true(case, 300, (-999, 999)));
    }
    let here = with_spec("n; a[n]; 1 <= n <= 300; 1 <= a <= 999; sum(a) <= 2000");
    here.run(GENERATE).exits(0).says("max/greatest").says("sum(a) <= 2000");
    assert!(cases(&here).iter().all(|case| !case.name.starts_with("max/greatest")));
}

#[test]
fn a_validator_that_caps_the_size_leaves_no_case_in_max() {
    let here = with_spec("n; a[n]; 1 <= n <= 2000; -9 <= a <= 9");
    here.script("cap.sh", "read n; [ $n -le 1000 ] || { echo too long >&2; exit 1; }");
    here.run(&format!("{GENERATE} --validator cap.sh")).exits(0).says("too long").says("of 2000");
    let cases = cases(&here);
    cases.iter().for_each(|case| assert_true(case, 2000, (-9, 9)));
    let partial = cases.iter().filter(|case| case.name.starts_with("partial/"));
    assert!(partial.filter(|case| numbers(&case.input)[0] >= 800).count() >= 3);
}

#[test]
fn a_corpus_with_no_large_case_is_not_complete_and_its_failures_are_cached() {
    let here = Workspace::with_own_cache();
    here.write("in.spec", "n; a[n]; 1 <= n <= 2000; 0 <= a <= 9").script("zero.sh", "echo 0");
    here.script("one.sh", "echo 1").script("cap.sh", "read n; [ $n -le 6 ]");
    let flags = "--spec in.spec --reference zero.sh --validator cap.sh";
    let report = here.run(&format!("check zero.sh {flags} --json -")).exits(3);
    let report = report.says("no large case").says("n = 6 of 2000").json();
    assert_eq!(report["complete"], false);
    assert_holds(&report["notes"][0], "cap.sh");
    here.run(&format!("check one.sh {flags} --fail-fast --verbose")).exits(1).omits("rejected: it");
    here.run(&format!("check zero.sh {flags} --skip max")).exits(0);
    here.run(&format!("generate {flags}")).exits(3).prints("Wrote").says("no large case");
    for (skipped, code) in [("", 3), ("--skip edge", 3), ("--skip max", 0)] {
        here.run(&format!("check zero.sh --tests corpus {skipped}")).exits(code);
    }
    here.script("gen.sh", "echo 1; echo $(($1 % 10))");
    here.run(&format!("generate {flags} --generator gen.sh")).exits(3).says("no large case");
    here.run(&format!("verify {flags}")).exits(1).prints("no large case");
}

#[test]
fn a_corpus_whose_large_cases_only_repeat_a_few_values_is_not_complete() {
    let here = with_spec("n; repeat n { a }; 1 <= n <= 500; 0 <= a <= 1e9");
    here.script("few.sh", "exec awk 'NR > 1 && !seen[$1]++ && ++kinds > 3 { exit 1 }'");
    here.run(&format!("{GENERATE} --validator few.sh")).exits(3).says("repeat a few rows");
}

/// Three different cases must reach nine tenths of `most`, in the word that the benchmark reads.
fn assert_grows(name: &str, (word, most): (usize, i64), code: i32) {
    let here = Workspace::with_own_cache();
    here.copy(&format!("strength/{name}"), ".").script("zero.sh", "echo 0");
    let run = |flags: &str| here.run(&format!("check zero.sh --reference zero.sh {flags}"));
    let report = run("--only max --json -").exits(code).json();
    here.run("generate --reference zero.sh").exits(code);
    let cases = cases(&here);
    let full = cases.iter().filter(|case| 10 * numbers(&case.input)[word] >= 9 * most);
    assert!(full.filter(|case| case.name.starts_with("max/grown")).count() >= 3, "{name}");
    let grown = cases.iter().find(|case| case.name.starts_with("max/grown")).unwrap();
    assert!(column(&report["solutions"][0]["cases"], "name").contains(&grown.name));
    assert_eq!(run(&format!("--only {} --json -", grown.name)).json()["case_count"], 1);
}

#[test]
fn cases_grow_under_a_validator_and_their_bytes_repeat() {
    let here = with_spec("q; repeat q { \"add\" x | \"del\" y }; 1 <= q <= 5000; 1 <= x, y <= 1e9");
    here.script(
        "set.sh",
        "exec awk 'NR > 1 { if (there[$2] != ($1 == \"del\")) exit 1; there[$2] = !there[$2] }'",
    );
    here.run(&format!("{GENERATE} --validator set.sh")).exits(0).says("q = 5000 of 5000");
    let mut full = cases(&here);
    full.retain(|case| numbers(&case.input)[0] >= 4500 && case.input.contains("del"));
    assert!(full.len() >= 3);
    here.run("validate corpus --spec in.spec --validator set.sh").exits(0);
    let audit = "verify --spec in.spec --reference zero.sh --validator set.sh --only max --jobs 1";
    here.run(audit).exits(0).prints("generating again gives the same bytes");
}

#[test]
#[ignore = "slow"]
fn five_kinds_of_promise_grow_to_their_greatest_size() {
    needs!("python3");
    for (name, word) in [("brackets", 0), ("stack", 0), ("set", 0), ("reach", 1)] {
        assert_grows(name, (word, 200_000), 0);
    }
    // Its grids reach their size, but by repeating rows, so the corpus is called incomplete.
    assert_grows("land", (1, 450), 3);
}

#[test]
fn tight_rules_generate_at_every_size() {
    for (spec, most) in [
        ("n; a[n]; 1 <= n <= 3000; 0 <= a <= 1e9; increasing(a); a[1] == 0", 3000),
        ("n L; a[n]; 2 <= n <= 3000; 1 <= L <= 1e9; increasing(a); a[1] == 0; a[n] == L", 3000),
        ("n; repeat n { w }; 1 <= n <= 100; w matches /[a-z]{1,8}/; distinct(w); sorted(w)", 100),
        ("n; p[n]; q[n]; 2 <= n <= 2e4; permutation(p); permutation(q); p != q", 20_000),
    ] {
        let here = with_spec(spec);
        here.run(GENERATE).exits(0).omits("warning");
        let sizes = Vec::from_iter(cases(&here).iter().map(|case| numbers(&case.input)[0]));
        assert!(sizes.iter().filter(|&&n| n == most).count() >= 8, "{spec}");
        assert!(HashSet::<_>::from_iter(sizes).len() >= 20, "{spec}");
    }
}

#[test]
fn a_search_ends_on_time_while_it_draws_or_validates() {
    let here = with_spec("n; p[n]; q[n]; 2 <= n <= 1e6; permutation(p); permutation(q); p != q");
    here.script("slow.sh", "read n; [ $n -lt 50 ] || while :; do :; done");
    // The last also times its best input again, and saves its 13 MiB.
    for (flags, seconds) in [("", 9), ("--validator slow.sh", 9), ("--slowest", 25)] {
        let started = Instant::now();
        here.run(&format!("stress ./zero.sh --brute zero.sh --spec in.spec --duration 2s {flags}"));
        assert!(started.elapsed() < Duration::from_secs(seconds), "{flags}");
    }
}

#[test]
fn shrinking_under_tight_rules_reaches_the_least() {
    let edges = String::from_iter((2..=24).map(|vertex| format!("{} {vertex}\n", vertex - 1)));
    let tree = "n k; repeat n * k - 1 { u v }; 1 <= n, k <= 9; 1 <= u, v <= n * k; tree(u, v)";
    let total = "n; a[n]; 1 <= n <= 100; 1 <= a <= 100; sum(a) == 100";
    for (spec, input, test, lines, words) in [
        (total, format!("100\n{}\n", ["1"; 100].join(" ")), "read n; [ $n -ge 3 ]", 2, 4),
        (tree, format!("4 6\n{edges}"), "read n k; [ $((n * k)) -ge 4 ]", 4, 8),
    ] {
        let here = with_spec(spec);
        here.script("wrong.sh", &format!("{test} && echo 1 || echo 0")).write("big.in", input);
        here.run("shrink wrong.sh big.in --spec in.spec --reference zero.sh").exits(1);
        let shrunk = here.read("counterexamples/counterexample-01.in");
        assert_eq!((shrunk.lines().count(), numbers(&shrunk).len()), (lines, words), "{shrunk}");
    }
}

#[test]
fn a_case_on_which_the_reference_fails_is_shown_and_the_rest_are_judged() {
    let here = with_spec("n; a[n]; 1 <= n <= 50; 0 <= a <= 1000");
    here.script("frail.sh", "read n; read a; [ \"$a\" != 0 ] || exit 4; echo 0");
    here.script("long.sh", "read n; [ $n -gt 2 ] && echo 1 || echo 0");
    let flags = "--spec in.spec --reference frail.sh";
    let run = here.run(&format!("check zero.sh long.sh {flags} --json -")).exits(3);
    let report = run.says("fails on this valid input").says("| 1\n  | 0").json();
    assert_eq!([0, 1].map(|at| &report["solutions"][at]["verdict"]), ["AC", "WA"]);
    assert_holds(&report["passed_over"][0]["path"], "edge/least-01");
    assert_eq!(report["complete"], false);
    here.run(&format!("stress long.sh {flags} --seed 1")).exits(1).prints("gives WA");
    here.run(&format!("stress zero.sh {flags} --seed 1 --iterations 300"))
        .exits(3)
        .prints("No failure");
}

#[test]
fn a_reference_that_fails_on_some_cases_leaves_the_rest_as_a_corpus_that_is_not_complete() {
    let here = with_spec("n; a[n]; 1 <= n <= 50; 0 <= a <= 1000");
    let generate = "generate --spec in.spec --only max/uniform --only max/greatest --reference";
    here.script("frail.sh", "read n; read a b rest; [ $a$b != 10001000 ] || exit 4; echo $n");
    let run = here.run(&format!("{generate} frail.sh")).exits(3).prints("Wrote 2 cases");
    run.says("exited with code 4").says("the reference fails on max/greatest-01");
    here.script("right.sh", "read n; echo $n");
    here.run("check zero.sh --spec in.spec --tests corpus").exits(1);
    for only in ["", "--only max"] {
        let check = format!("check right.sh --spec in.spec --tests corpus {only}");
        here.run(check.trim_end()).exits(3).says("not complete");
    }

    here.script("no-one.sh", "read n; [ $n != 1 ] || exit 4; echo $n");
    here.run("generate --spec in.spec --only edge --reference no-one.sh --out edges").exits(3);
    let check = "check right.sh --spec in.spec --tests edges --only";
    here.run(&format!("{check} edge")).exits(3).says("fails on edge/least-01");
    here.run(&format!("{check} edge/greatest-values")).exits(0);

    here.run(&format!("{generate} right.sh")).exits(0);
    here.run(&format!("{generate} frail.sh")).exits(3);
    assert_eq!(cases(&here).len(), 3);
}

#[test]
fn with_no_spec_tests_and_their_rows_shrink_by_a_loose_one() {
    let here = Workspace::new();
    let valid = "exec awk 'NF != 2 - (NR == 1) || $1 < 1 || $NF < 1 { bad = 1 } NR == 1 { t = $1; next } \
                 !m { n = $1; m = $2; t--; next } { m--; bad += $1 > n || $2 > n } END { exit bad || t || m }'";
    here.script("valid.sh", valid).script("zero.sh", "echo 0");
    here.script(
        "wrong.sh",
        "exec awk 'NR > 2 && $1 == 7 && $2 == 7 { bad = 1 } END { print bad + 0 }'",
    );
    here.write(
        "big.in",
        "3\n9 4\n1 2\n2 9\n3 4\n8 1\n8 5\n1 2\n5 8\n7 7\n3 1\n2 2\n4 2\n1 4\n2 3\n",
    );
    here.run("shrink wrong.sh big.in --reference zero.sh --validator valid.sh").exits(1);
    assert_eq!(here.read("counterexamples/counterexample-01.in"), "1\n7 1\n7 7\n");
}

#[test]
fn a_draw_that_the_rules_keep_small_is_not_filed_in_max() {
    let here = with_spec(
        "t; repeat t { n; a[n] }; 1 <= t <= 100; 1 <= n <= 2000; 1 <= a <= 1000; sum(n) <= 2000\n\
         if t > 1 then sum(n) <= 10",
    );
    here.run(GENERATE).exits(0).says("if t > 1");
    let cases = cases(&here);
    let large = cases.iter().filter(|case| case.name.starts_with("max/"));
    assert!(large.clone().count() > 10 && large.clone().all(|case| !case.name.contains("huge")));
    assert!(cases.iter().any(|case| case.name.starts_with("partial/")));
}

#[test]
fn inference_ends_where_a_count_is_zero() {
    let here = Workspace::new();
    here.script("valid.sh", "exit 0").script("zero.sh", "echo 0").script("one.sh", "echo 1");
    here.write("samples/1.in", "2\n1 2\n3 4\n").write("big.in", "0\n5 5\n");
    here.write("hardcase.toml", "name = 'A'\nreference = 'zero.sh'\nvalidator = 'valid.sh'");
    here.run("shrink one.sh big.in").exits(1);
}

#[test]
fn stress_judges_the_same_inputs_for_any_number_of_jobs_though_the_reference_has_a_ceiling() {
    let here = with_spec("n; a[n]; 1 <= n <= 2000; 1 <= a <= 1000");
    here.script("frail.sh", "read n; [ $n -le 8 ] || [ $((n % 2)) = 0 ] || exit 4; echo 0");
    let tallies = [1, 4].map(|jobs| {
        let flags =
            format!("--spec in.spec --brute frail.sh --iterations 150 --seed 1 --jobs {jobs}");
        here.run(&format!("stress zero.sh {flags}"))
            .exits(0)
            .stdout
            .split_once("s: ")
            .unwrap()
            .1
            .to_owned()
    });
    assert_eq!(tallies[0], tallies[1]);
}
