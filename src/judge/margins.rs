//! How far the known solutions stay from the time limit, on either side.

use std::time::Duration;

use super::audit::Finding;
use super::results::{Results, SolutionResult};
use crate::problem::Verdict;
use crate::text::units;

/// The margins that the ICPC package format asks for.
const THIN_BELOW: f64 = 0.5;
const THIN_ABOVE: f64 = 1.5;

/// A solution that must meet the limit, or one that must miss it.
#[derive(serde::Serialize)]
pub struct Margin {
    pub name: String,
    pub is_too_slow: bool,
    /// Its slowest case, as a share of its own limit.
    pub share: f64,
    /// It was stopped there.
    pub is_cut_off: bool,
}

pub fn of(results: &Results) -> Vec<Margin> {
    let margin = |result: &SolutionResult| {
        let expected = result.expected?.verdicts;
        let is_too_slow = expected.verdict() == Some(Verdict::TimeLimit);
        let slowest =
            result.outcomes.values().max_by_key(|outcome| (outcome.cpu, outcome.is_cut_off))?;
        let share = slowest.cpu.div_duration_f64(result.setup.as_ref()?.limits.time);
        // One that waits instead of computing, or that survives, says nothing of a margin.
        let is_telling = expected.is_accepted() || is_too_slow && share >= 1.0;
        is_telling.then(|| Margin {
            name: result.solution.name(),
            is_too_slow,
            share,
            is_cut_off: slowest.is_cut_off,
        })
    };
    let mut margins = Vec::from_iter(results.solutions.iter().filter_map(margin));
    margins.sort_by(|a, b| a.share.total_cmp(&b.share));
    margins
}

pub fn finding(results: &Results, limit: Duration) -> Option<Finding> {
    let margins = of(results);
    let (right, slow) =
        (margins.iter().rfind(|one| !one.is_too_slow), margins.iter().find(|one| one.is_too_slow));
    let time = |one: &Margin| units::duration(limit.mul_f64(one.share));
    let describe = |one: &Margin, what: &str| {
        let more = if one.is_cut_off { "more than " } else { "" };
        format!(
            "the {what} solution, {}, takes {more}{:.0}% of its limit",
            one.name,
            100.0 * one.share
        )
    };
    let (right_line, slow_line) = (
        right.map(|one| describe(one, "slowest accepted")),
        slow.map(|one| describe(one, "fastest too-slow")),
    );
    let range = match (right, slow) {
        (None, None) => return None,
        (Some(right), Some(slow)) if right.share >= slow.share => {
            "no limit separates the accepted solutions from the too-slow ones".into()
        }
        (Some(right), Some(slow)) => format!(
            "any limit from {} to {} separates accepted from too slow",
            time(right),
            time(slow)
        ),
        (Some(right), None) => format!("the accepted solutions need {}", time(right)),
        (None, Some(slow)) => format!("the too-slow solutions need {}", time(slow)),
    };
    let thin = [
        right_line.clone().filter(|_| right.is_some_and(|one| one.share > THIN_BELOW)),
        slow_line
            .clone()
            .filter(|_| slow.is_some_and(|one| one.share < THIN_ABOVE && !one.is_cut_off)),
    ];
    let warnings = thin.into_iter().flatten().map(|line| format!("the margin is thin: {line}"));
    let claim = format!("the time limit is {}; {range}", units::duration(limit));
    Some(Finding {
        notes: right_line.into_iter().chain(slow_line).collect(),
        ..Finding::warning(claim, warnings)
    })
}
