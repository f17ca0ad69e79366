//! Writes a package to a folder or a zip, whole or not at all.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

use super::contents::Contents;
use crate::error::usage;
use crate::interrupt;
use crate::store::hash::{self, Key};
use crate::store::{files, output};
use crate::text::escape;

/// Marks a zip as ours. A hash of its entries follows, so that a changed one is not replaced.
const ZIP_COMMENT: &str = "Exported by hardcase";

pub fn is_zip(path: &Path) -> bool {
    files::extension(path) == "zip"
}

/// A name for the package of the problem at `path`, as the package tools want it.
pub fn short_name(path: &Path) -> String {
    let path = files::normalised(path);
    let name = if is_zip(&path) { files::stem(&path) } else { files::name(&path) };
    Some(name.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), ""))
        .filter(|name| !name.is_empty())
        .unwrap_or("problem".into())
}

/// Fails unless `path` is free, an empty folder, or a zip that is still as hardcase wrote it.
pub fn check_target(path: &Path) -> Result<()> {
    let is_replaceable = if is_zip(path) {
        File::open(path).is_ok_and(|file| is_unchanged_export(file).unwrap_or(false))
    } else {
        fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none())
    };
    if path.symlink_metadata().is_ok() && !is_replaceable {
        let why =
            if is_zip(path) { "holds more than an export of hardcase's" } else { "is not empty" };
        return Err(usage!(
            "{} already exists, and {why}; remove it, or choose another --out",
            escape::path(path)
        ));
    }
    output::check_writable(files::parent(&path.canonicalize().unwrap_or_else(|_| path.to_owned())))
}

fn is_unchanged_export(file: File) -> io::Result<bool> {
    let mut archive = ZipArchive::new(file)?;
    let mut key = Key::default();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        let name = entry.name_raw().to_owned();
        key = key.with(name).with(hash::of_written(|out| io::copy(&mut entry, out).map(drop))?);
    }
    Ok(archive.comment() == comment(key).as_bytes())
}

fn comment(entries: Key) -> String {
    format!("{ZIP_COMMENT} {}", entries.name())
}

pub fn write(contents: &Contents, path: &Path) -> Result<()> {
    check_target(path)?;
    if is_zip(path) {
        let written = output::write_whole(path, |out| write_zip(contents, out));
        return written.or_else(|error| interrupt::check().and(Err(error)));
    }
    let path = &path.canonicalize().unwrap_or_else(|_| path.to_owned());
    files::create_folder(files::parent(path))?;
    let (draft, _lock) =
        output::draft_folder_in(files::parent(path)).with_context(files::cannot_write(path))?;
    for file in &contents.files {
        interrupt::check()?;
        let target = draft.path().join(&file.path);
        files::create_folder(files::parent(&target))?;
        match &file.twin {
            Some(twin) => {
                let up = "../".repeat(file.path.matches('/').count() - 1);
                let first = format!("{up}{}", twin.trim_start_matches("data/"));
                std::os::unix::fs::symlink(first, &target)
                    .with_context(files::cannot_write(&target))?;
            }
            None => file.data.write_to(&target)?,
        }
        if file.is_executable {
            files::make_executable(&target)?;
        }
    }
    fs::rename(draft.path(), path).with_context(files::cannot_write(path))
}

/// Keeps its first error to itself, since the zip crate would print its own complaint of one.
struct Quiet<W> {
    out: W,
    outcome: io::Result<()>,
}

impl<W: Write> Write for Quiet<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.outcome.is_ok() {
            self.outcome = self.out.write_all(bytes);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The time, system, modes and order are fixed, so the same contents give the same bytes.
fn write_zip(contents: &Contents, out: impl Write) -> io::Result<()> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::default())
        .system(System::Unix);
    let mut zip = ZipWriter::new_stream(Quiet { out, outcome: Ok(()) });
    let (mut key, mut folders) = (Key::default(), HashSet::new());
    for file in &contents.files {
        interrupt::check().map_err(io::Error::other)?;
        // DOMjudge finds a submission of several files by its folder's entry.
        for folder in file.path.match_indices('/').map(|(at, _)| &file.path[..=at]) {
            if folders.insert(folder) {
                zip.add_directory(folder, options.unix_permissions(0o755))?;
                key = key.with(folder).with(hash::of_bytes(b""));
            }
        }
        key = key.with(&file.path).with(file.data.sha256().map_err(io::Error::other)?);
        let mode = if file.is_executable { 0o755 } else { 0o644 };
        zip.start_file(&file.path, options.unix_permissions(mode))?;
        io::copy(&mut file.data.open().map_err(io::Error::other)?, &mut zip)?;
    }
    zip.set_comment(comment(key))?;
    zip.finish()?.into_inner().outcome
}
