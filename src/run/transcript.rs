//! The end of a conversation, taken down by relays between the two programs.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use serde::{Deserialize, Serialize};

use crate::text::escape;

const KEPT_LINES: usize = 12;
const KEPT_BYTES: usize = 400;
const SHOWN_COLUMNS: usize = 72;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Speaker {
    Solution,
    Interactor,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    pub speaker: Speaker,
    /// Escaped.
    pub text: String,
}

#[derive(Default)]
struct Heard {
    /// The start of each line.
    lines: VecDeque<(Speaker, Vec<u8>)>,
    is_in_a_line: bool,
}

#[derive(Default)]
pub struct Recorder {
    heard: Arc<Mutex<Heard>>,
    relays: Vec<JoinHandle<()>>,
}

impl Heard {
    fn add(&mut self, speaker: Speaker, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if !self.is_in_a_line || self.lines.back().is_none_or(|(last, _)| *last != speaker) {
                self.lines.drain(..self.lines.len().saturating_sub(KEPT_LINES - 1));
                self.lines.push_back((speaker, Vec::new()));
            }
            let text = piece.strip_suffix(b"\n");
            self.is_in_a_line = text.is_none();
            if let Some((_, line)) = self.lines.back_mut() {
                line.extend(text.unwrap_or(piece).iter().take(KEPT_BYTES - line.len()));
            }
        }
    }
}

impl Recorder {
    /// Copies what `speaker` writes until either pipe is closed.
    pub fn relay(
        &mut self,
        speaker: Speaker,
        mut from: PipeReader,
        mut to: PipeWriter,
    ) -> io::Result<()> {
        let heard = Arc::clone(&self.heard);
        self.relays.push(thread::Builder::new().spawn(move || {
            let mut buffer = [0; 1 << 14];
            while let Ok(count @ 1..) = from.read(&mut buffer) {
                heard.lock().unwrap_or_else(PoisonError::into_inner).add(speaker, &buffer[..count]);
                if to.write_all(&buffer[..count]).is_err() {
                    return;
                }
            }
        })?);
        Ok(())
    }

    /// Call it once the other ends of the pipes are closed.
    pub fn finish(self) -> Vec<Line> {
        for relay in self.relays {
            let _ = relay.join();
        }
        let heard = self.heard.lock().unwrap_or_else(PoisonError::into_inner);
        let line = |(speaker, bytes): &(Speaker, Vec<u8>)| Line {
            speaker: *speaker,
            text: escape::clip(&escape::visible(bytes), SHOWN_COLUMNS),
        };
        heard.lines.iter().map(line).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_join_into_lines_and_only_the_last_are_kept() {
        let mut heard = Heard::default();
        heard.add(Speaker::Interactor, &b"old\n".repeat(50));
        heard.add(Speaker::Solution, b"? 1");
        heard.add(Speaker::Solution, b"2\n! ");
        heard.add(Speaker::Interactor, &[b'x'; 5000]);
        let lines = Vec::from(heard.lines);
        assert_eq!(lines.len(), KEPT_LINES);
        assert_eq!(lines[9], (Speaker::Solution, b"? 12".into()));
        assert_eq!(lines[10], (Speaker::Solution, b"! ".into()));
        assert_eq!(lines[11], (Speaker::Interactor, vec![b'x'; KEPT_BYTES]));
    }
}
