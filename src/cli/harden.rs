use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::context::{Context, Task};
use super::exit::{self, Exit};
use super::options::{Jobs, JudgingArgs, ProblemArgs};
use super::progress;
use super::progress::Progress;
use super::{check, console, reports};
use crate::build::Source;
use crate::corpus::{Corpus, Filter};
use crate::engine::Engine;
use crate::error::usage;
use crate::judge::check::Check;
use crate::judge::{Judge, Overrides, Prepared, small_text};
use crate::load::CONFIG_FILE;
use crate::mutate;
use crate::problem::{DEFAULT_SEED, Problem, Verdict};
use crate::report::harden::{Example, NewCase, Shown, Strength};
use crate::search::harden::{Fate, Findings, Harden, Original, Patch, Stage, Subject};
use crate::search::{exhibit, save_case};
use crate::store::{files, output};
use crate::text::units::parse_duration;
use crate::text::{escape, words};

/// A longer example is not put in the JSON report.
const MAX_EXAMPLE_BYTES: u64 = 1 << 14;

/// Measure a test set by the mutants that it rejects, and add cases that close its holes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hardcase harden
  hardcase harden --problem contest/hello --spec hello.spec --against accepted/ --duration 10m")]
pub struct Args {
    /// Also try these submissions, which were accepted and may be wrong (repeatable)
    #[arg(long, value_name = "DIR")]
    against: Vec<PathBuf>,
    /// How many mutants to make
    #[arg(long, value_name = "N", default_value_t = 200)]
    mutants: usize,
    /// Stop after this long, counted from when the accepted solutions have passed the test set
    #[arg(long, value_name = "TIME", default_value = "5m", value_parser = parse_duration)]
    duration: Duration,
    /// The same seed and --mutants give the same mutants
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Where to write the new cases
    #[arg(long, value_name = "DIR", default_value = "hardened")]
    out: PathBuf,
    /// Write every result as JSON; - is standard output
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Measure this folder or zip of cases (repeatable) [default: the problem's corpus]
    #[arg(long, value_name = "DIR")]
    tests: Vec<PathBuf>,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    judging: JudgingArgs,
    #[command(flatten)]
    target: ProblemArgs,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        exit::catch_signals()?;
        output::check_writable(&self.out)?;
        let file = self.json.as_ref().filter(|path| *path != "-");
        file.iter().try_for_each(|path| reports::HARDEN.check_replaceable(path))?;
        if self.json.is_some() && file.is_none() {
            console::divert();
        }
        let task = Task {
            action: "Hardening",

            tests: &self.tests,
            out: Some(&self.out),
            is_stress: true,
            ..Task::default()
        };
        let mut context = Context::open(&self.target, self.jobs.count(), task)?;
        let derived = &Vec::from_iter(context.problem.derived_families().map(Arc::clone));
        check_can_search(&context.problem)?;
        let submissions = match self.against.is_empty() {
            true => Vec::new(),
            false => context.solutions(&self.judging, &self.against, &[])?,
        };
        let corpus = &mut self.corpus(&mut context)?;
        corpus.take_flaw().iter().for_each(|flaw| log::warn!("{flaw:#}"));
        context.settle_time_limit(self.judging.time_limit)?;
        let Context { problem, engine, .. } = &context;
        let overrides = self.judging.overrides(&self.target);
        let careful_judge = &Judge::new(problem, overrides);
        let originals = &if self.mutants > 0 {
            originals(&context, careful_judge, corpus)?
        } else {
            Vec::new()
        };
        let progress = Progress::start("hardening");
        let harden = Harden {
            engine,
            judge: &Judge::new(problem, Overrides { is_hasty: true, ..overrides }),
            careful_judge,
            corpus,
            originals,
            submissions: &submissions,
            derived,
            mutants: self.mutants,
            seed: self.seed,
            started: Instant::now(),
            duration: self.duration,
            progress: &|stage| progress.say(describe(&stage)),
        };
        let Findings { subjects, patches, stopped_by } = harden.run();
        drop(progress);
        if subjects.is_empty() {
            return Err(usage!(
                "there is nothing to measure with; it takes an accepted solution in C, C++, Java, Python or Rust, or --against"
            ));
        }
        let was_tried = |one: &Subject| !matches!(one.fate, Fate::Untried);
        let stopped_by = stopped_by.or_else(|| {
            (!subjects.iter().any(was_tried)).then(|| {
                anyhow!("no program got through the test set in the time; give a longer --duration")
            })
        });
        let strength = Strength {
            problem: problem.name.clone(),
            seed: self.seed,
            case_count: corpus.cases.len(),
            is_complete: stopped_by.is_none()
                && !subjects.iter().any(|one| matches!(one.fate, Fate::Untried | Fate::Unjudged)),
            examples: subjects.iter().map(|one| example(engine, one)).collect::<Result<_>>()?,
            new_cases: patches
                .into_iter()
                .map(|patch| self.save(patch, &subjects))
                .collect::<Result<_>>()?,
            subjects,
            remarks: crate::remarks::so_far(),
        };
        let advice = (!strength.new_cases.is_empty()).then(|| self.advice(problem));
        let text = strength.render() + &advice.unwrap_or_default();
        console::print(&text)?;
        if let Some(path) = &self.json {
            reports::write_to(path, |out| strength.write_json(out))?;
        }
        stopped_by.map_or(Ok(Exit::Passed), Err)
    }

