//! Chooses the next input of `stress`, and learns from each result.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use anyhow::{Result, anyhow};

use super::lanes::{self, Lane};
use super::tally::Tally;
use super::trials::{Answer, KEPT_BYTES, Met, Trial, Trials};
use super::{EDITED, ENUMERATED, Stress};
use crate::corpus::search::{Goal, Proposal, Source};
use crate::corpus::{Caching, Evaluated, Pipeline, TestData};
use crate::deadline::OutOfBudget;
use crate::parallel::lock;
use crate::random::{Dice, case_seed};
use crate::search::pool::Pool;
use crate::spec::{Class, Covered, Enumeration, Reach};
use crate::store::Data;
use crate::tools::is_cut_off;

/// How many more inputs are drawn in the hope of a shorter failure, where none can be shrunk.
const EXTRA_TRIALS: usize = 200;
/// A reference that fails this often on inputs that it must answer ends the search.
const MAX_FAULTS: usize = 20;
/// Without a spec no ceiling can be learnt, so editing ends after so many edits were too slow.
const MAX_SLOW_EDITS: usize = 3;
/// Inputs are listed in one turn of so many, and half as often after so many of them.
const LISTING: (usize, usize) = (5, 400);
/// One input in so many may be spent on seeking the place where an answer changes.
const BOUNDARY_SHARE: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    /// From a family of the spec's.
    Draw,
    /// From any other family.
    Own,
    Enumerate,
    Edit,
    /// Moves one number until the answer changes, by this seed.
    Boundary([u8; 32]),
}

pub struct Note<'a> {
    pub method: Method,
    pub family: &'a str,
    pub class: Class,
    covers: Option<Covered>,
    /// When it was begun, if it runs aside.
    begun: Option<Instant>,
}

impl Note<'_> {
    /// Whether a failure of the reference is a fault, and not its ceiling.
    pub fn must_answer(&self, is_tiny: bool) -> bool {
        self.method == Method::Own
            || is_tiny && matches!(self.method, Method::Draw | Method::Enumerate)
    }
}

pub struct FindFailure<'a> {
    stress: &'a Stress<'a>,
    trials: &'a Trials<'a>,
    lanes: [Lane<'a>; 3],
    enumeration: Option<Enumeration<'a>>,
    /// Whether every input that was listed so far has been judged in full.
    is_unbroken: bool,
    pool: Pool,
    turn: usize,
    /// How many inputs have been spent on boundaries, with those that are expected of the searches under way.
    straddled: usize,
    slow_edits: usize,
    /// How many proposals in a row have brought nothing new.
    stale: usize,
    tally: Tally,
}

impl<'a> FindFailure<'a> {
    pub fn new(stress: &'a Stress<'a>, trials: &'a Trials<'a>) -> Self {
        let problem = stress.judge.problem;
        // A validator would reject a whole pack for one test.
        let listed = problem.spec.as_deref().filter(|_| stress.enumerates);
        let fits = |input: &Data| {
            problem
                .spec
                .as_ref()
                .is_none_or(|spec| input.open().is_ok_and(|text| spec.open(text).is_ok()))
        };
        let saved = stress.passed.iter().map(|case| case.0.clone());
        let small =
            saved.filter(|input| input.size().is_ok_and(|size| size <= KEPT_BYTES) && fits(input));
        Self {
            stress,
            trials,
            lanes: [Class::Small, Class::Medium, Class::Large].map(|class| Lane::of(stress, class)),
            enumeration: listed.map(|spec| Enumeration::new(spec, problem.validators.is_empty())),
            is_unbroken: true,
            pool: Pool::new(small.collect()),
            turn: 0,
            straddled: 0,
            slow_edits: 0,
            stale: 0,
            tally: Tally::new(problem),
        }
    }

    pub fn into_tally(self) -> Tally {
        let Trials { ceilings, unconfirmed, .. } = self.trials;
        Tally {
            answered: lock(ceilings).answered.clone(),
            unconfirmed: unconfirmed.load(Relaxed),
            ..self.tally
        }
    }

    fn proposal(
        &self,
        source: Source<'a>,
        method: Method,
        family: &'a str,
    ) -> (Proposal<'a>, Note<'a>) {
        let pipeline = Pipeline::new(self.stress.judge.problem, self.stress.seed, Caching::Nothing);
        let note = Note { method, family, class: Class::Small, covers: None, begun: None };
        (Proposal { source, pipeline: Pipeline { skips_answers: true, ..pipeline } }, note)
    }

