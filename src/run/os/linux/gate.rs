//! Lets a fork server have one child at a time, and nothing else start a process.
//!
//! A program's own code may run in its server, so the kernel asks the helper about each fork.

use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::process::{Pid, Signal, kill_process};

use super::procfs;
use crate::run::orders;

/// The listening end of a seccomp filter.
pub struct Gate(OwnedFd);

impl Gate {
    pub fn receive(socket: &UnixStream) -> Option<Self> {
        orders::receive_with(socket, &mut [0]).ok()?.1.pop().map(Self)
    }

    /// Lets `server` go on if it is alone. Any other process that has asked is killed.
    pub fn answer(&self, server: Pid) {
        // SAFETY: these calls have no safe wrapper. The first fills a local of plain integers,
        // which must be zero, and the second only reads one.
        unsafe {
            let mut asked: libc::seccomp_notif = std::mem::zeroed();
            if libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut asked) != 0 {
                return;
            }
            let Some(asker) = Pid::from_raw(asked.pid as i32) else { return };
            let is_fork = libc::c_long::from(asked.data.nr) == libc::SYS_clone;
            if !(is_fork && asker == server && procfs::members(server).len() == 1) {
                let _ = kill_process(asker, Signal::KILL);
                return;
            }
            let flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
            let leave = libc::seccomp_notif_resp { id: asked.id, val: 0, error: 0, flags };
            libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &leave);
        }
    }
}

impl AsFd for Gate {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
