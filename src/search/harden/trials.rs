//! Runs survivors on one input, and decides whose failure its slip is to blame for.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::subject::Input;
use crate::build::WARM_INPUT_BYTES;
use crate::corpus::TestData;
use crate::deadline::Deadline;
use crate::engine::Worker;
use crate::format::Invalid;
use crate::interrupt;
use crate::judge::{Contestant, Failure, Judge, Outcome};
use crate::parallel::lock;
use crate::problem::Verdict;
use crate::search::exhibit;
use crate::search::unjudged::judged;
use crate::spec::Hints;
use crate::store::Data;
use crate::tools::{self, Attempt};

/// A larger input is kept on disk, and is edited only as a whole.
pub const SMALL_BYTES: u64 = 4096;

pub struct Survivor<'a> {
    /// Its place among the subjects.
    pub index: usize,
    pub contestant: Box<Contestant>,
    /// The right solution that it is a mutant of, and that one's name.
    pub original: Option<(&'a Contestant, &'a str)>,
    /// Its own constants.
    pub hints: Hints,
}

type Met = (Arc<Input>, Vec<bool>);

/// What the workers share while they run survivors.
pub struct Trials<'a> {
    pub judge: &'a Judge<'a>,
    /// For the time-outs that a busy machine could have caused.
    pub careful_judge: &'a Judge<'a>,
    pub survivors: &'a [Survivor<'a>],
    pub deadline: Deadline,
    /// Each input by its hash, with whether each survivor has met it.
    pub seen: Mutex<HashMap<String, Met>>,
    /// The accepted solutions that have been seen to fail.
    pub warned_of: Mutex<BTreeSet<String>>,
    /// Whether a validator has rejected an input that the format took.
    pub has_rejected: AtomicBool,
}

/// The runs on one valid input.
pub struct Round {
    pub input: Arc<Input>,
    /// No survivor had met it before.
    pub is_new: bool,
    pub runs: Vec<Run>,
}

/// One survivor's run on one input.
pub struct Run {
    pub survivor: usize,
    pub time: Duration,
    pub failure: Option<Failure>,
}

