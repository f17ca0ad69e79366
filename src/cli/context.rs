//! What a command works with: a problem, and the engine that runs it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::console;
use super::options::{JudgingArgs, MachineArgs, ProblemArgs};
use super::progress::{self, Progress};
use crate::build::{Builder, Languages};
use crate::corpus::{self, Corpus, Filter, pairs};
use crate::engine::Engine;
use crate::error::usage;
use crate::format::InputFormat;
use crate::judge::check::Check;
use crate::judge::known_submissions;
use crate::judge::{Judge, Overrides, audit};
use crate::judge::{Results, Solution, discover, time_limit};
use crate::load::{self, Choice, Job, Parts, Request};
use crate::problem::Expectation;
use crate::problem::Problem;
use crate::run::{Helpers, Machine, Sandbox, SandboxMode};
use crate::store::cache::Cache;
use crate::store::files;
use crate::text::{escape, words};
use crate::{remarks, search};

pub struct Context {
    pub problem: Problem,
    /// The flags that choose this problem and machine again.
    pub flags: Vec<OsString>,
    /// Where its counterexamples belong, and what their names start with.
    pub counterexamples: (PathBuf, String),
    pub engine: Arc<Engine>,
    /// The runs from which the time limit has just been derived.
    pub timed: Option<Results>,
}

/// What a command is about to do, as far as that has a say in which problem is meant.
#[derive(Clone, Copy, Default)]
pub struct Task<'a> {
    /// What its first line says before the problem, as in "Judging on".
    pub action: &'a str,
    /// Standard output is taken, so that line goes to standard error.
    pub is_aside: bool,
    pub job: Job,
    pub solutions: &'a [PathBuf],
    pub tests: &'a [PathBuf],
    pub is_as_is: bool,
    pub inputs: &'a [PathBuf],
    /// Where a search saves what it finds.
    pub out: Option<&'a PathBuf>,
    pub is_stress: bool,
    /// It is a search that keeps no program warm.
    pub is_cold: bool,
}

impl<'a> Task<'a> {
    fn request(self, path: Option<&'a Path>, parts: &'a Parts) -> Request<'a> {
        let Self { job, solutions, tests, is_as_is, inputs, is_stress, .. } = self;
        Request { path, parts, job, solutions, tests, is_as_is, inputs, is_stress }
    }
}

/// `private` names the folders that confined programs must never read.
pub fn engine(
    arguments: &MachineArgs,
    cache: Cache,
    jobs: usize,
    private: &[PathBuf],
) -> Result<Engine> {
    let languages = Languages::load(arguments.config.as_deref())?;
    let sandbox = Sandbox::new(arguments.sandbox, private);
    let mut builder = Builder::new(cache, languages, sandbox, arguments.time_scale);
    builder.on_compile = progress::show_build;
    Ok(Engine::new(builder, Machine::new(Helpers::start), jobs))
}

impl Context {
    /// Chooses the problem, and names it in the first line of output.
    pub fn open(arguments: &ProblemArgs, jobs: usize, task: Task) -> Result<Self> {
        console::logging_last(|| {
            let (cache, path) = (Cache::from_environment()?, arguments.problem());
            let mut choice = load::choose(task.request(path.as_deref(), &arguments.parts), &cache)?;
            let line = format!("{} {}\n", task.action, describe(&choice.problem));
            if !task.is_aside {
                let spec = choice
                    .problem
                    .inferred_spec
                    .iter()
                    .flat_map(|spec| spec.lines().filter(|line| !line.is_empty()));
                let spec = String::from_iter(spec.map(|line| format!("    {line}\n")));
                console::print(&format!(
                    "{line}{}{spec}",
                    if spec.is_empty() {
                        ""
                    } else {
                        "The spec, as inferred from the statement:\n"
                    }
                ))?;
            } else if !task.action.is_empty() {
                console::print_aside(&line);
            }
            let private = task.tests.iter().chain(task.out).chain(&choice.problem.folder);
            let private = Vec::from_iter(private.chain([&choice.counterexamples.0]).cloned());
            choice.found_at = path.or(choice.found_at);
            let mut engine = engine(&arguments.machine, cache, jobs, &private)?;
            engine.builder.adds_drivers =
                (task.is_stress || task.job == Job::Searching) && !task.is_cold;
            Ok(Self::new(choice, arguments, Arc::new(engine)))
        })
    }

    /// For a command whose output is what it makes of `input`. A problem that was named goes without saying.
    pub fn for_input(arguments: &ProblemArgs, input: &PathBuf) -> Result<Self> {
        let action = if arguments.problem().is_some() { "" } else { "Reading an input of" };
        let inputs = std::slice::from_ref(input);
        Self::open(
            arguments,
            1,
            Task { action, is_aside: true, job: Job::Reading, inputs, ..Task::default() },
        )
    }

    /// The problem at `path`, as one of many that `engine` serves.
    pub fn among(
        arguments: &ProblemArgs,
        engine: &Arc<Engine>,
        path: &Path,
        task: Task,
    ) -> Result<Self> {
        let choice =
            load::choose(task.request(Some(path), &arguments.parts), &engine.builder.cache)?;
        Ok(Self::new(
            Choice { found_at: Some(path.into()), ..choice },
            arguments,
            Arc::clone(engine),
        ))
    }

    fn new(choice: Choice, arguments: &ProblemArgs, engine: Arc<Engine>) -> Self {
        let Choice { mut problem, found_at, counterexamples } = choice;
        problem.set_aside_unknown_validators(&engine.builder.languages);
        if let Some(looseness) = problem.looseness() {
            remarks::keep(format!("{} is judged with {looseness}", escape::inert(&problem.name)));
        }
        Self {
            problem,
            flags: arguments.flags(found_at.as_deref()),
            counterexamples,
            engine,
            timed: None,
        }
    }

