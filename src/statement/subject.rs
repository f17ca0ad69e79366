//! Finds the values that a phrase is about: those that it names, or those that were last spoken of.

use std::ops::Range;

use itertools::Itertools;

use super::clause::Clause;
use super::contents::nouns;
use super::formula::Term;
use super::meaning::Reader;
use super::model::{Id, Type, is_index};
use super::page::Section;
use super::phrases;
use super::spelling::slot;
use super::tokens::Token;

/// What a phrase may be about.
#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Any,
    Number,
    Text,
    /// The single value that counts what the clause names.
    Size,
    /// Values in an array or a repeat.
    Many,
}

impl Reader<'_> {
    pub fn is_of(&self, id: Id, sort: Sort) -> bool {
        match sort {
            Sort::Any => true,
            Sort::Number => !self.model.values[id].is_text(),
            Sort::Text => self.model.values[id].is_text(),
            Sort::Size => !self.model.values[id].is_text() && Some(id) != self.model.tests,
            Sort::Many => self.model.depth(id) > 0,
        }
    }

    /// The values of a sort that these tokens name. One of digits becomes a text when it is spoken of as one.
    pub fn named(&self, tokens: &[Token], sort: Sort) -> Vec<Id> {
        let is_run = tokens.iter().flat_map(Token::listed).any(|term| *term == Term::Dots);
        let is_index = |subscript: &Term| {
            subscript.flat().into_iter().all(|part| {
                matches!(part, Term::Name(name, _) if is_index(name))
                    || self.model.is_free_letter(part)
            })
        };
        let of_name = |name: &Term| match name {
            Term::Name(stem, subscripts) => {
                let mut all = self.model.candidates(stem, subscripts, self.clause.sentence);
                all.extend(self.model.latest(stem, subscripts).filter(|_| all.is_empty()));
                // What is said of one element is not said of all.
                all.retain(|&id| {
                    is_run || self.model.values[id].tag.is_some() || subscripts.iter().all(is_index)
                });
                all
            }
            _ => Vec::new(),
        };
        let may_be_text = |id: Id| {
            sort == Sort::Text
                && !self.clause.is_layout
                && self.model.values[id].kind == Type::Unknown
                && !self.model.is_count(id)
        };
        let all =
            tokens.iter().flat_map(Token::listed).flat_map(Term::leaves).flat_map(of_name).unique();
        all.filter(|&id| self.is_of(id, sort) || may_be_text(id)).collect()
    }

    /// The values that a phrase at `place` of the clause speaks of.
    pub fn subject(&self, place: usize, sort: Sort) -> Vec<Id> {
        let (Clause { groups, original, sentence, .. }, model) = (self.clause, &*self.model);
        let of_sort = |ids: Vec<Id>| {
            Some(ids.into_iter().filter(|&id| self.is_of(id, sort)).collect_vec())
                .filter(|ids| !ids.is_empty())
        };
        let runs =
            phrases::all("subjects", original).into_iter().filter_map(|found| found.get("it"));
        let (before, after): (Vec<_>, Vec<_>) =
            runs.partition(|run: &Range<usize>| run.start < place);
        // In "the sum of a is odd and positive", nothing is said of a itself.
        let is_summed = |run: &Range<usize>| phrases::has("@ends-in-total", &original[..run.start]);
        if sort == Sort::Number && !self.clause.is_layout && before.last().is_some_and(is_summed) {
            return Vec::new();
        }
        let group = groups.iter().rfind(|group| group.0 <= place).or(groups.first());
        // In "a and b, where a is odd", the name is nearer than the group.
        let is_own = |run: &&Range<usize>| {
            group.is_none() || phrases::is_at("@is", original, run.end) && run.end + 3 >= place
        };
        let mut runs = before
            .iter()
            .rev()
            .filter(is_own)
            .chain(after.iter().filter(|run| group.is_none() && run.start <= place + 4));
        if let Some(ids) = runs.find_map(|run| {
            Some(self.named(&original[run.clone()], sort)).filter(|ids| !ids.is_empty())
        }) {
            return ids;
        }
        if let Some((start, ids)) = group {
            // In a description, a bound is more likely of something else.
            let told = (*start..place.min(original.len()))
                .skip_while(|&at| !phrases::is_at("@describes", original, at));
            let is_far = sort == Sort::Number
                && told.into_iter().any(|at| {
                    original[at].word().is_some() && !phrases::is_at("@filler", original, at)
                });
            // "A number that consists of n digits" is a text.
            if let ([id], Sort::Text) = (&ids[..], sort)
                && !self.clause.has_bounds_aside()
                && !model.is_count(*id)
                && model.depth(*id) == 0
                && phrases::is_at("@of-digits", original, place)
            {
                return ids.clone();
            }
            if is_far || sort != Sort::Text || ids.iter().any(|&id| self.is_of(id, sort)) {
                return of_sort(ids.clone()).filter(|_| !is_far).unwrap_or_default();
            }
        }
        // Rows that were only named hold one text.
        if self.clause.is_layout && groups.is_empty() {
            let is_own =
                |id: Id| model.values[id].sentence == *sentence && model.values[id].is_text();
            return of_sort(model.ids_where(is_own)).unwrap_or_default();
        }
        if self.section > Section::Constraints || self.clause.is_layout {
            return Vec::new();
        }
        let earlier = model.ids_where(|id| {
            model.values[id].sentence <= *sentence || self.section != Section::Input
        });
        // An alphabet may be told before its text.
        let later = || of_sort(model.ids()).filter(|_| sort == Sort::Text);
        let earlier = of_sort(earlier).or_else(later).unwrap_or_default();
        let words = nouns(&original[..place.min(original.len())]);
        let is_described = |&id: &Id| {
            model.values[id].words.iter().any(|word| words.contains(word))
                && (model.depth(id) > 0 || model.values[id].is_text())
        };
        if sort == Sort::Size {
            let counts =
                |id: &Id| model.values[*id].words.iter().any(|word| words.last() == Some(word));
            let best = earlier
                .into_iter()
                .filter(counts)
                .min_set_by_key(|&id| (!model.is_count(id), model.depth(id)));
            return Vec::from_iter(best.into_iter().exactly_one().ok());
        }
        let described = earlier.iter().copied().filter(is_described).collect_vec();
        let is_general = phrases::has("@all-values", original);
        let is_unbounded = |id: &Id| {
            !model.rules.iter().any(|rule| rule.is_literal && rule.text.contains(&slot(*id)))
        };
        let latest =
            |ids: &[Id]| ids.iter().copied().max_set_by_key(|&id| model.values[id].sentence);
        let first_of_many = earlier.iter().position(|&id| model.depth(id) > 0);
        let ends_in_array = first_of_many.is_some_and(|at| at + 1 == earlier.len());
        match sort {
            Sort::Text if !described.is_empty() && !phrases::has("@plural-text", original) => {
                latest(&described)
            }
            Sort::Text
                if is_general
                    || phrases::has("@plural-text", original)
                    || self.section != Section::Input && described.is_empty() =>
            {
                earlier
            }
            Sort::Number if described.iter().any(is_unbounded) => {
                described.into_iter().filter(is_unbounded).collect()
            }
            Sort::Many | Sort::Any if phrases::has("@several-arrays", original) => Vec::new(),
            _ if !described.is_empty() => latest(&described),
            // After the only array, "all numbers" are its own.
            Sort::Any if is_general && self.section == Section::Input && ends_in_array => {
                Vec::from_iter(earlier.last().copied())
            }
            _ if is_general && sort != Sort::Many && earlier.iter().any(is_unbounded) => {
                earlier.into_iter().filter(is_unbounded).collect()
            }
            _ if is_general && sort != Sort::Many => earlier,
            _ if !before.is_empty() && sort != Sort::Text => Vec::new(),
            Sort::Many if self.section != Section::Input && earlier.len() > 1 => Vec::new(),
            _ if self.section == Section::Input || earlier.len() == 1 => latest(&earlier),
            _ => Vec::new(),
        }
    }
}
