//! Searches for inputs: one on which a solution fails, and then a smaller one.

mod counterexample;
pub mod shrink;
pub mod stress;

pub use counterexample::Counterexample;
