//! A case as it is planned, before its files are made.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::derived::{Derived, Filing};
use super::family::Family;
use super::tool::{Grader, Program};
use crate::format::InputFormat;
use crate::store::Data;

/// The folders in which searches save what they find.
pub const FOUND_GROUPS: [&str; 2] = ["hardened", "counterexamples"];

#[derive(Clone)]
pub struct CasePlan {
    /// `group/name`.
    pub name: String,
    pub purpose: String,
    pub source: CaseSource,
    pub rules: Arc<CaseRules>,
    /// The SHA-256 that its package promises for the input and for the answer.
    pub published: Option<[String; 2]>,
}

#[derive(Clone)]
pub enum CaseSource {
    /// A package's own data. As in a contest, it is judged as it is; only `verify` questions it.
    Official {
        input: PathBuf,
        answer: PathBuf,
    },
    /// Files that a person saved. They are validated, and an answer is checked against the reference.
    Stored {
        input: PathBuf,
        answer: Option<PathBuf>,
    },
    /// As `Stored`, from within another file.
    Text {
        input: String,
        answer: Option<String>,
    },
    /// The output of one command: the first of `files` that it writes, or else what it prints.
    Command {
        generator: Program,
        files: Vec<String>,
        answer: Option<PathBuf>,
    },
    Generated {
        family: Arc<Family>,
        index: usize,
    },
}

/// How one case differs from the rest of its problem.
#[derive(Clone, Default)]
pub struct CaseRules {
    /// The subtask of a hardcase.toml whose rules these are.
    pub group: Option<String>,
    /// The input format with its group's added rules.
    pub format: Option<Arc<dyn InputFormat>>,
    pub validators: Option<Vec<Program>>,
    pub grader: Option<Grader>,
    /// For the solution.
    pub arguments: Vec<String>,
    /// What is copied into the solution's working folder, each with its name there.
    pub files: Vec<(PathBuf, PathBuf)>,
}

impl CasePlan {
    pub fn new(name: String, purpose: impl Into<String>, source: CaseSource) -> Self {
        Self { name, purpose: purpose.into(), source, rules: Arc::default(), published: None }
    }

    /// Its generator and its index there, if it follows from a spec.
    pub fn derived(&self) -> Option<(&Derived, usize)> {
        let CaseSource::Generated { family, index } = &self.source else { return None };
        Some((family.derived()?, *index))
    }

    pub fn is_derived(&self) -> bool {
        self.derived().is_some()
    }

    pub fn name_as(&self, filing: Filing) -> Option<String> {
        self.derived().and_then(|(derived, index)| derived.name(index, filing))
    }

    /// Every name under which it may be filed, its own first.
    pub fn names(&self) -> impl Iterator<Item = String> {
        let others =
            [Filing::Other, Filing::Grown, Filing::Partial].map(|filing| self.name_as(filing));
        [self.name.clone()].into_iter().chain(others.into_iter().flatten())
    }

    /// A guess at its input's size before it is made, for putting cases in order.
    pub fn expected_bytes(&self) -> u64 {
        match &self.source {
            CaseSource::Official { input, .. } | CaseSource::Stored { input, .. } => {
                input.metadata().map_or(0, |file| file.len())
            }
            CaseSource::Generated { family, .. }
                if family.derived().is_some() && !family.is_large() =>
            {
                0
            }
            CaseSource::Text { .. } => 0,
            _ => u64::MAX,
        }
    }

    /// The file that its input was saved in, if it was.
    pub fn saved_input(&self) -> Option<&Path> {
        match &self.source {
            CaseSource::Official { input, .. } | CaseSource::Stored { input, .. } => Some(input),
            _ => None,
        }
    }

    /// Its input and any answer, if they were saved.
    pub fn saved_files(&self) -> Option<(Data, Option<Data>)> {
        let text = |text: &String| Data::Bytes(text.clone().into());
        match &self.source {
            CaseSource::Official { input, answer } => {
                Some((Data::file(input), Some(Data::file(answer))))
            }
            CaseSource::Stored { input, answer } => {
                Some((Data::file(input), answer.as_ref().map(Data::file)))
            }
            CaseSource::Text { input, answer } => Some((text(input), answer.as_ref().map(text))),
            _ => None,
        }
    }

    pub fn is_official(&self) -> bool {
        matches!(self.source, CaseSource::Official { .. })
    }

    /// Whether the setter asked for this very case, so that no selection leaves it out.
    pub fn is_own(&self) -> bool {
        !self.is_derived() && self.generator().is_none() && !self.is_found()
    }

    /// Whether `harden` or `stress` found it.
    pub fn is_found(&self) -> bool {
        let group = self.name.split('/').next();
        self.saved_input().is_some() && FOUND_GROUPS.iter().any(|found| group == Some(found))
    }

    pub fn generator(&self) -> Option<&Program> {
        match &self.source {
            CaseSource::Command { generator, .. } => Some(generator),
            CaseSource::Generated { family, .. } => family.program(),
            _ => None,
        }
    }
}

/// An input or an output with which a package tests its own validators.
pub struct Example {
    pub name: String,
    pub input: PathBuf,
    /// An answer and an output, if it is the output that is tested.
    pub attempt: Option<[PathBuf; 2]>,
    pub is_valid: bool,
    pub rules: Arc<CaseRules>,
}
