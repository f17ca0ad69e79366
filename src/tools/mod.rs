//! Puts a problem's tools to work: validating, answering and grading one case.

mod checker;
mod feed;
mod input;
mod program;

pub use checker::{Attempt, grade};
pub use feed::Feed;
pub use input::{
    ReferenceFault, clean_copy, normalise, solve, solve_within, validate, validate_under,
};
pub use program::{Tool, build_all};
