mod known;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;

use self::known::{Judged, judge_known};
use super::console;
use super::contest::Contest;
use super::context::{Context, Task};
use super::exit::{self, Exit};
use super::options::{Jobs, ONE_PROBLEM_FLAGS, ProblemArgs, corpus_flags, program_name};
use super::reports::ReportArgs;
use crate::corpus::{Caching, Case, Corpus, Filter, Manifest, Pipeline, Shard, USUAL_FOLDER};
use crate::error::usage;
use crate::judge::audit::{self, Finding};
use crate::judge::audit::{Audit, Bounds, Grade};
use crate::judge::known_submissions;
use crate::judge::{Results, Solution};
use crate::load::StatementFile;
use crate::problem::{CasePlan, DEFAULT_SEED, Problem};
use crate::report::{Commands, Report, Reports};
use crate::spec::SpecFormat;
use crate::store::cache::Reuse;
use crate::text::units::parse_duration;
use crate::text::{escape, words};
use crate::{remarks, report};

/// A generator that seeds itself from the clock repeats within the same second.
const CLOCK_TICK: Duration = Duration::from_millis(1050);

/// Audit the corpus: hashes, answers, bounds, and the known solutions
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  hardcase verify\n  hardcase verify --tests corpus --solutions submissions\n  hardcase verify --problems contest/ --strict --html audit.html"
)]
pub struct Args {
    /// Audit every problem below this folder
    #[arg(long, value_name = "DIR", conflicts_with_all = ONE_PROBLEM_FLAGS, conflicts_with = "solutions")]
    problems: Option<PathBuf>,
    /// Audit only part K of N of those problems
    #[arg(long, value_name = "K/N", requires = "problems")]
    shard: Option<Shard>,
    /// Audit this folder of cases [default: the problem's corpus]
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// The seed of the problem's corpus
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED, conflicts_with = "tests")]
    seed: u64,
    /// Solutions in folders named accepted, wrong_answer, ... [default: the problem's own]
    #[arg(long, value_name = "DIR")]
    solutions: Option<PathBuf>,
    /// Fail on any warning too
    #[arg(long)]
    strict: bool,
    /// Audit as if this were the time limit, such as 2s [default: the problem's]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,
    /// Repeat no known solution's run in which nothing has changed, unless it came near a limit
    #[arg(long)]
    reuse: bool,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    reports: ReportArgs,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    target: ProblemArgs,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        exit::catch_signals()?;
        if self.reports.takes_stdout() {
            console::divert();
        }
        let mut by_problem = Vec::new();
        // An earlier run's report must not pass for this one's, so an error is reported too.
        let mut audit = |name: String, context: Result<Context>| match context
            .and_then(|mut one| self.audit(&mut one))
        {
            Ok((report, exit)) => {
                by_problem.push(report);
                Ok(exit)
            }
            Err(error) => {
                remarks::take_warnings();
                by_problem.push(unaudited(name, &error));
                Err(error)
            }
        };
        let (title, outcome) = match &self.problems {
            Some(folder) => {
                let mut contest = Contest::open(folder, &self.target, self.jobs.count())?;
                self.reports.check_paths(std::iter::empty())?;
                if let Some(shard) = self.shard {
                    contest.archive.problems =
                        shard.apply(contest.archive.problems, "problem", |_| 0)?;
                }
                let words = ["passed", "could not be audited"];
                (
                    escape::path(folder),
                    contest.for_each(words, |path, context| {
                        audit(contest.archive.name_of(path), context)
                    }),
                )
            }
            None => {
                let task = Task {
                    action: "Auditing",
                    solutions: self.solutions.as_slice(),
                    tests: self.tests.as_slice(),
                    ..Task::default()
                };
                let context = Context::open(&self.target, self.jobs.count(), task)?;
                self.reports.check_paths(std::iter::empty())?;
                (context.problem.name.clone(), audit(context.problem.name.clone(), Ok(context)))
            }
        };
        let reports = Reports {
            title,
            by_problem,
            is_of_many: self.problems.is_some(),
            remarks: remarks::so_far(),
        };
        let written = self.reports.write_files(&reports);
        outcome.and_then(|exit| written.map(|()| exit))
    }

    fn audit(&self, context: &mut Context) -> Result<(Report, Exit)> {
        context.settle_time_limit(self.time_limit)?;
        context.problem.state_limits(self.time_limit, None);
        context.flags.extend(
            self.time_limit
                .map(|time| format!("--time-limit={}", humantime::format_duration(time)).into()),
        );
        let mut findings = Vec::new();
        if context.problem.is_package {
            findings = audit::package::usable_validators(&context.engine, &mut context.problem)?;
        }
        let context = &*context;
        let Context { problem, engine, .. } = context;
        let known = known_submissions(&engine.builder, problem, self.solutions.as_deref())?;
        if let Some(folder) = self.solutions.as_ref().filter(|_| known.solutions.is_empty()) {
            return Err(usage!("found no solutions in {}", escape::path(folder)));
        }
        if !problem.is_package
            && !problem.can_validate()
            && problem.reference.is_none()
            && known.solutions.is_empty()
        {
            return Err(usage!(
                "there is nothing to audit these cases with; give --problem, or a --reference, --spec, --validator or --solutions"
            ));
        }
        let mut corpus = match &self.tests {
            Some(folder) => context
                .stored_cases(context.open_tests(std::slice::from_ref(folder))?, &self.filter)?,
            None => context.planned_cases(self.seed, &self.filter)?,
        };
        let (made, reference_fault) = (Instant::now(), corpus.reference_fault.take());
        // Nothing made a package's own files, so there is nothing to compare them with.
        let is_generated =
            self.tests.is_some() || !corpus.cases.iter().all(|case| case.is_official);

        findings.extend(is_generated.then(|| audit::hashes(&mut corpus.cases)));
        findings.extend(audit::package::published_hashes(problem, &corpus.cases));
        let manifest = self.tests.as_deref().map(Manifest::read_if_ours).transpose()?.flatten();
        let edition = manifest.as_ref().and_then(|manifest| manifest.generator_edition);
        let is_other_edition =
            edition.zip(problem.generator_edition).is_some_and(|(its, ours)| its != ours);
        findings.extend(match (&self.tests, &manifest) {
            (None, _) => self.written_copy(problem, &corpus.cases),
            (_, Some(manifest)) if !is_other_edition => Some(completeness(context, manifest)?),
            _ => None,
        });
        findings.extend(audit::answers(engine, problem, &mut corpus.cases, &known.solutions)?);
        let mut bounds = Bounds::new();
        findings.push(audit::bounds(engine, problem, &corpus, &mut bounds)?);
        findings
            .extend(corpus.shortfall.take().map(|why| Finding::new("cases are missing", [why])));
        let fault = reference_fault.as_ref().map(|error| [format!("{error:#}")]);
        findings
            .extend(fault.map(|fault| Finding::new("the reference fails on a valid input", fault)));
        findings.extend(audit::tools::validators(engine, problem, &corpus.cases)?);
        findings.extend(statement(context, &corpus.cases)?);
        findings.extend(audit::tools::grader(engine, problem, &corpus.cases)?);
        findings.extend(audit::package::examples(engine, problem)?);
        let pipeline = Pipeline::new(problem, corpus.seed.unwrap_or(self.seed), Caching::Programs);
        findings.push(audit::tools::variety(engine, &pipeline, &corpus.cases)?);
        let are_vetted = problem.submissions.are_vetted && self.solutions.is_none();
        let reference = Solution::unlisted_reference(problem, &known.solutions)
            .filter(|_| problem.judges_outputs() && reference_fault.is_none());
        if let Some(reference) = reference.filter(|_| !corpus.cases.is_empty()) {
            let troubles = context.troubles_of(&[reference], &corpus)?;
            findings.push(
                Finding::warning("the reference meets the limits", troubles)
                    .or_else("the reference would not be accepted"),
            );
        }
        let reuse = if self.reuse { Reuse::Allowed } else { Reuse::Never };
        let Judged { findings: verdicts, mut results } =
            judge_known(context, known, &corpus, are_vetted, reuse)?;
        if is_other_edition {
            findings.push(Finding::skipped(
                audit::REPEATS,
                "another edition of the generator made these cases",
            ));
        } else if is_generated {
            if problem.cases.iter().any(|plan| plan.generator().is_some()) {
                std::thread::sleep(CLOCK_TICK.saturating_sub(made.elapsed()));
            }
            findings.push(audit::repeatability(engine, problem, &corpus.cases, corpus.seed)?);
        }
        findings.extend(verdicts);

        let others = remarks::take_warnings();
        findings.iter().flat_map(|finding| &finding.warnings).for_each(|text| log::warn!("{text}"));
        remarks::take_warnings();
        findings.extend(
            (!others.is_empty()).then(|| Finding::warning("there were other warnings", others)),
        );
        for finding in findings.iter_mut().filter(|_| self.strict) {
            finding.faults.append(&mut finding.warnings);
        }
        let left_out = match corpus.left_out {
            0 => String::new(),
            number => format!(", with {} left out", words::count(number, "case")),
        };
        console::print_line(&format!("{}{left_out}:", escape::inert(&problem.name)))?;
        console::print(&findings.iter().map(report::audit::finding).collect::<String>())?;
        let audit = Audit { findings, bounds };
        results.stopped_by = results
            .stopped_by
            .or(reference_fault.map(|_| "the reference fails on a valid input".into()));
        let exit = match audit.grade() {
            _ if results.stopped_by.is_some()
                || results.solutions.iter().any(|one| one.error().is_some()) =>
            {
                Exit::CannotJudge
            }
            grade => Exit::failed_if(grade == Grade::Fail),
        };
        let commands = Commands {
            program: program_name(),
            judging: context.flags.clone(),
            corpus: corpus_flags(self.tests.as_slice(), self.seed),
        };
        Ok((Report { results, commands, audit: Some(audit) }, exit))
    }

    /// Checks the corpus that `generate` left in the current folder, since a user would take a
    /// passed audit to cover it.
    fn written_copy(&self, problem: &Problem, audited: &[Case]) -> Option<Finding> {
        let folder = Path::new(USUAL_FOLDER);
        Manifest::read_if_ours(folder).ok()?.filter(|one| one.problem == problem.name)?;
        let claim = format!("the files in {USUAL_FOLDER}/ match their manifest");
        let mut written = match Corpus::open(folder) {
            Ok(corpus) => self.filter.apply(corpus.cases, |case| &case.name).unwrap_or_default(),
            Err(error) => {
                return Some(Finding::new(
                    format!("{USUAL_FOLDER}/ cannot be opened"),
                    [error.to_string()],
                ));
            }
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

fn unaudited(name: String, error: &anyhow::Error) -> Report {
    let audit = Audit {
        findings: vec![Finding::new("it cannot be audited", [format!("{error:#}")])],
        ..Audit::default()
    };
    let results =
        Results { stopped_by: Some(format!("{error:#}")), ..Results::unjudged(name, &[]) };
    let commands = Commands { program: program_name(), judging: Vec::new(), corpus: Vec::new() };
    Report { results, commands, audit: Some(audit) }
}

fn completeness(context: &Context, manifest: &Manifest) -> Result<Finding> {
    let plans = &context.problem.cases;
    // Which derived cases are kept is known only once they are made.
    let made = (context.problem.selection.is_some() || plans.iter().any(CasePlan::is_derived))
        .then(|| context.planned_cases(manifest.seed, &Filter::default()));
    Ok(match made.transpose()? {
        Some(made) => audit::completeness(made.cases.iter().map(|case| &*case.name), manifest),
        None => audit::completeness(plans.iter().map(|plan| &*plan.name), manifest),
    })
}

/// Holds the statement against the spec or the validators, where there are both.
fn statement(Context { problem, engine, .. }: &Context, cases: &[Case]) -> Result<Option<Finding>> {
    let Some(path) = problem
        .statement_file
        .as_ref()
        .filter(|_| problem.can_validate() && problem.inferred_spec.is_none())
    else {
        return Ok(None);
    };
    let samples = cases
        .iter()
        .filter(|case| problem.is_sample(&case.name))
        .map(|case| (case.input.clone(), None));
    let inferred = StatementFile::read(path)
        .and_then(|mut file| file.add_samples(samples).map(|()| file.infer()));
    match inferred.ok().and_then(|inferred| SpecFormat::try_parse(&inferred.text).ok()) {
        Some(spec) => audit::statement::compare(engine, problem, &spec).map(Some),
        None => Ok(Some(Finding::skipped(
            audit::statement::AGREES,
            "`hardcase infer` cannot read it in full",
        ))),
    }
}
