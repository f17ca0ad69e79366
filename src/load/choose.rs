//! Decides which problem a command works on.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result};

use super::beside::{CASE_FOLDERS, COUNTEREXAMPLES};
use super::layout::{CONFIG_FILE, Layout, problem_around};
use super::loaded::Loaded;
use super::parts::Parts;
use super::spec::SpecText;
use super::statement::StatementFile;
use super::{
    archive, claim, cms, hardcase_toml, icpc, library_checker, loose, polygon, saved, testcase_ac,
    unzip,
};
use crate::error::usage;
use crate::problem::Problem;
use crate::rectangle;
use crate::store::cache::Cache;
use crate::store::files;
use crate::text::{escape, words};

pub const BUILT_IN: &str = "rectangle-escape";

/// What a command does, which decides the loose files that count for it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Job {
    /// Cases, and the programs that judge them.
    Judging,
    /// Those, and a spec, a generator and a brute force.
    Searching,
    /// All but cases.
    Reading,
    /// None makes a problem, since one that has lost its settings must not pass for whole.
    #[default]
    Setting,
}

/// All that has a say in the choice.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// What `--problem` names.
    pub path: Option<&'a Path>,
    pub parts: &'a Parts,
    pub job: Job,
    pub solutions: &'a [PathBuf],
    /// The folders of cases that will be judged in place of the problem's.
    pub tests: &'a [PathBuf],
    /// Those are taken without any settings that lie with them.
    pub is_as_is: bool,
    /// Other inputs, which point to their problem if nothing else does.
    pub inputs: &'a [PathBuf],
    /// Fresh inputs will be drawn for the solutions.
    pub is_stress: bool,
}

impl Request<'_> {
    pub(super) fn takes_cases(&self) -> bool {
        self.tests.is_empty() && matches!(self.job, Job::Judging | Job::Searching)
    }

    /// Whether it only reads inputs, which never depends on whether a spec can make one.
    pub(super) fn only_reads(&self) -> bool {
        self.job == Job::Reading
            || !self.is_stress && !self.tests.is_empty() && self.job != Job::Setting
    }
}

pub struct Choice {
    pub problem: Problem,
    /// The `--problem` that names it, if the same solution might not lead to it again.
    pub found_at: Option<PathBuf>,
    /// Where its counterexamples belong, and what their names start with.
    pub counterexamples: (PathBuf, String),
}

pub fn choose(request: Request, cache: &Cache) -> Result<Choice> {
    let found = if request.path.is_some() { None } else { claim::find(request, cache)? };
    let is_loose =
        |path: &&Path| *path != BUILT_IN && !unzip::is_zip(path) && Layout::of(path).is_none();
    let home = &home_of(request.solutions);
    let mut loaded = match request.path.or(found.as_deref()) {
        Some(folder) if request.path.is_none() && is_loose(&folder) => {
            loose::load(folder, request)?
        }
        Some(path) => named(path, request, cache)?,
        None if request.job == Job::Setting && request.tests.is_empty() => {
            Problem::named(loose::GIVEN_BY_FLAGS).into()
        }
        None => loose::load(home, request)?,
    };
    let is_bare = !request.parts.make_a_problem() && request.tests.is_empty();
    if request.path.is_none()
        && is_bare
        && loaded.problem.cases.is_empty()
        && loaded.spec.is_none()
        && found.as_deref().is_none_or(|path| is_loose(&path))
        && (found.is_none() || request.job == Job::Judging)
    {
        return Err(no_problem(request));
    }
    let folder = loaded.problem.folder.as_deref().map(files::shortened);
    for place in folder.iter().chain(
        folder.iter().any(|one| files::is_inside(&home.join("."), &one.join("."))).then_some(home),
    ) {
        loose::add_counterexamples(place, &mut loaded, request)?;
    }
    let here = problem_around(Path::new("."));
    // They would otherwise be missed by `check`, or be taken for another problem's.
    let is_apart =
        found.as_deref().is_some_and(|path| is_loose(&path) || here.is_some() && here != found);
    let counterexamples = (
        folder.filter(|_| is_apart).unwrap_or_default().join(COUNTEREXAMPLES),
        loaded.owner.as_ref().map(|owner| format!("{owner}_")).unwrap_or_default(),
    );
    let found_at = found.filter(|path| !is_loose(&&**path) && here.as_ref() != Some(path));
    Ok(Choice { problem: finish(loaded, request)?, found_at, counterexamples })
}

