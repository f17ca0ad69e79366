//! macOS: limits only. A program's tree is its process group.

use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use anyhow::Result;
use rustix::process::Pid;

use crate::run::activity::Activity;
use crate::run::limits::MAX_TASKS;
use crate::run::meter::{ProcessSample, Sample};
use crate::run::protocol::Request;

pub const MAXRSS_UNIT: u64 = 1;

pub fn confinement_support() -> Result<String, String> {
    Err("confinement needs Linux".to_owned())
}

pub fn activity_below(_parent: i32) -> Activity {
    Activity::Unknown
}

/// The size of a pipe cannot be chosen here.
pub fn widen(_pipe: &io::PipeWriter) {}

pub fn adopt_orphans() -> io::Result<()> {
    // macOS has no such call: orphans go to launchd, and are found by their process group.
    Ok(())
}

/// Nothing is confined here, so there is none.
pub enum Gate {}

impl Gate {
    pub fn receive(_socket: &UnixStream) -> Option<Self> {
        None
    }

    pub fn answer(&self, _server: Pid) {}
}

impl AsFd for Gate {
    fn as_fd(&self) -> BorrowedFd<'_> {
        match *self {}
    }
}

pub fn restriction(
    request: &Request,
) -> Result<(impl FnMut() -> io::Result<()> + use<>, Option<UnixStream>)> {
    anyhow::ensure!(request.confinement.is_none(), "confinement needs Linux");
    Ok((|| Ok(()), None))
}

/// It fails, so no program is kept warm here.
pub fn make_pipe(_path: &std::path::Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn sample_below(_parent: i32, _memory_limit: u64, _is_overdue: bool) -> Sample {
    Sample::default()
}

pub fn members(root: Pid) -> Vec<i32> {
    let mut pids = vec![0; MAX_TASKS + 1];
    let bytes = size_of_val(pids.as_slice()) as i32;
    // SAFETY: libproc has no safe wrapper. It writes at most `bytes` bytes of process ids.
    unsafe { libc::proc_listpgrppids(root.as_raw_pid(), pids.as_mut_ptr().cast(), bytes) };
    pids.retain(|&pid| pid > 0);
    pids
}

pub fn sample(root: Pid, _memory_limit: u64, _is_overdue: bool) -> Sample {
    let processes = members(root).into_iter().filter_map(sample_process).collect();
    Sample { processes, ..Sample::default() }
}

fn sample_process(pid: i32) -> Option<ProcessSample> {
    // SAFETY: libproc has no safe wrapper. The structure is plain integers, and is the one that
    // the flavour asks the kernel to fill.
    let usage = unsafe {
        let mut usage: libc::rusage_info_v2 = std::mem::zeroed();
        let status = libc::proc_pid_rusage(pid, libc::RUSAGE_INFO_V2, (&raw mut usage).cast());
        (status == 0).then_some(usage)?
    };
    Some(ProcessSample {
        pid,
        own_cpu: from_ticks(usage.ri_user_time + usage.ri_system_time),
        children_cpu: from_ticks(usage.ri_child_user_time + usage.ri_child_system_time),
        memory: usage.ri_resident_size,
        threads: 1,
    })
}

// libc points to the mach2 crate for this one call.
#[allow(deprecated)]
fn from_ticks(ticks: u64) -> Duration {
    let mut base = libc::mach_timebase_info { numer: 1, denom: 1 };
    // SAFETY: the length of a tick is known only to the kernel, which writes it to this local.
    unsafe { libc::mach_timebase_info(&mut base) };
    Duration::from_nanos(ticks * u64::from(base.numer) / u64::from(base.denom))
}
