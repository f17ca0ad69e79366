//! Matches the phrases of a language, which are data, against the tokens of a sentence.
//! english.txt describes their syntax.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::regex;
use super::tokens::Token;

/// A match that takes more steps is given up.
const MAX_STEPS: usize = 20_000;

static ENGLISH: LazyLock<Language> = LazyLock::new(|| Language::parse(include_str!("english.txt")));

type Text = &'static str;

enum Node {
    Words(HashSet<String>),
    /// A word, with or without one slip in its spelling.
    Near(Text),
    Class(fn(&Token) -> bool),
    Either(Vec<Vec<Node>>),
    Named(usize),
    /// Any number of times, as few as can be if it is lazy.
    Many {
        node: Box<Node>,
        is_lazy: bool,
    },
    Capture(Text, Box<Node>),
    /// Takes no token, and asks that the node match here, or that it does not.
    Ahead(bool, Box<Node>),
    Start,
    End,
}

pub struct Phrase {
    pattern: Vec<Node>,
    pub meaning: Text,
}

#[derive(Default)]
struct Language {
    names: HashMap<Text, usize>,
    named: Vec<Node>,
    sections: HashMap<Text, Vec<Phrase>>,
}

pub struct Match {
    pub range: Range<usize>,
    pub meaning: Text,
    captures: Vec<(Text, Range<usize>)>,
}

impl Match {
    pub fn get(&self, name: &str) -> Option<Range<usize>> {
        self.captures.iter().rfind(|capture| capture.0 == name).map(|capture| capture.1.clone())
    }
}

impl Language {
    fn parse(text: Text) -> Self {
        let (mut language, mut section) = (Self::default(), "");
        // An entry goes on in the indented lines after it.
        for entry in regex!(r"(?m)^[^#\s].*(\n +.*)*").find_iter(text).map(|found| found.as_str()) {
            if let Some(name) = entry.strip_prefix("== ") {
                section = name;
            } else if let Some((pattern, meaning)) = entry.split_once("=>") {
                let pattern = vec![language.pattern(pattern)];
                language
                    .sections
                    .entry(section)
                    .or_default()
                    .push(Phrase { pattern, meaning: meaning.trim() });
            } else {
                let (name, pattern) =
                    entry.split_once(" =").expect("an entry is a phrase or a name");
                let node = language.pattern(pattern);
                language.names.insert(name, language.named.len());
                language.named.push(node);
            }
        }
        language
    }

    fn pattern(&self, text: Text) -> Node {
        let parts = regex!(r"'.'|[a-z]+:|\*\??|[()\[\]|!&^$]|[^\s()\[\]|*]+").find_iter(text);
        self.either(&mut parts.map(|part| part.as_str()).peekable())
    }

    /// Reads up to a closing bracket, and takes that too.
    fn either(&self, parts: &mut std::iter::Peekable<impl Iterator<Item = Text>>) -> Node {
        let mut choices = vec![Vec::new()];
        while let Some(part) = parts.next().filter(|part| ![")", "]"].contains(part)) {
            match part {
                "|" => choices.push(Vec::new()),
                _ => choices
                    .last_mut()
                    .into_iter()
                    .for_each(|choice| choice.push(self.node(part, parts))),
            }
        }
        // Single words are looked up together, and after the longer choices.
        let mut words = HashSet::default();
        choices.retain_mut(|choice| match &mut choice[..] {
            [Node::Words(own)] => (words.extend(own.drain()), false).1,
            _ => true,
        });
        if choices.is_empty() {
            return Node::Words(words);
        }
        choices.extend((!words.is_empty()).then(|| vec![Node::Words(words)]));
        Node::Either(choices)
    }

    fn node(
        &self,
        part: Text,
        parts: &mut std::iter::Peekable<impl Iterator<Item = Text>>,
    ) -> Node {
        let mut next = || Box::new(self.node(parts.next().expect("a prefix has a node"), parts));
        let node = match part {
            "!" | "&" => return Node::Ahead(part == "&", next()),
            _ if part.len() > 1 && part.ends_with(':') => {
                return Node::Capture(&part[..part.len() - 1], next());
            }
            "^" => Node::Start,
            "$" => Node::End,
            "(" => self.either(parts),
            "[" => Node::Either(vec![vec![self.either(parts)], Vec::new()]),
            _ if part.starts_with('@') => Node::Named(
                *self.names.get(part).unwrap_or_else(|| panic!("{part} is not defined")),
            ),
            _ if part.ends_with('~') => Node::Near(&part[..part.len() - 1]),
            _ if part.starts_with('<') => Node::Class(Token::class(part)),
            _ => {
                let word = if part.starts_with('\'') { &part[1..part.len() - 1] } else { part };
                let (stem, endings) =
                    word.split_once('/').filter(|_| word.len() > 1).unwrap_or((word, ""));
                Node::Words(
                    endings
                        .split('/')
                        .chain([""])
                        .map(|ending| format!("{stem}{ending}"))
                        .collect(),
                )
            }
        };
        match parts.next_if(|part| part.starts_with('*')) {
            Some(star) => Node::Many { node: node.into(), is_lazy: star == "*?" },
            None => node,
        }
    }
}

