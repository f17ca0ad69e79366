//! Finds inputs, and the answers that go with them.

use std::collections::{BTreeMap, HashSet};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use walkdir::{DirEntry, WalkDir};

use super::loose_names::{self, Side};
use crate::build::entry;
use crate::error::usage;
use crate::remarks::PassedOver;
use crate::store::{files, hash};
use crate::text::escape;

pub struct Pair {
    /// The path below the folder, without its extension.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

#[derive(Default)]
pub struct Found {
    pub pairs: Vec<Pair>,
    /// What looks like test data, but is in no pair.
    pub passed_over: Vec<PassedOver>,
}

/// Searches at any depth. Numbers in names sort by value, so 2 comes before 10.
pub fn find(folder: &Path) -> Result<Found> {
    ensure!(folder.is_dir(), usage!("there is no folder {}", escape::path(folder)));
    let (mut paths, mut hidden) = (Vec::new(), Vec::new());
    let mut walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        let entry = entry.map_err(|error| usage!("cannot list the cases: {error}"))?;
        if files::is_hidden(&entry) {
            if entry.file_type().is_dir() {
                walk.skip_current_dir();
            }
            let is_input = |one: DirEntry| files::extension(one.path()) == "in";
            if !files::is_system_clutter(&entry) && files::walk(entry.path()).any(is_input) {
                hidden.push(PassedOver::new(entry.path(), "hidden"));
            }
        } else if entry.file_type().is_file() {
            paths.push(entry.into_path());
        }
    }
    let mut found = pair_up(folder, paths)?;
    found.passed_over.extend(hidden);
    Ok(found)
}

/// The pairs among `paths`, which lie below `folder`.
pub fn pair_up(folder: &Path, paths: Vec<PathBuf>) -> Result<Found> {
    // `.ans` is last, so it wins: beside one, a `.out` is usually some program's output.
    const KINDS: [&str; 3] = ["in", "out", "ans"];
    let mut stems: BTreeMap<String, [Option<PathBuf>; 3]> = BTreeMap::new();
    let (mut found, mut others) = (Found::default(), Vec::new());
    let name_of = |path: &Path| {
        let stem = path.strip_prefix(folder).unwrap_or(path).with_extension("");
        escape::spell_invalid(stem.as_os_str().as_bytes())
    };
    for path in paths.into_iter().filter(|path| !entry::is_executable(path)) {
        let Some(kind) = KINDS.iter().position(|kind| *kind == files::extension(&path)) else {
            others.push(path);
            continue;
        };
        if let Some(twin) = stems.entry(name_of(&path)).or_default()[kind].replace(path.clone()) {
            let (a, b) = (escape::path(&twin), escape::path(&path));
            return Err(usage!("{a} and {b} are the same case twice; remove one"));
        }
    }
    for (name, [input, out, ans]) in stems {
        if let (Some(out), Some(ans)) = (&out, &ans)
            && hash::of_file(out).ok() != hash::of_file(ans).ok()
        {
            let reason = "it differs from its .ans, which is the answer";
            found.passed_over.push(PassedOver::new(out, reason));
        }
        match (input, ans.or(out)) {
            (Some(input), answer @ Some(_)) => found.pairs.push(Pair { name, input, answer }),
            (input, answer) => others.extend(input.or(answer)),
        }
    }
    for path in pair_loosely(folder, others, &mut found.pairs)? {
        let reason = match &*files::extension(&path) {
            "in" => {
                found.pairs.push(Pair { name: name_of(&path), input: path, answer: None });
                continue;
            }
            "out" if path.ends_with("a.out") => continue,
            "out" | "ans" => "no .in file goes with it",
            _ if looks_like_data(&path) => "a case is NAME.in, with NAME.out or NAME.ans",
            _ => continue,
        };
        found.passed_over.push(PassedOver::new(&path, reason));
    }
    found.pairs.sort_by_cached_key(|pair| natural_key(&pair.name));
    Ok(found)
}

/// Whether the file's own name says that it is the input of a case. `input.txt` alone is too
/// often somebody's scratch file.
pub fn is_named_as_input(path: &Path) -> bool {
    let name = files::name(path);
    name != "input.txt"
        && matches!(loose_names::read(name.as_ref()), Some((Side::Input, _)))
        && path.is_file()
}

/// Adds the pairs among `paths` that are named in another way. Returns the rest.
fn pair_loosely(folder: &Path, paths: Vec<PathBuf>, pairs: &mut Vec<Pair>) -> Result<Vec<PathBuf>> {
    let mut cases: BTreeMap<String, [Vec<PathBuf>; 3]> = BTreeMap::new();
    let mut rest = Vec::new();
    for path in paths {
        match loose_names::read(path.strip_prefix(folder)?) {
            Some((side, name)) => cases.entry(name).or_default()[side as usize].push(path),
            None => rest.push(path),
        }
    }
    let taken: HashSet<_> = pairs.iter().map(|pair| pair.name.to_lowercase()).collect();
    for (mut name, mut sides) in cases {
        let is_numbered = name.ends_with(|c: char| c.is_ascii_digit());
        let is_unmarked = sides[Side::Input as usize].is_empty() && is_numbered;
        let side = if is_unmarked { Side::Unmarked } else { Side::Input } as usize;
        if let ([_], [_]) = (&sides[side][..], &sides[Side::Answer as usize][..]) {
            while taken.contains(&name) {
                name.push('_');
            }
            let (input, answer) = (sides[side].remove(0), sides[Side::Answer as usize].pop());
            pairs.push(Pair { name, input, answer });
        }
        rest.extend(sides.concat());
    }
    rest.sort();
    Ok(rest)
}

/// Whether a file is named as some tool names inputs or answers.
fn looks_like_data(path: &Path) -> bool {
    const OTHERS: [&str; 6] = ["sol", "txt", "dat", "a", "zip", "gz"];
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let last = name.rsplit('.').next().unwrap_or_default();
    let word = last.trim_matches(|c: char| c.is_ascii_digit() || c == '_' || c == '-');
    let is_prose =
        ["readme", "license", "cmakelists", "requirements"].iter().any(|one| name.starts_with(one));
    let is_known = loose_names::side_of(word).is_some() || OTHERS.contains(&word) && name != "a";
    !is_prose && (word.is_empty() || name.contains(".in.") || is_known)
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
