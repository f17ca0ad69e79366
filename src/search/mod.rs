//! Searches for inputs: one on which a solution fails, and then a smaller one.

mod counterexample;
mod reduce;
mod reference;
pub mod shrink;
pub mod stress;

pub use counterexample::Counterexample;
pub use reference::explain_reference_fault;
