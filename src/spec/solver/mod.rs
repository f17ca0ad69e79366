//! Narrows the range of each value to what the rules still allow, given those chosen so far.
//!
//! Rows that are yet to be made count too: if none could satisfy their rules, their count must be
//! zero, and if there must be one, the values that it depends on must leave room for it.

mod narrowing;

use super::document::Document;
use super::facts::Fact;
use super::interval::Interval;
use super::mistake::Span;
use super::model::{AxisId, Expr, Fold, Kind, ROOT, Reference, Spec, VarId};
use super::pattern::MANY;

const MAX_ROUNDS: usize = 12;

/// A range for each variable, and then for the position on each axis. A word's range is `TRUE`
/// once its text is chosen.
pub type Domains = Vec<Interval>;

#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    /// Its domains describe any of its rows.
    Unopened,
    /// They describe the row that is being made.
    Open,
    Closed,
}

/// A total whose rows are being made.
#[derive(Clone, Copy)]
pub struct Running {
    pub so_far: i128,
    /// The rows still to add, the current one among them.
    pub remaining: i128,
    /// What each of those may add.
    pub each: Interval,
}

/// What lies directly on one axis.
#[derive(Default)]
struct Scope<'a> {
    rules: Vec<&'a Expr>,
    children: Vec<AxisId>,
    /// Each total of which it is the home, with the axes that the total runs over.
    totals: Vec<(VarId, Vec<AxisId>)>,
    /// The running totals, each with its fold and its operand.
    states: Vec<(VarId, Fold, &'a Expr)>,
    facts: Vec<&'a Fact>,
    uses_position: bool,
    /// The positions in a `Domains` of all that lies on it or below.
    owned: Vec<usize>,
}

pub struct Solver<'a> {
    pub spec: &'a Spec,
    pub document: Document,
    pub status: Vec<Status>,
    pub running: Vec<Option<Running>>,
    /// What is known of each variable wherever it stands.
    pub statics: Domains,
    /// On this axis and those above it, the domains describe some one row, and not every row.
    pub single_row: AxisId,
    /// It may also rule out what is valid, but what no draw could make.
    pub is_drawing: bool,
    scopes: Vec<Scope<'a>>,
}

impl<'a> Solver<'a> {
    /// It leaves out the rules and facts that `ignores`, which is given their place in the spec.
    pub fn new(spec: &'a Spec, ignores: &dyn Fn(&Span) -> bool) -> Self {
        let mut scopes: Vec<Scope> = spec.axes.iter().map(|_| Scope::default()).collect();
        for rule in spec.rules.iter().filter(|rule| !ignores(&rule.span)) {
            scopes[rule.axis].rules.push(&rule.holds);
            for reference in rule.holds.all_references() {
                if let Reference::Position(axis) = reference {
                    scopes[axis].uses_position = true;
                }
            }
        }
        for fact in spec.facts.iter().filter(|fact| !ignores(&fact.span)) {
            // A member asks for something only where it has a row.
            let is_member = fact.form.source.is_some() && !fact.form.is_graph;
            scopes[if is_member { fact.axis } else { fact.home }].facts.push(fact);
        }
        for (var, _, _, over) in spec.totals() {
            scopes[spec.vars[var].axis].totals.push((var, spec.path(spec.vars[var].axis, over)));
        }
        for (var, own) in spec.vars.iter().enumerate() {
            if let Kind::SoFar { fold, operand, .. } = &own.kind {
                scopes[own.axis].states.push((var, *fold, operand));
            }
        }
        let homes = spec.vars.iter().map(|var| var.axis).chain(0..spec.axes.len());
        for (slot, home) in homes.enumerate() {
            spec.ancestors(home).for_each(|above| scopes[above].owned.push(slot));
        }
        (1..spec.axes.len()).for_each(|axis| scopes[spec.axes[axis].parent].children.push(axis));

        let own_range = |var: VarId| match &spec.vars[var].kind {
            Kind::Char(set) => Interval::new(set[0].into(), set[set.len() - 1].into()),
            Kind::Choice(words) => Interval::new(0, words.len() as i128 - 1),
            Kind::Word { .. } => Interval::MAYBE,
            Kind::Length => {
                match spec.word_of(var).and_then(|word| Some(spec.pattern_of(word)?.lengths())) {
                    Some((least, Some(most))) => Interval::new(least as i128, most as i128),
                    other => Interval::from(other.map_or(0, |(least, _)| least as i128)),
                }
            }
            Kind::Selector => Interval::new(0, spec.branches(var).count() as i128 - 1),
            Kind::Count => Interval::from(0),
            _ => Interval::ALL,
        };
        let positions = spec.axes.iter().map(|_| Interval::from(1));
        let statics = spec.var_ids().map(own_range).chain(positions).collect();
        let mut status = vec![Status::Unopened; spec.axes.len()];
        status[ROOT] = Status::Open;
        let (document, running) = (Document::new(spec), vec![None; spec.vars.len()]);
        Self {
            spec,
            document,
            status,
            running,
            statics,
            single_row: ROOT,
            is_drawing: false,
            scopes,
        }
    }

