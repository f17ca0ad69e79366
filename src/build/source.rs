//! A user's file as the toolchain needs it: in UTF-8, under a name that it accepts.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use encoding_rs::{Encoding, UTF_8};

use super::companions::{self, Includes};
use super::compiler::Compiler;
use super::language::Language;
use super::languages::Languages;
use super::{adapt, compiler, java, tokens};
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
    /// Added to the build command, if the compiler is GCC or Clang.
    pub flags: Vec<String>,
    /// Set when it runs. The values may hold `{dir}`.
    pub environment: Vec<(&'static str, &'static str)>,
    /// How the user's file was saved.
    pub(super) encoding: &'static Encoding,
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
        Ok(Self { label: name, encoding: decode::encoding(&bytes), ..source })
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
        let plain = Self::single(file_name.clone(), file_name, text.into_bytes());
        Self { language: Some(Arc::clone(language)), main_class, ..plain }
    }

    fn executable(label: String, bytes: Vec<u8>) -> Self {
        Self::single(label, "main".to_owned(), bytes)
    }

    fn single(label: String, file_name: String, bytes: Vec<u8>) -> Self {
        Self {
            language: None,
            label,
            files: BTreeMap::from([(file_name.clone(), bytes)]),
            file_name,
            main_class: Some(String::new()),
            flags: Vec::new(),
            environment: Vec::new(),
            encoding: UTF_8,
        }
    }

    /// The text of the main file.
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.files[&self.file_name])
    }

    /// Whether it is C or C++ that GCC or Clang builds.
    pub fn takes_flags(&self) -> bool {
        self.language.as_deref().map(Compiler::of) == Some(Compiler::CFamily)
    }

    /// With the address and undefined-behaviour sanitizers.
    pub fn sanitized(&self) -> Self {
        let mut source = self.clone();
        source.flags.extend(compiler::SANITIZERS.iter().map(ToString::to_string));
        // Leaks harm no contest solution. An abort gets a trace, so a failed assertion has a line.
        source
            .environment
            .push(("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1:allocator_may_return_null=1"));
        source.environment.push(("UBSAN_OPTIONS", "print_stacktrace=1"));
        source
    }

    /// C or C++ whose literals hold the bytes that were saved, as a plain compiler would leave
    /// them. `None` if that is what they hold already.
    pub fn with_saved_literals(&self) -> Option<Self> {
        let text = self.text();
        let is_legacy = self.takes_flags() && self.encoding.output_encoding() != UTF_8;
        let is_wide = |token: &&str| token.starts_with(['"', '\'']) && !token.is_ascii();
        let literals: Vec<_> = tokens::split(&text).into_iter().filter(is_wide).collect();
        if !is_legacy || literals.is_empty() {
            return None;
        }
        let mut changed = text.to_string();
        for literal in literals.into_iter().rev() {
            let spell = |character: char| match character.is_ascii() {
                true => character.to_string(),
                false => {
                    let one = character.to_string();
                    self.encoding
                        .encode(&one)
                        .0
                        .iter()
                        .map(|byte| format!("\\{byte:03o}"))
                        .collect()
                }
            };
            let start = literal.as_ptr().addr() - text.as_ptr().addr();
            changed.replace_range(
                start..start + literal.len(),
                &literal.chars().map(spell).collect::<String>(),
            );
        }
        let mut source = self.clone();
        source.files.insert(self.file_name.clone(), changed.into());
        Some(source)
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
        key = key.with_all(&self.flags).with(format!("{:?}", self.environment));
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
