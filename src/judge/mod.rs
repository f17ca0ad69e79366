//! Decides verdicts. A contestant's failure is a [`Verdict`]; only our own is an `Err`.
//! Nothing here prints.

pub mod audit;
pub mod baseline;
mod cause;
pub mod check;
mod results;
pub mod shrink;
mod solution;
pub mod stress;
mod timing;
mod verdict;

use std::path::Path;
use std::sync::RwLock;
use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use cause::Habits;
pub use results::{Failure, Outcome, Results, SolutionResult, Status};
pub use solution::{Origin, Solution, discover, expected_verdicts};
pub use verdict::Verdict;

use crate::base::cache::Reuse;
use crate::base::{decode, files};
use crate::compare::Comparison;
use crate::corpus::Case;
use crate::problem::{Attempt, Problem, TestData};
use crate::run::{Builder, Built, Exit, Limits, Program, Run, Runner, Source};

const STDERR_LINES: usize = 8;

/// What the user set in place of the problem's own rules.
#[derive(Clone, Copy, Default)]
pub struct Overrides {
    pub time: Option<Duration>,
    pub memory: Option<u64>,
    pub output: Option<u64>,
    pub comparison: Option<Comparison>,
}

pub struct Judge<'a> {
    pub problem: &'a dyn Problem,
    pub builder: &'a Builder,
    overrides: Overrides,
    is_parallel: bool,
    /// Shared by ordinary runs, and held alone by a run that is being retimed.
    machine: RwLock<()>,
}

pub enum Prepared<'a> {
    Ready(Contestant<'a>),
    CompileError(Vec<String>),
}

pub struct Contestant<'a> {
    pub program: Box<Program<'a>>,
    pub limits: Limits,
    habits: Habits,
    /// The earliest case on which it has timed out with the machine to itself.
    first_timeout: AtomicUsize,
}

/// Marks an error that concerns one solution, so that the others can still be judged.
#[derive(Debug, thiserror::Error)]
#[error("cannot run it")]
struct CannotRun;

impl<'a> Judge<'a> {
    pub fn new(
        problem: &'a dyn Problem,
        builder: &'a Builder,
        overrides: Overrides,
        jobs: usize,
    ) -> Self {
        Self { problem, builder, overrides, is_parallel: jobs > 1, machine: RwLock::default() }
    }

