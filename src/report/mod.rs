//! Turns results into text, pictures and files. Nothing here judges.

pub mod audit;
mod detail;
mod diff;
pub mod html;
pub mod image;
pub mod json;
pub mod junit;
mod layout;
pub mod markdown;
pub mod picture;
pub mod progress;
mod summary;
pub mod terminal;

use std::ffi::OsString;
use std::path::Path;

pub use detail::Detail;
pub use layout::table;

use crate::base::escape;
use crate::corpus::Case;
use crate::judge::{Failure, Origin, Results, Solution};
use crate::problem::Problem;

/// What every report is made from.
pub struct Report<'a> {
    pub problem: &'a dyn Problem,
    pub results: &'a Results<'a>,
    pub seed: Option<u64>,
    pub commands: &'a Commands,
}

impl Report<'_> {
    fn detail<'d>(
        &'d self,
        solution: &Solution,
        position: usize,
        failure: &'d Failure,
    ) -> Detail<'d> {
        let case = &self.results.cases[position];
        Detail::of_case(self.problem, case, failure, self.commands.repeat(solution, case))
    }
}

/// Writes the commands that a reader would run next.
pub struct Commands {
    pub program: OsString,
    /// The flags that decide how a solution is judged.
    pub judging: Vec<OsString>,
    /// The flags that decide which corpus is used.
    pub corpus: Vec<OsString>,
}

impl Commands {
    pub fn repeat(&self, solution: &Solution, case: &Case) -> String {
        let only = format!("--only={}", case.name);
        let only =
            if case.name.starts_with('-') { vec![&*only] } else { vec!["--only", &case.name] };
        self.line(
            "check",
            solution,
            self.corpus.iter().cloned().chain(only.into_iter().map(Into::into)),
        )
    }

    pub fn shrink(&self, solution: &Solution, input: &Path) -> String {
        self.line("shrink", solution, [as_argument(input)])
    }

    fn line(
        &self,
        verb: &str,
        solution: &Solution,
        rest: impl IntoIterator<Item = OsString>,
    ) -> String {
        let mut words = vec![self.program.clone(), verb.into()];
        words.extend(solution.path().map(as_argument));
        words.extend(rest.into_iter().chain(self.judging.iter().cloned()));
        match &solution.origin {
            Origin::File { language: Some(language), .. } => {
                words.extend(["--language".into(), (&language.id).into()]);
            }
            Origin::File { .. } => {}
            Origin::Command(command) => {
                words.extend(["--".into()].into_iter().chain(command.clone()))
            }
        }
        escape::shell_line(words)
    }
}

/// A path that could be taken for a flag gets a folder in front.
fn as_argument(path: &Path) -> OsString {
    let looks_like_flag = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    if looks_like_flag { Path::new(".").join(path).into() } else { path.into() }
}
