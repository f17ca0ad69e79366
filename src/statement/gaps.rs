//! Fills in what a spec needs and the Input section does not give, from the legend and the samples.
//! Whatever is a guess is stated as a doubt or as a promise.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use itertools::Itertools;

use super::formula::{Formula, Term};
use super::letters::{self, Set};
use super::model::{GUESSED, Id, Model, Rule, Type};
use super::page::{Page, RULES, STORY, Section};
use super::phrases;
use super::spelling::slot;
use super::tokens::Token;

/// The most tests in an input that does not say how many it may have.
const USUAL_TESTS: usize = 20;

impl Page {
    /// The single characters that a section quotes.
    fn quoted_letters(&self, sections: RangeInclusive<Section>) -> BTreeSet<String> {
        let compared =
            |term: &Term| if let Term::Text(text) = term { Some(text.clone()) } else { None };
        let texts = |token: &Token| match token {
            Token::Quoted(text) => vec![text.clone()],
            _ => {
                token.formula().into_iter().flat_map(Formula::terms).filter_map(compared).collect()
            }
        };
        let all = self.prose(sections).flat_map(|one| one.1).flat_map(texts);
        all.filter(|text| text.len() == 1 && text != " ").collect()
    }
}

impl Model {
    /// A value of digits that a formula bounds is a number, whatever else is said of it.
    pub fn note_numbers<'a>(&mut self, formulas: impl Iterator<Item = &'a Formula>) {
        let bounded = formulas
            .filter(|formula| formula.relations.iter().any(|one| one.starts_with('<')))
            .flat_map(Formula::terms)
            .collect_vec();
        for value in self.values.iter_mut().filter(|value| value.kind == Type::Unknown) {
            let has_length = bounded.iter().any(|term| matches!(term, Term::Call(_, inner) if matches!(&inner[..], [Term::Name(stem, _)] if *stem == value.stem && stem.eq_ignore_ascii_case("s"))));
            if has_length && !value.seen.words.iter().any(|word| word.starts_with('-')) {
                value.kind = Type::Text;
            } else if bounded
                .iter()
                .any(|term| matches!(term, Term::Name(stem, _) if *stem == value.stem))
            {
                value.kind = Type::Integer;
            }
        }
    }

    /// A count with no lower bound may be 0 in a spec, which statements seldom mean.
    pub fn fill_floors(&mut self) {
        for id in self
            .ids_where(|id| self.is_count(id) && self.values[id].seen_numbers().all(|one| one > 0))
        {
            let has_floor = |rule: &Rule| {
                rule.text.rsplit_once(&slot(id)).is_some_and(|(before, after)| {
                    before.contains('<') && !before.contains('(') && !rule.text.starts_with('‹')
                        || after.starts_with(" >")
                        || after.starts_with(" ==")
                        || after.starts_with(" in")
                })
            };
            let is_tied = |rule: &Rule| {
                rule.text.contains(&format!("<= {}", slot(id))) && rule.text.starts_with('‹')
            };
            if !self.rules.iter().any(|rule| has_floor(rule) || is_tied(rule))
                && (self.tests == Some(id)
                    || self.rules.iter().any(|rule| rule.text.starts_with(&slot(id))))
            {
                let rule = self.assumed_floor(id, 1);
                self.add_rule(rule, GUESSED, false);
            }
        }
    }

    /// The rule for a lower bound that the statement lacks, which is noted as a doubt.
    fn assumed_floor(&mut self, id: Id, floor: i128) -> String {
        let name = slot(id);
        self.doubts.push(format!(
            "{name} has no lower bound in the statement, and is taken to be at least {floor}"
        ));
        format!("{floor} <= {name}")
    }

    /// Gives a value the bounds of another with the same name, as queries take those of edges.
    fn copy_bounds(&mut self, id: Id) -> bool {
        let is_bound = |rule: &&Rule| rule.text.contains('<') && !rule.text.contains(['(', '[']);
        let (count, line) = (self.rules.len(), self.place(id).line);
        let stem = self.values[id].stem.clone();
        for twin in
            self.ids_where(|twin| twin != id && self.values[twin].stem == stem && !stem.is_empty())
        {
            for rule in self
                .rules
                .iter()
                .filter(is_bound)
                .filter(|rule| rule.text.contains(&slot(twin)))
                .cloned()
                .collect_vec()
            {
                let like = |from: Id| {
                    Some((
                        from,
                        *line.iter().find(|&&to| self.values[to].stem == self.values[from].stem)?,
                    ))
                };
                let text = self
                    .place(twin)
                    .line
                    .into_iter()
                    .filter_map(like)
                    .fold(rule.text, |text, (from, to)| text.replace(&slot(from), &slot(to)));
                self.add_rule(text, rule.sentence, false);
            }
        }
        self.rules.len() > count
    }

    pub fn fill_types(&mut self, page: &Page) {
        for id in self.ids() {
            let value = &self.values[id];
            if value.kind == Type::Real && !value.has_decimals {
                let decimals = value
                    .seen
                    .words
                    .iter()
                    .filter_map(|word| Some(word.split_once('.')?.1.len()))
                    .max()
                    .unwrap_or(0)
                    .clamp(2, 18);
                self.add_rule(
                    format!("decimals({}) <= {decimals}", slot(id)),
                    value.sentence,
                    false,
                );
                self.guesses.push(format!(
                    "The statement does not say how many decimals {} has.",
                    slot(id)
                ));
            } else if value.is_text() && value.choices.is_empty() && !self.has_pattern(id) {
                self.fill_length(id);
                self.fill_letters(id, page);
            }
        }
    }

    /// Two names in a row stand for things that other rows name too, by rules that only the story implies.
    pub fn admit_names(&mut self) {
        let names = self.ids_where(|id| {
            let value = &self.values[id];
            value.is_text() && self.depth(id) > 0 && self.is_described_as(id, "@name")
        });
        if let [one, other] = names[..]
            && self.place(one).line.contains(&other)
        {
            let (one, other) = (slot(one), slot(other));
            self.guesses
                .push(format!("The names {one} and {other} may have to recur in other rows."));
        }
    }

    fn fill_length(&mut self, id: Id) {
        let is_bounded = self.has_rule_with(&format!("len({})", slot(id)));
        let rows = self.place(id).counts.first().cloned().flatten();
        let value = &self.values[id];
        let sizes = value
            .seen
            .lengths
            .iter()
            .flatten()
            .filter(|&&size| self.depth(size) == 0 && Some(size) != self.tests);
        // A grid that is square in the samples need not be.
        let size = sizes.copied().max_by_key(|&size| Some(Term::Value(size)) != rows);
        if value.length.is_none() && !is_bounded && !value.has_spaces {
            let is_single = value.is_seen_as_letter();
            let Some(length) = size.map(Term::Value).or(is_single.then(|| Term::number(1))) else {
                return;
            };
            self.doubts.extend(size.map(|size| {
                format!(
                    "{} is taken to have {} characters, as in the samples",
                    slot(id),
                    slot(size)
                )
            }));
            self.values[id].length = Some(length);
        }
    }

    fn fill_letters(&mut self, id: Id, page: &Page) {
        let value = &self.values[id];
        let seen: BTreeSet<_> =
            value.seen.words.iter().flat_map(|word| word.chars()).map(String::from).collect();
        if !value.letters.is_empty() {
            return;
        }
        let quoted = page.quoted_letters(RULES);
        let told = page.prose(STORY).flat_map(|(_, tokens)| {
            phrases::all("legend letters", tokens).into_iter().filter_map(|found| {
                match found.get("set") {
                    Some(range) => letters::read(&tokens[range]),
                    None => Some(Set::of(found.meaning)),
                }
            })
        });
        let offers = [quoted.clone()]
            .into_iter()
            .chain(told.map(|set| set.0))
            .chain([&quoted | &page.quoted_letters(STORY)]);
        let is_binary = seen.iter().eq(["0", "1"]) && page.says("@bits");
        let offers = offers.chain(is_binary.then(|| seen.clone()));
        let mut offers = offers.filter(|set| {
            set.len() > 1 && seen.is_subset(set) && set.iter().all(|one| one.len() == 1)
        });
        let offer = offers.next().filter(|set| set.len() >= 10 || set.len() <= seen.len() + 2);
        let classes = ["a-z", "A-Z", "0-9"]
            .map(|class| Set::of(class).0)
            .into_iter()
            .filter(|class| !class.is_disjoint(&seen));
        let guess = classes
            .flatten()
            .chain(seen.iter().filter(|one| one.is_ascii()).cloned())
            .sorted()
            .dedup()
            .join("");
        let letters = match &offer {
            Some(set) => set.iter().join(""),
            None if guess.is_empty() => String::from_iter('a'..='z'),
            None => guess,
        };
        match offer {
            Some(_) => self.doubts.push(format!("{} is taken to hold the characters {}, which the statement mentions", slot(id), letters::written(&letters, ""))),
            None => self.guesses.push(format!("The statement does not plainly say which characters {} holds; these are like those of the samples.", slot(id))),
        }
        self.values[id].letters = letters;
    }

    /// A permutation starts at 0 if it does so in the samples.
    pub fn fill_permutations(&mut self) {
        for id in self.ids_where(|id| self.values[id].seen_numbers().min() == Some(0)) {
            let text = format!("permutation({})", slot(id));
            if let Some(fact) = self.rules.iter().find(|rule| rule.text == text) {
                self.add_rule(format!("0 <= {}", slot(id)), fact.sentence, false);
            }
        }
    }

    /// The size whose things a value is said to be the number of, as in "the numbers of the cities".
    fn size_numbered_by(&self, id: Id) -> Option<Id> {
        let is_place = |word: &&String| {
            phrases::is_at("@vertex", &[Token::Word((*word).clone())], 0)
                && *word != "one"
                && *word != "point"
        };
        let places = self.values[id].words.iter().filter(is_place).collect_vec();
        let is_named =
            self.values[id].words.iter().any(|word| ["indice", "index", "id"].contains(&&**word))
                || self.states(&["distinct"], id)
                || self.edges().is_some();
        let size = self.first_size()?;
        (is_named
            && self.depth(id) > 0
            && self.values[size].words.iter().any(|word| places.contains(&word)))
        .then_some(size)
    }

    /// Gives a bound to a value that lacks one. Returns whether it could.
    pub fn fill_bound(
        &mut self,
        id: Id,
        (lacks_low, lacks_high): (bool, bool),
        page: &Page,
    ) -> bool {
        if self.copy_bounds(id) || self.bound_from_story(id, page) {
            return true;
        }
        let (value, name) = (self.values[id].clone(), slot(id));
        let least = value.seen_numbers().min();
        let mentioned = page.prose(RULES).flat_map(|one| one.1).filter_map(Token::formula);
        let equal = |formula: &Formula| match (&formula.lists[..], &formula.relations[..]) {
            ([left, right], ["=="]) if matches!(&left[..], [Term::Name(stem, _)] if *stem == value.stem) => {
                right[0].constant()
            }
            _ => None,
        };
        let mut mentioned: BTreeSet<_> = mentioned.filter_map(equal).collect();
        let numbers = page.prose(RULES).flat_map(|one| one.1).filter_map(|token| match token {
            Token::Quoted(text) => text.parse().ok(),
            other => other.term()?.constant(),
        });
        if mentioned.is_empty()
            && value.seen.words.iter().eq(["0", "1"])
            && numbers.filter(|number| [0, 1].contains(number)).unique().count() == 2
            && lacks_high
        {
            self.doubts.push(format!("{name} is taken to be 0 or 1, as in the samples"));
            mentioned = [0, 1].into();
        }
        let is_permutation = self.depth(id) == 1 && page.says("@permutation");
        let rule = if lacks_high
            && mentioned.len() > 1
            && value.seen_numbers().all(|one| mentioned.contains(&one))
        {
            format!("{name} in [{}]", mentioned.iter().join(", "))
        } else if lacks_high && let Some(size) = self.size_numbered_by(id) {
            self.doubts.push(format!("{name} is taken to be from 1 to {}", slot(size)));
            format!("1 <= {name} <= {}", slot(size))
        } else if lacks_high && lacks_low && is_permutation {
            self.doubts
                .push(format!("{name} is taken for the permutation that the statement speaks of"));
            format!("permutation({name})")
        } else if lacks_high {
            return false;
        } else {
            let floor = least.unwrap_or(1).min(1);
            if floor < 0 {
                return false;
            }
            self.assumed_floor(id, floor)
        };
        let count = self.rules.len();
        self.add_rule(rule, value.sentence, false);
        self.rules.len() > count
    }

    /// Bounds the rows of a repeat that runs to the end.
    pub fn fill_tests(&mut self, page: &Page) {
        let first =
            self.ids().first().copied().filter(|&id| self.place(id).counts.last() == Some(&None));
        let Some(id) = first else { return };
        let stated = page.prose(RULES).flat_map(|(_, tokens)| {
            phrases::all("most tests", tokens).into_iter().filter_map(|found| {
                super::contents::count_at(tokens, found.get("n")?.start)?.constant()
            })
        });
        let most = stated.max().unwrap_or_else(|| {
            self.doubts.push(format!("the number of tests has no bound in the statement, and is taken to be at most {USUAL_TESTS}"));
            USUAL_TESTS as i128
        });
        self.add_rule(
            format!("1 <= count({}) <= {most}", slot(id)),
            self.values[id].sentence,
            false,
        );
    }
}
