//! Decides verdicts. A contestant's failure is a verdict; only our own is an `Err`.

pub mod audit;
pub mod audit_tools;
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

pub use cause::PLACE_MARK;
pub use contestant::Contestant;
pub use preview::Preview;
pub use results::{Expected, Failure, Outcome, Results, SolutionResult, Status};
pub use solution::{Discovered, Origin, Solution, discover, expectations, known_submissions};
pub use verdicts::{Judge, Overrides, Prepared};
