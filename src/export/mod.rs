//! Packages a problem for a contest system.

mod contents;
mod format;
mod icpc;
mod programs;
mod sink;

pub use contents::Materials;
pub use format::Format;
pub use sink::{is_zip, write};
