//! The language that describes a problem's input: its syntax and meaning, and validating,
//! generating and shrinking by it. Nothing here runs a program or touches a file.

mod analysis;
mod checker;
mod cpp;
mod document;
mod facts;
mod format;
mod generate;
mod interval;
mod lexer;
mod mistake;
mod model;
mod parser;
mod pattern;
mod picture;
mod plain_rows;
mod printer;
mod reader;
mod resolve;
mod scanner;
mod schedule;
mod shrink;
mod solver;
mod syntax;
#[cfg(test)]
mod tests;

pub use format::SpecFormat;
pub use generate::{EDITION, Hints, Shape};
