//! Reading users' files within a bound, and small jobs on paths and folders.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::error::usage;
use crate::text::{decode, escape, units};

/// The largest test input, executable, manifest or baseline.
pub const MAX_DATA_BYTES: u64 = 256 * units::MIB;
pub const MAX_SOURCE_BYTES: u64 = 16 * units::MIB;
pub const BUILD_FOLDERS: [&str; 9] =
    ["target", "build", "out", "obj", "dist", "node_modules", "__pycache__", "venv", "CMakeFiles"];

/// Reads a file that the user named, so that any failure is a usage error.
pub fn read(path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
    let (name, file) = (escape::path(path), open(path)?);
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    let mut bytes = Vec::new();
    if size <= max_bytes {
        bytes.reserve_exact(size as usize);
        let outcome = file.take(max_bytes + 1).read_to_end(&mut bytes);
        outcome.map_err(|error| usage!("cannot read {name}: {error}"))?;
    }
    ensure!(size.max(bytes.len() as u64) <= max_bytes, too_large(&name, max_bytes));
    Ok(bytes)
}

/// The first `most` bytes of a file, if it can be read.
pub fn head(path: &Path, most: u64) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path).ok()?.take(most).read_to_end(&mut bytes).ok().map(|_| bytes)
}

pub fn too_large(name: &str, max_bytes: u64) -> anyhow::Error {
    usage!("{name} is larger than the limit of {}; is it the right file?", units::size(max_bytes))
}

/// Opens a file that the user named, so that any failure is a usage error.
pub fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|error| usage!("cannot read {}: {error}", escape::path(path)))
}

pub fn cannot_read(path: &Path) -> impl FnOnce() -> String {
    move || format!("cannot read {}", escape::path(path))
}

pub fn cannot_write(path: &Path) -> impl FnOnce() -> String {
    move || format!("cannot write {}", escape::path(path))
}

/// The folder that holds `path`; never the empty path.
pub fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The absolute path without `.` or `..`. Links are kept, since their names may carry meaning.
pub fn normalised(path: &Path) -> PathBuf {
    path_clean::clean(std::path::absolute(path).as_deref().unwrap_or(path))
}

/// A file of settings, as text.
pub fn read_text(path: &Path) -> Result<String> {
    let text = decode::text(&read(path, MAX_SOURCE_BYTES)?);
    decode::refuse_zero_bytes(text.as_bytes(), path).map(|()| text)
}

/// The path from the current folder if it lies there, and else the whole.
pub fn shortened(path: &Path) -> PathBuf {
    let whole = normalised(&Path::new(".").join(path));
    whole.strip_prefix(normalised(Path::new("."))).unwrap_or(&whole).to_owned()
}

/// The last part of `path`, even if it is written as `.`.
pub fn name(path: &Path) -> String {
    normalised(path).file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The name without its extension.
pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Whether two paths lead to one file.
pub fn is_same(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

/// Checks the name of a file that lies directly in a program's folder.
pub fn plain_file_name(name: &str) -> Result<String, String> {
    let is_plain = Path::new(name).file_name().is_some_and(|last| last == name)
        && name != "dev"
        && !name.contains('\0');
    is_plain
        .then(|| name.to_owned())
        .ok_or_else(|| format!("`{name}` is not a file name without a folder"))
}

/// Whether `path` really lies at or below `folder`.
pub fn is_inside(path: &Path, folder: &Path) -> bool {
    path.canonicalize()
        .is_ok_and(|path| folder.canonicalize().is_ok_and(|top| path.starts_with(top)))
}

/// What `folder` holds, in order and without hidden entries. Nothing if it is not there.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let walk =
        walkdir::WalkDir::new(folder.join(".")).min_depth(1).max_depth(1).sort_by_file_name();
    let shown = walk.into_iter().flatten().filter(|entry| !is_hidden(entry));
    shown.map(|entry| folder.join(entry.file_name())).collect()
}

/// All that `folder` holds and that can be read, in no order.
pub fn listing(folder: impl AsRef<Path>) -> impl Iterator<Item = fs::DirEntry> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

/// All that can be read at or below `path`, in order.
pub fn walk(path: &Path) -> impl Iterator<Item = walkdir::DirEntry> {
    walkdir::WalkDir::new(path).sort_by_file_name().into_iter().flatten()
}

/// A file, and not a link, which could lead anywhere.
pub fn is_plain(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|file| file.is_file())
}

