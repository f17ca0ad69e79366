//! Climbs towards the valid input that costs a solution most, in CPU time or in memory.
//!
//! Noise only adds to a time, so a record counts as the least of several runs.

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::Result;
use itertools::Itertools;

use crate::corpus::search::{Goal, Proposal, Search, Source};
use crate::corpus::{Caching, Evaluated, Pipeline};
use crate::deadline::Deadline;
use crate::engine::{Engine, Worker};
use crate::error::Interrupted;
use crate::judge::{Contestant, Judge, Outcome};
use crate::problem::{CasePlan, CaseSource, DEFAULT_SEED, Family, Verdict};
use crate::random::Dice;
use crate::run::Limits;
use crate::spec::{Hints, Reach};
use crate::store::Data;
use crate::text::units;

/// How many of the slowest inputs are kept to build on.
const POPULATION: usize = 5;
const RECORD_RUNS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Measure {
    Time,
    Memory,
}

impl Measure {
    /// In nanoseconds or in bytes.
    pub fn of(self, outcome: &Outcome) -> u64 {
        if self == Self::Time { outcome.cpu.as_nanos() as u64 } else { outcome.memory }
    }

    pub fn limit(self, limits: Limits) -> u64 {
        self.of(&Outcome { cpu: limits.time, memory: limits.memory, ..Outcome::default() })
    }

    pub fn show(self, cost: u64) -> String {
        if self == Self::Time {
            units::duration(Duration::from_nanos(cost))
        } else {
            units::size(cost)
        }
    }
}

pub struct Climb<'a> {
    pub measure: Measure,
    pub engine: &'a Engine,
    pub judge: &'a Judge<'a>,
    pub contestant: &'a Contestant,
    /// The constants in the solution's source.
    pub hints: &'a Hints,
    /// The cases that the problem has, to start from and to compare with.
    pub cases: &'a [&'a CasePlan],
    pub seed: u64,
    pub duration: Duration,
    /// Told the number of inputs so far and the greatest cost.
    pub progress: &'a (dyn Fn(usize, u64) + Sync),
}

pub struct Candidate {
    pub input: Vec<u8>,
    pub outcome: Outcome,
    /// The case or family that it is, or that it was edited from.
    pub origin: String,
    pub edits: usize,
}

#[derive(Default)]
pub struct Slowest {
    /// Slowest first.
    pub best: Vec<Candidate>,
    /// The slowest of the problem's cases, and how many of those were run.
    pub slowest_case: Option<(String, Outcome)>,
    pub cases_run: usize,
    pub tried: usize,
    /// The first input on which it crashed, hung or passed another limit.
    pub failure: Option<Candidate>,
}

struct FindSlowest<'a> {
    climb: &'a Climb<'a>,
    /// The cases that are still to be timed, the likeliest to be slow last, and until when.
    cases: Vec<&'a CasePlan>,
    survey_ends: Deadline,
    families: Vec<&'a Family>,
    found: Slowest,
}

struct Note {
    origin: String,
    edits: usize,
    /// It is one of the cases that the result is compared with.
    is_case: bool,
    /// The least cost that is kept, and the greatest so far.
    costs: (u64, u64),
}

impl Climb<'_> {
    /// Ctrl-C ends it as the end of its time does.
    pub fn run(&self) -> Result<Slowest> {
        let (problem, started) = (self.judge.problem, Instant::now());
        let families =
            problem.derived_families().chain(&problem.stress_schedule).map(|family| &**family);
        // Of the derived cases, one of each attack comes first, then one of each other large shape.
        let promise = |case: &&CasePlan| match &case.source {
            CaseSource::Generated { family, index } if case.is_derived() => {
                let is_attack = family.derived().is_some_and(|derived| derived.shape.is_attack());
                (false, u64::from(family.is_large()), *index == 0, is_attack)
            }
            _ => (true, case.expected_bytes(), false, false),
        };
        let by_size = |case: &&CasePlan| Reverse(promise(case));
        let mut goal = FindSlowest {
            climb: self,
            cases: self.cases.iter().copied().sorted_by_cached_key(by_size).rev().collect(),
            survey_ends: Deadline::after(started, self.duration / 2),
            families: families.filter(|one| one.is_large() || one.derived().is_none()).collect(),
            found: Slowest::default(),
        };
        let (deadline, ahead) = (Deadline::after(started, self.duration), self.engine.jobs);
        let search = Search { problem, seed: self.seed, deadline, ahead, is_warm: false };
        match search.run(&mut self.engine.workers(), &mut goal, |worker, note, data| {
            self.time(worker, note, &data.input)
        }) {
            Err(error) if !error.is::<Interrupted>() => Err(error),
            _ => Ok(goal.found),
        }
    }

    /// Measures an input, and gives it back if it may be kept.
    fn time(
        &self,
        worker: &mut Worker,
        note: &Note,
        input: &Data,
    ) -> Result<(Outcome, Option<Vec<u8>>)> {
        let (mut outcome, (least, record)) =
            (self.judge.measure(worker, self.contestant, input)?, note.costs);
        let record = Duration::from_nanos(record);
        for _ in (1..RECORD_RUNS).filter(|_| self.measure == Measure::Time) {
            // A long run that triples the record is no noise, so it is not timed again.
            let is_plain = outcome.cpu > 3 * record && outcome.cpu > self.duration / 30;
            if outcome.cpu > record && !is_plain && !outcome.is_cut_off {
                let again = self.judge.measure(worker, self.contestant, input)?;
                // A crash is no noise either.
                let is_timing =
                    |one: &Outcome| matches!(one.verdict(), Verdict::Accepted | Verdict::TimeLimit);
                outcome = std::cmp::min_by_key(outcome, again, |one| (is_timing(one), one.cpu));
            }
        }
        let is_kept = self.measure.of(&outcome) >= least || outcome.failure.is_some();
        Ok((outcome, is_kept.then(|| input.clone().into_bytes()).transpose()?))
    }
}

