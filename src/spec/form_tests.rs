//! What the forms beyond plain bounds mean, and how they are refused.

use itertools::Itertools;

use super::SpecFormat;
use super::tests::{corpus, inputs_of, parsed};
use crate::format::InputFormat;

#[test]
fn a_broken_fact_is_told_how() {
    let edges = "n m; repeat m { u v }; 2 <= n, m <= 9; 1 <= u, v <= n";
    let grid = "n; g[n][n]; 1 <= n <= 9; 0 <= g <= 1";
    let points = "n; (x y)[n]; 3 <= n <= 9; 0 <= x, y <= 9";
    for (text, rule, input, how) in [
        ("s; s in \"()[]\"; s matches /.{1,9}/", "palindrome(s)", "(]\n", "mirror"),
        (
            "n; s[n]; 1 <= n <= 9; s in \"()[]\"",
            "balanced(s)",
            "4\n([)]\n",
            "column 3: s = ) closes",
        ),
        (edges, "reaches(u, v, 1, n)", "3 3\n1 2\n2 1\n3 2\n", "no route leads from 1 to 3"),
        (
            edges,
            "simple(u, v); connected(u, v)",
            "4 3\n1 2\n2 3\n1 3\n",
            "`simple(u, v)` with `connected(u, v)`",
        ),
        (edges, "sofar(count(u), v) <= 1", "3 2\n1 2\n3 2\n", "v = 2"),
        ("repeat 1 { 1 | 3 }", "if line(3) then sofar(count(1)) > 0", "3\n", "line = `3`"),
        (edges, "forest(u, v)", "4 3\n1 2\n2 3\n3 1\n", "u = 3, v = 1 closes a cycle"),
        (edges, "bipartite(u, v)", "4 3\n1 2\n2 3\n3 1\n", "odd length"),
        (edges, "frequency(v) <= 1", "3 2\n1 2\n3 2\n", "v = 2 occurs too often"),
        (edges, "frequency(v) >= 1", "3 3\n1 2\n3 2\n2 1\n", "3 occurs too seldom"),
        (grid, "connected(g, 1)", "2\n0 1\n1 0\n", "line 3"),
        (grid, "reaches(g, [0], 1, 1, n, n)", "2\n0 1\n1 0\n", "no route"),
        (points, "convex(x, y)", "4\n0 0 1 0 2 0 0 1\n", "x = 1, y = 0 is straight"),
        (points, "polygon(x, y)", "4\n0 0 1 1 1 0 0 1\n", "touches another"),
        (points, "polygon(x, y)", "3\n0 0 0 1 1 0\n", "go clockwise"),
        (edges, "degree(u, v) <= 1", "3 2\n1 2\n3 2\n", "u = 3, v = 2 is an edge too many"),
        (edges, "tree(u, v); depth(u, v) <= 1", "3 2\n1 2\n3 2\n", "too deep"),
        (edges, "sofar(sum(u - v)) <= 0", "3 2\n1 2\n3 1\n", "line 3"),
        (points, "no_three_collinear(x, y)", "4\n0 0 4 2 1 1 2 1\n", "x = 2, y = 1 lies on a line"),
        (
            points,
            "x <= y; disjoint(x, y)",
            "3\n2 4 1 2 7 7\n",
            "x = 1, y = 2 meets the segment from 2 to 4",
        ),
        (points, "x < y; no_overlap(x, y)", "3\n2 4 1 2 3 4\n", "x = 3, y = 4 meets"),
        (points, "distinct(x + y)", "3\n0 3 0 0 1 2\n", "count of (x + y) so far = 2"),
        ("n; a[n]; k; 1 <= n, a, k <= 9", "distinct(a % k)", "3\n1 2 4\n3\n", "line 2, column 5"),
        ("n; a[n]; 1 <= n, a <= 9", "distinct(a % max(a) % 3)", "3\n1 5 3\n", "line 2, column 5"),
        (
            "n; s[]; 1 <= n, len(s) <= 9; s in \"LR\"",
            "sofar(count(s, \"R\")) < n",
            "2\nRLR\n",
            "line 2, column 3",
        ),
        (edges, "connected(u, v, 1, n)", "3 2\n2 1\n3 3\n", "no route leads from 1 to 3"),
        (points, "not collinear(x, y)", "3\n0 0 4 2 2 1\n", "one line"),
        (
            "n; p[n]; 1 <= n <= 9; -1 <= p <= n",
            "forest(p, -1)",
            "3\n-1 3 2\n",
            "p = 3 leads to no root",
        ),
        ("a b; digits(a), digits(b) <= 50", "a <= b", "10 9\n", "breaks"),
        ("x[2]; 1 <= x <= 10^100", "x[1] <= x[2]", "10 9\n", "breaks"),
        (
            "t; repeat t { s }; t == 1; s matches /[a-z]{4}/",
            "count(s, \"ab\") <= 1",
            "1\naaab\n",
            "= aaab",
        ),
        (grid, "sum(g[i]) == 1", "2\n0 0\n0 1\n", "= 0 breaks"),
        ("k[2]; repeat 2 { a[k] }; 1 <= k, a <= 5", "a <= k", "1 2\n1\n1 3\n", "= 3 breaks"),
        ("a b; 0 <= a, b <= 99", "xor(a, b) == bitor(a, b) - bitand(a, 1)", "6 2\n", "breaks"),
    ] {
        assert_eq!(parsed(text).validate(&mut input.as_bytes()), Ok(()), "{text}");
        let invalid =
            parsed(&format!("{text}; {rule}")).validate(&mut input.as_bytes()).unwrap_err();
        assert!(invalid.to_string().contains(how), "{invalid}");
    }
}

