//! The four ways to solve an instance. Each gives the fewest moves, or `None`.

mod bitset;
mod distances;
mod explain;
mod naive;
mod prefix;

pub use distances::{Distances, neighbours};
pub use explain::explain;

use super::instance::Instance;

pub type Method = fn(&Instance) -> Option<usize>;

pub const REFERENCE: Method = bitset::solve;

/// The second shares neither the placement test nor the search with the reference.
pub const METHODS: [(&str, Method); 4] = [
    ("bitset", REFERENCE),
    ("prefix-sum", prefix::solve_by_table),
    ("row-prefix", prefix::solve_by_rows),
    ("naive", naive::solve),
];

pub fn answer_text(moves: Option<usize>) -> String {
    moves.map_or_else(|| "-1\n".to_owned(), |moves| format!("{moves}\n"))
}
