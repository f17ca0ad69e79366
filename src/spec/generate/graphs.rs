//! The edges of trees and graphs, in each style.

use foldhash::{HashMap, HashSet};

use super::Recipe;
use super::recipe::GraphStyle::{self, *};
use super::recipe::{Labels, Style};
use super::shapes::Shape;
use crate::random::Dice;
use crate::spec::interval::Interval;

#[rustfmt::skip]
pub const USUAL: &[GraphStyle] = &[
    Random, Random, Random, Random, Path, Star, Broom, Caterpillar, Binary, Deep, Spider, Dense, Split,
];

impl Recipe {
    /// Its own, or else one that is drawn, unless its values are plainly uniform.
    pub fn graph_style(&self, dice: &mut Dice) -> GraphStyle {
        let is_plain = self.style == Some(Style::Uniform);
        self.graph.unwrap_or(if is_plain { Random } else { dice.pick(USUAL) })
    }
}

/// The families of the greatest size for any input with edges.
pub fn shapes(is_tree: bool, is_connected: bool) -> Vec<Shape> {
    let all = [
        (true, "path", Path, Labels::InOrder),
        (true, "path-backwards", Path, Labels::Backwards),
        (true, "star", Star, Labels::InOrder),
        (true, "path-shuffled", Path, Labels::Shuffled),
        (true, "broom", Broom, Labels::InOrder),
        (true, "caterpillar", Caterpillar, Labels::Shuffled),
        (true, "binary", Binary, Labels::Shuffled),
        (!is_tree, "band", Band, Labels::InOrder),
        (!is_tree, "dense", Dense, Labels::Shuffled),
        (!is_connected, "split", Split, Labels::Shuffled),
    ];
    let shapes = all.into_iter().filter(|one| one.0).map(|(_, name, graph, labels)| {
        let mut shape = Shape::styled(name, 1, Style::Uniform);
        (shape.recipe.graph, shape.recipe.labels) = (Some(graph), Some(labels));
        shape
    });
    shapes.collect()
}

#[derive(Clone, Copy, Default)]
pub struct Demands {
    pub is_connected: bool,
    /// No edge is a loop or a repeat.
    pub is_simple: bool,
    /// Edges must keep their direction, from the lower vertex to the higher before relabelling.
    pub is_acyclic: bool,
    pub is_forest: bool,
    pub is_bipartite: bool,
}

/// The parent of `vertex`, from 1, in a tree of `vertices`. It is always a lower vertex.
pub fn parent(dice: &mut Dice, style: GraphStyle, vertex: usize, vertices: usize) -> usize {
    match style {
        Path | Band => vertex - 1,
        Star => 0,
        Broom => (vertex - 1).min(vertices / 2),
        Caterpillar => (vertex - 1) / 2 * 2,
        Binary => (vertex - 1) / 2,
        Deep => vertex - dice.within(1..=vertex.min(3)),
        Spider => vertex.saturating_sub(vertices.isqrt()),
        Random | Dense | Split => dice.below(vertex),
    }
}

/// The ends of an edge, as positions among the vertices that are used.
pub type Edge = (u32, u32);

/// `count` edges, or fewer if a simple graph has no room for them, and the vertex at each position.
/// Vertices are from 0.
pub fn edges(
    dice: &mut Dice,
    (style, labels): (GraphStyle, Labels),
    (vertices, count): (i128, usize),
    demands: Demands,
) -> (Vec<Edge>, impl Fn(u32) -> i128 + use<>) {
    let used = vertices.min(2 * count as i128 + 2);
    let mut edges = unlabelled(dice, style, (used as usize, count), demands);
    let mut names = Vec::from_iter(0..used as u32);
    match labels {
        Labels::InOrder => {}
        Labels::Backwards => names.reverse(),
        Labels::Shuffled => {
            dice.shuffle(&mut names);
            dice.shuffle(&mut edges);
            if !demands.is_acyclic {
                for edge in &mut edges {
                    *edge = [*edge, (edge.1, edge.0)][usize::from(dice.one_in(2))];
                }
            }
        }
    }
    edges.iter_mut().for_each(|edge| *edge = (names[edge.0 as usize], names[edge.1 as usize]));
    let spread = move |at: u32| match used == vertices {
        true => at.into(),
        false => i128::from(at) * (vertices - 1) / (used - 1).max(1),
    };
    (edges, spread)
}

