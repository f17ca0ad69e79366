//! Ctrl-C as a flag that long work polls, so that it can report what it has.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};
use std::{process, thread};

use anyhow::Result;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::error::Interrupted;

pub const EXIT_CODE: u8 = 130;
const SIGNALS: [i32; 2] = [SIGINT, SIGTERM];
/// `timeout` and other wrappers deliver one interruption twice, at once.
const ECHO: Duration = Duration::from_secs(1);

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Sets the flag on Ctrl-C. A second one ends the process, in case the work is blocked on a pipe.
pub fn catch() -> Result<()> {
    for signal in SIGNALS {
        signal_hook::flag::register(signal, Arc::clone(&REQUESTED))?;
    }
    let mut signals = Signals::new(SIGNALS)?;
    thread::Builder::new().spawn(move || {
        let mut first = None;
        for _ in signals.forever() {
            if first.get_or_insert_with(Instant::now).elapsed() > ECHO {
                process::exit(EXIT_CODE.into());
            }
        }
    })?;
    Ok(())
}

pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

pub fn check() -> Result<()> {
    if requested() { Err(Interrupted.into()) } else { Ok(()) }
}
