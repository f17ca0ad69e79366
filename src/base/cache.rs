//! The cache of builds and corpora: folders named by a hash of everything that made them.

use std::fs::{self, DirBuilder, File};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::SystemTime;
use std::{env, io};

use anyhow::{Context, Result, bail};

use super::error::usage;
use super::{console, escape, files, units};

const DEFAULT_LIMIT: u64 = 2048 * units::MIB;
/// Named for the version of the layout, so that releases can share a cache folder.
const ENTRIES: &str = "entries-v1";

/// Whether a cached result may stand in for doing the work.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reuse {
    Allowed,
    Never,
}

/// Opened on first use: many commands never need it.
pub struct Cache {
    limit: u64,
    place: OnceLock<Result<Place, String>>,
    grown: AtomicBool,
}

struct Place {
    entries: PathBuf,
    /// Every running hardcase holds this shared, so that nothing in use is trimmed.
    lock: File,
}

impl Cache {
    pub fn new() -> Result<Self> {
        let limit = match env::var("HARDCASE_CACHE_LIMIT") {
            Ok(text) => {
                units::parse_size(&text).map_err(|why| usage!("HARDCASE_CACHE_LIMIT: {why}"))?
            }
            Err(_) => DEFAULT_LIMIT,
        };
        Ok(Self { limit, place: OnceLock::new(), grown: AtomicBool::new(false) })
    }

    pub fn limit(&self) -> u64 {
        self.limit
    }

    pub fn folder(&self) -> Result<&Path> {
        match self.place.get_or_init(Place::choose) {
            Ok(place) => Ok(&place.entries),
            Err(message) => bail!("{message}"),
        }
    }

    /// The entry `name`, if it exists, marked as just used.
    pub fn find(&self, name: &str) -> Result<Option<PathBuf>> {
        let path = self.folder()?.join(name);
        let Ok(folder) = File::open(&path) else { return Ok(None) };
        // At worst the entry is trimmed early.
        let _ = folder.set_modified(SystemTime::now());
        Ok(Some(path))
    }

    /// A private folder to fill and then [`publish`](Self::publish).
    pub fn draft(&self) -> Result<tempfile::TempDir> {
        let folder = self.folder()?;
        self.grown.store(true, Relaxed);
        tempfile::TempDir::with_prefix_in("draft-", folder)
            .with_context(files::cannot_write(folder))
    }

    pub fn publish(&self, draft: tempfile::TempDir, name: &str) -> Result<PathBuf> {
        let path = self.folder()?.join(name);
        match fs::rename(draft.path(), &path) {
            // Another run may have published the same entry first, which is as good.
            Err(error) if !path.is_dir() => Err(error).with_context(files::cannot_write(&path)),
            _ => Ok(path),
        }
    }

    pub fn find_or_make(
        &self,
        name: &str,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        if let Some(path) = self.find(name)? {
            return Ok(path);
        }
        let draft = self.draft()?;
        fill(draft.path())?;
        self.publish(draft, name)
    }

    /// Drops the least recently used entries beyond the limit, unless another run is active.
    fn trim(&self, place: &Place) -> io::Result<()> {
        place.lock.unlock()?;
        if place.lock.try_lock().is_err() {
            return Ok(());
        }
        let mut entries = Vec::new();
        for entry in fs::read_dir(&place.entries)? {
            let entry = entry?;
            if entry.file_name().as_encoded_bytes().starts_with(b"draft-") {
                files::remove_tree(&entry.path())?;
            } else {
                entries.push((entry.metadata()?.modified()?, entry.path()));
            }
        }
        entries.sort();
        let mut kept = 0;
        for (_, path) in entries.iter().rev() {
            kept += files::tree_size(path);
            if kept > self.limit {
                // Renamed first, so that a half-removed entry is never found.
                let doomed = place.entries.join("draft-trimmed");
                fs::rename(path, &doomed)?;
                files::remove_tree(&doomed)?;
            }
        }
        Ok(())
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        if let Some(Ok(place)) = self.place.get()
            && self.grown.load(Relaxed)
            && let Err(error) = self.trim(place)
        {
            console::warn(&format!("cannot trim {}: {error}", escape::path(&place.entries)));
        }
    }
}

impl Place {
    fn choose() -> Result<Self, String> {
        let preferred = variable("HARDCASE_CACHE_DIR")
            .or_else(|| user_folder("XDG_CACHE_HOME", ".cache"))
            .context("HOME is not set");
        let why = match preferred.and_then(|root| Self::open(&root)) {
            Ok(place) => return Ok(place),
            Err(error) => format!("{error:#}"),
        };
        let advice = "set HARDCASE_CACHE_DIR to a writable folder";
        let place = Self::open_temporary()
            .map_err(|error| format!("no place for the cache: {why}; {error:#}; {advice}"))?;
        let instead = escape::path(files::parent(&place.entries));
        console::warn(&format!("{why}; caching in {instead} instead ({advice})"));
        Ok(place)
    }

    fn open_temporary() -> Result<Self> {
        let user = rustix::process::geteuid().as_raw();
        let root = env::temp_dir().join(format!("hardcase-cache-{user}"));
        let _ = DirBuilder::new().mode(0o700).create(&root);
        let found = fs::symlink_metadata(&root).with_context(files::cannot_write(&root))?;
        // Builds in it are executed, so no one else may be able to plant one.
        if !found.is_dir() || found.uid() != user || found.mode() & 0o022 != 0 {
            bail!("{} is not private to this user", escape::path(&root));
        }
        Self::open(&root)
    }

    fn open(root: &Path) -> Result<Self> {
        let attempt = || -> io::Result<Self> {
            let entries = root.join(ENTRIES);
            fs::create_dir_all(&entries)?;
            rustix::fs::access(&entries, rustix::fs::Access::WRITE_OK)?;
            if files::is_disk_full(&entries) {
                return Err(io::ErrorKind::StorageFull.into());
            }
            let lock = File::options().create(true).append(true).open(root.join("lock"))?;
            lock.lock_shared()?;
            Ok(Self { entries: entries.canonicalize()?, lock })
        };
        attempt().with_context(files::cannot_write(root))
    }
}

/// hardcase's folder under an XDG base directory, which defaults to `in_home`.
pub fn user_folder(xdg_variable: &str, in_home: &str) -> Option<PathBuf> {
    let base = variable(xdg_variable).or_else(|| Some(variable("HOME")?.join(in_home)))?;
    Some(base.join("hardcase"))
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}
