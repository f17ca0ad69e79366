use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::contest::Contest;
use super::context::{Context, Task};
use super::exit::{self, Exit};
use super::options::ONE_PROBLEM_FLAGS;
use super::options::{Jobs, ProblemArgs};
use super::progress;
use super::progress::Progress;
use super::{console, harden};
use crate::corpus::{Corpus, Filter};
use crate::error::usage;
use crate::judge::check::Check;
use crate::judge::{
    Judge, Outcome, Overrides, Results, Scoreboard, Solution, audit, expectations,
    known_submissions,
};
use crate::load::{self, CONFIG_FILE};
use crate::problem::{Chosen, DEFAULT_SEED, Expectation, SELECTION_FILE, Selection, Verdict};
use crate::report;
use crate::search::harden::{Fate, Harden, Subject};
use crate::select::{self, Budget, Choice, Rank};
use crate::store::{files, output};
use crate::text::units::{self, parse_duration, parse_size};
use crate::text::{decode, escape, words};

const USUAL: Budget = Budget { cases: 40, bytes: 50 * units::MIB };
/// Each time-out costs the whole limit, and a few are enough to choose among.
const TIMEOUTS: usize = 3;

/// Choose the cases to ship, and record them for generate, check, verify, harden and export
#[derive(clap::Args)]
#[command(mut_arg("whole_corpus", |flag| flag.hide(true)))]
#[command(after_help = "Examples:\n  hardcase select\n  hardcase select --cases 25 --size 20MiB")]
pub struct Args {
    /// Select for every problem below this folder
    #[arg(long, value_name = "DIR", conflicts_with_all = ONE_PROBLEM_FLAGS.iter().filter(|flag| **flag != "tests"))]
    problems: Option<PathBuf>,
    /// The most cases [default: 40, or as many as are needed]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    cases: Option<u16>,
    /// The most that inputs and answers may take [default: 50MiB, or as much as is needed]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    size: Option<u64>,
    /// How many mutants of the accepted solutions to keep a case against
    #[arg(long, value_name = "N", default_value_t = 60)]
    mutants: usize,
    /// The most time to spend on them
    #[arg(long, value_name = "TIME", default_value = "3m", value_parser = parse_duration)]
    duration: Duration,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    target: ProblemArgs,
}

impl Args {
    pub fn run(mut self) -> Result<Exit> {
        exit::catch_signals()?;
        self.target.parts.whole_corpus = true;
        if let Some(folder) = &self.problems {
            let contest = Contest::open(folder, &self.target, self.jobs.count())?;
            return contest.for_each(["selected", "could not be selected"], |_, context| {
                self.select(context?)
            });
        }
        self.select(Context::open(
            &self.target,
            self.jobs.count(),
            Task { action: "Selecting for", ..Task::default() },
        )?)
    }

