//! Finds the solutions in folders, and those that come with a problem.

use std::collections::{BTreeSet, HashSet};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use include_dir::Dir;
use walkdir::{DirEntry, WalkDir};

use super::solution::Solution;
use crate::build::is_library_file;
use crate::build::{Builder, Language, Languages, Source, UnknownLanguage, entry};
use crate::corpus::pairs;
use crate::error::usage;
use crate::load;
use crate::problem::{Expectation, Known, Problem, Submission};
use crate::remarks::{self, PassedOver};
use crate::store::files;
use crate::store::hash::Key;
use crate::text::{decode, escape};

const UNKNOWN_LANGUAGE: &str = "add its language to the config file";
/// What people hand in that may hold a solution.
const WRAPPERS: [&str; 10] = ["zip", "rar", "7z", "gz", "tar", "pdf", "doc", "docx", "hwp", "rtf"];
/// The ends of paths that a language's tools reserve.
const PROJECT_FILES: [&str; 6] = [
    "/__init__.py",
    "/conftest.py",
    "/module-info.java",
    "/package-info.java",
    "/build.rs",
    "_test.go",
];

#[derive(Default)]
pub struct Discovered {
    pub solutions: Vec<Solution>,
    /// Files that may be solutions but are not judged.
    pub passed_over: Vec<PassedOver>,
}

/// The solutions at `paths`. In a folder, `chosen` applies only to files with its extensions.
pub fn discover(
    paths: &[PathBuf],
    problem: &Problem,
    languages: &Languages,
    chosen: Option<&Arc<Language>>,
) -> Result<Discovered> {
    let mut found = Discovered::default();
    for path in paths {
        let kind = path
            .metadata()
            .map_err(|error| usage!("cannot read {}: {error}", escape::path(path)))?;
        if kind.is_dir() && problem.submissions.at(path).is_none() {
            search(path, problem, languages, chosen, &mut found);
        } else {
            found.solutions.push(Solution::file(path, chosen));
        }
    }
    let mut seen = HashSet::new();
    found.solutions.retain(|one| seen.insert(one.path().map(files::normalised)));
    let is_named = |one: &PassedOver| found.solutions.iter().any(|named| named.name() == one.path);
    found.passed_over = found.passed_over.iter().filter(|one| !is_named(one)).cloned().collect();
    remarks::pass_over(found.passed_over.clone());
    Ok(found)
}

/// The solutions in `folder`, or else the problem's own, labelled by their path below it.
pub fn known_submissions(
    builder: &Builder,
    problem: &Problem,
    folder: Option<&Path>,
) -> Result<Discovered> {
    let folder = match (folder, &problem.submissions.known) {
        (Some(folder), _) => folder.to_owned(),
        (None, Known::Folder(folder)) => folder.clone(),
        (None, Known::Embedded(tree)) => unpack(builder, tree)?,
        (None, Known::Listed(all)) => return Ok(listed(&builder.languages, problem, all)),
    };
    let mut found = discover(std::slice::from_ref(&folder), problem, &builder.languages, None)?;
    for solution in &mut found.solutions {
        let below = solution.path().and_then(|path| path.strip_prefix(&folder).ok());
        if let Some(below) = below.filter(|below| below.parent().is_some()) {
            solution.label = escape::path(below);
        }
    }
    Ok(found)
}

fn listed(languages: &Languages, problem: &Problem, all: &[Submission]) -> Discovered {
    let mut found = Discovered::default();
    let top = problem.folder.as_deref().map(files::normalised).unwrap_or_default();
    for Submission { path, .. } in all {
        let read = Source::read(path, languages, None, problem.includes_of(path));
        if read.is_err_and(|error| error.is::<UnknownLanguage>()) {
            found.passed_over.push(PassedOver::new(path, UNKNOWN_LANGUAGE));
            continue;
        }
        let whole = files::normalised(path);
        let below = whole.strip_prefix(&top).unwrap_or(path);
        let label = escape::path(below.strip_prefix("submissions").unwrap_or(below));
        found.solutions.push(Solution { label, ..Solution::file(path, None) });
    }
    remarks::pass_over(found.passed_over.clone());
    found
}

