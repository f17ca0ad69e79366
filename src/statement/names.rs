//! Finds the values that the names in a formula stand for.

use itertools::Itertools;

use super::formula::{Formula, Term};
use super::model::{Id, Model, Value, is_index, tag_of};

/// The letters that are indices where no value has them for a name.
const INDICES: &str = "ijkle";

impl Model {
    /// The latest value that is written exactly so, or failing that in another case.
    pub fn latest(&self, stem: &str, subscripts: &[Term]) -> Option<Id> {
        let tag = tag_of(subscripts);
        let exact =
            |value: &Value| value.stem == stem && value.tag.clone().unwrap_or_default() == tag;
        let near =
            |value: &Value| value.stem == stem && value.tag.is_none() && !subscripts.is_empty();
        let cased = |value: &Value| {
            value.stem.eq_ignore_ascii_case(stem) && !value.is_indexed && value.tag.is_none()
        };
        self.values
            .iter()
            .rposition(exact)
            .or_else(|| self.values.iter().rposition(near))
            .or_else(|| self.values.iter().rposition(cased))
    }

    /// A count with its names found among the values so far.
    pub fn count(&self, term: &Term) -> Option<Term> {
        term.mapped(&mut |leaf| match leaf {
            Term::Name(stem, subscripts) => {
                let mut aliases =
                    self.aliases.iter().filter(|alias| !matches!(alias.1, Term::Call(..)));
                let alias = aliases.find(|alias| alias.0 == *stem).map(|alias| alias.1.clone());
                alias.or_else(|| self.latest(stem, subscripts).map(Term::Value)).or_else(|| {
                    let factors = stem
                        .chars()
                        .map(|letter| self.latest(&letter.to_string(), &[]).map(Term::Value));
                    factors.collect::<Option<Vec<_>>>().filter(|all| all.len() == 2).map(Term::Row)
                })
            }
            Term::Value(_) => Some(leaf.clone()),
            _ => None,
        })
    }

    /// Notes what a formula such as `m = n * k` defines, if it does.
    pub fn define(&mut self, formula: &Formula) {
        if let ([left, right], ["=="]) = (&formula.lists[..], &formula.relations[..])
            && let ([name @ Term::Name(stem, none)], [term]) = (&left[..], &right[..])
            && none.is_empty()
            && !is_index(stem)
            && self.count(name).is_none()
            && !term.is_constant()
        {
            self.aliases.extend(self.count(term).map(|term| (stem.clone(), term)));
        }
    }

    /// Gives a name that counts something to the single value that has none.
    pub fn name_count(&mut self, count: &Term) {
        let unnamed = self.ids().into_iter().rfind(|&id| {
            self.values[id].stem.is_empty() && !self.values[id].is_text() && self.depth(id) == 0
        });
        if let ([Term::Name(stem, _)], Some(id)) =
            (&count.leaves()[..], unnamed.filter(|_| self.count(count).is_none()))
        {
            self.values[id].stem.clone_from(stem);
        }
    }

    /// The values that a name may stand for in a sentence.
    pub fn candidates(&self, stem: &str, subscripts: &[Term], sentence: usize) -> Vec<Id> {
        let (ids, tag) = (self.ids(), tag_of(subscripts));
        let having = |holds: &dyn Fn(Id) -> bool| {
            Some(ids.iter().copied().filter(|&id| holds(id)).collect_vec())
                .filter(|all| !all.is_empty())
        };
        let is_own = |id: Id| self.values[id].stem == stem;
        let is_plain = |id: Id| is_own(id) && self.values[id].tag.is_none();
        let found = having(&|id| is_own(id) && self.values[id].tag.as_deref() == Some(&tag))
            .or_else(|| having(&|id| is_plain(id) && self.focus.contains(&id)))
            .or_else(|| having(&|id| is_plain(id) && self.values[id].sentence == sentence))
            .or_else(|| {
                having(&|id| is_plain(id) && self.values[id].is_indexed != subscripts.is_empty())
            })
            .or_else(|| having(&is_plain))
            .or_else(|| having(&|id| is_own(id) && tag.is_empty()))
            .or_else(|| {
                having(&|id| {
                    subscripts.is_empty()
                        && self.values[id].stem.clone()
                            + self.values[id].tag.as_deref().unwrap_or("")
                            == stem
                })
            });
        found.unwrap_or_default()
    }

    pub fn is_index(&self, term: &Term) -> bool {
        matches!(term, Term::Name(name, subscripts) if subscripts.is_empty()
            && (is_index(name) || name.chars().all(|c| INDICES.contains(c))) && self.values.iter().all(|value| value.stem != *name))
    }

    /// Whether it is a small letter that names no value, and so as a subscript is an index.
    pub fn is_free_letter(&self, term: &Term) -> bool {
        matches!(term, Term::Name(name, none) if none.is_empty() && name.len() == 1 && name.to_lowercase() == *name
        && self.values.iter().all(|value| value.stem != *name && value.tag.as_ref() != Some(name)))
    }

    /// Whether a formula only says which indices another is for, as in `1 <= i <= n`.
    pub fn is_quantifier(&self, formula: &Formula) -> bool {
        let leaves = || formula.leaves();
        leaves().any(|leaf| self.is_index(leaf))
            && !formula.terms().any(|term| matches!(term, Term::Call(name, _) if name != "|"))
            && formula
                .lists
                .iter()
                .filter(|list| {
                    !list.iter().any(|term| term.leaves().iter().any(|leaf| self.is_index(leaf)))
                })
                .enumerate()
                .all(|(at, list)| {
                    at > 0 || formula.lists[0] != *list || list.iter().all(Term::is_constant)
                })
            && leaves().all(|leaf| {
                !leaf.has_subscripts()
                    || formula
                        .lists
                        .last()
                        .is_some_and(|last| last.iter().any(|term| term.leaves().contains(&leaf)))
            })
            && !matches!(formula.lists.last().map(|last| &last[..]), Some([last]) if self.is_index(last) && leaves().any(Term::has_subscripts))
    }

    /// Whether a formula only says which kinds of query there are.
    pub fn lists_kinds(&self, formula: &Formula) -> bool {
        let own = self.selector.map(|id| &*self.values[id].stem);
        let terms = formula.terms().flat_map(|term| [vec![term], term.parts()].concat());
        let numbers = terms.filter_map(Term::constant).minmax().into_option();
        let is_kind = |lead: i128| {
            self.layout.iter().any(|item| item.kind_led_by(&lead.to_string()).is_some())
        };
        formula.terms().all(|term| term.is_constant() || own.is_some() && stem(term) == own)
            && numbers.is_some_and(|(low, high)| (low..=high).all(is_kind))
    }
}

pub fn stem(term: &Term) -> Option<&str> {
    match term {
        Term::Name(stem, _) => Some(stem),
        Term::Call(_, parts) | Term::List('(', parts) => stem(parts.first()?),
        _ => None,
    }
}
