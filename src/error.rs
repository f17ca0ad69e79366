//! The kinds of error that have an exit code of their own. Any other is the judge's.

/// The call, or a file given to it, is wrong.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UsageError(pub String);

#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

/// Formats a [`UsageError`] as an `anyhow::Error`.
macro_rules! usage {
    ($($format:tt)*) => {
        anyhow::Error::new($crate::error::UsageError(format!($($format)*)))
    };
}
pub(crate) use usage;
