//! The verdict of one solution on one case.

use std::sync::Once;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::cause::{self, SourceHints};
use super::contestant::{CannotRun, Contestant};
use super::outcome::{Failure, Outcome};
use super::solution::{Origin, Solution};
use super::timing::timed_run;
use crate::build::{Built, Call, Executable, Run, Source};
use crate::corpus::{Case, TestData};
use crate::engine::Worker;
use crate::format::Invalid;
use crate::interrupt;
use crate::problem::{CaseRules, Credit, Problem, Reference, Verdict};
use crate::run::{Allowance, Blame, Course, Cutoff, Exit, InheritedLimit, Limits, Line};
use crate::store::Data;
use crate::store::cache::Reuse;
use crate::text::escape;
use crate::text::units::{self, MIB};
use crate::tools::{self, Attempt, Feed, Game, Played};

const STDERR_LINES: usize = 8;
/// A transcript costs a second run, so a solution gets only this many for failures that are slow.
const SLOW_TRANSCRIPTS: usize = 4;
const SLOW: Duration = Duration::from_millis(400);
/// The sanitizers slow a program down, pad its allocations and hold freed memory back.
const SANITIZER_ALLOWANCE: Allowance = Allowance {
    time_factor: 5.0,
    extra_time: Duration::from_secs(1),
    memory_factor: 4.0,
    extra_memory: 512 * MIB,
};

/// What the user set in place of the problem's own rules.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Overrides {
    pub time: Option<Duration>,
    pub memory: Option<u64>,
    pub output: Option<u64>,
    /// `--compare exact` promises a hand-made input untouched.
    pub keeps_inputs: bool,
    pub sanitize: bool,
    /// For mutants, where only the count matters: no run is repeated to time it or to record it.
    pub is_hasty: bool,
}

pub struct Judge<'a> {
    pub problem: &'a Problem,
    pub(super) overrides: Overrides,
}

/// One input to judge on.
#[derive(Clone, Copy)]
struct Trial<'a> {
    input: &'a Data,
    answer: Option<&'a Data>,
    rules: &'a CaseRules,
    /// Its place in the judging order.
    position: usize,
}

pub enum Prepared {
    Ready(Box<Contestant>),
    CompileError(Vec<String>),
}

impl<'a> Judge<'a> {
    pub fn new(problem: &'a Problem, overrides: Overrides) -> Self {
        Self { problem, overrides }
    }

    pub fn prepare(&self, worker: &mut Worker, solution: &Solution) -> Result<Prepared> {
        match &solution.origin {
            Origin::Command(words) => Ok(self.contestant(
                worker,
                Executable::command_line(words)?,
                None,
                &solution.name(),
            )),
            Origin::File { path, language } => {
                let (languages, includes) =
                    (&worker.engine.builder.languages, self.problem.includes_of(path));
                self.build(worker, &Source::read(path, languages, language.as_ref(), includes)?)
            }
        }
    }

    pub fn build(&self, worker: &mut Worker, plain: &Source) -> Result<Prepared> {
        if let Some(why) = self.refusal(plain) {
            return Ok(Prepared::CompileError(vec![why]));
        }
        let is_sanitized = self.overrides.sanitize && plain.takes_flags();
        let source = if is_sanitized { &plain.sanitized() } else { plain };
        let mut build = |source: &Source| worker.engine.builder.build(&mut worker.runner, source);
        let executable = match build(source)? {
            Built::Ready(executable) => *executable,
            Built::Rejected(message)
                if is_sanitized && matches!(build(plain)?, Built::Ready(_)) =>
            {
                bail!(
                    "it builds, but not with the sanitizers; are they installed?\n| {}",
                    message.join("\n| ")
                )
            }
            Built::Rejected(message) => return Ok(Prepared::CompileError(message)),
        };
        Ok(self.contestant(worker, executable, Some(source), &source.label))
    }

