//! What judging found. Every report is made from these.

use std::collections::BTreeMap;
use std::time::Duration;

use super::clauses;
use super::outcome::{Failure, Outcomes};
use super::preview::Preview;
use super::score::Score;
use super::solution::Solution;
use crate::corpus::Case;
use crate::problem::{Expectation, Submissions, Verdict};
use crate::run::Limits;

#[derive(Default)]
pub struct Results {
    pub problem: String,
    pub seed: Option<u64>,
    pub cases: Vec<Case>,
    /// Of the cases that some solution fails, by position.
    pub previews: BTreeMap<usize, Preview>,
    /// Whether `shrink` works on these cases.
    pub can_shrink: bool,
    pub is_scored: bool,
    pub solutions: Vec<SolutionResult>,
    /// How many more cases there are, which the user chose to leave out.
    pub left_out: usize,
    /// Each case's [`digest`](Case::digest), if a report or a baseline needs them.
    pub digests: Vec<String>,
    /// What ended the run early: Ctrl-C, or a fault that would spoil every later verdict.
    pub stopped_by: Option<String>,
}

pub struct SolutionResult {
    pub solution: Solution,
    pub status: Status,
    /// How it ran; `None` if it never did.
    pub setup: Option<Setup>,
    pub outcomes: Outcomes,
    pub score: Option<Score>,
    /// How it departs from a score, or a rule for some cases, that is declared for it.
    /// It completes "the solution ...".
    pub departure: Option<String>,
    /// With `--expect` and in `verify`, what its folder declares.
    pub expected: Option<Expected>,
    /// With `--baseline`, how it compares.
    pub change: Option<Change>,
}

/// How a result differs from a baseline. The lists hold positions in the corpus, in order.
#[derive(Default)]
pub struct Change {
    pub is_worse: bool,
    /// The baseline has no result for this solution.
    pub is_new: bool,
    pub earlier_verdict: Option<Verdict>,
    pub earlier_score: Option<f64>,
    pub worse: Vec<usize>,
    pub fixed: Vec<usize>,
    pub new_cases: Vec<usize>,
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

/// What a solution is held to, in place of AC.
#[derive(Clone, Copy)]
pub struct Expected {
    pub verdicts: Expectation,
    /// Whether it is also enough that the first failure is the verdict that the folder names.
    pub first_failure_suffices: bool,
    /// A score is declared too, so it need not be the best.
    pub has_score: bool,
}

impl Results {
    /// For a problem that could not be opened.
    pub fn unjudged(problem: String, solutions: &[Solution]) -> Self {
        Self {
            problem,
            solutions: solutions.iter().map(SolutionResult::unfinished).collect(),
            ..Self::default()
        }
    }

    pub fn reused_count(&self) -> usize {
        let outcomes = self.solutions.iter().flat_map(|result| result.outcomes.values());
        outcomes.filter(|outcome| outcome.is_reused).count()
    }

    /// Gives the reason to each solution that was not judged to its end, or else to the whole run.
    pub fn give_up(&mut self, why: &str) {
        self.stopped_by = Some(why.to_owned());
        for result in
            self.solutions.iter_mut().filter(|one| matches!(one.status, Status::Unfinished))
        {
            (result.status, self.stopped_by) = (Status::Error(why.to_owned()), None);
        }
    }

    pub fn expect(
        &mut self,
        known: &Submissions,
        expectations: &[Expectation],
        first_failure_suffices: bool,
    ) {
        for (result, &verdicts) in self.solutions.iter_mut().zip(expectations) {
            let Some(path) = result.solution.path() else { continue };
            let has_score = known.scores_of(path).next().is_some();
            result.expected = Some(Expected { verdicts, first_failure_suffices, has_score });
            let score = result.score.as_ref();
            result.departure = known.scores_of(path).find_map(|one| score?.departure_from(one));
            if result.verdict().is_some() && !result.is_failed() {
                let mut all = known.clauses_of(path).iter();
                result.departure =
                    all.find_map(|one| clauses::breach(one, &result.outcomes, &self.cases));
            }
        }
    }
}

impl SolutionResult {
    pub(super) fn unfinished(solution: &Solution) -> Self {
        Self {
            solution: solution.clone(),
            status: Status::Unfinished,
            setup: None,
            outcomes: Outcomes::new(),
            score: None,
            departure: None,
            expected: None,
            change: None,
        }
    }

