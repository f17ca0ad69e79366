use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use itertools::chain;

use super::context::{Context, Task};
use super::counterexample::SearchArgs;
use super::exit::Exit;
use super::options::Jobs;
use super::progress::Progress;
use super::{console, slowest};
use crate::corpus::{self, Filter};
use crate::error::usage;
use crate::interrupt;
use crate::report;
use crate::search::saved::{self, Saved};
use crate::search::slowest::Measure;
use crate::search::stress::{self, EDITED, ENUMERATED, Found, Stress, Tally};
use crate::text::escape;
use crate::text::units::parse_duration;
use crate::text::words::count;

const DEFAULT_DURATION: Duration = Duration::from_secs(10);

/// Run a solution on fresh inputs until it fails, then shrink the input
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hardcase stress Main.java
  hardcase stress a.cpp --where 'n <= 8'
  hardcase stress a.cpp --brute slow.py --gen 'gen.py 5'
  hardcase stress fast.cpp --brute slow.py --spec 'n; a[n]; 1 <= n <= 2e5; 1 <= a <= 1e9'
  hardcase stress a.cpp --slowest
  hardcase stress a.cpp --duration 5m --skip max
  hardcase stress --seed 7 --iterations 1000 -- ruby solve.rb")]
pub struct Args {
    /// A source file or an executable
    #[arg(required_unless_present = "command")]
    solution: Option<PathBuf>,
    /// A command line to run instead; it runs unconfined
    #[arg(last = true, conflicts_with_all = ["solution", "language"])]
    command: Vec<OsString>,
    /// Search for the valid input that takes it longest, and save that
    #[arg(long, conflicts_with_all = ["iterations", "sanitize"])]
    slowest: bool,
    /// What --slowest seeks the most of
    #[arg(long, value_name = "WHAT", default_value = "time", requires = "slowest")]
    measure: Measure,
    /// The same seed gives the same inputs [default: a new one, which is printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop after this many inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    iterations: Option<u32>,
    /// Stop after this long [default: 10s, unless --iterations is given; 30s with --slowest]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    duration: Option<Duration>,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    search: SearchArgs,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let seed = self.seed.unwrap_or_else(|| rand::random::<u32>().into());
        let name = self
            .solution
            .as_deref()
            .map_or_else(|| escape::shell_line(&self.command), escape::path);
        let action = &match self.slowest {
            true if self.measure == Measure::Memory => {
                format!("Looking for what takes {name} most memory, with seed {seed}, on")
            }
            true => format!("Looking for what slows {name} most, with seed {seed}, on"),
            false => format!("Stressing {name} with seed {seed}, on"),
        };
        let task = Task { action, is_stress: true, is_cold: self.slowest, ..Task::default() };
        let context = &self.search.open(self.jobs.count(), self.solution.as_ref(), task)?;
        if self.slowest {
            let Some(built) = self.search.build(context, self.solution.as_ref(), &self.command)?
            else {
                return Ok(Exit::Failed);
            };
            return slowest::run(
                context,
                &built,
                &self.filter,
                (self.measure, seed),
                self.duration,
                self.search.out("slowest"),
            );
        }
        let (problem, saved) = (&context.problem, saved::cases(&context.problem));
        let (families, own) = (&problem.stress_schedule, stress::own_sources(problem));
        if families.is_empty() && (own.is_empty() || saved.is_empty()) {
            return Err(usage!(
                "there are no fresh inputs; give --spec or --generator, or a family with {{seed}} in its `args`"
            ));
        }
        let names = chain!(
            families.iter().map(|one| &*one.name),
            own,
            saved.iter().map(|case| &*case.name)
        );
        let chosen = self.filter.apply(names.collect(), |name| name)?;
        let families =
            &Vec::from_iter(families.iter().filter(|one| chosen.contains(&&*one.name)).cloned());
        let saved = &Vec::from_iter(saved.into_iter().filter(|case| chosen.contains(&&*case.name)));
        let Some(built) = self.search.build(context, self.solution.as_ref(), &self.command)? else {
            return Ok(Exit::Failed);
        };
        if problem
            .reference_program()
            .zip(built.solution.path())
            .is_some_and(|(one, path)| one.is_at(path))
        {
            log::warn!("{name} is the reference, so it is only compared with itself");
        }
        let Saved { failure, passed } =
            saved::run(&context.engine, &built.judge, &built.contestant, saved)?;
        if let Some((case, found)) = failure {
            console::print_line(&format!(
                "The saved case {} gives {}.",
                escape::inert(&case.name),
                found.failure.verdict
            ))?;
            return self.search.conclude(context, &built, found);
        }
        let [enumerates, edits] = [ENUMERATED, EDITED].map(|name| chosen.contains(&name));
        if families.is_empty() && !enumerates && (!edits || passed.is_empty()) {
            return Err(usage!("--only and --skip leave no family to draw inputs from"));
        }
        let progress = Progress::start("stressing");
        let stress = Stress {
            engine: &context.engine,
            judge: &built.judge,
            contestant: &built.contestant,
            families,
            enumerates,
            edits,
            passed: &passed,
            hints: &problem.stress_hints(&built.solution.text()),
            seed,
            iterations: self.iterations.map(|most| most as usize),
            duration: self.duration.or(self.iterations.is_none().then_some(DEFAULT_DURATION)),
            progress: &|tried| progress.say(count(tried, "input")),
        };
        let search = stress.run();
        drop(progress);
        let mut search = search?;
        let fault = search.faults.drain(..).next().map(|error| context.explain(error));

        if let Some(Found { place, family, counterexample }) = search.failure {
            let crash = search.crash.filter(|_| counterexample.answer.is_none());
            fault.iter().chain(&crash).for_each(|error| log::warn!("{error:#}"));
            let verdict = counterexample.failure.verdict;
            console::print_line(&format!("Input {place} ({family}) gives {verdict}."))?;
            if !problem.can_validate() {
                let all = count(search.tried + search.extra, "input");
                console::print_line(&format!(
                    "It is the smallest failing input among the {all} drawn."
                ))?;
            }
            return self.search.conclude(context, &built, counterexample);
        }
        if search.tried == 0 && (passed.is_empty() || !search.is_whole()) {
            interrupt::check().and(fault.map_or(Ok(()), Err))?;
            bail!("no valid input was drawn; --verbose shows why each was rejected");
        }
        if !interrupt::requested() && !search.has_answers {
            corpus::check_answers(&context.engine, problem)?;
        }
        console::print(&report::stress::no_failure(problem, &search, passed.len()))?;
        warn_of_weaknesses(context, search);
        interrupt::check().and(fault.map_or(Ok(Exit::Passed), Err))
    }
}

fn warn_of_weaknesses(context: &Context, search: Tally) {
    if let Some(crash) = search.crash {
        log::warn!("some inputs got no answer: {:#}", context.explain(crash));
    }
    if search.unconfirmed > 0 {
        log::warn!(
            "a warm run failed, and an ordinary one on the same input did not; the solution may fail at random"
        );
    }
    if search.rejected > search.tried && !context.problem.is_narrowed {
        log::warn!(
            "the validator rejected most inputs; with its rules in the spec, they would be built to fit"
        );
    }
    if search.repeats >= 10.max(3 * search.tried) && context.problem.spec.is_none() {
        log::warn!("most inputs were repeats; does each generator use its seed?");
    }
}
