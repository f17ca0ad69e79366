//! The pipeline's steps for cases that follow from a spec: draw, and where the draws are rejected, grow.

use anyhow::{Error, Result, ensure};
use foldhash::fast::RandomState;
use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::pipeline::{Caching, Draw, Made, Pipeline, Step};
use crate::engine::Worker;
use crate::format::Invalid;
use crate::parallel::lock;
use crate::problem::{CaseRules, Derived, Filing, Origin, Program, Shared};
use crate::random::{Dice, case_seed};
use crate::spec::{Draft, Growth, Recipe, Tier};
use crate::store::Data;
use crate::tools::is_cut_off;

/// How many draws a validator is offered for one case, and how many edits for a small case and a large.
const OFFERS: usize = 2;
pub(super) const STEPS: [usize; 2] = [10, 70];
/// How many small valid inputs cases grow from, and how many draws are spent on finding them.
const SEEDS: (usize, usize) = (16, 200);
/// How many valid inputs are drawn in search of a rare answer.
const MAX_DRAWS: usize = 10;
/// Answers longer than this hardly ever repeat.
pub(super) const SHORT_ANSWER_BYTES: u64 = 48;

/// What is known of a derived case. It is cached, so that a failure is not repeated either.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// `None` if no valid input came of it.
    pub filing: Option<Filing>,
    pub purpose: String,
    /// Each size, against its bound.
    pub sizes: String,
    /// How many values it holds.
    pub volume: i128,
    /// The [`variety`] of a large case under a validator, and of the draw that it stands for.
    pub variety: (usize, usize),
    /// The rule or the validator that kept it from being as planned.
    pub obstacle: Option<String>,
}

