use std::path::PathBuf;

use anyhow::Result;

use super::Exit;
use super::input::InputFile;
use super::options::{Jobs, Setting};
use crate::base::console::{self, GREEN, RED, paint};
use crate::base::error::usage;
use crate::base::{escape, pairs, parallel, words};

/// Check inputs byte for byte against the format and the constraints
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hardcase validate corpus extra.in")]
pub struct Args {
    /// Files, or folders to search for .in files; - is standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    setting: Setting,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let inputs = self.inputs()?;
        let faults = self.setting.open(&[], |session| {
            parallel::map(&mut self.jobs.runners(), &inputs, |runner, path| {
                let mut input = InputFile::open(path)?;
                let verdict = session.problem.validate(runner, &input.read()?)?;
                Ok(verdict.err().map(|invalid| invalid.in_file(&input.name)))
            })
        })?;
        let faults: Vec<String> = faults.into_iter().flatten().collect();
        for fault in &faults {
            console::print_line(&format!("{} {fault}", paint(RED.bold(), "invalid:")))?;
        }
        let all = words::count(inputs.len(), "input");
        console::print_line(&match faults.len() {
            0 => format!("{} {all}", paint(GREEN.bold(), "valid:")),
            invalid => format!("{invalid} of {all} invalid"),
        })?;
        Ok(Exit::failed_if(!faults.is_empty()))
    }

    fn inputs(&self) -> Result<Vec<PathBuf>> {
        let mut inputs = Vec::new();
        for path in &self.paths {
            if !path.is_dir() {
                inputs.push(path.clone());
                continue;
            }
            let found = pairs::find(path)?;
            if found.is_empty() {
                return Err(usage!("{} holds no .in files", escape::path(path)));
            }
            inputs.extend(found.into_iter().map(|pair| pair.input));
        }
        Ok(inputs)
    }
}
