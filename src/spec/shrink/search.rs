//! The best input so far, and the test that a candidate must pass to replace it.

use std::collections::HashSet;

use anyhow::Result;

use crate::deadline::Deadline;
use crate::spec::analysis::{Analysis, is_drawn};
use crate::spec::document::{Document, Place};
use crate::spec::model::{Expr, Kind, Op, ROOT, Spec, VarId};
use crate::spec::printer;
use crate::spec::reader::{self, Options};
use crate::spec::schedule::Schedule;
use crate::store::hash::Key;

/// The number of values and letters, then how far they lie from the simplest. Less is simpler.
type Complexity = (usize, u128);

pub struct Search<'a> {
    pub spec: &'a Spec,
    pub analysis: &'a Analysis,
    schedule: &'a Schedule,
    pub best: Document,
    pub complexity: Complexity,
    /// How many candidates were offered.
    pub runs: usize,
    tried: HashSet<[u8; 32]>,
    pub deadline: Deadline,
    still_fails: &'a mut dyn FnMut(Vec<u8>) -> Result<bool>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Adopted,
    Passed,
    /// It was invalid, no simpler, or tried before, and so cost no run.
    Skipped,
}

impl<'a> Search<'a> {
    pub fn new(
        (spec, analysis, schedule): (&'a Spec, &'a Analysis, &'a Schedule),
        mut best: Document,
        deadline: Deadline,
        still_fails: &'a mut dyn FnMut(Vec<u8>) -> Result<bool>,
    ) -> Self {
        let complexity = complexity(spec, analysis, &mut best);
        Self {
            spec,
            analysis,
            schedule,
            best,
            complexity,
            runs: 0,
            tried: HashSet::new(),
            deadline,
            still_fails,
        }
    }

    pub fn offer(&mut self, mut candidate: Document) -> Result<Outcome> {
        self.deadline.check()?;
        for is_mended in [false, true] {
            if is_mended && !mend(self.spec, self.analysis, &mut candidate) {
                break;
            }
            let text = printer::print(self.spec, &mut candidate);
            let options = Options { keeps_all: true, ..Options::default() };
            let Ok(mut contents) = reader::read(self.spec, self.schedule, &mut &text[..], options)
            else {
                continue;
            };
            let complexity = complexity(self.spec, self.analysis, &mut contents.document);
            if complexity >= self.complexity
                || !self.tried.insert(Key::default().with(&text).bytes())
            {
                break;
            }
            self.runs += 1;
            if !(self.still_fails)(text)? {
                return Ok(Outcome::Passed);
            }
            (self.best, self.complexity) = (contents.document, complexity);
            return Ok(Outcome::Adopted);
        }
        Ok(Outcome::Skipped)
    }

    /// The rows in which `var` has a value.
    pub fn rows(&mut self, var: VarId) -> Vec<usize> {
        self.best.enter(self.spec, ROOT, Place::default());
        self.best.rows(self.spec, ROOT, self.spec.vars[var].axis)
    }
}

/// The value of `var` that is easiest to read.
pub fn simplest(spec: &Spec, analysis: &Analysis, var: VarId) -> i128 {
    match &spec.vars[var].kind {
        Kind::Char(set) => plainest_letter(set).into(),
        _ => analysis.bounds[var].nearest(0),
    }
}

pub fn plainest_letter(alphabet: &[u8]) -> u8 {
    alphabet.iter().copied().min_by_key(|&byte| letter_rank(byte)).unwrap_or(b'a')
}

pub fn letter_rank(byte: u8) -> u128 {
    let order = [b'.'].into_iter().chain(b'a'..=b'z').chain(b'0'..=b'9').chain(b'A'..=b'Z');
    order.into_iter().position(|one| one == byte).map_or(100 + u128::from(byte), |at| at as u128)
}

fn complexity(spec: &Spec, analysis: &Analysis, document: &mut Document) -> Complexity {
    document.enter(spec, ROOT, Place::default());
    let ranks: Vec<_> = (0..=u8::MAX).map(letter_rank).collect();
    let (mut count, mut distance) = (0, 0_u128);
    for (var, own) in spec
        .vars
        .iter()
        .enumerate()
        .filter(|(_, var)| !matches!(var.kind, Kind::Total { .. } | Kind::Length))
    {
        let pivot = simplest(spec, analysis, var);
        for row in document.rows(spec, ROOT, own.axis) {
            let value = document.numbers[var][row];
            let (letters, far) = match own.kind {
                Kind::Word { .. } => (
                    document.words[var][row].len(),
                    document.words[var][row].iter().map(|&byte| ranks[usize::from(byte)]).sum(),
                ),
                Kind::Char(_) => (0, ranks[value as usize]),
                _ => (0, 2 * value.abs_diff(pivot) + u128::from(value < pivot)),
            };
            (count, distance) = (count + 1 + letters, distance.saturating_add(far));
        }
    }
    (count, distance)
}

/// Moves values that an edit left on the wrong side of a comparison, such as k in k <= n.
/// Returns whether it moved any.
fn mend(spec: &Spec, analysis: &Analysis, document: &mut Document) -> bool {
    let is_movable = |expr: &Expr| match *expr {
        Expr::Var(var) => (is_drawn(spec, var)
            && !analysis.is_size[var]
            && !matches!(spec.vars[var].kind, Kind::Length | Kind::Selector))
        .then_some(var),
        _ => None,
    };
    let mut has_moved = false;
    for round in 0..4 {
        document.enter(spec, ROOT, Place::default());
        if spec.totals().any(|(total, ..)| document.compute_total(spec, total, ROOT).is_none()) {
            return false;
        }
        for rule in &spec.rules {
            let (low, high, gap) = match &rule.holds {
                Expr::Binary(Op::Equal, a, b) => (&**a, &**b, 0),
                other => match other.as_order() {
                    Some(order) => order,
                    None => continue,
                },
            };
            // Lowering is tried first. Raising follows where that ran into a lower bound.
            let lower = is_movable(low).map(|var| (var, high, -gap));
            let raise = is_movable(high).map(|var| (var, low, gap));
            let Some((var, other, offset)) =
                (if round < 2 { lower.or(raise) } else { raise.or(lower) })
            else {
                continue;
            };
            let _ = document.each::<()>(spec, &spec.path(ROOT, rule.axis), &mut |document| {
                if document.evaluate(spec, &rule.holds) == Some(0) {
                    document.set(spec, var, document.evaluate(spec, other).ok_or(())? + offset);
                    has_moved = true;
                }
                Ok(())
            });
        }
    }
    has_moved
}
