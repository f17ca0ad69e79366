//! The likely cause of a failure, where one is clear.

use crate::build::{Run, Source, tokens};
use crate::problem::NamedFiles;
use crate::run::{Course, Cutoff, Exit, stderr};
use crate::text::escape;

pub const WRONG_ANSWER_FILE: &str =
    "the case's answer file is wrong; `hardcase solve` disagrees with it";
const STARTS_A_PROCESS: &str = "it tried to start a process, which is not allowed; \
    to judge a wrapper script, give it after `--`, as in `hardcase check -- ./run.sh`";
const OPENS_A_FILE: &str = "it opens a local input file; a solution must read standard input, unless --input-file names one";

/// Comes before the file and line in a sanitizer's finding.
pub const PLACE_MARK: &str = ", at ";
#[rustfmt::skip]
const OPENERS: &[&str] = &[
    "readFile", "readFileSync", "createReadStream", "FileReader", "FileInputStream", "File", "open",
    "Open", "ReadFile", "read_to_string", "StreamReader",
];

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
        &[
            "RecursionError",
            "StackOverflowError",
            "Stack overflow.",
            "Maximum call stack",
            "overflowed its stack",
        ],
        "its recursion went too deep",
    ),
    (
        &["ModuleNotFoundError", "Cannot find module"],
        "it needs a module that is neither beside it, nor in an --include folder, nor among the \
         packages of the system or of the active virtual environment",
    ),
    (&[THREAD_CRASH], "an uncaught exception ended one of its threads"),
];
/// Java and Python exit with success after this, unless the thread was the main one.
const THREAD_CRASH: &str = "Exception in thread ";

/// What a source shows that its runtime would say nothing about.
#[derive(Default)]
pub struct SourceHints {
    /// The problem has named files, which solutions must use.
    needs_files: bool,
    opens_a_file: bool,
    names_an_output_file: bool,
    has_void_main: bool,
    is_cpython: bool,
    /// The main file's name in the build, and its name to the user.
    names: (String, String),
    /// The lines of a source that was built with flags of ours, for a sanitizer's report.
    lines: Vec<String>,
}

impl SourceHints {
    pub fn of(source: &Source, named: &NamedFiles) -> Self {
        if source.language.is_none() {
            return Self::default();
        }
        let text = source.text();
        let is_c = ["c", "cpp"].contains(&source.extension());
        let tokens = unconditional(&tokens::split(&text));
        let is_file_name = |word: &str| {
            word.starts_with(['"', '\''])
                && !word.contains("dev/")
                && !["\"w\"", "\"r\""].contains(&word)
        };
        let opens_in_c = |statement: &[&str]| {
            statement.iter().any(|word| ["freopen", "fopen", "ifstream", "open"].contains(word))
                && !statement.iter().any(|word| word.starts_with("\"/dev/") || *word == "\"w\"")
                && statement.iter().any(|word| word.starts_with('"'))
        };
        let opens =
            |call: &[&str]| OPENERS.contains(&call[0]) && call[1] == "(" && is_file_name(call[2]);
        Self {
            needs_files: named.are_used(),
            opens_a_file: named.input.is_none()
                && match is_c {
                    true => tokens.split(|token| *token == ";").any(opens_in_c),
                    // Python's comments are not C's, and its runtime names a missing file anyway.
                    false => source.extension() != "py" && tokens.windows(3).any(opens),
                },
            names_an_output_file: named.output.is_none()
                && tokens.iter().any(|word| {
                    let name = word.trim_matches(['"', '\'']).to_lowercase();
                    word.starts_with(['"', '\''])
                        && (name.ends_with(".out") || name.ends_with("output.txt"))
                }),
            has_void_main: is_c && tokens.windows(3).any(|words| words == ["void", "main", "("]),
            is_cpython: source.language.as_ref().is_some_and(|language| language.id == "python"),
            names: (source.file_name.clone(), source.label.clone()),
            lines: if source.flags.is_empty() {
                Vec::new()
            } else {
                text.lines().map(String::from).collect()
            },
        }
    }
}

/// A sanitizer's finding with its place, as in "heap-buffer-overflow at a.cpp:7: v[n] = 0;".
pub fn sanitizer_error(hints: &SourceHints, run: &Run) -> Option<String> {
    let lines: Vec<_> = stderr::lines(&run.measured.stderr).collect();
    let start = lines.iter().position(|line| stderr::is_sanitizer_headline(line))?;
    let (_, finding) =
        lines[start].split_once("runtime error: ").or(lines[start].split_once("Sanitizer: "))?;
    let finding = finding.split(" on ").next()?.split(" at pc").next()?;
    let (built, shown) = &hints.names;
    let text = run.measured.stderr_text();
    let (before, report) = text.split_at(text.find("ERROR: AddressSanitizer").unwrap_or(0));
    // An abort says nothing by itself. The library's words come before it, on a very long line.
    let reason = [("Assertion ", "assertion"), ("what():", "uncaught exception:")].iter().find_map(
        |(sign, name)| {
            let words = before.rsplit_once(sign)?.1.lines().next()?.trim().trim_end_matches('.');
            Some(format!("{name} {}", escape::clip(&escape::inert(words), 120)))
        },
    );
    let finding = reason.unwrap_or_else(|| finding.to_owned());
    let number = report
        .split(&format!("{built}:"))
        .skip(1)
        .find_map(|rest| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse::<usize>().ok());
    let Some(number) = number else { return Some(finding) };
    let code = hints
        .lines
        .get(number.wrapping_sub(1))
        .map(|line| escape::clip(&escape::inert(line.trim()), 80));
    Some(format!(
        "{finding}{PLACE_MARK}{shown}:{number}{}",
        code.map(|code| format!(": {code}")).unwrap_or_default()
    ))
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
    match run.dialogue.as_ref().map(|one| one.course) {
        Some(Course::Deadlock { is_solution_writing: true }) => {
            return Some("it keeps writing without reading the replies");
        }
        Some(Course::Deadlock { .. }) => {
            return Some("a flush is probably missing; flush standard output after each line");
        }
        Some(Course::Endless) => return None,
        _ => {}
    }
    match (run.exceeded, measured.exit) {
        _ if hints.opens_a_file && !measured.has_read_input => Some(OPENS_A_FILE),
        _ if run.tried_to_fork && !has_answered => Some(STARTS_A_PROCESS),
        (Some(Cutoff::Wall), _) if measured.cpu < measured.wall / 10 => {
            Some("it sleeps or is blocked")
        }
        (Some(Cutoff::Cpu), _) if hints.is_cpython => {
            Some("CPython is slow; if the judge offers PyPy, try --language pypy")
        }
        (Some(_), _) => None,
        _ if hints.needs_files
            && measured.output_bytes == 0
            && by_stderr.is_none_or(|(_, cause)| *cause == OPENS_A_FILE) =>
        {
            Some(
                "it wrote no output; this problem has named files in place of the standard streams",
            )
        }
        (None, Exit::Code(0)) if hints.names_an_output_file && measured.output_bytes == 0 => Some(
            "it writes to a file; a solution must print to standard output, unless --output-file names one",
        ),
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
