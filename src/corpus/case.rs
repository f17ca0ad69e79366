//! A case on disk, ready to be judged.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::TestData;
use super::manifest::{ListedCase, is_as_promised};
use crate::problem::{CasePlan, CaseRules};
use crate::store::{Data, files, hash};
use crate::text::{decode, escape};

#[derive(Default)]
pub struct Corpus {
    /// In judging order.
    pub cases: Vec<Case>,
    pub seed: Option<u64>,
    /// The problems that its manifests name.
    pub made_for: Vec<String>,
    /// How many more cases there are, which the user chose to leave out.
    pub left_out: usize,
    /// Why it is not complete, if too few of its cases could be made.
    pub shortfall: Option<String>,
    /// The cases that its manifests name as missing.
    pub unanswered: Vec<String>,
    /// How the reference failed on a case, which is left out.
    pub reference_fault: Option<anyhow::Error>,
}

#[derive(Clone, Default)]
pub struct Case {
    pub name: String,
    pub input: PathBuf,
    pub answer: PathBuf,
    pub input_bytes: u64,
    /// The copy that programs read, if `input` was not saved in the exact layout.
    pub normalised_input: Option<PathBuf>,
    /// What the manifest says of it, if it was generated.
    pub listed: Option<ListedCase>,
    pub rules: Arc<CaseRules>,
    /// It was saved without an answer, which the reference has yet to give.
    pub lacks_answer: bool,
    /// It is its package's own, which judging does not question.
    pub is_official: bool,
}

impl Corpus {
    /// What keeps a run on it from showing that all is well.
    pub fn take_flaw(&mut self) -> Option<anyhow::Error> {
        self.reference_fault.take().or(self.shortfall.take().map(anyhow::Error::msg))
    }
}

impl Case {
    pub fn new(name: String, input: PathBuf, answer: PathBuf) -> Self {
        let input_bytes = input.metadata().map_or(0, |file| file.len());
        Self { name, input, answer, input_bytes, ..Self::default() }
    }

    pub fn from_manifest(listed: ListedCase, input: PathBuf, answer: PathBuf) -> Self {
        let (name, input_bytes) = (listed.name.clone(), listed.input_bytes);
        Self { input_bytes, listed: Some(listed), ..Self::new(name, input, answer) }
    }

    /// It stands for `plan`.
    pub fn adopt(&mut self, plan: &CasePlan) {
        (self.rules, self.is_official) = (Arc::clone(&plan.rules), plan.is_official());
    }

    pub fn purpose(&self) -> Option<&str> {
        self.listed.as_ref().map(|listed| listed.purpose.as_str()).filter(|text| !text.is_empty())
    }

    /// The input as programs get it.
    pub fn input_data(&self) -> Data {
        Data::file(self.normalised_input.as_ref().unwrap_or(&self.input))
    }

    pub fn answer_data(&self) -> Data {
        Data::file(&self.answer)
    }

    pub fn data(&self) -> TestData {
        TestData { input: self.input_data(), answer: self.answer_data() }
    }

    /// Tells it from another case of the same name. Its answer's line ends have no say.
    pub fn digest(&self) -> Result<String> {
        let answer = files::open(&self.answer)?;
        let answer = hash::of_written(|out| decode::copy_data(answer, out))?;
        Ok(hash::Key::default().with(self.input_data().sha256()?).with(answer).name())
    }

    /// How the files differ from what the manifest promises, if they do.
    pub fn damage(&self) -> Option<String> {
        let listed = self.listed.as_ref()?;
        let both = [(&self.input, &listed.input_sha256), (&self.answer, &listed.answer_sha256)];
        both.into_iter().find_map(|(path, promised)| match is_as_promised(path, promised) {
            Ok(true) => None,
            Ok(false) => Some(format!("{} does not match the manifest", escape::path(path))),
            Err(error) => Some(format!("cannot read {}: {error}", escape::path(path))),
        })
    }
}
