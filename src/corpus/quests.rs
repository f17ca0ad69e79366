//! The cases that the reference's answers steer: those with a rare answer or an extreme one, and the
//! neighbours at which the answer changes. Each takes a bounded number of steps, so that its bytes repeat.

use std::cell::RefCell;
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;

use super::derived::{Record, SHORT_ANSWER_BYTES, STEPS, grow};
use super::pipeline::{Caching, Draw, Evaluated, Pipeline, Step};
use super::survey::{Survey, number};
use crate::engine::Worker;
use crate::problem::{Derived, Filing, Origin};
use crate::random::{Dice, case_seed};
use crate::spec::{Draft, Growth, Quest, Recipe, Size, Style, Tier};
use crate::store::Data;

/// How many draws are searched for a flip, and how many neighbours of a large input for a near miss.
const TRIES: [usize; 2] = [3, 6];
/// A reference that has failed so often in one search is asked no more.
const MAX_FAULTS: usize = 2;

/// The search for one case.
struct Seeker<'a> {
    pipeline: Pipeline<'a>,
    origin: &'a Origin,
    draw: Draw<'a>,
    /// Each valid input that got no answer, if it was the reference that failed.
    faults: RefCell<Vec<Option<Vec<u8>>>>,
}

/// An input, whether it has its family's size, and why it was chosen.
type Found<'a> = Option<(Draft<'a>, bool, String)>;

impl Pipeline<'_> {
    /// Whether there are answers to steer by.
    pub(super) fn has_answers(&self) -> bool {
        !self.skips_answers
            && self.problem.judges_outputs()
            && self.problem.reference_program().is_some()
    }

    /// `None` if the problem's answers leave nothing to seek, or nothing was found.
    pub(super) fn quest(
        &self,
        worker: &mut Worker,
        (derived, quest): (&Derived, Quest),
        seed: [u8; 32],
        draw: Draw,
    ) -> Result<Option<(Record, Vec<u8>)>> {
        let reference_time = Some((4 * self.problem.limits.time).max(Duration::from_secs(5)));
        let pipeline = Pipeline { reference_time, ..*self };
        let seeker = Seeker { pipeline, origin: &derived.origin, draw, faults: RefCell::default() };
        let found = match (quest, derived.shape.tier) {
            (Quest::Flip, _) => worker.with_warmth(true, |worker| seeker.flip(worker))?,
            (_, Tier::Max) => {
                seeker.large(worker, quest, &derived.shape.recipe, Dice::new(seed))?
            }
            _ => seeker.small(worker, quest)?,
        };
        // It becomes the case, so that an ordinary run reports the failure.
        if let Some(input) = seeker.take_fault()
            && let Ok(draft) = derived.origin.spec.open(&input[..])
        {
            let why = "The reference failed on it during a search";
            return Ok(Some((Record::of(&draft, Filing::Other, why, None), input)));
        }
        Ok(found.map(|(mut draft, is_full, why)| {
            let filing = if is_full { Filing::AsPlanned } else { Filing::Partial };
            (Record::of(&draft, filing, &why, None), draft.text())
        }))
    }
}

impl<'a> Seeker<'a> {
    /// The reference's answer, or its hash if it is long. `None` if the input is invalid, or has none.
    fn answer(&self, worker: &mut Worker, input: &[u8]) -> Result<Option<String>> {
        let pipeline = Pipeline { caching: Caching::Nothing, ..self.pipeline };
        worker.deadline.check()?;
        if self.faults.borrow().len() >= MAX_FAULTS
            || pipeline.objection(worker, self.draw.rules, input)?.is_some()
        {
            return Ok(None);
        }
        let pipeline = Pipeline { skips_validators: true, is_fitted: true, ..pipeline };
        let data = match pipeline.evaluate(worker, input.into())? {
            Evaluated::Ready(data) => data,
            other => {
                self.faults
                    .borrow_mut()
                    .push(matches!(other, Evaluated::ReferenceFailed(_)).then(|| input.into()));
                return worker.deadline.check().map(|()| None);
            }
        };
        Ok(Some(match data.answer {
            long if long.size()? > SHORT_ANSWER_BYTES => format!("#{}", long.sha256()?),
            short => {
                String::from_utf8_lossy(&Data::into_bytes(short)?).split_whitespace().join(" ")
            }
        }))
    }

