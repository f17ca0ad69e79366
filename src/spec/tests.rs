//! Seeded properties of the whole language, over specs that use every form.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::generate::{Recipe, Size};
use super::{Loose, Reach, Shape, SpecFormat};
use crate::deadline::{Deadline, OutOfBudget};
use crate::format::InputFormat;
use crate::random::{Dice, case_seed};
use crate::store::Data;

const SPECS: &[&str] = &[
    "a b; -1e18 <= a, b <= 1e18",
    "n; a[n]; 1 <= n <= 200; -1e9 <= a <= 1e9",
    "t; repeat t { n k; a[n] }; 1 <= t <= 50; 1 <= k <= n <= 200; 0 <= a <= 9; sum(n) <= 200",
    "n m; g[n][m]; 1 <= n, m <= 20; n * m <= 120; g in \"#.SG\"; count(g, \"S\") == 1; count(g, \"G\") == 1",
    "n m; g[n][m]; 3 <= n, m <= 12; border(g) in \"#E\"; inner(g) in \"#.\"; count(border(g), \"E\") == 1",
    "n m r c; g[n][m]; 1 <= r <= n <= 9; 1 <= c <= m <= 9; g in \"#.\"; g[r][c] == \".\"",
    "n; d[n][n]; 1 <= n <= 12; 0 <= d <= 100; symmetric(d); diagonal(d) == 0",
    "n; repeat n - 1 { u v w }; 1 <= n <= 200; 1 <= u, v <= n; 1 <= w <= 1e9; tree(u, v)",
    "n m; repeat m { u v }; 2 <= n <= 60; n - 1 <= m <= 200; 1 <= u, v <= n; simple(u, v); connected(u, v)",
    "n m; repeat m { u v }; 1 <= n <= 60; 0 <= m <= 200; 0 <= u, v < n; simple(u, v); acyclic(u, v)",
    "n m; repeat m { i j }; 1 <= n <= 50; 0 <= m <= 50; 1 <= i, j <= n; i != j",
    "n; p[n - 1]; 2 <= n <= 200; 1 <= p <= index(p)",
    "n q; a[n]; repeat q { 1 i x | 2 l r }; 1 <= n, q <= 100; 0 <= a, x <= 1e9; 1 <= i <= n; 1 <= l <= r <= n",
    "q; repeat q { \"push\" x | \"pop\" }; 1 <= q <= 100; x in [-1, 1]",
    "n; p[n]; 1 <= n <= 200; permutation(p)",
    "n H; h[n]; 1 <= n <= 200; 1 <= H <= 150; 0 < h < H; decreasing(h)",
    "n; repeat n { x y }; 1 <= n <= 100; 0 <= x, y <= 9; distinct(x, y)",
    "x y m; 0 <= x, y < m; 1 <= m <= 1e18",
    "n; a[n]; 2 <= n <= 100; n % 2 == 0; 1 <= a <= 1000; sum(a) <= 1000; sorted(a)",
    "d[11]; 1 <= d <= 1000; d[1] * d[2] * d[3] <= 1000",
    "t n; 1 <= t <= 3; 1 <= n <= 1000; if t == 1 then n <= 10",
    "s; s matches /[a-z]+( [a-z]+)*/; 1 <= len(s) <= 80; hint s in [\"fizz\", \"two words\"]",
    "n; s[n]; 1 <= n <= 200; s in \"a-c\"; s[1] == \"a\"",
    "n; repeat n { w }; 1 <= n <= 40; w matches /[A-Z][a-z]*/; len(w) <= 12; distinct(w); sum(len(w)) <= 200",
    "n; name[n]; m; repeat m { a b }; 2 <= n <= 20; 0 <= m <= 30; name matches /[a-z]{1,5}/; distinct(name); a, b in name; simple(a, b)",
    "repeat { a b }; 0 0; 1 <= a, b <= 100; count(a) <= 30",
    "repeat { k; v[k] }; 0 <= k <= 5; 1 <= v <= 9; 1 <= count(k) <= 30",
    "n p; repeat n { q }; 1 <= n <= 30; 0 < p <= 0.5; -10 <= q <= 10; decimals(p) <= 6; decimals(q) == 2",
    "a b d k; 1 <= a, b <= 50; d in \"NESW\"; let w = if d in \"NS\" then a else b; 1 <= k <= w",
    "n; repeat n { op; k v[k] }; 1 <= n <= 20; op in [\"add\", \"del\"]; 0 <= k <= n; 1 <= v <= n; increasing(v)",
    "n L; a[n]; 2 <= n <= 200; 1 <= L <= 1e9; increasing(a); a[1] == 0; a[n] == L",
    "n; repeat n { w }; 1 <= n <= 100; w matches /[a-z]{1,4}/; distinct(w); sorted(w)",
    "n; p[n]; q[n]; 2 <= n <= 200; permutation(p); permutation(q); p != q",
    "n; a[n]; 1 <= n <= 40; 1 <= a <= 1000; distinct(a); sum(a) == 1000",
    "n m; g[n][m]; 1 <= n, m <= 9; 1 <= g <= 9; distinct(row(g))",
    "n m; repeat m { u v }; 2 <= n <= 20; 0 <= m <= n * (n - 1); 1 <= u, v <= n; u != v; distinct(u, v)",
];

