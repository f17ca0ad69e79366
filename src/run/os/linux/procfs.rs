//! The helper's descendants, as /proc shows them. Any of them may vanish while it is read.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::process::{Pid, getpid};

use crate::run::meter::{ProcessSample, Sample};
use crate::store::files;

/// The helper runs one program at a time and adopts its orphans, so they are all its own.
pub fn members(_root: Pid) -> Vec<i32> {
    descendants(getpid().as_raw_pid())
}

pub fn descendants(ancestor: i32) -> Vec<i32> {
    let has_lists = Path::new("/proc/thread-self/children").exists();
    let parents = if has_lists { Vec::new() } else { all_parents() };
    let mut found = vec![ancestor];
    let mut next = 0;
    while let Some(&pid) = found.get(next) {
        if has_lists {
            found.extend(threads(pid).flat_map(|thread| numbers::<i32>(&thread.join("children"))));
        }
        found.extend(parents.iter().filter(|pair| pair.1 == pid).map(|pair| pair.0));
        next += 1;
    }
    found.split_off(1)
}

/// Every process and its parent, for kernels built without lists of children.
fn all_parents() -> Vec<(i32, i32)> {
    let pids = files::listing("/proc").filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    pids.filter_map(|pid| Some((pid, Stat::read(&folder(pid))?.parent))).collect()
}

pub fn sample(_root: Pid, memory_limit: u64, is_overdue: bool) -> Sample {
    sample_below(getpid().as_raw_pid(), memory_limit, is_overdue)
}

/// Of all that the helper `parent` runs.
pub fn sample_below(parent: i32, memory_limit: u64, is_overdue: bool) -> Sample {
    let pids = descendants(parent);
    let mut processes: Vec<_> = pids.iter().filter_map(|&pid| sample_process(pid)).collect();
    if processes.len() > 1 && processes.iter().map(|one| one.memory).sum::<u64>() > memory_limit {
        // Forked processes share pages, which their resident sizes count once each.
        for process in &mut processes {
            process.memory =
                size_field(process.pid, "smaps_rollup", "Pss:").unwrap_or(process.memory);
        }
    }
    let waits = pids.iter().filter(|_| is_overdue).flat_map(|&pid| threads(pid));
    let waits = waits.filter_map(|thread| numbers(&thread.join("schedstat")).get(1).copied());
    let queued = Duration::from_nanos(waits.max().unwrap_or(0));
    Sample { processes, queued, ..Sample::default() }
}

fn sample_process(pid: i32) -> Option<ProcessSample> {
    let stat = Stat::read(&folder(pid))?;
    // Once the main thread has exited, only the other threads show the memory.
    let pages = Some(stat.resident_pages).filter(|&pages| pages > 0).or_else(|| {
        threads(pid).filter_map(|thread| Some(Stat::read(&thread)?.resident_pages)).max()
    });
    let ticks_a_second = rustix::param::clock_ticks_per_second() as u32;
    Some(ProcessSample {
        pid,
        own_cpu: Duration::from_secs(stat.own_ticks) / ticks_a_second,
        children_cpu: Duration::from_secs(stat.children_ticks) / ticks_a_second,
        memory: pages.unwrap_or(0) * rustix::param::page_size() as u64
            + hidden_shared_size(pid).unwrap_or(0),
        threads: stat.threads,
    })
}

/// Shared anonymous pages keep their contents when they are dropped from the resident size, so
/// such a mapping counts whole. Refusing it would fail a well-known fast-output template.
fn hidden_shared_size(pid: i32) -> Option<u64> {
    let maps = fs::read(folder(pid).join("maps")).ok()?;
    let size = |line: &str| {
        let (start, end) = line.split(' ').next()?.split_once('-')?;
        Some(u64::from_str_radix(end, 16).ok()? - u64::from_str_radix(start, 16).ok()?)
    };
    let maps = String::from_utf8_lossy(&maps);
    let shared = maps.lines().filter(|line| line.ends_with(" /dev/zero (deleted)"));
    let mapped = Some(shared.filter_map(size).sum::<u64>()).filter(|&bytes| bytes > 0)?;
    Some(mapped.saturating_sub(size_field(pid, "status", "RssShmem:")?))
}

fn size_field(pid: i32, file: &str, label: &str) -> Option<u64> {
    Some(field(&folder(pid).join(file), label)? * 1024)
}

/// The number on the line that starts with `label`.
pub fn field(path: &Path, label: &str) -> Option<u64> {
    let bytes = fs::read(path).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

pub struct Stat {
    /// A letter, such as R for running.
    pub state: char,
    parent: i32,
    own_ticks: u64,
    children_ticks: u64,
    threads: usize,
    resident_pages: u64,
}

impl Stat {
    pub fn read(folder: &Path) -> Option<Self> {
        // The second field is the program's own name, which may hold any bytes.
        let bytes = fs::read(folder.join("stat")).ok()?;
        let after_name = bytes.rsplit(|&byte| byte == b')').next()?;
        let fields: Vec<&str> = std::str::from_utf8(after_name).ok()?.split_whitespace().collect();
        // Numbered as in proc_pid_stat(5).
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        Some(Self {
            state: fields.first()?.chars().next()?,
            parent: field(4)? as i32,
            own_ticks: field(14)? + field(15)?,
            children_ticks: field(16)? + field(17)?,
            threads: field(20)? as usize,
            resident_pages: field(24)?,
        })
    }
}

fn folder(pid: i32) -> PathBuf {
    PathBuf::from(format!("/proc/{pid}"))
}

pub fn threads(pid: i32) -> impl Iterator<Item = PathBuf> {
    files::listing(folder(pid).join("task")).map(|entry| entry.path())
}

fn numbers<T: std::str::FromStr>(path: &Path) -> Vec<T> {
    let text = fs::read_to_string(path).unwrap_or_default();
    text.split_whitespace().filter_map(|word| word.parse().ok()).collect()
}
