//! Reads the values of a line, and the spaces between them.

use super::{Checked, MAX_COUNT, Reader};
use crate::format::Invalid;
use crate::spec::document::Text;
use crate::spec::model::{Kind, VarId};
use crate::spec::scanner::{MAX_DIGITS, parse_number};
use crate::spec::syntax::Part;

impl Reader<'_, '_> {
    pub(super) fn echo(&mut self, bytes: &[u8]) -> Checked {
        let written = self.options.copy.as_mut().map_or(Ok(()), |copy| copy.write_all(bytes));
        written
            .map_err(|error| Invalid { place: None, message: format!("cannot copy it: {error}") })
    }

    pub(super) fn consume(&mut self, length: usize) -> Checked {
        if self.options.copy.is_some() {
            let bytes = self.scanner.ahead(length)[..length].to_vec();
            self.echo(&bytes)?;
        }
        self.scanner.skip(length);
        Ok(())
    }

    /// Moves past the space before a word, unless it is the first of its line.
    pub(super) fn separator(&mut self, wanted: &dyn Fn(&Self) -> String) -> Checked {
        if std::mem::take(&mut self.is_line_empty) {
            self.skip_blank_lines();
            return Ok(());
        }
        if self.options.is_lenient {
            self.scanner.skip_blanks();
        } else if !self.scanner.take(b' ') {
            return Err(self.scanner.unexpected(&format!("a space and then {}", wanted(self))));
        }
        self.echo(b" ")
    }

    pub(super) fn value(&mut self, var: VarId) -> Checked {
        let (spec, own) = (self.spec, &self.spec.vars[var]);
        let wanted = |reader: &Self| reader.checker.wanted(&reader.document, var);
        let is_at_line_end = matches!(self.scanner.peek(), Some(b'\n'))
            || (self.options.is_lenient && self.scanner.peek().is_none());
        match &own.kind {
            // The characters of an array have no spaces between them.
            Kind::Char(_) if own.dimensions > 0 && self.document.cursor[own.axis].position > 0 => {}
            Kind::Char(set) if self.is_line_empty && set.contains(&b' ') => {
                self.is_line_empty = false
            }
            Kind::Word { pattern } if is_at_line_end && spec.patterns[*pattern].matches(b"") => {}
            _ => self.separator(&wanted)?,
        }
        let place = self.scanner.place();
        let (value, length) = match &own.kind {
            Kind::Char(set) => {
                (self.scanner.peek().filter(|byte| set.contains(byte)).map(i128::from), 1)
            }
            Kind::Choice(_) | Kind::Word { .. } => {
                let (value, word) = self.text(var);
                let length = word.len();
                // An empty word has no space before it.
                let value =
                    value.filter(|_| length > 0 || is_at_line_end || self.options.is_lenient);
                if spec.is_word(var) && value.is_some() {
                    self.document.set_word(spec, var, word);
                    self.note(spec.length_of(var), length as i128, place);
                }
                (value, length)
            }
            kind => {
                let (least, scale) =
                    if let Kind::Real { least, scale } = *kind { (least, scale) } else { (0, 0) };
                let word = self.scanner.word(2 * MAX_DIGITS);
                (parse_number(word, least, scale), word.len())
            }
        };
        let Some(value) = value else {
            return Err(self.scanner.unexpected_text(&wanted(self), spec.takes_line(var)));
        };
        self.consume(length)?;
        self.accept(var, value, place)
    }

    /// The next word, or the rest of the line, with its value if `var` may hold it.
    fn text(&mut self, var: VarId) -> (Option<i128>, Text) {
        let choices =
            if let Kind::Choice(words) = &self.spec.vars[var].kind { &words[..] } else { &[] };
        let pattern = self.spec.pattern_of(var);
        let takes_line = self.spec.takes_line(var);
        let mut word =
            self.scanner.until(MAX_COUNT, |byte| byte < b' ' || (byte == b' ' && !takes_line));
        let value = |word: &[u8]| match pattern {
            Some(pattern) => pattern.matches(word).then_some(0),
            None => {
                choices.iter().position(|choice| choice.as_bytes() == word).map(|at| at as i128)
            }
        };
        if self.options.is_lenient && value(word).is_none() {
            word = word.trim_ascii_end();
        }
        (value(word), Text::from_slice(word))
    }

    fn note(&mut self, var: VarId, value: i128, place: (usize, usize)) {
        self.checker.note_place(&self.document, var, place);
        let (least, most) = self.extremes[var].get_or_insert((value, value));
        (*least, *most) = (value.min(*least), value.max(*most));
    }

    pub(super) fn accept(&mut self, var: VarId, value: i128, place: (usize, usize)) -> Checked {
        self.document.set(self.spec, var, value);
        self.note(var, value, place);
        let axis = self.spec.vars[var].axis;
        self.schedule.after_value[var]
            .iter()
            .try_for_each(|&step| self.checker.take(&mut self.document, step, axis))
    }

    pub(super) fn open_array(&mut self, var: VarId) -> Checked {
        let (own, place) = (&self.spec.vars[var], self.scanner.place());
        let is_over = |reader: &mut Self, count: usize| match &own.kind {
            Kind::Char(set) if count > 0 => {
                reader.scanner.peek().is_none_or(|next| next <= b' ' && !set.contains(&next))
            }
            _ if reader.options.is_lenient => reader.scanner.is_rest_blank(),
            _ => reader.scanner.peek().is_none_or(|next| next == b'\n'),
        };
        let count = self.rows(own.axis, &is_over, &|reader| reader.value(var), None)?;
        self.accept(self.spec.axes[own.axis].count.vars()[0], count as i128, place)
    }

    /// A word that holds several numbers.
    pub(super) fn token(&mut self, parts: &[Part<VarId>]) -> Checked {
        let spec = self.spec;
        let form = |part: &Part<VarId>| match part {
            Part::Text(text) => text.clone(),
            Part::Number(var, 0) => format!("{{{}}}", spec.vars[*var].name),
            Part::Number(var, width) => format!("{{{}:0{width}}}", spec.vars[*var].name),
        };
        let wanted = || format!("a word of the form {}", String::from_iter(parts.iter().map(form)));
        self.separator(&|_| wanted())?;
        let word = self.scanner.word(MAX_COUNT);
        let (length, Some(values)) = (word.len(), split(word, parts)) else {
            return Err(self.scanner.unexpected(&wanted()));
        };
        let (line, column) = self.scanner.place();
        self.consume(length)?;
        values
            .into_iter()
            .try_for_each(|(var, value, at)| self.accept(var, value, (line, column + at)))
    }
}

/// Each number in `word`, with its variable and where it starts.
fn split(word: &[u8], parts: &[Part<VarId>]) -> Option<Vec<(VarId, i128, usize)>> {
    let (mut values, mut rest) = (Vec::new(), word);
    for part in parts {
        let (var, width) = match part {
            Part::Text(text) => {
                rest = rest.strip_prefix(text.as_bytes())?;
                continue;
            }
            Part::Number(var, width) => (*var, *width),
        };
        let sign = usize::from(width == 0 && rest.starts_with(b"-"));
        let digits = rest[sign..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let (number, after) = rest.split_at(if width == 0 {
            sign + digits
        } else {
            (digits >= width).then_some(width)?
        });
        let value = if width == 0 {
            parse_number(number, 0, 0)
        } else {
            str::from_utf8(number).ok()?.parse().ok()
        };
        values.push((var, value?, word.len() - rest.len()));
        rest = after;
    }
    rest.is_empty().then_some(values)
}
