//! Python modules and packages. Each keeps the path that its import gives it.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::build::adapt;
use crate::build::library::{Author, Includes};
use crate::build::source::Source;
use crate::store::files;

const LOCAL: &str = "local/";
const START: &str = "start/sitecustomize.py";
/// A solution's modules come last on the path. Among many solutions, `queue.py` is seldom
/// what `import queue` means.
const LAST_ON_THE_PATH: &str = "\
import os
import sys

sys.path.append(os.path.join(os.path.dirname(__file__), \"..\", \"local\"))
";

pub fn gather(source: &mut Source, main: &Path, includes: Includes) -> Result<Vec<PathBuf>> {
    let (home, mut paths) = (files::parent(main), Vec::new());
    let comes_last = includes.is_solution && !matches!(includes.author, Author::User);
    let place = if comes_last { LOCAL } else { "" };
    let mut pending = vec![(source.file_name.clone(), source.text().into_owned())];
    while let Some((importer, text)) = pending.pop() {
        for name in candidates(&importer, &text) {
            if !source.files.contains_key(&format!("{place}{name}"))
                && let Some(found) = includes.find(&name, home)
            {
                let text = adapt::python(&includes.text_of(&found)?);
                source.files.insert(format!("{place}{name}"), text.clone().into());
                pending.push((name, text));
                paths.push(found);
            }
        }
    }
    if comes_last && !paths.is_empty() {
        source.files.insert(START.into(), LAST_ON_THE_PATH.into());
        source.environment.push(("PYTHONPATH", "{dir}/start"));
    }
    Ok(paths)
}

impl Source {
    /// With its modules right beside the main file, where any other judge looks for them.
    pub fn with_modules_beside(mut self) -> Self {
        if self.files.remove(START).is_some() {
            let beside = |(name, text): (String, _)| {
                (name.strip_prefix(LOCAL).unwrap_or(&name).to_owned(), text)
            };
            self.files = std::mem::take(&mut self.files).into_iter().map(beside).collect();
        }
        self
    }
}

/// Every file that the imports in `text` could load, were it there.
fn candidates(importer: &str, text: &str) -> Vec<String> {
    let own_parts: Vec<&str> = importer.split('/').collect();
    let mut names = Vec::new();
    for module in imported(text) {
        let below = module.trim_start_matches('.');
        let mut parts = match module.len() - below.len() {
            0 => Vec::new(),
            dots => own_parts[..own_parts.len().saturating_sub(dots)].to_vec(),
        };
        let is_name = |part: &&str| {
            !part.is_empty() && part.chars().all(|one| one.is_alphanumeric() || one == '_')
        };
        for part in below.split('.').take_while(is_name) {
            parts.push(part);
            names.extend([".py", "/__init__.py"].map(|end| parts.join("/") + end));
        }
    }
    names
}

/// Dotted names. `from a import b` gives `a.b`, since `b` may be a module too.
fn imported(text: &str) -> Vec<String> {
    let text = text.replace("\\\n", " ");
    let code = text.lines().map(|line| line.split('#').next().unwrap_or_default());
    let mut statements = code.flat_map(|line| line.split([';', ':'])).map(str::trim);
    let mut modules = Vec::new();
    while let Some(statement) = statements.next() {
        let from = statement.strip_prefix("from ").and_then(|rest| rest.split_once(" import"));
        let plain = || Some(("", statement.strip_prefix("import ")?));
        let Some((package, list)) = from.or_else(plain) else { continue };
        let mut list = list.to_owned();
        while list.trim_start().starts_with('(')
            && !list.contains(')')
            && let Some(more) = statements.next()
        {
            list += more;
        }
        let package = package.trim();
        let dot = if package.is_empty() || package.ends_with('.') { "" } else { "." };
        let items = list.split([',', '(', ')']).filter_map(|item| item.split_whitespace().next());
        modules.extend(items.map(|item| format!("{package}{dot}{item}")));
    }
    modules
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_name_the_files_that_python_would_look_for() {
        for (text, expected) in [
            ("import a as x, b # , c", "a b"),
            ("try: import a.b; import c", "a a/b c"),
            ("from a import *", "a"),
            ("from a import (\n  b, # )\n  c as d,\n)\ne = 1", "a a/b a a/c"),
            ("from . import a, \\\n b", "lib/deep/a lib/deep/b"),
            ("from ..a import b", "lib/a lib/a/b"),
            ("'''\nimport ../a, /etc/b\n'''", ""),
        ] {
            let found = candidates("lib/deep/own.py", text);
            let stems = found.iter().filter_map(|name| name.strip_suffix("/__init__.py"));
            assert_eq!(stems.collect::<Vec<_>>().join(" "), expected, "{text}");
        }
    }
}
