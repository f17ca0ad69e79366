use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::console;
use super::context::Context;
use super::dispute;
use super::exit::{self, Exit};
use super::options::{Jobs, ProblemArgs};
use super::progress::Progress;
use super::reports::log_errors;
use crate::build::{Includes, MissingTool, Source};
use crate::corpus::{Caching, Case, Corpus, Filter, Manifest, Pipeline, USUAL_FOLDER};
use crate::error::usage;
use crate::judge::audit::{self, Finding};
use crate::judge::check::Check;
use crate::judge::{
    Discovered, Judge, Overrides, Solution, audit_tools, expectations, known_submissions,
};
use crate::problem::{CasePlan, DEFAULT_SEED, Expectation, Problem, Verdict};
use crate::report;
use crate::text::{escape, words};

/// A generator that seeds itself from the clock repeats within the same second.
const CLOCK_TICK: Duration = Duration::from_millis(1050);
const AS_DECLARED: &str = "the known solutions get their declared verdicts";

/// Audit the corpus: hashes, answers, bounds, and the known solutions
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  hardcase verify\n  hardcase verify --tests corpus --solutions submissions"
)]
pub struct Args {
    /// Audit this folder of cases [default: the problem's corpus]
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// The seed of the problem's corpus
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED, conflicts_with = "tests")]
    seed: u64,
    /// Solutions in folders named accepted, wrong_answer, ... [default: the problem's own]
    #[arg(long, value_name = "DIR")]
    solutions: Option<PathBuf>,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    target: ProblemArgs,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        exit::catch_signals()?;
        let context = &Context::open(&self.target, self.jobs.count(), self.tests.as_slice())?;
        let Context { problem, engine, .. } = context;
        let known = known_submissions(&engine.builder, problem, self.solutions.as_deref())?;
        if let Some(folder) = self.solutions.as_ref().filter(|_| known.solutions.is_empty()) {
            return Err(usage!("found no solutions in {}", escape::path(folder)));
        }
        let mut corpus = match &self.tests {
            Some(folder) => context.stored_cases(Corpus::open(folder)?, &self.filter)?,
            None => context.planned_cases(self.seed, &self.filter)?,
        };
        let made = Instant::now();

        let mut findings = vec![audit::hashes(&mut corpus.cases)];
        let manifest = self.tests.as_deref().map(Manifest::read_if_ours).transpose()?.flatten();
        let edition = manifest.as_ref().and_then(|manifest| manifest.generator_edition);
        let is_other_edition =
            edition.zip(problem.generator_edition).is_some_and(|(its, ours)| its != ours);
        findings.extend(match (&self.tests, &manifest) {
            (None, _) => self.written_copy(problem, &corpus.cases),
            (_, Some(manifest)) if !is_other_edition => Some(completeness(context, manifest)?),
            _ => None,
        });
        findings.extend(audit::answers(engine, problem, &mut corpus.cases)?);
        findings.push(audit::bounds(engine, problem, &corpus.cases)?);
        findings.extend(audit_tools::validators(engine, problem, &corpus.cases)?);
        findings.extend(audit_tools::grader(engine, problem, &corpus.cases)?);
        let pipeline = Pipeline::new(problem, corpus.seed.unwrap_or(self.seed), Caching::Programs);
        findings.push(audit_tools::variety(engine, &pipeline, &corpus.cases)?);
        let are_vetted = problem.submissions.are_vetted && self.solutions.is_none();
        let (verdicts, has_errors) =
            judge_known(context, &self.target, known, &corpus, are_vetted)?;
        std::thread::sleep(CLOCK_TICK.saturating_sub(made.elapsed()));
        findings.push(if is_other_edition {
            Finding::skipped(audit::REPEATS, "another edition of the generator made these cases")
        } else {
            audit::repeatability(engine, problem, &corpus.cases, corpus.seed)?
        });
        findings.extend(verdicts);

        findings.iter().flat_map(|finding| &finding.warnings).for_each(|text| log::warn!("{text}"));
        let left_out = match corpus.left_out {
            0 => String::new(),
            number => format!(", with {} left out", words::count(number, "case")),
        };
        console::print_line(&format!("{}{left_out}:", escape::inert(&problem.name)))?;
        console::print(&findings.iter().map(report::audit::finding).collect::<String>())?;
        Ok(match findings.iter().any(|finding| !finding.faults.is_empty()) {
            _ if has_errors => Exit::CannotJudge,
            has_faults => Exit::failed_if(has_faults),
        })
    }

    /// Checks the corpus that `generate` left in the current folder, since a user would take a
    /// passed audit to cover it.
    fn written_copy(&self, problem: &Problem, audited: &[Case]) -> Option<Finding> {
        let folder = Path::new(USUAL_FOLDER);
        Manifest::read_if_ours(folder).ok()?.filter(|one| one.problem == problem.name)?;
        let claim = format!("the files in {USUAL_FOLDER}/ match their manifest");
        let mut written = match Corpus::open(folder) {
            Ok(corpus) => self.filter.apply(corpus.cases, |case| &case.name).unwrap_or_default(),
            Err(error) => return Some(Finding::new(claim, [error.to_string()])),
        };
        written.retain(|case| case.listed.is_some());
        if written.iter().map(|case| &case.listed).ne(audited.iter().map(|case| &case.listed)) {
            log::warn!(
                "{USUAL_FOLDER}/ holds other cases than those audited; `hardcase generate` updates \
                 it, and --tests {USUAL_FOLDER} audits it as it is"
            );
        }
        Some(Finding { claim, ..audit::hashes(&mut written) })
    }
}

