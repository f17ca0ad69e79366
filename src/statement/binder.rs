//! Binds the names in a formula to values, and its subscripts to indices or elements.

use itertools::Itertools;

use super::formula::{Formula, Term};
use super::model::{Id, Model, is_index, tag_of};
use super::names::stem;
use super::spelling::{slot, spelled};

/// Each value that was met, with the indices that it was written with: a letter and an offset.
pub type Met = Vec<(Id, Vec<(String, i128)>)>;

/// One reading of a formula's names.
pub struct Binder<'a> {
    pub model: &'a mut Model,
    pub sentence: usize,
    /// Where a name stands for several values, the one on this line, or with this value's tag.
    pub near: Option<Id>,
    /// The formula has been read before, for another line.
    pub is_again: bool,
    /// Some name in it has subscripts.
    has_indices: bool,
    pub met: Met,
    /// The values of the names that stood for several.
    several: Vec<Id>,
}

impl Model {
    /// The rules that a formula states, for the indices that `quantifiers` give.
    pub fn rules_of(
        &mut self,
        formula: &Formula,
        quantifiers: &[&Formula],
        sentence: usize,
    ) -> Option<Vec<String>> {
        let mut binder = self.binder(sentence);
        binder.has_indices = formula.leaves().any(Term::has_subscripts);
        let mut rules = binder.rules(formula, quantifiers)?;
        for id in std::mem::take(&mut binder.several).into_iter().unique() {
            (binder.near, binder.is_again) = (Some(id), true);
            rules.extend(binder.rules(formula, quantifiers)?);
        }
        Some(rules)
    }

    fn binder(&mut self, sentence: usize) -> Binder<'_> {
        Binder {
            model: self,
            sentence,
            near: None,
            is_again: false,
            has_indices: false,
            met: Vec::new(),
            several: Vec::new(),
        }
    }

    /// A term of a phrase, as a spec writes it.
    pub fn bound(&mut self, term: &Term, sentence: usize) -> Option<Term> {
        self.binder(sentence).term(term)
    }

    /// Whether `index` is the last one of a value, in one of the arrays and repeats round it.
    fn ends_at(&self, value: &Term, index: &Term) -> bool {
        let Term::Value(id) = *value else { return false };
        let is_last = |(level, count): (usize, Option<Term>)| {
            let last = count.map(|count| count.plus(self.values[id].first(level) - 1));
            last.as_ref().and_then(spelled) == spelled(index)
        };
        self.place(id).counts.into_iter().enumerate().any(is_last)
    }
}

/// The name that a term such as `a_1` or `|S_1|` is one of.
pub fn each_of(term: &Term) -> Option<Term> {
    term.mapped(&mut |leaf| {
        if let Term::Name(stem, _) = leaf {
            Some(Term::Name(stem.clone(), vec![Term::name("i")]))
        } else {
            None
        }
    })
}

