//! `distinct(a)`, `distinct(x, y)` and `permutation(p)`: no row repeats.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::HashSet;
use foldhash::quality::FixedState;
use itertools::Itertools;

use super::{Breach, Claim, Fact, Form, Table};
use crate::random::Dice;
use crate::spec::column::Column;
use crate::spec::generate::{styles, words};
use crate::spec::interval::Interval;
use crate::spec::mistake::Mistake;
use crate::spec::model::{Expr, Fold, Kind, Op, ROOT, Spec, VarId};
use crate::spec::pattern::MANY;
use crate::spec::resolve::{Call, Resolved, Resolver, Typed};
use crate::spec::solver::{Domains, Solver};

/// How often a repeated row is drawn again.
const TRIES: usize = 12;

pub struct Distinct;

pub fn declare(resolver: &mut Resolver, call: &Call) -> Resolved<()> {
    let Call { vars, span, .. } = call;
    if let (&[var], true) = (&vars[..], call.is_across) {
        bound_lengths(resolver, call, var)?;
    }
    if vars.len() == 1 || vars.iter().any(|&var| resolver.spec.vars[var].axis != ROOT) {
        return resolver.add_fact(Distinct, call);
    }
    // Single values have no rows, so it is they that must differ.
    for [&one, &other] in vars.iter().array_combinations() {
        let [one, other] = [one, other].map(|var| resolver.value(var, Vec::new()));
        let differ = resolver.compare("!=", other, one, span)?;
        resolver.add_rule(differ, span, false)?;
    }
    Ok(())
}

/// The arrays of all the rows can hold no more integers than there are.
fn bound_lengths(resolver: &mut Resolver, call: &Call, var: VarId) -> Resolved<()> {
    let ((axis, home), spec) = (resolver.axes_of(call)?, &resolver.spec);
    let (count, ends) = (
        spec.axes[axis].count.clone(),
        [false, true].map(|is_upper| spec.bound(var, home, is_upper)),
    );
    let varies = !spec.axes[axis].is_branch && !spec.is_fixed_in(home, &count);
    if let ([Some(low), Some(high)], Kind::Integer, true) = (ends, &spec.vars[var].kind, varies)
        && let Typed::Number(total, _) = resolver.total(Fold::Sum, call.span, |_| Ok((count, 0)))?
    {
        let room =
            high.with(Op::Sub, low).with(Op::Add, Expr::Const(1)).with(Op::Max, Expr::Const(0));
        resolver.add_rule(total.at_most(room), call.span, true)?;
    }
    Ok(())
}

/// A permutation is of 1 to n, or starts at the lower bound that its values are given.
pub fn declare_permutation(resolver: &mut Resolver, call: &Call) -> Resolved<()> {
    call.expect(1, "(a), with one name")?;
    let ((axis, home), span) = (resolver.axes_of(call)?, call.span);
    let Typed::Number(value, 0) = resolver.value(call.vars[0], Vec::new()) else {
        return call.refuse("a permutation is of integers", "write distinct(a) for other values");
    };
    let first = resolver.spec.bound(call.vars[0], home, false).unwrap_or(Expr::Const(1));
    let unknown = || Mistake::new(span, "a permutation needs a known length", "lay it out as p[n]");
    let count = resolver.spec.row_count(home, axis).ok_or_else(unknown)?;
    resolver.add_rule(first.clone().at_most(value.clone()), span, false)?;
    let last = count.with(Op::Add, first.with(Op::Sub, Expr::Const(1)));
    resolver.add_rule(value.at_most(last), span, false)?;
    resolver.add_fact(Distinct, call)
}

impl Claim for Distinct {
    fn form(&self) -> Form {
        Form { is_distinct: true, ..Form::default() }
    }

    fn check(&self, table: &Table) -> Result<(), Breach> {
        let Column { var, numbers: first, words, .. } = table.key(0);
        // A column with no source lists each of its own words once.
        if words.len() == first.len() && !has_source(table.spec, *var) {
            return Ok(());
        }
        let is_repeat =
            |&(a, b): &(usize, usize)| first[a] == first[b] && table.compare(a, b).is_eq();
        let repeats = table.sorted_rows().tuple_windows().filter(is_repeat);
        Breach::at(repeats.map(|(_, later)| later).min(), "is a repeat")
    }

    fn cpp(&self) -> String {
        "std::sort(rows.begin(), rows.end());
    require(std::adjacent_find(rows.begin(), rows.end()) == rows.end());"
            .into()
    }

