//! One of the setter's programs: built on first use, run confined, and blamed by name.

use std::ffi::OsString;
use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Error, Result, bail};
use itertools::chain;

use crate::build::Builder;
use crate::build::{Built, Call, Executable, Languages, Run, Source, UnknownLanguage};
use crate::engine::{Engine, Worker};
use crate::problem::{Convention, Problem, Program, Role};
use crate::run::{Blame, Exit, InheritedLimit, Limits};
use crate::store::{Data, files};
use crate::text::escape;
use crate::text::units::MIB;

pub(super) const ICPC_ACCEPTED: i32 = 42;
pub(super) const ICPC_REJECTED: i32 = 43;

/// How long a program may run on past the end of a search.
const GRACE: Duration = Duration::from_millis(100);

pub(super) const MISSING_FILE_SIGNS: [&str; 7] = [
    "ENOENT",
    "NoSuchFileException",
    "Cannot find module",
    "FileNotFound",
    "ModuleNotFound",
    "MODULE_NOT_FOUND",
    "o such file or directory",
];
const WHAT_GOES_ALONG: &str = "\nit runs in an empty folder, with only the headers and \
    modules that lie beside it or in an `include` folder";

/// A program of the setter's ran, and did not end as it must.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    pub(super) message: String,
    /// The end of its standard error.
    pub(super) said: Vec<String>,
    pub exit: Exit,
    /// It was stopped at a limit.
    pub is_cut_off: bool,
}

pub struct Tool<'a> {
    pub(super) problem: &'a Problem,
    pub(super) program: &'a Program,
}

impl<'a> Tool<'a> {
    pub fn new(problem: &'a Problem, program: &'a Program) -> Self {
        Self { problem, program }
    }

    pub fn source(&self, languages: &Languages) -> Result<Source> {
        let Program { path, role, convention, .. } = self.program;
        let includes = self.problem.includes_of_own(path, *role == Role::Reference);
        let extension = files::extension(path);
        let mut source = match Source::read(path, languages, None, includes) {
            Err(error) if error.is::<UnknownLanguage>() && !extension.is_empty() => bail!(
                "the language of this .{extension} file is not supported; `hardcase doctor` lists those that are"
            ),
            read => read?,
        };
        if matches!(role, Role::Checker | Role::Interactor) && *convention == Convention::Testlib {
            source.guard_as_checker();
        }
        Ok(source)
    }

    pub fn executable(&self, worker: &mut Worker) -> Result<Arc<Executable>> {
        let engine = worker.engine;
        let build = || {
            let source = self.source(&engine.builder.languages)?;
            // A spec's corpus asks the reference about hundreds of tiny inputs.
            let is_surveyed =
                self.program.role == Role::Reference && self.problem.generator_edition.is_some();
            let build = if is_surveyed { Builder::build_warm } else { Builder::build };
            match build(&engine.builder, &mut worker.runner, &source)? {
                Built::Ready(executable) => Ok(*executable),
                Built::Rejected(message) => {
                    bail!("it does not compile\n| {}", message.join("\n| "))
                }
            }
        };
        let Program { role, path, convention, .. } = self.program;
        let key = format!("{role:?} {path:?} {convention:?} {:?}", self.problem.folder);
        engine.build_once(key, build).with_context(|| self.describe(&[]))
    }

    /// Changes whenever the program's results could, so it keys them in the cache.
    pub fn identity(&self, worker: &mut Worker) -> Result<String> {
        let Program { convention, arguments, .. } = self.program;
        Ok(format!("{} {convention:?} {arguments:?}", self.executable(worker)?.identity))
    }

    /// A call with its own output file. The limits only end a runaway, so they are loose.
    pub fn call<'c>(&self, worker: &Worker) -> Call<'c> {
        let Limits { time, memory, .. } = self.problem.limits;
        let is_reference = self.program.role == Role::Reference;
        let least = if is_reference { Duration::ZERO } else { self.problem.tool_time };
        let limits = Limits {
            time: worker.engine.builder.scale((5 * time).max(Duration::from_secs(10)).max(least)),
            memory: (2 * memory).max(2048 * MIB).max(self.problem.tool_memory),
            output: files::MAX_DATA_BYTES,
        };
        Call::new(self.program.role.name(), limits)
    }