impl Binder<'_> {
    fn value(&mut self, stem: &str, subscripts: &[Term]) -> Option<Id> {
        let mut all = self.model.candidates(stem, subscripts, self.sentence);
        // Until a line brings a value called `i`, the `i` of `a_i < i` is an index.
        let is_index = self.has_indices && is_index(stem);
        all.retain(|&id| !is_index || self.model.values[id].sentence <= self.sentence);
        if all.len() > 1 {
            self.near = self.near.or(Some(all[0]));
            self.several.extend(all.iter().skip(1));
        }
        let model = &*self.model;
        let is_near = |id: &Id| self.near.is_some_and(|near| model.place(near).line.contains(id));
        let tag = self.near.and_then(|near| model.values[near].tag.as_ref());
        let is_twin = |id: &Id| tag.is_some() && model.values[*id].tag.as_ref() == tag;
        all.into_iter().min_by_key(|id| (!is_twin(id), !is_near(id)))
    }

    /// What a name that no value has may be: another case of one, a product, or the name of a value that has none.
    fn unknown(&mut self, stem: &str, subscripts: &[Term]) -> Option<Term> {
        let model = &mut *self.model;
        if let Some(alias) =
            model.aliases.iter().find(|alias| alias.0 == stem && subscripts.is_empty())
        {
            return Some(alias.1.clone());
        }
        let is_known = |name: &str| model.values.iter().any(|value| value.stem == name);
        let letters = stem.chars().map(String::from).collect_vec();
        let cased =
            [stem.to_lowercase(), stem.to_uppercase()].into_iter().find(|name| is_known(name));
        if let Some(name) = cased.filter(|name| {
            !model.candidates(name, subscripts, self.sentence).is_empty() && name != stem
        }) {
            let id = model.candidates(&name, subscripts, self.sentence)[0];
            if (model.depth(id) > 0) != subscripts.is_empty() {
                return self.term(&Term::Name(name, subscripts.into()));
            }
        }
        if letters.len() > 1 && letters.iter().all(|letter| is_known(letter)) {
            let factor = |(at, letter): (usize, &String)| {
                Term::Name(
                    letter.clone(),
                    if at + 1 == letters.len() { subscripts.into() } else { Vec::new() },
                )
            };
            return self.term(&Term::Row(letters.iter().enumerate().map(factor).collect()));
        }
        let ids = model.ids();
        let fits = |id: &Id| {
            model.values[*id].stem.is_empty()
                && (model.depth(*id) > 0 || subscripts.is_empty())
                && !model.values[*id].is_text()
        };
        if let Some(id) = ids
            .iter()
            .copied()
            .find(fits)
            .filter(|_| !is_known(stem) && tag_of(subscripts).is_empty())
        {
            (model.values[id].stem, model.values[id].is_indexed) =
                (stem.into(), !subscripts.is_empty());
            return self.term(&Term::Name(stem.into(), subscripts.into()));
        }
        let texts = ids.into_iter().filter(|&id| {
            model.values[id].is_text() && model.values[id].length.is_none() && model.depth(id) == 0
        });
        let text = texts
            .exactly_one()
            .ok()
            .filter(|_| stem.eq_ignore_ascii_case("n") && subscripts.is_empty())?;
        model.doubts.push(format!("{stem} is taken for the length of {}", slot(text)));
        model.aliases.push((stem.into(), Term::of("len", text)));
        model.aliases.last().map(|alias| alias.1.clone())
    }

    /// A subscript as a letter and an offset, if it is an index.
    fn indices(&self, subscript: &Term) -> Option<Vec<(String, i128)>> {
        match subscript {
            Term::Name(name, _) if is_index(name) || self.model.is_free_letter(subscript) => {
                Some(name.chars().map(|letter| (letter.into(), 0)).collect())
            }
            Term::Binary(sign @ ('+' | '-'), base, offset) => {
                let [(letter, 0)] = &self.indices(base)?[..] else { return None };
                Some(vec![(
                    letter.clone(),
                    if *sign == '+' { offset.constant()? } else { -offset.constant()? },
                )])
            }
            Term::Row(parts) => parts
                .iter()
                .map(|part| self.indices(part))
                .collect::<Option<Vec<_>>>()
                .map(|all| all.concat()),
            _ => None,
        }
    }

    fn name(&mut self, name: &Term) -> Option<Term> {
        let Term::Name(stem, subscripts) = name else {
            return Some(name.clone()).filter(|name| *name != Term::Dots);
        };
        let Some(id) = self.value(stem, subscripts) else {
            return if self.model.is_index(name) || self.has_indices && is_index(stem) {
                Some(name.clone())
            } else {
                self.unknown(stem, subscripts)
            };
        };
        let (value, position) = (Term::Value(id), Term::of("index", id));
        let is_tag = |subscript: &&Term| {
            self.model.values[id].tag.is_some() && self.indices(subscript).is_none()
        };
        let subscripts = subscripts.iter().filter(|subscript| !is_tag(subscript)).collect_vec();
        if let Some(indices) =
            subscripts.iter().map(|subscript| self.indices(subscript)).collect::<Option<Vec<_>>>()
        {
            let indices = indices.concat();
            self.met.push((id, indices.clone()));
            return match &indices[..] {
                [(_, offset)] if *offset != 0 => {
                    Some(Term::Call("[".into(), vec![value, position.plus(*offset)]))
                }
                [(one, 0), (other, 0)] if one == other => {
                    Some(Term::Call("diagonal".into(), vec![value]))
                }
                _ => indices.iter().all(|index| index.1 == 0).then_some(value),
            };
        }
        if let [only] = subscripts[..]
            && only.constant() == Some(0)
            && self.model.values[id].firsts.is_empty()
        {
            self.model.values[id].firsts.push(0);
        }
        let mut element = vec![value];
        for (subscript, level) in subscripts.iter().zip((0..subscripts.len()).rev()) {
            let met = self.met.len();
            element.push(self.term(subscript)?.plus(1 - self.model.values[id].first(level)));
            self.met.truncate(met);
        }
        Some(Term::Call("[".into(), element))
    }

    pub fn term(&mut self, term: &Term) -> Option<Term> {
        match term {
            Term::Binary('+', ..) if term.leaves().contains(&&Term::Dots) => {
                let first = std::iter::successors(Some(term), |sum| {
                    if let Term::Binary('+', left, _) = sum { Some(&**left) } else { None }
                });
                let Term::Name(_, subscripts) = term.leaves().pop()? else { return None };
                let parts = vec![each_of(first.last()?)?, subscripts.last()?.clone()];
                self.term(&Term::Call("sum".into(), parts))
            }
            Term::Call(name, parts) if name == "sum" => {
                let (met, inner) = (self.met.len(), self.term(&parts[0])?);
                if let Some(upper) = parts.get(1) {
                    let upper = self.term(upper)?;
                    inner
                        .leaves()
                        .into_iter()
                        .any(|leaf| self.model.ends_at(leaf, &upper))
                        .then_some(())?;
                }
                self.met.truncate(met);
                Some(Term::Call("sum".into(), vec![inner]))
            }
            Term::Call(name, parts) => {
                let parts = self.list(parts)?;
                let is_text =
                    matches!(parts[..], [Term::Value(id)] if self.model.values[id].is_text());
                Some(Term::Call(
                    if name == "|" && is_text { "len".into() } else { name.clone() },
                    parts,
                ))
            }
            Term::Binary(sign, left, right) => {
                Some(self.term(left)?.with(*sign, self.term(right)?))
            }
            Term::Negated(inner) => Some(Term::Negated(self.term(inner)?.into())),
            Term::List(sign, parts) => Some(Term::List(*sign, self.list(parts)?)),
            Term::Row(parts) => {
                parts.iter().map(|part| self.term(part)).collect::<Option<_>>().map(Term::Row)
            }
            _ => term.mapped(&mut |leaf| self.name(leaf)),
        }
    }

    /// In which `a_1, …, a_n` is each value of `a`.
    pub fn list(&mut self, terms: &[Term]) -> Option<Vec<Term>> {
        if !terms.contains(&Term::Dots) {
            return terms.iter().map(|term| self.term(term)).collect();
        }
        let is_run =
            |term: &Term| terms.iter().filter(|other| stem(other) == stem(term)).count() > 1;
        let own = terms.iter().filter(|term| **term != Term::Dots).unique_by(|term| stem(term));
        own.map(|term| self.term(&if is_run(term) { each_of(term)? } else { term.clone() }))
            .collect()
    }
}
