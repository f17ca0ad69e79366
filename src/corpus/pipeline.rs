//! The one way from a planned case to an input and its answer: generate, validate, answer.
//!
//! Each step is cached by what goes into it, so a change reruns only the steps that it affects.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::build::Call;
use crate::deadline::Deadline;
use crate::engine::Worker;
use crate::problem::{
    CasePlan, CaseRules, CaseSource, Family, Generator, Invalid, Problem, Program, Reference,
};
use crate::random::case_seed;
use crate::store::Data;
use crate::store::hash::Key;
use crate::tools::{self, Attempt, Tool};

/// Which steps take their results from the cache, and leave them there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Caching {
    Everything,
    /// Native steps are quicker to repeat than to store.
    Programs,
    Nothing,
}

/// Unless it is cached, it may lie in a worker's files, which the worker's next case replaces.
#[derive(Clone)]
pub struct TestData {
    pub input: Data,
    pub answer: Data,
}

pub struct Pipeline<'a> {
    pub problem: &'a Problem,
    pub seed: u64,
    pub caching: Caching,
    /// How long the reference may take, if not as long as any program of the setter's.
    pub reference_time: Option<Duration>,
    /// Only the inputs are wanted, so the answers are left empty.
    pub skips_answers: bool,
    /// Only the input format is asked. The caller runs the validators on what it keeps.
    pub skips_validators: bool,
    /// The version of a format that the inputs are known to fit, so that it need not read them again.
    pub fitted_format: Option<&'a str>,
    /// No input is begun after it. One case may take many, where a validator rejects most.
    pub deadline: Deadline,
}

#[derive(Debug, thiserror::Error)]
#[error("{checker} rejects the reference's answer: {message}")]
pub(super) struct SelfRejection {
    checker: String,
    message: String,
}

/// The outcome of making one case.
pub struct Made<T = TestData> {
    /// Only a derived case may be missing.
    pub case: Option<T>,
    /// How many inputs a validator rejected on the way.
    pub rejected: usize,
}

impl<'a> Pipeline<'a> {
    pub fn new(problem: &'a Problem, seed: u64, caching: Caching) -> Self {
        Self {
            problem,
            seed,
            caching,
            reference_time: None,
            skips_answers: false,
            skips_validators: false,
            fitted_format: None,
            deadline: Deadline::NEVER,
        }
    }

    pub fn make(&self, worker: &mut Worker, plan: &CasePlan) -> Result<Made> {
        let file_name = format!("{}.in", plan.name.rsplit('/').next().unwrap_or_default());
        let whole = |data| Made { case: Some(data), rejected: 0 };
        match &plan.source {
            CaseSource::Stored { .. } | CaseSource::Text { .. } => {
                let (input, answer) = plan.saved_files().expect("it was saved");
                self.saved(worker, &plan.rules, input, answer, &file_name).map(whole)
            }
            CaseSource::Official { input, answer } => {
                self.official(worker, [input, answer], &file_name).map(whole)
            }
            CaseSource::Command { generator, files, answer } => self
                .commanded(worker, generator, files, &file_name)
                .and_then(|input| {
                    let valid = self.validated(worker, &plan.rules, input)?;
                    self.with_answer(worker, valid, answer.as_ref().map(Data::file))
                })
                .map(whole),
            CaseSource::Generated { family, index } => {
                self.generated(worker, family, *index, &plan.rules, &file_name)
            }
        }
        .with_context(|| format!("cannot make {} (--seed {})", plan.name, self.seed))
    }

    /// A fresh case of `family`, numbered past the corpus so that it repeats none of its cases.
    pub fn draw(&self, worker: &mut Worker, family: &Family, number: usize) -> Result<Made> {
        self.generated(worker, family, family.count + number, &CaseRules::default(), "drawn.in")
            .with_context(|| {
                format!("cannot make an input of the family {} (--seed {})", family.name, self.seed)
            })
    }

    /// Validates and answers an input. It may fail with [`Invalid`].
    pub fn complete(&self, worker: &mut Worker, input: Data) -> Result<TestData> {
        self.complete_under(worker, &CaseRules::default(), input)
    }

