//! Shows the valid input on which the reference fails, as small as it can be made.

use std::time::{Duration, Instant};

use anyhow::{Error, anyhow};

use super::exhibit::{self, quoted};
use super::shrink::reduce;
use crate::deadline::Deadline;
use crate::engine::{Engine, Worker};
use crate::format::Invalid;
use crate::problem::Problem;
use crate::store::Data;
use crate::tools::{self, ReferenceFault};

const BUDGET: Duration = Duration::from_secs(20);

/// Adds the shrunk input to an error that is the reference's. Any other is unchanged.
pub fn explain_reference_fault(engine: &Engine, problem: &Problem, error: Error) -> Error {
    let Some(found) = error.downcast_ref::<ReferenceFault>().filter(|_| problem.can_validate())
    else {
        return error;
    };
    let input = smallest(&mut engine.worker(), problem, found);
    let how = if found.fault.is_cut_off && input != found.input {
        "also passes a limit"
    } else {
        "fails"
    };
    anyhow!("{error:#}\nit {how} on {}", exhibit::valid_input(engine, "reference-fails.in", &input))
}

/// For a failure that was met on the way to something else.
pub(super) fn as_warning(error: &Error) -> String {
    match error.downcast_ref() {
        Some(ReferenceFault { input, .. }) => {
            format!("{error:#}\non this valid input, which is passed over{}", quoted(input))
        }
        None => format!("{error:#}\nsuch inputs are passed over"),
    }
}

fn smallest(worker: &mut Worker, problem: &Problem, found: &ReferenceFault) -> Vec<u8> {
    let (deadline, mut best) = (Deadline::after(Instant::now(), BUDGET), found.input.clone());
    // Under its loose limit, a reference that hangs would use up the budget in two runs.
    let time = found.fault.is_cut_off.then_some(problem.limits.time);
    let ended = reduce(problem, &found.input, deadline, &mut |candidate| {
        let input = Data::Bytes(candidate);
        if Invalid::caught(tools::validate(worker, problem, &input))?.is_some() {
            return Ok(false);
        }
        let Err(error) = tools::solve_within(worker, problem, &input, time) else {
            return Ok(false);
        };
        let ReferenceFault { fault, input } = error.downcast()?;
        if fault.is_cut_off != found.fault.is_cut_off
            || (!fault.is_cut_off && fault.exit != found.fault.exit)
        {
            return Ok(false);
        }
        best = input;
        Ok(true)
    });
    if let Err(why) = ended {
        log::debug!("shrinking ended early: {why:#}");
    }
    best
}