    pub fn prepare(&self, runner: &mut Runner, solution: &Solution<'a>) -> Result<Prepared<'a>> {
        let (program, habits) = match &solution.origin {
            Origin::Command(words) => (Box::new(Program::command_line(words)?), Habits::default()),
            Origin::File { path, language } => {
                let reach = self.problem.reach_of(path);
                let source = Source::read(path, &self.builder.languages, *language, reach)?;
                match self.builder.build(runner, &source)? {
                    Built::Ready(program) => (program, Habits::of(&source)),
                    Built::Rejected(message) => return Ok(Prepared::CompileError(message)),
                }
            }
        };
        let usual = program.with_allowance(self.problem.limits());
        let limits = Limits {
            time: self.builder.scale(self.overrides.time.unwrap_or(usual.time)),
            memory: self.overrides.memory.unwrap_or(usual.memory),
            output: self.overrides.output.unwrap_or(usual.output),
        };
        let first_timeout = AtomicUsize::new(usize::MAX);
        Ok(Prepared::Ready(Contestant { program, limits, habits, first_timeout }))
    }

    /// `position` is the case's place in the judging order.
    pub fn on_case(
        &self,
        runner: &mut Runner,
        contestant: &Contestant,
        case: &Case,
        position: usize,
    ) -> Result<Outcome> {
        let (mut input, mut answer) = (case.read_input()?, case.answer.clone());
        // The solution is not to blame for the editor, or the checkout, that saved a case.
        match &case.entry {
            Some(entry) if entry.input_bytes != input.len() as u64 => {
                input = decode::data(&input);
                answer = runner.stage(
                    "answer",
                    &decode::data(&files::read(&answer, files::MAX_DATA_BYTES)?),
                )?;
            }
            None if self.overrides.comparison != Some(Comparison::Exact) => {
                input = self.problem.tidy(&input).unwrap_or_else(|_| decode::data(&input));
            }
            _ => {}
        }
        // A copy, so that the solution cannot tell where the answers are.
        let input = runner.stage("input", &input)?;
        let mut outcome = self.on_files(runner, contestant, &input, &answer, position)?;
        if let Some(failure) = &mut outcome.failure
            && failure.verdict == Verdict::WrongAnswer
            && self.has_wrong_answer_file(runner, case)?
        {
            failure.cause = Some(cause::WRONG_ANSWER_FILE);
        }
        Ok(outcome)
    }

    /// Known only for a hand-made case of a problem that is solved in-process.
    fn has_wrong_answer_file(&self, runner: &mut Runner, case: &Case) -> Result<bool> {
        if case.entry.is_some() || self.problem.structure().is_none() {
            return Ok(false);
        }
        let Ok(right) = self.problem.answer(runner, &case.read_input()?)? else { return Ok(false) };
        Ok(Comparison::Tokens.files(&case.answer, &runner.stage("answer", &right)?)?.is_some())
    }

    pub fn on_data(
        &self,
        runner: &mut Runner,
        contestant: &Contestant,
        data: &TestData,
    ) -> Result<Outcome> {
        let (input, answer) =
            (runner.stage("input", &data.input)?, runner.stage("answer", &data.answer)?);
        self.on_files(runner, contestant, &input, &answer, 0)
    }

    fn on_files(
        &self,
        runner: &mut Runner,
        contestant: &Contestant,
        input: &Path,
        answer: &Path,
        position: usize,
    ) -> Result<Outcome> {
        let mut limits = contestant.limits;
        if self.overrides.output.is_none() {
            limits.output = limits.output.max(2 * answer.metadata().map_or(0, |file| file.len()));
        }
        let (run, was_retimed) = self.timed_run(runner, contestant, input, limits, position)?;
        let Run { measured, exceeded, stdout, .. } = &run;

        let fault = match (exceeded, measured.exit) {
            (Some(cutoff), _) => {
                Some((Verdict::for_cutoff(*cutoff), cutoff.describe(limits), None))
            }
            (None, Exit::Code(0)) => {
                let comparison = self.overrides.comparison;
                let attempt = Attempt { input, answer, output: stdout, comparison };
                let _shared = self.machine.read();
                let mismatch = self.problem.grade(runner, &attempt)?;
                mismatch.map(|found| (Verdict::WrongAnswer, found.message, Some(found.diff)))
            }
            (None, exit) => Some((Verdict::RuntimeError, exit.to_string(), None)),
        };
        if let Some((verdict, ..)) = &fault {
            runner.check_disk_space()?;
            if *verdict == Verdict::RuntimeError {
                self.rule_out_the_machine(runner, contestant, &run).context(CannotRun)?;
            }
        }
        Ok(Outcome {
            cpu: measured.cpu,
            wall: measured.wall,
            memory: measured.peak_memory,
            was_retimed,
            failure: fault.map(|(verdict, message, diff)| {
                let (cause, stderr) =
                    (cause::likely(contestant, &run), measured.stderr_tail(STDERR_LINES));
                Box::new(Failure { verdict, message, cause, diff, stderr })
            }),
        })
    }

    /// A crash is the solution's only if its runtime can start at all.
    fn rule_out_the_machine(
        &self,
        runner: &mut Runner,
        contestant: &Contestant,
        run: &Run,
    ) -> Result<()> {
        if let Some(language) = contestant.program.language {
            return self.builder.check_health(runner, language, Reuse::Allowed);
        }
        if run.measured.exit == Exit::Code(127)
            && run.measured.stderr_text().contains("error while loading shared libraries")
        {
            let said = run.measured.stderr_tail(1).concat();
            bail!("{said}; link it statically, or give it after `--` to run it where it lies");
        }
        Ok(())
    }
}
