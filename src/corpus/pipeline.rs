//! The one way from a planned case to an input and its answer: generate, validate, answer.
//!
//! Each step is cached by what goes into it, so a change reruns only the steps that it affects.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Error, Result, bail};

use super::derived::Record;
use crate::build::Call;
use crate::deadline::OutOfBudget;
use crate::engine::Worker;
use crate::format::Invalid;
use crate::problem::{
    CasePlan, CaseRules, CaseSource, Family, Generator, Problem, Program, Reference,
};
use crate::random::case_seed;
use crate::store::Data;
use crate::store::cache::this_build;
use crate::store::hash::Key;
use crate::tools::{self, Attempt, Fault, ReferenceFault, Tool};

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

#[derive(Clone, Copy)]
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
    /// The inputs are known to fit the format, so that it need not read them again.
    pub is_fitted: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("{checker} rejects the reference's answer: {message}")]
pub struct SelfRejection {
    checker: String,
    message: String,
}

/// What came of making one case. Only a derived one may be missing, or have a record.
pub struct Made<T = TestData> {
    pub case: Option<T>,
    pub record: Option<Record>,
}

impl Made {
    fn whole(data: TestData) -> Self {
        Self { case: Some(data), record: None }
    }
}

/// What came of one input of a search.
pub enum Evaluated<T = TestData> {
    Ready(T),
    Invalid,
    /// The error holds a [`ReferenceFault`] or a [`SelfRejection`].
    ReferenceFailed(Error),
    /// The time ran out, no input came, or a package's own programs cannot take it.
    Unjudged,
}

