//! Makes fresh inputs with their answers: by a draw, an edit, or a search for a boundary.

use std::collections::HashSet;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::boundary;
use super::parents::Parents;
use super::subject::Input;
use crate::build::Constants;
use crate::corpus::{Caching, Case, Pipeline, TestData};
use crate::deadline::{Deadline, OutOfBudget};
use crate::engine::Worker;
use crate::parallel::lock;
use crate::problem::{Family, Invalid, Problem};
use crate::random::{Dice, case_seed};
use crate::search::edit::{Editor, Reach};
use crate::search::reference;
use crate::store::Data;
use crate::text::units::MIB;
use crate::tools::{self, ReferenceFault};

/// A larger input is kept on disk, and is edited only as a whole.
const SMALL_BYTES: u64 = 4096;
const MAX_KEPT_BYTES: u64 = 1024 * MIB;
/// After the reference has been too slow this often, it gets no more large inputs.
const MAX_TIMEOUTS: usize = 3;
/// A validator often costs more than all else, so beside a spec it sees only the inputs that matter,
/// until it has rejected this many of those.
const MAX_LATE_REJECTIONS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Small,
    Large,
    /// Edits with one program's own constants, which are not kept for the others.
    Own,
}

/// How an input is made.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    Draw,
    Edit,
    Boundary,
}

/// How much of the small stream's time each method gets. It is time that is shared, since a draw
/// costs many validator runs where the spec leaves a rule to a validator.
const METHOD_SHARES: [u32; 3] = [2, 2, 1];
/// What a try is charged at least, so that those that fail at once do not use up the stream.
const LEAST_CHARGE: Duration = Duration::from_millis(1);

pub struct Maker<'a> {
    problem: &'a Problem,
    seed: u64,
    deadline: Deadline,
    /// For the small and for the large stream.
    families: [Vec<&'a Arc<Family>>; 2],
    parents: [Mutex<Parents>; 2],
    /// The time that each method has had of the small stream.
    spent: Mutex<[Duration; 3]>,
    /// Inputs at a boundary that have not had their turn yet.
    straddling: Mutex<Vec<Vec<u8>>>,
    seen: Mutex<HashSet<String>>,
    kept_bytes: AtomicU64,
    timeouts: AtomicUsize,
    crashes: AtomicUsize,
    /// How many inputs a validator has rejected that the format took.
    late_rejections: AtomicUsize,
}

impl Stream {
    /// How many inputs it has.
    pub fn length(self) -> usize {
        if self == Self::Large { 300 } else { 60_000 }
    }
}

impl<'a> Maker<'a> {
    /// `derived` are the families of the spec's corpus.
    pub fn new(
        problem: &'a Problem,
        derived: &'a [Arc<Family>],
        cases: &[Case],
        seed: u64,
        deadline: Deadline,
    ) -> Self {
        let weighted = derived.iter().flat_map(|family| {
            std::iter::repeat_n(family, if family.is_large() { 1 } else { family.count })
        });
        let (large, mut small): (Vec<_>, Vec<_>) =
            weighted.chain(&problem.stress_schedule).partition(|family| family.is_large());
        Dice::new(case_seed(seed, "families", 0)).shuffle(&mut small);
        let (big, little): (Vec<_>, Vec<_>) =
            cases.iter().partition(|case| case.input_bytes > SMALL_BYTES);
        Self {
            problem,
            seed,
            deadline,
            families: [small, large],
            parents: [little, big].map(|cases| {
                Mutex::new(Parents::new(cases.iter().map(|case| case.input_data()).collect()))
            }),
            spent: Mutex::default(),
            straddling: Mutex::default(),
            seen: Mutex::default(),
            kept_bytes: AtomicU64::new(0),
            timeouts: AtomicUsize::new(0),
            crashes: AtomicUsize::new(0),
            late_rejections: AtomicUsize::new(0),
        }
    }

    pub fn offers(&self, stream: Stream) -> bool {
        match stream {
            Stream::Large if self.timeouts.load(Relaxed) >= MAX_TIMEOUTS => false,
            Stream::Small | Stream::Large if !self.families[stream as usize].is_empty() => true,
            _ => self.problem.can_validate(),
        }
    }

    /// An input from [`make`](Self::make) counts only once this has said so.
    pub fn is_valid(&self, worker: &mut Worker, input: &Input) -> Result<bool> {
        if let Some(&known) = input.is_valid.get() {
            return Ok(known);
        }
        let is_valid = self.validates(worker, &input.input)?;
        Ok(*input.is_valid.get_or_init(|| is_valid))
    }

    fn validates(&self, worker: &mut Worker, input: &Data) -> Result<bool> {
        let is_invalid = Invalid::caught(tools::validate(worker, self.problem, input))?.is_some();
        self.late_rejections.fetch_add(is_invalid.into(), Relaxed);
        Ok(!is_invalid)
    }

