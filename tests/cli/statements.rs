//! From a statement to a spec, a problem folder and a counterexample.

use crate::support::Workspace;

fn contestant() -> Workspace {
    let here = Workspace::new();
    here.copy("examples/statement.md", "statement.md").copy("examples/slow.py", "brute.py");
    here.write("a.py", "input()\nprint(max(map(int, input().split()), default=0) + 1)\n");
    here
}

#[test]
fn stress_takes_the_statement_beside_the_solution_and_shows_its_promises() {
    needs!("python3");
    let here = contestant();
    here.edit(
        "statement.md",
        "## Output",
        "It is guaranteed that the array is a lucky one.\n\n## Output",
    );
    let run = here
        .run("stress a.py --seed 1")
        .exits(1)
        .prints("statement.md")
        .prints("    1 <= n <= 2 * 10^5");
    assert_eq!(run.stdout.matches("the array is a lucky one").count(), 2, "{}", run.stdout);
    assert_eq!(here.read("counterexamples/counterexample-01.in").lines().next(), Some("1"));
    // A spec of the user's own comes first.
    here.write("input.spec", "n; a[n]; 1 <= n <= 3; 0 <= a <= 9")
        .run("stress a.py")
        .exits(1)
        .omits("inferred");
}

#[test]
fn a_statement_with_many_right_answers_asks_for_a_checker() {
    let here = contestant();
    here.edit(
        "statement.md",
        "Print that sum.",
        "Print a stretch. If there are several, print any of them.",
    );
    here.run("stress a.py").exits(2).says("more than one answer").says("--checker");
}

#[test]
fn infer_writes_a_folder_and_replaces_nothing() {
    needs!("python3");
    let here = contestant();
    here.run("infer statement.md --out p").exits(0).prints("n\na[n]\n");
    assert_eq!(here.read("p/test/sample-1.out"), "4\n");
    assert!(
        here.read("p/hardcase.toml")
            .contains("name = \"Best Stretch\"\nspec = \"input.spec\"\ntime-limit = \"1000ms\"")
    );
    here.copy("examples/slow.py", "p/a.py")
        .run("check p/a.py --reference brute.py --only sample-1")
        .exits(0);
    here.run("infer statement.md --out p").exits(0);
    here.write("p/input.spec", "mine")
        .run("infer statement.md --out p")
        .exits(2)
        .says("refusing to overwrite p/input.spec");
    assert_eq!(here.read("p/input.spec"), "mine");
}

#[test]
fn the_exit_code_tells_how_much_was_read() {
    let here = contestant();
    let saved = format!("\u{feff}{}", here.read("statement.md").replace('\n', "\r\n"));
    let clean = here.run("infer statement.md").exits(0).stdout;
    assert_eq!(
        here.write("saved.md", saved).run_after("true", "infer - < saved.md").exits(0).stdout,
        clean
    );
    here.copy("statements/package.tex", "p.tex").run("infer p.tex").exits(1).prints("promise \"");
    here.edit("statement.md", " ($-10^9 \\le a_i \\le 10^9$)", "");
    here.run("infer statement.md")
        .exits(2)
        .prints("a[n]")
        .says("`a` has no bounds")
        .says("The second line contains");
    here.write("p.pdf", "%PDF-1.4").run("infer p.pdf").exits(2).says("is a PDF");
    here.write("big.md", vec![b'a'; 5 << 20]).run("infer big.md").exits(2).says("4 MiB");
}

#[test]
fn cases_alone_give_what_holds_in_all_of_them() {
    let here = Workspace::new();
    here.case("1", "5\n3 1 2 5 4\n1 2\n1 3\n3 4\n3 5", "").case(
        "2",
        "9\n9 8 7 1 2 3 6 5 4\n2 1\n3 1\n4 1\n4 5\n6 5\n7 2\n8 7\n9 8",
        "",
    );
    let run = here
        .run("infer --tests t")
        .exits(0)
        .prints("# Observed in 2 cases")
        .prints("n\na[n]\nrepeat n-1 { u v }\n5 <= n <= 9\n");
    let spec = run.prints("tree(u, v)").prints("permutation(a)").omits("sorted(a)").stdout;
    here.write("input.spec", spec).run("validate t").exits(0);
}

#[test]
fn verify_names_a_bound_on_which_the_statement_differs() {
    needs!("python3");
    let here = contestant();
    here.edit("statement.md", "2 \\cdot 10^5", "50")
        .write("hardcase.toml", "name = 'Best'\nspec = 'input.spec'\nreference = 'brute.py'\n");
    let verify = |spec: &str| here.write("input.spec", spec).run("verify --only edge").exits(0);
    verify("n; a[n]; 1 <= n <= 50; |a| <= 1e9")
        .prints("ok   the spec agrees with 4 bounds of the statement");
    verify("n; a[n]; 1 <= n <= 500; |a| <= 1e9").says(
        "the statement says `1 <= n <= 50`, but the spec accepts an input past its upper end",
    );
    verify("n; a[n]; 1 <= n <= 50; -1e9 <= a < 1e9").says(
        "the statement says `-10^9 <= a <= 10^9`, but the spec refuses inputs at its upper end",
    );
}
