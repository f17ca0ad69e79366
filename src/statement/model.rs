//! What has been read of an input so far: its layout, its values and its rules.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::formula::Term;
use super::spelling::slot;

pub type Id = usize;

/// The sentence of a rule that no sentence states, and that is dropped if a sample breaks it.
pub const GUESSED: usize = usize::MAX;
const MAX_VALUES: usize = 200;
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Type {
    #[default]
    Unknown,
    Integer,
    Real,
    Text,
}

#[derive(Clone, Default)]
pub struct Value {
    /// The statement's name for it, which is empty if it has none, and any subscript that is part of that.
    pub stem: String,
    pub tag: Option<String>,
    /// The statement writes it with an index.
    pub is_indexed: bool,
    /// Its first index in each repeat or array round it, from the inside out. The usual one is 1.
    pub firsts: Vec<i128>,
    /// The sentence that brought it, and the words that describe it there.
    pub sentence: usize,
    pub words: Vec<String>,
    pub kind: Type,
    /// For a text: its characters as a spec writes a set, or the words that it may be.
    pub letters: String,
    pub lettered_by: Option<usize>,
    pub choices: Vec<String>,
    pub length: Option<Term>,
    pub has_spaces: bool,
    /// A rule gives its decimals.
    pub has_decimals: bool,
    /// The value that its upper bound names.
    pub ceiling: Option<Id>,
    pub seen: Seen,
}

/// What the samples hold for a value.
#[derive(Clone, Default)]
pub struct Seen {
    pub words: BTreeSet<String>,
    /// The single values that were always its length.
    pub lengths: Option<Vec<Id>>,
}

#[derive(Clone, PartialEq)]
pub enum Field {
    Literal(String),
    One(Id),
    /// So many of a value, or of a tuple.
    Many(Vec<Id>, Term),
}

#[derive(Clone)]
pub enum Item {
    /// One of these lines. With no fields, it is empty.
    Line(Vec<Vec<Field>>),
    /// With no count, it runs to the end or to the line of literals after it.
    Repeat(Option<Term>, Vec<Item>),
}

#[derive(Clone, PartialEq)]
pub struct Rule {
    /// With each value as its number between `‹` and `›`, since names are settled last.
    pub text: String,
    pub sentence: usize,
    /// The statement prints it as a formula, so it is no guess.
    pub is_literal: bool,
}

/// Where a value stands.
#[derive(Clone, Default)]
pub struct Place {
    /// The counts of the arrays and repeats round it, from the inside out.
    pub counts: Vec<Option<Term>>,
    pub is_array: bool,
    /// The values of its line, and whether that is one of several kinds.
    pub line: Vec<Id>,
    pub is_branch: bool,
}

#[derive(Clone, Default)]
pub struct Model {
    pub values: Vec<Value>,
    pub layout: Vec<Item>,
    /// The number of tests, if all the rest is repeated for each.
    pub tests: Option<Id>,
    /// The names that stand for no value of the input, such as a length, with what each means.
    pub aliases: Vec<(String, Term)>,
    /// The value that told the kinds of query apart, which their literals have replaced.
    pub selector: Option<Id>,
    /// The values of the kind of query that is being spoken of.
    pub focus: Vec<Id>,
    /// Some sentence speaks of the graph, so some rows are edges.
    pub has_claims: bool,
    /// The ends of the route that the edges are said to have, if it names them.
    pub route: Option<String>,
    pub rules: Vec<Rule>,
    /// Those that a sample broke, or that a spec cannot have.
    pub dropped: Vec<Rule>,
    /// The sentences that were not understood.
    pub promises: BTreeSet<usize>,
    /// What the spec says that the statement may not.
    pub guesses: Vec<String>,
    pub doubts: Vec<String>,
    /// How often the samples overruled the words.
    pub strain: usize,
}

impl Field {
    pub fn ids(&self) -> &[Id] {
        match self {
            Self::Literal(_) => &[],
            Self::One(id) => std::slice::from_ref(id),
            Self::Many(ids, _) => ids,
        }
    }
}

pub fn ids_of(fields: &[Field]) -> Vec<Id> {
    fields.iter().flat_map(Field::ids).copied().collect()
}

