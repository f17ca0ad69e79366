//! Graphs against shortest paths, flows, matchings, union-find and the decompositions of trees.

use foldhash::HashSet;
use itertools::{Itertools, chain, iproduct};

use super::{Target, family};
use crate::random::Dice;
use crate::spec::analysis::Analysis;
use crate::spec::edit::Draft;
use crate::spec::generate::Shape;
use crate::spec::model::{Spec, VarId};

/// Nothing is slow on fewer edges.
const LEAST_EDGES: i128 = 200;

/// The two ends, from 0, and the weight.
type Edge = (i128, i128, i128);

/// What a construction may use.
#[derive(Clone, Copy)]
struct Room {
    vertices: i128,
    edges: i128,
    /// The least weight that is positive, and the greatest.
    light: i128,
    heavy: i128,
}

pub fn shapes(spec: &Spec, analysis: &Analysis) -> Vec<Shape> {
    let (bounds, mut shapes) = (&analysis.bounds, Vec::new());
    for axis in (1..spec.axes.len()).filter(|&axis| !spec.axes[axis].is_branch) {
        let rows = spec.axes[axis]
            .count
            .vars()
            .into_iter()
            .map(|size| bounds[size].high)
            .max()
            .unwrap_or(0);
        let size_of = |var: VarId| {
            analysis
                .vertices_of(spec, var)
                .filter(|&size| (30..=2_000_000).contains(&bounds[size].high))
        };
        if rows < LEAST_EDGES {
            continue;
        }
        let Some((from, to)) = analysis.edge_pair(spec, axis) else {
            let sides = spec
                .members(axis)
                .into_iter()
                .tuple_windows()
                .find(|&(a, b)| size_of(a).zip(size_of(b)).is_some_and(|(a, b)| a != b));
            let purpose = "One zigzag between the two sides, so that each search for a matching goes all the way back";
            shapes
                .extend(sides.map(|(a, b)| family("zigzag-matching", 1, purpose, &[a, b], zigzag)));
            continue;
        };
        let graph = spec.graph_of(from).map(|(graph, _)| graph);
        let demands = graph.map(|graph| graph.demands).unwrap_or_default();
        let Some(size) = size_of(from).filter(|_| !demands.is_bipartite) else { continue };
        let is_weight =
            |var: &VarId| spec.vars[*var].axis == spec.vars[from].axis && bounds[*var].high >= 50;
        let weight = analysis
            .free_columns(spec)
            .into_iter()
            .filter(|var| ![from, to].contains(var))
            .find(is_weight);
        let vars = &[from, to, weight.unwrap_or(from)];
        if weight.is_some() && !demands.is_forest {
            let purpose = "A hub with many edges out is reached ever more cheaply along a chain, in the first case with decoys";
            shapes.push(
                family("hub", 2, purpose, vars, |draft, vars, turn, dice| {
                    lay(draft, vars, |room| hub(room, turn.is_multiple_of(2), dice))
                })
                .aimed(size, rows * 7 / 8),
            );
            let purpose = "A narrow lattice with light rungs, in which a queue relaxes each vertex many times";
            shapes.push(
                family("lattice", 1, purpose, vars, |draft, vars, _, dice| {
                    lay(draft, vars, |room| lattice(room, dice))
                })
                .aimed(size, rows / 2),
            );
            let purpose = "Layers that are fully joined, with a bottleneck into the last vertex";
            shapes.push(
                family("layers", 1, purpose, vars, |draft, vars, _, _| lay(draft, vars, layers))
                    .aimed(size, rows / 3),
            );
            let purpose = "Every vertex is reached more cheaply from each one before it";
            let is_dense = rows >= 20 * bounds[size].high;
            shapes.push(family(
                "relaxations",
                is_dense.into(),
                purpose,
                vars,
                |draft, vars, _, _| lay(draft, vars, relaxations),
            ));
        }
        // These leave the weights as they were drawn.
        let purpose = "A long chain of unions, and then edges from its deep end";
        shapes.push(family("deep-unions", 2, purpose, &[from, to], |draft, vars, turn, _| {
            lay(draft, vars, |room| deep_unions(room, turn % 2 == 1))
        }));
        if demands.is_forest {
            let purpose = "Two stars with their centres joined";
            shapes.push(family("two-stars", 1, purpose, &[from, to], |draft, vars, _, _| {
                lay(draft, vars, two_stars)
            }));
            let purpose =
                "A spine with ever shorter branches, so that the longest way down always leaves it";
            shapes.push(family("long-branches", 1, purpose, &[from, to], |draft, vars, _, _| {
                lay(draft, vars, long_branches)
            }));
        }
    }
    shapes
}

