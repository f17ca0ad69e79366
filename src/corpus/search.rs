//! The one search loop. A goal proposes inputs and observes what came of them; the loop makes,
//! validates and answers each on the workers, and keeps to the deadline.
//!
//! Results are observed in the order of their proposals, and each proposal is made a fixed number
//! of steps ahead. So what a goal sees does not depend on the number of workers.

use std::collections::{BTreeMap, VecDeque};
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex};

use anyhow::{Result, anyhow};

use super::pipeline::{Caching, Evaluated, Pipeline, TestData};
use crate::deadline::Deadline;
use crate::engine::Worker;
use crate::format::Invalid;
use crate::interrupt;
use crate::parallel::{self, lock};
use crate::problem::{CasePlan, Family, Problem};
use crate::random::{Dice, case_seed};
use crate::run::Wanted;
use crate::spec::{Hints, Loose, Reach, SpecFormat};
use crate::store::Data;
use crate::text::decode;

/// The most examples that a loose spec is held to, and the largest.
const EXAMPLES: (usize, u64) = (4, 4096);

pub trait Goal<'a>: Send {
    /// What it wants to know again when a proposal is examined and observed.
    type Note: Send;
    /// What examining a valid input gives.
    type Finding: Send;

    /// `None` if it has nothing to try until it has observed more.
    fn propose(&mut self, dice: &mut Dice) -> Option<(Proposal<'a>, Self::Note)>;

    /// A costly proposal, which a free worker takes at once. It is observed as soon as it is done,
    /// so that it holds no other up; what is proposed must not depend on it.
    fn propose_aside(&mut self) -> Option<(Proposal<'a>, Self::Note)> {
        None
    }

    fn observe(
        &mut self,
        note: &Self::Note,
        result: Evaluated<Self::Finding>,
    ) -> Result<ControlFlow<()>>;
}

pub struct Proposal<'a> {
    pub source: Source<'a>,
    /// How the input is validated and answered.
    pub pipeline: Pipeline<'a>,
}

pub enum Source<'a> {
    Input(Vec<u8>),
    Answered(TestData),
    Case(&'a CasePlan),
    /// The input of a family with this number.
    Draw(&'a Family, usize),
    Edit {
        parent: Data,
        donor: Option<Data>,
        reach: Reach,
        hints: &'a Hints,
    },
    /// The inputs on either side of a place near this one at which the answer changes.
    Boundary(Data),
}

pub struct Search<'a> {
    pub problem: &'a Problem,
    pub seed: u64,
    pub deadline: Deadline,
    /// How many proposals are made ahead of the last result.
    pub ahead: usize,
    /// Whether programs are kept warm. The goal must then confirm what it finds.
    pub is_warm: bool,
}

/// A proposal gives any number of inputs.
type Results<T> = Result<Vec<Evaluated<T>>>;

struct State<'a, 'g, G: Goal<'a>> {
    goal: &'g mut G,
    waiting: VecDeque<(Option<usize>, Proposal<'a>, G::Note, Dice)>,
    done: BTreeMap<usize, (G::Note, Results<G::Finding>)>,
    proposed: usize,
    observed: usize,
    ended: Option<Result<()>>,
    wanted: Wanted,
}

impl<'a> Search<'a> {
    /// Runs until the goal has had enough, or the time is up and what `examine` has begun on the
    /// workers is finished.
    pub fn run<G: Goal<'a>>(
        &self,
        workers: &mut [Worker],
        goal: &mut G,
        examine: impl Fn(&mut Worker, &G::Note, TestData) -> Result<G::Finding> + Sync,
    ) -> Result<()> {
        let (waiting, done, wanted) = Default::default();
        let mut state =
            State { goal, waiting, done, proposed: 0, observed: 0, ended: None, wanted };
        self.propose(&mut state);
        let (shared, changed, loose) =
            (Mutex::new(state), Condvar::new(), loose_spec(self.problem));
        let is_blocked = |state: &mut State<'a, '_, G>| {
            state.waiting.is_empty() && state.ended.is_none() && state.observed < state.proposed
        };
        let work = |worker: &mut Worker| {
            loop {
                let mut state =
                    changed.wait_while(lock(&shared), is_blocked).expect("no worker panics");
                let is_open = state.ended.is_none() && !self.deadline.has_passed();
                let aside = is_open.then(|| state.goal.propose_aside()).flatten();
                let aside =
                    aside.map(|(proposal, note)| (None, proposal, note, Dice::new([0; 32])));
                let Some((number, proposal, note, dice)) =
                    aside.or_else(|| state.waiting.pop_front())
                else {
                    return;
                };
                drop(state);
                let work = AssertUnwindSafe(|| {
                    let outer = std::mem::replace(&mut worker.deadline, self.deadline);
                    let made = make(worker, proposal, &loose, dice);
                    worker.deadline = outer;
                    let examined = |one: Evaluated| one.then(|data| examine(worker, &note, data));
                    made?.into_iter().map(examined).collect()
                });
                // The others would wait for ever for a result that a panic had lost.
                let results =
                    catch_unwind(work).unwrap_or_else(|_| Err(anyhow!("a worker panicked")));
                let state = &mut *lock(&shared);
                match number {
                    Some(number) => drop(state.done.insert(number, (note, results))),
                    None => state.observe(&note, results),
                }
                while let Some((note, results)) = state.done.remove(&state.observed) {
                    state.observed += 1;
                    state.observe(&note, results);
                    self.propose(state);
                }
                changed.notify_all();
            }
        };
        // A run is abandoned only where another worker can end the search meanwhile.
        let wanted = (workers.len() > 1).then(|| lock(&shared).wanted.clone());
        parallel::on_each(workers, |worker| {
            let outer = wanted.clone().map(|own| std::mem::replace(&mut worker.runner.wanted, own));
            worker.with_warmth(self.is_warm, work);
            outer.into_iter().for_each(|outer| worker.runner.wanted = outer);
        });
        shared.into_inner().expect("no worker panics").ended.unwrap_or(Ok(()))
    }

    fn propose<G: Goal<'a>>(&self, state: &mut State<'a, '_, G>) {
        while state.proposed < state.observed + self.ahead
            && state.ended.is_none()
            && !self.deadline.has_passed()
        {
            let mut dice = Dice::new(case_seed(self.seed, "search", state.proposed));
            let Some((proposal, note)) = state.goal.propose(&mut dice) else { break };
            state.waiting.push_back((Some(state.proposed), proposal, note, dice));
            state.proposed += 1;
        }
    }
}

