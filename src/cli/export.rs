use std::path::Path;
use std::path::PathBuf;

use anyhow::Result;
use anyhow::ensure;
use itertools::Itertools;

use super::console;
use super::contest::Contest;
use super::context::{Context, Task};
use super::exit::{self, Exit};
use super::options::ONE_PROBLEM_FLAGS;
use super::options::{Jobs, ProblemArgs};
use crate::corpus::{Corpus, Filter};
use crate::error::usage;
use crate::export::{self, Format, Materials};
use crate::judge::{Scoreboard, Solution, known_submissions};
use crate::problem::DEFAULT_SEED;
use crate::store::files;
use crate::text::{escape, words};

/// Package the problem for a contest system
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hardcase export --format icpc --out sum
  hardcase export --format icpc-legacy --out sum.zip
  hardcase export --problems contest/ --format cms --out tasks")]
pub struct Args {
    /// The layout of the package
    #[arg(long, default_value = "icpc")]
    format: Format,
    /// A new folder, or a file that ends in .zip; with --problems, the folder that takes the packages
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// Export every problem below this folder, each to a folder of its own in --out
    #[arg(long, value_name = "DIR", conflicts_with_all = ONE_PROBLEM_FLAGS.iter().filter(|flag| **flag != "tests"))]
    problems: Option<PathBuf>,
    /// With --problems, write each package as a zip
    #[arg(long, requires = "problems", conflicts_with_all = ONE_PROBLEM_FLAGS.iter().filter(|flag| **flag != "tests"))]
    zip: bool,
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
        exit::catch_signals()?;
        let Some(folder) = &self.problems else {
            export::check_target(&self.out)?;
            let task = Task { action: "Exporting", ..Task::default() };
            return self.export(Context::open(&self.target, self.jobs.count(), task)?, &self.out);
        };
        ensure!(
            !export::is_zip(&self.out),
            usage!("with --problems, --out is a folder; --zip makes a zip of each problem in it")
        );
        let contest = Contest::open(folder, &self.target, self.jobs.count())?;
        let target = |problem: &Path| {
            self.out.join(export::short_name(problem)).with_extension(if self.zip {
                "zip"
            } else {
                ""
            })
        };
        let targets =
            Vec::from_iter(contest.archive.problems.iter().map(|problem| target(problem)));
        if let Some(twin) = targets.iter().duplicates().next() {
            return Err(usage!(
                "two problems would be exported to {}; rename one's folder, in letters and digits",
                escape::path(twin)
            ));
        }
        targets.iter().try_for_each(|path| export::check_target(path))?;
        contest.for_each(["exported", "could not be exported"], |path, context| {
            self.export(context?, &target(path))
        })
    }

    fn export(&self, mut context: Context, out: &Path) -> Result<Exit> {
        if self.format != Format::Numbered {
            context.settle_time_limit(None)?;
        }
        let (problem, builder) = (&context.problem, &context.engine.builder);
        let corpus = &mut context.planned_cases(self.seed, &self.filter)?;
        corpus.take_flaw().map_or(Ok(()), Err)?;
        let cases = &corpus.cases;
        let solutions = &known_submissions(builder, problem, None)?.solutions;
        let languages = &builder.languages;
        let board = Scoreboard::new(&context.engine, problem, corpus)?;
        let materials = Materials {
            problem,
            cases,
            solutions,
            languages,
            board: board.as_ref(),
            engine: &context.engine,
            short_name: &export::short_name(out),
        };
        let contents = self.format.contents(&materials)?;
        export::write(&contents, out)?;
        contents.notes.iter().for_each(|note| log::info!("{note}"));
        contents.warnings.iter().for_each(|warning| log::warn!("{warning}"));
        if self.format != Format::Numbered {
            time_accepted(&context, corpus)?;
            self.warn_of_trouble(out, corpus.left_out > 0);
        }
        let count = words::count(contents.case_count, "case");
        console::print_line(&format!(
            "Exported {count} to {}, for {}",
            escape::path(out),
            escape::inert(&problem.name)
        ))?;
        Ok(Exit::Passed)
    }

    fn warn_of_trouble(&self, out: &Path, is_partial: bool) {
        let name = out.file_stem().unwrap_or_default().as_encoded_bytes();
        if self.format != Format::Cms
            && !export::is_zip(out)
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

/// Warns of the accepted solutions that a contest system may reject: those that rely on their
/// language's allowance, and a reference that nothing else holds to the limits.
fn time_accepted(context: &Context, corpus: &Corpus) -> Result<()> {
    let Context { problem, engine, .. } = context;
    let is_doubtful = |one: &Solution| {
        let language = one
            .path()
            .and_then(|path| engine.builder.languages.for_extension(&files::extension(path)));
        let has_allowance = problem.gives_allowances
            && language
                .is_some_and(|one| one.allowance.apply(problem.limits).time > problem.limits.time);
        has_allowance || !one.is_declared_accepted(problem)
    };
    let mut solutions = context.accepted()?;
    solutions.retain(|one| !problem.submissions.are_vetted && is_doubtful(one));
    context.troubles_of(&solutions, corpus)?.iter().for_each(|warning| log::warn!("{warning}"));
    Ok(())
}
