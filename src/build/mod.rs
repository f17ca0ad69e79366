//! Turns source files into programs: languages, toolchains, sources and cached builds.

mod adapt;
mod builder;
mod bundle;
mod companions;
mod compiler;
mod constants;
pub mod entry;
mod executable;
mod guard;
mod java;
mod job;
mod language;
mod language_config;
mod languages;
mod library;
mod precompiled;
mod raw_bytes;
mod reading;
mod source;
mod stamps;
pub mod tokens;
mod toolchain;
mod warm;

pub use builder::{Builder, Built};
pub use compiler::NEWEST_CPP;
pub use constants::Constants;
pub use executable::{Call, Executable, Partner, Placed, Run, with_memory};
pub use guard::PARTIAL_CREDIT_BASE;
pub use java::{with_main_class, without_package};
pub use language::Language;
pub use languages::Languages;
pub use library::{Author, Dialect, Includes, Library, VARIANTS};
pub use reading::UnknownLanguage;
pub use source::{Source, is_native_executable};
pub use toolchain::MissingTool;
pub use warm::WARM_INPUT_BYTES;
