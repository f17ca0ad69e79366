//! Reads an input by a spec's layout, checking each rule as soon as it can.

mod values;

use std::io::{Read, Write};
use std::ops::Range;

use super::checker::{Checker, QUOTED};
use super::document::{Document, Place, put};
use super::model::{AxisId, End, Expr, Field, Item, Kind, ROOT, Spec, VarId, tag};
use super::plain_rows::{PlainRows, VALUE_BYTES};
use super::scanner::Scanner;
use super::schedule::Schedule;
use crate::format::Invalid;

/// No file that hardcase takes could hold a longer word, or more rows.
const MAX_COUNT: usize = 1 << 28;

/// Fewer rows are not worth the preparation of the quick way.
const LEAST_PLAIN_ROWS: usize = 12;

type Checked<T = ()> = Result<T, Invalid>;

#[derive(Default)]
pub struct Options<'a> {
    /// Also takes other spacing, blank lines and a missing final newline.
    pub is_lenient: bool,
    /// Keeps every value in the document, not only those that a rule still needs.
    pub keeps_all: bool,
    /// Gets the input in the exact layout.
    pub copy: Option<&'a mut dyn Write>,
}

pub struct Contents {
    pub document: Document,
    /// The least and the greatest value of each variable that has any.
    pub extremes: Vec<Option<(i128, i128)>>,
}

pub fn read(
    spec: &Spec,
    schedule: &Schedule,
    source: &mut dyn Read,
    options: Options,
) -> Checked<Contents> {
    let mut reader = Reader {
        checker: Checker::new(spec),
        spec,
        schedule,
        scanner: Scanner::new(source),
        document: Document::new(spec),
        extremes: vec![None; spec.vars.len()],
        is_line_empty: true,
        options,
    };
    let outcome = reader.all();
    match reader.scanner.failure {
        Some(error) => Err(Invalid { place: None, message: format!("cannot read it: {error}") }),
        None => outcome.map(|()| Contents { document: reader.document, extremes: reader.extremes }),
    }
}

struct Reader<'a, 'o> {
    spec: &'a Spec,
    schedule: &'a Schedule,
    scanner: Scanner<'a>,
    document: Document,
    checker: Checker<'a>,
    extremes: Vec<Option<(i128, i128)>>,
    is_line_empty: bool,
    options: Options<'o>,
}

impl Reader<'_, '_> {
    fn all(&mut self) -> Checked {
        Invalid::check_unmarked(self.scanner.ahead(4))?;
        self.row(ROOT, Place::default(), |reader| reader.items(&reader.spec.layout))?;
        self.skip_blank_lines();
        if self.scanner.peek().is_some() {
            Err(self.scanner.unexpected("the end of the file"))
        } else {
            Ok(())
        }
    }

    fn skip_blank_lines(&mut self) {
        while self.options.is_lenient {
            self.scanner.skip_blanks();
            if !self.scanner.take(b'\n') {
                break;
            }
        }
    }

    fn row(
        &mut self,
        axis: AxisId,
        place: Place,
        read: impl FnOnce(&mut Self) -> Checked,
    ) -> Checked {
        let spec = self.spec;
        self.document.enter(spec, axis, place);
        for &total in &self.schedule.fresh_totals[axis] {
            if let Kind::Total { fold, .. } = spec.vars[total].kind {
                self.document.set(spec, total, fold.empty());
                self.checker.note_place(&self.document, total, self.scanner.place());
            }
        }
        read(self)?;
        for (step, path) in &self.schedule.after_row[axis] {
            self.document
                .each(spec, path, &mut |document| self.checker.take(document, *step, axis))?;
        }
        Ok(())
    }

