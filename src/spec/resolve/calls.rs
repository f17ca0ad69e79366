//! Resolves the functions of the language.

use super::expression::{Typed, aligned, any_of};
use super::resolver::{Resolved, Resolver};
use crate::spec::facts;
use crate::spec::mistake::{Mistake, Span};
use crate::spec::model::{AxisId, Expr, Fold, Measure, Op, Word};
use crate::spec::syntax::{BARS, Form, Node};
use crate::text::words;

/// Each function, with an example of its use.
const FUNCTIONS: [(&str, &str); 23] = [
    ("abs", "abs(x - y)"),
    ("len", "len(w)"),
    ("sum", "sum(a)"),
    ("min", "min(a) or min(n, m)"),
    ("max", "max(a) or max(n, m)"),
    ("gcd", "gcd(a, b)"),
    ("prime", "prime(p)"),
    ("popcount", "popcount(x)"),
    ("bitand", "bitand(a, b)"),
    ("bitor", "bitor(a, b)"),
    ("xor", "xor(a, b)"),
    ("count", "count(a) or count(g, \"S\")"),
    ("sofar", "sofar(sum(a)) >= 0"),
    ("line", "line(\"pop\")"),
    ("ord", "ord(s) - ord(\"A\") < k"),
    ("digits", "digits(x) <= 100"),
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
            (BARS, [value]) => {
                let is_number = matches!(self.typed(value)?, Typed::Number(..));
                self.guards.dedup();
                self.call(if is_number { "abs" } else { "len" }, arguments, span)?
            }
            ("prime", [value]) => {
                Typed::Condition(self.integer(value)?.with(Op::Prime, Expr::Const(0)))
            }
            ("popcount", [value]) => {
                Typed::Number(self.integer(value)?.with(Op::Popcount, Expr::Const(0)), 0)
            }
            ("bitand" | "bitor" | "xor", [a, b]) => {
                Typed::Number(self.integer(a)?.with(op_named(name), self.integer(b)?), 0)
            }
            ("abs", [value]) => {
                let (value, scale) = self.number(value)?;
                Typed::Number(
                    value.clone().with(Op::Max, Expr::Const(0).with(Op::Sub, value)),
                    scale,
                )
            }
            ("sofar", [value, keys @ ..]) => self.so_far(value, keys, span)?,
            ("ord", [value]) => match self.typed(value)? {
                Typed::Char(code) => Typed::Number(code, 0),
                Typed::Word(Word::Literal(text)) if text.len() == 1 => {
                    Typed::Number(Expr::Const(text.as_bytes()[0].into()), 0)
                }
                _ => {
                    return Err(Mistake::new(
                        span,
                        "`ord` takes a character",
                        "lay a string out as s[n] or s[], with a rule such as s in \"A-Z\"",
                    ));
                }
            },
            ("line", [tag]) => Typed::Condition(self.is_line(tag)?),
            ("len" | "digits", [value]) => Typed::Number(self.length(value)?, 0),
            ("sum" | "min" | "max", [value]) => {
                self.total(Fold::named(name), span, |resolver| resolver.number(value))?
            }
            ("min" | "max" | "gcd", [first, rest @ ..]) if (1..20).contains(&rest.len()) => {
                let mut all = self.number(first)?;
                for other in rest {
                    let (a, b, scale) = aligned(all, self.number(other)?);
                    all = (a.with(op_named(name), b), scale);
                }
                Typed::Number(all.0, all.1)
            }
            ("count", [tag @ Node { form: Form::Text(_) | Form::Number(..), .. }]) => {
                self.total(Fold::Sum, span, |resolver| Ok((resolver.is_line(tag)?, 0)))?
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
                    "write it as a rule of its own; if it holds only sometimes, or is to be counted, make it a `promise`",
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
                Ok(Expr::element(self.spec.length_of(var), indices))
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
        let guard = match name {
            "border" => is_on_border,
            "inner" => is_on_border.negated(),
            _ => Expr::Position(axes[0]).with(Op::Equal, Expr::Position(axes[1])),
        };
        if self.guards.iter().any(|other| *other != guard) {
            let fix = "give each part a rule of its own, or compare totals, as in max(border(g)) < min(inner(g))";
            return Err(Mistake::new(&grid.span, "this mixes two parts of a grid", fix));
        }
        self.guards.push(guard);
        Ok(self.value(self.var(grid)?, Vec::new()))
    }

    /// The values of a name that `wanted` lists.
    pub fn values_of(&mut self, name: &Node, wanted: &Node) -> Resolved<Vec<i128>> {
        match any_of(vec![self.equals_any(name, wanted, &wanted.span)?]) {
            Expr::InSet(value, set) if matches!(*value, Expr::Var(_)) => Ok(set),
            _ => Err(Mistake::new(
                &wanted.span,
                "expected some fixed values of the grid",
                "write \".S\", 0 or [1, 2]",
            )),
        }
    }

    /// The condition that `value` is `wanted`, or one of its characters or items.
    pub(super) fn equals_any(
        &mut self,
        value: &Node,
        wanted: &Node,
        span: &Span,
    ) -> Resolved<Expr> {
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
}

fn op_named(name: &str) -> Op {
    match name {
        "bitand" => Op::BitAnd,
        "bitor" => Op::BitOr,
        "xor" => Op::Xor,
        "gcd" => Op::Gcd,
        _ => Fold::named(name).op(),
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