fn completeness(context: &Context, manifest: &Manifest) -> Result<Finding> {
    let plans = &context.problem.cases;
    // Which derived cases are kept is known only once they are made.
    let made = plans
        .iter()
        .any(CasePlan::is_derived)
        .then(|| context.planned_cases(manifest.seed, &Filter::default()));
    let made = made.transpose()?;
    let names = match &made {
        Some(made) => made.cases.iter().map(|case| &*case.name).collect(),
        None => plans.iter().map(|plan| &*plan.name).collect(),
    };
    Ok(audit::completeness(&names, manifest))
}

/// Prints the table of solutions. Also returns whether any could not be judged.
fn judge_known(
    context: &Context,
    target: &ProblemArgs,
    known: Discovered,
    corpus: &Corpus,
    are_vetted: bool,
) -> Result<(Vec<Finding>, bool)> {
    let Context { problem, engine, .. } = context;
    let Discovered { mut solutions, passed_over } = known;
    let not_run = passed_over.len() + leave_out_spare_languages(context, &mut solutions);
    if solutions.is_empty() || corpus.cases.is_empty() {
        let why = "there are no solutions, or no sound cases";
        return Ok((vec![Finding::skipped(AS_DECLARED, why)], false));
    }
    let expected = expectations(&solutions)?;
    engine.builder.sandbox.is_active()?;
    let judge = &Judge::new(problem, Overrides::default());
    let progress = Progress::start("building");
    let stops_at = &|index: usize, verdict| are_vetted || expected[index].is_settled_by(verdict);
    let check = Check { engine, judge, corpus, stops_at, with_images: false };
    let (mut results, stopped_by) = check.run(&solutions, &|event| progress.show(event))?;
    drop(progress);
    results.expect(&expected, false);
    console::print(&report::audit::exposures(&results))?;
    let has_errors = log_errors(&results);
    if stopped_by.is_none() && !are_vetted {
        dispute::show_first(context, target, judge, &results)?;
    }

    let wrong = expected.iter().filter(|one| one.verdict() != Some(Verdict::Accepted)).count();
    let rest = if not_run > 0 { format!(", and {not_run} more not run") } else { String::new() };
    let claim = format!("{AS_DECLARED}: {} right, {wrong} wrong{rest}", expected.len() - wrong);
    let time_limit = engine.builder.scale(problem.limits.time);
    let warnings = if are_vetted {
        Vec::new()
    } else {
        audit::reliance_on_allowances(problem, &results, time_limit)
    };
    let mut findings =
        vec![Finding { warnings, ..Finding::new(claim, audit::surprises(&results)) }];
    if wrong == 0 {
        findings.push(Finding::skipped("the cases reject wrong solutions", "none is known"));
    }
    stopped_by.map_or(Ok((findings, has_errors)), Err)
}

/// Leaves out the accepted solutions whose language is not installed. Unlike wrong ones, they say
/// nothing of the corpus's strength. Returns how many there were.
fn leave_out_spare_languages(context: &Context, solutions: &mut Vec<Solution>) -> usize {
    let builder = &context.engine.builder;
    let lacks_toolchain = |solution: &Solution| {
        let path = solution.path().filter(|path| {
            Expectation::declared_for(path).and_then(|one| one.verdict()) == Some(Verdict::Accepted)
        })?;
        let language =
            Source::read(path, &builder.languages, None, Includes::NONE).ok()?.language?;
        builder.programs(&language).err().filter(anyhow::Error::is::<MissingTool>)
    };
    let spare: Vec<_> = solutions.extract_if(.., |one| lacks_toolchain(one).is_some()).collect();
    if !spare.is_empty() {
        let names: Vec<_> = spare.iter().map(Solution::name).collect();
        log::warn!(
            "not run, for lack of a toolchain: {}; see `hardcase doctor`",
            words::list(&names, 9)
        );
    }
    spare.len()
}
