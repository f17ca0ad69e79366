//! What a loader gives.

use super::requested::Requested;
use super::spec::SpecText;
use super::subtasks::Subtasks;
use crate::problem::{Convention, Problem};

/// A problem before flags have changed it. Its spec comes last, since it learns from the rest.
#[derive(Default)]
pub struct Loaded {
    pub problem: Problem,
    pub spec: Option<SpecText>,
    pub subtasks: Subtasks,
    pub requested: Vec<Requested>,
    /// That of the validators and checkers which flags add.
    pub convention: Convention,
    /// Why it cannot be judged until a flag says how to grade.
    pub lacks_grader: Option<String>,
    /// The same, for settings of another tool's that are not read. No file beside them stands in for the flag.
    pub unread_settings: Option<String>,
    /// Why it cannot be judged until a flag names an interactor.
    pub lacks_interactor: Option<String>,
    /// A case that has no answer, and no reference to make one, is left out.
    pub may_lack_answers: bool,
    /// Its keys say how to grade, or where its cases are, so no file beside them does.
    pub names_grader: bool,
    pub names_cases: bool,
    /// The stem that leads the names of its files, in a folder that problems share.
    pub owner: Option<String>,
}

impl From<Problem> for Loaded {
    fn from(problem: Problem) -> Self {
        Self { problem, ..Self::default() }
    }
}