    fn contestant(
        &self,
        worker: &Worker,
        executable: Executable,
        source: Option<&Source>,
        name: &str,
    ) -> Prepared {
        let allowance =
            if self.problem.gives_allowances { executable.allowance() } else { Allowance::NONE };
        let mut usual = allowance.apply(self.problem.limits);
        if self.overrides.sanitize && source.is_some_and(Source::takes_flags) {
            usual = SANITIZER_ALLOWANCE.apply(usual);
        } else if self.overrides.sanitize {
            log::warn!("--sanitize works on C and C++ sources, so {name} runs without it");
        }
        Prepared::Ready(Box::new(Contestant {
            executable,
            limits: Limits {
                time: match self.overrides.time {
                    None if self.problem.is_time_derived => usual.time,
                    given => worker.engine.builder.scale(given.unwrap_or(usual.time)),
                },
                memory: self.overrides.memory.unwrap_or(usual.memory),
                output: self.overrides.output.unwrap_or(usual.output),
            },
            hints: source
                .map(|source| SourceHints::of(source, &self.problem.named_files))
                .unwrap_or_default(),
            first_timeout: AtomicUsize::new(usize::MAX),
            slow_transcripts: AtomicUsize::new(0),
        }))
    }

    /// Runs it for its cost alone, so its output is held against nothing. It may take twice its limit.
    pub fn measure(
        &self,
        worker: &mut Worker,
        contestant: &Contestant,
        input: &Data,
    ) -> Result<Outcome> {
        if !self.problem.judges_outputs() {
            let answer = tools::solve(worker, self.problem, input)?;
            return self.on_data(worker, contestant, &TestData { input: input.clone(), answer });
        }
        let (input, limits) = (worker.runner.stage("input", input)?, contestant.limits);
        let feed = Feed::new(&self.problem.named_files, &CaseRules::default(), &input);
        let call = feed.call(Call { overrun: limits.time, ..Call::new("output", limits) });
        let run = contestant.executable.run_as_solution(&mut worker.runner, &call)?;
        let has_failed = run.exceeded.is_some() || run.measured.exit != Exit::Code(0);
        Ok(Outcome {
            cpu: run.measured.cpu,
            memory: run.measured.peak_memory,
            is_cut_off: run.measured.stopped_by.is_some(),
            failure: has_failed.then(|| Box::new(own_failure(contestant, &run, limits))),
            ..Outcome::default()
        })
    }

    /// Why the problem would not take this source at all.
    fn refusal(&self, source: &Source) -> Option<String> {
        let language = source.language.as_ref()?;
        if let Some(allowed) = self
            .problem
            .languages
            .as_ref()
            .filter(|all| !all.iter().any(|one| one == language.family()))
        {
            return Some(format!(
                "the problem allows only {}, not {}",
                escape::inert(&allowed.join(", ")),
                language.name
            ));
        }
        let limit = self.problem.code_limit.filter(|&limit| source.own_bytes > limit)?;
        Some(format!("the source is larger than the problem's limit of {}", units::size(limit)))
    }

    /// `position` is the case's place in the judging order.
    pub fn on_case(
        &self,
        worker: &mut Worker,
        contestant: &Contestant,
        case: &Case,
        position: usize,
    ) -> Result<Outcome> {
        let is_untouched = case.listed.is_none() && self.overrides.keeps_inputs;
        let input = if is_untouched { Data::file(&case.input) } else { case.input_data() };
        let data = TestData { input, answer: Data::file(&case.answer) };
        let mut outcome = self.on_trial(
            worker,
            contestant,
            &Trial { input: &data.input, answer: Some(&data.answer), rules: &case.rules, position },
        )?;
        if let Some(failure) = &mut outcome.failure
            && failure.verdict == Verdict::WrongAnswer
            && case.listed.is_none()
            && self.has_wrong_answer(worker, &data)?
        {
            failure.cause = Some(cause::WRONG_ANSWER_FILE.into());
        }
        Ok(outcome)
    }

