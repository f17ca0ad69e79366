//! A solution that is built and ready to be judged.

use std::sync::atomic::AtomicUsize;

use super::cause::SourceHints;
use crate::build::Executable;
use crate::run::Limits;

pub struct Contestant {
    pub executable: Executable,
    pub limits: Limits,
    pub(super) hints: SourceHints,
    /// The earliest case on which it has timed out with the machine to itself.
    pub(super) first_timeout: AtomicUsize,
    /// How many of its slow failures have asked for a transcript.
    pub(super) slow_transcripts: AtomicUsize,
}

/// Marks an error that concerns one solution, so that the others can still be judged.
#[derive(Debug, thiserror::Error)]
#[error("cannot run it")]
pub(super) struct CannotRun;
