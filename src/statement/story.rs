//! Reads what the story says of the input. Most of a story is no rule, so only some phrases count.

use itertools::Itertools;

use super::contents::nouns;
use super::formula::Term;
use super::meaning::Claims;
use super::model::{GUESSED, Id, Model};
use super::names::stem;
use super::page::{Page, STORY};
use super::phrases;
use super::spelling::slot;
use super::tokens::Token;

/// The facts by which values differ.
const DIFFERING: [&str; 6] =
    ["permutation", "distinct", "increasing", "decreasing", "simple", "tree"];

impl Page {
    /// What the story's sentences tell of what is given, and not of what is asked.
    fn givens(&self) -> impl Iterator<Item = (usize, &[Token])> {
        self.prose(STORY).filter_map(|(number, tokens)| {
            let premise = phrases::at("premises", tokens, 0);
            let tokens = premise.map_or(tokens, |found| &tokens[found.range]);
            (!phrases::has("@asks", tokens)).then_some((number, tokens))
        })
    }
}

impl Model {
    /// Adds what the story says of edges. With no word on them, n - 1 edges nearly always make a tree.
    pub fn claims_of_story(&mut self, claims: &mut Claims, page: &Page) {
        let edges = self.fill_edges(claims);
        let may_be_tree = edges.unwrap_or_else(|| self.parents().is_some());
        for (number, tokens) in page.givens() {
            let found = phrases::all("legend graph", tokens);
            for claim in found.iter().flat_map(|found| found.meaning.split("; ")) {
                let is_apt = if claim == "tree" { may_be_tree } else { edges.is_some() };
                if is_apt && claims.iter().all(|one| one.0 != claim) {
                    claims.push((claim, number));
                }
            }
        }
        if edges == Some(true) && !claims.iter().any(|one| ["tree", "connected"].contains(&one.0)) {
            claims.push(("tree", GUESSED));
        }
    }

    /// Says so if a tree was guessed, and the samples allowed it.
    pub fn admit_tree(&mut self, page: &Page) {
        if self.rules.iter().any(|rule| rule.sentence == GUESSED && rule.text.starts_with("tree")) {
            match page.says("@tree") {
                true => self
                    .doubts
                    .push("the edges are taken for the tree that the statement speaks of".into()),
                false => self
                    .guesses
                    .push("The statement does not plainly say that the rows make a tree.".into()),
            }
        }
    }

    /// Arrays that the story calls a permutation or distinct. A sample may refute that.
    pub fn facts_of_story(&mut self, page: &Page) {
        let arrays = self.ids_where(|id| self.depth(id) == 1 && !self.values[id].is_text());
        for (number, tokens) in page.givens() {
            for found in phrases::all("legend facts", tokens) {
                let names = found.get("it").map(|range| tokens[range.start].listed());
                for &id in &arrays {
                    let is_meant = names.as_ref().map_or(arrays.len() == 1, |names| {
                        names
                            .iter()
                            .filter_map(|name| stem(name))
                            .any(|stem| stem.eq_ignore_ascii_case(&self.values[id].stem))
                    });
                    if is_meant && !self.states(&DIFFERING, id) {
                        self.add_rule(format!("{}({})", found.meaning, slot(id)), number, false);
                    }
                }
            }
        }
    }

    /// Keeps as a promise what the story says of all the things that some rows or array describe.
    pub fn promises_of_story(&mut self, page: &Page) {
        for (number, tokens) in page.givens() {
            for found in phrases::all("legend rules", tokens) {
                let things = found.get("what").map_or(Vec::new(), |range| nouns(&tokens[range]));
                let name = found.get("it").and_then(|range| stem(tokens[range.start].term()?));
                let is_meant = |&id: &Id| {
                    if let Some(name) = name {
                        return self.values[id].stem == name;
                    }
                    let is_thing = |word: &String| things.contains(word);
                    match found.meaning {
                        "alphabet" => self.values[id].is_text(),
                        _ if self.depth(id) == 0 => false,
                        "line" => true,
                        _ if things.is_empty() => self.place(id).is_array,
                        _ => self.values[id].words.iter().any(is_thing),
                    }
                };
                let ids = self.ids().into_iter().filter(is_meant).collect_vec();
                let is_stated = ids.iter().any(|&id| match found.meaning {
                    "differ" => self.states(&DIFFERING, id),
                    "divides" => {
                        self.states(&["prime"], id) || self.has_rule_with(&(slot(id) + " %"))
                    }
                    "alphabet" => self.has_rule_with("ord("),
                    "line" => self.states(&["no_three_collinear", "convex"], id),
                    _ => false,
                });
                if !ids.is_empty() && !is_stated {
                    self.promises.insert(number);
                }
            }
        }
    }

    /// Gives a value the first range that the story has for it. Returns whether there is one.
    pub fn bound_from_story(&mut self, id: Id, page: &Page) -> bool {
        let (own, count) = (self.values[id].stem.clone(), self.rules.len());
        let is_own = |term: &Term| stem(term) == Some(&*own);
        for (number, tokens) in page.prose(STORY) {
            for formula in tokens.iter().filter_map(Token::formula) {
                let is_range = formula.lists.len() > 2
                    && formula.relations.iter().all(|one| one.starts_with('<'));
                if is_range
                    && formula.lists[1..formula.lists.len() - 1].iter().flatten().any(is_own)
                    && self.rules.len() == count
                {
                    let rules = self.rules_of(formula, &[], number).unwrap_or_default();
                    rules.into_iter().for_each(|rule| self.add_rule(rule, number, false));
                }
            }
        }
        let is_found = self.rules.len() > count;
        self.doubts
            .extend(is_found.then(|| format!("the bounds of {} are from the story", slot(id))));
        is_found
    }
}
