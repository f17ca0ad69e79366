//! Searches for inputs: a failing one, a smaller one, a slow one, and those that a test set lacks.

mod counterexample;
mod edit;
pub mod exhibit;
mod fragile;
mod guess;
pub mod harden;
mod reduce;
mod reference;
pub mod saved;
pub mod shrink;
pub mod slowest;
pub mod stress;

pub use counterexample::{Counterexample, save_case};
pub use reference::explain_reference_fault;
