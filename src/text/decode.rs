//! Text as editors and shells save it.

use std::io::{self, BufRead, BufReader, Read, Write};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_KR, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

const BUFFER_BYTES: usize = 1 << 16;

/// The Unicode encoding that the first bytes announce.
pub fn announced(head: &[u8]) -> Option<&'static Encoding> {
    match head {
        // Without a byte-order mark, UTF-16 shows in the zero halves of its ASCII characters.
        [1..=127, 0, 1..=127, 0, ..] => Some(UTF_16LE),
        [0, 1..=127, 0, 1..=127, ..] => Some(UTF_16BE),
        _ => Encoding::for_bom(head).map(|(encoding, _)| encoding),
    }
}

/// The likeliest encoding of a whole file. A few bytes fit many, so Korean is preferred, as most
/// of BOJ's files are, and then Western European.
pub fn encoding(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let [korean, western] =
        [b"kr", b"de"].map(|hint| detector.guess(Some(hint), Utf8Detection::Allow));
    // A hint is also the answer when nothing fits, so the Korean reading must be whole.
    let is_korean = korean == EUC_KR && !EUC_KR.decode(bytes).2;
    announced(bytes).unwrap_or(if is_korean { korean } else { western })
}

/// A file's text, with `\n` line ends.
pub fn text(bytes: &[u8]) -> String {
    let (decoded, ..) = encoding(bytes).decode(bytes);
    // A text-mode write of text that already had CRLF doubles the CR.
    decoded.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

/// Drops a byte-order mark and converts UTF-16. Other bytes pass unchanged.
pub fn unmarked<'a>(mut saved: impl Read + 'a) -> io::Result<impl BufRead + 'a> {
    let mut head = Vec::new();
    saved.by_ref().take(4).read_to_end(&mut head)?;
    let decoded = DecodeReaderBytesBuilder::new()
        .encoding(announced(&head).filter(|&encoding| encoding != UTF_8))
        .utf8_passthru(true)
        .strip_bom(true)
        .build(io::Cursor::new(head).chain(saved));
    Ok(BufReader::with_capacity(BUFFER_BYTES, decoded))
}

/// Reads a file unmarked, and with `\n` for each CR if its lines end in that alone.
pub fn with_plain_lines<'a>(saved: impl Read + 'a) -> io::Result<impl Read + 'a> {
    struct Translated<R>(R, bool);
    impl<R: Read> Read for Translated<R> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let count = self.0.read(buffer)?;
            if self.1 {
                buffer[..count]
                    .iter_mut()
                    .filter(|byte| **byte == b'\r')
                    .for_each(|byte| *byte = b'\n');
            }
            Ok(count)
        }
    }
    let (mut source, mut head) = (unmarked(saved)?, Vec::new());
    source.by_ref().take(BUFFER_BYTES as u64).read_to_end(&mut head)?;
    let is_translated = has_only_returns(&head);
    Ok(Translated(io::Cursor::new(head).chain(source), is_translated))
}

/// Whether a file starts with a byte-order mark, or has CRLF line ends.
pub fn is_from_windows(mut saved: impl BufRead) -> io::Result<bool> {
    if Encoding::for_bom(saved.fill_buf()?).is_some() {
        return Ok(true);
    }
    let mut previous = 0;
    while let chunk @ [.., last] = saved.fill_buf()? {
        if let Some(end) = memchr::memchr(b'\n', chunk) {
            return Ok(chunk[..end].last().unwrap_or(&previous) == &b'\r');
        }
        let length = chunk.len();
        previous = *last;
        saved.consume(length);
    }
    Ok(false)
}

/// Whether the lines of a file that starts so end in CR alone. Elsewhere a lone CR is data.
fn has_only_returns(head: &[u8]) -> bool {
    !head.contains(&b'\n') && head.trim_ascii_end().contains(&b'\r')
}

/// Copies test data as a program expects it: unmarked, with `\n` after every line.
pub fn copy_data(saved: impl Read, out: &mut dyn Write) -> io::Result<()> {
    if !copy_lines(saved, out)? {
        out.write_all(b"\n")?;
    }
    Ok(())
}

/// Copies a file unmarked and with `\n` line ends. Returns whether its last line was ended.
pub fn copy_lines(saved: impl Read, out: &mut dyn Write) -> io::Result<bool> {
    let mut source = unmarked(saved)?;
    let mut chunk = Vec::with_capacity(BUFFER_BYTES);
    // Carriage returns that were read, and whose meaning depends on the next byte.
    let mut returns = 0;
    let mut ends_lines_with_cr = None;
    let mut is_ended = true;
    loop {
        chunk.clear();
        if source.by_ref().take(BUFFER_BYTES as u64).read_to_end(&mut chunk)? == 0 {
            break;
        }
        let ends_with_cr = *ends_lines_with_cr.get_or_insert_with(|| has_only_returns(&chunk));
        let mut start = 0;
        for end in memchr::memchr_iter(b'\r', &chunk).chain([chunk.len()]) {
            let piece = &chunk[start..end];
            if !piece.is_empty() {
                let lone = if piece[0] == b'\n' { 0 } else { returns };
                out.write_all(&vec![if ends_with_cr { b'\n' } else { b'\r' }; lone])?;
                out.write_all(piece)?;
                (returns, is_ended) = (0, piece.ends_with(b"\n"));
            }
            returns += usize::from(end < chunk.len());
            start = end + 1;
        }
    }
    out.write_all(&vec![b'\n'; returns])?;
    Ok(is_ended || returns > 0)
}

