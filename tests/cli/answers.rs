//! The cases that the reference's answers steer, and the pictures of inputs.

use crate::support::{Workspace, files_under};

/// The corpus of `spec` must reject the program `right` once `from` is `to` in it, on a case of `family`.
fn assert_rejects(spec: &str, right: &str, (from, to): (&str, &str), family: &str) -> Workspace {
    let here = Workspace::new();
    let program = format!(
        "#include <math.h>\n#include <stdio.h>\n#include <string.h>\nint main(void) {{ {right} }}"
    );
    here.write("in.spec", spec)
        .write("right.c", &program)
        .write("wrong.c", program.replace(from, to));
    let flags = "--spec in.spec --reference right.c";
    here.run(&format!("check wrong.c {flags} --only {family}")).exits(1).prints("WA");
    here
}

#[test]
fn a_root_in_doubles_fails_beside_a_large_square() {
    needs!("gcc");
    let root = "long long n, r; scanf(\"%lld\", &n); r = sqrt(n); while (r * r > n) r--; printf(\"%lld\", r);";
    assert_rejects("n; 1 <= n <= 1e18", root, ("while (r * r > n) r--;", ""), "edge/answer-flips");
}

#[test]
fn the_numbers_and_words_of_the_reference_are_drawn() {
    needs!("gcc");
    let fever = "double t; scanf(\"%lf\", &t); printf(\"%d\", t >= 37.5);";
    assert_rejects("t; 0 <= t <= 1000; decimals(t) <= 3", fever, (">=", ">"), "small/suggested");
    let menu = "char w[20]; int sum = 0; scanf(\"%*d\"); while (scanf(\"%s\", w) > 0) sum += !strcmp(w, \"waffle\"); printf(\"%d\", sum);";
    assert_rejects(
        "n; w[n]; 1 <= n <= 9; w matches /[a-z]{1,12}/",
        menu,
        ("waffle", "wafle"),
        "small/suggested",
    );
}

/// The answer is the sum if each value is above the one before it by at most 3, which draws seldom are.
const STAIRS: &str = "int n, a, last = 0; long long sum = 0; scanf(\"%d\", &n);
    for (int i = 0; i < n; i++, last = a) {
        scanf(\"%d\", &a);
        if (n < 4 || (i && (a < last || a > last + 3))) return !printf(\"-1\");
        sum += a % 7 + 1;
    }
    printf(\"%lld\", sum);";

#[test]
fn a_rare_answer_gets_large_cases_and_a_fair_share_of_small_ones() {
    needs!("gcc");
    let spec = "n; a[n]; 1 <= n <= 3000; 1 <= a <= 1e9";
    let here = assert_rejects(spec, STAIRS, ("sum += ", "sum += i < 2500 && "), "max/rare-answer");
    here.run("generate --spec in.spec --reference right.c --out one").exits(0);
    let files = files_under(&here.path("one"));
    let answers = Vec::from_iter(
        files.iter().filter(|(name, _)| name.extension().is_some_and(|one| one == "out")),
    );
    let is_dull = |name: &str| {
        Vec::from_iter(
            answers
                .iter()
                .filter(|one| one.0.to_string_lossy().contains(name))
                .map(|one| one.1 == b"-1"),
        )
    };
    assert!(10 * is_dull("").iter().filter(|&&dull| dull).count() < 7 * answers.len());
    assert!(is_dull("rare-answer").len() > 40 && !is_dull("rare-answer").contains(&true));
    assert!(!is_dull("near-miss").contains(&false));

    let other = Workspace::with_own_cache();
    other.write("in.spec", spec).write("right.c", here.read("right.c"));
    other.run("generate --spec in.spec --reference right.c --out one --jobs 1").exits(0);
    assert!(files == files_under(&other.path("one")));
}

#[test]
fn the_greatest_answer_is_grown_to_the_greatest_size() {
    needs!("gcc");
    // The ends of the range have the least remainders, so no style comes near the greatest sum.
    let remainders = "int n, a; long long sum = 0; scanf(\"%d\", &n);
        for (int i = 0; i < n; i++) scanf(\"%d\", &a), sum += a % 1000;
        printf(\"%lld\", sum);";
    let overflow = ("\", sum)", "\", sum < 2000000 ? sum : 0)");
    assert_rejects(
        "n; a[n]; 1 <= n <= 3000; 1 <= a <= 1e6",
        remainders,
        overflow,
        "max/greatest-answer",
    );
}

#[test]
fn small_trees_graphs_and_points_are_drawn() {
    let here = Workspace::new();
    let edges = "n m; repeat m { u v w }; 1 <= n, m, w <= 9; 1 <= u, v <= n";
    for (spec, input, picture) in [
        (edges, "3 3\n1 2 7\n3 1 8\n2 3 9\n", "1\n├─> 2  w=7\n│   └┄> 3  w=9\n└─< 3  w=8\n"),
        ("n; p[n]; 1 <= n <= 9; 0 <= p <= n; tree(p, 0)", "3\n3 0 2\n", "2\n└── 3\n    └── 1\n"),
        (
            "n; (x y)[n]; 3 <= n <= 9; |x|, |y| <= 9; polygon(x, y)",
            "3\n-1 0 1 0 -1 2\n",
            "3 . .\n+ + .\n1 + 2\n",
        ),
    ] {
        here.write("input.spec", spec).write("a.in", input);
        here.run("show a.in --spec input.spec").exits(0).prints(picture);
    }
    here.write("input.spec", edges)
        .script("brute.sh", "echo 1")
        .script("a.sh", "read n m; echo $((m < 2))");
    here.run("stress a.sh --seed 1").exits(1).prints("> 1  w=1").prints("2 edges");
    here.write("a.in", "2 1\n1 2 3\n")
        .run("show a.in --spec input.spec --out a.png")
        .exits(2)
        .says("only as text");
}
