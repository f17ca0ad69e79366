//! Writes a corpus so that a failure at any point leaves the old one or the new one.
//!
//! Cases are made in a hidden folder, whose own manifest is written last. Only then are files
//! moved into place. While that manifest exists the corpus refuses to open, and the next run
//! finishes the move.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result};
use itertools::Itertools;

use super::Filter;
use super::manifest::{FILE_NAME, Manifest, VERSION, is_as_promised};
use super::pipeline::{Caching, Pipeline};
use super::planned::{Progress, make_all};
use super::wanted::Wanted;
use crate::engine::Engine;
use crate::error::usage;
use crate::problem::{CasePlan, Problem};
use crate::remarks::list_any;
use crate::store::{files, json, output};
use crate::text::escape;

/// Where `generate` writes unless it is told otherwise.
pub const USUAL_FOLDER: &str = "corpus";
const STAGING: &str = ".hardcase-staging";

pub fn is_half_written(folder: &Path) -> bool {
    folder.join(STAGING).join(FILE_NAME).exists()
}

/// Writes the corpus into a folder of the user's, touching only files that an earlier run wrote.
/// If the reference fails on a few of a spec's cases, it writes the rest and returns that failure too.
pub fn generate(
    engine: &Engine,
    problem: &Problem,
    seed: u64,
    filter: &Filter,
    folder: &Path,
    progress: Progress,
) -> Result<(Manifest, Option<Error>)> {
    let wanted = Wanted::new(problem, seed, filter)?;
    let is_new = !folder.exists();
    files::create_folder(folder)?;
    let lock = File::open(folder).with_context(files::cannot_write(folder))?;
    // Some network file systems have no locks; one run at a time is then up to the user.
    let _ = lock.lock();
    if is_half_written(folder) {
        commit(folder)?;
    }
    let staging = folder.join(STAGING);
    files::remove_tree(&staging).with_context(files::cannot_write(&staging))?;

    let old = Manifest::read_if_ours(folder)?;
    refuse_to_overwrite(folder, old.as_ref(), problem)?;
    let pipeline = Pipeline::new(problem, seed, Caching::Programs);
    let made = make_all(engine, &pipeline, &wanted.plans, progress, |_, listed, data| {
        let [(input, _), (answer, _)] = listed.files(&staging);
        files::create_folder(files::parent(&input))?;
        data.input.write_to(&input)?;
        data.answer.write_to(&answer)
    });
    let staged = made.and_then(|made| {
        // A selection must be whole, and a corpus that is complete is worth more than one that is not.
        let is_kept = old.as_ref().is_some_and(|old| old.shortfall.is_none());
        let may_lack = wanted.promised.is_empty() && !is_kept;
        let lack = list_any(made.unanswered.iter(), 5).filter(|_| may_lack).map(|names| {
            format!(
                "the corpus is not complete, since the reference fails on {names}\n\
                 correct the reference, or add the rule that the spec lacks"
            )
        });
        let fault = match made.reference_fault {
            Some(fault) if lack.is_none() => return Err(fault),
            fault => fault,
        };
        let mut cases = Vec::from_iter(made.cases.into_iter().map(|one| one.0));
        let new = Manifest {
            version: VERSION,
            problem: problem.name.clone(),
            seed,
            generator_edition: problem.generator_edition,
            shortfall: lack.or(made.shortfall),
            unanswered: made.unanswered,
            cases_left_out: wanted.narrow(&mut cases, |case| case)?,
            cases,
        };
        // Again, in case a file has appeared meanwhile.
        refuse_to_overwrite(folder, old.as_ref(), problem)?;
        output::write_whole(&staging.join(FILE_NAME), |out| json::write(out, &new))?;
        Ok((new, fault))
    });
    if staged.is_ok() {
        commit(folder)?;
    } else {
        // The failure itself is the thing to report.
        let _ = files::remove_tree(&staging);
        if is_new {
            let _ = fs::remove_dir(folder);
        }
    }
    staged
}

fn has_hash(path: &Path, promised: &str) -> bool {
    !path.is_symlink() && is_as_promised(path, promised).unwrap_or(false)
}

fn refuse_to_overwrite(folder: &Path, old: Option<&Manifest>, problem: &Problem) -> Result<()> {
    let old_cases = old.iter().flat_map(|old| &old.cases);
    let written: HashMap<PathBuf, &str> = old_cases.flat_map(|one| one.files(folder)).collect();
    let is_taken = |path: &Path| path.symlink_metadata().is_ok();
    let mut foreign = Vec::new();
    let paths = |name: String| ["in", "out"].map(|kind| folder.join(format!("{name}.{kind}")));
    for path in problem.cases.iter().flat_map(CasePlan::names).flat_map(paths) {
        let is_ours = || written.get(&path).is_some_and(|old_hash| has_hash(&path, old_hash));
        if is_taken(&path) && !is_ours() {
            foreign.push(path);
        } else {
            foreign.extend(files::file_in_the_way(files::parent(&path)).map(PathBuf::from));
        }
    }
    foreign.extend(Some(folder.join(FILE_NAME)).filter(|path| old.is_none() && is_taken(path)));
    let names = foreign.iter().dedup().map(|path| escape::path(path));
    let Some(names) = list_any(names, 3) else { return Ok(()) };
    Err(usage!(
        "refusing to overwrite {names}, which hardcase did not write or which has changed since; \
         move such files away, or choose another --out"
    ))
}

/// Moves the staged corpus into place. It is safe to repeat after an interruption.
fn commit(folder: &Path) -> Result<()> {
    let staging = folder.join(STAGING);
    let new = Manifest::read_if_ours(&staging)?.context("the staged manifest has gone")?;
    let kept: HashSet<&str> = new.cases.iter().map(|case| case.name.as_str()).collect();
    let old = Manifest::read_if_ours(folder)?.map(|old| old.cases).unwrap_or_default();
    for stale in old.iter().filter(|case| !kept.contains(case.name.as_str())) {
        let both = stale.files(folder);
        // A pair that the user has edited is theirs now.
        if both.iter().all(|(path, promised)| !path.exists() || has_hash(path, promised)) {
            for (path, _) in both.iter().filter(|(path, _)| path.exists()) {
                fs::remove_file(path).with_context(files::cannot_write(path))?;
            }
            let _ = fs::remove_dir(files::parent(&both[0].0));
        }
    }
    // The manifest moves last.
    let cases = new.cases.iter().flat_map(|case| case.files(Path::new("")));
    for name in cases.map(|(name, _)| name).chain([PathBuf::from(FILE_NAME)]) {
        let (source, target) = (staging.join(&name), folder.join(&name));
        if source.exists() {
            files::create_folder(files::parent(&target))?;
            files::rename(&source, &target)?;
        }
    }
    files::remove_tree(&staging).with_context(files::cannot_write(&staging))
}