pub(super) fn parsed(text: &str) -> SpecFormat {
    SpecFormat::parse("spec", text).unwrap_or_else(|error| panic!("{error}"))
}

fn drawn(format: &SpecFormat, recipe: &Recipe, seed: [u8; 32]) -> Result<Vec<u8>, String> {
    Ok(format.draw(recipe, &format.hints(), &mut Dice::new(seed), Deadline::NEVER)?.1)
}

pub(super) fn inputs_of(format: &SpecFormat, shapes: &[Shape], seed: u64) -> Vec<Vec<u8>> {
    let cases = shapes.iter().flat_map(|shape| (0..shape.count.max(1)).map(move |at| (shape, at)));
    let input = |(shape, index): (&Shape, usize)| match drawn(
        format,
        &shape.recipe_for(index),
        case_seed(seed, &shape.name, index),
    ) {
        Err(why) if !shape.is_optional() => {
            panic!("no {} for {}: {why}", shape.name, format.version())
        }
        input => input.ok(),
    };
    cases.filter_map(input).collect()
}

pub(super) fn corpus(format: &SpecFormat, seed: u64) -> Vec<Vec<u8>> {
    inputs_of(format, &format.corpus_shapes(&format.hints()), seed)
}

pub(super) fn shrunk(
    format: &SpecFormat,
    input: &[u8],
    fails: impl Fn(&str) -> bool,
) -> (String, usize) {
    let (mut best, mut runs) = (String::from_utf8(input.to_vec()).unwrap(), 0);
    assert!(fails(&best));
    let mut still_fails = |candidate: Vec<u8>| {
        let text = String::from_utf8(candidate).unwrap();
        assert_eq!(format.validate(&mut text.as_bytes()), Ok(()), "{text}");
        runs += 1;
        let is_kept = fails(&text);
        if is_kept {
            best = text;
        }
        Ok(is_kept)
    };
    format.shrink(input, Deadline::NEVER, &mut still_fails).unwrap();
    (best, runs)
}

#[test]
fn every_shape_gives_a_valid_input_that_prints_as_it_was_read() {
    for (seed, text) in SPECS.iter().enumerate() {
        let format = &parsed(text);
        let stress = inputs_of(format, &format.stress_shapes()[..60], seed as u64);
        for input in corpus(format, seed as u64).into_iter().chain(stress) {
            assert_eq!(format.validate(&mut &input[..]), Ok(()), "{text}");
            assert_eq!(format.open(&input[..]).unwrap().text(), input, "{text}");
        }
    }
}

#[test]
fn a_rule_on_all_the_rows_leaves_each_value_its_own_bounds() {
    for (text, input, bound) in [
        ("a[2]; 1 <= a <= 9; distinct(a)", "1 9\n", "a = 9"),
        ("a[2]; 1 <= a <= 9; sum(a) <= 10", "1 9\n", "a = 9"),
        ("n; p[n]; 2 <= n <= 3; permutation(p)", "3\n1 3 2\n", "n = 3"),
        ("m[3]; m in [2, 3, 5, 7]; distinct(m)", "2 3 7\n", "m = 7"),
        ("a[3]; 1 <= a <= index(a)", "1 1 3\n", "a = 3"),
        ("n; a[n]; 1 <= n <= 3; 0 <= a <= 1; count(a, 1) == 1", "3\n0 1 0\n", "n = 3"),
    ] {
        assert!(
            parsed(text).bounds(&mut input.as_bytes()).unwrap().contains(&(bound.into(), true)),
            "{text}"
        );
    }
}

