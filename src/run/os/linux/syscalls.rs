//! The system calls that a confined program may make.

use libc::*;

use super::bpf::Action::{Allow, Ask, Fail, Kill};
use super::bpf::{Action, Filter, OWN_PID, Rule};
use crate::run::protocol::Forking;

/// Calls that act on the caller alone, or on paths, which Landlock checks.
#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    // Open files.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2,
    SYS_fstat, SYS_fstatfs, SYS_fsync, SYS_fdatasync, SYS_ftruncate, SYS_getdents64, SYS_splice,
    SYS_copy_file_range,
    // Paths.
    SYS_newfstatat, SYS_statx, SYS_statfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat,
    SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_umask,
    SYS_execve,
    // Memory. memfd_create is left out: what is written to it is in no resident size.
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_membarrier, SYS_get_mempolicy, SYS_pkey_alloc, SYS_pkey_free, SYS_pkey_mprotect,
    // Threads and waiting.
    SYS_futex, SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_sched_yield, SYS_exit,
    SYS_exit_group, SYS_wait4, SYS_waitid, SYS_nanosleep, SYS_clock_nanosleep, SYS_restart_syscall,
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2,
    SYS_eventfd2,
    // The caller's own signals and timers.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_getitimer, SYS_setitimer, SYS_timer_create,
    SYS_timer_settime, SYS_timer_gettime, SYS_timer_delete, SYS_timerfd_create,
    SYS_timerfd_settime, SYS_timerfd_gettime,
    // Questions.
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_times, SYS_getrusage, SYS_getpid,
    SYS_getppid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getresuid,
    SYS_getresgid, SYS_getgroups, SYS_getpgid, SYS_getsid, SYS_capget, SYS_uname, SYS_sysinfo,
    SYS_getcpu, SYS_getrandom, SYS_getpriority, SYS_sched_getaffinity, SYS_sched_getparam,
    SYS_sched_getscheduler, SYS_sched_get_priority_min, SYS_sched_get_priority_max,
    // A connected pair of sockets, which is the only kind that can be made.
    SYS_sendto, SYS_recvfrom, SYS_recvmsg, SYS_shutdown, SYS_getsockname, SYS_getsockopt,
];

#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const HARMLESS_HERE: &[c_long] = &[
    SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_creat, SYS_mkdir, SYS_rmdir,
    SYS_unlink, SYS_rename, SYS_renameat, SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_eventfd,
    SYS_epoll_create, SYS_epoll_wait, SYS_alarm, SYS_pause, SYS_time, SYS_getpgrp, SYS_arch_prctl,
    SYS_getrlimit, SYS_setrlimit, SYS_sendfile, SYS_fadvise64,
];

/// renameat, sendfile, getrlimit, setrlimit and fadvise64, which libc does not name here.
#[cfg(target_arch = "aarch64")]
const HARMLESS_HERE: &[c_long] = &[38, 71, 163, 164, 223];

/// Compilers read a stranger's text but never run it, so they are trusted with more.
#[rustfmt::skip]
const FOR_COMPILERS: &[c_long] = &[
    SYS_tgkill, SYS_prctl, SYS_fchmod, SYS_fchmodat, SYS_utimensat, SYS_linkat,
    SYS_symlinkat, SYS_fallocate, SYS_flock, SYS_setpgid, SYS_sendmsg,
    #[cfg(target_arch = "x86_64")] SYS_chmod,
];

const ALL_BITS: u32 = u32::MAX;
const DENY: Action = Fail(EPERM);

const fn only(index: u32, mask: u32, values: &'static [u32]) -> Rule {
    only_else(index, mask, values, DENY)
}

const fn only_else(index: u32, mask: u32, values: &'static [u32], otherwise: Action) -> Rule {
    Rule::ByArgument { index, mask, values, then: Allow, otherwise }
}

const fn except(index: u32, mask: u32, values: &'static [u32]) -> Rule {
    Rule::ByArgument { index, mask, values, then: DENY, otherwise: Allow }
}

/// Before its third version, Landlock let an open that does not write still empty a file.
const fn open_with_flags_at(index: u32) -> Rule {
    const MASK: u32 = (O_ACCMODE | O_TRUNC) as u32;
    except(index, MASK, &[(O_RDONLY | O_TRUNC) as u32, MASK])
}

const THREAD: u32 = CLONE_THREAD as u32;

const F_SETOWN_EX: u32 = 15;
const STREAM_IOCTLS: &[u32] = &[FIONREAD as u32, FIONBIO as u32, FIOCLEX as u32, FIONCLEX as u32];

const GUARDED: &[(c_long, Rule)] = &[
    (SYS_openat, open_with_flags_at(2)),
    #[cfg(target_arch = "x86_64")]
    (SYS_open, open_with_flags_at(1)),
    (SYS_kill, only(0, ALL_BITS, &[OWN_PID, 0])),
    (SYS_tkill, only(0, ALL_BITS, &[OWN_PID])),
    (SYS_tgkill, only(0, ALL_BITS, &[OWN_PID])),
    // .NET sets each new thread's own.
    (SYS_sched_setaffinity, only(0, ALL_BITS, &[0])),
    (SYS_prlimit64, only(0, ALL_BITS, &[OWN_PID, 0])),
    // Naming a file's owner is a way to send it signals.
    (SYS_fcntl, except(1, ALL_BITS, &[F_SETOWN as u32, F_SETOWN_EX, F_SETLEASE as u32])),
    (SYS_prctl, only(0, ALL_BITS, &[PR_SET_NAME as u32, PR_GET_NAME as u32])),
    (SYS_ioctl, only_else(1, ALL_BITS, STREAM_IOCTLS, Fail(ENOTTY))),
    (SYS_socket, Rule::Always(Fail(EACCES))),
    // Java and rustc need a pair. A datagram pair could also send to other sockets.
    (SYS_socketpair, only(1, 0xf, &[SOCK_STREAM as u32, SOCK_SEQPACKET as u32])),
];

pub fn filter(forking: Forking) -> Filter {
    let allow = |&number: &c_long| (number, Rule::Always(Allow));
    let mut rules: Vec<_> = HARMLESS.iter().chain(HARMLESS_HERE).map(allow).collect();
    rules.extend(GUARDED);
    let on_fork = match forking {
        // Nothing else kills, so SIGSYS has one meaning.
        Forking::Kills => Kill,
        Forking::Fails => DENY,
        Forking::Serves => {
            // A child's id is not known here, so one that sends a signal is ended, and run afresh.
            rules.extend([SYS_kill, SYS_tkill, SYS_tgkill].map(|call| (call, Rule::Always(Ask))));
            // This hands the helper its gate.
            rules.push(allow(&SYS_sendmsg));
            Ask
        }
        Forking::Works => {
            rules.extend(FOR_COMPILERS.iter().map(allow));
            Allow
        }
    };
    rules.extend([
        (SYS_clone, only_else(0, THREAD, &[THREAD], on_fork)),
        #[cfg(target_arch = "x86_64")]
        (SYS_fork, Rule::Always(on_fork)),
        #[cfg(target_arch = "x86_64")]
        (SYS_vfork, Rule::Always(on_fork)),
    ]);
    // "No such call" is the refusal from which runtimes fall back, as from clone3 to clone.
    Filter::compile(&rules, Fail(ENOSYS))
}
