//! One of the setter's programs: built on first use, run confined, and blamed by name.

use std::ffi::OsString;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Error, Result, anyhow, bail};

use crate::base::hash::Key;
use crate::base::units::MIB;
use crate::base::{escape, files, interrupt};
use crate::run::{Builder, Built, Call, Exit, Limits, Program, Reach, Run, Runner, Source};

const MISSING_FILE_SIGNS: [&str; 4] =
    ["FileNotFound", "ModuleNotFound", "MODULE_NOT_FOUND", "o such file or directory"];
const WHAT_GOES_ALONG: &str = "\nit runs in an empty folder, with only the C and C++ headers and \
    Python modules that lie beside it or in an `include` folder";

pub struct Tool<'a> {
    role: &'static str,
    pub path: PathBuf,
    include: Vec<PathBuf>,
    builder: &'a Builder,
    limits: Limits,
    digest: OnceLock<[u8; 32]>,
    program: OnceLock<Result<Box<Program<'a>>, String>>,
}

impl<'a> Tool<'a> {
    /// The limits are there to end a runaway, so they are far looser than the problem's.
    pub fn new(
        role: &'static str,
        path: &Path,
        include: &[PathBuf],
        builder: &'a Builder,
        problem: Limits,
    ) -> Self {
        let limits = Limits {
            time: builder.scale((5 * problem.time).max(Duration::from_secs(10))),
            memory: (2 * problem.memory).max(2048 * MIB),
            output: files::MAX_DATA_BYTES,
        };
        let (path, include) = (path.to_owned(), include.to_vec());
        Self {
            role,
            path,
            include,
            builder,
            limits,
            digest: OnceLock::new(),
            program: OnceLock::new(),
        }
    }

    pub fn is_at(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| self.path.canonicalize().is_ok_and(|own| own == real))
    }

    pub fn source(&self) -> Result<Source<'a>> {
        Source::read(&self.path, &self.builder.languages, None, Reach::Anywhere(&self.include))
    }

    /// Adds this program's text, headers and commands to `key`. It needs no toolchain.
    pub fn fingerprint(&self, key: Key) -> Result<Key> {
        if self.digest.get().is_none() {
            let _ = self.digest.set(self.source()?.fingerprint(Key::default()).bytes());
        }
        Ok(key.with_all(self.digest.get()))
    }

    fn program(&self, runner: &mut Runner) -> Result<&Program<'a>> {
        let mut build = || match self.builder.build(runner, &self.source()?)? {
            Built::Ready(program) => Ok(program),
            Built::Rejected(message) => bail!("it does not compile\n| {}", message.join("\n| ")),
        };
        let built = self.program.get_or_init(|| build().map_err(|error| format!("{error:#}")));
        interrupt::check()?;
        built.as_deref().map_err(|why| anyhow!("{}: {why}", self.describe(&[])))
    }

    /// A call with this program's limits and its own output file.
    pub fn call<'c>(&self) -> Call<'c> {
        Call::new(self.role, self.limits)
    }

    /// Fails if the program goes past a limit. What its exit code means is for the caller to say.
    pub fn run(&self, runner: &mut Runner, call: &Call) -> Result<Run> {
        let run = self.program(runner)?.run(runner, call)?;
        runner.check_disk_space()?;
        match run.exceeded {
            Some(cutoff) => Err(self.fault(call.arguments, &run, cutoff.describe(self.limits))),
            None => Ok(run),
        }
    }

    /// Runs a program that must succeed, and returns what it printed.
    pub fn output(&self, runner: &mut Runner, call: &Call) -> Result<Vec<u8>> {
        let run = self.run(runner, call)?;
        if run.measured.exit != Exit::Code(0) {
            return Err(self.fault(call.arguments, &run, run.measured.exit));
        }
        Ok(std::fs::read(&run.stdout)?)
    }

    pub fn fault(&self, arguments: &[OsString], run: &Run, what: impl Display) -> Error {
        let stderr = run.measured.stderr_tail(10).into_iter().map(|line| format!("\n| {line}"));
        let cause = if run.tried_to_fork { " for starting a process" } else { "" };
        let lacks_a_file =
            MISSING_FILE_SIGNS.iter().any(|sign| run.measured.stderr_text().contains(sign));
        let advice = if lacks_a_file { WHAT_GOES_ALONG } else { "" };
        anyhow!("{} {what}{cause}{}{advice}", self.describe(arguments), stderr.collect::<String>())
    }

    pub fn describe(&self, arguments: &[OsString]) -> String {
        let words = [self.path.as_os_str()].into_iter().chain(arguments.iter().map(AsRef::as_ref));
        format!("the {} `{}`", self.role, escape::shell_line(words))
    }
}