/// The literal that starts a line.
pub fn lead_of(fields: &[Field]) -> Option<&str> {
    if let [Field::Literal(word), ..] = fields { Some(word) } else { None }
}

impl Item {
    pub fn line(fields: Vec<Field>) -> Self {
        Self::Line(vec![fields])
    }

    pub fn ids(&self) -> Vec<Id> {
        match self {
            Self::Line(kinds) => kinds.iter().flatten().flat_map(Field::ids).copied().collect(),
            Self::Repeat(_, body) => body.iter().flat_map(Self::ids).collect(),
        }
    }

    /// The values of the kind of line that starts with this literal.
    pub fn kind_led_by(&self, lead: &str) -> Option<Vec<Id>> {
        match self {
            Self::Line(kinds) => {
                kinds.iter().find(|kind| lead_of(kind) == Some(lead)).map(|kind| ids_of(kind))
            }
            Self::Repeat(_, body) => body.iter().find_map(|item| item.kind_led_by(lead)),
        }
    }

    fn place(&self, id: Id) -> Option<Place> {
        match self {
            Self::Line(kinds) => kinds.iter().find_map(|fields| {
                let count = match fields.iter().find(|field| field.ids().contains(&id))? {
                    Field::Many(_, count) => Some(Some(count.clone())),
                    _ => None,
                };
                let line = ids_of(fields);
                Some(Place {
                    is_array: count.is_some(),
                    counts: Vec::from_iter(count),
                    line,
                    is_branch: kinds.len() > 1,
                })
            }),
            Self::Repeat(count, body) => {
                let mut place = body.iter().find_map(|item| item.place(id))?;
                place.counts.push(count.clone());
                Some(place)
            }
        }
    }
}

impl Value {
    /// The value that a statement writes as `name`. A subscript that is no index is part of its name.
    pub fn named(name: &Term, sentence: usize) -> Self {
        let Term::Name(stem, subscripts) = name else {
            return Self { sentence, ..Self::default() };
        };
        let tag = Some(tag_of(subscripts)).filter(|tag| !tag.is_empty());
        Self {
            stem: stem.clone(),
            is_indexed: tag.is_none() && !subscripts.is_empty(),
            tag,
            sentence,
            ..Self::default()
        }
    }

    pub fn is_text(&self) -> bool {
        self.kind == Type::Text
    }

    /// Whether the samples hold it, and only ever as one character.
    pub fn is_seen_as_letter(&self) -> bool {
        !self.seen.words.is_empty() && self.seen.words.iter().all(|word| word.len() == 1)
    }

    /// Its length, unless that is one character.
    pub fn long_length(&self) -> Option<&Term> {
        self.length.as_ref().filter(|length| length.constant() != Some(1))
    }

    pub fn first(&self, level: usize) -> i128 {
        self.firsts.get(level).copied().unwrap_or(1)
    }

    pub fn seen_numbers(&self) -> impl Iterator<Item = i128> {
        self.seen.words.iter().filter_map(|word| word.parse().ok())
    }
}

pub fn is_index(name: &str) -> bool {
    name.chars().all(|c| "ij".contains(c))
}

/// The subscripts that are part of a name, run together.
pub fn tag_of(subscripts: &[Term]) -> String {
    let text = |term: &Term| match term {
        Term::Number(digits) => digits.clone(),
        Term::Name(name, _) if !is_index(name) => name.clone(),
        _ => String::new(),
    };
    subscripts.iter().flat_map(Term::flat).map(text).join("")
}

impl Model {
    /// `None` past the limit, which no real input has.
    pub fn add(&mut self, value: Value) -> Option<Id> {
        (self.values.len() < MAX_VALUES)
            .then(|| self.values.push(value))
            .map(|()| self.values.len() - 1)
    }

    /// The values that the layout holds, in its order.
    pub fn ids(&self) -> Vec<Id> {
        self.layout.iter().flat_map(Item::ids).collect()
    }

    pub fn ids_where(&self, holds: impl Fn(Id) -> bool) -> Vec<Id> {
        self.ids().into_iter().filter(|&id| holds(id)).collect()
    }

    /// The first value of a test, which is most often its size.
    pub fn first_size(&self) -> Option<Id> {
        self.ids().into_iter().find(|&id| Some(id) != self.tests)
    }

