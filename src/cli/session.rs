//! What a command works with. This is the only place that chooses a problem.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::options::{Machine, Setting};
use crate::base::cache::Cache;
use crate::base::error::usage;
use crate::base::{console, escape, files};
use crate::corpus::{self, Corpus, Filter};
use crate::judge::{Solution, discover};
use crate::problem::external::{CONFIG_FILE, External};
use crate::problem::rectangle::Rectangle;
use crate::problem::{Problem, Structure};
use crate::report::progress::Progress;
use crate::run::{Builder, Languages, Runner, Sandbox};

#[derive(Clone, Copy)]
pub struct Session<'a> {
    pub problem: &'a dyn Problem,
    pub builder: &'a Builder,
}

impl Machine {
    /// `private` names the folders that confined programs must never read.
    pub fn builder(&self, private: &[PathBuf]) -> Result<Builder> {
        let languages = Languages::load(self.config.as_deref())?;
        Ok(Builder::new(
            Cache::new()?,
            languages,
            Sandbox::new(self.sandbox, private),
            self.time_scale,
        ))
    }
}

impl Setting {
    /// `tests` names the folders that hold answers.
    pub fn open<T>(&self, tests: &[PathBuf], work: impl FnOnce(Session) -> Result<T>) -> Result<T> {
        let folder = self.problem_folder()?;
        let private: Vec<_> =
            tests.iter().cloned().chain(folder.iter().map(|one| one.join("."))).collect();
        let builder = &self.machine.builder(&private)?;
        match folder {
            Some(folder) => work(Session { problem: &External::load(&folder, builder)?, builder }),
            None => {
                let session = Session { problem: &Rectangle(builder), builder };
                session.suggest(problem_around(Path::new(".")));
                work(session)
            }
        }
    }

    fn problem_folder(&self) -> Result<Option<PathBuf>> {
        match &self.problem {
            None => Ok(Path::new(CONFIG_FILE).exists().then(PathBuf::new)),
            Some(file) if file.ends_with(CONFIG_FILE) => Ok(file.parent().map(PathBuf::from)),
            Some(folder) if folder.join(CONFIG_FILE).exists() => Ok(Some(folder.clone())),
            Some(folder) => Err(usage!(
                "{} has no {CONFIG_FILE}; `hardcase init DIR` writes one",
                escape::path(folder)
            )),
        }
    }
}

impl<'a> Session<'a> {
    /// For `what`, which must understand the input.
    pub fn structure(self, what: &str) -> Result<&'a dyn Structure> {
        self.problem.structure().ok_or_else(|| {
            let name = self.problem.name();
            usage!("{what} works only on the built-in problem; the inputs of \"{name}\" are just text to hardcase")
        })
    }

    /// Without --problem, a solution to the user's own problem would quietly fail the built-in one.
    pub fn warn_of_other_problem(self, solutions: &[PathBuf]) {
        let is_built_in = self.problem.structure().is_some();
        let was_warned = problem_around(Path::new(".")).is_some();
        if is_built_in && !was_warned {
            self.suggest(solutions.iter().find_map(|path| problem_around(path)));
        }
    }

    fn suggest(self, other_problem: Option<PathBuf>) {
        if let Some(folder) = other_problem.map(escape::shell_word) {
            let name = self.problem.name();
            console::warn(&format!("working on {name}; did you mean --problem {folder}?"));
        }
    }

    /// The chosen cases of `tests`, or of the problem's own corpus if that is empty.
    pub fn corpus(
        self,
        tests: &[PathBuf],
        seed: u64,
        filter: &Filter,
        runners: &mut [Runner],
    ) -> Result<Corpus> {
        let all = if tests.is_empty() {
            let progress = Progress::start("preparing the corpus");
            let (is_wanted, made) =
                (|name: &str| filter.admits(name), |all| progress.made_case(all));
            corpus::cached(self.problem, seed, &self.builder.cache, is_wanted, runners, &made)?
        } else {
            Corpus::open_all(tests)?
        };
        let name = self.problem.name();
        if let Some(other) = all.made_for.iter().find(|other| *other != name)
            && !tests.is_empty()
        {
            console::warn(&format!(
                "these cases were made for \"{other}\", but get the limits and comparison of \
                 \"{name}\"; give their own problem with --problem"
            ));
        }
        Ok(Corpus { cases: filter.apply(all.cases, |case| &case.name)?, ..all })
    }

    /// The solutions in `folder`, or else the problem's own, labelled by their path below it.
    pub fn known_solutions(self, folder: Option<&Path>) -> Result<Vec<Solution<'a>>> {
        let folder = match folder {
            Some(folder) => Some(folder.to_owned()),
            None => self.problem.known_solutions()?,
        };
        let mut found = discover(folder.as_slice(), self.problem, &self.builder.languages, None)?;
        found.passed_over.iter().for_each(|why| console::warn(&format!("passed over {why}")));
        for solution in &mut found.solutions {
            let below = solution
                .path()
                .zip(folder.as_ref())
                .and_then(|(path, top)| path.strip_prefix(top).ok());
            if let Some(below) = below.filter(|below| below.parent().is_some()) {
                solution.label = escape::path(below);
            }
        }
        Ok(found.solutions)
    }
}

fn problem_around(path: &Path) -> Option<PathBuf> {
    let path = files::normalised(path);
    path.ancestors().find(|above| above.join(CONFIG_FILE).exists()).map(PathBuf::from)
}

/// The width to lay text out for.
pub fn columns() -> usize {
    console::size().map_or(100, |(columns, _)| columns)
}
