mod many;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Error, Result};

use super::console;
use super::context::{Context, Task};
use super::exit::{self, Exit};
use super::options;
use super::options::{Jobs, JudgingArgs, ONE_PROBLEM_FLAGS, ProblemArgs};
use super::progress;
use super::reports::{ReportArgs, log_errors};
use crate::corpus::{self, Case, Corpus, Filter, Shard};
use crate::engine::Worker;
use crate::error::{UsageError, usage};
use crate::format::Invalid;
use crate::judge::baseline::Baseline;
use crate::judge::check::Check;
use crate::judge::{Judge, Results, Solution, expectations};
use crate::load::Job;
use crate::problem::{DEFAULT_SEED, Problem};
use crate::remarks;
use crate::report::{Report, Reports};
use crate::store::cache::Reuse;
use crate::text::{escape, words};

/// Judge solutions on the corpus, and show where they fail
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hardcase check Main.java
  hardcase check solutions/ --skip max --html report.html
  hardcase check a.cpp --problem contest/hello.zip
  hardcase check solutions/ --problems archive/
  hardcase check --tests my-cases -- ruby solve.rb")]
pub struct Args {
    /// Source files, executables, or folders of them
    #[arg(value_name = "SOLUTION", required_unless_present_any = ["command", "problems"])]
    solutions: Vec<PathBuf>,
    /// A command line to judge instead; it runs unconfined
    #[arg(last = true, conflicts_with_all = ["solutions", "language", "expect"])]
    command: Vec<OsString>,
    /// Judge each solution on its problem below this folder; with none, each problem's own submissions
    #[arg(long, value_name = "DIR", conflicts_with_all = ONE_PROBLEM_FLAGS, conflicts_with = "command", help_heading = "Many solutions, and CI")]
    problems: Option<PathBuf>,
    /// A folder or zip of inputs and answers, such as 1.in and 1.out (repeatable) [default: the problem's corpus]
    #[arg(long, value_name = "DIR")]
    tests: Vec<PathBuf>,
    /// Judge the cases of --tests without checking that they are valid for the problem
    #[arg(long, requires = "tests", help_heading = "Choosing cases")]
    as_is: bool,
    /// The seed of the problem's corpus
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED, conflicts_with = "tests", help_heading = "Choosing cases")]
    seed: u64,
    #[command(flatten)]
    filter: Filter,
    /// Judge only part K of N of the cases, or of the problems
    #[arg(long, value_name = "K/N", help_heading = "Many solutions, and CI")]
    shard: Option<Shard>,
    /// Stop each solution at its first failing case
    #[arg(long)]
    fail_fast: bool,
    /// On a scored problem, go on with a group after its first failure
    #[arg(long, conflicts_with = "fail_fast", help_heading = "Choosing cases")]
    every_case: bool,
    /// Repeat no run whose solution, case, limits and toolchain are unchanged, unless it came near a limit
    #[arg(long, conflicts_with = "command", help_heading = "Many solutions, and CI")]
    reuse: bool,
    /// Expect of each solution the verdict that its folder names: accepted, wrong_answer, ...
    #[arg(long, help_heading = "Many solutions, and CI")]
    expect: bool,
    /// Fail only on what got worse since this JSON report
    #[arg(long, value_name = "REPORT", conflicts_with_all = ["expect", "fail_fast"], help_heading = "Many solutions, and CI")]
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
        if self.reports.takes_stdout() {
            console::divert();
        }
        if let Some(folder) = &self.problems {
            return self.run_on_many(folder);
        }
        if self.expect && self.shard.is_some() {
            return Err(usage!(
                "--expect needs every case, since a wrong solution may pass a whole shard"
            ));
        }

        exit::catch_signals()?;
        let task = Task {
            action: "Judging on",

            job: Job::Judging,
            solutions: &self.solutions,
            tests: &self.tests,
            is_as_is: self.as_is,
            ..Task::default()
        };
        let mut context = Context::open(&self.target, self.jobs.count(), task)?;
        let solutions = context.solutions(&self.judging, &self.solutions, &self.command)?;
        let baseline = self.prepare_reports(&solutions)?;
        match self.judge(&mut context, &solutions, self.expect, baseline.as_ref()) {
            Ok((report, stopped_by)) => {
                self.conclude(&Reports::of_one(report, remarks::so_far()), stopped_by)
            }
            Err(error) if error.is::<UsageError>() => Err(error),
            // An earlier run's report must not pass for this one's.
            Err(error) => {
                let mut results = Results::unjudged(context.problem.name, &solutions);
                results.stopped_by = Some(format!("{error:#}"));
                if let Err(why) = self
                    .reports
                    .write_files(&Reports::of_one(self.bare_report(results), remarks::so_far()))
                {
                    log::error!("{why:#}");
                }
                Err(error)
            }
        }
    }

    /// For results with no failure to repeat.
    fn bare_report(&self, results: Results) -> Report {
        Report { results, commands: self.judging.commands(&[], Vec::new()), audit: None }
    }

    /// Checks where the reports will go, and reads the baseline.
    fn prepare_reports(&self, solutions: &[Solution]) -> Result<Option<Baseline>> {
        self.reports.check_paths(self.solutions.iter().chain(&self.baseline))?;
        let baseline = self.baseline.as_deref().map(Baseline::read).transpose()?;
        if let Some(baseline) = baseline.as_ref().filter(|_| !solutions.is_empty()) {
            baseline.check_fits(solutions)?;
            let missing = baseline.missing_from(solutions);
            if !missing.is_empty() {
                log::info!("only in the baseline: {}", words::list(&missing, 5));
            }
        }
        Ok(baseline)
    }

    /// Also returns the error that ended the run early, if one did.
    fn judge(
        &self,
        context: &mut Context,
        solutions: &[Solution],
        expects: bool,
        baseline: Option<&Baseline>,
    ) -> Result<(Report, Option<Error>)> {
        let expected = expects.then(|| expectations(&context.problem, solutions)).transpose()?;
        let mut corpus = self.corpus(context)?;
        let (is_weak, flaw) = (corpus.reference_fault.is_none(), corpus.take_flaw());
        if let Some(baseline) = baseline {
            baseline.check_cases(solutions, &corpus)?;
        }
        context.settle_time_limit(self.judging.time_limit)?;
        let Context { problem, engine, flags, .. } = &*context;
        if let Some(shard) = self.shard.filter(|_| self.problems.is_none()) {
            let all = corpus.cases.len();
            corpus.cases = shard.apply(corpus.cases, "case", |case| case.input_bytes)?;
            corpus.left_out += all - corpus.cases.len();
        }
        if !self.tests.is_empty() {
            corpus.cases =
                engine.map(&corpus.cases, |worker, case| prepare(worker, problem, case))?;
        }
        let is_compared = baseline.is_some() || self.reports.wants_json();
        let digests = engine
            .map(if is_compared { &corpus.cases } else { &[][..] }, |_, case| case.digest())?;

        let has_clauses = |one: &Solution| {
            one.path().is_some_and(|path| !problem.submissions.clauses_of(path).is_empty())
        };
        let check = Check {
            engine,
            judge: &Judge::new(problem, self.judging.overrides(&self.target)),
            corpus: &corpus,
            stops_at: &|index, _| self.fail_fast && !(expects && has_clauses(&solutions[index])),
            settles: &|_, _| true,
            every_case: self.every_case,
            timed: context.timed.as_ref(),
            reuse: Some(if self.reuse { Reuse::Allowed } else { Reuse::Never }),
            with_images: self.reports.wants_images(),
        };
        let (mut results, stopped_by) = progress::run(&check, solutions)?;
        if let Some(verdicts) = expected {
            results.expect(&problem.submissions, &verdicts, true);
        }
        results.digests = digests;
        if let Some(baseline) = baseline {
            baseline.compare(&mut results);
        }
        // A failure on a corpus that is only weak is still the whole verdict.
        let flaw =
            flaw.filter(|_| !is_weak || !results.solutions.iter().all(|one| one.is_failed()));
        results.stopped_by = results.stopped_by.or(flaw.as_ref().map(|flaw| format!("{flaw:#}")));
        let commands = self.judging.commands(flags, self.corpus_flags());
        Ok((Report { results, commands, audit: None }, stopped_by.or(flaw)))
    }

    fn conclude(&self, reports: &Reports, stopped_by: Option<Error>) -> Result<Exit> {
        let has_errors = reports.results().filter(|results| log_errors(results)).count() > 0;
        self.reports.write(reports)?;
        match stopped_by.or(reports.stopped_by().map(Error::msg)) {
            Some(error) => Err(error),
            None if has_errors => Ok(Exit::CannotJudge),
            None => Ok(Exit::failed_if(reports.solutions().any(|(_, result)| result.is_failed()))),
        }
    }

    fn corpus(&self, context: &mut Context) -> Result<Corpus> {
        if self.tests.is_empty() {
            return context.planned_cases(self.seed, &self.filter);
        }
        let all = context.open_tests(&self.tests)?;
        if self.as_is {
            (context.problem.format, context.problem.spec) = (None, None);
            context.problem.change_validators(Vec::clear);
        }
        context.stored_cases(all, &self.filter)
    }

    fn corpus_flags(&self) -> Vec<OsString> {
        let mut flags = options::corpus_flags(&self.tests, self.seed);
        flags.extend(self.as_is.then(|| "--as-is".into()));
        flags
    }
}

/// Prepares a stored case, where any flaw in it is the user's mistake.
pub(super) fn prepare(worker: &mut Worker, problem: &Problem, case: &Case) -> Result<Case> {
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
