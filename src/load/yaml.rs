//! A YAML map in a package, read so that every mistake names its file and key.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result};
use serde_json::{Map, Value};
use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy};

use super::package;
use crate::error::usage;
use crate::store::files;
use crate::text::{escape, words};

#[derive(Clone)]
pub struct Yaml {
    pub file: PathBuf,
    /// The keys that lead to this map, each followed by a dot.
    prefix: String,
    map: Map<String, Value>,
}

impl Yaml {
    /// A missing file has no keys.
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_with(path, |text| text)
    }

    pub fn read_with(path: &Path, change: impl Fn(String) -> String) -> Result<Self> {
        let text = if path.exists() { change(files::read_text(path)?) } else { String::new() };
        let options = serde_saphyr::options! {
            // As Python, which the formats' own tools are in, reads them.
            duplicate_keys: DuplicateKeyPolicy::LastWins,
            non_finite_float_policy: NonFiniteFloatPolicy::AsString,
            strict_booleans: true,
            leading_zero_numbers_as_strings: true,
            with_snippet: false,
        };
        let name = escape::path(path);
        let map = match serde_saphyr::from_str_with_options(&text, options)
            .map_err(|why| usage!("{name}: {why}"))?
        {
            Value::Null => Map::new(),
            Value::Object(map) => map,
            _ => return Err(usage!("{name}: expected keys and values, as in `name: Sum`")),
        };
        Ok(Self { file: path.to_owned(), prefix: String::new(), map })
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.map.keys().map(String::as_str)
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.map.get(key).filter(|value| !value.is_null())
    }

    pub fn mistake(&self, key: &str, what: impl Display) -> Error {
        usage!("{}, `{}{key}`: {what}", escape::path(&self.file), self.prefix)
    }

    pub fn unsupported(&self, key: &str) -> Error {
        let value = self.words(key).ok().flatten().map(|words| format!(": {}", words.join(" ")));
        package::unsupported(
            &self.file,
            format!("`{}{key}{}`", self.prefix, value.unwrap_or_default()),
        )
    }

    /// Refuses a key that is a slip for one of `decisive`. Warns of any other that is not `harmless`.
    pub fn check_keys(&self, decisive: &[&str], harmless: &[&str]) -> Result<()> {
        for key in self.keys().filter(|key| !decisive.contains(key) && !harmless.contains(key)) {
            let nearest = words::suggestion(&key.to_lowercase(), decisive.iter().copied());
            if !nearest.is_empty() {
                return Err(self.mistake(key, format!("there is no such key{nearest}")));
            }
            log::warn!("{}", self.mistake(key, "this key is unknown, and has no effect"));
        }
        Ok(())
    }

    pub fn text(&self, key: &str) -> Result<Option<String>> {
        self.get(key)
            .map(|value| scalar(value).ok_or_else(|| self.mistake(key, "expected one value")))
            .transpose()
    }

    pub fn is_set(&self, key: &str) -> Result<bool> {
        match self.text(key)?.map(|text| text.to_lowercase()).as_deref() {
            None | Some("false" | "no" | "off") => Ok(false),
            Some("true" | "yes" | "on") => Ok(true),
            Some(_) => Err(self.mistake(key, "expected true or false")),
        }
    }

    pub fn number<T>(
        &self,
        key: &str,
        convert: impl Fn(f64) -> Result<T, &'static str>,
    ) -> Result<Option<T>> {
        let convert = |text: String| {
            let number = text.trim().parse().map_err(|_| "expected a number");
            number.and_then(convert).map_err(|why| self.mistake(key, why))
        };
        self.text(key)?.map(convert).transpose()
    }

    /// The items of a list, or the words of a text.
    pub fn words(&self, key: &str) -> Result<Option<Vec<String>>> {
        let words = |value: &Value| match value {
            Value::Array(items) => items.iter().map(scalar).collect(),
            _ => Some(scalar(value)?.split_whitespace().map(String::from).collect()),
        };
        self.get(key)
            .map(|value| words(value).ok_or_else(|| self.mistake(key, "expected a list of words")))
            .transpose()
    }

    /// The map under `key`, which is empty if there is none.
    pub fn section(&self, key: &str) -> Result<Self> {
        let map = match self.get(key) {
            None => Map::new(),
            Some(Value::Object(map)) => map.clone(),
            Some(_) => return Err(self.mistake(key, "expected keys and values below it")),
        };
        Ok(Self { file: self.file.clone(), prefix: format!("{}{key}.", self.prefix), map })
    }

    /// The maps in the list under `key`.
    pub fn sections(&self, key: &str) -> Result<Vec<Self>> {
        let section = |(at, item): (usize, &Value)| {
            let prefix = format!("{}{key}[{at}].", self.prefix);
            Some(Self { file: self.file.clone(), prefix, map: item.as_object()?.clone() })
        };
        let Some(value) = self.get(key) else { return Ok(Vec::new()) };
        let all =
            value.as_array().and_then(|items| items.iter().enumerate().map(section).collect());
        all.ok_or_else(|| self.mistake(key, "expected a list, with keys and values in each item"))
    }

    pub fn is_section(&self, key: &str) -> bool {
        self.get(key).is_some_and(Value::is_object)
    }

    /// With the keys of `defaults` that it lacks.
    pub fn over(mut self, defaults: &Self) -> Self {
        if self.map.is_empty() {
            return defaults.clone();
        }
        for (key, value) in &defaults.map {
            self.map.entry(key).or_insert_with(|| value.clone());
        }
        self
    }
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}
