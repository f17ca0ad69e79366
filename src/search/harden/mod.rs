//! Measures a test set by the mutants that it rejects, and finds the cases that it lacks.

mod cover;
mod hunt;
mod subject;
mod trials;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Error, Result};
use itertools::Itertools;

pub use self::cover::Patch;
use self::hunt::Hunt;
use self::subject::Input;
pub use self::subject::{Fate, Mutation, Subject};
use self::trials::{Survivor, Trials};
use super::counterexample::Counterexample;
use super::shrink::Shrink;
use super::unjudged::judged;
use crate::build::Source;
use crate::corpus::{Case, Corpus};
use crate::deadline::Deadline;
use crate::engine::{Engine, Worker};
use crate::interrupt;
use crate::judge::{Contestant, Judge, Outcome, Outcomes, Prepared, Solution};
use crate::mutate::{self, Kind, Slip};
use crate::parallel::lock;
use crate::problem::{Family, Problem, Verdict};
use crate::random::{Dice, case_seed};
use crate::store::Data;
use crate::text::escape;

/// The shares of the time by which each stage ends. Shrinking has the rest.
const SCREENING_ENDS: f64 = 0.6;
const SEARCH_ENDS: f64 = 0.88;
const VARYING_ENDS: f64 = 0.96;
const SHRINK_RUNS: usize = 200;

/// An accepted solution that passes the test set.
pub struct Original {
    pub name: String,
    pub source: Source,
    pub contestant: Box<Contestant>,
    /// How it did on the test set.
    pub outcomes: Outcomes,
}

pub enum Stage {
    Screening { done: usize, all: usize },
    Searching { holes: usize, survivors: usize },
    Shrinking,
}

pub struct Harden<'a> {
    pub engine: &'a Engine,
    /// It repeats no run.
    pub judge: &'a Judge<'a>,
    /// For the time-outs that a busy machine could have caused.
    pub careful_judge: &'a Judge<'a>,
    pub corpus: &'a Corpus,
    pub originals: &'a [Original],
    pub submissions: &'a [Solution],
    /// The families of the spec's corpus, whether or not they are in the test set.
    pub derived: &'a [Arc<Family>],
    pub mutants: usize,
    pub seed: u64,
    pub started: Instant,
    pub duration: Duration,
    pub progress: &'a (dyn Fn(Stage) + Sync),
}

pub struct Findings {
    pub subjects: Vec<Subject>,
    pub patches: Vec<Patch>,
    /// What ended the work early.
    pub stopped_by: Option<Error>,
}

