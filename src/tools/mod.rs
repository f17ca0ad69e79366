//! Puts a problem's tools to work: validating, answering and grading one case.

mod checker;
mod feed;
mod input;
mod play;
mod program;
mod ruling;

pub use checker::{Attempt, credit_of_answer, grade};
pub use feed::Feed;
pub use input::{
    ReferenceFault, clean_copy, is_cut_off, normalise, refuse_zero_bytes, run_validators, solve,
    solve_within, validate, validate_under,
};
pub use play::{Game, Played};
pub use program::{Fault, Tool, build_all};