/// The file that stands where `path`, or a folder above it, would have to be a folder.
pub fn file_in_the_way(path: &Path) -> Option<&Path> {
    path.ancestors().find(|above| above.is_file())
}

/// The top of the Git repository that `folder` is in.
pub fn repository_of(folder: &Path) -> Option<PathBuf> {
    normalised(folder).ancestors().find(|above| above.join(".git").exists()).map(Path::to_owned)
}

/// Fails if any of `paths` is taken, so that new files are written all or none.
pub fn check_free(mut paths: impl Iterator<Item = PathBuf>) -> Result<()> {
    let taken =
        paths.find(|path| path.symlink_metadata().is_ok() || file_in_the_way(path).is_some());
    taken.map_or(Ok(()), |path| {
        Err(usage!("refusing to overwrite {}; choose another folder", escape::path(&path)))
    })
}

pub fn check_folder(path: &Path) -> Result<()> {
    match file_in_the_way(path).filter(|_| !path.is_dir()) {
        Some(file) => Err(usage!("{} is a file, but a folder is needed", escape::path(file))),
        None => Ok(()),
    }
}

pub fn create_folder(path: &Path) -> Result<()> {
    check_folder(path)?;
    fs::create_dir_all(path).with_context(cannot_write(path))
}

/// Writes a file in a place that no one else reads yet, creating its folder.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    create_folder(parent(path))?;
    fs::write(path, bytes).with_context(cannot_write(path))
}

pub fn rename(from: &Path, to: &Path) -> Result<()> {
    fs::rename(from, to).with_context(cannot_write(to))
}

pub fn make_executable(path: &Path) -> Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755)).with_context(cannot_write(path))
}

/// Removes a folder of ours, even if a program left unreadable folders in it.
pub fn remove_tree(path: &Path) -> io::Result<()> {
    match fs::remove_dir_all(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Err(_) => {
            let mut folders = vec![path.to_owned()];
            while let Some(folder) = folders.pop() {
                fs::set_permissions(&folder, Permissions::from_mode(0o700))?;
                for entry in fs::read_dir(folder)?.flatten() {
                    if entry.file_type()?.is_dir() {
                        folders.push(entry.path());
                    }
                }
            }
            fs::remove_dir_all(path)
        }
        Ok(()) => Ok(()),
    }
}

/// The disk space that a folder's contents take.
pub fn tree_size(path: &Path) -> u64 {
    let entries = walkdir::WalkDir::new(path).min_depth(1).into_iter().flatten();
    entries.filter_map(|entry| entry.metadata().ok()).map(|file| file.blocks() * 512).sum()
}

/// Whether the disk that holds `path` is so full that a program's writes may have failed.
pub fn is_disk_full(path: &Path) -> bool {
    // Some virtual file systems report no size at all.
    rustix::fs::statvfs(path)
        .is_ok_and(|disk| disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < 256 * 1024)
}

pub fn is_hidden(entry: &walkdir::DirEntry) -> bool {
    let name = entry.file_name().as_encoded_bytes();
    entry.depth() > 0 && (name.starts_with(b".") || name == b"__MACOSX")
}

/// Whether a hidden entry is one that a system or a tool leaves, and no user would miss.
pub fn is_system_clutter(entry: &walkdir::DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    name.starts_with("._")
        || name.starts_with(".hardcase-")
        || ["__MACOSX", ".git"].contains(&&*name)
}

/// The extension in lower case, or the empty string.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether it is a folder that a compiler or a package manager fills.
pub fn is_build_folder(entry: &walkdir::DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() > 0
        && entry.file_type().is_dir()
        && (BUILD_FOLDERS.contains(&name.as_ref()) || name.starts_with("cmake-build"))
}
