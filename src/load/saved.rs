//! The files in which another tool saves the cases of one source.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::loaded::Loaded;
use super::{cargo_compete, cph};

pub fn is_saved_file(path: &Path) -> bool {
    cph::is_saved_file(path) || path.is_file() && cargo_compete::source_of(path).is_some()
}

/// Those for the sources in `folder`.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    [cph::files_in(folder), cargo_compete::files_in(folder)].concat()
}

/// Where the source of a saved file would be.
pub fn source_of(file: &Path) -> Option<PathBuf> {
    if cph::is_saved_file(file) { cph::source_of(file) } else { cargo_compete::source_of(file) }
}

pub fn load(file: &Path) -> Result<Loaded> {
    if cph::is_saved_file(file) { cph::load(file) } else { cargo_compete::load(file) }
}
