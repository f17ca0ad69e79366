//! Inputs that the setter wrote by hand.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::base::{console, escape, files, pairs, words};

pub struct WrittenCase {
    pub name: String,
    pub purpose: &'static str,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

pub fn find(folder: Option<&Path>, group: &str, purpose: &'static str) -> Result<Vec<WrittenCase>> {
    let pairs = folder.map(pairs::find).transpose()?.unwrap_or_default();
    let used: HashSet<_> =
        pairs.iter().flat_map(|pair| [&pair.input].into_iter().chain(&pair.answer)).collect();
    let entries = folder.into_iter().flat_map(fs::read_dir).flatten().flatten();
    let mut strays: Vec<_> = entries
        .map(|entry| entry.path())
        .filter(|path| {
            ["txt", "out", "ans"].contains(&&*files::extension(path)) && !used.contains(path)
        })
        .map(|path| escape::path(&path))
        .collect();
    if !strays.is_empty() {
        strays.sort();
        console::warn(&format!(
            "passed over {}; a case is NAME.in, with NAME.out",
            words::list(&strays, 3)
        ));
    }
    let case = |pair: pairs::Pair| WrittenCase {
        name: format!("{group}/{}", pair.name),
        purpose,
        input: pair.input,
        answer: pair.answer,
    };
    Ok(pairs.into_iter().map(case).collect())
}
