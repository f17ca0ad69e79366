//! The programs in an ICPC package: submissions, validators and the checker.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;

use super::contents::{Contents, Materials, portable};
use crate::build::{Source, with_memory};
use crate::problem::{Convention, Verdict};
use crate::store::files;
use crate::text::units::MIB;
use crate::text::{escape, words};
use crate::tools::Tool;

/// Languages that every package tool builds by itself as validators.
const NATIVE_VALIDATORS: [&str; 2] = ["cpp", "py"];

pub fn add_submissions(contents: &mut Contents, materials: &Materials) -> Result<()> {
    let problem = materials.problem;
    let mut taken = HashSet::new();
    let mut add = |contents: &mut Contents, folder: &str, stem: &str, source: &Source| {
        let mut stem = format!("submissions/{folder}/{}", portable(stem));
        let extension = source.extension().replace("cjs", "js");
        while !taken.insert(format!("{stem}.{extension}")) {
            stem.push('x');
        }
        // The JVM languages take a class's name from its file's, which a folder preserves.
        if source.files.len() > 1 || ["java", "kt"].contains(&extension.as_str()) {
            add_files(contents, &format!("{stem}-{extension}"), source);
        } else {
            contents
                .add_text(format!("{stem}.{extension}"), source.files[&source.file_name].clone());
        }
    };
    if let Some(reference) = problem.reference_program()
        && !(problem.is_known_submission(&reference.path)
            && files::parent(&reference.path).ends_with("accepted"))
    {
        let source = Tool::new(problem, reference).source(materials.languages)?;
        add(contents, "accepted", "reference", &source);
    }
    let (mut left_out, mut undeclared) = (Vec::new(), Vec::new());
    for solution in materials.solutions {
        let Some(path) = solution.path() else { continue };
        let source = Source::read(path, materials.languages, None, problem.includes_of(path))?;
        let Some(declared) = Verdict::declared_for(path) else {
            undeclared.push(solution.name());
            continue;
        };
        let folder = match Some(declared)
            .filter(|_| source.language.is_some() && (problem.submissions.is_portable)(path))
        {
            Some(Verdict::Accepted) => "accepted",
            Some(Verdict::WrongAnswer) => "wrong_answer",
            Some(Verdict::TimeLimit) => "time_limit_exceeded",
            // The format counts running out of memory as a crash.
            Some(Verdict::RuntimeError | Verdict::MemoryLimit) => "run_time_error",
            _ => {
                left_out.push(solution.name());
                continue;
            }
        };
        add(contents, folder, &path.file_stem().unwrap_or_default().to_string_lossy(), &source);
    }
    for (names, why) in [
        (left_out, "contest systems would judge them otherwise"),
        (undeclared, "no folder above them names a verdict"),
    ] {
        if !names.is_empty() {
            contents.notes.push(format!("left out, as {why}: {}", words::list(&names, 9)));
        }
    }
    Ok(())
}

pub fn add_input_validator(
    contents: &mut Contents,
    name: &str,
    source: &Source,
    convention: Convention,
) {
    add_program(contents, &format!("input_validators/{name}"), source, convention, |command| {
        format!("if {command}; then exit 42; fi\nexit 43")
    });
}

/// Adds a validator that accepts only the exported files, for where the format demands one.
pub fn add_digest_validator<'a>(
    contents: &mut Contents,
    folder: &str,
    digests: impl Iterator<Item = &'a str>,
) {
    let digests: Vec<_> = digests.collect::<BTreeSet<_>>().into_iter().collect();
    let script = include_str!("unchanged.py").replace("DIGESTS", &digests.join("\n"));
    contents.add_text(format!("{folder}/unchanged.py"), script);
}

pub fn add_checker(contents: &mut Contents, folder: &str, source: &Source, convention: Convention) {
    add_program(contents, folder, source, convention, |command| {
        // The output goes to a file first, since a testlib checker may open it by name twice.
        format!(
            "output=\"$3/contestant-output\"\ncat > \"$output\"\n\
             {command} \"$1\" \"$output\" \"$2\" 2> \"$3/judgemessage.txt\"\n\
             status=$?\nrm \"$output\"\n\
             if grep -q -e '^Traceback (most' -e '^Exception in thread' \"$3/judgemessage.txt\"; then exit 1; fi\n\
             case $status in\n0) exit 42 ;;\n1 | 2 | 4 | 8) exit 43 ;;\n*) exit 1 ;;\nesac"
        )
    });
}

/// A testlib program stays unchanged, behind a `run` script that `adapt` writes round its command.
fn add_program(
    contents: &mut Contents,
    folder: &str,
    source: &Source,
    convention: Convention,
    adapt: fn(&str) -> String,
) {
    add_files(contents, folder, source);
    let extension = source.extension();
    if convention == Convention::Icpc && NATIVE_VALIDATORS.contains(&extension.as_str()) {
        return;
    }
    let (build, run) = match &source.language {
        Some(language) => (shell(source, &language.build), shell(source, &language.run)),
        None => ("chmod +x main".to_owned(), "\"$here/main\"".to_owned()),
    };
    let run = match convention {
        Convention::Testlib => adapt(&run),
        Convention::Icpc => format!("exec {run} \"$@\""),
    };
    let script =
        |body: String| format!("#!/bin/sh\nhere=$(cd \"$(dirname \"$0\")\" && pwd)\n{body}\n");
    contents
        .add_script(format!("{folder}/build"), script(format!("cd \"$here\" || exit 1\n{build}")));
    contents.add_script(format!("{folder}/run"), script(run));
}

fn add_files(contents: &mut Contents, folder: &str, source: &Source) {
    for (name, bytes) in &source.files {
        contents.add_text(format!("{folder}/{name}"), bytes.clone());
    }
}

/// A language's command for a script in which `$here` is the program's folder.
fn shell(source: &Source, template: &[String]) -> String {
    let word = |word: &String| {
        let quote = |part: &str| match with_memory(&source.expand(part, ""), 1024 * MIB) {
            text if text.is_empty() => text,
            text => escape::shell_word(text),
        };
        word.split("{dir}").map(quote).collect::<Vec<_>>().join("\"$here\"")
    };
    template.iter().map(word).collect::<Vec<_>>().join(" ")
}
