//! The setter's programs, and the native code that may stand in for them.

use std::io::BufRead;
use std::path::{Path, PathBuf};

use crate::compare::Comparison;
use crate::format::Invalid;
use crate::store::files;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    pub role: Role,
    pub path: PathBuf,
    pub convention: Convention,
    /// Given to it in every run, after those that its convention has.
    pub arguments: Vec<String>,
    /// A checker that rejects by any failure, even one that its convention calls its own.
    pub rejects_by_any_exit: bool,
    /// A checker that gets the output and the answer with no white space at the end of a line or
    /// of the file.
    pub reads_trimmed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Generator,
    Validator,
    Reference,
    Checker,
    Interactor,
    /// A legacy package's grader, which combines scores.
    Scorer,
}

/// How a validator, checker or interactor is called, and what its exit codes mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Convention {
    #[default]
    Testlib,
    Icpc,
    /// A checker prints its share of the points. A validator is called as in testlib.
    Cms,
}

/// What decides whether an output is right.
#[derive(Clone, PartialEq)]
pub enum Grader {
    Compare(Comparison),
    /// Checkers, after an interactor if there is one. All of them must accept.
    Programs(Vec<Program>),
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
    pub fn new(role: Role, path: impl Into<PathBuf>, convention: Convention) -> Self {
        Self {
            role,
            path: path.into(),
            convention,
            arguments: Vec::new(),
            rejects_by_any_exit: false,
            reads_trimmed: false,
        }
    }

    pub fn with_arguments(&self, arguments: Vec<String>) -> Self {
        Self { arguments, ..self.clone() }
    }

    pub fn is_at(&self, path: &Path) -> bool {
        files::is_same(path, &self.path)
    }
}

impl Default for Grader {
    fn default() -> Self {
        Self::Compare(Comparison::TOKENS)
    }
}

impl Grader {
    pub fn interactor(&self) -> Option<&Program> {
        self.programs().first().filter(|program| program.role == Role::Interactor)
    }

    pub fn checkers(&self) -> &[Program] {
        &self.programs()[usize::from(self.interactor().is_some())..]
    }

    pub fn programs(&self) -> &[Program] {
        match self {
            Self::Programs(programs) => programs,
            Self::Compare(_) => &[],
        }
    }
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Generator => "generator",
            Self::Validator => "validator",
            Self::Reference => "reference",
            Self::Checker => "checker",
            Self::Interactor => "interactor",
            Self::Scorer => "grader",
        }
    }
}
