//! Goes through the rows in order, and changes each one that the state so far does not allow.

use itertools::Itertools;
use smallvec::SmallVec;

use super::Draft;
use crate::random::Dice;
use crate::spec::column::Pool;
use crate::spec::document::{Document, Place, put};
use crate::spec::generate::words;
use crate::spec::interval::Interval;
use crate::spec::model::{AxisId, Expr, INFINITY, Kind, ROOT, Rule, Spec, VarId};
use crate::spec::solver::Domains;
use crate::spec::state::State;

/// A name with no more values than this says what kind of operation a row is.
const MAX_KINDS: i128 = 16;
/// How often another kind is tried, an earlier key, and a smaller amount.
const TRIES: [usize; 3] = [16, 64, 64];

/// Some names of one row.
type Names = SmallVec<[VarId; 2]>;

struct Replay<'a> {
    spec: &'a Spec,
    axis: AxisId,
    rules: Vec<&'a Rule>,
    states: Vec<State<'a>>,
    /// The names that the rules depend on, by what they stand for.
    keys: Vec<VarId>,
    kinds: Vec<VarId>,
    amounts: Vec<VarId>,
    ranges: Domains,
    /// The rows whose keys may still be of use, with the names that hold them there.
    earlier: Vec<(usize, Names)>,
    /// For each kind of row, whether an earlier key mended the last one, as it does a removal.
    takes_earlier: [bool; MAX_KINDS as usize],
}

impl Draft<'_> {
    /// Returns how many rows it changed.
    pub(super) fn replay(&mut self, dice: &mut Dice) -> usize {
        let (spec, mut changed) = (self.spec(), 0);
        let totals =
            spec.var_ids().filter(|&var| matches!(spec.vars[var].kind, Kind::SoFar { .. }));
        for axis in totals.map(|var| spec.vars[var].axis).unique() {
            let home = spec.axes[axis].parent;
            for home_row in self.document.rows(spec, ROOT, home) {
                self.document.go_to(spec, home, home_row);
                let rows = self.document.span(spec, axis);
                if rows.is_empty() {
                    continue;
                }
                let ranges = self.ranges(axis, rows.start);
                let mut replay = Replay::new(self, axis, ranges);
                for (position, row) in rows.enumerate() {
                    self.document.enter(spec, axis, Place { row, position });
                    changed += usize::from(replay.step(&mut self.document, dice));
                }
            }
        }
        changed
    }
}

impl<'a> Replay<'a> {
    fn new(draft: &Draft<'a>, axis: AxisId, ranges: Domains) -> Self {
        let spec = draft.spec();
        // A rule between two values of a row must hold too, since a later repair would change the state.
        let is_tie = |rule: &Rule| {
            let own = rule
                .holds
                .vars()
                .into_iter()
                .filter(|&var| spec.rows_of(spec.vars[var].axis) == axis);
            own.unique().count() > 1
                && rule.holds.vars().iter().all(|&var| !spec.vars[var].kind.is_computed())
        };
        let is_own = |rule: &&Rule| {
            spec.rows_of(rule.axis) == axis && (spec.reads_state(&rule.holds) || is_tie(rule))
        };
        let rules = spec.rules.iter().filter(is_own).collect_vec();
        let mut read = rules.iter().flat_map(|rule| rule.holds.vars()).collect_vec();
        let (states, mut all_keys) = (State::all(spec, spec.vars_on(axis)), Vec::new());
        for var in spec.vars_on(axis) {
            if let Kind::SoFar { operand, keys, .. } = &spec.vars[var].kind {
                read.extend(operand.vars());
                let is_own =
                    |&key: &VarId| spec.is_value(key) && spec.rows_of(spec.vars[key].axis) == axis;
                all_keys.extend(keys.iter().flat_map(Expr::vars).filter(is_own));
            }
        }
        let is_free = |var: &VarId| {
            let is_selector = spec.vars[*var].kind == Kind::Selector;
            let is_read = read.contains(var) && spec.is_value(*var) && !all_keys.contains(var);
            is_selector || is_read && !draft.format.analysis.is_size[*var]
        };
        let free = spec.members(axis).into_iter().filter(is_free);
        let (kinds, amounts) =
            free.partition(|&var| Pool::whole(spec, var, ranges[var]).range.size() <= MAX_KINDS);
        let keys = all_keys.into_iter().unique().collect();
        let (earlier, takes_earlier) = Default::default();
        Self { spec, axis, rules, states, keys, kinds, amounts, ranges, earlier, takes_earlier }
    }

