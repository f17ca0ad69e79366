//! Limits that hardcase inherited from its shell, and that a solution must not be blamed for.

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::limits::{Limits, MAX_TASKS};
use super::measurement::{Cutoff, Exit, Measurement};
use crate::text::units::{self, MIB};

/// The JVM, Node.js and Go reserve up to this much address space without using it.
const RESERVED_SPACE: u64 = 16 << 30;
const USUAL_OPEN_FILES: u64 = 1024;

#[rustfmt::skip]
const MEMORY_SIGNS: &[&str] = &[
    "bad_alloc", "MemoryError", "ut of memory", "llocat", "ould not reserve", "failed to reserve",
    "memory exhausted", "failed to map", "mmap",
];
#[rustfmt::skip]
const TASK_SIGNS: &[&str] = &[
    "esource temporarily unavailable", "start new thread", "create native thread", "pthread_create",
    "new OS thread", "uv_thread_create",
];

/// A hard limit that is tighter than a program's own limits.
#[derive(Clone, Copy)]
pub struct InheritedLimit {
    resource: Resource,
    value: u64,
}

/// How likely it is that an inherited limit ended a run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Blame {
    Possible,
    Likely,
}

impl InheritedLimit {
    /// Those that could stop a program within `limits`.
    pub fn below(limits: Limits) -> Vec<Self> {
        [
            (Resource::Stack, limits.memory),
            (Resource::As, limits.memory + RESERVED_SPACE),
            (Resource::Data, limits.memory + RESERVED_SPACE),
            (Resource::Fsize, limits.output),
            (Resource::Cpu, limits.time.as_secs() + 1),
            (Resource::Nproc, MAX_TASKS as u64),
            (Resource::Nofile, USUAL_OPEN_FILES),
        ]
        .into_iter()
        .filter_map(|(resource, needed)| {
            let value = getrlimit(resource).maximum.filter(|&value| value < needed)?;
            Some(Self { resource, value })
        })
        .collect()
    }

    /// The one most likely to have made a run fail, if any could have.
    pub fn behind(run: &Measurement, limits: Limits) -> Option<(Blame, Self)> {
        let is_own_doing =
            matches!(run.exceeded(limits), Some(cutoff) if cutoff != Cutoff::Scratch);
        let suspects = Self::below(limits).into_iter().filter(|_| !is_own_doing);
        suspects.filter_map(|one| Some((one.blame(run, limits)?, one))).max_by_key(|pair| pair.0)
    }

    fn blame(self, run: &Measurement, limits: Limits) -> Option<Blame> {
        let says = |signs: &[&str]| run.says(signs);
        let has_failed = run.exit != Exit::Code(0) || says(&["Exception in thread"]);
        // A C program that is refused something crashes or exits without a word of why.
        let is_unexplained =
            has_failed && (run.stderr.is_empty() || matches!(run.exit, Exit::Signal(_)));
        let (is_likely, is_possible) = match self.resource {
            Resource::Stack => {
                let is_overflow =
                    run.exit == Exit::Signal(libc::SIGSEGV) || says(&["overflowed its stack"]);
                (is_overflow && run.peak_memory >= self.value / 2, is_overflow)
            }
            Resource::As | Resource::Data => {
                let is_tight = self.value < limits.memory + 64 * MIB;
                let says_so = has_failed && (says(MEMORY_SIGNS) || says(TASK_SIGNS));
                (says_so || (is_unexplained && is_tight), has_failed)
            }
            Resource::Fsize => {
                (run.output_bytes >= self.value || run.exit == Exit::Signal(libc::SIGXFSZ), false)
            }
            Resource::Cpu => {
                let is_killed = matches!(run.exit, Exit::Signal(libc::SIGXCPU | libc::SIGKILL));
                (is_killed && run.cpu.as_secs() + 1 >= self.value, false)
            }
            Resource::Nproc => (
                (has_failed && says(TASK_SIGNS)) || (is_unexplained && self.value < 256),
                is_unexplained,
            ),
            _ => (has_failed && says(&["oo many open files"]), false),
        };
        is_likely.then_some(Blame::Likely).or(is_possible.then_some(Blame::Possible))
    }
}

impl std::fmt::Display for InheritedLimit {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (size, value) = (units::size(self.value), self.value);
        let (what, flag) = match self.resource {
            Resource::Stack => (format!("stack limit of {size}"), 's'),
            Resource::As => (format!("address-space limit of {size}"), 'v'),
            Resource::Data => (format!("data limit of {size}"), 'd'),
            Resource::Fsize => (format!("file-size limit of {size}"), 'f'),
            Resource::Cpu => (format!("CPU-time limit of {value} s"), 't'),
            Resource::Nproc => (format!("limit of {value} processes and threads"), 'u'),
            _ => (format!("limit of {value} open files"), 'n'),
        };
        write!(out, "the inherited {what} (ulimit -{flag})")
    }
}

/// Raises this process's soft limits to the hard ones, for itself and all that it starts.
pub fn raise_soft_limits() {
    for resource in [Resource::As, Resource::Data, Resource::Fsize, Resource::Cpu, Resource::Nproc]
    {
        let maximum = getrlimit(resource).maximum;
        // Where the system refuses, the limit stays as it was.
        let _ = setrlimit(resource, Rlimit { current: maximum, maximum });
    }
}

/// How many jobs the inherited limits leave room for.
pub fn room_for_jobs() -> usize {
    let share = |resource, each: u64| getrlimit(resource).maximum.map(|all| all / each);
    // A job is a thread with its own allocator arena, a helper with two pipes, and a program.
    let shares = [
        share(Resource::As, 256 * MIB),
        share(Resource::Data, 32 * MIB),
        share(Resource::Nproc, 64),
        share(Resource::Nofile, 16),
    ];
    shares.into_iter().flatten().min().map_or(usize::MAX, |jobs| jobs.max(1) as usize)
}
