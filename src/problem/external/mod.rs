//! A problem of the user's own, described by hardcase.toml and made by their programs.

mod config;
mod conventions;
mod making;
mod tool;
mod written;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
pub use config::Config;
use include_dir::{Dir, include_dir};
use tool::Tool;
use written::WrittenCase;

use super::{
    Attempt, CasePlan, Invalid, Package, PackagedProgram, Problem, SAMPLE_GROUP, TestData,
};
use crate::base::cache::Reuse;
use crate::base::config::ConfigFile;
use crate::base::error::usage;
use crate::base::hash::Key;
use crate::base::{decode, files, units};
use crate::compare::Mismatch;
use crate::run::{Builder, Limits, Reach, Runner};

pub const CONFIG_FILE: &str = "hardcase.toml";
/// The small working problem that `init` writes.
pub static TEMPLATE: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/problem/external/template");

const WRITTEN_GROUP: &str = "written";
/// The family number of the cases that no generator makes.
const WRITTEN: usize = usize::MAX;

pub struct External<'a> {
    config: Config,
    builder: &'a Builder,
    reference: Tool<'a>,
    validator: Option<Tool<'a>>,
    checker: Option<Tool<'a>>,
    /// One for each family.
    generators: Vec<Tool<'a>>,
    written: Vec<WrittenCase>,
}

impl<'a> External<'a> {
    pub fn load(folder: &Path, builder: &'a Builder) -> Result<Self> {
        let config = Config::read(&ConfigFile::read(&folder.join(CONFIG_FILE))?, folder)?;
        let tool =
            |role, path: &Path| Tool::new(role, path, &config.include, builder, config.limits);
        let mut written = written::find(config.samples.as_deref(), SAMPLE_GROUP, "A sample")?;
        written.extend(written::find(
            config.inputs.as_deref(),
            WRITTEN_GROUP,
            "Written by the setter",
        )?);
        let problem = Self {
            reference: tool("reference", &config.reference),
            validator: config.validator.as_deref().map(|path| tool("validator", path)),
            checker: config.checker.as_deref().map(|path| tool("checker", path)),
            generators: config
                .families
                .iter()
                .map(|one| tool("generator", &one.generator))
                .collect(),
            written,
            builder,
            config,
        };
        let mut names = HashSet::new();
        match problem.plan().into_iter().find(|case| !names.insert(case.name.to_lowercase())) {
            Some(twin) => Err(usage!("two cases would be called {}; rename one", twin.name)),
            None => Ok(problem),
        }
    }

    fn packaged(&self, tool: Option<&Tool<'a>>) -> Result<Option<PackagedProgram<'a>>> {
        let convention = self.config.convention;
        tool.map(|tool| Ok(PackagedProgram { source: tool.source()?, convention })).transpose()
    }

    fn is_known_solution(&self, path: &Path) -> bool {
        let folder = self.config.solutions.as_ref().and_then(|folder| folder.canonicalize().ok());
        path.canonicalize().is_ok_and(|path| folder.is_some_and(|folder| path.starts_with(folder)))
    }
}

impl Problem for External<'_> {
    fn name(&self) -> &str {
        &self.config.name
    }

    fn limits(&self) -> Limits {
        self.config.limits
    }

    fn plan(&self) -> Vec<CasePlan> {
        let written = self.written.iter().enumerate().map(|(index, case)| CasePlan {
            name: case.name.clone(),
            purpose: case.purpose.to_owned(),
            family: WRITTEN,
            index,
        });
        let generated = self.config.families.iter().enumerate().flat_map(|(number, family)| {
            let case = move |at| CasePlan::numbered(&family.name, &family.purpose, number, at);
            (0..family.count).map(case)
        });
        written.chain(generated).collect()
    }

    fn fingerprint(&self) -> Result<Key> {
        let Config { convention, comparison, .. } = &self.config;
        let mut key = Key::default().with(format!("{convention:?} {comparison:?}"));
        for tool in [Some(&self.reference), self.validator.as_ref(), self.checker.as_ref()] {
            key = tool.into_iter().try_fold(key.with("tool"), |key, tool| tool.fingerprint(key))?;
        }
        for (family, generator) in self.config.families.iter().zip(&self.generators) {
            key = generator.fingerprint(key)?.with_all(&family.arguments);
        }
        for path in
            self.written.iter().flat_map(|case| [&case.input].into_iter().chain(&case.answer))
        {
            key = key.with(files::read(path, files::MAX_DATA_BYTES)?);
        }
        Ok(key.with_all(self.plan().into_iter().flat_map(|case| [case.name, case.purpose])))
    }