    /// Takes the current row. Returns whether it had to change.
    fn step(&mut self, document: &mut Document, dice: &mut Dice) -> bool {
        let (spec, was_allowed) = (self.spec, self.holds(document));
        for _ in (0..TRIES[0]).take_while(|_| !was_allowed) {
            let is_mended = self.try_keys(document, dice) || self.try_amounts(document, dice);
            if is_mended || self.kinds.is_empty() {
                break;
            }
            if self.change_kind(document, dice).is_some() && self.holds(document) {
                break;
            }
        }
        self.states.iter_mut().for_each(|state| state.commit(spec, document));
        // A row that took its keys from an earlier one brings none of its own.
        if was_allowed || !self.takes_earlier[self.kind(document)] {
            let keys = in_row(spec, document, &self.keys);
            self.earlier
                .extend((!keys.is_empty()).then_some((document.cursor[self.axis].row, keys)));
        }
        !was_allowed
    }

    fn holds(&mut self, document: &mut Document) -> bool {
        let spec = self.spec;
        self.states.iter_mut().all(|state| state.write(spec, document).is_some())
            && self.rules.iter().all(|rule| document.keeps(spec, rule))
    }

    /// A number below [`MAX_KINDS`] for the current row's kind of operation.
    fn kind(&self, document: &Document) -> usize {
        let kind = self.kinds.first().and_then(|&var| document.number(self.spec, var));
        kind.unwrap_or(0).rem_euclid(MAX_KINDS) as usize
    }

    fn any_value(&self, var: VarId, near: Interval, dice: &mut Dice) -> i128 {
        let range = Some(self.ranges[var].meet(near)).filter(|range| !range.is_empty());
        Pool::whole(self.spec, var, range.unwrap_or(self.ranges[var])).any(dice)
    }

    /// Tries new keys and those of earlier rows, starting with what last mended such a row.
    fn try_keys(&mut self, document: &mut Document, dice: &mut Dice) -> bool {
        let keys = in_row(self.spec, document, &self.keys);
        if keys.is_empty() {
            return false;
        }
        let kind = self.kind(document);
        let first = self.takes_earlier[kind];
        let mends = |&takes_earlier: &bool| match takes_earlier {
            true => self.try_earlier_keys(&keys, document, dice),
            false => self.try_new_keys(&keys, document, dice),
        };
        let way = [first, !first].into_iter().find(mends);
        way.map(|way| self.takes_earlier[kind] = way).is_some()
    }

    fn try_new_keys(&mut self, keys: &[VarId], document: &mut Document, dice: &mut Dice) -> bool {
        let (spec, Place { row, position }) = (self.spec, document.cursor[self.axis]);
        for reach in [position as i128 + 1, INFINITY, INFINITY] {
            for &key in keys {
                if let Some(pattern) = spec.pattern_of(key) {
                    let guide = document.words[key][row]
                        .iter()
                        .map(|_| dice.pick(&pattern.alphabet))
                        .collect_vec();
                    let word = words::matching(dice, pattern, &guide, guide.len());
                    document.put_word(spec, key, row, word);
                } else {
                    let near = Interval::point(document.numbers[key][row])
                        .plus(Interval::new(-reach, reach));
                    document.numbers[key][row] = self.any_value(key, near, dice);
                }
            }
            if self.holds(document) {
                return true;
            }
        }
        false
    }

