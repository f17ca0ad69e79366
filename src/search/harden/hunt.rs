//! Searches for the inputs on which survivors are wrong. They share the time equally.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::maker::Stream;
use super::subject::{Fate, Hole, Input};
use super::supply::Supply;
use crate::build::Constants;
use crate::deadline::Deadline;
use crate::engine::{Engine, Worker};
use crate::interrupt;
use crate::judge::{Contestant, Failure, Judge, Outcome};
use crate::parallel::lock;
use crate::problem::Verdict;
use crate::search::exhibit;
use crate::search::fragile::judged;

const TURN: Duration = Duration::from_millis(40);
const STREAMS: [Stream; 3] = [Stream::Small, Stream::Large, Stream::Own];
/// How much of a survivor's time each stream gets, for a mutant and for a real submission.
const SHARES: [[u32; 3]; 2] = [[6, 3, 1], [5, 1, 4]];
/// A submission was written to be right, so its faults are rarer and worth more.
const SUBMISSION_WEIGHT: u32 = 8;
/// Once it is shown wrong, a survivor gets this many more inputs from each stream, to fail on others too.
const FOLLOW_UPS: [usize; 3] = [1000, 10, 0];

/// How many failures are collected for each class of size.
const WITNESSES: [usize; 3] = [12, 12, 3];

pub struct Survivor<'a> {
    /// Its place among the subjects.
    pub index: usize,
    pub contestant: Box<Contestant>,
    /// The right solution that it is a mutant of, and that one's name.
    pub original: Option<(&'a Contestant, &'a str)>,
    pub constants: Constants,
    pub search: Search,
}

#[derive(Default)]
pub struct Search {
    /// For each stream: the next number, where it ends for this survivor, and the time spent on it.
    next: [usize; 3],
    ends: Option<[usize; 3]>,
    spent: [Duration; 3],
    /// How many of the inputs that exposed others it has met.
    witnesses_tried: usize,
    tried: usize,
    failures: Vec<(Arc<Input>, Failure)>,
}

pub struct Hunt<'a> {
    pub engine: &'a Engine,
    pub judge: &'a Judge<'a>,
    /// For the time-outs that a busy machine could have caused.
    pub careful_judge: &'a Judge<'a>,
    pub supply: &'a Supply<'a>,
    pub deadline: Deadline,
    /// The accepted solutions that have been seen to fail.
    pub warned_of: Mutex<BTreeSet<String>>,
    /// Told the number of survivors that have been shown wrong.
    pub progress: &'a (dyn Fn(usize) + Sync),
}

#[derive(Default)]
struct Shared<'s, 'a> {
    waiting: Vec<&'s mut Survivor<'a>>,
    witnesses: Vec<Arc<Input>>,
    holes: usize,
}

impl Survivor<'_> {
    pub fn fate(&self) -> Fate {
        let Search { failures, tried, .. } = &self.search;
        match failures.iter().min_by_key(|(input, _)| input.bytes).cloned() {
            Some((example, failure)) => Fate::Wrong(Hole {
                witnesses: failures.iter().map(|(input, _)| Arc::clone(input)).collect(),
                example,
                failure,
            }),
            None => Fate::Unrefuted { inputs: *tried },
        }
    }

    fn time_used(&self) -> Duration {
        self.search.spent.iter().sum::<Duration>()
            / if self.original.is_none() { SUBMISSION_WEIGHT } else { 1 }
    }

    /// Whether failing on `input` would tell anything new. A time-out is too dear to see twice.
    fn wants(&self, input: &Arc<Input>) -> bool {
        if self.original.is_some_and(|(_, name)| lock(&input.too_hard_for).contains(name)) {
            return false;
        }
        let failures = &self.search.failures;
        failures.iter().all(|(known, failure)| {
            !Arc::ptr_eq(known, input) && failure.verdict != Verdict::TimeLimit
        }) && failures.iter().filter(|(known, _)| known.class() == input.class()).count()
            < WITNESSES[input.class()]
    }
}

