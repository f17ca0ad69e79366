//! Linux: confinement by Landlock for files and seccomp for everything else.

mod bpf;
mod gate;
mod paths;
mod procfs;
mod syscalls;
mod waiting;

use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::Path;

use anyhow::Result;
pub use gate::Gate;
pub use procfs::{members, sample, sample_below};
use rustix::process::{Signal, getpid};
use rustix::thread::{CapabilitySet, CapabilitySets};
pub use waiting::activity_below;

use crate::run::orders;
use crate::run::protocol::{Forking, Request};

pub const MAXRSS_UNIT: u64 = 1024;

/// What this kernel confines with, or why it cannot.
pub fn confinement_support() -> Result<String, String> {
    const QUERY_VERSION: u32 = 1;
    // SAFETY: the landlock crate does not expose the version. This form of the call reads no
    // memory and creates nothing.
    let version = unsafe {
        libc::syscall(libc::SYS_landlock_create_ruleset, 0_usize, 0_usize, QUERY_VERSION)
    };
    if version < 1 {
        let why = match io::Error::last_os_error().raw_os_error() {
            Some(libc::EOPNOTSUPP) => {
                "Landlock is disabled in this kernel; add it to the lsm= boot parameter"
            }
            Some(libc::EPERM | libc::EACCES) => "a container or security policy forbids Landlock",
            _ => "this kernel offers no Landlock, which came with Linux 5.13",
        };
        return Err(why.to_owned());
    }
    if !bpf::is_supported() {
        return Err("this kernel offers no seccomp filters".to_owned());
    }
    Ok(format!("Landlock ABI {version} and seccomp"))
}

/// Gives a pipe the room that contest systems do. Past the user's quota it keeps its usual size.
pub fn widen(pipe: &io::PipeWriter) {
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
}

/// Makes a named pipe.
pub fn make_pipe(path: &Path) -> io::Result<()> {
    Ok(rustix::fs::mkfifoat(rustix::fs::CWD, path, 0o600.into())?)
}

pub fn adopt_orphans() -> io::Result<()> {
    Ok(rustix::process::set_child_subreaper(Some(getpid()))?)
}

/// Prepares what the child does to itself between fork and exec. A fork server's gate comes by the socket.
pub fn restriction(
    request: &Request,
) -> Result<(impl FnMut() -> io::Result<()> + use<>, Option<UnixStream>)> {
    let prepare = |allowed| {
        paths::ruleset(request, allowed).map(|rules| (rules, syscalls::filter(allowed.forking)))
    };
    let mut confinement = request.confinement.as_ref().map(prepare).transpose()?;
    let has_gate = request.confinement.as_ref().is_some_and(|one| one.forking == Forking::Serves);
    let (sender, receiver) = has_gate.then(UnixStream::pair).transpose()?.unzip();
    let restrict = move || {
        // For the one case that the helper cannot handle: its own SIGKILL.
        rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
        let Some((ruleset, filter)) = &mut confinement else { return Ok(()) };
        // This also sets no_new_privs, without which root would regain its powers on exec.
        paths::enforce(ruleset.try_clone()?)?;
        let none = CapabilitySet::empty();
        let powerless = CapabilitySets { effective: none, permitted: none, inheritable: none };
        rustix::thread::set_capabilities(None, powerless)?;
        match &sender {
            Some(sender) => {
                orders::send_with(sender, &[0], &[filter.install_with_listener(getpid())?.as_fd()])
            }
            None => filter.install(getpid(), 0).map(drop),
        }
    };
    Ok((restrict, receiver))
}