    fn try_earlier_keys(
        &mut self,
        keys: &[VarId],
        document: &mut Document,
        dice: &mut Dice,
    ) -> bool {
        let (spec, row) = (self.spec, document.cursor[self.axis].row);
        for _ in 0..TRIES[1] {
            let Some(last) = self.earlier.len().checked_sub(1) else { break };
            let at = if dice.one_in(3) { last } else { dice.within(0..=last) };
            let (source, names) = &self.earlier[at];
            for (&key, &name) in keys.iter().zip(names) {
                copy(spec, document, (name, *source), (key, row));
            }
            if self.holds(document) {
                return true;
            }
            self.earlier.swap_remove(at);
        }
        false
    }

    /// Tries each amount with the other sign, and then ever nearer to zero.
    fn try_amounts(&mut self, document: &mut Document, dice: &mut Dice) -> bool {
        let (spec, row) = (self.spec, document.cursor[self.axis].row);
        let mut amounts = in_row(spec, document, &self.amounts);
        for turn in 0..TRIES[2] {
            let Some(&var) = dice.any(&amounts) else { break };
            let (value, pivot) = (document.numbers[var][row], self.ranges[var].nearest(0));
            let near = match turn {
                0 => Interval::point(-value),
                _ => Interval::point(pivot).hull(Interval::point(value)),
            };
            document.numbers[var][row] = self.any_value(var, near, dice);
            if self.holds(document) {
                return true;
            }
            amounts.retain(|&mut var| document.numbers[var][row] != self.ranges[var].nearest(0));
        }
        false
    }

    /// `None` if the row cannot be of the kind that was drawn, since it lacks that kind's words or arrays.
    fn change_kind(&self, document: &mut Document, dice: &mut Dice) -> Option<()> {
        let (spec, row) = (self.spec, document.cursor[self.axis].row);
        let kinds = in_row(spec, document, &self.kinds);
        let var = *dice.any(&kinds)?;
        let old = std::mem::replace(
            &mut document.numbers[var][row],
            self.any_value(var, Interval::ALL, dice),
        );
        let is_new =
            |&branch: &AxisId| spec.axes[branch].is_branch && document.is_taken(spec, branch);
        let branch = spec
            .children(self.axis)
            .find(is_new)
            .filter(|_| !spec.is_value(var) && document.numbers[var][row] != old);
        let filled = branch.map_or(Some(()), |branch| self.fill(document, branch, dice));
        filled.or_else(|| {
            document.numbers[var][row] = old;
            None
        })
    }

    /// Gives the current row those values of a branch that it lacks.
    fn fill(&self, document: &mut Document, branch: AxisId, dice: &mut Dice) -> Option<()> {
        let (spec, row) = (self.spec, document.cursor[self.axis].row);
        spec.children(branch).next().is_none().then_some(())?;
        for var in spec.var_ids().filter(|&var| spec.vars[var].axis == branch && spec.is_value(var))
        {
            if let Some(pattern) = spec.pattern_of(var) {
                let mut rows = [row].into_iter().chain((0..document.words[var].len()).rev());
                let source = rows.find(|&at| {
                    document.words[var].get(at).is_some_and(|word| pattern.matches(word))
                })?;
                copy(spec, document, (var, source), (var, row));
            } else if document.numbers[var]
                .get(row)
                .is_none_or(|&value| !self.ranges[var].contains(value))
            {
                put(&mut document.numbers[var], row, self.any_value(var, Interval::ALL, dice));
            }
        }
        Some(())
    }
}

fn copy(spec: &Spec, document: &mut Document, from: (VarId, usize), to: (VarId, usize)) {
    match (spec.is_word(from.0), spec.is_word(to.0)) {
        (true, true) => document.put_word(spec, to.0, to.1, document.words[from.0][from.1].clone()),
        (false, false) => document.numbers[to.0][to.1] = document.numbers[from.0][from.1],
        _ => {}
    }
}

/// Those of `vars` that the current row has, given which of its alternative lines it is.
fn in_row(spec: &Spec, document: &Document, vars: &[VarId]) -> Names {
    vars.iter().copied().filter(|&var| document.is_in(spec, spec.vars[var].axis)).collect()
}
