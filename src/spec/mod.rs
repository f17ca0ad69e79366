//! The language that describes a problem's input: its syntax and meaning, and validating,
//! generating, editing and shrinking by it. Nothing here runs a program or touches a file.

mod analysis;
mod checker;
mod column;
mod cpp;
mod describe;
mod dimensions;
mod document;
mod edit;
mod enumerate;
mod expr;
mod facts;
mod format;
mod generate;
mod infer;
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
mod structure;
mod syntax;
#[cfg(test)]
mod tests;

pub use dimensions::Dimension;
pub use edit::{Draft, Growth, Reach};
pub use enumerate::{Covered, Enumeration};
pub use format::SpecFormat;
pub use generate::{Class, EDITION, Hints, Recipe, Shape, Size, Tier};
pub use infer::Loose;
