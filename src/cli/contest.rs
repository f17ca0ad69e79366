//! `--problems`, for the commands that work on each problem of a contest in turn.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::console;
use super::context::{self, Context, Task};
use super::exit::Exit;
use super::options::ProblemArgs;
use crate::engine::Engine;
use crate::interrupt;
use crate::load::Archive;
use crate::remarks;
use crate::store::cache::Cache;
use crate::text::style::{BOLD, paint};
use crate::text::words;

pub struct Contest<'a> {
    pub archive: Archive,
    pub engine: Arc<Engine>,
    target: &'a ProblemArgs,
}

impl<'a> Contest<'a> {
    pub fn open(folder: &Path, target: &'a ProblemArgs, jobs: usize) -> Result<Self> {
        let cache = Cache::from_environment()?;
        let archive = Archive::open(folder, &cache)?;
        Ok(Self {
            archive,
            engine: Arc::new(context::engine(&target.machine, cache, jobs, &[folder.to_owned()])?),
            target,
        })
    }

    /// Gives `work` each problem, or why it does not open, and goes on after an error. The worst outcome
    /// decides the exit code. `words` sum up a problem that went well, and one with an error.
    pub fn for_each(
        &self,
        words: [&str; 2],
        mut work: impl FnMut(&Path, Result<Context>) -> Result<Exit>,
    ) -> Result<Exit> {
        let mut outcomes = Vec::new();
        for path in &self.archive.problems {
            let name = self.archive.name_of(path);
            console::print_line(&format!("== {}", paint(BOLD, &name)))?;
            remarks::turn_to(&name);
            let outcome =
                work(path, Context::among(self.target, &self.engine, path, Task::default()));
            interrupt::check()?;
            outcomes.push((
                name,
                outcome.inspect_err(|error| log::error!("{error:#}")).unwrap_or(Exit::CannotJudge),
            ));
            console::print_line("")?;
        }
        let with =
            |exit| Vec::from_iter(outcomes.iter().filter(|one| one.1 == exit).map(|one| &one.0));
        let (mut parts, mut worst) =
            (vec![format!("{} {}", with(Exit::Passed).len(), words[0])], Exit::Passed);
        for (exit, what) in [(Exit::Failed, "failed"), (Exit::CannotJudge, words[1])] {
            let names = with(exit);
            if !names.is_empty() {
                console::print_line(&format!("{what}: {}", words::list(&names, 50)))?;
                parts.push(format!("{} {what}", names.len()));
                worst = exit;
            }
        }
        console::print_line(&format!(
            "{}: {}",
            words::count(outcomes.len(), "problem"),
            parts.join(", ")
        ))?;
        Ok(worst)
    }
}
