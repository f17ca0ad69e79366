//! The commands that a reader of a report would run next.

use std::ffi::OsString;
use std::path::Path;

use crate::corpus::Case;
use crate::judge::{Origin, Solution};
use crate::text::escape;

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

/// Puts `./` before a path that could be taken for a flag.
fn as_argument(path: &Path) -> OsString {
    let looks_like_flag = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    if looks_like_flag { Path::new(".").join(path).into() } else { path.into() }
}
