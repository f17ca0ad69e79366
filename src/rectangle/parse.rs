//! Reads an input, strictly or as people save it. One grammar serves both, so they cannot
//! disagree on a value; they differ only in the white space that they take.

use std::io::{self, BufRead};

use super::grid::{self, Grid, WORD_BITS};
use super::instance::{Instance, MAX_SIDE, MIN_SIDE, placements};
use crate::format::Invalid;
use crate::text::{decode, escape, units};

/// Far more than any way of saving a valid input takes.
const MAX_BYTES: u64 = 64 * units::MIB;

pub fn strict(mut input: impl BufRead) -> Result<Instance, Invalid> {
    Invalid::check_unmarked(input.fill_buf().map_err(unreadable)?)?;
    read(input, true)
}

pub fn lenient(mut saved: impl BufRead) -> Result<Instance, Invalid> {
    match saved.fill_buf().map_err(unreadable)? {
        // Plain ASCII skips the decoder, which would copy it once more.
        [b'0'..=b'9', 1..=127, ..] => read(saved, false),
        _ => read(decode::reader(saved), false),
    }
}

fn read(source: impl BufRead, is_strict: bool) -> Result<Instance, Invalid> {
    let source = &mut source.take(MAX_BYTES);
    let (text, failure) = (Vec::new(), None);
    let mut reader = Reader { source, text, failure, is_strict, at: 0, line: 1, line_start: 0 };
    reader.refill();
    let instance = reader.instance();
    match reader.failure {
        Some(error) => Err(unreadable(error)),
        None if source.limit() == 0 => Err(Invalid {
            place: None,
            message: format!("it is larger than the limit of {}", units::size(MAX_BYTES)),
        }),
        None => instance,
    }
}

fn unreadable(error: io::Error) -> Invalid {
    Invalid { place: None, message: format!("cannot read it: {error}") }
}

struct Reader<'a> {
    source: &'a mut dyn BufRead,
    /// The current line. It is empty only at the end of the source.
    text: Vec<u8>,
    failure: Option<io::Error>,
    is_strict: bool,
    at: usize,
    line: usize,
    line_start: usize,
}

