//! Collects the headers and modules that a problem setter's program uses.
//!
//! They are copied beside the main file. The build then needs no access to the setter's
//! folders, its cache key covers exactly the files that it uses, and it can be exported as it is.

mod headers;
mod modules;

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::source::Source;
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
    match source.extension().as_str() {
        _ if matches!(reach, Reach::Only([])) => Ok(()),
        "py" => modules::gather(source, path, reach),
        "c" | "cpp" => headers::gather(source, path, reach),
        _ => Ok(()),
    }
}

fn read_text(path: &Path) -> Result<String> {
    Ok(decode::text(&files::read(path, files::MAX_DATA_BYTES)?))
}
