//! Grades an output, by comparison or with a checker in testlib's or the ICPC convention.

use std::fs;
use std::io::{self, BufRead};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::program::{ICPC_ACCEPTED, ICPC_REJECTED, Tool};
use crate::build::{Call, Run};
use crate::compare::{Comparison, Diff, Mismatch};
use crate::engine::Worker;
use crate::problem::{Convention, Grader, Problem, Program};
use crate::run::Exit;
use crate::store::Data;
use crate::text::{decode, escape};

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
        Grader::Checker(program) => check(worker, problem, program, attempt),
    }
}

fn compare(worker: &mut Worker, how: Comparison, attempt: &Attempt) -> Result<Option<Mismatch>> {
    let output = worker.runner.stage("graded-output", attempt.output)?;
    let is_marked = decode::announced(attempt.answer.open()?.fill_buf()?).is_some();
    let answer = match attempt.answer.path() {
        Some(path) if !is_marked => path.to_owned(),
        _ => stage_unmarked(worker, attempt.answer)?,
    };
    Ok(worker.runner.busy(|| how.files(&answer, &output))?)
}

fn stage_unmarked(worker: &mut Worker, answer: &Data) -> Result<PathBuf> {
    worker.runner.stage_with("graded-answer", |out| {
        Ok(io::copy(&mut decode::unmarked(answer.open()?)?, out).map(drop)?)
    })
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
    let answer: &Path = &stage_unmarked(worker, attempt.answer)?;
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
    let last_words = || run.measured.stderr_tail(1).pop();
    let written = || {
        let text = fs::read(feedback.join("judgemessage.txt")).ok()?;
        Some(escape::clip(&escape::visible(text.trim_ascii()), 200))
    };
    let message = match (program.convention, run.measured.exit) {
        (Convention::Testlib, Exit::Code(0)) | (Convention::Icpc, Exit::Code(ICPC_ACCEPTED)) => {
            return Ok(None);
        }
        (Convention::Testlib, Exit::Code(1 | 2)) if has_crashed(worker, &checker, &run)? => {
            return Err(checker.fault(&[], &run, "crashed"));
        }
        // Wrong answer, presentation error, extra output, and output that ends too soon.
        (Convention::Testlib, Exit::Code(1 | 2 | 4 | 8)) => last_words(),
        (Convention::Icpc, Exit::Code(ICPC_REJECTED)) => written().or_else(last_words),
        _ => return Err(checker.unexpected_exit(&run)),
    };
    Ok(Some(Mismatch {
        message: message.unwrap_or_else(|| "the checker rejected the output".to_owned()),
        diff: Diff::of_heads(answer, output)?,
    }))
}

/// Several runtimes end an uncaught error with the very code that testlib uses for "wrong".
fn has_crashed(worker: &mut Worker, checker: &Tool, run: &Run) -> Result<bool> {
    let executable = checker.executable(worker)?;
    let sign = match executable.language.as_ref().map(|language| language.id.as_str()) {
        Some("python" | "pypy") => "\nTraceback (most recent call last):\n  File \"main.py\"",
        Some("java" | "kotlin") => "\nException in thread \"",
        Some("javascript") => "\nNode.js v",
        Some("go") => "\ngoroutine ",
        _ => return Ok(false),
    };
    Ok(format!("\n{}", run.measured.stderr_text()).contains(sign))
}
