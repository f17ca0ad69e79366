//! Compiles rules for system calls into a seccomp program.
//!
//! The program is installed once for every run, at a cost in proportion to its length. Runs of
//! neighbouring calls with the same rule therefore share one branch of a binary search, which
//! general-purpose filter compilers do not do.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::{BPF_ABS, BPF_ALU, BPF_AND, BPF_JA, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, BPF_W};
use rustix::process::Pid;

#[cfg(target_arch = "x86_64")]
const AUDIT_ARCH: u32 = 0xc000_003e;
#[cfg(target_arch = "aarch64")]
const AUDIT_ARCH: u32 = 0xc000_00b7;

/// Stands for the confined process's id, which is known only after the fork.
pub const OWN_PID: u32 = 0x7fff_fffe;

/// Offsets in the kernel's `seccomp_data`.
const NUMBER_OFFSET: u32 = 0;
const ARCH_OFFSET: u32 = 4;
const ARGUMENTS_OFFSET: u32 = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Allow,
    Fail(i32),
    Kill,
    /// The call waits for the filter's listener.
    Ask,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    Always(Action),
    /// Chooses by whether the low half of an argument, masked, is one of `values`.
    ByArgument {
        index: u32,
        mask: u32,
        values: &'static [u32],
        then: Action,
        otherwise: Action,
    },
}

pub struct Filter(Vec<libc::sock_filter>);

impl Filter {
    /// Of two rules for one call, the later wins.
    pub fn compile(rules: &[(libc::c_long, Rule)], default: Action) -> Self {
        let count = rules.iter().map(|&(number, _)| number as usize + 2).max().unwrap_or(1);
        let mut ranges: Vec<_> = (0..count as u32).map(|at| (at, Rule::Always(default))).collect();
        for &(number, rule) in rules {
            ranges[number as usize].1 = rule;
        }
        ranges.dedup_by_key(|range| range.1);

        let mut program = vec![load(ARCH_OFFSET), jump(BPF_JEQ, AUDIT_ARCH, 1, 0), finish(default)];
        program.push(load(NUMBER_OFFSET));
        program.extend(search(&ranges));
        Self(program)
    }

    pub fn install(&mut self, own: Pid, flags: libc::c_ulong) -> io::Result<i32> {
        for instruction in self.0.iter_mut().filter(|instruction| instruction.k == OWN_PID) {
            instruction.k = own.as_raw_pid() as u32;
        }
        let program = libc::sock_fprog { len: self.0.len() as u16, filter: self.0.as_mut_ptr() };
        set_filter(&program, flags)
    }

    pub fn install_with_listener(&mut self, own: Pid) -> io::Result<OwnedFd> {
        let listener = self.install(own, libc::SECCOMP_FILTER_FLAG_NEW_LISTENER)?;
        // SAFETY: with this flag the kernel returns a new descriptor, which nothing else owns.
        Ok(unsafe { OwnedFd::from_raw_fd(listener) })
    }
}

pub fn is_supported() -> bool {
    // A kernel that has filters gets as far as finding the pointer bad.
    set_filter(std::ptr::null(), 0).is_err_and(|error| error.raw_os_error() == Some(libc::EFAULT))
}

fn set_filter(program: *const libc::sock_fprog, flags: libc::c_ulong) -> io::Result<i32> {
    // Without this flag, kernels before 5.16 slow the filtered program down with mitigations.
    let flags = flags | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: seccomp has no safe wrapper. The kernel only reads through the pointer, and
    // reports a bad one as an error.
    match unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, program) }
    {
        -1 => Err(io::Error::last_os_error()),
        result => Ok(result as i32),
    }
}

/// Each range is its first call number and its rule.
fn search(ranges: &[(u32, Rule)]) -> Vec<libc::sock_filter> {
    if let [(_, rule)] = ranges {
        return decide(*rule);
    }
    let (low, high) = ranges.split_at(ranges.len() / 2);
    let below = search(low);
    let branch = match u8::try_from(below.len()) {
        Ok(skip) => vec![jump(BPF_JGE, high[0].0, skip, 0)],
        Err(_) => vec![jump(BPF_JGE, high[0].0, 0, 1), jump(BPF_JA, below.len() as u32, 0, 0)],
    };
    [branch, below, search(high)].concat()
}

fn decide(rule: Rule) -> Vec<libc::sock_filter> {
    match rule {
        Rule::Always(action) => vec![finish(action)],
        Rule::ByArgument { index, mask, values, then, otherwise } => {
            let mut code =
                vec![load(ARGUMENTS_OFFSET + 8 * index), statement(BPF_ALU | BPF_AND, mask)];
            let tests = values.iter().zip((1..=values.len() as u8).rev());
            code.extend(tests.map(|(&value, skip)| jump(BPF_JEQ, value, skip, 0)));
            code.extend([finish(otherwise), finish(then)]);
            code
        }
    }
}

fn finish(action: Action) -> libc::sock_filter {
    let value = match action {
        Action::Allow => libc::SECCOMP_RET_ALLOW,
        Action::Fail(errno) => libc::SECCOMP_RET_ERRNO | errno as u32,
        Action::Kill => libc::SECCOMP_RET_KILL_PROCESS,
        Action::Ask => libc::SECCOMP_RET_USER_NOTIF,
    };
    statement(BPF_RET, value)
}

fn load(offset: u32) -> libc::sock_filter {
    statement(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn statement(code: u32, k: u32) -> libc::sock_filter {
    libc::sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

fn jump(test: u32, k: u32, jt: u8, jf: u8) -> libc::sock_filter {
    libc::sock_filter { code: (BPF_JMP | test) as u16, jt, jf, k }
}