    pub fn place(&self, id: Id) -> Place {
        self.layout.iter().find_map(|item| item.place(id)).unwrap_or_default()
    }

    /// How many arrays and repeats hold it within one test.
    pub fn depth(&self, id: Id) -> usize {
        let counts = self.place(id).counts;
        counts.len() - usize::from(counts.last().is_some_and(|outer| self.is_tests(outer.as_ref())))
    }

    /// Whether it says how many rows or values something has.
    pub fn is_count(&self, id: Id) -> bool {
        let counts = self.ids().into_iter().flat_map(|other| self.place(other).counts).flatten();
        counts.into_iter().any(|count| count.leaves().contains(&&Term::Value(id)))
    }

    /// Drops "positive" and the like, where a formula gives the lower bound.
    pub fn drop_repeated_bounds(&mut self) {
        let all = self.rules.clone();
        let is_implied = |rule: &Rule, name: &str| {
            all.iter().any(|other| {
                // "Positive" before `0 <= x` is a slip, and before `0 <= y <= x` it is a rule.
                let is_first =
                    || other.text.split('<').nth(1).is_some_and(|list| list.contains(name));
                let has_floor = other.text.starts_with(|c: char| c.is_ascii_digit())
                    && (rule.text.starts_with("0 <=")
                        || !other.text.starts_with("0 <=")
                        || is_first());
                other.is_literal
                    && has_floor
                    && other.text.split([' ', ',']).any(|word| word == name)
                    && !other.text.contains(['+', '>'])
            })
        };
        self.rules.retain(|rule| {
            rule.is_literal
                || !rule
                    .text
                    .strip_prefix("0 <")
                    .is_some_and(|rest| is_implied(rule, rest.trim_start_matches(['=', ' '])))
        });
    }

    pub fn has_rule_with(&self, text: &str) -> bool {
        self.rules.iter().any(|rule| rule.text.contains(text))
    }

    /// Whether a rule gives the whole form of a text.
    pub fn has_pattern(&self, id: Id) -> bool {
        self.has_rule_with(&format!("{} matches", slot(id)))
    }

    /// Whether a rule states one of these facts of it, alone or with others.
    pub fn states(&self, facts: &[&str], id: Id) -> bool {
        let fact = |rule: &Rule| {
            rule.text
                .split_once('(')
                .is_some_and(|(fact, rest)| facts.contains(&fact) && rest.contains(&slot(id)))
        };
        self.rules.iter().any(fact)
    }

    /// Whether it is written as `g[n][m]`, whose facts are about all its cells.
    pub fn is_grid(&self, id: Id) -> bool {
        let (value, place) = (&self.values[id], self.place(id));
        let own = usize::from(place.is_array);
        let length = if place.is_array { place.counts[0].as_ref() } else { value.long_length() };
        let is_outside = |size: Id| self.place(size).counts.len() + own < place.counts.len();
        let is_fixed =
            |length: &Term| length.leaves().iter().all(|leaf| leaf.id().is_some_and(is_outside));
        length.is_some_and(is_fixed)
            && self.depth(id) > own
            && self.is_alone(id)
            && !(place.is_array && value.is_text() && value.long_length().is_some())
    }

    pub fn distinct_in_rows(&self, id: Id) -> String {
        if self.is_grid(id) {
            format!("distinct(row({}))", slot(id))
        } else {
            format!("distinct({})", slot(id))
        }
    }

    /// Whether it is all that some repeat holds.
    fn is_alone(&self, id: Id) -> bool {
        fn holds(item: &Item, id: Id) -> bool {
            matches!(item, Item::Repeat(count, body) if count.is_some() && matches!(&body[..], [line @ Item::Line(kinds)] if line.ids() == [id] && kinds.concat().len() == 1)
                || body.iter().any(|inner| holds(inner, id)))
        }
        self.layout.iter().any(|item| holds(item, id))
    }

    fn is_tests(&self, count: Option<&Term>) -> bool {
        count.is_none_or(|count| Some(count) == self.tests.map(Term::Value).as_ref())
    }

    pub fn add_rule(&mut self, text: String, sentence: usize, is_literal: bool) {
        if self.rules.iter().chain(&self.dropped).all(|rule| rule.text != text) {
            self.rules.push(Rule { text, sentence, is_literal });
        }
    }
}
