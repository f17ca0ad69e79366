//! A problem as plain data. Loaders make one; nothing here runs a program or asks which it is.

mod case;
mod definition;
mod derived;
mod expectation;
mod family;
mod scoring;
mod selection;
mod submissions;
mod tool;
mod verdict;

pub use case::{CasePlan, CaseRules, CaseSource, Example, FOUND_GROUPS};
pub use definition::{DEFAULT_SEED, NamedFiles, Problem, SAMPLE_GROUP, SECRET_GROUP, TimeRule};
pub use derived::{Derived, Filing, Origin, Shared};
pub use expectation::Expectation;
pub use family::{Family, Generator};
pub use scoring::{Aggregate, Credit, CreditRule, Part, Pick, Scoring, Subtask};
pub use selection::{Chosen, SELECTION_FILE, Selection};
pub use submissions::{
    Clause, ExpectedScore, Known, Submission, Submissions, glob_covers, glob_matches,
};
pub use tool::{Convention, Grader, NativeReference, Program, Reference, Role, Solver};
pub use verdict::{Verdict, Verdicts};
