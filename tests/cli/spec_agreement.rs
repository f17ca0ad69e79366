//! What a spec generates, edits and shrinks is held to checks that share no code with it.

use std::fs::File;

use crate::support::{Output, Workspace, files_under, testdata};

/// The exported C++ validator must accept every small case, and agree with ours on damaged ones.
fn assert_validators_agree(spec: &str) {
    let here = Workspace::new();
    here.script("zero.sh", "echo 0").write("in.spec", spec);
    let flags = "--spec in.spec --reference zero.sh --only edge --only small";
    here.run(&format!("export {flags} --format icpc --out out")).exits(0);
    let with = |folder: &str, extension: &str| {
        let mut files = files_under(&here.path(folder));
        files.retain(|(name, _)| name.extension().is_some_and(|one| one == extension));
        files.sort_by_key(|(_, bytes)| bytes.len());
        files
    };
    here.write("theirs.cpp", &with("out/input_validators", "cpp")[0].1);
    Output::of(here.program("g++").args(["theirs.cpp", "-o", "theirs"])).exits(0);

    let (inputs, mut names) = (with("out/data", "in"), Vec::new());
    let mut add = |name: String, input: &[u8]| {
        here.write(&name, input);
        names.push(name);
    };
    for (number, (_, input)) in inputs.iter().enumerate() {
        add(format!("t/whole-{number}.in"), input);
        for at in (0..=input.len()).filter(|_| number % 4 == 0 && input.len() < 60) {
            let mut damaged = input.clone();
            let piece = ["", "0", "1", "2", " ", "\n", "-", ".", "#", "x", "3"][(at + number) % 11];
            damaged.splice(at..(at + 1).min(input.len()), piece.bytes());
            add(format!("t/{number}-{at}.in"), &damaged);
        }
    }
    let ours = here.run("validate t --spec in.spec").exits(1).stdout;
    assert!(!ours.contains("whole"), "{spec}\n{ours}");
    for name in names {
        let input = File::open(here.path(&name)).unwrap();
        let theirs = here.program(here.path("theirs")).stdin(input).output().unwrap().status.code();
        let expected = if ours.contains(&name) { 43 } else { 42 };
        assert_eq!(theirs, Some(expected), "{spec}\n{}", here.read(&name));
    }
}

#[test]
fn the_exported_validator_agrees_with_ours() {
    needs!("g++");
    assert_validators_agree(
        "n p w; g[2][n]; repeat n - 1 { u v }; repeat { 1 x | \"ask\" l r }; 0 0\n\
         2 <= n <= 6; 0 < p <= 2; decimals(p) <= 2; w matches /[a-c]+x?/; len(w) <= n\n\
         g in \"#.\"; count(g, \"#\") >= 1; 1 <= u, v <= n; tree(u, v)\n\
         -5 <= x <= 5; distinct(x); count(x) <= 4; 1 <= l <= r <= n",
    );
    assert_validators_agree(
        "n m; name[n]; d[n][n]; repeat m { a b }; 2 <= n <= 4; 0 <= m <= 5; 0 <= d <= 3\n\
         name matches /[x0-3]/; increasing(name); symmetric(d); a, b in name; acyclic(a, b)",
    );
}

