//! Decides which problem a command works on.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::hardcase_toml::{self, CONFIG_FILE, Loaded};
use super::parts::Parts;
use super::spec::SpecText;
use crate::corpus::Case;
use crate::error::usage;
use crate::problem::{Convention, Problem};
use crate::rectangle;
use crate::store::{Data, files};
use crate::text::escape;

const BUILT_IN: &str = "rectangle-escape";

pub struct Choice {
    pub problem: Problem,
    /// Nothing pointed to a problem, so the built-in one stands in.
    pub is_default: bool,
}

/// The problem at `path`, or else the one in the current folder, or else the one that `parts`
/// make, or else the built-in one. `solutions` are those that `stress` will run.
pub fn choose(path: Option<&Path>, parts: &Parts, solutions: &[&Path]) -> Result<Choice> {
    let alone = |problem| Loaded { problem, spec: None, convention: Convention::default() };
    let mut is_default = false;
    let Loaded { mut problem, spec, convention } = match path {
        None if Path::new(CONFIG_FILE).exists() => hardcase_toml::load(Path::new(""))?,
        None if parts.make_a_problem() => alone(Problem::named("the problem given by flags")),
        None => {
            is_default = true;
            alone(rectangle::problem())
        }
        Some(file) if file.ends_with(CONFIG_FILE) => {
            hardcase_toml::load(file.parent().unwrap_or(file))?
        }
        Some(folder) if folder.join(CONFIG_FILE).exists() => hardcase_toml::load(folder)?,
        Some(name) if name == Path::new(BUILT_IN) => alone(rectangle::problem()),
        Some(folder) => {
            let folder = escape::path(folder);
            return Err(usage!("{folder} has no {CONFIG_FILE}; `hardcase init DIR` writes one"));
        }
    };
    parts.apply(&mut problem, convention)?;
    let given = parts.spec.as_ref().map(|value| SpecText::find(Path::new(""), value, "--spec"));
    if let Some(spec) = given.transpose()?.or(spec) {
        spec.add_to(&mut problem, solutions)?;
    }
    if parts.spec.is_some() || parts.generator.is_some() {
        problem.released_manifest = None;
    }
    let mut names = HashSet::new();
    match problem.cases.iter().find(|case| !names.insert(case.name.to_lowercase())) {
        Some(twin) => Err(usage!("two cases would be called {}; rename one", twin.name)),
        None => Ok(Choice { problem, is_default }),
    }
}

/// What replaces the `default` problem if none of `cases` even has its layout: a problem that
/// takes them as they are.
pub fn for_foreign_cases(default: &Problem, cases: &[Case]) -> Option<Problem> {
    let has_its_layout = |case: &Case| {
        files::open(&case.input).is_ok_and(|file| rectangle::has_the_layout(file).unwrap_or(false))
    };
    if cases.iter().any(has_its_layout) {
        return None;
    }
    let first = cases.iter().find(|case| case.listed.is_none());
    let why = first.zip(default.format.as_ref()).and_then(|(case, format)| {
        let invalid = format.bounds(&mut Data::file(&case.input).open().ok()?).err()?;
        Some(invalid.in_file(&escape::path(&case.input)))
    });
    if let Some(why) = why {
        let name = &default.name;
        log::info!("judging these cases as they are, though none is an input of {name} ({why})");
    }
    Some(without_rules())
}

/// A problem that takes stored cases as they are, with the usual limits and comparison.
pub fn without_rules() -> Problem {
    Problem::named("Stored cases")
}

/// The nearest folder at or above `path` that holds a problem.
pub fn problem_around(path: &Path) -> Option<PathBuf> {
    let path = files::normalised(path);
    path.ancestors().find(|above| above.join(CONFIG_FILE).exists()).map(PathBuf::from)
}
