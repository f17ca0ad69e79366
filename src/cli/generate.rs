use std::path::PathBuf;

use anyhow::Result;

use super::console;
use super::context::{Context, Task};
use super::exit::{self, Exit};
use super::options::{Jobs, ProblemArgs};
use super::progress::Progress;
use crate::corpus;
use crate::judge::audit::tools::Repeats;
use crate::problem::DEFAULT_SEED;
use crate::text::{escape, units, words};

/// Write the corpus: inputs, answers and a manifest
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hardcase generate --seed 7 --out tests")]
pub struct Args {
    /// The same seed gives the same bytes on every machine
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// The folder to write; only files from an earlier run are replaced
    #[arg(long, value_name = "DIR", default_value = corpus::USUAL_FOLDER)]
    out: PathBuf,
    #[command(flatten)]
    filter: corpus::Filter,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    target: ProblemArgs,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        exit::catch_signals()?;
        let context = &Context::open(
            &self.target,
            self.jobs.count(),
            Task { action: "Generating", ..Task::default() },
        )?;
        let Context { problem, engine, .. } = context;
        let progress = Progress::start("generating");
        let made = |total| progress.made_case(total);
        let manifest = corpus::generate(engine, problem, self.seed, &self.filter, &self.out, &made);
        drop(progress);
        let (manifest, fault) = manifest.map_err(|error| context.explain(error))?;
        fault.into_iter().for_each(|fault| log::warn!("{:#}", context.explain(fault)));
        let cases = words::count(manifest.cases.len(), "case");
        let size = units::size(manifest.cases.iter().map(|case| case.input_bytes).sum());
        let folder = escape::path(&self.out);
        let inputs = manifest.cases.iter().map(|case| (&*case.name, &*case.input_sha256));
        Repeats::of(inputs).warning(problem).iter().for_each(|warning| log::warn!("{warning}"));
        let rest = Some(manifest.cases_left_out).filter(|&number| number > 0);
        let rest = rest
            .map(|number| format!(", and left out {number} that were not chosen"))
            .unwrap_or_default();
        console::print_line(&format!(
            "Wrote {cases} ({size}, seed {}) to {folder}{rest}",
            self.seed
        ))?;
        manifest.shortfall.map_or(Ok(Exit::Passed), |why| Err(anyhow::Error::msg(why)))
    }
}
