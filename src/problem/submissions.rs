//! The solutions that come with a problem.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::expectation::Expectation;
use crate::store::files;

pub struct Submissions {
    pub known: Known,
    /// Whether a contest system would give one of them its expected verdict too.
    pub is_portable: fn(&Path) -> bool,
    /// They come with hardcase, whose own checks cover them. So `verify` stops each at its first
    /// failure, and `export` does not time them.
    pub are_vetted: bool,
    /// The package's own tools look only at the first failure of each.
    pub first_failure_suffices: bool,
    pub scores: Vec<ExpectedScore>,
}

#[derive(Clone)]
pub struct ExpectedScore {
    pub path: PathBuf,
    /// A glob for groups, as in `secret/*`. Without one, it is the total.
    pub group: Option<String>,
    pub range: RangeInclusive<f64>,
}

pub enum Known {
    /// In subfolders that are named for the expected verdicts.
    Folder(PathBuf),
    Embedded(&'static include_dir::Dir<'static>),
    Listed(Vec<Submission>),
}

pub struct Submission {
    /// A file, or a folder that is one program.
    pub path: PathBuf,
    pub expectation: Expectation,
    /// What else its package demands of it.
    pub clauses: Vec<Clause>,
    /// Globs for the cases from whose times a limit that is not stated is derived.
    pub timed_on: Vec<String>,
}

#[derive(Clone)]
pub struct Clause {
    /// A glob for the names of the cases that it concerns, or of their groups.
    pub cases: String,
    pub expectation: Expectation,
    /// What the checker must say on one of them.
    pub message: Option<String>,
}

impl Default for Submissions {
    fn default() -> Self {
        Self {
            known: Known::Listed(Vec::new()),
            is_portable: |_| true,
            are_vetted: false,
            first_failure_suffices: false,
            scores: Vec::new(),
        }
    }
}

impl Submissions {
    pub fn listed(&self) -> &[Submission] {
        if let Known::Listed(all) = &self.known { all } else { &[] }
    }

    pub fn at(&self, path: &Path) -> Option<&Submission> {
        // A link in one folder may lead to a submission in another.
        let by_name = self
            .listed()
            .iter()
            .find(|one| files::normalised(&one.path) == files::normalised(path));
        by_name.or_else(|| self.listed().iter().find(|one| files::is_same(&one.path, path)))
    }

    pub fn has(&self, path: &Path) -> bool {
        matches!(&self.known, Known::Folder(folder) if files::is_inside(path, folder))
            || self.at(path).is_some()
    }

    /// What its package, or else its folder, declares of the solution at `path`.
    pub fn expectation_of(&self, path: &Path) -> Option<Expectation> {
        // The folders above the problem's own solutions declare nothing.
        let whole = files::normalised(path);
        let below = match &self.known {
            Known::Folder(folder) => {
                whole.strip_prefix(files::parent(&files::normalised(folder))).ok()
            }
            _ => None,
        };
        let by_folder = || Expectation::declared_for(below.unwrap_or(&whole));
        let declared = self.at(path).map(|one| one.expectation).or_else(by_folder);
        declared.or_else(|| self.scores_of(path).next().map(|_| Expectation::ANYTHING))
    }

    /// All that the checker is expected to say of some submission.
    pub fn messages(&self) -> Vec<String> {
        self.listed()
            .iter()
            .flat_map(|one| &one.clauses)
            .filter_map(|one| one.message.clone())
            .collect()
    }

    pub fn clauses_of(&self, path: &Path) -> &[Clause] {
        self.at(path).map_or(&[], |one| &one.clauses)
    }

    pub fn scores_of(&self, path: &Path) -> impl Iterator<Item = &ExpectedScore> {
        let path = files::normalised(path);
        self.scores.iter().filter(move |one| files::normalised(&one.path) == path)
    }
}

impl Submission {
    pub fn new(path: PathBuf, expectation: Expectation) -> Self {
        Self { path, expectation, clauses: Vec::new(), timed_on: Vec::new() }
    }
}

/// Only `*` and braces are special, and a space after a comma is free, as in BAPCtools.
pub fn glob_matches(glob: &str, name: &str) -> bool {
    let parts = glob.trim_end_matches('/').split_inclusive([',', '{', '}']);
    let tight = parts.map(|part| part.trim_start().replace(" ,", ",").replace(" }", "}"));
    let escape = |c: char| if "?[]!\\".contains(c) { format!("\\{c}") } else { c.into() };
    fast_glob::glob_match(String::from_iter(tight).chars().map(escape).collect::<String>(), name)
}

/// Whether `glob` matches `name` or a folder above it.
pub fn glob_covers(glob: &str, name: &str) -> bool {
    let ends = name.match_indices('/').map(|(at, _)| at).chain([name.len()]);
    ends.into_iter().any(|end| glob_matches(glob, &name[..end]))
}