    fn take_fault(&self) -> Option<Vec<u8>> {
        self.faults.take().into_iter().flatten().next()
    }

    fn step(&self, kind: &'static str) -> Step<'_> {
        Step::new(kind, self.pipeline.deciders(self.draw.rules, true))
    }

    /// Warm runs only choose among inputs here. Each case's answer comes from an ordinary run.
    fn survey(&self, worker: &mut Worker) -> Result<Survey> {
        let (Self { pipeline, origin, draw, .. }, slot) = (self, &self.origin.survey);
        let given = pipeline.seeds(worker, origin, draw.rules)?;
        pipeline.shared(worker, (origin, slot), self.step("survey"), |_, worker| {
            let mut survey = worker.with_warmth(true, |worker| {
                Survey::take(origin, given, &mut |input| self.answer(worker, input))
            })?;

            survey.fault = self.take_fault();
            Ok(survey)
        })
    }

    /// The short answer that large draws share and some small input has not, or if the validators reject those, the one that small ones do.
    fn large_answer(
        &self,
        worker: &mut Worker,
        recipe: &Recipe,
        survey: &Survey,
    ) -> Result<Option<String>> {
        let Origin { spec, hints, large_answer, .. } = self.origin;
        self.pipeline.shared(
            worker,
            (self.origin, large_answer),
            self.step("large-answer"),
            |_, worker| {
                // Which case asks first depends on `--jobs`, so the faults here are no case's.
                let seeker = Self { faults: RefCell::default(), ..*self };
                let (mut shared, dice) = (None, &mut Dice::new([0; 32]));
                for _ in 0..3 {
                    let Ok((_, input)) = spec.draw(recipe, hints, dice, worker.deadline) else {
                        break;
                    };
                    let Some(answer) = seeker.answer(worker, &input)? else { break };
                    if answer.starts_with('#')
                        || survey.others(&answer).is_empty()
                        || *shared.get_or_insert_with(|| answer.clone()) != answer
                    {
                        return Ok(None);
                    }
                }
                Ok(shared.or(survey.dull.clone()))
            },
        )
    }

    fn open(&self, input: Option<&String>) -> Option<Draft<'a>> {
        self.origin.spec.open(input?.as_bytes()).ok()
    }

