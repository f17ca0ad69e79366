//! Cases with little or nothing round them: a folder from a judge's site, oj's, CPH's or CMS's.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use super::loaded::Loaded;
use super::package::{self, mebibytes, seconds, unsupported};
use super::yaml::Yaml;
use crate::compare::{Comparison, Spacing};
use crate::corpus::{PassedOver, pairs};
use crate::error::usage;
use crate::problem::{CasePlan, CaseSource, Grader, NamedFiles, Problem};
use crate::store::files;
use crate::text::escape;

pub const TEST_FOLDERS: [&str; 2] = ["test", "tests"];
pub const CPH_FOLDER: &str = ".cph";

/// The cases that another tool left beside the solutions, if they all have the same.
pub fn beside(solutions: &[PathBuf]) -> Result<Option<Loaded>> {
    let home =
        |path: &PathBuf| if path.is_dir() { path.clone() } else { files::parent(path).to_owned() };
    let Some(folder) = solutions.first().map(home) else { return Ok(None) };
    if !solutions.iter().all(|other| files::is_same(&home(other), &folder)) {
        return Ok(None);
    }
    left_by_a_tool(&folder, solutions)
}

/// The cases in a folder that the user named as the problem.
pub fn within(folder: &Path, solutions: &[PathBuf]) -> Result<Option<Loaded>> {
    match left_by_a_tool(folder, solutions)? {
        None => of_cases(files::name(folder), &[folder.to_owned()]),
        found => Ok(found),
    }
}

fn left_by_a_tool(folder: &Path, solutions: &[PathBuf]) -> Result<Option<Loaded>> {
    if let [solution] = solutions
        && let Some(file) = cph_file(folder, solution)
    {
        return cph(&file).map(Some);
    }
    let mut tests = TEST_FOLDERS.map(|name| folder.join(name)).to_vec();
    tests.retain(|path| path.is_dir());
    let name = tests.first().map(|first| format!("{}/{}", files::name(folder), files::name(first)));
    of_cases(format!("the cases in {}", name.unwrap_or_default()), &tests)
}

fn of_cases(name: String, folders: &[PathBuf]) -> Result<Option<Loaded>> {
    let mut problem = Problem { folder: folders.first().cloned(), ..Problem::named(name) };
    let mut all_passed_over = Vec::new();
    for folder in folders {
        let pairs::Found { pairs, passed_over } = pairs::find(folder)?;
        let group =
            if problem.cases.is_empty() { String::new() } else { files::name(folder) + "/" };
        for pairs::Pair { name, input, answer } in pairs {
            problem.add_case(CasePlan::new(
                format!("{group}{name}"),
                "",
                CaseSource::Stored { input, answer },
            ));
        }
        all_passed_over.extend(passed_over);
    }
    if problem.cases.is_empty() {
        return Ok(None);
    }
    PassedOver::warn(&all_passed_over);
    Ok(Some(Loaded { may_lack_answers: true, ..problem.into() }))
}

/// Warns if it is not.
pub fn is_answered(case: &CasePlan) -> bool {
    let lacks = matches!(
        case.source,
        CaseSource::Stored { answer: None, .. } | CaseSource::Text { answer: None, .. }
    );
    if lacks {
        log::warn!(
            "passed over the case {} (it has no answer; --reference would make one)",
            case.name
        );
    }
    !lacks
}

/// The newest for a source of this name. The hash in the file's name goes stale when a folder moves.
fn cph_file(folder: &Path, solution: &Path) -> Option<PathBuf> {
    let start = format!(".{}_", files::name(solution));
    let is_its = |path: &PathBuf| {
        let name = files::name(path);
        name.strip_prefix(&start)
            .and_then(|rest| rest.strip_suffix(".prob"))
            .is_some_and(|hash| !hash.contains(['.', '_']))
    };
    let entries =
        std::fs::read_dir(folder.join(CPH_FOLDER)).ok()?.flatten().map(|entry| entry.path());
    entries.filter(is_its).max_by_key(|path| path.metadata().and_then(|file| file.modified()).ok())
}

