//! The sets that a statement gives in words: alphabets, and the values that something may be.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::formula::Term;
use super::model::{Id, Model, Type};
use super::phrases;
use super::spelling::{slot, spelled};
use super::tokens::Token;

/// Single characters, or longer words.
#[derive(Default)]
pub struct Set(pub BTreeSet<String>);

impl Set {
    /// From characters and ranges, as in `a-z.`.
    pub fn of(letters: &str) -> Self {
        let (mut set, mut rest) = (Self::default(), letters.as_bytes());
        loop {
            rest = match rest {
                [] => return set,
                [first, b'-', last, rest @ ..] => {
                    (set.0.extend((*first..=*last).map(|one| char::from(one).into())), rest).1
                }
                [one, rest @ ..] => (set.0.insert(char::from(*one).into()), rest).1,
            };
        }
    }

    pub fn of_term(term: &Term) -> Option<Self> {
        let mut set = Self::default();
        set.add_term(term).map(|()| set)
    }

    fn add_term(&mut self, term: &Term) -> Option<()> {
        let single = |term: &Term| match term {
            Term::Number(text) | Term::Text(text) => Some(text.clone()),
            Term::Name(text, subscripts) if subscripts.is_empty() && text.len() == 1 => {
                Some(text.clone())
            }
            Term::Negated(inner) => Some(format!("-{}", inner.constant()?)),
            _ => None,
        };
        match term {
            Term::Binary('-', first, last) => {
                self.0.extend(range(&single(first)?, &single(last)?)?.0)
            }
            Term::List(_, parts) => parts.iter().try_for_each(|part| self.add_term(part))?,
            _ => drop(self.0.insert(single(term)?)),
        }
        Some(())
    }

    /// Makes it the alphabet of a text, or unless `is_alphabet`, the values that `id` may be.
    pub fn give_to(
        &self,
        model: &mut Model,
        id: Id,
        is_alphabet: bool,
        sentence: usize,
    ) -> Option<()> {
        let (value, all) = (&mut model.values[id], &self.0);
        let are_single = all.iter().all(|one| one.len() == 1);
        let are_numbers = all.iter().all(|one| one.parse::<i128>().is_ok());
        if !value.is_text() && !is_alphabet && (are_numbers || value.kind != Type::Unknown) {
            let numbers = all
                .iter()
                .map(|one| one.parse().ok())
                .collect::<Option<BTreeSet<i128>>>()
                .filter(|all| all.len() > 1)?;
            let list = spelled(&Term::List('⟨', numbers.into_iter().map(Term::number).collect()))?;
            model.add_rule(format!("{} in {list}", slot(id)), sentence, false);
            return Some(());
        }
        if are_single {
            let seen = value.seen.words.iter().flat_map(|word| word.chars());
            let mut letters = Self::default();
            // A later sentence may only narrow what an earlier one gave.
            if value.lettered_by.is_some_and(|earlier| earlier != sentence) {
                (all.len() > 1 && all.iter().all(|one| value.letters.contains(one)))
                    .then_some(())?;
                value.letters.clear();
            }
            value.lettered_by = Some(sentence);
            letters.0.extend(value.letters.chars().map(String::from).chain(all.iter().cloned()));
            // A phrase that the samples refute was about something else.
            seen.map(String::from).all(|letter| letters.0.contains(&letter)).then_some(())?;
            value.letters = letters.0.iter().join("");
            let is_single = !is_alphabet && value.is_seen_as_letter();
            value.length = value.length.take().or(is_single.then(|| Term::number(1)));
        } else {
            value.seen.words.is_subset(all).then_some(())?;
            value.choices = all.iter().cloned().collect();
        }
        value.kind = Type::Text;
        Some(())
    }
}

fn range(first: &str, last: &str) -> Option<Set> {
    let is_apt = first.len() == 1
        && last.len() == 1
        && first < last
        && first.chars().chain(last.chars()).all(|c| c.is_ascii_alphanumeric());
    is_apt.then(|| Set::of(&format!("{first}-{last}")))
}

/// The set that these tokens list.
pub fn read(tokens: &[Token]) -> Option<Set> {
    let mut set = Set::default();
    for found in phrases::all("letters", tokens) {
        let own = |name: &str| {
            let (mut own, at) = (Set::default(), found.get(name)?.start);
            if let Token::Quoted(text) = &tokens[at]
                && let [first, last] = text.split(['-', '–']).collect_vec()[..]
                && let Some(range) = range(first, last)
            {
                return Some(range);
            }
            match &tokens[at] {
                Token::Quoted(text) | Token::Word(text) => {
                    own.0 = [text
                        .strip_prefix('\\')
                        .filter(|rest| !rest.is_empty())
                        .unwrap_or(text)
                        .into()]
                    .into()
                }
                token => {
                    let terms = token.listed();
                    terms
                        .iter()
                        .filter(|term| ***term != Term::Dots)
                        .try_for_each(|term| own.add_term(term))?;
                    if terms.contains(&&Term::Dots) {
                        own = range(own.0.first()?, own.0.last()?)?;
                    }
                }
            }
            Some(own)
        };
        set.0.extend(match found.meaning {
            "range" => range(own("first")?.0.first()?, own("last")?.0.first()?)?.0,
            "itself" => own("it")?.0,
            "nothing" => continue,
            letters => Set::of(letters.trim_matches('"')).0,
        });
    }
    let is_printable =
        |word: &String| !word.is_empty() && word.bytes().all(|byte| (b' '..=b'~').contains(&byte));
    (!set.0.is_empty() && set.0.iter().all(is_printable)).then_some(set)
}

/// Characters as a spec writes a set of them, with ranges where it can. `marks` get a backslash.
pub fn written(letters: &str, marks: &str) -> String {
    let is_next =
        |a: &u8, b: &u8| a + 1 == *b && a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric();
    let one = |&byte: &u8| {
        format!("{}{}", if marks.contains(char::from(byte)) { "\\" } else { "" }, char::from(byte))
    };
    let run = |run: &[u8]| {
        if run.len() > 3 {
            format!("{}-{}", one(&run[0]), one(&run[run.len() - 1]))
        } else {
            run.iter().map(one).join("")
        }
    };
    letters.bytes().sorted().dedup().collect_vec().chunk_by(is_next).map(run).join("")
}