fn unpack(builder: &Builder, tree: &Dir) -> Result<PathBuf> {
    let files = || tree.dirs().flat_map(Dir::files);
    let key = Key::default()
        .with_all(files().map(|file| file.path().as_os_str().as_encoded_bytes()))
        .with_all(files().map(|file| file.contents()));
    let fill = |folder: &_| tree.extract(folder).context("cannot write the cache");
    Ok(builder.cache.find_or_make(&format!("submissions-{}", key.name()), fill)?.folder)
}

fn search(
    folder: &Path,
    problem: &Problem,
    languages: &Languages,
    chosen: Option<&Arc<Language>>,
    found: &mut Discovered,
) {
    let mut candidates = Vec::new();
    let tools = problem.tools();
    let is_tool = |path: &Path| tools.iter().any(|tool| tool.is_at(path));
    let is_source = |path: &Path| languages.for_extension(&files::extension(path)).is_some();
    // Sources are read outside confinement, so a stranger's link could fetch the reference or an answer.
    let leads_away = |entry: &DirEntry| {
        let holds_both = |top: &Path| {
            files::is_inside(files::parent(entry.path()), top)
                && files::is_inside(entry.path(), top)
        };
        let could_be_judged = || {
            entry.file_type().is_dir()
                || entry::is_source(entry.path())
                || is_source(entry.path())
                || entry::is_executable(entry.path())
        };
        entry.depth() > 0
            && entry.path_is_symlink()
            && !holds_both(folder)
            && !problem.folder.as_deref().is_some_and(holds_both)
            && could_be_judged()
    };
    let mut walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        match entry {
            Ok(entry) if files::is_hidden(&entry) || files::is_build_folder(&entry) => {
                if entry.file_type().is_dir() {
                    walk.skip_current_dir();
                }
                found.passed_over.extend(sources_within(&entry, is_source));
            }
            Ok(entry) if leads_away(&entry) => {
                if entry.file_type().is_dir() {
                    walk.skip_current_dir();
                }
                let reason = "a link out of the folder; name it to judge it";
                found.passed_over.push(PassedOver::new(entry.path(), reason));
            }
            Ok(entry) if entry.file_type().is_dir() && is_tool(entry.path()) => {
                walk.skip_current_dir()
            }
            Ok(entry)
                if entry.file_type().is_dir() && problem.submissions.at(entry.path()).is_some() =>
            {
                found.solutions.push(Solution::file(entry.path(), None));
                walk.skip_current_dir();
            }
            Ok(entry) if entry.file_type().is_file() => candidates.push(entry.into_path()),
            Ok(_) => {}
            Err(error) => {
                found
                    .passed_over
                    .push(PassedOver::new(error.path().unwrap_or(folder), "it cannot be read"));
            }
        }
    }
    let sources = || candidates.iter().filter(|path| is_source(path));
    // A compiler's output beside its source is the same solution again.
    let built: HashSet<PathBuf> =
        sources().flat_map(|path| [path.with_extension(""), path.with_file_name("a")]).collect();
    let parts = parts_among(&Vec::from_iter(sources()), problem, languages);
    let is_solution =
        |path: &&PathBuf| !is_project_file(path) && !is_tool(path) && !parts.contains(path);
    for path in candidates.iter().filter(is_solution) {
        let extension = files::extension(path);
        if is_source(path) {
            found.solutions.push(Solution::file(path, chosen.filter(|one| one.takes(&extension))));
        } else if entry::is_source(path) {
            found.passed_over.push(PassedOver::new(path, UNKNOWN_LANGUAGE));
        } else if !built.contains(&path.with_extension("")) && entry::is_executable(path) {
            found.solutions.push(Solution::file(path, None));
        }
    }
    let programs = candidates.iter().filter(|path| is_source(path) || entry::is_source(path));
    let programs =
        programs.map(AsRef::as_ref).chain(found.solutions.iter().filter_map(Solution::path));
    let missing = without_solutions(folder, &programs.collect(), &candidates);
    found.passed_over.extend(missing);
}

