//! `reaches(u, v, s, t)`: the directed edges lead from s to t. Without t, they lead to every vertex.
//! `connected(u, v, s, t)` is the same for undirected edges.

use std::mem::replace;

use foldhash::HashSet;
use itertools::Itertools;

use super::{Breach, Claim, Fact, Form, Table, graph, region};
use crate::random::Dice;
use crate::spec::generate::Recipe;
use crate::spec::generate::graphs::{self, Edge};
use crate::spec::interval::Interval;
use crate::spec::model::{Expr, Op, Spec};
use crate::spec::resolve::{Call, Resolved, Resolver};

/// How many vertices are tried as the one that gets the start's number.
const STARTS: usize = 4;

struct Reach {
    /// The start and the goal, or else the start, the first vertex and the last.
    given: Vec<Expr>,
    is_directed: bool,
    /// Turning an edge round breaks no other fact.
    may_turn: bool,
}

pub fn declare(resolver: &mut Resolver, call: &Call) -> Resolved<()> {
    if region::is_meant(call) {
        return region::declare(resolver, call);
    }
    let is_directed = call.name == "reaches";
    match (is_directed, call.arguments.len()) {
        (false, 2) => return graph::declare(resolver, call),
        (true, 3) | (_, 4) => graph::declare(resolver, call)?,
        (false, _) => {
            return call
                .misused("write connected(u, v), or connected(u, v, 1, n) for two vertices");
        }
        (true, _) => {
            return call.misused("write reaches(u, v, 1, n), or reaches(u, v, 1) for every vertex");
        }
    }
    let mut given: Vec<_> =
        call.arguments[2..].iter().map(|end| resolver.integer(end)).try_collect()?;
    let (home, spec) = (resolver.axes_of(call)?.1, &resolver.spec);
    let (graph, range) = spec.graph_of(call.vars[0]).expect("it has been declared");
    if range.is_empty() || !given.iter().all(|end| spec.is_fixed_in(home, end)) {
        return call.refuse(
            "a route takes numbered vertices, and one start for all the edges",
            "check it with a `validator`",
        );
    }
    if given.len() == 1 {
        given.extend_from_slice(range);
    }
    resolver.add_fact(Reach { given, is_directed, may_turn: !graph.demands.is_acyclic }, call)
}

/// A vertex that a search has reached.
#[derive(Clone, Copy)]
pub struct Visit {
    pub vertex: i128,
    /// The row of the edge that leads to it, and where the vertex before it stands among the visits.
    pub entry: Option<(u32, u32)>,
}

/// The edges of a table, by the vertices that they leave. An end of an edge is numbered 2 * row + side.
pub struct Routes<'a> {
    ends: [&'a [i128]; 2],
    edges: Vec<Edge>,
    /// Where each vertex's ways start. A way is the vertex that it leads to, and the end there.
    starts: Vec<u32>,
    ways: Vec<(u32, u32)>,
}

impl<'a> Routes<'a> {
    pub fn of(table: &'a Table, is_directed: bool) -> Self {
        let ends = [0, 1].map(|end| &table.key(end).numbers[..]);
        let span = Interval::spanning(ends[0].iter().chain(ends[1]).copied());
        let (edges, vertices) = graphs::numbered(ends, span.unwrap_or(Interval::TRUE));
        let all = || {
            let both = |(row, &(a, b)): (usize, &Edge)| {
                let ways = [(a, (b, 2 * row as u32 + 1)), (b, (a, 2 * row as u32))];
                ways.into_iter().take(2 - usize::from(is_directed))
            };
            edges.iter().enumerate().flat_map(both)
        };
        let mut starts = vec![0; vertices + 1];
        all().for_each(|(from, _)| starts[from as usize] += 1);
        (0..vertices).for_each(|vertex| starts[vertex + 1] += starts[vertex]);
        let mut ways = vec![(0, 0); starts[vertices] as usize];
        all().rev().for_each(|(from, way)| {
            starts[from as usize] -= 1;
            ways[starts[from as usize] as usize] = way;
        });
        Self { ends, edges, starts, ways }
    }

    /// The vertices that can be reached from `start`, nearest first.
    pub fn search(&self, start: i128) -> Vec<Visit> {
        let [from, to] = self.ends.map(|ends| ends.iter().position(|&vertex| vertex == start));
        let first = from.map(|row| self.edges[row].0).or(to.map(|row| self.edges[row].1));
        let (mut queue, mut is_reached) = (Vec::from_iter(first), vec![false; self.starts.len()]);
        queue.iter().for_each(|&vertex| is_reached[vertex as usize] = true);
        let mut entries = Vec::new();
        for at in 0.. {
            let Some(&vertex) = queue.get(at as usize) else { break };
            let [first, last] = [vertex, vertex + 1].map(|at| self.starts[at as usize] as usize);
            for &(next, end) in &self.ways[first..last] {
                if !replace(&mut is_reached[next as usize], true) {
                    queue.push(next);
                    entries.push((end, at));
                }
            }
        }
        let visits = entries.into_iter().map(|(end, before)| Visit {
            vertex: self.ends[end as usize % 2][end as usize / 2],
            entry: Some((end / 2, before)),
        });
        [Visit { vertex: start, entry: None }].into_iter().chain(visits).collect()
    }
}

fn swapped(vertex: i128, one: i128, other: i128) -> i128 {
    if vertex == one || vertex == other { one + other - vertex } else { vertex }
}

