//! Runs a solution on fresh inputs until it fails.

mod ceilings;
mod goal;
mod lanes;
mod tally;
mod trials;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use itertools::{Itertools, chain};

use self::goal::FindFailure;
pub use self::tally::{Found, Tally};
use self::trials::Trials;
use crate::corpus::search::Search;
use crate::deadline::Deadline;
use crate::engine::Engine;
use crate::error::Interrupted;
use crate::judge::{Contestant, Judge};
use crate::problem::{Family, Problem};
use crate::spec::Hints;
use crate::store::Data;
use crate::tools;

/// The names of the inputs that come from no family.
pub const ENUMERATED: &str = "small/enumerated";
pub const EDITED: &str = "small/edited";
const AHEAD: usize = 32;

pub struct Stress<'a> {
    pub engine: &'a Engine,
    pub judge: &'a Judge<'a>,
    pub contestant: &'a Contestant,
    /// The families to draw from, in a repeating order.
    pub families: &'a [Arc<Family>],
    pub enumerates: bool,
    pub edits: bool,
    /// The saved inputs that the solution has passed, and any answers.
    pub passed: &'a [(Data, Option<Data>)],
    /// What edits lean towards.
    pub hints: &'a Hints,
    pub seed: u64,
    pub iterations: Option<usize>,
    pub duration: Option<Duration>,
    /// Told the number of inputs tried so far.
    pub progress: &'a (dyn Fn(usize) + Sync),
}

/// Those of the two names above that a problem has inputs of.
pub fn own_sources(problem: &Problem) -> Vec<&'static str> {
    let has_spec = problem.spec.is_some();
    let can_edit = has_spec || problem.format.is_none() && problem.can_validate();
    chain(has_spec.then_some(ENUMERATED), can_edit.then_some(EDITED)).collect()
}

impl Stress<'_> {
    /// Ctrl-C ends the search like a budget does.
    pub fn run(&self) -> Result<Tally> {
        let problem = self.judge.problem;
        let generators = self.families.iter().filter_map(|family| family.program());
        let programs = chain!(
            generators,
            &problem.validators,
            problem.reference_program(),
            problem.grader.programs()
        );
        tools::build_all(self.engine, problem, &programs.collect_vec())?;

        let started = Instant::now();
        let deadline = self.duration.map_or(Deadline::NEVER, |time| Deadline::after(started, time));
        let trials = &Trials::new(self, started, deadline);
        let mut goal = FindFailure::new(self, trials);
        let search = Search { problem, seed: self.seed, deadline, ahead: AHEAD, is_warm: true };
        let ended = search.run(&mut self.engine.workers(), &mut goal, |worker, note, data| {
            let about =
                || format!("cannot judge an input of {} (--seed {})", note.family, self.seed);
            trials.examine(worker, note, data.input).with_context(about)
        });
        let tally = goal.into_tally();
        match ended {
            Err(error) if error.is::<Interrupted>() => {}
            // The failure that was found is worth more than a shorter one.
            Err(error) if tally.failure.is_some() => {
                log::warn!("the search for a shorter failure ended early: {error:#}");
            }
            ended => ended?,
        }
        let is_blind =
            tally.tried == tally.alone && tally.faults.is_empty() && tally.failure.is_none();
        if let Some(why) = tally.slow.iter().chain(&tally.crash).next().filter(|_| is_blind) {
            bail!("the reference answers no input of the chosen families: {why:#}");
        }
        Ok(Tally { elapsed: started.elapsed(), ..tally })
    }
}
