//! A user's file as the toolchain needs it: without a mark, and under a name that it accepts.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::cargo::{EDITION_FLAG, Project};
use super::compiler::Compiler;
use super::language::Language;
use super::{adapt, compiler, java};
use crate::store::files;
use crate::store::hash::Key;

#[derive(Clone, Default)]
pub struct Source {
    /// `None` for a ready executable.
    pub language: Option<Arc<Language>>,
    /// What the user knows it as, escaped.
    pub label: String,
    pub file_name: String,
    /// The main file, and any others that go with it.
    pub files: BTreeMap<String, Vec<u8>>,
    /// The files that the compiler is given after the main one.
    pub units: Vec<String>,
    /// More of those, which only seem to belong. If the build fails, it is tried without them.
    pub guessed_units: Vec<String>,
    /// Those that are put in its working folder.
    pub(super) data: Vec<String>,
    /// Where the files lie that its main file brought along.
    pub parts: Vec<PathBuf>,
    /// The size of what was handed in.
    pub own_bytes: u64,
    /// What `{main}` stands for; `None` for a Java file that cannot be started.
    pub(super) main_class: Option<String>,
    /// Added to the build command, if the compiler is GCC or Clang.
    pub flags: Vec<String>,
    /// The Cargo project that it is a program of.
    pub(super) project: Option<Arc<Project>>,
    /// What rustc is told of that project: the edition, and where the crates are.
    pub(super) crate_flags: Vec<String>,
    /// Folders that its build may also read.
    pub(super) readable: Vec<PathBuf>,
    /// Set when it runs. The values may hold `{dir}`.
    pub environment: Vec<(&'static str, &'static str)>,
    /// The time and memory that its build may take, where those pass its language's limits.
    pub(super) build_limits: (Duration, u64),
    extension: String,
}

impl Source {
    pub fn from_text(language: &Arc<Language>, text: &str, extension: &str) -> Self {
        let text = adapt::any(&language.extension(), text);
        let mut file_name =
            language.source.clone().unwrap_or_else(|| format!("main.{}", language.extensions[0]));
        let mut main_class = Some("Main".to_owned());
        match language.extension().as_str() {
            "java" => java::EntryPoint { file_name, main_class } = java::entry_point(&text),
            "cjs" if extension == "mjs" || adapt::is_module(&text) => file_name = "main.mjs".into(),
            _ => {}
        }
        let files = BTreeMap::from([(file_name.clone(), text.into_bytes())]);
        Self { main_class, ..Self::of_files(Some(Arc::clone(language)), file_name, files) }
    }

    pub(super) fn executable(bytes: Vec<u8>) -> Self {
        Self::of_files(None, "main".to_owned(), BTreeMap::from([("main".to_owned(), bytes)]))
    }

    pub(super) fn of_files(
        language: Option<Arc<Language>>,
        file_name: String,
        files: BTreeMap<String, Vec<u8>>,
    ) -> Self {
        Self {
            language,
            label: file_name.clone(),
            extension: files::extension(Path::new(&file_name)),
            file_name,
            files,
            main_class: Some(String::new()),
            ..Self::default()
        }
    }

    /// Gives the main file another name.
    pub(super) fn rename(&mut self, name: &str) {
        let text = self.files.remove(&self.file_name).unwrap_or_default();
        self.file_name = name.trim_start_matches(['-', '@']).to_owned();
        self.files.insert(self.file_name.clone(), text);
    }

    /// Whether its own scripts build and start it.
    pub fn is_scripted(&self) -> bool {
        self.language.as_ref().is_some_and(|language| language.is_scripted)
    }

    /// The text of the main file.
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.files[&self.file_name])
    }

    /// With another text for the main file.
    pub fn with_text(&self, text: String) -> Self {
        let mut source = self.clone();
        source.files.insert(self.file_name.clone(), text.into());
        source
    }

    pub(super) fn without_guesses(&self) -> Self {
        let mut alone = Self { guessed_units: Vec::new(), ..self.clone() };
        alone.files.retain(|name, _| !self.guessed_units.contains(name));
        alone
    }

    /// Whether it is C or C++ that GCC or Clang builds.
    pub fn takes_flags(&self) -> bool {
        self.language.as_deref().map(Compiler::of) == Some(Compiler::CFamily)
    }

    /// Whether it is C++ that GCC or Clang builds.
    pub(super) fn is_plain_cpp(&self) -> bool {
        self.takes_flags() && self.extension == "cpp"
    }

    /// Its language, unless that needs no build.
    pub(super) fn compiled_language(&self) -> Option<&Language> {
        self.language.as_deref().filter(|language| !language.build.is_empty())
    }

    pub fn with_flags(&self, flags: &[&str]) -> Self {
        let mut source = self.clone();
        source.flags.extend(flags.iter().map(ToString::to_string));
        source
    }

    /// With the address and undefined-behaviour sanitizers.
    pub fn sanitized(&self) -> Self {
        let mut source = self.with_flags(compiler::SANITIZERS);
        // Leaks harm no contest solution. An abort gets a trace, so a failed assertion has a line.
        // A warm run loads its driver before the sanitizer.
        let options =
            "detect_leaks=0:handle_abort=1:allocator_may_return_null=1:verify_asan_link_order=0";
        source.environment.push(("ASAN_OPTIONS", options));
        source.environment.push(("UBSAN_OPTIONS", "print_stacktrace=1"));
        source
    }

    /// The usual extension of its language.
    pub fn extension(&self) -> &str {
        &self.extension
    }

    /// Adds everything but the toolchain that decides how the built program behaves.
    pub fn fingerprint(&self, mut key: Key) -> Key {
        if let Some(language) = &self.language {
            let variables = language.environment.iter().flat_map(|(name, value)| [name, value]);
            key = key.with_all(&language.build).with_all(&language.run).with_all(variables);
        }
        key = key.with_all(&self.units).with_all(&self.guessed_units);
        key = key
            .with_all(&self.flags)
            .with_all(&self.crate_flags)
            .with(format!("{:?}", self.environment));
        key.with(&self.file_name).with_all(self.files.keys()).with_all(self.files.values())
    }

    /// Its language's build command, with every file that the compiler must be given.
    pub fn build_command(&self) -> Vec<String> {
        let units = || self.units.iter().chain(&self.guessed_units);
        let words = self.language.iter().flat_map(|language| &language.build);
        let with_units =
            |word| [word].into_iter().chain(units().filter(move |_| word == "{source}"));
        let has_edition = self.crate_flags.iter().any(|flag| flag.starts_with(EDITION_FLAG));
        let words = words.filter(|word| !(has_edition && word.starts_with(EDITION_FLAG)));
        words.flat_map(with_units).cloned().collect()
    }

    /// What follows that command.
    pub(super) fn compiler_flags(&self) -> impl Iterator<Item = &String> {
        self.flags.iter().filter(|_| self.takes_flags()).chain(&self.crate_flags)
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
