//! Stamps of the files outside a source that a program may depend on, for its key in the cache.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::WalkDir;

use super::language::Language;
use crate::store::files;
use crate::store::hash::Key;

/// More files than this take too long to look at on every run.
const MAX_FILES: usize = 20_000;

/// Changes whenever the file does.
pub fn of_file(path: &Path) -> String {
    let stamp = fs::metadata(path).ok().map(|file| {
        // The change time catches an edit that kept the date, but differs between two machines
        // made from one image, which could otherwise share a cache.
        let is_system = path.starts_with("/usr") && !path.starts_with("/usr/local");
        let changed = (!is_system).then(|| (file.ctime(), file.ctime_nsec()));
        (file.len(), file.mtime(), file.mtime_nsec(), changed)
    });
    format!("{path:?} {stamp:?}")
}

/// Covers the folders that a language's config opens, and the paths in its commands.
/// `None` if they hold too many files.
pub fn of_configured_paths(language: &Language, cache: &Path) -> Option<Key> {
    let words = language.build.iter().skip(1).chain(language.run.iter().skip(1));
    let named =
        words.chain(language.environment.values()).flat_map(|word| word.split([':', '=', ',']));
    // As in `/opt/lib` or `-I/opt/lib`.
    let is_of_flag = |c: char| c == '-' || c.is_ascii_alphabetic();
    let named = named.map(|word| {
        word.strip_prefix('-').map_or(word, |rest| rest.trim_start_matches(is_of_flag))
    });
    let is_data = |path: &PathBuf| {
        path.is_absolute() && !["/dev", "/proc"].iter().any(|top| path.starts_with(top))
    };
    let roots = named.map(PathBuf::from).filter(is_data).chain(language.readable.iter().cloned());

    let walk = |root| WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let entries =
        roots.flat_map(|root| walk(root).filter_entry(|entry| entry.path() != cache).flatten());
    let mut files = entries.filter(|entry| entry.file_type().is_file());
    let key =
        Key::default().with_all(files.by_ref().take(MAX_FILES).map(|file| of_file(file.path())));
    files.next().is_none().then_some(key)
}

/// The folders of a Python's packages, each of which changes when one is installed.
pub fn package_folders(interpreter: &Path) -> Vec<PathBuf> {
    let prefix = interpreter.ancestors().nth(2).unwrap_or(interpreter);
    let versions =
        ["lib", "local/lib"].into_iter().flat_map(|part| files::listing(prefix.join(part)));
    let versions = versions.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"py"));
    let folders = versions
        .flat_map(|one| ["site-packages", "dist-packages"].map(|name| one.path().join(name)));
    folders.filter(|folder| folder.is_dir()).sorted().collect()
}
