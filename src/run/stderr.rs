//! Picks the lines of standard error that say what went wrong.

use itertools::Itertools;

use crate::text::escape;

/// Starts of the lines with which runtimes announce a crash, before a trace of any length.
const HEADLINES: [&str; 6] = [
    "Exception in thread ",
    "Unhandled exception. ",
    "Stack overflow.",
    "panic: ",
    "fatal error: ",
    "thread '",
];

/// Each line, escaped.
pub fn lines(stderr: &[u8]) -> impl Iterator<Item = String> {
    stderr.trim_ascii_end().split_inclusive(|&byte| byte == b'\n').map(|line| {
        let indent = line.iter().take_while(|&&byte| byte == b'\t').count().min(16);
        let text = escape::visible(line[indent..].trim_ascii_end());
        escape::clip(&("    ".repeat(indent) + &text), 200)
    })
}

/// At most `most` lines: a crash's headline and the frames after it, or else the last ones.
pub fn excerpt(stderr: &[u8], most: usize) -> Vec<String> {
    let mut lines = lines(stderr).filter(|line| !is_noise(line)).dedup().collect_vec();
    let tail = lines.len().saturating_sub(most);
    if let Some(start) = lines.iter().position(|line| is_sanitizer_headline(line)) {
        // What follows the first trace is a map of memory and its legend.
        let report = lines.split_off(start).into_iter().take_while(|line| !line.is_empty());
        return report.take(most).collect();
    }
    let is_headline = |at: &usize| {
        let is_before_frame = lines.get(at + 1).is_some_and(|next| next.starts_with("    at "));
        HEADLINES.iter().any(|start| lines[*at].starts_with(start))
            || (is_before_frame && !lines[*at].starts_with([' ', '[']))
    };
    let start = (0..lines.len()).rev().find(is_headline).map_or(tail, |at| at.min(tail));
    let mut kept: Vec<_> = lines.into_iter().skip(start).take(most).collect();
    while kept.pop_if(|line| line.is_empty()).is_some() {}
    kept
}

/// The one line that best says why a program failed.
pub fn reason(stderr: &[u8]) -> Option<String> {
    let is_frame = |line: &String| {
        line.is_empty()
            || line.trim_start_matches(' ').starts_with("at ") && line.starts_with("   ")
    };
    excerpt(stderr, 8).into_iter().rfind(|line| !is_frame(line))
}

pub fn is_sanitizer_headline(line: &str) -> bool {
    line.contains("ERROR: AddressSanitizer") || line.contains(": runtime error: ")
}

/// A runtime's own frames and footers.
fn is_noise(line: &str) -> bool {
    let text = line.trim_start();
    const LIBRARY_FRAMES: [&str; 6] =
        ["__libc_start", " in _start ", "libsanitizer", "/libc.so", "nptl/", "sysdeps/"];
    (text.starts_with("at ") && text.contains("node:internal"))
        || text.starts_with("Node.js v")
        || (text.starts_with('#') && LIBRARY_FRAMES.iter().any(|sign| text.contains(sign)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_trace_keeps_its_headline_and_plain_text_its_end() {
        let frames: String = (0..50).map(|at| format!("\tat Main.f(Main.java:{at})\n")).collect();
        let java = format!("debug\nException in thread \"main\" java.lang.Error\n{frames}");
        let expected =
            ["Exception in thread \"main\" java.lang.Error", "    at Main.f(Main.java:0)"];
        assert_eq!(excerpt(java.as_bytes(), 2), expected);
        assert_eq!(reason(java.as_bytes()).unwrap(), expected[0]);
        assert_eq!(excerpt(b"1\n2\n3\n", 2), ["2", "3"]);
    }
}