#[test]
fn every_bound_is_reached() {
    let mut missed = Vec::new();
    for text in SPECS {
        let (format, mut reached) = (parsed(text), BTreeMap::new());
        for input in corpus(&format, 1) {
            for (bound, is_reached) in format.bounds(&mut &input[..]).unwrap() {
                *reached.entry(bound).or_insert(false) |= is_reached;
            }
        }
        missed.extend(
            reached
                .into_iter()
                .filter(|(_, is_reached)| !is_reached)
                .map(|(bound, _)| format!("{bound} in {text}")),
        );
    }
    assert_eq!(missed, Vec::<String>::new());
}

#[test]
fn a_name_for_an_expression_changes_no_case() {
    let lines = r#"q; repeat q { "add" x | "del" y }; 1 <= q <= 50; 1 <= x, y <= 9"#;
    let held = r#"count("add") - count("del")"#;
    let plain = parsed(&format!("{lines}; 0 <= sofar({held}, x, y) <= 1"));
    let named = parsed(&format!("{lines}; let held = {held}; 0 <= sofar(held, x, y) <= 1"));
    assert_eq!(named.spec.vars.len(), plain.spec.vars.len());
    assert_eq!(corpus(&named, 1), corpus(&plain, 1));
}

/// If this changes, so must `EDITION`.
#[test]
fn an_edition_keeps_its_bytes() {
    let all = SPECS.iter().flat_map(|text| corpus(&parsed(text), 1)).flatten().collect();
    assert_eq!(
        (super::EDITION, &Data::Bytes(all).sha256().unwrap()[..16]),
        (3, "a5a01d20a2e93db8")
    );
}

#[test]
fn whatever_is_shrunk_is_valid_and_no_longer() {
    for text in SPECS {
        let format = &parsed(text);
        for (number, input) in corpus(format, 2).iter().enumerate().step_by(17) {
            let is_kept =
                |text: &str| text.bytes().map(usize::from).sum::<usize>() % 3 != number % 3;
            let (best, _) = shrunk(format, input, |text| text.as_bytes() == input || is_kept(text));
            assert!(
                best.split_whitespace().count() <= input.split(u8::is_ascii_whitespace).count(),
                "{text}"
            );
        }
    }
}

/// A loose spec must read each input too, so that a problem with no spec can be edited.
#[test]
fn most_edits_give_a_new_valid_input() {
    let (dice, loose) = (&mut Dice::new([3; 32]), Loose::new(Vec::new()));
    for text in SPECS {
        let (format, mut valid) = (&parsed(text), 0);
        let inputs = corpus(format, 3);
        for turn in 0..200 {
            let [input, donor] = [(); 2].map(|()| &dice.choose(&inputs)[..]);
            let (reach, hints) = (dice.pick(&[Reach::Local, Reach::Sweeping]), &format.hints());
            let mut edit = |spec: &SpecFormat| {
                let (draft, donor) = (spec.open(input).expect(text), spec.open(donor).ok());
                draft.mutated(reach, hints, donor.as_ref(), dice)?.finish(dice)
            };
            valid += usize::from(edit(format).is_some_and(|edited| edited != input));
            if turn % 10 == 0 && !input.is_empty() {
                edit(&loose.for_editing(input, &mut Dice::new([turn; 32])).expect(text));
            }
        }
        assert!(valid >= 25, "{valid} of 200 for {text}");
    }
}

#[test]
fn both_sides_of_a_threshold_are_found_and_the_valid_side_of_a_bound() {
    let (format, dice) = (parsed("x; -77 <= x <= 1e18"), &mut Dice::new([1; 32]));
    let answer = |input: Vec<u8>| {
        let x: i128 = String::from_utf8(input)?.trim().parse()?;
        Ok((x >= -77).then_some(x > 123_456_789))
    };
    let found =
        (0..20).flat_map(|_| format.open(&b"5\n"[..]).unwrap().straddle(dice, answer).unwrap());
    assert_eq!(BTreeSet::from_iter(found).into_iter().concat(), b"-77\n123456789\n123456790\n");
}

