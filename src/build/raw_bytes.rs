//! The bytes of a source that are not UTF-8. No encoding is guessed for them.
//!
//! While a source is handled as text, each stands as a private-use character. In a comment it may
//! stay so. In code it must reach the toolchain as it was saved, or the program would be another.

use anyhow::Result;

use super::source::Source;
use super::tokens;
use crate::error::usage;
use crate::text::decode;

const BASE: u32 = 0x10_ff00;

fn byte_of(character: char) -> Option<u8> {
    u8::try_from(u32::from(character).checked_sub(BASE)?).ok()
}

pub fn text(saved: &[u8]) -> String {
    let stand_in = |&byte: &u8| char::from_u32(BASE + u32::from(byte));
    let mut text = String::new();
    for chunk in decode::data(saved).utf8_chunks() {
        // In Shift JIS and GBK a character may end in a backslash, which would join two lines.
        let tail = chunk.valid().strip_prefix("\\\n").filter(|_| !text.is_empty());
        text.extend(tail.map_or(["", chunk.valid()], |rest| ["\n", rest]));
        text.extend(chunk.invalid().iter().filter_map(stand_in));
    }
    text
}

/// The first line that has such a byte outside a comment or a docstring.
pub fn line_in_code(extension: &str, text: &str) -> Option<usize> {
    text.chars().find_map(byte_of)?;
    let text = match extension {
        "py" => &text.replace("//", "/").replace('#', "//").replace("'''", "\"\"\""),
        _ => text,
    };
    let before = |token: &str| &text[..token.as_ptr().addr() - text.as_ptr().addr()];
    let is_docstring = |token: &str| {
        token.starts_with("\"\"\"") && !before(token).trim_end().ends_with(['(', '=', ',', '+'])
    };
    let mut found =
        tokens::split(text).into_iter().filter(|one| one.chars().any(|c| byte_of(c).is_some()));
    Some(1 + before(found.find(|one| !is_docstring(one))?).matches('\n').count())
}

impl Source {
    /// Puts the saved bytes back where the toolchain can read them. Elsewhere they are refused.
    pub(super) fn restore_raw_bytes(&mut self) -> Result<()> {
        let extension = self.extension().to_owned();
        for bytes in self.files.values_mut() {
            let Ok(text) = str::from_utf8(bytes) else { continue };
            let Some(line) = line_in_code(&extension, text) else { continue };
            let is_declared = text.lines().take(2).any(|line| line.contains("coding"));
            let needs_utf8 =
                ["py", "cs", "java", "kt", "go", "rs", "cjs", "mjs"].contains(&&*extension);
            if needs_utf8 && !(extension == "py" && is_declared) {
                return Err(usage!(
                    "{}, line {line}: this text is not UTF-8, so its meaning is unknown; save the file as UTF-8",
                    self.label
                ));
            }
            let saved =
                |c: char| byte_of(c).map_or_else(|| c.to_string().into(), |byte| vec![byte]);
            *bytes = text.chars().flat_map(saved).collect();
        }
        Ok(())
    }
}
