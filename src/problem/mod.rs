//! A problem as plain data. Loaders make one; nothing here runs a program or asks which it is.

mod definition;
mod expectation;
mod family;
mod format;
mod picture;
mod tool;
mod verdict;

pub use definition::{DEFAULT_SEED, Problem, SAMPLE_GROUP, SubmissionFolder, Submissions};
pub use expectation::Expectation;
pub use family::{CasePlan, CaseSource, Derived, Family, Generator, Scale};
pub use format::{InputFormat, Invalid};
pub use picture::{Ink, Picture};
pub use tool::{Convention, Grader, NativeReference, Program, Reference, Role, Solver};
pub use verdict::Verdict;
