//! Reads an input's bytes a word at a time, knowing the line and column.

use std::io::{self, Read};

use crate::format::Invalid;
use crate::text::escape;

pub const MAX_DIGITS: usize = 36;
const CHUNK_BYTES: usize = 1 << 16;

/// The value of a number in its one right spelling, in units of 10^-`scale`.
pub fn parse_number(word: &[u8], least: u32, scale: u32) -> Option<i128> {
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    let (whole, fraction) = match digits.iter().position(|&byte| byte == b'.') {
        Some(point) => {
            (&digits[..point], Some(&digits[point + 1..]).filter(|fraction| !fraction.is_empty())?)
        }
        None => (digits, &[][..]),
    };
    let decimals = fraction.len() as u32;
    if matches!(whole, [] | [b'0', _, ..])
        || whole.len() + scale as usize > MAX_DIGITS
        || !(least..=scale).contains(&decimals)
    {
        return None;
    }
    let mut value = 0;
    for byte in whole.iter().chain(fraction) {
        value = value * 10 + i128::from(Some(byte.wrapping_sub(b'0')).filter(|digit| *digit < 10)?);
    }
    value *= 10_i128.pow(scale - decimals);
    if digits.len() == word.len() { Some(value) } else { (value != 0).then_some(-value) }
}

pub struct Scanner<'a> {
    source: &'a mut dyn Read,
    buffer: Vec<u8>,
    at: usize,
    is_exhausted: bool,
    pub failure: Option<io::Error>,
    pub line: usize,
    pub column: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(source: &'a mut dyn Read) -> Self {
        Self {
            source,
            buffer: Vec::new(),
            at: 0,
            is_exhausted: false,
            failure: None,
            line: 1,
            column: 1,
        }
    }

    /// The unread bytes: at least `wanted` of them, unless the input ends first.
    pub fn ahead(&mut self, wanted: usize) -> &[u8] {
        if self.buffer.len() - self.at < wanted && !self.is_exhausted {
            self.buffer.drain(..std::mem::take(&mut self.at));
            let more = wanted.max(CHUNK_BYTES);
            match self.source.take(more as u64).read_to_end(&mut self.buffer) {
                Ok(count) => self.is_exhausted = count < more,
                Err(error) => (self.is_exhausted, self.failure) = (true, Some(error)),
            }
        }
        &self.buffer[self.at..]
    }

    pub fn place(&self) -> (usize, usize) {
        (self.line, self.column)
    }

    pub fn peek(&mut self) -> Option<u8> {
        self.ahead(1).first().copied()
    }

    /// The next bytes up to one that `ends`, but no more than `most`. They stay unread.
    pub fn until(&mut self, most: usize, ends: impl Fn(u8) -> bool) -> &[u8] {
        let mut wanted = 64;
        loop {
            let ahead = self.ahead(wanted);
            let ahead = &ahead[..ahead.len().min(most)];
            let found = ahead.iter().position(|&byte| ends(byte));
            if let Some(length) =
                found.or((ahead.len() < wanted || ahead.len() == most).then_some(ahead.len()))
            {
                return &self.buffer[self.at..self.at + length];
            }
            wanted = 2 * ahead.len();
        }
    }

    pub fn word(&mut self, most: usize) -> &[u8] {
        self.until(most, |byte| byte <= b' ')
    }

    pub fn is_rest_blank(&mut self) -> bool {
        self.until(256, |byte| byte == b'\n').trim_ascii().is_empty()
    }

    /// Moves past bytes of one line.
    pub fn skip(&mut self, count: usize) {
        (self.at, self.column) = (self.at + count, self.column + count);
    }

    pub fn take(&mut self, byte: u8) -> bool {
        let is_there = self.peek() == Some(byte);
        if is_there {
            self.skip(1);
            if byte == b'\n' {
                (self.line, self.column) = (self.line + 1, 1);
            }
        }
        is_there
    }

    /// Moves past spaces, tabs, carriage returns and no-break spaces.
    pub fn skip_blanks(&mut self) {
        loop {
            match self.ahead(2) {
                [b' ' | b'\t' | b'\r' | 0x1a, ..] => self.skip(1),
                [0xc2, 0xa0, ..] => self.skip(2),
                _ => return,
            }
        }
    }

    pub fn unexpected(&mut self, wanted: &str) -> Invalid {
        self.unexpected_text(wanted, false)
    }

    /// With `is_line`, it quotes the rest of the line, and not only the next word.
    pub fn unexpected_text(&mut self, wanted: &str, is_line: bool) -> Invalid {
        let ends: &[u8] = if is_line { b"\n\r" } else { b" \n\r\t" };
        let found = match self.peek() {
            None => "the end of the file".to_owned(),
            Some(b'\r') => "a carriage return (CRLF line ends)".to_owned(),
            Some(b'\n') if self.column == 1 => "a blank line".to_owned(),
            Some(b'\n') => "the end of the line".to_owned(),
            Some(b' ') => {
                let next = self.ahead(2).get(1).is_some_and(|&byte| byte > b' ');
                let more = escape::clip(
                    &escape::visible(self.until(100, |byte| byte == b'\n').trim_ascii()),
                    24,
                );
                if next && self.column > 1 {
                    format!("a space and \"{more}\"")
                } else {
                    "a space".to_owned()
                }
            }
            Some(b'\t') => "a tab".to_owned(),
            Some(_) => format!(
                "\"{}\"",
                escape::clip(&escape::visible(self.until(200, |byte| ends.contains(&byte))), 40)
            ),
        };
        Invalid { place: Some(self.place()), message: format!("expected {wanted}, found {found}") }
    }
}