#[test]
fn a_chain_bounds_a_size_whose_rows_are_absent() {
    let takes_none = |rules: &str| {
        parsed(&format!("n; repeat n {{ l r }}; {rules}")).validate(&mut &b"0\n"[..]).is_ok()
    };
    assert!(!takes_none("1 <= l <= r <= n <= 9"));
    assert!(takes_none("1 <= l <= r <= n <= 9; 0 <= n"));
    assert!(takes_none("1 <= l <= r <= n; n <= 9"));
}

#[test]
fn bounds_mean_what_they_do_in_a_statement() {
    let layout = "N M; A[N]; g[N][M]; repeat M { S }; S matches /[a-z]+/";
    let plain = "1 <= N <= 200000; 1 <= M <= 9; abs(A) <= 1000000; A[1] != 7; A[N] != 8; g in [0, 100]; len(S) <= 10";
    let printed = r"$1 \le N \leq 2 \cdot 10^{5}$; 1 \le M \lt 10; |A_i| \le 1,000,000; A_1 \ne 7; A_{N} \neq 8
        g_{i,j} \in \{0,100\}; \left| S[j] \right| \leqq 10";
    let [plain, printed] = [plain, printed].map(|rules| parsed(&format!("{layout}; {rules}")));
    let rules =
        |format: &SpecFormat| format.spec.rules.iter().map(|rule| rule.holds.clone()).collect_vec();
    assert_eq!(plain.analysis.bounds, printed.analysis.bounds);
    assert_eq!(rules(&plain).iter().filter(|rule| !rules(&printed).contains(rule)).count(), 1);
}

#[test]
fn spaces_group_digits_only_in_a_bound() {
    let format = parsed("1 100 x y; -1 000 000 \\le x ≤ 200 000; y >= -1 000; 10\u{2009}000 ≧ y");
    let bounds = format.analysis.bounds[..2].iter().map(|range| (range.low, range.high));
    assert_eq!(bounds.collect_vec(), [(-1_000_000, 200_000), (-1000, 10_000)]);
    assert!(format.open(&b"1 100 5 5\n"[..]).is_ok());
}

#[test]
fn lists_of_neighbours_are_no_symmetric_matrix() {
    let lists = "n; repeat n { k a[k] }; 1 <= n <= 9; 0 <= k <= n; 1 <= a <= n; symmetric(a)";
    let refusal = SpecFormat::parse("spec", lists).err().unwrap().to_string();
    assert!(refusal.contains("for a square matrix"), "{refusal}");
}