/// The deepest folder that holds all the solutions, so that one's own checker judges no other.
fn home_of(solutions: &[PathBuf]) -> PathBuf {
    let folders = solutions
        .iter()
        .map(|one| files::normalised(if one.is_dir() { one } else { files::parent(one) }));
    let common = folders.reduce(|all, next| {
        all.iter().zip(&next).take_while(|(a, b)| a == b).map(|(part, _)| part).collect()
    });
    files::shortened(&common.unwrap_or(".".into()))
}

fn no_problem(request: Request) -> Error {
    if let Some(unreadable) = request.solutions.iter().find_map(|one| files::open(one).err()) {
        return unreadable;
    }
    let places = CASE_FOLDERS.map(|name| format!("{name}/")).join(", ");
    let zip =
        files::entries(&home_of(request.solutions)).into_iter().find(|one| unzip::is_zip(one));
    let tests = format!("--tests {}", zip.map_or("DIR".into(), escape::shell_word));
    let (loose, flags) = match request.job {
        Job::Judging => {
            (format!(", and no cases beside the solution or in {places} or .cph/"), &*tests)
        }
        Job::Searching => (
            ", and no statement.*, input.spec or gen.* beside the solution".into(),
            "--statement or --spec with --brute",
        ),
        Job::Reading => (", and no input.spec or validator.* here".into(), "--spec"),
        Job::Setting => (String::new(), "--spec with --reference"),
    };
    usage!(
        "found no problem: no {CONFIG_FILE} or package here or above{loose}\n\
         give --problem PATH, or {flags}; the built-in problem is --problem {BUILT_IN}"
    )
}

fn named(path: &Path, request: Request, cache: &Cache) -> Result<Loaded> {
    let marked = Layout::marked_by(path);
    let folder = &match marked {
        Some(_) => path.parent().unwrap_or(path).to_owned(),
        None => unzip::unpacked(path, cache)?,
    };
    let name = escape::path(path);
    let layout = marked.or_else(|| Layout::suggested_by(folder));
    let mut loaded = match layout {
        Some(Layout::Hardcase) => hardcase_toml::load(folder),
        Some(Layout::Icpc) => icpc::load(folder),
        Some(Layout::Polygon) => polygon::load(folder),
        Some(Layout::LibraryChecker) => library_checker::load(folder),
        Some(Layout::TestcaseAc) => testcase_ac::load(folder),
        Some(Layout::Cms) => cms::load(folder),
        None if saved::is_saved_file(path) => saved::load(path),
        None if path == Path::new(BUILT_IN) => Ok(rectangle::problem().into()),
        None if folder.is_dir() => unmarked(path, folder, request, cache),
        None if folder.exists() => {
            Err(usage!("{name} is a file, but a problem is a folder or a zip"))
        }
        None => Err(usage!("there is no folder or zip {name}, so it has no {CONFIG_FILE}")),
    }?;
    let statement = match layout {
        Some(Layout::Polygon) => Some("statements/english/problem.tex"),
        Some(Layout::LibraryChecker) => Some("task.md"),
        _ => None,
    };
    if let Some(path) = statement.map(|name| folder.join(name)).filter(|path| path.is_file()) {
        loaded.problem.statement_file = Some(path);
    }
    if layout == Some(Layout::Hardcase) {
        loaded.problem.picked_up.push(folder.join(CONFIG_FILE));
        if !request.parts.whole_corpus
            && (request.job == Job::Setting
                || request.job == Job::Judging && request.tests.is_empty())
        {
            super::selection::add_to(&mut loaded.problem, folder, request.job == Job::Setting)?;
        }
        loose::complete(folder, &mut loaded, request)?;
    } else if layout.is_some() && request.path.is_none() {
        loaded.problem.picked_up.push(path.join(""));
    }
    Ok(loaded)
}

