//! Shows the valid input on which the reference fails, as small as it can be made.

use std::fmt::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Error, Result, anyhow};

use super::reduce::{Outcome, reduce};
use crate::deadline::Deadline;
use crate::engine::{Engine, Worker};
use crate::problem::{Invalid, Problem};
use crate::store::hash::Key;
use crate::store::{Data, files};
use crate::text::{decode, escape, units};
use crate::tools::{self, ReferenceFault};

const BUDGET: Duration = Duration::from_secs(20);
const SHOWN_LINES: usize = 12;
const SHOWN_COLUMNS: usize = 100;

/// Adds the shrunk input to an error that is the reference's. Any other is unchanged.
pub fn explain_reference_fault(engine: &Engine, problem: &Problem, error: Error) -> Error {
    let Some(found) = error.downcast_ref::<ReferenceFault>().filter(|_| problem.can_validate())
    else {
        return error;
    };
    let input = smallest(&mut engine.worker(), problem, found);
    let size = units::size(input.len() as u64);
    let how = if found.fault.is_cut_off && input != found.input {
        "also passes a limit"
    } else {
        "fails"
    };
    let place = keep(engine, &input).map(|path| format!(", kept as {path}")).unwrap_or_default();
    anyhow!("{error:#}\nit {how} on this valid input of {size}{place}{}", quoted(&input))
}

/// For a failure that was met on the way to something else.
pub(super) fn as_warning(error: &Error) -> String {
    let input = error.downcast_ref::<ReferenceFault>().map(|found| quoted(&found.input));
    format!("{error:#}\non this valid input, which is passed over{}", input.unwrap_or_default())
}

fn smallest(worker: &mut Worker, problem: &Problem, found: &ReferenceFault) -> Vec<u8> {
    let (deadline, mut best) = (Deadline::after(Instant::now(), BUDGET), found.input.clone());
    // Under its loose limit, a reference that hangs would use up the budget in two runs.
    let time = found.fault.is_cut_off.then_some(problem.limits.time);
    let ended = reduce(problem, &found.input, deadline, &mut |candidate| {
        let input = Data::Bytes(candidate);
        if Invalid::caught(tools::validate(worker, problem, &input))?.is_some() {
            return Ok(Outcome::Invalid);
        }
        let Err(error) = tools::solve_within(worker, problem, &input, time) else {
            return Ok(Outcome::Passes);
        };
        let ReferenceFault { fault, input } = error.downcast()?;
        if fault.is_cut_off != found.fault.is_cut_off
            || (!fault.is_cut_off && fault.exit != found.fault.exit)
        {
            return Ok(Outcome::Passes);
        }
        best = input;
        Ok(Outcome::Fails)
    });
    if let Err(why) = ended {
        log::debug!("shrinking ended early: {why:#}");
    }
    best
}

fn keep(engine: &Engine, input: &[u8]) -> Result<String> {
    const FILE_NAME: &str = "reference-fails.in";
    let name = format!("fault-{}", Key::default().with(input).name());
    let fill = |folder: &Path| files::write(&folder.join(FILE_NAME), input);
    let kept = engine.builder.cache.find_or_make(&name, fill)?.file(FILE_NAME);
    Ok(kept.path().map(escape::path).unwrap_or_default())
}

/// The start of `input`, on lines of its own.
fn quoted(input: &[u8]) -> String {
    let mut quote = String::new();
    for (number, line) in
        input.split_inclusive(|&byte| byte == b'\n').take(SHOWN_LINES + 1).enumerate()
    {
        let shown = if number < SHOWN_LINES { line.len().min(SHOWN_COLUMNS) } else { 0 };
        let more = if shown < line.len() { "…" } else { "" };
        let _ = write!(
            quote,
            "\n| {}{more}",
            escape::inert(decode::text(&line[..shown]).trim_end_matches('\n'))
        );
    }
    quote
}