    fn corpus(&self, context: &mut Context) -> Result<Corpus> {
        if !self.tests.is_empty() {
            let corpus = context.stored_cases(context.open_tests(&self.tests)?, &self.filter)?;
            let cases = context.engine.map(&corpus.cases, |worker, case| {
                check::prepare(worker, &context.problem, case)
            })?;
            return Ok(Corpus { cases, ..corpus });
        }
        let cases = &mut context.problem.cases;
        if self.target.parts.spec.is_some() && cases.iter().any(|case| !case.is_derived()) {
            log::info!("the problem's own cases are measured; --spec only serves the search");
            cases.retain(|case| !case.is_derived());
        }
        context.planned_cases(DEFAULT_SEED, &self.filter)
    }

    /// Writes a case, with its purpose beside it as ICPC packages have it.
    fn save(&self, Patch { input, closes }: Patch, subjects: &[Subject]) -> Result<NewCase> {
        let titles = Vec::from_iter(closes.iter().map(|&at| subjects[at].title()));
        let (stem, purpose) = match &titles[..] {
            [] => ("variety", "Adds to the variety of the answers and sizes".to_owned()),
            titles => ("hole", format!("Rejects {}", words::list(titles, 1))),
        };
        let case = save_case(
            &self.out,
            stem,
            &input.input.clone().into_bytes()?,
            Some(&input.answer.clone().into_bytes()?),
        )?;
        files::write(&case.input.with_extension("desc"), format!("{purpose}\n").as_bytes())?;
        Ok(NewCase { path: escape::path(&case.input), purpose, closes })
    }

    fn advice(&self, problem: &Problem) -> String {
        let (out, home) =
            (escape::path(&self.out), problem.folder.as_ref().filter(|_| self.tests.is_empty()));
        let group = if problem.scoring.is_some() {
            "/GROUP, for a group whose rules they meet"
        } else {
            ""
        };
        match home {
            Some(home)
                if home.join("data/secret").is_dir() || home.join("problem.yaml").exists() =>
            {
                format!(
                    "To add the new cases, copy the files in {out} to the package's data/secret{group}, with .ans for .out.\n"
                )
            }
            Some(home) if home.join(CONFIG_FILE).exists() => {
                let group = if problem.format.is_some() { "" } else { group };
                format!(
                    "To add the new cases, move the files in {out} to the problem's folder inputs{group}.\n"
                )
            }
            _ => format!(
                "To add the new cases, put them with the others, or give `check` --tests {out}.\n"
            ),
        }
    }
}

fn check_can_search(problem: &Problem) -> Result<()> {
    problem.warn_of_idle_validators();
    if problem.lacks_answers() {
        return Err(usage!("new cases need answers; name a right solution with --reference"));
    }
    if problem.stress_schedule.is_empty() && !problem.can_validate() {
        log::warn!(
            "with no spec, generator or validator there are no new inputs, so no survivor can be shown wrong"
        );
    }
    Ok(())
}

/// The accepted solutions and the reference, as far as they build and pass the test set.
pub(super) fn originals(
    context: &Context,
    judge: &Judge,
    corpus: &Corpus,
) -> Result<Vec<Original>> {
    let Context { problem, engine, .. } = context;
    let sources = context.accepted()?.into_iter().filter_map(|solution| {
        let path = solution.path()?;
        let source =
            Source::read(path, &engine.builder.languages, None, problem.includes_of(path)).ok()?;
        let is_parsed =
            source.language.as_ref().is_some_and(|language| mutate::knows(language.family()));
        if !is_parsed {
            log::info!(
                "{} gets no mutants, which are made in C, C++, Java, Python and Rust",
                solution.name()
            );
        }
        is_parsed.then_some((solution, source))
    });
    let (solutions, sources): (Vec<_>, Vec<_>) = sources.unzip();

    let check = Check {
        stops_at: &|_, _| true,
        timed: context.timed.as_ref(),
        ..Check::new(engine, judge, corpus)
    };
    let (results, stopped_by) = progress::run(&check, &solutions)?;
    stopped_by.map_or(Ok(()), Err)?;
    let mut originals = Vec::new();
    for (result, source) in results.solutions.into_iter().zip(sources) {
        let name = result.solution.name();
        if result.verdict() != Some(Verdict::Accepted) || result.is_short() {
            log::warn!(
                "{name} gets no mutants, since it does not pass the test set here; `hardcase check` says why"
            );
        } else if let Prepared::Ready(contestant) = judge.build(&mut engine.worker(), &source)? {
            originals.push(Original { name, source, contestant, outcomes: result.outcomes });
        }
    }
    Ok(originals)
}

fn example(engine: &Engine, subject: &Subject) -> Result<Option<Example>> {
    let Some(example) = subject.hole().map(|hole| &hole.example) else { return Ok(None) };
    let input = example.input.clone().into_bytes()?;
    let shown = match small_text(&input) {
        Some(lines) => Shown::Lines(lines),
        None => Shown::Kept(exhibit::kept(engine, "shrunk.in", &input)),
    };
    let is_short = example.bytes.max(example.answer.size()?) <= MAX_EXAMPLE_BYTES;
    let answer = is_short.then(|| example.answer.clone().into_bytes()).transpose()?;
    let texts = answer.map(|answer| [input, answer].map(|bytes| escape::spell_invalid(&bytes)));
    Ok(Some(Example { texts, shown }))
}

fn describe(stage: &Stage) -> String {
    match stage {
        Stage::Screening { done, all } => format!("tried {done} of {all} programs on the test set"),
        Stage::Searching { holes, survivors } => {
            format!("{holes} of {} shown wrong", words::count(*survivors, "survivor"))
        }
        Stage::Shrinking => "shrinking".to_owned(),
    }
}