/// One case of a family.
#[derive(Clone, Copy)]
pub(super) struct Draw<'a> {
    pub family: &'a Family,
    pub index: usize,
    pub rules: &'a CaseRules,
    /// What its input is called in the cache.
    pub file_name: &'a str,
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
            is_fitted: false,
        }
    }

    pub fn make(&self, worker: &mut Worker, plan: &CasePlan) -> Result<Made> {
        let file_name = &format!("{}.in", plan.name.rsplit('/').next().unwrap_or_default());
        let rules = &plan.rules;
        match &plan.source {
            CaseSource::Stored { .. } | CaseSource::Text { .. } => {
                self.saved(worker, plan, file_name).map(Made::whole)
            }
            CaseSource::Official { input, answer } => {
                self.official(worker, [input, answer], file_name).map(Made::whole)
            }
            CaseSource::Command { generator, files, answer } => {
                let (step, tool) =
                    (Step::input(file_name, [generator]), Tool::new(self.problem, generator));
                let call = Call { output_files: files, ..tool.call(worker) };
                let key = || Ok(Key::default().with_all(files));
                self.cached(worker, step, key, |worker| tool.output(worker, &call))
                    .and_then(|input| self.validated(worker, rules, input))
                    .and_then(|valid| {
                        self.with_answer(worker, valid, answer.as_ref().map(Data::file))
                    })
                    .map(Made::whole)
            }
            CaseSource::Generated { family, index } => {
                self.generated(worker, Draw { family, index: *index, rules, file_name })
            }
        }
        .with_context(|| format!("cannot make {} (--seed {})", plan.name, self.seed))
    }

    /// A fresh case of `family`, numbered past the corpus so that it repeats none of its cases.
    pub fn draw(&self, worker: &mut Worker, family: &Family, number: usize) -> Result<Made> {
        let (index, rules) = (family.count + number, &CaseRules::default());
        self.generated(worker, Draw { family, index, rules, file_name: "drawn.in" }).with_context(
            || format!("cannot make an input of the family {} (--seed {})", family.name, self.seed),
        )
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
        let input = self.validated(worker, rules, input)?;
        self.answered(worker, input)
    }

    /// Validates and answers an input that may well be invalid.
    pub fn evaluate(&self, worker: &mut Worker, input: Vec<u8>) -> Result<Evaluated> {
        match self.complete(worker, Data::Bytes(input)) {
            Err(error) if error.is::<Invalid>() => Ok(Evaluated::Invalid),
            Err(error) if self.is_beyond_the_package(&error) => Ok(Evaluated::Unjudged),
            made => Evaluated::of(made.map(Made::whole)),
        }
    }

    /// Whether `error` shows only that a package's programs cannot take a new input, which is then
    /// left out. They were written for its own data, and often trust a promise that nothing checks.
    pub fn is_beyond_the_package(&self, error: &Error) -> bool {
        let is_beyond =
            self.problem.is_package && (error.is::<Fault>() || error.is::<SelfRejection>());
        if is_beyond {
            log::debug!("passed over: {error:#}");
            log::warn!(
                "some new inputs are left out, since the package's validator or checker fails on them; --verbose shows how"
            );
        }
        is_beyond
    }

    pub fn validated(&self, worker: &mut Worker, rules: &CaseRules, input: Data) -> Result<Data> {
        let problem = self.problem;
        let format = rules.format.as_ref().or(problem.format.as_ref());
        let format = format.map(|format| format.version()).unwrap_or_default();
        let bare = CaseRules { validators: Some(Vec::new()), ..rules.clone() };
        let rules = if self.skips_validators { &bare } else { rules };
        let (fits, step) = (self.is_fitted, Step::new("valid", problem.validators_for(rules)));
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
        let key = || Ok(input.key()?.with(format));
        let check =
            |worker: &mut Worker| validate(worker, problem, rules, &input).map(|()| Data::EMPTY);
        match self.cached(worker, step, key, check) {
            Err(error) if error.is::<Invalid>() => Err(error.context("it is invalid")),
            checked => checked.map(|_| input),
        }
    }

    pub fn answered(&self, worker: &mut Worker, input: Data) -> Result<TestData> {
        let problem = self.problem;
        if self.skips_answers {
            return Ok(TestData { input, answer: Data::EMPTY });
        }
        let native = match &problem.reference {
            Some(Reference::Native(native)) => native.version.as_str(),
            _ => "",
        };
        let named = &problem.named_files;
        let players = problem.grader.programs().iter().filter(|_| !problem.judges_outputs());
        let step = Step::new("answer", problem.reference_program().into_iter().chain(players));
        let names = named.input.iter().chain(&named.output);
        let key = || Ok(input.key()?.with(native).with(problem.passes.to_string()).with_all(names));
        let answer = self.cached(worker, step, key, |worker| {
            tools::solve_within(worker, problem, &input, self.reference_time)
        })?;

        if let checkers @ [checker, ..] = problem.grader.programs()
            && problem.judges_outputs()
        {
            let key = || Ok(input.key()?.with(answer.sha256()?));
            self.cached(worker, Step::new("checked", checkers), key, |worker| {
                let attempt = Attempt { input: &input, answer: &answer, output: &answer };
                if let Some(mismatch) = tools::grade(worker, problem, &problem.grader, &attempt)? {
                    let checker = Tool::new(problem, checker).describe(&[]);
                    bail!(SelfRejection { checker, message: mismatch.message });
                }
                Ok(Data::EMPTY)
            })?;
        }
        Ok(TestData { input, answer })
    }

    /// The family's first input, before it is validated.
    pub fn first_input(&self, worker: &mut Worker, family: &Family) -> Result<Data> {
        let rules = &CaseRules::default();
        self.input(worker, Draw { family, index: 0, rules, file_name: "drawn.in" })
    }

    fn generated(&self, worker: &mut Worker, draw: Draw) -> Result<Made> {
        if let Some(derived) = draw.family.derived() {
            return self.derived(worker, derived, draw);
        }
        let input = self.input(worker, draw)?;
        let Generator::Program { program, arguments } = &draw.family.generator else {
            return self.complete_under(worker, draw.rules, input).map(Made::whole);
        };
        let generator = Tool::new(self.problem, program).describe(&self.fill(arguments, draw));
        let is_empty = input.size()? == 0;
        if is_empty && !self.problem.can_validate() {
            bail!(
                "{generator} printed nothing; it must print its input, and an empty one needs a \
                 validator that accepts it"
            );
        }
        let what = if is_empty { "empty input" } else { "input" };
        let data = self.complete_under(worker, draw.rules, input);
        data.map(Made::whole).with_context(|| format!("on the {what} from {generator}"))
    }

    fn input(&self, worker: &mut Worker, draw: Draw) -> Result<Data> {
        let Draw { family, index, file_name, .. } = draw;
        let step = Step::input(file_name, family.program());
        match &family.generator {
            Generator::Derived(_) => unreachable!("a derived input is made with its validation"),
            Generator::Native { version, generate } => {
                let seed = case_seed(self.seed, &family.name, index);
                let key = || Ok(Key::default().with(version).with(seed));
                self.cached(worker, step, key, |worker| {
                    worker.runner.busy(|| generate(self.seed, index)).map(Data::Bytes)
                })
            }
            Generator::Program { program, arguments } => {
                let generator = Tool::new(self.problem, program);
                let arguments = &self.fill(arguments, draw);
                let words = arguments.iter().map(|word| word.as_encoded_bytes());
                let key = || Ok(Key::default().with_all(words));
                self.cached(worker, step, key, |worker| {
                    generator.output(worker, &Call { arguments, ..generator.call(worker) })
                })
            }
        }
    }

    /// A generator's arguments for one case.
    fn fill(&self, templates: &[String], Draw { family, index, .. }: Draw) -> Vec<OsString> {
        let [a, b, c, d, ..] = case_seed(self.seed, &family.name, index);
        // Below 2^31, so that any language can read it as an integer.
        let seed = u32::from_le_bytes([a, b, c, d]) >> 1;
        let index = if index < family.count { index } else { seed as usize % family.count.max(1) };
        let fill = |template: &String| {
            template.replace("{seed}", &seed.to_string()).replace("{index}", &index.to_string())
        };
        templates.iter().map(fill).map(Into::into).collect()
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
        let mut key = key()?.with(step.file_name).with(this_build());
        for program in step.programs {
            key = key.with(Tool::new(self.problem, program).identity(worker)?);
        }
        let (cache, name) = (&worker.engine.builder.cache, format!("{}-{}", step.kind, key.name()));
        // Nothing that is kept rests on a warm run.
        let fill =
            |folder: &Path| worker.with_warmth(false, make)?.write_to(&folder.join(step.file_name));
        Ok(cache.find_or_make(&name, fill)?.file(step.file_name))
    }
}

impl Evaluated {
    /// Sorts the errors that a search goes on after from those that end it.
    pub fn of(made: Result<Made>) -> Result<Self> {
        match made {
            Ok(made) => Ok(made.case.map_or(Self::Invalid, Self::Ready)),
            Err(error) if error.is::<ReferenceFault>() || error.is::<SelfRejection>() => {
                Ok(Self::ReferenceFailed(error))
            }
            Err(error) if error.is::<OutOfBudget>() => Ok(Self::Unjudged),
            Err(error) => Err(error),
        }
    }

    pub fn then<T>(self, examine: impl FnOnce(TestData) -> Result<T>) -> Result<Evaluated<T>> {
        Ok(match self {
            Self::Ready(data) => Evaluated::Ready(examine(data)?),
            Self::Invalid => Evaluated::Invalid,
            Self::ReferenceFailed(error) => Evaluated::ReferenceFailed(error),
            Self::Unjudged => Evaluated::Unjudged,
        })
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

    pub fn input(file_name: &'a str, programs: impl IntoIterator<Item = &'a Program>) -> Self {
        Self { file_name, ..Self::new("input", programs) }
    }
}