#[test]
fn what_cannot_be_read_rightly_is_refused_by_name() {
    for (rule, blamed) in [
        ("a_i != a_j", "different places"),
        ("a_i < a_{i+1}", "`i`"),
        (r"a \le \frac{n}{2}", "LaTeX"),
        ("hidden d; 1 <= d <= 9; n == 2 * d", "`hint`"),
        ("a^5 >= a^4 * n", "36 digits"),
        ("w; w matches /[a-z]{2}/; balanced(w)", "brackets"),
        ("x; 1 <= x <= 1e18; a^4 / x^2 <= 100", "36 digits"),
        ("x; 1 <= x <= 1e18; a^4 < x^4", "36 digits"),
        ("x[n]; 1 <= x <= 10^100; sorted(x)", "ordered as words"),
        ("repeat n { s }; s matches /[a-z]{2}/; s_i != \"z\"", "each of its letters"),
        ("repeat { 1 x | 2 y }; 1 <= x, y <= 5; count(y) <= count(x) <= 9", "those of one kind"),
        ("g[n][n]; 0 <= g <= 9; border(g) < inner(g)", "two parts"),
        ("b; 1 <= a <= 10,100 <= b <= 999", "part two rules"),
        ("frequency(a) != 2", "`frequency`"),
        ("connected(a, 1)", "not a grid"),
        ("substring(a, n)", "two words"),
        ("sofar(n) >= 1", "`sofar`"),
        ("max(sofar(sum(a))) >= 1", "running totals"),
        ("sofar(count(\"pop\")) >= 1", "starts no line"),
        ("tree(a)", "tree(p, 0)"),
        ("a <= index(a); tree(a)", "a tree already"),
        ("simple", "simple(u, v)"),
        ("(u v)[n]; 1 <= u, v <= n; acyclic(u, v); degree(u, v) <= 2", "cannot be combined"),
        ("\"{h}{m}\"", "where one of these numbers ends"),
        ("x; -10^50 <= x <= 10^50", "36 digits"),
        ("reaches(a, n)", "reaches(u, v, 1, n)"),
    ] {
        let text = format!("n; a[n]; 1 <= n <= 9; 1 <= a <= 1e18; {rule}");
        let error = SpecFormat::parse("spec", &text).err().expect(rule).to_string();
        assert!(error.contains(blamed), "{error}");
    }
}

#[test]
fn hidden_values_plant_an_answer_in_many_cases_and_rule_none_out() {
    let format = parsed("n; 1 <= n <= 1e18; hidden x y; 1 <= y < x <= 1e6; hint n == x^3 - y^3");
    assert_eq!(format.validate(&mut &b"2\n"[..]), Ok(()));
    let is_difference = |n: i128| {
        let mut gaps = (1..=1_000_000_i128).filter(|gap| n % gap == 0 && gap.pow(3) < n);
        // From n = 3 gap y^2 + 3 gap^2 y + gap^3.
        gaps.any(|gap| {
            let y = ((12 * (n / gap) - 3 * gap * gap).isqrt() - 3 * gap) / 6;
            y > 0 && (y + gap).pow(3) - y.pow(3) == n
        })
    };
    let numbers = corpus(&format, 1)
        .into_iter()
        .map(|input| String::from_utf8(input).unwrap().trim().parse::<i128>().unwrap());
    let large = numbers.filter(|&n| n > 1_000_000_000).unique().take(24).counts_by(is_difference);
    assert!(large[&true] >= 6 && large[&false] >= 3, "{large:?}");
}

fn greatest(spec: &SpecFormat, family: &str) -> String {
    let shapes = spec
        .corpus_shapes(&spec.hints())
        .into_iter()
        .filter(|shape| shape.name == family)
        .collect_vec();
    String::from_utf8(inputs_of(spec, &shapes, 1).remove(0)).unwrap()
}

#[test]
fn lists_of_neighbours_are_drawn_as_trees_where_their_sizes_say_so() {
    let spec = parsed(
        "n; repeat n { k v[k] }; 2 <= n <= 300; 0 < k < n; 1 <= v <= n; distinct(v); sum(k) == 2 * n - 2",
    );

    let lists_of = |name: &str| {
        let text = greatest(&spec, name);
        let lists = text.lines().skip(1).map(|line| {
            line.split(' ').skip(1).map(|one| one.parse::<usize>().unwrap()).collect_vec()
        });
        lists.collect_vec()
    };
    for (name, degree) in [("path-shuffled", 2), ("star", 299), ("binary", 3)] {
        let lists = lists_of(name);
        assert_eq!(lists.iter().map(Vec::len).max(), Some(degree), "{name}");
        assert!(
            (1..)
                .zip(&lists)
                .all(|(from, list)| list.iter().all(|to| lists[to - 1].contains(&from))),
            "{name}"
        );
    }
}

