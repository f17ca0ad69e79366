use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Exit;
use super::counterexample::{Hunt, Subject};
use super::options::Jobs;
use crate::base::error::usage;
use crate::base::units::{self, parse_duration};
use crate::base::words::count;
use crate::base::{console, interrupt};
use crate::corpus::Filter;
use crate::judge::stress::Stress;
use crate::report::progress::Progress;
use crate::run::Runner;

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
    hunt: Hunt,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        self.hunt.open(|session| {
            let families = session.problem.trial_families();
            if families.is_empty() {
                return Err(usage!(
                    "no family has {{seed}} in its `args`, so there are no fresh inputs"
                ));
            }
            let families = self.filter.apply(families, String::as_str)?;
            let solution = (self.solution.as_ref(), &self.command[..]);
            self.hunt.with_subject(
                session,
                solution,
                &mut self.jobs.runners(),
                |subject, runners| self.stress(&subject, &families, runners),
            )
        })
    }

    fn stress(
        &self,
        subject: &Subject,
        families: &[String],
        runners: &mut [Runner],
    ) -> Result<Exit> {
        let seed = self.seed.unwrap_or_else(|| rand::random::<u32>().into());
        console::print_line(&format!("Stressing {} with seed {seed}", subject.solution.name()))?;
        let started = Instant::now();
        let progress = Progress::start("stressing");
        let stress = Stress {
            judge: subject.judge,
            contestant: subject.contestant,
            families,
            seed,
            iterations: self.iterations.map(|most| most as usize),
            duration: self.duration.or(self.iterations.is_none().then_some(DEFAULT_DURATION)),
            progress: &|tried| progress.say(count(tried, "input")),
        };
        let search = stress.run(runners)?;
        drop(progress);

        let family_of = |number: usize| &families[number % families.len()];
        if let Some(found) = search.failure {
            let (verdict, tried) = (found.failure.verdict, search.tried);
            console::print_line(&format!(
                "Input {tried} ({}) gives {verdict}.",
                family_of(tried - 1)
            ))?;
            return self.hunt.conclude(subject, &mut runners[0], found);
        }
        let mut tried = BTreeMap::new();
        (0..search.tried).for_each(|number| *tried.entry(family_of(number)).or_insert(0) += 1);
        let tried: Vec<_> =
            tried.iter().map(|(family, number)| format!("{number} {family}")).collect();
        let (all, time) = (count(search.tried, "input"), units::duration(started.elapsed()));
        console::print_line(&format!("No failure on {all} in {time}: {}", tried.join(", ")))?;
        interrupt::check().map(|()| Exit::Passed)
    }
}
