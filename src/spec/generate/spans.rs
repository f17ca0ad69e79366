//! Makes rows that hold no array or repeat. Most are right as proposed, so they skip the solver.

use itertools::Itertools;

use super::builder::Builder;
use super::columns::Extent;
use super::styles;
use crate::spec::column::Column;
use crate::spec::document::Place;
use crate::spec::facts::Fact;
use crate::spec::interval::Interval;
use crate::spec::model::{AxisId, Expr, Fold, Reference, Rule};
use crate::spec::solver::Domains;

/// The rows of one span, with their proposed values and what those must be checked against.
pub struct Proposal<'a> {
    pub extent: Extent,
    pub columns: Vec<Column>,
    /// The rules that a value within its range could still break.
    pub live: Vec<&'a Rule>,
    /// Whether every row needs the solver, since a rule reads something that is not made yet.
    pub needs_solver: bool,
    /// The rows that an outer rule names, as in a[1] == 0.
    pub named: Vec<usize>,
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
        let is_unknown = |reference: Reference| match reference {
            Reference::Var(var, 0) => {
                !spec.is_within(spec.vars[var].axis, top) && domains[var].value().is_none()
            }
            Reference::Var(var, _) => !self.solver.is_closed(spec.vars[var].axis),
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
        Some(Proposal { extent, columns, live, needs_solver, named, odometer: 0 })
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
    fn write(&mut self, proposal: &Proposal, number: usize) -> bool {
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

    /// Moves values of a row by small steps until it keeps its rules, which costs far less than the
    /// solver. Returns whether it does, and otherwise leaves the row as it was.
    fn nudge(&mut self, proposal: &mut Proposal, number: usize) -> bool {
        const STEPS: usize = 16;
        let spec = self.spec;
        let before = Vec::from_iter(proposal.columns.iter().map(|column| column.numbers[number]));
        for _ in 0..STEPS {
            // The solver scales a value into its bounds, which keeps more of a style.
            let Some(rule) = self.broken(proposal).filter(|rule| rule.holds.as_order().is_none())
            else {
                break;
            };
            let vars = rule.holds.vars();
            let is_free = |column: &&mut Column| {
                vars.contains(&column.var)
                    && spec.is_number(column.var)
                    && spec.facts_with(column.var).next().is_none()
            };
            let Some(column) = proposal.columns.iter_mut().rfind(is_free) else { break };
            let Some(at) = column.pool.position(column.numbers[number]) else { break };
            column.numbers[number] = column.pool.value(at + self.dice.pick(&[-2, -1, 1, 2]));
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
            && totals.all(|total @ (var, fold, ..)| {
                let so_far = self.total_with_row(total, axis).map(Interval::point);
                let Some((running, so_far)) = self.solver.running[var].zip(so_far) else {
                    return false;
                };
                let reachable = match fold {
                    Fold::Sum => {
                        so_far.plus(running.each.times(Interval::point(running.remaining - 1)))
                    }
                    _ => so_far.hull(so_far.apply(fold.op(), running.each)),
                };
                // The last row must meet any rule on the total, which only the solver knows.
                running.remaining > 1 && !reachable.meet(domains[var]).is_empty()
            })
    }

    /// Takes all the rows at once, if they keep every rule and fact as they are. Returns whether it did.
    pub fn take_whole(
        &mut self,
        proposal: &mut Proposal,
        first_row: usize,
        domains: &Domains,
    ) -> bool {
        let (spec, extent) = (self.spec, proposal.extent);
        self.enter(extent, first_row, 0);
        let start = self.solver.document.cursor[extent.axis].row;
        let is_free = |column: &Column| {
            spec.vars[column.var].axis == extent.axis
                && self.solver.document.numbers[column.var].len() == start
                && !spec.is_word(column.var)
                && column.numbers.iter().all(|&value| domains[column.var].contains(value))
        };
        let is_bound = proposal.needs_solver
            || !proposal.named.is_empty()
            || spec.totals().any(|total| spec.rows_of(total.3) == extent.axis)
            || !proposal.columns.iter().all(is_free)
            || !proposal.live.iter().all(|rule| holds_throughout(&proposal.columns, &rule.holds));
        // Only these can be mended row by row.
        let is_tracked = |fact: &&Fact| fact.form.is_distinct || fact.form.direction != 0;
        let holds = |fact: &Fact| {
            let table = self.table(fact, &mut proposal.columns, domains);
            spec.path(fact.home, fact.axis).len() == 1 + usize::from(extent.columns.is_some())
                && table.is_some_and(|table| fact.claim.check(&table).is_ok())
        };
        if is_bound || !spec.early_facts(extent.axis).filter(is_tracked).all(holds) {
            return false;
        }
        for column in &mut proposal.columns {
            match &mut self.solver.document.numbers[column.var] {
                known if known.is_empty() => *known = std::mem::take(&mut column.numbers),
                known => known.append(&mut column.numbers),
            }
        }
        self.enter(extent, first_row, extent.count - 1);
        self.allow_dead_ends(extent.count);
        true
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
            (0, self.write(proposal, number) || self.nudge(proposal, number));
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

    /// Changes cells at random places until each count of some of their values is as it must be.
    pub fn meet_counts(&mut self, proposal: &mut Proposal, first_row: usize, domains: &Domains) {
        let (spec, extent) = (self.spec, proposal.extent);
        let mut fixed = vec![false; extent.count];
        let starts_at_an_end = self.dice.one_in(2);
        let sums = spec.totals().filter(|total| total.1 == Fold::Sum && total.3 == extent.axis);
        for (turn, (total, _, operand, _)) in sums.enumerate() {
            // A plain sum was fitted as it was drawn.
            let is_counted = |Column { var, pool, .. }: &Column| {
                !spec.is_word(*var)
                    && pool.range.size() <= 256
                    && operand.vars().contains(var)
                    && (*operand != Expr::Var(*var) || pool.list.is_some())
            };
            let Some(column) = proposal.columns.iter().position(is_counted) else { continue };
            let pool = proposal.columns[column].pool.clone();
            let contribution = |builder: &mut Self, proposal: &Proposal, number: usize| {
                builder.enter(extent, first_row, number);
                let is_allowed = builder.write(proposal, number) || proposal.needs_solver;
                (builder.solver.document.evaluate(spec, operand).unwrap_or(0), is_allowed)
            };
            let mut sum: i128 =
                (0..extent.count).map(|number| contribution(self, proposal, number).0).sum();
            let range =
                domains[total].meet(Interval::up_to(domains[total].low.max(extent.count as i128)));
            let wanted = if sum == 0 && !range.is_empty() && !self.dice.one_in(4) {
                styles::uniform(self.dice, range)
            } else {
                domains[total].nearest(sum)
            };
            let mut order: Vec<usize> = (0..if sum == wanted { 0 } else { extent.count }).collect();
            self.dice.shuffle(&mut order);
            // A start and a goal are then as far apart as they can be.
            order.splice(0..0, Some(turn % 2 * (extent.count - 1)).filter(|_| starts_at_an_end));
            for number in order.into_iter().filter(|number| !proposal.named.contains(number)) {
                if sum == wanted {
                    break;
                }
                let (original, before) = (
                    proposal.columns[column].numbers[number],
                    contribution(self, proposal, number).0,
                );
                let offset = styles::uniform(self.dice, pool.range) - pool.range.low;
                for step in 0..if fixed[number] { 0 } else { pool.range.size() } {
                    proposal.columns[column].numbers[number] =
                        pool.value(pool.range.low + (offset + step) % pool.range.size());
                    let (after, is_allowed) = contribution(self, proposal, number);
                    if is_allowed && (sum + after - before - wanted).abs() < (sum - wanted).abs() {
                        (sum, fixed[number]) = (sum + after - before, true);
                        break;
                    }
                    proposal.columns[column].numbers[number] = original;
                }
            }
        }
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

/// Whether a rule compares two of the columns, and holds in every row of them.
fn holds_throughout(columns: &[Column], holds: &Expr) -> bool {
    let column = |expr: &Expr| columns.iter().find(|column| *expr == Expr::Var(column.var));
    let rows = |a, b| Some(column(a)?.numbers.iter().zip(&column(b)?.numbers));
    match (holds.as_order(), holds.as_inequality()) {
        (Some((a, b, gap)), _) => {
            rows(a, b).is_some_and(|mut rows| rows.all(|(a, b)| a + gap <= *b))
        }
        (_, Some((a, b))) => rows(a, b).is_some_and(|mut rows| rows.all(|(a, b)| a != b)),
        _ => false,
    }
}
