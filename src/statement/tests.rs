//! What statements are read as. The fixtures in testdata/statements each have their spec beside them.

use std::fs;
use std::time::Duration;

use itertools::Itertools;

use super::steps::STEPS;
use super::{Inferred, Statement, phrases};
use crate::random::Dice;
use crate::spec::SpecFormat;

fn fixtures() -> Vec<(String, String)> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/testdata/statements");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).sorted();
    let statements = paths.filter(|path| path.extension().is_some_and(|ending| ending != "spec"));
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
    told_after("", input, sample)
}

fn told_after(story: &str, input: &str, sample: &str) -> Inferred {
    let sample = sample.replace('/', "\n");
    inferred(&format!(
        "{story}\n\n## Input\n\n{input}\n\n## Output\n\nPrint it.\n\n```input1\n{sample}\n```\n"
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
fn sentences_are_read_as_their_table_says() {
    let table = include_str!("../../testdata/statements/sentences/english.txt");
    let (mut openings, mut faults) = (Vec::new(), String::new());
    for entry in table.trim().split("\n\n") {
        let mut lines = entry.lines().filter(|line| !line.starts_with('#'));
        let Some(text) = lines.next() else { continue };
        let opening = text.strip_prefix('@').and_then(|rest| rest.split_once(" = "));
        if let Some(opening) = opening.filter(|(name, _)| !name.contains(' ')) {
            openings.push(opening);
            continue;
        }
        let expand =
            |text: String, (name, own): &(&str, &str)| text.replace(&format!("@{name}"), own);
        let text = openings.iter().fold(text.replace('¶', "\n\n"), expand);
        let (story, input) = text.split_once('§').unwrap_or(("", &text));
        let (exit, sample) = lines.next().unwrap().split_once(' ').unwrap();
        let read = told_after(story, input, sample);
        let own = if read.obstacle.is_some() { 2 } else { u8::from(read.has_promises) };
        let said = format!("{}{}", read.text, read.obstacle.unwrap_or_default());
        let holds = |line: &str| match line.split_at(2) {
            ("= ", wanted) => said.lines().any(|own| own.trim() == wanted),
            (sign, part) => said.contains(part) == (sign == "+ "),
        };
        if exit != own.to_string() || !lines.all(holds) {
            faults += &format!("{entry}\nexits {own} with\n{said}\n\n");
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn the_limits_of_a_group_of_tests_are_not_rules() {
    let read = inferred(
        r"\section*{Input} The line contains an integer $n$. \section*{Constraints} We have $1 \le n \le 90$.
        Each test group contains some tests. \begin{tabular}{lll} Group & Points & Limits \\ 1 & 30 & $n \le 5$ \end{tabular}",
    );
    assert!(read.text.contains("1 <= n <= 90") && !read.text.contains('5'), "{}", read.text);
    assert!(!read.has_promises && read.obstacle.is_none(), "{}", read.text);
}

#[test]
fn a_bound_that_only_the_subtasks_give_is_their_widest() {
    let latex = |last: &str| {
        inferred(&format!(
            r"\section*{{\inputsection}} The line contains an integer $n$. \section*{{\constraints}}
            \begin{{tabular}}{{ll}} \points & \limits \\ \hline 30 & $2 \le n < 10^5$ \\ 70 & {last} \\ \end{{tabular}}"
        ))
    };
    let read = latex(r"$1 \le n \le 500$");
    assert!(read.text.contains("1 <= n <= 99999\n"), "{}", read.text);
    assert!(read.text.contains("In doubt: n is given the widest") && read.obstacle.is_none());
    assert!(latex("No other limits").obstacle.unwrap().contains("`n` has no bounds"));
    let table = "|Points|Limits|\n|-|-|\n|30|$n \\le 5$|\n|70|$n \\le 80$|";
    let read = told(&format!("The line contains an integer $n \\ge 1$.\n\n{table}"), "7");
    assert!(read.text.contains("n <= 80") && !read.has_promises, "{}", read.text);
    let other = "|Point|Rule|\n|-|-|\n|First|It is guaranteed that it is free.|";
    assert!(told(&format!("The line contains $1 \\le n \\le 9$.\n\n{other}"), "7").has_promises);
}

#[test]
fn macros_stand_for_their_bounds() {
    let read = inferred(
        r"\newcommand{\base}{10} \def\maxn{2 \cdot \base^{5}}
        \begin{Input} One line with an integer $n$ ($1 \le n \le\maxn$). \end{Input}",
    );
    assert!(read.text.contains("1 <= n <= 2 * 10^5"), "{}", read.text);
    let doubling = r"\def\a{\a\a}".repeat(60);
    let read = inferred(&format!(
        r"\def\a{{ab}}{doubling} \section{{Input}} The line contains $1 \le n \le 5$."
    ));
    assert!(read.text.contains("1 <= n <= 5"), "{}", read.text);
}

#[test]
fn a_flat_power_in_the_story_is_in_doubt_if_it_is_used() {
    let read = inferred(
        "There are n crates (1 ≤ n ≤ 105) in room 107.\nInput\nThe line contains an integer n.\nOutput\nPrint it.",
    );
    assert!(
        read.text.contains("105 is read as 10^5") && !read.text.contains("107"),
        "{}",
        read.text
    );
}

#[test]
fn each_phrase_has_known_steps() {
    let steps = phrases::section("rules").iter().flat_map(|phrase| phrase.meaning.split(';'));
    for word in steps.filter_map(|step| step.split_whitespace().next()) {
        assert!(STEPS.iter().any(|step| step.0.split(' ').contains(&word)), "{word}");
    }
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
    let asks = |output: &str| {
        Statement::parse(&format!("Input\nThe line has n.\nOutput\n{output}"))
            .unwrap()
            .judging()
            .many_answers
            .is_some()
    };
    assert!(asks("Print a valid route.") && !asks("Print a single integer."));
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
