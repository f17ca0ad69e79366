//! `tree(u, v)`, `forest`, `simple`, `connected`, `bipartite` and `acyclic`: the rows are edges.

use foldhash::HashSet;

use super::{Breach, Claim, Fact, Form, Table, parents};
use crate::random::Dice;
use crate::spec::column::Column;
use crate::spec::generate::graphs::{self, Components, Demands, Edge, Sides};
use crate::spec::generate::{Labels, Recipe, Shape};
use crate::spec::interval::Interval;
use crate::spec::mistake::Mistake;
use crate::spec::model::{AxisId, Expr, Kind, Op, Spec, VarId};
use crate::spec::resolve::{Call, Resolved, Resolver};

/// How often an edge is drawn again while it is a repeat.
const TRIES: usize = 30;

/// By default nothing is claimed, as for two names that only look like the ends of edges.
#[derive(Default)]
pub struct Graph {
    /// The first vertex and the last, unless the vertices are the values of `names`.
    range: Vec<Expr>,
    names: Option<(VarId, AxisId)>,
    /// An edge and its reverse are different edges.
    pub is_directed: bool,
    pub demands: Demands,
}

/// All the words about one pair of names make one fact.
pub fn declare(resolver: &mut Resolver, call: &Call) -> Resolved<()> {
    if ["tree", "forest"].contains(&call.name) && call.vars.len() == 1 {
        return parents::declare(resolver, call);
    }
    call.expect(2, "(u, v), with the two ends of each edge")?;
    let is_same =
        |fact: &Fact| fact.form.is_graph && call.vars.iter().all(|v| fact.vars.contains(v));
    let made = |resolver: &mut Resolver| {
        let home = resolver.axes_of(call)?.1;
        let fix = "bound both ends, as in 1 <= u, v <= n, or write u, v in name";
        let unknown = || Mistake::new(call.span, "nothing says what the vertices are", fix);
        Graph::on(&resolver.spec, [call.vars[0], call.vars[1]], home).ok_or_else(unknown)
    };
    let Graph { is_directed, demands, .. } = resolver.shared_claim(call, is_same, made)?;
    demands.is_forest |= ["tree", "forest"].contains(&call.name);
    demands.is_simple |= demands.is_forest || call.name == "simple";
    demands.is_connected |=
        matches!((call.name, call.arguments.len()), ("tree" | "connected", 2) | ("reaches", 3));
    demands.is_bipartite |= call.name == "bipartite";
    *is_directed |= ["acyclic", "reaches"].contains(&call.name);
    demands.is_acyclic |= call.name == "acyclic";
    Ok(())
}

impl Graph {
    fn on(spec: &Spec, ends: [VarId; 2], home: AxisId) -> Option<Self> {
        let [names, others] = ends.map(|var| spec.source_of(var));
        if names.is_some() && names == others {
            return Some(Self { names, ..Self::default() });
        }
        let widest = |is_upper, op| {
            let bounds = ends.iter().filter_map(|&var| spec.bound(var, home, is_upper));
            bounds.reduce(|all, one| if all == one { all } else { all.with(op, one) })
        };
        let range = vec![widest(false, Op::Min)?, widest(true, Op::Max)?];
        let are_numbered = ends.iter().all(|&var| spec.vars[var].kind == Kind::Integer);
        are_numbered.then(|| Self { range, ..Self::default() })
    }

    fn forbids_loops(&self) -> bool {
        self.demands.is_simple || self.demands.is_acyclic || self.demands.is_bipartite
    }

    /// What two edges share if one repeats the other.
    fn key(&self, (from, to): Edge) -> u64 {
        let (a, b) = if self.is_directed { (from, to) } else { (from.min(to), from.max(to)) };
        u64::from(a) << 32 | u64::from(b)
    }
}