    fn draw(&mut self, class: Class) -> Option<(Proposal<'a>, Note<'a>)> {
        let (family, number) = self.lanes[class as usize].draw()?;
        let method = if family.derived().is_some() { Method::Draw } else { Method::Own };
        let (proposal, note) = self.proposal(Source::Draw(family, number), method, &family.name);
        Some((proposal, Note { class, ..note }))
    }

    fn enumerate(&mut self) -> Option<(Proposal<'a>, Note<'a>)> {
        let (input, covers) = self.enumeration.as_mut()?.next()?;
        let (proposal, note) = self.proposal(Source::Input(input), Method::Enumerate, ENUMERATED);
        Some((proposal, Note { covers, ..note }))
    }

    fn edit(&mut self, dice: &mut Dice) -> Option<(Proposal<'a>, Note<'a>)> {
        let Stress { judge, edits, hints, seed, .. } = self.stress;
        let parent = self.pool.draw(dice).filter(|_| *edits && self.slow_edits < MAX_SLOW_EDITS)?;
        let has_answers = judge.problem.reference.is_some() && judge.problem.judges_outputs();
        if has_answers
            && judge.problem.spec.is_some()
            && BOUNDARY_SHARE * (self.straddled + 8) < self.tally.tried
        {
            self.straddled += 8;
            let method = Method::Boundary(case_seed(*seed, "boundary", self.turn));
            let source = Source::Answered(TestData { input: parent, answer: Data::EMPTY });
            return Some(self.proposal(source, method, EDITED));
        }
        let source =
            Source::Edit { parent, donor: self.pool.draw(dice), reach: Reach::Local, hints };
        Some(self.proposal(source, Method::Edit, EDITED))
    }

    /// Returns whether the solution was judged in full.
    fn learn(&mut self, note: &Note, mut trial: Trial) -> bool {
        let (problem, mut ceilings) = (self.stress.judge.problem, lock(&self.trials.ceilings));
        let (extent, was_alone) = (&trial.extent, matches!(trial.answer, Answer::NotAsked));
        let is_costly = ceilings.cost(extent, was_alone).is_some();
        // A faster worker may have asked the reference what a slower one would have spared it.
        // Only a failure counts then, so that the search takes one course for any `--jobs`.
        if note.method != Method::Own && ceilings.is_beyond(extent) {
            trial.answer = Answer::NotAsked;
        }
        let answer = match std::mem::replace(&mut trial.answer, Answer::NotAsked) {
            Answer::Failed(error) => {
                let (is_tiny, is_slow) = (ceilings.is_tiny(extent), is_cut_off(&error));
                self.slow_edits +=
                    usize::from(is_slow && note.method == Method::Edit && problem.spec.is_none());
                // A generator may well outgrow a brute force, whose time the search's then bounds.
                let is_outgrown =
                    is_slow && note.method == Method::Own && self.stress.duration.is_some();
                if note.must_answer(is_tiny) && !is_outgrown {
                    self.tally.faults.push(error);
                } else if is_slow {
                    ceilings.note_timeout(extent);
                    self.tally.slow.get_or_insert(error);
                } else {
                    ceilings.note_crash(extent);
                    self.tally.crash.get_or_insert(error);
                }
                None
            }
            Answer::Rejected(error) => {
                self.tally.faults.push(error);
                None
            }
            Answer::Unfinished => {
                self.tally
                    .slow
                    .get_or_insert_with(|| anyhow!("it was still running when the time ran out"));
                self.tally.unfinished += 1;
                return false;
            }
            Answer::Given(answer, _) => Some(answer),
            Answer::NotAsked => None,
        };
        if answer.is_some() || was_alone {
            ceilings.note_cost(extent, was_alone, trial.cost);
        }
        if note.method == Method::Enumerate {
            lock(&self.trials.rations).listed += trial.cost;
        } else if note.class == Class::Small
            && (is_costly || answer.is_none() || ceilings.cost(extent, was_alone).is_some())
        {
            lock(&self.trials.rations).spend(Class::Small, trial.cost);
        }
        if let Some(answer) = &answer {
            ceilings.note_answer(extent);
            if let Some(input) = trial.input.take().filter(|_| note.class == Class::Small) {
                let dice = &mut Dice::new(case_seed(self.stress.seed, "pool", self.turn));
                self.pool.add(input, answer, dice);
            }
        }
        self.tally.record(note.family, trial, answer.as_deref());
        answer.is_some()
    }

