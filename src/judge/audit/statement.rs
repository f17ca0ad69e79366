//! The check of `verify` that holds a problem's statement against its spec or its validators.

use anyhow::Result;
use itertools::Itertools;

use super::Finding;
use super::tools::quote;
use crate::engine::{Engine, Worker};
use crate::format::Invalid;
use crate::problem::Problem;
use crate::spec::SpecFormat;
use crate::store::Data;
use crate::text::words::count;
use crate::{interrupt, tools};

pub const AGREES: &str = "the statement gives the same bounds";
/// A bound counts as refused only if so many inputs on it are.
const TRIES: u8 = 3;

/// Why the problem refuses an input, if it does.
fn objection(worker: &mut Worker, problem: &Problem, input: &[u8]) -> Result<Option<String>> {
    let outcome = tools::validate(worker, problem, &Data::Bytes(input.into()));
    interrupt::check()?;
    Ok(Invalid::caught(outcome)
        .map_or_else(|fault| Some(fault.to_string()), |invalid| invalid.map(|one| one.message)))
}

/// `stated` is the spec that was inferred from the statement. That may be a misreading, so a difference is a warning.
pub fn compare(engine: &Engine, problem: &Problem, stated: &SpecFormat) -> Result<Finding> {
    let other = if problem.spec.is_some() { "spec" } else { "validator" };
    let plain = (0..2 * TRIES).filter_map(|turn| stated.small_input(turn)).collect_vec();
    let refused = engine.map(&plain, |worker, input| objection(worker, problem, input))?;
    if refused.iter().all(Option::is_some) {
        return Ok(Finding::skipped(AGREES, "no input that was drawn from it is valid"));
    }
    // Where plain draws are refused too, a promise may be the cause as well as a bound.
    let is_exact = refused.iter().all(Option::is_none) && stated.promises().is_empty();
    let bounds = stated.comparisons();
    let differences = engine.map(&bounds, |worker, bound| {
        let (rule, place) = (bound.text(), bound.place());
        if let Some(input) = bound.input(true, 0)
            && objection(worker, problem, &input)?.is_none()
        {
            return Ok(Some(format!(
                "the statement says `{rule}`, but the {other} accepts an input past {place}: {}",
                quote(&String::from_utf8_lossy(&input))
            )));
        }
        let mut why = None;
        for input in (0..TRIES).take_while(|_| is_exact).filter_map(|turn| bound.input(false, turn))
        {
            why = objection(worker, problem, &input)?;
            if why.is_none() {
                break;
            }
        }
        Ok(why.map(|why| {
            format!(
                "the statement says `{rule}`, but the {other} refuses inputs at {place}: {}",
                why.lines().next().unwrap_or_default()
            )
        }))
    })?;
    let claim = format!(
        "the {other} agrees with {} of the statement{}",
        count(bounds.len(), "bound"),
        if is_exact { "" } else { ", as far as it refuses what lies past them" }
    );
    Ok(Finding::warning(claim, differences.into_iter().flatten())
        .or_else(format!("the statement and the {other} differ")))
}