impl Table<'_> {
    fn vertex_count(&self) -> i128 {
        match self.given[..] {
            [first, last] => (last - first + 1).max(0),
            _ => self.key(0).pool.range.size(),
        }
    }

    /// The vertex, from 0, at one end of an edge.
    fn vertex(&self, end: usize, row: usize) -> i128 {
        let (column, value) = (self.key(end), self.key(end).numbers[row]);
        self.given
            .first()
            .map(|first| value - first)
            .or_else(|| column.pool.position(value))
            .unwrap_or(-1)
    }

    #[inline]
    fn set_edge(&mut self, row: usize, ends: [i128; 2]) {
        for (&key, vertex) in self.keys.iter().zip(ends) {
            let Column { numbers, pool, .. } = &mut self.columns[key];
            numbers[row] =
                self.given.first().map_or_else(|| pool.value(vertex), |first| first + vertex);
        }
    }

    /// The edges with their ends numbered densely, and how many numbers that takes.
    fn edges(&self) -> (Vec<Edge>, usize) {
        let first = self.given.first().copied().unwrap_or(0);
        let direct = Interval::new(first, first + self.vertex_count() - 1);
        graphs::numbered([&self.key(0).numbers, &self.key(1).numbers], direct)
    }
}

impl Claim for Graph {
    fn form(&self) -> Form {
        Form { is_graph: true, source: self.names, given: self.range.clone(), ..Form::default() }
    }

    fn check(&self, table: &Table) -> Result<(), Breach> {
        let (
            Demands { is_simple, is_connected, is_acyclic, is_forest, is_bipartite },
            (edges, numbers),
        ) = (self.demands, table.edges());
        let (mut components, mut parts) = (Components::new(numbers), table.vertex_count());
        let mut sides = Sides::new(if is_bipartite { numbers } else { 0 });
        // In a forest, a repeat closes a cycle.
        let (mut seen, seeks_repeats) = (HashSet::default(), is_simple && !is_forest);
        seen.reserve(if seeks_repeats { edges.len() } else { 0 });
        for (row, &(from, to)) in edges.iter().enumerate() {
            let joins = (is_connected || is_forest) && components.join(from, to);
            parts -= i128::from(joins);
            if from == to && self.forbids_loops() {
                return Breach::at(Some(row), "is a loop");
            } else if seeks_repeats && !seen.insert(self.key((from, to))) {
                return Breach::at(Some(row), "is a repeated edge");
            } else if is_forest && !joins {
                return Breach::at(Some(row), "closes a cycle");
            } else if is_bipartite && !sides.part(from, to) {
                return Breach::at(Some(row), "closes a cycle of odd length");
            }
        }
        if is_connected && parts > 1 {
            let all = table.vertex_count();
            return Err(Breach::of_all(format!("the {all} vertices fall into {parts} parts")));
        }
        Breach::at(is_acyclic.then(|| edge_on_cycle(&edges, numbers)).flatten(), "lies on a cycle")
    }

    fn cpp(&self) -> String {
        let Demands { is_simple, is_connected, is_acyclic, is_forest, is_bipartite } = self.demands;
        format!(
            "const bool is_forest = {is_forest}, is_simple = {is_simple}, is_connected = {is_connected}, \
             is_acyclic = {is_acyclic}, is_bipartite = {is_bipartite}, is_directed = {};{CPP}",
            self.is_directed
        )
    }

    /// Such as m <= n(n-1)/2 for a simple graph.
    fn implied(&self, fact: &Fact, spec: &Spec) -> Vec<Expr> {
        let [from, to] = [0, 1].map(|end| Expr::Var(fact.vars[end]));
        let has_no_loops = self.forbids_loops() && !spec.is_word(fact.vars[0]);
        let mut rules = vec![(has_no_loops, from.with(Op::Equal, to).negated())];
        let less_one = |expr: &Expr| expr.clone().with(Op::Sub, Expr::Const(1));
        let vertices = match self.names {
            Some((names, within)) => spec.row_count(within, spec.vars[names].axis),
            None => Some(self.range[1].clone().with(Op::Sub, less_one(&self.range[0]))),
        };
        if let Some((vertices, edges)) = vertices.zip(spec.row_count(fact.home, fact.axis)) {
            let spanning = less_one(&vertices).with(Op::Max, Expr::Const(0));
            let ways = if self.is_directed && !self.demands.is_acyclic { 1 } else { 2 };
            let Demands { is_simple, is_connected, is_forest, is_bipartite, .. } = self.demands;
            let others = if is_bipartite { vertices.clone() } else { spanning.clone() };
            let pairs = vertices
                .with(Op::Mul, others)
                .with(Op::Div, Expr::Const(ways << u8::from(is_bipartite)));
            rules
                .push((is_forest && is_connected, edges.clone().with(Op::Equal, spanning.clone())));
            rules.push((is_forest && !is_connected, edges.clone().at_most(spanning.clone())));
            rules.push((is_connected, spanning.at_most(edges.clone())));
            rules.push((is_simple && !is_forest, edges.at_most(pairs)));
        }
        rules.into_iter().filter_map(|(applies, rule)| applies.then_some(rule)).collect()
    }