fn damaged(dice: &mut Dice, bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..dice.between(1, 3) {
        let at = dice.between(0, bytes.len() as i128) as usize;
        let end = (at + dice.between(0, 4) as usize).min(bytes.len());
        let words =
            Vec::from_iter("||0|-|99999999999999999999| |\n|n|(|]|}|\"|/|^|é|.|,|%0|1e".split('|'));
        bytes.splice(at..end, dice.pick(&words).bytes());
    }
    bytes
}

#[test]
fn damaged_specs_and_inputs_cause_no_panic() {
    let (dice, mut refused) = (&mut Dice::new([7; 32]), [0, 0]);
    let small = Recipe { size: Size::UpTo(4), ..Recipe::default() };
    for text in SPECS {
        let format = parsed(text);
        let input = drawn(&format, &small, [1; 32]).unwrap();
        for _ in 0..60 {
            let broken = damaged(dice, &input);
            refused[0] += usize::from(format.validate(&mut &broken[..]).is_err());
            let _ = format.normalise(&mut &broken[..], &mut Vec::new());
            match SpecFormat::parse(
                "spec",
                &String::from_utf8_lossy(&damaged(dice, text.as_bytes())),
            ) {
                Ok(other) => drop((
                    other.validate(&mut &input[..]),
                    drawn(&other, &small, [2; 32]),
                    other.validator_source(None),
                )),
                Err(_) => refused[1] += 1,
            }
        }
    }
    assert!(refused.iter().all(|&count| count > 30 * SPECS.len()), "{refused:?}");
}

#[test]
fn shrinking_heeds_its_deadline_though_it_has_no_valid_candidate_to_offer() {
    let format = parsed("a b; 1 <= a, b <= 100; a * b == 49; a == b");
    let shrink = |deadline| format.shrink(b"7 7\n", deadline, &mut |_| unreachable!());
    assert!(shrink(Deadline::NEVER).is_ok());
    let passed = Deadline::after(Instant::now(), Duration::ZERO);
    assert!(shrink(passed).unwrap_err().is::<OutOfBudget>());
}

/// It takes about a second, and minutes if the cycle is walked anew for each pointer.
#[test]
fn many_pointers_into_a_cycle_that_is_cut_shrink_in_linear_time() {
    let format = parsed("n; p[n]; 1 <= n <= 1e5; 0 <= p < n");
    let input = format!("100000\n{}\n", ["0"].repeat(100_000).join(" "));
    let (deadline, mut runs) = (Deadline::after(Instant::now(), Duration::from_secs(600)), 0);
    let ended = format.shrink(input.as_bytes(), deadline, &mut |_| {
        runs += 1;
        if runs < 4 { Ok(false) } else { Err(OutOfBudget.into()) }
    });
    assert!(ended.is_err() && runs == 4 && !deadline.has_passed());
}

