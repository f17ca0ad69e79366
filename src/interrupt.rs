//! Ctrl-C as a flag that long work polls, so that it can report what it has.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};
use std::{process, thread};

use anyhow::Result;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::error::Interrupted;

pub const EXIT_CODE: u8 = 130;
const SIGNALS: [i32; 3] = [SIGINT, SIGTERM, SIGHUP];
/// `timeout` and other wrappers deliver one interruption twice, at once.
const ECHO: Duration = Duration::from_secs(1);

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
thread_local!(static IS_POSTPONED: Cell<bool> = const { Cell::new(false) });

/// Sets the flag on Ctrl-C or a termination, and on a hang-up unless that `is_hangup_ignored`.
/// A second signal ends the process, in case the work is blocked on a pipe.
pub fn catch(is_hangup_ignored: bool) -> Result<()> {
    let caught = if is_hangup_ignored { &SIGNALS[..2] } else { &SIGNALS };
    for &signal in caught {
        signal_hook::flag::register(signal, Arc::clone(&REQUESTED))?;
    }
    let mut signals = Signals::new(caught)?;
    // If the system refuses the thread, only the second signal's shortcut is lost.
    let _ = thread::Builder::new().stack_size(1 << 16).spawn(move || {
        let mut first = None;
        for _ in signals.forever() {
            if first.get_or_insert_with(Instant::now).elapsed() > ECHO {
                process::exit(EXIT_CODE.into());
            }
        }
    });
    Ok(())
}

pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed) && !IS_POSTPONED.get()
}

/// Does a short piece of `work` even if Ctrl-C has been pressed.
pub fn postponed<T>(work: impl FnOnce() -> T) -> T {
    IS_POSTPONED.set(true);
    let result = work();
    IS_POSTPONED.set(false);
    result
}

pub fn check() -> Result<()> {
    if requested() { Err(Interrupted.into()) } else { Ok(()) }
}