    pub(super) fn complete_under(
        &self,
        worker: &mut Worker,
        rules: &CaseRules,
        input: Data,
    ) -> Result<TestData> {
        self.deadline.check()?;
        let bare = CaseRules { validators: Some(Vec::new()), ..CaseRules::default() };
        let input =
            self.validated(worker, if self.skips_validators { &bare } else { rules }, input)?;
        self.answered(worker, input)
    }

    pub fn validated(&self, worker: &mut Worker, rules: &CaseRules, input: Data) -> Result<Data> {
        let problem = self.problem;
        let format = rules.format.as_ref().or(problem.format.as_ref());
        let format = format.map(|format| format.version()).unwrap_or_default();
        let fits = self.fitted_format == Some(&format);
        let step = Step::new("valid", problem.validators_for(rules));
        if fits && step.programs.is_empty() {
            return Ok(input);
        }
        let input = match input {
            Data::File(path, None) if self.caching != Caching::Nothing => {
                let sha256 = Data::file(&path).sha256()?;
                Data::File(path, Some(sha256))
            }
            known => known,
        };
        let validate = if fits { tools::run_validators } else { tools::validate_under };
        self.cached(
            worker,
            step,
            || Ok(Key::default().with(input.sha256()?).with(format)),
            |worker| validate(worker, problem, rules, &input).map(|()| Data::Bytes(Vec::new())),
        )
        .map_err(|error| match error.is::<Invalid>() {
            true => error.context("it is invalid"),
            false => error,
        })?;

        Ok(input)
    }

    pub(super) fn answered(&self, worker: &mut Worker, input: Data) -> Result<TestData> {
        let problem = self.problem;
        if self.skips_answers {
            return Ok(TestData { input, answer: Data::Bytes(Vec::new()) });
        }
        let about_input = || anyhow::Ok(Key::default().with(input.sha256()?));
        let native = match &problem.reference {
            Some(Reference::Native(native)) => native.version.as_str(),
            _ => "",
        };
        let named = &problem.named_files;
        let players = problem.grader.programs().iter().filter(|_| !problem.judges_outputs());
        let step = Step::new("answer", problem.reference_program().into_iter().chain(players));
        let answer = self.cached(
            worker,
            step,
            || {
                Ok(about_input()?
                    .with(native)
                    .with(problem.passes.to_string())
                    .with_all(named.input.iter().chain(&named.output)))
            },
            |worker| tools::solve_within(worker, problem, &input, self.reference_time),
        )?;

        if let checkers @ [checker, ..] = problem.grader.programs()
            && problem.judges_outputs()
        {
            let key = || Ok(about_input()?.with(answer.sha256()?));
            self.cached(worker, Step::new("checked", checkers), key, |worker| {
                let attempt = Attempt { input: &input, answer: &answer, output: &answer };
                if let Some(mismatch) = tools::grade(worker, problem, &problem.grader, &attempt)? {
                    let checker = Tool::new(problem, checker).describe(&[]);
                    bail!(SelfRejection { checker, message: mismatch.message });
                }
                Ok(Data::Bytes(Vec::new()))
            })?;
        }
        Ok(TestData { input, answer })
    }

    /// The family's first input, as it would be if the corpus's seed were greater by `offset`.
    pub fn with_other_seed(
        &self,
        worker: &mut Worker,
        family: &Family,
        offset: usize,
    ) -> Result<Data> {
        let other = Self { seed: self.seed.wrapping_add(offset as u64), ..*self };
        other.input(worker, family, 0, "drawn.in")
    }