    fn is_over(&self) -> bool {
        let (Stress { judge, iterations, duration, .. }, tally) = (self.stress, &self.tally);
        let drawn = tally.tried + tally.extra + tally.rejected;
        iterations.is_some_and(|most| drawn >= most)
            || tally.failure.is_some() && (judge.problem.can_validate() || tally.extra + self.stale >= EXTRA_TRIALS)
            || tally.faults.len() >= MAX_FAULTS.max(tally.tried - tally.alone)
            || tally.faults.last().is_some_and(is_cut_off)
            || tally.is_whole()
            // Nothing else would end it, if there are fewer inputs than were asked for.
            || duration.is_none() && self.stale > 100 + 20 * tally.tried
    }
}

impl<'a> Goal<'a> for FindFailure<'a> {
    type Note = Note<'a>;
    type Finding = Vec<Arc<Met>>;

    fn propose(&mut self, dice: &mut Dice) -> Option<(Proposal<'a>, Note<'a>)> {
        let (turn, is_timed) = (self.turn, lock(&self.trials.rations).is_timed());
        self.turn += 1;
        let larger = lanes::class_in_turn(turn, self.lanes[0].drawn).filter(|_| !is_timed);
        // Where draws mostly repeat there are few inputs, and listing them all is the quicker way.
        let has_few = self.tally.repeats > self.tally.tried / 2;
        let listing = if turn < LISTING.0 * LISTING.1 { LISTING.0 } else { 2 * LISTING.0 };
        let lists = turn % listing == 0 && lock(&self.trials.rations).allows_listing();
        let first = match larger {
            Some(class) => self.draw(class),
            None if lists || has_few && turn % 2 == 1 => self.enumerate(),
            None if dice.below(5) < 2 => self.edit(dice),
            None => None,
        };
        let any = first
            .or_else(|| self.draw(Class::Small))
            .or_else(|| self.edit(dice))
            .or_else(|| self.enumerate());
        let larger = [Class::Medium, Class::Large];
        any.or_else(|| self.draw(larger[turn % 2])).or_else(|| self.draw(larger[1 - turn % 2]))
    }

    fn propose_aside(&mut self) -> Option<(Proposal<'a>, Note<'a>)> {
        let is_open = |class: Class| !self.lanes[class as usize].is_empty();
        let class = lock(&self.trials.rations).start(is_open, self.lanes[0].drawn)?;
        let (proposal, note) = self.draw(class)?;
        Some((proposal, Note { begun: Some(Instant::now()), ..note }))
    }

    fn observe(
        &mut self,
        note: &Note,
        result: Evaluated<Self::Finding>,
    ) -> Result<ControlFlow<()>> {
        if let Some(begun) = note.begun {
            let mut rations = lock(&self.trials.rations);
            rations.spend(note.class, begun.elapsed());
            rations.finish();
        }
        let (before, mut is_judged) = (self.tally.tried + self.tally.extra, true);
        match result {
            Evaluated::Ready(all) => {
                is_judged = !all.is_empty();
                for met in all {
                    match met.take() {
                        None => {
                            self.tally.repeats +=
                                usize::from(matches!(note.method, Method::Draw | Method::Own));
                            is_judged &= met.is_passed();
                        }
                        Some(Err(error)) if error.is::<OutOfBudget>() => is_judged = false,
                        Some(trial) => is_judged &= self.learn(note, trial?),
                    }
                    if self.is_over() {
                        break;
                    }
                }
            }
            // Most of the edits and listed inputs may well break a promise, and that says nothing.
            Evaluated::Invalid => {
                self.tally.rejected +=
                    usize::from(matches!(note.method, Method::Draw | Method::Own))
            }
            _ => is_judged = false,
        }
        let new = self.tally.tried + self.tally.extra - before;
        self.stale = if new > 0 { 0 } else { self.stale + 1 };
        match note.method {
            Method::Boundary(_) => self.straddled = self.straddled + new.max(2) - 8,
            Method::Enumerate => self.is_unbroken &= is_judged,
            _ => {}
        }
        if self.is_unbroken && note.covers.is_some() {
            self.tally.covered.clone_from(&note.covers);
        }
        (self.stress.progress)(self.tally.tried);
        Ok(if self.is_over() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}