    /// `None` if no new and valid input came of it in the time.
    pub fn make(
        &self,
        worker: &mut Worker,
        stream: Stream,
        number: usize,
        constants: &Constants,
    ) -> Result<Option<Arc<Input>>> {
        if self.deadline.has_passed() || self.kept_bytes.load(Relaxed) >= MAX_KEPT_BYTES {
            return Ok(None);
        }
        let dice = &mut Dice::new(case_seed(self.seed, &format!("{stream:?}"), number));
        let mut pipeline = Pipeline::new(self.problem, self.seed, Caching::Nothing);
        pipeline.skips_validators = self.problem.format.is_some()
            && self.late_rejections.load(Relaxed) < MAX_LATE_REJECTIONS;
        pipeline.deadline = self.deadline;
        pipeline.reference_time = Some((2 * self.problem.limits.time).max(Duration::from_secs(1)));
        let families = self.families.get(stream as usize).map_or(&[][..], |families| families);
        let (method, started) = (self.method(dice, stream, number), Instant::now());
        let complete = |worker: &mut Worker, input: Option<Vec<u8>>| {
            input.map(|input| pipeline.complete(worker, Data::Bytes(input))).transpose()
        };
        let made = match method {
            Method::Draw => pipeline
                .draw(worker, families[number % families.len()], number)
                .map(|made| made.case),
            Method::Edit => {
                self.edited(dice, stream, constants).and_then(|input| complete(worker, input))
            }
            Method::Boundary => {
                self.at_boundary(worker, &pipeline, dice).and_then(|input| complete(worker, input))
            }
        };
        if stream == Stream::Small {
            lock(&self.spent)[method as usize] += started.elapsed().max(LEAST_CHARGE);
        }
        match made {
            Ok(Some(data)) => self.keep(worker, stream, data, dice),
            Ok(None) => Ok(None),
            Err(error) if error.is::<OutOfBudget>() => Ok(None),
            Err(error) if method != Method::Draw && error.is::<Invalid>() => Ok(None),
            Err(error) if method != Method::Draw && pipeline.is_beyond_the_package(&error) => {
                log::debug!("passed over: {error:#}");
                log::warn!(
                    "some edited inputs are left out, since the package's validator or checker fails on them; --verbose shows how"
                );
                Ok(None)
            }
            Err(error) => {
                let Some(found) = error.downcast_ref::<ReferenceFault>() else { return Err(error) };
                if !self.validates(worker, &Data::Bytes(found.input.clone()))? {
                    return Ok(None);
                }
                let is_slow = found.fault.is_cut_off;
                let faults = if is_slow { &self.timeouts } else { &self.crashes };
                if faults.fetch_add(1, Relaxed) == 0 {
                    log::warn!("{}", reference::as_warning(&error));
                }
                Ok(None)
            }
        }
    }

    fn method(&self, dice: &mut Dice, stream: Stream, number: usize) -> Method {
        let families = self.families.get(stream as usize).map_or(0, Vec::len);
        match stream {
            _ if families > 0 && !self.problem.can_validate() => Method::Draw,
            Stream::Small => {
                let spent = lock(&self.spent);
                [Method::Draw, Method::Edit, Method::Boundary]
                    .into_iter()
                    .filter(|&method| method != Method::Draw || families > 0)
                    .min_by_key(|&method| spent[method as usize] / METHOD_SHARES[method as usize])
                    .unwrap_or(Method::Edit)
            }
            // Every large family has its turn before edits get a share.
            Stream::Large if families > 0 && (number < families || !dice.one_in(3)) => Method::Draw,
            Stream::Large | Stream::Own => Method::Edit,
        }
    }

    fn edited(
        &self,
        dice: &mut Dice,
        stream: Stream,
        constants: &Constants,
    ) -> Result<Option<Vec<u8>>> {
        let [small, large] = &self.parents;
        let (parent, reach) = if stream == Stream::Large {
            let parent = lock(large).draw(dice);
            // With no large input to start from, one has to grow out of the largest small one.
            let largest_small = || {
                (0..8).filter_map(|_| lock(small).draw(dice)).max_by_key(|data| data.size().ok())
            };
            (parent.or_else(largest_small), Reach::Sweeping)
        } else {
            (lock(small).draw(dice), Reach::Local)
        };
        Ok(parent
            .map(Data::into_bytes)
            .transpose()?
            .map(|input| Editor { dice, constants, reach }.edit(&input)))
    }

    fn at_boundary(
        &self,
        worker: &mut Worker,
        pipeline: &Pipeline,
        dice: &mut Dice,
    ) -> Result<Option<Vec<u8>>> {
        if let Some(waiting) = lock(&self.straddling).pop() {
            return Ok(Some(waiting));
        }
        let Some(parent) = lock(&self.parents[0]).draw(dice) else { return Ok(None) };
        let answer = |input| match pipeline.complete(worker, Data::Bytes(input)) {
            Err(error) if error.is::<Invalid>() => Ok(None),
            data => data?.answer.sha256().map(Some),
        };
        let mut inputs = boundary::straddle(&parent.into_bytes()?, dice, answer)?;
        let first = inputs.pop();
        lock(&self.straddling).extend(inputs);
        Ok(first)
    }

    fn keep(
        &self,
        worker: &mut Worker,
        stream: Stream,
        data: TestData,
        dice: &mut Dice,
    ) -> Result<Option<Arc<Input>>> {
        let (input_hash, answer_hash) = (data.input.sha256()?, data.answer.sha256()?);
        if stream != Stream::Own && !lock(&self.seen).insert(input_hash.clone()) {
            return Ok(None);
        }
        let bytes = data.input.size()?;
        let lasting = |data: Data, hash: String| {
            if data.size()? <= SMALL_BYTES {
                return data.into_bytes().map(Data::Bytes);
            }
            self.kept_bytes.fetch_add(data.size()?, Relaxed);
            let path = worker.engine.temporary_path()?;
            data.write_to(&path).map(|()| Data::File(path, Some(hash)))
        };
        let input = Input {
            input: lasting(data.input, input_hash)?,
            answer: lasting(data.answer, answer_hash.clone())?,
            bytes,
            is_valid: OnceLock::new(),
            too_hard_for: Mutex::default(),
        };
        lock(&self.parents[usize::from(bytes > SMALL_BYTES)]).add(
            input.input.clone(),
            answer_hash,
            dice,
        );
        Ok(Some(Arc::new(input)))
    }
}