    /// Whether the reference disagrees with a stored answer. Only a native reference is asked,
    /// since a program would be too slow to run at every failure.
    fn has_wrong_answer(&self, worker: &mut Worker, data: &TestData) -> Result<bool> {
        if !matches!(self.problem.reference, Some(Reference::Native(_))) {
            return Ok(false);
        }
        match tools::solve(worker, self.problem, &data.input) {
            Ok(right) => {
                let attempt = Attempt { input: &data.input, answer: &data.answer, output: &right };
                Ok(tools::grade(worker, self.problem, &self.problem.grader, &attempt)?.is_some())
            }
            Err(error) if error.is::<Invalid>() => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Outside any group, less than a case's whole worth is a failure.
    pub fn on_data(
        &self,
        worker: &mut Worker,
        contestant: &Contestant,
        data: &TestData,
    ) -> Result<Outcome> {
        let (input, answer) = (&data.input, Some(&data.answer));
        let trial = Trial { input, answer, rules: &CaseRules::default(), position: 0 };
        let outcome = self.on_trial(worker, contestant, &trial)?;
        self.without_partial_credit(worker, outcome, data)
    }

    /// With no answer, it fails only by a crash or a limit, or by a checker if there is no reference at all.
    pub fn on_input(
        &self,
        worker: &mut Worker,
        contestant: &Contestant,
        input: &Data,
    ) -> Result<Outcome> {
        let trial = Trial { input, answer: None, rules: &CaseRules::default(), position: 0 };
        self.on_trial(worker, contestant, &trial)
    }

    /// Makes a failure of a score below the whole, or below that of the answer.
    pub fn without_partial_credit(
        &self,
        worker: &mut Worker,
        mut outcome: Outcome,
        data: &TestData,
    ) -> Result<Outcome> {
        let message = match outcome.credit {
            Some(Credit::Share(share @ ..1.0)) => {
                Some(format!("it gets {}% of the case's worth", units::points(100.0 * share)))
            }
            Some(Credit::Points(points)) if self.problem.judges_outputs() => {
                let is_minimised =
                    self.problem.scoring.as_ref().is_some_and(|scoring| scoring.is_minimised);
                match tools::credit_of_answer(worker, self.problem, &data.input, &data.answer)? {
                    Some(Credit::Points(best))
                        if points != best && (points < best) != is_minimised =>
                    {
                        Some(format!(
                            "it gets {} points, and the answer {}",
                            units::points(points),
                            units::points(best)
                        ))
                    }
                    None if points <= 0.0 => Some("it gets no points".to_owned()),
                    _ => None,
                }
            }
            _ => None,
        };
        outcome.failure = outcome
            .failure
            .or(message.map(|message| Box::new(Failure::new(Verdict::WrongAnswer, message))));
        Ok(outcome)
    }

    fn on_trial(
        &self,
        worker: &mut Worker,
        contestant: &Contestant,
        &Trial { input, answer, rules, position }: &Trial,
    ) -> Result<Outcome> {
        let (executable, mut limits) = (&contestant.executable, contestant.limits);
        if self.overrides.output.is_none() {
            limits.output = limits.output.max(2 * answer.map_or(Ok(0), Data::size)?);
        }
        let game = Game {
            problem: self.problem,
            rules,
            input,
            answer,
            call: Call::new("output", limits),
            is_recorded: false,
        };
        let mut was_retimed = false;
        let Played { run, pass, cpu, wall, memory, ruling, messages, .. } =
            game.play(worker, &mut |worker, call| {
                if self.overrides.is_hasty {
                    return executable.run_as_solution(&mut worker.runner, call);
                }
                let (run, is_second) = timed_run(worker, contestant, call, position)?;
                was_retimed |= is_second;
                Ok(run)
            })?;
        let is_cut_off = run.measured.stopped_by.is_some();
        let outcome =
            Outcome { cpu, wall, memory, was_retimed, is_cut_off, messages, ..Outcome::default() };
        // What a solution does once its interactor has turned it away explains nothing.
        let is_own_doing = ruling.is_none() || run.dialogue.is_none();
        let mut failure = match ruling {
            Some(Ok(credit)) => return Ok(Outcome { credit, ..outcome }),
            Some(Err(found)) => {
                Failure { diff: found.diff, ..Failure::new(Verdict::WrongAnswer, found.message) }
            }
            None => own_failure(contestant, &run, limits),
        };
        worker.runner.check_disk_space()?;
        if is_own_doing {
            rule_out_inherited_limits(&run, limits).context(CannotRun)?;
            failure.cause = cause::likely(&contestant.hints, &run).map(Into::into);
        }
        let has_crashed = matches!(run.measured.exit, Exit::Code(1..)) && run.dialogue.is_some();
        if failure.verdict == Verdict::RuntimeError || has_crashed {
            rule_out_the_machine(worker, contestant, &run).context(CannotRun)?;
        }
        if self.problem.passes > 1 {
            failure.message = format!("in pass {pass}, {}", failure.message);
        }
        failure.stderr = run.measured.stderr_excerpt(STDERR_LINES);
        if run.dialogue.is_some()
            && !self.overrides.is_hasty
            && (wall < SLOW || contestant.slow_transcripts.fetch_add(1, Relaxed) < SLOW_TRANSCRIPTS)
        {
            failure.transcript = transcript(worker, executable, game)?;
        }
        Ok(Outcome { failure: Some(Box::new(failure)), ..outcome })
    }
}

/// For a run that crashed or went past a limit.
fn own_failure(contestant: &Contestant, run: &Run, limits: Limits) -> Failure {
    let course = run.dialogue.as_ref().map(|dialogue| dialogue.course);
    match (run.exceeded, course) {
        (Some(Cutoff::Wall), Some(Course::Deadlock { .. })) => Failure::new(
            Verdict::TimeLimit,
            "it and the interactor were each waiting for the other".into(),
        ),
        (Some(Cutoff::Wall), Some(Course::Endless)) => {
            Failure::new(Verdict::TimeLimit, "its conversation did not end".into())
        }
        (Some(cutoff), _) => Failure::new(Verdict::for_cutoff(cutoff), cutoff.describe(limits)),
        (None, _) => {
            let message = cause::sanitizer_error(&contestant.hints, run);
            Failure::new(
                Verdict::RuntimeError,
                message.unwrap_or_else(|| run.measured.exit.to_string()),
            )
        }
    }
}

/// Plays a lost game again, with relays that listen. It is empty if the failure does not repeat.
fn transcript(worker: &mut Worker, executable: &Executable, game: Game) -> Result<Vec<Line>> {
    let played = Game { is_recorded: true, ..game }
        .play(worker, &mut |worker, call| executable.run_as_solution(&mut worker.runner, call));
    interrupt::check()?;
    let lost = played.ok().filter(|played| !matches!(played.ruling, Some(Ok(_))));
    Ok(lost
        .and_then(|played| played.run.dialogue)
        .map(|dialogue| dialogue.transcript)
        .unwrap_or_default())
}

/// Fails if a limit of the shell's, not of the problem's, is what ended a run.
fn rule_out_inherited_limits(run: &Run, limits: Limits) -> Result<()> {
    static WARNED: Once = Once::new();
    match InheritedLimit::behind(&run.measured, limits) {
        Some((Blame::Likely, limit)) => {
            bail!(
                "{limit} is below what the problem allows, and stopped it; raise the limit and run again"
            )
        }
        Some((Blame::Possible, limit)) => WARNED.call_once(|| {
            log::warn!("{limit} is below what the problem allows, and may be the cause of a crash")
        }),
        None => {}
    }
    Ok(())
}

/// Fails if a crash came from a runtime that cannot start at all, and so not from the solution.
fn rule_out_the_machine(worker: &mut Worker, contestant: &Contestant, run: &Run) -> Result<()> {
    if let Some(language) = &contestant.executable.language {
        return worker.engine.builder.check_health(&mut worker.runner, language, Reuse::Allowed);
    }
    if run.measured.exit == Exit::Code(127)
        && run.measured.stderr_text().contains("error while loading shared libraries")
    {
        let said = run.measured.stderr_excerpt(1).concat();
        bail!("{said}; link it statically, or give it after `--` to run it where it lies");
    }
    Ok(())
}