enum Plan<'a> {
    Submission(&'a Solution),
    Mutant(&'a Original, Slip),
}

impl<'a> Harden<'a> {
    pub fn run(&self) -> Findings {
        let (mut subjects, survivors, screened) = self.screen(self.submissions, &[]);
        let (seen, warned_of, has_rejected) = Default::default();
        let (Self { judge, careful_judge, .. }, deadline) = (self, self.deadline(SEARCH_ENDS));
        let trials = &Trials {
            judge,
            careful_judge,
            survivors: &survivors,
            deadline,
            seen,
            warned_of,
            has_rejected,
        };
        let hints =
            judge.problem.hints(&self.originals.iter().map(|one| one.source.text()).join("\n"));
        let mut hunt = Hunt::new(self, trials, &hints);
        (self.progress)(Stage::Searching { holes: 0, survivors: survivors.len() });
        let searched = screened.and_then(|()| hunt.run());
        survivors
            .iter()
            .zip(&hunt.standings)
            .for_each(|(one, its)| subjects[one.index].fate = its.fate());
        let (mut patches, test_set) =
            (cover::choose(&subjects), self.corpus.cases.iter().map(Case::data));
        let is_valid = |input: &Input| {
            Ok(!self.deadline(VARYING_ENDS).has_passed()
                && trials.is_sound(&mut self.engine.worker(), input)?)
        };
        let varied = searched
            .and_then(|()| cover::vary(&mut patches, &subjects, test_set, hunt.kept, is_valid));
        let stopped_by = varied.and_then(|()| self.shrink(&mut subjects, &survivors)).err();
        Findings { patches, subjects, stopped_by }
    }

    /// Only runs the mutants on the test set, and on the cases at `favoured` first.
    pub fn screen_mutants(&self, favoured: &[usize]) -> Result<Vec<Subject>> {
        let (subjects, _, screened) = self.screen(&[], favoured);
        screened.map(|()| subjects)
    }

    fn deadline(&self, share: f64) -> Deadline {
        Deadline::after(self.started, self.duration.mul_f64(share))
    }

    /// The kinds take turns, or the commonest would be nearly all.
    fn mutants(&self) -> impl Iterator<Item = Plan<'a>> {
        let mut by_kind: BTreeMap<Kind, Vec<_>> = BTreeMap::new();
        for original in self.originals {
            let language =
                original.source.language.as_ref().map_or("", |language| language.family());
            let slips = mutate::slips(language, &original.source.text());
            for slip in slips.into_iter().flatten() {
                by_kind.entry(slip.kind).or_default().push(Plan::Mutant(original, slip));
            }
        }
        let dice = &mut Dice::new(case_seed(self.seed, "mutants", 0));
        let mut turns = Vec::new();
        for mut slips in by_kind.into_values() {
            dice.shuffle(&mut slips);
            turns.extend(slips.into_iter().enumerate());
        }
        turns.sort_by_key(|(turn, _)| *turn);
        turns.into_iter().map(|(_, slip)| slip).take(self.mutants)
    }

    /// Runs each program on the test set, and keeps those that pass, also after an error.
    fn screen(
        &self,
        submissions: &'a [Solution],
        favoured: &[usize],
    ) -> (Vec<Subject>, Vec<Survivor<'a>>, Result<()>) {
        let plans = Vec::from_iter(submissions.iter().map(Plan::Submission).chain(self.mutants()));
        let (mut subjects, mut survivors) = (plans.iter().map(Plan::subject).collect_vec(), vec![]);
        let rejections = Vec::from_iter(
            (0..self.corpus.cases.len()).map(|at| AtomicUsize::new(favoured.contains(&at).into())),
        );
        let (done, found) = (AtomicUsize::new(0), Mutex::new((&mut subjects, &mut survivors)));
        let work = |worker: &mut Worker, &(index, plan): &(usize, &Plan<'a>)| {
            if self.deadline(SCREENING_ENDS).has_passed() {
                return Ok(());
            }
            let prepared = match plan {
                Plan::Submission(solution) => {
                    self.judge.prepare(worker, solution).or_else(|error| {
                        interrupt::check()?;
                        log::warn!("{} is not tried: {error:#}", solution.name());
                        anyhow::Ok(Prepared::CompileError(Vec::new()))
                    })?
                }
                Plan::Mutant(original, slip) => self.judge.build(
                    worker,
                    &original.source.with_text(slip.apply(&original.source.text())),
                )?,
            };
            let (fate, survivor) = match prepared {
                Prepared::CompileError(_) => (Fate::Unbuilt, None),
                Prepared::Ready(contestant) if plan.builds_as_its_original(&contestant) => {
                    (Fate::Identical, None)
                }
                Prepared::Ready(contestant) => {
                    let fate = self.fate(worker, plan, &contestant, &rejections)?;
                    let passes = matches!(fate, Fate::Unrefuted { .. });
                    (fate, passes.then(|| plan.survivor(self.judge.problem, index, contestant)))
                }
            };
            let (subjects, survivors) = &mut *lock(&found);
            subjects[index].fate = fate;
            survivors.extend(survivor);
            (self.progress)(Stage::Screening {
                done: done.fetch_add(1, Relaxed) + 1,
                all: plans.len(),
            });
            Ok(())
        };
        let screened = self.engine.map(&Vec::from_iter(plans.iter().enumerate()), work).map(drop);
        (subjects, survivors, screened)
    }

    /// Tries first the cases that have rejected most, and then the smallest.
    fn fate(
        &self,
        worker: &mut Worker,
        plan: &Plan,
        contestant: &Contestant,
        rejections: &[AtomicUsize],
    ) -> Result<Fate> {
        let cases = &self.corpus.cases;
        let mut order = Vec::from_iter(0..cases.len());
        order.sort_by_cached_key(|&at| {
            (std::cmp::Reverse(rejections[at].load(Relaxed)), cases[at].input_bytes)
        });
        let mut unless_rejected = Fate::Unrefuted { inputs: 0 };
        let is_doubtful = |verdict: &Option<Verdict>| verdict.is_some_and(Verdict::may_come_warm);
        for at in order {
            if self.deadline(SEARCH_ENDS).has_passed() {
                return Ok(Fate::Untried);
            }
            let before = match plan {
                Plan::Mutant(original, _) => original.outcomes.get(&at),
                Plan::Submission(_) => None,
            };
            let attempt = |worker: &mut Worker| self.failure_on(worker, contestant, at, before);
            match judged(worker.with_warmth(true, |worker| worker.confirmed(is_doubtful, attempt)))?
            {
                Some(Some(verdict)) => {
                    rejections[at].fetch_add(1, Relaxed);
                    return Ok(Fate::Rejected { case: cases[at].name.clone(), verdict });
                }
                Some(None) => {}
                None => unless_rejected = Fate::Unjudged,
            }
        }
        Ok(unless_rejected)
    }

    /// `before` is how the unchanged solution did on that case.
    fn failure_on(
        &self,
        worker: &mut Worker,
        contestant: &Contestant,
        at: usize,
        before: Option<&Outcome>,
    ) -> Result<Option<Verdict>> {
        let case = &self.corpus.cases[at];
        let has_room = before.is_some_and(|before| before.cpu < contestant.limits.time / 2);
        let judge = if has_room { self.judge } else { self.careful_judge };
        let outcome = judge.on_case(worker, contestant, case, at)?;
        // Points that the unchanged solution loses too are not lost by the slip.
        if let Some(before) = before.filter(|_| outcome.failure.is_none()) {
            let is_minimised =
                judge.problem.scoring.as_ref().is_some_and(|scoring| scoring.is_minimised);
            let (lower, higher) = if is_minimised {
                (before.credit, outcome.credit)
            } else {
                (outcome.credit, before.credit)
            };
            if !lower.is_some_and(|lower| lower.is_below(higher)) {
                return Ok(None);
            }
        }
        let outcome = judge.without_partial_credit(worker, outcome, &case.data())?;
        Ok(outcome.failure.map(|failure| failure.verdict))
    }

    /// Shrinks each hole's example, in an equal share of the time that is left.
    fn shrink(&self, subjects: &mut [Subject], survivors: &[Survivor]) -> Result<()> {
        (self.progress)(Stage::Shrinking);
        let holes = survivors.iter().filter_map(|one| Some((one, subjects[one.index].hole()?)));
        let holes = Vec::from_iter(holes);
        let left = AtomicUsize::new(holes.len());
        let shrunk = self.engine.map(&holes, |worker, (survivor, hole)| {
            let turns = left.fetch_sub(1, Relaxed).div_ceil(self.engine.jobs) as u32;
            let max_time = self.deadline(1.0).time_left() / turns;
            if max_time.is_zero() || hole.failure.verdict == Verdict::TimeLimit {
                return Ok(None);
            }
            let input = hole.example.input.clone().into_bytes()?;
            let answer = Some(hole.example.answer.clone().into_bytes()?);
            let found = Counterexample { input, answer, failure: hole.failure.clone() };
            let contestant = &survivor.contestant;
            let shrink = Shrink {
                judge: self.judge,
                contestant,
                max_runs: SHRINK_RUNS,
                max_time,
                shrinks_timeouts: false,
                progress: &|_, _| {},
            };
            let best = shrink.run(worker, found).best;
            // On the smaller input the slip must still be to blame.
            let is_blamed = match survivor.original {
                Some((original, _)) => judged(best.retried(self.judge, worker, original))?
                    .is_some_and(|found| found.is_none()),
                None => true,
            };
            Ok(is_blamed.then_some((survivor.index, best)))
        })?;
        for (index, Counterexample { input, answer, failure }) in shrunk.into_iter().flatten() {
            if let Fate::Wrong(hole) = &mut subjects[index].fate {
                let [input, answer] = [input, answer.unwrap_or_default()].map(Data::Bytes);
                (hole.example, hole.failure) = (Arc::new(Input::new(input, answer)?), failure);
            }
        }
        Ok(())
    }
}

impl<'a> Plan<'a> {
    fn subject(&self) -> Subject {
        let (name, mutation) = match self {
            Self::Submission(solution) => (solution.name(), None),
            Self::Mutant(original, slip) => {
                let (line, texts) = slip.changed_line(&original.source.text());
                let texts = texts.map(|text| escape::clip(&escape::inert(&text), 200));
                (original.name.clone(), Some(Mutation { kind: slip.kind, line, texts }))
            }
        };
        Subject { name, mutation, fate: Fate::Untried }
    }

    fn builds_as_its_original(&self, contestant: &Contestant) -> bool {
        let Self::Mutant(original, _) = self else { return false };
        contestant
            .executable
            .machine_code()
            .is_some_and(|own| Some(own) == original.contestant.executable.machine_code())
    }

    fn survivor(
        &self,
        problem: &Problem,
        index: usize,
        contestant: Box<Contestant>,
    ) -> Survivor<'a> {
        let (original, text) = match self {
            Self::Submission(solution) => (None, solution.text()),
            Self::Mutant(original, slip) => (
                Some((&*original.contestant, &*original.name)),
                slip.changed_line(&original.source.text()).1.join("\n"),
            ),
        };
        Survivor { index, contestant, original, hints: problem.hints(&text) }
    }
}
