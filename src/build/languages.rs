//! The languages that can be judged, and telling which one a file is in.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use itertools::Itertools;

use super::language::Language;
use super::language_config::{built_in, configure};
use super::tokens;
use crate::error::usage;
use crate::store::{TomlFile, cache, files};
use crate::text::words;

/// The built-in table is parsed on first use, which spares `solve` a tenth of its time.
#[derive(Default)]
pub struct Languages(OnceLock<Vec<Arc<Language>>>);

impl Languages {
    /// Reads `config`, or else the user's own config file if there is one.
    pub fn load(config: Option<&Path>) -> Result<Self> {
        let usual = cache::user_folder("XDG_CONFIG_HOME", ".config")
            .map(|folder| folder.join("config.toml"))
            .filter(|path| path.exists());
        match config.or(usual.as_deref()) {
            Some(path) => Ok(Self(shared(configure(built_in(), &TomlFile::read(path)?)?).into())),
            None => Ok(Self::default()),
        }
    }

    pub fn all(&self) -> &[Arc<Language>] {
        self.0.get_or_init(|| shared(built_in()))
    }

    /// Finds a language by its id, its name or an extension.
    pub fn named(&self, name: &str) -> Result<&Arc<Language>> {
        let lower = name.to_lowercase();
        let is_named = |language: &&Arc<Language>| {
            language.id.to_lowercase() == lower || language.name.to_lowercase() == lower
        };
        let found = self.all().iter().find(is_named).or_else(|| self.for_extension(&lower));
        found.or_else(|| self.for_interpreter(&lower)).ok_or_else(|| {
            let ids = || self.all().iter().map(|language| language.id.as_str());
            let (nearest, ids) = (words::suggestion(&lower, ids()), ids().join(", "));
            usage!("no language is called `{name}`{nearest}\nthe languages are {ids}")
        })
    }

    /// The user's languages come last, and so win.
    pub fn for_extension(&self, extension: &str) -> Option<&Arc<Language>> {
        let owner = self.all().iter().rfind(|language| language.extensions[0] == extension);
        owner.or_else(|| self.all().iter().rfind(|language| language.takes(extension)))
    }

    fn for_interpreter(&self, program: &str) -> Option<&Arc<Language>> {
        let program = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        self.all().iter().rfind(|language| language.interpreters.iter().any(|one| one == program))
    }

    pub fn detect(&self, path: &Path, text: &str) -> Option<&Arc<Language>> {
        let extension = files::extension(path);
        let by_extension = self.for_extension(&extension);
        let by_first_line = tokens::shebang(text)
            .and_then(|line| line.split([' ', '/']).find_map(|word| self.for_interpreter(word)))
            .filter(|language| by_extension.is_none() || language.takes(&extension));
        // `.C` is C from a keyboard with caps lock on, and C++ by an old Unix custom.
        let is_old_cpp = path.extension().is_some_and(|raw| raw == "C")
            && ["namespace std", "std::", "#include <c", "stream>"]
                .iter()
                .any(|sign| text.lines().any(|line| line.contains(sign) && !line.contains(".h>")));
        let imports_pypy =
            |line: &str| line.starts_with("from __pypy__") || line.starts_with("import __pypy__");
        let needs_pypy = extension == "py" && text.lines().any(imports_pypy);
        let by_first_line =
            by_first_line.or_else(|| self.for_interpreter("pypy").filter(|_| needs_pypy));
        by_first_line.or(if is_old_cpp { self.for_extension("cpp") } else { by_extension })
    }
}

fn shared(languages: Vec<Language>) -> Vec<Arc<Language>> {
    languages.into_iter().map(Arc::new).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn languages_are_detected_by_extension_then_by_content() {
        let languages = Languages::default();
        for (name, text, id) in [
            ("a.py", "", Some("python")),
            ("A.PY3", "", Some("python")),
            ("a.py", "#!/usr/bin/env pypy3\n", Some("pypy")),
            ("script", "#!/usr/bin/python3.11 -u\n", Some("python")),
            ("a.py", "import os\nfrom __pypy__ import builders", Some("pypy")),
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