    fn generated(
        &self,
        worker: &mut Worker,
        family: &Family,
        index: usize,
        rules: &CaseRules,
        file_name: &str,
    ) -> Result<Made> {
        if let Some(derived) = family.derived() {
            return self.derived(
                worker,
                derived,
                case_seed(self.seed, &family.name, index),
                index,
                rules,
                file_name,
            );
        }
        let whole = |data| Made { case: Some(data), rejected: 0 };
        let input = self.input(worker, family, index, file_name)?;
        let Generator::Program { program, arguments } = &family.generator else {
            return self.complete_under(worker, rules, input).map(whole);
        };
        let generator =
            Tool::new(self.problem, program).describe(&self.fill(arguments, family, index));
        let is_empty = input.size()? == 0;
        if is_empty && !self.problem.can_validate() {
            bail!(
                "{generator} printed nothing; it must print its input, and an empty one needs a \
                 validator that accepts it"
            );
        }
        let what = if is_empty { "empty input" } else { "input" };
        self.complete_under(worker, rules, input)
            .map(whole)
            .with_context(|| format!("on the {what} from {generator}"))
    }

    fn input(
        &self,
        worker: &mut Worker,
        family: &Family,
        index: usize,
        file_name: &str,
    ) -> Result<Data> {
        let step = Step { file_name, ..Step::new("input", family.program()) };
        match &family.generator {
            Generator::Derived(_) => unreachable!("a derived input is made with its validation"),
            Generator::Native { version, generate } => {
                let key = || {
                    Ok(Key::default().with(version).with(case_seed(self.seed, &family.name, index)))
                };
                self.cached(worker, step, key, |worker| {
                    worker.runner.busy(|| generate(self.seed, index)).map(Data::Bytes)
                })
            }
            Generator::Program { program, arguments } => {
                let generator = Tool::new(self.problem, program);
                let arguments = &self.fill(arguments, family, index);
                let key = || {
                    Ok(Key::default()
                        .with_all(arguments.iter().map(|word| word.as_encoded_bytes())))
                };
                self.cached(worker, step, key, |worker| {
                    generator.output(worker, &Call { arguments, ..generator.call(worker) })
                })
            }
        }
    }

    /// A generator's arguments for one case.
    fn fill(&self, templates: &[String], family: &Family, index: usize) -> Vec<OsString> {
        let [a, b, c, d, ..] = case_seed(self.seed, &family.name, index);
        // Below 2^31, so that any language can read it as an integer.
        let seed = u32::from_le_bytes([a, b, c, d]) >> 1;
        let index = if index < family.count { index } else { seed as usize % family.count.max(1) };
        let fill = |template: &String| {
            template.replace("{seed}", &seed.to_string()).replace("{index}", &index.to_string())
        };
        templates.iter().map(fill).map(Into::into).collect()
    }

    fn commanded(
        &self,
        worker: &mut Worker,
        program: &Program,
        files: &[String],
        file_name: &str,
    ) -> Result<Data> {
        let generator = Tool::new(self.problem, program);
        let step = Step { file_name, ..Step::new("input", [program]) };
        self.cached(
            worker,
            step,
            || Ok(Key::default().with_all(files)),
            |worker| {
                generator.output(worker, &Call { output_files: files, ..generator.call(worker) })
            },
        )
    }

    pub(super) fn cached(
        &self,
        worker: &mut Worker,
        step: Step,
        key: impl FnOnce() -> Result<Key>,
        make: impl FnOnce(&mut Worker) -> Result<Data>,
    ) -> Result<Data> {
        let is_native = step.programs.is_empty();
        if self.caching == Caching::Nothing || (self.caching == Caching::Programs && is_native) {
            return make(worker);
        }
        let mut key = key()?.with(step.file_name);
        for program in step.programs {
            key = key.with(Tool::new(self.problem, program).identity(worker)?);
        }
        let (cache, name) = (&worker.engine.builder.cache, format!("{}-{}", step.kind, key.name()));
        let fill = |folder: &Path| make(worker)?.write_to(&folder.join(step.file_name));
        Ok(cache.find_or_make(&name, fill)?.file(step.file_name))
    }
}

pub(super) struct Step<'a> {
    pub kind: &'static str,
    /// What its result is called in the cache, where a report may point to it.
    pub file_name: &'a str,
    pub programs: Vec<&'a Program>,
}

impl<'a> Step<'a> {
    pub fn new(kind: &'static str, programs: impl IntoIterator<Item = &'a Program>) -> Self {
        Self { kind, file_name: kind, programs: programs.into_iter().collect() }
    }
}
