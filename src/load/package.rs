//! What the loaders of other tools' packages share.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Error, Result};

use crate::error::usage;
use crate::problem::{Convention, Program, Reference, Role};
use crate::store::files;
use crate::text::escape;
use crate::text::units::MIB;

/// The error for something that would change verdicts, and that hardcase does not do.
pub fn unsupported(file: &Path, what: impl Display) -> Error {
    usage!(
        "{}: {what} is not supported, and verdicts would be wrong without it",
        escape::path(file)
    )
}

/// The file or folder that a package names. A package may lead to nothing outside itself.
pub fn member(package: &Path, name: impl AsRef<Path>) -> Result<PathBuf> {
    let path = package.join(name);
    if !path.exists() {
        return Err(usage!("the package lacks {}", escape::path(&path)));
    }
    check_inside(package, &path).map(|()| path)
}

pub fn check_inside(package: &Path, path: &Path) -> Result<()> {
    if files::is_inside(path, &package.join(".")) {
        return Ok(());
    }
    Err(usage!(
        "{} leads out of its package, or to nothing; put the file itself there",
        escape::path(path)
    ))
}

pub fn reference(path: &Path) -> Reference {
    Reference::Program(Program::new(Role::Reference, path, Convention::Testlib))
}

pub fn seconds(number: f64) -> Result<Duration, &'static str> {
    let is_sane = (0.001..=86_400.0).contains(&number);
    is_sane
        .then(|| Duration::from_secs_f64(number))
        .ok_or("a time must be from 0.001 to 86400 seconds")
}

pub fn mebibytes(number: f64) -> Result<u64, &'static str> {
    let is_sane = (1.0..=1_048_576.0).contains(&number);
    is_sane.then_some((number * MIB as f64) as u64).ok_or("a size must be from 1 MiB to 1 TiB")
}

/// Checks a name that will become a folder or a file.
pub fn plain_name(name: &str) -> Result<String, String> {
    let is_plain = name.starts_with(char::is_alphanumeric)
        && name.len() <= 100
        && name.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_');
    is_plain.then(|| name.to_owned()).ok_or_else(|| {
        "a name is up to 100 letters, digits, `-` and `_`, and starts with a letter or digit".into()
    })
}

/// The nearest `inner` in `folder` or above it.
pub fn find_above(folder: &Path, inner: &str) -> Option<PathBuf> {
    files::normalised(folder).ancestors().map(|above| above.join(inner)).find(|path| path.exists())
}