/// The encoding of a stream whose first characters outside ASCII are not UTF-8, if it is one.
pub fn legacy_encoding(mut saved: impl BufRead) -> io::Result<Option<&'static Encoding>> {
    while let chunk @ [_, ..] = saved.fill_buf()? {
        let (ascii, length) = (Encoding::ascii_valid_up_to(chunk), chunk.len());
        saved.consume(ascii);
        if ascii < length {
            break;
        }
    }
    let mut sample = Vec::new();
    saved.take(BUFFER_BYTES as u64).read_to_end(&mut sample)?;
    // Whole lines only, so that the end of the sample cuts no character.
    let end =
        sample.iter().rposition(|&byte| byte == b'\n').filter(|_| sample.len() == BUFFER_BYTES);
    Ok(Some(encoding(&sample[..end.unwrap_or(sample.len())])).filter(|&found| found != UTF_8))
}

/// Reads `saved`, which is in `encoding`, as UTF-8.
pub fn converted<'a>(saved: impl Read + 'a, encoding: Option<&'static Encoding>) -> impl Read + 'a {
    DecodeReaderBytesBuilder::new().encoding(encoding).bom_sniffing(false).build(saved)
}

/// [`copy_data`] for bytes in memory.
pub fn data(saved: &[u8]) -> Vec<u8> {
    let mut clean = Vec::with_capacity(saved.len() + 1);
    copy_data(saved, &mut clean).expect("memory takes any read and write");
    clean
}

/// Whether [`copy_data`] would certainly change nothing.
pub fn is_clean(mut saved: impl BufRead) -> io::Result<bool> {
    if announced(saved.fill_buf()?).is_some() {
        return Ok(false);
    }
    let mut last = b'\n';
    while let chunk @ [.., end] = saved.fill_buf()? {
        if memchr::memchr(b'\r', chunk).is_some() {
            return Ok(false);
        }
        last = *end;
        let length = chunk.len();
        saved.consume(length);
    }
    Ok(last == b'\n')
}

#[cfg(test)]
mod tests {
    use encoding_rs::WINDOWS_1252;

    use super::*;

    #[test]
    fn every_common_encoding_gives_the_same_text() {
        let original = "// 탈출\r\nx\r\n";
        let little: Vec<u8> = original.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = original.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for saved in [
            original.as_bytes().to_vec(),
            [b"\xef\xbb\xbf", original.as_bytes()].concat(),
            [b"\xff\xfe", &little[..]].concat(),
            [b"\xfe\xff", &big[..]].concat(),
            little.clone(),
        ] {
            assert_eq!(text(&saved), "// 탈출\nx\n");
            assert_eq!(data(&saved), "// 탈출\nx\n".as_bytes());
        }
    }

    #[test]
    fn a_word_or_two_of_korean_or_latin_is_enough() {
        for word in ["가", "예", "탈출", "아니오", "똠방각하", "ㅋㅋ", "직사각형 탈출", "답: 7"]
        {
            let source = format!("puts(\"{word}\");\n");
            assert_eq!(text(&EUC_KR.encode(&source).0), source);
        }
        for word in ["café", "año", "Grüße und Küsse", "naïve", "José Muñoz", "© 5°", "“a” – b"]
        {
            let source = format!("// {word}\n");
            assert_eq!(text(&WINDOWS_1252.encode(&source).0), source);
        }
    }

    #[test]
    fn data_keeps_every_byte_but_marks_and_line_ends() {
        for (saved, clean) in [
            (&b"\xef\xbb\xbf a\xff \r\n\r\nb"[..], &b" a\xff \n\nb\n"[..]),
            (b"", b""),
            (b"1\r\r2\r", b"1\n\n2\n"),
            (b"1\r\r\n2\r", b"1\n2\n"),
            (b"a\rb\n", b"a\rb\n"),
        ] {
            assert_eq!(data(saved), clean, "{}", saved.escape_ascii());
            assert_eq!(is_clean(saved).unwrap(), saved.is_empty());
        }
        let across_buffers = "12\r\n3\r\n".repeat(BUFFER_BYTES);
        assert!(data(across_buffers.as_bytes()) == across_buffers.replace('\r', "").as_bytes());
    }
}
