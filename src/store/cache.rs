//! The cache of builds and cases: folders named by a hash of everything that made them.
//!
//! Each entry lists its own files with their hashes, so a damaged one is dropped and made again.

use std::collections::BTreeMap;
use std::fs::{self, DirBuilder, File};
use std::io::Write;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, SystemTime};
use std::{env, io};

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;

use super::data::Data;
use super::{files, hash};
use crate::error::usage;
use crate::text::{escape, units};

const DEFAULT_LIMIT: u64 = 2048 * units::MIB;
/// Named for the version of the layout, so that releases can share a cache folder.
const ENTRIES: &str = "entries-v1";
const LISTING: &str = ".listing.json";
/// Beside the entries: when they were last measured, their size then, and what each run has added.
const USAGE: &str = "usage";
/// A toolchain's own cache grows unrecorded, so everything is measured again this often.
const MEASURE_INTERVAL: Duration = Duration::from_secs(24 * 3600);
const DRAFT_PREFIX: &str = "draft-";

/// Whether a cached result may stand in for doing the work.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reuse {
    Allowed,
    Never,
}

/// Opened on first use: many commands never need it.
pub struct Cache {
    pub limit: u64,
    /// The user's choice of folder, or else the usual one.
    root: Option<PathBuf>,
    place: OnceLock<Result<Place, String>>,
    has_drafted: AtomicBool,
    published_bytes: AtomicU64,
}

struct Place {
    entries: PathBuf,
    /// Every running hardcase holds this shared, so that nothing in use is trimmed.
    lock: File,
}

/// A folder in the cache, whose files are as they were written.
pub struct Entry {
    pub folder: PathBuf,
    /// Each file's SHA-256, and whether it is executable.
    listing: BTreeMap<String, (String, bool)>,
}

impl Entry {
    pub fn file(&self, name: &str) -> Data {
        Data::File(self.folder.join(name), self.listing.get(name).map(|(hash, _)| hash.clone()))
    }

    fn open(folder: PathBuf) -> Option<Self> {
        let listing = serde_json::from_slice(&fs::read(folder.join(LISTING)).ok()?).ok()?;
        let entry = Self { folder, listing };
        let is_intact = |(name, listed): (&String, &(String, bool))| {
            describe(&entry.folder.join(name)).is_ok_and(|found| found == *listed)
        };
        let is_whole = entry.listing.iter().all(is_intact);
        is_whole.then_some(entry)
    }

    fn list(folder: &Path) -> io::Result<BTreeMap<String, (String, bool)>> {
        let mut listing = BTreeMap::new();
        for file in WalkDir::new(folder) {
            let file = file?;
            let name = file.path().strip_prefix(folder).ok().and_then(Path::to_str);
            if let Some(name) = name.filter(|_| file.file_type().is_file()) {
                listing.insert(name.to_owned(), describe(file.path())?);
            }
        }
        fs::write(folder.join(LISTING), serde_json::to_vec(&listing)?)?;
        Ok(listing)
    }
}

fn describe(path: &Path) -> io::Result<(String, bool)> {
    let file = path.metadata()?;
    // Hashing a precompiled header would take a good part of the time that it saves.
    let is_header = path.extension().is_some_and(|extension| extension == "gch");
    let digest =
        if is_header { format!("{} {}", file.len(), file.mtime()) } else { hash::of_file(path)? };
    Ok((digest, file.mode() & 0o100 != 0))
}

impl Cache {
    pub fn from_environment() -> Result<Self> {
        let given = env::var("HARDCASE_CACHE_LIMIT").ok().map(|text| units::parse_size(&text));
        let limit = given.transpose().map_err(|why| usage!("HARDCASE_CACHE_LIMIT: {why}"))?;
        let root =
            variable("HARDCASE_CACHE_DIR").or_else(|| user_folder("XDG_CACHE_HOME", ".cache"));
        Ok(Self::new(root, limit.unwrap_or(DEFAULT_LIMIT)))
    }

    pub fn new(root: Option<PathBuf>, limit: u64) -> Self {
        Self {
            limit,
            root,
            place: OnceLock::new(),
            has_drafted: AtomicBool::new(false),
            published_bytes: AtomicU64::new(0),
        }
    }

    pub fn folder(&self) -> Result<&Path> {
        match self.place.get_or_init(|| Place::choose(self.root.as_deref())) {
            Ok(place) => Ok(&place.entries),
            Err(message) => bail!("{message}"),
        }
    }

    /// The entry `name`, if it exists and is intact, marked as just used.
    pub fn find(&self, name: &str) -> Result<Option<Entry>> {
        let path = self.folder()?.join(name);
        let Ok(folder) = File::open(&path) else { return Ok(None) };
        // At worst the entry is trimmed early.
        let _ = folder.set_modified(SystemTime::now());
        let entry = Entry::open(path.clone());
        if entry.is_none() {
            log::debug!("dropped the damaged cache entry {name}");
            discard(&path).with_context(files::cannot_write(&path))?;
        }
        Ok(entry)
    }

    /// Makes `name` an entry of one file, whatever it held before.
    pub fn replace(&self, name: &str, file_name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.folder()?.join(name);
        discard(&path).with_context(files::cannot_write(&path))?;
        self.find_or_make(name, |folder| files::write(&folder.join(file_name), bytes)).map(drop)
    }

    /// A private folder, which vanishes unless it is given to [`publish`](Self::publish).
    pub fn draft(&self) -> Result<tempfile::TempDir> {
        let folder = self.folder()?;
        self.has_drafted.store(true, Relaxed);
        tempfile::TempDir::with_prefix_in(DRAFT_PREFIX, folder)
            .with_context(files::cannot_write(folder))
    }

