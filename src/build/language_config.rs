//! The file format that defines the built-in languages, and with which a user changes them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use serde::Deserialize;
use toml::Spanned;

use super::language::Language;
use crate::store::{TomlFile, files};
use crate::text::units::{parse_duration, parse_size};
use crate::text::words;

const PLACEHOLDERS: [&str; 8] =
    ["source", "dir", "main", "cache", "memory_mib", "heap_mib", "heap_hex", "csc"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConfigToml {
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

pub fn built_in() -> Vec<Language> {
    let table = TomlFile::new("languages.toml".to_owned(), include_bytes!("languages.toml"));
    configure(Vec::new(), &table).expect("the built-in table is valid")
}

/// The languages that `file` changes or adds move to the end.
pub fn configure(mut languages: Vec<Language>, file: &TomlFile) -> Result<Vec<Language>> {
    let is_users = !languages.is_empty();
    for (id, changes) in file.parse::<ConfigToml>()?.language {
        let known = languages.iter().position(|language| language.id == *id.get_ref());
        let mut language =
            known.map_or_else(|| Language::new(id.get_ref()), |at| languages.remove(at));
        language.has_custom_build = is_users && changes.build.is_some();
        language.change(changes, file)?;
        if language.extensions.is_empty() || language.run.is_empty() {
            let nearest =
                words::suggestion(id.get_ref(), languages.iter().map(|one| one.id.as_str()));
            let message = format!("the language `{id}` needs `extensions` and `run`{nearest}");
            return Err(file.mistake(id.span(), message));
        }
        languages.push(language);
    }
    Ok(languages)
}

impl Language {
    fn change(&mut self, changes: Changes, file: &TomlFile) -> Result<()> {
        fn set<T>(field: &mut T, change: Option<T>) {
            change.into_iter().for_each(|value| *field = value);
        }
        let command = |words: Option<Vec<Spanned<String>>>| {
            let check = |word: Spanned<String>| match words::unknown_placeholder(
                word.get_ref(),
                &PLACEHOLDERS,
            ) {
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
        set(
            &mut self.source,
            file.convert(changes.source.as_ref(), files::plain_file_name)?.map(Some),
        );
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
