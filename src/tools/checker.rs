//! Grades an output, by comparison or with a checker in testlib's or the ICPC convention.

use std::fs;
use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::program::{ICPC_ACCEPTED, ICPC_REJECTED, Tool};
use crate::build::{Call, PARTIAL_CREDIT_BASE};
use crate::compare::{Comparison, Diff, Mismatch};
use crate::engine::Worker;
use crate::problem::{Convention, Grader, Problem, Program};
use crate::run::{Exit, stderr};
use crate::store::Data;
use crate::text::{decode, escape};

const TESTLIB_POINTS: i32 = 7;

/// A program's output, with what it is graded against.
pub struct Attempt<'a> {
    pub input: &'a Data,
    pub answer: &'a Data,
    pub output: &'a Data,
}

/// What is wrong with the output, if anything.
pub fn grade(
    worker: &mut Worker,
    problem: &Problem,
    grader: &Grader,
    attempt: &Attempt,
) -> Result<Option<Mismatch>> {
    match grader {
        Grader::Compare(comparison) => compare(worker, *comparison, attempt),
        Grader::Checkers(programs) => programs
            .iter()
            .find_map(|one| check(worker, problem, one, attempt).transpose())
            .transpose(),
    }
}

/// An answer counts both as it was saved and as plain text, in UTF-8 with `\n`, since its encoding
/// and line ends are its editor's doing.
fn compare(worker: &mut Worker, how: Comparison, attempt: &Attempt) -> Result<Option<Mismatch>> {
    let output = worker.runner.stage("graded-output", attempt.output)?;
    let is_marked = decode::announced(attempt.answer.open()?.fill_buf()?).is_some();
    let saved = match attempt.answer.path() {
        Some(path) if !is_marked => path.to_owned(),
        _ => worker.runner.stage_with("saved-answer", |out| {
            Ok(io::copy(&mut decode::unmarked(attempt.answer.open()?)?, out).map(drop)?)
        })?,
    };
    let Some(mismatch) = worker.runner.busy(|| how.files(&saved, &output))? else {
        return Ok(None);
    };
    let saved = Data::file(saved);
    let encoding = decode::legacy_encoding(saved.open()?)?;
    if encoding.is_none() && decode::is_clean(saved.open()?)? {
        return Ok(Some(mismatch));
    }
    let plain = stage_lines(worker, decode::converted(saved.open()?, encoding))?;
    Ok(worker.runner.busy(|| how.files(&plain, &output))?)
}

fn stage_lines(worker: &mut Worker, answer: impl Read) -> Result<PathBuf> {
    worker.runner.stage_with("graded-answer", |out| Ok(decode::copy_lines(answer, out).map(drop)?))
}

fn check(
    worker: &mut Worker,
    problem: &Problem,
    program: &Program,
    attempt: &Attempt,
) -> Result<Option<Mismatch>> {
    let checker = Tool::new(problem, program);
    let input: &Path = &worker.runner.stage("graded-input", attempt.input)?;
    let output: &Path = &worker.runner.stage("graded-output", attempt.output)?;
    let answer: &Path = &stage_lines(worker, attempt.answer.open()?)?;
    let feedback = worker.runner.scratch()?.join("");
    let (arguments, stdin) = match program.convention {
        Convention::Testlib => ([input, output, answer], None),
        Convention::Icpc => ([input, answer, &feedback], Some(output)),
    };
    let call = Call {
        arguments: &arguments.map(Into::into),
        stdin,
        readable: &[input, output, answer],
        ..checker.call(worker)
    };
    let run = checker.run(worker, &call)?;
    let start_of = |path: &Path| {
        let mut text = Vec::new();
        fs::File::open(path).ok()?.take(4096).read_to_end(&mut text).ok()?;
        Some(escape::clip(&escape::visible(text.trim_ascii()), 200)).filter(|text| !text.is_empty())
    };
    let last_words = || stderr::reason(&run.measured.stderr).or_else(|| start_of(&run.stdout));
    let written = || start_of(&feedback.join("judgemessage.txt"));
    let is_partial = || run.measured.stderr.starts_with(b"partially correct (");
    let message = match (program.convention, run.measured.exit) {
        // A checker that came as an executable was built without the base.
        (Convention::Testlib, Exit::Code(0)) if is_partial() => last_words(),
        (Convention::Testlib, Exit::Code(0)) | (Convention::Icpc, Exit::Code(ICPC_ACCEPTED)) => {
            return Ok(None);
        }
        (Convention::Testlib, Exit::Code(code))
            if code == TESTLIB_POINTS || code > PARTIAL_CREDIT_BASE && is_partial() =>
        {
            return Err(checker.fault(&[], &run, "gave a partial score, which is not supported"));
        }
        // Wrong answer, presentation error, extra output, output that ends too soon, and no points.
        (Convention::Testlib, Exit::Code(1 | 2 | 4 | 8 | PARTIAL_CREDIT_BASE)) => last_words(),
        (Convention::Icpc, Exit::Code(ICPC_REJECTED)) => written().or_else(last_words),
        _ if program.rejects_by_any_exit => last_words(),
        _ => return Err(checker.unexpected_exit(&run)),
    };
    Ok(Some(Mismatch {
        message: message.unwrap_or_else(|| "the checker rejected the output".to_owned()),
        diff: Diff::of_heads(answer, output)?,
    }))
}
