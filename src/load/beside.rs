//! The files that count beside a solution: its cases, its checker, its spec and so on.
//!
//! Where several problems share a folder, a file belongs to the solution whose stem leads its name.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::saved;
use super::statement;
use crate::build::entry;
use crate::corpus::loose_names::side_of;
use crate::corpus::pairs::{self, Found, Pair};
use crate::error::usage;
use crate::remarks::{self, PassedOver};
use crate::store::files;
use crate::text::{escape, words};

pub const COUNTEREXAMPLES: &str = "counterexamples";
pub const CASE_FOLDERS: [&str; 5] = ["test", "tests", "samples", "sample", COUNTEREXAMPLES];
/// The stems of the programs, and last that of the spec.
const ROLES: [&str; 6] = ["checker", "interactor", "validator", "brute", "gen", "input"];
/// The words that lead the names of any problem's cases.
const COMMON_WORDS: [&str; 7] =
    ["sample", "test", "case", "example", "counterexample", "data", "random"];
const SEPARATORS: [char; 5] = ['_', '-', '.', ' ', '/'];

pub struct Beside {
    pub folder: PathBuf,
    /// Each place that has cases, with those.
    pub places: Vec<(PathBuf, Found)>,
    /// What CPH or cargo-compete has saved, each with the stem of its source.
    saved: Vec<(String, PathBuf)>,
    programs: Vec<(&'static str, PathBuf)>,
    /// Those of its solutions, in lower case.
    stems: HashSet<String>,
    /// The stems that some file belongs to.
    owners: BTreeSet<String>,
}

fn lower_stem(path: &Path) -> String {
    files::stem(path).to_lowercase()
}

fn role_of(path: &Path) -> Option<&'static str> {
    let stem = lower_stem(path);
    match &*files::extension(path) {
        "spec" => Some("input"),
        extension
            if statement::EXTENSIONS.contains(&extension)
                && stem.rsplit(SEPARATORS).next() == Some("statement") =>
        {
            Some("statement")
        }
        extension
            if entry::is_source(path) || extension.is_empty() && entry::is_executable(path) =>
        {
            ROLES[..5].iter().copied().find(|role| stem.rsplit(SEPARATORS).next() == Some(role))
        }
        _ => None,
    }
}

impl Beside {
    /// `solutions` may lie elsewhere, or have names that no source has.
    pub fn read(folder: &Path, solutions: &[PathBuf]) -> Result<Self> {
        let (inner, plain): (Vec<_>, Vec<_>) =
            files::entries(folder).into_iter().partition(|path| path.is_dir());
        let name = |path: &PathBuf| files::name(path).to_lowercase();
        let mut places = Vec::new();
        for wanted in CASE_FOLDERS {
            if wanted == COUNTEREXAMPLES {
                let sides = inner.iter().filter(|path| side_of(&name(path)).is_some());
                let own = plain.iter().cloned().chain(
                    sides.flat_map(|side| files::entries(side)).filter(|path| !path.is_dir()),
                );
                places.push((folder.to_owned(), own_pairs(folder, own.collect())?));
            }
            for place in inner.iter().filter(|path| name(path) == wanted) {
                places.push((place.clone(), pairs::find(place)?));
            }
        }
        places.retain(|(_, found)| !found.pairs.is_empty());
        let saved = saved::files_in(folder).into_iter();
        let saved = Vec::from_iter(
            saved.filter_map(|file| Some((lower_stem(&saved::source_of(&file)?), file))),
        );
        let sources = plain.iter().filter(|path| entry::is_source(path) && role_of(path).is_none());
        let named = solutions
            .iter()
            .filter(|one| solutions.len() == 1 && one.is_file() && role_of(one).is_none());
        let stems = sources.chain(named).map(|path| lower_stem(path)).collect();
        let programs =
            plain.iter().filter_map(|path| Some((role_of(path)?, path.clone()))).collect();
        let mut it =
            Self { folder: folder.into(), places, saved, programs, stems, owners: BTreeSet::new() };
        let cases = it
            .places
            .iter()
            .flat_map(|(place, found)| found.pairs.iter().map(|pair| inner_name(place, pair)));
        let names = cases.chain(it.programs.iter().map(|(_, path)| name(path)));
        let owners = names.filter_map(|name| it.lead(&name).map(String::from));
        it.owners = owners.chain(it.saved.iter().map(|(stem, _)| stem.clone())).collect();
        Ok(it)
    }

