//! Confirms a failure, and reduces its input within a budget.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Contestant, Failure, Judge, Verdict};
use crate::base::error::Interrupted;
use crate::problem::TestData;
use crate::run::Runner;

/// Runs that must repeat a failure, before and after shrinking.
const CONFIRMATIONS: usize = 4;

#[derive(Clone)]
pub struct Counterexample {
    pub data: TestData,
    pub failure: Failure,
}

impl Counterexample {
    pub fn find(
        judge: &Judge,
        runner: &mut Runner,
        contestant: &Contestant,
        data: TestData,
    ) -> Result<Option<Self>> {
        let failure = judge.on_data(runner, contestant, &data)?.failure;
        Ok(failure.map(|failure| Self { data, failure: *failure }))
    }
}

pub struct Shrink<'a> {
    pub judge: &'a Judge<'a>,
    pub contestant: &'a Contestant<'a>,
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
    pub is_erratic: bool,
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
    /// Not tried: the problem's inputs are opaque.
    Opaque,
}

#[derive(Debug, thiserror::Error)]
#[error("out of budget")]
struct OutOfBudget;

impl Shrink<'_> {
    pub fn run(&self, runner: &mut Runner, found: Counterexample) -> Result<Shrunk> {
        let mut shrunk =
            Shrunk { best: found, runs: 0, ending: Ending::Minimal, is_erratic: false };
        shrunk.ending = match self.improve(runner, &mut shrunk) {
            Err(error) if error.is::<OutOfBudget>() => Ending::OutOfBudget,
            Err(error) if error.is::<Interrupted>() => Ending::Interrupted,
            other => other?,
        };
        Ok(shrunk)
    }

    fn improve(&self, runner: &mut Runner, shrunk: &mut Shrunk) -> Result<Ending> {
        if !self.confirm(runner, shrunk)? {
            return Ok(Ending::Unrepeatable);
        }
        let Some(structure) = self.judge.problem.structure() else { return Ok(Ending::Opaque) };
        let original = shrunk.best.clone();
        if original.failure.verdict == Verdict::TimeLimit && !self.shrinks_timeouts {
            return Ok(Ending::Timeout);
        }
        let started = Instant::now();
        structure.reduce(&original.data.input, &mut |candidate| {
            if shrunk.runs >= self.max_runs || started.elapsed() >= self.max_time {
                return Err(OutOfBudget.into());
            }
            shrunk.runs += 1;
            let found = Counterexample::find(self.judge, runner, self.contestant, candidate)?;
            let found = found.filter(|found| is_same_kind(&found.failure, &original.failure));
            let is_kept = found.map(|found| shrunk.best = found).is_some();
            (self.progress)(shrunk.runs, shrunk.best.data.input.len());
            Ok(is_kept)
        })?;
        if self.confirm(runner, shrunk)? {
            return Ok(Ending::Minimal);
        }
        shrunk.best = original;
        Ok(Ending::Unrepeatable)
    }

    /// Whether the best input fails every time.
    fn confirm(&self, runner: &mut Runner, shrunk: &mut Shrunk) -> Result<bool> {
        let Counterexample { data, failure } = &shrunk.best;
        for _ in 0..if failure.verdict == Verdict::TimeLimit { 1 } else { CONFIRMATIONS } {
            let again = self.judge.on_data(runner, self.contestant, data)?.failure;
            let Some(again) = again.filter(|again| is_same_kind(again, failure)) else {
                shrunk.is_erratic = true;
                return Ok(false);
            };
            shrunk.is_erratic |=
                again.verdict == Verdict::WrongAnswer && again.message != failure.message;
        }
        Ok(true)
    }
}

/// The message of a crash names its signal or exit code.
fn is_same_kind(a: &Failure, b: &Failure) -> bool {
    a.verdict == b.verdict && (a.verdict != Verdict::RuntimeError || a.message == b.message)
}
