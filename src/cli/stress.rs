use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::console;
use super::counterexample::SearchArgs;
use super::exit::Exit;
use super::options::Jobs;
use super::progress::Progress;
use crate::corpus::Filter;
use crate::error::usage;
use crate::interrupt;
use crate::search::stress::Stress;
use crate::text::escape;
use crate::text::units::{self, parse_duration};
use crate::text::words::count;

const DEFAULT_DURATION: Duration = Duration::from_secs(10);

/// Run a solution on fresh inputs until it fails, then shrink the input
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hardcase stress Main.java
  hardcase stress a.cpp --duration 5m --skip blocked-goal
  hardcase stress --seed 7 --iterations 1000 -- ruby solve.rb")]
pub struct Args {
    /// A source file or an executable
    #[arg(required_unless_present = "command")]
    solution: Option<PathBuf>,
    /// A command line to run instead; it runs unconfined
    #[arg(last = true, conflicts_with_all = ["solution", "language"])]
    command: Vec<OsString>,
    /// The same seed gives the same inputs [default: a new one, which is printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop after this many inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    iterations: Option<u32>,
    /// Stop after this long [default: 10s, unless --iterations is given]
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
        let context = &self.search.open(self.jobs.count())?;
        let families = context.problem.stress_schedule.clone();
        if families.is_empty() {
            return Err(usage!(
                "no family has {{seed}} in its `args`, so there are no fresh inputs"
            ));
        }
        let families = &self.filter.apply(families, |family| &family.name)?;
        let Some(built) = self.search.build(context, self.solution.as_ref(), &self.command)? else {
            return Ok(Exit::Failed);
        };
        let seed = self.seed.unwrap_or_else(|| rand::random::<u32>().into());
        let (problem, name) = (&context.problem, built.solution.name());
        if problem
            .reference_program()
            .zip(built.solution.path())
            .is_some_and(|(one, path)| one.is_at(path))
        {
            log::warn!("{name} is the reference, so it is only compared with itself");
        }
        console::print_line(&format!(
            "Stressing {name} with seed {seed}, on {}",
            escape::inert(&problem.name)
        ))?;
        let progress = Progress::start("stressing");
        let stress = Stress {
            engine: &context.engine,
            judge: &built.judge,
            contestant: &built.contestant,
            families,
            seed,
            iterations: self.iterations.map(|most| most as usize),
            duration: self.duration.or(self.iterations.is_none().then_some(DEFAULT_DURATION)),
            progress: &|tried| progress.say(count(tried, "input")),
        };
        let search = stress.run()?;
        drop(progress);

        let family_of = |number: usize| &families[number % families.len()].name;
        if let Some((number, found)) = search.failure {
            let (verdict, family) = (found.failure.verdict, family_of(number));
            console::print_line(&format!("Input {} ({family}) gives {verdict}.", number + 1))?;
            if problem.format.is_none() {
                let all = count(search.tried + search.extra, "input");
                console::print_line(&format!(
                    "It is the smallest failing input among the {all} drawn."
                ))?;
            }
            return self.search.conclude(context, &built, found);
        }
        let mut tried = BTreeMap::new();
        (0..search.tried).for_each(|number| *tried.entry(family_of(number)).or_insert(0) += 1);
        let tried: Vec<_> =
            tried.iter().map(|(family, number)| format!("{number} {family}")).collect();
        let (all, time) = (count(search.tried, "input"), units::duration(search.elapsed));
        let (distinct, largest) = (search.distinct, units::size(search.largest_bytes));
        let is_validated = problem.format.is_some() || !problem.validators.is_empty();
        console::print_line(&format!(
            "No failure on {all} in {time}: {}\n{distinct} distinct, the largest of {largest}{}",
            tried.join(", "),
            if is_validated { "" } else { ", none checked by a validator" },
        ))?;
        if search.tried >= 10 && 4 * distinct < search.tried {
            log::warn!("most inputs were repeats; does each generator use its seed?");
        }
        interrupt::check().map(|()| Exit::Passed)
    }
}
