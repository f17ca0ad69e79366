//! The checks of `verify` that concern the cases themselves.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result, anyhow};

use super::{Bounds, Finding};
use crate::corpus::Corpus;
use crate::corpus::{self, Caching, Case, ListedCase, Made, Manifest, Pipeline};
use crate::engine::{Engine, Worker};
use crate::format::InputFormat;
use crate::format::Invalid;
use crate::interrupt;
use crate::judge::{Group, Scoreboard, Solution};
use crate::problem::CasePlan;
use crate::problem::{DEFAULT_SEED, Problem, Reference, Solver};
use crate::store::Data;
use crate::text::decode;
use crate::text::words::{count, unpadded};
use crate::tools::{self, Attempt};

pub const REPEATS: &str = "generating again gives the same bytes";
const NONE_VALID: &str = "no input is valid";

/// Compares the files with their manifest, and removes the damaged cases from later checks.
pub fn hashes(cases: &mut Vec<Case>) -> Finding {
    let listed = cases.iter().filter(|case| case.listed.is_some()).count();
    if listed == 0 {
        return Finding::skipped("the files match the manifest", "there is no manifest");
    }
    let mut faults = Vec::new();
    cases.retain(|case| {
        let damage = case.damage();
        let is_sound = damage.is_none();
        faults.extend(damage);
        is_sound
    });
    Finding::new(format!("the files of {} match the manifest", count(listed, "case")), faults)
        .or_else("some files differ from the manifest")
}

/// Validates every input, and answers it afresh. Inputs are normalised on the way.
/// `judged` are the solutions that will be judged next; the reference need not run here if it is one.
pub fn answers(
    engine: &Engine,
    problem: &Problem,
    cases: &mut [Case],
    judged: &[Solution],
) -> Result<Vec<Finding>> {
    let second_method = match &problem.reference {
        Some(Reference::Native(native)) => native.methods.get(1).map(|(_, solver)| solver),
        _ => None,
    };
    let is_judged_anyway = problem.reference_program().is_some_and(|reference| {
        problem.submissions.at(&reference.path).is_some()
            && judged.iter().filter_map(Solution::path).any(|path| reference.is_at(path))
    });
    let checked = engine.map(cases, |worker, case| {
        let prepared = corpus::prepare(worker, problem, case).and_then(|case| {
            if case.listed.is_some() || case.is_official {
                tools::validate_under(worker, problem, &case.rules, &case.input_data())?;
            }
            let fault = match second_method {
                Some(solver) => second_opinion(solver, &case)?,
                None if problem.reference.is_none()
                    || is_judged_anyway
                    || !problem.judges_outputs() =>
                {
                    None
                }
                None => reference_opinion(worker, problem, &case)?,
            };
            Ok((None, fault.map(|fault| format!("{}: {fault}", case.name)), case))
        });
        match prepared.map_err(anyhow::Error::downcast::<Invalid>) {
            Ok(checked) => Ok(checked),
            Err(Ok(invalid)) => Ok((Some(invalid.in_file(&case.name)), None, case.clone())),
            Err(Err(error)) => Err(error).context(case.name.clone()),
        }
    })?;
    let (mut invalid, mut disputed) = (Vec::new(), Vec::new());
    for (case, (flaw, dispute, prepared)) in cases.iter_mut().zip(checked) {
        invalid.extend(flaw);
        disputed.extend(dispute);
        *case = prepared;
    }
    let valid = cases.len() - invalid.len();
    let validity = match (&problem.format, &problem.validators[..]) {
        (None, []) => {
            Finding::skipped("inputs not checked for validity", "there is no validator to run")
        }
        (format, validators) => {
            let judges = [
                format.as_ref().map(|_| "the input format"),
                validators.first().map(|_| "the validator"),
            ];
            let by = Vec::from_iter(judges.into_iter().flatten()).join(" and ");
            let denial = format!("{} invalid, by {by}", count(invalid.len(), "input"));
            Finding::new(format!("every input is valid, by {by}"), invalid).or_else(denial)
        }
    };
    let who = if second_method.is_some() { "a second method" } else { "the reference" };
    let agreement = match problem.reference {
        Some(_) if valid == 0 => Finding::skipped("the answers are right", NONE_VALID),
        Some(_) => Finding::new(format!("{who} agrees on {}", count(valid, "answer")), disputed)
            .or_else(format!("{who} disagrees with the answers")),
        None => Finding::skipped("the answers are right", "there is no reference"),
    };
    Ok([validity]
        .into_iter()
        .chain(Some(agreement).filter(|_| !is_judged_anyway && problem.judges_outputs()))
        .collect())
}

fn reference_opinion(
    worker: &mut Worker,
    problem: &Problem,
    case: &Case,
) -> Result<Option<String>> {
    let input = &case.input_data();
    let output = &tools::solve(worker, problem, input)?;
    let attempt = Attempt { input, answer: &Data::file(&case.answer), output };
    let grader = problem.grader_for(&case.rules);
    Ok(tools::grade(worker, problem, grader, &attempt)?.map(|mismatch| mismatch.message))
}

fn second_opinion(solver: &Solver, case: &Case) -> Result<Option<String>> {
    let stored = decode::text(&Data::file(&case.answer).into_bytes()?);
    let second = decode::text(&solver(&mut case.input_data().open()?)?);
    let second = second.trim();
    Ok((stored.trim() != second).then(|| format!("it gives {second}, not the stored answer")))
}

