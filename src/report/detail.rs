//! One failure, explained: the input, its picture, the diff, and what to do next.

use super::diff::{self, Side};
use super::reports::Report;
use super::{layout, picture, summary};
use crate::corpus::Case;
use crate::judge::{Failure, Preview, Solution};
use crate::run::{Line, Speaker};
use crate::text::style::{BOLD, DIM, GREEN, RED, YELLOW, paint};
use crate::text::{escape, units};

const INDENT: &str = "    ";

pub struct Detail<'a> {
    pub case: &'a Case,
    pub preview: &'a Preview,
    pub failure: &'a Failure,
    /// The command that repeats this failure.
    pub repeat: String,
}

impl<'a> Detail<'a> {
    pub(super) fn of(
        report: &'a Report,
        solution: &Solution,
        position: usize,
        failure: &'a Failure,
    ) -> Self {
        let (case, preview) =
            (&report.results.cases[position], &report.results.previews[&position]);
        Self { case, preview, failure, repeat: report.commands.repeat(solution, case) }
    }
}

/// The size and path of an input that is too large to show.
pub(super) fn place(case: &Case) -> String {
    format!("{}, in {}", units::size(case.input_bytes), escape::path(&case.input))
}

impl Detail<'_> {
    /// For a terminal of `columns`. Other people's text never starts a line.
    pub fn styled(&self, columns: usize) -> String {
        let Failure { verdict, message, cause, diff, transcript, stderr } = self.failure;
        let field = |label: &str, text: &str| format!("{} {text}", paint(DIM, format!("{label}:")));
        let mut lines = Vec::new();
        lines.extend(self.case.purpose().map(|purpose| field("purpose", &escape::inert(purpose))));
        lines.extend(cause.iter().map(|cause| field("likely cause", &paint(YELLOW, cause))));

        let mut blocks = Vec::new();
        match &self.preview.lines {
            Some(input) => blocks.push(quoted("input", input)),
            None => lines.push(field("input", &place(self.case))),
        }
        blocks.extend(
            self.preview.picture.iter().map(|drawn| titled("picture", picture::cells(drawn))),
        );
        blocks.extend(diff.iter().map(|diff| {
            let styled = diff::lines(diff).into_iter().map(|(side, line)| match side {
                Side::Both => paint(DIM, line),
                Side::Expected => paint(GREEN, line),
                Side::Found => paint(RED, line),
            });
            titled("diff (- expected, + output)", styled)
        }));
        if !transcript.is_empty() {
            let said = transcript.iter().map(|Line { speaker, text }| match speaker {
                Speaker::Solution => format!("{} {text}", paint(DIM, "solution   |")),
                Speaker::Interactor => {
                    format!("{} {}", paint(DIM, "interactor |"), paint(YELLOW, text))
                }
            });
            blocks.push(titled("end of the conversation", said));
        }
        lines.extend(layout::side_by_side(&blocks, columns.saturating_sub(INDENT.len())));
        if let Some(drawn) = &self.preview.picture {
            lines.extend([drawn.caption.clone(), picture::legend(drawn)]);
        }
        if !stderr.is_empty() {
            lines.extend(quoted("end of standard error", stderr));
        }
        lines.extend((!self.repeat.is_empty()).then(|| field("repeat", &self.repeat)));

        let verdict = summary::styled_verdict(Some(*verdict));
        let heading =
            format!("{verdict} on {}: {message}\n", paint(BOLD, escape::inert(&self.case.name)));
        heading + &indented(lines)
    }

    pub(super) fn plain(&self) -> String {
        layout::plain(&self.styled(100))
    }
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
