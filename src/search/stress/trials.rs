//! Runs the reference and the solution on one input, once however often it comes up.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Error, Result, anyhow};

use super::Stress;
use super::ceilings::Ceilings;
use super::goal::{Method, Note};
use super::lanes::Rations;
use crate::corpus::SelfRejection;
use crate::corpus::TestData;
use crate::corpus::{Caching, Evaluated, Pipeline};
use crate::deadline::{Deadline, OutOfBudget};
use crate::engine::Worker;
use crate::format::Invalid;
use crate::parallel::lock;
use crate::random::Dice;
use crate::search::Counterexample;
use crate::search::exhibit;
use crate::search::is_cut_off;
use crate::spec::Class;
use crate::store::Data;
use crate::tools::{self, Fault};

/// The reference's time on an input that is not tiny, besides twice that of the quickest input.
/// A larger one gets a fifth of the search's time, within these bounds.
const SMALL_TIME: Duration = Duration::from_millis(600);
const LARGER_TIME: (Duration, Duration) = (Duration::from_secs(1), Duration::from_secs(10));
/// So much of an input or an answer is remembered.
pub const KEPT_BYTES: u64 = 2048;

/// What the workers share.
pub struct Trials<'a> {
    stress: &'a Stress<'a>,
    deadline: Deadline,
    /// By the input's hash.
    met: Mutex<HashMap<String, Arc<Met>>>,
    /// Only the goal changes it, so that it does not depend on which worker is first.
    pub ceilings: Mutex<Ceilings<'a>>,
    pub rations: Mutex<Rations>,
}

/// One input, however often it came up.
#[derive(Default)]
pub struct Met {
    /// The hash of its answer, if it got one. It is set once the input has been run.
    answer: OnceLock<Option<String>>,
    /// The first to observe it takes this.
    trial: Mutex<Option<Result<Trial>>>,
}

pub struct Trial {
    /// `None` if it is too long to be edited.
    pub input: Option<Data>,
    pub bytes: u64,
    pub extent: Vec<i128>,
    pub cost: Duration,
    pub answer: Answer,
    pub failure: Option<Counterexample>,
}

pub enum Answer {
    /// Its start.
    Given(Vec<u8>),
    /// There is no reference, or the input is past its ceiling.
    NotAsked,
    Failed(Error),
    /// The checker does not take it.
    Rejected(Error),
}

impl Met {
    pub fn is_answered(&self) -> bool {
        matches!(self.answer.get(), Some(Some(_)))
    }

    pub fn take(&self) -> Option<Result<Trial>> {
        lock(&self.trial).take()
    }
}

impl<'a> Trials<'a> {
    pub fn new(stress: &'a Stress<'a>, started: Instant, deadline: Deadline) -> Self {
        let dimensions =
            stress.judge.problem.spec.as_ref().map_or(&[][..], |spec| spec.dimensions());
        let done = |TestData { input, answer }: &TestData| {
            Some((
                input.sha256().ok()?,
                Arc::new(Met { answer: answer.sha256().ok().into(), ..Met::default() }),
            ))
        };
        let met = Mutex::new(stress.passed.iter().filter_map(done).collect());
        let (ceilings, rations) =
            (Ceilings::new(dimensions).into(), Rations::new(stress, started).into());
        Self { stress, deadline, met, ceilings, rations }
    }

    /// The inputs that were run for a proposal. There is none if it would have cost too much.
    pub fn examine(&self, worker: &mut Worker, note: &Note, input: Data) -> Result<Vec<Arc<Met>>> {
        let problem = self.stress.judge.problem;
        let (Method::Boundary(seed), Some(spec)) = (note.method, &problem.spec) else {
            return Ok(Vec::from_iter(self.meet(worker, note, input)?));
        };
        let (mut all, draft) = (Vec::new(), spec.open(input.open()?)?);
        let pipeline =
            Pipeline { skips_answers: true, ..Pipeline::new(problem, 0, Caching::Nothing) };
        let ended = draft.straddle(&mut Dice::new(seed), |input| {
            self.deadline.check()?;
            let Evaluated::Ready(data) = pipeline.evaluate(worker, input)? else { return Ok(None) };
            let met = self.meet(worker, note, data.input)?.ok_or(OutOfBudget)?;
            let answer = met.answer.get().cloned().flatten();
            all.push(met);
            Ok(Some(answer.ok_or(OutOfBudget)?))
        });
        match ended {
            Err(error) if !error.is::<OutOfBudget>() => Err(error),
            _ => Ok(all),
        }
    }

