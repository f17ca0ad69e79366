//! Writing files for the user: whole or not at all, and never over something of theirs.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use tempfile::{NamedTempFile, TempDir};

use super::data::Data;
use super::files::{self, cannot_write, parent};
use crate::error::usage;
use crate::text::escape;

const DRAFT_PREFIX: &str = ".hardcase-";

/// A hidden file, with the usual permissions, that disappears unless it is given a name.
pub fn draft_in(folder: &Path) -> io::Result<NamedTempFile> {
    let _sweeping = sweep_drafts(folder);
    let usual = Permissions::from_mode(0o666);
    let draft =
        tempfile::Builder::new().prefix(DRAFT_PREFIX).permissions(usual).tempfile_in(folder)?;
    let _ = draft.as_file().try_lock();
    Ok(draft)
}

/// Like [`draft_in`], for a folder. It is safe from sweeping while the returned file is open.
pub fn draft_folder_in(folder: &Path) -> io::Result<(TempDir, File)> {
    let _sweeping = sweep_drafts(folder);
    let usual = Permissions::from_mode(0o777);
    let draft =
        tempfile::Builder::new().prefix(DRAFT_PREFIX).permissions(usual).tempdir_in(folder)?;
    let lock = File::open(draft.path())?;
    let _ = lock.try_lock();
    Ok((draft, lock))
}

/// Removes the drafts that killed runs left, which are those that no one has locked. Holding the
/// result keeps other runs from sweeping a new draft before it is locked.
fn sweep_drafts(folder: &Path) -> Option<File> {
    let locked = |path: &Path| File::open(path).ok().filter(|file| file.try_lock().is_ok());
    let sweeping = locked(folder)?;
    let is_random = |part: &[u8]| part.len() == 6 && part.iter().all(u8::is_ascii_alphanumeric);
    for entry in fs::read_dir(folder).ok()?.flatten() {
        let name = entry.file_name();
        if name.as_encoded_bytes().strip_prefix(DRAFT_PREFIX.as_bytes()).is_some_and(is_random)
            && entry.file_type().is_ok_and(|kind| kind.is_file() || kind.is_dir())
            && locked(&entry.path()).is_some()
        {
            let _ = fs::remove_file(entry.path()).or_else(|_| files::remove_tree(&entry.path()));
        }
    }
    Some(sweeping)
}

/// Fails now if `folder` could not be made or written to later, so that no work is lost at its end.
pub fn check_writable(folder: &Path) -> Result<()> {
    files::check_folder(folder)?;
    let nearest = folder.ancestors().find(|above| above.is_dir()).unwrap_or(Path::new("."));
    draft_in(nearest).map(drop).with_context(cannot_write(folder))
}

/// Like [`check_writable`], for a file that [`write_whole`] will write. An existing one must be
/// empty, or start as `is_ours` expects of `what`.
pub fn check_replaceable(path: &Path, what: &str, is_ours: impl Fn(&[u8]) -> bool) -> Result<()> {
    let name = escape::path(path);
    ensure!(!path.is_dir(), usage!("{name} is a folder; {what} needs a file name"));
    if is_stream(path) {
        return Ok(());
    }
    if path.exists() {
        let head = Data::file(path).head(4096)?;
        if !head.is_empty() && !is_ours(&head) {
            return Err(usage!(
                "refusing to overwrite {name}, which is not {what} of hardcase's; remove it, or was \
                 the file name left out?"
            ));
        }
    }
    check_writable(parent(&path.canonicalize().unwrap_or_else(|_| path.to_owned())))
}

/// Writes beside `path` and renames, so that a reader sees the old file or the whole new one.
pub fn write_whole(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<()> {
    let fill = |file: &File| {
        let mut writer = BufWriter::new(file);
        fill(&mut writer).and_then(|()| writer.flush())
    };
    files::create_folder(parent(path))?;
    let attempt = || {
        if is_stream(path) {
            return fill(&File::options().append(true).open(path)?);
        }
        // Write through a link instead of replacing it.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let temporary = draft_in(parent(&path))?;
        fill(temporary.as_file())?;
        temporary.persist(&path).map(drop).map_err(|failure| failure.error)
    };
    attempt().with_context(cannot_write(path))
}

/// A device, a pipe or our own redirected output: a rename would replace it, not write to it.
fn is_stream(path: &Path) -> bool {
    let Ok(target) = fs::metadata(path) else { return false };
    let is_same = |open: rustix::fs::Stat| open.st_ino == target.ino() && path.starts_with("/dev");
    !target.is_file()
        || rustix::fs::fstat(io::stdout()).is_ok_and(is_same)
        || rustix::fs::fstat(io::stderr()).is_ok_and(is_same)
}