    pub fn position_slot(&self, axis: AxisId) -> usize {
        self.spec.vars.len() + axis
    }

    /// Narrows `domains` until little more changes. Returns whether any values may be left.
    pub fn propagate(&self, domains: &mut Domains) -> bool {
        let mut before = domains.clone();
        for _ in 0..MAX_ROUNDS {
            if !self.within(ROOT, domains) {
                return false;
            }
            if before == *domains {
                break;
            }
            before.copy_from_slice(domains);
        }
        true
    }

    /// Narrows `domains` on the assumption that `axis`, and so each above it, has a row.
    pub fn assume_row(&self, axis: AxisId, domains: &mut Domains) -> bool {
        self.spec
            .path(ROOT, axis)
            .iter()
            .all(|&above| self.narrow(&self.spec.axes[above].count, Interval::from(1), domains))
    }

    /// The same, and then all that follows from it.
    pub fn allows_row(&self, axis: AxisId, domains: &mut Domains) -> bool {
        self.assume_row(axis, domains) && self.propagate(domains)
    }

    fn within(&self, axis: AxisId, domains: &mut Domains) -> bool {
        let scope = &self.scopes[axis];
        // Only a replay knows the state, so this takes it for any that some rows could leave.
        for &(var, fold, operand) in &scope.states {
            let each = self.range(operand, &self.statics).hull(Interval::point(fold.empty()));
            let rows = if fold == Fold::Sum { self.rows(&[axis], domains) } else { Interval::TRUE };
            domains[var] = domains[var].meet(each.times(rows));
        }
        scope.rules.iter().all(|holds| self.narrow(holds, Interval::TRUE, domains))
            && scope.children.iter().all(|&child| self.child(child, domains))
            && scope.facts.iter().all(|fact| fact.claim.narrow(fact, self, domains))
            && scope.totals.iter().all(|(total, path)| self.total(*total, path, domains))
    }

    /// Whether the domains are those of every row of `axis`, none of which is made yet.
    pub fn describes_all_of(&self, axis: AxisId) -> bool {
        self.status[axis] == Status::Unopened && !self.is_single(axis)
    }

    pub fn is_single(&self, axis: AxisId) -> bool {
        self.single_row != ROOT && axis != ROOT && self.spec.is_within(self.single_row, axis)
    }

    fn child(&self, axis: AxisId, domains: &mut Domains) -> bool {
        let (definition, slot) = (&self.spec.axes[axis], self.position_slot(axis));
        match self.status[axis] {
            Status::Closed => return true,
            Status::Open => return self.within(axis, domains),
            Status::Unopened => {}
        }
        let count = self.range(&definition.count, domains);
        if count.high < 1 {
            return true;
        }
        domains[slot].high = domains[slot].high.min(count.high);
        if self.scopes[axis].uses_position && count.low >= 1 && !self.is_single(axis) {
            // The first row and the last must both be possible, not just some row.
            for (position, is_last) in [(Interval::point(1), false), (count, true)] {
                let mut trial = domains.clone();
                trial[slot] = position;
                if !self.within(axis, &mut trial) {
                    return false;
                }
                if is_last && !self.narrow(&definition.count, trial[slot], domains) {
                    return false;
                }
            }
        }
        let position = domains[slot];
        if count.low >= 1 {
            let is_possible = self.within(axis, domains);
            domains[slot] = position;
            return is_possible;
        }
        let mut trial = domains.clone();
        if self.narrow(&definition.count, Interval::from(1), &mut trial)
            && self.within(axis, &mut trial)
        {
            let owned = self.scopes[axis].owned.iter().filter(|&&owned| owned != slot);
            owned.for_each(|&owned| domains[owned] = trial[owned]);
            return true;
        }
        self.narrow(&definition.count, Interval::up_to(0), domains)
    }

