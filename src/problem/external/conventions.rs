//! Calling validators and checkers the way testlib or ICPC programs expect.

use std::fs;

use anyhow::Result;

use super::tool::Tool;
use crate::base::{decode, escape, files};
use crate::compare::{Diff, Mismatch};
use crate::problem::{Attempt, Convention, Invalid};
use crate::run::{Call, Exit, Run, Runner};

const ICPC_ACCEPTED: i32 = 42;
const ICPC_REJECTED: i32 = 43;

impl Convention {
    pub(super) fn validate(
        self,
        validator: &Tool,
        runner: &mut Runner,
        input: &[u8],
    ) -> Result<Result<(), Invalid>> {
        let stdin = runner.stage("validated", input)?;
        let run = validator.run(runner, &Call { stdin: Some(&stdin), ..validator.call() })?;
        match (self, run.measured.exit) {
            (Self::Testlib, Exit::Code(0)) | (Self::Icpc, Exit::Code(ICPC_ACCEPTED)) => Ok(Ok(())),
            (Self::Testlib, Exit::Code(ICPC_ACCEPTED)) | (Self::Icpc, Exit::Code(0)) => {
                Err(self.misunderstood(validator, &run))
            }
            _ if is_broken(&run) => Err(validator.fault(&[], &run, "crashed")),
            // Validators often reject by a failed assertion, so even a crash means "invalid".
            (_, exit) => {
                let said = last_words(&run).map(|words| format!(": {words}")).unwrap_or_default();
                let message = format!("{} {exit}{said}", validator.describe(&[]));
                Ok(Err(Invalid { place: None, message }))
            }
        }
    }

    pub(super) fn check(
        self,
        checker: &Tool,
        runner: &mut Runner,
        attempt: &Attempt,
    ) -> Result<Option<Mismatch>> {
        let answer = files::read(attempt.answer, files::MAX_DATA_BYTES)?;
        let answer = runner.stage("checked-answer", &decode::unmarked(&answer))?;
        let feedback = runner.scratch()?.join("");
        let (arguments, stdin) = match self {
            Self::Testlib => ([attempt.input, attempt.output, &answer], None),
            Self::Icpc => ([attempt.input, &answer, &feedback], Some(attempt.output)),
        };
        let call = Call {
            arguments: &arguments.map(Into::into),
            stdin,
            readable: &[attempt.input, attempt.output, &answer],
            ..checker.call()
        };
        let run = checker.run(runner, &call)?;
        let written = || {
            let text = fs::read(feedback.join("judgemessage.txt")).ok()?;
            Some(escape::clip(&escape::visible(text.trim_ascii()), 200))
        };
        let message = match (self, run.measured.exit) {
            (Self::Testlib, Exit::Code(0)) | (Self::Icpc, Exit::Code(ICPC_ACCEPTED)) => {
                return Ok(None);
            }
            (Self::Testlib, Exit::Code(1 | 2)) if has_crashed(checker, &run)? => {
                return Err(checker.fault(&[], &run, "crashed"));
            }
            // Wrong answer, presentation error, extra output, and output that ends too soon.
            (Self::Testlib, Exit::Code(1 | 2 | 4 | 8)) => last_words(&run),
            (Self::Icpc, Exit::Code(ICPC_REJECTED)) => written().or_else(|| last_words(&run)),
            _ => return Err(self.misunderstood(checker, &run)),
        };
        Ok(Some(Mismatch {
            message: message.unwrap_or_else(|| "the checker rejected the output".to_owned()),
            diff: Diff::of_heads(&answer, attempt.output)?,
        }))
    }

    fn misunderstood(self, tool: &Tool, run: &Run) -> anyhow::Error {
        let advice = match (self, run.measured.exit) {
            (Self::Testlib, Exit::Code(ICPC_ACCEPTED | ICPC_REJECTED)) => {
                "; if it is an ICPC program, set convention = \"icpc\""
            }
            (Self::Icpc, Exit::Code(0)) => "; ICPC programs exit 42 or 43, testlib ones 0",
            _ => "",
        };
        tool.fault(&[], run, format!("{}{advice}", run.measured.exit))
    }
}

/// Several runtimes end an uncaught error with the very code that testlib uses for "wrong".
/// The signs are narrow, since a checker may quote a contestant who printed a stack trace.
fn has_crashed(checker: &Tool, run: &Run) -> Result<bool> {
    let sign = match checker.source()?.language.map(|language| language.id.as_str()) {
        Some("python" | "pypy") => "\nTraceback (most recent call last):\n  File \"main.py\"",
        Some("java" | "kotlin") => "\nException in thread \"",
        Some("javascript") => "\nNode.js v",
        Some("go") => "\ngoroutine ",
        _ => return Ok(false),
    };
    Ok(format!("\n{}", run.measured.stderr_text()).contains(sign))
}

/// An ending that no input could have caused.
fn is_broken(run: &Run) -> bool {
    let signs = ["ModuleNotFoundError:", "ImportError:", "NameError:"];
    run.tried_to_fork
        || last_words(run).is_some_and(|line| signs.iter().any(|sign| line.starts_with(sign)))
}

fn last_words(run: &Run) -> Option<String> {
    run.measured.stderr_tail(1).pop()
}
