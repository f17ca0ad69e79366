//! Draws the first tree or graph of an input as an outline. An edge to a vertex that stands elsewhere is dotted.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::format::Picture;
use crate::spec::edit::Draft;
use crate::spec::format::SpecFormat;
use crate::spec::model::VarId;
use crate::text::words::count;

const MAX_EDGES: usize = 200;

/// Short names come first, so that numbers are in order.
type Vertex = (usize, String);

struct Edge {
    ends: [Vertex; 2],
    /// The other values of its row.
    label: String,
}

#[derive(Default)]
struct Outline<'a> {
    edges: &'a [Edge],
    has_arrows: bool,
    /// The edges at each vertex that is yet to be drawn.
    waiting: BTreeMap<&'a Vertex, Vec<usize>>,
    drawn: BTreeSet<usize>,
    lines: Vec<String>,
}

/// The two ends of the edges, which are one name if that lists parents.
pub fn ends(SpecFormat { spec, analysis, .. }: &SpecFormat) -> Option<(VarId, VarId)> {
    let pairs = analysis.edge_pairs(spec);
    let (by_fact, by_looks): (Vec<_>, Vec<_>) = pairs.partition(|pair| spec.is_laid(pair.0));
    let parents = spec.var_ids().filter(|&var| spec.lists_parents(var)).map(|var| (var, var));
    let by_looks = by_looks.into_iter().filter(|pair| {
        !spec.axes[spec.vars[pair.0].axis].is_branch && spec.point_pair() != Some(*pair)
    });
    by_fact.into_iter().chain(parents).chain(by_looks).next()
}

/// `None` if it has no edges, or does not fit.
pub fn draw(
    draft: &mut Draft,
    (from, to): (VarId, VarId),
    most: (usize, usize),
) -> Option<Picture> {
    let (spec, rows) = (draft.spec(), draft.first_span(from));
    (1..=MAX_EDGES).contains(&rows.len()).then_some(())?;
    let vertex = |name: String| (name.len(), name);
    let edges = if from == to {
        let pairs = draft.parent_edges(from)?.into_iter();
        pairs
            .map(|pair| Edge {
                ends: <[i128; 2]>::from(pair).map(|end| vertex(end.to_string())),
                label: String::new(),
            })
            .collect_vec()
    } else {
        let is_label = |&var: &VarId| {
            spec.vars[var].axis == spec.vars[from].axis
                && spec.is_value(var)
                && var != from
                && var != to
        };
        let edge = |&row: &usize| {
            let show = |var: VarId| draft.document.show(spec, var, row);
            let values = spec
                .var_ids()
                .filter(is_label)
                .map(|var| format!("  {}={}", spec.vars[var].name, show(var)));
            Edge { ends: [from, to].map(show).map(vertex), label: values.collect() }
        };
        rows.iter().map(edge).collect_vec()
    };
    let graph = spec.graph_of(from).map(|(graph, _)| graph);
    let has_arrows = from != to
        && graph.is_none_or(|graph| {
            graph.is_directed || !(graph.demands.is_forest || graph.demands.is_connected)
        });
    let mut outline = Outline { edges: &edges, has_arrows, ..Outline::default() };
    for (number, edge) in edges.iter().enumerate() {
        edge.ends
            .iter()
            .dedup()
            .for_each(|end| outline.waiting.entry(end).or_default().push(number));
    }
    let vertices = outline.waiting.len();
    let is_root =
        |vertex: &&&Vertex| from != to || edges.iter().all(|edge| edge.ends[1] != ***vertex);
    while let Some(&root) = outline.waiting.keys().find(is_root) {
        outline.lines.push(root.1.clone());
        outline.descend(root, "");
    }
    let names = if from == to {
        spec.vars[from].name.clone()
    } else {
        format!("{}, {}", spec.vars[from].name, spec.vars[to].name)
    };
    let mut caption =
        format!("{names}: {} between {vertices} vertices", count(edges.len(), "edge"));
    if has_arrows {
        caption += &format!("; arrows start at {}", spec.vars[from].name);
    }
    if outline.lines.iter().any(|line| line.contains('┄')) {
        caption += "; a dotted edge leads to a vertex that is drawn elsewhere";
    }
    let fits = outline.lines.len() <= most.0
        && outline.lines.iter().all(|line| line.width() / 2 <= most.1);
    fits.then(|| Picture { outline: outline.lines, ..Picture::new(1, &[], caption) })
}

impl<'a> Outline<'a> {
    /// Draws the edges of `vertex` that are not drawn yet, and below each the vertex that it is the first to reach.
    fn descend(&mut self, vertex: &'a Vertex, indent: &str) {
        let mut own = self.waiting.remove(vertex).unwrap_or_default();
        own.retain(|&number| self.drawn.insert(number));
        let other = |number: usize| {
            &self.edges[number].ends[usize::from(self.edges[number].ends[0] == *vertex)]
        };
        // Its neighbours are taken first, so that no route through another claims them.
        let children = own
            .iter()
            .map(|&number| (other(number), self.waiting.remove(other(number))))
            .collect_vec();
        for (at, (&number, (next, edges))) in own.iter().zip(children).enumerate() {
            let (edge, is_last) = (&self.edges[number], at + 1 == own.len());
            let line = if edges.is_some() { '─' } else { '┄' };
            let head = match self.has_arrows {
                true if edge.ends[0] == *vertex => '>',
                true => '<',
                false => line,
            };
            self.lines.push(format!(
                "{indent}{}{line}{head} {}{}",
                if is_last { '└' } else { '├' },
                next.1,
                edge.label
            ));
            if let Some(edges) = edges {
                self.waiting.insert(next, edges);
                self.descend(next, &format!("{indent}{}   ", if is_last { ' ' } else { '│' }));
            }
        }
    }
}
