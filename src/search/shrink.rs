//! Confirms a failure, and reduces its input within a budget.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::counterexample::Counterexample;
use super::reference;
use super::unjudged::judged;
use crate::corpus::{Caching, Evaluated, Pipeline, search};
use crate::deadline::{Deadline, OutOfBudget};
use crate::engine::Worker;
use crate::error::Interrupted;
use crate::format::InputFormat;
use crate::format::Invalid;
use crate::judge::{Contestant, Failure, Judge, PLACE_MARK};
use crate::problem::Problem;
use crate::problem::Verdict;
use crate::store::Data;
use crate::store::hash;
use crate::tools::{self};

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
        if !self.confirm(worker, shrunk)? {
            return Ok(Ending::Unrepeatable);
        }
        let problem = self.judge.problem;
        let input = &Data::Bytes(shrunk.best.input.clone());
        // A saved case may lie outside the spec, and may have an answer that nothing else could give.
        let lacks_answers = problem.reference.is_none() && problem.judges_outputs();
        if !problem.can_validate()
            || lacks_answers
            || Invalid::caught(tools::validate(worker, problem, input))?.is_some()
        {
            return Ok(Ending::NoValidator);
        }
        let original = shrunk.best.clone();
        if original.failure.verdict == Verdict::TimeLimit && !self.shrinks_timeouts {
            return Ok(Ending::Timeout);
        }
        let deadline = Deadline::after(Instant::now(), self.max_time);
        let mut has_reference_failed = false;
        let pipeline = Pipeline::new(problem, 0, Caching::Nothing);
        let reduced = reduce(problem, &original.input, deadline, &mut |candidate| {
            if shrunk.runs >= self.max_runs {
                return Err(OutOfBudget.into());
            }
            let candidate = match pipeline.evaluate(worker, candidate)? {
                Evaluated::Ready(candidate) => candidate,
                Evaluated::ReferenceFailed(error) if !has_reference_failed => {
                    log::warn!("{}", reference::as_warning(&error));
                    has_reference_failed = true;
                    return Ok(false);
                }
                _ => return Ok(false),
            };
            shrunk.runs += 1;
            let found =
                judged(Counterexample::find(self.judge, worker, self.contestant, candidate))?;
            let found =
                found.flatten().filter(|found| is_same_kind(&found.failure, &original.failure));
            let is_kept = found.map(|found| shrunk.best = found).is_some();
            (self.progress)(shrunk.runs, shrunk.best.input.len());
            Ok(is_kept)
        });
        let ending = match reduced {
            Err(error) if error.is::<OutOfBudget>() => Ending::OutOfBudget,
            other => other.map(|_| Ending::Minimal)?,
        };
        if self.confirm(worker, shrunk)? {
            return Ok(ending);
        }
        shrunk.best = original;
        Ok(Ending::Unrepeatable)
    }

    /// Whether the best input fails every time.
    fn confirm(&self, worker: &mut Worker, shrunk: &mut Shrunk) -> Result<bool> {
        let (data, failure) = (&shrunk.best.data(), &shrunk.best.failure);
        for _ in 0..if failure.verdict == Verdict::TimeLimit { 1 } else { CONFIRMATIONS } {
            let again = self.judge.on_data(worker, self.contestant, data)?.failure;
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