    /// Reads the rows of `axis`, until `is_over` says so after a number of them.
    fn rows(
        &mut self,
        axis: AxisId,
        is_over: &dyn Fn(&mut Self, usize) -> bool,
        read: &dyn Fn(&mut Self) -> Checked,
        mut quick: Option<(PlainRows, usize)>,
    ) -> Checked<usize> {
        let is_kept = self.options.keeps_all || self.schedule.is_kept[axis];
        let start = self.document.set_span(self.spec, axis, 0).start;
        let mut count = 0;
        while !is_over(self, count) {
            self.row(
                axis,
                Place { row: if is_kept { start + count } else { 0 }, position: count },
                read,
            )?;
            count += 1;
            if let Some((rows, all)) = &mut quick {
                count = self.plain_rows(rows, axis, is_kept.then_some(start), count..*all)?;
            }
        }
        self.document.set_span(self.spec, axis, if is_kept { count } else { 0 });
        Ok(count)
    }

    /// Reads as many of the rows at `positions` as are plainly right. Returns the next position.
    /// `start` is the row of the first position, if they are kept.
    fn plain_rows(
        &mut self,
        rows: &mut PlainRows,
        axis: AxisId,
        start: Option<usize>,
        positions: Range<usize>,
    ) -> Checked<usize> {
        let (mut values, mut next) = (vec![(0, 0); rows.columns.len()], positions.start);
        let has_steps = rows.columns.iter().any(|column| !column.steps.is_empty());
        let place = |position| Place { row: start.map_or(0, |start| start + position), position };
        loop {
            let (first, line, column) = (next, self.scanner.line, self.scanner.column);
            let (bytes, mut used) = (self.scanner.ahead(VALUE_BYTES * values.len() + 1), 0);
            while next < positions.end
                && let Some(length) = rows.parse(&bytes[used..], &mut values)
            {
                if has_steps {
                    self.document.enter(self.spec, axis, place(next));
                }
                let (line, column) =
                    if rows.are_lines { (line + next - first, 1) } else { (line, column + used) };
                let row = place(next).row;
                for (own, &(value, at)) in
                    rows.columns.iter().zip(&values).filter(|_| has_steps || start.is_some())
                {
                    put(&mut self.document.numbers[own.var], row, value.into());
                    self.checker.note_place_in(own.var, row, (line, column + at));
                    for &step in &own.steps {
                        self.checker.take(&mut self.document, step, axis)?;
                    }
                }
                (used, next) = (used + length, next + 1);
            }
            if used == 0 {
                break;
            }
            self.document.enter(self.spec, axis, place(next - 1));
            self.scanner.skip(used);
            if rows.are_lines {
                (self.scanner.line, self.scanner.column) = (line + next - first, 1);
            }
        }
        for column in rows.columns.iter().filter(|_| next > positions.start) {
            if let Some((least, most)) = &mut self.extremes[column.var] {
                (*least, *most) =
                    ((*least).min(column.extremes.0.into()), (*most).max(column.extremes.1.into()));
            }
        }
        Ok(next)
    }

    /// `plain` is the variables of a row and whether it is a line, if it holds nothing else.
    fn counted_rows(
        &mut self,
        axis: AxisId,
        plain: Option<(&[VarId], bool)>,
        read: &dyn Fn(&mut Self) -> Checked,
    ) -> Checked {
        let definition = &self.spec.axes[axis];
        let count = self.document.evaluate(self.spec, &definition.count);
        let Some(count) =
            count.and_then(|count| usize::try_from(count).ok()).filter(|&count| count <= MAX_COUNT)
        else {
            let (text, count) = (
                self.spec.quote(&definition.span, QUOTED),
                count.map_or("undefined".into(), |count| count.to_string()),
            );
            return Err(Invalid {
                place: Some(self.scanner.place()),
                message: format!("the count in {text} is {count}"),
            });
        };
        let plain = plain.filter(|_| count >= LEAST_PLAIN_ROWS && self.options.copy.is_none());
        let quick = plain.and_then(|(vars, are_lines)| {
            PlainRows::of(self.spec, self.schedule, &self.document, axis, vars, are_lines)
        });
        self.rows(axis, &|_, read| read == count, read, quick.map(|rows| (rows, count))).map(drop)
    }