impl Pipeline<'_> {
    /// Most random inputs of many problems have one dull answer, such as -1 or NO, which wrong
    /// solutions get right too. So two small cases in three are the first draw whose answer stands out.
    pub(super) fn derived(
        &self,
        worker: &mut Worker,
        derived: &Derived,
        draw: Draw,
    ) -> Result<Made> {
        let mut seed = case_seed(self.seed, &draw.family.name, draw.index);
        let is_picky = derived.shape.tier == Tier::Small
            && derived.shape.quest.is_none()
            && draw.family.count > 0
            && !draw.index.is_multiple_of(3);
        let is_picky = is_picky && !self.skips_answers && self.problem.judges_outputs();
        let mut drawn: Vec<(Vec<u8>, Made)> = Vec::new();
        loop {
            let mut made = self.derived_once(worker, derived, seed, draw)?;
            let is_cheap = made.record.as_ref().is_some_and(|record| record.obstacle.is_none());
            let Some(data) = made.case.as_mut().filter(|_| is_picky && is_cheap) else {
                return Ok(made);
            };
            if data.answer.size()? > SHORT_ANSWER_BYTES {
                return Ok(made);
            }
            let answer = data.answer.clone().into_bytes()?;
            if self.caching == Caching::Nothing {
                data.answer = Data::Bytes(answer.clone());
            }
            drawn.push((answer, made));
            let counts = drawn.iter().map(|one| one.0.clone()).counts();
            if drawn.len() >= 3 && counts.len() > 1 || drawn.len() == MAX_DRAWS {
                return Ok(drawn
                    .into_iter()
                    .min_by_key(|one| counts[&one.0])
                    .expect("one was drawn")
                    .1);
            }
            seed[1] = seed[1].wrapping_add(1);
        }
    }

    fn derived_once(
        &self,
        worker: &mut Worker,
        derived: &Derived,
        seed: [u8; 32],
        draw: Draw,
    ) -> Result<Made> {
        let is_steered = derived.shape.quest.is_some();
        if is_steered && !self.has_answers() {
            return Ok(Made { case: None, record: None });
        }
        let programs = || self.deciders(draw.rules, is_steered);
        let key = || Ok(derived.origin.key().with(seed));
        let mut fresh = None;
        let record = self.cached(worker, Step::new("record", programs()), key, |worker| {
            let (record, input) = self.derive(worker, derived, seed, draw)?;
            fresh = Some(input);
            Ok(Data::Bytes(serde_json::to_vec(&record)?))
        })?;
        let record: Record = serde_json::from_slice(&record.into_bytes()?)?;
        if record.filing.is_none() {
            return Ok(Made { case: None, record: Some(record) });
        }
        let key = || Ok(key()?.with(&record.purpose));
        let input =
            self.cached(worker, Step::input(draw.file_name, programs()), key, |worker| {
                if let Some(input) = fresh {
                    return Ok(Data::Bytes(input));
                }
                let (again, input) = self.derive(worker, derived, seed, draw)?;
                ensure!(
                    again == record,
                    "the validator's verdicts or the reference's answers do not repeat; correct that, and delete the cache"
                );
                Ok(Data::Bytes(input))
            })?;
        match self.answered(worker, input) {
            Err(error) if self.is_beyond_the_package(&error) => {
                Ok(Made { case: None, record: Some(Record::missing(Some(first_line(&error)))) })
            }
            data => Ok(Made { case: Some(data?), record: Some(record) }),
        }
    }

    /// A valid input for one case, which is empty if there is none.
    fn derive(
        &self,
        worker: &mut Worker,
        derived: &Derived,
        seed: [u8; 32],
        draw: Draw,
    ) -> Result<(Record, Vec<u8>)> {
        if let Some(quest) = derived.shape.quest {
            let found = self.quest(worker, (derived, quest), seed, draw)?;
            return Ok(found.unwrap_or_default());
        }
        let (Origin { spec, hints, .. }, recipe) =
            (&*derived.origin, &derived.shape.recipe_for(draw.index));
        let (mut dice, is_max) = (Dice::new(seed), derived.shape.tier == Tier::Max);
        let (mut model, mut obstacle, mut drawn_variety) = (None, None, 0);
        let is_filtered = is_max && !self.problem.validators_for(draw.rules).is_empty();
        let variety = |input: &[u8]| if is_filtered { variety(input) } else { 0 };
        for _ in 0..OFFERS {
            let drawn = worker.runner.busy(|| spec.draw(recipe, hints, &mut dice, worker.deadline));
            worker.deadline.check()?;
            let Ok((mut draft, input)) = drawn.map_err(|why| obstacle = Some(why)) else { break };
            drawn_variety = variety(&input);
            if let Some(why) = self.objection(worker, draw.rules, &input)? {
                (model, obstacle) = (Some(draft), Some(why));
                continue;
            }
            // Only the corpus shows a case's name and purpose.
            let shown = if draw.index < draw.family.count {
                draft.trait_of(recipe)
            } else {
                Some(String::new())
            };
            let filing = match shown {
                _ if is_max && !draft.is_full(recipe) => Filing::Partial,
                Some(_) => Filing::AsPlanned,
                None => Filing::Other,
            };
            let obstacle = obstacle.or_else(|| {
                (filing != Filing::AsPlanned).then(|| spec.ties(filing == Filing::Other))
            });
            let record = Record::of(&draft, filing, &shown.unwrap_or_default(), obstacle);
            return Ok((Record { variety: (drawn_variety, drawn_variety), ..record }, input));
        }
        // Without a draw to aim for, only the bounds tell how far to go.
        let seeds = (derived.grows(draw.index) && (is_max || model.is_some()))
            .then(|| self.seeds(worker, &derived.origin, draw.rules));
        let seeds = seeds.transpose()?.unwrap_or_default();
        let seeds = seeds.iter().filter_map(|seed| spec.open(seed.as_bytes()).ok()).collect_vec();
        let Some(growth) = Growth::new(&seeds, model, hints, (dice, derived.before.1 + draw.index))
        else {
            return Ok((
                Record { variety: (0, drawn_variety), ..Record::missing(obstacle) },
                Vec::new(),
            ));
        };
        let (mut draft, is_full) =
            grow(worker, growth, STEPS[usize::from(is_max)], &mut |worker, input| {
                Ok(self.objection(worker, draw.rules, input)?.is_none())
            })?;
        let filing = if is_full || !is_max { Filing::Grown } else { Filing::Partial };
        let (record, input) =
            (Record::of(&draft, filing, "Grown by edits that stay valid", obstacle), draft.text());
        Ok((Record { variety: (variety(&input), drawn_variety), ..record }, input))
    }

    /// The programs that decide what an input is.
    pub(super) fn deciders<'r>(
        &'r self,
        rules: &'r CaseRules,
        is_steered: bool,
    ) -> Vec<&'r Program> {
        let reference = self.problem.reference_program().filter(|_| is_steered);
        self.problem.validators_for(rules).iter().chain(reference).collect()
    }

    /// What `make` gives, which is found once for all the cases of an origin, and cached.
    pub(super) fn shared<T: Serialize + DeserializeOwned>(
        &self,
        worker: &mut Worker,
        (origin, slot): (&Origin, &Shared),
        step: Step,
        make: impl FnOnce(&Self, &mut Worker) -> Result<T>,
    ) -> Result<T> {
        let mut known = lock(slot);
        if known.is_none() {
            // It is shared with later runs, so no caller may spare it the validators.
            // A search finds it sooner with its warm runs than by what the cache would need.
            let caching = if worker.runner.is_warm { Caching::Nothing } else { Caching::Programs };
            let strict = Pipeline { caching, skips_validators: false, ..*self };
            let stored = strict.cached(
                worker,
                step,
                || Ok(origin.key()),
                |worker| {
                    let made = make(&strict, worker)?;
                    worker.deadline.check()?;
                    Ok(Data::Bytes(serde_json::to_vec(&made)?))
                },
            );
            *known = Some(stored?.into_bytes()?);
        }
        Ok(serde_json::from_slice(known.as_deref().unwrap_or_default())?)
    }

    /// Why the validators do not accept an input that fits the spec, if they do not.
    pub(super) fn objection(
        &self,
        worker: &mut Worker,
        rules: &CaseRules,
        input: &[u8],
    ) -> Result<Option<String>> {
        if self.skips_validators || self.problem.validators_for(rules).is_empty() {
            return Ok(None);
        }
        let pipeline = Pipeline { is_fitted: true, caching: Caching::Nothing, ..*self };
        let Err(error) = pipeline.validated(worker, rules, Data::Bytes(input.into())) else {
            return Ok(None);
        };
        // A case that is built to be slow may be too slow for the validator.
        if !(error.is::<Invalid>() || is_cut_off(&error) || self.is_beyond_the_package(&error)) {
            return Err(error);
        }
        log::debug!("rejected: {error:#}");
        Ok(Some(first_line(&error)))
    }

    /// The samples and the tiny draws that the validators accept.
    pub(super) fn seeds(
        &self,
        worker: &mut Worker,
        origin: &Origin,
        rules: &CaseRules,
    ) -> Result<Vec<String>> {
        let step = Step::new("seeds", self.problem.validators_for(rules));
        self.shared(worker, (origin, &origin.seeds), step, |strict, worker| {
            let (Origin { spec, hints, samples, .. }, dice, deadline) =
                (origin, &mut Dice::new([0; 32]), worker.deadline);
            let samples =
                samples.iter().filter_map(|sample| Some(spec.open(&sample[..]).ok()?.text()));
            let draws = (0..SEEDS.1).filter_map(|turn| {
                Some(spec.draw(&Recipe::tiny_in_turn(turn), hints, dice, deadline).ok()?.1)
            });
            let mut seeds = Vec::new();
            for input in samples.chain(draws).unique() {
                if strict.objection(worker, rules, &input)?.is_none() {
                    seeds.push(String::from_utf8(input)?);
                }
                if seeds.len() == SEEDS.0 {
                    break;
                }
            }
            Ok(seeds)
        })
    }
}

