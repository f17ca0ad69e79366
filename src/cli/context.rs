//! What a command works with: a problem, and the engine that runs it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::options::{JudgingArgs, MachineArgs, ProblemArgs};
use super::progress::Progress;
use crate::build::{Builder, Languages};
use crate::corpus::{self, Corpus, Filter};
use crate::engine::Engine;
use crate::error::usage;
use crate::judge::{Discovered, Solution, discover};
use crate::load;
use crate::problem::{InputFormat, Problem};
use crate::run::{HelperProcess, Machine, Sandbox, SandboxMode};
use crate::search;
use crate::store::cache::Cache;
use crate::text::escape;

pub struct Context {
    pub problem: Problem,
    /// Nothing pointed to a problem, so the user may have meant another.
    pub is_default: bool,
    pub engine: Engine,
}

/// `private` names the folders that confined programs must never read.
pub fn engine(arguments: &MachineArgs, jobs: usize, private: &[PathBuf]) -> Result<Engine> {
    let languages = Languages::load(arguments.config.as_deref())?;
    let sandbox = Sandbox::new(arguments.sandbox, private);
    let builder =
        Builder::new(Cache::from_environment()?, languages, sandbox, arguments.time_scale);
    Ok(Engine::new(builder, Machine::new(HelperProcess::start), jobs))
}

impl Context {
    /// `tests` names the folders that hold answers.
    pub fn open(arguments: &ProblemArgs, jobs: usize, tests: &[PathBuf]) -> Result<Self> {
        Self::open_to_search(arguments, jobs, tests, None)
    }

    /// As [`Self::open`], where fresh inputs will be drawn for `solution`.
    pub fn open_to_search(
        arguments: &ProblemArgs,
        jobs: usize,
        tests: &[PathBuf],
        solution: Option<&Path>,
    ) -> Result<Self> {
        let choice =
            load::choose(arguments.problem.as_deref(), &arguments.parts, solution.as_slice())?;
        let private: Vec<_> = tests.iter().chain(&choice.problem.folder).cloned().collect();
        let engine = engine(&arguments.machine, jobs, &private)?;
        let context = Self { problem: choice.problem, is_default: choice.is_default, engine };
        context.suggest(load::problem_around(Path::new(".")));
        Ok(context)
    }

    /// Warns if the default problem stands in for the one in `folder`.
    fn suggest(&self, folder: Option<PathBuf>) {
        if let Some(folder) = folder.filter(|_| self.is_default).map(escape::shell_word) {
            log::warn!("working on {}; did you mean --problem {folder}?", self.problem.name);
        }
    }

    /// The input format, without which `what` cannot work.
    pub fn format(&self, what: &str) -> Result<&dyn InputFormat> {
        let name = &self.problem.name;
        self.problem.format.as_deref().ok_or_else(|| usage!("{what} needs a spec; without one, the inputs of \"{name}\" are just text to hardcase"))
    }

    /// The chosen cases of the problem's own corpus.
    pub fn planned_cases(&self, seed: u64, filter: &Filter) -> Result<Corpus> {
        let progress = Progress::start("preparing the corpus");
        let made = corpus::planned(&self.engine, &self.problem, seed, filter, &|all| {
            progress.made_case(all)
        });
        drop(progress);
        made.map_err(|error| self.explain(error))
    }

    /// If the reference failed, adds the smallest input found on which it does.
    pub fn explain(&self, error: anyhow::Error) -> anyhow::Error {
        let _progress = Progress::start("shrinking the input on which the reference fails");
        search::explain_reference_fault(&self.engine, &self.problem, error)
    }

    /// The chosen cases among those that were found in the user's folders.
    pub fn stored_cases(&self, all: Corpus, filter: &Filter) -> Result<Corpus> {
        let name = &self.problem.name;
        if let Some(other) = all.made_for.iter().find(|other| *other != name) {
            log::warn!(
                "these cases were made for \"{other}\", but do not get its limits and comparison; \
                 give their own problem with --problem"
            );
        }
        let count = all.cases.len();
        let cases = filter.apply(all.cases, |case| &case.name)?;
        Ok(Corpus { left_out: count - cases.len(), cases, ..all })
    }

    /// The solutions at `paths`, or else the one command line.
    pub fn solutions(
        &self,
        judging: &JudgingArgs,
        paths: &[PathBuf],
        command: &[OsString],
    ) -> Result<Discovered> {
        let builder = &self.engine.builder;
        if !command.is_empty() {
            if builder.sandbox.mode() == SandboxMode::Required {
                return Err(usage!(
                    "--sandbox required, but a command line cannot be confined; name a file"
                ));
            }
            log::info!("a command line runs unconfined, with the limits on its whole process tree");
            return Ok(Discovered {
                solutions: vec![Solution::command(command)],
                passed_over: Vec::new(),
            });
        }
        if load::problem_around(Path::new(".")).is_none() {
            self.suggest(paths.iter().find_map(|path| load::problem_around(path)));
        }
        let chosen =
            judging.language.as_ref().map(|name| builder.languages.named(name)).transpose()?;
        let found = discover(paths, &self.problem, &builder.languages, chosen)?;
        if found.solutions.is_empty() {
            return Err(usage!(
                "found no solutions; a folder is searched for source files and executables"
            ));
        }
        Ok(found)
    }
}