    /// Fails if the program goes past a limit. What its exit code means is for the caller to say.
    pub fn run(&self, worker: &mut Worker, call: &Call) -> Result<Run> {
        let executable = self.executable(worker)?;
        worker.deadline.check()?;
        let mut whole = Call { arguments: &self.with_own_arguments(call.arguments), ..*call };
        whole.limits.time = call.limits.time.min(worker.deadline.time_left().saturating_add(GRACE));
        let run = executable.run(&mut worker.runner, &whole)?;
        if run.exceeded.is_some() && whole.limits.time < call.limits.time {
            worker.deadline.check()?;
        }
        self.vet(worker, call, &run).map(|()| run)
    }

    pub(super) fn with_own_arguments(&self, given: &[OsString]) -> Vec<OsString> {
        given.iter().cloned().chain(self.program.arguments.iter().map(Into::into)).collect()
    }

    /// Fails if a limit ended the run.
    pub(super) fn vet(&self, worker: &mut Worker, call: &Call, run: &Run) -> Result<()> {
        worker.runner.check_disk_space()?;
        // A validator may reject without a word, so only a crash or a complaint counts.
        let has_spoken =
            !run.measured.stderr.is_empty() || matches!(run.measured.exit, Exit::Signal(_));
        if let Some((Blame::Likely, limit)) =
            InheritedLimit::behind(&run.measured, self.problem.limits)
            && has_spoken
            && run.measured.exit != Exit::Code(ICPC_ACCEPTED)
        {
            return Err(self.fault(call.arguments, run, format!("was stopped by {limit}")));
        }
        match run.exceeded {
            Some(cutoff) => Err(self.fault(call.arguments, run, cutoff.describe(call.limits))),
            None => Ok(()),
        }
    }

    /// Runs a program that must succeed. Its output lasts until the worker runs its like again.
    pub fn output(&self, worker: &mut Worker, call: &Call) -> Result<Data> {
        let mut run = self.run(worker, call)?;
        if !run.has_ended_well() && worker.runner.is_warm {
            run = worker.with_warmth(false, |worker| self.run(worker, call))?;
        }
        if run.measured.exit != Exit::Code(0) {
            return Err(self.fault(call.arguments, &run, run.measured.exit));
        }
        Ok(Data::file(run.stdout))
    }

    /// The error for an exit code that the program's convention does not have.
    pub(super) fn unexpected_exit(&self, run: &Run) -> Error {
        let advice = match (self.program.convention, run.measured.exit) {
            (Convention::Testlib, Exit::Code(ICPC_ACCEPTED | ICPC_REJECTED)) => {
                "; if it is an ICPC program, set convention = \"icpc\""
            }
            (Convention::Testlib, Exit::Code(3)) => ", which means that it failed or crashed",
            (Convention::Icpc, Exit::Code(0)) => "; ICPC programs exit 42 or 43, testlib ones 0",
            _ => "",
        };
        self.fault(&[], run, format!("{}{advice}", run.measured.exit))
    }

    pub fn fault(&self, arguments: &[OsString], run: &Run, what: impl Display) -> Error {
        let said = run.measured.stderr_excerpt(10);
        let stderr = said.iter().map(|line| format!("\n| {line}"));
        let cause = if run.tried_to_fork { " for starting a process" } else { "" };
        let advice = if run.measured.says(&MISSING_FILE_SIGNS) { WHAT_GOES_ALONG } else { "" };
        let (name, stderr) = (self.describe(arguments), stderr.collect::<String>());
        let message = format!("{name} {what}{cause}{stderr}{advice}");
        Fault { message, said, exit: run.measured.exit, is_cut_off: run.exceeded.is_some() }.into()
    }

    pub fn describe(&self, arguments: &[OsString]) -> String {
        let words = chain([self.program.path.clone().into()], self.with_own_arguments(arguments));
        format!("the {} `{}`", self.program.role.name(), escape::shell_line(words))
    }
}

/// Builds the programs now, side by side, so that no later clock counts them.
pub fn build_all(engine: &Engine, problem: &Problem, programs: &[&Program]) -> Result<()> {
    engine.map(programs, |worker, program| Tool::new(problem, program).executable(worker)).map(drop)
}
