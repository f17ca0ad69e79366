//! Makes a failing input simpler by its structure. Every candidate is valid, and strictly simpler.

mod shrinker;
mod sizes;
mod values;

use anyhow::Result;

pub use self::shrinker::Shrinker;

impl Shrinker<'_> {
    pub fn run(&mut self) -> Result<()> {
        loop {
            let before = self.complexity;
            sizes::reduce(self)?;
            values::reduce(self, false)?;
            // Exact thresholds cost many runs, so they are found last, and once.
            if self.complexity == before && !self.draw_afresh()? {
                values::reduce(self, true)?;
                return sizes::reduce(self);
            }
        }
    }
}
