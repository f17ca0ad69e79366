//! The goal of showing survivors wrong. Each input is made once, for all that are due a turn.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::Result;
use itertools::Itertools;

use super::subject::{Fate, Hole, Input};
use super::trials::{Round, Run, SMALL_BYTES, Trials};
use super::{Harden, Stage};
use crate::corpus::search::{Goal, Proposal, Search, Source};
use crate::corpus::{Caching, Evaluated, Pipeline};
use crate::judge::Failure;
use crate::problem::{Family, Verdict};
use crate::random::{Dice, case_seed};
use crate::search::pool::Pool;
use crate::search::reference;
use crate::spec::{Hints, Reach};
use crate::store::Data;
use crate::text::units::MIB;
use crate::tools::{ReferenceFault, is_cut_off};

#[derive(Clone, Copy, PartialEq)]
enum Method {
    Draw,
    Edit,
    Boundary,
    /// An edit with the constants of one survivor, for it alone.
    Own,
    /// A large draw or a sweeping edit.
    Large,
    /// An input that exposed another survivor.
    Again,
}

/// Each method with its share of the time, and the most inputs that it makes.
const METHODS: [(Method, u32, usize); 5] = [
    (Method::Draw, 5, 25_000),
    (Method::Edit, 5, 25_000),
    (Method::Boundary, 2, 10_000),
    (Method::Own, 3, 60_000),
    (Method::Large, 5, 300),
];
/// A submission was written to be right, so its faults are rarer and worth more.
const SUBMISSION_WEIGHT: u32 = 8;
/// For each class of size: how many failures are collected, and how many more inputs a survivor
/// gets once it is shown wrong.
const WITNESSES: [usize; 3] = [12, 12, 3];
const FOLLOW_UPS: [usize; 2] = [1000, 10];
const MAX_KEPT_BYTES: u64 = 1024 * MIB;
/// After the reference has been too slow this often, it gets no more large inputs.
const MAX_TIMEOUTS: usize = 3;
/// A validator that has accepted so many inputs, and rejected none, sees only those that matter.
const TRUSTED_AFTER: usize = 50;

pub struct Hunt<'a> {
    harden: &'a Harden<'a>,
    trials: &'a Trials<'a>,
    /// The constants of the right solutions.
    hints: &'a Hints,
    /// Each of these is for small inputs and for large ones.
    families: [Vec<&'a Family>; 2],
    pools: [Pool; 2],
    /// For each method, the time that it has had and the inputs that it has proposed.
    used: [(Duration, usize); 6],
    /// Inputs that exposed a survivor, each with those that are to meet it too.
    again: Vec<(Arc<Input>, Vec<usize>)>,
    /// How often the reference has crashed or been rejected, and been too slow.
    faults: [usize; 2],
    pub standings: Vec<Standing>,
    pub kept: Vec<Arc<Input>>,
    kept_bytes: u64,
}

/// How one survivor has done.
#[derive(Clone, Default)]
pub struct Standing {
    /// On small inputs, less what its weight excuses.
    time: Duration,
    tried: usize,
    /// The small and the large inputs that it has met since it first failed.
    followed: [usize; 2],
    failures: Vec<(Arc<Input>, Failure)>,
}

pub struct Note {
    method: Method,
    survivors: Vec<usize>,
    proposed: Instant,
}

impl Standing {
    pub fn fate(&self) -> Fate {
        let witnesses = self.failures.iter().map(|(input, _)| Arc::clone(input)).collect();
        match self.failures.iter().min_by_key(|(input, _)| input.bytes).cloned() {
            Some((example, failure)) => Fate::Wrong(Hole { witnesses, example, failure }),
            None => Fate::Unrefuted { inputs: self.tried },
        }
    }

    fn has_room(&self, class: usize) -> bool {
        self.failures.iter().filter(|(known, _)| known.class() == class).count() < WITNESSES[class]
    }

    /// Whether another failure would tell anything new. A second time-out is not worth its time.
    fn is_open(&self, is_large: bool) -> bool {
        self.failures.iter().all(|(_, failure)| failure.verdict != Verdict::TimeLimit)
            && self.followed[usize::from(is_large)] < FOLLOW_UPS[usize::from(is_large)]
            && if is_large { self.has_room(2) } else { self.has_room(0) || self.has_room(1) }
    }
}

