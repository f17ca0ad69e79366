//! The one engine of a run, which serves any number of problems.

#[cfg(test)]
pub mod fake;
mod pool;
mod self_test;

pub use pool::{Engine, Worker};
pub use self_test::{SELF_TEST_ARGUMENT, attempt_escapes, try_escapes};
