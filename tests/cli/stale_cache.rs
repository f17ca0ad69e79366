//! Nothing in the cache is trusted after it was damaged, or after what it depends on changed.

use std::fs;

use crate::support::{Workspace, files_under};

const PRINTS_VALUE: &str =
    "#include <stdio.h>\n#include HEADER\nint main() { printf(\"%d\", VALUE); }";

#[test]
fn a_header_outside_the_source_is_part_of_the_key() {
    needs!("gcc");
    let here = Workspace::with_own_cache();
    let lib = here.path("my lib").display().to_string();
    here.case("1", "", "7").write("a.c", PRINTS_VALUE.replace("HEADER", "<value.h>"));
    here.write("b.c", PRINTS_VALUE.replace("HEADER", &format!("\"{lib}/value.h\"")));
    here.write(
        "c.toml",
        format!("[language.c]\nbuild = ['gcc', '-I', '{lib}', '-o', 'main', '{{source}}']\nreadable = ['{lib}']"),
    );
    for arguments in ["a.c --config c.toml", "b.c --sandbox off"] {
        for (value, verdict) in [(7, "AC"), (8, "WA"), (7, "AC")] {
            here.write("my lib/value.h", format!("#define VALUE {value}\n"));
            assert_eq!(here.judge(arguments)["verdict"], verdict, "{arguments}");
        }
        here.run(&format!("check --tests t {arguments} --verbose")).omits("built");
    }
}

#[test]
fn a_readable_module_of_a_generator_is_part_of_the_key() {
    needs!("python3");
    let here = Workspace::with_own_cache();
    let lib = here.path("lib").display().to_string();
    here.sum_problem("")
        .edit("hardcase.toml", "gen.sh", "gen.py")
        .write("gen.py", "import far; print(far.A, 0)");
    here.write(
        "c.toml",
        format!("[language.python]\nenvironment.PYTHONPATH = '{lib}'\nreadable = ['{lib}']"),
    );
    for value in [4, 5] {
        here.write("lib/far.py", format!("A = {value}"));
        here.run(&format!("check --config c.toml --only pair-01 -- echo {value}")).exits(0);
    }
}

#[test]
fn every_damaged_file_in_the_cache_is_made_again() {
    needs!("gcc");
    let here = Workspace::with_own_cache();
    here.sum_problem("").write("samples/1.in", "2 3\n").write("samples/1.out", "5\n");
    here.write("a.c", "int main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", a + b); }");
    here.run("generate --out first").exits(0);
    for spares_listings in [true, false] {
        here.run("check a.c").exits(0);
        for entry in here.cached("") {
            for (name, bytes) in files_under(&entry) {
                if !(spares_listings && name.ends_with(".listing.json")) {
                    fs::write(entry.join(name), &bytes[..bytes.len() / 2]).unwrap();
                }
            }
        }
        here.run("generate --out again").exits(0);
        assert!(files_under(&here.path("first")) == files_under(&here.path("again")));
    }
    here.run("check a.c").exits(0);
}

#[test]
fn a_generators_toolchain_is_part_of_the_key() {
    let here = Workspace::with_own_cache();
    here.sum_problem("").edit("hardcase.toml", "gen.sh", "gen.toy").write("gen.toy", "");
    here.write("c.toml", "[language.toy]\nextensions = ['toy']\nrun = ['toy']");
    for version in [1, 2] {
        here.script(&format!("v{version}/bin/toy"), &format!("echo {version} 0"));
        here.run_after(&format!("PATH=$PWD/v{version}/bin:$PATH"), "generate --config c.toml")
            .exits(0);
        assert_eq!(here.read("corpus/tests/pair-01.in"), format!("{version} 0\n"));
    }
}
