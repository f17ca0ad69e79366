//! Finds the problem that a command's files belong to, where no flag names one.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result};
use walkdir::{DirEntry, WalkDir};

use super::beside::{Beside, CASE_FOLDERS};
use super::choose::{BUILT_IN, Job, Request};
use super::layout::{Layout, problem_around};
use super::unzip;
use crate::build::entry;
use crate::corpus::Manifest;
use crate::error::usage;
use crate::rectangle;
use crate::store::cache::Cache;
use crate::store::files;
use crate::text::{escape, words};

/// The folders in which a problem keeps its own solutions and data.
const OWN_FOLDERS: [&str; 5] = ["solutions", "submissions", "sol", "data", "inputs"];

/// The nearest problem to the solutions, or else to the current folder, or else to the cases.
pub fn find(request: Request, cache: &Cache) -> Result<Option<PathBuf>> {
    let mut claims = BTreeSet::new();
    for given in request.solutions {
        let top = if given.is_dir() { given } else { files::parent(given) };
        let own = nearest(top, request)?;
        let mut inner = BTreeSet::new();
        for folder in folders_of_sources(given) {
            let is_own = Layout::of(&folder).is_some()
                || request.job == Job::Judging && Beside::read(&folder, &[])?.has_cases();
            inner.extend(is_own.then(|| files::shortened(&folder)));
        }
        claims.extend(own.or(nearest(Path::new("."), request)?).into_iter().chain(inner));
    }
    if claims.is_empty() {
        claims.extend(nearest(Path::new("."), request)?);
    }
    let is_bare = claims.is_empty() && !request.parts.make_a_problem();
    for cases in request.tests.iter().chain(request.inputs.iter().filter(|_| is_bare)) {
        let Some(owner) = owner(cases, cache) else { continue };
        let is_nearer = |claim: &PathBuf| {
            owner != *BUILT_IN
                && files::is_inside(cases, &claim.join("."))
                && files::is_inside(&claim.join("."), &owner.join("."))
        };
        if !claims.iter().any(is_nearer) {
            // The cases beside a solution give way to those that were asked for.
            claims.retain(|claim| {
                *claim == *BUILT_IN || unzip::is_zip(claim) || Layout::of(claim).is_some()
            });
            claims.insert(owner);
        }
    }
    if claims.len() > 1 { Err(several(claims)) } else { Ok(claims.pop_first()) }
}

fn several(claims: impl IntoIterator<Item = PathBuf>) -> Error {
    let name = |path: PathBuf| {
        if path == *"" { ". (the current folder)".into() } else { escape::path(&path) }
    };
    let names = words::list(&Vec::from_iter(claims.into_iter().map(name)), 4);
    usage!(
        "several problems have a claim: {names}; choose one with --problem, or judge each solution on its own with --problems DIR"
    )
}

/// `folder` if what lies there makes a problem, or else the package or hardcase.toml round it.
fn nearest(folder: &Path, request: Request) -> Result<Option<PathBuf>> {
    let (own, marked) = (files::shortened(folder), problem_around(folder));
    if request.job == Job::Setting || marked.as_ref() == Some(&own) {
        return Ok(marked);
    }
    let beside = Beside::read(folder, request.solutions)?;
    let has_cases = request.job != Job::Reading && beside.has_cases();
    let has_inputs = request.job != Job::Judging
        && ["input", "gen"].iter().any(|role| beside.has(role))
        || request.job != Job::Judging && marked.is_none() && beside.has("statement")
        || request.job == Job::Reading && marked.is_none() && beside.has("validator");
    let holder = marked.as_ref().filter(|marked| {
        OWN_FOLDERS.iter().any(|name| files::is_inside(folder, &marked.join(name)))
    });
    match holder {
        Some(marked) if has_cases => Err(several([marked.clone(), own])),
        None if has_cases || has_inputs => Ok(Some(own)),
        _ => Ok(marked),
    }
}

/// The folders below `given` that hold a source, or that lie above one.
fn folders_of_sources(given: &Path) -> BTreeSet<PathBuf> {
    let sources = sources_in(given);
    let above = sources.iter().flat_map(|path| path.ancestors().skip(1));
    above
        .filter(|folder| folder.starts_with(given) && *folder != given)
        .map(Path::to_owned)
        .collect()
}

/// `given` if it is a file, or else the sources below it.
pub fn sources_in(given: &Path) -> Vec<PathBuf> {
    let is_searched = |entry: &DirEntry| {
        let holds_cases =
            CASE_FOLDERS.iter().chain(&OWN_FOLDERS[3..]).any(|name| entry.file_name() == *name);
        entry.depth() == 0
            || !(files::is_hidden(entry) || files::is_build_folder(entry) || holds_cases)
    };
    let entries = WalkDir::new(given).into_iter().filter_entry(is_searched).flatten();
    let paths = entries.map(DirEntry::into_path);
    paths.filter(|path| !path.is_dir() && (path == given || entry::is_source(path))).collect()
}

/// The problem that cases belong to: by their manifest, as its zip, or by where they lie.
fn owner(cases: &Path, cache: &Cache) -> Option<PathBuf> {
    let folder = unzip::unpacked(cases, cache).ok()?;
    let manifest = files::normalised(&folder)
        .ancestors()
        .take(3)
        .find_map(|above| Manifest::read_if_ours(above).ok()?);
    match manifest {
        Some(manifest) if manifest.problem == rectangle::NAME => Some(BUILT_IN.into()),
        _ if unzip::is_zip(cases) && Layout::of(&folder).is_some() => Some(cases.to_owned()),
        _ => problem_around(cases),
    }
}