#[test]
#[ignore = "slow; the full CI run includes it"]
fn a_fault_that_needs_three_of_200_000_shrinks_to_three() {
    const N: usize = 200_000;
    const MARKS: [(usize, usize); 3] = [(31_337, 777_001), (101_010, 777_002), (170_001, 777_003)];
    let value = |at: usize| {
        MARKS.iter().find(|mark| mark.0 == at).map_or(1 + at * 7919 % 1000, |mark| mark.1)
    };
    let rows = |count: usize, row: &dyn Fn(usize) -> String| {
        String::from_iter((1..=count).map(|at| row(at) + "\n"))
    };
    let array = Vec::from_iter((1..=N).map(|at| value(at).to_string())).join(" ");
    let edge = |at: usize| format!("{} {} {}", at + 1, 1 + at * 7919 % 104_729 % at, value(at));
    let cases = [
        ("n; a[n]; 1 <= n <= 2e5; 1 <= a <= 1e9", format!("{N}\n{array}\n"), "3\n"),
        (
            "n; repeat n - 1 { u v a }; 1 <= n <= 2e5; 1 <= u, v <= n; 1 <= a <= 1e9; tree(u, v)",
            format!("{N}\n{}", rows(N - 1, &edge)),
            "4\n",
        ),
        (
            "m n; repeat m { u v a }; 1 <= n, m <= 2e5; 1 <= u, v <= n; 1 <= a <= 1e9; simple(u, v)",
            format!("{} {N}\n{}", N - 1, rows(N - 1, &edge)),
            "3 ",
        ),
        (
            "q n; b[n]; repeat q { 1 i a | 2 l r }; 1 <= n, q <= 2e5; 0 <= a, b <= 1e9; 1 <= i <= n; 1 <= l <= r <= n",
            format!(
                "{N} {N}\n{}\n{}",
                ["5"; 1].repeat(N).join(" "),
                rows(N, &|at| if at % 4 == 0 {
                    format!("2 {} {at}", at / 2)
                } else {
                    format!("1 {at} {}", value(at))
                })
            ),
            "3 1\n",
        ),
        (
            "t; repeat t { n; a[n] }; 1 <= t, n <= 2e5; 1 <= a <= 1e9; sum(n) <= 2e5",
            format!(
                "{}\n{}",
                N / 2,
                rows(N / 2, &|at| format!("2\n{} {}", value(2 * at - 1), value(2 * at)))
            ),
            "3\n1\n",
        ),
    ];
    for (text, input, start) in cases {
        let (best, runs) = shrunk(&parsed(text), input.as_bytes(), |text| {
            MARKS.iter().all(|mark| text.contains(&mark.1.to_string()))
        });
        println!("{runs} runs for {text}");
        assert!(best.starts_with(start) && runs < 400, "{text}: {runs} runs left {best:.200}");
    }
}

#[test]
fn an_invalid_input_is_told_its_line_its_value_and_the_rule() {
    let format = parsed("n; a[n]; 1 <= n <= 5; 1 <= a <= n; distinct(a)");
    for (input, line, parts) in [
        ("3\n1 4 2\n", 2, &["4", "a <= n"][..]),
        ("3\n1 2 2\n", 2, &["distinct(a)"]),
        ("6\n", 1, &["6", "n <= 5"]),
        ("2\n1  2\n", 2, &["space"]),
        ("1\n01\n", 2, &["01"]),
        ("1\n1\n1\n", 3, &["end"]),
    ] {
        let invalid = format.validate(&mut input.as_bytes()).unwrap_err();
        assert_eq!(invalid.place.map(|place| place.0), Some(line), "{invalid}");
        assert!(parts.iter().all(|part| invalid.message.contains(part)), "{invalid}");
    }
}

#[test]
fn a_spec_that_cannot_work_is_refused_with_the_rules_to_blame() {
    let deep = format!("n; 1 <= n <= {}1{}", "(".repeat(5000), ")".repeat(5000));
    for (text, blamed) in [
        ("n; a[n]; 1 <= n <= 5", "`a`"),
        ("n; 1 <= n <= 100,00", "100,00"),
        ("n; 1 <= N <= 5", "`n`"),
        ("n; 5 <= n <= 9; n <= 3", "n <= 3"),
        ("n; a[n]; 5 <= n <= 9; 1 <= a <= 3; distinct(a)", "distinct(a)"),
        ("n; g[n][n]; 1 <= n <= 1e9; 0 <= g <= 1", "1e9"),
        ("a b; 1 <= a, b <= 1000; a * a == 2 * b * b", "a * a == 2 * b * b"),
        (&deep, "deep"),
    ] {
        let error = SpecFormat::parse("spec", text)
            .and_then(|format| format.check_satisfiable())
            .unwrap_err()
            .to_string();
        assert!(error.contains(blamed) && error.contains('^'), "{error:.400}");
    }
}

#[test]
fn a_rooted_tree_is_built_at_full_size_whichever_end_is_the_child() {
    for rules in [
        "a < b; distinct(b)",
        "a < b; distinct(a)",
        "b < a; distinct(a)",
        "distinct(b)",
        "b > 1; distinct(b)",
    ] {
        let format = parsed(&format!(
            "n; repeat n - 1 {{ a b }}; 2 <= n <= 5000; 1 <= a, b <= n; tree(a, b); {rules}"
        ));
        for shape in
            format.corpus_shapes(&format.hints()).iter().filter(|one| one.name.contains("path"))
        {
            let input = drawn(&format, &shape.recipe, [1; 32]).unwrap();
            assert!(input.starts_with(b"5000\n"), "{rules}: {}", shape.name);
        }
    }
}
