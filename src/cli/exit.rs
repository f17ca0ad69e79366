//! The exit codes.

use super::console;
use crate::error::{Interrupted, UsageError};
use crate::interrupt;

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
        if error.is::<UsageError>() { Self::Usage } else { Self::CannotJudge }
    }
}
