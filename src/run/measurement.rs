//! What a run used, how it ended, and the words for that.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::limits::{Limits, MAX_TASKS};
use super::stderr;
use crate::text::units;

#[derive(Debug, Serialize, Deserialize)]
pub struct Measurement {
    pub exit: Exit,
    pub stopped_by: Option<Cutoff>,
    pub cpu: Duration,
    pub wall: Duration,
    pub peak_memory: u64,
    pub output_bytes: u64,
    /// Whether it read from standard input. Mapping or reopening the file does not count.
    pub has_read_input: bool,
    /// The beginning and the end of standard error.
    pub stderr: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    Signal(i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cutoff {
    Cpu,
    Wall,
    Memory,
    Output,
    Scratch,
    Tasks,
}

impl Measurement {
    /// The limit that the run went past. It goes by the final figures, since a short run may end
    /// between two samples, and a runtime that is refused a write may still exit with success.
    pub fn exceeded(&self, limits: Limits) -> Option<Cutoff> {
        [
            (self.output_bytes > limits.output, Cutoff::Output),
            (self.peak_memory > limits.memory, Cutoff::Memory),
            (self.cpu > limits.time, Cutoff::Cpu),
            (self.exit == Exit::Signal(libc::SIGXFSZ), Cutoff::Scratch),
        ]
        .into_iter()
        .find_map(|(is_past, cutoff)| is_past.then_some(cutoff))
        .or(self.stopped_by)
    }

    pub fn has_succeeded(&self, limits: Limits) -> bool {
        self.exit == Exit::Code(0) && self.exceeded(limits).is_none()
    }

    /// Whether standard error holds any of `signs`.
    pub fn says(&self, signs: &[impl AsRef<str>]) -> bool {
        let text = self.stderr_text();
        signs.iter().any(|sign| text.contains(sign.as_ref()))
    }

    pub fn stderr_text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.stderr)
    }

    /// At most `most` lines of standard error that say what went wrong, escaped.
    pub fn stderr_excerpt(&self, most: usize) -> Vec<String> {
        stderr::excerpt(&self.stderr, most)
    }

    /// Removes `folder` from the paths in standard error, where it would only clutter a traceback.
    pub fn hide_folder(&mut self, folder: &Path) {
        if let Ok(text) = std::str::from_utf8(&self.stderr) {
            self.stderr = text.replace(&format!("{}/", folder.display()), "").into_bytes();
        }
    }
}

impl Cutoff {
    /// Completes "the program ...".
    pub fn describe(self, limits: Limits) -> String {
        match self {
            Self::Cpu => format!("used more than {} of CPU time", units::duration(limits.time)),
            Self::Wall => format!("was still waiting after {}", units::duration(limits.wall())),
            Self::Memory => format!("needed more than {} of memory", units::size(limits.memory)),
            Self::Output => format!("printed more than {}", units::size(limits.output)),
            Self::Scratch => "wrote too much to files".to_owned(),
            Self::Tasks => format!("started more than {MAX_TASKS} threads or processes"),
        }
    }
}

/// Completes "the program ...".
impl fmt::Display for Exit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Code(code) => write!(out, "exited with code {code}"),
            Self::Signal(number) => match signal_hook::low_level::signal_name(number) {
                Some(name) => write!(out, "was killed by {name}"),
                None => write!(out, "was killed by signal {number}"),
            },
        }
    }
}
