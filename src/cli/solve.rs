use std::path::PathBuf;

use anyhow::Result;
use clap::builder::PossibleValuesParser;

use super::Exit;
use super::options::Setting;
use super::session::InputFile;
use crate::base::console;
use crate::problem::rectangle;
use crate::run::Runner;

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
    setting: Setting,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let answer = self.setting.open(&[], |session| {
            let is_plain = self.method.is_none() && !self.explain;
            let structure =
                (!is_plain).then(|| session.structure("--method or --explain")).transpose()?;
            let input = InputFile::read(&self.file)?;
            match structure {
                Some(structure) => {
                    structure.solve(&input.bytes, self.method.as_deref(), self.explain)
                }
                None => session.problem.answer(&mut Runner::default(), &input.bytes)?,
            }
            .map_err(|invalid| input.blame(invalid))
        })?;
        console::print_raw(|out| out.write_all(&answer))?;
        Ok(Exit::Passed)
    }
}
