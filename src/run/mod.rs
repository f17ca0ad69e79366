//! Runs processes under limits and confinement. It measures; it never judges.

mod activity;
mod conversation;
mod helper;
mod helper_process;
mod inherited;
mod launcher;
mod limits;
mod measurement;
mod meter;
mod orders;
mod os;
mod protocol;
mod runner;
mod sandbox;
mod server;
pub mod stderr;
mod transcript;
mod warm;

pub use conversation::{Conversation, Course, Exchange};
pub use helper::serve;
pub use inherited::{Blame, InheritedLimit, raise_soft_limits, room_for_jobs};
#[cfg(test)]
pub use launcher::Launcher;
pub use launcher::{Helpers, Wanted};
pub use limits::{Allowance, Limits};
pub use measurement::{Cutoff, Exit, Measurement};
pub use os::{confinement_support, is_signal_ignored, keep_freed_memory};
pub use protocol::{Confinement, Cutoffs, Forking, HELPER_ARGUMENT, Request};
pub use runner::{Machine, Runner, Seat};
pub use sandbox::{Sandbox, SandboxMode, VIRTUAL_ENVIRONMENT_FILE};
pub use server::Order;
pub use transcript::{Line, Speaker};
pub use warm::Tenant;
