//! What the judge and its helper say to each other.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::limits::Limits;
use super::measurement::Measurement;

/// The hidden first argument that makes the binary a helper.
pub const HELPER_ARGUMENT: &str = "__helper";

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub command: Vec<OsString>,
    pub inherit_environment: bool,
    pub environment: Vec<(String, OsString)>,
    /// The working folder, whose growth counts as output. Without one, the judge's own.
    pub scratch: Option<PathBuf>,
    pub stdin: Option<PathBuf>,
    /// Without a file or pipes, standard output joins standard error.
    pub stdout: Option<PathBuf>,
    pub cutoffs: Cutoffs,
    pub confinement: Option<Confinement>,
    /// It is mostly idle, and the judge watches each run in it, so the helper seldom looks.
    pub is_server: bool,
}

/// The points at which a run is stopped.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Cutoffs {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    pub output: u64,
}

impl Cutoffs {
    pub fn new(limits: Limits, overrun: Duration) -> Self {
        let Limits { time, memory, output } = limits;
        Self { cpu: time + overrun, wall: limits.wall(), memory, output }
    }
}

/// What a program may touch besides the system's libraries, its streams and its scratch folder.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Confinement {
    pub readable: Vec<PathBuf>,
    pub writable: Vec<PathBuf>,
    pub forking: Forking,
}

/// What an attempt to start a process leads to.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Forking {
    /// SIGSYS, which is how the attempt becomes known.
    #[default]
    Kills,
    Fails,
    /// For compilers, which start their passes as processes.
    Works,
    /// The first process may have one child at a time, which may have none.
    Serves,
}

pub type Reply = Result<Measurement, String>;
