//! Works on all the proposed rows of a span at once, which costs far less than one by one.

use itertools::Itertools;

use super::builder::Builder;
use super::spans::Proposal;
use super::styles;
use crate::spec::column::Column;
use crate::spec::facts::{Distinct, Fact};
use crate::spec::interval::Interval;
use crate::spec::model::{Expr, Fold, Op, Reference};
use crate::spec::solver::Domains;

/// A name with no more values than this may be one whose values are counted.
const FEW_VALUES: usize = 256;

impl Builder<'_> {
    /// Takes the rows as they are, if they keep every rule and fact. Returns how many it took: under a
    /// total, all but the last.
    pub fn take_whole(
        &mut self,
        proposal: &mut Proposal,
        first_row: usize,
        domains: &Domains,
    ) -> usize {
        let (spec, extent) = (self.spec, proposal.extent);
        let totals =
            spec.totals().filter(|total| spec.rows_of(total.3) == extent.axis).collect_vec();
        let is_free = |column: &Column| {
            let range = domains[spec.measure(column.var)];
            let is_within = match spec.is_word(column.var) {
                true => {
                    column.words.iter().all(|word| range.contains(word.len() as i128))
                        && column.numbers.iter().all(|&at| column.pool.range.contains(at))
                }
                false => column.numbers.iter().all(|&value| range.contains(value)),
            };
            spec.vars[column.var].axis == extent.axis && is_within
        };
        let is_bound = proposal.needs_solver
            || !proposal.named.is_empty()
            || totals.iter().any(|total| total.3 != extent.axis)
            || !proposal.columns.iter().all(is_free)
            || !proposal.live.iter().all(|rule| holds_throughout(&proposal.columns, &rule.holds));
        // Only repeats and orders can be mended row by row.
        let is_tracked = |fact: &&Fact| fact.form.is_distinct || fact.form.direction != 0;
        let holds = |fact: &Fact| {
            let table = self.table(fact, &mut proposal.columns, domains);
            let claim = if fact.form.direction == 0 { &Distinct } else { &*fact.claim };
            totals.is_empty()
                && spec.path(fact.home, fact.axis).len()
                    == 1 + usize::from(extent.columns.is_some())
                && table.is_some_and(|table| claim.check(&table).is_ok())
        };
        let count = extent.count - usize::from(!totals.is_empty());
        if is_bound || count == 0 || !spec.early_facts(extent.axis).filter(is_tracked).all(holds) {
            return 0;
        }
        self.write_all(proposal, first_row);
        let mut running = self.solver.running.clone();
        for (var, fold, operand, _) in totals {
            let own = self.fold_rows(proposal, first_row, (fold, operand), count);
            let Some((own, running)) = own.zip(running[var].as_mut()) else { return 0 };
            running.so_far = fold.add(running.so_far, own);
            running.remaining -= count as i128;
            if !self.is_on_course((var, fold), (running.so_far, count as i128), domains) {
                return 0;
            }
        }
        self.solver.running = running;
        self.enter(extent, first_row, count - 1);
        self.allow_dead_ends(count);
        count
    }

    fn write_all(&mut self, proposal: &Proposal, first_row: usize) {
        self.enter(proposal.extent, first_row, 0);
        let (spec, document) = (self.spec, &mut self.solver.document);
        let start = document.cursor[proposal.extent.axis].row;
        for column in &proposal.columns {
            if spec.is_word(column.var) {
                (0..column.numbers.len())
                    .for_each(|at| column.write(spec, at, document, start + at));
            } else {
                document.numbers[column.var].resize(start, 0);
                document.numbers[column.var].extend_from_slice(&column.numbers);
            }
        }
    }

    /// A total of the first `count` rows, which have been written.
    fn fold_rows(
        &mut self,
        proposal: &Proposal,
        first_row: usize,
        (fold, operand): (Fold, &Expr),
        count: usize,
    ) -> Option<i128> {
        // If it reads one name alone, rows with the same value add the same.
        let reads = operand.all_references().into_iter().dedup().collect_vec();
        let is_read = |column: &&Column| reads == [Reference::Var(column.var, 0)];
        let (column, mut known) = (proposal.columns.iter().find(is_read), [None; FEW_VALUES]);
        (0..count).try_fold(fold.empty(), |total, number| {
            let value = column.map(|column| column.numbers[number]);
            let slot = &mut known[value.unwrap_or(0) as usize % FEW_VALUES];
            let part = match *slot {
                Some((same, part)) if Some(same) == value => part,
                _ => {
                    self.enter(proposal.extent, first_row, number);
                    self.solver.document.evaluate(self.spec, operand)?
                }
            };
            *slot = value.map(|value| (value, part));
            Some(fold.add(total, part))
        })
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
                    && pool.range.size() <= FEW_VALUES as i128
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
            self.write_all(proposal, first_row);
            let all = self.fold_rows(proposal, first_row, (Fold::Sum, operand), extent.count);
            let Some(mut sum) = all else { continue };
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
}

/// Whether a rule compares two of the columns and holds in every row of them, or asks for the primes that a column was given.
fn holds_throughout(columns: &[Column], holds: &Expr) -> bool {
    let column = |expr: &Expr| columns.iter().find(|column| *expr == Expr::Var(column.var));
    let rows = |a, b| Some(column(a)?.numbers.iter().zip(&column(b)?.numbers));
    match (holds.as_order(), holds.as_inequality()) {
        (Some((a, b, gap)), _) => {
            rows(a, b).is_some_and(|mut rows| rows.all(|(a, b)| a + gap <= *b))
        }
        (_, Some((a, b))) => rows(a, b).is_some_and(|mut rows| rows.all(|(a, b)| a != b)),
        _ => matches!(holds, Expr::Binary(Op::Prime, value, _) if column(value).is_some()),
    }
}
