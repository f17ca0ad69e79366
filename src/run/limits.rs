//! What a program may use.

use std::time::Duration;

use crate::text::units::MIB;

/// Threads and processes together.
pub const MAX_TASKS: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// CPU time.
    pub time: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// Bytes of standard output.
    pub output: u64,
}

impl Limits {
    pub const DEFAULT: Self =
        Self { time: Duration::from_secs(2), memory: 512 * MIB, output: 64 * MIB };

    /// The limit for programs that sleep or block instead of computing.
    pub fn wall(&self) -> Duration {
        2 * self.time + Duration::from_secs(1)
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// What a language gets beyond a problem's limits.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    pub time_factor: f64,
    pub extra_time: Duration,
    pub memory_factor: f64,
    pub extra_memory: u64,
}

impl Default for Allowance {
    fn default() -> Self {
        Self::NONE
    }
}

impl Allowance {
    pub const NONE: Self =
        Self { time_factor: 1.0, extra_time: Duration::ZERO, memory_factor: 1.0, extra_memory: 0 };

    pub fn apply(&self, base: Limits) -> Limits {
        Limits {
            time: base.time.mul_f64(self.time_factor) + self.extra_time,
            memory: (base.memory as f64 * self.memory_factor) as u64 + self.extra_memory,
            output: base.output,
        }
    }
}
