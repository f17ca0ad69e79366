//! Cases on disk: writing a corpus, finding one, and choosing cases from it.

mod manifest;
mod select;
mod write;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
pub use manifest::{Entry, Manifest};
pub use select::{Filter, Shard};
pub use write::{cached, generate};

use crate::base::error::usage;
use crate::base::{escape, files, pairs, words};

/// Where `generate` writes unless it is told otherwise.
pub const USUAL_FOLDER: &str = "corpus";

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub input: PathBuf,
    pub answer: PathBuf,
    pub input_bytes: u64,
    /// What the manifest says of it, if it was generated.
    pub entry: Option<Entry>,
}

#[derive(Default)]
pub struct Corpus {
    /// In judging order.
    pub cases: Vec<Case>,
    pub seed: Option<u64>,
    /// The problems that its manifests name.
    pub made_for: Vec<String>,
}

impl Corpus {
    /// The cases of several folders. A folder whose names clash with an earlier one's gets its own
    /// name in front of them; the others keep theirs, and so still match a baseline.
    pub fn open_all(folders: &[PathBuf]) -> Result<Self> {
        let mut all = Self::default();
        let (mut seen, mut names) = (HashSet::new(), HashSet::new());
        for folder in folders {
            let Self { mut cases, seed, made_for } = Self::open(folder)?;
            let real = folder.canonicalize()?;
            let label = real.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if !seen.insert(real) {
                continue;
            }
            while cases.iter().any(|case| names.contains(&case.name)) {
                cases.iter_mut().for_each(|case| case.name = format!("{label}/{}", case.name));
            }
            names.extend(cases.iter().map(|case| case.name.clone()));
            all.cases.extend(cases);
            all.seed = all.seed.or(seed);
            all.made_for.extend(made_for);
        }
        Ok(all)
    }

    /// The manifest's cases in its order, then any others.
    pub fn open(folder: &Path) -> Result<Self> {
        let name = escape::path(folder);
        if write::is_half_written(folder) {
            return Err(usage!("{name} was left half written; run `generate` on it again"));
        }
        let found = pairs::find(folder)?;
        let manifest = Manifest::read_if_ours(folder)?;
        let Self { mut cases, seed, made_for } =
            manifest.map(|manifest| Self::listed(folder, manifest)).unwrap_or_default();

        let known: HashSet<String> = cases.iter().map(|case| case.name.clone()).collect();
        let mut unanswered = Vec::new();
        for pair in found.into_iter().filter(|pair| !known.contains(&pair.name)) {
            let pairs::Pair { name, input, answer } = pair;
            let input_bytes = fs::metadata(&input).map_or(0, |file| file.len());
            match answer {
                Some(answer) => cases.push(Case { name, input, answer, input_bytes, entry: None }),
                None => unanswered.push(escape::path(&input)),
            }
        }
        if !unanswered.is_empty() {
            return Err(usage!(
                "no .out or .ans file holds the answer to {}; `hardcase solve FILE` prints one",
                words::list(&unanswered, 3)
            ));
        }
        if cases.is_empty() {
            return Err(usage!("{name} holds no cases; they are .in files with .out or .ans"));
        }
        Ok(Self { cases, seed, made_for })
    }

    fn listed(folder: &Path, manifest: Manifest) -> Self {
        let case = |entry: Entry| {
            let [(input, _), (answer, _)] = entry.files(folder);
            let (name, input_bytes) = (entry.name.clone(), entry.input_bytes);
            Case { name, input, answer, input_bytes, entry: Some(entry) }
        };
        let cases = manifest.cases.into_iter().map(case).collect();
        Self { cases, seed: Some(manifest.seed), made_for: vec![manifest.problem] }
    }
}

impl Case {
    pub fn purpose(&self) -> Option<&str> {
        self.entry.as_ref().map(|entry| entry.purpose.as_str())
    }

    pub fn read_input(&self) -> Result<Vec<u8>> {
        files::read(&self.input, files::MAX_DATA_BYTES)
    }

    /// How the files differ from what the manifest promises, if they do.
    pub fn damage(&self) -> Option<String> {
        let entry = self.entry.as_ref()?;
        let both = [(&self.input, &entry.input_sha256), (&self.answer, &entry.answer_sha256)];
        both.into_iter().find_map(|(path, promised)| {
            match manifest::is_as_promised(path, promised) {
                Ok(true) => None,
                Ok(false) => Some(format!("{} does not match the manifest", escape::path(path))),
                Err(error) => Some(format!("cannot read {}: {error}", escape::path(path))),
            }
        })
    }
}
