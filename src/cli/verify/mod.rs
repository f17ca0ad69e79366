mod known;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;

use self::known::{Judged, judge_known};
use super::context::{self, Context, Task};
use super::exit::{self, Exit};
use super::options::{Jobs, ONE_PROBLEM_FLAGS, ProblemArgs, corpus_flags, program_name};
use super::{console, reports};
use crate::corpus::{Caching, Case, Corpus, Filter, Manifest, Pipeline, Shard, USUAL_FOLDER};
use crate::error::usage;
use crate::judge::audit::{self, Finding};
use crate::judge::audit_statement;
use crate::judge::{audit_package, audit_tools, known_submissions};
use crate::load::Archive;
use crate::load::StatementFile;
use crate::problem::{CasePlan, DEFAULT_SEED, Problem};
use crate::report::{Commands, Report, Reports};
use crate::spec::SpecFormat;
use crate::store::cache::{Cache, Reuse};
use crate::store::output;
use crate::text::style::{BOLD, paint};
use crate::text::{escape, words};
use crate::{interrupt, remarks, report};

/// A generator that seeds itself from the clock repeats within the same second.
const CLOCK_TICK: Duration = Duration::from_millis(1050);

/// Audit the corpus: hashes, answers, bounds, and the known solutions
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  hardcase verify\n  hardcase verify --tests corpus --solutions submissions\n  hardcase verify --problems contest/"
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
    /// Write the known solutions' results as one HTML page, with their times against the limit
    #[arg(long, value_name = "FILE", conflicts_with = "problems")]
    html: Option<PathBuf>,
    /// Repeat no known solution's run in which nothing has changed, unless it came near a limit
    #[arg(long)]
    reuse: bool,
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
        self.html.iter().try_for_each(|path| reports::HTML.check_replaceable(path))?;
        let Some(folder) = &self.problems else {
            let task = Task {
                action: "Auditing",
                solutions: self.solutions.as_slice(),
                tests: self.tests.as_slice(),
                ..Task::default()
            };
            return self.audit(&mut Context::open(&self.target, self.jobs.count(), task)?);
        };
        let cache = Cache::from_environment()?;
        let archive = Archive::open(folder, &cache)?;
        let mut problems = archive.problems.clone();
        if let Some(shard) = self.shard {
            problems = shard.apply(problems, "problem", |_| 0)?;
        }
        let engine = &context::engine(
            &self.target.machine,
            cache,
            self.jobs.count(),
            std::slice::from_ref(folder),
        )?;
        let mut outcomes = Vec::new();
        for path in &problems {
            console::print_line(&format!("== {}", paint(BOLD, archive.name_of(path))))?;
            let audited = Context::among(&self.target, engine, path, Task::default())
                .and_then(|mut one| self.audit(&mut one));
            interrupt::check()?;
            outcomes.push(
                audited.inspect_err(|error| log::error!("{error:#}")).unwrap_or(Exit::CannotJudge),
            );
            console::print_line("")?;
        }
        conclude(&Vec::from_iter(problems.iter().map(|path| archive.name_of(path))), &outcomes)
    }

    fn audit(&self, context: &mut Context) -> Result<Exit> {
        context.settle_time_limit(None)?;
        let mut findings = Vec::new();
        if context.problem.is_package {
            findings = audit_package::usable_validators(&context.engine, &mut context.problem)?;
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
        findings.extend(audit_package::published_hashes(problem, &corpus.cases));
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
        findings.push(audit::bounds(engine, problem, &corpus.cases)?);
        findings.extend(
            corpus.shortfall.take().map(|why| Finding::new("there is no large case", [why])),
        );
        let fault = reference_fault.as_ref().map(|error| [format!("{error:#}")]);
        findings
            .extend(fault.map(|fault| Finding::new("the reference fails on a valid input", fault)));
        findings.extend(audit_tools::validators(engine, problem, &corpus.cases)?);
        findings.extend(statement(context, &corpus.cases)?);
        findings.extend(audit_tools::grader(engine, problem, &corpus.cases)?);
        findings.extend(audit_package::examples(engine, problem)?);
        let pipeline = Pipeline::new(problem, corpus.seed.unwrap_or(self.seed), Caching::Programs);
        findings.push(audit_tools::variety(engine, &pipeline, &corpus.cases)?);
        let are_vetted = problem.submissions.are_vetted && self.solutions.is_none();
        let reuse = if self.reuse { Reuse::Allowed } else { Reuse::Never };
        let Judged { findings: verdicts, has_errors, results } =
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

        findings.iter().flat_map(|finding| &finding.warnings).for_each(|text| log::warn!("{text}"));
        if let Some(path) = &self.html {
            let skipped = findings
                .iter()
                .filter_map(|one| Some(format!("skipped: {} ({})", one.claim, one.skipped?)));
            let failed =
                findings.iter().flat_map(|one| &one.faults).map(|fault| format!("failed: {fault}"));
            skipped.chain(failed).for_each(|text| _ = remarks::keep(escape::inert(&text)));
            let commands = Commands {
                program: program_name(),
                judging: context.flags.clone(),
                corpus: corpus_flags(self.tests.as_slice(), self.seed),
            };
            let reports = Reports::of_one(Report { results, commands }, remarks::so_far());
            output::write_whole(path, |out| report::html::write(&reports, out))?;
        }
        let left_out = match corpus.left_out {
            0 => String::new(),
            number => format!(", with {} left out", words::count(number, "case")),
        };
        console::print_line(&format!("{}{left_out}:", escape::inert(&problem.name)))?;
        console::print(&findings.iter().map(report::audit::finding).collect::<String>())?;
        Ok(match findings.iter().any(|finding| !finding.faults.is_empty()) {
            _ if has_errors || reference_fault.is_some() => Exit::CannotJudge,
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

fn completeness(context: &Context, manifest: &Manifest) -> Result<Finding> {
    let plans = &context.problem.cases;
    // Which derived cases are kept is known only once they are made.
    let made = plans
        .iter()
        .any(CasePlan::is_derived)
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
        Some(spec) => audit_statement::compare(engine, problem, &spec).map(Some),
        None => Ok(Some(Finding::skipped(
            audit_statement::AGREES,
            "`hardcase infer` cannot read it in full",
        ))),
    }
}

/// Sums up the audits of many problems. The worst decides the exit code.
fn conclude(problems: &[String], outcomes: &[Exit]) -> Result<Exit> {
    let mut parts =
        vec![format!("{} passed", outcomes.iter().filter(|&&one| one == Exit::Passed).count())];
    let mut worst = Exit::Passed;
    for (exit, what) in [(Exit::Failed, "failed"), (Exit::CannotJudge, "could not be audited")] {
        let such = problems.iter().zip(outcomes).filter(|(_, one)| **one == exit);
        let names: Vec<_> = such.map(|(name, _)| name).collect();
        if !names.is_empty() {
            console::print_line(&format!("{what}: {}", words::list(&names, 50)))?;
            parts.push(format!("{} {what}", names.len()));
            worst = exit;
        }
    }
    console::print_line(&format!(
        "{}: {}",
        words::count(problems.len(), "problem"),
        parts.join(", ")
    ))?;
    Ok(worst)
}
