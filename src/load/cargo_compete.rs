//! cargo-compete's test suites: `testcases/a.yml`, for `src/bin/a.rs`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::loaded::Loaded;
use super::package::{check_inside, seconds};
use super::yaml::Yaml;
use crate::compare::{Comparison, Spacing, Tolerance};
use crate::problem::{CasePlan, CaseSource, Grader, Problem};
use crate::store::files;
use crate::text::units;

const FOLDER: &str = "testcases";
const SOURCES: &str = "src/bin";

/// The suites for the sources in `folder`.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let whole = files::normalised(folder);
    let package = whole.ancestors().nth(2).filter(|_| whole.ends_with(SOURCES));
    let all = package.map(|package| files::entries(&package.join(FOLDER))).unwrap_or_default();
    all.iter().filter(|path| source_of(path).is_some()).map(|path| files::shortened(path)).collect()
}

pub fn source_of(file: &Path) -> Option<PathBuf> {
    let whole = files::normalised(file);
    let package = whole.ancestors().nth(2)?;
    let is_suite = ["yml", "yaml"].contains(&&*files::extension(file))
        && files::parent(&whole).ends_with(FOLDER)
        && package.join("Cargo.toml").is_file();
    is_suite.then(|| package.join(SOURCES).join(files::stem(file) + ".rs"))
}

pub fn load(file: &Path) -> Result<Loaded> {
    let (suite, folder) = (Yaml::read(file)?, files::parent(file));
    let name = format!("{} {}", files::name(&folder.join("..")), files::stem(file));
    let mut loaded = Loaded::from(Problem { folder: Some(folder.into()), ..Problem::named(name) });
    loaded.may_lack_answers = true;
    suite.check_keys(&["type", "timelimit", "match", "cases", "extend"], &[])?;
    match suite.text("type")?.as_deref() {
        Some("Batch") => {}
        Some("Interactive") => {
            loaded.lacks_interactor = Some(suite.unsupported("type").to_string())
        }
        _ => return Err(suite.mistake("type", "expected Batch or Interactive")),
    }
    match comparison(&suite)? {
        Some(comparison) => loaded.problem.grader = Grader::Compare(comparison),
        None => {
            loaded.lacks_grader = Some(suite.section("match")?.unsupported("Checker").to_string())
        }
    }
    let problem = &mut loaded.problem;
    let parse = |text: String| {
        let time = units::parse_duration(&text).map_err(|why| suite.mistake("timelimit", why))?;
        seconds(time.as_secs_f64()).map_err(|why| suite.mistake("timelimit", why))
    };
    problem.state_limits(suite.text("timelimit")?.map(parse).transpose()?, None);
    problem.picked_up.push(file.to_owned());

    let (cases, extensions) = (suite.sections("cases")?, suite.sections("extend")?);
    for part in cases.iter().chain(&extensions) {
        if let Some(key) = ["timelimit", "match"].into_iter().find(|key| part.get(key).is_some()) {
            return Err(part.unsupported(key));
        }
    }
    for (number, case) in (1..).zip(cases) {
        case.check_keys(&["name", "in", "out"], &["timelimit", "match"])?;
        let input = case.text("in")?.ok_or_else(|| case.mistake("in", "a case needs an input"))?;
        let source = CaseSource::Text { input, answer: case.text("out")? };
        problem.add_case(CasePlan::new(
            format!("sample/{number}"),
            case.text("name")?.unwrap_or_default(),
            source,
        ));
    }
    for extension in extensions {
        if extension.text("type")?.as_deref() == Some("Text") {
            add_files(&extension, problem)?;
        } else {
            log::warn!(
                "{}",
                extension
                    .mistake("type", "these cases are not judged; name their folder with --tests")
            );
        }
    }
    Ok(loaded)
}

/// `None` for a checker's command line.
fn comparison(suite: &Yaml) -> Result<Option<Comparison>> {
    if !suite.is_section("match") {
        return match suite.text("match")?.as_deref() {
            Some("Exact") => Ok(Some(Comparison::EXACT)),
            Some("Lines") => Ok(Some(Comparison::spaced(Spacing::Lines))),
            Some("SplitWhitespace") | None => Ok(Some(Comparison::TOKENS)),
            Some(_) => {
                Err(suite
                    .mistake("match", "expected Exact, Lines, SplitWhitespace, Float or Checker"))
            }
        };
    }
    let kinds = suite.section("match")?;
    kinds.check_keys(&["Float", "Checker"], &[])?;
    let float = kinds.section("Float")?;
    float.check_keys(&["absolute_error", "relative_error"], &[])?;
    let error = |key| float.number(key, |error| Tolerance::checked(error).map(|_| error));
    let tolerance =
        Tolerance { absolute: error("absolute_error")?, relative: error("relative_error")? };
    Ok(kinds
        .is_section("Float")
        .then_some(Comparison { tolerance: Some(tolerance), ..Comparison::TOKENS }))
}

/// Adds the inputs that a pattern names, each with the answer of the same stem.
fn add_files(extension: &Yaml, problem: &mut Problem) -> Result<()> {
    let suites = files::parent(&extension.file);
    let top = suites.join(extension.text("path")?.unwrap_or_default());
    let matching = |key| -> Result<Vec<PathBuf>> {
        let pattern =
            extension.text(key)?.ok_or_else(|| extension.mistake(key, "expected a pattern"))?;
        let pattern =
            pattern.strip_prefix('/').map_or_else(|| format!("**/{pattern}"), String::from);
        let paths =
            files::walk(&top).map(walkdir::DirEntry::into_path).filter(|path| path.is_file());
        let is_match = |path: &PathBuf| {
            path.strip_prefix(&top).is_ok_and(|inner| {
                fast_glob::glob_match(&pattern, inner.as_os_str().as_encoded_bytes())
            })
        };
        paths
            .filter(is_match)
            .map(|path| check_inside(&suites.join(".."), &path).map(|()| path))
            .collect()
    };
    let (mut inputs, answers) = (matching("in")?, matching("out")?);
    inputs.sort();
    for input in inputs {
        let stem = files::stem(&input);
        let answer = answers.iter().find(|answer| files::stem(answer) == stem).cloned();
        problem.add_case(CasePlan::new(
            format!("{}/{stem}", files::name(&top)),
            "",
            CaseSource::Stored { input, answer },
        ));
    }
    Ok(())
}
