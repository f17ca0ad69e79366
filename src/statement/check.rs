//! Holds the spec that was read against the spec language and the samples, and mends what it can.

use itertools::Itertools;

use super::model::{GUESSED, Model};
use super::page::{RULES, Section};
use super::{Sample, Statement, phrases};
use crate::spec::SpecFormat;

/// How often a spec is mended and tried again.
const MAX_TRIES: usize = 40;

impl Statement {
    /// The first sentence about the input that has a formula in a picture.
    fn picture(&self) -> Option<usize> {
        self.page.prose(RULES).find(|one| phrases::has("@picture", one.1)).map(|one| one.0)
    }

    /// Mends the spec until it loads and the samples are valid, or says why that cannot be done.
    /// A rule that was only a reading of some words gives way to a promise.
    pub(super) fn check(&self, model: &mut Model, samples: &[Sample]) -> Result<(), String> {
        for _ in 0..MAX_TRIES {
            let lines = model.lines(&self.page);
            let text = lines.iter().map(|line| &line.0).join("\n");
            let rules_at = |numbers: &[usize]| {
                numbers.iter().filter_map(|&line| lines.get(line)?.1).collect_vec()
            };
            let (blamed, why, is_sample) = match SpecFormat::try_parse(&text) {
                Ok(spec) => {
                    let invalid = samples.iter().find_map(|sample| {
                        Some((sample, spec.open(sample.input.as_bytes()).err()?))
                    });
                    let Some((sample, invalid)) = invalid else { return Ok(()) };
                    (
                        rules_at(&Vec::from_iter(spec.line_broken_by(&invalid))),
                        invalid.in_file(&sample.name),
                        true,
                    )
                }
                Err(mistake) => {
                    let (names, ids) = (model.names(), model.ids());
                    let lacking = mistake.unbounded.as_ref().and_then(|(name, sides)| {
                        Some((
                            ids.into_iter().find(|&id| {
                                names[id] == *name || format!("len({})", names[id]) == *name
                            })?,
                            *sides,
                        ))
                    });
                    if let Some((id, sides)) = lacking
                        && !model.values[id].is_text()
                        && model.fill_bound(id, sides, &self.page)
                    {
                        continue;
                    }
                    if let Some(number) = self.picture()
                        && (lacking.is_some() || mistake.lines(&text).is_empty())
                    {
                        return Err(format!(
                            "a bound is missing, and {} has a formula in a picture, which is not read",
                            self.page.quote(number)
                        ));
                    }
                    match lacking {
                        Some((id, _)) => {
                            let from = self.page.formats.is_empty().then(|| {
                                format!(
                                    "; it comes from {}",
                                    self.page.quote(model.values[id].sentence)
                                )
                            });
                            return Err(format!(
                                "{} in what was read{}",
                                mistake.message,
                                from.unwrap_or_default()
                            ));
                        }
                        None => (rules_at(&mistake.lines(&text)), mistake.message, false),
                    }
                }
            };
            let weakest = blamed.iter().copied().max_by_key(|&rule| !model.rules[rule].is_literal);
            let Some(rule) = weakest.map(|rule| model.rules[rule].clone()) else { return Err(why) };
            if rule.is_literal && (is_sample || blamed.len() > 1) {
                return Err(format!("{why}; that rule is from {}", self.page.quote(rule.sentence)));
            }
            model.rules.retain(|other| *other != rule);
            model.dropped.push(rule.clone());
            let is_guess = self.page.sentences.get(rule.sentence).is_none_or(|one| {
                one.0 == Section::Legend && !phrases::has("@guarantees-elsewhere", &one.1.tokens)
            });
            if !(is_guess && is_sample) && rule.sentence != GUESSED {
                model.promises.insert(rule.sentence);
                model.doubts.extend(is_sample.then(|| {
                    format!(
                        "{why}, so {} was misread, and is kept as a promise",
                        self.page.quote(rule.sentence)
                    )
                }));
            }
        }
        Err("too many of its rules cannot be used".into())
    }
}
