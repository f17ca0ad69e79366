//! A test-data generator and local judge for contest problems.
//!
//! docs/design.md has the map.

mod build;
mod cli;
mod compare;
mod corpus;
mod deadline;
mod engine;
mod error;
mod export;
mod format;
mod interrupt;
mod judge;
mod load;
mod mutate;
mod parallel;
mod problem;
mod random;
mod rectangle;
mod remarks;
mod report;
mod run;
mod search;
mod select;
mod spec;
mod statement;
mod store;
mod text;
mod tools;

fn main() -> std::process::ExitCode {
    cli::main()
}
