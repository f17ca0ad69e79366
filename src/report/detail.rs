//! One failure, explained: the input, its picture, the diff, and what to do next.

use super::diff::{self, Side};
use super::{layout, picture, summary};
use crate::base::console::{BOLD, DIM, GREEN, RED, YELLOW, paint};
use crate::base::{decode, escape, units};
use crate::corpus::Case;
use crate::judge::Failure;
use crate::problem::{Picture, Problem};

/// The largest input that is shown instead of named.
const MAX_LINES: usize = 26;
const MAX_COLUMNS: usize = 72;
const MAX_BYTES: u64 = 4096;
const INDENT: &str = "    ";

pub struct Detail<'a> {
    name: String,
    purpose: Option<String>,
    failure: &'a Failure,
    input: Input,
    picture: Option<Picture>,
    /// The command that repeats this failure.
    repeat: String,
}

pub(super) enum Input {
    Shown(Vec<String>),
    /// Its size and path.
    Named(String),
}

impl Input {
    pub(super) fn of(case: &Case) -> Self {
        let saved = (case.input_bytes <= MAX_BYTES).then(|| case.read_input().ok()).flatten();
        let named =
            || format!("{}, in {}", units::size(case.input_bytes), escape::path(&case.input));
        saved.as_deref().and_then(small_text).map_or_else(|| Self::Named(named()), Self::Shown)
    }
}

impl<'a> Detail<'a> {
    pub fn of_case(
        problem: &dyn Problem,
        case: &Case,
        failure: &'a Failure,
        repeat: String,
    ) -> Self {
        let input = Input::of(case);
        let structure = problem.structure().filter(|_| matches!(input, Input::Shown(_)));
        let picture = structure
            .and_then(|one| one.picture(&case.read_input().ok()?, MAX_LINES, MAX_COLUMNS).ok());
        let (name, purpose) = (escape::inert(&case.name), case.purpose().map(escape::inert));
        Self { name, purpose, failure, input, picture, repeat }
    }

    /// For a terminal of `columns`. Other people's text never starts a line.
    pub fn styled(&self, columns: usize) -> String {
        let Failure { verdict, message, cause, diff, stderr } = self.failure;
        let field = |label: &str, text: &str| format!("{} {text}", paint(DIM, format!("{label}:")));
        let mut lines = Vec::new();
        lines.extend(self.purpose.iter().map(|purpose| field("purpose", purpose)));
        lines.extend(cause.iter().map(|cause| field("likely cause", &paint(YELLOW, cause))));

        let mut blocks = Vec::new();
        match &self.input {
            Input::Shown(input) => blocks.push(quoted("input", input)),
            Input::Named(place) => lines.push(field("input", place)),
        }
        blocks.extend(self.picture.iter().map(|drawn| titled("picture", picture::cells(drawn))));
        blocks.extend(diff.iter().map(|diff| {
            let styled = diff::lines(diff).into_iter().map(|(side, line)| match side {
                Side::Both => paint(DIM, line),
                Side::Expected => paint(GREEN, line),
                Side::Found => paint(RED, line),
            });
            titled("diff (- expected, + output)", styled)
        }));
        lines.extend(layout::side_by_side(&blocks, columns.saturating_sub(INDENT.len())));
        if let Some(drawn) = &self.picture {
            lines.extend([drawn.caption.clone(), picture::legend(drawn)]);
        }
        if !stderr.is_empty() {
            lines.extend(quoted("end of standard error", stderr));
        }
        lines.push(field("repeat", &self.repeat));

        let verdict = summary::styled_verdict(Some(*verdict));
        let heading = format!("{verdict} on {}: {message}\n", paint(BOLD, &self.name));
        heading + &indented(lines)
    }

    pub(super) fn plain(&self) -> String {
        layout::plain(&self.styled(100))
    }
}

fn small_text(saved: &[u8]) -> Option<Vec<String>> {
    let tidy = decode::data(saved);
    let lines = tidy.split_inclusive(|&byte| byte == b'\n');
    let lines: Vec<_> = lines.map(|line| escape::visible(&line[..line.len() - 1])).collect();
    let is_small =
        lines.len() <= MAX_LINES && lines.iter().all(|one| layout::width(one) <= MAX_COLUMNS);
    is_small.then_some(lines)
}

fn titled(title: &str, lines: impl IntoIterator<Item = String>) -> Vec<String> {
    [paint(DIM, title)].into_iter().chain(lines).collect()
}

pub(super) fn quoted(title: &str, lines: &[String]) -> Vec<String> {
    titled(title, lines.iter().map(|line| format!("{} {line}", paint(DIM, '|'))))
}

pub(super) fn indented(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| format!("{INDENT}{line}\n")).collect()
}
