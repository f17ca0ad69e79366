//! The pipeline's steps for cases that follow from a spec.

use anyhow::{Error, Result};

use super::pipeline::{Caching, Made, Pipeline, SelfRejection, Step};
use crate::engine::Worker;
use crate::interrupt;
use crate::problem::{CaseRules, Derived, Invalid};
use crate::store::Data;
use crate::store::hash::Key;
use crate::tools::Fault;

/// How many inputs are offered to a validator for one derived case.
const MAX_OFFERS: usize = 24;
/// How many valid inputs are drawn in search of a rare answer.
const MAX_DRAWS: u8 = 10;
/// Answers longer than this hardly ever repeat.
const SHORT_ANSWER_BYTES: u64 = 48;

impl Pipeline<'_> {
    /// Most random inputs of many problems have one dull answer, such as -1 or NO, which wrong
    /// solutions get right too. So two cases in three are the first draw whose answer stands out.
    pub(super) fn derived(
        &self,
        worker: &mut Worker,
        derived: &Derived,
        mut seed: [u8; 32],
        index: usize,
        rules: &CaseRules,
        file_name: &str,
    ) -> Result<Made> {
        let mut made = self.first_valid(worker, derived, seed, rules, file_name)?;
        let has_answers = !self.skips_answers && self.problem.judges_outputs();
        if !derived.seeks_rare_answers
            || !has_answers
            || index.is_multiple_of(3)
            || made.rejected > 0
        {
            return Ok(made);
        }
        let mut drawn = Vec::new();
        while let Some(mut data) = made.case.take() {
            if data.answer.size()? > SHORT_ANSWER_BYTES {
                made.case = Some(data);
                return Ok(made);
            }
            let answer = data.answer.clone().into_bytes()?;
            if self.caching == Caching::Nothing {
                data.answer = Data::Bytes(answer.clone());
            }
            drawn.push((answer, data));
            let has_choice =
                drawn.len() >= 3 && drawn.iter().any(|(other, _)| *other != drawn[0].0);
            if !has_choice && drawn.len() < MAX_DRAWS.into() {
                seed[1] = seed[1].wrapping_add(1);
                made.case = self.first_valid(worker, derived, seed, rules, file_name)?.case;
            }
        }
        let rarest = drawn
            .iter()
            .min_by_key(|(answer, _)| drawn.iter().filter(|(other, _)| other == answer).count());
        Ok(Made { case: rarest.map(|(_, data)| data.clone()), ..made })
    }

    /// Whether `error` shows only that a package's programs cannot take a new input. They were
    /// written for its own data, and often trust a promise that nothing checks.
    pub fn is_beyond_the_package(&self, error: &Error) -> bool {
        self.problem.is_package && (error.is::<Fault>() || error.is::<SelfRejection>())
    }

    /// The first input from `derived` that the validators accept.
    fn first_valid(
        &self,
        worker: &mut Worker,
        derived: &Derived,
        seed: [u8; 32],
        rules: &CaseRules,
        file_name: &str,
    ) -> Result<Made> {
        let fitted = Pipeline { fitted_format: Some(&derived.format), ..*self };
        for rejected in 0..MAX_OFFERS {
            let key =
                || Ok(Key::default().with(&derived.version).with(seed).with(rejected.to_string()));
            // Every input ends in a newline, so an empty file can stand for none in the cache.
            let input =
                self.cached(worker, Step { file_name, ..Step::new("input", []) }, key, |worker| {
                    let input = worker.runner.busy(|| (derived.derive)(seed, rejected));
                    // An interrupted attempt gives nothing, which must not be cached.
                    interrupt::check().map(|()| Data::Bytes(input.unwrap_or_default()))
                })?;
            if input.size()? == 0 {
                return Ok(Made { case: None, rejected });
            }
            let error = match fitted.complete_under(worker, rules, input) {
                Ok(data) => return Ok(Made { case: Some(data), rejected }),
                Err(error) => error,
            };
            let is_beyond_them = self.is_beyond_the_package(&error);
            if !is_beyond_them && !error.is::<Invalid>() {
                return Err(error);
            }
            log::debug!("drew again: {error:#}");
            if is_beyond_them {
                log::warn!(
                    "some inputs from the spec are left out, since the package's validator or checker fails on them; --verbose shows how"
                );
                if error.downcast_ref::<Fault>().is_some_and(|fault| fault.is_cut_off) {
                    return Ok(Made { case: None, rejected });
                }
            }
        }
        Ok(Made { case: None, rejected: MAX_OFFERS })
    }
}
