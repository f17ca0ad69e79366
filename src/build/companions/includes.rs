//! Where a source may find its headers and modules.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::store::files;
use crate::text::decode;

/// The files are read here, outside any confinement.
#[derive(Clone, Copy)]
pub enum Includes<'a> {
    /// Inside these folders and nowhere else.
    Within(&'a [PathBuf]),
    /// Wherever it points, starting from its own folder and then from these.
    Anywhere(&'a [PathBuf]),
}

impl Includes<'_> {
    /// For a file that must stand alone.
    pub const NONE: Self = Self::Within(&[]);

    pub(super) fn find(self, wanted: &str, beside: &Path) -> Option<PathBuf> {
        let (Self::Within(folders) | Self::Anywhere(folders)) = self;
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

pub(super) fn read_text(path: &Path) -> Result<String> {
    Ok(decode::text(&files::read(path, files::MAX_DATA_BYTES)?))
}
