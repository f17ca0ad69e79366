use std::path::PathBuf;

use anyhow::Result;
use clap::builder::PossibleValuesParser;

use super::Exit;
use super::input::InputFile;
use super::options::Setting;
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
            if self.method.is_some() || self.explain {
                session.structure("--method or --explain")?;
            }
            let mut input = InputFile::open(&self.file)?;
            match session.problem.structure() {
                Some(structure) => {
                    structure.solve(&mut input.stream, self.method.as_deref(), self.explain)
                }
                None => session.problem.answer(&mut Runner::default(), &input.read()?)?,
            }
            .map_err(|invalid| input.blame(invalid))
        })?;
        console::print_raw(|out| out.write_all(&answer))?;
        Ok(Exit::Passed)
    }
}
