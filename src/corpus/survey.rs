//! Asks the reference about small inputs: which answer most have, which have another, and which the extremes.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::deadline::Deadline;
use crate::problem::Origin;
use crate::random::Dice;
use crate::spec::{Reach, Recipe};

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
    /// An input on which the reference failed.
    pub fault: Option<Vec<u8>>,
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

    /// Starts with the `given` inputs. `answer` gives `None` for one that is invalid.
    pub fn take(
        origin: &Origin,
        mut given: Vec<String>,
        answer: &mut dyn FnMut(&[u8]) -> Result<Option<String>>,
    ) -> Result<Self> {
        let (mut survey, mut seen, mut step) = (Self::default(), HashSet::new(), 0);
        let dice = &mut Dice::new([0; 32]);
        loop {
            let input = match given.pop() {
                Some(given) => Some(given),
                None => {
                    let Some(parent) = survey.parent(step, dice) else { break };
                    step += 1;
                    next_input(origin, parent, step, dice)
                        .and_then(|input| String::from_utf8(input).ok())
                }
            };
            let Some(input) = input else { continue };
            if input.len() > MAX_BYTES[1] {
                // Where all draws are large, there is nothing small to find.
                if step >= 3 && seen.is_empty() {
                    break;
                }
            } else if seen.insert(input.clone())
                && let Some(answer) = answer(input.as_bytes())?
            {
                let group = survey.found.entry(answer).or_default();
                group.extend((group.len() < ENOUGH).then_some(input));
            }
        }
        Ok(survey)
    }

    /// The input that a step edits, where an inner `None` asks for a draw. `None` at the end.
    fn parent(&mut self, step: usize, dice: &mut Dice) -> Option<Option<&String>> {
        if step < STEPS[0] {
            return Some(None);
        }
        if step == STEPS[0] {
            let all: usize = self.found.values().map(Vec::len).sum();
            let commonest = self.found.iter().max_by_key(|group| group.1.len());
            self.dull =
                commonest.filter(|group| 2 * group.1.len() > all).map(|group| group.0.clone());
        }
        let extreme = self.extreme(if step.is_multiple_of(3) { -1.0 } else { 1.0 });
        if let Some((_, input)) = extreme.filter(|_| step < STEPS[0] + STEPS[1]) {
            return Some(Some(input));
        }
        let dull = self.dull.as_ref().filter(|_| step < STEPS[2])?;
        let rare = Some(self.others(dull)).filter(|rare| rare.len() < ENOUGH)?;
        Some(match dice.below(4) {
            0 => None,
            _ if !rare.is_empty() => Some(*dice.choose(&rare)),
            way => Some(dice.choose(&self.found[dull])).filter(|_| way == 1),
        })
    }
}

fn next_input(
    Origin { spec, hints, .. }: &Origin,
    parent: Option<&String>,
    step: usize,
    dice: &mut Dice,
) -> Option<Vec<u8>> {
    let Some(parent) = parent else {
        return Some(spec.draw(&Recipe::tiny_in_turn(step), hints, dice, Deadline::NEVER).ok()?.1);
    };
    let draft = spec.open(parent.as_bytes()).ok()?;
    let edited = if dice.one_in(4) {
        draft.nudged(dice)
    } else {
        draft.mutated(Reach::Local, hints, None, dice)
    };
    edited?.finish(dice).filter(|input| input.len() <= MAX_BYTES[0].max(parent.len()))
}

pub fn number(answer: &str) -> Option<f64> {
    answer.parse().ok().filter(|number: &f64| number.is_finite())
}
