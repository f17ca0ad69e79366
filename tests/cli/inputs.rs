//! `solve`, `validate` and `show`, on inputs as people save them.

use std::fs::File;

use crate::support::{Output, SAMPLE, Workspace};

#[test]
fn every_method_answers_the_samples() {
    let here = Workspace::new().built_in();
    here.copy("corpus/sample", ".");
    for method in ["bitset", "prefix-sum", "row-prefix", "naive"] {
        assert_eq!(here.run(&format!("solve statement-01.in --method {method}")).stdout, "7\n");
        let piped = File::open(here.path("statement-02.in")).unwrap();
        assert_eq!(
            Output::of(here.command(&format!("solve --method {method}")).stdin(piped)).stdout,
            "8\n"
        );
    }
}

#[test]
fn explain_prints_the_published_tables_and_the_moves() {
    let table = "0 0 0 0 0 0 0 0\n0 0 0 0 0 0 0 0\n0 0 0 0 1 1 1 1\n0 0 0 0 1 1 1 1\n\
                 0 0 0 0 1 1 1 2\n0 0 0 1 2 2 2 3\n0 0 0 1 2 2 2 3\n";
    let here = Workspace::new().built_in();
    here.copy("corpus/sample", ".");
    let explained = here.run("solve --explain statement-02.in").prints(table);
    explained
        .prints("\n01110\n01110\n00001\n11101\n11100\n")
        .prints("\nDDRRRDDR\n")
        .prints("\n8\n");
}

#[test]
fn saved_and_pasted_forms_are_solved_but_do_not_validate() {
    let utf16 = |mark: &str, bytes: fn(u16) -> [u8; 2]| {
        format!("{mark}{SAMPLE}").encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let texts = [
        SAMPLE.replace('\n', "\r\n"),
        SAMPLE.replace('\n', "\r"),
        SAMPLE.replace('\n', " \n\n    "),
        SAMPLE.replace(' ', "\t"),
        SAMPLE.replace(' ', "\u{a0}"),
        SAMPLE.replace(' ', "\u{3000}"),
        SAMPLE.trim_end().to_owned(),
        format!("\u{feff}{SAMPLE}"),
        format!("\n\n  {SAMPLE}"),
    ];
    let encoded = [utf16("\u{feff}", u16::to_le_bytes), utf16("\u{feff}", u16::to_be_bytes)];
    let here = Workspace::new().built_in();
    for saved in texts.map(String::into_bytes).into_iter().chain(encoded) {
        here.write("a.in", saved);
        assert_eq!(here.run("solve a.in").exits(0).stdout, "7\n");
        here.run("show a.in").exits(0).prints("7 moves");
        here.run("validate a.in").exits(1).prints("a.in, line ").prints(", column ");
    }
    here.write("a.in", SAMPLE).run("validate .").exits(0).prints("valid: 1 input");
}

#[test]
fn mistakes_are_errors_that_name_the_line() {
    let here = Workspace::new().built_in();
    for (text, line) in [
        (SAMPLE.replace("0 0 1 0 0", "0 0 1 0"), 3),
        (SAMPLE.replace("0 0 1 0 0", "0 0 1 0 0 0"), 3),
        (SAMPLE.replace("0 0 1 0 0", "0 0 2 0 0"), 3),
        (SAMPLE.replace("0 0 1 0 0", "00100"), 3),
        (SAMPLE.replace("0 0 1 0 0\n", ""), 5),
        (SAMPLE.replace("2 2 1 1", "2 2 2 2"), 6),
        (SAMPLE.repeat(2), 7),
        ("1000000000 1000000000\n".to_owned(), 1),
        (String::new(), 1),
    ] {
        here.write("a.in", text).run("solve a.in").exits(2).says(&format!("a.in, line {line},"));
    }
    here.run("solve /dev/zero").exits(2).says("larger than the limit");
    here.run("solve absent.in").exits(2).says("cannot read absent.in");
    here.write("empty/notes.txt", "").run("validate empty").exits(2).says("no .in files");
}

#[test]
fn show_draws_the_route_or_the_reachable_region() {
    let here = Workspace::new().built_in();
    let drawn = here.write("a.in", SAMPLE).run("show a.in").exits(0);
    drawn.prints("SvS . G G\nSvS # G^G\n> > > ^ .\n. . . . .\n").prints("# wall").omits("\x1b");
    here.write("b.in", "2 4\n0 0 1 0\n0 0 1 0\n1 1 1 1 1 4\n");
    here.run("show b.in").prints("S o # G\no o # .\n").prints("no route").prints("o reachable");
}

#[test]
fn show_scales_a_large_board_down_and_writes_every_cell_to_a_png() {
    let here = Workspace::new().built_in();
    here.write("a.in", format!("2 1000\n{}1 1 1 1 2 1000\n", ("0 ".repeat(1000) + "\n").repeat(2)));
    let drawn = here.run("show a.in").prints("each mark is 1x20 cells");
    assert!(drawn.stdout.lines().all(|line| line.len() <= 100));

    here.run("show a.in --out a.png").exits(0);
    let file = std::io::BufReader::new(File::open(here.path("a.png")).unwrap());
    assert_eq!(png::Decoder::new(file).read_info().unwrap().info().size(), (2000, 48));
    here.run("show a.in --out a.in").exits(2).says("must end in .png");
}
