//! The pipeline's steps for cases that follow from a spec.

use anyhow::{Error, Result};
use itertools::Itertools;

use super::pipeline::{Caching, Draw, Made, Pipeline, SelfRejection, Step};
use crate::engine::Worker;
use crate::interrupt;
use crate::problem::{Derived, Invalid};
use crate::random::case_seed;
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
        draw: Draw,
    ) -> Result<Made> {
        let mut seed = case_seed(self.seed, &draw.family.name, draw.index);
        let mut made = self.first_valid(worker, derived, seed, draw)?;
        let has_answers = !self.skips_answers && self.problem.judges_outputs();
        let is_picky = derived.seeks_rare_answers && has_answers && !draw.index.is_multiple_of(3);
        if !is_picky || made.rejected > 0 {
            return Ok(made);
        }
        let mut drawn = Vec::new();
        while let Some(mut data) = made.case.take() {
            if data.answer.size()? > SHORT_ANSWER_BYTES {
                return Ok(Made { case: Some(data), ..made });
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
                made.case = self.first_valid(worker, derived, seed, draw)?.case;
            }
        }
        let counts = drawn.iter().counts_by(|(answer, _)| answer);
        let rarest = drawn.iter().min_by_key(|(answer, _)| counts[answer]);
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
        Draw { rules, file_name, .. }: Draw,
    ) -> Result<Made> {
        let fitted = Pipeline { fitted_format: Some(&derived.format), ..*self };
        for rejected in 0..MAX_OFFERS {
            let key =
                || Ok(Key::default().with(&derived.version).with(seed).with(rejected.to_string()));
            // Every input ends in a newline, so an empty file can stand for none in the cache.
            let input = self.cached(worker, Step::input(file_name, []), key, |worker| {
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
