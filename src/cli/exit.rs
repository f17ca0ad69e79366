//! How a command ends: the exit codes, and the signals that cut it short.

use super::console;
use crate::error::{Interrupted, UsageError};
use crate::interrupt;
use crate::run::{self, InheritedLimit, Limits};

/// Lets long work end in good order when it is interrupted.
pub fn catch_signals() -> anyhow::Result<()> {
    interrupt::catch(run::is_signal_ignored(signal_hook::consts::SIGHUP))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Passed = 0,
    Failed = 1,
    Usage = 2,
    CannotJudge = 3,
    Interrupted = interrupt::EXIT_CODE as isize,
}

impl Exit {
    pub fn failed_if(has_failed: bool) -> Self {
        if has_failed { Self::Failed } else { Self::Passed }
    }

    pub fn report(error: &anyhow::Error) -> Self {
        if error.is::<Interrupted>() {
            console::print_aside("interrupted\n");
            return Self::Interrupted;
        }
        log::error!("{error:#}");
        if error.is::<UsageError>() {
            return Self::Usage;
        }
        let mut limits: Vec<_> =
            InheritedLimit::below(Limits::DEFAULT).iter().map(ToString::to_string).collect();
        limits.retain(|limit| !limit.contains("stack") && !format!("{error:#}").contains(limit));
        if !limits.is_empty() {
            log::info!("the cause may be {}", limits.join(", or "));
        }
        Self::CannotJudge
    }
}