/// A `folder` in no format, which the user named as `path`.
fn unmarked(path: &Path, folder: &Path, request: Request, cache: &Cache) -> Result<Loaded> {
    let (name, is_zip) = (escape::path(path), unzip::is_zip(path));
    let mut packages = archive::problems_below(folder);
    packages.retain(|inner| Layout::of(inner).is_some());
    match &packages[..] {
        [] => {}
        [only] if is_zip => return named(only, request, cache),
        _ => {
            let names = packages
                .iter()
                .map(|inner| escape::path(inner.strip_prefix(folder).unwrap_or(inner)));
            let names = words::list(&Vec::from_iter(names), 3);
            return Err(usage!(
                "{name} holds problems ({names}); name one of them, or give it as --problems"
            ));
        }
    }
    let holds_solutions = request.solutions.iter().any(|one| files::is_inside(one, path));
    if let Some(above) = problem_around(path).filter(|_| !is_zip && !holds_solutions) {
        let whole =
            escape::shell_word(if above == Path::new("") { Path::new(".") } else { &above });
        let advice = format!(
            "{name} lies in a problem with rules of its own; for those, give --problem {whole} --tests {name}"
        );
        // A problem of the user's may well have unrelated cases below it.
        if Layout::of(&above) != Some(Layout::Hardcase) {
            return Err(usage!("{advice}"));
        }
        log::warn!("{advice}");
    }
    let job = if request.job == Job::Setting { Job::Judging } else { request.job };
    let loaded = loose::load(folder, Request { path: Some(path), job, ..request })?;
    if loaded.problem.picked_up.is_empty() && request.tests.is_empty() && job != Job::Reading {
        return Err(usage!(
            "{name} has no {CONFIG_FILE}, no package and no cases; `hardcase init DIR` starts a problem"
        ));
    }
    Ok(loaded)
}

/// Applies the flags, and adds the spec.
fn finish(mut loaded: Loaded, request: Request) -> Result<Problem> {
    if let Some(path) = &request.parts.statement {
        StatementFile::read(path)?.apply(&mut loaded)?;
    }
    let Loaded {
        mut problem,
        spec,
        subtasks,
        requested,
        convention,
        lacks_grader,
        unread_settings,
        lacks_interactor,
        ..
    } = loaded;
    let parts = request.parts;
    parts.apply(&mut problem, convention)?;
    if let Some(why) = unread_settings.or(lacks_grader).filter(|_| {
        problem.own_grader.is_none()
            && (problem.inferred_spec.is_none() || request.job != Job::Reading)
    }) {
        return Err(usage!("{why}; give --checker, --tolerance or --compare"));
    }
    if let Some(why) = lacks_interactor.filter(|_| problem.grader.interactor().is_none()) {
        return Err(usage!("{why}; give --interactor"));
    }
    let given = parts.spec.as_ref().map(|value| SpecText::find(Path::new(""), value, "--spec"));
    let mut spec = given.transpose()?.or(spec);
    for family in requested {
        let group_rules = subtasks.rules_of(&family.name);
        problem.add_family(&family.family(spec.as_ref(), group_rules)?);
    }
    if !parts.narrowing.is_empty() {
        let whole = spec.ok_or_else(|| {
            usage!("--where adds rules to a spec, and there is none; give --spec")
        })?;
        (spec, problem.is_narrowed) = (Some(whole.narrowed("--where", &parts.narrowing)?), true);
    }
    if let Some(spec) = &spec {
        spec.add_to(&mut problem, subtasks.is_empty(), request)?;
    }
    if !subtasks.is_empty() {
        subtasks.add_to(&mut problem, spec.as_ref(), request)?;
    }
    if parts.gives_spec() || parts.generator.is_some() {
        problem.released_manifest = None;
    }
    if loaded.may_lack_answers && problem.lacks_answers() && !request.is_stress {
        loose::drop_unanswered(&mut problem);
    }
    let mut names = HashSet::new();
    let name = |name: &String| if problem.is_package { name.clone() } else { name.to_lowercase() };
    match problem.cases.iter().find(|case| !names.insert(name(&case.name))) {
        Some(twin) => Err(usage!("two cases would be called {}; rename one", twin.name)),
        None => Ok(problem),
    }
}
