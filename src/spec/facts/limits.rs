//! `degree(u, v) <= 3` and `depth(u, v) <= 10`: how many edges meet at a vertex, and how many lie
//! between a tree's first vertex and any other.

use foldhash::{HashMap, HashSet};

use super::reach::Routes;
use super::{Breach, Claim, Fact, Form, Graph, NO_LIMIT, Table, graph};
use crate::random::Dice;
use crate::spec::generate::Recipe;
use crate::spec::generate::graphs::{self, Components, Demands};
use crate::spec::interval::Interval;
use crate::spec::model::{Expr, Op, Spec};
use crate::spec::resolve::{Call, Resolved, Resolver};
use crate::spec::solver::{Domains, Solver};

/// How often other ends are drawn for an edge.
const TRIES: usize = 200;

struct Limits {
    /// The first vertex, the last, the greatest degree and the greatest depth.
    given: Vec<Expr>,
    demands: Demands,
}

/// Both words about one pair of names make one fact.
pub fn declare(resolver: &mut Resolver, call: &Call) -> Resolved<()> {
    let refuse = |flaw: &str| {
        let fix = "write degree(u, v) <= 3, or tree(u, v); depth(u, v) <= 10; a `validator` can check anything else";
        call.refuse(&format!("`{}` {flaw}", call.name), fix)
    };
    let (Some((operator @ ("<" | "<="), bound)), [_, _]) = (call.comparison, &call.vars[..]) else {
        return refuse("takes the two ends of each edge, and an upper bound");
    };
    graph::declare(resolver, call)?;
    let bound = resolver.integer(bound)?.with(Op::Sub, Expr::Const((operator == "<").into()));
    let (home, spec) = (resolver.axes_of(call)?.1, &mut resolver.spec);
    let own = |fact: &Fact| fact.vars.contains(&call.vars[0]);
    let edges = spec.graph_of(call.vars[0]);
    let (&Graph { is_directed, demands, .. }, range) = edges.expect("it has been declared");
    if range.is_empty() || !spec.is_fixed_in(home, &bound) {
        return refuse("takes numbered vertices, and one bound for them all");
    } else if is_directed || demands.is_bipartite {
        return refuse("cannot be combined with `acyclic`, `reaches` or `bipartite`");
    } else if call.name == "depth" && !(demands.is_forest && demands.is_connected) {
        return refuse("is for a tree");
    }
    let unlimited = [range.to_vec(), vec![Expr::Const(NO_LIMIT); 2]].concat();
    let earlier =
        spec.facts.iter().position(|fact| own(fact) && fact.claim_as::<Limits>().is_some());
    let earlier = earlier.map(|at| spec.facts.remove(at));
    let mut given = earlier.as_ref().map_or(unlimited, |fact| fact.form.given.clone());
    let limit = &mut given[if call.name == "degree" { 2 } else { 3 }];
    *limit = limit.clone().with(Op::Min, bound);
    resolver.replace_fact(earlier, Limits { given, demands }, call)
}

/// The edges that have been placed.
#[derive(Default)]
struct Placed {
    degrees: HashMap<i128, i128>,
    edges: HashSet<[i128; 2]>,
}

impl Placed {
    fn degree(&self, vertex: i128) -> i128 {
        self.degrees.get(&vertex).copied().unwrap_or(0)
    }

    fn has(&self, [a, b]: [i128; 2]) -> bool {
        a == b || self.edges.contains(&[a.min(b), a.max(b)])
    }

    fn put(&mut self, table: &mut Table, row: usize, [a, b]: [i128; 2]) {
        [a, b].into_iter().for_each(|end| *self.degrees.entry(end).or_default() += 1);
        self.edges.insert([a.min(b), a.max(b)]);
        set_ends(table, row, [a, b]);
    }
}

/// The lesser end stays in the column that held the lesser one.
fn set_ends(table: &mut Table, row: usize, [a, b]: [i128; 2]) {
    let [from, to] = ends(table, row);
    table.set_pair(row, if (from <= to) == (a <= b) { (a, b) } else { (b, a) });
}

fn ends(table: &Table, row: usize) -> [i128; 2] {
    [0, 1].map(|end| table.key(end).numbers[row])
}

impl Limits {
    /// Places a spanning tree from the first vertex down. A child whose parent has no room gets another.
    /// Returns its rows, and the others.
    fn span(&self, table: &mut Table, dice: &mut Dice) -> (Vec<usize>, Vec<usize>) {
        let (first, degree, depth) = (table.given[0], table.given[2], table.given[3]);
        let mut is_left = vec![true; table.len()];
        let reached = self.demands.is_connected.then(|| Routes::of(table, false).search(first));
        let reached = reached.unwrap_or_default();
        // For each visit, its depth and how many more edges it has room for.
        let (mut places, mut open) = (vec![(0, degree)], vec![0]);
        for visit in &reached {
            let Some((row, before)) = visit.entry else { continue };
            let has_room = |at: usize| places[at].0 < depth && places[at].1 > 0;
            let mut parent = before as usize;
            while !has_room(parent) && !open.is_empty() {
                let at = dice.below(open.len());
                parent = if has_room(open[at]) { open[at] } else { open.swap_remove(at) };
            }
            set_ends(table, row as usize, [reached[parent].vertex, visit.vertex]);
            open.push(places.len());
            places.push((places[parent].0 + 1, degree - 1));
            places[parent].1 -= 1;
            is_left[row as usize] = false;
        }
        (0..table.len()).partition(|&row| !is_left[row])
    }
}

