//! The parts of a problem that a contest system needs besides its data.

use std::path::Path;

use crate::compare::Comparison;
use crate::run::Source;

pub struct Package<'a> {
    /// LaTeX, without the title.
    pub statement: String,
    pub validator: Option<PackagedProgram<'a>>,
    pub checker: Option<PackagedProgram<'a>>,
    /// How outputs are graded when there is no checker.
    pub comparison: Comparison,
    /// The program that wrote the answers, if it is not among the known solutions.
    pub reference: Option<Source<'a>>,
    /// Whether a known solution would get its declared verdict from a contest system too.
    pub is_portable: fn(&Path) -> bool,
}

pub struct PackagedProgram<'a> {
    pub source: Source<'a>,
    pub convention: Convention,
}

/// How a validator or checker is called, and what its exit codes mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Convention {
    #[default]
    Testlib,
    Icpc,
}
