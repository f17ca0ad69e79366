//! Decides when the reader checks each rule, and which rows it must keep until then.
//!
//! Most rules are checked as soon as their last value is read, and totals are kept as running
//! figures, so that most inputs need no memory at all.

use super::mistake::Mistake;
use super::model::{AxisId, Expr, Kind, ROOT, Reference, Spec, VarId};

#[derive(Clone, Copy)]
pub enum Step {
    Rule(usize),
    Fact(usize),
    /// Adds one row to a running total.
    Fold(VarId),
    /// Computes a total from rows that were kept.
    Total(VarId),
    /// The same for the running totals from one to another, which have the same rows and keys.
    State(VarId, VarId),
}

pub struct Schedule {
    /// For each variable, what follows the reading of one of its values.
    pub after_value: Vec<Vec<Step>>,
    /// For each axis, what follows each of its rows, with the axes to walk from there.
    pub after_row: Vec<Vec<(Step, Vec<AxisId>)>>,
    /// For each axis, the totals that start afresh in each of its rows.
    pub fresh_totals: Vec<Vec<VarId>>,
    pub is_kept: Vec<bool>,
}

impl Schedule {
    pub fn new(spec: &Spec) -> Result<Self, Mistake> {
        let axes = spec.axes.len();
        let is_kept = (0..axes)
            .map(|axis| spec.ancestors(axis).any(|above| spec.axes[above].is_shared))
            .collect();
        let mut schedule = Self {
            after_value: vec![Vec::new(); spec.vars.len()],
            after_row: vec![Vec::new(); axes],
            fresh_totals: vec![Vec::new(); axes],
            is_kept,
        };
        for (var, own) in spec.vars.iter().enumerate() {
            let (operand, over, home) = match &own.kind {
                Kind::Total { operand, over, .. } => (operand.clone(), *over, own.axis),
                // It must wait for what its keys read too.
                Kind::SoFar { operand, keys, .. } => {
                    let all = keys.iter().cloned().fold(operand.clone(), Expr::and);
                    (all, own.axis, spec.axes[own.axis].parent)
                }
                _ => continue,
            };
            let operand = &operand;
            let due = schedule.due(spec, operand, over).map(|due| outside_shared(spec, due));
            if home == own.axis
                && due.is_none_or(|due| !spec.is_within(home, due))
                && outside_shared(spec, home) == home
            {
                schedule.fresh_totals[home].push(var);
                schedule.add(spec, Step::Fold(var), operand, over);
                continue;
            }
            if let Some(axis) = spec.axes.iter().find(|axis| axis.count.vars().contains(&var)) {
                return Err(Mistake::new(
                    &axis.span,
                    "this count is not known yet where it is needed",
                    "use a total of plain values",
                ));
            }
            let due =
                outside_shared(spec, due.filter(|&due| spec.is_within(home, due)).unwrap_or(home));
            schedule.keep(spec, due, over);
            schedule.keep_referenced(spec, operand, due);
            let (steps, state) = (&mut schedule.after_row[due], state_of(spec, var));
            match steps.last_mut() {
                Some((Step::State(_, last), _))
                    if *last + 1 == var && state_of(spec, *last) == state =>
                {
                    *last = var
                }
                _ if state.is_some() => steps.push((Step::State(var, var), Vec::new())),
                _ => steps.push((Step::Total(var), Vec::new())),
            }
        }
        for (number, rule) in spec.rules.iter().enumerate().filter(|(_, rule)| !rule.is_implied) {
            schedule.add(spec, Step::Rule(number), &rule.holds, rule.axis);
        }
        for (number, fact) in spec.facts.iter().enumerate() {
            let mut due = fact.home;
            if let Some((of, within)) = fact.form.source {
                schedule.keep(spec, within, spec.vars[of].axis);
            }
            if let Some(given) = fact.form.given.iter().cloned().reduce(Expr::and) {
                let all = given.and(Expr::Var(fact.vars[0]));
                let later = schedule.due(spec, &all, fact.axis);
                due = later.filter(|&later| spec.is_within(fact.home, later)).unwrap_or(due);
                schedule.keep_referenced(spec, &all, due);
            }
            let due = outside_shared(spec, due);
            schedule.keep(spec, due, fact.axis);
            schedule.after_row[due].push((Step::Fact(number), spec.path(due, fact.home)));
        }
        for axis in &spec.axes {
            schedule.keep_referenced(spec, &axis.count, axis.parent);
        }
        Ok(schedule)
    }

