//! Text as editors and shells save it.

use std::borrow::Cow;

use encoding_rs::{EUC_KR, Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The Unicode encoding that the first bytes announce, and the length of the byte-order mark.
pub fn announced(bytes: &[u8]) -> Option<(&'static Encoding, usize)> {
    Encoding::for_bom(bytes).or(match bytes {
        // Without a mark, UTF-16 shows in the zero halves of its ASCII characters.
        [1..=127, 0, 1..=127, 0, ..] => Some((UTF_16LE, 0)),
        [0, 1..=127, 0, 1..=127, ..] => Some((UTF_16BE, 0)),
        _ => None,
    })
}

/// Drops a byte-order mark and converts UTF-16. Anything else is left as it is.
pub fn unmarked(bytes: &[u8]) -> Cow<'_, [u8]> {
    match announced(bytes) {
        Some((encoding, mark)) if encoding == UTF_16LE || encoding == UTF_16BE => {
            let (text, _) = encoding.decode_without_bom_handling(&bytes[mark..]);
            Cow::Owned(text.into_owned().into_bytes())
        }
        Some((_, mark)) => Cow::Borrowed(&bytes[mark..]),
        None => Cow::Borrowed(bytes),
    }
}

/// Decodes by the mark, else as UTF-8, else as CP949, else as Latin text, with `\n` line ends.
pub fn text(bytes: &[u8]) -> String {
    let bytes = unmarked(bytes);
    let decoded = std::str::from_utf8(&bytes)
        .ok()
        .map(Cow::Borrowed)
        .or_else(|| EUC_KR.decode_without_bom_handling_and_without_replacement(&bytes))
        .unwrap_or_else(|| WINDOWS_1252.decode_without_bom_handling(&bytes).0);
    // A text-mode write of text that already had CRLF doubles the CR.
    decoded.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

/// Test data as a program expects it: unmarked, with `\n` for CRLF, and a final newline.
pub fn data(bytes: &[u8]) -> Vec<u8> {
    let bytes = unmarked(bytes);
    let mut tidy = Vec::with_capacity(bytes.len() + 1);
    for line in bytes.split_inclusive(|&byte| byte == b'\n') {
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        tidy.extend_from_slice(line.strip_suffix(b"\r").unwrap_or(line));
        tidy.push(b'\n');
    }
    tidy
}

#[cfg(test)]
mod tests {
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
            EUC_KR.encode(original).0.into_owned(),
        ] {
            assert_eq!(text(&saved), "// 탈출\nx\n");
        }
        assert_eq!(text(b"caf\xe9\n"), "café\n");
    }

    #[test]
    fn data_keeps_every_byte_but_marks_and_line_ends() {
        assert_eq!(data(b"\xef\xbb\xbf a\xff \r\n\r\nb"), b" a\xff \n\nb\n");
        assert_eq!(data(b""), b"");
    }
}
