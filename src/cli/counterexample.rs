//! What `stress` and `shrink` share: one solution, and shrinking, saving and showing its failure.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::console;
use super::context::{Context, Task};
use super::exit::{self, Exit};
use super::options::{JudgingArgs, ProblemArgs};
use super::progress::Progress;
use crate::corpus::{self, Case};
use crate::error::usage;
use crate::interrupt;
use crate::judge::{Contestant, Judge, Prepared, Preview, Solution};
use crate::load::Job;
use crate::problem::Verdict;
use crate::report::{self, Detail};
use crate::search::shrink::{Ending, Shrink, Shrunk};
use crate::search::{Counterexample, exhibit, save_case};
use crate::store::{Data, output};
use crate::text::escape;
use crate::text::units::{self, parse_duration};
use crate::text::words::count;
use crate::tools;

const TINY_BYTES: usize = 100;
const ENDLESS: &str = "on so short an input, a loop that never ends or that counts up to a value";

#[derive(clap::Args)]
#[command(next_help_heading = "Shrinking and saving")]
pub struct SearchArgs {
    /// Where to save what is found; the folder serves as `check --tests` [default: counterexamples, or slowest]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Stop shrinking after this many runs
    #[arg(long, value_name = "N", default_value_t = 1000)]
    shrink_runs: usize,
    /// Stop shrinking after this long
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = parse_duration)]
    shrink_time: Duration,
    /// Shrink a TLE too, though each try may take the whole time limit
    #[arg(long)]
    shrink_timeouts: bool,
    /// Start every program afresh for each input, though that is slower
    #[arg(long)]
    cold: bool,
    #[command(flatten)]
    judging: JudgingArgs,
    #[command(flatten)]
    target: ProblemArgs,
}

/// The one solution that a search is about, built and ready.
pub struct BuiltSolution<'a> {
    pub judge: Judge<'a>,
    pub solution: Solution,
    pub contestant: Box<Contestant>,
}

impl SearchArgs {
    pub fn out<'a>(&'a self, usual: &'a str) -> &'a Path {
        self.out.as_deref().unwrap_or(usual.as_ref())
    }

    /// `task` is completed with the solution.
    pub fn open(&self, jobs: usize, solution: Option<&PathBuf>, task: Task) -> Result<Context> {
        exit::catch_signals()?;
        let solutions = solution.map(std::slice::from_ref).unwrap_or_default();
        let task = Task {
            job: Job::Searching,
            solutions,
            out: self.out.as_ref(),
            is_cold: self.cold || task.is_cold,
            ..task
        };
        let mut context = Context::open(&self.target, jobs, task)?;
        if let Some(out) = &self.out {
            context.counterexamples.0.clone_from(out);
        }
        output::check_writable(&context.counterexamples.0)?;
        context.settle_time_limit(self.judging.time_limit)?;
        context.problem.warn_of_idle_validators();
        Ok(context)
    }

