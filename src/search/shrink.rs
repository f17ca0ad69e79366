//! Confirms a failure, and reduces its input within a budget.

use std::collections::HashSet;
use std::sync::Once;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::counterexample::Counterexample;
use super::reference;
use super::unjudged::judged;
use crate::corpus::{Caching, Evaluated, Pipeline, TestData, search};
use crate::deadline::{Deadline, OutOfBudget};
use crate::engine::Worker;
use crate::error::Interrupted;
use crate::format::{InputFormat, Invalid};
use crate::interrupt;
use crate::judge::{Contestant, Failure, Judge, PLACE_MARK};
use crate::problem::{Problem, Verdict};
use crate::store::{Data, hash};
use crate::tools;

/// Runs that must repeat a failure, before and after shrinking.
const CONFIRMATIONS: usize = 4;

pub struct Shrink<'a> {
    pub judge: &'a Judge<'a>,
    pub contestant: &'a Contestant,
    pub max_runs: usize,
    pub max_time: Duration,
    pub shrinks_timeouts: bool,
    /// Told the number of runs so far and the size of the best input.
    pub progress: &'a dyn Fn(usize, usize),
}

pub struct Shrunk {
    pub best: Counterexample,
    /// Runs spent on candidates, without those that confirmed.
    pub runs: usize,
    pub ending: Ending,
    /// The same input did not always give the same result.
    pub is_nondeterministic: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// No simpler candidate fails.
    Minimal,
    OutOfBudget,
    Interrupted,
    /// Not tried: each failing candidate would cost the whole time limit.
    Timeout,
    /// Not kept: a candidate's failure would prove nothing.
    Unrepeatable,
    /// Not tried: nothing tells which inputs like it are valid, or what their answers are.
    NoValidator,
}

