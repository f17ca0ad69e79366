//! Keeps a busy machine from deciding a verdict.

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context, Result};

use super::{CannotRun, Contestant, Judge};
use crate::base::interrupt;
use crate::run::{Call, Cutoff, Limits, Run, Runner};

/// A run may go this far past its time limit. One that ends between `CLOSE` and here is retimed.
const OVERRUN: f64 = 0.5;
const CLOSE: f64 = 0.85;

impl Judge<'_> {
    /// Runs once, and again with the machine to itself if the timing could have gone either way.
    pub(super) fn timed_run(
        &self,
        runner: &mut Runner,
        contestant: &Contestant,
        input: &Path,
        limits: Limits,
        position: usize,
    ) -> Result<(Run, bool)> {
        let overrun = limits.time.mul_f64(OVERRUN);
        let mut run = |overrun| {
            let call = Call { stdin: Some(input), overrun, ..Call::new("output", limits) };
            let run = contestant.program.run_forgivingly(runner, &call).context(CannotRun);
            interrupt::check().and(run)
        };
        let is_late = |run: &Run| matches!(run.exceeded, Some(Cutoff::Cpu | Cutoff::Wall));

        let first = {
            let _shared = self.machine.read();
            run(overrun)?
        };
        let is_close = first.measured.stopped_by.is_none()
            && (limits.time.mul_f64(CLOSE)..limits.time + overrun).contains(&first.measured.cpu);
        // Neighbours can slow a run by more than the overrun, so a verdict needs one alone.
        let is_doubtful = || {
            self.is_parallel && is_late(&first) && position < contestant.first_timeout.load(Relaxed)
        };
        if is_close || is_doubtful() {
            let _alone = self.machine.write();
            if is_close || is_doubtful() {
                let second = run(Duration::ZERO)?;
                if is_late(&second) {
                    contestant.first_timeout.fetch_min(position, Relaxed);
                }
                return Ok((second, true));
            }
        }
        Ok((first, false))
    }
}
