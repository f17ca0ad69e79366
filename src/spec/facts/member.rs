//! `a in name`: each value is one of those that another name takes.

use super::{Breach, Claim, Fact, Form, Table};
use crate::random::Dice;
use crate::spec::column::Column;
use crate::spec::generate::{Recipe, graphs, styles};
use crate::spec::interval::Interval;
use crate::spec::mistake::{Mistake, Span};
use crate::spec::model::{AxisId, Expr, Kind, VarId};
use crate::spec::resolve::{Resolved, Resolver};
use crate::spec::solver::{Domains, Solver};
use crate::spec::syntax::Node;

struct Member {
    of: VarId,
    name: String,
    home: AxisId,
    /// Some of the source is read after it.
    is_late: bool,
}

/// The two names, and the axis in each row of which the second has its values.
pub fn names(
    resolver: &mut Resolver,
    value: &Node,
    set: &Node,
    span: &Span,
) -> Resolved<(VarId, VarId, AxisId)> {
    let (var, of, spec) = (resolver.var(value)?, resolver.var(set)?, &resolver.spec);
    let (axis, home) = (spec.vars[var].axis, resolver.home_of(of, &set.span)?);
    if of == var || !spec.is_within(axis, home) {
        let flaw = "these values do not stand beside the one that is looked for among them";
        return Err(Mistake::new(&set.span, flaw, "name another array or repeat of the same test"));
    }
    let [one, other] = [var, of].map(|var| resolver.value(var, Vec::new()));
    resolver.compare("==", one, other, span).map(|_| (var, of, home))
}

pub fn declare(resolver: &mut Resolver, value: &Node, set: &Node, span: &Span) -> Resolved<()> {
    let (var, of, home) = names(resolver, value, set, span)?;
    let axis = resolver.spec.vars[var].axis;
    let [own, source] = [var, of].map(|var| &resolver.spec.vars[var]);
    let is_text = |kind: &Kind| matches!(kind, Kind::Word { .. });
    let are_alike = matches!((&own.kind, &source.kind), (Kind::Char(_), Kind::Char(_)))
        || is_text(&own.kind) && is_text(&source.kind);
    if own.kind != source.kind && !are_alike {
        let fix = "leave the kind of the first to this rule";
        return Err(Mistake::new(span, "these are values of different kinds", fix));
    }
    let is_late =
        of > var || resolver.spec.is_within(axis, resolver.spec.path(home, source.axis)[0]);
    let member = Member { of, name: source.name.clone(), home, is_late };
    resolver.spec.facts.push(Fact::new(member, &[var], (axis, home), span));
    Ok(())
}

impl Claim for Member {
    fn form(&self) -> Form {
        Form { source: Some((self.of, self.home)), is_late: self.is_late, ..Form::default() }
    }

    fn check(&self, table: &Table) -> Result<(), Breach> {
        let column = table.key(0);
        let stranger = column.numbers.iter().position(|&one| column.pool.position(one).is_none());
        Breach::at(stranger, &format!("is no value of {}", self.name))
    }

    fn cpp(&self) -> String {
        "for (const Row &row : rows) require(known.count(row));".into()
    }

    /// It lies in the range of its source, which must have a value.
    fn narrow(&self, fact: &Fact, solver: &Solver, domains: &mut Domains) -> bool {
        let (spec, axis) = (solver.spec, solver.spec.vars[self.of].axis);
        let measure = |var| spec.measure(var);
        let source =
            if self.is_late || solver.is_closed(axis) { &solver.statics } else { &*domains };
        let range = source[measure(self.of)];
        solver.is_single(axis)
            || solver.narrow(&Expr::Var(measure(fact.vars[0])), range, domains)
                && (self.is_late
                    || solver.narrow_rows(&spec.path(self.home, axis), Interval::from(1), domains))
    }

    /// An earlier source has given the values already. Otherwise each row points to one of the
    /// source's, as a parent in a tree or a cycle, in a permutation, or in any style.
    fn draw(&self, table: &mut Table, _: &Recipe, dice: &mut Dice) {
        let (spec, Column { var, pool, .. }, count) = (table.spec, table.key(0), table.len());
        if !self.is_late || pool.range.is_empty() {
            return;
        }
        let beside = table.columns.iter().find(|column| column.var == self.of);
        let all = || pool.values().collect();
        let sources = beside.map_or_else(all, |column| column.numbers.clone());
        let mut targets = Vec::from_iter(0..count);
        match if spec.is_distinct(*var) { 0 } else { dice.below(3) } {
            0 => dice.shuffle(&mut targets),
            1 => {
                let style = dice.pick(graphs::USUAL);
                (1..count).for_each(|row| targets[row] = graphs::parent(dice, style, row, count));
                targets[0] = dice.pick(&[0, count / 2, count - 1]);
            }
            _ => {
                let (style, rows) =
                    (dice.pick(styles::USUAL), Interval::new(0, sources.len() as i128 - 1));
                let drawn = styles::plain(dice, style, rows, count);
                targets = drawn.into_iter().map(|row| row as usize).collect();
            }
        }
        // A rule on the two may well keep a row from naming itself.
        let is_tied = spec
            .rules
            .iter()
            .any(|rule| [*var, self.of].iter().all(|one| rule.holds.vars().contains(one)));
        for row in (0..count).filter(|_| is_tied) {
            if targets[row] == row {
                targets.swap(row, (row + 1) % count);
            }
            targets[row] += usize::from(targets[row] == row);
        }
        table.key_mut(0).numbers =
            targets.into_iter().map(|row| sources[row % sources.len()]).collect();
    }

    fn repair(&self, table: &mut Table, dice: &mut Dice) {
        let column = table.key_mut(0);
        let pool = &column.pool;
        let strangers = column.numbers.iter_mut().filter(|one| pool.position(**one).is_none());
        for value in strangers.filter(|_| !pool.range.is_empty()) {
            *value = pool.any(dice);
        }
    }
}