/// How many different lines or words an input has, whichever is more, up to 10,000.
fn variety(input: &[u8]) -> usize {
    let count = |marks: &[u8]| {
        input
            .split(|byte| marks.contains(byte))
            .unique_with_hasher(RandomState::default())
            .take(10_000)
            .count()
    };
    count(b"\n").max(count(b" \n"))
}

fn first_line(error: &Error) -> String {
    error.root_cause().to_string().lines().next().unwrap_or_default().into()
}

impl Record {
    fn missing(obstacle: Option<String>) -> Self {
        Self { obstacle, ..Self::default() }
    }

    pub(super) fn of(draft: &Draft, filing: Filing, shown: &str, obstacle: Option<String>) -> Self {
        let purpose =
            [shown, &draft.summary(false)].iter().filter(|part| !part.is_empty()).join("; ");
        Self {
            filing: Some(filing),
            purpose,
            sizes: draft.summary(true),
            volume: draft.volume(),
            variety: (0, 0),
            obstacle,
        }
    }
}

/// What `growth` comes to in so many steps, and whether that is full size.
pub(super) fn grow<'g>(
    worker: &mut Worker,
    mut growth: Growth<'g>,
    steps: usize,
    accepts: &mut dyn FnMut(&mut Worker, &[u8]) -> Result<bool>,
) -> Result<(Draft<'g>, bool)> {
    for _ in 0..steps {
        let Some(input) = worker.runner.busy(|| growth.propose()) else { break };
        worker.deadline.check()?;
        growth.observe(accepts(worker, &input)?);
    }
    Ok(growth.result())
}
