//! Packages a problem for a contest system.

mod arguments;
mod cms;
mod contents;
mod expectations;
mod format;
mod graders;
mod groups;
mod icpc;
mod programs;
mod sink;
mod statement;

pub use contents::Materials;
pub use format::Format;
pub use sink::{check_target, is_zip, short_name, write};