/// Exchanges the numbers of two vertices.
fn swap(table: &mut Table, one: i128, other: i128) {
    for end in 0..2 {
        let vertices = table.key_mut(end).numbers.iter_mut();
        vertices.for_each(|vertex| *vertex = swapped(*vertex, one, other));
    }
}

impl Reach {
    /// Renumbers vertices and turns edges, which keeps the graph's shape. With `is_far`, the goal is the farthest vertex.
    fn rearrange(&self, table: &mut Table, is_far: bool) {
        let (start, is_directed) = (table.given[0], !self.may_turn);
        let heads: HashSet<_> = table.key(1).numbers.iter().collect();
        let sources = table.key(0).numbers.iter().filter(|vertex| !heads.contains(vertex));
        let starts =
            sources.chain(&table.key(0).numbers).copied().unique().take(STARTS).chain([start]);
        let routes = Routes::of(table, is_directed);
        let reached = starts.map(|vertex| routes.search(vertex)).max_by_key(Vec::len);
        let reached = reached.expect("there is a start");
        for visit in reached.iter().filter(|_| self.is_directed) {
            if let Some((row, before)) = visit.entry {
                table.set_pair(row as usize, (reached[before as usize].vertex, visit.vertex));
            }
        }
        let best = reached[0].vertex;
        swap(table, best, start);
        let mut vertices = reached.iter().map(|visit| swapped(visit.vertex, best, start));
        if let (&[_, goal], Some(farthest)) = (&table.given[..], vertices.clone().next_back())
            && goal != start
            && farthest != start
            && (is_far || !vertices.contains(&goal))
        {
            swap(table, goal, farthest);
        }
    }

    /// Where each edge leads to a higher number, moves some so that they lead in from reached vertices.
    fn rewire(table: &mut Table, dice: &mut Dice) {
        let start = table.given[0];
        if let [_, goal] = table.given[..] {
            let mut reached = Routes::of(table, true).search(start);
            let row = reached.pop().and_then(|last| last.entry).map_or(0, |entry| entry.0 as usize);
            let from = reached.iter().map(|one| one.vertex).rfind(|&vertex| vertex < goal);
            return table.set_pair(row, (from.unwrap_or(start), goal));
        }
        let (mut entered, heads) = (HashSet::default(), &table.key(1).numbers);
        let spare = heads.iter().positions(|&head| !entered.insert(head)).collect_vec();
        let lacking = (start + 1..=table.given[2]).filter(|vertex| !entered.contains(vertex));
        for (row, vertex) in spare.into_iter().zip(lacking) {
            table.set_pair(row, (dice.between(start, vertex - 1), vertex));
        }
    }

    fn mend(&self, table: &mut Table, is_far: bool, dice: &mut Dice) {
        let (spec, from, to) = (table.spec, table.key(0).var, table.key(1).var);
        let pairs = spec.ordered_pairs(spec.rows_of(spec.vars[from].axis));
        if table.len() == 0 {
            return;
        }
        let is_rising = pairs.iter().any(|pair| (pair.0, pair.1) == (from, to));
        if !is_rising || !self.is_directed {
            self.rearrange(table, is_far);
        }
        if is_rising {
            for row in 0..table.len() {
                let ends = table.row(row).minmax().into_option().expect("an edge has ends");
                table.set_pair(row, ends);
            }
            if self.check(table).is_err() {
                Self::rewire(table, dice);
            }
        }
    }
}

impl Claim for Reach {
    fn form(&self) -> Form {
        Form { given: self.given.clone(), ..Form::default() }
    }

    fn check(&self, table: &Table) -> Result<(), Breach> {
        let start = table.given[0];
        let reached = Routes::of(table, self.is_directed).search(start);
        let flaw = match table.given[1..] {
            [goal] if reached.iter().all(|one| one.vertex != goal) => {
                format!("no route leads from {start} to {goal}")
            }
            [first, last] if (reached.len() as i128) <= last - first => {
                format!("{start} reaches {} of the {} vertices", reached.len(), last - first + 1)
            }
            _ => return Ok(()),
        };
        Err(Breach::of_all(flaw))
    }

    fn cpp(&self) -> String {
        format!("const bool is_directed = {};", self.is_directed)
            + "
    std::map<Int, vector<Int>> leaving;
    for (const Row &row : rows) {
        leaving[row[0].first].push_back(row[1].first);
        if (!is_directed) leaving[row[1].first].push_back(row[0].first);
    }
    vector<Int> order = {given[0]};
    std::set<Int> reached = {given[0]};
    for (size_t i = 0; i < order.size(); i++)
        for (const Int next : leaving[order[i]])
            if (reached.insert(next).second) order.push_back(next);
    require(given.size() == 2 ? reached.count(given[1]) > 0 : (Int)order.size() > given[2] - given[1]);"
    }

    fn implied(&self, fact: &Fact, spec: &Spec) -> Vec<Expr> {
        let ([start, goal], Some(edges)) = (&self.given[..], spec.row_count(fact.home, fact.axis))
        else {
            return Vec::new();
        };
        vec![start.clone().with(Op::Equal, goal.clone()).or(Expr::Const(1).at_most(edges))]
    }

    /// The graph has been drawn in its style already.
    fn draw(&self, table: &mut Table, _: &Recipe, dice: &mut Dice) {
        let is_far = dice.one_in(2);
        self.mend(table, is_far, dice);
    }

    fn repair(&self, table: &mut Table, dice: &mut Dice) {
        self.mend(table, false, dice);
    }
}
