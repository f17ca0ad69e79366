//! Resolves the functions of the language.

use super::expression::{Typed, any_of, rescaled};
use super::resolver::{Resolved, Resolver};
use super::types;
use crate::spec::facts;
use crate::spec::mistake::{Mistake, Span};
use crate::spec::model::{AxisId, Expr, Fold, Kind, Measure, Op, Reference, Word};
use crate::spec::syntax::{Form, Node, unescaped};
use crate::text::words;

/// Each function, with an example of its use.
const FUNCTIONS: [(&str, &str); 14] = [
    ("abs", "abs(x - y)"),
    ("len", "len(w)"),
    ("sum", "sum(a)"),
    ("min", "min(a) or min(n, m)"),
    ("max", "max(a) or max(n, m)"),
    ("gcd", "gcd(a, b)"),
    ("count", "count(a) or count(g, \"S\")"),
    ("index", "index(a)"),
    ("row", "row(g)"),
    ("column", "column(g)"),
    ("border", "border(g)"),
    ("inner", "inner(g)"),
    ("diagonal", "diagonal(g)"),
    ("decimals", "decimals(p) <= 6, as a rule of its own"),
];

impl Resolver<'_> {
    pub fn call(&mut self, name: &str, arguments: &[Node], span: &Span) -> Resolved<Typed> {
        Ok(match (name, arguments) {
            ("count" | "sum" | "min" | "max", [line, wanted @ ..])
                if wanted.len() == usize::from(name == "count") && line_of(line).is_some() =>
            {
                self.line_total(name, line, wanted.first(), span)?
            }
            ("count", [_, Node { form: Form::Call(inner, _), .. }]) if inner == "index" => {
                return Err(Mistake::new(
                    span,
                    "this would count the values that equal their own position",
                    "for that, write count(a == index(a)); for each value once, write distinct(a) or permutation(a)",
                ));
            }
            _ if self.names.contains_key(name)
                && !FUNCTIONS.iter().any(|known| known.0 == name) =>
            {
                return Err(Mistake::new(
                    span,
                    format!("`{name}` is a value, not a function"),
                    format!("write a product as {name}*(…), or an element as {name}[…]"),
                ));
            }
            ("abs", [value]) => {
                let (value, scale) = self.number(value)?;
                Typed::Number(
                    value.clone().with(Op::Max, Expr::Const(0).with(Op::Sub, value)),
                    scale,
                )
            }
            ("len", [value]) => Typed::Number(self.length(value)?, 0),
            ("sum", [value]) => self.total(Fold::Sum, span, |resolver| resolver.number(value))?,
            ("min", [value]) => self.total(Fold::Min, span, |resolver| resolver.number(value))?,
            ("max", [value]) => self.total(Fold::Max, span, |resolver| resolver.number(value))?,
            ("min" | "max" | "gcd", [first, rest @ ..]) if (1..20).contains(&rest.len()) => {
                let op = [Op::Min, Op::Max, Op::Gcd]
                    [["min", "max", "gcd"].iter().position(|one| *one == name).unwrap_or(0)];
                let (mut all, mut scale) = self.number(first)?;
                for other in rest {
                    let (other, own) = self.number(other)?;
                    let common = scale.max(own);
                    (all, scale) = (
                        rescaled(all, scale, common).with(op, rescaled(other, own, common)),
                        common,
                    );
                }
                Typed::Number(all, scale)
            }
            ("count", [value]) => self.count(value, span)?,
            ("count", [value, wanted]) => self.occurrences(value, wanted, span)?,
            ("index" | "column", [value]) => {
                Typed::Number(Expr::Position(self.axes_round(value, 1)?[0]), 0)
            }
            ("row", [value]) => Typed::Number(Expr::Position(self.axes_round(value, 2)?[1]), 0),
            ("border" | "inner" | "diagonal", [grid]) => self.part(name, grid)?,
            _ if facts::is_word(name) => {
                return Err(Mistake::new(
                    span,
                    format!("`{name}` cannot be part of a condition"),
                    "write it as a rule of its own",
                ));
            }
            _ => {
                let known =
                    FUNCTIONS.iter().map(|(name, _)| *name).chain(facts::WORDS.map(|word| word.0));
                return Err(match FUNCTIONS.iter().find(|(known, _)| *known == name) {
                    Some((_, example)) => Mistake::new(
                        span,
                        format!("`{name}` is not used like this"),
                        format!("write {example}"),
                    ),
                    None => Mistake::new(
                        span,
                        format!(
                            "there is no function `{name}`{}",
                            words::suggestion(name, known.clone())
                        ),
                        format!(
                            "use one of {}; a `validator` can check anything else",
                            Vec::from_iter(known).join(", ")
                        ),
                    ),
                });
            }
        })
    }

    /// A total of each row or each column of a grid, or with `wanted` a count.
    fn line_total(
        &mut self,
        name: &str,
        line: &Node,
        wanted: Option<&Node>,
        span: &Span,
    ) -> Resolved<Typed> {
        let (kind, grid) = line_of(line).expect("it is a row or a column");
        let fold = match name {
            "min" => Fold::Min,
            "max" => Fold::Max,
            _ => Fold::Sum,
        };
        let axis = self.axes_round(grid, 2)?[0];
        let (operand, scale) = match wanted {
            Some(wanted) => (self.equals_any(grid, wanted, span)?, 0),
            None => self.number(grid)?,
        };
        if kind == "row" {
            let home = self.spec.axes[axis].parent;
            return Ok(Typed::Number(
                self.total_var(Kind::Total { fold, operand, over: axis }, home, span)?,
                scale,
            ));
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

    /// The innermost `levels` arrays or repeats that hold a name, from the inside out.
    pub fn axes_round(&self, node: &Node, levels: usize) -> Resolved<Vec<AxisId>> {
        let var = &self.spec.vars[self.var(node)?];
        let axes: Vec<_> =
            self.spec.ancestors(var.axis).filter(|&axis| !self.spec.axes[axis].is_branch).collect();
        if axes.len() <= levels {
            let (what, example) = if levels == 1 {
                ("in no array or repeat", "a[n]")
            } else {
                ("not a grid", "g[n][m]")
            };
            return Err(Mistake::new(
                &node.span,
                format!("`{}` is {what}", var.name),
                format!("lay it out as {example}"),
            ));
        }
        Ok(axes[..levels].to_vec())
    }

    fn length(&mut self, node: &Node) -> Resolved<Expr> {
        match self.typed(node)? {
            Typed::Word(Word::Var(var, indices)) if self.spec.is_word(var) => {
                let length = self.spec.length_of(var);
                Ok(if indices.is_empty() {
                    Expr::Var(length)
                } else {
                    Expr::Element(length, indices)
                })
            }
            Typed::Word(word) => Ok(Expr::OfWord(Measure::Length, word.into())),
            _ => {
                let var = &self.spec.vars[self.var(node)?];
                if var.dimensions == 0 {
                    let name = &var.name;
                    let fix = format!(
                        "for a string, write {name} matches /[a-z]+/; `{name} in \"a-z\"` alone is one character"
                    );
                    return Err(Mistake::new(
                        &node.span,
                        format!("`{name}` is neither a word nor an array"),
                        fix,
                    ));
                }
                Ok(self.spec.axes[var.axis].count.clone())
            }
        }
    }

    /// A grid's cell, under the condition that it lies in the named part.
    fn part(&mut self, name: &str, grid: &Node) -> Resolved<Typed> {
        let axes = self.axes_round(grid, 2)?;
        let is_at_end = |&axis: &AxisId| {
            let position = Expr::Position(axis);
            position
                .clone()
                .with(Op::Equal, Expr::Const(1))
                .or(position.with(Op::Equal, self.spec.axes[axis].count.clone()))
        };
        let is_on_border = is_at_end(&axes[0]).or(is_at_end(&axes[1]));
        self.guards.push(match name {
            "border" => is_on_border,
            "inner" => is_on_border.negated(),
            _ => Expr::Position(axes[0]).with(Op::Equal, Expr::Position(axes[1])),
        });
        Ok(self.value(self.var(grid)?, Vec::new()))
    }

    fn count(&mut self, value: &Node, span: &Span) -> Resolved<Typed> {
        if let Some(&var) = value.name().and_then(|name| self.names.get(name)) {
            let own = &self.spec.vars[var];
            // Nothing else could bound a repeat of alternative lines that runs until its end.
            let lines = &self.spec.axes[self.spec.rows_of(own.axis)].count;
            if self.spec.axes[own.axis].is_branch
                && matches!(lines, Expr::Var(count) if self.spec.vars[*count].kind == Kind::Count)
            {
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

    fn occurrences(&mut self, value: &Node, wanted: &Node, span: &Span) -> Resolved<Typed> {
        let var = value.name().and_then(|name| self.names.get(name)).copied();
        if let (Some(var), Form::Text(text)) =
            (var.filter(|&var| self.spec.is_word(var)), &wanted.form)
            && (unescaped(text).len() == 1
                || self.spec.outside(self.spec.vars[var].axis, 1).is_none())
        {
            let letters = Measure::Count(types::characters(text, &wanted.span)?);
            return Ok(Typed::Number(Expr::OfWord(letters, Word::Var(var, Vec::new()).into()), 0));
        }
        self.total(Fold::Sum, span, |resolver| Ok((resolver.equals_any(value, wanted, span)?, 0)))
    }

    /// The condition that `value` is `wanted`, or one of its characters or items.
    fn equals_any(&mut self, value: &Node, wanted: &Node, span: &Span) -> Resolved<Expr> {
        let guards = self.guards.len();
        let subject = self.typed(value)?;
        if matches!((&subject, &wanted.form), (Typed::Char(_), Form::Text(_)) | (_, Form::List(_)))
        {
            self.guards.truncate(guards);
            return self.membership(value, wanted);
        }
        let wanted = self.typed(wanted)?;
        self.compare("==", subject, wanted, span)
    }

    /// A total over the innermost array or repeat that holds the operand, as a variable of its own.
    fn total(
        &mut self,
        fold: Fold,
        span: &Span,
        operand: impl FnOnce(&mut Self) -> Resolved<(Expr, u32)>,
    ) -> Resolved<Typed> {
        let outer_guards = std::mem::take(&mut self.guards);
        let (mut operand, scale) = operand(self)?;
        let guards = std::mem::replace(&mut self.guards, outer_guards);
        let least_levels = if guards.is_empty() { 1 } else { 2 };
        for guard in guards {
            operand = guard.choose(operand, Expr::Const(fold.empty()));
        }
        let over = self.axis_of(&mut operand, span)?;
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
        Ok(Typed::Number(self.total_var(Kind::Total { fold, operand, over }, home, span)?, scale))
    }

    fn total_var(&mut self, kind: Kind, home: AxisId, span: &Span) -> Resolved<Expr> {
        let known = self.spec.vars.iter().position(|var| var.kind == kind && var.axis == home);
        let name = crate::text::escape::clip(&self.spec.text[span.clone()], 40);
        known.map_or_else(|| self.add_var(name, span, home, 0, kind), Ok).map(Expr::Var)
    }
}

/// The function and the grid of `row(g)` or `column(g)`.
pub fn line_of(node: &Node) -> Option<(&str, &Node)> {
    match &node.form {
        Form::Call(kind, grid) if ["row", "column"].contains(&&**kind) && grid.len() == 1 => {
            Some((kind, &grid[0]))
        }
        _ => None,
    }
}
