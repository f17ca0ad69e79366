//! Makes valid inputs from a spec, by crossing sizes with styles of values.

pub mod attacks;
mod builder;
mod columns;
pub mod graphs;
mod hints;
mod ladder;
mod lists;
mod pairs;
mod recipe;
mod rows;
mod shapes;
mod spans;
pub mod styles;
mod whole;
pub mod words;

pub use builder::EDITION;
pub use hints::Hints;
pub use ladder::Class;
pub use recipe::{GraphStyle, Labels, Lines, RangeStyle, Recipe, Size, Style, Tests};
pub use rows::generate;
pub use shapes::{Quest, Shape, Tier};
