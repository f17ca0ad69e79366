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
    let specs = Vec::from_iter(specs.filter(|spec| !spec.ends_with(".spec")));
    assert!(specs.len() > 35);
    specs.iter().for_each(|spec| assert_validators_agree(spec));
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
