//! Makes an input from the top down: a row's own values, then the arrays and repeats in it.

mod values;

use super::builder::Builder;
use super::columns::{Column, Extent};
use super::hints::Hints;
use super::recipe::{Recipe, Size, Tests};
use super::structure::{inner_axes, members, tests_axis};
use crate::random::Dice;
use crate::spec::analysis::{Analysis, values_in};
use crate::spec::document::Document;
use crate::spec::interval::Interval;
use crate::spec::model::{AxisId, Fold, Kind, ROOT, Spec, VarId};
use crate::spec::solver::{Domains, Running, Status};

const ROW_TRIES: usize = 25;

/// An input by `recipe`, or `None` at a dead end, which other draws may avoid.
pub fn generate(
    spec: &Spec,
    analysis: &Analysis,
    hints: &Hints,
    recipe: Recipe,
    dice: &mut Dice,
) -> Option<Document> {
    let mut builder = Builder::new(spec, analysis, hints, recipe, dice);
    let budget = match (recipe.size, recipe.pin) {
        (Size::UpTo(most), None) => analysis.budget.min(
            (4 * most * most + 100)
                * if let Some(Tests::UpTo(tests)) = recipe.tests { tests } else { 1 },
        ),
        _ => analysis.budget,
    };
    let mut tests = recipe.tests.filter(|_| tests_axis(spec, analysis).is_some());
    if tests.is_none() && recipe.pin.is_none() && recipe.size != Size::Least {
        tests = Some(*builder.dice.choose(&[
            Tests::One,
            Tests::UpTo(3),
            Tests::UpTo(20),
            Tests::UpTo(500),
        ]));
    }
    builder.recipe.tests = tests.filter(|_| tests_axis(spec, analysis).is_some());
    builder.row(
        &Row {
            axis: ROOT,
            proposed: &[],
            number: 0,
            remaining: 0,
            size: recipe.size,
            budget,
            attempt: 0,
            is_relative: false,
        },
        analysis.bounds.clone(),
    )?;
    Some(builder.solver.document)
}

#[derive(Clone, Copy)]
struct Row<'a> {
    axis: AxisId,
    proposed: &'a [Column],
    number: usize,
    /// How many rows follow it.
    remaining: i128,
    size: Size,
    budget: i128,
    attempt: usize,
    /// Whether a proposed value keeps its place within a range that the row narrows.
    is_relative: bool,
}