#[test]
fn many_short_arrays_keep_their_own_rules_and_fill_their_sum() {
    let spec = parsed(
        "n m; repeat n { d k a[k] }; 1 <= n, m <= 900; 1 <= d, a <= 5000; increasing(d); 1 <= k; increasing(a); a != d; sum(k) <= 3000",
    );

    let text = greatest(&spec, "uniform");
    assert_eq!(text.split_whitespace().count(), 2 + 2 * 900 + 3000);
}

#[test]
fn blanks_that_belong_to_a_value_outlast_other_line_ends() {
    for (text, saved, exact) in [
        ("s; s matches /[ a-z]{1,9}/", "  ab\r\n", "  ab\n"),
        ("repeat { s }; s matches /[a-z]{0,9}/; count(s) <= 5", "a\n\nb", "a\n\nb\n"),
    ] {
        let (format, mut copy) = (parsed(text), Vec::new());
        format.normalise(&mut saved.as_bytes(), &mut copy).unwrap();
        assert_eq!([copy, format.open(saved.as_bytes()).unwrap().text()], [exact.as_bytes(); 2]);
    }
}

#[test]
fn an_enumeration_that_ends_has_listed_every_input() {
    for (text, inputs) in [
        ("x; \"a\" | \"b\"; 1 <= x <= 30; if line(\"a\") then x >= 2", 59),
        ("t; repeat t { n; a[n] }; 1 <= t, n <= 2; 0 <= a <= 1; sum(n) == 2", 8),
    ] {
        assert_eq!(super::Enumeration::new(&parsed(text), true).count(), inputs, "{text}");
    }
}

#[test]
fn as_many_different_words_are_drawn_as_their_total_length_holds() {
    let spec =
        parsed("n; w[n]; 1 <= n <= 1000; w matches /[a-z]+/; sum(len(w)) <= 1000; distinct(w)");
    // 26 of one letter, and the rest of two.
    assert!(greatest(&spec, "uniform").starts_with("513\n"));
}

#[test]
fn lists_that_cannot_name_the_first_vertex_are_a_tree_below_it() {
    let spec =
        parsed("n; repeat n { k v[k] }; 2 <= n <= 300; 0 <= k < n; 2 <= v <= n; sum(k) == n - 1");
    let text = greatest(&spec, "path-shuffled");
    let (lines, mut at) = (text.lines().collect_vec(), 1);
    for _ in 1..300 {
        at = lines[at].strip_prefix("1 ").unwrap().parse().unwrap();
    }
    assert_eq!(lines[at], "0");
}

#[test]
fn a_missing_style_is_blamed_only_on_rules_about_the_values_that_show_it() {
    let spec = parsed("n k; a[n]; 1 <= k <= n <= 99; n % 2 == 0; 1 <= a <= 99; sum(a) <= 200");
    assert_eq!(spec.ties(true), "no room was found under `sum(a) <= 200`");
    assert!(spec.ties(false).contains("n % 2") && !spec.ties(false).contains("a <= 99"));
}

#[test]
fn a_bar_that_starts_a_line_opens_an_alternative_or_an_absolute_value() {
    let format = parsed("1 x\n| 2 y\n|x|, |y| <= 5");
    let is_valid = |input: &str| format.validate(&mut input.as_bytes()).is_ok();
    assert_eq!(["1 5\n", "2 -5\n", "2 -6\n"].map(is_valid), [true, true, false]);
}

#[test]
fn a_text_with_spaces_is_quoted_whole() {
    let invalid = parsed("s; s matches /a( b){1,3}/").validate(&mut &b"a  b\n"[..]).unwrap_err();
    assert!(invalid.message.ends_with("found \"a  b\""), "{invalid}");
}
