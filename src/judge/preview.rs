//! What a report shows of a failing input. It is gathered here, so that reports read no files.

use unicode_width::UnicodeWidthStr;

use crate::format::Picture;
use crate::problem::Problem;
use crate::store::Data;
use crate::text::{decode, escape};

/// The largest input that is shown instead of named.
const MAX_LINES: usize = 26;
const MAX_COLUMNS: usize = 72;
const MAX_BYTES: u64 = 4096;
/// The longest side of a picture in an HTML report.
const IMAGE_CELLS: usize = 250;

#[derive(Default)]
pub struct Preview {
    /// The input's lines, escaped, if it is small enough to show.
    pub lines: Option<Vec<String>>,
    /// A picture that fits beside those lines.
    pub picture: Option<Picture>,
    /// A larger picture, of an input of any size.
    pub image: Option<Picture>,
}

impl Preview {
    pub fn of(problem: &Problem, input: &Data, with_image: bool) -> Self {
        let draw = |rows, columns| {
            problem.format.as_ref()?.picture(&mut input.open().ok()?, rows, columns).ok()
        };
        let small = input
            .size()
            .is_ok_and(|size| size <= MAX_BYTES)
            .then(|| input.clone().into_bytes().ok());
        let lines = small.flatten().as_deref().and_then(small_text);
        Self {
            picture: lines.as_ref().and_then(|_| draw(MAX_LINES, MAX_COLUMNS)),
            image: with_image
                .then(|| draw(IMAGE_CELLS, IMAGE_CELLS))
                .flatten()
                .filter(|drawn| drawn.outline.is_empty()),
            lines,
        }
    }
}

/// The lines of an input, escaped, if it is small enough to show.
pub fn small_text(saved: &[u8]) -> Option<Vec<String>> {
    let clean = decode::data(saved);
    let lines = clean.split_inclusive(|&byte| byte == b'\n');
    let lines: Vec<_> = lines.map(|line| escape::visible(&line[..line.len() - 1])).collect();
    (lines.len() <= MAX_LINES && lines.iter().all(|one| one.width() <= MAX_COLUMNS))
        .then_some(lines)
}
