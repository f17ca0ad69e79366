//! Warm runs, which spare a search the start of a runtime for each input.
//!
//! A warm run stands only if it ends soon and with an exit code, or uses up a short limit of CPU
//! time. Anything else is run again the ordinary way. Some are compared with an ordinary run,
//! since two programs that a driver gets wrong alike would pass for agreeing.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;

use super::builder::{Builder, Built};
use super::executable::{Call, Executable, Run};
use super::source::Source;
use crate::run::{Cutoff, Cutoffs, Exit, Forking, Order, Runner, Tenant};
use crate::store::files;
use crate::text::units;

/// On a larger input, starting the program is the lesser cost.
pub const WARM_INPUT_BYTES: u64 = 1 << 17;
/// A run that lasts longer is begun again the ordinary way, if it is allowed much longer.
const PATIENCE: Duration = Duration::from_secs(1);
/// The runs that are compared with an ordinary one, from 0.
const AUDITS: [usize; 4] = [0, 1, 64, 4096];
const JVM_WEIGHT: usize = 4;

/// How one program is kept warm, and how that has gone.
pub struct Driver {
    command: Vec<OsString>,
    environment: Vec<(String, OsString)>,
    /// Where the driver was built.
    folder: PathBuf,
    forking: Forking,
    tenant: Arc<Tenant>,
    runs: AtomicUsize,
    /// How often its server was lost.
    losses: AtomicUsize,
}

impl Builder {
    /// `None` if `program` cannot be kept warm.
    pub(super) fn driver(&self, runner: &mut Runner, program: &Executable) -> Option<Driver> {
        let mut build = |language, text, flags: &[&str]| {
            let mut source = Source::from_text(language, text, "").with_flags(flags);
            source.label = "a driver".into();
            match self.build_plain(runner, &source) {
                Ok(Built::Ready(driver)) => Some((driver.folder?, source.file_name)),
                _ => None,
            }
        };
        let (mut command, mut environment) = (program.command.clone(), Vec::new());
        let (mut forking, mut weight) = (Forking::Serves, 1);
        let language = program.language.as_ref();
        let class_path = command.iter().position(|word| word == "-cp" || word == "-jar");
        let folder = if let [file] = &command[..] {
            // A library can be preloaded only into a program that names a loader.
            memchr::memmem::find(&files::head(Path::new(file), 4096)?, b"/ld-")?;
            let flags = ["-shared", "-fPIC", "-ldl"];
            let (folder, _) = build(self.languages.named("c").ok()?, C, &flags)?;
            environment.push(("LD_PRELOAD".into(), folder.join("main").into()));
            environment.push(("LD_BIND_NOW".into(), "1".into()));
            folder
        } else if language?.family() == "python" && language?.run.last()? == "{dir}/{source}" {
            let (folder, name) = build(language?, PYTHON, &[])?;
            command.insert(command.len() - 1, folder.join(name).into());
            folder
        } else {
            let at = class_path.filter(|_| Path::new(&command[0]).ends_with("java"))?;
            let (folder, _) = build(self.languages.named("java").ok()?, JAVA, &[])?;
            let words = ["-Xmn16m".into(), "-cp".into(), (&folder).into(), "HardcaseDriver".into()];
            command.splice(at..at, words);
            (forking, weight) = (Forking::Kills, JVM_WEIGHT);
            folder
        };
        let (tenant, (runs, losses)) = (Arc::new(Tenant { weight }), Default::default());
        Some(Driver { command, environment, folder, forking, tenant, runs, losses })
    }
}

const C: &str = include_str!("driver.c");
const PYTHON: &str = include_str!("driver.py");
const JAVA: &str = include_str!("HardcaseDriver.java");

impl Driver {
    /// One that is lost every few runs costs more than it saves.
    fn is_sound(&self) -> bool {
        self.losses.load(Relaxed) < 3 + self.runs.load(Relaxed) / 8
    }

    fn give_up(&self) {
        self.losses.store(usize::MAX / 2, Relaxed);
    }
}

impl Executable {
    /// The result of a warm run, if one stands, or that of the ordinary run that it was compared with.
    pub(super) fn run_warm(&self, runner: &mut Runner, call: &Call) -> Result<Option<Run>> {
        let is_small =
            |path: &Path| path.metadata().is_ok_and(|file| file.len() <= WARM_INPUT_BYTES);
        let has_files =
            !(self.data.is_empty() && call.placed.is_empty() && call.output_files.is_empty());
        let driver = self.driver.as_ref().filter(|driver| {
            runner.is_warm
                && driver.is_sound()
                && !(has_files || call.leaves_files || call.partner.is_some())
                && call.stdin.iter().chain(call.readable).all(|path| is_small(path))
        });
        let Some(driver) = driver else { return Ok(None) };
        let Some(warm) = self.order(driver, runner, call)? else { return Ok(None) };
        if warm.exceeded.is_some() || !AUDITS.contains(&driver.runs.fetch_add(1, Relaxed)) {
            runner.warm_runs += 1;
            return Ok(Some(warm));
        }
        let result = |run: &Run| fs::read(&run.stdout).map(|output| (run.measured.exit, output));
        let warm = result(&warm)?;
        let mut cold = self.run_cold(runner, call)?;
        let first = result(&cold)?;
        if first != warm {
            // A program that draws at random differs from itself too, but not in whether it prints.
            cold = self.run_cold(runner, call)?;
            if result(&cold)? == first || warm.1.is_empty() {
                log::debug!("{} behaves otherwise when warm, so it is started afresh", self.label);
                driver.give_up();
            }
        }
        Ok(Some(cold))
    }

    fn order(&self, driver: &Driver, runner: &mut Runner, call: &Call) -> Result<Option<Run>> {
        let mut limits = call.limits;
        if limits.time > 2 * PATIENCE {
            limits.time = PATIENCE;
        }
        let (stdout, cutoffs) =
            (runner.fresh_path(call.stdout)?, Cutoffs::new(limits, Duration::ZERO));
        let Call { arguments, readable: named, stdin, .. } = *call;
        let order = Order { arguments, named, stdin, stdout: &stdout, cutoffs };
        let start = || {
            let mut request =
                self.base_request(&driver.command, driver.forking, limits.memory, cutoffs);
            request.environment.extend_from_slice(&driver.environment);
            request.confinement.iter_mut().for_each(|one| one.readable.push(driver.folder.clone()));
            request
        };
        let measured = match runner.run_warm(&driver.tenant, start, &order) {
            Ok(Some(measured)) => measured,
            Ok(None) => return Ok(None),
            Err(why) => {
                runner.wanted.check()?;
                log::debug!("{} was not kept warm: {why:#}", self.label);
                driver.losses.fetch_add(1, Relaxed);
                return Ok(None);
            }
        };
        log::debug!(
            "ran {} warm: {} after {}",
            self.label,
            measured.exit,
            units::duration(measured.cpu)
        );
        let run = self.conclude(None, stdout, call, measured)?;
        let stands = match (run.measured.stopped_by, run.exceeded) {
            (Some(Cutoff::Cpu), _) => limits == call.limits,
            (None, None) => matches!(run.measured.exit, Exit::Code(_)),
            _ => false,
        };
        Ok(stands.then_some(run))
    }
}
