//! Turns source files into programs, and runs programs under limits. It measures; it never judges.

mod adapt;
mod builder;
mod companions;
mod helper;
mod java;
mod language;
mod language_config;
mod limits;
mod measurement;
mod meter;
mod os;
mod program;
mod protocol;
mod runner;
mod sandbox;
mod self_test;
mod source;
pub mod tokens;
mod toolchain;

pub use builder::{Builder, Built};
pub use companions::Reach;
pub use helper::serve;
pub use language::{Language, Languages};
pub use limits::Limits;
pub use measurement::{Cutoff, Exit};
pub use os::confinement_support;
pub use program::{Call, Program, Run, with_memory};
pub use protocol::HELPER_ARGUMENT;
pub use runner::Runner;
pub use sandbox::{Sandbox, SandboxMode};
pub use self_test::{SELF_TEST_ARGUMENT, attempt_escapes, try_escapes};
pub use source::{Source, is_native_executable};
pub use toolchain::MissingTool;
