use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::console;
use super::context::{Context, Task};
use super::exit::Exit;
use super::input::InputFile;
use super::input::cases_in;
use super::options::{Jobs, ProblemArgs};
use crate::error::usage;
use crate::format::Invalid;
use crate::load::{CONFIG_FILE, Job};
use crate::store::files;
use crate::text::style::{GREEN, RED, paint};
use crate::text::{escape, words};
use crate::tools;

/// Check inputs byte for byte against the format and the constraints
///
/// A `promise` in a spec is checked only by a validator. Without one, it is named as unchecked.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hardcase validate corpus extra.in")]
pub struct Args {
    /// Files, or folders to search for .in files; - is standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    target: ProblemArgs,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let inputs = self.inputs()?;
        let Context { problem, engine, .. } = &Context::open(
            &self.target,
            self.jobs.count(),
            Task {
                action: "Validating for",
                job: Job::Reading,
                inputs: &self.paths,
                ..Task::default()
            },
        )?;
        problem.warn_of_idle_validators();
        if !problem.can_validate() {
            return Err(usage!(
                "this problem has no validator; give --spec or --validator, or either key in {CONFIG_FILE}"
            ));
        }
        let own = problem
            .cases
            .iter()
            .filter_map(|plan| Some((files::normalised(plan.saved_input()?), &plan.rules)));
        let (rules, usual) = (HashMap::<_, _>::from_iter(own), Arc::default());
        let faults = engine.map(&inputs, |worker, path| {
            let mut file = InputFile::open(path)?;
            let input = file.data(worker)?;
            let rules = rules.get(&files::normalised(path)).copied().unwrap_or(&usual);
            let invalid = Invalid::caught(tools::validate_under(worker, problem, rules, &input))?;
            Ok(invalid.map(|invalid| invalid.in_file(&file.name)))
        })?;
        let faults: Vec<String> = faults.into_iter().flatten().collect();
        for fault in &faults {
            console::print_line(&format!("{} {fault}", paint(RED.bold(), "invalid:")))?;
        }
        let (all, name) = (words::count(inputs.len(), "input"), escape::inert(&problem.name));
        console::print_line(&match faults.len() {
            0 => format!("{} {all} of {name}", paint(GREEN.bold(), "valid:")),
            invalid => format!("{invalid} of {all} invalid for {name}"),
        })?;
        for promise in problem.promises().iter().filter(|_| problem.validators.is_empty()) {
            console::print_line(&format!(
                "Not checked, since it needs a validator: {}",
                escape::inert(promise)
            ))?;
        }
        Ok(Exit::failed_if(!faults.is_empty()))
    }

    fn inputs(&self) -> Result<Vec<PathBuf>> {
        let mut inputs = Vec::new();
        for path in &self.paths {
            if !path.is_dir() {
                inputs.push(path.clone());
                continue;
            }
            inputs.extend(cases_in(path)?.into_iter().map(|pair| pair.input));
        }
        Ok(inputs)
    }
}