    /// Builds the solution. If it does not compile, prints why and returns `None`.
    pub fn build<'a>(
        &self,
        context: &'a Context,
        path: Option<&PathBuf>,
        command: &[OsString],
    ) -> Result<Option<BuiltSolution<'a>>> {
        let paths = Vec::from_iter(path.cloned());
        let solutions = context.solutions(&self.judging, &paths, command)?;
        let [solution] = <[_; 1]>::try_from(solutions)
            .map_err(|all| usage!("found {}; name one of them", count(all.len(), "solution")))?;
        let judge = Judge::new(&context.problem, self.judging.overrides(&self.target));
        match judge.prepare(&mut context.engine.worker(), &solution)? {
            Prepared::Ready(contestant) => Ok(Some(BuiltSolution { judge, solution, contestant })),
            Prepared::CompileError(message) => {
                console::print(&report::terminal::compile_error(&solution, &message)).map(|()| None)
            }
        }
    }

    /// Shrinks a failure, saves it and shows it.
    pub fn conclude(
        &self,
        context: &Context,
        built: &BuiltSolution,
        mut found: Counterexample,
    ) -> Result<Exit> {
        let failure = &mut found.failure;
        let is_spinning =
            failure.verdict == Verdict::TimeLimit && failure.message.contains("CPU time");
        if is_spinning && found.input.len() <= TINY_BYTES {
            failure.cause = Some(ENDLESS.into());
        }
        if found.answer.as_ref().is_some_and(|answer| answer.trim_ascii().is_empty()) {
            corpus::check_answers(&context.engine, &context.problem)?;
        }
        let size_before = found.input.len();
        let progress = Progress::start("shrinking");
        let shrink = Shrink {
            judge: &built.judge,
            contestant: &built.contestant,
            max_runs: self.shrink_runs,
            max_time: self.shrink_time,
            shrinks_timeouts: self.shrink_timeouts,
            progress: &|runs, bytes| {
                progress.say(format!("{runs} runs, {}", units::size(bytes as u64)))
            },
        };
        let shrunk = shrink.run(&mut context.engine.worker(), found);
        drop(progress);
        if let Some(line) = narrate(&shrunk, size_before) {
            console::print_line(&line)?;
        }
        if shrunk.is_nondeterministic {
            console::print_line(
                "The solution is not deterministic: the same input gave different results.",
            )?;
        }
        let (Counterexample { input, answer, failure }, (out, prefix)) =
            (&shrunk.best, &context.counterexamples);
        let Context { problem, engine, .. } = context;
        // It may have shrunk to within the reference's reach.
        let solve = || {
            tools::solve_within(
                &mut engine.worker(),
                problem,
                &Data::Bytes(input.clone()),
                Some(problem.limits.time),
            )?
            .into_bytes()
        };
        let has_shrunk = input.len() < size_before && !problem.lacks_answers();
        let answer = answer.clone().or_else(|| has_shrunk.then(solve)?.ok());
        // What was found is shown even where it cannot be saved.
        let saved = save_case(out, &format!("{prefix}counterexample"), input, answer.as_deref());
        let case = saved.as_ref().ok();
        let commands = self.judging.commands(&context.flags, vec!["--tests".into(), out.into()]);
        let repeat = |case: &Case| match &answer {
            Some(_) => commands.repeat(&built.solution, case),
            None if problem.can_validate() => commands.shrink(&built.solution, &case.input),
            None => String::new(),
        };
        let detail = Detail {
            case: case.unwrap_or(&Case::new("the input".into(), PathBuf::new(), PathBuf::new())),
            preview: &Preview::of(&context.problem, &Data::Bytes(input.clone()), false),
            failure,
            repeat: case.map(repeat).unwrap_or_default(),
        }
        .styled(console::columns());
        console::print_line(&format!("\n{detail}"))?;
        console::print(&report::stress::promises(problem))?;
        let saved = saved.map_err(|error| {
            anyhow!("{error:#}\nthe input is not saved{}", exhibit::quoted(input))
        })?;
        let rest = if answer.is_some() { " and its .out" } else { ", which has no answer" };
        console::print_line(&format!("Saved {}{rest}", escape::path(&saved.input)))?;
        interrupt::check().map(|()| Exit::Failed)
    }
}

fn narrate(shrunk: &Shrunk, size_before: usize) -> Option<String> {
    let [before, after] =
        [size_before, shrunk.best.input.len()].map(|size| units::size(size as u64));
    let runs = count(shrunk.runs, "run");
    let gain = if before == after {
        format!("Still {after} after {runs}")
    } else {
        format!("Shrunk from {before} to {after} in {runs}")
    };
    Some(match shrunk.ending {
        Ending::Minimal if shrunk.runs == 0 => return None,
        Ending::Minimal => format!("{gain}."),
        Ending::OutOfBudget => {
            format!("{gain}, when the budget ran out; see --shrink-runs and --shrink-time.")
        }
        Ending::Interrupted => format!("{gain}, when it was interrupted."),
        Ending::Timeout => "A timeout is not shrunk unless --shrink-timeouts is given.".to_owned(),
        Ending::Unrepeatable => {
            "The failure does not always repeat, so it is not shrunk.".to_owned()
        }
        Ending::NoValidator => return None,
    })
}
