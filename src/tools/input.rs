//! Normalising, validating and answering an input. An invalid one fails with [`Invalid`].

use std::io::Write;
use std::time::Duration;

use anyhow::Result;

use super::feed::Feed;
use super::play::{Game, Played};
use super::program::MISSING_FILE_SIGNS;
use super::program::{Fault, ICPC_ACCEPTED, Tool};
use crate::build::{Call, Run};
use crate::engine::Worker;
use crate::error::usage;
use crate::format::Invalid;
use crate::problem::{CaseRules, Convention, Problem, Reference};
use crate::run::{Exit, stderr};
use crate::store::Data;
use crate::text::decode;

const NO_REFERENCE: &str =
    "nothing writes the answers; name a program with --reference or the key `reference`";

/// An input as a person saved it, in the layout that programs are promised.
pub fn normalise(worker: &mut Worker, problem: &Problem, saved: &Data) -> Result<Data> {
    refuse_zero_bytes(saved)?;
    match &problem.format {
        Some(format) if format.validate(&mut saved.open()?).is_err() => {
            let copy = |out: &mut dyn Write| format.normalise(&mut saved.open()?, out);
            worker.runner.stage_with("normalised", copy).map(Data::file)
        }
        None if !decode::is_clean(saved.open()?)? => clean_copy(worker, "normalised", saved),
        _ => Ok(saved.clone()),
    }
}

/// Refuses a saved file that no program would read as it was meant.
pub fn refuse_zero_bytes(saved: &Data) -> Result<()> {
    saved.path().map_or(Ok(()), |path| decode::refuse_zero_bytes(saved.open()?.fill_buf()?, path))
}

/// A file of the worker's called `name`, with `saved` unmarked and `\n` after every line.
pub fn clean_copy(worker: &mut Worker, name: &str, saved: &Data) -> Result<Data> {
    worker.runner.stage_with(name, |out| Ok(decode::copy_data(saved.open()?, out)?)).map(Data::file)
}

/// Checks an input byte for byte, with the problem's format and then with each validator.
pub fn validate(worker: &mut Worker, problem: &Problem, input: &Data) -> Result<()> {
    validate_under(worker, problem, &CaseRules::default(), input)
}

/// As [`validate`], for a case with rules of its own.
pub fn validate_under(
    worker: &mut Worker,
    problem: &Problem,
    rules: &CaseRules,
    input: &Data,
) -> Result<()> {
    if let Some(format) = rules.format.as_ref().or(problem.format.as_ref()) {
        let mut input = input.open()?;
        worker.runner.busy(|| format.validate(&mut input))?;
    }
    run_validators(worker, problem, rules, input)
}

/// As [`validate_under`], for an input that is known to fit its format.
pub fn run_validators(
    worker: &mut Worker,
    problem: &Problem,
    rules: &CaseRules,
    input: &Data,
) -> Result<()> {
    let mut validators = problem.validators_for(rules).iter().map(|one| Tool::new(problem, one));
    validators.try_for_each(|validator| ask(worker, &validator, rules, input))
}

fn ask(worker: &mut Worker, validator: &Tool, rules: &CaseRules, input: &Data) -> Result<()> {
    let stdin = worker.runner.stage("validated", input)?;
    let call = Call { stdin: Some(&stdin), placed: &rules.files, ..validator.call(worker) };
    let run = validator.run(worker, &call)?;
    match (validator.program.convention, run.measured.exit) {
        (Convention::Testlib | Convention::Cms, Exit::Code(0))
        | (Convention::Icpc, Exit::Code(ICPC_ACCEPTED)) => Ok(()),
        (_, Exit::Code(0 | ICPC_ACCEPTED)) => Err(validator.unexpected_exit(&run)),
        _ if is_broken(&run) => Err(validator.fault(&[], &run, "crashed")),
        // Validators often reject by a failed assertion, so even a crash means "invalid".
        (_, exit) => {
            let said = stderr::reason(&run.measured.stderr).map(|words| format!(": {words}"));
            let (name, said) = (validator.describe(&[]), said.unwrap_or_default());
            let message = format!("{name} {exit}{said}{}", unseen_flaw(input)?);
            Err(Invalid { place: None, message }.into())
        }
    }
}

