//! Every report of one made-up run.

use std::io::{self, Write};

use super::{Reports, html, json, junit, layout, markdown, terminal};
use crate::engine::fake::Did;
use crate::judge::tests::{Doubling, report_of};

/// The engine and its files are gone by the time this returns, so a report can use neither.
fn report() -> Reports {
    let it = Doubling::new(1);
    let wrong = it.solution("wrong", |n| (n == 2).then(|| Did::print("<b>|`").taking(30)));
    let mut results = it.check(&[it.solution("right", |_| None), wrong], false);
    for (result, name) in results.solutions.iter_mut().zip(["right", "wrong"]) {
        result.solution = crate::judge::Solution::file(name.as_ref(), None);
    }
    report_of(results)
}

fn text(write: fn(&Reports, &mut dyn Write) -> io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&report(), &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn the_terminal_explains_the_failure_and_ends_with_the_answer() {
    let expected = "\
== wrong
WA on tests/small-03: expected 4, found <b>|`
    purpose: A number
    input    diff (- expected, + output)
    | 2      - 4
             + <b>|`
    repeat: hardcase check wrong --only tests/small-03

verdict  solution  passed  first failure   slowest  memory  reason
AC       right        5/5                     0 ms   1 MiB
WA       wrong        4/5  tests/small-03    30 ms   1 MiB  expected 4, found <b>|`

Doubling: 2 solutions on 5 cases: 1 AC, 1 WA
";
    assert_eq!(layout::plain(&terminal::render(&report(), 100)), expected);
}

#[test]
fn json_holds_every_run() {
    let document: serde_json::Value = serde_json::from_str(&text(json::write)).unwrap();
    assert_eq!([&document["version"], &document["seed"], &document["case_count"]], [1, 1, 5]);
    let expected = serde_json::json!({
        "name": "tests/small-03", "verdict": "WA", "cpu_ms": 30, "wall_ms": 30, "memory_kib": 1024,
        "message": "expected 4, found <b>|`", "cause": null, "expected": "4", "output": "<b>|`",
        "stderr": "",
    });
    assert_eq!(document["solutions"][1]["cases"][2], expected);
}

#[test]
fn a_solutions_output_stays_text_in_every_format() {
    let xml = text(junit::write);
    let xml = roxmltree::Document::parse(&xml).unwrap();
    let failures: Vec<_> = xml.descendants().filter(|node| node.has_tag_name("failure")).collect();
    assert!(
        matches!(failures[..], [one] if one.attribute("message") == Some("WA: expected 4, found <b>|`"))
    );

    assert!(
        text(markdown::write).contains("```text\nWA on tests/small-03: expected 4, found <b>|`\n")
    );
    let page = text(html::write);
    assert!(page.contains("found \\u003cb>|`") && !page.contains("<b>|"));
}
