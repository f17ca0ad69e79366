//! A test-data generator and local judge for contest problems.
//!
//! The product is the `hardcase` command; this library exists to run it. Each module below
//! depends only on those after it: `cli`, `report` and `export`, `judge`, `corpus`, `problem`,
//! `run` and `compare`, `base`.

mod base;
mod cli;
mod compare;
mod corpus;
mod export;
mod judge;
mod problem;
mod report;
mod run;

pub use cli::main;
