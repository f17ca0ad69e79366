//! Mends the rules and facts that an edit has broken. Sizes stay as the edit left them.

use itertools::Itertools;

use super::Draft;
use crate::random::Dice;
use crate::spec::column::Pool;
use crate::spec::facts::{Fact, Table};
use crate::spec::generate::{Recipe, styles};
use crate::spec::interval::Interval;
use crate::spec::model::{Expr, Fold, Kind, ROOT, Rule, VarId};

/// One repair may call for another. Values are lowered in the first half, and then raised.
const ROUNDS: usize = 4;

impl Draft<'_> {
    /// Returns whether it changed anything.
    pub(super) fn repair(&mut self, dice: &mut Dice) -> bool {
        let (spec, mut has_changed) = (self.spec(), false);
        for round in 0..ROUNDS {
            let mut repairs = 0;
            if spec.totals().any(|total| self.document.compute_total(spec, total.0, ROOT).is_none())
            {
                return false;
            }
            repairs += self.replay(dice);
            for rule in &spec.rules {
                repairs += self.mend_rule(rule, round >= ROUNDS / 2, dice);
            }
            for fact in &spec.facts {
                for row in self.document.rows(spec, ROOT, fact.home) {
                    repairs += usize::from(self.mend_fact(fact, row, dice).is_some());
                }
            }
            repairs += self.settle();
            has_changed |= repairs > 0;
            if repairs == 0 {
                break;
            }
        }
        has_changed
    }

    /// Draws what the rows of a fresh input leave out: its late facts, and its states.
    pub(in crate::spec) fn complete(&mut self, recipe: &Recipe, dice: &mut Dice) {
        let spec = self.spec();
        for fact in spec.facts.iter().filter(|fact| fact.form.is_late) {
            for row in self.document.rows(spec, ROOT, fact.home) {
                self.document.go_to(spec, fact.home, row);
                self.change_table(fact, |table| fact.claim.draw(table, recipe, dice));
            }
        }
        self.replay(dice);
    }

    /// Makes primes of the values that must be, and the like. Returns how many names that changed.
    fn settle(&mut self) -> usize {
        let (spec, analysis) = (self.spec(), &self.format.analysis);
        let vars = spec
            .rules
            .iter()
            .filter(|rule| rule.holds.is_sparse())
            .flat_map(|rule| rule.holds.vars())
            .unique();
        let vars = vars.filter(|&var| spec.is_number(var) && !analysis.is_size[var]).collect_vec();
        let mut settle = |var: VarId| {
            let (solver, axis, mut has_changed) =
                (self.format.solver(), spec.vars[var].axis, false);
            let home = spec.facts_of(var).next().map_or(ROOT, |fact| fact.home);
            for home_row in self.document.rows(spec, ROOT, home) {
                self.document.go_to(spec, home, home_row);
                let rows = self.document.rows(spec, home, axis);
                let column = &mut self.document.numbers[var];
                let mut values = rows.iter().map(|&row| column[row]).collect_vec();
                solver.settle(var, &mut values, analysis.bounds[var]);
                rows.into_iter().zip(values).for_each(|(row, value)| {
                    has_changed |= std::mem::replace(&mut column[row], value) != value
                });
            }
            has_changed
        };
        vars.into_iter().filter(|&var| settle(var)).count()
    }

    /// Moves one side of a comparison wherever it fails. Returns how often it did.
    fn mend_rule(&mut self, rule: &Rule, raises: bool, dice: &mut Dice) -> usize {
        let (spec, orders) = (self.spec(), rule.holds.as_orders());
        let mut broken = Vec::new();
        self.document.for_each(spec, ROOT, rule.axis, |row| {
            if !orders.is_empty() && row.evaluate(spec, &rule.holds) == Some(0) {
                broken.push(row.cursor[rule.axis].row);
            }
        });
        let mut mend = |row: usize| {
            self.document.go_to(spec, rule.axis, row);
            let (mut sides, is_total) =
                (Vec::new(), |side: &Expr| side.vars().iter().any(|&var| !spec.is_drawn(var)));
            for &(low, high, gap) in &orders {
                let [a, b] = [low, high].map(|side| self.document.evaluate(spec, side));
                if a? + gap > b? {
                    sides =
                        vec![(low, Interval::up_to(b? - gap)), (high, Interval::from(a? + gap))];
                }
            }
            sides.sort_by_key(|side| is_total(side.0));
            if raises {
                sides.reverse();
            }
            sides.into_iter().find_map(|(side, wanted)| self.force(side, wanted, dice))
        };
        broken.into_iter().filter_map(&mut mend).count()
    }

    /// Brings `side` into `wanted`, if it is a value, an element or a sum.
    fn force(&mut self, side: &Expr, wanted: Interval, dice: &mut Dice) -> Option<()> {
        let (spec, document) = (self.spec(), &mut self.document);
        let (var, row) = match side {
            Expr::Var(var) => (*var, document.row(spec, *var)),
            Expr::Element(var, at) => {
                (*var, document.element_row(spec, *var, &document.evaluate_all(spec, at)?)?)
            }
            _ => return None,
        };
        let wanted = wanted.nearest(document.numbers[var][row]);
        match &spec.vars[var].kind {
            Kind::Total { fold: Fold::Sum, operand, .. } => {
                self.force_sum(var, operand, wanted, dice)
            }
            Kind::Length | Kind::Selector | Kind::Total { .. } | Kind::SoFar { .. } => None,
            _ => (!self.format.analysis.is_size[var]).then(|| document.numbers[var][row] = wanted),
        }
    }

    /// Changes few values, so that a sum of them, or a count of some of them, is `wanted`.
    fn force_sum(
        &mut self,
        total: VarId,
        operand: &Expr,
        wanted: i128,
        dice: &mut Dice,
    ) -> Option<()> {
        let (spec, analysis, document) = (self.spec(), &self.format.analysis, &mut self.document);
        let is_free =
            |&var: &VarId| spec.is_value(var) && !spec.is_word(var) && !analysis.is_size[var];
        let var = operand.vars().into_iter().filter(is_free).max()?;
        let (range, axis) = (analysis.bounds[var], spec.vars[var].axis);
        let mut rows = Some(spec.vars[total].axis)
            .filter(|&home| spec.is_within(axis, home))
            .map(|home| document.rows(spec, home, axis))?;
        if *operand == Expr::Var(var) {
            let mut values = rows.iter().map(|&row| document.numbers[var][row]).collect_vec();
            styles::make_up_sum(dice, &mut values, range, (wanted, range.size()));
            rows.into_iter()
                .zip(values)
                .for_each(|(row, value)| document.numbers[var][row] = value);
            return Some(());
        }
        let pool = Pool::whole(spec, var, range);
        let mut others = pool.values().take(256).collect_vec();
        let mut missing = wanted - document.number(spec, total)?;
        dice.shuffle(&mut rows);
        dice.shuffle(&mut others);
        while let Some(row) = rows.pop().filter(|_| missing != 0) {
            document.go_to(spec, axis, row);
            let (old, before) = (document.numbers[var][row], document.evaluate(spec, operand)?);
            // A value that another count keeps rare would spoil that count.
            let mut gain = |value: i128| {
                document.numbers[var][row] = value;
                let mut counts = spec.totals().filter(|other| other.0 != total && other.3 == axis);
                let spoils =
                    value != old && counts.any(|other| document.evaluate(spec, other.2) != Some(0));
                Some(document.evaluate(spec, operand)? - before).filter(|_| !spoils)
            };
            let mut values = others.iter().copied();
            let found = values.find_map(|value| {
                gain(value).filter(|gain| (missing - gain).abs() < missing.abs())
            });
            missing -= found.or_else(|| gain(old))?;
        }
        Some(())
    }

    /// `None` if the fact holds in this row of its home.
    fn mend_fact(&mut self, fact: &Fact, home_row: usize, dice: &mut Dice) -> Option<()> {
        self.document.go_to(self.spec(), fact.home, home_row);
        fact.check(self.spec(), &mut self.document).err()?;
        self.change_table(fact, |table| fact.claim.repair(table, dice))
    }

    /// Lets `change` work on the rows of a fact, within the current row of its home.
    pub(super) fn change_table(
        &mut self,
        fact: &Fact,
        change: impl FnOnce(&mut Table),
    ) -> Option<()> {
        let (spec, analysis) = (self.spec(), &self.format.analysis);
        let first = *self.document.rows(spec, fact.home, fact.axis).first()?;
        let ranges = self.ranges(fact.axis, first);
        let vars =
            analysis.values(spec).filter(|&var| spec.vars[var].axis == fact.axis).collect_vec();
        let range = |var: VarId| ranges[spec.measure(var)];
        let (rows, mut columns) = fact.read((spec, &mut self.document), &vars, range);
        let given = self.document.evaluate_all(spec, &fact.form.given)?;
        change(&mut Table::new(spec, &fact.vars, &mut columns, given)?);
        for (column, (number, &row)) in columns.iter().cartesian_product(rows.iter().enumerate()) {
            column.write(spec, number, &mut self.document, row);
        }
        Some(())
    }
}
