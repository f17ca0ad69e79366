//! Makes rows that hold no array or repeat. Most are right as proposed, so they skip the solver.

use itertools::Itertools;

use super::builder::Builder;
use super::columns::Extent;
use super::styles;
use crate::spec::column::Column;
use crate::spec::document::Place;
use crate::spec::facts::Fact;
use crate::spec::interval::Interval;
use crate::spec::model::{AxisId, Expr, Fold, Reference, Rule, VarId};
use crate::spec::solver::{Domains, Running};

/// The rows of one span, with their proposed values and what those must be checked against.
pub struct Proposal<'a> {
    pub extent: Extent,
    pub columns: Vec<Column>,
    /// The rules that a value within its range could still break.
    pub live: Vec<&'a Rule>,
    /// For each of them, the column that is moved to mend it.
    movable: Vec<Option<usize>>,
    /// Whether every row needs the solver, since a rule reads something that is not made yet.
    pub needs_solver: bool,
    /// The rows that an outer rule names, as in a[1] == 0.
    pub named: Vec<usize>,
    /// Whether a value keeps its place within a range that its row narrows.
    pub is_relative: bool,
    /// How far the search for an unused combination of values has got.
    odometer: i128,
}

impl<'a> Builder<'a> {
    pub fn propose(&mut self, extent: Extent, domains: &Domains) -> Option<Proposal<'a>> {
        let (spec, axis) = (self.spec, extent.axis);
        let mut columns = self.styled_columns(extent, domains)?;
        self.relate(extent, domains, &mut columns);
        self.deadline.check().ok()?;
        let top = if extent.columns.is_some() { spec.axes[axis].parent } else { axis };
        let is_live = |rule: &&Rule| {
            let is_listed = |column: &Column| match (&rule.holds, &column.pool.list) {
                (Expr::InSet(value, set), Some(list)) if **value == Expr::Var(column.var) => {
                    list.iter().all(|one| set.contains(one))
                }
                _ => false,
            };
            spec.is_within(rule.axis, top)
                && !spec.reads_state(&rule.holds)
                && self.solver.range(&rule.holds, domains) != Interval::TRUE
                && !columns.iter().any(is_listed)
        };
        let live = spec.rules.iter().filter(is_live).collect_vec();
        let movable = |rule: &&Rule| {
            let (vars, order) = (rule.holds.vars(), rule.holds.as_order());
            columns.iter().rposition(|&Column { var, .. }| {
                vars.contains(&var)
                    && order.is_none_or(|(a, b, _)| [a, b].contains(&&Expr::Var(var)))
                    && spec.is_number(var)
                    && spec.facts_with(var).next().is_none()
            })
        };
        let movable = live.iter().map(movable).collect();
        let is_unknown = |reference: Reference| match reference {
            Reference::Var(var, 0) => {
                !spec.is_within(spec.vars[var].axis, top) && domains[var].value().is_none()
            }
            // Earlier rows of these stand. The solver could not foresee later ones either.
            Reference::Var(var, _) => {
                spec.vars[var].axis != axis && !self.solver.is_closed(spec.vars[var].axis)
            }
            Reference::Position(_) => false,
        };
        let needs_solver = live.iter().flat_map(|rule| rule.holds.all_references()).any(is_unknown);
        let mut named = Vec::new();
        for rule in spec.rules.iter().filter(|rule| !spec.is_within(rule.axis, top)) {
            rule.holds.elements(&mut |var, indices| {
                let last_two = indices.iter().rev().take(1 + usize::from(extent.columns.is_some()));
                let numbers: Option<Vec<_>> =
                    last_two.map(|index| self.solver.range(index, domains).value()).collect();
                if let Some(numbers) = numbers.filter(|_| spec.vars[var].axis == axis) {
                    let above = numbers.get(1).map_or(0, |row| row - 1);
                    let row = above.saturating_mul(extent.columns.unwrap_or(0) as i128);
                    named.extend(usize::try_from(row.saturating_add(numbers[0] - 1)));
                }
            });
        }
        let is_relative = self.recipe.graph.is_none() && self.dice.below(3) > 0;
        Some(Proposal {
            extent,
            columns,
            live,
            movable,
            needs_solver,
            named,
            is_relative,
            odometer: 0,
        })
    }

    /// Moves to a row, given its number among all those of the proposal.
    pub fn enter(&mut self, extent: Extent, mut first_row: usize, mut number: usize) {
        let (spec, document) = (self.spec, &mut self.solver.document);
        if let Some(columns) = extent.columns {
            let (outer, position) = (spec.axes[extent.axis].parent, number / columns);
            document.enter(spec, outer, Place { row: first_row + position, position });
            (first_row, number) = (document.span(spec, extent.axis).start, number % columns);
        }
        document.enter(spec, extent.axis, Place { row: first_row + number, position: number });
    }

    /// Writes the proposed values of a row. Returns whether they keep the rules of the row itself.
    pub(super) fn write(&mut self, proposal: &Proposal, number: usize) -> bool {
        let (spec, document) = (self.spec, &mut self.solver.document);
        for column in &proposal.columns {
            column.write(spec, number, document, document.row(spec, column.var));
        }
        self.broken(proposal).is_none()
    }

    /// A rule that the row which was just written breaks.
    fn broken<'p>(&self, proposal: &Proposal<'p>) -> Option<&'p Rule> {
        proposal.live.iter().copied().find(|rule| !self.solver.document.keeps(self.spec, rule))
    }

    /// What the rules that bound `var` leave for it, beside the other values of the row that was just
    /// written. `None` if that is nothing, or if it shows no way to mend the row.
    fn room_in_row(&self, rules: &[&Rule], var: VarId, domains: &Domains) -> Option<Interval> {
        let (spec, document, mut room) = (self.spec, &self.solver.document, domains[var]);
        let own = rules.iter().filter(|rule| document.is_in(spec, rule.axis));
        for order in own.filter_map(|rule| rule.holds.as_order()) {
            room = room.meet(match order {
                (&Expr::Var(low), high, gap) if low == var => {
                    Interval::up_to(document.evaluate(spec, high)? - gap)
                }
                (low, &Expr::Var(high), gap) if high == var => {
                    Interval::from(document.evaluate(spec, low)? + gap)
                }
                _ => continue,
            });
        }
        Some(room).filter(|room| {
            !room.is_empty() && !room.contains(document.numbers[var][document.row(spec, var)])
        })
    }

    /// Moves values of a row into their bounds, or by small steps, until it keeps its rules. That costs
    /// far less than the solver. Returns whether it does, and otherwise leaves the row as it was.
    fn nudge(&mut self, proposal: &mut Proposal, number: usize, domains: &Domains) -> bool {
        const STEPS: usize = 16;
        let spec = self.spec;
        let before = Vec::from_iter(proposal.columns.iter().map(|column| column.numbers[number]));
        for _ in 0..STEPS {
            let mut rules = proposal.live.iter().zip(&proposal.movable);
            let Some((rule, &Some(at))) =
                rules.find(|one| !self.solver.document.keeps(spec, one.0))
            else {
                break;
            };
            let column = &mut proposal.columns[at];
            let value = match rule.holds.as_order() {
                Some(_) => self.room_in_row(&proposal.live, column.var, domains).and_then(|room| {
                    let value = room.nearest(column.moved_to(room, number, proposal.is_relative));
                    column.pool.position(value).map(|_| value)
                }),
                None => (column.pool.position(column.numbers[number]))
                    .map(|at| column.pool.value(at + self.dice.pick(&[-2, -1, 1, 2]))),
            };
            let Some(value) = value else { break };
            column.numbers[number] = value;
            if self.write(proposal, number) {
                return true;
            }
        }
        proposal
            .columns
            .iter_mut()
            .zip(before)
            .for_each(|(column, value)| column.numbers[number] = value);
        false
    }

    /// Whether the row that was just written leaves every total and order possible.
    fn fits(&self, proposal: &Proposal, number: usize, domains: &Domains) -> bool {
        let (spec, axis, document) = (self.spec, proposal.extent.axis, &self.solver.document);
        let after = (proposal.extent.count - number - 1) as i128;
        let is_allowed = |&Column { var, .. }: &Column| {
            let var = spec.measure(var);
            let value = document.number(spec, var).unwrap_or(0);
            !self.is_in_row(spec.vars[var].axis, axis)
                || self.order_allows(var, domains[var], after).contains(value)
        };
        let mut totals = spec.totals().filter(|total| spec.rows_of(total.3) == axis);
        proposal.columns.iter().all(is_allowed)
            && totals.all(|total| {
                let so_far = self.total_with_row(total, axis);
                so_far.is_some_and(|so_far| {
                    self.is_on_course((total.0, total.1), (so_far, 1), domains)
                })
            })
    }

    /// Whether a total can still be met, if so many more `rows` bring it to `so_far`.
    pub(super) fn is_on_course(
        &self,
        (var, fold): (VarId, Fold),
        (so_far, rows): (i128, i128),
        domains: &Domains,
    ) -> bool {
        let Some(Running { remaining, each, .. }) = self.solver.running[var] else { return false };
        let so_far = Interval::point(so_far);
        let reachable = match fold {
            Fold::Sum => so_far.plus(each.times(Interval::point(remaining - rows))),
            _ => so_far.hull(so_far.apply(fold.op(), each)),
        };
        // The last row must meet any rule on the total, which only the solver knows.
        remaining > rows && !reachable.meet(domains[var]).is_empty()
    }

    /// Takes a row as it was proposed, or with other values if it is a repeat. Returns whether it could.
    pub fn quick_row(&mut self, proposal: &mut Proposal, number: usize, domains: &Domains) -> bool {
        const RANDOM_TRIES: usize = 12;
        let (spec, axis) = (self.spec, proposal.extent.axis);
        if proposal.needs_solver || proposal.named.contains(&number) {
            return false;
        }
        let is_repeat =
            |builder: &Self| builder.is_repeat(|fact| builder.is_in_row(fact.axis, axis));
        let is_key = |column: &Column| spec.is_key(column.var);
        let (mut attempt, mut is_valid) =
            (0, self.write(proposal, number) || self.nudge(proposal, number, domains));
        // A loop among distinct pairs is drawn again like a repeat, since the solver sees no repeats of pairs.
        let is_loop = |rule: &Rule| {
            let is_pair = |fact: &Fact| {
                fact.form.is_distinct
                    && rule.holds.vars().iter().filter(|var| fact.vars.contains(var)).count() == 2
            };
            rule.holds.as_inequality().is_some() && spec.facts.iter().any(is_pair)
        };
        if !is_valid && !self.broken(proposal).is_some_and(is_loop) {
            return false;
        }
        while !is_valid || is_repeat(self) {
            let sizes =
                proposal.columns.iter().filter(|one| is_key(one)).map(|one| one.pool.range.size());
            let combinations = sizes.fold(1, i128::saturating_mul);
            if combinations == 1
                || proposal.odometer >= combinations.min(20 * proposal.extent.count as i128)
            {
                return false;
            }
            let mut digits = proposal.odometer;
            for column in proposal.columns.iter_mut().filter(|column| is_key(column)) {
                let range = column.pool.range;
                let near = if attempt < RANDOM_TRIES / 2 { column.room_for(1) } else { range };
                let at = if attempt < RANDOM_TRIES {
                    styles::uniform(self.dice, near)
                } else {
                    range.low + digits % range.size()
                };
                (column.numbers[number], digits) = (column.pool.value(at), digits / range.size());
            }
            proposal.odometer += i128::from(attempt >= RANDOM_TRIES);
            (attempt, is_valid) = (attempt + 1, self.write(proposal, number));
        }
        self.fits(proposal, number, domains) && self.commit(axis).is_some()
    }

    /// Whether the rows of `axis` are only the rows of a grid, so that its cells are one span.
    pub fn grid_cells(&self, axis: AxisId) -> Option<AxisId> {
        let spec = self.spec;
        let is_used = |inner: &AxisId| spec.vars.iter().any(|var| spec.is_within(var.axis, *inner));
        let [inner] = Vec::from_iter(spec.children(axis).filter(is_used))[..] else { return None };
        let is_plain = spec.vars_on(axis).next().is_none()
            && spec.facts.iter().all(|fact| fact.home != axis)
            && spec.children(inner).find(is_used).is_none();
        (is_plain && !self.has_sizes(inner) && !spec.axes[inner].is_branch).then_some(inner)
    }

    /// Whether each row of `axis` has a size of its own, other than a word's length.
    pub fn has_sizes(&self, axis: AxisId) -> bool {
        self.spec
            .vars_on(axis)
            .any(|var| self.analysis.is_size[var] && self.spec.word_of(var).is_none())
    }
}