fn cph(file: &Path) -> Result<Loaded> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Saved {
        name: String,
        #[serde(default)]
        interactive: bool,
        time_limit: Option<f64>,
        memory_limit: Option<f64>,
        custom_checker_path: Option<String>,
        tests: Vec<Test>,
    }
    #[derive(Deserialize)]
    struct Test {
        input: String,
        output: String,
    }
    let mistake = |why: &dyn std::fmt::Display| usage!("{}: {why}", escape::path(file));
    let saved: Saved =
        serde_json::from_str(&package::read_text(file)?).map_err(|why| mistake(&why))?;

    let mut problem =
        Problem { folder: Some(files::parent(file).into()), ..Problem::named(saved.name) };
    problem.grader = Grader::Compare(Comparison::spaced(Spacing::TrimmedLines));
    if let Some(millis) = saved.time_limit.filter(|&millis| millis > 0.0) {
        problem.limits.time = seconds(millis / 1000.0).map_err(|why| mistake(&why))?;
    }
    if let Some(size) = saved.memory_limit.filter(|&size| size > 0.0) {
        problem.limits.memory = mebibytes(size).map_err(|why| mistake(&why))?;
    }
    for (number, Test { input, output }) in (1..).zip(saved.tests) {
        let answer = Some(output).filter(|text| !text.trim().is_empty());
        problem.add_case(CasePlan::new(
            format!("sample/{number}"),
            "",
            CaseSource::Text { input, answer },
        ));
    }
    let checker = saved.custom_checker_path.filter(|path| !path.trim().is_empty());
    let lacks_grader = checker.map(|_| unsupported(file, "`customCheckerPath`").to_string());
    let lacks_interactor = saved
        .interactive
        .then(|| unsupported(file, "an interactive problem without its interactor").to_string());
    Ok(Loaded { lacks_grader, lacks_interactor, may_lack_answers: true, ..problem.into() })
}

/// A task in CMS's own format, as far as it is a plain one.
pub fn cms(folder: &Path) -> Result<Loaded> {
    let task = Yaml::read(&folder.join("task.yaml"))?;
    if task.is_set("output_only")? {
        return Err(task.unsupported("output_only"));
    }
    let inside = |name| files::entries(&folder.join(name));
    let is_called = |path: &PathBuf, names: &[&str]| names.contains(&&*files::stem(path));
    let helpers = [inside("check"), inside("cor"), inside("sol")].concat();
    if let Some(path) = helpers.iter().find(|path| is_called(path, &["manager", "stub", "grader"]))
    {
        return Err(unsupported(path, "a manager or a grader of CMS's"));
    }
    let checker = helpers.iter().find(|path| is_called(path, &["checker", "correttore"]));
    let lacks_grader =
        checker.map(|path| unsupported(path, "a checker in CMS's convention").to_string());

    let title = task.text("title")?.or(task.text("name")?).unwrap_or_else(|| files::name(folder));
    let mut problem = Problem::package(title, folder);
    problem.limits.time = task.number("time_limit", seconds)?.unwrap_or(problem.limits.time);
    problem.limits.memory =
        task.number("memory_limit", mebibytes)?.unwrap_or(problem.limits.memory);
    let are_optional = task.keys().all(|key| key != "infile" && key != "outfile");
    let named = |key, usual: &str| {
        let name = if are_optional { Some(usual.to_owned()) } else { task.text(key)? };
        let name = name.filter(|name| !name.is_empty()).map(|name| package::plain_file_name(&name));
        name.transpose().map_err(|why| task.mistake(key, why))
    };
    problem.named_files = NamedFiles {
        input: named("infile", "input.txt")?,
        output: named("outfile", "output.txt")?,
        are_optional,
    };
    let stated = task.number("n_input", |number| Ok(number as usize))?.unwrap_or(0);
    for number in 0..stated.max(files::entries(&folder.join("input")).len()) {
        let [input, answer] = ["input", "output"]
            .map(|side| package::member(folder, format!("{side}/{side}{number}.txt")));
        let source = CaseSource::Official { input: input?, answer: answer? };
        problem.add_case(CasePlan::new(format!("secret/{number}"), "", source));
    }
    Ok(Loaded { lacks_grader, ..problem.into() })
}