/// Writes what `build` gives. Spare rows become heavy edges: first to the vertices that it left out,
/// and then between near ones.
fn lay(draft: &mut Draft, vars: [VarId; 3], build: impl FnOnce(Room) -> Vec<Edge>) -> Option<()> {
    let [from, to, weight] = vars.map(|var| Target::of(draft, var));
    let (from, to, weight) = (from?, to?, weight?);
    let all = from.range.hull(to.range);
    let room = Room {
        vertices: all.size(),
        edges: from.count(),
        light: weight.range.nearest(1),
        heavy: weight.range.high,
    };
    let mut edges = Some(room).filter(|room| room.vertices.min(room.edges) >= 20).map(build)?;
    (1..=from.rows.len()).contains(&edges.len()).then_some(())?;
    if edges.len() < from.rows.len() {
        let mut seen = HashSet::from_iter(edges.iter().map(|edge| (edge.0, edge.1)));
        let touched = HashSet::from_iter(edges.iter().flat_map(|edge| [edge.0, edge.1]));
        let strays =
            (1..room.vertices).filter(|vertex| !touched.contains(vertex)).map(|vertex| (0, vertex));
        let near = (1..room.vertices)
            .flat_map(|gap| (0..room.vertices - 1 - gap).rev().map(move |at| (at, at + gap)));
        let spare = chain!(strays, near, (0..room.vertices - 1).map(|at| (at, room.vertices - 1)));
        edges.extend(
            spare
                .filter(|&pair| seen.insert(pair))
                .take(from.rows.len() - edges.len())
                .map(|(a, b)| (a, b, room.heavy))
                .collect_vec(),
        );
    }
    let edges = edges.iter().cycle();
    if weight.var != from.var {
        weight.fill(draft, edges.clone().map(|edge| edge.2))?;
    }
    from.fill(draft, edges.clone().map(|edge| all.low + edge.0))?;
    to.fill(draft, edges.map(|edge| all.low + edge.1))
}

/// Each link of a chain improves the hub. A heap then holds the hub many times. A queue that puts small
/// labels first meets a decoy before each link, in either order of the edges, and so takes the hub in between.
fn hub(
    Room { vertices, edges, light, heavy }: Room,
    has_decoys: bool,
    dice: &mut Dice,
) -> Vec<Edge> {
    let step = if has_decoys { 3 } else { 1 };
    // Each link closes a cycle, and the other edges must still reach every vertex.
    let cycles = (edges - vertices).max(edges / 8).min(edges / (2 * step + 2));
    let links = (vertices / (2 * step)).min(cycles).min((heavy - light) / (light + 2) - 1);
    let (hub, spare) = (step * links, edges - (step + 1) * links);
    let link = |at: i128| {
        let own = step * at;
        let next = (at + 1 < links).then_some((own, own + step, light + 1));
        let decoy = |number: i128| has_decoys.then_some((own, own + number, light));
        chain!(decoy(1), next, decoy(2))
    };
    let to_hub = (0..links).map(|at| (step * at, hub, light + (light + 2) * (links - at)));
    let leaves = ((hub + 1).max(vertices - spare)..vertices).map(|leaf| (hub, leaf, heavy));
    // In their order, undirected ones would queue the whole chain in its order, and a cache would help.
    let mut at_hub = to_hub.chain(leaves.filter(|_| links > 1)).collect_vec();
    dice.shuffle(&mut at_hub);
    (0..links).flat_map(link).chain(at_hub).collect()
}

