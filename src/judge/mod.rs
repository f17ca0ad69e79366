//! Decides verdicts. A contestant's failure is a verdict; only our own is an `Err`.

pub mod audit;
pub mod baseline;
mod cause;
pub mod check;
mod clauses;
mod contestant;
mod discover;
pub mod margins;
mod memory;
mod outcome;
mod preview;
mod results;
mod score;
mod scoreboard;
mod solution;
#[cfg(test)]
pub mod tests;
pub mod time_limit;
mod timing;
mod verdicts;

pub use cause::PLACE_MARK;
pub use contestant::Contestant;
pub use discover::{Discovered, discover, known_submissions};
pub use outcome::{Failure, Outcome, Outcomes};
pub use preview::{Preview, small_text};
pub use results::{Expected, Results, SolutionResult, Status};
pub use score::{Score, Standing};
pub use scoreboard::{Group, Member, Scoreboard};
pub use solution::{Origin, Solution, expectations};
pub use verdicts::{Judge, Overrides, Prepared};
