//! Reads a problem's statement into a spec, with no model but a list of phrases.
//! Nothing here runs a program or touches a file.
//!
//! The steps are: markup to blocks, blocks to a [`Page`] of sentences, a layout from a format or from
//! the sentences, the samples laid over it, rules from formulas and phrases, and what is still lacking.

mod binder;
mod check;
mod clause;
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
mod subject;
mod subtasks;
mod symbols;
#[cfg(test)]
mod tests;
mod tokens;
mod writer;

use anyhow::Result;
use itertools::Itertools;

use self::clause::Clause;
pub use self::judging::Judging;
use self::layout::Reading;
use self::meaning::Reader;
use self::model::Model;
use self::page::{Page, Section};
use crate::error::usage;
use crate::text::escape;

/// The most sentences that the Input and Constraints sections may have.
const MAX_SENTENCES: usize = 150;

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
        let lines = model.lines(&self.page).into_iter().map(|line| line.0).collect_vec();
        let is_used = |doubt: &&String| {
            doubt.rsplit(' ').next().is_some_and(|read| lines.iter().any(|one| one.contains(read)))
        };
        let doubts = self
            .page
            .doubts
            .iter()
            .chain(self.page.far_doubts.iter().filter(is_used))
            .cloned()
            .chain(model.doubts.iter().map(|doubt| model.with_names(doubt)))
            .chain(unchecked);
        let doubts = doubts.map(|doubt| escape::inert(&doubt)).unique().collect_vec();
        let comments = doubts.iter().map(|doubt| format!("# In doubt: {doubt}."));
        let text = lines.into_iter().chain(comments).join("\n");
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
        model.bound_by_subtasks(&self.page);
        model.claims_of_story(&mut claims, &self.page);
        model.settle(&claims, &self.page);
        model.facts_of_story(&self.page);
        model.promises_of_story(&self.page);
        model.fill_permutations();
        model.fill_types(&self.page);
        model.admit_names();
        model.fill_tests(&self.page);
        model.fill_floors();
    }
}
