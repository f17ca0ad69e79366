//! Writes a document in a spec's layout.

use super::document::{Document, Place};
use super::model::{AxisId, Field, Item, Kind, ROOT, Spec, VarId};
use super::syntax::Part;

pub fn print(spec: &Spec, document: &mut Document) -> Vec<u8> {
    document.enter(spec, ROOT, Place::default());
    let mut printer = Printer { spec, document, text: Vec::new(), line_start: 0 };
    printer.items(&spec.layout);
    printer.text
}

struct Printer<'a> {
    spec: &'a Spec,
    document: &'a mut Document,
    text: Vec<u8>,
    line_start: usize,
}

impl Printer<'_> {
    fn items(&mut self, items: &[Item]) {
        for item in items {
            match item {
                Item::Line(fields) => self.line(fields),
                Item::Either { selector, branches } => {
                    let chosen = self.document.number(self.spec, *selector).unwrap_or(0);
                    self.line(&branches[chosen as usize].1);
                }
                Item::Repeat { axis, body, .. } => self.repeat(*axis, body),
            }
        }
    }

    fn repeat(&mut self, axis: AxisId, body: &[Item]) {
        if let [Item::Line(fields)] = body
            && self.integer_lines(axis, fields).is_some()
        {
            return;
        }
        for (position, row) in self.document.span(self.spec, axis).enumerate() {
            self.document.enter(self.spec, axis, Place { row, position });
            self.items(body);
        }
    }

    /// The quick way through lines that hold only integers, if these do.
    fn integer_lines(&mut self, axis: AxisId, fields: &[Field]) -> Option<()> {
        let (spec, rows) = (self.spec, self.document.span(self.spec, axis));
        let column = |field: &Field| match *field {
            Field::Value(var)
                if spec.vars[var].kind == Kind::Integer && spec.vars[var].axis == axis =>
            {
                Some(&self.document.numbers[var])
            }
            _ => None,
        };
        let columns: Vec<_> = fields.iter().map(column).collect::<Option<_>>()?;
        let (last, others) = columns.split_last()?;
        for row in rows {
            for column in others {
                push_integer(&mut self.text, column[row]);
                self.text.push(b' ');
            }
            push_integer(&mut self.text, last[row]);
            self.text.push(b'\n');
        }
        Some(())
    }

    fn line(&mut self, fields: &[Field]) {
        self.line_start = self.text.len();
        for field in fields {
            match field {
                Field::Literal(word) => {
                    self.separate();
                    self.text.extend(word.bytes());
                }
                Field::Value(var) => self.value(*var, self.document.row(self.spec, *var), true),
                Field::Token(parts) => {
                    self.separate();
                    for part in parts {
                        match *part {
                            Part::Text(ref text) => self.text.extend(text.bytes()),
                            Part::Number(var, width) => {
                                let value = self.document.number(self.spec, var).unwrap_or(0);
                                self.text.extend(format!("{value:0width$}").bytes());
                            }
                        }
                    }
                }
                Field::Tuples(vars) => {
                    for row in self.document.span(self.spec, self.spec.vars[vars[0]].axis) {
                        vars.iter().for_each(|&var| self.value(var, row, true));
                    }
                }
                Field::Array(var) | Field::Open(var)
                    if self.spec.vars[*var].kind == Kind::Integer =>
                {
                    for row in self.document.span(self.spec, self.spec.vars[*var].axis) {
                        self.separate();
                        push_integer(&mut self.text, self.document.numbers[*var][row]);
                    }
                }
                Field::Array(var) | Field::Open(var) => {
                    let own = &self.spec.vars[*var];
                    for (position, row) in self.document.span(self.spec, own.axis).enumerate() {
                        self.value(*var, row, position == 0 || !matches!(own.kind, Kind::Char(_)));
                    }
                }
            }
        }
        self.text.push(b'\n');
    }

    fn separate(&mut self) {
        if self.text.len() > self.line_start {
            self.text.push(b' ');
        }
    }

    fn value(&mut self, var: VarId, row: usize, is_new_word: bool) {
        if is_new_word && !(self.spec.is_word(var) && self.document.words[var][row].is_empty()) {
            self.separate();
        }
        let number = || self.document.numbers[var][row];
        match self.spec.vars[var].kind {
            Kind::Word { .. } => self.text.extend_from_slice(&self.document.words[var][row]),
            Kind::Char(_) => self.text.push(number() as u8),
            Kind::Integer => push_integer(&mut self.text, number()),
            _ => self.text.extend(self.spec.show(var, number()).bytes()),
        }
    }
}

#[inline]
fn push_integer(text: &mut Vec<u8>, value: i128) {
    let digits = &mut itoa::Buffer::new();
    // Sixty-four bits are much the quicker to write.
    let digits = match i64::try_from(value) {
        Ok(narrow) => digits.format(narrow),
        Err(_) => digits.format(value),
    };
    text.extend_from_slice(digits.as_bytes());
}