    /// Gives the problem a time limit if its package states none: the `given` one, or one derived.
    pub fn settle_time_limit(&mut self, given: Option<Duration>) -> Result<()> {
        let Some(rule) = self.problem.time_rule.take() else { return Ok(()) };
        self.problem.limits.time = match given {
            Some(time) => time,
            None => {
                let progress = Progress::start("timing the accepted submissions");
                let (slowest, timed) =
                    time_limit::slowest_run(&self.engine, &self.problem, &|event| {
                        progress.show(event)
                    })?;
                log::info!("{}", slowest.derivation(rule));
                (self.timed, self.problem.is_time_derived) = (timed, true);
                slowest.limit(rule)
            }
        };
        Ok(())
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
        let corpus = made.map_err(|error| self.explain(error))?;
        Ok(Corpus {
            reference_fault: corpus.reference_fault.map(|error| self.explain(error)),
            ..corpus
        })
    }

    /// If the reference failed, adds the smallest input found on which it does.
    pub fn explain(&self, error: anyhow::Error) -> anyhow::Error {
        let _progress = Progress::start("shrinking the input on which the reference fails");
        search::explain_reference_fault(&self.engine, &self.problem, error)
    }

    /// The cases in the user's folders and zips.
    pub fn open_tests(&self, paths: &[PathBuf]) -> Result<Corpus> {
        let folders = paths.iter().map(|path| load::unpacked(path, &self.engine.builder.cache));
        Corpus::open_all(
            &folders.collect::<Result<Vec<_>>>()?,
            self.problem.judges_outputs() && self.problem.reference_program().is_none(),
        )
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
        // Such a corpus may have no case in `max`, which may be skipped all the same.
        let mut known = filter.clone();
        known.skip.retain(|name| all.shortfall.is_none() || name != "max");
        let mut cases = known.apply(all.cases, |case| &case.name)?;
        cases.retain(|case| !filter.skips(&case.name));
        corpus::recognise(&self.problem, &mut cases);
        let lacks_chosen =
            filter.admits("max/") || all.unanswered.iter().any(|name| filter.admits(name));
        let shortfall = all.shortfall.filter(|_| lacks_chosen);
        Ok(Corpus { left_out: all.left_out + count - cases.len(), cases, shortfall, ..all })
    }

    /// The solutions that are declared accepted, and the reference.
    pub fn accepted(&self) -> Result<Vec<Solution>> {
        let mut solutions = known_submissions(&self.engine.builder, &self.problem, None)?.solutions;
        solutions.retain(|one| one.is_declared_accepted(&self.problem));
        solutions.extend(Solution::unlisted_reference(&self.problem, &solutions));
        Ok(solutions)
    }

    /// Judges solutions that should be accepted, and says why a contest system might not.
    pub fn troubles_of(&self, solutions: &[Solution], corpus: &Corpus) -> Result<Vec<String>> {
        if solutions.is_empty() {
            return Ok(Vec::new());
        }
        let Self { problem, engine, .. } = self;
        let judge = &Judge::new(problem, Overrides::default());
        let check = Check { stops_at: &|_, _| true, ..Check::new(engine, judge, corpus) };
        let (mut results, stopped_by) = progress::run(&check, solutions)?;
        crate::interrupt::check()?;
        results.expect(&problem.submissions, &vec![Expectation::ACCEPTED; solutions.len()], false);
        let mut troubles =
            audit::reliance_on_allowances(problem, &results, problem.time_limit(&engine.builder));
        troubles.extend(audit::surprises(&results));
        troubles.extend(
            stopped_by.map(|error| format!("the accepted solutions were not all timed: {error:#}")),
        );
        Ok(troubles)
    }

    /// The solutions at `paths`, or else the one command line.
    pub fn solutions(
        &self,
        judging: &JudgingArgs,
        paths: &[PathBuf],
        command: &[OsString],
    ) -> Result<Vec<Solution>> {
        let builder = &self.engine.builder;
        if !command.is_empty() {
            if builder.sandbox.mode == SandboxMode::Required {
                return Err(usage!(
                    "--sandbox required, but a command line cannot be confined; name a file"
                ));
            }
            log::info!("a command line runs unconfined, with the limits on its whole process tree");
            return Ok(vec![Solution::command(command)]);
        }
        let chosen =
            judging.language.as_ref().map(|name| builder.languages.named(name)).transpose()?;
        let found = discover(paths, &self.problem, &builder.languages, chosen)?;
        if found.solutions.is_empty() {
            return Err(usage!(
                "found no solutions; a folder is searched for source files and executables"
            ));
        }
        Ok(found.solutions)
    }
}

/// The problem's name, each file that was picked up, and any loosened comparison.
fn describe(problem: &Problem) -> String {
    let name = |path: &PathBuf| {
        let shown = escape::path(&files::shortened(path));
        if shown.is_empty() {
            "./".into()
        } else {
            shown + if path.join(".").is_dir() { "/" } else { "" }
        }
    };
    // Cases may be many, and must not crowd out the programs.
    let (cases, others): (Vec<_>, Vec<_>) =
        problem.picked_up.iter().partition(|path| pairs::is_named_as_input(path));
    let names = Vec::from_iter(others.into_iter().chain(cases).map(name));
    let from = (!names.is_empty()).then(|| format!(", from {}", words::list(&names, 16)));
    let with = problem.looseness().map(|looseness| format!(", with {looseness}"));
    escape::inert(&problem.name) + &from.unwrap_or_default() + &with.unwrap_or_default()
}
