//! The checks of `verify` that concern the cases themselves.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::outcome::Failure;
use super::results::{Results, SolutionResult, Status};
use super::solution::Solution;
use super::{Group, Scoreboard};
use crate::corpus::Corpus;
use crate::corpus::{self, Caching, Case, ListedCase, Made, Manifest, Pipeline};
use crate::engine::{Engine, Worker};
use crate::format::InputFormat;
use crate::format::Invalid;
use crate::interrupt;
use crate::problem::CasePlan;
use crate::problem::{DEFAULT_SEED, Expectation, Problem, Reference, Solver, Verdict};
use crate::store::Data;
use crate::text::words::{count, unpadded};
use crate::text::{decode, escape, units};
use crate::tools::{self, Attempt};

pub const REPEATS: &str = "generating again gives the same bytes";
const NONE_VALID: &str = "no input is valid";

/// All that `verify` found out about one problem.
#[derive(Default)]
pub struct Audit {
    pub findings: Vec<Finding>,
    pub bounds: Bounds,
}

/// Each bound of the constraints, with the first case that reaches it.
pub type Bounds = BTreeMap<String, Option<String>>;

/// From the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    Ok,
    Note,
    Skip,
    Warn,
    Fail,
}

impl Grade {
    pub fn name(self) -> &'static str {
        ["ok", "note", "skip", "warn", "fail"][self as usize]
    }
}

impl Audit {
    /// Skipped checks and notes are no worse than passed ones.
    pub fn grade(&self) -> Grade {
        self.findings
            .iter()
            .map(Finding::grade)
            .filter(|&grade| grade >= Grade::Warn)
            .max()
            .unwrap_or(Grade::Ok)
    }
}

#[derive(Default)]
pub struct Finding {
    /// What holds if there are no faults.
    pub claim: String,
    /// What is said in its place if there are faults or warnings.
    pub denial: Option<String>,
    pub faults: Vec<String>,
    /// Why the claim was not checked.
    pub skipped: Option<&'static str>,
    /// What is doubtful, but does not fail the audit.
    pub warnings: Vec<String>,
    /// What is worth knowing.
    pub notes: Vec<String>,
}

impl Finding {
    pub fn new(claim: impl Into<String>, faults: impl IntoIterator<Item = String>) -> Self {
        Self { claim: claim.into(), faults: faults.into_iter().collect(), ..Self::default() }
    }

    pub fn warning(claim: impl Into<String>, warnings: impl IntoIterator<Item = String>) -> Self {
        Self { warnings: warnings.into_iter().collect(), ..Self::new(claim, []) }
    }

    pub fn grade(&self) -> Grade {
        match self {
            _ if !self.faults.is_empty() => Grade::Fail,
            _ if !self.warnings.is_empty() => Grade::Warn,
            _ if self.skipped.is_some() => Grade::Skip,
            _ if !self.notes.is_empty() => Grade::Note,
            _ => Grade::Ok,
        }
    }

    /// What it found, in one escaped line.
    pub fn headline(&self) -> String {
        let claim =
            self.denial.as_ref().filter(|_| self.grade() >= Grade::Warn).unwrap_or(&self.claim);
        escape::inert(claim) + &self.skipped.map(|why| format!(" ({why})")).unwrap_or_default()
    }

    /// Its faults, warnings and notes, as escaped lines.
    pub fn details(&self) -> Vec<String> {
        let all = self.faults.iter().chain(&self.warnings).chain(&self.notes);
        all.flat_map(|text| text.lines()).map(escape::inert).collect()
    }

    pub fn or_else(self, denial: impl Into<String>) -> Self {
        Self { denial: Some(denial.into()), ..self }
    }

    pub fn skipped(claim: &str, why: &'static str) -> Self {
        Self { skipped: Some(why), ..Self::new(claim, []) }
    }
}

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

/// What went otherwise than the solutions' folders declare.
pub fn surprises(results: &Results) -> Vec<String> {
    let describe = |result: &SolutionResult| {
        let name = result.solution.name();
        let expected = result.expected?.verdicts;
        if let Some(departure) = &result.departure {
            return Some(format!("{name} {}", escape::inert(departure)));
        }
        let is_about_points = expected == Expectation::PARTIAL
            || result.verdict() == Some(Verdict::Accepted) && result.is_short();
        if let Some(score) = result.score.as_ref().filter(|_| is_about_points && result.is_failed())
        {
            return Some(format!(
                "{name} scores {}, but is declared {}",
                score.total.fraction(),
                expected.folder
            ));
        }
        Some(match (&result.status, result.stray_failure().or(result.failures().next())) {
            (Status::Error(_), _) => format!("{name} could not be judged"),
            _ if !result.is_failed() => return None,
            (Status::CompileError(message), _) => {
                format!("{name} does not compile\n| {}", message.join("\n| "))
            }
            (_, Some((at, Failure { verdict, message, .. }))) => {
                let (case, all) = (&results.cases[at].name, result.tally());
                format!(
                    "{name} gets {verdict}, not {expected}, on {case}: {message} ({all} in all)"
                )
            }
            (_, None) => {
                format!("{name} survives: it should get {expected}, but passes every case")
            }
        })
    };
    results.solutions.iter().filter_map(describe).collect()
}

/// Names the wrong solutions that would pass if one case were lost.
pub fn narrow_escapes(results: &Results) -> Option<Finding> {
    let describe = |result: &SolutionResult| {
        let is_whole =
            result.outcomes.len() == results.cases.len() && result.expected?.verdicts.is_wrong();
        let [(at, _)] = Vec::from_iter(result.failures().filter(|_| is_whole))[..] else {
            return None;
        };
        Some(format!("{}, by {}", result.solution.name(), results.cases[at].name))
    };
    let notes = Vec::from_iter(results.solutions.iter().filter_map(describe));
    let claim = format!("only one case rejects {}", count(notes.len(), "wrong solution"));
    (!notes.is_empty()).then(|| Finding { notes, ..Finding::new(claim, []) })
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

/// Warns of each accepted solution that meets its limit only through its language's allowance.
pub fn reliance_on_allowances(
    problem: &Problem,
    results: &Results,
    time_limit: Duration,
) -> Vec<String> {
    let warn = |result: &SolutionResult| {
        result
            .expected
            .filter(|expected| expected.verdicts.is_accepted() && problem.gives_allowances)?;
        let (slowest, peak) = (result.slowest()?, result.peak_memory()?);
        let [used, limit] = if slowest > time_limit {
            [slowest, time_limit].map(units::duration)
        } else {
            Some([peak, problem.limits.memory].map(units::size))
                .filter(|_| peak > problem.limits.memory)?
        };
        Some(format!(
            "{} takes {used}, past the limit of {limit}; a contest system gives its language no allowance",
            result.solution.name()
        ))
    };
    results.solutions.iter().filter_map(warn).collect()
}
