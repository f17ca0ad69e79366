//! The state of making one input, and the search for one value that the rules allow.
//!
//! Styles only propose. Each proposal is moved to the nearest value that leaves the rest of the
//! input possible, so inputs are valid by construction.

use std::cell::OnceCell;

use foldhash::HashSet;

use super::hints::Hints;
use super::recipe::{Recipe, Size, Spread, Style};
use super::{ladder, styles};
use crate::deadline::Deadline;
use crate::random::Dice;
use crate::spec::analysis::Analysis;
use crate::spec::document::Document;
use crate::spec::facts::{Fact, hash_of};
use crate::spec::format::SpecFormat;
use crate::spec::interval::Interval;
use crate::spec::model::{AxisId, Expr, Fold, Spec, VarId};
use crate::spec::solver::{Domains, Solver};

/// The same spec and seed give the same bytes within one edition. Raise it with any change that
/// alters a generated case.
pub const EDITION: u32 = 3;

const MAX_PROBES: usize = 400;
/// Without a cap, the last rows of a large input could spend minutes on dead ends.
const MAX_DEAD_ENDS: usize = 50_000;
const RECENT_VALUES: usize = 64;

pub(super) struct Builder<'a> {
    pub spec: &'a Spec,
    pub analysis: &'a Analysis,
    pub hints: &'a Hints,
    pub recipe: Recipe,
    pub dice: &'a mut Dice,
    pub solver: Solver<'a>,
    pub deadline: Deadline,
    /// How many more dead ends are tolerated. Every row that is made allows a few more.
    pub dead_ends: usize,
    /// For each variable, how many times the recipe's magnitude it may reach.
    pub stretch: Vec<i128>,
    /// For each value its magnitude, and for each size the most that it is, if not the recipe's.
    pub scales: Vec<Option<i128>>,
    /// Some values that the current test holds.
    pub recent: Vec<i128>,
    /// For each fact, the hashes of the rows so far, and the last value.
    pub seen: Vec<(HashSet<u64>, Option<i128>)>,
    /// For each variable, whether it is chosen after the arrays of its row, once that has been asked.
    pub is_late: Vec<OnceCell<bool>>,
}

impl<'a> Builder<'a> {
    pub fn new(
        format: &'a SpecFormat,
        hints: &'a Hints,
        recipe: Recipe,
        dice: &'a mut Dice,
        deadline: Deadline,
    ) -> Self {
        let (spec, analysis, mut solver) = (&format.spec, &format.analysis, format.solver());
        solver.is_drawing = true;
        let (recent, seen) = (Vec::new(), vec![Default::default(); spec.facts.len()]);
        // A budget or a deadline matters only if it is a few times as large as what is set against
        // it. Names with the same bounds are of one sort, and stretch together.
        let bounds = &analysis.bounds[..spec.vars.len()];
        let factors =
            if recipe.magnitude.is_some_and(|most| most > 2) { &[1, 1, 1, 3, 6][..] } else { &[1] };
        let drawn = Vec::from_iter(bounds.iter().map(|_| dice.pick(factors)));
        let first_like = |range| bounds.iter().position(|other| other == range).unwrap_or(0);
        let stretch = bounds.iter().map(|range| drawn[first_like(range)]).collect();
        let scales = ladder::scales(format, &recipe, dice);
        Self {
            is_late: vec![OnceCell::new(); spec.vars.len()],
            spec,
            analysis,
            hints,
            recipe,
            dice,
            solver,
            deadline,
            dead_ends: 5000,
            stretch,
            scales,
            recent,
            seen,
        }
    }

    pub fn document(&mut self) -> &mut Document {
        &mut self.solver.document
    }

    /// `domains` with `change` made and propagated, if any values are then left.
    pub fn trial(
        &mut self,
        domains: &Domains,
        change: impl FnOnce(&Solver, &mut Domains) -> bool,
    ) -> Option<Domains> {
        let mut trial = domains.clone();
        if self.dead_ends == 0 || self.deadline.check().is_err() {
            self.dead_ends = 0;
        } else if change(&self.solver, &mut trial) && self.solver.propagate(&mut trial) {
            return Some(trial);
        }
        self.dead_ends = self.dead_ends.saturating_sub(1);
        None
    }

