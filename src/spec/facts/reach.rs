//! `reaches(u, v, s, t)`: the directed edges lead from s to t. Without t, they lead to every vertex.
//! `connected(u, v, s, t)` is the same for undirected edges.

use std::iter::successors;
use std::mem::replace;

use foldhash::HashSet;
use itertools::Itertools;

use super::{Breach, Claim, Fact, Form, Table, graph, region};
use crate::random::Dice;
use crate::spec::generate::{Recipe, graphs};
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

/// The vertices that can be reached, nearest first, each with the row of the edge that leads to it.
type Reached = Vec<(i128, Option<usize>)>;

pub fn search(table: &Table, start: i128, is_directed: bool) -> Reached {
    let ends = [0, 1].map(|end| &table.key(end).numbers[..]);
    let span = ends[0].iter().chain(ends[1]).copied().map(Interval::point).reduce(Interval::hull);
    let (edges, vertices) = graphs::numbered(ends, span.unwrap_or(Interval::TRUE));
    // An end of an edge is numbered 2 * row + side. Those at one vertex are linked, in order.
    let vertex_at = |end: u32| <[u32; 2]>::from(edges[end as usize / 2])[end as usize % 2] as usize;
    let (mut first, mut next) = (vec![None; vertices], vec![None; 2 * edges.len()]);
    let all = 0..2 * edges.len() as u32;
    for end in all.clone().rev().filter(|end| !is_directed || end % 2 == 0) {
        next[end as usize] = first[vertex_at(end)].replace(end);
    }
    let value_at = |end: u32| ends[end as usize % 2][end as usize / 2];
    let mut queue = Vec::from_iter({ all }.find(|&end| value_at(end) == start).map(vertex_at));
    let (mut reached, mut is_reached) = (vec![(start, None)], vec![false; vertices]);
    queue.iter().for_each(|&vertex| is_reached[vertex] = true);
    for at in 0.. {
        let Some(&vertex) = queue.get(at) else { break };
        for far in successors(first[vertex], |&end| next[end as usize]).map(|end| end ^ 1) {
            if !replace(&mut is_reached[vertex_at(far)], true) {
                reached.push((value_at(far), Some(far as usize / 2)));
                queue.push(vertex_at(far));
            }
        }
    }
    reached
}

/// Exchanges the numbers of two vertices.
fn swap(table: &mut Table, one: i128, other: i128) {
    for end in 0..2 {
        for vertex in
            table.key_mut(end).numbers.iter_mut().filter(|vertex| [one, other].contains(vertex))
        {
            *vertex = one + other - *vertex;
        }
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
        let best =
            starts.max_by_key(|&vertex| search(table, vertex, is_directed).len()).unwrap_or(start);
        swap(table, best, start);
        let reached = search(table, start, is_directed);
        let entries = reached.iter().filter_map(|&(vertex, row)| Some((vertex, row?)));
        for (vertex, row) in entries.filter(|_| self.is_directed) {
            table.set_pair(row, (table.beside(row, vertex), vertex));
        }
        if let ([_, goal], [_, .., (farthest, _)]) = (&table.given[..], &reached[..])
            && *goal != start
            && (is_far || reached.iter().all(|one| one.0 != *goal))
        {
            let ends = (*goal, *farthest);
            swap(table, ends.0, ends.1);
        }
    }

    /// Where each edge leads to a higher number, moves some so that they lead in from reached vertices.
    fn rewire(table: &mut Table, dice: &mut Dice) {
        let start = table.given[0];
        if let [_, goal] = table.given[..] {
            let mut reached = search(table, start, true);
            let row = reached.pop().and_then(|last| last.1).unwrap_or(0);
            let from = reached.iter().map(|one| one.0).rfind(|&vertex| vertex < goal);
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
        let (start, reached) = (table.given[0], search(table, table.given[0], self.is_directed));
        let flaw = match table.given[1..] {
            [goal] if reached.iter().all(|one| one.0 != goal) => {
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