    pub fn publish(&self, draft: tempfile::TempDir, name: &str) -> Result<Entry> {
        let folder = self.folder()?.join(name);
        let listing = Entry::list(draft.path()).with_context(files::cannot_write(&folder))?;
        if fs::rename(draft.path(), &folder).is_err() {
            // Another run may have published the same entry first, which is as good.
            if let Some(twin) = self.find(name)? {
                return Ok(twin);
            }
            files::rename(draft.path(), &folder)?;
        }
        self.published_bytes.fetch_add(files::tree_size(&folder), Relaxed);
        Ok(Entry { folder, listing })
    }

    pub fn find_or_make(
        &self,
        name: &str,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<Entry> {
        if let Some(entry) = self.find(name)? {
            return Ok(entry);
        }
        let draft = self.draft()?;
        fill(draft.path())?;
        self.publish(draft, name)
    }

    /// Drops the least recently used entries beyond the limit, unless another run is active.
    fn trim(&self, place: &Place) -> io::Result<()> {
        let usage = files::parent(&place.entries).join(USAGE);
        if let Ok(mut file) = File::options().append(true).open(&usage) {
            file.write_all(format!("{}\n", self.published_bytes.load(Relaxed)).as_bytes())?;
        }
        place.lock.unlock()?;
        if place.lock.try_lock().is_err() {
            return Ok(());
        }
        let is_draft = |entry: &fs::DirEntry| {
            entry.file_name().as_encoded_bytes().starts_with(DRAFT_PREFIX.as_bytes())
        };
        let (drafts, entries): (Vec<_>, Vec<_>) =
            fs::read_dir(&place.entries)?.flatten().partition(is_draft);
        drafts.iter().try_for_each(|draft| files::remove_tree(&draft.path()))?;
        if recorded_size(&usage).is_some_and(|size| size <= self.limit) {
            return Ok(());
        }

        let dated = entries.iter().map(|entry| Ok((entry.metadata()?.modified()?, entry.path())));
        let mut entries: Vec<_> = dated.collect::<io::Result<_>>()?;
        entries.sort();
        let (mut seen, mut kept) = (0, 0);
        for (_, path) in entries.iter().rev() {
            seen += files::tree_size(path);
            if seen > self.limit {
                discard(path)?;
            } else {
                kept = seen;
            }
        }
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        fs::write(usage, format!("{now}\n{kept}\n"))
    }
}

/// The size of all entries by the record in `usage`, unless that is damaged or old.
fn recorded_size(usage: &Path) -> Option<u64> {
    let text = fs::read_to_string(usage).ok()?;
    let mut numbers = text.lines().map(|line| line.parse::<u64>().ok());
    let measured = SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(numbers.next()??))?;
    measured.elapsed().ok().filter(|age| *age < MEASURE_INTERVAL)?;
    numbers.try_fold(0_u64, |sum, number| sum.checked_add(number?))
}

/// Removes an entry. It is renamed first, so that a half-removed one is never found.
fn discard(entry: &Path) -> io::Result<()> {
    let bin = tempfile::TempDir::with_prefix_in(DRAFT_PREFIX, files::parent(entry))?;
    match fs::rename(entry, bin.path().join("entry")) {
        // Another run may have removed it first.
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => files::remove_tree(bin.path()),
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        if let Some(Ok(place)) = self.place.get()
            && self.has_drafted.load(Relaxed)
            && let Err(error) = self.trim(place)
        {
            log::warn!("cannot trim {}: {error}", escape::path(&place.entries));
        }
    }
}

impl Place {
    fn choose(preferred: Option<&Path>) -> Result<Self, String> {
        let why = match preferred.context("HOME is not set").and_then(Self::open) {
            Ok(place) => return Ok(place),
            Err(error) => format!("{error:#}"),
        };
        let advice = "set HARDCASE_CACHE_DIR to a writable folder";
        let place = Self::open_temporary()
            .map_err(|error| format!("no place for the cache: {why}; {error:#}; {advice}"))?;
        let instead = escape::path(files::parent(&place.entries));
        log::warn!("{why}; caching in {instead} instead ({advice})");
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

pub fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Tells builds of hardcase apart, since another may draw, record or judge otherwise.
pub fn this_build() -> &'static str {
    static STAMP: LazyLock<String> = LazyLock::new(|| {
        let size = std::env::current_exe().and_then(fs::metadata).map(|file| file.len());
        format!("{} {}", env!("CARGO_PKG_VERSION"), size.unwrap_or_else(|_| rand::random()))
    });
    &STAMP
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_entry_is_made_again_and_a_sound_one_is_not() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::new(Some(root.path().into()), units::MIB);
        let fetch = |text: &str| {
            let fill = |folder: &Path| files::write(&folder.join("deep/file"), text.as_bytes());
            cache.find_or_make("entry", fill).unwrap().file("deep/file")
        };
        let path = fetch("first").path().unwrap().to_owned();
        assert_eq!(fetch("unused").into_bytes().unwrap(), b"first");
        let listing = cache.folder().unwrap().join("entry").join(LISTING);
        let damages: [(&str, &dyn Fn()); 4] = [
            ("changed", &|| fs::write(&path, "fIrst").unwrap()),
            ("removed", &|| fs::remove_file(&path).unwrap()),
            ("mode", &|| files::make_executable(&path).unwrap()),
            ("unlisted", &|| fs::write(&listing, "").unwrap()),
        ];
        for (text, damage) in damages {
            damage();
            assert_eq!(fetch(text).into_bytes().unwrap(), text.as_bytes());
        }
    }
}
