//! Relates the columns of one span: as edges, as ranges, by their facts and by their sums.

use super::builder::Builder;
use super::columns::Extent;
use super::recipe::RangeStyle;
use super::styles;
use crate::random::Dice;
use crate::spec::column::Column;
use crate::spec::facts::{Claim, Fact, Graph, Table};
use crate::spec::interval::Interval;
use crate::spec::model::{AxisId, Expr, VarId};
use crate::spec::solver::Domains;

impl<'a> Builder<'a> {
    pub(super) fn relate(&mut self, extent: Extent, domains: &Domains, columns: &mut [Column]) {
        let (spec, axis, deadline) = (self.spec, extent.axis, self.deadline);
        if !self.lay_edges(axis, domains, columns) {
            self.lay_ranges(axis, domains, columns);
        }
        let pairs = spec.ordered_pairs(axis);
        order_pairs(&pairs, domains, columns);
        let facts = || spec.early_facts(axis);
        for fact in facts().take_while(|_| !deadline.has_passed()) {
            if let Some(mut table) = self.table(fact, columns, domains) {
                fact.claim.draw(&mut table, &self.recipe, self.dice);
            }
        }
        order_pairs(&pairs, domains, columns);
        for column in columns.iter_mut().filter(|column| column.pool.list.is_none()) {
            let Some(total) = spec.sum_of(column.var) else { continue };
            let (numbers, range) = (&mut column.numbers, domains[column.var]);
            if spec.is_distinct(column.var) {
                let ranks = Vec::from_iter(0..numbers.len() as i128);
                styles::fit_distinct_sum(self.dice, numbers, range, domains[total], &ranks);
            } else {
                styles::fit_sum(self.dice, numbers, range, domains[total]);
            }
        }
        for (a, b) in spec.rules.iter().filter_map(|rule| rule.holds.as_inequality()) {
            let (Expr::Var(a), Expr::Var(b)) = (a, b) else { continue };
            let is_movable = |var| spec.is_distinct(var) && !spec.is_ordered(var);
            let pair = [(*a, *b), (*b, *a)].into_iter().find(|pair| is_movable(pair.1));
            if let Some([fixed, moved]) = pair.and_then(|pair| both(columns, pair)) {
                part(self.dice, &fixed.numbers, &mut moved.numbers);
            }
        }
        for column in columns.iter_mut() {
            self.solver.settle(column.var, &mut column.numbers, domains[column.var]);
        }
        for fact in facts().filter(|fact| fact.form.direction != 0) {
            let table = self.table(fact, columns, domains);
            if let Some(mut table) = table.filter(|table| fact.claim.check(table).is_err()) {
                fact.claim.repair(&mut table, self.dice);
            }
        }
    }

    /// The columns as a fact sees them. A number that it is given is at its greatest while it is open.
    pub(super) fn table<'c>(
        &self,
        fact: &Fact,
        columns: &'c mut [Column],
        domains: &Domains,
    ) -> Option<Table<'c>>
    where
        'a: 'c,
    {
        let given = fact.form.given.iter().map(|expr| self.solver.range(expr, domains).high);
        Table::new(self.spec, &fact.vars, columns, given.collect())
    }

    /// Makes a graph of two columns that only look like edges. Returns whether the rows are edges.
    fn lay_edges(&mut self, axis: AxisId, domains: &Domains, columns: &mut [Column]) -> bool {
        let (spec, recipe) = (self.spec, self.recipe);
        let Some((from, to)) = self.analysis.edge_pair(spec, axis) else { return false };
        if spec.facts.iter().any(|fact| fact.form.is_graph && fact.vars == [from, to]) {
            return true;
        }
        let is_wanted = recipe.graph.is_some() || recipe.style.is_none() && self.dice.one_in(2);
        let Interval { low, high } = domains[from].hull(domains[to]);
        let table = Table::new(spec, &[from, to], columns, vec![low, high]).filter(|_| is_wanted);
        table.map(|mut table| Graph::default().draw(&mut table, &recipe, self.dice)).is_some()
    }

    fn lay_ranges(&mut self, axis: AxisId, domains: &Domains, columns: &mut [Column]) {
        use RangeStyle::*;
        for (first, second, gap) in self.spec.ordered_pairs(axis) {
            let usual = self
                .dice
                .pick(&[Full, Long, Shortest, Short, Short, Prefix, Suffix, Nested, Adjacent]);
            let is_plain = self.recipe.style.is_some() || self.dice.one_in(3);
            let style = self.recipe.ranges.unwrap_or(if is_plain { Random } else { usual });
            let Some([a, b]) = both(columns, (first, second)) else { continue };
            let Interval { low, high } = a.drawn_from.hull(b.drawn_from);
            let (rows, slack) = (a.numbers.len() as i128, (high - low).max(0).isqrt());
            let along = |part: i128, of: i128| low + styles::share(high - low, part, of);
            for (row, (a, b)) in (0..).zip(a.numbers.iter_mut().zip(&mut b.numbers)) {
                let (start, end) = match style {
                    Random => break,
                    Full => (low, high),
                    Long => (low + self.dice.between(0, slack), high - self.dice.between(0, slack)),
                    Shortest => (*a, *a + gap),
                    Short => (*a, *a + gap + self.dice.between(0, slack.min(10))),
                    Prefix => (low, *b),
                    Suffix => (*a, high),
                    Nested => (along(row, 2 * rows), along(2 * rows - row, 2 * rows)),
                    Adjacent => (along(row, rows), along(row + 1, rows)),
                };
                (*a, *b) = (domains[first].nearest(start), domains[second].nearest(end));
            }
        }
    }
}

/// The columns of two numbers.
fn both(columns: &mut [Column], (a, b): (VarId, VarId)) -> Option<[&mut Column; 2]> {
    let [a, b] = [a, b].map(|var| columns.iter().position(|column| column.var == var));
    columns.get_disjoint_mut([a?, b?]).ok()
}

/// Exchanges the values of a row that are the wrong way round, and parts those that must differ.
fn order_pairs(pairs: &[(VarId, VarId, i128)], domains: &Domains, columns: &mut [Column]) {
    for &(first, second, gap) in pairs.iter().cycle().take(pairs.len() * pairs.len()) {
        let Some([a, b]) = both(columns, (first, second)) else { continue };
        for (a, b) in a.numbers.iter_mut().zip(&mut b.numbers).filter(|(a, b)| **a + gap > **b) {
            let high = domains[second].nearest((*a).max(*b).max((*a).min(*b) + gap));
            (*a, *b) = (domains[first].nearest((*a).min(*b).min(high - gap)), high);
        }
    }
}

/// Exchanges distinct values among the rows, until none equals the `fixed` one of its row.
fn part(dice: &mut Dice, fixed: &[i128], moved: &mut [i128]) {
    for row in 0..fixed.len() {
        // The next row is tried first, which keeps most of a style.
        let mut other = (row + 1) % fixed.len();
        for _ in (0..20).take_while(|_| fixed.len() > 1) {
            if moved[row] != fixed[row] {
                break;
            } else if moved[row] != fixed[other] {
                moved.swap(row, other);
            }
            other = dice.below(fixed.len());
        }
    }
}
