//! Puts a problem's tools to work: validating, answering and grading one case.

mod checker;
mod input;
mod program;

pub use checker::{Attempt, grade};
pub use input::{ReferenceFault, clean_copy, normalise, solve, solve_within, validate};
pub use program::{Tool, build_all};
