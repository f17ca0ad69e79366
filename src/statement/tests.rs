//! What statements are read as. The fixtures in testdata/statements each have their spec beside them.

use std::fs;
use std::time::Duration;

use itertools::Itertools;

use super::{Inferred, Statement};
use crate::random::Dice;
use crate::spec::SpecFormat;

fn fixtures() -> Vec<(String, String)> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/testdata/statements");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).sorted();
    let statements = paths.filter(|path| path.extension().unwrap() != "spec");
    statements
        .map(|path| {
            (
                fs::read_to_string(&path).unwrap(),
                fs::read_to_string(path.with_extension("spec")).unwrap(),
            )
        })
        .collect()
}

fn inferred(text: &str) -> Inferred {
    let statement = Statement::parse(text).unwrap();
    statement.infer(statement.samples())
}

fn told(input: &str, sample: &str) -> Inferred {
    inferred(&format!(
        "## Input\n\n{input}\n\n## Output\n\nPrint it.\n\n```input1\n{}\n```\n",
        sample.replace('/', "\n")
    ))
}

#[test]
fn each_style_gives_its_spec() {
    for (statement, spec) in fixtures() {
        let read = inferred(&statement);
        assert_eq!((read.text, read.obstacle), (spec, None));
    }
}

#[test]
fn stock_sentences_become_rules() {
    let array = "The first line contains $n$ ($1 \\le n \\le 9$). The second line contains $n$ integers $a_1, \\ldots, a_n$ ($1 \\le a_i \\le 9$).";
    let edges = "The first line contains $n$ and $m$ ($2 \\le n, m \\le 9$). Each of the next $m$ lines contains two integers $u$ and $v$ ($1 \\le u, v \\le n$).";
    let word = "The only line contains a string $s$ ($1 \\le |s| \\le 9$).";
    for (layout, sample, sentence, rule) in [
        (array, "2/1 2", "All $a_i$ are distinct.", "distinct(a)"),
        (array, "2/1 2", "It is guaranteed that $a$ is a permutation.", "permutation(a)"),
        (array, "2/1 2", "It is guaranteed that $a_i \\ne a_j$ if $i \\ne j$.", "distinct(a)"),
        (array, "2/1 2", "It is guaranteed that $a_i < a_{i+1}$.", "increasing(a)"),
        (array, "2/1 2", "It is guaranteed that $1 = a_1 \\le \\dots \\le a_n$.", "a[1] == 1"),
        (array, "2/1 2", "It is guaranteed that $a_1 + \\dots + a_n \\le 20$.", "sum(a) <= 20"),
        (array, "2/1 2", "It is guaranteed that $a_i \\le i$.", "a <= index(a)"),
        (
            array,
            "2/1 2",
            "It is guaranteed that $a_i \\ge 2$ ($2 \\le i \\le n$).",
            "if index(a) >= 2 then a >= 2",
        ),
        (array, "2/1 2", "$n$ is even.", "n % 2 == 0"),
        (edges, "3 2/1 2/2 3", "The graph has no self-loops or multiple edges.", "simple(u, v)"),
        (
            edges,
            "3 2/1 2/2 3",
            "It is possible to get from any city to any other city.",
            "connected(u, v)",
        ),
        (
            edges,
            "3 2/1 2/2 3",
            "The roads are one-way. There are no multiple edges.",
            "distinct(u, v)",
        ),
        (word, "ab", "It consists of lowercase English letters.", "s matches /[a-z]+/"),
        (word, "AB", "It consists of capital letters `A`, `B` and `C`.", "s matches /[ABC]+/"),
        (word, "0110", "$s$ is a binary string.", "s matches /[01]+/"),
    ] {
        let read = told(&format!("{layout} {sentence}"), sample);
        assert!(
            read.text.lines().contains(&rule) && !read.has_promises && read.obstacle.is_none(),
            "{sentence}\n{}",
            read.text
        );
    }
    for (layout, sample, sentence, misreading) in [
        (array, "2/2 4", "At least one of the numbers is even.", "% 2"),
        (array, "2/2 4", "$a_1$ is even.", "% 2"),
        (array, "2/1 2", "There exists an $i$ such that $a_i \\le 2$.", "a <= 2"),
        (array, "2/1 2", "It is guaranteed that the answer is less than $5$.", "< 5\n"),
        (array, "2/1 2", "No value appears more than twice.", "distinct"),
        (array, "2/1 2", "$a_{i+1}$ is a multiple of $a_i$.", "%"),
        (array, "2/1 2", "The slope of each segment is an integer.", "%"),
        (edges, "3 2/1 2/2 3", "Each vertex lies on at most one cycle.", "acyclic"),
    ] {
        let read = told(&format!("{layout} {sentence}"), sample);
        assert!(read.has_promises && !read.text.contains(misreading), "{sentence}\n{}", read.text);
    }
    let read = told(
        &format!("{edges} The graph may contain multiple edges and self-loops."),
        "3 2/1 2/2 3",
    );
    assert_eq!(read.text, "n m\nrepeat m { u v }\n\n2 <= n, m <= 9\n1 <= u, v <= n\n");
}