    /// Makes `change` to `domains`, unless that leaves no values.
    pub fn prefer(
        &mut self,
        domains: &mut Domains,
        change: impl FnOnce(&Solver, &mut Domains) -> bool,
    ) {
        self.trial(domains, change).into_iter().for_each(|changed| *domains = changed);
    }

    fn restricted(&mut self, var: VarId, range: Interval, domains: &Domains) -> Option<Domains> {
        let range = range.meet(domains[var]);
        if let Some(value) = range.value() {
            self.solver.document.set(self.spec, var, value);
            let pattern = self.spec.word_of(var).and_then(|word| self.spec.pattern_of(word));
            let is_no_length = pattern.is_some_and(|pattern| !pattern.has_length(value as usize));
            if is_no_length || self.is_repeat(|fact| fact.vars == [var]) {
                return None;
            }
        }
        self.trial(domains, |_, trial| {
            trial[var] = range;
            !range.is_empty()
        })
    }

    /// Gives `var` exactly this value, if it is possible.
    pub fn try_value(&mut self, var: VarId, value: i128, domains: &mut Domains) -> bool {
        self.restricted(var, Interval::point(value), domains).map(|left| *domains = left).is_some()
    }

    /// Gives `var` a possible value near `wanted`, looking ever further to either side.
    pub fn choose(&mut self, var: VarId, wanted: i128, domains: &mut Domains) -> Option<()> {
        let range = domains[var];
        let wanted = range.nearest(wanted);
        if self.try_value(var, wanted, domains) {
            return Some(());
        }
        let mut probes = MAX_PROBES;
        let mut distance = 1;
        while distance < range.size() {
            let next = distance.saturating_mul(4).min(range.size());
            let below = Interval::new(wanted - next + 1, wanted - distance);
            let above = Interval::new(wanted + distance, wanted + next - 1);
            let mut pending = vec![below.meet(range), above.meet(range)];
            pending.retain(|side| !side.is_empty());
            while let Some(part) = pending.pop() {
                probes = probes.checked_sub(1)?;
                let Some(narrowed) = self.restricted(var, part, domains) else { continue };
                if part.size() == 1 {
                    *domains = narrowed;
                    return Some(());
                }
                let Interval { low, high } = narrowed[var];
                let middle = low + (high - low) / 2;
                let mut halves = [Interval::new(low, middle), Interval::new(middle + 1, high)];
                if low > wanted {
                    halves.reverse();
                }
                pending.extend(halves.into_iter().filter(|half| !half.is_empty()));
            }
            distance = next;
        }
        None
    }

    fn hash_of_row(&self, fact: &Fact) -> u64 {
        let (spec, document) = (self.spec, &self.solver.document);
        hash_of(fact.vars.iter().map(|&var| document.value(spec, var, document.row(spec, var))))
    }

    /// Whether the current row repeats an earlier one, where a fact that `applies` forbids it.
    pub fn is_repeat(&self, applies: impl Fn(&Fact) -> bool) -> bool {
        let mut facts = self.spec.facts.iter().zip(&self.seen);
        facts.any(|(fact, (seen, _))| {
            fact.form.is_distinct && applies(fact) && seen.contains(&self.hash_of_row(fact))
        })
    }

    /// Whether `axis` is `rows`, or the branch of it that the current row takes.
    pub fn is_in_row(&self, axis: AxisId, rows: AxisId) -> bool {
        axis == rows
            || (self.spec.rows_of(axis) == rows && self.solver.document.is_taken(self.spec, axis))
    }

