//! Takes the reader's scheduled steps, and says which value broke which rule.

use itertools::Itertools;

use super::document::{Document, put};
use super::facts::{Breach, Fact};
use super::mistake::Span;
use super::model::{AxisId, Expr, Kind, Reference, Rule, Spec, VarId};
use super::schedule::Step;
use super::state;
use crate::format::Invalid;
use crate::text::{escape, words};

/// How much of a rule a message shows.
pub const QUOTED: usize = 100;

pub struct Checker<'a> {
    spec: &'a Spec,
    /// The line and column of each value that is kept.
    places: Vec<Vec<(u32, u32)>>,
}

impl<'a> Checker<'a> {
    pub fn new(spec: &'a Spec) -> Self {
        Self { spec, places: vec![Vec::new(); spec.vars.len()] }
    }

    pub fn note_place(&mut self, document: &Document, var: VarId, place: (usize, usize)) {
        self.note_place_in(var, document.row(self.spec, var), place);
    }

    #[inline]
    pub fn note_place_in(&mut self, var: VarId, row: usize, (line, column): (usize, usize)) {
        put(&mut self.places[var], row, (line as u32, column as u32));
    }

    fn place(&self, var: VarId, row: usize) -> Option<(usize, usize)> {
        self.places[var]
            .get(row)
            .filter(|place| place.0 > 0)
            .map(|&(line, column)| (line as usize, column as usize))
    }

    /// A name with the positions of the current value, as in `g[2][5]`.
    fn label(&self, document: &Document, var: VarId) -> String {
        let own = &self.spec.vars[var];
        let axes = self
            .spec
            .innermost(own.axis, if own.kind == Kind::Length { 0 } else { own.dimensions });
        let indices = axes.iter().map(|&axis| format!("[{}]", document.cursor[axis].position + 1));
        own.name.clone() + &indices.collect::<String>()
    }

    pub fn wanted(&self, document: &Document, var: VarId) -> String {
        let what = match &self.spec.vars[var].kind {
            Kind::Real { least, scale } if least == scale => {
                format!("a number with {scale} decimals")
            }
            Kind::Real { least, scale } => format!("a number with {least} to {scale} decimals"),
            Kind::Char(set) => {
                format!("one of \"{}\"", escape::clip(&String::from_utf8_lossy(set), 64))
            }
            Kind::Choice(words) => format!("one of {}", words::list(words, 8)),
            _ if self.spec.is_numeral(var) => "a number with no sign or leading zero".into(),
            Kind::Word { pattern } => {
                format!("a word that matches /{}/", self.spec.patterns[*pattern].text)
            }
            _ => "an integer with no + or leading zero".to_owned(),
        };
        format!("{}, {what}", self.label(document, var))
    }

    pub fn take(
        &mut self,
        document: &mut Document,
        step: Step,
        axis: AxisId,
    ) -> Result<(), Invalid> {
        let spec = self.spec;
        match step {
            Step::Rule(rule) => {
                let Rule { holds, span, .. } = &spec.rules[rule];
                match document.evaluate(spec, holds) {
                    Some(1) => Ok(()),
                    outcome => Err(self.broken(document, holds, span, outcome.is_none())),
                }
            }
            Step::Fold(var) => {
                let Kind::Total { fold, operand, .. } = &spec.vars[var].kind else { return Ok(()) };
                let value = document
                    .evaluate(spec, operand)
                    .ok_or_else(|| self.broken(document, operand, &spec.vars[var].span, true))?;
                let before = document.number(spec, var).unwrap_or(0);
                if fold.add(before, value) == before {
                    return Ok(());
                }
                document.set(spec, var, fold.add(before, value));
                let mut source = None;
                operand.references(&mut |one| {
                    source = if let Reference::Var(var, 0) = one { Some(var) } else { source }
                });
                if let Some(place) =
                    source.and_then(|source| self.place(source, document.row(spec, source)))
                {
                    self.note_place(document, var, place);
                }
                Ok(())
            }
            Step::Total(var) => document
                .compute_total(spec, var, axis)
                .ok_or_else(|| self.broken(document, &Expr::Const(0), &spec.vars[var].span, true)),
            Step::State(first, last) => match state::compute(spec, document, first..=last, axis) {
                Some(()) => Ok(()),
                // One by one, they show which of them is undefined.
                None => {
                    (first..=last).try_for_each(|var| self.take(document, Step::Total(var), axis))
                }
            },
            Step::Fact(fact) => {
                let fact = &spec.facts[fact];
                fact.check(spec, document).map_err(|breach| self.breached(document, fact, breach))
            }
        }
    }

