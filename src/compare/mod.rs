//! Compares an output with an answer, and keeps the lines round a mismatch.

mod comparison;
mod excerpt;
mod tokens;

pub use comparison::{Comparison, Mismatch};
pub use excerpt::{Diff, Excerpt};
