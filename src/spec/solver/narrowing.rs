//! The range of an expression, and narrowing the values in it to give a wanted one.

use itertools::Itertools;

use super::{Domains, Solver, Status};
use crate::spec::interval::Interval;
use crate::spec::model::{AxisId, Expr, Measure, Op, Reference, VarId};

impl Solver<'_> {
    /// The range of an element, or `None` if it is the one that is being made.
    fn element(&self, var: VarId, indices: &[Expr], domains: &Domains) -> Option<Interval> {
        let (spec, axis) = (self.spec, self.spec.vars[var].axis);
        let unknown = Some(self.statics[var]);
        let Some(numbers) = indices
            .iter()
            .map(|index| self.range(index, domains).value())
            .collect::<Option<Vec<_>>>()
        else {
            return unknown;
        };
        let axes = spec.innermost(axis, indices.len());
        for (&number, &axis) in numbers.iter().zip(&axes) {
            let current = self.document.cursor[axis].position as i128 + 1;
            match self.status[axis] {
                Status::Unopened => return unknown,
                Status::Open if number > current => return unknown,
                Status::Open if number == current => continue,
                _ => {}
            }
            let value = self
                .document
                .element_row(spec, var, &numbers)
                .and_then(|row| self.document.numbers[var].get(row));
            return Some(value.map_or(Interval::EMPTY, |&value| Interval::point(value)));
        }
        None
    }

    pub fn range(&self, expr: &Expr, domains: &Domains) -> Interval {
        match expr {
            Expr::Const(value) => Interval::point(*value),
            Expr::Var(var) => domains[*var],
            Expr::Column { .. } => Interval::ALL,
            Expr::Position(axis) => domains[self.position_slot(*axis)],
            Expr::Element(var, indices) => {
                self.element(*var, indices, domains).unwrap_or(domains[*var])
            }
            Expr::Binary(Op::Mul, a, b) if a == b => {
                self.range(a, domains).apply(Op::Pow, Interval::point(2))
            }
            Expr::Binary(op, a, b) => match (self.range(a, domains), self.range(b, domains)) {
                (a, b) if a.is_empty() || b.is_empty() => Interval::EMPTY,
                (a, b) => a.apply(*op, b),
            },
            Expr::If(parts) => match self.range(&parts[0], domains) {
                Interval::TRUE => self.range(&parts[1], domains),
                Interval::FALSE => self.range(&parts[2], domains),
                empty if empty.is_empty() => empty,
                _ => match [1, 2].map(|at| self.range(&parts[at], domains)) {
                    [one, other] | [other, one] if other.is_empty() => one,
                    [one, other] => one.hull(other),
                },
            },
            Expr::InSet(value, set) => {
                let range = self.range(value, domains);
                let inside = (set.partition_point(|&one| one <= range.high) as i128
                    - set.partition_point(|&one| one < range.low) as i128)
                    .max(0);
                Interval::new((inside > 0 && inside == range.size()).into(), (inside > 0).into())
            }
            Expr::OfWord(measure, _) => {
                let is_known = |reference| match reference {
                    Reference::Var(var, 0) => {
                        domains[var].value().is_some() && self.is_current(self.spec.vars[var].axis)
                    }
                    Reference::Var(var, _) => self.is_closed(self.spec.vars[var].axis),
                    Reference::Position(axis) => self.status[axis] == Status::Open,
                };
                let mut all_known = true;
                expr.references(&mut |reference| {
                    all_known &= is_known(reference) && self.is_stored(reference, domains)
                });
                match measure {
                    _ if all_known => self
                        .document
                        .evaluate(self.spec, expr)
                        .map_or(Interval::EMPTY, Interval::point),
                    Measure::Length | Measure::Count(_) => Interval::from(0),
                    Measure::CharAt(_) => Interval::new(b' '.into(), b'~'.into()),
                    Measure::Matches(_) => Interval::MAYBE,
                    Measure::Compare(_) => Interval::new(-1, 1),
                }
            }
        }
    }

    /// Whether every row of `axis` that can be read from here has been made.
    pub fn is_closed(&self, axis: AxisId) -> bool {
        self.spec.ancestors(axis).any(|above| self.status[above] == Status::Closed)
    }

    fn is_current(&self, axis: AxisId) -> bool {
        self.status[self.spec.rows_of(axis)] == Status::Open
    }

    /// A range can close to one value before that value is written to the document.
    fn is_stored(&self, reference: Reference, domains: &Domains) -> bool {
        match reference {
            Reference::Var(var, 0) if !self.spec.is_word(var) => {
                self.document.number(self.spec, var) == domains[var].value()
            }
            _ => true,
        }
    }

    /// Narrows the values in `expr` so that it can lie in `wanted`. Returns whether it can.
    pub fn narrow(&self, expr: &Expr, wanted: Interval, domains: &mut Domains) -> bool {
        let mut restrict = |slot: usize| {
            domains[slot] = domains[slot].meet(wanted);
            !domains[slot].is_empty()
        };
        match expr {
            Expr::Var(var) => return restrict(*var),
            Expr::Position(axis) => return restrict(self.position_slot(*axis)),
            Expr::If(parts) if parts[1..] == [Expr::Const(0), Expr::Const(1)] => {
                let opposite = Interval::TRUE.minus(wanted.meet(Interval::MAYBE));
                return !opposite.is_empty() && self.narrow(&parts[0], opposite, domains);
            }
            _ => {}
        }
        let range = self.range(expr, domains);
        let wanted = wanted.meet(range);
        match expr {
            _ if wanted.is_empty() => false,
            Expr::Element(var, indices) => {
                let axes = self.spec.innermost(self.spec.vars[*var].axis, indices.len());
                indices.iter().zip(&axes).all(|(index, &axis)| {
                    let count = &self.spec.axes[axis].count;
                    self.narrow(index, Interval::new(1, self.range(count, domains).high), domains)
                        && (axis != axes[0]
                            || self.narrow(
                                count,
                                Interval::from(self.range(index, domains).low),
                                domains,
                            ))
                }) && (self.element(*var, indices, domains).is_some()
                    || self.narrow(&Expr::Var(*var), wanted, domains))
            }
            _ if wanted == range => true,
            Expr::Binary(op, a, b) => {
                let (left, right) =
                    wanted.operands(*op, self.range(a, domains), self.range(b, domains));
                self.narrow(a, left, domains) && self.narrow(b, right, domains)
            }
            Expr::If(parts) => self.narrow_choice(parts, wanted, domains),
            Expr::InSet(value, set) => {
                let own = self.range(value, domains);
                let is_allowed =
                    |one: &i128| set.binary_search(one).is_ok() == (wanted == Interval::TRUE);
                let ends = if wanted == Interval::TRUE {
                    [
                        set.iter().copied().find(|&one| one >= own.low),
                        set.iter().copied().rfind(|&one| one <= own.high),
                    ]
                } else {
                    [(own.low..=own.high).find(is_allowed), (own.low..=own.high).rfind(is_allowed)]
                };
                matches!(ends, [Some(low), Some(high)] if self.narrow(value, Interval::new(low, high), domains))
            }
            _ => true,
        }
    }

    /// Tries both ways that a condition can go, and keeps what either leaves.
    fn narrow_choice(
        &self,
        [condition, then, otherwise]: &[Expr; 3],
        wanted: Interval,
        domains: &mut Domains,
    ) -> bool {
        let truth = self.range(condition, domains);
        let is_possible = |branch: &Expr, value| {
            truth.contains(value) && !self.range(branch, domains).meet(wanted).is_empty()
        };
        let take = |branch: &Expr, value, domains: &mut Domains| {
            self.narrow(condition, Interval::point(value), domains)
                && self.narrow(branch, wanted, domains)
        };
        match (is_possible(then, 1), is_possible(otherwise, 0)) {
            (false, false) => false,
            (true, false) => take(then, 1, domains),
            (false, true) => take(otherwise, 0, domains),
            (true, true) => {
                let mut other = domains.clone();
                match (take(then, 1, domains), take(otherwise, 0, &mut other)) {
                    (true, true) => domains
                        .iter_mut()
                        .zip(other)
                        .for_each(|(own, other)| *own = own.hull(other)),
                    (false, true) => *domains = other,
                    (is_possible, false) => return is_possible,
                }
                true
            }
        }
    }

    /// Moves each value of `var` to a near one in `range` that is prime or has enough ones, if a rule on
    /// it alone asks for that. They keep their order, and stay distinct if they must be.
    pub fn settle(&self, var: VarId, values: &mut [i128], range: Interval) {
        let is_own = |holds: &&Expr| {
            holds.is_sparse()
                && holds.all_references().iter().all(|&one| one == Reference::Var(var, 0))
        };
        let rules = self.spec.rules.iter().map(|rule| &rule.holds).filter(is_own).collect_vec();
        if rules.is_empty() {
            return;
        }
        let mut domains = self.statics.clone();
        let mut left = |part: Interval| {
            domains[var] = part.meet(range);
            let has_any = !domains[var].is_empty()
                && rules.iter().all(|holds| self.narrow(holds, Interval::TRUE, &mut domains));
            has_any.then(|| domains[var])
        };
        let (gap, mut known) = (i128::from(self.spec.is_distinct(var)), (None, 0));
        let order = (0..values.len()).sorted_by_key(|&at| values[at]).collect_vec();
        let mut least = range.low;
        for &at in &order {
            if known.0 != Some(values[at]) || gap > 0 {
                let below = left(Interval::new(least, values[at])).map(|part| part.high);
                let above = || Some(left(Interval::from(least.max(values[at])))?.low);
                known = (Some(values[at]), below.or_else(above).unwrap_or(range.high + 1));
            }
            (values[at], least) = (known.1, if gap > 0 { known.1 + 1 } else { range.low });
        }
        // Those that found no room above push the others down.
        let mut most = range.high;
        for &at in order.iter().rev() {
            if values[at] <= most {
                break;
            }
            values[at] = left(Interval::up_to(most)).map_or(range.low, |part| part.high);
            most = values[at] - gap;
        }
    }
}