impl Shrink<'_> {
    pub fn run(&self, worker: &mut Worker, found: Counterexample) -> Shrunk {
        let mut shrunk =
            Shrunk { best: found, runs: 0, ending: Ending::Minimal, is_nondeterministic: false };
        shrunk.ending = match self.improve(worker, &mut shrunk) {
            Err(error) if error.is::<Interrupted>() => Ending::Interrupted,
            // The best so far is kept, whatever went wrong.
            Err(error) => {
                log::warn!("shrinking ended early: {error:#}");
                Ending::Interrupted
            }
            Ok(ending) => ending,
        };
        shrunk
    }

    fn improve(&self, worker: &mut Worker, shrunk: &mut Shrunk) -> Result<Ending> {
        // A time-out has been timed with care already, and each further run costs the whole limit.
        let is_left = shrunk.best.failure.verdict == Verdict::TimeLimit && !self.shrinks_timeouts;
        if !is_left && !self.confirm(worker, shrunk)? {
            return Ok(Ending::Unrepeatable);
        }
        let (problem, original) = (self.judge.problem, shrunk.best.clone());
        let input = &Data::Bytes(original.input.clone());
        // A saved case may lie outside the spec, and may have an answer that nothing else could give.
        if !problem.can_validate()
            || problem.lacks_answers() && original.answer.is_some()
            || Invalid::caught(tools::validate(worker, problem, input))?.is_some()
        {
            return Ok(Ending::NoValidator);
        }
        if is_left {
            return Ok(Ending::Timeout);
        }
        let (deadline, warm_runs) =
            (Deadline::after(Instant::now(), self.max_time), worker.runner.warm_runs);
        let mut nominee = original.clone();
        let mut reduced = worker.with_warmth(true, |worker| {
            self.reduce(worker, &mut nominee, &mut shrunk.runs, deadline)
        });
        if worker.runner.warm_runs > warm_runs {
            // Ctrl-C must not cost what has been gained, and nothing is shown that only a warm run found.
            let again = || match self.answered(worker, nominee.input.clone(), &original)? {
                Some(data) => self.failure_on(worker, data, &original),
                None => Ok(None),
            };
            if let Some(confirmed) = interrupt::postponed(again)? {
                nominee = confirmed;
            } else {
                nominee = original.clone();
                reduced = reduced
                    .and_then(|()| self.reduce(worker, &mut nominee, &mut shrunk.runs, deadline));
            }
        }
        shrunk.best = nominee;
        let ending = match reduced {
            Err(error) if error.is::<OutOfBudget>() => Ending::OutOfBudget,
            other => other.map(|()| Ending::Minimal)?,
        };
        if self.confirm(worker, shrunk)? {
            return Ok(ending);
        }
        shrunk.best = original;
        Ok(Ending::Unrepeatable)
    }

    fn reduce(
        &self,
        worker: &mut Worker,
        best: &mut Counterexample,
        runs: &mut usize,
        deadline: Deadline,
    ) -> Result<()> {
        reduce(self.judge.problem, &best.input.clone(), deadline, &mut |candidate| {
            if *runs >= self.max_runs {
                return Err(OutOfBudget.into());
            }
            let Some(data) = self.answered(worker, candidate, best)? else { return Ok(false) };
            *runs += 1;
            let is_kept = self.failure_on(worker, data, best)?.map(|found| *best = found).is_some();
            (self.progress)(*runs, best.input.len());
            Ok(is_kept)
        })
    }

    /// `None` if it is invalid or the reference fails on it. That is not asked where the solution ran alone.
    fn answered(
        &self,
        worker: &mut Worker,
        input: Vec<u8>,
        like: &Counterexample,
    ) -> Result<Option<TestData>> {
        static WARNING: Once = Once::new();
        let pipeline = Pipeline::new(self.judge.problem, 0, Caching::Nothing);
        match (Pipeline { skips_answers: like.answer.is_none(), ..pipeline })
            .evaluate(worker, input)?
        {
            Evaluated::Ready(data) => return Ok(Some(data)),
            Evaluated::ReferenceFailed(error) => {
                WARNING.call_once(|| log::warn!("{}", reference::as_warning(&error)))
            }
            _ => {}
        }
        Ok(None)
    }

    /// Only one of the same kind as `like`.
    fn failure_on(
        &self,
        worker: &mut Worker,
        data: TestData,
        like: &Counterexample,
    ) -> Result<Option<Counterexample>> {
        let answer = like.answer.as_ref().map(|_| data.answer);
        let found =
            judged(Counterexample::find(self.judge, worker, self.contestant, data.input, answer))?;
        Ok(found.flatten().filter(|found| is_same_kind(&found.failure, &like.failure)))
    }

    /// Whether the best input fails every time.
    fn confirm(&self, worker: &mut Worker, shrunk: &mut Shrunk) -> Result<bool> {
        let failure = &shrunk.best.failure;
        for _ in 0..if failure.verdict == Verdict::TimeLimit { 1 } else { CONFIRMATIONS } {
            let again =
                shrunk.best.retried(self.judge, worker, self.contestant)?.map(|one| one.failure);
            let Some(again) = again.filter(|again| is_same_kind(again, failure)) else {
                shrunk.is_nondeterministic = true;
                return Ok(false);
            };
            shrunk.is_nondeterministic |=
                again.verdict == Verdict::WrongAnswer && again.message != failure.message;
        }
        Ok(true)
    }
}

/// Offers ever simpler inputs to `still_fails`, by the problem's format or else by loose specs. It
/// fails with [`OutOfBudget`] at the deadline.
pub(super) fn reduce(
    problem: &Problem,
    input: &[u8],
    deadline: Deadline,
    still_fails: &mut dyn FnMut(Vec<u8>) -> Result<bool>,
) -> Result<()> {
    if let Some(format) = &problem.format {
        return format.shrink(input, deadline, still_fails);
    }
    let (loose, mut best, mut tried) =
        (search::loose_spec(problem), input.to_vec(), HashSet::new());
    for turn in 0.. {
        let input = best.clone();
        let Some(spec) =
            loose.for_shrinking(&input, turn).filter(|spec| spec.open(&input[..]).is_ok())
        else {
            break;
        };
        spec.shrink(&input, deadline, &mut |candidate| {
            let fails = tried.insert(hash::of_bytes(&candidate)) && still_fails(candidate.clone())?;
            Ok(fails.then(|| best = candidate).is_some())
        })?;
    }
    Ok(())
}

/// Whether the verdicts are equal and, for a crash, so is the signal or exit code in the message.
fn is_same_kind(a: &Failure, b: &Failure) -> bool {
    // A sanitizer's finding holds values, which change as the input shrinks. Its place does not.
    let [one, other] = [a, b].map(|failure| failure.message.rsplit(PLACE_MARK).next());
    a.verdict == b.verdict && (a.verdict != Verdict::RuntimeError || one == other)
}
