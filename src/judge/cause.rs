//! The likely cause of a failure, where one is clear.

use crate::build::{Run, Source, tokens};
use crate::run::{Cutoff, Exit};

pub const WRONG_ANSWER_FILE: &str =
    "the case's answer file is wrong; `hardcase solve` disagrees with it";
const STARTS_A_PROCESS: &str = "it tried to start a process, which is not allowed; \
    to judge a wrapper script, give it after `--`, as in `hardcase check -- ./run.sh`";
const OPENS_A_FILE: &str = "it opens a local input file; a solution must read standard input";

/// What runtimes print, and what it means.
const SIGNS: [(&[&str], &str); 5] = [
    (
        &[
            "FileNotFound",
            "NoSuchFileException",
            "ENOENT",
            "No such file or directory",
            "no such file or",
        ],
        OPENS_A_FILE,
    ),
    (
        &["PermissionError", "AccessDenied", "EACCES", "ermission denied"],
        "it reached for a local file or the network, which confinement denies",
    ),
    (
        &["RecursionError", "StackOverflowError", "Maximum call stack", "overflowed its stack"],
        "its recursion went too deep",
    ),
    (
        &["ModuleNotFoundError", "Cannot find module"],
        "it needs a module; a solution is one file, with the packages of the system or of the \
         active virtual environment",
    ),
    (&[THREAD_CRASH], "an uncaught exception ended one of its threads"),
];
/// Java and Python exit with success after this, unless the thread was the main one.
const THREAD_CRASH: &str = "Exception in thread ";

/// What a C or C++ source does that its runtime would say nothing about.
#[derive(Default)]
pub struct SourceHints {
    opens_a_file: bool,
    has_void_main: bool,
}

impl SourceHints {
    pub fn of(source: &Source) -> Self {
        if !["c", "cpp"].contains(&&*source.extension()) {
            return Self::default();
        }
        let text = String::from_utf8_lossy(&source.files[&source.file_name]);
        let tokens = unconditional(&tokens::split(&text));
        let opens = |statement: &[&str]| {
            statement.iter().any(|word| ["freopen", "fopen", "ifstream", "open"].contains(word))
                && !statement.iter().any(|word| word.starts_with("\"/dev/") || *word == "\"w\"")
                && statement.iter().any(|word| word.starts_with('"'))
        };
        Self {
            opens_a_file: tokens.split(|token| *token == ";").any(opens),
            has_void_main: tokens.windows(3).any(|words| words == ["void", "main", "("]),
        }
    }
}

/// Leaves out the code under an `#if`, which is usually for local runs only.
fn unconditional<'a>(tokens: &[&'a str]) -> Vec<&'a str> {
    let mut depth = 0_usize;
    let mut kept = Vec::new();
    for pair in tokens.windows(2) {
        match pair {
            ["#", "if" | "ifdef" | "ifndef"] => depth += 1,
            ["#", "endif"] => depth = depth.saturating_sub(1),
            _ => kept.extend((depth == 0).then_some(pair[0])),
        }
    }
    kept
}

pub fn likely(hints: &SourceHints, run: &Run) -> Option<&'static str> {
    let measured = &run.measured;
    let stderr = measured.stderr_text().replace("Exception in thread \"main\"", "");
    let by_stderr = SIGNS.iter().find(|(signs, _)| signs.iter().any(|sign| stderr.contains(sign)));
    let has_answered = measured.exit == Exit::Code(0) && measured.output_bytes > 0;
    match (run.exceeded, measured.exit) {
        _ if hints.opens_a_file && !measured.has_read_input => Some(OPENS_A_FILE),
        _ if run.tried_to_fork && !has_answered => Some(STARTS_A_PROCESS),
        (Some(Cutoff::Wall), _) if measured.cpu < measured.wall / 10 => {
            Some("it sleeps or is blocked")
        }
        (Some(_), _) => None,
        (None, Exit::Code(0)) if !stderr.contains(THREAD_CRASH) => None,
        _ if by_stderr.is_some() => by_stderr.map(|(_, cause)| *cause),
        (None, Exit::Signal(libc::SIGSEGV | libc::SIGBUS)) => {
            Some("an invalid memory access, such as an index out of bounds")
        }
        (None, Exit::Signal(libc::SIGFPE)) => Some("an integer division by zero"),
        (None, Exit::Code(_)) if hints.has_void_main => {
            Some("`void main` leaves the exit code to chance; write `int main`")
        }
        _ => None,
    }
}