    fn draw(&self, table: &mut Table, recipe: &Recipe, dice: &mut Dice) {
        use Labels::{Backwards, InOrder, Shuffled};
        let (spec, from, to) = (table.spec, table.key(0).var, table.key(1).var);
        // Where one end never repeats, each edge leads from a parent to that child.
        let child = [to, from].into_iter().find(|&var| spec.is_distinct(var));
        let mut demands = self.demands;
        demands.is_acyclic |= child.is_some();
        demands.is_simple |= spec.is_key(from);
        let style = recipe.graph_style(dice);
        let labels =
            recipe.labels.unwrap_or(dice.pick(&[InOrder, Backwards, Shuffled, Shuffled, Shuffled]));
        let mut pairs = spec.ordered_pairs(spec.rows_of(spec.vars[from].axis)).into_iter();
        let lower = pairs.find(|pair| [(from, to), (to, from)].contains(&(pair.0, pair.1)));
        let forced =
            child.zip(lower).map(|(child, pair)| if pair.0 == child { Backwards } else { InOrder });
        let size = (table.vertex_count(), table.len());
        let (mut edges, vertex_at) =
            graphs::edges(dice, (style, forced.unwrap_or(labels)), size, demands);
        // `distinct` alone lets an edge stand in both directions.
        let is_directed = self.is_directed || !self.demands.is_simple && lower.is_none();
        if is_directed && !demands.is_acyclic {
            let reversed =
                edges.iter().map(|&(from, to)| (to, from)).take(table.len() - edges.len());
            edges.extend(Vec::from_iter(reversed));
        }
        if forced.is_some() && labels == Shuffled {
            dice.shuffle(&mut edges);
        }
        // The root is the one vertex that cannot be a child, if there is such.
        if let (Some(child), &[first, last], true) =
            (child, &table.given[..], edges.len() as i128 + 1 == size.0)
        {
            let allowed = table.key(usize::from(child == to)).pool.range;
            let wanted = [first, last].into_iter().find(|&vertex| !allowed.contains(vertex));
            let root = edges.iter().zip(1..).fold(0, |root, (edge, vertex)| root ^ edge.1 ^ vertex);
            if let Some(wanted) = wanted.map(|vertex| (vertex - first) as u32) {
                let swap =
                    |end: u32| if end == root || end == wanted { end ^ root ^ wanted } else { end };
                edges.iter_mut().for_each(|edge| *edge = (swap(edge.0), swap(edge.1)));
            }
        }
        for (row, (a, b)) in edges.into_iter().enumerate() {
            let (a, b) = if child == Some(from) { (b, a) } else { (a, b) };
            table.set_edge(row, [vertex_at(a), vertex_at(b)]);
        }
    }

    /// The edges that break it are moved: first to join parts, and then anywhere.
    fn repair(&self, table: &mut Table, dice: &mut Dice) {
        let Ok(vertices @ 2..) = u32::try_from(table.vertex_count()) else { return };
        let is_connected = self.demands.is_connected && vertices as usize <= table.len() + 1;
        let mut components = Components::new(if is_connected { vertices as usize } else { 0 });
        let (mut seen, mut spare, mut broken) = (HashSet::default(), Vec::new(), Vec::new());
        // Among far more vertices than edges, cycles are too rare to be worth the memory.
        let tracked = |is_wanted: bool| {
            Some(vertices as usize).filter(|&all| is_wanted && all <= 64 * table.len())
        };
        let mut trees = tracked(self.demands.is_forest && !is_connected).map(Components::new);
        let mut sides = tracked(self.demands.is_bipartite).map(Sides::new);
        let mut is_allowed = |edge: Edge| {
            (edge.0 != edge.1 || !self.forbids_loops())
                && (!self.demands.is_simple || seen.insert(self.key(edge)))
                && trees.as_mut().is_none_or(|trees| trees.join(edge.0, edge.1))
                && sides.as_mut().is_none_or(|sides| sides.part(edge.0, edge.1))
        };
        let edge_at = |row| {
            [0, 1].map(|end| table.vertex(end, row).rem_euclid(vertices.into()) as u32).into()
        };
        let mut edges: Vec<Edge> = (0..table.len()).map(edge_at).collect();
        for (row, &edge) in edges.iter().enumerate() {
            if !is_allowed(edge) {
                broken.push(row);
            } else if is_connected && !components.join(edge.0, edge.1) {
                spare.push(row);
            }
        }
        for vertex in (1..vertices).take_while(|_| is_connected) {
            let link = (dice.below(vertex as usize) as u32, vertex);
            if components.join(link.0, link.1) && is_allowed(link) {
                broken.pop().or_else(|| spare.pop()).into_iter().for_each(|row| edges[row] = link);
            }
        }
        for row in broken {
            let draws = (0..TRIES).map(|_| [(); 2].map(|()| dice.below(vertices as usize) as u32));
            edges[row] = draws.map(Edge::from).find(|&edge| is_allowed(edge)).unwrap_or(edges[row]);
        }
        (0..)
            .zip(&edges)
            .for_each(|(row, edge)| table.set_edge(row, [edge.0.into(), edge.1.into()]));
        if self.demands.is_acyclic && self.check(table).is_err() {
            (0..)
                .zip(edges)
                .for_each(|(row, (a, b))| table.set_edge(row, [a.min(b).into(), a.max(b).into()]));
        }
    }

