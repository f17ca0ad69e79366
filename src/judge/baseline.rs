//! Compares results with an earlier JSON report, so that only what got worse fails.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use super::results::{Change, Results, SolutionResult};
use super::solution::Solution;
use crate::corpus::{Case, Corpus};
use crate::error::usage;
use crate::problem::{Credit, Verdict};
use crate::store::{files, json};
use crate::text::{escape, words};

pub const REPORT_VERSION: u64 = 1;

/// The part of a report that a comparison needs.
#[derive(Deserialize)]
pub struct Baseline {
    complete: Option<bool>,
    seed: Option<u64>,
    /// How many cases the run had, if its report says.
    case_count: Option<usize>,
    solutions: Vec<Earlier>,
    /// Positions in `solutions`, by [`key`].
    #[serde(skip)]
    by_path: HashMap<PathBuf, usize>,
}

#[derive(Deserialize)]
struct Earlier {
    path: String,
    verdict: Option<Verdict>,
    score: Option<f64>,
    /// Of its own problem, in a report on several.
    case_count: Option<usize>,
    cases: Vec<EarlierCase>,
}

#[derive(Deserialize)]
struct EarlierCase {
    name: String,
    digest: Option<String>,
    verdict: Verdict,
    credit: Option<Credit>,
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self> {
        let mut baseline: Self =
            json::parse_versioned(&files::read(path, files::MAX_DATA_BYTES)?, REPORT_VERSION)
                .map_err(|why| {
                    usage!(
                        "cannot use {} as a baseline: {why}; make one with --json",
                        escape::path(path)
                    )
                })?;
        baseline.by_path = baseline.solutions.iter().map(|one| key(&one.path)).zip(0..).collect();
        Ok(baseline)
    }

    /// Whether it has a verdict for the solution.
    pub fn has(&self, solution: &Solution) -> bool {
        self.earlier(solution).is_some_and(|one| one.verdict.is_some())
    }

    /// Refuses a baseline that is cut short, or is of other solutions.
    pub fn check_fits(&self, solutions: &[Solution]) -> Result<()> {
        let is_cut_short = |one: &&Earlier| {
            one.score.is_none()
                && !one.cases.is_empty()
                && Some(one.cases.len()) < one.case_count.or(self.case_count)
        };
        if let Some(partial) = self.solutions.iter().find(is_cut_short) {
            let name = escape::inert(&partial.path);
            return Err(usage!(
                "the baseline stops early for {name}; make it from a whole run, without --fail-fast"
            ));
        }
        let is_unjudged = |one: &Earlier| one.verdict.is_none() && one.cases.is_empty();
        if self.complete == Some(false)
            || solutions.iter().filter_map(|one| self.earlier(one)).any(is_unjudged)
        {
            return Err(usage!(
                "the baseline is of a run that could not judge everything; make it from a whole run"
            ));
        }
        if !solutions.iter().any(|solution| self.earlier(solution).is_some()) {
            let paths: Vec<_> = self.solutions.iter().map(|one| escape::inert(&one.path)).collect();
            return Err(usage!(
                "the baseline has none of these solutions; they are matched by path, and it has: {}",
                words::list(&paths, 3)
            ));
        }
        Ok(())
    }

    /// Refuses a baseline that judged these solutions on other cases.
    pub fn check_cases(&self, solutions: &[Solution], corpus: &Corpus) -> Result<()> {
        let names: HashSet<String> = corpus.cases.iter().map(|case| composed(&case.name)).collect();
        let mut cases = solutions
            .iter()
            .filter_map(|one| self.earlier(one))
            .flat_map(|one| &one.cases)
            .peekable();
        if cases.peek().is_some() && !cases.any(|case| names.contains(&composed(&case.name))) {
            return Err(usage!("the baseline has none of these cases; they are matched by name"));
        }
        if let Some((then, now)) = self.seed.zip(corpus.seed).filter(|(then, now)| then != now) {
            return Err(usage!(
                "the baseline has the cases of seed {then}, not {now}; use --seed {then}"
            ));
        }
        Ok(())
    }

