//! `sorted(a)`, `increasing(a)` and `decreasing(a)`: the rows are in order.

use itertools::Itertools;

use super::distinct::Distinct;
use super::{Breach, Claim, Fact, Form, Table};
use crate::random::Dice;
use crate::spec::generate::{Shape, Style};
use crate::spec::model::{Expr, Op, Spec};
use crate::spec::resolve::{Call, Resolved, Resolver};
use crate::spec::solver::{Domains, Solver};

struct Order {
    is_strict: bool,
    is_descending: bool,
}

pub fn declare(resolver: &mut Resolver, call: &Call) -> Resolved<()> {
    if call.vars.iter().any(|&var| resolver.spec.is_numeral(var)) {
        let fix = "write if index(x) > 1 then x[index(x) - 1] <= x, on an array";
        return call.refuse("numbers past 36 digits would be ordered as words", fix);
    }
    let (is_strict, is_descending) = (call.name != "sorted", call.name == "decreasing");
    resolver.add_fact(Order { is_strict, is_descending }, call)
}

impl Claim for Order {
    fn form(&self) -> Form {
        let direction = if self.is_descending { -1 } else { 1 };
        Form { is_distinct: self.is_strict, direction, ..Form::default() }
    }

    fn check(&self, table: &Table) -> Result<(), Breach> {
        let is_wrong = |&row: &usize| match table.compare(row - 1, row) {
            tie if tie.is_eq() => self.is_strict,
            order => order.is_lt() == self.is_descending,
        };
        Breach::at((1..table.len()).find(is_wrong), "is out of order")
    }

    fn cpp(&self) -> String {
        let Self { is_strict, is_descending } = self;
        format!(
            "for (size_t i = 1; i < rows.size(); i++)
        require(rows[i - 1] == rows[i] ? !{is_strict} : (rows[i - 1] < rows[i]) != {is_descending});"
        )
    }

    /// A bound on the first value or on the last, as in a[n] == L, bounds them all.
    fn implied(&self, fact: &Fact, spec: &Spec) -> Vec<Expr> {
        let (var, mut implied) = (fact.vars[0], Vec::new());
        let ends = [Expr::Const(1), spec.axes[fact.axis].count.clone()];
        let [mut least, mut greatest] = ends.map(|index| Expr::Element(var, vec![index]));
        if self.is_descending {
            (least, greatest) = (greatest, least);
        }
        let rules = spec.rules.iter().filter(|rule| rule.axis == fact.home);
        for (low, high, gap) in rules.flat_map(|rule| rule.holds.as_orders()) {
            let [low, high] = match (*low == greatest, *high == least) {
                (true, false) => [Expr::Var(var), high.clone()],
                (false, true) => [low.clone(), Expr::Var(var)],
                _ => continue,
            };
            implied.push(low.at_most(high.with(Op::Sub, Expr::Const(gap))));
        }
        implied.extend(Distinct.implied(fact, spec).into_iter().filter(|_| self.is_strict));
        implied
    }

    fn narrow(&self, fact: &Fact, solver: &Solver, domains: &mut Domains) -> bool {
        !self.is_strict || Distinct.narrow(fact, solver, domains)
    }

    /// Whole rows move, but for any column that has an order of its own.
    fn repair(&self, table: &mut Table, dice: &mut Dice) {
        if self.is_strict {
            Distinct.repair(table, dice);
        }
        let mut order = table.sorted_rows().collect_vec();
        if self.is_descending {
            order.reverse();
        }
        for (at, column) in table.columns.iter_mut().enumerate() {
            if !table.spec.is_ordered(column.var) || table.keys.contains(&at) {
                column.numbers = order.iter().map(|&row| column.numbers[row]).collect();
            }
        }
    }

    fn shapes(&self) -> Vec<Shape> {
        vec![Shape::styled("even-steps", 1, Style::Progression)]
    }
}
