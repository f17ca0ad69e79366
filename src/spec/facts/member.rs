//! `a in name`: each value is one of those that an earlier name took.

use super::{Breach, Claim, Fact, Form, Table};
use crate::random::Dice;
use crate::spec::generate::{Recipe, styles};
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
    let is_apart = !spec.is_within(axis, spec.path(home, spec.vars[of].axis)[0]);
    if of >= var || !spec.is_within(axis, home) || !is_apart {
        let flaw = "these values are not all read before the one that is looked for among them";
        return Err(Mistake::new(&set.span, flaw, "name an earlier array or repeat"));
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
    let member = Member { of, name: source.name.clone(), home };
    resolver.spec.facts.push(Fact::new(member, &[var], (axis, home), span));
    Ok(())
}

impl Claim for Member {
    fn form(&self) -> Form {
        Form { source: Some((self.of, self.home)), ..Form::default() }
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
        let source = if solver.is_closed(axis) { &solver.statics } else { &*domains };
        let range = source[measure(self.of)];
        solver.is_single(axis)
            || solver.narrow(&Expr::Var(measure(fact.vars[0])), range, domains)
                && solver.narrow_rows(&spec.path(self.home, axis), Interval::from(1), domains)
    }

    /// The values were drawn from those of the source.
    fn draw(&self, _: &mut Table, _: &Recipe, _: &mut Dice) {}

    fn repair(&self, table: &mut Table, dice: &mut Dice) {
        let column = table.key_mut(0);
        let pool = &column.pool;
        let strangers = column.numbers.iter_mut().filter(|one| pool.position(**one).is_none());
        for value in strangers.filter(|_| !pool.range.is_empty()) {
            *value = pool.value(styles::uniform(dice, pool.range));
        }
    }
}
