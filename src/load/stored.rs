//! Inputs that the setter wrote by hand.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::corpus::pairs;
use crate::problem::{CasePlan, CaseSource};
use crate::store::files;
use crate::text::{escape, words};

/// The cases in `folder`, if there is one, as members of `group`.
pub fn find(folder: Option<&Path>, group: &str, purpose: &str) -> Result<Vec<CasePlan>> {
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
        log::warn!("passed over {}; a case is NAME.in, with NAME.out", words::list(&strays, 3));
    }
    let case = |pair: pairs::Pair| CasePlan {
        name: format!("{group}/{}", pair.name),
        purpose: purpose.to_owned(),
        source: CaseSource::Stored { input: pair.input, answer: pair.answer },
    };
    Ok(pairs.into_iter().map(case).collect())
}
