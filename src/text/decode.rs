//! Text as editors and shells save it. No encoding is guessed: only a byte-order mark names one.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::escape;
use crate::error::usage;

const BUFFER_BYTES: usize = 1 << 16;

/// A file's text, with `\n` line ends.
pub fn text(saved: &[u8]) -> String {
    UTF_8.decode(saved).0.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

/// Reads test data without its mark, converted if that says UTF-16, and with `\n` line ends.
/// Other bytes pass unchanged.
pub fn reader<'a>(saved: impl Read + 'a) -> impl BufRead + 'a {
    let unmarked = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(saved);
    let source = BufReader::with_capacity(BUFFER_BYTES, unmarked);
    BufReader::with_capacity(BUFFER_BYTES, PlainLines { source, returns: 0 })
}

/// Drops the CRs before an LF, which a text-mode write may have doubled. Any other CR ends a line.
struct PlainLines<R> {
    source: R,
    /// CRs that were read, and whose meaning depends on the next byte.
    returns: usize,
}

impl<R: BufRead> Read for PlainLines<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.source.fill_buf()?.starts_with(b"\r") {
            self.source.consume(1);
            self.returns += 1;
        }
        let mut chunk = self.source.fill_buf()?;
        if self.returns > 0 && !chunk.starts_with(b"\n") {
            let count = io::repeat(b'\n').take(self.returns as u64).read(out)?;
            self.returns -= count;
            return Ok(count);
        }
        chunk = &chunk[..memchr::memchr(b'\r', chunk).unwrap_or(chunk.len())];
        let count = chunk.read(out)?;
        self.source.consume(count);
        self.returns = 0;
        Ok(count)
    }
}

/// Copies what [`reader`] gives, with `\n` after the last line too.
pub fn copy_data(saved: impl Read, out: &mut dyn Write) -> io::Result<()> {
    let (mut source, mut last) = (reader(saved), b'\n');
    while let chunk @ [.., end] = source.fill_buf()? {
        out.write_all(chunk)?;
        let length = chunk.len();
        last = *end;
        source.consume(length);
    }
    out.write_all(if last == b'\n' { b"" } else { b"\n" })
}

/// [`copy_data`] for bytes in memory.
pub fn data(saved: &[u8]) -> Vec<u8> {
    let mut clean = Vec::with_capacity(saved.len() + 1);
    copy_data(saved, &mut clean).expect("memory takes any read and write");
    clean
}

/// Refuses the file at `path` if it starts as UTF-16 without a mark does.
pub fn refuse_zero_bytes(head: &[u8], path: &Path) -> anyhow::Result<()> {
    let ([0, 1..=255, ..] | [1..=255, 0, ..]) = head else { return Ok(()) };
    let name = escape::path(path);
    Err(usage!("{name} has zero bytes, as UTF-16 without its mark does; save it as UTF-8"))
}

/// Whether a file starts with a byte-order mark.
pub fn is_marked(head: &[u8]) -> bool {
    Encoding::for_bom(head).is_some()
}

/// Whether a file starts with a byte-order mark, or its first line ends in CRLF.
pub fn is_from_windows(saved: impl BufRead) -> io::Result<bool> {
    let line = saved.split(b'\n').next().transpose()?.unwrap_or_default();
    Ok(is_marked(&line) || line.ends_with(b"\r"))
}

/// Whether [`copy_data`] would certainly change nothing.
pub fn is_clean(mut saved: impl BufRead) -> io::Result<bool> {
    let (mut is_plain, mut last) = (!is_marked(saved.fill_buf()?), b'\n');
    while is_plain && let chunk @ [.., end] = saved.fill_buf()? {
        let length = chunk.len();
        (is_plain, last) = (memchr::memchr(b'\r', chunk).is_none(), *end);
        saved.consume(length);
    }
    Ok(is_plain && last == b'\n')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_marked_encoding_gives_the_same_text() {
        let original = "\u{feff}// 탈출\r\nx\r\n";
        let [little, big] = [u16::to_le_bytes, u16::to_be_bytes]
            .map(|bytes| Vec::from_iter(original.encode_utf16().flat_map(bytes)));
        for saved in [original.into(), little, big] {
            assert_eq!(text(&saved), "// 탈출\nx\n");
            assert_eq!(data(&saved), "// 탈출\nx\n".as_bytes());
        }
    }

    #[test]
    fn data_keeps_every_byte_but_marks_and_line_ends() {
        for (saved, clean) in [
            (&b"\xef\xbb\xbf a\xff \r\n\r\nb"[..], &b" a\xff \n\nb\n"[..]),
            (b"", b""),
            (b"1\r\r2\r", b"1\n\n2\n"),
            (b"1\r\r\n2\r", b"1\n2\n"),
        ] {
            assert_eq!(data(saved), clean, "{}", saved.escape_ascii());
            assert_eq!(is_clean(saved).unwrap(), saved.is_empty());
        }
        let across_buffers = "12\r\n3\r\n".repeat(BUFFER_BYTES);
        assert!(data(across_buffers.as_bytes()) == across_buffers.replace('\r', "").as_bytes());
    }
}
