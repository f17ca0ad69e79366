//! Decides verdicts. A contestant's failure is a verdict; only our own is an `Err`.

pub mod audit;
pub mod baseline;
mod cause;
pub mod check;
mod contestant;
mod preview;
mod results;
mod solution;
#[cfg(test)]
pub mod tests;
mod timing;
mod verdicts;

pub use contestant::Contestant;
pub use preview::Preview;
pub use results::{Failure, Outcome, Results, SolutionResult, Status};
pub use solution::{Origin, Solution, discover, expected_verdicts, known_submissions};
pub use verdicts::{Judge, Overrides, Prepared};
