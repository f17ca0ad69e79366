//! Turns source files into programs: languages, toolchains, sources and cached builds.

mod adapt;
mod builder;
mod companions;
mod executable;
mod java;
mod language;
mod language_config;
mod languages;
mod source;
pub mod tokens;
mod toolchain;

pub use builder::{Builder, Built};
pub use companions::Includes;
pub use executable::{Call, Executable, Run, with_memory};
pub use language::Language;
pub use languages::Languages;
pub use source::{Source, is_native_executable};
pub use toolchain::MissingTool;
