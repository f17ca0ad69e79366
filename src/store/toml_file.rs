//! Reading a TOML file so that every mistake is reported with its line.

use std::ops::Range;
use std::path::Path;

use anyhow::{Error, Result};
use serde::de::DeserializeOwned;
use toml::Spanned;

use super::files;
use crate::error::usage;
use crate::text::{decode, escape, words};

const VERSION: u32 = 1;

pub struct TomlFile {
    name: String,
    text: String,
}

impl TomlFile {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::new(escape::path(path), files::read_text(path)?.as_bytes()))
    }

    pub fn new(name: String, bytes: &[u8]) -> Self {
        Self { name, text: decode::text(bytes) }
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        #[derive(serde::Deserialize)]
        struct Versioned {
            version: Option<Spanned<u32>>,
        }
        // The version comes first: a later format's keys are not mistakes.
        let Versioned { version } = self.deserialize()?;
        match version.filter(|version| *version.get_ref() != VERSION) {
            Some(version) => Err(self.mistake(
                version.span(),
                format!("this hardcase reads version {VERSION} of the format; upgrade it"),
            )),
            None => self.deserialize(),
        }
    }

    fn deserialize<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error: toml::de::Error| {
            self.mistake(error.span().unwrap_or_default(), reword(error.message()))
        })
    }

    /// The number of the line on which `span` starts.
    pub fn line_of(&self, span: Range<usize>) -> usize {
        1 + self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count()
    }

    pub fn mistake(&self, span: Range<usize>, message: impl AsRef<str>) -> Error {
        let line = self.line_of(span);
        let quoted = escape::clip(self.text.lines().nth(line - 1).unwrap_or_default(), 100);
        usage!("{}, line {line}: {}\n| {quoted}", self.name, message.as_ref())
    }

    /// Converts an optional setting, blaming its line for a bad value.
    pub fn convert<T>(
        &self,
        setting: Option<&Spanned<String>>,
        convert: impl Fn(&str) -> Result<T, String>,
    ) -> Result<Option<T>> {
        let convert = |value: &Spanned<String>| {
            convert(value.get_ref()).map_err(|message| self.mistake(value.span(), message))
        };
        setting.map(convert).transpose()
    }
}

/// Serde says "unknown field `x`, expected one of `a`, `b`". A TOML author knows these as keys.
fn reword(message: &str) -> String {
    let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    match quoted.split_first() {
        Some((key, known)) if message.starts_with("unknown field") => {
            let nearest = words::suggestion(key, known.iter().copied());
            let placing = if nearest.is_empty() {
                " (a key belongs to the last [heading] above it)"
            } else {
                ""
            };
            format!("unknown key `{key}`{nearest}{placing}\nthe keys here are {}", known.join(", "))
        }
        _ if message.ends_with("expected a string") => {
            format!(
                "{message}; write it in quotes, and a limit with its unit, as \"2s\" or \"256MiB\""
            )
        }
        _ if message.ends_with("expected a sequence") => {
            message.replace("a sequence", r#"a list, as in ["first", "second"]"#)
        }
        _ => match message.rsplit_once("expected ") {
            Some((start, "f64")) => format!("{start}expected a number, without quotes"),
            Some((start, "u32" | "usize")) => {
                format!("{start}expected a whole number from 0, without quotes")
            }
            _ => message.replace("missing field", "missing key"),
        },
    }
}
