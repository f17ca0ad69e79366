//! The setter's programs, and the native code that may stand in for them.

use std::io::BufRead;
use std::path::{Path, PathBuf};

use super::format::Invalid;
use crate::compare::Comparison;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    pub role: Role,
    pub path: PathBuf,
    pub convention: Convention,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Generator,
    Validator,
    Reference,
    Checker,
}

/// How a validator or checker is called, and what its exit codes mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Convention {
    #[default]
    Testlib,
    Icpc,
}

/// What decides whether an output is right.
#[derive(Clone)]
pub enum Grader {
    Compare(Comparison),
    Checker(Program),
}

/// What writes the answers.
pub enum Reference {
    Program(Program),
    Native(NativeReference),
}

/// Reads an input as a person saved it, and returns the text to print.
pub type Solver = Box<dyn Fn(&mut dyn BufRead) -> Result<Vec<u8>, Invalid> + Send + Sync>;

pub struct NativeReference {
    /// Changes whenever the answers do, since it keys them in the cache.
    pub version: String,
    /// The ways to solve, by name. The first writes the answers, and `verify` holds them to the
    /// second, which shares no code with it.
    pub methods: Vec<(&'static str, Solver)>,
    /// Shows the working, for `solve --explain`.
    pub explain: Solver,
}

impl Program {
    pub fn is_at(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| self.path.canonicalize().is_ok_and(|own| own == real))
    }
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Generator => "generator",
            Self::Validator => "validator",
            Self::Reference => "reference",
            Self::Checker => "checker",
        }
    }
}