    /// The axis at the end of whose rows `expr` can be evaluated for those of `axis`, or `None` if
    /// it can as soon as its last value is read.
    fn due(&self, spec: &Spec, expr: &Expr, axis: AxisId) -> Option<AxisId> {
        let is_late = |reference: &Reference| match *reference {
            Reference::Var(var, indices) => indices > 0 || !is_read(spec, var),
            Reference::Position(_) => false,
        };
        let late =
            expr.all_references().into_iter().filter(is_late).map(|reference| match reference {
                Reference::Var(var, _) => self.computed_at(var).unwrap_or(spec.home(reference)),
                _ => spec.home(reference),
            });
        let last = last_read(spec, expr).map(|var| spec.vars[var].axis);
        let waits = late.chain(last.filter(|&last| last != axis && spec.is_within(axis, last)));
        waits
            .min_by_key(|&axis| spec.ancestors(axis).count())
            .or((last != Some(axis)).then_some(axis))
    }

    fn computed_at(&self, total: VarId) -> Option<AxisId> {
        self.after_row.iter().position(|steps| {
            steps.iter().any(|(step, _)| match *step {
                Step::Total(var) => var == total,
                Step::State(first, last) => (first..=last).contains(&total),
                _ => false,
            })
        })
    }

    fn add(&mut self, spec: &Spec, step: Step, expr: &Expr, axis: AxisId) {
        match (self.due(spec, expr, axis), last_read(spec, expr)) {
            (None, Some(last)) => self.after_value[last].push(step),
            (due, _) => {
                let due = outside_shared(spec, due.unwrap_or(ROOT));
                self.keep(spec, due, axis);
                self.keep_referenced(spec, expr, due);
                self.after_row[due].push((step, spec.path(due, axis)));
            }
        }
    }

    fn keep(&mut self, spec: &Spec, outer: AxisId, axis: AxisId) {
        spec.path(outer, axis).into_iter().for_each(|axis| self.is_kept[axis] = true);
    }

    fn keep_referenced(&mut self, spec: &Spec, expr: &Expr, due: AxisId) {
        for reference in expr.all_references() {
            if let Reference::Var(var, 1..) = reference {
                let home = spec.home(reference);
                self.keep(
                    spec,
                    if spec.is_within(home, due) { due } else { home },
                    spec.vars[var].axis,
                );
            }
        }
    }
}

/// The rows and the keys of a running total.
fn state_of(spec: &Spec, var: VarId) -> Option<(AxisId, &[Expr])> {
    let Kind::SoFar { keys, .. } = &spec.vars[var].kind else { return None };
    Some((spec.vars[var].axis, keys))
}

fn is_read(spec: &Spec, var: VarId) -> bool {
    !spec.vars[var].kind.is_computed() && spec.vars[var].kind != Kind::Count
}

/// The variable of `expr` that the reader meets last. A word's length comes with the word.
fn last_read(spec: &Spec, expr: &Expr) -> Option<VarId> {
    let last = expr.vars().into_iter().filter(|&var| is_read(spec, var)).max()?;
    Some(spec.word_of(last).unwrap_or(last))
}

/// A shared axis is walked more than once, so nothing on it is complete until it is left.
fn outside_shared(spec: &Spec, axis: AxisId) -> AxisId {
    spec.ancestors(axis)
        .filter(|&above| spec.axes[above].is_shared)
        .last()
        .map_or(axis, |shared| spec.axes[shared].parent)
}