impl<'a> Hunt<'a> {
    pub fn new(harden: &'a Harden<'a>, trials: &'a Trials<'a>, hints: &'a Hints) -> Self {
        let weighted = harden
            .derived
            .iter()
            .flat_map(|one| std::iter::repeat_n(one, if one.is_large() { 1 } else { one.count }));
        let all = weighted.chain(&harden.judge.problem.stress_schedule).map(|family| &**family);
        let (large, mut small): (Vec<_>, Vec<_>) = all.partition(|family| family.is_large());
        Dice::new(case_seed(harden.seed, "families", 0)).shuffle(&mut small);
        let pools = [false, true].map(|is_large| {
            let cases = harden.corpus.cases.iter();
            let cases = cases.filter(|case| (case.input_bytes > SMALL_BYTES) == is_large);
            Pool::new(cases.map(|case| case.input_data()).collect())
        });
        let (standings, (used, again, faults, kept, kept_bytes)) =
            (vec![Standing::default(); trials.survivors.len()], Default::default());
        Self {
            harden,
            trials,
            hints,
            families: [small, large],
            pools,
            used,
            again,
            faults,
            standings,
            kept,
            kept_bytes,
        }
    }

    pub fn run(&mut self) -> Result<()> {
        let (&Harden { engine, judge, seed, .. }, trials) = (self.harden, self.trials);
        let (deadline, ahead) = (trials.deadline, 8 * engine.jobs);
        let search = Search { problem: judge.problem, seed, deadline, ahead, is_warm: true };
        search.run(&mut engine.workers(), self, |worker, note: &Note, data| {
            trials.round(worker, data, &note.survivors)
        })
    }

    /// The survivors that get the next input of a method. Slow ones sit out small inputs, so that all have equal time.
    fn due(&self, method: Method) -> Vec<usize> {
        let open = self.standings.iter().positions(|one| one.is_open(method == Method::Large));
        let mut open = open.sorted_by_key(|&at| self.standings[at].time).collect_vec();
        let least = open.first().map_or(Duration::ZERO, |&at| self.standings[at].time);
        match method {
            Method::Large => {}
            Method::Own => {
                open = Vec::from_iter(
                    open.into_iter().find(|&at| self.standings[at].failures.is_empty()),
                )
            }
            _ => {
                open.retain(|&at| self.standings[at].time <= 2 * least + Duration::from_millis(100))
            }
        }
        open
    }

    fn source(&self, method: Method, survivor: usize, dice: &mut Dice) -> Option<Source<'a>> {
        let (number, can_edit) =
            (self.used[method as usize].1, self.harden.judge.problem.can_validate());
        let ([small, large], families) =
            (&self.pools, &self.families[usize::from(method == Method::Large)]);
        let draw = || Some(Source::Draw(families[number.checked_rem(families.len())?], number));
        let (parent, reach, hints) = match method {
            Method::Draw => return draw(),
            Method::Large if self.faults[1] >= MAX_TIMEOUTS => return None,
            // Every large family has its turn before edits get a share.
            Method::Large
                if !families.is_empty()
                    && (number < families.len() || !can_edit || !dice.one_in(3)) =>
            {
                return draw();
            }
            _ if !can_edit => return None,
            Method::Boundary => return small.draw(dice).map(Source::Boundary),
            Method::Large => {
                // With no large input to start from, one has to grow out of the largest small one.
                let largest_small =
                    (0..8).filter_map(|_| small.draw(dice)).max_by_key(|data| data.size().ok());
                (large.draw(dice).or(largest_small)?, Reach::Sweeping, self.hints)
            }
            Method::Own => {
                (small.draw(dice)?, Reach::Local, &self.trials.survivors[survivor].hints)
            }
            _ => (small.draw(dice)?, Reach::Local, self.hints),
        };
        Some(Source::Edit { parent, donor: small.draw(dice), reach, hints })
    }

    fn record(&mut self, note: &Note, Round { input, is_new, runs }: Round) -> Result<()> {
        let (is_large, mut has_exposed) = (input.bytes > SMALL_BYTES, false);
        for Run { survivor, time, failure } in runs {
            let (standing, is_mutant) =
                (&mut self.standings[survivor], self.trials.survivors[survivor].original.is_some());
            if note.method != Method::Large {
                standing.time += time / if is_mutant { 1 } else { SUBMISSION_WEIGHT };
            }
            standing.tried += 1;
            standing.followed[usize::from(note.method == Method::Large)] +=
                usize::from(!standing.failures.is_empty());
            has_exposed |= failure.is_some() && standing.failures.is_empty();
            let failure = failure.filter(|_| standing.has_room(input.class()));
            standing.failures.extend(failure.map(|failure| (Arc::clone(&input), failure)));
        }
        if has_exposed {
            let holes = self.standings.iter().filter(|one| !one.failures.is_empty()).count();
            let survivors = self.standings.len();
            (self.harden.progress)(Stage::Searching { holes, survivors });
            // What exposed one mutant often exposes the next, and that keeps the new cases few.
            let open = self.standings.iter().positions(|one| one.is_open(is_large));
            self.again.push((Arc::clone(&input), open.collect()));
        }
        if is_new {
            let dice = &mut Dice::new(case_seed(self.harden.seed, "pool", self.kept.len()));
            let answer = &input.answer.head(SMALL_BYTES)?;
            self.pools[usize::from(is_large)].add(input.input.clone(), answer, dice);
            self.kept_bytes += input.bytes + input.answer.size()?;
            self.kept.push(input);
        }
        Ok(())
    }
}