#[test]
fn the_exported_validator_agrees_on_every_other_form() {
    needs!("g++");
    for spec in [
        "p q s; w t; n; a[n]; 1 <= p, q <= 1e19; prime(p); popcount(q) <= 2; xor(p, q) >= bitand(p, 3) - bitor(q, 1)\n\
         balanced(s); |s| <= 8; w, t matches /[x0-3]{2,6}/; substring(w, t); not palindrome(t)\n\
         1 <= n <= 5; 0 <= a <= 3; palindrome(a)",
        "n m; (u v)[m]; k; (x y)[k]; a[n]; 2 <= n <= 5; 1 <= m, k <= 5; 1 <= u, v, x, y <= n; forest(u, v); bipartite(x, y)\n\
         1 <= a <= 2; 1 <= frequency(a) < 4",
        "n m; g[n][m]; h[n][m]; 2 <= n, m <= 3; 0 <= g <= 1; 0 <= h <= 3; count(h, 2) == 1; count(h, 3) == 1\n\
         connected(g, 1); reaches(g, 1, 1, m, n, 1); reaches(h, 0, 2, 3)",
        "n; (x y)[n]; 3 <= n <= 8; 0 <= x, y <= 3; polygon(x, y); either_way(x, y)",
        "n m; (x y)[n]; (u v)[m]; 3 <= n, m <= 5; 0 <= x, y <= 9; convex(x, y); clockwise(x, y)\n\
         1 <= u, v <= n; simple(u, v); reaches(u, v, 1, n)",
        "q \"{h:02}:{m}x\" w; repeat q { 1 x | 2 y | 3 }; 1 <= q <= 6; h <= 21; -2 <= m <= 12; 2 <= w <= 10^40; 0 <= x, y <= 2\n\
         sofar(count(2) <= count(1), x % 2, y); if line(3) then sofar(sum(x)) >= 1",
        "n; p[n]; r[n - 1]; (u v)[n - 1]; 2 <= n <= 5; 0 <= p <= n; tree(p, 0); 1 <= r, u, v <= n; tree(r)\n\
         tree(u, v); degree(u, v) <= 3; depth(u, v) <= 2",
        "n; (x y)[n]; (u v)[3]; a[2]; b[2]; 3 <= n <= 4; 0 <= x, y, u, v, a, b <= 3; no_three_collinear(x, y)\n\
         not collinear(u, v); b not in a",
        "n; repeat n { s[] a[] }; t[]; 1 <= n <= 2; s, t in \"x#1\"; distinct(s); len(a), len(t) <= 3; 0 <= a <= 2; ord(t) > 35",
        "n; repeat n { x y k a[k] }; 1 <= n, k <= 3; 0 <= x, y, a <= 3; y in x; distinct(all(a))",
        "n; (l r)[n]; (s e)[2]; (u v)[n]; 1 <= n <= 3; 0 <= l <= r <= 5; 0 <= s < e <= 3; 1 <= u, v <= 3\n\
         disjoint(l, r); no_overlap(s, e); connected(u, v, 1, 3); distinct(u * n + v)",
    ] {
        assert_validators_agree(spec);
    }
}

#[test]
#[ignore = "slow"]
fn the_exported_validator_agrees_with_ours_on_every_spec_in_testdata() {
    needs!("g++");
    let specs = files_under(testdata("").as_ref()).into_iter().filter_map(|(name, bytes)| {
        let text = String::from_utf8(bytes).ok()?;
        match name.extension()?.to_str()? {
            "spec" => Some(text),
            "toml" => Some(text.parse::<toml::Table>().ok()?.get("spec")?.as_str()?.to_owned()),
            _ => None,
        }
    });
    let specs = Vec::from_iter(
        specs.filter(|spec| !spec.ends_with(".spec") && !spec.contains("promise \"")),
    );
    assert!(specs.len() > 35);
    std::thread::scope(|scope| {
        for half in specs.chunks(specs.len().div_ceil(2)) {
            scope.spawn(|| half.iter().for_each(|spec| assert_validators_agree(spec)));
        }
    });
}

/// It crashes on any input that breaks the spec below, and otherwise prints the greatest degree.
const STRICT: &str = "
n, k = map(int, input().split())
p, a = (list(map(int, input().split())) for _ in 'pa')
assert 1 <= k <= n <= 60 and sorted(p) == list(range(1, n + 1))
assert len(a) == n and a == sorted(a) and sum(a) == 500 and a[0] >= 0
part, degree = list(range(n + 1)), [0] * (n + 1)
for _ in range(n - 1):
    u, v = map(int, input().split())
    assert 1 <= u < v <= n and part[u] != part[v]
    part = [part[u] if one == part[v] else one for one in part]
    degree[u] += 1
    degree[v] += 1
print(max(degree))
";

#[test]
fn drawn_edited_and_shrunk_inputs_keep_every_rule() {
    needs!("python3");
    let here = Workspace::new();
    here.write("strict.py", STRICT)
        .write("low.py", STRICT.replace("max(degree)", "min(3, max(degree))"));
    here.write(
        "in.spec",
        "n k; p[n]; a[n]; repeat n - 1 { u v }; 1 <= k <= n <= 60; permutation(p)\n\
         0 <= a <= 500; sorted(a); sum(a) == 500; 1 <= u < v <= n; tree(u, v)",
    );
    let climb = "stress strict.py --spec in.spec --slowest --only edge --duration 4s --seed 1";
    here.run(climb).exits(0).prints("The slowest of");
    let found =
        here.run("stress low.py --brute strict.py --spec in.spec --seed 1 --iterations 400");
    found.exits(1).omits("warning");
    assert!(here.read("counterexamples/counterexample-01.in").starts_with("5 1\n"));
}