    fn meet(&self, worker: &mut Worker, note: &Note, input: Data) -> Result<Option<Arc<Met>>> {
        let (problem, key) = (self.stress.judge.problem, input.sha256()?);
        let known = lock(&self.met).get(&key).cloned();
        if let Some(met) = known.filter(|met| met.answer.get().is_some()) {
            return Ok(Some(met));
        }
        let spec = problem.spec.as_ref();
        let extent = spec
            .map(|spec| input.open().map(|mut text| spec.extent(&mut text)))
            .transpose()?
            .unwrap_or_default();
        let ceilings = lock(&self.ceilings);
        let is_alone = note.method != Method::Own && ceilings.is_beyond(&extent);
        let time = (!note.must_answer(ceilings.is_tiny(&extent))).then(|| match note.class {
            Class::Small => SMALL_TIME,
            _ => (self.stress.duration.unwrap_or_default() / 5).clamp(LARGER_TIME.0, LARGER_TIME.1),
        } + 2 * ceilings.quickest.unwrap_or_default());
        let cost = ceilings.cost(&extent, is_alone).filter(|_| note.method != Method::Own);
        drop(ceilings);
        // Past the ceiling of an interactive problem, or of a checker, nothing can judge.
        let is_idle = is_alone && (!problem.judges_outputs() || problem.checks_without_answers());
        if is_idle || cost.is_some_and(|cost| !lock(&self.rations).allows(note.class, cost)) {
            return Ok(None);
        }
        let met = Arc::clone(lock(&self.met).entry(key).or_default());
        met.answer.get_or_init(|| {
            let (started, is_asked) = (Instant::now(), !is_alone && !problem.lacks_answers());
            let is_doubtful = |one: &(_, Option<Counterexample>, _)| {
                one.1.as_ref().is_some_and(|found| found.failure.verdict.may_come_warm())
            };
            let judged =
                worker.confirmed(is_doubtful, |worker| self.judge(worker, &input, is_asked, time));
            let judged = judged.or_else(|error| {
                if !error.is::<Fault>() {
                    return Err(error);
                }
                let shown = exhibit::valid_input(
                    worker.engine,
                    "unjudged.in",
                    &input.clone().into_bytes()?,
                );
                Err(anyhow!("{error:#}\non {shown}"))
            });
            let sha256 = judged.as_ref().ok().and_then(|one| one.2.clone());
            let trial = judged.and_then(|(answer, failure, _)| {
                let bytes = input.size()?;
                let kept = (bytes <= KEPT_BYTES)
                    .then(|| input.into_bytes().map(Data::Bytes))
                    .transpose()?;
                Ok(Trial { input: kept, bytes, extent, cost: started.elapsed(), answer, failure })
            });
            *lock(&met.trial) = Some(trial);
            sha256
        });
        Ok(Some(met))
    }

    /// Also returns the answer's hash, unless the solution fails.
    fn judge(
        &self,
        worker: &mut Worker,
        input: &Data,
        is_asked: bool,
        reference_time: Option<Duration>,
    ) -> Result<(Answer, Option<Counterexample>, Option<String>)> {
        let Stress { judge, contestant, .. } = self.stress;
        let pipeline =
            Pipeline { reference_time, ..Pipeline::new(judge.problem, 0, Caching::Nothing) };
        // What confirms a failure may run past the end of the time.
        let deadline = if worker.runner.is_warm { self.deadline } else { Deadline::NEVER };
        let outer = std::mem::replace(&mut worker.deadline, deadline);
        let answered = is_asked.then(|| pipeline.answered(worker, input.clone())).transpose();
        worker.deadline = outer;
        let (data, answer) = match answered {
            Ok(Some(data)) => {
                (Some(data.answer.clone()), Answer::Given(data.answer.head(KEPT_BYTES)?))
            }
            Ok(None) => (None, Answer::NotAsked),
            Err(error) if error.is::<tools::ReferenceFault>() => (None, Answer::Failed(error)),
            Err(error) if pipeline.is_beyond_the_package(&error) => return Err(OutOfBudget.into()),
            Err(error) if error.is::<SelfRejection>() && worker.runner.is_warm => {
                return worker
                    .with_warmth(false, |worker| self.judge(worker, input, true, reference_time));
            }
            Err(error) if error.is::<SelfRejection>() => {
                let shown = exhibit::valid_input(
                    worker.engine,
                    "reference-fails.in",
                    &input.clone().into_bytes()?,
                );
                return Ok((Answer::Rejected(anyhow!("{error:#}\non {shown}")), None, None));
            }
            Err(error) => return Err(error),
        };
        let sha256 = data.as_ref().map(Data::sha256).transpose()?;
        // Where the reference crashes too, the spec may allow more than the problem does.
        let has_crashed = matches!(&answer, Answer::Failed(error) if !is_cut_off(error));
        if has_crashed || data.is_none() && !judge.problem.judges_outputs() {
            return Ok((answer, None, None));
        }
        let mut failure = match Counterexample::find(judge, worker, contestant, input.clone(), data)
        {
            // A checker that needs no answer may be a brute force itself.
            Err(error)
                if !is_asked && error.downcast_ref::<Fault>().is_some_and(|one| one.is_cut_off) =>
            {
                return Ok((Answer::Failed(error), None, None));
            }
            found => found?,
        };
        let is_invalid =
            |worker: &mut Worker| Invalid::caught(tools::validate(worker, judge.problem, input));
        if failure.is_some() && worker.with_warmth(false, is_invalid)?.is_some() {
            failure = None;
        }
        let sha256 = sha256.filter(|_| failure.is_none());
        Ok((answer, failure, sha256))
    }
}