    /// The verdict of its first failing case. Without one, only a finished solution is accepted.
    pub fn verdict(&self) -> Option<Verdict> {
        match (&self.status, self.failures().next()) {
            (Status::Error(_), _) | (Status::Unfinished, None) => None,
            (Status::CompileError(_), _) => Some(Verdict::CompileError),
            (_, Some((_, failure))) => Some(failure.verdict),
            (Status::Finished, None) => Some(Verdict::Accepted),
        }
    }

    /// The failures, each with its position in the corpus.
    pub fn failures(&self) -> impl Iterator<Item = (usize, &Failure)> + Clone {
        self.outcomes
            .iter()
            .filter_map(|(&position, outcome)| Some((position, outcome.failure.as_deref()?)))
    }

    /// The failures that make the run fail.
    pub fn counted_failures(&self) -> impl Iterator<Item = (usize, &Failure)> {
        let is_failed = self.is_failed();
        self.failures().filter(move |(position, _)| {
            is_failed
                && self.change.as_ref().is_none_or(|one| one.worse.binary_search(position).is_ok())
        })
    }

    /// Whether it makes the run fail, by whichever standard was asked for.
    pub fn is_failed(&self) -> bool {
        let Some(first) = self.verdict() else {
            return self.change.as_ref().is_some_and(|change| change.is_worse);
        };
        match (&self.change, self.expected) {
            (Some(change), _) => change.is_worse,
            (None, Some(expected)) => self.departure.is_some() || !self.meets(expected, first),
            (None, None) => first != Verdict::Accepted || self.is_short(),
        }
    }

    /// Whether its score is known to be below the best.
    pub fn is_short(&self) -> bool {
        self.score.as_ref().is_some_and(Score::is_short)
    }

    fn meets(
        &self,
        Expected { verdicts, first_failure_suffices, has_score }: Expected,
        first: Verdict,
    ) -> bool {
        let mark =
            self.score.as_ref().and_then(|score| Some((score.total.mark?, score.total.most)));
        if has_score && first == Verdict::Accepted && !verdicts.is_wrong() {
            return true;
        }
        // Points that are lost without a failure count as a wrong answer.
        let first = if first == Verdict::Accepted && self.is_short() {
            Verdict::WrongAnswer
        } else {
            first
        };
        let all = self.failures().map(|(_, failure)| failure.verdict).chain([first]);
        let is_overall = |verdict| first_failure_suffices && verdicts.verdict() == Some(verdict);
        match mark {
            Some((mark, most)) if verdicts == Expectation::PARTIAL => {
                (mark.points > 0.0 || mark.verdict == Verdict::Accepted)
                    && (self.is_short() || most.is_none())
            }
            _ if verdicts.is_accepted() && self.is_short() => false,
            _ => {
                verdicts.is_met_by(all)
                    || is_overall(first)
                    || mark.is_some_and(|(mark, _)| is_overall(mark.verdict))
            }
        }
    }

    /// The first failure that its folder does not permit.
    pub fn stray_failure(&self) -> Option<(usize, &Failure)> {
        let expected = self.expected?.verdicts;
        self.failures().find(|(_, failure)| !expected.permitted.contains(failure.verdict))
    }

    /// Its failures by verdict, as in "3 WA, 1 TLE".
    pub fn tally(&self) -> String {
        Verdict::tally(self.failures().map(|(_, failure)| failure.verdict))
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
        self.outcomes.values().map(|outcome| outcome.cpu).max()
    }

    pub fn peak_memory(&self) -> Option<u64> {
        self.outcomes.values().map(|outcome| outcome.memory).max()
    }
}
