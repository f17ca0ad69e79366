//! The end of a search's time, which every step that can repeat must poll.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::interrupt;

#[derive(Clone, Copy)]
pub struct Deadline(Option<Instant>);

/// A search has used up its time or its runs. It keeps the best that it has.
#[derive(Debug, thiserror::Error)]
#[error("the budget ran out")]
pub struct OutOfBudget;

impl Deadline {
    pub const NEVER: Self = Self(None);

    pub fn after(start: Instant, time: Duration) -> Self {
        Self(start.checked_add(time))
    }

    pub fn time_left(self) -> Duration {
        self.0.map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()))
    }

    pub fn has_passed(self) -> bool {
        self.time_left().is_zero()
    }

    /// Fails on Ctrl-C too.
    pub fn check(self) -> Result<()> {
        interrupt::check()?;
        if self.has_passed() { Err(OutOfBudget.into()) } else { Ok(()) }
    }
}