    fn select(&self, mut context: Context) -> Result<Exit> {
        let folder = context
            .problem
            .folder
            .clone()
            .filter(|folder| folder.join(CONFIG_FILE).exists() && !context.problem.is_package);
        let folder = folder.ok_or_else(|| usage!("a selection is kept beside a {CONFIG_FILE}, and this problem has none; `hardcase init DIR` starts one"))?;
        let path = folder.join(SELECTION_FILE);
        output::check_replaceable(&path, "a selection", |head| {
            decode::text(head).starts_with(Selection::HEADING)
        })?;
        load::add_found_cases(&mut context.problem, &folder, |_| true)?;
        let corpus = &mut context.planned_cases(DEFAULT_SEED, &Filter::default())?;
        corpus.take_flaw().map_or(Ok(()), Err)?;
        // The mutants' originals need not run again.
        context.timed = Some(judge_known(&context, corpus)?);
        let Context { problem, engine, timed, .. } = &context;

        let (board, cases) = (Scoreboard::new(engine, problem, corpus)?, &corpus.cases);
        let mut needs = select::of_corpus(engine, problem, cases, board.as_ref())?;
        needs
            .extend(timed.iter().flat_map(|results| select::of_solutions(results, board.as_ref())));
        let (candidates, most) = (select::candidates(problem, cases)?, self.cases.map(usize::from));
        let limit =
            Budget { cases: most.unwrap_or(usize::MAX), bytes: self.size.unwrap_or(u64::MAX) };
        let aim =
            Budget { cases: most.unwrap_or(USUAL.cases), bytes: self.size.unwrap_or(USUAL.bytes) };
        let first = select::choose(&candidates, &needs, limit, aim);
        needs.extend(select::of_mutants(&self.mutants(&context, corpus, &first)?, cases));
        let choice = select::choose(&candidates, &needs, limit, aim);

        let (mut rows, mut chosen) = (Vec::new(), Vec::new());
        for (&at, needs) in &choice.cases {
            let (name, why) = (&cases[at].name, select::describe(needs, 3));
            rows.push(vec![escape::inert(name), units::size(candidates[at].bytes), why.clone()]);
            chosen.push((name.clone(), Chosen { input: cases[at].input_data().sha256()?, why }));
        }
        console::print_line(&report::table(&rows, &[1]).join("\n"))?;
        let (grave, lost): (Vec<_>, Vec<_>) =
            choice.lost.iter().cloned().partition(|need| need.rank == Rank::Verdict);
        if !grave.is_empty() {
            log::error!(
                "a wrong solution would pass or gain points, so nothing was written; raise --cases or --size for these cases: {}",
                select::describe(&grave, 12)
            );
            return Ok(Exit::Failed);
        }
        if !lost.is_empty() {
            log::warn!("the budget left no room for these cases: {}", select::describe(&lost, 12));
        }
        if choice.cases.len() > limit.cases || choice.bytes > limit.bytes {
            log::warn!(
                "the samples and your own cases are always kept, and alone they pass the budget"
            );
        }
        output::write_whole(&path, |out| {
            Selection::new(problem, chosen.into_iter().collect()).write(out)
        })?;
        console::print_line(&format!(
            "Chose {} of {} ({} of {}), and wrote {}",
            choice.cases.len(),
            words::count(cases.len(), "case"),
            units::size(choice.bytes),
            units::size(candidates.iter().map(|one| one.bytes).sum()),
            escape::path(&files::shortened(&path))
        ))?;
        Ok(Exit::Passed)
    }

    /// Those that the `first` choice rejects cost no further case.
    fn mutants(&self, context: &Context, corpus: &Corpus, first: &Choice) -> Result<Vec<Subject>> {
        if self.mutants == 0 {
            return Ok(Vec::new());
        }
        let careful_judge = &Judge::new(&context.problem, Overrides::default());
        let originals = &harden::originals(context, careful_judge, corpus)?;
        let _progress = Progress::start("trying mutants");
        let harden = Harden {
            engine: &context.engine,
            judge: &Judge::new(
                &context.problem,
                Overrides { is_hasty: true, ..Overrides::default() },
            ),
            careful_judge,
            corpus,
            originals,
            submissions: &[],
            derived: &[],
            mutants: self.mutants,
            seed: DEFAULT_SEED,
            started: Instant::now(),
            duration: self.duration,
            progress: &|_| {},
        };
        let subjects = harden.screen_mutants(&Vec::from_iter(first.cases.keys().copied()))?;
        let untried = subjects.iter().filter(|one| matches!(one.fate, Fate::Untried)).count();
        if untried > 0 {
            log::warn!(
                "the time ran out for {}; give a longer --duration",
                words::count(untried, "mutant")
            );
        }
        Ok(subjects)
    }
}

/// Runs the known solutions and the reference on the whole corpus.
fn judge_known(Context { problem, engine, .. }: &Context, corpus: &Corpus) -> Result<Results> {
    let mut solutions = known_submissions(&engine.builder, problem, None)?.solutions;
    let mut expected = expectations(problem, &solutions)?;
    solutions.extend(Solution::unlisted_reference(problem, &solutions));
    expected.resize(solutions.len(), Expectation::ACCEPTED);
    let timeouts = Vec::from_iter(solutions.iter().map(|_| AtomicUsize::new(0)));
    let has_had_enough = |index: usize, outcome: &Outcome| {
        outcome.verdict() == Verdict::TimeLimit
            && timeouts[index].fetch_add(1, Relaxed) + 1 >= TIMEOUTS
    };
    let judge = &Judge::new(problem, Overrides::default());
    let check = Check {
        stops_at: &|index, outcome| problem.scoring.is_none() && has_had_enough(index, outcome),
        settles: &has_had_enough,
        ..Check::new(engine, judge, corpus)
    };
    let (mut results, stopped_by) = progress::run(&check, &solutions)?;
    stopped_by.map_or(Ok(()), Err)?;
    if super::reports::log_errors(&results) {
        bail!("a selection needs the results of every known solution");
    }
    results.expect(&problem.submissions, &expected, true);
    audit::surprises(&results)
        .iter()
        .for_each(|surprise| log::warn!("on the whole corpus, {surprise}"));
    Ok(results)
}
