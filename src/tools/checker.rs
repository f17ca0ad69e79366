//! Grades an output, by comparison or with a checker in testlib's, the ICPC or CMS's convention.

use std::io::{self, BufRead, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::program::{Fault, Tool};
use super::ruling::{self, Rejection, Ruling};
use crate::build::{Call, Placed};
use crate::compare::{Comparison, Diff, Mismatch};
use crate::engine::Worker;
use crate::problem::{Convention, Credit, Grader, Problem};
use crate::run::Seat;
use crate::store::Data;
use crate::text::decode;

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
) -> Result<Option<Rejection>> {
    Ok(rule(worker, problem, grader, attempt, &[])?.err())
}

/// The score that a case's own answer gets, where the checker alone says what cases are worth.
pub fn credit_of_answer(
    worker: &mut Worker,
    problem: &Problem,
    input: &Data,
    answer: &Data,
) -> Result<Option<Credit>> {
    let attempt = Attempt { input, answer, output: answer };
    Ok(rule(worker, problem, &problem.grader, &attempt, &[])?.unwrap_or(None))
}

/// `feedback` is what an earlier pass left in the feedback folder.
pub(super) fn rule(
    worker: &mut Worker,
    problem: &Problem,
    grader: &Grader,
    attempt: &Attempt,
    feedback: &Placed,
) -> Result<Ruling> {
    if let Grader::Compare(comparison) = grader {
        let found = compare(worker, *comparison, attempt)?;
        return Ok(found.map_or(Ok(None), |Mismatch { message, diff }| {
            Err(Rejection { message, diff: Some(diff) })
        }));
    }
    let mut credit = None;
    for program in grader.checkers() {
        match check(worker, &Tool::new(problem, program), attempt, feedback)? {
            Ok(given) => credit = Credit::least(given, credit),
            rejected => return Ok(rejected),
        }
    }
    Ok(Ok(credit))
}

/// The ruling on an `output` that stood in for the answer too.
pub(super) fn without_answer(ruling: Result<Ruling>, output: &Data) -> Result<Ruling> {
    let message = match ruling {
        Ok(Ok(_)) => return Ok(Ok(None)),
        Ok(Err(rejection)) => rejection.message,
        // testlib reads the answer first, and takes what is wrong with it for a failure of its own.
        Err(error) => {
            let mut said = error.downcast_ref::<Fault>().into_iter().flat_map(|fault| &fault.said);
            match said.find_map(|line| line.strip_prefix("FAIL ")) {
                Some(said) => said.to_owned(),
                None => return Err(error),
            }
        }
    };
    let diff = output.path().map(|path| Diff::of_heads("/dev/null".as_ref(), path)).transpose()?;
    Ok(Err(Rejection { message, diff }))
}

/// An answer counts both as it was saved and as plain text, since its mark and line ends are its
/// editor's doing.
fn compare(worker: &mut Worker, how: Comparison, attempt: &Attempt) -> Result<Option<Mismatch>> {
    let output = worker.runner.stage("graded-output", attempt.output)?;
    let saved = match attempt.answer.path() {
        Some(path) => path.to_owned(),
        None => worker.runner.stage("saved-answer", attempt.answer)?,
    };
    let mismatch = worker.runner.busy(|| how.files(&saved, &output))?;
    if mismatch.is_none() || decode::is_clean(attempt.answer.open()?)? {
        return Ok(mismatch);
    }
    let plain = stage_lines(worker, attempt.answer.open()?)?;
    Ok(worker.runner.busy(|| how.files(&plain, &output))?)
}

fn stage_lines(worker: &mut Worker, answer: impl Read) -> Result<PathBuf> {
    worker.runner.stage_with("graded-answer", |out| {
        Ok(io::copy(&mut decode::reader(answer), out).map(drop)?)
    })
}

/// Copies a text without the spaces, tabs and CRs that end its lines, or the line breaks that end it.
fn copy_trimmed(text: impl BufRead, out: &mut dyn Write) -> io::Result<()> {
    let mut breaks = 0;
    for line in text.split(b'\n') {
        let line = line?;
        if let Some(last) = line.iter().rposition(|byte| !b" \t\r".contains(byte)) {
            (0..std::mem::take(&mut breaks)).try_for_each(|_| out.write_all(b"\n"))?;
            out.write_all(&line[..=last])?;
        }
        breaks += 1_u64;
    }
    Ok(())
}

fn check(
    worker: &mut Worker,
    checker: &Tool,
    attempt: &Attempt,
    placed: &Placed,
) -> Result<Ruling> {
    let program = checker.program;
    let input: &Path = &worker.runner.stage("graded-input", attempt.input)?;
    let mut output = worker.runner.stage("graded-output", attempt.output)?;
    let mut answer = stage_lines(worker, attempt.answer.open()?)?;
    if program.reads_trimmed {
        for (name, path) in [("trimmed-output", &mut output), ("trimmed-answer", &mut answer)] {
            let whole = Data::file(&*path);
            *path = worker.runner.stage_with(name, |out| Ok(copy_trimmed(whole.open()?, out)?))?;
        }
    }
    let (output, answer) = (output.as_path(), answer.as_path());
    let feedback = worker.runner.scratch(Seat::Main)?.join("");
    let (arguments, stdin) = match program.convention {
        Convention::Testlib => ([input, output, answer], None),
        Convention::Cms => ([input, answer, output], None),
        Convention::Icpc => ([input, answer, &feedback], Some(output)),
    };
    let call = Call {
        arguments: &arguments.map(Into::into),
        stdin,
        readable: &[input, output, answer],
        placed,
        leaves_files: program.convention == Convention::Icpc,
        ..checker.call(worker)
    };
    let run = checker.run(worker, &call)?;
    let mut ruling = ruling::read(checker, &run, &feedback)?;
    if let Err(rejection) = &mut ruling {
        rejection.diff = Some(Diff::of_heads(answer, output)?);
    }
    Ok(ruling)
}