fn lattice(Room { vertices, edges, light, heavy }: Room, dice: &mut Dice) -> Vec<Edge> {
    const WIDTH: i128 = 8;
    let used = vertices.min(edges / 2);
    let rungs =
        (1..used).filter(|vertex| vertex % WIDTH > 0).map(|vertex| (vertex - 1, vertex, light));
    let mut all = rungs
        .chain((WIDTH..used).map(|vertex| (vertex - WIDTH, vertex, dice.between(light, heavy))))
        .collect_vec();
    dice.shuffle(&mut all);
    all
}

/// The routes are very many, and soon all are dead ends for a flow.
fn layers(Room { vertices, edges, light, heavy }: Room) -> Vec<Edge> {
    let width = (edges / vertices).clamp(2, (vertices / 8).max(2));
    let count = ((vertices - 2) / width).min(edges / width.pow(2) - 1);
    let layer = |at: i128| 1 + at * width..1 + (at + 1) * width;
    let inner =
        (1..count).flat_map(|at| iproduct!(layer(at - 1), layer(at)).map(|(a, b)| (a, b, heavy)));
    chain!(
        layer(0).map(|b| (0, b, heavy)),
        inner,
        layer(count - 1).map(|a| (a, vertices - 1, light))
    )
    .collect()
}

fn relaxations(Room { vertices, edges, light, heavy }: Room) -> Vec<Edge> {
    let used = vertices.min((2 * (edges - vertices).max(0)).isqrt()).min(heavy / (light + 1));
    (0..used).array_combinations().map(|[a, b]| (a, b, (light + 1) * (b - a) - 1)).collect()
}

/// Whichever root a union hangs under the other, this or its mirror image makes a deep tree.
fn deep_unions(Room { vertices, edges, heavy, .. }: Room, is_mirrored: bool) -> Vec<Edge> {
    let links = (vertices - 1).min(edges / 2);
    let from_end = (links + 1..vertices).chain((2..=links).rev()).map(|vertex| (0, vertex));
    let all = (0..links).map(|at| (at, at + 1)).chain(from_end).take(edges as usize);
    all.map(
        |(a, b)| {
            if is_mirrored { (vertices - 1 - b, vertices - 1 - a, heavy) } else { (a, b, heavy) }
        },
    )
    .collect()
}

fn two_stars(Room { edges, heavy, .. }: Room) -> Vec<Edge> {
    (1..=edges).map(|vertex| ((vertex > edges / 2).into(), vertex, heavy)).collect()
}

/// Each branch is a little longer than all that hangs below it on the spine.
fn long_branches(Room { edges, heavy, .. }: Room) -> Vec<Edge> {
    let (mut all, mut spine) = (Vec::new(), 0);
    for length in (1..=2 * edges.isqrt() + 1).rev().step_by(2) {
        let start = all.len() as i128 + 1;
        all.extend(
            (start..start + length)
                .map(|vertex| (if vertex == start { spine } else { vertex - 1 }, vertex, heavy)),
        );
        all.push((std::mem::replace(&mut spine, start + length), start + length, heavy));
    }
    all.truncate(edges as usize);
    all
}

fn zigzag(draft: &mut Draft, [left, right, _]: [VarId; 3], _: usize, _: &mut Dice) -> Option<()> {
    let (left, right) = (Target::of(draft, left)?, Target::of(draft, right)?);
    let side = left.range.size().min(right.range.size()).min(left.count() / 2 + 1);
    let path = (1..2 * side).map(|at| (at / 2, (at - 1) / 2));
    let others = iproduct!(0..left.range.size(), 0..right.range.size())
        .filter(|&(a, b)| a >= side || b > a || b + 1 < a);
    let edges = path.chain(others).take(left.rows.len()).collect_vec();
    left.fill(draft, edges.iter().cycle().map(|edge| left.range.low + edge.0))?;
    right.fill(draft, edges.iter().cycle().map(|edge| right.range.low + edge.1))
}
