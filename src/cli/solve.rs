use std::path::PathBuf;

use anyhow::Result;
use clap::builder::PossibleValuesParser;

use super::console;
use super::context::Context;
use super::exit::Exit;
use super::input::InputFile;
use super::options::ProblemArgs;
use crate::engine::Worker;
use crate::error::usage;
use crate::problem::{NativeReference, Reference};
use crate::store::Data;
use crate::{rectangle, tools};

/// Print the answer to one input
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  hardcase solve case.in\n  hardcase solve --explain < case.in")]
pub struct Args {
    /// The input; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// How to solve the built-in problem [default: bitset]
    #[arg(long, value_parser = PossibleValuesParser::new(rectangle::method_names()))]
    method: Option<String>,
    /// Also print the prefix table, the placement board and a shortest sequence of moves
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    target: ProblemArgs,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let Context { problem, engine, .. } = &Context::for_input(&self.target, &self.file)?;
        if !problem.judges_outputs() {
            return Err(usage!(
                "an interactive or multi-pass problem has no answer to print; `check` judges a solution"
            ));
        }
        let worker = &mut engine.worker();
        let native = match &problem.reference {
            Some(Reference::Native(native)) => Some(native),
            _ if self.method.is_some() || self.explain => {
                return Err(usage!(
                    "--method and --explain work only on the built-in problem, not on \"{}\"",
                    problem.name
                ));
            }
            _ => None,
        };
        let mut input = InputFile::open(&self.file)?;
        let answer = match native {
            Some(native) => self.solve_natively(native, &mut input, worker),
            None => input.data(worker).and_then(|saved| {
                let input = tools::normalise(worker, problem, &saved)?;
                tools::validate(worker, problem, &input)?;
                tools::solve(worker, problem, &input)
            }),
        };
        let answer = answer.map_err(|error| input.blame(error))?;
        let mut answer = answer.open()?;
        console::print_raw(|out| std::io::copy(&mut answer, out).map(drop))?;
        Ok(Exit::Passed)
    }

    fn solve_natively(
        &self,
        native: &NativeReference,
        input: &mut InputFile,
        worker: &mut Worker,
    ) -> Result<Data> {
        let named = native.methods.iter().find(|(name, _)| Some(*name) == self.method.as_deref());
        let (_, solver) = named.unwrap_or(&native.methods[0]);
        if !self.explain {
            return Ok(Data::Bytes(solver(&mut input.stream)?));
        }
        let saved = input.data(worker)?;
        let working = (native.explain)(&mut saved.open()?)?;
        Ok(Data::Bytes([working, solver(&mut saved.open()?)?].concat()))
    }
}