impl Reader<'_> {
    fn refill(&mut self) {
        if self.at == self.text.len() {
            self.text.clear();
            self.at = 0;
            if let Err(error) = self.source.read_until(b'\n', &mut self.text) {
                self.failure = Some(error);
            }
        }
    }

    fn instance(&mut self) -> Result<Instance, Invalid> {
        self.skip_blank_lines();
        let rows = self.number("N (rows)", MIN_SIDE, MAX_SIDE)?;
        let columns = self.number("M (columns)", MIN_SIDE, MAX_SIDE)?;
        self.end_line(|| "N and M".to_owned())?;

        let mut walls = Grid::empty((rows, columns));
        for row in 0..rows {
            if !self.take_exact_row(walls.row_mut(row), columns) {
                walls.row_mut(row).fill(0);
                self.row(&mut walls, row)?;
            }
            self.end_line(|| format!("the {columns} cells of row {}", row + 1))?;
        }

        let after_board = |mut error: Invalid| {
            error.message += &format!("; the line after the {rows} rows is H W Sr Sc Fr Fc");
            error
        };
        let height = self.number("H (the rectangle's height)", 1, rows).map_err(after_board)?;
        let width = self.number("W (the rectangle's width)", 1, columns).map_err(after_board)?;
        let (last_row, last_column) = placements((rows, columns), (height, width));
        let start_place = self.place(self.at + self.blank_length());
        let mut position = |row_name, column_name| {
            let row = self.number(row_name, 1, last_row).map_err(after_board)?;
            Ok((row - 1, self.number(column_name, 1, last_column).map_err(after_board)? - 1))
        };
        let start = position("Sr (the start's row)", "Sc (the start's column)")?;
        let goal = position("Fr (the goal's row)", "Fc (the goal's column)")?;

        if walls.count(start, (height, width)) > 0 {
            let wall = grid::cells(start, (height, width)).find(|&cell| walls.get(cell));
            let (row, column) = wall.expect("the count found one");
            let found = format!("the wall in row {}, column {}", row + 1, column + 1);
            let message = format!("expected a start that covers no wall, found {found} under it");
            return Err(Invalid { place: Some(start_place), message });
        }
        self.end_line(|| "H W Sr Sc Fr Fc".to_owned())?;
        if self.at < self.text.len() {
            return Err(self.unexpected("the end of the file, which holds one case"));
        }
        Ok(Instance { walls, rectangle: (height, width), start, goal })
    }

    /// The fast path: a row with single spaces, taken eight bytes at a time.
    fn take_exact_row(&mut self, words: &mut [u64], columns: usize) -> bool {
        const FOUR_ZEROS: u64 = u64::from_le_bytes(*b"0 0 0 0 ");
        const CELL_BITS: u64 = 0x0001_0001_0001_0001;
        /// Moves bits 0, 16, 32 and 48 to bits 60 to 63.
        const GATHER: u64 = 1 << 60 | 1 << 45 | 1 << 30 | 1 << 15;

        let length = 2 * columns - 1;
        let Some(row) = self.text.get(self.at..self.at + length) else { return false };
        let mut stray_bits = 0;
        let mut pack = |bytes: &[u8; 2 * WORD_BITS]| {
            bytes.as_chunks::<8>().0.iter().fold(0, |word, chunk| {
                let cells = u64::from_le_bytes(*chunk) ^ FOUR_ZEROS;
                stray_bits |= cells;
                word >> 4 | cells.wrapping_mul(GATHER) & 0xf << 60
            })
        };
        let (whole, rest) = row.as_chunks::<{ 2 * WORD_BITS }>();
        for (word, bytes) in words.iter_mut().zip(whole) {
            *word = pack(bytes);
        }
        let mut padded: [u8; 2 * WORD_BITS] = std::array::from_fn(|at| b"0 "[at % 2]);
        padded[..rest.len()].copy_from_slice(rest);
        words[whole.len()] = pack(&padded);

        let ends_here = matches!(self.text.get(self.at + length), Some(b'\n' | b'\r' | b' '));
        let is_exact = stray_bits & !CELL_BITS == 0 && ends_here;
        self.at += if is_exact { length } else { 0 };
        is_exact
    }

    fn row(&mut self, walls: &mut Grid, row: usize) -> Result<(), Invalid> {
        let (rows, columns) = walls.size();
        for column in 0..columns {
            let wanted =
                || format!("cell {} of {columns} in row {} of {rows}, 0 or 1", column + 1, row + 1);
            self.reach_word(&wanted)?;
            match self.word_here() {
                b"0" => {}
                b"1" => walls.set((row, column), true),
                _ => return Err(self.unexpected(&wanted())),
            }
            self.at += 1;
        }
        Ok(())
    }

    fn number(&mut self, name: &str, least: usize, most: usize) -> Result<usize, Invalid> {
        let wanted = || format!("{name}, from {least} to {most}");
        self.reach_word(&wanted)?;
        let word = self.word_here();
        let is_plain = word.iter().all(u8::is_ascii_digit)
            && !(self.is_strict && word.len() > 1 && word[0] == b'0');
        let value = std::str::from_utf8(word).ok().and_then(|digits| digits.parse().ok());
        let value = value.filter(|value| is_plain && (least..=most).contains(value));
        let value = value.ok_or_else(|| self.unexpected(&wanted()))?;
        self.at += word.len();
        Ok(value)
    }

    /// Moves past the white space before the line's next word.
    fn reach_word(&mut self, wanted: &dyn Fn() -> String) -> Result<(), Invalid> {
        if !self.is_strict {
            self.skip_blanks();
        } else if self.at > self.line_start {
            if self.text.get(self.at) != Some(&b' ') {
                return Err(self.unexpected(&format!("a space and then {}", wanted())));
            }
            self.at += 1;
        }
        Ok(())
    }

    fn word_here(&self) -> &[u8] {
        let rest = &self.text[self.at..];
        let ends = |at: usize| matches!(rest[at], b'\n' | b'\r') || blank_length(&rest[at..]) > 0;
        &rest[..(0..rest.len()).find(|&at| ends(at)).unwrap_or(rest.len())]
    }

    fn end_line(&mut self, after: impl Fn() -> String) -> Result<(), Invalid> {
        if !self.is_strict {
            self.skip_blanks();
        }
        if !self.take_line_break() && (self.is_strict || self.at < self.text.len()) {
            return Err(self.unexpected(&format!("a newline after {}", after())));
        }
        self.skip_blank_lines();
        Ok(())
    }

    fn take_line_break(&mut self) -> bool {
        self.at += match &self.text[self.at..] {
            [b'\n', ..] => 1,
            [b'\r', b'\n', ..] if !self.is_strict => 2,
            [b'\r', ..] if !self.is_strict => 1,
            _ => return false,
        };
        self.refill();
        self.line += 1;
        self.line_start = self.at;
        true
    }

    fn skip_blank_lines(&mut self) {
        if !self.is_strict {
            self.skip_blanks();
            while self.take_line_break() {
                self.skip_blanks();
            }
        }
    }

    fn skip_blanks(&mut self) {
        while let length @ 1.. = self.blank_length() {
            self.at += length;
        }
    }

    fn blank_length(&self) -> usize {
        blank_length(&self.text[self.at..])
    }

    fn unexpected(&self, wanted: &str) -> Invalid {
        let quote = |bytes: &[u8]| {
            format!("\"{}\"", escape::clip(&escape::visible(&bytes[..bytes.len().min(200)]), 24))
        };
        let found = match &self.text[self.at..] {
            [] => "the end of the file".to_owned(),
            [b'\r', ..] if self.is_strict => "a carriage return (CRLF line ends)".to_owned(),
            [b'\n' | b'\r', ..] if self.at == self.line_start => "a blank line".to_owned(),
            [b'\n' | b'\r', ..] => "the end of the line".to_owned(),
            [b' ', ..] => "a space".to_owned(),
            [b'\t', ..] => "a tab".to_owned(),
            rest if self.blank_length() > 0 => quote(&rest[..self.blank_length()]),
            _ => quote(self.word_here()),
        };
        self.error(format!("expected {wanted}, found {found}"))
    }

    fn error(&self, message: String) -> Invalid {
        Invalid { place: Some(self.place(self.at)), message }
    }

    fn place(&self, at: usize) -> (usize, usize) {
        let is_first_byte = |byte: &&u8| **byte & 0xc0 != 0x80;
        (self.line, 1 + self.text[self.line_start..at].iter().filter(is_first_byte).count())
    }
}

/// The bytes in the blank that `text` starts with, or 0. A line break is not a blank.
fn blank_length(text: &[u8]) -> usize {
    match text {
        // Space, tab, form feed, and the Ctrl-Z that ends a DOS file.
        [b' ' | b'\t' | 0x0c | 0x1a, ..] => 1,
        [0..=0x7f, ..] => 0,
        // No-break and full-width spaces in UTF-8, then in CP949 and Latin-1.
        [0xc2, 0xa0, ..] | [0xa1, 0xa1, ..] => 2,
        [0xe3, 0x80, 0x80, ..] => 3,
        [0xa0, ..] => 1,
        // Typographic and zero-width spaces, and a stray byte-order mark.
        [0xe2, 0x80, 0x80..=0x8b | 0xaf, ..] | [0xef, 0xbb, 0xbf, ..] => 3,
        _ => 0,
    }
}
