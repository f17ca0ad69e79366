//! `tree(p)`, `tree(p, 0)` and `forest(p, -1)`: each row is a vertex's parent, in any order. A root has the
//! mark, and where there is none, the first vertex is the root and has no row.

use itertools::Itertools;

use super::{Breach, Claim, Form, Table};
use crate::random::Dice;
use crate::spec::generate::{Labels, Recipe, Shape, graphs};
use crate::spec::model::Expr;
use crate::spec::resolve::{Call, Resolved, Resolver};

struct Parents {
    last_vertex: Expr,
    mark: Option<Expr>,
    is_tree: bool,
}

pub fn declare(resolver: &mut Resolver, call: &Call) -> Resolved<()> {
    let (axis, home) = resolver.axes_of(call)?;
    let mark = call.arguments.get(1).map(|mark| resolver.integer(mark)).transpose()?;
    let (spec, is_tree) = (&resolver.spec, call.name == "tree");
    let is_last = |bound: &Expr| {
        let count = spec.axes[axis].count.vars();
        spec.axes[axis].parent == home
            && !spec.axes[axis].is_branch
            && count.iter().all(|size| bound.vars().contains(size))
    };
    let last_vertex = spec.bound(call.vars[0], home, true).filter(is_last);
    let is_marked = mark.as_ref().map_or(is_tree, |mark| matches!(mark, Expr::Const(..=0)));
    let Some(last_vertex) = last_vertex.filter(|_| is_marked && call.arguments.len() <= 2) else {
        if spec.is_parent_array(call.vars[0]) {
            return call.refuse(
                "this is for parents in any order",
                "leave it out, since a bound such as p <= index(p) makes a tree already",
            );
        }
        let fix = "write p[n]; 0 <= p <= n; tree(p, 0), where the root has 0, or p[n - 1]; 1 <= p <= n; tree(p), where it is 1; for edges, write tree(u, v)";
        return call.misused(fix);
    };
    resolver.add_fact(Parents { last_vertex, mark, is_tree }, call)
}

impl Parents {
    /// The number of the first vertex, and each vertex's parent from 0: `None` at a root, and itself if it names no vertex.
    fn read(&self, table: &Table) -> (i128, Vec<Option<usize>>) {
        let (unlisted, mark) = (usize::from(self.mark.is_none()), table.given.get(1));
        let count = table.len() + unlisted;
        let first = table.given[0] + 1 - count as i128;
        let parent = |(value, vertex): (&i128, usize)| {
            let known = usize::try_from(value - first).ok().filter(|&parent| parent < count);
            (Some(value) != mark).then_some(known.unwrap_or(vertex))
        };
        let listed = table.key(0).numbers.iter().zip(unlisted..).map(parent);
        (first, std::iter::repeat_n(None, unlisted).chain(listed).collect())
    }

    fn write(&self, table: &mut Table, first: i128, parents: &[Option<usize>]) {
        let mark = table.given.get(1).copied().unwrap_or(0);
        let listed = parents.iter().skip(self.mark.is_none().into());
        table.key_mut(0).numbers =
            listed.map(|parent| parent.map_or(mark, |at| first + at as i128)).collect();
    }
}

/// One vertex of each cycle.
fn on_cycles(parents: &[Option<usize>]) -> Vec<usize> {
    let mut walks = vec![usize::MAX; parents.len()];
    let cycle = |start: usize| {
        let mut vertex = start;
        while walks[vertex] == usize::MAX {
            walks[vertex] = start;
            vertex = parents[vertex]?;
        }
        (walks[vertex] == start).then_some(vertex)
    };
    (0..parents.len()).filter_map(cycle).collect()
}

impl Claim for Parents {
    fn form(&self) -> Form {
        let given = [&self.last_vertex].into_iter().chain(&self.mark).cloned().collect();
        Form { unlisted: Some(self.mark.is_none().into()), given, ..Form::default() }
    }

    fn check(&self, table: &Table) -> Result<(), Breach> {
        let (parents, unlisted) = (self.read(table).1, usize::from(self.mark.is_none()));
        Breach::at(
            on_cycles(&parents).first().map(|vertex| vertex - unlisted),
            "leads to no root",
        )?;
        let second = parents.iter().positions(Option::is_none).nth(1);
        Breach::at(second.filter(|_| self.is_tree), "is a second root")
    }

    fn cpp(&self) -> String {
        format!(
            "const Int unlisted = given.size() == 1, count = rows.size() + unlisted, first = given[0] + 1 - count;
    vector<Int> walks(count, -1);
    Int roots = 0;
    for (Int start = 0; start < count; start++)
        for (Int vertex = start; walks[vertex] < 0;) {{
            walks[vertex] = start;
            if (unlisted ? vertex == 0 : rows[vertex][0].first == given[1]) {{ roots++; break; }}
            vertex = rows[vertex - unlisted][0].first - first;
            require(0 <= vertex && vertex < count && walks[vertex] != start);
        }}
    require(roots <= 1 || !{});",
            self.is_tree
        )
    }

    fn draw(&self, table: &mut Table, recipe: &Recipe, dice: &mut Dice) {
        let (first, mut parents) = self.read(table);
        let style = recipe.graph_style(dice);
        let (count, mut names) = (parents.len(), Vec::from_iter(0..parents.len()));
        let movable = &mut names[self.mark.is_none().into()..];
        match recipe.labels.unwrap_or(Labels::Shuffled) {
            Labels::InOrder => {}
            Labels::Backwards => movable.reverse(),
            Labels::Shuffled => dice.shuffle(movable),
        }
        let roots = if self.is_tree || style.is_tree() { 1 } else { dice.skewed(count.max(1)) };
        for vertex in 0..count {
            parents[names[vertex]] =
                (vertex >= roots).then(|| names[graphs::parent(dice, style, vertex, count)]);
        }
        self.write(table, first, &parents);
    }

    /// Each cycle is cut, and what then has no parent hangs from the first root.
    fn repair(&self, table: &mut Table, _: &mut Dice) {
        let (first, mut parents) = self.read(table);
        on_cycles(&parents).into_iter().for_each(|vertex| parents[vertex] = None);
        if let (true, [root, others @ ..]) =
            (self.is_tree, &parents.iter().positions(Option::is_none).collect_vec()[..])
        {
            others.iter().for_each(|&other| parents[other] = Some(*root));
        }
        self.write(table, first, &parents);
    }

    fn shapes(&self) -> Vec<Shape> {
        graphs::shapes(true, self.is_tree)
    }
}
