//! Resolves the layout: a variable for each name, and an axis for each repeat and dimension.

use std::collections::HashMap;

use super::resolver::{Resolved, Resolver};
use crate::spec::mistake::{Mistake, Span};
use crate::spec::model::{Axis, AxisId, End, Expr, Field, Item, Kind, Op, ROOT, Rule, VarId, tag};
use crate::spec::pattern::is_printable;
use crate::spec::syntax::{self, Layout, Node, Part};

type Kinds<'k> = HashMap<&'k str, Kind>;
const MAX_DIMENSIONS: usize = 4;

impl Resolver<'_> {
    pub fn layout(&mut self, layout: &[Layout], kinds: &Kinds) -> Resolved<()> {
        if layout.is_empty() {
            let fix = "name the values of each line of the input, as in `n; a[n]; 1 <= n <= 100; 0 <= a <= 9`";
            return Err(Mistake::new(&(0..0), "the spec has no layout", fix));
        }
        self.spec.layout = self.block(layout, ROOT, kinds)?;
        Ok(())
    }

    fn block(&mut self, layout: &[Layout], axis: AxisId, kinds: &Kinds) -> Resolved<Vec<Item>> {
        let mut items = Vec::new();
        for (at, part) in layout.iter().enumerate() {
            items.push(match part {
                Layout::Hidden(fields, span) => {
                    let first = self.spec.vars.len();
                    if self.has_hidden {
                        self.line(fields, span, axis, kinds)?;
                    }
                    self.spec.hidden.extend(first..self.spec.vars.len());
                    continue;
                }
                Layout::Lines(lines) if lines.len() == 1 => {
                    self.line(&lines[0].0, &lines[0].1, axis, kinds)?
                }
                Layout::Lines(lines) => self.either(lines, axis, kinds)?,
                Layout::Repeat { count: Some(count), body, span } => {
                    let inner = self.counted_axis(count, axis, span)?;
                    let body = self.block(body, inner, kinds)?;
                    Item::Repeat { axis: inner, body, end: End::Counted }
                }
                Layout::Repeat { count: None, body, span } => {
                    let end = end_of_open_repeat(layout.get(at + 1), axis, span)?;
                    let count = self.add_var("count".into(), span, axis, 0, Kind::Count)?;
                    let inner = self.add_axis(axis, Expr::Var(count), false, span);
                    let body = self.block(body, inner, kinds)?;
                    let first = self.spec.vars[count + 1..]
                        .iter()
                        .find(|var| self.names.contains_key(&var.name));
                    let Some(first) = first.map(|var| var.name.clone()) else {
                        return Err(Mistake::new(
                            span,
                            "this block has no value to count",
                            "give it a count, as in repeat 3 { … }",
                        ));
                    };
                    self.spec.vars[count].name = format!("count({first})");
                    self.forbid_terminator(&body, &end, span)?;
                    Item::Repeat { axis: inner, body, end }
                }
            });
        }
        Ok(items)
    }

    fn add_axis(&mut self, parent: AxisId, count: Expr, is_branch: bool, span: &Span) -> AxisId {
        self.spec.axes.push(Axis {
            parent,
            count: count.clone(),
            is_branch,
            is_shared: false,
            span: span.clone(),
        });
        if !is_branch && !matches!(count, Expr::Const(0..)) {
            // It belongs to the parent, where the count may be only conditionally in use.
            self.spec.rules.push(Rule {
                holds: Expr::Const(0).at_most(count),
                axis: parent,
                span: span.clone(),
                is_implied: true,
            });
        }
        self.spec.axes.len() - 1
    }

    fn counted_axis(&mut self, count: &Node, parent: AxisId, span: &Span) -> Resolved<AxisId> {
        let mut expr = self.integer(count)?;
        for reference in expr.all_references() {
            let home = self.spec.home(reference);
            if self.spec.is_within(parent, home) {
                continue;
            }
            // As in `k[n]; repeat n { a[k] }`, where each row takes its own element.
            let is_twin = |axis: &AxisId| {
                let (one, other) = (&self.spec.axes[*axis], &self.spec.axes[home]);
                !one.is_branch && one.parent == other.parent && one.count == other.count
            };
            let twin =
                self.spec.ancestors(parent).find(is_twin).filter(|_| matches!(expr, Expr::Var(_)));
            let (Some(twin), Expr::Var(var)) = (twin, &expr) else {
                return Err(Mistake::new(
                    &count.span,
                    "this count has many values here",
                    "use one element, as in k[1], or a total, as in sum(k)",
                ));
            };
            expr = Expr::Element(*var, vec![Expr::Position(twin)]);
        }
        Ok(self.add_axis(parent, expr, false, span))
    }

    fn line(
        &mut self,
        fields: &[syntax::Field],
        span: &Span,
        axis: AxisId,
        kinds: &Kinds,
    ) -> Resolved<Item> {
        let [syntax::Field::Name { name, dimensions, span }] = fields else {
            return Ok(Item::Line(self.fields(fields, span, axis, kinds)?));
        };
        if dimensions.len() > MAX_DIMENSIONS {
            return Err(Mistake::new(
                span,
                format!("an array has at most {MAX_DIMENSIONS} dimensions"),
                "flatten it",
            ));
        }
        let mut axes = vec![axis];
        for dimension in dimensions {
            axes.push(self.counted_axis(dimension, axes[axes.len() - 1], &dimension.span)?);
        }
        let var = self.introduce(name, span, axes[axes.len() - 1], dimensions.len(), kinds)?;
        let line = Item::Line(vec![if dimensions.is_empty() {
            Field::Value(var)
        } else {
            Field::Array(var)
        }]);
        self.check_spaces(var, true, span)?;
        let outer = axes[1..].iter().rev().skip(1);
        Ok(outer.fold(line, |inner, &axis| Item::Repeat {
            axis,
            body: vec![inner],
            end: End::Counted,
        }))
    }

    fn fields(
        &mut self,
        fields: &[syntax::Field],
        line: &Span,
        axis: AxisId,
        kinds: &Kinds,
    ) -> Resolved<Vec<Field>> {
        let mut resolved = Vec::new();
        for (at, field) in fields.iter().enumerate() {
            match field {
                syntax::Field::Literal(text) => {
                    if text.trim().is_empty() || !is_printable(text) {
                        if text.is_empty() && fields.len() == 1 {
                            continue;
                        }
                        return Err(Mistake::new(
                            line,
                            "a literal is printable ASCII",
                            "write \"\" alone for an empty line",
                        ));
                    }
                    resolved.extend(
                        text.split_whitespace().map(|word| Field::Literal(word.to_owned())),
                    );
                }
                syntax::Field::Open(name, span) => resolved.push(self.open_array(
                    name,
                    span,
                    (axis, at + 1 == fields.len()),
                    kinds,
                )?),
                syntax::Field::Token(parts, span) => {
                    let parts = parts.iter().map(|part| self.part_of_word(part, span, axis, kinds));
                    resolved.push(Field::Token(parts.collect::<Resolved<_>>()?));
                }
                syntax::Field::Tuple { names, count } => {
                    let (inner, mut vars) =
                        (self.counted_axis(count, axis, &count.span)?, Vec::new());
                    for (name, span) in names {
                        let var = self.introduce(name, span, inner, 0, kinds)?;
                        vars.push(self.check_spaces(var, false, span).map(|()| var)?);
                    }
                    resolved.push(Field::Tuples(vars));
                }
                syntax::Field::Name { name, dimensions, span } => {
                    let inner = match &dimensions[..] {
                        [] => axis,
                        [length] => self.counted_axis(length, axis, &length.span)?,
                        _ => {
                            return Err(Mistake::new(
                                span,
                                "a grid takes lines of its own",
                                "put it on a line by itself",
                            ));
                        }
                    };
                    let var = self.introduce(name, span, inner, dimensions.len(), kinds)?;
                    self.check_spaces(var, at + 1 == fields.len(), span)?;
                    resolved.push(if dimensions.is_empty() {
                        Field::Value(var)
                    } else {
                        Field::Array(var)
                    });
                }
            }
        }
        Ok(resolved)
    }

    fn open_array(
        &mut self,
        name: &str,
        span: &Span,
        (axis, is_last): (AxisId, bool),
        kinds: &Kinds,
    ) -> Resolved<Field> {
        let count = self.add_var(format!("len({name})"), span, axis, 0, Kind::Count)?;
        let inner = self.add_axis(axis, Expr::Var(count), false, span);
        let var = self.introduce(name, span, inner, 1, kinds)?;
        if !is_last && !matches!(&self.spec.vars[var].kind, Kind::Char(set) if !set.contains(&b' '))
        {
            return Err(Mistake::new(
                span,
                "nothing says where this array ends",
                "put it last on its line, or give it a length",
            ));
        } else if !is_last {
            self.add_rule(Expr::Const(1).at_most(Expr::Var(count)), span, true)?;
        }
        self.check_spaces(var, is_last, span).map(|()| Field::Open(var))
    }

    fn part_of_word(
        &mut self,
        part: &Part<String>,
        span: &Span,
        axis: AxisId,
        kinds: &Kinds,
    ) -> Resolved<Part<VarId>> {
        let (name, width) = match part {
            Part::Text(text) => return Ok(Part::Text(text.clone())),
            Part::Number(name, width) => (name, *width),
        };
        let var = self.introduce(name, span, axis, 0, kinds)?;
        if self.spec.vars[var].kind != Kind::Integer {
            let fix = "describe the whole word with `matches`";
            return Err(Mistake::new(
                span,
                format!("only integers can stand inside a word, and `{name}` is none"),
                fix,
            ));
        }
        if width > 0 {
            self.add_rule(Expr::Const(0).at_most(Expr::Var(var)), span, true)?;
            self.add_rule(
                Expr::Var(var).at_most(Expr::Const(10_i128.pow(width as u32) - 1)),
                span,
                true,
            )?;
        }
        Ok(Part::Number(var, width))
    }

    /// A word that may hold spaces takes the rest of its line, so nothing can follow it there.
    fn check_spaces(&self, var: VarId, is_last: bool, span: &Span) -> Resolved<()> {
        if self.spec.takes_line(var) && (!is_last || self.spec.vars[var].dimensions > 0) {
            let fix =
                "put it last on its line, or leave the space out of its pattern, as in /[^ ]+/";
            return Err(Mistake::new(
                span,
                "a word that may hold spaces takes the rest of its line",
                fix,
            ));
        }
        Ok(())
    }

    fn introduce(
        &mut self,
        name: &str,
        span: &Span,
        axis: AxisId,
        dimensions: usize,
        kinds: &Kinds,
    ) -> Resolved<VarId> {
        if self.names.contains_key(name) || self.lets.contains_key(name) {
            let fix = format!(
                "each name stands once in the layout; call this one {name}2, and give both in a rule, as in 1 <= {name}, {name}2 <= 9"
            );
            return Err(Mistake::new(span, format!("`{name}` is introduced twice"), fix));
        }
        let var = self.add_var(
            name.to_owned(),
            span,
            axis,
            dimensions,
            kinds.get(name).cloned().unwrap_or(Kind::Integer),
        )?;
        self.names.insert(name.to_owned(), var);
        if self.spec.is_word(var) {
            self.add_var(format!("len({name})"), span, axis, dimensions, Kind::Length)?;
        }
        Ok(var)
    }

    fn either(
        &mut self,
        lines: &[(Vec<syntax::Field>, Span)],
        axis: AxisId,
        kinds: &Kinds,
    ) -> Resolved<Item> {
        let whole = lines[0].1.start..lines[lines.len() - 1].1.end;
        let selector = self.add_var("the kind of line".into(), &whole, axis, 0, Kind::Selector)?;
        let mut branches: Vec<(AxisId, Vec<Field>)> = Vec::new();
        for (number, (fields, span)) in (0..).zip(lines) {
            let branch = self.add_axis(
                axis,
                Expr::Var(selector).with(Op::Equal, Expr::Const(number)),
                true,
                span,
            );
            let fields = self.fields(fields, span, branch, kinds)?;
            if tag(&fields).is_empty()
                || branches.iter().any(|(_, other)| tag(other) == tag(&fields))
            {
                let fix = "start each with a different number or quoted word, as in 1 i x | 2 l r";
                return Err(Mistake::new(
                    span,
                    "alternative lines are told apart by the literal that starts them",
                    fix,
                ));
            }
            self.lines.push((tag(&fields).into(), branch));
            branches.push((branch, fields));
        }
        Ok(Item::Either { selector, branches })
    }

    /// A row that looked like the line that ends the repeat would end it.
    fn forbid_terminator(&mut self, body: &[Item], end: &End, span: &Span) -> Resolved<()> {
        let (Some(Item::Line(fields)), End::Line(words)) = (body.first(), end) else {
            return Ok(());
        };
        let equals = |(field, word): (&Field, &String)| match field {
            Field::Value(var) => self.equals_literal(*var, word),
            Field::Literal(own) => (own == word).then_some(Expr::Const(1)),
            Field::Array(_) | Field::Open(_) | Field::Tuples(_) | Field::Token(_) => None,
        };
        let all: Option<Vec<Expr>> = fields.iter().zip(words).map(equals).collect();
        match all
            .filter(|_| fields.len() == words.len())
            .and_then(|all| all.into_iter().reduce(Expr::and))
        {
            Some(is_terminator) => self.add_rule(is_terminator.negated(), span, true),
            None => Ok(()),
        }
    }
}

fn end_of_open_repeat(next: Option<&Layout>, axis: AxisId, span: &Span) -> Resolved<End> {
    let literal = |field: &syntax::Field| {
        if let syntax::Field::Literal(text) = field { Some(text.clone()) } else { None }
    };
    let words = match next {
        None if axis == ROOT => return Ok(End::File),
        Some(Layout::Lines(lines)) if lines.len() == 1 => {
            lines[0].0.iter().map(literal).collect::<Option<Vec<_>>>()
        }
        _ => None,
    };
    let fix = "give it a count, or follow it with a line of literals such as 0 0, or put it last";
    let words =
        words.ok_or_else(|| Mistake::new(span, "nothing says where this repeat ends", fix))?;
    Ok(End::Line(words.join(" ").split_whitespace().map(String::from).collect()))
}
