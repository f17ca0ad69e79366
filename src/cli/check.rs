use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;

use super::Exit;
use super::options::{Jobs, Judging, Setting};
use super::reports::Reports;
use super::session::Session;
use crate::base::error::usage;
use crate::base::{console, escape, interrupt, parallel, words};
use crate::corpus::{Case, Corpus, Filter, Shard};
use crate::judge::baseline::Baseline;
use crate::judge::check::Check;
use crate::judge::{Judge, Results, SolutionResult, expected_verdicts};
use crate::problem::{DEFAULT_SEED, Problem};
use crate::report::Report;
use crate::report::progress::Progress;
use crate::run::Runner;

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
    reports: Reports,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    setting: Setting,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        if self.expect && self.shard.is_some() {
            return Err(usage!(
                "--expect needs every case, since a wrong solution may pass a whole shard"
            ));
        }

        interrupt::catch()?;
        self.setting.open(&self.tests, |session| self.check(session))
    }

    fn check(&self, session: Session) -> Result<Exit> {
        let solutions = self.judging.solutions(session, &self.solutions, &self.command)?;
        self.reports
            .check_paths(self.solutions.iter().chain(&self.baseline), &session.builder.languages)?;
        let expected = self.expect.then(|| expected_verdicts(&solutions)).transpose()?;
        let baseline = self.baseline.as_deref().map(Baseline::read).transpose()?;

        let runners = &mut self.jobs.runners();
        let corpus = session.corpus(&self.tests, self.seed, &self.filter, runners)?;
        if let Some(baseline) = &baseline {
            baseline.check_fits(&solutions, &corpus)?;
            let missing = baseline.missing_from(&solutions);
            if !missing.is_empty() {
                console::note(&format!("only in the baseline: {}", words::list(&missing, 5)));
            }
        }
        let cases = match self.shard {
            Some(shard) => shard.apply(corpus.cases)?,
            None => corpus.cases,
        };
        if !self.tests.is_empty() {
            check_cases(session.problem, &cases, &self.tests, runners)?;
        }

        // Asked now, so that a warning does not cross the progress bar.
        if self.command.is_empty() {
            session.builder.sandbox.is_active()?;
        }
        let judge =
            &Judge::new(session.problem, session.builder, self.judging.overrides(), runners.len());
        let check = Check { judge, cases: &cases, fail_fast: self.fail_fast };
        let mut results = {
            let progress = Progress::start("building");
            check.run(runners, &solutions, &|event| progress.show(event))?
        };
        expected.into_iter().for_each(|verdicts| results.expect(verdicts));
        baseline.into_iter().for_each(|baseline| baseline.compare(&mut results));

        let commands = &self.judging.commands(&self.setting, self.corpus_flags());
        let report =
            Report { problem: session.problem, results: &results, seed: corpus.seed, commands };
        let has_errors = report_errors(&results);
        self.reports.write(&report)?;
        match results.stopped_by {
            Some(error) => Err(error),
            None if has_errors => Ok(Exit::CannotJudge),
            None => Ok(Exit::failed_if(results.solutions.iter().any(SolutionResult::is_failed))),
        }
    }

    fn corpus_flags(&self) -> Vec<OsString> {
        let seed =
            (self.seed != DEFAULT_SEED).then(|| ["--seed".into(), self.seed.to_string().into()]);
        self.tests
            .iter()
            .map(|folder| ["--tests".into(), folder.into()])
            .chain(seed)
            .flatten()
            .collect()
    }
}

/// Says why solutions went unjudged, once for each reason. Returns whether any did.
pub fn report_errors(results: &Results) -> bool {
    let mut reasons: Vec<(&str, Vec<String>)> = Vec::new();
    for result in &results.solutions {
        let Some(error) = result.error() else { continue };
        match reasons.iter_mut().find(|(reason, _)| *reason == error) {
            Some((_, names)) => names.push(result.solution.name()),
            None => reasons.push((error, vec![result.solution.name()])),
        }
    }
    for (reason, names) in &reasons {
        console::error(&format!("cannot judge {}: {reason}", words::list(names, 3)));
    }
    !reasons.is_empty()
}

/// A damaged or invalid case would get a right solution blamed. `cases` are some of those in `folders`.
fn check_cases(
    problem: &dyn Problem,
    cases: &[Case],
    folders: &[PathBuf],
    runners: &mut [Runner],
) -> Result<()> {
    let objections = parallel::map(runners, cases, |runner, case| match case.damage() {
        Some(damage) => Err(usage!(
            "{damage}; `hardcase generate` restores a missing case, and --skip leaves it out"
        )),
        None if case.entry.is_some() => Ok(None),
        None => Ok(problem
            .vet(runner, &case.read_input()?)?
            .err()
            .map(|why| why.in_file(&escape::path(&case.input)))),
    })?;
    let Some(first) = objections.into_iter().flatten().next() else { return Ok(()) };
    // The built-in problem is only a default, so these may be the cases of some other.
    let Some(structure) = problem.structure() else { return Err(usage!("{first}")) };
    let is_meant_for_it =
        |case: &Case| case.read_input().is_ok_and(|input| structure.recognises(&input));
    if Corpus::open_all(folders)?.cases.iter().any(is_meant_for_it) {
        return Err(usage!("{first}"));
    }
    let name = problem.name();
    console::note(&format!(
        "judging these cases as they are, though none is an input of {name} ({first})"
    ));
    Ok(())
}