impl<'a> Goal<'a> for Hunt<'a> {
    type Note = Note;
    type Finding = Option<Round>;

    fn propose(&mut self, dice: &mut Dice) -> Option<(Proposal<'a>, Note)> {
        let (problem, proposed) = (self.harden.judge.problem, Instant::now());
        let pipeline = Pipeline {
            skips_validators: problem.format.is_some()
                && self.kept.len() >= TRUSTED_AFTER
                && !self.trials.has_rejected.load(Relaxed),
            reference_time: Some((2 * problem.limits.time).max(Duration::from_secs(1))),
            ..Pipeline::new(problem, self.harden.seed, Caching::Nothing)
        };
        if let Some((input, survivors)) = self.again.pop() {
            let note = Note { method: Method::Again, survivors, proposed };
            return Some((Proposal { source: Source::Answered(input.data()), pipeline }, note));
        }
        let open = METHODS
            .into_iter()
            .filter(|one| self.used[one.0 as usize].1 < one.2 && self.kept_bytes < MAX_KEPT_BYTES);
        let (method, survivors, source) = open
            .sorted_by_key(|one| self.used[one.0 as usize].0 / one.1)
            .find_map(|(method, ..)| {
                let survivors = self.due(method);
                self.source(method, *survivors.first()?, dice)
                    .map(|source| (method, survivors, source))
            })?;
        // It is charged a little at once, so that the next proposal may be another's.
        let (time, count) = &mut self.used[method as usize];
        (*time, *count) = (*time + Duration::from_millis(1), *count + 1);
        Some((Proposal { source, pipeline }, Note { method, survivors, proposed }))
    }

    fn observe(
        &mut self,
        note: &Note,
        result: Evaluated<Self::Finding>,
    ) -> Result<ControlFlow<()>> {
        self.used[note.method as usize].0 += note.proposed.elapsed();
        match result {
            Evaluated::Ready(Some(round)) => self.record(note, round)?,
            Evaluated::Invalid => self.trials.has_rejected.store(true, Relaxed),
            Evaluated::ReferenceFailed(error) => {
                let faults = &mut self.faults[usize::from(is_cut_off(&error))];
                // Only the first of each kind is shown, so only that one must be known to be valid.
                if *faults == 0 {
                    let worker = &mut self.harden.engine.worker();
                    if let Some(ReferenceFault { input, .. }) = error.downcast_ref()
                        && !self.trials.is_valid(worker, &Data::Bytes(input.clone()))?
                    {
                        return Ok(ControlFlow::Continue(()));
                    }
                    log::warn!("{}", reference::as_warning(&error));
                }
                *faults += 1;
            }
            _ => {}
        }
        Ok(ControlFlow::Continue(()))
    }
}
