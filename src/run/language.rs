//! The table of languages: the built-in ones, changed or extended by the user's config file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;
use toml::Spanned;

use super::limits::{Allowance, Limits};
use crate::base::config::ConfigFile;
use crate::base::error::usage;
use crate::base::units::{MIB, parse_duration, parse_size};
use crate::base::{cache, files, words};

const PLACEHOLDERS: [&str; 6] = ["source", "dir", "main", "cache", "memory_mib", "heap_mib"];

#[derive(Clone, Debug)]
pub struct Language {
    pub id: String,
    pub name: String,
    /// The first is the language's own; it takes the others only if no language owns them.
    pub extensions: Vec<String>,
    /// Programs that name this language in a `#!` line, without their version.
    pub(super) interpreters: Vec<String>,
    pub(super) source: Option<String>,
    pub build: Vec<String>,
    pub run: Vec<String>,
    pub(super) needs: Vec<String>,
    pub(super) environment: BTreeMap<String, String>,
    pub(super) readable: Vec<PathBuf>,
    pub(super) allowance: Allowance,
    pub(super) build_limits: Limits,
    /// What the runtime prints when it is refused memory.
    pub(super) out_of_memory: Vec<String>,
    pub(super) install: Option<String>,
    /// A program that prints "ready", to tell a broken toolchain from a broken solution.
    pub(super) probe: Option<String>,
}

pub struct Languages(Vec<Language>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    #[serde(rename = "version")]
    _version: Option<u32>,
    #[serde(default)]
    language: BTreeMap<Spanned<String>, Changes>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Changes {
    name: Option<String>,
    extensions: Option<Vec<String>>,
    interpreters: Option<Vec<String>>,
    source: Option<Spanned<String>>,
    build: Option<Vec<Spanned<String>>>,
    run: Option<Vec<Spanned<String>>>,
    needs: Option<Vec<String>>,
    environment: Option<BTreeMap<String, String>>,
    readable: Option<Vec<PathBuf>>,
    time_factor: Option<Spanned<f64>>,
    extra_time: Option<Spanned<String>>,
    memory_factor: Option<Spanned<f64>>,
    extra_memory: Option<Spanned<String>>,
    build_time_limit: Option<Spanned<String>>,
    build_memory_limit: Option<Spanned<String>>,
    out_of_memory: Option<Vec<String>>,
    install: Option<String>,
    probe: Option<String>,
}

impl Languages {
    /// Reads `config`, or else the user's own config file if there is one.
    pub fn load(config: Option<&Path>) -> Result<Self> {
        let mut languages = Self::built_in()?;
        let usual = cache::user_folder("XDG_CONFIG_HOME", ".config")
            .map(|folder| folder.join("config.toml"))
            .filter(|path| path.exists());
        if let Some(path) = config.or(usual.as_deref()) {
            languages.apply(&ConfigFile::read(path)?)?;
        }
        Ok(languages)
    }

    pub fn built_in() -> Result<Self> {
        let mut languages = Self(Vec::new());
        let table = include_bytes!("languages.toml");
        languages.apply(&ConfigFile::new("the built-in languages".to_owned(), table))?;
        Ok(languages)
    }

    pub fn apply(&mut self, file: &ConfigFile) -> Result<()> {
        for (id, changes) in file.parse::<Settings>()?.language {
            let known = self.0.iter().position(|language| language.id == *id.get_ref());
            let mut language =
                known.map_or_else(|| Language::new(id.get_ref()), |at| self.0.remove(at));
            language.change(changes, file)?;
            if language.extensions.is_empty() || language.run.is_empty() {
                let nearest = words::suggestion(id.get_ref(), self.ids());
                let message = format!("the language `{id}` needs `extensions` and `run`{nearest}");
                return Err(file.mistake(id.span(), message));
            }
            self.0.push(language);
        }
        Ok(())
    }

    pub fn all(&self) -> &[Language] {
        &self.0
    }

    fn ids(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|language| language.id.as_str())
    }

    /// Finds a language by its id, its name or an extension.
    pub fn named(&self, name: &str) -> Result<&Language> {
        let lower = name.to_lowercase();
        let is_named = |language: &&Language| {
            language.id.to_lowercase() == lower || language.name.to_lowercase() == lower
        };
        let found = self.0.iter().find(is_named);
        found
            .or_else(|| self.for_extension(&lower))
            .or_else(|| self.for_interpreter(&lower))
            .ok_or_else(|| {
                let ids = self.ids().collect::<Vec<_>>().join(", ");
                let nearest = words::suggestion(&lower, self.ids());
                usage!("no language is called `{name}`{nearest}\nthe languages are {ids}")
            })
    }

    /// The user's languages come last, and so win.
    pub fn for_extension(&self, extension: &str) -> Option<&Language> {
        let latest_first = || self.0.iter().rev();
        latest_first()
            .find(|language| language.extensions[0] == extension)
            .or_else(|| latest_first().find(|language| language.takes(extension)))
    }

    fn for_interpreter(&self, program: &str) -> Option<&Language> {
        let program = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        self.0.iter().rev().find(|language| language.interpreters.iter().any(|one| one == program))
    }

    pub fn detect(&self, path: &Path, text: &str) -> Option<&Language> {
        let extension = files::extension(path);
        let by_extension = self.for_extension(&extension);
        let first_line = text.lines().next().and_then(|line| line.strip_prefix("#!"));
        let by_first_line = first_line
            .and_then(|line| line.split([' ', '/']).find_map(|word| self.for_interpreter(word)))
            .filter(|language| by_extension.is_none() || language.takes(&extension));
        // `.C` is C from a keyboard with caps lock on, and C++ by an old Unix custom.
        let is_old_cpp = path.extension().is_some_and(|raw| raw == "C")
            && ["namespace std", "std::", "#include <c", "stream>"]
                .iter()
                .any(|sign| text.lines().any(|line| line.contains(sign) && !line.contains(".h>")));
        by_first_line.or(if is_old_cpp { self.for_extension("cpp") } else { by_extension })
    }
}