impl<'a> Goal<'a> for FindSlowest<'a> {
    type Note = Note;
    type Finding = (Outcome, Option<Vec<u8>>);

    fn propose(&mut self, dice: &mut Dice) -> Option<(Proposal<'a>, Note)> {
        let (Climb { judge, hints, seed, cases, measure, .. }, best) =
            (self.climb, &self.found.best);
        let problem = judge.problem;
        let mut pipeline =
            Pipeline { skips_answers: true, ..Pipeline::new(problem, *seed, Caching::Nothing) };
        let costs = [POPULATION - 1, 0]
            .map(|at| best.get(at).map_or(0, |one| measure.of(&one.outcome)))
            .into();
        let parent = best.get(dice.skewed(best.len().max(1)) - 1);
        let parent = parent
            .filter(|_| problem.can_validate() && (self.families.is_empty() || !dice.one_in(6)));
        let (source, origin, edits, is_case) =
            if let Some(case) = self.cases.pop().filter(|_| !self.survey_ends.has_passed()) {
                (pipeline.seed, pipeline.caching) = (DEFAULT_SEED, Caching::Programs);
                let has_own =
                    cases.iter().any(|case| !case.is_derived() && !problem.is_sample(&case.name));
                (Source::Case(case), &case.name, 0, !(has_own && case.is_derived()))
            } else if let Some(Candidate { input, origin, edits, .. }) = parent {
                let (parent, reach) = (Data::Bytes(input.clone()), Reach::Sweeping);
                (Source::Edit { parent, donor: None, reach, hints }, origin, edits + 1, false)
            } else {
                let family = *self.families.get(dice.below(self.families.len()))?;
                (Source::Draw(family, dice.below(1 << 30)), &family.name, 0, false)
            };
        let note = Note { origin: origin.clone(), edits, is_case, costs };
        Some((Proposal { source, pipeline }, note))
    }

    fn observe(
        &mut self,
        note: &Note,
        result: Evaluated<Self::Finding>,
    ) -> Result<ControlFlow<()>> {
        let (Evaluated::Ready((outcome, input)), found) = (result, &mut self.found) else {
            return Ok(ControlFlow::Continue(()));
        };
        (found.tried, found.cases_run) =
            (found.tried + 1, found.cases_run + usize::from(note.is_case));
        let Climb { measure, contestant, .. } = self.climb;
        let cost = measure.of(&outcome);
        if note.is_case
            && found.slowest_case.as_ref().is_none_or(|(_, worst)| cost > measure.of(worst))
        {
            found.slowest_case = Some((note.origin.clone(), outcome.clone()));
        }
        // After a run that was stopped, no input could be seen to cost more.
        let sought =
            if *measure == Measure::Time { Verdict::TimeLimit } else { Verdict::MemoryLimit };
        let is_past = outcome.verdict() == sought;
        let is_over = is_past && outcome.is_cut_off;
        let flow = if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        // One that hangs uses no CPU time, so it would never be among the slowest.
        let has_failed =
            outcome.failure.is_some() && !(is_past && cost >= measure.limit(contestant.limits));
        let Some(input) = input else { return Ok(flow) };
        let is_new = found.best.iter().all(|known| known.input != input);
        let candidate =
            Candidate { input, outcome, origin: note.origin.clone(), edits: note.edits };
        if has_failed {
            found.failure.get_or_insert(candidate);
        } else if is_new {
            let at = found.best.partition_point(|known| measure.of(&known.outcome) >= cost);
            found.best.insert(at, candidate);
            found.best.truncate(POPULATION);
        }
        let greatest = found.best.first().map_or(0, |best| measure.of(&best.outcome));
        (self.climb.progress)(found.tried, greatest);
        Ok(flow)
    }
}
