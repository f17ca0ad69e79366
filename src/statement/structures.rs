//! Settles what sentences claim of "the graph" or "the points", which they seldom name.

use itertools::Itertools;

use super::formula::Term;
use super::meaning::Claims;
use super::model::GUESSED;
use super::model::{Id, Model, slot};
use super::page::Page;
use super::phrases;
use super::tokens::Token;

impl Model {
    fn is_described_as(&self, id: Id, name: &str) -> bool {
        phrases::has(name, &self.values[id].words.iter().cloned().map(Token::Word).collect_vec())
    }

    /// Each two numbers that follow each other in a row.
    fn pairs(&self) -> impl Iterator<Item = (Id, Id)> {
        let is_column =
            |id: Id| self.depth(id) == 1 && !self.values[id].is_text() && !self.place(id).is_branch;
        self.ids().into_iter().tuple_windows().filter(move |&(one, other)| {
            is_column(one) && self.place(one).line.contains(&other) && is_column(other)
        })
    }

    /// The first rows that look like edges, and the number of vertices.
    pub fn edges(&self) -> Option<([Id; 2], Id)> {
        let is_bounded = |id: Id| {
            self.rules.iter().any(|rule| rule.text.contains(&slot(id)) && rule.text.contains('<'))
        };
        let first_size = self.ids().into_iter().find(|&id| Some(id) != self.tests);
        let ends = self.pairs().filter_map(|(from, to)| match self.values[from].ceiling {
            None if !is_bounded(from)
                && !is_bounded(to)
                && (self.is_described_as(from, "@edge") || self.has_claims) =>
            {
                Some(([from, to], first_size?))
            }
            size => Some(([from, to], size.filter(|_| self.values[to].ceiling == size)?)),
        });
        ends.min_by_key(|&([from, _], size)| {
            (!self.is_spanning(from, size), !self.is_described_as(from, "@edge"))
        })
    }

    fn is_spanning(&self, end: Id, size: Id) -> bool {
        self.place(end).counts.first() == Some(&Some(Term::Value(size).plus(-1)))
    }

    fn points(&self) -> Option<[Id; 2]> {
        let starts = |id: Id, letter: &str| self.values[id].stem.eq_ignore_ascii_case(letter);
        self.pairs()
            .find(|&(x, y)| starts(x, "x") && starts(y, "y"))
            .or_else(|| self.pairs().exactly_one().ok())
            .map(<[Id; 2]>::from)
    }

    /// Adds the rules of the claims. One that has nothing to be about makes its sentence a promise.
    pub fn settle(&mut self, claims: &Claims, page: &Page) {
        let has = |claim: &str| claims.iter().any(|one| one.0 == claim);
        let edges = self.edges();
        let is_directed = page.says("@directed").is_some() && page.says("@undirected").is_none();
        for &(claim, sentence) in claims {
            let rule = match claim.split_once('(') {
                Some(("counter-clockwise", _)) if has("polygon()") => continue,
                Some(("polygon", _)) if !has("clockwise()") && !has("counter-clockwise()") => {
                    self.points().map(|[x, y]| {
                        format!("polygon({0}, {1}); either_way({0}, {1})", slot(x), slot(y))
                    })
                }
                Some((fact, _)) => {
                    self.points().map(|[x, y]| format!("{fact}({}, {})", slot(x), slot(y)))
                }
                None => edges.and_then(|([from, to], size)| {
                    let (u, v, is_spanning) = (slot(from), slot(to), self.is_spanning(from, size));
                    let is_ordered =
                        self.rules.iter().any(|rule| rule.text.contains(&format!("{u} < {v}")));
                    let has_no_loops = has("no loops")
                        || has("simple")
                        || is_ordered
                        || self.rules.iter().any(|rule| rule.text.contains(&format!("{u} != {v}")));
                    Some(match claim {
                        _ if is_spanning && (has("tree") || has("connected") && !is_directed) => {
                            format!("tree({u}, {v})")
                        }
                        "tree" => format!("tree({u}, {v})"),
                        "no loops" | "no repeats" | "simple"
                            if !is_directed
                                && has_no_loops
                                && (has("no repeats") || has("simple")) =>
                        {
                            format!("simple({u}, {v})")
                        }
                        "no loops" => format!("{u} != {v}"),
                        "no repeats" if is_directed => format!("distinct({u}, {v})"),
                        "simple" => format!("{u} != {v}; distinct({u}, {v})"),
                        "connected" if !is_directed => format!("connected({u}, {v})"),
                        "acyclic" => {
                            format!("{}({u}, {v})", if is_directed { "acyclic" } else { "forest" })
                        }
                        "bipartite" => format!("bipartite({u}, {v})"),
                        "route" if is_directed => format!("reaches({u}, {v}, 1, {})", slot(size)),
                        _ => return None,
                    })
                }),
            };
            match rule {
                Some(rule) if sentence == GUESSED => self.add_rule(
                    rule + "  # in doubt: no sentence says that the edges make one",
                    sentence,
                    false,
                ),
                Some(rules) => {
                    rules.split("; ").for_each(|rule| self.add_rule(rule.into(), sentence, false))
                }
                None => self.promises.extend((sentence != GUESSED).then_some(sentence)),
            }
        }
    }

    /// What the legend says of edges, and n - 1 edges with no word on them, which make a tree in nearly every statement.
    pub fn claims_of_legend(&mut self, claims: &mut Claims, page: &Page) {
        self.has_claims = claims.iter().any(|claim| !claim.0.contains('('));
        let Some((ends @ [from, _], size)) = self.edges() else { return };
        if self.values[from].ceiling.is_none() {
            let is_from_zero =
                ends.iter().flat_map(|&end| self.values[end].seen_numbers()).contains(&0);
            ends.iter().for_each(|&end| self.values[end].ceiling = Some(size));
            let (ends, count) = (ends.map(slot).join(", "), slot(size));
            self.doubts.push(format!("{ends} are taken for vertices, of which there are {count}"));
            let rule = if is_from_zero {
                format!("0 <= {ends} < {count}")
            } else {
                format!("1 <= {ends} <= {count}")
            };
            self.add_rule(rule, self.values[from].sentence, false);
        }
        for (number, (_, sentence)) in
            page.sentences.iter().enumerate().filter(|one| one.1.0 == super::page::Section::Legend)
        {
            if sentence.tokens.len() <= super::page::MAX_TOKENS
                && !phrases::has("@asks", &sentence.tokens)
            {
                let found = phrases::all("legend graph", &sentence.tokens)
                    .into_iter()
                    .flat_map(|found| found.meaning.split("; "));
                let is_apt = |claim: &&str| *claim != "tree" || self.is_spanning(from, size);
                claims.extend(
                    found
                        .filter(is_apt)
                        .filter(|claim| claims.iter().all(|one| one.0 != *claim))
                        .map(|claim| (claim, number))
                        .collect_vec(),
                );
            }
        }
        let is_tree = !claims.iter().any(|one| ["tree", "connected"].contains(&one.0))
            && self.is_spanning(from, size);
        claims.extend(is_tree.then_some(("tree", GUESSED)));
    }
}
