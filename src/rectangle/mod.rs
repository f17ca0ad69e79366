//! The built-in problem: Rectangle Escape (BOJ 16973).

mod definition;
mod draw;
mod extremes;
mod families;
mod grid;
mod instance;
mod parse;
mod reduce;
mod solve;
#[cfg(test)]
mod tests;

pub use definition::{NAME, method_names, problem};