#[test]
fn commas_part_chains_only_where_they_end() {
    let read = told(
        "The line contains $l_1$, $r_1$, $l_2$, $r_2$ ($1 \\le l_1, r_1, l_2, r_2 \\le 1,000, l_1 \\le r_1, l_2 \\le r_2$).",
        "5 6 1 2",
    );
    assert_eq!(read.text, "l1 r1 l2 r2\n\n1 <= l1, r1, l2, r2 <= 1000\nl1 <= r1\nl2 <= r2\n");
}

#[test]
fn samples_settle_how_values_are_laid_out() {
    let input = "The first line contains $n$ ($1 \\le n \\le 9$). Then follow $n$ integers $a_i$ ($0 \\le a_i \\le 9$).";
    assert!(told(input, "2/4 5").text.starts_with("n\na[n]\n"));
    assert!(told(input, "2/4/5").text.starts_with("n\nrepeat n { a }\n"));
    let input = "The input consists of several test cases, and is terminated by a line with a zero. Each test case contains an integer $n$ ($1 \\le n \\le 9$). There are at most 50 test cases.";
    assert_eq!(told(input, "4/5/0").text, "repeat { n }\n0\n\n1 <= n <= 9\n1 <= count(n) <= 50\n");
}

#[test]
fn what_cannot_be_read_is_named() {
    let obstacle = |input: &str, sample: &str| told(input, sample).obstacle.unwrap();
    let broken = obstacle("The line contains $n$ ($1 \\le n \\le 5$).", "7");
    assert!(
        broken.contains("n = 7 breaks the rule")
            && broken.contains("is from \"The line contains n (1 ≤ n ≤ 5).\""),
        "{broken}"
    );
    assert!(
        obstacle("The line contains $n$ ($1 \\le n \\le 5$). A map comes later.", "2/##")
            .contains("stopped at \"A map comes later.\"")
    );
    assert!(obstacle("The line contains an integer $n$.", "2").contains("`n` has no bounds"));
    let refusal = |text: &str| Statement::parse(text).err().unwrap().to_string();
    assert!(refusal("Buy milk, and the bread that you like.").contains("no Input section"));
    assert!(refusal(&"Первая строка содержит целое число. ".repeat(9)).contains("English"));
    assert!(
        refusal("This is an interactive problem.\n\nInput\nThe line has n.")
            .contains("interactive")
    );
    assert!(refusal(&"Input\nThe line has a word.\n".repeat(5000)).contains("limit"));
}

#[test]
fn limits_and_comparison_are_read() {
    let all =
        fixtures().into_iter().map(|(text, _)| Statement::parse(&text).unwrap()).collect_vec();
    let limits = all.iter().map(|one| one.judging()).map(|one| {
        (one.time.map(|time| time.as_millis()), one.memory.map(|bytes| bytes >> 20), one.tolerance)
    });
    let (plain, exact) = ((Some(1500), Some(256), None), (Some(2000), Some(1024), None));
    assert_eq!(
        limits.collect_vec(),
        [
            plain,
            exact,
            (exact.0, exact.1, Some(1e-6)),
            (None, None, None),
            plain,
            (Some(1000), Some(512), None)
        ]
    );
    // An explanation runs on from the first output, so its end is not known.
    assert_eq!(
        all[1].samples().iter().map(|sample| sample.answer.as_deref()).collect_vec(),
        [None, Some("6\n")]
    );
    let many = Statement::parse("Time limit: 250 ms\nInput\nThe line has n.\nOutput\nIf there are several answers, print any of them.").unwrap().judging();
    assert_eq!((many.time, many.many_answers.is_some()), (Some(Duration::from_millis(250)), true));
}

#[test]
fn damaged_statements_give_a_spec_that_loads_or_say_why_not() {
    let (fixtures, dice) = (fixtures(), &mut Dice::new([27; 32]));
    let mut loaded = 0;
    for _ in 0..1500 {
        let mut text = dice.choose(&fixtures).0.chars().collect_vec();
        for _ in 0..dice.within(1..=3) {
            let start = dice.below(text.len());
            let range = start..text.len().min(start + dice.skewed(40));
            let other = dice
                .choose(&fixtures)
                .0
                .chars()
                .skip(dice.below(600))
                .take(dice.skewed(30))
                .collect_vec();
            let with = [
                Vec::new(),
                other,
                text[range.clone()].repeat(2),
                vec![dice.pick(&['$', '{', '}', '\\', '_', '^', '(', '0', '‹', '"', '\n', 'é'])],
            ];
            text.splice(range, dice.choose(&with).clone());
        }
        let text = String::from_iter(text);
        let Ok(statement) = Statement::parse(&text) else { continue };
        statement.judging();
        let read = statement.infer(statement.samples());
        if read.obstacle.is_none() {
            let spec = SpecFormat::try_parse(&read.text)
                .unwrap_or_else(|why| panic!("{why:?}\n{}\n{text}", read.text));
            assert!(
                statement.samples().iter().all(|sample| spec.open(sample.input.as_bytes()).is_ok())
            );
            loaded += 1;
        }
    }
    assert!(loaded > 500, "{loaded}");
}
