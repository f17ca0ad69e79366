//! What a problem offers to the rest of the tool. Nothing outside this module knows which it has.

pub mod external;
mod package;
mod picture;
pub mod rectangle;

use std::fmt;
use std::io::BufRead;
use std::path::{Path, PathBuf};

use anyhow::Result;
pub use package::{Convention, Package, PackagedProgram};
pub use picture::{Ink, Picture};

use crate::base::cache::Reuse;
use crate::base::hash::Key;
use crate::compare::{Comparison, Mismatch};
use crate::run::{Limits, Reach, Runner};

pub const DEFAULT_SEED: u64 = 1;
pub const SAMPLE_GROUP: &str = "sample";

pub trait Problem: Sync {
    fn name(&self) -> &str;

    fn limits(&self) -> Limits;

    /// The cases of a corpus, in judging order.
    fn plan(&self) -> Vec<CasePlan>;

    /// Changes whenever something that decides the contents of a corpus does.
    fn fingerprint(&self) -> Result<Key>;

    /// A validated input and its answer.
    fn make(
        &self,
        runner: &mut Runner,
        plan: &CasePlan,
        seed: u64,
        reuse: Reuse,
    ) -> Result<TestData>;

    /// What `stress` draws from, in a repeating order. Each is named `group/family`.
    fn trial_families(&self) -> Vec<String>;

    /// Like [`make`](Self::make), for a case that is in no corpus.
    fn trial(
        &self,
        runner: &mut Runner,
        family: &str,
        seed: u64,
        number: usize,
    ) -> Result<TestData>;

    /// Checks an input byte for byte.
    fn validate(&self, runner: &mut Runner, input: &[u8]) -> Result<Result<(), Invalid>>;

    /// An input as a person saved it, in the layout that programs are promised.
    fn tidy(&self, saved: &[u8]) -> Result<Vec<u8>, Invalid>;

    /// Checks an input as a person saved it, as far as the problem can.
    fn vet(&self, _runner: &mut Runner, saved: &[u8]) -> Result<Result<(), Invalid>> {
        Ok(self.tidy(saved).map(drop))
    }

    /// The reference's answer to an input as a person saved it.
    fn answer(&self, runner: &mut Runner, saved: &[u8]) -> Result<Result<Vec<u8>, Invalid>>;

    /// What is wrong with an output, if anything.
    fn grade(&self, runner: &mut Runner, files: &Attempt) -> Result<Option<Mismatch>>;

    /// A folder of solutions, each in a subfolder named for its verdict.
    fn known_solutions(&self) -> Result<Option<PathBuf>>;

    /// Whether `path` is a generator, a validator or a checker, and so no solution.
    fn is_tool(&self, _path: &Path) -> bool {
        false
    }

    /// The headers and modules that `solution` may use. Only the setter's own get any.
    fn reach_of(&self, _solution: &Path) -> Reach<'_> {
        Reach::ALONE
    }

    fn package(&self) -> Result<Package<'_>>;

    /// Present only for a problem whose inputs the tool understands.
    fn structure(&self) -> Option<&dyn Structure> {
        None
    }
}

/// What can be done with an input by knowing what it means.
pub trait Structure: Sync {
    /// The answer by the named method, after the working if `explain` is set.
    fn solve(
        &self,
        saved: &mut dyn BufRead,
        method: Option<&str>,
        explain: bool,
    ) -> Result<Vec<u8>, Invalid>;

    /// Whether `saved`, valid or not, was plainly meant as one of this problem's inputs.
    fn recognises(&self, saved: &[u8]) -> bool;

    /// The answer by a method that shares no code with the reference.
    fn second_answer(&self, input: &[u8]) -> Result<Vec<u8>, Invalid>;

    /// Each extreme of the constraints, and whether `input` reaches it.
    fn extremes(&self, input: &[u8]) -> Result<Vec<(String, bool)>, Invalid>;

    /// The manifest that the default seed must give.
    fn released_manifest(&self) -> &'static [u8];

    /// Draws an input in at most `rows` by `columns` cells.
    fn picture(&self, saved: &[u8], rows: usize, columns: usize) -> Result<Picture, Invalid>;

    /// Offers ever simpler inputs to `still_fails`, building on each that it accepts.
    fn reduce(
        &self,
        input: &[u8],
        still_fails: &mut dyn FnMut(TestData) -> Result<bool>,
    ) -> Result<()>;
}

#[derive(Clone, Debug)]
pub struct CasePlan {
    /// `group/family-NN`.
    pub name: String,
    pub purpose: String,
    /// The problem's own number for the family.
    family: usize,
    index: usize,
}

impl CasePlan {
    fn numbered(family_name: &str, purpose: &str, family: usize, index: usize) -> Self {
        let name = format!("{family_name}-{:02}", index + 1);
        Self { name, purpose: purpose.to_owned(), family, index }
    }
}

#[derive(Clone)]
pub struct TestData {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
}

/// A program's output, with what it should be judged against.
pub struct Attempt<'a> {
    pub input: &'a Path,
    pub answer: &'a Path,
    pub output: &'a Path,
    /// Replaces the problem's own way to grade.
    pub comparison: Option<Comparison>,
}

/// Why an input is not one of the problem's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Invalid {
    /// Line and column, from 1.
    pub place: Option<(usize, usize)>,
    pub message: String,
}

impl Invalid {
    pub fn in_file(&self, name: &str) -> String {
        format!("{name}{} {self}", if self.place.is_some() { ',' } else { ':' })
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((line, column)) = self.place {
            write!(out, "line {line}, column {column}: ")?;
        }
        out.write_str(&self.message)
    }
}

/// A case's randomness depends on its own name alone, so a new family changes no other case.
fn case_seed(seed: u64, family: &str, index: usize) -> [u8; 32] {
    Key::default().with(seed.to_le_bytes()).with(family).with((index as u64).to_le_bytes()).bytes()
}
