//! Inputs that the setter wrote by hand.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::base::pairs;

pub struct WrittenCase {
    pub name: String,
    pub purpose: &'static str,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

pub fn find(folder: Option<&Path>, group: &str, purpose: &'static str) -> Result<Vec<WrittenCase>> {
    let pairs = folder.map(pairs::find).transpose()?.unwrap_or_default();
    let case = |pair: pairs::Pair| WrittenCase {
        name: format!("{group}/{}", pair.name),
        purpose,
        input: pair.input,
        answer: pair.answer,
    };
    Ok(pairs.into_iter().map(case).collect())
}