    fn breached(&self, document: &Document, fact: &Fact, Breach { row, how }: Breach) -> Invalid {
        let value = |&var: &VarId| {
            let text = escape::clip(&document.show(self.spec, var, row?), 40);
            Some(format!("{} = {text}", self.spec.vars[var].name))
        };
        let spans = fact.merged.iter().chain([&fact.span]).sorted_by_key(|span| span.start);
        let (values, rule) = (
            fact.vars.iter().filter_map(value).join(", "),
            spans.map(|span| self.spec.quote(span, QUOTED)).join(" with "),
        );
        let place = self.place(fact.vars[0], row.unwrap_or(document.row(self.spec, fact.vars[0])));
        Invalid {
            place,
            message: format!("{values} {how}, which breaks the rule {rule}").trim_start().into(),
        }
    }

    /// Names the values in `expr`, starting with the innermost one, whose place it gives.
    fn broken(&self, document: &Document, expr: &Expr, span: &Span, is_undefined: bool) -> Invalid {
        let spec = self.spec;
        let mut values: Vec<(VarId, usize, String)> = Vec::new();
        collect_values(spec, document, expr, &mut |var, row, label| {
            if !values.iter().any(|known| (known.0, known.1) == (var, row)) {
                values.push((var, row, label.unwrap_or_else(|| self.label(document, var))));
            }
        });
        values.sort_by_key(|&(var, ..)| std::cmp::Reverse((spec.depth(var), var)));
        let shown: Vec<_> = values
            .iter()
            .map(|(var, row, label)| {
                format!("{label} = {}", escape::clip(&document.show(spec, *var, *row), 40))
            })
            .collect();
        // A running total has no place but its row's.
        let rows_of = |var: VarId| spec.rows_of(spec.vars[var].axis);
        let state = values.first().filter(|_| spec.reads_state(expr));
        let named =
            values.iter().filter(|one| state.is_none_or(|own| rows_of(own.0) == rows_of(one.0)));
        let in_row = || {
            let &(var, row, _) = state?;
            spec.vars_on(rows_of(var)).find_map(|other| self.place(other, row))
        };
        let subject = shown.first().map_or("the input", String::as_str);
        let others = if shown.len() > 1 {
            format!(", where {}", words::list(&shown[1..], 4))
        } else {
            String::new()
        };
        let why = if is_undefined {
            "; an index is out of range, a divisor is zero, or a function is undefined there"
        } else {
            ""
        };
        Invalid {
            place: { named }.find_map(|(var, row, _)| self.place(*var, *row)).or_else(in_row),
            message: format!(
                "{subject} breaks the rule {}{others}{why}",
                self.spec.quote(span, QUOTED)
            ),
        }
    }
}

/// Visits each value that `expr` reads, with its row, and its label if it is an element.
fn collect_values(
    spec: &Spec,
    document: &Document,
    expr: &Expr,
    visit: &mut dyn FnMut(VarId, usize, Option<String>),
) {
    expr.elements(&mut |var, indices| {
        if let Some(numbers) = document.evaluate_all(spec, indices)
            && let Some(row) = document.element_row(spec, var, &numbers)
        {
            visit(
                var,
                row,
                Some(format!("{}[{}]", spec.vars[var].name, numbers.iter().join("]["))),
            );
        }
    });
    expr.references(&mut |reference| {
        if let Reference::Var(var, 0) = reference
            && document.number(spec, var).is_some()
        {
            visit(var, document.row(spec, var), None);
            if let Kind::SoFar { keys, .. } = &spec.vars[var].kind {
                let own = keys
                    .iter()
                    .flat_map(Expr::vars)
                    .filter(|&key| document.is_in(spec, spec.vars[key].axis));
                own.for_each(|key| visit(key, document.row(spec, key), None));
            }
        }
    });
}
