//! One named kind of board.

use crate::random::{Dice, case_seed};
use crate::rectangle::instance::Instance;

pub struct Family {
    /// `group/family`.
    pub name: &'static str,
    pub purpose: &'static str,
    pub count: usize,
    pub(super) build: fn(&mut Dice, usize) -> Instance,
}

impl Family {
    pub fn instance(&self, seed: u64, index: usize) -> Instance {
        (self.build)(&mut Dice::new(case_seed(seed, self.name, index)), index)
    }
}

/// Turns a shape that is crossed to the right so that it is crossed right, left, down or up.
pub(super) fn heading(instance: Instance, index: usize) -> Instance {
    instance.oriented([0, 3, 6, 5][index % 4])
}