impl Claim for Limits {
    fn form(&self) -> Form {
        Form { given: self.given.clone(), ..Form::default() }
    }

    fn check(&self, table: &Table) -> Result<(), Breach> {
        let (first, last) = (table.given[0], table.given[1]);
        let (degree, depth) = (table.given[2], table.given[3]);
        let columns = [0, 1].map(|end| &table.key(end).numbers[..]);
        let (edges, vertices) = graphs::numbered(columns, Interval::new(first, last));
        let mut degrees = vec![0_u32; vertices];
        let mut is_full = |end: u32| {
            degrees[end as usize] += 1;
            i128::from(degrees[end as usize]) > degree
        };
        let crowded = edges.iter().position(|&(a, b)| is_full(a) || is_full(b));
        Breach::at(crowded, "is an edge too many at one vertex")?;
        let reached = (depth < NO_LIMIT).then(|| Routes::of(table, false).search(first));
        let mut depths = vec![0_u32];
        let too_deep = reached.iter().flatten().filter_map(|visit| visit.entry).find(|entry| {
            depths.push(depths[entry.1 as usize] + 1);
            i128::from(depths[depths.len() - 1]) > depth
        });
        Breach::at(too_deep.map(|entry| entry.0 as usize), "lies too deep")
    }

    fn cpp(&self) -> String {
        "std::map<Int, vector<Int>> beside;
    for (const Row &row : rows) beside[row[0].first].push_back(row[1].first), beside[row[1].first].push_back(row[0].first);
    for (const auto &one : beside) require((Int)one.second.size() <= given[2]);
    vector<Int> order = {given[0]};
    std::map<Int, Int> depths = {{given[0], 0}};
    for (size_t i = 0; i < order.size(); i++)
        for (const Int next : beside[order[i]])
            if (depths.emplace(next, depths[order[i]] + 1).second) require(depths[next] <= given[3]), order.push_back(next);"
            .into()
    }

    fn implied(&self, fact: &Fact, spec: &Spec) -> Vec<Expr> {
        let [first, last, degree] = [0, 1, 2].map(|at| self.given[at].clone());
        let ends = last.with(Op::Sub, first).with(Op::Add, Expr::Const(1)).with(Op::Mul, degree);
        let edges = fact.row_count(spec);
        Vec::from_iter(edges.map(|edges| edges.with(Op::Mul, Expr::Const(2)).at_most(ends)))
    }

    /// A tree has no more vertices than the full one of its degree and depth.
    fn narrow(&self, fact: &Fact, solver: &Solver, domains: &mut Domains) -> bool {
        let [degree, depth] =
            [2, 3].map(|at| solver.range(&self.given[at], domains).high.clamp(0, NO_LIMIT));
        let path = solver.spec.path(fact.home, fact.axis);
        let level = |at: i128| {
            degree.saturating_mul((degree - 1).max(0).saturating_pow(at as u32)).min(NO_LIMIT)
        };
        let most = if degree == 2 { 2 * depth } else { (0..depth.min(41)).map(level).sum() };
        depth == NO_LIMIT
            || !solver.describes_all_of(path[0])
            || solver.narrow_rows(&path, Interval::new(0, most), domains)
    }

    /// The graph has been drawn in its style already.
    fn draw(&self, table: &mut Table, _: &Recipe, dice: &mut Dice) {
        if self.check(table).is_err() {
            self.repair(table, dice);
        }
    }

    fn repair(&self, table: &mut Table, dice: &mut Dice) {
        let (first, last, degree) = (table.given[0], table.given[1], table.given[2]);
        let (spanning, rows) = self.span(table, dice);
        if rows.is_empty() {
            return;
        }
        let mut placed = Placed::default();
        spanning.into_iter().for_each(|row| placed.put(table, row, ends(table, row)));
        let mut open = Vec::from_iter((first..=last).take(2 * table.len() + 2));
        let (mut trees, count) = (Components::new(open.len()), open.len() as i128);
        let mut is_allowed = |placed: &Placed, edge: [i128; 2]| {
            let [a, b] = edge.map(|end| (end - first).rem_euclid(count.max(1)) as u32);
            edge.iter().all(|&end| placed.degree(end) < degree)
                && (edge[0] != edge[1] && !self.demands.is_simple || !placed.has(edge))
                && (!self.demands.is_forest || trees.join(a, b))
        };
        let mut kept: Vec<usize> = Vec::new();
        for row in rows {
            let mut edge = ends(table, row);
            for attempt in (0..TRIES).take_while(|_| count > 0) {
                if is_allowed(&placed, edge) {
                    placed.put(table, row, edge);
                    kept.push(row);
                    break;
                }
                // The last vertices with room may be joined already. Then they take over the ends of another edge.
                if let (Some(&other), true) =
                    (dice.any(&kept), attempt > TRIES / 4 && !self.demands.is_forest)
                {
                    let ([a, b], [c, d]) = (edge, ends(table, other));
                    let has_room =
                        placed.degree(a) + i128::from(a == b) < degree && placed.degree(b) < degree;
                    if has_room && !placed.has([a, c]) && !placed.has([b, d]) {
                        [c, d]
                            .into_iter()
                            .for_each(|end| *placed.degrees.entry(end).or_default() -= 1);
                        placed.put(table, other, [a, c]);
                        placed.put(table, row, [b, d]);
                        break;
                    }
                }
                edge = [(); 2].map(|()| {
                    loop {
                        let at = dice.below(open.len());
                        if open.len() == 1 || placed.degree(open[at]) < degree {
                            break open[at];
                        }
                        open.swap_remove(at);
                    }
                });
            }
        }
    }
}
