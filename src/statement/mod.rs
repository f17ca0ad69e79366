//! Reads a problem's statement into a spec, with no model but a list of phrases.
//! Nothing here runs a program or touches a file.
//!
//! The steps are: markup to blocks, blocks to a [`Page`] of sentences, a layout from a format or from
//! the sentences, the samples laid over it, rules from formulas and phrases, and what is still lacking.

mod contents;
mod fit;
mod format;
mod formula;
mod gaps;
mod judging;
mod layout;
mod letters;
mod lines;
mod markup;
mod meaning;
mod model;
mod names;
mod page;
mod phrases;
mod relations;
mod spelling;
mod steps;
mod story;
mod structures;
mod symbols;
#[cfg(test)]
mod tests;
mod tokens;
mod writer;

use anyhow::Result;
use itertools::Itertools;

pub use self::judging::Judging;
use self::layout::Reading;
use self::lines::Clause;
use self::meaning::Reader;
use self::model::{GUESSED, Model};
use self::page::{Page, RULES, Section};
use crate::error::usage;
use crate::spec::SpecFormat;
use crate::text::escape;

/// The most sentences that the Input and Constraints sections may have.
const MAX_SENTENCES: usize = 150;
/// How often a spec is mended and tried again.
const MAX_TRIES: usize = 40;

/// A regular expression that is compiled once.
macro_rules! regex {
    ($pattern:expr) => {{
        static COMPILED: std::sync::LazyLock<regex_lite::Regex> = std::sync::LazyLock::new(|| {
            regex_lite::Regex::new($pattern).expect("the pattern is valid")
        });
        &*COMPILED
    }};
}
use regex;

#[derive(Clone)]
pub struct Sample {
    pub name: String,
    pub input: String,
    pub answer: Option<String>,
}

pub struct Statement {
    page: Page,
}

pub struct Inferred {
    /// The spec, or as much of it as could be read.
    pub text: String,
    pub has_promises: bool,
    /// Why the spec is unfinished, if it is.
    pub obstacle: Option<String>,
}

impl Statement {
    /// What is no statement that can be read is a usage error.
    pub fn parse(text: &str) -> Result<Self> {
        let page = Page::read(text)?;
        if page.sentences.iter().filter(|one| one.0 <= Section::Constraints).count() > MAX_SENTENCES
        {
            return Err(usage!(
                "its Input and Constraints sections have more than the limit of {MAX_SENTENCES} sentences; save one problem's statement by itself"
            ));
        }
        Ok(Self { page })
    }

    pub fn title(&self) -> Option<&str> {
        self.page.title.as_deref()
    }

    pub fn samples(&self) -> &[Sample] {
        &self.page.samples
    }

    pub fn judging(&self) -> Judging {
        self.page.judging()
    }

    /// The spec that the statement describes, and that `samples` fit.
    pub fn infer(&self, samples: &[Sample]) -> Inferred {
        let Reading { mut model, clauses, mut obstacle } = layout::read(&self.page, samples);
        self.add_rules(&mut model, &clauses);
        let checked = self.check(&mut model, if obstacle.is_none() { samples } else { &[] });
        obstacle = obstacle.or(checked.err());
        model.admit_tree(&self.page);
        let unchecked =
            samples.is_empty().then(|| "there is no sample to check the layout with".to_owned());
        let doubts = self
            .page
            .doubts
            .iter()
            .cloned()
            .chain(model.doubts.iter().map(|doubt| model.with_names(doubt)))
            .chain(unchecked);
        let doubts = doubts.map(|doubt| escape::inert(&doubt)).unique().collect_vec();
        let comments = doubts.iter().map(|doubt| format!("# In doubt: {doubt}."));
        let text =
            model.lines(&self.page).into_iter().map(|line| line.0).chain(comments).join("\n");
        let has_promises = !model.promises.is_empty() || !model.guesses.is_empty();
        Inferred { text: text.trim().to_owned() + "\n", has_promises, obstacle }
    }

    fn add_rules(&self, model: &mut Model, clauses: &[Clause]) {
        let mut claims = Vec::new();
        model.note_numbers(
            clauses.iter().flat_map(|clause| &clause.original).filter_map(tokens::Token::formula),
        );
        // What a text is must be known before its length is bounded.
        for clause in clauses.iter().sorted_by_key(|clause| {
            self.page.sentences[clause.sentence].0 != Section::Input
                && clause.original.iter().any(tokens::Token::is_relation)
                && !phrases::has("@text-word", &clause.original)
        }) {
            let section = self.page.sentences[clause.sentence].0;
            if !(Reader { model, claims: &mut claims, clause, section, condition: None }).read() {
                model.promises.insert(clause.sentence);
            }
        }
        model.rules.sort_by_key(|rule| (rule.sentence, !rule.text.contains('<')));
        model.drop_repeated_bounds();
        model.claims_of_story(&mut claims, &self.page);
        model.settle(&claims, &self.page);
        model.facts_of_story(&self.page);
        model.promises_of_story(&self.page);
        model.fill_permutations();
        model.fill_types(&self.page);
        model.fill_tests(&self.page);
        model.fill_floors();
    }

    /// The first sentence about the input that has a formula in a picture.
    fn picture(&self) -> Option<usize> {
        self.page.prose(RULES).find(|one| phrases::has("@picture", one.1)).map(|one| one.0)
    }

    /// Mends the spec until it loads and the samples are valid, or says why that cannot be done.
    /// A rule that was only a reading of some words gives way to a promise.
    fn check(&self, model: &mut Model, samples: &[Sample]) -> Result<(), String> {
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
                    match lacking {
                        Some((id, sides))
                            if !model.values[id].is_text()
                                && model.fill_bound(id, sides, &self.page) =>
                        {
                            continue;
                        }
                        _ if let Some(number) = self.picture()
                            && (lacking.is_some() || mistake.lines(&text).is_empty()) =>
                        {
                            return Err(format!(
                                "a bound is missing, and {} has a formula in a picture, which is not read",
                                self.page.quote(number)
                            ));
                        }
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