impl Language {
    fn new(id: &str) -> Self {
        Self {
            id: id.to_owned(),
            name: id.to_owned(),
            extensions: Vec::new(),
            interpreters: Vec::new(),
            source: None,
            build: Vec::new(),
            run: Vec::new(),
            needs: Vec::new(),
            environment: BTreeMap::new(),
            readable: Vec::new(),
            allowance: Allowance::NONE,
            build_limits: Limits {
                time: Duration::from_secs(60),
                memory: 2048 * MIB,
                output: 256 * MIB,
            },
            out_of_memory: Vec::new(),
            install: None,
            probe: None,
        }
    }

    pub fn has_probe(&self) -> bool {
        self.probe.is_some()
    }

    pub fn takes(&self, extension: &str) -> bool {
        self.extensions.iter().any(|one| one == extension)
    }

    fn change(&mut self, changes: Changes, file: &ConfigFile) -> Result<()> {
        fn set<T>(field: &mut T, change: Option<T>) {
            if let Some(value) = change {
                *field = value;
            }
        }
        let command = |words: Option<Vec<Spanned<String>>>| {
            let check = |word: Spanned<String>| match unknown_placeholder(word.get_ref()) {
                Some(message) => Err(file.mistake(word.span(), message)),
                None => Ok(word.into_inner()),
            };
            words.map(|words| words.into_iter().map(check).collect::<Result<_>>()).transpose()
        };
        let factor = |factor: Option<Spanned<f64>>| match factor {
            Some(factor) if !(0.01..=100.0).contains(factor.get_ref()) => {
                Err(file.mistake(factor.span(), "a factor must be between 0.01 and 100"))
            }
            _ => Ok(factor.map(Spanned::into_inner)),
        };
        let duration = |text: Option<Spanned<String>>| file.convert(text.as_ref(), parse_duration);
        let size = |text: Option<Spanned<String>>| file.convert(text.as_ref(), parse_size);
        let bare = |list: Vec<String>| {
            list.iter().map(|extension| extension.trim_start_matches('.').to_lowercase()).collect()
        };

        set(&mut self.name, changes.name);
        set(&mut self.extensions, changes.extensions.map(bare));
        set(&mut self.interpreters, changes.interpreters);
        set(&mut self.source, file.convert(changes.source.as_ref(), file_name)?.map(Some));
        set(&mut self.build, command(changes.build)?);
        set(&mut self.run, command(changes.run)?);
        set(&mut self.needs, changes.needs);
        self.environment.extend(changes.environment.unwrap_or_default());
        set(&mut self.readable, changes.readable);
        set(&mut self.allowance.time_factor, factor(changes.time_factor)?);
        set(&mut self.allowance.extra_time, duration(changes.extra_time)?);
        set(&mut self.allowance.memory_factor, factor(changes.memory_factor)?);
        set(&mut self.allowance.extra_memory, size(changes.extra_memory)?);
        set(&mut self.build_limits.time, duration(changes.build_time_limit)?);
        set(&mut self.build_limits.memory, size(changes.build_memory_limit)?);
        set(&mut self.out_of_memory, changes.out_of_memory);
        set(&mut self.install, changes.install.map(Some));
        set(&mut self.probe, changes.probe.map(Some));
        Ok(())
    }
}

fn file_name(name: &str) -> Result<String, String> {
    if Path::new(name).file_name().is_some_and(|last| last == name) {
        return Ok(name.to_owned());
    }
    Err("`source` must be a file name without a folder".to_owned())
}

fn unknown_placeholder(word: &str) -> Option<String> {
    let names = word.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    let is_word = |name: &&str| name.chars().all(|c| c.is_ascii_lowercase() || c == '_');
    let name =
        names.filter(is_word).find(|name| !name.is_empty() && !PLACEHOLDERS.contains(name))?;
    Some(format!("unknown placeholder {{{name}}}; the known ones are {}", PLACEHOLDERS.join(", ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn languages_are_detected_by_extension_then_by_content() {
        let languages = Languages::built_in().unwrap();
        for (name, text, id) in [
            ("a.py", "", Some("python")),
            ("A.PY3", "", Some("python")),
            ("a.py", "#!/usr/bin/env pypy3\n", Some("pypy")),
            ("script", "#!/usr/bin/python3.11 -u\n", Some("python")),
            ("MAIN.C", "#include <ctype.h>", Some("c")),
            ("main.C", "#include <cstdio>", Some("cpp")),
            ("a.js", "#!/usr/bin/env python3\n", Some("javascript")),
            ("run.sh", "#!/bin/sh\n", None),
        ] {
            let found = languages.detect(Path::new(name), text);
            assert_eq!(found.map(|language| language.id.as_str()), id, "{name}");
        }
    }
}