    /// How many rows there are at the end of `path`, in one row of the axis above it.
    pub fn rows(&self, path: &[AxisId], domains: &Domains) -> Interval {
        path.iter().fold(Interval::TRUE, |all, &axis| {
            all.times(self.range(&self.spec.axes[axis].count, domains).meet(Interval::from(0)))
        })
    }

    pub fn narrow_rows(&self, path: &[AxisId], wanted: Interval, domains: &mut Domains) -> bool {
        let count = |at: usize| &self.spec.axes[path[at]].count;
        let is_inside = |var: &VarId| self.spec.is_within(self.spec.vars[*var].axis, path[0]);
        !self.rows(path, domains).meet(wanted).is_empty()
            && (0..path.len()).all(|at| {
                let others =
                    self.rows(&path[..at], domains).times(self.rows(&path[at + 1..], domains));
                (at > 0 && count(at).vars().iter().any(is_inside))
                    || self.narrow(count(at), wanted.without_factor(others), domains)
            })
    }

    /// The values that `var` can take, which are fewer than its range if they are listed.
    pub fn choices(&self, var: VarId, domains: &Domains) -> i128 {
        let spec = self.spec;
        let is_left = |one: &&i128| domains[var].contains(**one);
        let listed = spec.listed(var).map(|set| set.iter().filter(is_left).count() as i128);
        let sources = spec.source_of(var).map(|(of, home)| spec.path(home, spec.vars[of].axis));
        let drawn = sources.map(|path| self.rows(&path, domains).high);
        let own = spec.pattern_of(var).map_or(domains[var].size(), |pattern| {
            let lengths = domains[spec.length_of(var)];
            let (short, rest) =
                (pattern.counts(lengths).take(64), (lengths.size() - 64).clamp(0, MANY));
            short.map(|one| one.1).sum::<i128>()
                + if pattern.alphabet.len() > 1 { rest * MANY } else { rest }
        });
        listed.into_iter().chain(drawn).fold(own, i128::min)
    }

    fn total(&self, var: VarId, path: &[AxisId], domains: &mut Domains) -> bool {
        let Kind::Total { fold, operand, over } = &self.spec.vars[var].kind else { return true };
        if self.status[path[0]] == Status::Closed || self.is_single(path[0]) {
            return true;
        }
        let (op, empty) = (fold.op(), Interval::point(fold.empty()));
        let repeated = |rows: Interval, each: Interval| match fold {
            _ if rows.high < 1 => empty,
            Fold::Sum => rows.times(each),
            _ if rows.low < 1 => each.hull(empty),
            _ => each,
        };
        let each = self.range(operand, domains);
        let (before, own, rows) = match self.running[var] {
            Some(Running { so_far, remaining, each: usual }) => {
                let is_current =
                    self.status[self.spec.rows_of(*over)] == Status::Open && remaining > 0;
                let others = repeated(Interval::point(remaining - i128::from(is_current)), usual);
                let rows = match is_current {
                    true if self.spec.axes[*over].is_branch => self.rows(&[*over], domains),
                    _ => Interval::point(is_current.into()),
                };
                (Interval::point(so_far).apply(op, others), repeated(rows, each), rows)
            }
            None => {
                let rows = self.rows(path, domains);
                (empty, repeated(rows, each), rows)
            }
        };
        if !self.narrow(&Expr::Var(var), before.apply(op, own), domains) {
            return false;
        }
        let (_, wanted) = domains[var].operands(op, before, own);
        if rows.high < 1 {
            return true;
        }
        let is_running = self.running[var].is_some();
        let needed = wanted.without_factor(each);
        // Any number of rows may add nothing.
        let needed = if each.contains(0) { Interval::from(needed.low) } else { needed };
        if *fold == Fold::Sum && !is_running && !self.narrow_rows(path, needed, domains) {
            return false;
        }
        let others = repeated(Interval::new(rows.low.max(1) - 1, rows.high - 1), each);
        let (_, one) = wanted.operands(op, others, each);
        // Where there may be no row at all, only the row's own values are bound by this.
        let is_own = matches!(operand, Expr::Var(value) if self.spec.vars[*value].axis == *over);
        match (rows.low >= 1, is_own && !is_running && !each.meet(one).is_empty()) {
            (false, false) => true,
            _ => self.narrow(operand, one, domains),
        }
    }
}