impl Builder<'_> {
    fn row(&mut self, row: &Row, base: Domains) -> Option<()> {
        let (spec, axis) = (self.spec, row.axis);
        let inner = inner_axes(spec, axis);
        for below in
            (1..spec.axes.len()).filter(|&below| below != axis && spec.is_within(below, axis))
        {
            self.solver.status[below] = Status::Unopened;
        }
        for (fact, seen) in spec.facts.iter().zip(&mut self.seen) {
            if spec.rows_of(fact.home) == axis {
                *seen = Default::default();
            }
        }
        let mut domains = self.trial(&base, |_, _| true)?;
        let (early, late) = self.in_order(row, &domains);
        let unpinned = domains.clone();
        self.aim(row, &early, &mut domains);
        early.iter().try_for_each(|&var| self.value(row, var, &mut domains))?;
        if self.recipe.pin.is_some() {
            // A pin is for one value, not for every row below.
            let is_own = |var: VarId| {
                early.contains(&var) || (early.contains(&(var + 1)) && spec.is_word(var))
            };
            domains = self.trial(&unpinned, |_, trial| {
                (0..spec.vars.len())
                    .filter(|&var| is_own(var))
                    .for_each(|var| trial[var] = domains[var]);
                true
            })?;
        }
        for inner in inner {
            if self.is_in_row(spec.axes[inner].parent, axis) {
                self.span(inner, row, &mut domains)?;
            } else {
                self.document().set_span(spec, inner, 0);
            }
        }
        late.iter().try_for_each(|&var| self.value(row, var, &mut domains))?;
        (!self.is_repeat(|fact| self.is_in_row(fact.axis, axis))).then_some(())?;
        self.commit(axis)
    }

    /// A row's values in the order in which to choose them: those before its arrays, and those
    /// that are best left until after, since they depend on what is in them.
    fn in_order(&mut self, row: &Row, domains: &Domains) -> (Vec<VarId>, Vec<VarId>) {
        let spec = self.spec;
        let mut vars = members(spec, row.axis);
        if row.proposed.is_empty() || row.attempt > 0 {
            self.dice.shuffle(&mut vars);
        }
        let pinned = self.recipe.pin.map(|pin| pin.0);
        let is_big = row.size == Size::Greatest || row.size == Size::NearGreatest;
        // Small sizes go in the layout's order, since later ones are usually bounded by earlier.
        let rank = |var: VarId| {
            if self.analysis.is_size[var] && !(is_big && domains[var].size() > 1) { var } else { 0 }
        };
        vars.sort_by_key(|&var| {
            (
                spec.vars[var].kind != Kind::Selector,
                Some(var) != pinned,
                !self.analysis.is_size[var],
                rank(var),
            )
        });
        let is_late = |var: VarId| {
            let rules = || spec.rules.iter().filter(move |rule| rule.holds.vars().contains(&var));
            let is_total = |other: VarId| {
                matches!(spec.vars[other].kind, Kind::Total { .. })
                    && spec.vars[other].axis == row.axis
            };
            let own = var - usize::from(spec.vars[var].kind == Kind::Length);
            let is_member = spec
                .facts
                .iter()
                .any(|fact| fact.vars == [own] && spec.rows_of(fact.home) == row.axis);
            let is_totalled = spec.totals().any(|(total, _, operand, _)| {
                spec.is_within(spec.vars[total].axis, row.axis) && operand.vars().contains(&var)
            });
            let is_needed_inside = self.analysis.is_size[var]
                || is_totalled
                || rules().any(|rule| spec.rows_of(rule.axis) != row.axis);
            is_member
                || (!is_needed_inside
                    && Some(var) != pinned
                    && rules().any(|rule| rule.holds.vars().into_iter().any(is_total)))
        };
        vars.into_iter().partition(|&var| !is_late(var))
    }

    /// Narrows `domains` towards the recipe, where that is possible: a pinned value, this row's
    /// share of a sum over rows, and sizes that are all large rather than one of them huge.
    fn aim(&mut self, row: &Row, vars: &[VarId], domains: &mut Domains) {
        let spec = self.spec;
        if let Some((var, is_high)) = self.recipe.pin.filter(|pin| {
            row.number == 0 && row.attempt == 0 && spec.is_within(spec.vars[pin.0].axis, row.axis)
        }) {
            let bounds = self.analysis.bounds[var];
            let pinned = self.trial(domains, |solver, trial| {
                trial[var] = trial[var].meet(Interval::point(if is_high {
                    bounds.high
                } else {
                    bounds.low
                }));
                !trial[var].is_empty() && solver.assume_row(spec.vars[var].axis, trial)
            });
            if let Some(pinned) = pinned {
                *domains = pinned;
            }
        }
        let sizes: Vec<_> =
            vars.iter().copied().filter(|&var| self.analysis.is_size[var]).collect();
        let takes_all = row.number == 0 && self.recipe.tests == Some(Tests::HugeThenTiny);
        for (total, _, operand, _) in
            spec.totals().filter(|total| total.1 == Fold::Sum && total.3 == row.axis && !takes_all)
        {
            let Some(running) = self.solver.running[total].filter(|running| {
                running.remaining > 1 && operand.vars().iter().any(|var| sizes.contains(var))
            }) else {
                continue;
            };
            let share = Interval::up_to((domains[total].high - running.so_far) / running.remaining);
            if !share.covers(self.solver.range(operand, domains))
                && let Some(shared) =
                    self.trial(domains, |solver, trial| solver.narrow(operand, share, trial))
            {
                *domains = shared;
            }
        }
        if sizes.len() < 2 || !matches!(row.size, Size::Greatest) {
            return;
        }
        let (open, mut reached) = (domains.clone(), 0);
        let mut beyond = sizes.iter().map(|&var| open[var].high).max().unwrap_or(0) + 1;
        let mut level = beyond - 1;
        while level > reached {
            let raised = self.trial(&open, |_, trial| {
                sizes.iter().for_each(|&var| trial[var].low = trial[var].nearest(level));
                true
            });
            match raised.filter(|raised| values_in(&self.solver, row.axis, raised) <= row.budget) {
                Some(raised) => (*domains, reached) = (raised, level),
                None => beyond = level,
            }
            level = reached.midpoint(beyond);
        }
    }

    /// Makes the rows of `axis` within the current row of its parent, and closes its totals.
    fn span(&mut self, axis: AxisId, parent: &Row, domains: &mut Domains) -> Option<()> {
        let spec = self.spec;
        let count_of = |axis: AxisId| {
            usize::try_from(self.solver.range(&spec.axes[axis].count, domains).value()?).ok()
        };
        let count = count_of(axis)?;
        let cells = self
            .grid_cells(axis)
            .and_then(|inner| Some(inner).zip(count_of(inner)))
            .filter(|&(_, columns)| columns > 0);
        let first_row = self.document().set_span(spec, axis, count).start;
        let totals: Vec<_> = spec
            .totals()
            .filter(|total| spec.path(spec.vars[total.0].axis, total.3)[0] == axis)
            .collect();
        for &(var, fold, operand, over) in &totals {
            let path = spec.path(spec.vars[var].axis, spec.rows_of(over));
            let each = self.solver.range(operand, domains);
            let each = if spec.axes[over].is_branch {
                each.hull(Interval::point(fold.empty()))
            } else {
                each
            };
            self.solver.running[var] = Some(Running {
                so_far: fold.empty(),
                remaining: self.solver.rows(&path, domains).high,
                each,
            });
        }
        let mut extent =
            Extent { axis, count, columns: None, size: parent.size, budget: parent.budget };
        if let Some((inner, columns)) = cells {
            for number in 0..count {
                self.enter(extent, first_row, number);
                self.document().set_span(spec, inner, columns);
            }
            extent =
                Extent { axis: inner, count: count * columns, columns: Some(columns), ..extent };
        }
        if extent.count > 0 {
            self.rows(extent, first_row, domains)?;
        }
        self.solver.status[axis] = Status::Closed;
        for (var, ..) in totals {
            let total = self.solver.running[var].take()?.so_far;
            self.document().set(spec, var, total);
            domains[var] = domains[var].meet(Interval::point(total));
            (!domains[var].is_empty()).then_some(())?;
        }
        *domains = self.trial(domains, |_, _| true)?;
        Some(())
    }

    fn rows(&mut self, mut extent: Extent, first_row: usize, domains: &Domains) -> Option<()> {
        let (spec, axis) = (self.spec, extent.axis);
        let is_tests = tests_axis(spec, self.analysis) == Some(axis);
        if is_tests && self.recipe.tests == Some(Tests::ManyTiny) {
            extent.size = Size::UpTo(*self.dice.choose(&[3, 6, 10]));
        }
        let is_nested = !inner_axes(spec, axis).is_empty()
            || members(spec, axis)
                .iter()
                .any(|&var| self.analysis.is_size[var] && spec.vars[var].kind != Kind::Length);
        // Each test is drawn by itself, in styles of its own.
        let mut proposal = if is_tests { None } else { Some(self.propose(extent, domains)?) };
        if let Some(proposal) = proposal.as_mut().filter(|_| !is_nested) {
            self.meet_counts(proposal, first_row, domains);
        }
        let opened: Vec<_> =
            spec.ancestors(axis).take(1 + usize::from(extent.columns.is_some())).collect();
        let is_relative = self.recipe.graph.is_none() && self.dice.below(3) > 0;
        if proposal
            .as_mut()
            .is_some_and(|proposal| !is_nested && self.take_whole(proposal, first_row, domains))
        {
            return Some(());
        }
        for number in 0..extent.count {
            self.enter(extent, first_row, number);
            if proposal
                .as_mut()
                .is_some_and(|proposal| !is_nested && self.quick_row(proposal, number, domains))
            {
                continue;
            }
            let mut base = domains.clone();
            for &open in &opened {
                self.solver.status[open] = Status::Open;
                base[self.solver.position_slot(open)] =
                    Interval::point(self.solver.document.cursor[open].position as i128 + 1);
            }
            let is_huge = is_tests && self.recipe.tests == Some(Tests::HugeThenTiny);
            let is_first_of_few = number == 0 && (is_huge || self.recipe.pin.is_some());
            let mut row = Row {
                axis,
                proposed: proposal.as_ref().map_or(&[], |proposal| &proposal.columns),
                number,
                remaining: (extent.count - number - 1) as i128,
                size: if is_huge && number > 0 { Size::UpTo(5) } else { extent.size },
                budget: if is_first_of_few {
                    extent.budget
                } else {
                    extent.budget / extent.count as i128
                },
                attempt: 0,
                is_relative,
            };
            let running = self.solver.running.clone();
            if is_tests {
                self.recent.clear();
            }
            while self.row(&row, base.clone()).is_none() {
                row.attempt += 1;
                // A large row is too costly to make many times.
                let tries = if is_nested && row.budget > 10_000 { 3 } else { ROW_TRIES };
                (row.attempt < tries && self.patience > 0).then_some(())?;
                self.solver.running.clone_from(&running);
            }
        }
        Some(())
    }
}
