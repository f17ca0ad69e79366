//! What a search has tried, and what it found.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use anyhow::Error;
use itertools::izip;

use super::trials::Trial;
use crate::problem::Problem;
use crate::search::Counterexample;
use crate::spec::Covered;

/// A longer answer is seldom the usual one.
const SHORT_ANSWER_BYTES: usize = 24;

#[derive(Default)]
pub struct Tally {
    /// Inputs that were run, up to and including the first failure.
    pub tried: usize,
    /// How many of those got no answer from the reference.
    pub alone: usize,
    /// How many more it was still working on at the end.
    pub unfinished: usize,
    /// Whether any answer was more than white space.
    pub has_answers: bool,
    /// How many warm failures an ordinary run did not repeat.
    pub unconfirmed: usize,
    pub by_family: BTreeMap<String, usize>,
    pub largest_bytes: u64,
    /// In all the inputs, if one holds several.
    pub tests: usize,
    /// Which dimension counts those.
    pub(super) tests_at: Option<usize>,
    /// For each dimension, the farthest that any input went, and one with an answer.
    pub reached: Vec<i128>,
    pub answered: Vec<i128>,
    /// How often each short answer came.
    pub answers: HashMap<Vec<u8>, usize>,
    /// What has been tried without a gap.
    pub covered: Option<Covered>,
    pub elapsed: Duration,
    pub failure: Option<Found>,
    /// How many more inputs were run in search of a shorter failure.
    pub extra: usize,
    /// How many draws gave no valid input, and how many one that had been run.
    pub rejected: usize,
    pub repeats: usize,
    /// The first time-out and the first crash of the reference that were taken for its ceiling.
    pub slow: Option<Error>,
    pub crash: Option<Error>,
    /// Its failures on inputs that it must answer.
    pub faults: Vec<Error>,
}

pub struct Found {
    /// Its place among the inputs that were run, from 1.
    pub place: usize,
    pub family: String,
    pub counterexample: Counterexample,
}

impl Tally {
    pub(super) fn new(problem: &Problem) -> Self {
        let dimensions = problem.spec.as_ref().map_or(&[][..], |spec| spec.dimensions());
        let tests_at = dimensions.iter().position(|one| one.counts_tests);
        Self { tests_at, reached: vec![0; dimensions.len()], ..Self::default() }
    }

    /// Whether every valid input has been tried.
    pub fn is_whole(&self) -> bool {
        self.covered.as_ref().is_some_and(|covered| covered.limits.is_empty() && !covered.are_tests)
    }

    pub(super) fn record(&mut self, family: &str, trial: Trial, answer: Option<&[u8]>) {
        if self.failure.is_some() {
            self.extra += 1;
        } else {
            (self.tried, self.alone) = (self.tried + 1, self.alone + usize::from(answer.is_none()));
            self.tests += self.tests_at.map_or(0, |at| trial.extent[at] as usize);
            *self.by_family.entry(family.to_owned()).or_default() += 1;
            self.has_answers |= answer.is_some_and(|one| !one.trim_ascii().is_empty());
            self.largest_bytes = self.largest_bytes.max(trial.bytes);
            izip!(&mut self.reached, trial.extent)
                .for_each(|(most, reach)| *most = reach.max(*most));
            let short = answer
                .map(<[u8]>::trim_ascii)
                .filter(|one| (1..=SHORT_ANSWER_BYTES).contains(&one.len()));
            short.into_iter().for_each(|one| *self.answers.entry(one.into()).or_default() += 1);
        }
        let least =
            self.failure.as_ref().map_or(usize::MAX, |found| found.counterexample.input.len());
        if let Some(counterexample) = trial.failure.filter(|found| found.input.len() < least) {
            let (place, family) = (self.tried + self.extra, family.into());
            self.failure = Some(Found { place, family, counterexample });
        }
    }
}
