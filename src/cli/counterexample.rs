//! What `stress` and `shrink` share: one solution, and shrinking, saving and showing its failure.

use std::ffi::OsString;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

use super::Exit;
use super::options::{Judging, Setting};
use super::session::{self, Session};
use crate::base::error::usage;
use crate::base::units::{self, parse_duration};
use crate::base::words::count;
use crate::base::{console, escape, files, interrupt};
use crate::corpus::Case;
use crate::judge::shrink::{Counterexample, Ending, Shrink, Shrunk};
use crate::judge::{Contestant, Judge, Prepared, Solution};
use crate::problem::TestData;
use crate::report::progress::Progress;
use crate::report::{self, Detail};
use crate::run::Runner;

#[derive(clap::Args)]
pub struct Hunt {
    /// Where to save the counterexample; the folder serves as `check --tests`
    #[arg(long, value_name = "DIR", default_value = "counterexamples")]
    out: PathBuf,
    /// Stop shrinking after this many runs
    #[arg(long, value_name = "N", default_value_t = 1000)]
    shrink_runs: usize,
    /// Stop shrinking after this long
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = parse_duration)]
    shrink_time: Duration,
    /// Shrink a TLE too, though each try may take the whole time limit
    #[arg(long)]
    shrink_timeouts: bool,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    setting: Setting,
}

/// The solution under study, built and ready.
pub struct Subject<'a> {
    pub judge: &'a Judge<'a>,
    pub solution: &'a Solution<'a>,
    pub contestant: &'a Contestant<'a>,
}

impl Hunt {
    pub fn open(&self, work: impl FnOnce(Session) -> Result<Exit>) -> Result<Exit> {
        files::check_folder(&self.out)?;
        self.setting.open(std::slice::from_ref(&self.out), work)
    }

    /// Builds the solution and hands it to `work`, unless it does not compile.
    pub fn with_subject(
        &self,
        session: Session,
        (path, command): (Option<&PathBuf>, &[OsString]),
        runners: &mut [Runner],
        work: impl FnOnce(Subject, &mut [Runner]) -> Result<Exit>,
    ) -> Result<Exit> {
        interrupt::catch()?;
        let paths: Vec<PathBuf> = path.cloned().into_iter().collect();
        let solutions = self.judging.solutions(session, &paths, command)?;
        let [solution] = &solutions[..] else {
            return Err(usage!("found {}; name one of them", count(solutions.len(), "solution")));
        };
        let judge =
            &Judge::new(session.problem, session.builder, self.judging.overrides(), runners.len());
        match judge.prepare(&mut runners[0], solution)? {
            Prepared::Ready(contestant) => {
                work(Subject { judge, solution, contestant: &contestant }, runners)
            }
            Prepared::CompileError(message) => {
                console::print(&report::terminal::compile_error(solution, &message))?;
                Ok(Exit::Failed)
            }
        }
    }

    pub fn conclude(
        &self,
        subject: &Subject,
        runner: &mut Runner,
        found: Counterexample,
    ) -> Result<Exit> {
        let size_before = found.data.input.len();
        let shrunk = self.shrink(subject, runner, found)?;
        if let Some(line) = narrate(&shrunk, size_before) {
            console::print_line(&line)?;
        }
        if shrunk.is_erratic {
            console::print_line(
                "The solution is not deterministic: the same input gave different results.",
            )?;
        }
        let case = save(&self.out, &shrunk.best.data)?;
        let commands =
            self.judging.commands(&self.setting, vec!["--tests".into(), (&self.out).into()]);
        let repeat = commands.repeat(subject.solution, &case);
        let detail = Detail::of_case(subject.judge.problem, &case, &shrunk.best.failure, repeat);
        let saved = format!("Saved {} and its .out", escape::path(&case.input));
        console::print_line(&format!("\n{}\n{saved}", detail.styled(session::columns())))?;
        interrupt::check().map(|()| Exit::Failed)
    }

    fn shrink(
        &self,
        subject: &Subject,
        runner: &mut Runner,
        found: Counterexample,
    ) -> Result<Shrunk> {
        let progress = Progress::start("shrinking");
        let shrink = Shrink {
            judge: subject.judge,
            contestant: subject.contestant,
            max_runs: self.shrink_runs,
            max_time: self.shrink_time,
            shrinks_timeouts: self.shrink_timeouts,
            progress: &|runs, bytes| {
                progress.say(format!("{runs} runs, {}", units::size(bytes as u64)))
            },
        };
        shrink.run(runner, found)
    }
}

fn narrate(shrunk: &Shrunk, size_before: usize) -> Option<String> {
    let [before, after] =
        [size_before, shrunk.best.data.input.len()].map(|size| units::size(size as u64));
    let runs = count(shrunk.runs, "run");
    let gain = if before == after {
        format!("Still {after} after {runs}")
    } else {
        format!("Shrunk from {before} to {after} in {runs}")
    };
    Some(match shrunk.ending {
        Ending::Minimal if shrunk.runs == 0 => return None,
        Ending::Minimal => format!("{gain}."),
        Ending::OutOfBudget => {
            format!("{gain}, when the budget ran out; see --shrink-runs and --shrink-time.")
        }
        Ending::Interrupted => format!("{gain}, when it was interrupted."),
        Ending::Timeout => "A timeout is not shrunk unless --shrink-timeouts is given.".to_owned(),
        Ending::Unrepeatable => {
            "The failure does not always repeat, so it is not shrunk.".to_owned()
        }
        Ending::Opaque => {
            "This is the smallest failing input seen; only the built-in problem's can be shrunk."
                .to_owned()
        }
    })
}

/// Takes the first number that is free. The answer goes first, so no input is ever without one.
fn save(folder: &Path, data: &TestData) -> Result<Case> {
    files::create_folder(folder)?;
    let create = |path: &Path, bytes: &[u8]| {
        let mut draft = files::draft_in(folder)?;
        draft.write_all(bytes)?;
        draft.persist_noclobber(path).map(drop).map_err(|failure| failure.error)
    };
    let mut number = 0;
    loop {
        number += 1;
        let name = format!("counterexample-{number:02}");
        let [input, answer, other] =
            ["in", "out", "ans"].map(|kind| folder.join(format!("{name}.{kind}")));
        if input.exists() || other.exists() {
            continue;
        }
        match create(&answer, &data.answer).and_then(|()| create(&input, &data.input)) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            saved => {
                saved.with_context(files::cannot_write(&input))?;
                return Ok(Case {
                    name,
                    input,
                    answer,
                    input_bytes: data.input.len() as u64,
                    entry: None,
                });
            }
        }
    }
}
