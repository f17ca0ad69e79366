//! Runs processes under limits and confinement. It measures; it never judges.

mod helper;
mod launcher;
mod limits;
mod measurement;
mod meter;
mod os;
mod protocol;
mod runner;
mod sandbox;

pub use helper::serve;
pub use launcher::HelperProcess;
#[cfg(test)]
pub use launcher::Launcher;
pub use limits::{Allowance, Limits};
pub use measurement::{Cutoff, Exit, Measurement};
pub use os::confinement_support;
pub use protocol::{Confinement, Cutoffs, Forking, HELPER_ARGUMENT, Request};
pub use runner::{Machine, Runner};
pub use sandbox::{Sandbox, SandboxMode, VIRTUAL_ENVIRONMENT_FILE};
