//! Specs that could be taken in two ways are read as they are meant, or refused with the fix.

use crate::support::{Output, Workspace, files_under};

fn validate(spec: &str, input: &str) -> Output {
    Workspace::new().write("a.spec", spec).write("a.in", input).run("validate a.in --spec a.spec")
}

#[test]
fn each_doubtful_spelling_is_refused_with_its_own_fix() {
    for (spec, fix) in [
        ("p; 0.01 <= p <= 99.99", "decimals(p)"),
        ("n; a[n]; 1 <= n <= 5; 0 < a < 0.5", "decimals(a)"),
        ("p; decimals(p) <= 2; 0 <= p <= 1/2", "0.5"),
        ("n p; decimals(p) <= 2; 1 <= n <= 9; 0 <= p <= n/2", "rounds down"),
        ("p; decimals(p) <= 2; 0 <= p <= 0,5", "write 0.5"),
        ("n; 1 <= n <= 100.000", "as in 100000"),
        ("s; 1 <= len(s) <= 5; s in \"[a-z]\"", "write \"a-z\", or \"\\[a-z]\""),
        ("s; 1 <= len(s) <= 5; s in \"0,1\"", "write \"01\", or \"0\\,1\""),
        ("s; 1 <= len(s) <= 5; s in \"a-z, A-Z\"", "write \"a-zA-Z\""),
        ("s; 1 <= len(s) <= 5; s in \"a..z\"", "write \"a-z\""),
        ("s; 1 <= len(s) <= 5; s in \"L|R\"", "write \"LR\""),
        ("n; c[n]; 1 <= n, c <= 5; count(c, index(c)) >= 1", "own position"),
        ("n; 1 <= n <= 10,00", "write 10.00"),
        ("a b; 0 <= a, b <= 9; (a & b) == 0", "bitand(a, b)"),
        ("n m; 1 <= n <= 9; 0 <= m <= n(n-1)/2", "n*(…)"),
        ("n; 1 <= n <= 2 x 10^5", "write * for times"),
    ] {
        validate(spec, "1\n").exits(2).says(fix);
    }
}

#[test]
fn what_is_meant_is_what_is_validated() {
    let grid = "h w; g[h][w]; 1 <= h, w <= 4; g in \".#\"";
    let table = "h w; g[h][w]; 1 <= h, w <= 4; 0 <= g <= 9";
    let rising = "n; a[n]; 2 <= n <= 5; 0 <= a <= 9; increasing(a)";
    for (spec, valid, invalid) in [
        (format!("{rising}; a[1] == 0"), "3\n0 4 5\n", "3\n1 4 5\n"),
        (format!("{rising}; max(a - a[2]) >= 1"), "3\n0 4 5\n", "2\n1 4\n"),
        (format!("{grid}; count(row(g), \"#\") >= 1"), "2 2\n#.\n#.\n", "2 2\n##\n..\n"),
        (format!("{grid}; count(column(g), \"#\") >= 1"), "2 2\n##\n..\n", "2 2\n#.\n#.\n"),
        (format!("{table}; sum(row(g)) <= 5"), "2 2\n5 0\n5 0\n", "2 2\n5 5\n0 0\n"),
        (format!("{table}; sum(column(g)) <= 5"), "2 2\n5 5\n0 0\n", "2 2\n5 0\n5 0\n"),
        (format!("{table}; distinct(row(g))"), "2 2\n1 2\n1 2\n", "2 2\n1 1\n2 2\n"),
        ("p; decimals(p) <= 7; 10⁻⁶ <= p <= 1".into(), "0.000001\n", "0.0000009\n"),
        ("n; 1 <= n <= 2.5 * 10^5".into(), "250000\n", "250001\n"),
        ("s; s in \"0\\,1\"".into(), ",\n", ";\n"),
        ("s; s in \"()[]\"".into(), "[\n", "<\n"),
    ] {
        validate(&spec, valid).exits(0);
        validate(&spec, invalid).exits(1);
    }
}

#[test]
fn totals_of_rows_and_columns_are_generated_and_exported() {
    needs!("g++");
    let here = Workspace::new();
    let spec = "h w; g[h][w]; 1 <= h, w <= 6; 0 <= g <= 9; sum(row(g)) <= 12; max(column(g)) >= 1";
    here.write("a.spec", spec).script("a.sh", "echo 1");
    here.run("export --spec a.spec --reference a.sh --format icpc --out p").exits(0);
    here.paste("g++ p/input_validators/*/*.cpp -o v").exits(0);
    let mut widest = 0;
    for (name, bytes) in files_under(&here.path("p/data/secret")) {
        if name.extension().is_some_and(|extension| extension == "in") {
            let text = String::from_utf8(bytes).unwrap();
            let numbers = |line: &str| {
                Vec::from_iter(line.split(' ').map(|word| word.parse::<u32>().unwrap()))
            };
            let rows = Vec::from_iter(text.lines().skip(1).map(numbers));
            assert!(rows.iter().all(|row| row.iter().sum::<u32>() <= 12), "{text}");
            assert!((0..rows[0].len()).all(|at| rows.iter().any(|row| row[at] >= 1)), "{text}");
            widest = widest.max(rows[0].len());
            here.write("one.in", text).paste("./v < one.in").exits(42);
        }
    }
    assert_eq!(widest, 6);
    for invalid in ["2 2\n9 9\n1 1\n", "2 2\n1 0\n1 0\n"] {
        here.write("one.in", invalid).paste("./v < one.in").exits(43);
    }
}
