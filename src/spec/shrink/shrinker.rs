//! The best input so far, and the test that a candidate must pass to replace it.

use std::collections::HashSet;

use anyhow::Result;

use crate::deadline::Deadline;
use crate::random::Dice;
use crate::spec::analysis::Analysis;
use crate::spec::document::Value;
use crate::spec::edit::Draft;
use crate::spec::generate::{Recipe, Size};
use crate::spec::model::{Kind, Spec, VarId};
use crate::store::hash::Key;

/// An input that keeps more values than this may be held up by rules that allow no small cut.
const STUCK_VALUES: usize = 16;
const FRESH_DRAWS: usize = 40;

/// The number of values and letters, then how far they lie from the simplest. Less is simpler.
type Complexity = (usize, u128);

pub struct Shrinker<'a> {
    pub(super) spec: &'a Spec,
    pub(super) analysis: &'a Analysis,
    pub(super) best: Draft<'a>,
    pub(super) complexity: Complexity,
    /// How many candidates were offered.
    pub(super) runs: usize,
    tried: HashSet<[u8; 32]>,
    dice: Dice,
    pub(super) deadline: Deadline,
    still_fails: &'a mut dyn FnMut(Vec<u8>) -> Result<bool>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Adopted,
    Passed,
    /// It was invalid, no simpler, or tried before, and so cost no run.
    Skipped,
}

impl<'a> Shrinker<'a> {
    pub fn new(
        mut best: Draft<'a>,
        deadline: Deadline,
        still_fails: &'a mut dyn FnMut(Vec<u8>) -> Result<bool>,
    ) -> Self {
        let (spec, analysis, complexity) =
            (best.spec(), &best.format.analysis, complexity(&mut best));
        let (tried, dice) = (HashSet::new(), Dice::new([0; 32]));
        Self { spec, analysis, best, complexity, runs: 0, tried, dice, deadline, still_fails }
    }

    pub(super) fn offer(&mut self, mut candidate: Draft<'a>) -> Result<Outcome> {
        self.deadline.check()?;
        let Some(text) = candidate.finish(&mut self.dice) else { return Ok(Outcome::Skipped) };
        let complexity = complexity(&mut candidate);
        if complexity >= self.complexity || !self.tried.insert(Key::default().with(&text).bytes()) {
            return Ok(Outcome::Skipped);
        }
        self.runs += 1;
        if !(self.still_fails)(text)? {
            return Ok(Outcome::Passed);
        }
        (self.best, self.complexity) = (candidate, complexity);
        Ok(Outcome::Adopted)
    }

    /// Tries new inputs with fewer values, tiny ones first. Returns whether one of them fails.
    pub(super) fn draw_afresh(&mut self) -> Result<bool> {
        let (format, count) = (self.best.format, self.complexity.0);
        for turn in (0..FRESH_DRAWS).take_while(|_| count > STUCK_VALUES) {
            let size = Size::UpTo([2, 2, 3, 4, 6][5 * turn / FRESH_DRAWS]);
            let recipe = Recipe::tiny(size, (turn % 2 == 0).then_some(4));
            if let Ok((mut draft, _)) =
                format.draw(&recipe, &format.hints(), &mut self.dice, self.deadline)
                && complexity(&mut draft).0 < count
                && self.offer(draft)? == Outcome::Adopted
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn number(&self, (var, row): (VarId, usize)) -> i128 {
        self.best.document.numbers[var][row]
    }

    pub(super) fn simplest(&self, var: VarId) -> i128 {
        simplest(&self.best, var)
    }
}

/// The value of `var` that is easiest to read.
fn simplest(draft: &Draft, var: VarId) -> i128 {
    match &draft.spec().vars[var].kind {
        Kind::Char(set) => {
            set.iter().copied().min_by_key(|&byte| letter_rank(byte)).map_or(0, Into::into)
        }
        _ => draft.format.analysis.bounds[var].nearest(0),
    }
}

pub fn letter_rank(byte: u8) -> u128 {
    let order = [b'.'].into_iter().chain(b'a'..=b'z').chain(b'0'..=b'9').chain(b'A'..=b'Z');
    order.into_iter().position(|one| one == byte).map_or(100 + u128::from(byte), |at| at as u128)
}

fn complexity(draft: &mut Draft) -> Complexity {
    let (spec, ranks) = (draft.spec(), Vec::from_iter((0..=u8::MAX).map(letter_rank)));
    let (mut count, mut distance) = (0, 0_u128);
    for var in spec
        .var_ids()
        .filter(|&var| spec.is_word(var) || spec.is_drawn(var) && spec.word_of(var).is_none())
    {
        let pivot = simplest(draft, var);
        for row in draft.rows(var) {
            let (letters, far) = match (draft.document.value(spec, var, row), &spec.vars[var].kind)
            {
                (Value::Word(word), _) => {
                    (word.len(), word.iter().map(|&at| ranks[usize::from(at)]).sum())
                }
                (Value::Number(value), Kind::Char(_)) => (0, ranks[value as usize]),
                (Value::Number(value), _) => {
                    (0, 2 * value.abs_diff(pivot) + u128::from(value < pivot))
                }
            };
            (count, distance) = (count + 1 + letters, distance.saturating_add(far));
        }
    }
    (count, distance)
}