/// The folders, documents and archives that stand where others hold `programs`, as in a class's hand-ins.
fn without_solutions(top: &Path, programs: &HashSet<&Path>, all: &[PathBuf]) -> Vec<PassedOver> {
    let holders: HashSet<_> = programs.iter().flat_map(|path| path.ancestors()).collect();
    let cases =
        all.iter().filter(|path| pairs::is_named_as_input(path) || load::is_saved_file(path));
    let of_cases: HashSet<_> = cases.flat_map(|path| path.ancestors()).collect();
    let owners: HashSet<_> = programs.iter().filter_map(|path| path.parent()).collect();
    // What lies beside a solution is its author's business, except at the top.
    let shelves = holders.iter().filter(|&&one| {
        one == top
            || one.starts_with(top)
                && one.ancestors().all(|above| above == top || !owners.contains(above))
    });
    let missing = shelves.flat_map(|shelf| files::entries(shelf)).filter_map(|path| {
        let name = files::name(&path).to_lowercase();
        let is_other = holders.contains(&*path)
            || of_cases.contains(&*path)
            || Expectation::named(&name).is_some()
            || ["statement", "problem", "readme"].iter().any(|word| name.starts_with(word));
        let is_wrapped = WRAPPERS.contains(&&*files::extension(&path))
            || entry::is_source(files::stem(&path).as_ref());
        match path.is_dir() {
            _ if is_other => None,
            true => (!files::BUILD_FOLDERS.contains(&&*name))
                .then(|| PassedOver::new(path, "this folder holds no solution")),
            false => is_wrapped.then(|| PassedOver::new(path, "it is no source file")),
        }
    });
    BTreeSet::from_iter(missing).into_iter().collect()
}

/// The sources that cannot be started, and that another one uses.
fn parts_among<'a>(
    sources: &[&'a PathBuf],
    problem: &Problem,
    languages: &Languages,
) -> HashSet<&'a PathBuf> {
    let starts = |path: &&PathBuf| {
        let bytes = files::read(path, files::MAX_SOURCE_BYTES).unwrap_or_default();
        entry::starts(&files::extension(path), &decode::text(&bytes))
    };
    let (programs, others): (Vec<&PathBuf>, Vec<_>) = sources.iter().copied().partition(starts);
    if others.is_empty() {
        return HashSet::new();
    }
    // A script may leave all its printing to a module.
    let read = programs
        .iter()
        .chain(&others)
        .filter_map(|path| Source::read(path, languages, None, problem.includes_of(path)).ok());
    let used: HashSet<_> = read.flat_map(|source| source.parts).collect();
    others
        .into_iter()
        .filter(|path| path.canonicalize().is_ok_and(|real| used.contains(&real)))
        .collect()
}

/// The sources at or below an entry that the search leaves out, or just the entry if they are many.
fn sources_within(entry: &DirEntry, is_source: impl Fn(&Path) -> bool) -> Vec<PassedOver> {
    const MOST: usize = 5;
    if files::is_system_clutter(entry) {
        return Vec::new();
    }
    let reason = match files::is_hidden(entry) {
        true => "hidden; name it to judge it",
        false => "in a build folder; name it to judge it",
    };
    let inside = WalkDir::new(entry.path()).sort_by_file_name().into_iter().flatten();
    let sources = inside.filter(|one| one.file_type().is_file() && is_source(one.path()));
    let sources: Vec<_> =
        sources.take(MOST + 1).map(|one| PassedOver::new(one.path(), reason)).collect();
    if sources.len() > MOST { vec![PassedOver::new(entry.path(), reason)] } else { sources }
}

fn is_project_file(path: &Path) -> bool {
    PROJECT_FILES.iter().any(|end| path.as_os_str().as_bytes().ends_with(end.as_bytes()))
        || is_library_file(path)
}
