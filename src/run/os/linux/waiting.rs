//! Tells a program that waits for its partner from one that works or sleeps.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use libc::c_long;

use super::procfs;
use crate::run::activity::Activity;

/// Node.js keeps a housekeeping timer of some seconds while it waits.
const LONG_TIMEOUT_MS: i32 = 5000;
const WAKEUPS: &str = "voluntary_ctxt_switches:";

enum Thread {
    Running,
    Sleeping,
    Reading,
    Writing,
    /// On a lock, a child or the like, which says nothing of the program as a whole.
    Parked,
    Hidden,
}

/// Of the program that the helper `parent` runs.
pub fn activity_below(parent: i32) -> Activity {
    let (mut blocked, mut is_asleep, mut is_present) = (None, false, false);
    for pid in procfs::descendants(parent) {
        for folder in procfs::threads(pid) {
            is_present = true;
            match thread(&folder, folder.ends_with(pid.to_string())) {
                Thread::Running => return Activity::Running,
                Thread::Hidden => return Activity::Unknown,
                Thread::Sleeping => is_asleep = true,
                kind @ (Thread::Reading | Thread::Writing) => {
                    let (any_writes, total) = blocked.get_or_insert((false, 0));
                    *any_writes |= matches!(kind, Thread::Writing);
                    *total += procfs::field(&folder.join("status"), WAKEUPS).unwrap_or(0);
                }
                Thread::Parked => {}
            }
        }
    }
    match blocked.filter(|_| !is_asleep) {
        Some((is_writing, wakeups)) => Activity::Waiting { is_writing, wakeups },
        None if is_present => Activity::Idle,
        // It is about to start, or has just ended.
        None => Activity::Running,
    }
}

fn thread(folder: &Path, is_main: bool) -> Thread {
    match procfs::Stat::read(folder).map(|stat| stat.state) {
        Some('S') => {}
        Some('R' | 'D') => return Thread::Running,
        _ => return Thread::Parked,
    }
    let text = match fs::read_to_string(folder.join("syscall")) {
        Ok(text) => text,
        Err(error) if error.kind() == ErrorKind::PermissionDenied || folder.exists() => {
            return Thread::Hidden;
        }
        Err(_) => return Thread::Parked,
    };
    let mut words = text.split_whitespace();
    let Some(call) = words.next().and_then(|word| word.parse().ok()) else {
        return Thread::Running;
    };
    let arguments = words.filter_map(|word| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok());
    match call {
        libc::SYS_read | libc::SYS_readv => Thread::Reading,
        libc::SYS_write | libc::SYS_writev => Thread::Writing,
        libc::SYS_nanosleep | libc::SYS_clock_nanosleep => Thread::Sleeping,
        // Runtimes keep other threads in an event loop whatever the program does.
        _ if is_main && polls_for_ever(call, &Vec::from_iter(arguments)) => Thread::Reading,
        _ => Thread::Parked,
    }
}

fn polls_for_ever(call: c_long, arguments: &[u64]) -> bool {
    let is_null = |at: usize| arguments.get(at) == Some(&0);
    let is_long = |at: usize| {
        arguments.get(at).is_some_and(|&ms| !(0..LONG_TIMEOUT_MS).contains(&(ms as i32)))
    };
    match call {
        libc::SYS_ppoll => is_null(2),
        libc::SYS_pselect6 => is_null(4),
        libc::SYS_epoll_pwait => is_long(3),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_poll => is_long(2),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_select => is_null(4),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_epoll_wait => is_long(3),
        _ => false,
    }
}
