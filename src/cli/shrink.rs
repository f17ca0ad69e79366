use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;

use super::console;
use super::context::Task;
use super::counterexample::SearchArgs;
use super::exit::Exit;
use super::input::InputFile;
use crate::corpus::{self, Caching, Pipeline};
use crate::error::usage;
use crate::search::Counterexample;
use crate::store::{Data, files};
use crate::tools::{self, is_cut_off};

/// Reduce an input on which a solution fails to a small one
#[derive(clap::Args)]
#[command(
    override_usage = "hardcase shrink [OPTIONS] <SOLUTION> <FILE>\n       hardcase shrink [OPTIONS] <FILE> -- <COMMAND>...",
    after_help = "Example:\n  hardcase shrink Main.java corpus/max/slalom-01.in"
)]
pub struct Args {
    /// A source file or an executable, then the failing input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// A command line to run in place of a solution; it runs unconfined
    #[arg(last = true, conflicts_with = "language")]
    command: Vec<OsString>,
    #[command(flatten)]
    search: SearchArgs,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let (solution, file) = match (&self.paths[..], self.command.is_empty()) {
            ([solution, file], true) if files::extension(solution) != "in" => {
                (Some(solution), file)
            }
            ([file], false) => (None, file),
            _ => {
                return Err(usage!(
                    "give a solution and then an input, as in `hardcase shrink a.cpp case.in`"
                ));
            }
        };
        let context = &self.search.open(
            1,
            solution,
            Task {
                action: "Shrinking an input of",
                inputs: std::slice::from_ref(file),
                ..Task::default()
            },
        )?;
        if !context.problem.can_validate() {
            return Err(usage!(
                "`shrink` must know which inputs are valid; give --spec or --validator"
            ));
        }
        let (problem, mut worker) = (&context.problem, context.engine.worker());
        let mut file = InputFile::open(file)?;
        let saved = file.data(&mut worker)?;
        let pipeline =
            Pipeline { skips_answers: true, ..Pipeline::new(problem, 0, Caching::Nothing) };
        let data = tools::normalise(&mut worker, problem, &saved)
            .and_then(|input| pipeline.complete(&mut worker, Data::Bytes(input.into_bytes()?)))
            .map_err(|error| file.blame(error))?;
        let Some(built) = self.search.build(context, solution, &self.command)? else {
            return Ok(Exit::Failed);
        };
        let pipeline = Pipeline { skips_answers: false, ..pipeline };
        let answer = match (!problem.lacks_answers())
            .then(|| pipeline.answered(&mut worker, data.input.clone()))
        {
            Some(Err(error)) if is_cut_off(&error) && problem.judges_outputs() => Err(error),
            answered => Ok(answered.transpose()?.map(|data| data.answer)),
        };
        let known = answer.as_ref().ok().cloned().flatten();
        let found =
            Counterexample::find(&built.judge, &mut worker, &built.contestant, data.input, known)?;
        drop(worker);
        if let Some(found) = found {
            return self.search.conclude(context, &built, found);
        }
        if answer?.is_none() {
            return Err(usage!(
                "it does not fail by itself, and nothing tells the right answer; give --brute"
            ));
        }
        corpus::check_answers(&context.engine, problem)?;
        let name = built.solution.name();
        console::print_line(&format!("Nothing to shrink: {name} passes {}", file.name))?;
        Ok(Exit::Passed)
    }
}
