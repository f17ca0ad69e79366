use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;

use super::context::Context;
use super::exit::{self, Exit};
use super::options::{Jobs, JudgingArgs, ProblemArgs};
use super::progress::Progress;
use super::reports::{ReportArgs, log_errors};
use crate::corpus::{self, Case, Corpus, Filter, Shard};
use crate::engine::Worker;
use crate::error::usage;
use crate::judge::baseline::Baseline;
use crate::judge::check::Check;
use crate::judge::{Discovered, Judge, SolutionResult, expectations};
use crate::load;
use crate::problem::{DEFAULT_SEED, Invalid, Problem};
use crate::report::Report;
use crate::text::{escape, words};

/// Judge solutions on the corpus, and show where they fail
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hardcase check Main.java
  hardcase check solutions/ --skip blocked-goal --html report.html
  hardcase check --tests my-cases -- ruby solve.rb")]
pub struct Args {
    /// Source files, executables, or folders of them
    #[arg(value_name = "SOLUTION", required_unless_present = "command")]
    solutions: Vec<PathBuf>,
    /// A command line to judge instead; it runs unconfined
    #[arg(last = true, conflicts_with_all = ["solutions", "language", "expect"])]
    command: Vec<OsString>,
    /// A folder of .in files with .out or .ans answers (repeatable) [default: the problem's corpus]
    #[arg(long, value_name = "DIR")]
    tests: Vec<PathBuf>,
    /// Judge the cases of --tests without checking that they are valid for the problem
    #[arg(long, requires = "tests")]
    as_is: bool,
    /// The seed of the problem's corpus
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED, conflicts_with = "tests")]
    seed: u64,
    #[command(flatten)]
    filter: Filter,
    /// Judge only part K of N of the cases
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Stop each solution at its first failing case
    #[arg(long)]
    fail_fast: bool,
    /// Expect of each solution the verdict that its folder names: accepted, wrong_answer, ...
    #[arg(long)]
    expect: bool,
    /// Fail only on what got worse since this JSON report
    #[arg(long, value_name = "REPORT", conflicts_with_all = ["expect", "fail_fast"])]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    reports: ReportArgs,
    #[command(flatten)]
    judging: JudgingArgs,
    #[command(flatten)]
    target: ProblemArgs,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        if self.expect && self.shard.is_some() {
            return Err(usage!(
                "--expect needs every case, since a wrong solution may pass a whole shard"
            ));
        }

        exit::catch_signals()?;
        let mut context = Context::open(&self.target, self.jobs.count(), &self.tests)?;
        let Discovered { solutions, passed_over } =
            context.solutions(&self.judging, &self.solutions, &self.command)?;
        self.reports.check_paths(
            self.solutions.iter().chain(&self.baseline),
            &context.engine.builder.languages,
        )?;
        let expected = self.expect.then(|| expectations(&solutions)).transpose()?;
        let baseline = self.baseline.as_deref().map(Baseline::read).transpose()?;

        let mut corpus = self.corpus(&mut context)?;
        let Context { problem, engine, .. } = &context;
        if let Some(baseline) = &baseline {
            baseline.check_fits(&solutions, &corpus)?;
            let missing = baseline.missing_from(&solutions);
            if !missing.is_empty() {
                log::info!("only in the baseline: {}", words::list(&missing, 5));
            }
        }
        if let Some(shard) = self.shard {
            let all = corpus.cases.len();
            corpus.cases = shard.apply(corpus.cases)?;
            corpus.left_out += all - corpus.cases.len();
        }
        if !self.tests.is_empty() {
            corpus.cases =
                engine.map(&corpus.cases, |worker, case| prepare(worker, problem, case))?;
        }
        if self.command.is_empty() {
            engine.builder.sandbox.is_active()?;
        }

        let check = Check {
            engine,
            judge: &Judge::new(problem, self.judging.overrides()),
            corpus: &corpus,
            stops_at: &|_, _| self.fail_fast,
            with_images: self.reports.wants_images(),
        };
        let progress = Progress::start("building");
        let (mut results, stopped_by) = check.run(&solutions, &|event| progress.show(event))?;
        drop(progress);
        if let Some(verdicts) = expected {
            results.expect(&verdicts, true);
        }
        if let Some(baseline) = baseline {
            baseline.compare(&mut results);
        }

        results.passed_over.extend(passed_over);
        let has_errors = log_errors(&results);
        let has_failed = results.solutions.iter().any(SolutionResult::is_failed);
        let commands = self.judging.commands(&self.target, self.corpus_flags());
        self.reports.write(&Report { results, commands })?;
        match stopped_by {
            Some(error) => Err(error),
            None if has_errors => Ok(Exit::CannotJudge),
            None => Ok(Exit::failed_if(has_failed)),
        }
    }

    /// The chosen cases. Stored ones that are plainly not the default problem's replace it.
    fn corpus(&self, context: &mut Context) -> Result<Corpus> {
        if self.tests.is_empty() {
            return context.planned_cases(self.seed, &self.filter);
        }
        let all = Corpus::open_all(&self.tests)?;
        // A flag may have set it, which holds for whichever problem stands in.
        let grader = context.problem.grader.clone();
        if self.as_is && context.is_default {
            context.problem = Problem { grader, ..load::without_rules() };
        } else if self.as_is {
            (context.problem.format, context.problem.validators) = (None, Vec::new());
        } else if context.is_default
            && let Some(problem) = load::for_foreign_cases(&context.problem, &all.cases)
        {
            context.problem = Problem { grader, ..problem };
        }
        context.stored_cases(all, &self.filter)
    }

    fn corpus_flags(&self) -> Vec<OsString> {
        let seed =
            (self.seed != DEFAULT_SEED).then(|| ["--seed".into(), self.seed.to_string().into()]);
        self.tests
            .iter()
            .map(|folder| ["--tests".into(), folder.into()])
            .chain(seed)
            .flatten()
            .chain(self.as_is.then(|| "--as-is".into()))
            .collect()
    }
}

/// Prepares a stored case, where any flaw in it is the user's mistake.
fn prepare(worker: &mut Worker, problem: &Problem, case: &Case) -> Result<Case> {
    if let Some(damage) = case.damage() {
        return Err(usage!(
            "{damage}; `hardcase generate` restores a missing case, and --skip leaves it out"
        ));
    }
    corpus::prepare(worker, problem, case).map_err(|error| match error.downcast::<Invalid>() {
        Ok(invalid) => usage!(
            "{}\nit is not an input of {}; name another problem with --problem, or judge the cases \
             as they are with --as-is",
            invalid.in_file(&escape::path(&case.input)),
            problem.name
        ),
        Err(other) => other,
    })
}
