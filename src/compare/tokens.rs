//! Splits a stream at white space. A long token comes in pieces, so memory stays bounded.

use std::fmt;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, BufRead};

use crate::text::words::count;

pub const PIECE_BYTES: usize = 4096;

/// A place in a stream.
#[derive(Clone, Copy, Default)]
pub struct Position {
    pub offset: u64,
    pub lines_before: u64,
}

impl Position {
    pub fn advance(&mut self, over: &[u8]) {
        self.offset += over.len() as u64;
        self.lines_before += over.iter().filter(|&&byte| byte == b'\n').count() as u64;
    }
}

/// A run of white space, summed up. Carriage returns have no width.
#[derive(Default)]
pub struct Gap {
    pub width: usize,
    pub line_breaks: usize,
    /// The width of what follows its last line break.
    pub indent_width: usize,
    /// How many of those are no plain spaces.
    pub tabs: usize,
    returns: usize,
    indent: DefaultHasher,
    whole: DefaultHasher,
}

impl Gap {
    fn extend(&mut self, spaces: &[u8]) {
        self.whole.write(spaces);
        self.returns += spaces.iter().filter(|&&byte| byte == b'\r').count();
        for &byte in spaces.iter().filter(|&&byte| byte != b'\r') {
            self.width += 1;
            if byte == b'\n' {
                self.line_breaks += 1;
                (self.indent, self.indent_width, self.tabs) = Default::default();
            } else {
                self.indent.write_u8(byte);
                self.indent_width += 1;
                self.tabs += usize::from(byte != b' ');
            }
        }
    }

    pub fn indent(&self) -> u64 {
        self.indent.finish()
    }

    pub fn digest(&self) -> u64 {
        self.whole.finish()
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spaces = self.width - self.line_breaks - self.tabs;
        let parts = [(self.line_breaks, "line break"), (spaces, "space"), (self.tabs, "tab")];
        let parts = parts.into_iter().chain([(self.returns, "carriage return")]);
        let parts = Vec::from_iter(parts.filter(|one| one.0 > 0).map(|one| count(one.0, one.1)));
        out.write_str(&if parts.is_empty() { "no space".into() } else { parts.join(" and ") })
    }
}

#[derive(Default)]
pub struct Piece {
    /// What came before it, if gaps are minded.
    pub gap: Gap,
    pub bytes: Vec<u8>,
    pub start: Position,
    /// The token goes on in the next piece.
    pub continues: bool,
    pub is_continuation: bool,
}

impl Piece {
    pub fn is_end(&self) -> bool {
        self.bytes.is_empty()
    }

    /// Its digits without a sign or leading zeros, if it is an integer.
    pub fn integer(&self) -> Option<&str> {
        let digits = str::from_utf8(&self.bytes).ok()?.trim_start_matches(['+', '-', '0']);
        digits.bytes().all(|byte| byte.is_ascii_digit()).then_some(digits)
    }

    pub fn number(&self) -> Option<f64> {
        let number: f64 = std::str::from_utf8(&self.bytes).ok()?.parse().ok()?;
        (number.is_finite() && !self.continues && !self.is_continuation).then_some(number)
    }
}

pub struct Tokens<R> {
    reader: R,
    at: Position,
    piece: Piece,
    minds_gaps: bool,
}

impl<R: BufRead> Tokens<R> {
    pub fn new(reader: R, minds_gaps: bool) -> Self {
        Self { reader, at: Position::default(), piece: Piece::default(), minds_gaps }
    }

    pub fn next_piece(&mut self) -> io::Result<&Piece> {
        self.skip_space()?;
        let piece = &mut self.piece;
        piece.is_continuation = piece.continues;
        piece.start = self.at;
        piece.bytes.clear();
        loop {
            let buffer = self.reader.fill_buf()?;
            piece.continues = buffer.first().is_some_and(|&byte| !is_space(byte));
            let room = PIECE_BYTES - piece.bytes.len();
            let length = buffer.iter().take(room).take_while(|&&byte| !is_space(byte)).count();
            if length == 0 {
                return Ok(piece);
            }
            piece.bytes.extend_from_slice(&buffer[..length]);
            self.at.offset += length as u64;
            self.reader.consume(length);
        }
    }

    fn skip_space(&mut self) -> io::Result<()> {
        if self.minds_gaps {
            self.piece.gap = Gap::default();
        }
        loop {
            let buffer = self.reader.fill_buf()?;
            let length = buffer.iter().take_while(|&&byte| is_space(byte)).count();
            if length == 0 {
                return Ok(());
            }
            if self.minds_gaps {
                self.piece.gap.extend(&buffer[..length]);
            }
            self.at.advance(&buffer[..length]);
            self.reader.consume(length);
        }
    }
}

/// C's `isspace`, which contest judges use.
fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}
