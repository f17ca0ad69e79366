//! Reads a user's file or folder into a [`Source`], with all that goes with it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Error, Result};

use super::bundle::Bundle;
use super::cargo::Project;
use super::compiler::Compiler;
use super::language::Language;
use super::languages::Languages;
use super::library::{Author, Includes, VARIANTS};
use super::source::{Source, is_native_executable};
use super::{companions, entry, raw_bytes, tokens};
use crate::error::usage;
use crate::store::files;
use crate::text::{decode, escape};

/// A program in a language that hardcase cannot tell, or does not have.
#[derive(Debug, thiserror::Error)]
#[error("cannot tell the language of {0}")]
pub struct UnknownLanguage(String);

struct Reader<'a> {
    path: &'a Path,
    languages: &'a Languages,
    /// By the user, or else by the problem.
    chosen: Option<&'a Arc<Language>>,
    includes: Includes<'a>,
}

impl Source {
    pub fn read(
        path: &Path,
        languages: &Languages,
        chosen: Option<&Arc<Language>>,
        includes: Includes,
    ) -> Result<Self> {
        let dialect = includes.library.dialect_of(path);
        let declared = dialect.language.as_deref().filter(|_| chosen.is_none());
        let declared =
            declared.map(|name| languages.named(name).map_err(|_| unknown(path))).transpose()?;
        let reader = Reader { path, languages, chosen: chosen.or(declared), includes };
        let mut source =
            if path.is_dir() { reader.folder(dialect.entry.as_deref())? } else { reader.file()? };
        source.label = escape::path(path);
        source.restore_raw_bytes()?;
        source.build_limits = includes.library.build_limits;
        if source.takes_flags() {
            source.flags.extend(dialect.standard.map(|standard| format!("-std={standard}")));
        }
        Ok(source)
    }
}

fn unknown(path: &Path) -> Error {
    usage!("name it with --language, add it to the config file, or give a command line after `--`")
        .context(UnknownLanguage(escape::path(path)))
}

impl<'a> Reader<'a> {
    fn file(&self) -> Result<Source> {
        let Self { path, includes, .. } = *self;
        let bytes = files::read(path, files::MAX_DATA_BYTES)?;
        if is_native_executable(&bytes) {
            return Ok(Source::executable(bytes));
        }
        let (name, own_bytes) = (escape::path(path), bytes.len() as u64);
        if own_bytes > files::MAX_SOURCE_BYTES {
            return Err(usage!("{name} is larger than 16 MiB, the limit for a source file"));
        }
        let text = includes.fill(raw_bytes::text(&bytes));
        decode::refuse_zero_bytes(text.as_bytes(), path)?;
        let language = match (self.chosen, self.languages.detect(path, &text)) {
            (Some(chosen), _) => chosen,
            (None, Some(detected)) => self.runtime(detected, &text).ok_or_else(|| unknown(path))?,
            (None, None) if self.can_start(&text) => {
                return Ok(Source::executable(text.into()));
            }
            (None, None) => return Err(unknown(path)),
        };
        let mut source = Source::from_text(language, &text, &files::extension(path));
        let is_whole =
            includes.library.is_grader_optional && entry::starts(source.extension(), &text);
        match self.grader(language, &text).filter(|_| !is_whole) {
            Some(grader) => {
                let extension = &language.extensions[usize::from(language.id == "pypy")];
                let name = match source.extension() {
                    "java" => source.file_name.clone(),
                    _ => format!("{}.{extension}", files::stem(path)),
                };
                let whole =
                    Bundle::of_file(name, path).assemble(language, None, Some(grader), includes)?;
                source = whole.ok_or_else(|| unknown(path))?;
            }
            None => source.parts = companions::gather(&mut source, path, includes)?,
        }
        if Compiler::of(language) == Compiler::Rustc {
            source.project = Project::of(path, language, includes)?.map(Arc::new);
        }
        source.own_bytes = own_bytes;
        Ok(source)
    }

    fn folder(&self, entry: Option<&str>) -> Result<Source> {
        let Self { path, includes, .. } = *self;
        let bundle = Bundle::of_folder(path, includes)?;
        if bundle.has_scripts() && !includes.is_solution {
            return bundle.scripted(includes);
        }
        let (text, own_bytes) = (&bundle.text(), bundle.bytes());
        let detected = || self.runtime(bundle.language(self.languages, includes)?, text);
        let language = self.chosen.or_else(detected).ok_or_else(|| unknown(path))?;
        let source = bundle.assemble(language, entry, self.grader(language, text), includes)?;
        let mut source = source.ok_or_else(|| unknown(path))?;
        source.own_bytes = own_bytes;
        Ok(source)
    }

    /// Whether it is a script. One of a package's may name an interpreter that is not here.
    fn can_start(&self, text: &str) -> bool {
        let Some(line) = tokens::shebang(text) else { return false };
        let program =
            line.split_whitespace().find(|word| !word.ends_with("/env") && !word.starts_with('-'));
        !matches!(self.includes.author, Author::Package(_))
            || program.is_some_and(|name| which::which_in(name, Some("/usr/bin:/bin"), "/").is_ok())
    }

    /// The language that the problem runs a source of `detected` in.
    fn runtime(&self, detected: &'a Arc<Language>, text: &str) -> Option<&'a Arc<Language>> {
        if detected.id != "python" || !self.includes.library.prefers_pypy {
            return Some(detected);
        }
        let is_python_2 = tokens::shebang(text).is_some_and(|line| line.contains("python2"));
        // Only a solution's speed matters, and PyPy seldom has these packages.
        let suits_pypy =
            self.includes.is_solution && !["numpy", "scipy"].iter().any(|name| text.contains(name));
        let pypy =
            self.languages.named("pypy").ok().filter(|pypy| suits_pypy && pypy.is_installed());
        if suits_pypy && pypy.is_none() {
            log::warn!(
                "PyPy is not installed, so Python runs on CPython and may miss a limit that was set for PyPy"
            );
        }
        (!is_python_2).then_some(pypy.unwrap_or(detected))
    }

    fn grader(&self, language: &Language, text: &str) -> Option<&'a Path> {
        let library = self.includes.library;
        let is_meant = |(code, family, sign): &&(&str, &str, &str)| {
            let declared = library.dialect_of(self.path).variant;
            *family == language.family()
                && declared.map_or(text.contains(sign), |declared| declared == *code)
        };
        let names =
            VARIANTS.iter().filter(is_meant).map(|variant| variant.0).chain([language.family()]);
        let mut keys = names.map(|name| Some(name.into())).chain([None]);
        let found = keys.find_map(|name| library.graders.get(&name));
        found.filter(|_| self.includes.is_solution).map(PathBuf::as_path)
    }
}
