//! Asks the reference about small inputs: which answer most have, which have another, and which the extremes.

use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;

use anyhow::Result;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::pipeline::{Evaluated, Pipeline};
use super::search::{Goal, Proposal, Source};
use crate::deadline::Deadline;
use crate::problem::Origin;
use crate::random::Dice;
use crate::spec::{Reach, Recipe, Size};

/// The steps that are spent on blind draws, on climbing to the extremes, and at most on rare answers.
const STEPS: [usize; 3] = [48, 80, 700];
/// The search ends once it has so many inputs with a rare answer, which is what is kept of any one answer.
const ENOUGH: usize = 64;
/// No larger input is small, unless the least are.
const MAX_BYTES: [usize; 2] = [2000, 32_000];

#[derive(Default, Serialize, Deserialize)]
pub struct Survey {
    /// The answer of most blind draws, if they share one.
    pub dull: Option<String>,
    /// Inputs, by their answers.
    found: BTreeMap<String, Vec<String>>,
}

impl Survey {
    /// The inputs that have another answer than `dull`, from each answer in turn.
    pub fn others(&self, dull: &str) -> Vec<&String> {
        let groups = self.found.iter().filter(|group| group.0 != dull);
        let ranked = groups.flat_map(|(_, inputs)| inputs.iter().rev().enumerate());
        ranked.sorted_by_key(|one| one.0).map(|one| one.1).collect()
    }

    /// The answer that is the greatest number once multiplied by `sign`, and an input that has it.
    /// `None` unless the answers are numbers of many values.
    pub fn extreme(&self, sign: f64) -> Option<(f64, &String)> {
        let numbers = self
            .found
            .iter()
            .filter_map(|(answer, inputs)| Some((sign * number(answer)?, inputs.last()?)));
        Some(numbers.collect_vec())
            .filter(|all| all.len() > 3)?
            .into_iter()
            .max_by(|a, b| a.0.total_cmp(&b.0))
    }
}

pub fn number(answer: &str) -> Option<f64> {
    answer.parse().ok().filter(|number: &f64| number.is_finite())
}

pub struct Surveyor<'a> {
    pub survey: Survey,
    origin: &'a Origin,
    pipeline: Pipeline<'a>,
    /// The valid inputs that are known beforehand.
    given: Vec<String>,
    steps: usize,
    seen: HashSet<String>,
    offered: String,
    dice: Dice,
}

impl<'a> Surveyor<'a> {
    pub fn new(origin: &'a Origin, pipeline: Pipeline<'a>, given: Vec<String>, dice: Dice) -> Self {
        let (survey, steps, seen, offered) = Default::default();
        Self { survey, origin, pipeline, given, steps, seen, offered, dice }
    }

    /// The input that the next step edits, where an inner `None` asks for a draw. `None` at the end.
    fn parent(&mut self) -> Option<Option<String>> {
        let (step, Self { survey, dice, .. }) = (self.steps, self);
        if step < STEPS[0] {
            return Some(None);
        }
        if step == STEPS[0] {
            let all: usize = survey.found.values().map(Vec::len).sum();
            let commonest = survey.found.iter().max_by_key(|group| group.1.len());
            survey.dull =
                commonest.filter(|group| 2 * group.1.len() > all).map(|group| group.0.clone());
        }
        let extreme = survey.extreme(if step % 3 == 0 { -1.0 } else { 1.0 });
        if let Some((_, input)) = extreme.filter(|_| step < STEPS[0] + STEPS[1]) {
            return Some(Some(input.clone()));
        }
        let dull = survey.dull.as_ref().filter(|_| step < STEPS[2])?;
        let rare = Some(survey.others(dull)).filter(|rare| rare.len() < ENOUGH)?;
        let parent = match dice.below(4) {
            0 => None,
            _ if !rare.is_empty() => Some(*dice.choose(&rare)),
            way => Some(dice.choose(&survey.found[dull])).filter(|_| way == 1),
        };
        Some(parent.cloned())
    }

    fn next_input(&mut self, parent: Option<String>) -> Option<Vec<u8>> {
        let (Origin { spec, hints, .. }, dice) = (self.origin, &mut self.dice);
        let Some(parent) = parent else {
            let size = Size::UpTo([4, 6, 3, 8, 12, 5, 2][self.steps % 7]);
            let recipe =
                Recipe::tiny(size, [Some(4), None, Some(2), Some(12), None][self.steps % 5]);
            return Some(spec.draw(&recipe, hints, dice, Deadline::NEVER).ok()?.1);
        };
        let draft = spec.open(parent.as_bytes()).ok()?;
        let edited = if dice.one_in(4) {
            draft.nudged(dice)
        } else {
            draft.mutated(Reach::Local, hints, None, dice)
        };
        edited?.finish(dice).filter(|input| input.len() <= MAX_BYTES[0].max(parent.len()))
    }
}

impl<'a> Goal<'a> for Surveyor<'a> {
    type Note = ();
    /// The answer, if the input is valid.
    type Finding = Option<String>;

    fn propose(&mut self, _: &mut Dice) -> Option<(Proposal<'a>, ())> {
        loop {
            let input = match self.given.pop() {
                Some(given) => Some(given.into_bytes()),
                None => {
                    let parent = self.parent()?;
                    self.steps += 1;
                    self.next_input(parent)
                }
            };
            let Some(input) = input.and_then(|input| String::from_utf8(input).ok()) else {
                continue;
            };
            if input.len() > MAX_BYTES[1] {
                // Where all draws are large, there is nothing small to find.
                (self.steps < 3 || !self.seen.is_empty()).then_some(())?;
            } else if self.seen.insert(input.clone()) {
                self.offered.clone_from(&input);
                return Some((
                    Proposal { source: Source::Input(input.into()), pipeline: self.pipeline },
                    (),
                ));
            }
        }
    }

    fn observe(&mut self, (): &(), result: Evaluated<Option<String>>) -> Result<ControlFlow<()>> {
        if let Evaluated::Ready(Some(answer)) = result {
            let group = self.survey.found.entry(answer).or_default();
            group.extend((group.len() < ENOUGH).then(|| std::mem::take(&mut self.offered)));
        }
        Ok(ControlFlow::Continue(()))
    }
}
