//! Resolves sums, counts and extremes: of an array or a repeat, of a grid's lines, and of the rows so far.

use itertools::Itertools;

use super::calls::line_of;
use super::expression::{Typed, any_of};
use super::resolver::{Resolved, Resolver};
use super::types;
use crate::spec::mistake::{Mistake, Span};
use crate::spec::model::{AxisId, Expr, Fold, Kind, Measure, Op, ROOT, Reference, Word};
use crate::spec::state;
use crate::spec::syntax::{Form, Node, unescaped};

impl Resolver<'_> {
    /// A total of each row or each column of a grid, or with `wanted` a count.
    pub(super) fn line_total(
        &mut self,
        name: &str,
        line: &Node,
        wanted: Option<&Node>,
        span: &Span,
    ) -> Resolved<Typed> {
        let (kind, grid) =
            line_of(line).filter(|_| self.so_far.is_none()).ok_or_else(|| not_running(span))?;
        let fold = Fold::named(name);
        let axis = self.axes_round(grid, 2)?[0];
        let (operand, scale) = match wanted {
            Some(wanted) => (self.equals_any(grid, wanted, span)?, 0),
            None => self.number(grid)?,
        };
        if kind == "row" {
            let home = self.spec.axes[axis].parent;
            return self.total_var(Kind::Total { fold, operand, over: axis }, home, scale, span);
        }
        let set = match if wanted.is_some() { any_of(vec![operand]) } else { operand } {
            Expr::Var(_) => None,
            Expr::InSet(cell, set) if matches!(*cell, Expr::Var(_)) => Some(set),
            _ => {
                return Err(Mistake::new(
                    span,
                    "only fixed values are counted in a column",
                    "write count(column(g), \"#\"); a `validator` can check anything else",
                ));
            }
        };
        Ok(Typed::Number(Expr::Column { fold, grid: self.var(grid)?, axis, set }, scale))
    }

    pub(super) fn count(&mut self, value: &Node, span: &Span) -> Resolved<Typed> {
        if let (Some(&var), None) =
            (value.name().and_then(|name| self.names.get(name)), &self.so_far)
        {
            let own = &self.spec.vars[var];
            // Nothing else could bound a repeat of alternative lines that runs until its end.
            let lines = &self.spec.axes[self.spec.rows_of(own.axis)].count;
            if self.spec.axes[own.axis].is_branch
                && matches!(lines, Expr::Var(count) if self.spec.vars[*count].kind == Kind::Count)
            {
                let rows = self.spec.rows_of(own.axis);
                let first = self
                    .spec
                    .vars_on(rows)
                    .find(|&one| self.spec.axes[self.spec.vars[one].axis].is_branch);
                if first.is_some_and(|first| self.spec.vars[first].axis != own.axis) {
                    let fix = "count one kind by its literal, as in count(2) or count(\"pop\"), and all the lines by their first name";
                    return Err(Mistake::new(
                        span,
                        "this could count all the lines, or those of one kind",
                        fix,
                    ));
                }
                return Ok(Typed::Number(lines.clone(), 0));
            }
            if !self.spec.axes[own.axis].is_branch {
                let axes = self.axes_round(value, own.dimensions.max(1))?;
                let counts = axes.iter().map(|&axis| self.spec.axes[axis].count.clone());
                return Ok(Typed::Number(
                    counts.reduce(|all, one| all.with(Op::Mul, one)).expect("there is an axis"),
                    0,
                ));
            }
        }
        self.total(Fold::Sum, span, |resolver| {
            Ok(match resolver.typed(value)? {
                Typed::Condition(holds) => (holds, 0),
                // A value equals itself wherever it exists, and says over which rows to count.
                some => (resolver.compare("==", some.clone(), some, span)?, 0),
            })
        })
    }

    pub(super) fn occurrences(
        &mut self,
        value: &Node,
        wanted: &Node,
        span: &Span,
    ) -> Resolved<Typed> {
        let var = value.name().and_then(|name| self.names.get(name)).copied();
        if let (Some(var), Form::Text(text)) =
            (var.filter(|&var| self.spec.is_word(var)), &wanted.form)
            && (unescaped(text).len() == 1
                || self.spec.vars[var].dimensions == 0
                    && self.spec.is_single(self.spec.vars[var].axis))
        {
            if self.so_far.is_some() {
                return Err(not_running(span));
            }
            let letters = Measure::Count(types::characters(text, &wanted.span)?);
            return Ok(Typed::Number(Expr::OfWord(letters, Word::Var(var, Vec::new()).into()), 0));
        }
        self.total(Fold::Sum, span, |resolver| Ok((resolver.equals_any(value, wanted, span)?, 0)))
    }

    /// A total over the innermost array or repeat that holds the operand, as a variable of its own.
    pub fn total(
        &mut self,
        fold: Fold,
        span: &Span,
        operand: impl FnOnce(&mut Self) -> Resolved<(Expr, u32)>,
    ) -> Resolved<Typed> {
        let outer_guards = std::mem::take(&mut self.guards);
        let so_far = self.so_far.take();
        let (mut operand, scale) = operand(self)?;
        self.so_far = so_far;
        let guards = std::mem::replace(&mut self.guards, outer_guards);
        let least_levels = if guards.is_empty() { 1 } else { 2 };
        for guard in guards {
            operand = guard.choose(operand, Expr::Const(fold.empty()));
        }
        let over = self.axis_of(&mut operand, span)?;
        if self.spec.reads_state(&operand) {
            let fix = "bound the running total itself, which then holds for every row";
            return Err(Mistake::new(span, "a total of running totals is not supported", fix));
        }
        if let Some(keys) = self.so_far.clone() {
            let (spec, axis) = (&self.spec, self.spec.rows_of(over));
            let is_in_row = |key: &Expr| {
                let own = state::axis_of(spec, key);
                spec.rows_of(own) == axis && spec.is_fixed_in(own, key)
            };
            if axis == ROOT || !keys.iter().all(is_in_row) {
                return Err(not_running(span));
            }
            if axis != over {
                operand = spec.axes[over].count.clone().choose(operand, Expr::Const(fold.empty()));
            }
            return self.total_var(Kind::SoFar { fold, operand, keys }, axis, scale, span);
        }
        let dimensions = |reference| match reference {
            Reference::Var(var, 0) if self.spec.vars[var].axis == over => {
                self.spec.vars[var].dimensions
            }
            _ => 0,
        };
        let levels = operand
            .all_references()
            .into_iter()
            .map(dimensions)
            .max()
            .unwrap_or(0)
            .max(least_levels);
        let Some(home) = self.spec.outside(over, levels) else {
            return Err(Mistake::new(
                span,
                "this has only one value, so there is nothing to total",
                "use the value itself; a total runs over an array or a repeat",
            ));
        };
        self.total_var(Kind::Total { fold, operand, over }, home, scale, span)
    }

    fn total_var(&mut self, kind: Kind, home: AxisId, scale: u32, span: &Span) -> Resolved<Typed> {
        let known = self.spec.vars.iter().position(|var| var.kind == kind && var.axis == home);
        let so_far = if matches!(kind, Kind::SoFar { .. }) { " so far" } else { "" };
        let name = crate::text::escape::clip(&self.spec.text[span.clone()], 40) + so_far;
        let var = known.map_or_else(|| self.add_var(name, span, home, 0, kind), Ok)?;
        Ok(Typed::Number(Expr::Var(var), scale))
    }

    /// `value`, with each total in it taken over the rows up to the current one.
    pub(super) fn so_far(&mut self, value: &Node, keys: &[Node], span: &Span) -> Resolved<Typed> {
        let keys = self.keys(keys)?;
        let outer = self.so_far.replace(keys);
        let typed = self.typed(value)?;
        self.so_far = outer;
        match &typed {
            Typed::Number(expr, _) | Typed::Condition(expr) if self.spec.reads_state(expr) => {
                Ok(typed)
            }
            _ => Err(not_running(span)),
        }
    }

    /// What the rows of a running total are grouped by: names of any kind, or integers.
    fn keys(&mut self, nodes: &[Node]) -> Resolved<Vec<Expr>> {
        let mut key = |key: &Node| match key.name().and_then(|name| self.names.get(name)) {
            Some(&var) => Ok(Expr::Var(var)),
            None => self.integer(key),
        };
        nodes.iter().map(&mut key).try_collect()
    }

    /// The condition that no earlier row has the same values of these expressions.
    pub(super) fn never_repeats(&mut self, nodes: &[Node], span: &Span) -> Resolved<Expr> {
        let mut keys = self.keys(nodes)?;
        let axes: Vec<_> = keys.iter_mut().map(|key| self.axis_of(key, span)).try_collect()?;
        let (spec, axis) = (&self.spec, axes[0]);
        let is_grid = keys.iter().flat_map(Expr::vars).any(|var| spec.vars[var].dimensions > 1);
        if axis == ROOT || !axes.iter().all_equal() || is_grid || !self.guards.is_empty() {
            let flaw = "`distinct` takes formulas in the values of one array or repeat";
            return Err(Mistake::new(
                span,
                flaw,
                "write != for single values; a `validator` can check a grid",
            ));
        }
        let own = &spec.axes[axis];
        let operand = if own.is_branch { own.count.clone() } else { Expr::Const(1) };
        let (name, axis) = (
            format!(
                "the count of ({}) so far",
                &spec.text[nodes[0].span.start..nodes[nodes.len() - 1].span.end]
            ),
            spec.rows_of(axis),
        );
        let count =
            self.add_var(name, span, axis, 0, Kind::SoFar { fold: Fold::Sum, operand, keys })?;
        Ok(Expr::Var(count).at_most(Expr::Const(1)))
    }

    /// The condition that a row is the alternative line which starts with `tag`.
    pub(super) fn is_line(&self, tag: &Node) -> Resolved<Expr> {
        let text = match &tag.form {
            Form::Text(text) => unescaped(text),
            _ => self.spec.text[tag.span.clone()].to_owned(),
        };
        let (_, branch) = self.lines.iter().filter(|line| line.0 == text).exactly_one().map_err(|_| {
            let fix = "name the literal of one alternative line, as \"pop\" in \"push\" x | \"pop\"; for values, write count(op, 2)";
            Mistake::new(&tag.span, "this starts no line, or more than one", fix)
        })?;
        Ok(self.spec.axes[*branch].count.clone())
    }
}

fn not_running(span: &Span) -> Mistake {
    let fix =
        "write sofar(sum(a)) or sofar(count(\"pop\")); for a string's letters, lay it out as s[]";
    Mistake::new(span, "`sofar` takes plain totals of the rows of one array or repeat", fix)
}
