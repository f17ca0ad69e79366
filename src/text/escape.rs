//! Makes other people's text safe to show: it can move no cursor and command no CI runner.

use std::ffi::OsStr;
use std::fmt::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use unicode_width::UnicodeWidthChar;

/// Characters that act on a display, or hide in it, instead of showing.
pub fn is_active(character: char) -> bool {
    character.is_control()
        || matches!(character,
            '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fff9}'..='\u{fffb}' | '\u{fffe}' | '\u{ffff}')
}

/// Whether a CI runner would obey `text` wherever in a line it stood.
pub fn starts_log_command(text: &str) -> bool {
    ["##[", "##vso[", "##teamcity["].iter().any(|marker| text.starts_with(marker))
}

/// A name or a message, on one line.
pub fn inert(text: &str) -> String {
    escape_where(text, is_active)
}

/// A program's output, where an unusual space may be the very fault.
pub fn visible(bytes: &[u8]) -> String {
    escape_where(&spell_invalid(bytes), |c| is_active(c) || (c.is_whitespace() && c != ' '))
}

pub fn path(path: &Path) -> String {
    inert(&spell_invalid(path.as_os_str().as_bytes()))
}

/// Like a lossy conversion, but different bytes stay different.
pub fn spell_invalid(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}

fn escape_where(text: &str, must_escape: impl Fn(char) -> bool) -> String {
    let indent = text.len() - text.trim_start().len();
    let mut escaped = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        let rest = &text[at..];
        let commands = starts_log_command(rest) || (at == indent && rest.starts_with("::"));
        let _ = match character {
            _ if !commands && !must_escape(character) => escaped.write_char(character),
            '\n' | '\r' | '\t' => write!(escaped, "{}", character.escape_default()),
            '\0'..='\x7f' => write!(escaped, "\\x{:02x}", u32::from(character)),
            _ => write!(escaped, "{}", character.escape_unicode()),
        };
    }
    escaped
}

/// Cuts `text` to at most `columns` terminal columns.
pub fn clip(text: &str, columns: usize) -> String {
    let mut used = 0;
    for (at, character) in text.char_indices() {
        // Zero-width characters count too, so that the result is bounded in bytes.
        used += character.width().unwrap_or(1).max(1);
        if used > columns {
            let mut kept = text[..at].to_owned();
            kept.pop();
            return kept + "…";
        }
    }
    text.to_owned()
}

/// One word of a command that can be pasted into a shell and is itself safe to show.
pub fn shell_word(word: impl AsRef<OsStr>) -> String {
    let bytes = word.as_ref().as_bytes();
    let is_plain = |c: char| c.is_alphanumeric() || "_-+./:,=@".contains(c);
    match std::str::from_utf8(bytes) {
        Ok(text) if !text.is_empty() && text.chars().all(is_plain) => text.to_owned(),
        Ok(text) if inert(text) == text => format!("'{}'", text.replace('\'', r"'\''")),
        _ => format!("$'{}'", bytes.escape_ascii().to_string().replace('#', r"\x23")),
    }
}

pub fn shell_line<W: AsRef<OsStr>>(words: impl IntoIterator<Item = W>) -> String {
    words.into_iter().map(shell_word).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_and_invalid_bytes_are_spelled_out() {
        assert_eq!(visible(b"a\0\x1b[2J\xff\r"), r"a\x00\x1b[2J\xff\r");
        assert_eq!(visible("7\u{a0}\u{202e}한".as_bytes()), r"7\u{a0}\u{202e}한");
        assert_eq!(inert("직사각형\u{2005}탈출"), "직사각형\u{2005}탈출");
    }

    #[test]
    fn ci_log_commands_are_disarmed() {
        assert_eq!(inert("  ::error::x"), r"  \x3a:error::x");
        assert_eq!(inert("a ##[group] std::cin"), r"a \x23#[group] std::cin");
    }

    #[test]
    fn shell_words_are_quoted_only_when_needed() {
        assert_eq!(
            shell_line(["풀이.py", "a b", "it's", "x\ny"]),
            r"풀이.py 'a b' 'it'\''s' $'x\ny'"
        );
    }

    #[test]
    fn clipping_counts_wide_characters_twice() {
        assert_eq!(clip("가나다라", 6), "가나…");
        assert_eq!(clip("abc", 3), "abc");
    }
}
