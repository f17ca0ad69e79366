//! Turns source files into programs: languages, toolchains, sources and cached builds.

mod adapt;
mod builder;
mod companions;
mod compiler;
mod executable;
mod guard;
mod java;
mod job;
mod language;
mod language_config;
mod languages;
mod source;
mod stamps;
pub mod tokens;
mod toolchain;

pub use builder::{Builder, Built};
pub use companions::Includes;
pub use compiler::NEWEST_CPP;
pub use executable::{Call, Executable, Run, with_memory};
pub use guard::PARTIAL_CREDIT_BASE;
pub use java::{with_main_class, without_package};
pub use language::Language;
pub use languages::Languages;
pub use source::{Source, is_native_executable};
pub use toolchain::MissingTool;
