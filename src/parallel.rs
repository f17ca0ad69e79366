//! Work spread over threads, with results in a fixed order so that `--jobs` changes nothing.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

use anyhow::Result;

use crate::interrupt;

/// Calls `work` for each index below `count`, one thread for each of `workers`, and hands the
/// results to `take` in index order. Ends at the first error or `Break` in that order.
pub fn in_order<W: Send, T: Send>(
    workers: &mut [W],
    count: usize,
    work: impl Fn(&mut W, usize) -> Result<T> + Sync,
    take: impl FnMut(usize, T) -> ControlFlow<()> + Send,
) -> Result<()> {
    let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(count));
    let queue = Mutex::new(Queue { waiting: BTreeMap::new(), due: 0, take, ended: None });
    let run = |worker: &mut W| loop {
        let index = next.fetch_add(1, Relaxed);
        if index >= end.load(Relaxed) {
            return;
        }
        let result = interrupt::check().and_then(|()| work(worker, index));
        let failed = result.is_err();
        let mut queue = lock(&queue);
        queue.deliver(index, result);
        if failed || queue.ended.is_some() {
            end.fetch_min(index, Relaxed);
        }
    };
    let needed = count.min(workers.len());
    on_each(&mut workers[..needed], run);
    queue.into_inner().expect("no worker panics").ended.unwrap_or(Ok(()))
}

/// Calls `run` for all the workers at once.
pub fn on_each<W: Send>(workers: &mut [W], run: impl Fn(&mut W) + Sync) {
    std::thread::scope(|scope| {
        let mut workers = workers.iter_mut();
        let first = workers.next();
        for worker in workers {
            // If the system refuses a thread, the others do its share.
            let _ = std::thread::Builder::new().spawn_scoped(scope, || run(worker));
        }
        first.map(&run);
    });
}

pub fn map<W: Send, I: Sync, T: Send>(
    workers: &mut [W],
    items: &[I],
    work: impl Fn(&mut W, &I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let mut results = Vec::with_capacity(items.len());
    let keep = |_, result| {
        results.push(result);
        ControlFlow::Continue(())
    };
    in_order(workers, items.len(), |worker, index| work(worker, &items[index]), keep)?;
    Ok(results)
}

pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().expect("no worker panics")
}

struct Queue<T, F> {
    waiting: BTreeMap<usize, Result<T>>,
    due: usize,
    take: F,
    ended: Option<Result<()>>,
}

impl<T, F: FnMut(usize, T) -> ControlFlow<()>> Queue<T, F> {
    fn deliver(&mut self, index: usize, result: Result<T>) {
        self.waiting.insert(index, result);
        while self.ended.is_none()
            && let Some(result) = self.waiting.remove(&self.due)
        {
            match result.map(|value| (self.take)(self.due, value)) {
                Ok(ControlFlow::Continue(())) => self.due += 1,
                ending => self.ended = Some(ending.map(drop)),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn results_keep_their_order_and_the_earliest_error_wins() {
        let delays: Vec<u64> = (0..20).rev().collect();
        let echo = |(): &mut (), &delay: &u64| {
            std::thread::sleep(Duration::from_millis(delay));
            Ok(delay)
        };
        assert_eq!(map(&mut [(); 8], &delays, echo).unwrap(), delays);

        let fail = |worker: &mut (), delay: &u64| -> Result<()> {
            anyhow::bail!("{}", echo(worker, delay)?)
        };
        assert_eq!(map(&mut [(); 8], &delays, fail).unwrap_err().to_string(), "19");
    }
}
