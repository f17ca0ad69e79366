//! Makes one case with the setter's programs. Each step is cached by what goes into it, so a
//! change reruns only the steps that it affects.

use std::ffi::OsString;
use std::fs;

use anyhow::{Context, Result, bail};

use super::External;
use super::written::WrittenCase;
use crate::base::cache::Reuse;
use crate::base::hash::{self, Key};
use crate::base::{decode, escape, files};
use crate::problem::{Attempt, Problem, TestData, case_seed};
use crate::run::{Call, Runner};

impl External<'_> {
    /// What `{seed}` stands for: below 2^31, so that any language can read it as an integer.
    pub(super) fn seed_for(&self, family: usize, seed: u64, index: usize) -> u32 {
        let [a, b, c, d, ..] = case_seed(seed, &self.config.families[family].name, index);
        u32::from_le_bytes([a, b, c, d]) >> 1
    }

    pub(super) fn generate(
        &self,
        runner: &mut Runner,
        family: usize,
        seed: u32,
        index: usize,
        reuse: Reuse,
    ) -> Result<TestData> {
        let generator = &self.generators[family];
        let fill = |template: &String| {
            template.replace("{seed}", &seed.to_string()).replace("{index}", &index.to_string())
        };
        let words: Vec<String> = self.config.families[family].arguments.iter().map(fill).collect();
        let arguments: Vec<OsString> = words.iter().map(Into::into).collect();
        let key = || generator.fingerprint(Key::default().with("input").with_all(&words));
        let input = self.cached(reuse, key, || {
            generator.output(runner, &Call { arguments: &arguments, ..generator.call() })
        })?;
        self.complete(runner, input, reuse)
            .with_context(|| format!("on the input from {}", generator.describe(&arguments)))
    }

    pub(super) fn complete_written(
        &self,
        runner: &mut Runner,
        case: &WrittenCase,
        reuse: Reuse,
    ) -> Result<TestData> {
        let read =
            |path| files::read(path, files::MAX_DATA_BYTES).map(|saved| decode::data(&saved));
        let made = self.complete(runner, read(&case.input)?, reuse);
        let made = made.with_context(|| format!("on {}", escape::path(&case.input)))?;
        let Some(path) = &case.answer else { return Ok(made) };
        let given = read(path)?;
        // A given answer's line ends are its editor's doing, which even an exact comparison forgives.
        if given == decode::data(&made.answer) {
            return Ok(made);
        }
        if let Some(why) = self.objection(runner, &made, &given)? {
            bail!("the answer in {} disagrees with the reference: {why}", escape::path(path));
        }
        // The statement shows the given answer, so the package must hold that one.
        Ok(TestData { answer: given, ..made })
    }

    fn complete(&self, runner: &mut Runner, input: Vec<u8>, reuse: Reuse) -> Result<TestData> {
        let about_input = |step: &str| {
            Key::default()
                .with(format!("{step} {:?}", self.config.convention))
                .with(hash::of_bytes(&input))
        };
        if let Some(validator) = &self.validator {
            self.cached(
                reuse,
                || validator.fingerprint(about_input("valid")),
                || {
                    self.validate(runner, &input)?.context("it is invalid")?;
                    Ok(Vec::new())
                },
            )?;
        }
        let key = || self.reference.fingerprint(about_input("answer"));
        let answer = self.cached(reuse, key, || self.run_reference(runner, &input))?;
        let data = TestData { input: input.clone(), answer };
        if let Some(checker) = &self.checker {
            let key = || checker.fingerprint(about_input("checked").with(&data.answer));
            self.cached(reuse, key, || match self.objection(runner, &data, &data.answer)? {
                Some(why) => {
                    bail!("{} rejects the reference's answer: {why}", checker.describe(&[]))
                }
                None => Ok(Vec::new()),
            })?;
        }
        Ok(data)
    }

    pub(super) fn run_reference(&self, runner: &mut Runner, input: &[u8]) -> Result<Vec<u8>> {
        let stdin = runner.stage("solved", input)?;
        self.reference.output(runner, &Call { stdin: Some(&stdin), ..self.reference.call() })
    }

    /// Why `output` would not be accepted on `data`.
    fn objection(
        &self,
        runner: &mut Runner,
        data: &TestData,
        output: &[u8],
    ) -> Result<Option<String>> {
        let attempt = Attempt {
            input: &runner.stage("made-input", &data.input)?,
            answer: &runner.stage("made-answer", &data.answer)?,
            output: &runner.stage("made-output", output)?,
            comparison: None,
        };
        Ok(self.grade(runner, &attempt)?.map(|mismatch| mismatch.message))
    }

    fn cached(
        &self,
        reuse: Reuse,
        key: impl FnOnce() -> Result<Key>,
        make: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<Vec<u8>> {
        if reuse == Reuse::Never {
            return make();
        }
        let name = format!("step-{}", key()?.name());
        let fill = |folder: &std::path::Path| files::write(&folder.join("result"), &make()?);
        let path = self.builder.cache.find_or_make(&name, fill)?.join("result");
        fs::read(&path).with_context(|| format!("cannot read {}", escape::path(&path)))
    }
}
