//! Makes valid inputs from a spec, by crossing sizes with styles of values.

mod attacks;
mod builder;
mod columns;
mod graphs;
mod hints;
mod pools;
mod recipe;
mod rows;
mod shapes;
mod spans;
pub mod structure;
mod styles;
mod words;

pub use builder::EDITION;
pub use hints::Hints;
pub use recipe::{Recipe, Size};
pub use rows::generate;
pub use shapes::{Shape, corpus_shapes, stress_shapes};