    /// Distinct values add up to at least what the least that are allowed do.
    fn implied(&self, fact: &Fact, spec: &Spec) -> Vec<Expr> {
        let least_sum = || {
            let [var] = fact.vars[..] else { return None };
            let total = spec.sum_of(var).filter(|&total| spec.vars[total].axis == fact.home)?;
            let rows = fact.row_count(spec)?;
            let steps = rows.clone().with(Op::Mul, rows.clone().with(Op::Sub, Expr::Const(1)));
            let floor = rows.with(Op::Mul, spec.bound(var, fact.home, false)?);
            Some(floor.with(Op::Add, steps.with(Op::Div, Expr::Const(2))).at_most(Expr::Var(total)))
        };
        Vec::from_iter(least_sum())
    }

    /// There can be no more rows than there are values to choose from.
    fn narrow(&self, fact: &Fact, solver: &Solver, domains: &mut Domains) -> bool {
        let path = solver.spec.path(fact.home, fact.axis);
        if !solver.describes_all_of(path[0]) || solver.rows(&path, domains).high < 1 {
            return true;
        }
        let choices = fact.vars.iter().map(|&var| Interval::point(solver.choices(var, domains)));
        let mut room = choices.fold(Interval::TRUE, Interval::times).high;
        if let [a, b] = fact.vars[..] {
            room = pairs(solver.spec, (a, b), domains).fold(room, i128::min);
        }
        room = words_within_sum(solver.spec, fact, domains).map_or(room, |words| words.min(room));
        solver.narrow_rows(&path, Interval::new(0, room), domains)
    }

    fn repair(&self, table: &mut Table, dice: &mut Dice) {
        let spec = table.spec;
        if table.keys.len() == 1 {
            return separate(spec, table.key_mut(0), dice);
        }
        let mut seen = HashSet::with_capacity_and_hasher(table.len(), Default::default());
        for row in 0..table.len() {
            for _ in 0..TRIES {
                if seen.insert(hash_of(table.row(row))) {
                    break;
                }
                let column = table.key_mut(dice.below(table.keys.len()));
                let at = styles::uniform(dice, column.room_for(2));
                column.numbers[row] = column.pool.value(at);
            }
        }
    }
}

/// Stands for a row among those that have been drawn. A collision only costs a draw.
pub fn hash_of(row: impl IntoIterator<Item = impl Hash>) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    row.into_iter().for_each(|value| value.hash(&mut hasher));
    hasher.finish()
}

/// How many different words fit in a bound on their total length, if there is one.
fn words_within_sum(spec: &Spec, fact: &Fact, domains: &Domains) -> Option<i128> {
    let [word] = fact.vars[..] else { return None };
    let (pattern, length) = (spec.pattern_of(word)?, spec.length_of(word));
    let total = spec.sum_of(length).filter(|&total| spec.vars[total].axis == fact.home)?;
    let (mut words, mut left) = (0, Some(domains[total].high).filter(|&most| most < MANY)?);
    for (length, count) in pattern.counts(domains[length]) {
        if length > left {
            break;
        }
        let taken = left.checked_div(length).map_or(count, |fitting| fitting.min(count));
        (words, left) = (words + taken, left - taken * length);
    }
    Some(words)
}

/// How many pairs there are, for each rule that orders the two or keeps them apart.
fn pairs(spec: &Spec, (a, b): (VarId, VarId), domains: &Domains) -> impl Iterator<Item = i128> {
    let size = domains[a].hull(domains[b]).size().min(1 << 60);
    let is_pair = move |x: &Expr, y: &Expr| {
        [(a, b), (b, a)].iter().any(|&(a, b)| (x, y) == (&Expr::Var(a), &Expr::Var(b)))
    };
    spec.rules.iter().filter_map(move |rule| match rule.holds.as_order() {
        Some((low, high, gap)) => is_pair(low, high).then(|| size * (size + 1 - 2 * gap) / 2),
        None => {
            rule.holds.as_inequality().filter(|(x, y)| is_pair(x, y)).map(|_| size * (size - 1))
        }
    })
}

fn has_source(spec: &Spec, var: VarId) -> bool {
    spec.facts_with(var).any(|fact| fact.form.source.is_some())
}

/// Moves the values of a column apart as little as it can, keeping their order.
fn separate(spec: &Spec, column: &mut Column, dice: &mut Dice) {
    let (var, count) = (column.var, column.numbers.len());
    if let Some(pattern) = spec.pattern_of(var).filter(|_| !has_source(spec, var)) {
        if column.words.len() < count {
            let mut texts = (0..count).filter_map(|row| column.word(row).cloned()).collect_vec();
            words::make_distinct(dice, pattern, column.drawn_from, &mut texts);
            *column = Column::of_words(var, &texts, None, column.drawn_from);
        }
        return;
    }
    let (room, Column { numbers, pool, .. }) = (column.room_for(count), column);
    if let Some(list) = &pool.list {
        numbers.iter_mut().for_each(|one| *one = list.partition_point(|x| x < one) as i128);
    }
    styles::make_distinct(dice, numbers, room);
    pool.to_values(numbers);
}
