//! Compares an output with an answer, and keeps the lines round a mismatch.

mod comparison;
mod excerpt;
mod rules;
mod tokens;

pub use comparison::Mismatch;
pub use excerpt::{Diff, Excerpt};
pub use rules::{Comparison, Spacing, Tolerance};