    fn small(&self, worker: &mut Worker, quest: Quest) -> Result<Found<'a>> {
        let mut survey = self.survey(worker)?;
        self.faults.borrow_mut().push(survey.fault.take().filter(|_| quest == Quest::Greatest));
        let (input, why) = match (quest, &survey.dull) {
            (Quest::Rare, Some(dull)) => {
                (survey.others(dull).get(self.draw.index).copied(), is_not(dull, "most"))
            }
            (Quest::Rare, None) => return Ok(None),
            _ => (survey.extreme(sign(quest)).map(|one| one.1), extreme(quest)),
        };
        Ok(self.open(input).map(|draft| (draft, true, why)))
    }

    /// Grows small inputs for as long as the answer stays rare, or gets no less extreme.
    fn large(
        &self,
        worker: &mut Worker,
        quest: Quest,
        recipe: &Recipe,
        mut dice: Dice,
    ) -> Result<Found<'a>> {
        let (Origin { spec, hints, .. }, survey) = (self.origin, self.survey(worker)?);
        let (mut dull, mut record) = (None, 0.0);
        let seeds = if let Quest::Rare | Quest::NearMiss = quest {
            dull = self.large_answer(worker, recipe, &survey)?;
            dull.iter().flat_map(|dull| survey.others(dull)).take(32).collect_vec()
        } else {
            // The least answer is mostly that of the least input, unless answers fall below -1.
            let best = survey.extreme(sign(quest)).filter(|best| best.0 > 1.0);
            Vec::from_iter(best.inspect(|best| record = best.0).map(|best| best.1))
        };
        let seeds = seeds.into_iter().filter_map(|seed| self.open(Some(seed))).collect_vec();
        let model =
            (!seeds.is_empty()).then(|| spec.draw(recipe, hints, &mut dice, worker.deadline).ok());
        let number_of_case = self.draw.index + if quest == Quest::NearMiss { 4 } else { 0 };
        let start = (Dice::new(case_seed(dice.below(usize::MAX) as u64, "", 0)), number_of_case);
        let Some(growth) = Growth::new(&seeds, model.flatten().map(|drawn| drawn.0), hints, start)
        else {
            return Ok(None);
        };

        let (mut draft, is_full) = grow(worker, growth, STEPS[1], &mut |worker, input| {
            let Some(answer) = self.answer(worker, input)? else {
                return Ok(false);
            };
            let value =
                number(&answer).map(|value| sign(quest) * value).filter(|value| *value >= record);
            record = value.unwrap_or(record);
            Ok(dull.as_ref().map_or(value.is_some(), |dull| answer != *dull))
        })?;
        let mut text = draft.text();
        let why = match (quest, &dull) {
            (Quest::NearMiss, Some(dull)) => {
                let mut missed = None;
                for _ in 0..TRIES[1] {
                    let Some(input) =
                        draft.clone().nudged(&mut dice).and_then(|mut one| one.valid_text())
                    else {
                        continue;
                    };
                    if self.answer(worker, &input)?.as_ref() == Some(dull) {
                        missed = Some(input);
                        break;
                    }
                }
                let Some(input) = missed else { return Ok(None) };
                text = input;
                format!(
                    "Its answer is {dull}, and would be another with one value or letter changed"
                )
            }
            (_, Some(dull)) => is_not(dull, "large"),
            _ => extreme(quest),
        };
        Ok(spec.open(&text[..]).ok().map(|draft| (draft, is_full, why)))
    }

    /// Two cases that follow each other are the two sides of one flip.
    fn flip(&self, worker: &mut Worker) -> Result<Found<'a>> {
        let (Origin { spec, hints, .. }, pair) = (self.origin, self.draw.index / 2);
        let dice = &mut Dice::new(case_seed(self.pipeline.seed, &self.draw.family.name, pair));
        let style = Some([Style::NearTop, Style::Uniform, Style::Logarithmic][pair % 3]);
        for _ in 0..TRIES[0] {
            let recipe = Recipe { style, ..Recipe::tiny(Size::UpTo(3), None) };
            let Ok((draft, input)) = spec.draw(&recipe, hints, dice, worker.deadline) else {
                continue;
            };
            if input.len() > 4000 {
                break;
            }
            let mut asked = 0;
            let sides = draft.straddle(dice, |input| {
                asked += 1;
                if spec.open(&input[..]).is_err() { Ok(None) } else { self.answer(worker, &input) }
            })?;
            // Where the first step changes the answer, any step does.
            if sides.len() == 2 && asked > 2 {
                let why = "The answer changes between this input and its neighbour in one number, after a stretch of staying the same";
                return Ok(spec
                    .open(&sides[self.draw.index % 2][..])
                    .ok()
                    .map(|draft| (draft, true, why.into())));
            }
        }
        Ok(None)
    }
}

fn sign(quest: Quest) -> f64 {
    if quest == Quest::Least { -1.0 } else { 1.0 }
}

fn extreme(quest: Quest) -> String {
    format!(
        "Its answer is the {} that a search found",
        if quest == Quest::Least { "least" } else { "greatest" }
    )
}

fn is_not(dull: &str, which: &str) -> String {
    let dull = if dull.starts_with('#') { "the one" } else { dull };
    format!("Its answer is not {dull}, which {which} draws have")
}