    /// What an order among the rows leaves for `var`, with `remaining` rows after this one.
    pub fn order_allows(&self, var: VarId, range: Interval, remaining: i128) -> Interval {
        let facts = self.spec.facts.iter().zip(&self.seen).filter(|(fact, _)| fact.vars == [var]);
        facts.fold(range, |allowed, (fact, (_, last))| {
            let (gap, Interval { low, high }) = (i128::from(fact.form.is_distinct), range);
            allowed.meet(match fact.form.direction {
                -1 => Interval::new(low + gap * remaining, last.map_or(high, |last| last - gap)),
                1 => Interval::new(last.map_or(low, |last| last + gap), high - gap * remaining),
                _ => range,
            })
        })
    }

    /// Counts the current row of `axis` towards its facts and totals.
    pub fn commit(&mut self, axis: AxisId) -> Option<()> {
        let spec = self.spec;
        for (number, fact) in spec.facts.iter().enumerate() {
            if self.is_in_row(fact.axis, axis) {
                let hash =
                    (fact.form.is_distinct && !fact.form.is_late).then(|| self.hash_of_row(fact));
                self.seen[number].0.extend(hash);
                self.seen[number].1 = self.solver.document.number(spec, fact.vars[0]);
            }
        }
        for total in spec.totals().filter(|total| spec.rows_of(total.3) == axis) {
            let so_far = self.total_with_row(total, axis)?;
            let running = self.solver.running[total.0].as_mut()?;
            (running.so_far, running.remaining) = (so_far, running.remaining - 1);
        }
        self.allow_dead_ends(1);
        Some(())
    }

    /// A running total, with the current row of `axis` added.
    pub fn total_with_row(
        &self,
        (var, fold, operand, over): (VarId, Fold, &Expr, AxisId),
        axis: AxisId,
    ) -> Option<i128> {
        let so_far = self.solver.running[var]?.so_far;
        match self.is_in_row(over, axis) {
            true => Some(fold.add(so_far, self.solver.document.evaluate(self.spec, operand)?)),
            false => Some(so_far),
        }
    }

    pub fn allow_dead_ends(&mut self, rows: usize) {
        self.dead_ends = MAX_DEAD_ENDS.min(self.dead_ends + 4 * rows);
    }

    pub fn remember(&mut self, value: i128) {
        match self.recent.len() {
            RECENT_VALUES => self.recent[self.dice.below(RECENT_VALUES)] = value,
            _ => self.recent.push(value),
        }
    }

    /// The recipe's style, or else one that is drawn.
    pub fn style(&mut self) -> Style {
        use Style::*;
        match self.recipe.style {
            Some(Extreme) => {
                self.dice.pick(&[Least, Greatest, Least, Greatest, NearBottom, NearTop])
            }
            Some(style) => style,
            None if self.hints.is_explicit && self.dice.one_in(3) => Hinted,
            None => *self.dice.choose(styles::USUAL),
        }
    }

    /// A size within `range` for the class `size`.
    pub fn size_within(&mut self, var: VarId, size: Size, range: Interval) -> i128 {
        let Interval { low, high } = range;
        let own = self.scales[var].filter(|_| matches!(size, Size::UpTo(_)));
        match own.map_or(size, Size::UpTo) {
            Size::UpTo(most) if self.recipe.spread == Spread::Only(var, most) => {
                range.nearest(most)
            }
            Size::Least => low,
            Size::Middle => {
                range.nearest(low.midpoint(high) + *self.dice.choose(&[-1, 0, 0, 0, 1]))
            }
            Size::Greatest => high,
            Size::NearGreatest => range.nearest(high - self.dice.between(1, 3)),
            Size::UpTo(most) => {
                let top = high.min(most.max(low + most / 2));
                // The tiniest inputs stay tiny, since any brute force is held to answer them.
                let reach = if most <= 4 { top } else { high.min(3 * top) };
                let mut hinted = self.hints.numbers(var, 0);
                hinted.retain(|one| (low..=reach).contains(one));
                let odds = if self.recipe.style == Some(Style::Hinted) { 2 } else { 8 };
                if !hinted.is_empty() && self.dice.one_in(odds) {
                    return *self.dice.choose(&hinted) + *self.dice.choose(&[0, 0, 0, 1]);
                }
                self.dice.between(low, top).max(self.dice.between(low, top))
            }
        }
    }
}
