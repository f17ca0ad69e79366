//! The pipeline's steps for cases that are given, not generated.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::pipeline::{Pipeline, Step, TestData};
use crate::engine::Worker;
use crate::problem::CasePlan;
use crate::store::{Data, hash};
use crate::text::{decode, escape};
use crate::tools::{self, Attempt};

impl Pipeline<'_> {
    /// The files where they lie, or copies without what Windows has added to them.
    pub(super) fn official(
        &self,
        worker: &mut Worker,
        paths: [&PathBuf; 2],
        file_name: &str,
    ) -> Result<TestData> {
        let mut plain = |path: &PathBuf, kind, file_name| {
            let saved = Data::bounded_file(path)?;
            if !decode::is_from_windows(saved.open()?)? {
                return Ok(saved);
            }
            self.clean_copy(worker, Step { file_name, ..Step::new(kind, []) }, &saved)
        };
        let input = plain(paths[0], "plain", file_name)?;
        Ok(TestData { input, answer: plain(paths[1], "given", "given")? })
    }

    fn clean_copy(&self, worker: &mut Worker, step: Step, saved: &Data) -> Result<Data> {
        let name = step.kind;
        self.cached(worker, step, || saved.key(), |worker| tools::clean_copy(worker, name, saved))
    }

    pub(super) fn saved(
        &self,
        worker: &mut Worker,
        plan: &CasePlan,
        name: &str,
    ) -> Result<TestData> {
        let (problem, (saved, given)) = (self.problem, plan.saved_files().expect("it was saved"));
        let format = problem.format.as_ref().map(|format| format.version()).unwrap_or_default();
        let step = Step::input(name, []);
        let key = || Ok(saved.key()?.with(format));
        self.cached(worker, step, key, |worker| tools::normalise(worker, problem, &saved))
            .and_then(|normalised| self.validated(worker, &plan.rules, normalised))
            .and_then(|valid| self.with_answer(worker, valid, given))
            .with_context(|| format!("on {}", name_of(&saved)))
    }

    /// The reference's answer to a valid input, or the `given` one if the two agree.
    pub(super) fn with_answer(
        &self,
        worker: &mut Worker,
        valid: Data,
        given: Option<Data>,
    ) -> Result<TestData> {
        let problem = self.problem;
        let Some(saved) = given else { return self.answered(worker, valid) };
        tools::refuse_zero_bytes(&saved)?;
        let given = self.clean_copy(worker, Step::new("given", []), &saved)?;
        if problem.reference.is_none() || self.skips_answers || !problem.judges_outputs() {
            return Ok(TestData { input: valid, answer: given });
        }
        let made = self.answered(worker, valid)?;
        // A given answer's line ends are its editor's doing, which even an exact comparison forgives.
        let reference = made.answer.open()?;
        if given.sha256()? == hash::of_written(move |out| decode::copy_data(reference, out))? {
            return Ok(made);
        }
        let attempt = Attempt { input: &made.input, answer: &made.answer, output: &given };
        if let Some(mismatch) = tools::grade(worker, problem, &problem.grader, &attempt)? {
            let own =
                problem.own_grader.as_ref().map(|own| tools::grade(worker, problem, own, &attempt));
            if !matches!(own.transpose()?, Some(None)) {
                let name = name_of(&saved);
                bail!("the answer in {name} disagrees with the reference: {}", mismatch.message);
            }
        }
        // The statement shows the given answer, so the package must hold that one.
        Ok(TestData { answer: given, ..made })
    }
}

fn name_of(saved: &Data) -> String {
    saved.path().map_or_else(|| "the saved text".to_owned(), escape::path)
}