/// Whether a validator ended in a way that no input could have caused.
fn is_broken(run: &Run) -> bool {
    let errors = [
        "ImportError:",
        "NameError:",
        "PermissionError:",
        "ReferenceError:",
        "NoClassDefFoundError",
    ];
    let signs = [&errors[..], &MISSING_FILE_SIGNS].concat();
    let lines = run.measured.stderr_excerpt(8);
    run.tried_to_fork || lines.iter().any(|line| signs.iter().any(|sign| line.contains(sign)))
}

/// A remark on what an editor does not show, and a validator seldom names.
fn unseen_flaw(input: &Data) -> Result<&'static str> {
    let mut stream = input.open()?;
    let head = stream.fill_buf()?;
    Ok(if decode::is_marked(head) {
        " (the file has a byte-order mark)"
    } else if head.contains(&b'\r') {
        " (the file has CRLF line ends)"
    } else if !decode::is_clean(stream)? {
        " (the file has no final newline, or a stray CR)"
    } else {
        ""
    })
}

/// The reference crashed or went past a limit on a valid input.
#[derive(Debug, thiserror::Error)]
#[error("{fault}")]
pub struct ReferenceFault {
    pub fault: Fault,
    pub input: Vec<u8>,
}

/// Whether a program of the setter's failed by passing a limit.
pub fn is_cut_off(error: &anyhow::Error) -> bool {
    let own = error.downcast_ref::<ReferenceFault>().map(|found| &found.fault);
    own.or(error.downcast_ref()).is_some_and(|fault| fault.is_cut_off)
}

/// The reference's answer to a valid input. It may fail with [`ReferenceFault`].
pub fn solve(worker: &mut Worker, problem: &Problem, input: &Data) -> Result<Data> {
    solve_within(worker, problem, input, None)
}

/// As [`solve`], with `time` in place of the loose limit of the setter's programs.
pub fn solve_within(
    worker: &mut Worker,
    problem: &Problem,
    input: &Data,
    time: Option<Duration>,
) -> Result<Data> {
    let reference = match &problem.reference {
        Some(Reference::Program(program)) => Tool::new(problem, program),
        Some(Reference::Native(native)) => {
            let (mut input, (_, solver)) = (input.open()?, &native.methods[0]);
            return Ok(Data::Bytes(worker.runner.busy(|| solver(&mut input))?));
        }
        None if !problem.judges_outputs() => return Ok(Data::EMPTY),
        None => return Err(usage!("{NO_REFERENCE}")),
    };
    let mut call = reference.call(worker);
    call.limits.time = time.map_or(call.limits.time, |time| worker.engine.builder.scale(time));
    let answer = if problem.judges_outputs() {
        let stdin = worker.runner.stage("solved", input)?;
        let feed = Feed::new(&problem.named_files, &CaseRules::default(), &stdin).lenient();
        reference.output(worker, &feed.call(call))
    } else {
        play_reference(worker, &reference, input, call)
    };
    answer.or_else(|error| {
        let fault = error.downcast()?;
        Err(ReferenceFault { fault, input: input.clone().into_bytes()? }.into())
    })
}

/// The answer is what a testlib interactor logs for the checker, and otherwise empty.
fn play_reference(worker: &mut Worker, reference: &Tool, input: &Data, call: Call) -> Result<Data> {
    let (problem, executable) = (reference.problem, reference.executable(worker)?);
    let rules = &CaseRules::default();
    let game = Game { problem, rules, input, answer: None, call, is_recorded: false };
    let Played { run, ruling, log, .. } =
        game.play(worker, &mut |worker, call| executable.run(&mut worker.runner, call))?;
    match (ruling, log) {
        (Some(Ok(_)), Some(log)) => clean_copy(worker, "logged-answer", &Data::file(log)),
        (Some(Ok(_)), None) => Ok(Data::EMPTY),
        (Some(Err(rejection)), _) => {
            Err(reference.fault(&[], &run, format!("is rejected: {}", rejection.message)))
        }
        (None, _) => {
            reference.vet(worker, &call, &run)?;
            Err(reference.fault(&[], &run, run.measured.exit))
        }
    }
}