impl Hunt<'_> {
    pub fn run(&self, survivors: &mut [Survivor]) -> Result<()> {
        let shared =
            Mutex::new(Shared { waiting: survivors.iter_mut().collect(), ..Shared::default() });
        let next = || {
            let waiting = &mut lock(&shared).waiting;
            let poorest = (0..waiting.len()).min_by_key(|&at| waiting[at].time_used())?;
            Some(waiting.swap_remove(poorest))
        };
        self.engine.map(&vec![(); self.engine.jobs], |worker, ()| {
            while let Some(survivor) = next().filter(|_| !self.deadline.has_passed()) {
                // After an error the others stop too.
                if self
                    .turn(worker, survivor, &shared)
                    .inspect_err(|_| lock(&shared).waiting.clear())?
                {
                    lock(&shared).waiting.push(survivor);
                }
            }
            Ok(())
        })?;
        Ok(())
    }

    /// Returns whether there is more to try.
    fn turn(
        &self,
        worker: &mut Worker,
        survivor: &mut Survivor,
        shared: &Mutex<Shared>,
    ) -> Result<bool> {
        let (started, shares) = (Instant::now(), SHARES[usize::from(survivor.original.is_none())]);
        while started.elapsed() < TURN {
            interrupt::check()?;
            let (search, before) = (&mut survivor.search, Instant::now());
            let ends = search.ends.unwrap_or(STREAMS.map(Stream::length));
            let open = (0..3)
                .filter(|&at| search.next[at] < ends[at] && self.supply.maker.offers(STREAMS[at]));
            let stream = open.min_by_key(|&at| search.spent[at] / shares[at]);
            // What exposed one mutant often exposes the next, and that keeps the new cases few.
            let known = lock(shared).witnesses.get(search.witnesses_tried).cloned();
            let (input, stream) = match (known, stream) {
                (Some(known), _) => {
                    search.witnesses_tried += 1;
                    (Some(known), 0)
                }
                (None, Some(at)) => {
                    search.next[at] += 1;
                    (
                        self.supply.get(
                            worker,
                            STREAMS[at],
                            search.next[at] - 1,
                            &survivor.constants,
                        )?,
                        at,
                    )
                }
                (None, None) => return Ok(false),
            };
            if let Some(input) = input.filter(|input| survivor.wants(input)) {
                survivor.search.tried += 1;
                if let Some(failure) = self.fault(worker, survivor, &input)? {
                    self.record(survivor, input, failure, &mut lock(shared));
                }
            }
            survivor.search.spent[stream] += before.elapsed();
        }
        Ok(true)
    }

    fn record(
        &self,
        survivor: &mut Survivor,
        input: Arc<Input>,
        failure: Failure,
        shared: &mut Shared,
    ) {
        let search = &mut survivor.search;
        if search.failures.is_empty() {
            search.ends = Some(
                [0, 1, 2].map(|at| (search.next[at] + FOLLOW_UPS[at]).min(STREAMS[at].length())),
            );
            shared.holes += 1;
            (self.progress)(shared.holes);
        }
        if search.failures.is_empty()
            && !shared.witnesses.iter().any(|known| Arc::ptr_eq(known, &input))
        {
            shared.witnesses.push(Arc::clone(&input));
        }
        search.failures.push((input, failure));
    }

    /// How it fails on `input`, if it does so again and its slip is to blame.
    fn fault(
        &self,
        worker: &mut Worker,
        survivor: &Survivor,
        input: &Input,
    ) -> Result<Option<Failure>> {
        let data = &input.data();
        if input.is_valid.get() == Some(&false) {
            return Ok(None);
        }
        let outcome = self.judge.on_data(worker, &survivor.contestant, data);
        if !outcome.as_ref().is_ok_and(|outcome| outcome.failure.is_none())
            && !self.supply.maker.is_valid(worker, input)?
        {
            return Ok(None);
        }
        let Some(failure) = failure_in(outcome)? else {
            return Ok(None);
        };
        let is_slow = failure.verdict == Verdict::TimeLimit;
        if let Some((original, name)) = survivor.original {
            let Some(outcome) = judged(self.judge.on_data(worker, original, data))? else {
                return Ok(None);
            };
            if outcome.failure.is_some() {
                self.warn_of(worker, original, name, input)?;
            }
            if outcome.failure.is_some() || is_slow && outcome.cpu > original.limits.time / 2 {
                lock(&input.too_hard_for).insert(name.to_owned());
                return Ok(None);
            }
        }
        let is_certain = is_slow && survivor.original.is_some();
        let repeats = is_certain
            || failure_in(self.judge.on_data(worker, &survivor.contestant, data))?.is_some();
        Ok(repeats.then_some(*failure))
    }

    /// Warns, once for each, of an accepted solution that fails on `input`.
    fn warn_of(
        &self,
        worker: &mut Worker,
        original: &Contestant,
        name: &str,
        input: &Input,
    ) -> Result<()> {
        if !lock(&self.warned_of).contains(name)
            && let Some(failure) =
                failure_in(self.careful_judge.on_data(worker, original, &input.data()))?
            && lock(&self.warned_of).insert(name.to_owned())
        {
            let bytes = input.input.clone().into_bytes()?;
            let shown = exhibit::valid_input(self.engine, "accepted-fails.in", &bytes);
            log::warn!("{name} is accepted, but gets {} on {shown}", failure.verdict);
        }
        Ok(())
    }
}

/// A run that could not be judged shows no failure.
fn failure_in(outcome: Result<Outcome>) -> Result<Option<Box<Failure>>> {
    Ok(judged(outcome)?.and_then(|outcome| outcome.failure))
}
