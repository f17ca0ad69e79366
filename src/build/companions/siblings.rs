//! The sources beside a main file that it names, in Java, Kotlin, Go, C#, Rust and JavaScript.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;

use crate::build::library::Includes;
use crate::build::source::Source;
use crate::build::{adapt, entry, java, tokens};
use crate::store::files;

pub fn gather(source: &mut Source, main: &Path, includes: Includes) -> Result<Vec<PathBuf>> {
    let (home, extension) = (files::parent(main), source.extension().to_owned());
    let (mut paths, mut tried) = (Vec::new(), HashSet::new());
    let mut pending = vec![(String::new(), source.text().into_owned())];
    while let Some((user, text)) = pending.pop() {
        let wanted = match &*extension {
            "java" => java_classes(&text),
            "rs" => rust_modules(&user, &text),
            "cjs" | "mjs" => required_files(&user, &text),
            "go" | "kt" | "cs" if user.is_empty() => rest_of_package(main, &extension, includes),
            _ => Vec::new(),
        };
        for name in wanted.into_iter().filter(|name| tried.insert(name.clone())) {
            let Some(found) = includes.find(&name, home) else { continue };
            let text = includes.text_of(&found)?;
            let is_unit = ["java", "go", "kt", "cs"].contains(&&*extension);
            if source.files.contains_key(&name) || (is_unit && entry::starts(&extension, &text)) {
                continue;
            }
            source.files.insert(name.clone(), adapt::any(&extension, &text).into());
            source.guessed_units.extend(is_unit.then(|| name.clone()));
            // A whole package is built together, but a stray file in it may be a broken solution.
            let is_stray = ["go", "kt", "cs"].contains(&&*extension) && !is_used(&name, source);
            paths.extend((!is_stray).then_some(found));
            pending.push((name, text));
        }
    }
    Ok(paths)
}

/// The files of the classes that `text` uses, and neither declares nor imports by name.
fn java_classes(text: &str) -> Vec<String> {
    let tokens = tokens::split(text);
    let pairs = || tokens.windows(2).filter(|pair| pair[1].starts_with(char::is_uppercase));
    let is_known = |pair: &&[&str]| java::declares_type(pair[0]) || pair[0] == ".";
    let known: HashSet<_> = pairs().filter(is_known).map(|pair| pair[1]).collect();
    let used = pairs().map(|pair| pair[1]).filter(|name| !known.contains(name));
    used.sorted().dedup().map(|name| format!("{name}.java")).collect()
}

fn rust_modules(user: &str, text: &str) -> Vec<String> {
    let folder = user.strip_suffix("/mod.rs").or(user.strip_suffix(".rs"));
    let folder = folder.map(|folder| format!("{folder}/")).unwrap_or_default();
    let tokens = tokens::split(text);
    let declared = tokens.windows(3).filter(|words| words[0] == "mod" && words[2] == ";");
    declared
        .flat_map(|words| [".rs", "/mod.rs"].map(|end| format!("{folder}{}{end}", words[1])))
        .collect()
}

fn required_files(user: &str, text: &str) -> Vec<String> {
    let relative = tokens::split(text).into_iter().map(|token| token.trim_matches(['"', '\'']));
    let folder = Path::new(user).parent().unwrap_or(Path::new(""));
    let relative = relative.filter(|token| token.starts_with("./"));
    let names = relative.map(|name| path_clean::clean(folder.join(name)));
    let names = names.filter(|name| !name.starts_with("..")).map(|name| name.display().to_string());
    names.flat_map(|name| [format!("{name}.js"), format!("{name}/index.js"), name]).collect()
}

/// The other sources of the folder, if none of them is a program too.
pub fn rest_of_package(main: &Path, extension: &str, includes: Includes) -> Vec<String> {
    let mut others = files::entries(files::parent(main));
    others.retain(|path| {
        files::extension(path) == extension
            && !files::is_same(path, main)
            && !files::stem(path).ends_with("_test")
    });
    let is_part =
        |path: &PathBuf| includes.text_of(path).is_ok_and(|text| !entry::starts(extension, &text));
    let is_package = others.iter().all(is_part);
    others.iter().filter(|_| is_package).map(|path| files::name(path)).collect()
}

/// Whether another file of `source` has a word that its file `name` declares at the top level.
fn is_used(name: &str, source: &Source) -> bool {
    const DECLARING: [&str; 12] = [
        "func",
        "type",
        "var",
        "const",
        "fun",
        "class",
        "object",
        "val",
        "interface",
        "typealias",
        "struct",
        "namespace",
    ];
    let text = String::from_utf8_lossy(&source.files[name]);
    let (mut depth, mut declared) = (0, HashSet::new());
    for words in tokens::split(&text).windows(3) {
        depth += i32::from(words[0] == "{") - i32::from(words[0] == "}");
        let is_method = [")", "."].contains(&words[0]) && words[2] == "(";
        if depth == 0 && tokens::is_word(words[1]) && (DECLARING.contains(&words[0]) || is_method) {
            declared.insert(words[1]);
        }
    }
    source.files.iter().filter(|(other, _)| *other != name).any(|(_, other)| {
        tokens::split(&String::from_utf8_lossy(other)).iter().any(|word| declared.contains(word))
    })
}