impl Trials<'_> {
    /// Runs those of the `chosen` survivors that have not met this input. `None` if it turns out to be invalid.
    pub fn round(
        &self,
        worker: &mut Worker,
        TestData { input, answer }: TestData,
        chosen: &[usize],
    ) -> Result<Option<Round>> {
        let lasting = |data: Data| {
            if data.size()? <= SMALL_BYTES {
                return data.into_bytes().map(Data::Bytes);
            }
            let path = worker.engine.temporary_path()?;
            data.write_to(&path).and_then(|()| Ok(Data::File(path, Some(data.sha256()?))))
        };
        let (sha256, mut chosen) = (input.sha256()?, chosen.to_vec());
        let (input, is_new) = {
            let mut seen = lock(&self.seen);
            let is_new = !seen.contains_key(&sha256);
            let (input, met) = match seen.entry(sha256) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert((
                    Arc::new(Input::new(lasting(input)?, lasting(answer)?)?),
                    vec![false; self.survivors.len()],
                )),
            };
            chosen.retain(|&at| !std::mem::replace(&mut met[at], true));
            (Arc::clone(input), is_new)
        };
        Ok(self.run(worker, &input, &chosen)?.map(|runs| Round { input, is_new, runs }))
    }

    /// Whether ordinary runs find an input valid, and give the answer that it has.
    pub fn is_sound(&self, worker: &mut Worker, input: &Input) -> Result<bool> {
        let problem = self.judge.problem;
        worker.with_warmth(false, |worker| {
            if !self.is_valid(worker, &input.input)? {
                return Ok(false);
            }
            let is_warm = input.bytes <= WARM_INPUT_BYTES
                && problem.judges_outputs()
                && problem.reference_program().is_some();
            if !is_warm {
                return Ok(true);
            }
            let Ok(right) = tools::solve(worker, problem, &input.input) else {
                return interrupt::check().map(|()| false);
            };
            let attempt = Attempt { input: &input.input, answer: &right, output: &input.answer };
            let graded = judged(tools::grade(worker, problem, &problem.grader, &attempt))?;
            Ok(graded.is_some_and(|rejection| rejection.is_none()))
        })
    }

    /// A validator often costs more than all else, so it may see only the inputs that matter.
    pub fn is_valid(&self, worker: &mut Worker, input: &Data) -> Result<bool> {
        let is_invalid =
            Invalid::caught(tools::validate(worker, self.judge.problem, input))?.is_some();
        self.has_rejected.fetch_or(is_invalid, Relaxed);
        Ok(!is_invalid)
    }

    fn run(
        &self,
        worker: &mut Worker,
        input: &Input,
        chosen: &[usize],
    ) -> Result<Option<Vec<Run>>> {
        let (data, mut runs, mut is_validated) = (&input.data(), Vec::new(), false);
        // For each original that has been run: whether it passes, and whether with room to spare.
        let mut originals = HashMap::new();
        for &at in chosen.iter().take_while(|_| !self.deadline.has_passed()) {
            let (Survivor { contestant, original, .. }, started) =
                (&self.survivors[at], Instant::now());
            if original.is_some_and(|(_, name)| originals.get(name) == Some(&(false, false))) {
                continue;
            }
            let is_doubtful = |one: &Outcome| one.verdict().may_come_warm();
            let outcome = worker
                .confirmed(is_doubtful, |worker| self.judge.on_data(worker, contestant, data));
            let is_failure = !outcome.as_ref().is_ok_and(|outcome| outcome.failure.is_none());
            if is_failure
                && !std::mem::replace(&mut is_validated, true)
                && !self.is_sound(worker, input)?
            {
                return Ok(None);
            }
            let mut failure = failure_in(outcome)?;
            let is_slow =
                failure.as_ref().is_some_and(|failure| failure.verdict == Verdict::TimeLimit);
            if let Some((original, name)) = original.filter(|_| failure.is_some()) {
                if !originals.contains_key(name) {
                    let attempt =
                        |worker: &mut Worker| self.try_original(worker, (original, name), input);
                    originals.insert(name, worker.with_warmth(false, attempt)?);
                }
                failure =
                    failure.filter(|_| if is_slow { originals[name].1 } else { originals[name].0 });
            }
            // It must fail again, unless it timed out where its original had room.
            if failure.is_some() && !(is_slow && original.is_some()) {
                let again = worker
                    .with_warmth(false, |worker| self.judge.on_data(worker, contestant, data));
                failure = failure_in(again)?.and(failure);
            }
            runs.push(Run { survivor: at, time: started.elapsed(), failure });
        }
        Ok(Some(runs))
    }

    /// Whether an accepted solution passes, and whether in half its time. It warns, once for each, if not.
    fn try_original(
        &self,
        worker: &mut Worker,
        (original, name): (&Contestant, &str),
        input: &Input,
    ) -> Result<(bool, bool)> {
        let Some(outcome) = judged(self.judge.on_data(worker, original, &input.data()))? else {
            return Ok((false, false));
        };
        let passes = outcome.failure.is_none();
        if !passes
            && !lock(&self.warned_of).contains(name)
            && let Some(failure) =
                failure_in(self.careful_judge.on_data(worker, original, &input.data()))?
            && lock(&self.warned_of).insert(name.to_owned())
        {
            let bytes = input.input.clone().into_bytes()?;
            let shown = exhibit::valid_input(worker.engine, "accepted-fails.in", &bytes);
            log::warn!("{name} is accepted, but gets {} on {shown}", failure.verdict);
        }
        Ok((passes, passes && outcome.cpu <= original.limits.time / 2))
    }
}

/// A run that could not be judged shows no failure.
fn failure_in(outcome: Result<Outcome>) -> Result<Option<Failure>> {
    Ok(judged(outcome)?.and_then(|outcome| Some(*outcome.failure?)))
}
