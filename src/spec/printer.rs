//! Writes a document in a spec's layout.

use super::document::{Document, Place};
use super::model::{AxisId, Field, Item, Kind, ROOT, Spec, VarId};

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
        for (position, row) in self.document.span(self.spec, axis).enumerate() {
            self.document.enter(self.spec, axis, Place { row, position });
            self.items(body);
        }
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
                Field::Array(var) => {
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
            // Sixty-four bits are much the quicker to write.
            Kind::Integer if i64::try_from(number()).is_ok() => {
                self.text.extend_from_slice(itoa::Buffer::new().format(number() as i64).as_bytes())
            }
            _ => self.text.extend(self.spec.show(var, number()).bytes()),
        }
    }
}
