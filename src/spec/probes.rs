//! Inputs on each bound of a spec and just past it, to hold against another account of the same input.

use super::generate::{Recipe, Size};
use super::model::{Expr, Op};
use super::{SpecFormat, parser, resolve};
use crate::deadline::Deadline;
use crate::format::InputFormat;
use crate::random::Dice;

const MAX_BOUNDS: usize = 60;

/// One side of one comparison.
pub struct Bound<'a> {
    format: &'a SpecFormat,
    rule: usize,
}

impl SpecFormat {
    pub fn comparisons(&self) -> Vec<Bound<'_>> {
        let is_bound = |&rule: &usize| {
            !self.spec.rules[rule].is_implied && self.spec.rules[rule].holds.as_order().is_some()
        };
        (0..self.spec.rules.len())
            .filter(is_bound)
            .take(MAX_BOUNDS)
            .map(|rule| Bound { format: self, rule })
            .collect()
    }

    /// A small valid input, or as small as the rules allow. Its values keep away from the far bounds.
    pub fn small_input(&self, turn: u8) -> Option<Vec<u8>> {
        let recipe = Recipe::tiny(Size::UpTo(3 + i128::from(turn)), Some(50));
        self.draw(&recipe, &self.hints(), &mut Dice::new([turn; 32]), Deadline::NEVER)
            .ok()
            .map(|drawn| drawn.1)
    }
}

impl Bound<'_> {
    pub fn text(&self) -> &str {
        let spec = &self.format.spec;
        &spec.text[spec.rules[self.rule].span.clone()]
    }

    /// Which part of that text it is.
    pub fn place(&self) -> &'static str {
        match self.format.spec.rules[self.rule].holds.as_order() {
            Some((Expr::Const(_), ..)) => "its lower end",
            Some((_, Expr::Const(_), _)) => "its upper end",
            _ => "the bound between two of its values",
        }
    }

    /// An input in which the two sides are as near as the rule lets them be, or if `is_past`, a step nearer.
    pub fn input(&self, is_past: bool, turn: u8) -> Option<Vec<u8>> {
        let text = &self.format.spec.text;
        let (mut spec, _) = resolve::resolve(text, &parser::parse(text).ok()?).ok()?;
        let (low, high, gap) = spec.rules[self.rule]
            .holds
            .as_order()
            .map(|(low, high, gap)| (low.clone(), high.clone(), gap))?;
        let gap = gap - i128::from(is_past);
        // A bound on the sum over tests is often that of one test too.
        let is_shared = |rule: &super::model::Rule| {
            matches!(high, Expr::Const(_))
                && rule.holds.as_order().is_some_and(|other| *other.1 == high)
        };
        for rule in spec.rules.iter_mut().filter(|rule| is_past && is_shared(rule)) {
            let (own, _, own_gap) = rule.holds.as_order()?;
            rule.holds = own.clone().at_most(high.clone().with(Op::Add, Expr::Const(1 - own_gap)));
        }
        spec.rules[self.rule].holds = low.with(Op::Add, Expr::Const(gap)).with(Op::Equal, high);
        let input = SpecFormat::new(spec).ok()?.small_input(turn)?;
        // With no row at all, an input says nothing of a rule on rows.
        (self.format.validate(&mut &input[..]).is_ok() != is_past).then_some(input)
    }
}
