//! `b not in a`: no value is one of those that another name takes.

use foldhash::HashSet;

use super::{Breach, Claim, Fact, Form, NO_LIMIT, Table, member};
use crate::random::Dice;
use crate::spec::column::Pool;
use crate::spec::mistake::{Mistake, Span};
use crate::spec::model::{AxisId, Expr, Kind, Op, Spec, VarId};
use crate::spec::resolve::{Resolved, Resolver};
use crate::spec::syntax::Node;

struct Stranger {
    of: VarId,
    name: String,
    home: AxisId,
}

pub fn declare(resolver: &mut Resolver, value: &Node, set: &Node, span: &Span) -> Resolved<()> {
    let (var, of, home) = member::names(resolver, value, set, span)?;
    let [own, other] = [var, of].map(|var| &resolver.spec.vars[var]);
    if resolver.spec.is_word(var) || own.kind != other.kind {
        let flaw = "`not in` a name is for numbers or characters of one kind";
        return Err(Mistake::new(span, flaw, "check it with a `validator`"));
    }
    let (claim, axis) = (Stranger { of, name: other.name.clone(), home }, own.axis);
    resolver.spec.facts.push(Fact::new(claim, &[var], (axis, home), span));
    Ok(())
}

impl Claim for Stranger {
    fn form(&self) -> Form {
        Form {
            source: Some((self.of, self.home)),
            avoids_source: true,
            is_late: true,
            ..Form::default()
        }
    }

    fn check(&self, table: &Table) -> Result<(), Breach> {
        let column = table.key(0);
        let shared = column.numbers.iter().position(|&one| column.pool.position(one).is_some());
        Breach::at(shared, &format!("is a value of {} too", self.name))
    }

    fn cpp(&self) -> String {
        "for (const Row &row : rows) require(!known.count(row));".into()
    }

    /// The two share the values of their ranges.
    fn implied(&self, fact: &Fact, spec: &Spec) -> Vec<Expr> {
        let (both, one) = ([fact.vars[0], self.of], Expr::Const(1));
        let needed = |var: VarId| {
            let rows = spec.row_count(self.home, spec.vars[var].axis).unwrap_or(one.clone());
            let is_branch = spec.axes[spec.vars[var].axis].is_branch;
            rows.with(
                Op::Min,
                Expr::Const(if is_branch {
                    0
                } else if spec.is_distinct(var) {
                    NO_LIMIT
                } else {
                    1
                }),
            )
        };
        let end = |is_upper, op| {
            Some(
                spec.bound(both[0], self.home, is_upper)?
                    .with(op, spec.bound(both[1], self.home, is_upper)?),
            )
        };
        let room = end(true, Op::Max)
            .zip(end(false, Op::Min))
            .map(|(high, low)| high.with(Op::Sub, low).with(Op::Add, one.clone()));
        let room = room.filter(|_| spec.vars[self.of].kind == Kind::Integer);
        Vec::from_iter(
            room.map(|room| needed(both[0]).with(Op::Add, needed(both[1])).at_most(room)),
        )
    }

    /// A shared value moves up to the next that is free, or else down.
    fn repair(&self, table: &mut Table, _: &mut Dice) {
        let (spec, rows) = (table.spec, Vec::from_iter(table.sorted_rows()));
        let column = table.key_mut(0);
        let (all, is_distinct) =
            (Pool::whole(spec, column.var, column.drawn_from), spec.is_distinct(column.var));
        let mut own = HashSet::from_iter(column.numbers.iter().copied().filter(|_| is_distinct));
        for (step, mut at) in [(1, all.range.low), (-1, all.range.high)] {
            for turn in 0..rows.len() {
                let value =
                    &mut column.numbers[rows[if step > 0 { turn } else { rows.len() - 1 - turn }]];
                if column.pool.position(*value).is_none() {
                    continue;
                }
                at = step * (step * at).max(step * all.position(*value).unwrap_or(at));
                let is_taken =
                    |one: i128| column.pool.position(one).is_some() || own.contains(&one);
                while all.range.contains(at) && is_taken(all.value(at)) {
                    at += step;
                }
                if all.range.contains(at) {
                    *value = all.value(at);
                    own.extend(is_distinct.then_some(*value));
                }
            }
        }
    }
}