    /// The longest stem of a solution that leads `name`, as `a` does `a_input0.txt` and `a1.in`.
    fn lead<'n>(&self, name: &'n str) -> Option<&'n str> {
        let ends = name.char_indices().map(|(at, _)| at).rev();
        let (stem, _) = ends.map(|at| name.split_at(at)).find(|(stem, rest)| {
            let is_number = stem.bytes().all(|byte| byte.is_ascii_digit());
            let is_parted = rest.starts_with(SEPARATORS)
                || !stem.ends_with(char::is_numeric)
                    && rest.trim_start_matches(char::is_numeric).starts_with('.');
            // `1.in` is the first case, even beside `1.py`.
            let is_numbering = is_number && stem.len() < 3 && rest.starts_with('.');
            is_parted && !is_numbering && self.stems.contains(*stem) && !is_common(stem)
        })?;
        Some(stem)
    }

    /// The stem under which files belong to `solution`: its own, or `a` for `a_fast.cpp`.
    pub fn owner_of(&self, solution: &Path) -> Option<&str> {
        let stem = lower_stem(solution);
        let ends =
            [stem.len()].into_iter().chain(stem.rmatch_indices(SEPARATORS).map(|(at, _)| at));
        ends.into_iter().find_map(|end| self.owners.get(&stem[..end])).map(String::as_str)
    }

    /// The one stem under which files belong to all of `solutions`.
    pub fn owner_of_all(&self, solutions: &[PathBuf]) -> Result<Option<String>> {
        let mut owners = BTreeSet::from_iter(solutions.iter().map(|one| self.owner_of(one)));
        // CPH's tests are for one file, but another that is named with it is a second try.
        if owners.iter().flatten().all(|owner| self.saved_for(Some(owner)).is_some()) {
            owners.remove(&None);
        }
        if owners.len() > 1 {
            let names =
                words::list(&Vec::from_iter(solutions.iter().map(|one| escape::path(one))), 4);
            return Err(usage!(
                "{names} are for several problems, by the names of the files beside them; name one solution, or add --problems {}",
                escape::shell_word(files::parent(&self.folder.join("_")))
            ));
        }
        Ok(owners.pop_first().flatten().map(String::from))
    }

    pub fn saved_for(&self, owner: Option<&str>) -> Option<&PathBuf> {
        self.saved.iter().find(|(stem, _)| Some(&**stem) == owner).map(|(_, file)| file)
    }

    /// Whether it has cases, besides those that a search has saved.
    pub fn has_cases(&self) -> bool {
        !self.saved.is_empty()
            || self.places.iter().any(|(place, _)| !place.ends_with(COUNTEREXAMPLES))
    }

    pub fn has(&self, role: &str) -> bool {
        self.programs.iter().any(|(its, path)| {
            *its == role
                && (lower_stem(path) == role
                    || self.lead(&files::name(path).to_lowercase()).is_some())
        })
    }

    /// The owner's file for `role`, or else the folder's. A source hides what was built from it.
    pub fn program(&self, role: &str, owner: Option<&str>) -> Result<Option<PathBuf>> {
        let rank = |path: &PathBuf| {
            let is_own = owner.is_some() && self.lead(&files::name(path).to_lowercase()) == owner;
            (is_own || lower_stem(path) == role).then_some((!is_own, path.extension().is_none()))
        };
        let all = self.programs.iter().filter(|(its, _)| *its == role).map(|(_, path)| path);
        let best = all.clone().filter_map(rank).min();
        match Vec::from_iter(all.filter(|path| best.is_some() && rank(path) == best))[..] {
            [one, other, ..] => Err(usage!(
                "both {} and {} have a claim; remove one, or name it with a flag",
                escape::path(one),
                escape::path(other)
            )),
            ref rest => Ok(rest.first().copied().cloned()),
        }
    }

    /// Drops the cases that are for other problems than `owner`'s.
    pub fn keep_cases_of(&mut self, owner: Option<&str>) {
        let digitless = |rest: &str| rest.replace(char::is_numeric, "");
        let mut places = std::mem::take(&mut self.places);
        for (place, Found { pairs, passed_over }) in &mut places {
            let names = pairs.iter().map(|pair| inner_name(place, pair));
            let rest_of = |name: String| Some(digitless(&name[self.lead(&name)?.len()..]));
            let patterns: HashSet<_> =
                names.filter_map(rest_of).filter(|rest| !rest.starts_with('.')).collect();
            pairs.retain(|pair| {
                let name = inner_name(place, pair);
                // `b_input0.txt` beside `a_input0.txt` is for a solution that is yet to be written.
                let is_alike = name.match_indices(SEPARATORS).any(|(at, _)| {
                    patterns.contains(&digitless(&name[at..])) && !is_common(&name[..at])
                });
                let lead = self.lead(&name);
                let is_kept = if lead.is_some() { lead == owner } else { !is_alike };
                if !is_kept && (lead.is_none() || owner.is_none()) {
                    passed_over
                        .push(PassedOver::new(&pair.input, "it is named for another solution"));
                }
                is_kept
            });
            remarks::pass_over(passed_over.drain(..));
        }
        places.retain(|(_, found)| !found.pairs.is_empty());
        self.places = places;
    }
}

fn is_common(stem: &str) -> bool {
    let word = stem.trim_end_matches(char::is_numeric).trim_end_matches(SEPARATORS);
    side_of(word).is_some() || COMMON_WORDS.contains(&word.trim_end_matches('s'))
}

/// The path of a case's input below its place, in lower case and without a folder such as `in/`.
fn inner_name(place: &Path, pair: &Pair) -> String {
    let name =
        pair.input.strip_prefix(place).unwrap_or(&pair.input).to_string_lossy().to_lowercase();
    name.split_once('/')
        .filter(|(first, _)| side_of(first).is_some())
        .map_or(&*name, |(_, rest)| rest)
        .to_owned()
}

/// The cases among a solution's neighbours, most of which are no test data.
fn own_pairs(folder: &Path, paths: Vec<PathBuf>) -> Result<Found> {
    let mut pairs = pairs::pair_up(folder, paths)?.pairs;
    let mut passed_over = Vec::new();
    pairs.retain(|pair| {
        let reason = match pair.answer.as_deref().map(lower_stem).as_deref() {
            None => "it has no answer",
            Some("output" | "out") => "its answer may be a program's own output; --tests takes it",
            Some(_) => return true,
        };
        passed_over.push(PassedOver::new(&pair.input, reason));
        false
    });
    Ok(Found { pairs, passed_over })
}
