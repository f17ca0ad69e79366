//! A mistake in a spec, shown as a compiler would: the line, a caret and the fix.

use std::ops::Range;

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::text::escape;

/// Bytes of the spec's text.
pub type Span = Range<usize>;

const CONTEXT_COLUMNS: usize = 70;
const MAX_PLACES: usize = 8;

#[derive(Debug)]
pub struct Mistake {
    pub message: String,
    /// The places to blame.
    pub spans: Vec<Span>,
    pub fix: String,
    /// The name that lacks a bound if that is the mistake, and whether it lacks the lower and the upper.
    pub unbounded: Option<(String, (bool, bool))>,
}

impl Mistake {
    pub fn new(span: &Span, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::among(vec![span.clone()], message, fix)
    }

    pub fn among(spans: Vec<Span>, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { message: message.into(), spans, fix: fix.into(), unbounded: None }
    }

    /// The lines of `text` that it blames, from 0.
    pub fn lines(&self, text: &str) -> Vec<usize> {
        self.spans.iter().map(|span| line_of(span, text)).dedup().collect()
    }

    /// `origin` names the file or flag that `text` came from.
    pub fn render(&self, origin: &str, text: &str) -> String {
        let line_of = |span: &Span| 1 + line_of(span, text);
        let place = self.spans.first().map(|span| format!(", line {}", line_of(span)));
        let mut lines = vec![format!("{origin}{}: {}", place.unwrap_or_default(), self.message)];
        for span in self.spans.iter().take(MAX_PLACES) {
            let start = text[..span.start].rfind('\n').map_or(0, |at| at + 1);
            let end = text[span.start..].find('\n').map_or(text.len(), |at| span.start + at);
            let show = |part: &str| escape::inert(&part.replace('\t', " "));
            let mut before = show(&text[start..span.start]);
            if let Some((cut, _)) = before.char_indices().rev().nth(CONTEXT_COLUMNS) {
                before = format!("…{}", &before[cut..]);
            }
            let [marked, after] = [span.start..span.end.min(end), span.end.min(end)..end]
                .map(|part| escape::clip(&show(&text[part]), CONTEXT_COLUMNS));
            let number = line_of(span).to_string();
            let (margin, indent) = (" ".repeat(number.len()), " ".repeat(before.width()));
            lines.push(format!("{number} | {before}{marked}{after}"));
            lines.push(format!("{margin} | {indent}{}", "^".repeat(marked.width().max(1))));
        }
        lines.push(format!("fix: {}", self.fix));
        lines.join("\n")
    }
}

/// The line at which `span` starts, from 0.
pub fn line_of(span: &Span, text: &str) -> usize {
    text[..span.start].matches('\n').count()
}
