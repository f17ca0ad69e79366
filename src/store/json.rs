//! JSON files that carry a format version.

use std::io::{self, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::text::{decode, escape};

pub fn parse_versioned<T: DeserializeOwned>(bytes: &[u8], known: u64) -> Result<T, String> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        version: u64,
    }
    // PowerShell saves redirected output as UTF-16.
    let bytes = &decode::data(bytes);
    let describe = |error: serde_json::Error| format!("it is damaged or of another kind ({error})");
    let Versioned { version } = serde_json::from_slice(bytes).map_err(describe)?;
    if version != known {
        return Err(format!("it is of version {version}, and this hardcase reads {known}"));
    }
    serde_json::from_slice(bytes).map_err(describe)
}

pub fn write(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(Inert(&mut *out), value)?;
    out.write_all(b"\n")
}

/// JSON escapes only ASCII controls, but a report may be printed to a terminal or a CI log.
struct Inert<'a>(&'a mut dyn Write);

impl Write for Inert<'_> {
    /// The serialiser writes each stretch of a string between two escapes in one call.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let text = std::str::from_utf8(bytes).map_err(io::Error::other)?;
        let mut written = 0;
        for (at, character) in text.char_indices() {
            let is_active = character != '\n' && escape::is_active(character);
            if is_active || escape::starts_log_command(&text[at..]) {
                write!(self.0, "{}\\u{:04x}", &text[written..at], u32::from(character))?;
                written = at + character.len_utf8();
            }
        }
        self.0.write_all(&bytes[written..]).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
