//! The engine owns the cache, the toolchains, the workers and the timing lock.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Result, anyhow};
use tempfile::TempDir;

use crate::build::{Builder, Executable};
use crate::deadline::{Deadline, OutOfBudget};
use crate::interrupt;
use crate::parallel::{self, lock};
use crate::run::{Machine, Runner};

type SharedBuild = Arc<OnceLock<Result<Arc<Executable>, String>>>;

pub struct Engine {
    pub jobs: usize,
    machine: Arc<Machine>,
    idle: Mutex<Vec<Runner>>,
    builds: Mutex<HashMap<String, SharedBuild>>,
    /// In the cache, so that it is swept even after a kill. It must be dropped before the cache.
    temporary: Mutex<Option<TempDir>>,
    temporary_count: AtomicUsize,
    pub builder: Builder,
}

/// One thread's hold on the engine.
pub struct Worker<'e> {
    pub engine: &'e Engine,
    pub runner: Runner,
    /// The setter's programs and the generator stop here, while a search is making an input.
    pub deadline: Deadline,
}

impl Engine {
    pub fn new(builder: Builder, machine: Machine, jobs: usize) -> Self {
        Self {
            jobs,
            machine: Arc::new(machine),
            idle: Mutex::default(),
            builds: Mutex::default(),
            temporary: Mutex::default(),
            temporary_count: AtomicUsize::new(0),
            builder,
        }
    }

    pub fn worker(&self) -> Worker<'_> {
        let idle = lock(&self.idle).pop();
        let runner = idle.unwrap_or_else(|| Runner::new(&self.machine));
        Worker { engine: self, runner, deadline: Deadline::NEVER }
    }

    pub fn workers(&self) -> Vec<Worker<'_>> {
        (0..self.jobs).map(|_| self.worker()).collect()
    }

    /// [`parallel::map`] on all the workers.
    pub fn map<I: Sync, T: Send>(
        &self,
        items: &[I],
        work: impl Fn(&mut Worker, &I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        parallel::map(&mut self.workers(), items, work)
    }

    /// [`parallel::in_order`] on all the workers.
    pub fn in_order<T: Send>(
        &self,
        count: usize,
        work: impl Fn(&mut Worker, usize) -> Result<T> + Sync,
        take: impl FnMut(usize, T) -> ControlFlow<()> + Send,
    ) -> Result<()> {
        parallel::in_order(&mut self.workers(), count, work, take)
    }

    /// The result of `build`, which runs only for the first worker that asks for `key`.
    pub fn build_once(
        &self,
        key: String,
        build: impl FnOnce() -> Result<Executable>,
    ) -> Result<Arc<Executable>> {
        let slot = Arc::clone(lock(&self.builds).entry(key).or_default());
        let built =
            slot.get_or_init(|| build().map(Arc::new).map_err(|error| format!("{error:#}")));
        interrupt::check()?;
        built.clone().map_err(|why| anyhow!(why))
    }

    /// A new path whose file lasts as long as the engine.
    pub fn temporary_path(&self) -> Result<PathBuf> {
        let mut temporary = lock(&self.temporary);
        let folder = match &mut *temporary {
            Some(folder) => folder,
            empty => empty.insert(self.builder.cache.draft()?),
        };
        Ok(folder.path().join(self.temporary_count.fetch_add(1, Relaxed).to_string()))
    }
}

impl Worker<'_> {
    /// Does `work` with programs kept warm, or with each started afresh.
    pub fn with_warmth<T>(&mut self, is_warm: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.runner.is_warm, is_warm);
        let result = work(self);
        self.runner.is_warm = outer;
        result
    }

    /// A warm run only nominates. If one had a part in an error, or in a result that `is_finding`,
    /// `work` is done again with ordinary runs.
    pub fn confirmed<T>(
        &mut self,
        is_finding: impl Fn(&T) -> bool,
        mut work: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let (before, result) = (self.runner.warm_runs, work(self));
        let is_doubtful =
            result.as_ref().map_or_else(|error| !error.is::<OutOfBudget>(), is_finding);
        if self.runner.warm_runs == before || !is_doubtful {
            return result;
        }
        self.runner.wanted.check()?;
        self.with_warmth(false, work)
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        let runner = std::mem::replace(&mut self.runner, Runner::new(&self.engine.machine));
        if let Some(mut idle) = self.engine.idle.lock().ok().filter(|_| runner.has_started()) {
            idle.push(runner);
        }
    }
}