impl<'a, G: Goal<'a>> State<'a, '_, G> {
    fn observe(&mut self, note: &G::Note, results: Results<G::Finding>) {
        if self.ended.is_some() {
            return;
        }
        let flow = results.and_then(|mut results| {
            // A goal hears of every proposal, or it could neither count them nor see a gap.
            results.extend(results.is_empty().then_some(Evaluated::Unjudged));
            let mut flows = results.into_iter().map(|result| self.goal.observe(note, result));
            flows.find(|flow| !matches!(flow, Ok(ControlFlow::Continue(())))).transpose()
        });
        self.ended = flow.and_then(|flow| interrupt::check().map(|()| flow.map(drop))).transpose();
        if self.ended.is_some() {
            self.waiting.clear();
            self.wanted.no_more();
        }
    }
}

/// What stands in for the spec of a problem that has none.
pub fn loose_spec(problem: &Problem) -> Loose {
    let saved =
        problem.cases.iter().filter(|_| problem.spec.is_none()).filter_map(CasePlan::saved_files);
    let small = saved
        .map(|files| files.0)
        .filter(|input| input.size().is_ok_and(|size| size <= EXAMPLES.1));
    let inputs =
        small.filter_map(|input| input.into_bytes().ok()).map(|bytes| decode::data(&bytes));
    Loose::new(inputs.take(EXAMPLES.0).collect())
}

fn make(
    worker: &mut Worker,
    Proposal { source, pipeline }: Proposal,
    loose: &Loose,
    mut dice: Dice,
) -> Result<Vec<Evaluated>> {
    if worker.deadline.has_passed() {
        return Ok(Vec::new());
    }
    let spec_of = |input: &Data, dice: &mut Dice| -> Result<Option<Arc<SpecFormat>>> {
        let inferred = || Ok(loose.for_editing(&input.clone().into_bytes()?, dice));
        pipeline.problem.spec.clone().map_or_else(inferred, |spec| Ok(Some(spec)))
    };
    let inputs = match source {
        Source::Answered(data) => return Ok(vec![Evaluated::Ready(data)]),
        Source::Case(plan) => return Ok(vec![Evaluated::of(pipeline.make(worker, plan))?]),
        Source::Draw(family, number) => {
            return Ok(vec![match pipeline.draw(worker, family, number) {
                // A generator knows nothing of `--where`.
                Err(error) if pipeline.problem.is_narrowed && error.is::<Invalid>() => {
                    Evaluated::Invalid
                }
                drawn => Evaluated::of(drawn)?,
            }]);
        }
        Source::Input(input) => vec![input],
        Source::Edit { parent, donor, reach, hints } => {
            let Some(spec) = spec_of(&parent, &mut dice)? else { return Ok(Vec::new()) };
            let open = |input: &Data| spec.open(input.open().ok()?).ok();
            let edited = || {
                let donor = donor.as_ref().and_then(open);
                open(&parent)?.mutated(reach, hints, donor.as_ref(), &mut dice)?.finish(&mut dice)
            };
            Vec::from_iter(worker.runner.busy(edited))
        }
        Source::Boundary(parent) => {
            let Some(spec) = spec_of(&parent, &mut dice)? else { return Ok(Vec::new()) };
            let Ok(draft) = spec.open(parent.open()?) else { return Ok(Vec::new()) };
            draft.straddle(&mut dice, |input| match pipeline.evaluate(worker, input)? {
                Evaluated::Ready(data) => data.answer.sha256().map(Some),
                _ => Ok(None),
            })?
        }
    };
    // An answer lies in the worker's files only until its next run.
    let (count, pipeline) = (inputs.len(), Pipeline { caching: Caching::Nothing, ..pipeline });
    let held = |TestData { input, answer }| {
        Ok(TestData {
            input,
            answer: if count > 1 { Data::Bytes(answer.into_bytes()?) } else { answer },
        })
    };
    inputs.into_iter().map(|input| pipeline.evaluate(worker, input)?.then(held)).collect()
}
