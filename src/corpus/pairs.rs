//! Finds `.in` files and the answers beside them.

use std::collections::BTreeMap;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use crate::error::usage;
use crate::store::files;
use crate::text::escape;

pub struct Pair {
    /// The path below the folder, without its extension.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

/// Searches at any depth. Numbers in names sort by value, so 2 comes before 10.
pub fn find(folder: &Path) -> Result<Vec<Pair>> {
    if !folder.is_dir() {
        return Err(usage!("there is no folder {}", escape::path(folder)));
    }
    // `.ans` is last, so it wins: beside one, a `.out` is usually some program's output.
    const KINDS: [&str; 3] = ["in", "out", "ans"];
    let mut stems: BTreeMap<String, [Option<PathBuf>; 3]> = BTreeMap::new();
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(|entry| !files::is_hidden(entry)) {
        let entry = entry.map_err(|error| usage!("cannot list the cases: {error}"))?;
        let kind = KINDS.iter().position(|kind| *kind == files::extension(entry.path()));
        if let Some(kind) = kind.filter(|_| entry.file_type().is_file()) {
            let stem = entry.path().strip_prefix(folder)?.with_extension("");
            let name = escape::spell_invalid(stem.as_os_str().as_bytes());
            if let Some(twin) = stems.entry(name).or_default()[kind].replace(entry.path().into()) {
                let (a, b) = (escape::path(&twin), escape::path(entry.path()));
                return Err(usage!("{a} and {b} are the same case twice; remove one"));
            }
        }
    }
    let pair = |(name, [input, out, ans]): (String, [Option<PathBuf>; 3])| {
        Some(Pair { name, input: input?, answer: ans.or(out) })
    };
    let mut pairs: Vec<Pair> = stems.into_iter().filter_map(pair).collect();
    pairs.sort_by_cached_key(|pair| natural_key(&pair.name));
    Ok(pairs)
}

/// Pads each number with zeros, so that plain text order is right.
fn natural_key(name: &str) -> Vec<u8> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let padded = runs.flat_map(|run| {
        let zeros = if run[0].is_ascii_digit() { 20_usize.saturating_sub(run.len()) } else { 0 };
        std::iter::repeat_n(b'0', zeros).chain(run.iter().copied())
    });
    padded.collect()
}
