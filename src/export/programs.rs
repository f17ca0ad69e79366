//! The programs in an ICPC package: submissions, validators and the checker.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use walkdir::WalkDir;

use super::contents::{Contents, Materials, Version, portable};
use super::expectations::Declarations;
use crate::build::{self, NEWEST_CPP, Source, with_memory};
use crate::judge::Solution;
use crate::problem::{Convention, Problem};
use crate::store::files;
use crate::text::units::MIB;
use crate::text::{escape, words};

/// Languages that every package tool builds by itself as validators.
const NATIVE_VALIDATORS: [&str; 2] = ["cpp", "py"];

pub fn add_submissions(
    contents: &mut Contents,
    materials: &Materials,
    version: Version,
) -> Result<()> {
    let problem = materials.problem;
    let mut taken = HashSet::new();
    let mut add = |contents: &mut Contents, folder: &str, stem: &str, source: &Source| {
        let mut stem = format!("submissions/{folder}/{}", portable(stem));
        let extension = source.extension().replace("cjs", "js");
        while !taken.insert(format!("{stem}.{extension}")) {
            stem.push('x');
        }
        let start = contents.files.len();
        add_submission(contents, &stem, &extension, source, version);
        // Its name below submissions/, as a file or a folder.
        Vec::from_iter(contents.files[start].path.split('/').skip(1).take(2)).join("/")
    };
    let (mut left_out, mut undeclared, mut declarations) =
        (Vec::new(), Vec::new(), Declarations::default());
    if let Some(reference) = problem.reference_program()
        && !(problem.submissions.has(&reference.path)
            && Solution::file(&reference.path, None).is_declared_accepted(problem))
    {
        match materials.reference()? {
            Some(source) => drop(add(contents, "accepted", "reference", &source)),
            None => left_out.push(escape::path(&reference.path)),
        }
    }
    for solution in materials.solutions {
        let Some(path) = solution.path() else { continue };
        let source = Source::read(path, materials.languages, None, problem.includes_of(path))?
            .with_modules_beside();
        let Some(declared) = problem.submissions.expectation_of(path) else {
            undeclared.push(solution.name());
            continue;
        };
        let is_portable = source.language.is_some() && (problem.submissions.is_portable)(path);
        let folder = match (declared.folder, version) {
            (same @ ("accepted" | "wrong_answer" | "time_limit_exceeded"), _)
            | (same @ ("rejected" | "brute_force"), Version::Current) => Some(same),
            // The format counts running out of memory as a crash.
            ("run_time_error" | "memory_limit_exceeded", _) => Some("run_time_error"),
            ("partially_accepted", Version::Current) => Some("rejected"),
            ("partially_accepted", Version::Legacy) if materials.board.is_some() => {
                Some("partially_accepted")
            }
            _ => None,
        };
        let folder = folder.filter(|_| is_portable);
        match folder.zip(folder.map_or(Ok(None), |_| materials.portable(source))?) {
            Some((folder, source)) => {
                let name = add(contents, folder, &files::stem(path), &source);
                declarations.note(&problem.submissions, path, folder, &name, version);
            }
            None => left_out.push(solution.name()),
        }
    }
    declarations.add_to(contents, version);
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

fn add_submission(
    contents: &mut Contents,
    stem: &str,
    extension: &str,
    source: &Source,
    version: Version,
) {
    let (text, label) = (source.text(), &source.label);
    if let Some(name) = ["ONLINE_JUDGE", "BOJ"].iter().find(|name| {
        let is_condition = |line: &&str| {
            ["#if", "#elif", "getProperty"].iter().any(|sign| line.replace(' ', "").contains(sign))
        };
        text.lines().filter(is_condition).any(|line| line.contains(**name))
    }) {
        contents
            .warnings
            .push(format!("{label} tests for {name}, which problemtools does not define"));
    }
    // The JVM languages take a class's name from its file's, which a folder preserves.
    let folder = format!("{stem}-{extension}");
    match extension {
        "java" | "kt" if source.files.len() > 1 => add_files(contents, &folder, source),
        "java" => match build::with_main_class(&text) {
            Some(text) => contents.add_text(format!("{folder}/Main.java"), text),
            None => {
                contents.warnings.push(format!(
                    "contest tools cannot start {label}; put `main` in a class Main"
                ));
                add_files(contents, &folder, source);
            }
        },
        "kt" => contents.add_text(format!("{folder}/Main.kt"), build::without_package(&text)),
        _ if source.files.len() > 1 => add_plain_folder(contents, &folder, source, version),
        _ => contents.add_text(format!("{stem}.{extension}"), text.as_bytes()),
    }
}

/// A program that the package's tools build and start by themselves.
fn add_plain_folder(contents: &mut Contents, folder: &str, source: &Source, version: Version) {
    if version == Version::Legacy || source.extension() != "py" || source.files.len() == 1 {
        return add_files(contents, folder, source);
    }
    let mut files = source.files.clone();
    let main = files.remove(&source.file_name).unwrap_or_default();
    // The format starts the one, and BAPCtools the other.
    files.extend(["__main__.py", "main.py"].map(|name| (name.into(), main.clone())));
    files.entry("__init__.py".into()).or_default();
    files
        .into_iter()
        .for_each(|(name, bytes)| contents.add_text(format!("{folder}/{name}"), bytes));
}

/// The format's code for a language.
pub fn language_code(id: &str) -> &str {
    if id == "python" { "python3" } else { id }
}

pub fn add_graders(contents: &mut Contents, problem: &Problem) -> Result<()> {
    let library = &problem.library;
    for (language, folder) in &library.graders {
        if library.is_grader_optional {
            contents
                .notes
                .push("the grader is left out, so solutions need a `main` of their own".into());
            continue;
        }
        let code = language.as_deref().map_or("default", language_code);
        for entry in WalkDir::new(folder)
            .sort_by_file_name()
            .into_iter()
            .flatten()
            .filter(|one| one.file_type().is_file())
        {
            let (name, bytes) = (
                entry.path().strip_prefix(folder)?.display(),
                files::read(entry.path(), files::MAX_SOURCE_BYTES)?,
            );
            let filled =
                String::from_utf8(bytes).map(|text| library.with_constants(text).into_bytes());
            contents.add_text(
                format!("include/{code}/{name}"),
                filled.unwrap_or_else(|binary| binary.into_bytes()),
            );
        }
    }
    Ok(())
}

pub fn add_input_validator(
    contents: &mut Contents,
    name: &str,
    source: &Source,
    convention: Convention,
    version: Version,
) {
    let adapt = |command: &str| format!("if {command} \"$@\"; then exit 42; fi\nexit 43");
    add_program(
        contents,
        &format!("input_validators/{name}"),
        source,
        convention,
        Some(version),
        &adapt,
    );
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

/// A testlib program stays unchanged, behind a `run` script that `adapt` writes round its command.
/// Without a version whose tools could build it, every program gets scripts.
pub(super) fn add_program(
    contents: &mut Contents,
    folder: &str,
    source: &Source,
    convention: Convention,
    version: Option<Version>,
    adapt: &dyn Fn(&str) -> String,
) {
    if source.is_scripted() {
        for (name, bytes) in &source.files {
            contents.add_script(format!("{folder}/{name}"), bytes.clone());
        }
        return;
    }
    if let Some(version) = version.filter(|_| {
        convention == Convention::Icpc && NATIVE_VALIDATORS.contains(&source.extension())
    }) {
        return add_plain_folder(contents, folder, source, version);
    }
    add_files(contents, folder, source);
    let (build, run) = match &source.language {
        Some(language) => {
            let mut build = source.build_command();
            if source.takes_flags() {
                // The format promises the compilers under these names only.
                build[0] = if source.extension() == "c" { "cc" } else { "c++" }.to_owned();
                build.extend(source.flags.iter().cloned());
            }
            let variables =
                source.environment.iter().map(|(name, value)| format!("{name}={value}"));
            let prefix = (!source.environment.is_empty()).then(|| "env".to_owned());
            let run: Vec<_> =
                prefix.into_iter().chain(variables).chain(language.run.iter().cloned()).collect();
            let mut build = shell(source, &build);
            // As hardcase builds it.
            if source.takes_flags() && source.extension() != "c" {
                build = format!("{build} 2> /dev/null ||\n{build} {NEWEST_CPP}");
            }
            (build, shell(source, &run))
        }
        None => ("chmod +x main".to_owned(), "\"$here/main\"".to_owned()),
    };
    let run = match convention {
        Convention::Testlib | Convention::Cms => adapt(&run),
        Convention::Icpc => format!("exec {run} \"$@\""),
    };

    contents
        .add_script(format!("{folder}/build"), script(format!("cd \"$here\" || exit 1\n{build}")));
    contents.add_script(format!("{folder}/run"), script(run));
}

/// A script in which `$here` is its own folder.
pub(super) fn script(body: String) -> String {
    format!("#!/bin/sh\nhere=$(cd \"$(dirname \"$0\")\" && pwd)\n{body}\n")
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
