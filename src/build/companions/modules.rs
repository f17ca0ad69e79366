//! Python modules and packages. Each keeps the path that its import gives it.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use super::includes::{Includes, read_text};
use crate::build::adapt;
use crate::store::files;

pub fn gather(
    gathered: &mut BTreeMap<String, Vec<u8>>,
    main_name: &str,
    main: &Path,
    includes: Includes,
) -> Result<()> {
    let mut pending = vec![main_name.to_owned()];
    while let Some(importer) = pending.pop() {
        for name in candidates(&importer, &String::from_utf8_lossy(&gathered[&importer])) {
            if !gathered.contains_key(&name)
                && let Some(found) = includes.find(&name, files::parent(main))
            {
                gathered.insert(name.clone(), adapt::python(&read_text(&found)?).into());
                pending.push(name);
            }
        }
    }
    Ok(())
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
        let Some((package, list)) =
            from.or_else(|| Some("").zip(statement.strip_prefix("import ")))
        else {
            continue;
        };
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
