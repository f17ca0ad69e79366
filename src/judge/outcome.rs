//! One run of one solution.

use std::borrow::Cow;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::compare::Diff;
use crate::problem::{Credit, Verdict};
use crate::run::Line;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Outcome {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    pub was_retimed: bool,
    /// It was stopped, so it would have used more.
    pub is_cut_off: bool,
    /// It comes from an earlier `check`.
    pub is_reused: bool,
    /// The checker's score, if it gave one.
    pub credit: Option<Credit>,
    /// Which of the messages that the package expects its checker wrote, if that ruled.
    pub messages: Option<Vec<String>>,
    pub failure: Option<Box<Failure>>,
}

/// All text is escaped already.
#[derive(Clone, Serialize, Deserialize)]
pub struct Failure {
    pub verdict: Verdict,
    pub message: String,
    pub cause: Option<Cow<'static, str>>,
    pub diff: Option<Diff>,
    /// The end of its conversation with the interactor.
    pub transcript: Vec<Line>,
    pub stderr: Vec<String>,
}

/// By position in the corpus. A case that was not run has none.
pub type Outcomes = std::collections::BTreeMap<usize, Outcome>;

impl Outcome {
    pub fn verdict(&self) -> Verdict {
        self.failure.as_ref().map_or(Verdict::Accepted, |failure| failure.verdict)
    }
}

impl Failure {
    pub fn new(verdict: Verdict, message: String) -> Self {
        Self {
            verdict,
            message,
            cause: None,
            diff: None,
            transcript: Vec::new(),
            stderr: Vec::new(),
        }
    }
}
