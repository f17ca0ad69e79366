//! `stress --slowest`: searches for the slowest input, saves it, and says how near the limit it comes.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::console;
use super::context::Context;
use super::counterexample::BuiltSolution;
use super::exit::Exit;
use super::progress::Progress;
use crate::corpus::Filter;
use crate::error::usage;
use crate::judge::Outcome;
use crate::search::save_case;
use crate::search::slowest::{Candidate, Climb, Measure};
use crate::store::{Data, output};
use crate::text::words::count;
use crate::text::{escape, units};
use crate::{interrupt, tools};

const DEFAULT_DURATION: Duration = Duration::from_secs(30);

pub fn run(
    context: &Context,
    built: &BuiltSolution,
    filter: &Filter,
    (measure, seed): (Measure, u64),
    duration: Option<Duration>,
    out: &Path,
) -> Result<Exit> {
    let problem = &context.problem;
    if problem.stress_schedule.is_empty() && (!problem.can_validate() || problem.cases.is_empty()) {
        return Err(usage!(
            "there are no fresh inputs; give --spec or --generator, or cases and a --validator"
        ));
    }
    output::check_writable(out)?;
    let cases = &filter.apply(problem.cases.iter().collect(), |case| &case.name)?;
    let progress = Progress::start("climbing");
    let climb = Climb {
        measure,
        engine: &context.engine,
        judge: &built.judge,
        contestant: &built.contestant,
        hints: &context.problem.hints(&built.solution.text()),
        cases,
        seed,
        duration: duration.unwrap_or(DEFAULT_DURATION),
        progress: &|tried, slowest| {
            progress.say(format!("{}, {}", count(tried, "input"), measure.show(slowest)))
        },
    };
    let found = climb.run();
    drop(progress);
    let (found, limit) = (found?, measure.limit(built.contestant.limits));
    let (most, stem) =
        if measure == Measure::Time { ("slowest", "slowest") } else { ("hungriest", "memory") };
    let cost = |outcome: &Outcome| measure.of(outcome) as f64;
    let time = |outcome: &Outcome| {
        format!(
            "{}{}",
            if outcome.is_cut_off { "more than " } else { "" },
            measure.show(measure.of(outcome))
        )
    };
    if let Some(best) = found.best.first() {
        let edits = if best.edits > 0 {
            format!(", after {}", count(best.edits, "edit"))
        } else {
            String::new()
        };
        console::print_line(&format!(
            "The {most} of {} takes {}, {:.0}% of the limit of {} ({}, from {}{edits})",
            count(found.tried, "input"),
            time(&best.outcome),
            100.0 * cost(&best.outcome) / limit as f64,
            measure.show(limit),
            units::size(best.input.len() as u64),
            escape::inert(&best.origin),
        ))?;
        if let Some((case, outcome)) = &found.slowest_case {
            console::print_line(&format!(
                "That is {:.1} times the {most} existing case of the {} that were run: {}, which takes {}",
                cost(&best.outcome) / cost(outcome),
                found.cases_run,
                escape::inert(case),
                time(outcome),
            ))?;
        }
        save(context, best, out, stem)?;
    }
    if let Some((failed, failure)) =
        found.failure.as_ref().and_then(|one| Some((one, one.outcome.failure.as_ref()?)))
    {
        console::print_line(&format!(
            "An input from {} gives {}: it {}",
            escape::inert(&failed.origin),
            failure.verdict,
            failure.message
        ))?;
        save(context, failed, out, "counterexample")?;
    }
    console::print(&crate::report::stress::promises(problem))?;
    interrupt::check()?;
    anyhow::ensure!(
        found.tried > 0,
        "no valid input was drawn; --verbose shows why each was rejected"
    );
    Ok(Exit::failed_if(
        found.best.iter().chain(&found.failure).any(|one| one.outcome.failure.is_some()),
    ))
}

fn save(context: &Context, found: &Candidate, folder: &Path, stem: &str) -> Result<()> {
    let Context { problem, engine, .. } = context;
    let solve = || {
        tools::solve(&mut engine.worker(), problem, &Data::Bytes(found.input.clone()))?.into_bytes()
    };
    let answer = (problem.reference.is_some() && !interrupt::requested()).then(solve);
    let answer = answer.and_then(|answer| {
        answer.inspect_err(|error| log::warn!("it has no answer: {error:#}")).ok()
    });
    let case = save_case(folder, stem, &found.input, answer.as_deref())?;
    console::print_line(&format!(
        "Saved {}{}",
        escape::path(&case.input),
        if answer.is_some() { " and its .out" } else { "" }
    ))
}
