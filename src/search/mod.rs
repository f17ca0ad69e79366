//! Searches for inputs: a failing one, a smaller one, a slow one, and those that a test set lacks.

mod counterexample;
pub mod exhibit;
pub mod harden;
mod pool;
mod reference;
pub mod saved;
pub mod shrink;
pub mod slowest;
pub mod stress;
mod unjudged;

pub use counterexample::{Counterexample, save_case};
pub use reference::explain_reference_fault;
