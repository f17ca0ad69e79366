//! Writes a package to a folder or a zip, whole or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, Seek, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

use super::contents::Contents;
use crate::error::usage;
use crate::interrupt;
use crate::store::files;
use crate::text::escape;

/// Marks a zip as ours, and so as safe to replace.
const ZIP_COMMENT: &str = "Exported by hardcase";

pub fn is_zip(path: &Path) -> bool {
    files::extension(path) == "zip"
}

pub fn write(contents: &Contents, path: &Path) -> Result<()> {
    let is_replaceable = if is_zip(path) {
        let archive = File::open(path).ok().and_then(|file| ZipArchive::new(file).ok());
        archive.is_some_and(|archive| archive.comment() == ZIP_COMMENT.as_bytes())
    } else {
        fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none())
    };
    if path.symlink_metadata().is_ok() && !is_replaceable {
        return Err(usage!(
            "{} already exists; remove it, or choose another --out",
            escape::path(path)
        ));
    }
    if is_zip(path) {
        let written = files::write_whole(path, |out| write_zip(contents, out));
        return written.or_else(|error| interrupt::check().and(Err(error)));
    }
    let path = &path.canonicalize().unwrap_or_else(|_| path.to_owned());
    files::create_folder(files::parent(path))?;
    let draft = tempfile::Builder::new()
        .prefix(".hardcase-")
        .permissions(Permissions::from_mode(0o777))
        .tempdir_in(files::parent(path))
        .with_context(files::cannot_write(path))?;
    for file in &contents.files {
        interrupt::check()?;
        let target = draft.path().join(&file.path);
        files::create_folder(files::parent(&target))?;
        file.data.write_to(&target)?;
        if file.is_executable {
            files::make_executable(&target)?;
        }
    }
    fs::rename(draft.path(), path).with_context(files::cannot_write(path))
}

/// The time, system, modes and order are fixed, so the same contents give the same bytes.
fn write_zip(contents: &Contents, out: impl Write + Seek) -> io::Result<()> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::default())
        .system(System::Unix);
    let mut zip = ZipWriter::new(out);
    zip.set_comment(ZIP_COMMENT)?;
    for file in &contents.files {
        interrupt::check().map_err(io::Error::other)?;
        let mode = if file.is_executable { 0o755 } else { 0o644 };
        zip.start_file(&file.path, options.unix_permissions(mode))?;
        io::copy(&mut file.data.open().map_err(io::Error::other)?, &mut zip)?;
    }
    Ok(zip.finish().map(drop)?)
}
