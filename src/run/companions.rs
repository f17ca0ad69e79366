//! Collects the headers and modules that a problem setter's program uses.
//!
//! They are copied flat beside the main file. The build then needs no access to the setter's
//! folders, its cache key covers exactly the files that it uses, and it can be exported as it is.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::source::{Source, without_coding_line};
use crate::base::{decode, files};

/// Where a source may find other files. They are read here, outside any confinement.
#[derive(Clone, Copy)]
pub enum Reach<'a> {
    /// Inside these folders and nowhere else.
    Only(&'a [PathBuf]),
    /// Wherever it points, starting from its own folder and then from these.
    Anywhere(&'a [PathBuf]),
}

impl Reach<'_> {
    /// As a contestant's file is.
    pub const ALONE: Self = Self::Only(&[]);

    fn find(self, wanted: &str, beside: &Path) -> Option<PathBuf> {
        let (Self::Only(folders) | Self::Anywhere(folders)) = self;
        let is_allowed = |file: &PathBuf| {
            matches!(self, Self::Anywhere(_))
                || folders
                    .iter()
                    .any(|one| one.canonicalize().is_ok_and(|one| file.starts_with(one)))
        };
        let starts = [beside].into_iter().chain(folders.iter().map(AsRef::as_ref));
        let found = starts.filter_map(|folder| folder.join(wanted).canonicalize().ok());
        found.filter(|file| file.is_file()).find(is_allowed)
    }
}

pub fn gather(source: &mut Source, path: &Path, reach: Reach) -> Result<()> {
    let is_python = match files::extension(Path::new(&source.file_name)).as_str() {
        _ if matches!(reach, Reach::Only([])) => return Ok(()),
        "py" => true,
        "c" | "cpp" => false,
        _ => return Ok(()),
    };
    let mut names = HashMap::from([(path.canonicalize()?, source.file_name.clone())]);
    let mut pending = vec![(path.to_owned(), source.file_name.clone())];
    while let Some((path, name)) = pending.pop() {
        let text = decode::text(&files::read(&path, files::MAX_DATA_BYTES)?);
        let mut adopt = |wanted: &str| -> Option<String> {
            let found = reach.find(wanted, files::parent(&path))?;
            if !names.contains_key(&found) {
                let mut name = Path::new(wanted).file_name()?.to_string_lossy().into_owned();
                while names.values().any(|taken| *taken == name) {
                    name.insert(0, '_');
                }
                names.insert(found.clone(), name.clone());
                pending.push((found.clone(), name));
            }
            names.get(&found).cloned()
        };
        let text = if is_python {
            for module in text.split(['\n', ';']).flat_map(imported_modules) {
                adopt(&format!("{module}.py"));
            }
            without_coding_line(&text)
        } else {
            let redirect = |line: &str| match included_header(line).and_then(&mut adopt) {
                Some(name) => format!("#include \"{name}\"{}\n", after_header(line)),
                None => format!("{line}\n"),
            };
            text.lines().map(redirect).collect()
        };
        source.files.insert(name, text.into_bytes());
    }
    Ok(())
}

fn included_header(line: &str) -> Option<&str> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
    let name = rest.trim_start().strip_prefix(['"', '<'])?.split(['"', '>']).next();
    // `<random>` is the library's, even beside a compiled generator of that name.
    name.filter(|name| name.contains('.'))
}

/// A comment after the directive may go on over the next lines.
fn after_header(line: &str) -> &str {
    line.splitn(3, ['"', '<', '>']).nth(2).unwrap_or_default()
}

fn imported_modules(line: &str) -> Vec<&str> {
    let line = line.trim_start();
    let list =
        line.strip_prefix("import ").or_else(|| line.strip_prefix("from ")?.split(' ').next());
    list.unwrap_or_default().split(',').filter_map(|item| item.split_whitespace().next()).collect()
}
