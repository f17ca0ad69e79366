use std::path::PathBuf;

use anyhow::Result;

use super::console;
use super::context::Context;
use super::exit::Exit;
use super::options::{Jobs, ProblemArgs};
use crate::corpus::Filter;
use crate::export::{self, Format, Materials};
use crate::interrupt;
use crate::judge::known_submissions;
use crate::problem::DEFAULT_SEED;
use crate::text::{escape, words};

/// Package the problem for a contest system
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hardcase export --format icpc --out escape
  hardcase export --format icpc-legacy --out escape.zip")]
pub struct Args {
    /// The layout of the package
    #[arg(long)]
    format: Format,
    /// A new folder, or a file that ends in .zip
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// The seed of the corpus
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    target: ProblemArgs,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        interrupt::catch()?;
        let context = Context::open(&self.target, self.jobs.count(), &[])?;
        let (problem, builder) = (&context.problem, &context.engine.builder);
        let cases = &context.planned_cases(self.seed, &self.filter)?.cases;
        let solutions = &known_submissions(builder, problem, None)?;
        let languages = &builder.languages;
        let contents = self.format.contents(&Materials { problem, cases, solutions, languages })?;
        export::write(&contents, &self.out)?;
        contents.notes.iter().for_each(|note| log::info!("{note}"));
        if self.format != Format::Numbered {
            self.warn_of_trouble(cases.len() < problem.cases.len());
        }
        let count = words::count(contents.case_count, "case");
        console::print_line(&format!("Exported {count} to {}", escape::path(&self.out)))?;
        Ok(Exit::Passed)
    }

    fn warn_of_trouble(&self, is_partial: bool) {
        let name = self.out.file_stem().unwrap_or_default().as_encoded_bytes();
        if !export::is_zip(&self.out)
            && !name.iter().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
        {
            log::warn!("package tools want a folder name of lower-case letters and digits only");
        }
        if is_partial {
            log::info!(
                "with cases left out, a wrong solution may pass; `verify` with the same flags tells",
            );
        }
    }
}
