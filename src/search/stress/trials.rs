//! Runs the reference and the solution on one input, once however often it comes up.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Error, Result, anyhow, bail};

use super::Stress;
use super::ceilings::Ceilings;
use super::goal::{Method, Note};
use super::lanes::Rations;
use crate::corpus::{Caching, Evaluated, Pipeline, SelfRejection, TestData};
use crate::deadline::{Deadline, OutOfBudget};
use crate::engine::Worker;
use crate::format::Invalid;
use crate::parallel::lock;
use crate::random::Dice;
use crate::search::{Counterexample, exhibit};
use crate::spec::Class;
use crate::store::Data;
use crate::tools::{self, Fault, ReferenceFault, is_cut_off};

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
    /// How many warm failures did not repeat. After one, a solution may be failing at random, so all runs are ordinary.
    pub unconfirmed: AtomicUsize,
}

/// One input, however often it came up.
#[derive(Default)]
pub struct Met {
    /// The hash of its answer, if the solution passed in full. It is set once the input has been run.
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

type Judged = (Answer, Option<Counterexample>);

pub enum Answer {
    /// Its start and its hash. Both are empty if the problem has no answers.
    Given(Vec<u8>, String),
    /// The input is past the reference's ceiling.
    NotAsked,
    Failed(Error),
    /// The time of the search ran out after the reference had had a while.
    Unfinished,
    /// The checker does not take it.
    Rejected(Error),
}

impl Met {
    pub fn is_passed(&self) -> bool {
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
        // A saved case that got no answer has yet to be judged.
        let done = |(input, answer): &(Data, Option<Data>)| {
            let none = stress.judge.problem.lacks_answers().then(String::new);
            let answer = Some(answer.as_ref().map_or(none, |answer| answer.sha256().ok())?).into();
            Some((input.sha256().ok()?, Arc::new(Met { answer, ..Met::default() })))
        };
        let met = Mutex::new(stress.passed.iter().filter_map(done).collect());
        let (ceilings, rations) =
            (Ceilings::new(dimensions).into(), Rations::new(stress, started).into());
        Self { stress, deadline, met, ceilings, rations, unconfirmed: 0.into() }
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
        let extent = match &problem.spec {
            Some(spec) => spec.extent(&mut input.open()?),
            None => Vec::new(),
        };
        let ceilings = lock(&self.ceilings);
        let is_alone = note.method != Method::Own && ceilings.is_beyond(&extent);
        let time = self.reference_time(note, &ceilings, &extent);
        // Listing is rationed before it is proposed, since a dropped input would leave a gap.
        let may_drop = !matches!(note.method, Method::Own | Method::Enumerate);
        let cost = ceilings.cost(&extent, is_alone).filter(|_| may_drop);
        drop(ceilings);
        // Past the ceiling of an interactive problem, or of a checker, nothing can judge.
        let is_idle = is_alone && (!problem.judges_outputs() || problem.checks_without_answers());
        if is_idle || cost.is_some_and(|cost| !lock(&self.rations).allows(note.class, cost)) {
            return Ok(None);
        }
        let met = Arc::clone(lock(&self.met).entry(key).or_default());
        met.answer.get_or_init(|| {
            let asking = (!is_alone && !problem.lacks_answers()).then_some(time);
            let trial = self.run(worker, input, extent, asking);
            let answer = match &trial {
                Ok(Trial { answer: Answer::Given(_, hash), failure: None, .. }) => {
                    Some(hash.clone())
                }
                _ => None,
            };
            *lock(&met.trial) = Some(trial);
            answer
        });
        Ok(Some(met))
    }

    /// `None` for the loose limit of the setter's programs.
    fn reference_time(
        &self,
        note: &Note,
        ceilings: &Ceilings,
        extent: &[i128],
    ) -> Option<Duration> {
        let Stress { duration, judge, .. } = self.stress;
        let larger = (duration.unwrap_or_default() / 5).clamp(LARGER_TIME.0, LARGER_TIME.1);
        let time = match note.class {
            _ if note.must_answer(ceilings.is_tiny(extent)) => {
                duration.map(|_| larger.max(2 * judge.problem.limits.time))?
            }
            Class::Small => SMALL_TIME,
            _ => larger,
        };
        Some(time + 2 * ceilings.quickest.unwrap_or_default())
    }

