//! The language that describes a problem's input: its syntax and meaning, and validating,
//! generating, editing and shrinking by it. Nothing here runs a program or touches a file.

mod analysis;
#[cfg(test)]
mod attack_tests;
mod blame;
mod checker;
mod column;
mod cpp;
mod describe;
mod dimensions;
mod document;
mod draw;
mod edit;
mod enumerate;
mod expr;
#[cfg(test)]
mod fact_tests;
mod facts;
#[cfg(test)]
mod form_tests;
mod format;
mod generate;
mod geometry;
mod infer;
mod interval;
mod lexer;
mod mistake;
mod model;
mod numbers;
mod parser;
mod pattern;
mod picture;
mod plain_rows;
mod printer;
mod probes;
mod reader;
mod resolve;
mod scanner;
mod schedule;
mod shrink;
mod solver;
mod state;
mod structure;
mod syntax;
#[cfg(test)]
mod tests;

pub use dimensions::Dimension;
pub use edit::{Draft, Growth, Reach};
pub use enumerate::{Covered, Enumeration};
pub use format::SpecFormat;
pub use generate::{Class, EDITION, Hints, Labels, Quest, Recipe, Shape, Size, Style, Tier};
pub use infer::{Loose, observed};