fn unlabelled(
    dice: &mut Dice,
    style: GraphStyle,
    (vertices, count): (usize, usize),
    demands: Demands,
) -> Vec<Edge> {
    if vertices < 2 {
        return vec![(0, 0); if demands.is_simple { 0 } else { count * vertices }];
    }
    let parts = match style {
        _ if demands.is_forest && !demands.is_connected && !style.is_tree() => {
            dice.within(1..=vertices.saturating_sub(count).max(1))
        }
        Split => dice.within(2..=vertices.isqrt().max(2)),
        _ => 1,
    };
    let mut edges = Vec::with_capacity(count);
    if demands.is_connected
        || demands.is_forest
        || !(style == Dense || (style == Random && dice.one_in(2)))
    {
        for vertex in 1..vertices {
            match vertex / parts {
                0 if !demands.is_connected => {}
                0 => edges.push((vertex as u32 - 1, vertex as u32)),
                rank => {
                    let above = parent(dice, style, rank, vertices) * parts + vertex % parts;
                    edges.push((above as u32, vertex as u32));
                }
            }
        }
        edges.truncate(count);
    }
    let mut sides = Vec::from_iter(
        (0..vertices).take_while(|_| demands.is_bipartite).map(|vertex| vertex % 2 == 0),
    );
    if demands.is_bipartite {
        edges.iter().for_each(|&(above, vertex)| sides[vertex as usize] = !sides[above as usize]);
        // Uneven sides have room for few edges, and those are slow to find.
        let left = sides.iter().filter(|&&side| side).count();
        if style != Path
            && edges.len() < count
            && left * (vertices - left) < count.max(vertices * vertices / 8)
        {
            return unlabelled(dice, Path, (vertices, count), demands);
        }
    }
    let mut seen = HashSet::default();
    if edges.len() < count {
        seen.reserve(count);
        seen.extend(edges.iter().copied());
    }
    let allows_repeats = !demands.is_simple && dice.one_in(2);
    let mut add = |edges: &mut Vec<_>, a: usize, b: usize| {
        let edge = (a.min(b) as u32, a.max(b) as u32);
        if edges.len() < count
            && (sides.is_empty() || sides[a] != sides[b])
            && ((a != b && seen.insert(edge))
                || (allows_repeats && (a != b || !demands.is_acyclic)))
        {
            edges.push(edge);
        }
    };
    // Extra edges between near vertices keep a long graph long, and give it very many routes.
    let is_long = matches!(style, Path | Band | Deep | Caterpillar | Broom);
    let mut draws = if style == Dense || is_long { 0 } else { 4 * count };
    while draws > 0 && edges.len() < count {
        draws -= 1;
        let (a, b) = dice.cell((vertices, vertices));
        add(&mut edges, a, (b / parts * parts + a % parts).min(vertices - 1));
    }
    for round in 1..vertices {
        if edges.len() == count {
            break;
        }
        if is_long {
            (round..vertices).for_each(|vertex| add(&mut edges, vertex - round, vertex));
        } else {
            (0..round).for_each(|vertex| add(&mut edges, vertex, round));
        }
    }
    while !demands.is_simple && edges.len() < count {
        edges.push(edges[dice.below(edges.len())]);
    }
    edges
}

/// Disjoint sets of vertices. Each has its parent, or at a root the negated size of its set.
pub struct Components(Vec<i32>);

impl Components {
    pub fn new(count: usize) -> Self {
        Self(vec![-1; count])
    }

    fn find(&self, mut vertex: usize) -> usize {
        while let Ok(parent) = usize::try_from(self.0[vertex]) {
            vertex = parent;
        }
        vertex
    }

    /// Returns whether the two were apart.
    pub fn join(&mut self, one: u32, other: u32) -> bool {
        let (one, other) = (self.find(one as usize), self.find(other as usize));
        let (large, small) = if self.0[one] < self.0[other] { (one, other) } else { (other, one) };
        if one != other {
            self.0[large] += self.0[small];
            self.0[small] = large as i32;
        }
        one != other
    }
}

/// Which vertices must lie on the same side, and which on opposite ones.
pub struct Sides(Components);

impl Sides {
    pub fn new(count: usize) -> Self {
        Self(Components::new(2 * count))
    }

    /// Puts the two on opposite sides. Returns whether it could.
    pub fn part(&mut self, one: u32, other: u32) -> bool {
        let can_part = self.0.find(2 * one as usize) != self.0.find(2 * other as usize);
        if can_part {
            self.0.join(2 * one, 2 * other + 1);
            self.0.join(2 * one + 1, 2 * other);
        }
        can_part
    }
}

/// The edges between `ends` with their vertices numbered densely, and how many numbers that takes.
/// Those in `direct` need no hashing, unless it is far larger than the graph.
pub fn numbered(ends: [&[i128]; 2], direct: Interval) -> (Vec<Edge>, usize) {
    let own =
        Some(direct.size()).filter(|&size| size <= 4 * ends[0].len() as i128 + 1).unwrap_or(0);
    let mut others = HashMap::default();
    let mut number = |&vertex: &i128| match vertex - direct.low {
        offset if (0..own).contains(&offset) => offset as u32,
        _ => {
            let next = own as u32 + others.len() as u32;
            *others.entry(vertex).or_insert(next)
        }
    };
    let edges = ends[0].iter().zip(ends[1]).map(|(from, to)| (number(from), number(to))).collect();
    (edges, own as usize + others.len())
}
