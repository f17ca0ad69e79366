//! The slips that contestants make, found in a source by a parser. Nothing here runs a program.

mod numbers;
mod rules;
mod slip;

pub use rules::{knows, slips};
pub use slip::{Kind, Slip};
