//! Starting, reaping and killing a program's processes. All of the crate's `unsafe` is under here.
#![allow(unsafe_code)]

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
use linux as platform;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(target_os = "macos")]
use macos as platform;
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
compile_error!("hardcase runs on Linux and macOS; on Windows, use WSL");

use std::io::{self, ErrorKind};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;
pub use platform::{activity_below, confinement_support, make_pipe, sample_below, widen};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, setrlimit};

use super::measurement::Exit;
use super::meter::Sample;
use super::protocol::{Cutoffs, Request};
use crate::text::units::MIB;

pub fn become_helper() -> Result<()> {
    let names = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let descriptors = names.filter_map(|entry| entry.file_name().to_str()?.parse::<i32>().ok());
    for descriptor in descriptors.filter(|&descriptor| descriptor > 2) {
        // SAFETY: files that the judge inherited have no owner in Rust. This sets a flag on
        // them, so that programs do not inherit them in turn, and touches no memory.
        unsafe { libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC) };
    }
    Ok(platform::adopt_orphans()?)
}

/// Has glibc keep freed memory for the next case. Giving it back and faulting it in again costs a
/// third of the time of making a corpus.
pub fn keep_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for (setting, bytes) in
        [(libc::M_MMAP_THRESHOLD, 32 * MIB), (libc::M_TRIM_THRESHOLD, 256 * MIB)]
    {
        // SAFETY: mallopt has no safe wrapper. It takes two integers, and sets one of glibc's own.
        unsafe { libc::mallopt(setting, bytes as i32) };
    }
}

/// Whether this process was started with `signal` ignored, as `nohup` does.
pub fn is_signal_ignored(signal: i32) -> bool {
    // SAFETY: sigaction has no safe wrapper. With no new action it only fills the local, which is
    // plain integers, for which zero is valid.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    }
}

/// Waits until one of `ends` can be read, or for `time`. Returns which can.
pub fn readable<const N: usize>(
    ends: [Option<BorrowedFd>; N],
    time: Duration,
) -> Result<[bool; N]> {
    let mut watched = ends.iter().flatten().map(|fd| PollFd::new(fd, PollFlags::IN)).collect_vec();
    match poll(&mut watched, Some(&Timespec::try_from(time)?)) {
        Ok(_) | Err(rustix::io::Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    let mut ready = watched.iter().map(|fd| !fd.revents().is_empty());
    Ok(ends.map(|end| end.is_some() && ready.next() == Some(true)))
}

/// A running program and all that it starts. Dropping it kills them.
pub struct Tree {
    root: Pid,
    reaped: Reaped,
    is_over: bool,
    /// Where a fork server asks leave to fork.
    gate: Option<platform::Gate>,
}

/// What the kernel reported of the processes that have ended.
#[derive(Clone, Copy, Default)]
pub struct Reaped {
    /// How the first process ended.
    pub exit: Option<Exit>,
    pub cpu: Duration,
    pub peak_memory: u64,
}

impl Tree {
    pub fn start(mut command: Command, request: &Request) -> Result<Self> {
        let cutoffs = request.cutoffs;
        let (mut restrict, socket) = platform::restriction(request)?;
        // SAFETY: limits must be set between fork and exec. The helper has one thread, so the
        // child inherits no held lock and may allocate.
        unsafe {
            command.pre_exec(move || {
                rustix::process::setsid()?;
                set_limits(&cutoffs)?;
                restrict()
            })
        };
        // A helper that was forked while the file was being written holds it briefly.
        let is_busy = |error: &io::Error| error.kind() == ErrorKind::ExecutableFileBusy;
        let mut attempts = 1..100;
        let child = loop {
            match command.spawn() {
                Err(error) if is_busy(&error) && attempts.next().is_some() => {}
                outcome => break outcome?,
            }
            std::thread::sleep(Duration::from_millis(5));
        };
        let gate = socket.as_ref().and_then(platform::Gate::receive);
        Ok(Self { root: Pid::from_child(&child), reaped: Reaped::default(), is_over: false, gate })
    }

    /// Ready when a process waits at the gate.
    pub fn gate(&self) -> Option<BorrowedFd<'_>> {
        self.gate.as_ref().map(AsFd::as_fd)
    }

    pub fn answer_gate(&self) {
        self.gate.iter().for_each(|gate| gate.answer(self.root));
    }

    /// Collects the processes that have ended. Returns whether the first is among them.
    pub fn reap(&mut self) -> bool {
        self.reap_until_none_is_ready();
        self.reaped.exit.is_some()
    }

    /// Returns whether any child is left.
    fn reap_until_none_is_ready(&mut self) -> bool {
        loop {
            let mut status = 0;
            // SAFETY: only wait4 gives one child's resource use, and it has no safe wrapper. It
            // writes to two locals, and `rusage` is plain integers, for which zero is valid.
            let (pid, usage) = unsafe {
                let mut usage: libc::rusage = std::mem::zeroed();
                (libc::wait4(-1, &mut status, libc::WNOHANG, &mut usage), usage)
            };
            if pid <= 0 {
                return pid == 0;
            }
            let reaped = &mut self.reaped;
            reaped.cpu += duration(usage.ru_utime) + duration(usage.ru_stime);
            let peak = usage.ru_maxrss as u64 * platform::MAXRSS_UNIT;
            reaped.peak_memory = reaped.peak_memory.max(peak);
            if pid == self.root.as_raw_pid() {
                reaped.exit = Some(if libc::WIFEXITED(status) {
                    Exit::Code(libc::WEXITSTATUS(status))
                } else {
                    Exit::Signal(libc::WTERMSIG(status))
                });
            }
        }
    }

    /// The slower, finer measurements are taken only once a limit is at stake.
    pub fn sample(&self, memory_limit: u64, is_overdue: bool) -> Sample {
        let sample = platform::sample(self.root, memory_limit, is_overdue);
        Sample { reaped_cpu: self.reaped.cpu, ..sample }
    }

    /// Kills whatever is left, and waits until it is gone.
    pub fn end(&mut self) -> Reaped {
        if !std::mem::replace(&mut self.is_over, true) {
            // Signals fail only for processes that are already gone.
            let _ = rustix::process::kill_process_group(self.root, Signal::KILL);
            while self.reap_until_none_is_ready() {
                for pid in platform::members(self.root).into_iter().filter_map(Pid::from_raw) {
                    let _ = rustix::process::kill_process(pid, Signal::KILL);
                }
                std::thread::sleep(Duration::from_micros(500));
            }
        }
        self.reaped
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        self.end();
    }
}

/// Memory has no entry here: address-space limits break the JVM, Node.js and Go.
fn set_limits(cutoffs: &Cutoffs) -> io::Result<()> {
    let set = |resource, wanted: u64, may_be_raised: bool| {
        let ceiling = getrlimit(resource).maximum;
        let current = Some(wanted.min(ceiling.unwrap_or(u64::MAX)));
        let maximum = if may_be_raised { ceiling } else { current };
        setrlimit(resource, Rlimit { current, maximum })
    };
    // A little past the memory limit, so that endless recursion is always MLE, never a crash.
    set(Resource::Stack, cutoffs.memory.next_multiple_of(MIB) + 16 * MIB, true)?;
    set(Resource::Fsize, cutoffs.output + 1, false)?;
    // Only a backstop: it counts whole seconds, and can fire early.
    set(Resource::Cpu, 2 * cutoffs.cpu.as_secs() + 5, false)?;
    // One byte, unlike none, also stops a core dump that is piped to a crash reporter.
    Ok(set(Resource::Core, 1, false)?)
}

fn duration(time: libc::timeval) -> Duration {
    Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
}