struct Matcher<'t> {
    tokens: &'t [Token],
    captures: Vec<(Text, Range<usize>)>,
    steps: usize,
}

/// What is to match after a node, given the place that it has reached.
type Then<'a, 't> = &'a dyn Fn(&mut Matcher<'t>, usize) -> Option<usize>;

impl<'t> Matcher<'t> {
    fn all(&mut self, nodes: &[Node], at: usize, then: Then<'_, 't>) -> Option<usize> {
        match nodes {
            [] => then(self, at),
            [last] => self.one(last, at, then),
            [first, rest @ ..] => self.one(first, at, &|matcher, at| matcher.all(rest, at, then)),
        }
    }

    fn one(&mut self, node: &Node, at: usize, then: Then<'_, 't>) -> Option<usize> {
        self.steps = self.steps.checked_sub(1)?;
        match node {
            Node::Words(words) => {
                words.contains(self.tokens.get(at)?.word()?).then(|| then(self, at + 1))?
            }
            Node::Near(wanted) => {
                let word = self.tokens.get(at)?.word()?;
                let is_near =
                    word.len().abs_diff(wanted.len()) < 2 && word.get(..1) == wanted.get(..1);
                (is_near && strsim::osa_distance(word, wanted) < 2).then(|| then(self, at + 1))?
            }
            Node::Class(holds) => holds(self.tokens.get(at)?).then(|| then(self, at + 1))?,
            Node::Either(choices) => choices.iter().find_map(|choice| self.all(choice, at, then)),
            Node::Named(number) => self.one(&ENGLISH.named[*number], at, then),
            Node::Many { node: inner, is_lazy } => {
                let again = |matcher: &mut Self, next: usize| {
                    (next > at).then(|| matcher.one(node, next, then))?
                };
                match is_lazy {
                    true => then(self, at).or_else(|| self.one(inner, at, &again)),
                    false => self.one(inner, at, &again).or_else(|| then(self, at)),
                }
            }
            Node::Capture(name, inner) => self.one(inner, at, &|matcher, end| {
                matcher.captures.push((name, at..end));
                then(matcher, end).or_else(|| matcher.captures.pop().and(None))
            }),
            Node::Ahead(is_wanted, inner) => (self.one(inner, at, &|_, end| Some(end)).is_some()
                == *is_wanted)
                .then(|| then(self, at))?,
            Node::Start => (at == 0).then(|| then(self, at))?,
            Node::End => (at == self.tokens.len()).then(|| then(self, at))?,
        }
    }
}

impl Phrase {
    pub fn at(&self, tokens: &[Token], start: usize) -> Option<Match> {
        let mut matcher = Matcher { tokens, captures: Vec::new(), steps: MAX_STEPS };
        let end = matcher.all(&self.pattern, start, &|_, end| Some(end))?;
        Some(Match { range: start..end, meaning: self.meaning, captures: matcher.captures })
    }
}

pub fn section(name: &str) -> &'static [Phrase] {
    &ENGLISH.sections[name]
}

/// The first phrase of a section that matches at `start`.
pub fn at(name: &str, tokens: &[Token], start: usize) -> Option<Match> {
    section(name).iter().find_map(|phrase| phrase.at(tokens, start))
}

/// The matches of a section from left to right, of which none overlaps another.
pub fn all(name: &str, tokens: &[Token]) -> Vec<Match> {
    let mut start = 0;
    let next = || {
        let found = (start..tokens.len()).find_map(|start| at(name, tokens, start))?;
        start = found.range.end.max(found.range.start + 1);
        Some(found)
    };
    std::iter::from_fn(next).collect_vec()
}

/// Whether the pattern with this name matches at `start`.
pub fn is_at(name: &str, tokens: &[Token], start: usize) -> bool {
    let mut matcher = Matcher { tokens, captures: Vec::new(), steps: MAX_STEPS };
    matcher.one(&ENGLISH.named[ENGLISH.names[name]], start, &|_, end| Some(end)).is_some()
}

/// Whether it matches among some words that describe a value.
pub fn has_word(name: &str, words: &[String]) -> bool {
    has(name, &words.iter().cloned().map(Token::Word).collect_vec())
}

/// Whether it matches anywhere.
pub fn has(name: &str, tokens: &[Token]) -> bool {
    (0..tokens.len()).any(|start| is_at(name, tokens, start))
}
