//! Keeps a busy machine from deciding a verdict.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context, Result};

use super::contestant::{CannotRun, Contestant};
use crate::build::{Call, Run};
use crate::engine::Worker;
use crate::interrupt;
use crate::run::{Cutoff, Runner};

/// A run may go this far past its time limit. One that ends between `CLOSE` and here is retimed.
const OVERRUN: f64 = 0.5;
const CLOSE: f64 = 0.85;

/// Runs once, and again with the machine to itself if the timing could have gone either way.
/// Also returns whether it did.
pub(super) fn timed_run(
    worker: &mut Worker,
    contestant: &Contestant,
    call: &Call,
    position: usize,
) -> Result<(Run, bool)> {
    let run = |runner: &mut Runner, overrun| {
        let call = Call { overrun, ..*call };
        let run = contestant.executable.run_as_solution(runner, &call).context(CannotRun);
        interrupt::check().and(run)
    };
    let is_late = |run: &Run| matches!(run.exceeded, Some(Cutoff::Cpu | Cutoff::Wall));

    let limits = call.limits;
    let overrun = limits.time.mul_f64(OVERRUN);
    let first = run(&mut worker.runner, overrun)?;
    let is_close = first.measured.stopped_by.is_none()
        && (limits.time.mul_f64(CLOSE)..limits.time + overrun).contains(&first.measured.cpu);
    // Neighbours can slow a run by more than the overrun, so a first time-out is confirmed alone.
    let may_be_crowded = worker.engine.jobs > 1 && is_late(&first);
    let is_doubtful =
        || is_close || (may_be_crowded && position < contestant.first_timeout.load(Relaxed));
    if !is_doubtful() {
        return Ok((first, false));
    }
    worker.runner.alone(|runner| {
        // An earlier case may have been confirmed during the wait.
        if !is_doubtful() {
            return Ok((first, false));
        }
        let second = run(runner, if is_late(&first) { Duration::ZERO } else { overrun })?;
        if is_late(&second) {
            contestant.first_timeout.fetch_min(position, Relaxed);
            // The first was let run longer, so it says more of how slow the solution is.
            if is_late(&first) {
                return Ok((first, true));
            }
        }
        Ok((second, true))
    })
}
