use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;

use super::Exit;
use super::counterexample::Hunt;
use super::input::InputFile;
use crate::base::error::usage;
use crate::base::{console, files};
use crate::judge::shrink::Counterexample;
use crate::problem::TestData;
use crate::run::Runner;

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
    hunt: Hunt,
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
        self.hunt.open(|session| {
            session.structure("`shrink`")?;
            let runners = &mut [Runner::default()];
            let mut file = InputFile::open(file)?;
            let input =
                session.problem.tidy(&file.read()?).map_err(|invalid| file.blame(invalid))?;
            let data =
                TestData { answer: session.problem.answer(&mut runners[0], &input)??, input };
            self.hunt.with_subject(
                session,
                (solution, &self.command),
                runners,
                |subject, runners| {
                    let runner = &mut runners[0];
                    if let Some(found) =
                        Counterexample::find(subject.judge, runner, subject.contestant, data)?
                    {
                        return self.hunt.conclude(&subject, runner, found);
                    }
                    let name = subject.solution.name();
                    console::print_line(&format!(
                        "Nothing to shrink: {name} passes {}",
                        file.name
                    ))?;
                    Ok(Exit::Passed)
                },
            )
        })
    }
}