    pub fn compare(&self, results: &mut Results) {
        for result in &mut results.solutions {
            let before = self.earlier(&result.solution);
            result.change = Some(match before {
                Some(before) => before.change_to(result, &results.cases, &results.digests),
                None => Change { is_new: true, ..Change::default() },
            });
        }
    }

    /// Solutions of the baseline that this run did not judge.
    pub fn missing_from(&self, solutions: &[Solution]) -> Vec<String> {
        let judged: HashSet<_> = solutions.iter().map(|one| key(&one.label)).collect();
        let others = self.solutions.iter().filter(|one| !judged.contains(&key(&one.path)));
        let mut missing: Vec<_> = others.map(|one| escape::inert(&one.path)).collect();
        missing.sort();
        missing
    }

    fn earlier(&self, solution: &Solution) -> Option<&Earlier> {
        self.by_path.get(&key(&solution.label)).map(|&at| &self.solutions[at])
    }
}

/// `./a.py`, `a.py` and its absolute path are one solution.
fn key(label: &str) -> PathBuf {
    files::normalised(Path::new(&composed(label)))
}

/// Composes the letters of a name, since macOS may store a Korean one as separate letters.
fn composed(name: &str) -> String {
    words::unpadded(name).nfc().collect()
}

impl Earlier {
    fn change_to(&self, result: &SolutionResult, cases: &[Case], digests: &[String]) -> Change {
        let by_name: HashMap<_, _> =
            self.cases.iter().map(|case| (composed(&case.name), case)).collect();
        // A case whose bytes have changed is a new one.
        let before = |at: usize| {
            let is_same = |then: &&&EarlierCase| {
                then.digest.as_ref().zip(digests.get(at)).is_none_or(|(then, now)| then == now)
            };
            by_name.get(&composed(&cases[at].name)).filter(is_same)
        };
        let mut change = Change {
            earlier_verdict: self.verdict,
            earlier_score: self.score,
            ..Change::default()
        };
        for (&position, outcome) in &result.outcomes {
            let passes = outcome.failure.is_none();
            let passed = before(position).map(|then| then.verdict == Verdict::Accepted);
            // An accepted solution that fails a new case is accepted no more.
            if !passes && passed.unwrap_or(self.verdict == Some(Verdict::Accepted)) {
                change.worse.push(position);
            } else if passes && passed == Some(false) {
                change.fixed.push(position);
            } else if passed.is_none()
                && self.score.is_none_or(|_| self.verdict == Some(Verdict::Accepted))
            {
                change.new_cases.push(position);
            }
        }
        // On a part of the cases there is no total, so their own scores are compared.
        if let Some(score) =
            result.score.as_ref().filter(|score| score.total.mark.is_none() || self.score.is_none())
        {
            for (&position, outcome) in &result.outcomes {
                let Some(&&EarlierCase { verdict: Verdict::Accepted, credit: then, .. }) =
                    before(position)
                else {
                    continue;
                };
                let (lower, higher) = if score.is_minimised {
                    (then, outcome.credit)
                } else {
                    (outcome.credit, then)
                };
                change.worse.extend(lower.filter(|lower| lower.is_below(higher)).map(|_| position));
            }
            change.worse.sort_unstable();
        }
        let compiles = |verdict| verdict != Some(Verdict::CompileError);
        // A score on other cases is another measure, unless it was the whole.
        let is_comparable = self.verdict == Some(Verdict::Accepted)
            || result.outcomes.keys().all(|&at| {
                before(at).is_some() || !by_name.contains_key(&composed(&cases[at].name))
            });
        let has_fallen = is_comparable
            && self
                .score
                .zip(result.score.as_ref())
                .is_some_and(|(then, now)| now.is_worse_than(then));
        change.is_worse = has_fallen
            || !change.worse.is_empty()
            || (compiles(self.verdict) && !compiles(result.verdict()));
        change
    }
}