    fn make(
        &self,
        runner: &mut Runner,
        plan: &CasePlan,
        seed: u64,
        reuse: Reuse,
    ) -> Result<TestData> {
        match plan.family {
            WRITTEN => self.complete_written(runner, &self.written[plan.index], reuse),
            family => self.generate(
                runner,
                family,
                self.seed_for(family, seed, plan.index),
                plan.index,
                reuse,
            ),
        }
        .with_context(|| format!("cannot make {} (--seed {seed})", plan.name))
    }

    fn trial_families(&self) -> Vec<String> {
        let is_random = |family: &&config::Family| family.arguments.concat().contains("{seed}");
        self.config.families.iter().filter(is_random).map(|family| family.name.clone()).collect()
    }

    fn trial(&self, runner: &mut Runner, name: &str, seed: u64, number: usize) -> Result<TestData> {
        let families = &self.config.families;
        let family = families.iter().position(|one| one.name == name).expect("a trial family");
        // Numbered past the corpus, so that no trial repeats one of its cases.
        let count = families[family].count;
        let case_seed = self.seed_for(family, seed, count + number);
        self.generate(runner, family, case_seed, case_seed as usize % count, Reuse::Never)
            .with_context(|| format!("cannot make an input of the family {name} (--seed {seed})"))
    }

    fn validate(&self, runner: &mut Runner, input: &[u8]) -> Result<Result<(), Invalid>> {
        let validator = self.validator.as_ref().ok_or_else(|| {
            usage!("this problem has no validator; name one in {CONFIG_FILE} with `validator`")
        })?;
        self.config.convention.validate(validator, runner, input)
    }

    fn tidy(&self, saved: &[u8]) -> Result<Vec<u8>, Invalid> {
        Ok(decode::data(saved))
    }

    fn vet(&self, runner: &mut Runner, saved: &[u8]) -> Result<Result<(), Invalid>> {
        match self.validator {
            Some(_) => self.validate(runner, &decode::data(saved)),
            None => Ok(Ok(())),
        }
    }

    fn answer(&self, runner: &mut Runner, saved: &[u8]) -> Result<Result<Vec<u8>, Invalid>> {
        match self.vet(runner, saved)? {
            Ok(()) => self.run_reference(runner, &decode::data(saved)).map(Ok),
            Err(invalid) => Ok(Err(invalid)),
        }
    }

    fn grade(&self, runner: &mut Runner, attempt: &Attempt) -> Result<Option<Mismatch>> {
        match (&self.checker, attempt.comparison) {
            (Some(checker), None) => self.config.convention.check(checker, runner, attempt),
            (_, chosen) => Ok(chosen
                .unwrap_or(self.config.comparison)
                .files(attempt.answer, attempt.output)?),
        }
    }

    fn known_solutions(&self) -> Result<Option<PathBuf>> {
        Ok(self.config.solutions.clone())
    }

    fn is_tool(&self, path: &Path) -> bool {
        self.generators
            .iter()
            .chain(&self.validator)
            .chain(&self.checker)
            .any(|one| one.is_at(path))
    }

    fn reach_of(&self, solution: &Path) -> Reach<'_> {
        if self.reference.is_at(solution) {
            Reach::Anywhere(&self.config.include)
        } else if self.is_known_solution(solution) {
            Reach::Only(&self.config.include)
        } else {
            Reach::ALONE
        }
    }

    fn package(&self) -> Result<Package<'_>> {
        let statement = match &self.config.statement {
            Some(path) => decode::text(&files::read(path, units::MIB)?),
            None => String::new(),
        };
        let is_packaged = self.is_known_solution(&self.reference.path)
            && files::parent(&self.reference.path).ends_with("accepted");
        Ok(Package {
            statement,
            validator: self.packaged(self.validator.as_ref())?,
            checker: self.packaged(self.checker.as_ref())?,
            comparison: self.config.comparison,
            is_portable: |_| true,
            reference: (!is_packaged).then(|| self.reference.source()).transpose()?,
        })
    }
}