    fn shapes(&self) -> Vec<Shape> {
        graphs::shapes(self.demands.is_forest, self.demands.is_connected)
    }
}

const CPP: &str = "
    Int parts = given.empty() ? (Int)known.size() : given[1] - given[0] + 1;
    std::map<Value, size_t> names;
    vector<size_t> root(2 * rows.size()), entering(root.size()), order, sides(is_bipartite ? 2 * root.size() : 0);
    vector<vector<size_t>> leaving(root.size());
    std::iota(root.begin(), root.end(), 0);
    std::iota(sides.begin(), sides.end(), 0);
    const auto find = [](vector<size_t> &above, size_t vertex) {
        while (above[vertex] != vertex) vertex = above[vertex] = above[above[vertex]];
        return vertex;
    };
    std::set<std::pair<size_t, size_t>> seen;
    for (const Row &row : rows) {
        const size_t a = names.emplace(row[0], names.size()).first->second, b = names.emplace(row[1], names.size()).first->second;
        require(a != b || !(is_simple || is_acyclic));
        require(!is_simple || (is_directed ? seen.emplace(a, b) : seen.emplace(std::min(a, b), std::max(a, b))).second);
        const size_t one = find(root, a), other = find(root, b);
        require(!is_forest || one != other);
        for (size_t side = 0; is_bipartite && side < 2; side++) {
            const size_t own = find(sides, 2 * a + side);
            require(own != find(sides, 2 * b + side));
            sides[own] = find(sides, 2 * b + 1 - side);
        }
        parts -= one != other, root[one] = other;
        leaving[a].push_back(b), entering[b]++;
    }
    require(!is_connected || parts <= 1);
    for (size_t vertex = 0; vertex < root.size(); vertex++)
        if (entering[vertex] == 0) order.push_back(vertex);
    for (size_t i = 0; i < order.size(); i++)
        for (size_t next : leaving[order[i]])
            if (--entering[next] == 0) order.push_back(next);
    require(!is_acyclic || order.size() == root.size());";

fn edge_on_cycle(edges: &[Edge], vertices: usize) -> Option<usize> {
    let edges = Vec::from_iter(edges.iter().map(|&(from, to)| (from as usize, to as usize)));
    let (mut entering, mut leaving) = (vec![0; vertices], vec![Vec::new(); vertices]);
    for &(from, to) in &edges {
        entering[to] += 1;
        leaving[from].push(to);
    }
    let mut free: Vec<_> = (0..vertices).filter(|&vertex| entering[vertex] == 0).collect();
    while let Some(vertex) = free.pop() {
        for &next in &leaving[vertex] {
            entering[next] -= 1;
            free.extend((entering[next] == 0).then_some(next));
        }
    }
    // Every vertex that is left is entered from another, so going backwards must reach a cycle.
    let mut last_entry = vec![None; vertices];
    for (at, &(from, to)) in edges.iter().enumerate() {
        last_entry[to] = (entering[from] > 0).then_some(at).or(last_entry[to]);
    }
    let start = last_entry.iter().find_map(|edge| *edge)?;
    (0..vertices).try_fold(start, |edge, _| last_entry[edges[edge].0])
}
