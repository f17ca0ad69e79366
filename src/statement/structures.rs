//! Settles what sentences claim of "the graph" or "the points", which they seldom name.

use itertools::Itertools;

use super::formula::Term;
use super::meaning::Claims;
use super::model::{GUESSED, Id, Model};
use super::page::Page;
use super::phrases;
use super::spelling::slot;

impl Model {
    pub fn is_described_as(&self, id: Id, name: &str) -> bool {
        phrases::has_word(name, &self.values[id].words)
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
        let first_size = self.first_size();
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

    /// Whether the rows that hold `id`, or their count, are described so.
    fn are_rows_called(&self, id: Id, name: &str) -> bool {
        let count = self.place(id).counts.first().cloned().flatten().and_then(|count| count.id());
        count.into_iter().chain([id]).any(|id| self.is_described_as(id, name))
    }

    fn is_spanning(&self, end: Id, size: Id) -> bool {
        self.place(end).counts.first() == Some(&Some(Term::Value(size).plus(-1)))
    }

    /// The one array that gives each vertex's parent.
    pub fn parents(&self) -> Option<Id> {
        let is_parent = |&id: &Id| {
            let (place, is_p) = (self.place(id), self.values[id].stem.eq_ignore_ascii_case("p"));
            let lacks_root = matches!(place.counts.first(), Some(Some(Term::Binary('-', ..))));
            let is_described =
                self.is_described_as(id, "@parent") && (is_p || place.line.len() == 1);
            self.depth(id) == 1 && !place.is_branch && (is_described || is_p && lacks_root)
        };
        self.ids().into_iter().filter(is_parent).exactly_one().ok()
    }

    /// The rule that parents make a tree, where the root has the least mark in the samples.
    fn tree_of_parents(&self) -> Option<String> {
        let id = self.parents()?;
        // Parents that come before their children need no rule.
        let index = format!("index({})", slot(id));
        if self.rules.iter().any(|rule| rule.text.contains(&index) && rule.text.contains('<')) {
            return Some(String::new());
        }
        let mark = match self.place(id).counts[0] {
            Some(Term::Value(_)) => format!(", {}", self.values[id].seen_numbers().min()?),
            _ => String::new(),
        };
        Some(format!("tree({}{mark})", slot(id)))
    }

    fn is_point(&self, (x, y): (Id, Id)) -> bool {
        let is_named = |id: Id, letter: &str| self.values[id].stem.eq_ignore_ascii_case(letter);
        is_named(x, "x") && is_named(y, "y")
    }

    fn points(&self) -> Option<[Id; 2]> {
        self.pairs()
            .find(|&pair| self.is_point(pair))
            .or_else(|| {
                self.pairs()
                    .exactly_one()
                    .ok()
                    .filter(|pair| self.is_described_as(pair.0, "@place"))
            })
            .map(<[Id; 2]>::from)
    }

    /// The rule for an input whose only points are two single ones.
    fn two_points_differ(&self) -> Option<String> {
        let [xs, ys] = ["x", "y"]
            .map(|axis| self.ids_where(|id| self.values[id].stem.eq_ignore_ascii_case(axis)));
        let differ = |ids: &[Id]| {
            (ids.len() == 2 && ids.iter().all(|&id| self.depth(id) == 0))
                .then(|| format!("{} != {}", slot(ids[0]), slot(ids[1])))
        };
        Some(format!("{} or {}", differ(&xs)?, differ(&ys)?))
    }

    /// Adds the rules of the claims. One that has nothing to be about makes its sentence a promise.
    pub fn settle(&mut self, claims: &Claims, page: &Page) {
        let edges = self.edges();
        let [are_paths, are_named] = ["@way", "@edges"]
            .map(|name| edges.is_some_and(|([from, _], _)| self.are_rows_called(from, name)));
        let claims = Vec::from_iter(claims.iter().map(|&(claim, sentence)| match claim {
            "one path" if are_paths => ("no repeats", sentence),
            _ => (claim, sentence),
        }));
        let has = |claim: &str| claims.iter().any(|one| one.0 == claim && one.1 != GUESSED);
        let is_directed = page.says("@directed") && !page.says("@undirected");
        if is_directed && edges.is_some() && has("no repeats") && !has("acyclic") {
            self.doubts.push("two vertices are taken to allow an edge in each direction".into());
        }
        for &(claim, sentence) in &claims {
            let rule = match claim.split_once('(') {
                None if edges.is_none() && ["tree", "connected"].contains(&claim) => {
                    self.tree_of_parents()
                }
                Some((fact @ ("polygon" | "convex"), _)) => self.points().map(|ends| {
                    let is_told = ["clockwise()", "counterclockwise()", "either_way()"].map(has);
                    if !is_told.contains(&true) && page.says("@direction") {
                        self.promises.insert(sentence);
                    }
                    let ends = ends.map(slot).join(", ");
                    match (has("counterclockwise()"), has("clockwise()")) {
                        (true, false) => format!("{fact}({ends})"),
                        (false, true) => format!("{fact}({ends}); clockwise({ends})"),
                        _ => format!("{fact}({ends}); either_way({ends})"),
                    }
                }),
                // Only a polygon that is known to be simple has a direction.
                Some(("clockwise" | "counterclockwise" | "either_way", _)) => {
                    (has("polygon()") || has("convex()")).then(String::new)
                }
                Some(("distinct", _)) if self.points().is_none() => self.two_points_differ(),
                // A fact of all the points cannot be stated of two pairs of names.
                Some(_) if self.pairs().filter(|&pair| self.is_point(pair)).count() > 1 => None,
                Some((fact, _)) => {
                    self.points().map(|[x, y]| format!("{fact}({}, {})", slot(x), slot(y)))
                }
                None => edges.and_then(|([from, to], size)| {
                    let (u, v, is_spanning) = (slot(from), slot(to), self.is_spanning(from, size));
                    let is_ordered = self.has_rule_with(&format!("{u} < {v}"));
                    let has_no_loops = has("no loops")
                        || has("simple")
                        || is_ordered
                        || self.has_rule_with(&format!("{u} != {v}"));
                    Some(match claim {
                        "tree" if is_directed && page.says("@rooted") => {
                            let from_root = if page.says("@first-is-root") {
                                format!("reaches({u}, {v}, 1)")
                            } else {
                                format!("distinct({v})")
                            };
                            format!("tree({u}, {v}); {from_root}")
                        }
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
                        "no repeats" if !is_directed => {
                            format!("sofar(count({u}) <= 1, min({u}, {v}), max({u}, {v}))")
                        }
                        "no repeats" | "no repeated arcs" => format!("distinct({u}, {v})"),
                        "simple" => format!("{u} != {v}; distinct({u}, {v})"),
                        "connected" if !is_directed => format!("connected({u}, {v})"),
                        "acyclic" => {
                            format!("{}({u}, {v})", if is_directed { "acyclic" } else { "forest" })
                        }
                        "one path" if are_named && !is_directed => format!("forest({u}, {v})"),
                        "bipartite" => format!("bipartite({u}, {v})"),
                        "route" if is_directed => match &self.route {
                            Some(ends) => format!("reaches({u}, {v}, {ends})"),
                            None => format!("reaches({u}, {v}, 1, {})", slot(size)),
                        },
                        _ => return None,
                    })
                }),
            };
            match rule {
                Some(rules) => rules
                    .split_terminator("; ")
                    .for_each(|rule| self.add_rule(rule.into(), sentence, false)),
                None => self.promises.extend((sentence != GUESSED).then_some(sentence)),
            }
        }
    }

    /// Bounds the ends of edges that have no bounds, and returns whether there are n - 1 edges.
    pub fn fill_edges(&mut self, claims: &Claims) -> Option<bool> {
        self.has_claims = claims.iter().any(|claim| !claim.0.contains('('));
        let (ends @ [from, _], size) = self.edges()?;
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
        Some(self.is_spanning(from, size))
    }
}
