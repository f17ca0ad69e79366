//! The numbered inputs on which survivors are tried. Each is made and answered once, for all of them.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::Result;

use super::maker::{Maker, Stream};
use super::subject::Input;
use crate::build::Constants;
use crate::engine::Worker;
use crate::interrupt;
use crate::parallel::lock;

type Slot = Arc<OnceLock<Result<Option<Arc<Input>>, String>>>;

pub struct Supply<'a> {
    pub maker: Maker<'a>,
    /// Those of the right solutions.
    constants: Constants,
    /// For the small and for the large stream.
    slots: [Mutex<Vec<Slot>>; 2],
    /// For each of those, the first number that no worker has begun.
    unclaimed: [AtomicUsize; 2],
}

impl<'a> Supply<'a> {
    pub fn new(maker: Maker<'a>, constants: Constants) -> Self {
        Self { maker, constants, slots: Default::default(), unclaimed: Default::default() }
    }

    /// The input with this number. `own` are the constants of the program that asks.
    pub fn get(
        &self,
        worker: &mut Worker,
        stream: Stream,
        number: usize,
        own: &Constants,
    ) -> Result<Option<Arc<Input>>> {
        if stream == Stream::Own {
            return self.maker.make(worker, stream, number, own);
        }
        // Sooner than wait for an input that another worker is making, this one makes the next.
        while self.slot(stream, number).get().is_none() {
            let next = self.unclaimed[stream as usize].fetch_add(1, Relaxed);
            self.fill(
                worker,
                stream,
                if next < (number + 8).min(stream.length()) { next } else { number },
            )?;
        }
        self.fill(worker, stream, number)
    }

    /// The inputs of the small and the large stream so far.
    pub fn kept(&self) -> Vec<Arc<Input>> {
        let slots = self.slots.iter().flat_map(|slots| lock(slots).clone());
        slots.filter_map(|slot| slot.get()?.clone().ok()?).collect()
    }

    fn slot(&self, stream: Stream, number: usize) -> Slot {
        let mut slots = lock(&self.slots[stream as usize]);
        let length = slots.len().max(number + 1);
        slots.resize_with(length, Slot::default);
        Arc::clone(&slots[number])
    }

    fn fill(
        &self,
        worker: &mut Worker,
        stream: Stream,
        number: usize,
    ) -> Result<Option<Arc<Input>>> {
        let slot = self.slot(stream, number);
        let made = slot.get_or_init(|| {
            self.maker
                .make(worker, stream, number, &self.constants)
                .map_err(|error| format!("{error:#}"))
        });
        interrupt::check()?;
        made.clone().map_err(anyhow::Error::msg)
    }
}
