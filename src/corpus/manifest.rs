//! manifest.json: what a generated corpus holds.

use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::derived::Record;
use super::pipeline::TestData;
use crate::error::usage;
use crate::problem::CasePlan;
use crate::store::{files, hash, json};
use crate::text::{decode, escape};

pub const FILE_NAME: &str = "manifest.json";
pub(super) const VERSION: u64 = 1;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub(super) version: u64,
    pub problem: String,
    pub seed: u64,
    /// Of the generator that made its cases from a spec.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub generator_edition: Option<u32>,
    /// Why the corpus is not complete, if too few of its cases could be made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shortfall: Option<String>,
    /// The cases that are missing since the reference fails on them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unanswered: Vec<String>,
    /// How many more cases the problem has, which `--only` or `--skip` left out.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub cases_left_out: usize,
    pub cases: Vec<ListedCase>,
}

fn is_zero(number: &usize) -> bool {
    *number == 0
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListedCase {
    pub name: String,
    pub purpose: String,
    pub input_bytes: u64,
    pub input_sha256: String,
    pub answer_sha256: String,
}

impl Manifest {
    /// `None` if the folder has no manifest, or has some other tool's file of that name.
    pub fn read_if_ours(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(FILE_NAME);
        if !path.exists() {
            return Ok(None);
        }
        let bytes = files::read(&path, files::MAX_DATA_BYTES)?;
        let is_foreign = serde_json::from_slice::<serde_json::Map<_, _>>(&decode::data(&bytes))
            .is_ok_and(|fields| !fields.contains_key("seed") && !fields.contains_key("cases"));
        let advice = "remove it to use the cases without it";
        let parsed = (!is_foreign).then(|| Self::parse(&bytes)).transpose();
        parsed.map_err(|why| usage!("{}: {why}; {advice}", escape::path(&path)))
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let manifest: Self = json::parse_versioned(bytes, VERSION)?;
        let mut names = HashSet::new();
        // Files are replaced and removed by these names, so none may lead out of the folder.
        let is_safe =
            |name: &str| name.split('/').all(|part| !part.is_empty() && !part.starts_with('.'));
        match manifest.cases.iter().find(|one| !is_safe(&one.name) || !names.insert(&one.name)) {
            Some(bad) => Err(format!("`{}` is repeated or is not a case's name", bad.name)),
            None => Ok(manifest),
        }
    }
}

impl ListedCase {
    pub fn new(
        plan: &CasePlan,
        record: Option<&Record>,
        TestData { input, answer }: &TestData,
    ) -> Result<Self> {
        Ok(Self {
            name: record
                .and_then(|record| plan.name_as(record.filing?))
                .unwrap_or(plan.name.clone()),
            purpose: record.map_or(&plan.purpose, |record| &record.purpose).clone(),
            input_bytes: input.size()?,
            input_sha256: input.sha256()?,
            answer_sha256: answer.sha256()?,
        })
    }

    pub fn is_as_published(&self, plan: &CasePlan) -> bool {
        plan.published.as_ref().is_none_or(|[input, answer]| {
            *input == self.input_sha256 && *answer == self.answer_sha256
        })
    }

    /// The input and the answer under `folder`, each with its hash.
    pub fn files(&self, folder: &Path) -> [(PathBuf, &str); 2] {
        let path = |extension| folder.join(format!("{}.{extension}", self.name));
        [(path("in"), &self.input_sha256), (path("out"), &self.answer_sha256)]
    }
}

/// Whether a file has this hash, or would have if Git had not changed its line ends.
pub fn is_as_promised(path: &Path, sha256: &str) -> io::Result<bool> {
    Ok(hash::of_file(path)? == sha256
        || hash::of_written(|out| decode::copy_data(File::open(path)?, out))? == sha256)
}
