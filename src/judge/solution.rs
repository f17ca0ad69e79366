//! One thing to judge.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use crate::build::{Language, is_native_executable};
use crate::error::usage;
use crate::problem::{Expectation, Problem};
use crate::store::files;
use crate::text::{decode, escape};

#[derive(Clone)]
pub struct Solution {
    /// Its name in reports. Not escaped.
    pub label: String,
    pub origin: Origin,
}

#[derive(Clone)]
pub enum Origin {
    File { path: PathBuf, language: Option<Arc<Language>> },
    Command(Vec<OsString>),
}

impl Solution {
    /// The problem's reference, unless it is among `listed`.
    pub fn unlisted_reference(problem: &Problem, listed: &[Self]) -> Option<Self> {
        let reference = problem.reference_program()?;
        let is_listed = listed.iter().filter_map(Self::path).any(|path| reference.is_at(path));
        (!is_listed).then(|| Self::file(&reference.path, None))
    }

    pub fn is_declared_accepted(&self, problem: &Problem) -> bool {
        self.path()
            .and_then(|path| problem.submissions.expectation_of(path))
            .is_some_and(|one| one.is_accepted())
    }

    pub fn file(path: &Path, language: Option<&Arc<Language>>) -> Self {
        let label = escape::spell_invalid(path.as_os_str().as_bytes());
        Self { label, origin: Origin::File { path: path.to_owned(), language: language.cloned() } }
    }

    pub fn command(words: &[OsString]) -> Self {
        Self { label: escape::shell_line(words), origin: Origin::Command(words.to_vec()) }
    }

    pub fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::File { path, .. } => Some(path),
            Origin::Command(_) => None,
        }
    }

    /// Its source, or nothing if it is an executable or a command line.
    pub fn text(&self) -> String {
        let bytes = self.path().and_then(|path| files::read(path, files::MAX_SOURCE_BYTES).ok());
        bytes
            .filter(|bytes| !is_native_executable(bytes))
            .map(|bytes| decode::text(&bytes))
            .unwrap_or_default()
    }

    pub fn name(&self) -> String {
        escape::inert(&self.label)
    }
}

/// What each solution's package or folder declares.
pub fn expectations(problem: &Problem, solutions: &[Solution]) -> Result<Vec<Expectation>> {
    let declared = |solution: &Solution| {
        solution.path().and_then(|path| problem.submissions.expectation_of(path)).ok_or_else(|| {
            let folders = Expectation::ALL.map(|one| one.folder).join(", ");
            usage!(
                "{} is in no folder that names a verdict; move it to one of {folders}",
                solution.name()
            )
        })
    };
    solutions.iter().map(declared).collect()
}
