//! Runs the commands in the README and the manual.
//!
//! Each page's `console` blocks run in order, in a folder with the files of testdata/examples. A
//! command may find a failure, but not be refused, and must print the lines that the page shows.

use std::fs;
use std::os::unix::fs::symlink;

use crate::support::{Workspace, binary, testdata};

/// Without its digits and what follows from them, since times and sizes vary.
fn outline(line: &str) -> Vec<&str> {
    let is_steady = |word: &&str| {
        !word.contains(|c: char| c.is_ascii_digit()) && !["ms", "s", "MiB"].contains(word)
    };
    line.split_whitespace().filter(is_steady).map(|word| word.rsplit('/').next().unwrap()).collect()
}

fn run_page(page: &str) {
    let text = fs::read_to_string(testdata(&format!("../{page}"))).unwrap();
    let here = Workspace::new();
    here.copy("examples", ".")
        .copy("packages/icpc-2025", "contest/parts")
        .copy("problems", "contest");
    symlink(testdata(""), here.path("testdata")).unwrap();
    fs::create_dir(here.path(".bin")).unwrap();
    symlink(binary(), here.path(".bin/hardcase")).unwrap();
    let blocks = text.split("```console").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
        let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
        // This very test is part of the one, and the other builds the binary that it has.
        if command == "cargo test" {
            continue;
        }
        let run = here.paste(&format!(
            "PATH=$PWD/.bin:$PATH; {}",
            command.replace("cargo run -q --", "hardcase")
        ));
        let printed = format!("{}{}", run.stderr, run.stdout);
        assert!(matches!(run.code, Some(0 | 1)), "{page}: {command}\n{printed}");
        for line in shown.lines().filter(|line| line.trim() != "…") {
            assert!(
                printed.lines().any(|real| outline(real) == outline(line)),
                "{page}: {command}\nlacks {line}\n{printed}"
            );
        }
    }
}

#[test]
fn the_readmes_commands_do_what_it_shows() {
    needs!("g++", "python3");
    run_page("README.md");
}

#[test]
#[ignore = "slow"]
fn the_manuals_examples_do_what_it_shows() {
    needs!("gcc", "g++", "python3");
    for page in fs::read_dir(testdata("../docs")).unwrap().flatten() {
        let name = page.file_name().into_string().unwrap();
        if name.ends_with(".md") {
            run_page(&format!("docs/{name}"));
        }
    }
}
