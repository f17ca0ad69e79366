//! The built-in corpus: named families of cases, in judging order, small ones first.

mod dice;
mod edge;
mod full_size;
mod random;
mod shapes;
pub mod trials;

pub use dice::Dice;

use super::instance::Instance;
use crate::problem::case_seed;

pub struct Family {
    /// `group/family`.
    pub name: &'static str,
    pub purpose: &'static str,
    pub count: usize,
    build: fn(&mut Dice, usize) -> Instance,
}

impl Family {
    pub fn instance(&self, seed: u64, index: usize) -> Instance {
        (self.build)(&mut Dice::new(case_seed(seed, self.name, index)), index)
    }
}

pub fn all() -> impl Iterator<Item = &'static Family> {
    edge::FAMILIES.iter().chain(full_size::FAMILIES)
}

/// Turns a shape that is crossed to the right so that it is crossed right, left, down or up.
fn heading(instance: Instance, index: usize) -> Instance {
    instance.oriented([0, 3, 6, 5][index % 4])
}
