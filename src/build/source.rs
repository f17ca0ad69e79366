//! A user's file as the toolchain needs it: in UTF-8, under a name that it accepts.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::companions::{self, Includes};
use super::language::Language;
use super::languages::Languages;
use super::{adapt, java};
use crate::error::usage;
use crate::store::files;
use crate::store::hash::Key;
use crate::text::{decode, escape, units};

const MAX_SOURCE_BYTES: usize = 16 * units::MIB as usize;

#[derive(Clone)]
pub struct Source {
    /// `None` for a ready executable.
    pub language: Option<Arc<Language>>,
    /// What the user knows it as, escaped.
    pub label: String,
    pub file_name: String,
    /// The main file, and any headers or modules that go with it.
    pub files: BTreeMap<String, Vec<u8>>,
    /// What `{main}` stands for; `None` for a Java file that cannot be started.
    pub(super) main_class: Option<String>,
}

impl Source {
    pub fn read(
        path: &Path,
        languages: &Languages,
        chosen: Option<&Arc<Language>>,
        includes: Includes,
    ) -> Result<Self> {
        let name = escape::path(path);
        let bytes = files::read(path, files::MAX_DATA_BYTES)?;
        if is_native_executable(&bytes) {
            return Ok(Self::executable(name, bytes));
        }
        if bytes.len() > MAX_SOURCE_BYTES {
            return Err(usage!("{name} is larger than 16 MiB, the limit for a source file"));
        }
        let text = decode::text(&bytes);
        let Some(language) = chosen.or_else(|| languages.detect(path, &text)) else {
            if bytes.starts_with(b"#!") {
                return Ok(Self::executable(name, text.into_bytes()));
            }
            return Err(usage!(
                "cannot tell the language of {name}; name it with --language, add it to the \
                 config file, or give a command line after `--`"
            ));
        };
        let mut source = Self::from_text(language, &text, &files::extension(path));
        companions::gather(&mut source.files, &source.file_name, path, includes)?;
        Ok(Self { label: name, ..source })
    }

    pub fn from_text(language: &Arc<Language>, text: &str, extension: &str) -> Self {
        // DOS editors end a file with Ctrl-Z.
        let mut text = text.trim_end_matches('\x1a').to_owned();
        let mut file_name =
            language.source.clone().unwrap_or_else(|| format!("main.{}", language.extensions[0]));
        let mut main_class = Some("Main".to_owned());
        match files::extension(Path::new(&file_name)).as_str() {
            "java" => {
                text = adapt::java(&text);
                java::EntryPoint { file_name, main_class } = java::entry_point(&text);
            }
            "go" => text = adapt::go(&text),
            "kt" => text = adapt::kotlin(&text),
            "py" => text = adapt::python(&text),
            "cjs" if extension == "mjs" || adapt::is_module(&text) => {
                "main.mjs".clone_into(&mut file_name);
            }
            _ => {}
        }
        let files = BTreeMap::from([(file_name.clone(), text.into_bytes())]);
        Self {
            language: Some(Arc::clone(language)),
            label: file_name.clone(),
            file_name,
            files,
            main_class,
        }
    }

    fn executable(label: String, bytes: Vec<u8>) -> Self {
        let file_name = "main".to_owned();
        let files = BTreeMap::from([(file_name.clone(), bytes)]);
        Self { language: None, label, file_name, files, main_class: Some(String::new()) }
    }

    /// The extension that the main file is built with.
    pub fn extension(&self) -> String {
        files::extension(Path::new(&self.file_name))
    }

    /// Adds everything but the toolchain that decides how the built program behaves.
    pub fn fingerprint(&self, mut key: Key) -> Key {
        if let Some(language) = &self.language {
            let variables = language.environment.iter().flat_map(|(name, value)| [name, value]);
            key = key.with_all(&language.build).with_all(&language.run).with_all(variables);
        }
        key.with(&self.file_name).with_all(self.files.keys()).with_all(self.files.values())
    }

    /// Fills in a language's command for this source, built in `folder`.
    pub fn expand(&self, word: &str, folder: &str) -> String {
        word.replace("{source}", &self.file_name)
            .replace("{main}", self.main_class.as_deref().unwrap_or_default())
            .replace("{dir}", folder)
    }
}

pub fn is_native_executable(head: &[u8]) -> bool {
    head.starts_with(b"\x7fELF")
        || (cfg!(target_os = "macos")
            && matches!(head, [0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..]))
}
