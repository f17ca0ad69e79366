//! Parts a sentence into clauses, and sets aside what stands in brackets.

use itertools::Itertools;

use super::formula::Formula;
use super::model::Id;
use super::tokens::{Sentence, Token};
use super::{format, phrases};

/// A sentence of the Input or Constraints section, as far as the layout has used it.
#[derive(Clone, Default)]
pub struct Clause {
    pub sentence: usize,
    /// Without what stands in brackets.
    pub tokens: Vec<Token>,
    /// The same, before any were used.
    pub original: Vec<Token>,
    /// What stood in brackets, each with its place among the tokens.
    pub asides: Vec<(usize, Vec<Token>)>,
    /// It says what a line holds. Each group of values that it brings has the place at which it starts.
    pub is_layout: bool,
    pub groups: Vec<(usize, Vec<Id>)>,
}

impl Clause {
    /// All that stood in brackets.
    pub fn set_aside(&self) -> impl Iterator<Item = &Token> {
        self.asides.iter().flat_map(|aside| &aside.1)
    }

    pub fn has_bounds_aside(&self) -> bool {
        self.set_aside().any(Token::is_relation)
    }

    /// Those in brackets too.
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.original.iter().chain(self.set_aside()).filter_map(Token::formula)
    }

    /// Of a sentence in the legend, only the brackets that hold bounds count.
    pub fn only_asides(mut self) -> Self {
        self.tokens.fill(Token::Used);
        let with_bounds = self.asides.iter().filter(|aside| aside.1.iter().any(Token::is_relation));
        let places = with_bounds.map(|aside| aside.0).collect_vec();
        self.asides.retain(|aside| places.contains(&aside.0));
        self
    }
}

/// In `lines of the form "u v", where u and v are`, the quotation is a list of names.
fn with_names_unquoted(sentence: &Sentence) -> Sentence {
    let formulas = sentence.tokens.iter().filter_map(Token::formula);
    let names = formulas.flat_map(Formula::leaves).collect_vec();
    let unquoted = |token: &Token| {
        let Token::Quoted(text) = token else { return None };
        let atoms = format::atoms(text)
            .filter(|atoms| atoms.len() > 1 && atoms.iter().all(|atom| names.contains(&atom)))?;
        Some(Token::Math(Formula { lists: vec![atoms], relations: Vec::new() }))
    };
    Sentence {
        tokens: sentence
            .tokens
            .iter()
            .map(|token| unquoted(token).unwrap_or_else(|| token.clone()))
            .collect(),
        ..sentence.clone()
    }
}

/// "For each i from 1 to n" says what `1 <= i <= n` does.
fn fold_ranges(tokens: &mut Vec<Token>) {
    for found in phrases::all("ranges", tokens).into_iter().rev() {
        let term = |name| Some(vec![tokens[found.get(name)?.start].term()?.clone()]);
        let lists = ["low", "it", "high"].into_iter().filter_map(term).collect();
        tokens.splice(found.range, [Token::Math(Formula { lists, relations: vec!["<="; 2] })]);
    }
}

/// The clauses of a sentence, each of which speaks of at most one line.
pub fn clauses(number: usize, sentence: &Sentence) -> Vec<Clause> {
    let mut sentence = with_names_unquoted(sentence);
    fold_ranges(&mut sentence.tokens);
    let breaks = phrases::all("breaks", &sentence.tokens)
        .into_iter()
        .map(|found| found.range.start)
        .collect_vec();
    let (mut all, mut depth) = (vec![Clause { sentence: number, ..Clause::default() }], 0_usize);
    // In "free (.) or reserved (*)", the brackets set nothing aside.
    let glosses = phrases::all("glosses", &sentence.tokens);
    let is_gloss = |at: usize| {
        glosses.iter().any(|found| at == found.range.start || at + 1 == found.range.end)
    };
    for (at, token) in sentence.tokens.iter().enumerate().filter(|one| !is_gloss(one.0)) {
        all.extend(
            (depth == 0 && at > 0 && breaks.contains(&at))
                .then(|| Clause { sentence: number, ..Clause::default() }),
        );
        let clause = all.last_mut().expect("there is one");
        match (token.word(), depth) {
            (Some("("), 0) => clause.asides.push((clause.tokens.len(), Vec::new())),
            (Some(")"), ..=1) => {}
            (_, 0) => clause.tokens.push(token.clone()),
            _ => clause.asides.last_mut().into_iter().for_each(|aside| aside.1.push(token.clone())),
        }
        depth = (depth + usize::from(token.is("("))).saturating_sub(token.is(")").into());
    }
    for clause in &mut all {
        clause.original.clone_from(&clause.tokens);
        // Bounds hold whatever is made of the words after them.
        let parted = |(at, aside): &(usize, Vec<Token>)| {
            let cut = phrases::at("bounds first", aside, 0).map_or(0, |found| found.range.end);
            [&aside[..cut], &aside[cut..]].map(|part| (*at, part.to_vec()))
        };
        clause.asides =
            clause.asides.iter().flat_map(parted).filter(|aside| !aside.1.is_empty()).collect();
    }
    all
}
