//! Makes a failing input simpler by its structure. Every candidate is valid, and strictly simpler.

mod removal;
mod search;
mod sizes;
mod values;

use anyhow::Result;
pub use search::Search;

pub fn shrink(search: &mut Search) -> Result<()> {
    loop {
        let before = search.complexity;
        sizes::reduce(search)?;
        values::reduce(search, false)?;
        // Exact thresholds cost many runs, so they are found last, and once.
        if search.complexity == before {
            values::reduce(search, true)?;
            return sizes::reduce(search);
        }
    }
}