    fn items(&mut self, items: &[Item]) -> Checked {
        for item in items {
            match item {
                Item::Line(fields) => self.line(fields)?,
                Item::Either { selector, branches } => self.either(*selector, branches)?,
                Item::Repeat { axis, body, end: End::Counted } => {
                    let value = |field: &Field| {
                        if let Field::Value(var) = field { Some(*var) } else { None }
                    };
                    let vars: Option<Vec<_>> = match &body[..] {
                        [Item::Line(fields)] if !fields.is_empty() => {
                            fields.iter().map(value).collect()
                        }
                        _ => None,
                    };
                    self.counted_rows(*axis, vars.as_deref().map(|vars| (vars, true)), &|reader| {
                        reader.items(body)
                    })?
                }
                Item::Repeat { axis, body, end } => {
                    let place = (self.scanner.line, 1);
                    let count = self.rows(
                        *axis,
                        &|reader, _| reader.is_at(end),
                        &|reader| reader.items(body),
                        None,
                    )?;
                    if let Expr::Var(var) = self.spec.axes[*axis].count {
                        self.accept(var, count as i128, place)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether an open repeat ends here. At the end of the file it does, whatever should follow.
    fn is_at(&mut self, end: &End) -> bool {
        if !matches!(end, End::Line(words) if words.is_empty()) {
            self.skip_blank_lines();
        }
        let End::Line(words) = end else { return self.scanner.peek().is_none() };
        let line = self.scanner.until(words.concat().len() + 256, |byte| byte == b'\n');
        line.split(u8::is_ascii_whitespace)
            .filter(|word| !word.is_empty())
            .eq(words.iter().map(String::as_bytes))
            || self.scanner.peek().is_none()
    }

    fn either(&mut self, selector: VarId, branches: &[(AxisId, Vec<Field>)]) -> Checked {
        self.skip_blank_lines();
        let (place, word) = (self.scanner.place(), self.scanner.word(1000));
        let Some(chosen) = branches.iter().position(|(_, fields)| tag(fields).as_bytes() == word)
        else {
            let tags: Vec<_> =
                branches.iter().map(|(_, fields)| format!("\"{}\"", tag(fields))).collect();
            return Err(self
                .scanner
                .unexpected(&format!("a line that starts with {}", tags.join(" or "))));
        };
        self.accept(selector, chosen as i128, place)?;
        for array in branches.iter().flat_map(|(branch, _)| self.spec.children(*branch)) {
            self.document.set_span(self.spec, array, 0);
        }
        let (branch, fields) = &branches[chosen];
        self.row(*branch, self.document.cursor[*branch], |reader| reader.line(fields))
    }

    fn line(&mut self, fields: &[Field]) -> Checked {
        self.is_line_empty = true;
        for field in fields {
            match field {
                Field::Literal(word) => {
                    self.separator(&|_| format!("\"{word}\""))?;
                    if self.scanner.word(word.len() + 1) != word.as_bytes() {
                        return Err(self.scanner.unexpected(&format!("\"{word}\"")));
                    }
                    self.consume(word.len())?;
                }
                Field::Value(var) => self.value(*var)?,
                Field::Open(var) => self.open_array(*var)?,
                Field::Token(parts) => self.token(parts)?,
                Field::Tuples(vars) => {
                    self.counted_rows(self.spec.vars[vars[0]].axis, None, &|reader| {
                        vars.iter().try_for_each(|&var| reader.value(var))
                    })?
                }
                Field::Array(var) => self.counted_rows(
                    self.spec.vars[*var].axis,
                    Some((&[*var], false)),
                    &|reader| reader.value(*var),
                )?,
            }
        }
        self.echo(b"\n")?;
        if !self.options.is_lenient {
            return if self.scanner.take(b'\n') {
                Ok(())
            } else {
                Err(self.scanner.unexpected("the end of the line"))
            };
        }
        if !self.is_line_empty {
            self.scanner.skip_blanks();
            if !self.scanner.take(b'\n') && self.scanner.peek().is_some() {
                return Err(self.scanner.unexpected("the end of the line"));
            }
        } else if self.scanner.is_rest_blank() {
            self.scanner.skip_blanks();
            self.scanner.take(b'\n');
        }
        Ok(())
    }
}