    /// `asking` is the reference's time, if it is to be asked.
    fn run(
        &self,
        worker: &mut Worker,
        input: Data,
        extent: Vec<i128>,
        mut asking: Option<Option<Duration>>,
    ) -> Result<Trial> {
        let (started, mut attempts, mut deadline) = (Instant::now(), 0, self.deadline);
        let is_doubtful = |(answer, found): &Judged| {
            found.as_ref().is_some_and(|found| found.failure.verdict.may_come_warm())
                || matches!(answer, Answer::Rejected(_))
        };
        let attempt = |worker: &mut Worker| {
            let judged = self.judge(worker, &input, asking, deadline);
            // A failure must not be lost to the end of the time, nor to the reference's slower start.
            (attempts, deadline) = (attempts + 1, Deadline::NEVER);
            if let Ok((Answer::Given(..), _)) = judged {
                asking = asking.and(Some(None));
            }
            judged
        };
        let is_warm = self.unconfirmed.load(Relaxed) == 0;
        let judged = worker.with_warmth(is_warm, |worker| worker.confirmed(is_doubtful, attempt));
        let judged = match judged {
            Err(error) if error.is::<Fault>() => {
                bail!("{error:#}\non {}", shown(worker, "unjudged.in", input)?)
            }
            judged => judged?,
        };
        let (bytes, (answer, failure)) = (input.size()?, judged);
        let has_passed = failure.is_none() && !matches!(answer, Answer::Rejected(_));
        self.unconfirmed.fetch_add(usize::from(attempts > 1 && has_passed), Relaxed);
        let input =
            (bytes <= KEPT_BYTES).then(|| input.into_bytes().map(Data::Bytes)).transpose()?;
        Ok(Trial { input, bytes, extent, cost: started.elapsed(), answer, failure })
    }

    fn judge(
        &self,
        worker: &mut Worker,
        input: &Data,
        asking: Option<Option<Duration>>,
        deadline: Deadline,
    ) -> Result<Judged> {
        let Stress { judge, contestant, .. } = self.stress;
        let (data, answer) = match asking {
            Some(time) => self.ask(worker, input, time, deadline)?,
            None if judge.problem.lacks_answers() => {
                (None, Answer::Given(Vec::new(), String::new()))
            }
            None => (None, Answer::NotAsked),
        };
        if data.is_none() && !judge.problem.judges_outputs() || matches!(answer, Answer::Unfinished)
        {
            return Ok((answer, None));
        }
        if !matches!(answer, Answer::Failed(_)) {
            deadline.check()?;
        }
        let mut failure = match Counterexample::find(judge, worker, contestant, input.clone(), data)
        {
            // A checker that needs no answer may be a brute force itself.
            Err(error) if asking.is_none() && is_cut_off(&error) => {
                return Ok((Answer::Failed(error), None));
            }
            found => found?,
        };
        let is_invalid =
            |worker: &mut Worker| Invalid::caught(tools::validate(worker, judge.problem, input));
        if failure.is_some() && worker.with_warmth(false, is_invalid)?.is_some() {
            failure = None;
        }
        Ok((answer, failure))
    }

    fn ask(
        &self,
        worker: &mut Worker,
        input: &Data,
        reference_time: Option<Duration>,
        deadline: Deadline,
    ) -> Result<(Option<Data>, Answer)> {
        let pipeline = Pipeline::new(self.stress.judge.problem, 0, Caching::Nothing);
        let (outer, started) = (std::mem::replace(&mut worker.deadline, deadline), Instant::now());
        let answered = Pipeline { reference_time, ..pipeline }.answered(worker, input.clone());
        worker.deadline = outer;
        let answer = match answered {
            Ok(TestData { answer, .. }) => {
                let given = Answer::Given(answer.head(KEPT_BYTES)?, answer.sha256()?);
                return Ok((Some(answer), given));
            }
            Err(error) if error.is::<ReferenceFault>() => Answer::Failed(error),
            Err(error) if error.is::<OutOfBudget>() && started.elapsed() > SMALL_TIME => {
                Answer::Unfinished
            }
            Err(error) if pipeline.is_beyond_the_package(&error) => bail!(OutOfBudget),
            Err(error) if error.is::<SelfRejection>() => Answer::Rejected(anyhow!(
                "{error:#}\non {}",
                shown(worker, "reference-fails.in", input.clone())?
            )),
            Err(error) => return Err(error),
        };
        Ok((None, answer))
    }
}

fn shown(worker: &Worker, name: &str, input: Data) -> Result<String> {
    Ok(exhibit::valid_input(worker.engine, name, &input.into_bytes()?))
}
