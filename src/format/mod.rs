//! What can be done with an input by knowing its structure.

mod picture;

use std::fmt;
use std::io::{BufRead, Write};

use anyhow::Result;

pub use self::picture::{Ink, Picture};
use crate::deadline::Deadline;
use crate::text::decode;

/// It knows inputs only, never answers.
pub trait InputFormat: Send + Sync {
    /// Changes whenever the valid inputs do.
    fn version(&self) -> String;

    /// Checks an input byte for byte.
    fn validate(&self, input: &mut dyn BufRead) -> Result<(), Invalid>;

    /// Copies an input as a person saved it, in the exact layout. It may fail with [`Invalid`].
    fn normalise(&self, saved: &mut dyn BufRead, out: &mut dyn Write) -> Result<()>;

    /// Each bound of the constraints, and whether `input` reaches it.
    fn bounds(&self, input: &mut dyn BufRead) -> Result<Vec<(String, bool)>, Invalid>;

    /// Whether some valid input is known to reach each of those bounds.
    fn are_bounds_reachable(&self) -> bool {
        true
    }

    /// Draws an input in at most `rows` by `columns` cells. It may fail with [`Invalid`].
    fn picture(&self, saved: &mut dyn BufRead, rows: usize, columns: usize) -> Result<Picture>;

    /// Offers ever simpler valid inputs to `still_fails`, building on each that it accepts.
    /// It polls `deadline`, since it may discard many candidates between two that it offers.
    fn shrink(
        &self,
        input: &[u8],
        deadline: Deadline,
        still_fails: &mut dyn FnMut(Vec<u8>) -> Result<bool>,
    ) -> Result<()>;

    /// A standalone validator in C++, which exits 42 or 43, for exported packages. With a `group`,
    /// it judges only the inputs for which it is told `--group` and that name.
    fn validator_source(&self, group: Option<&str>) -> String;
}

/// Why an input is not one of the problem's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Invalid {
    /// Line and column, from 1.
    pub place: Option<(usize, usize)>,
    pub message: String,
}

impl Invalid {
    /// Why `outcome` found its input invalid, if it did. Any other error stays an error.
    pub fn caught<T>(outcome: Result<T>) -> Result<Option<Self>> {
        outcome.err().map(anyhow::Error::downcast).transpose()
    }

    /// Refuses a file that starts with a byte-order mark.
    pub fn check_unmarked(head: &[u8]) -> Result<(), Self> {
        let message = "expected plain ASCII, found a byte-order mark".into();
        if decode::is_marked(head) { Err(Self { place: Some((1, 1)), message }) } else { Ok(()) }
    }

    pub fn in_file(&self, name: &str) -> String {
        format!("{name}{} {self}", if self.place.is_some() { ',' } else { ':' })
    }

    /// Makes an invalid input the user's mistake in the file `name`. Other errors are unchanged.
    pub fn blame(error: impl Into<anyhow::Error>, name: &str) -> anyhow::Error {
        match error.into().downcast::<Self>() {
            Ok(invalid) => crate::error::usage!("{}", invalid.in_file(name)),
            Err(other) => other,
        }
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((line, column)) = self.place {
            write!(out, "line {line}, column {column}: ")?;
        }
        out.write_str(&self.message)
    }
}