/// Looks for the bounds of the constraints that no case reaches.
pub fn bounds(
    engine: &Engine,
    problem: &Problem,
    corpus: &Corpus,
    reached: &mut Bounds,
) -> Result<Finding> {
    const REACHES: &str = "every constraint's minimum and maximum is reached";
    let Some(format) = &problem.format else {
        return Ok(Finding::skipped(REACHES, "there is no spec"));
    };
    // A spec's own cases would hide what the setter's miss.
    let derived: BTreeSet<_> =
        problem.cases.iter().filter(|plan| plan.is_derived()).flat_map(CasePlan::names).collect();
    let is_own = |case: &&Case| !derived.contains(&case.name);
    let cases = &corpus.cases;
    let has_own = problem.is_package
        && cases.iter().filter(is_own).any(|case| !problem.is_sample(&case.name));
    let whose = if has_own { " of the package's" } else { "" };
    let mut note = |format: &dyn InputFormat, members: &[usize], place: &str| {
        let cases = Vec::from_iter(
            members.iter().map(|&at| &cases[at]).filter(|case| !has_own || is_own(case)),
        );
        // An invalid input is reported elsewhere, and reaches nothing.
        let by_case =
            engine.map(&cases, |_, case| Ok(format.bounds(&mut case.input_data().open()?).ok()))?;
        for (case, bounds) in cases.iter().zip(&by_case) {
            for (bound, is_reached) in bounds.iter().flatten() {
                let first = reached.entry(format!("{bound}{place}")).or_default();
                *first = first.take().or(is_reached.then(|| case.name.clone()));
            }
        }
        anyhow::Ok(by_case.iter().any(Option::is_some))
    };
    if !note(&**format, &Vec::from_iter(0..cases.len()), "")? {
        return Ok(Finding::skipped(REACHES, NONE_VALID));
    }
    let board = problem
        .group_rules()
        .next()
        .map(|_| Scoreboard::new(engine, problem, corpus))
        .transpose()?;
    for Group { place, rules, members } in Group::all(board.flatten().as_ref(), 0) {
        let own = rules.and_then(|rules| rules.format.as_ref());
        if let Some(own) = own.filter(|own| own.version().trim_end() != format.version().trim_end())
        {
            note(&**own, &members, &place)?;
        }
    }
    let missed = reached.iter().filter(|(_, first)| first.is_none());
    let missed = Vec::from_iter(missed.map(|(bound, _)| format!("no case{whose} has {bound}")));
    let denial = format!("no case reaches {}", count(missed.len(), "bound"));
    Ok(if format.are_bounds_reachable() {
        Finding::new(REACHES, missed)
    } else {
        Finding::warning(REACHES, missed)
    }
    .or_else(denial))
}

/// Makes every case afresh, and compares it with the manifest.
pub fn repeatability(
    engine: &Engine,
    problem: &Problem,
    cases: &[Case],
    seed: Option<u64>,
) -> Result<Finding> {
    let Some(seed) = seed else { return Ok(Finding::skipped(REPEATS, "there is no manifest")) };
    let released = problem.released_manifest.filter(|_| seed == DEFAULT_SEED).map(Manifest::parse);
    let released = released.transpose().map_err(|why| anyhow!("the released manifest: {why}"))?;

    let listed = cases.iter().filter_map(|case| case.listed.as_ref());
    let stored: HashMap<_, _> = listed.map(|one| (unpadded(&one.name), one)).collect();
    let stored_as =
        |plan: &CasePlan| plan.names().find_map(|name| stored.get(&unpadded(&name)).copied());
    let plans = problem.cases.iter().filter(|plan| !plan.is_official());
    let plans = Vec::from_iter(plans.filter_map(|plan| Some((plan, stored_as(plan)?))));
    if plans.is_empty() {
        return Ok(Finding::skipped(REPEATS, "the problem makes none of these cases"));
    }
    let pipeline = Pipeline::new(problem, seed, Caching::Nothing);
    let faults = engine.map(&plans, |worker, (case, stored)| {
        let made = pipeline.make(worker, case);
        interrupt::check()?;
        let fresh = match made {
            Ok(Made { case: Some(data), record }) => ListedCase::new(case, record.as_ref(), &data)?,
            Ok(_) => return Ok(Some(format!("{}: the problem no longer makes it", case.name))),
            Err(error) => return Ok(Some(format!("{error:#}"))),
        };
        let fault = if fresh.input_sha256 != stored.input_sha256 {
            "the input differs; the generator has changed, or does not repeat for its seed"
        } else if fresh.answer_sha256 != stored.answer_sha256 {
            "the answer differs; the reference has changed, or is not deterministic"
        } else if released.as_ref().is_some_and(|released| !released.cases.contains(&fresh)) {
            "it differs from the case that was released"
        } else {
            return Ok(None);
        };
        Ok(Some(format!("{} (--seed {seed}): {fault}", case.name)))
    })?;
    Ok(Finding::new(
        format!("{REPEATS}, for {}", count(plans.len(), "case")),
        faults.into_iter().flatten(),
    )
    .or_else("generating again gives other bytes"))
}

pub fn completeness<'a>(planned: impl Iterator<Item = &'a str>, manifest: &Manifest) -> Finding {
    let planned = &BTreeSet::from_iter(planned.map(unpadded));
    let listed = BTreeSet::from_iter(manifest.cases.iter().map(|case| unpadded(&case.name)));
    let missing = planned
        .difference(&listed)
        .map(|name| format!("{name}: it is missing; run `hardcase generate`"));
    let orphans =
        listed.difference(planned).map(|name| format!("{name}: the problem no longer makes it"));
    Finding::new("the manifest lists the cases that the problem makes", missing.chain(orphans))
        .or_else("the manifest lists other cases than the problem makes")
}
