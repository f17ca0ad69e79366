//! The likely cause of a failure, where one is clear.

use super::Contestant;
use crate::run::{Cutoff, Exit, Run, Source};

const STARTS_A_PROCESS: &str = "it tried to start a process, as system(\"pause\") does, which is not allowed; \
    to judge a wrapper script, give it after `--`, as in `hardcase check -- ./run.sh`";
const OPENS_A_FILE: &str = "it opens a local input file; a solution must read standard input";

/// What runtimes print, and what it means.
const SIGNS: [(&[&str], &str); 4] = [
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
        "it needs a module; a solution is judged as one file",
    ),
];

pub fn likely(contestant: &Contestant, run: &Run) -> Option<&'static str> {
    let measured = &run.measured;
    let stderr = measured.stderr_text();
    let by_stderr = SIGNS.iter().find(|(signs, _)| signs.iter().any(|sign| stderr.contains(sign)));
    match (run.exceeded, measured.exit) {
        _ if measured.tried_to_fork() && contestant.program.is_confined() => Some(STARTS_A_PROCESS),
        _ if contestant.opens_a_file => Some(OPENS_A_FILE),
        (Some(Cutoff::Wall), _) if measured.cpu < measured.wall / 10 => {
            Some("it sleeps or is blocked")
        }
        (Some(_), _) | (None, Exit::Code(0)) => None,
        _ if by_stderr.is_some() => by_stderr.map(|(_, cause)| *cause),
        (None, Exit::Signal(libc::SIGSEGV | libc::SIGBUS)) => {
            Some("an invalid memory access, such as an index out of bounds")
        }
        (None, Exit::Signal(libc::SIGFPE)) => Some("an integer division by zero"),
        _ => None,
    }
}

/// C and C++ say nothing when a file is missing, so their source is the only evidence.
pub fn opens_a_file(source: &Source) -> bool {
    if source.language.is_none() {
        return false;
    }
    let text = String::from_utf8_lossy(&source.files[&source.file_name]);
    let code = || text.lines().map(|line| line.split("//").next().unwrap_or_default());
    let opens = |line: &str| {
        (line.contains("open(\"") && line.contains("\"r")
            || line.contains("ifstream") && line.contains('"'))
            && !line.contains("/dev/")
    };
    // Under a condition or in a block comment, the call is probably for local runs only.
    code().any(opens) && !code().any(|line| line.contains("#if") || line.contains("/*"))
}
