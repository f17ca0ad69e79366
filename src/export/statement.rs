//! The statement of an ICPC package, with the files that it uses.

use std::collections::BTreeSet;
use std::path::{Component, Path};

use anyhow::Result;

use super::contents::{Contents, Version};
use crate::problem::Problem;
use crate::store::{Data, files};
use crate::text::decode;

/// The commands that name a file, and how many arguments come before its name.
const FILE_COMMANDS: [(&str, usize); 4] =
    [("\\includegraphics", 0), ("\\illustration", 1), ("\\input", 0), ("\\lstinputlisting", 0)];
/// What LaTeX tries after a name that has no extension.
const EXTENSIONS: [&str; 6] = ["", ".pdf", ".png", ".jpg", ".jpeg", ".tex"];

pub fn add(
    contents: &mut Contents,
    folder: &str,
    problem: &Problem,
    version: Version,
) -> Result<()> {
    let start = contents.files.len();
    let saved = problem.statement.clone().map(Data::into_bytes).transpose()?;
    let saved = decode::data(&saved.unwrap_or_default());
    let text = decode::text(&saved);
    if text.is_empty() {
        contents.notes.push("the statement is only a title; write it in statement.tex".to_owned());
    }
    if let Some(source) = problem.statement.as_ref().and_then(Data::path).map(files::parent) {
        add_used_files(contents, folder, source, &text, &mut BTreeSet::new())?;
    }
    let title = format!("\\problemname{{{}}}\n\n", latex(&problem.name));
    let title = if text.contains("\\problemname") { "" } else { &title };
    contents.add_text(format!("{folder}/problem.en.tex"), [title.as_bytes(), &saved].concat());
    // The legacy version has no constants, so their values stand in the text.
    let texts = contents.files[start..].iter_mut().filter(|file| file.path.ends_with(".tex"));
    for file in texts.filter(|_| version == Version::Legacy) {
        if let Ok(text) = String::from_utf8(file.data.clone().into_bytes()?) {
            let fill = |text: String, (name, value): (&String, &String)| {
                text.replace(&format!("\\constant{{{name}}}"), value)
            };
            file.data = Data::Bytes(
                problem
                    .library
                    .constants
                    .iter()
                    .fold(problem.library.with_constants(text), fill)
                    .into(),
            );
        }
    }
    Ok(())
}

fn add_used_files(
    contents: &mut Contents,
    folder: &str,
    source: &Path,
    text: &str,
    added: &mut BTreeSet<String>,
) -> Result<()> {
    for name in used_files(text) {
        let name = name.trim_start_matches("./");
        let is_inside = |path: &str| {
            Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
        };
        let mut spellings = picture_folders(text)
            .flat_map(|place| EXTENSIONS.map(|extension| format!("{place}{name}{extension}")));
        let Some(found) = spellings.find(|one| {
            let path = source.join(one);
            is_inside(one) && path.is_file() && files::is_inside(&path, &source.join("."))
        }) else {
            contents.warnings.push(format!(
                "the statement uses {name}, which is not in its folder, so it is left out"
            ));
            continue;
        };
        if added.insert(found.clone()) {
            let data = Data::file(source.join(&found));
            contents.add(format!("{folder}/{found}"), data.clone());
            if found.ends_with(".tex") {
                add_used_files(
                    contents,
                    folder,
                    source,
                    &decode::text(&data.into_bytes()?),
                    added,
                )?;
            }
        }
    }
    Ok(())
}

/// The statement's own folder, and then those of its `\graphicspath`.
fn picture_folders(text: &str) -> impl Iterator<Item = &str> {
    let listed = text.split_once("\\graphicspath{").and_then(|(_, rest)| rest.split_once("}}"));
    let folders = listed.into_iter().flat_map(|(list, _)| list.split(['{', '}']));
    [""].into_iter().chain(folders.map(|folder| folder.trim().trim_start_matches("./")))
}

fn used_files(text: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for line in text.lines().filter(|line| !line.trim_start().starts_with('%')) {
        for (command, skipped) in FILE_COMMANDS {
            let uses = line
                .split(command)
                .skip(1)
                .filter(|rest| rest.trim_start().starts_with(['{', '[', '*']));
            let arguments = uses.map(|rest| match rest.split_once(']') {
                Some((options, after)) if options.trim_start_matches('*').starts_with('[') => after,
                _ => rest,
            });
            names.extend(arguments.filter_map(|rest| {
                Some(rest.split('{').nth(skipped + 1)?.split_once('}')?.0.trim())
            }));
        }
    }
    names
}

fn latex(text: &str) -> String {
    let escape = |character: char| match character {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{character}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        _ if character.is_control() => " ".to_owned(),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pictures_are_also_looked_for_along_the_graphics_path() {
        let mut folders = Vec::from_iter(picture_folders("\\graphicspath{{./img/}{more/}} {text}"));
        folders.retain(|folder| !folder.is_empty());
        assert_eq!(folders, ["img/", "more/"]);
    }
}
