//! One thread's means to run processes: a launcher, private files, and its share of the machine.

use std::fs;
use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock};

use anyhow::{Context, Result, anyhow, bail};

use super::conversation::{Conversation, Exchange};
use super::launcher::{Launcher, Wanted};
use super::measurement::Measurement;
use super::protocol::Request;
use super::server::Order;
use super::warm::{Servers, Tenant};
use crate::store::{Data, files};
use crate::text::{escape, units};

type StartLauncher = dyn Fn() -> Result<Box<dyn Launcher>> + Send + Sync;

/// What all runners share.
pub struct Machine {
    start_launcher: Box<StartLauncher>,
    /// Shared by ordinary work, and held alone by a run that is being retimed.
    timing_lock: RwLock<()>,
}

impl Machine {
    pub fn new<L: Launcher + 'static>(
        start: impl Fn() -> Result<L> + Send + Sync + 'static,
    ) -> Self {
        let start_launcher = Box::new(move || Ok(Box::new(start()?) as Box<dyn Launcher>));
        Self { start_launcher, timing_lock: RwLock::default() }
    }
}

/// Which of two programs that run together is meant. One that runs alone has the main seat.
#[derive(Clone, Copy)]
pub enum Seat {
    Main,
    Partner,
}

pub struct Runner {
    machine: Arc<Machine>,
    /// Started on first use.
    launcher: Option<Box<dyn Launcher>>,
    holds_lock: bool,
    servers: Servers,
    /// Whether programs may be kept warm.
    pub is_warm: bool,
    /// How many results have come from warm runs.
    pub warm_runs: usize,
    pub wanted: Wanted,
}

impl Runner {
    pub fn new(machine: &Arc<Machine>) -> Self {
        let (launcher, holds_lock, servers, is_warm, warm_runs, wanted) = Default::default();
        let machine = Arc::clone(machine);
        Self { machine, launcher, holds_lock, servers, is_warm, warm_runs, wanted }
    }

    pub fn has_started(&self) -> bool {
        self.launcher.is_some()
    }

    fn launcher(&mut self) -> Result<&mut Box<dyn Launcher>> {
        match &mut self.launcher {
            Some(launcher) => Ok(launcher),
            empty => Ok(empty.insert((self.machine.start_launcher)()?)),
        }
    }

    fn folder(&mut self) -> Result<&Path> {
        Ok(self.launcher()?.folder())
    }

    /// Does `work` while no other runner runs a process or is [`busy`](Self::busy).
    pub fn alone<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let machine = Arc::clone(&self.machine);
        let _alone = machine.timing_lock.write();
        self.holds_lock = true;
        let result = work(self);
        self.holds_lock = false;
        result
    }

    /// Does heavy work in this process, waiting first for any run that must be alone.
    pub fn busy<T>(&self, work: impl FnOnce() -> T) -> T {
        let _shared = (!self.holds_lock).then(|| self.machine.timing_lock.read());
        work()
    }

    /// A private path called `name` at which nothing exists.
    pub fn fresh_path(&mut self, name: &str) -> Result<PathBuf> {
        let path = self.folder()?.join(name);
        // Not truncated instead: ext4 flushes a file that is rewritten in place.
        match fs::remove_file(&path) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(error).with_context(files::cannot_write(&path))
            }
            _ => Ok(path),
        }
    }

    /// A private file that holds `data`. A copy lasts until `name` is used again.
    pub fn stage(&mut self, name: &str, data: &Data) -> Result<PathBuf> {
        let folder = self.folder()?;
        if let Some(own) = data.path().filter(|path| path.starts_with(folder)) {
            return Ok(own.to_owned());
        }
        let path = self.fresh_path(name)?;
        data.write_to(&path).map(|()| path)
    }

    /// Like [`stage`](Self::stage), for what `fill` writes.
    pub fn stage_with(
        &mut self,
        name: &str,
        fill: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<PathBuf> {
        let path = self.fresh_path(name)?;
        let file = fs::File::create(&path).with_context(files::cannot_write(&path))?;
        let mut file = BufWriter::new(file);
        fill(&mut file)?;
        file.flush().with_context(files::cannot_write(&path)).map(|()| path.clone())
    }

    /// The folder that programs run in, emptied of what the last one left.
    pub fn empty_scratch(&mut self, seat: Seat) -> Result<PathBuf> {
        let scratch = self.scratch(seat)?;
        let is_link = |entry: fs::DirEntry| {
            entry.file_name() == "dev" && entry.file_type().is_ok_and(|kind| kind.is_symlink())
        };
        if !files::listing(&scratch).map(is_link).eq([true]) {
            make_scratch(&scratch)?;
        }
        Ok(scratch)
    }

    pub fn scratch(&mut self, seat: Seat) -> Result<PathBuf> {
        Ok(self.folder()?.join(match seat {
            Seat::Main => "scratch",
            Seat::Partner => "partner",
        }))
    }

    /// Fails if the disk is full, since a program that could not write is not to blame.
    pub fn check_disk_space(&mut self) -> Result<()> {
        let folder = self.folder()?;
        if files::is_disk_full(folder) {
            let place = escape::path(files::parent(folder));
            bail!("no space left on the disk that holds {place}; free some, or set TMPDIR");
        }
        Ok(())
    }

    /// Runs a process. `label` says what it is, for `--verbose`.
    pub fn run(&mut self, label: &str, request: &Request) -> Result<Measurement> {
        let wanted = self.wanted.clone();
        let reply = self.with_launcher(|launcher| launcher.launch(request, &wanted))?;
        let measured = reply.map_err(|message| anyhow!(message))?;
        log_run(label, request, &measured);
        Ok(measured)
    }

    /// Runs a program in its server, which `request` starts. `None` if there is no room for one.
    pub fn run_warm(
        &mut self,
        tenant: &Arc<Tenant>,
        request: impl FnOnce() -> Request,
        order: &Order,
    ) -> Result<Option<Measurement>> {
        let _shared = (!self.holds_lock).then(|| self.machine.timing_lock.read());
        self.servers.run(tenant, request, order, &self.wanted)
    }

    /// As [`run`](Self::run), for a solution and its interactor.
    pub fn converse(&mut self, labels: [&str; 2], conversation: &Conversation) -> Result<Exchange> {
        let exchange = self.with_launcher(|launcher| launcher.converse(conversation))?;
        log_run(labels[0], conversation.solution.0, &exchange.solution);
        log_run(labels[1], conversation.interactor.0, &exchange.interactor);
        Ok(exchange)
    }

    fn with_launcher<T>(&mut self, work: impl FnOnce(&mut dyn Launcher) -> Result<T>) -> Result<T> {
        let machine = Arc::clone(&self.machine);
        let _shared = (!self.holds_lock).then(|| machine.timing_lock.read());
        // Dropping the launcher ends whatever it is running.
        work(self.launcher()?.as_mut()).inspect_err(|_| self.launcher = None)
    }
}

/// Makes an empty folder for programs to run in.
pub(super) fn make_scratch(scratch: &Path) -> Result<()> {
    files::remove_tree(scratch)
        .and_then(|()| fs::create_dir(scratch))
        // Contestants write `./dev/stdin`, which works on judges that run them in `/`.
        .and_then(|()| std::os::unix::fs::symlink("/dev", scratch.join("dev")))
        .with_context(files::cannot_write(scratch))
}

fn log_run(label: &str, request: &Request, measured: &Measurement) {
    log::debug!(
        "{label}: {} after {} of CPU time, with {}\n{}",
        measured.exit,
        units::duration(measured.cpu),
        units::size(measured.peak_memory),
        escape::shell_line(&request.command),
    );
}
