//! What judging found. Every report is made from these.

use std::time::Duration;

use super::baseline::Change;
use super::{Solution, Verdict};
use crate::compare::Diff;
use crate::corpus::Case;
use crate::run::Limits;

pub struct Results<'a> {
    pub cases: &'a [Case],
    pub solutions: Vec<SolutionResult<'a>>,
    /// What ended the run early: Ctrl-C, or a fault that would spoil every later verdict.
    pub stopped_by: Option<anyhow::Error>,
}

pub struct SolutionResult<'a> {
    pub solution: &'a Solution<'a>,
    pub status: Status,
    /// How it ran; `None` if it never did.
    pub setup: Option<Setup>,
    /// For the first cases of the corpus, in order and without gaps.
    pub outcomes: Vec<Outcome>,
    /// The verdict that its folder declares, if that is what counts.
    pub expected: Option<Verdict>,
    /// How it compares with a baseline, if that is what counts.
    pub change: Option<Change>,
}

pub struct Setup {
    pub language: Option<String>,
    pub limits: Limits,
    pub is_confined: bool,
}

pub enum Status {
    Finished,
    /// The run ended before this solution did.
    Unfinished,
    /// The compiler's message, escaped.
    CompileError(Vec<String>),
    /// The judge could not do its job, which is no verdict.
    Error(String),
}

/// One run of one solution.
#[derive(Clone)]
pub struct Outcome {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    pub was_retimed: bool,
    pub failure: Option<Box<Failure>>,
}

/// All text is escaped already.
#[derive(Clone)]
pub struct Failure {
    pub verdict: Verdict,
    pub message: String,
    pub cause: Option<&'static str>,
    pub diff: Option<Diff>,
    pub stderr: Vec<String>,
}

impl Results<'_> {
    /// From now on a solution fails by getting any verdict but its own in `verdicts`.
    pub fn expect(&mut self, verdicts: Vec<Verdict>) {
        for (result, verdict) in self.solutions.iter_mut().zip(verdicts) {
            result.expected = Some(verdict);
        }
    }
}

impl Outcome {
    pub fn verdict(&self) -> Verdict {
        self.failure.as_ref().map_or(Verdict::Accepted, |failure| failure.verdict)
    }
}

impl SolutionResult<'_> {
    /// That of its first failing case. Without one, only a finished solution is accepted.
    pub fn verdict(&self) -> Option<Verdict> {
        match (&self.status, self.failures().next()) {
            (Status::Error(_), _) | (Status::Unfinished, None) => None,
            (Status::CompileError(_), _) => Some(Verdict::CompileError),
            (_, Some((_, failure))) => Some(failure.verdict),
            (Status::Finished, None) => Some(Verdict::Accepted),
        }
    }

    /// Each with its position in the corpus.
    pub fn failures(&self) -> impl Iterator<Item = (usize, &Failure)> {
        let outcomes = self.outcomes.iter().enumerate();
        outcomes.filter_map(|(position, outcome)| Some((position, outcome.failure.as_deref()?)))
    }

    /// The failures that make the run fail.
    pub fn offences(&self) -> impl Iterator<Item = (usize, &Failure)> {
        let is_failed = self.is_failed();
        self.failures().filter(move |(position, _)| {
            is_failed
                && self.change.as_ref().is_none_or(|one| one.worse.binary_search(position).is_ok())
        })
    }

    /// Whether it makes the run fail, by whichever standard was asked for.
    pub fn is_failed(&self) -> bool {
        match &self.change {
            Some(change) => change.is_worse,
            None => {
                self.verdict().is_some_and(|got| got != self.expected.unwrap_or(Verdict::Accepted))
            }
        }
    }

    pub fn error(&self) -> Option<&str> {
        match &self.status {
            Status::Error(message) => Some(message),
            _ => None,
        }
    }

    pub fn passed_count(&self) -> usize {
        self.outcomes.len() - self.failures().count()
    }

    pub fn slowest(&self) -> Option<Duration> {
        self.outcomes.iter().map(|outcome| outcome.cpu).max()
    }

    pub fn peak_memory(&self) -> Option<u64> {
        self.outcomes.iter().map(|outcome| outcome.memory).max()
    }
}
