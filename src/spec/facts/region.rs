//! `connected(g, ".")` and `reaches(g, ".", "S", "G")`: the open cells of a grid are one region, or lead
//! from a start to a goal. A step is to a cell that shares a side.

use std::collections::VecDeque;

use itertools::Itertools;

use super::{Breach, Claim, Fact, Form, Table};
use crate::random::Dice;
use crate::spec::model::Expr;
use crate::spec::resolve::{Call, Resolved, Resolver};

struct Region {
    /// The values of the cells that may be entered. Walls are opened with one of the first list.
    ground: Vec<i128>,
    open: Vec<i128>,
    /// The values that mark starts and goals, if some do.
    marks: Option<[Vec<i128>; 2]>,
    /// The grid's width, and then the row and column of a start and of a goal if those are given.
    given: Vec<Expr>,
}

/// Whether a call of `connected` or `reaches` is about a grid, and not about edges.
pub fn is_meant(call: &Call) -> bool {
    call.vars.len() == 1 && call.arguments.len() > 1
}

pub fn declare(resolver: &mut Resolver, call: &Call) -> Resolved<()> {
    let (grid, ends) = (&call.arguments[0], &call.arguments[2..]);
    let axes = resolver.axes_round(grid, 2)?;
    let (home, ground) =
        (resolver.spec.axes[axes[1]].parent, resolver.values_of(grid, &call.arguments[1])?);
    let (mut given, mut marks) = (vec![resolver.spec.axes[axes[0]].count.clone()], None);
    match (call.name, ends) {
        ("connected", []) => {}
        ("reaches", [start, goal]) => {
            marks = Some([resolver.values_of(grid, start)?, resolver.values_of(grid, goal)?])
        }
        ("reaches", [_, _, _, _]) => {
            for end in ends {
                given.push(resolver.integer(end)?);
            }
        }
        _ => {
            let fix = r#"write connected(g, "."), reaches(g, ".", "S", "G") or reaches(g, ".", 1, 1, n, m)"#;
            return call.misused(fix);
        }
    }
    if !given.iter().all(|one| resolver.spec.is_fixed_in(home, one)) {
        let flaw = "a region needs rows of one length, and one start and goal for the grid";
        return call.refuse(flaw, "check it with a `validator`");
    }
    let open = ground.iter().chain(marks.iter().flatten().flatten()).copied().collect();
    let place = (resolver.axes_of(call)?.0, home);
    resolver.spec.facts.push(Fact::new(
        Region { ground, open, marks, given },
        &call.vars,
        place,
        call.span,
    ));
    Ok(())
}

/// For each cell, how many walls lie on the best route to it, and the cell before it there.
type Routes = Vec<(usize, usize)>;

impl Region {
    fn is_whole(&self) -> bool {
        self.marks.is_none() && self.given.len() == 1
    }

    /// The cells that are starts, and those that are goals.
    fn ends(&self, table: &Table) -> [Vec<usize>; 2] {
        let (cells, width) = (&table.key(0).numbers, table.given[0]);
        let holding =
            |values: &Vec<i128>| cells.iter().positions(|cell| values.contains(cell)).collect_vec();
        let placed = |row: i128, column: i128| {
            let cell =
                usize::try_from((row - 1).saturating_mul(width).saturating_add(column - 1)).ok();
            Vec::from_iter(cell.filter(|&cell| cell < cells.len() && (1..=width).contains(&column)))
        };
        match (&self.marks, &table.given[1..]) {
            (Some(marks), _) => marks.each_ref().map(holding),
            (None, &[row, column, last_row, last_column]) => {
                [placed(row, column), placed(last_row, last_column)]
            }
            _ => {
                let all = holding(&self.open);
                [Vec::from_iter(all.first().copied()), all]
            }
        }
    }

    /// A breadth-first search that crosses only the walls that `may_open`, and as few as it can.
    fn routes(&self, table: &Table, starts: &[usize], may_open: impl Fn(usize) -> bool) -> Routes {
        let (cells, width) = (&table.key(0).numbers, table.given[0].max(1) as usize);
        let (mut routes, mut queue) = (vec![(usize::MAX, 0); cells.len()], VecDeque::new());
        let mut enter = |queue: &mut VecDeque<_>, cell: usize, (walls, from): (usize, usize)| {
            let is_wall = !self.open.contains(&cells[cell]);
            let walls = walls + usize::from(is_wall);
            if walls < routes[cell].0 && (!is_wall || may_open(cell)) {
                routes[cell] = (walls, from);
                queue.insert(if is_wall { queue.len() } else { 0 }, (walls, cell));
            }
        };
        starts.iter().for_each(|&start| enter(&mut queue, start, (0, start)));
        while let Some((walls, cell)) = queue.pop_front() {
            let column = cell % width;
            let sides = [
                (column > 0).then(|| cell - 1),
                (column + 1 < width).then_some(cell + 1),
                cell.checked_sub(width),
                Some(cell + width),
            ];
            for next in sides.into_iter().flatten().filter(|&next| next < cells.len()) {
                enter(&mut queue, next, (walls, cell));
            }
        }
        routes
    }

    /// Opens as few walls as it can on the way to each cell that must be reached.
    fn carve(&self, table: &mut Table, may_open: impl Fn(usize) -> bool) {
        let [starts, mut goals] = self.ends(table);
        let mut routes = self.routes(table, &starts, may_open);
        if !self.is_whole() {
            goals = Vec::from_iter(goals.into_iter().min_by_key(|&goal| routes[goal].0));
        }
        let cells = &mut table.key_mut(0).numbers;
        let count = |value: &&i128| {
            (cells.iter().filter(|cell| cell == value).count(), **value == b'.'.into())
        };
        let Some(&filler) = self.ground.iter().max_by_key(count) else { return };
        for mut cell in goals {
            while (1..usize::MAX).contains(&routes[cell].0) {
                if !self.open.contains(&cells[cell]) {
                    cells[cell] = filler;
                }
                (routes[cell].0, cell) = (0, routes[cell].1);
            }
        }
    }
}

impl Claim for Region {
    fn form(&self) -> Form {
        Form { given: self.given.clone(), ..Form::default() }
    }

    fn check(&self, table: &Table) -> Result<(), Breach> {
        let [starts, goals] = self.ends(table);
        let routes = self.routes(table, &starts, |_| false);
        if self.is_whole() {
            return Breach::at(
                goals.into_iter().find(|&goal| routes[goal].0 > 0),
                "is cut off from the first such cell",
            );
        }
        let is_reached = goals.iter().any(|&goal| routes[goal].0 == 0);
        is_reached
            .then_some(())
            .ok_or_else(|| Breach::of_all("no route leads from the start to the goal"))
    }

    fn cpp(&self) -> String {
        let [starts, goals] = self.marks.clone().unwrap_or_default();
        let [open, starts, goals] =
            [&self.open, &starts, &goals].map(|values| values.iter().join(", "));
        format!(
            "const std::set<Int> open = {{{open}}}, starts = {{{starts}}}, goals = {{{goals}}};
    const bool is_whole = {};{CPP}",
            self.is_whole()
        )
    }

    /// The border is opened last, since a rule often walls it.
    fn repair(&self, table: &mut Table, _: &mut Dice) {
        let (width, cells) = (table.given[0].max(1) as usize, table.len());
        self.carve(table, |cell| {
            cell >= width && cell + width < cells && (1..width - 1).contains(&(cell % width))
        });
        self.carve(table, |_| true);
    }
}

const CPP: &str = "
    const Int width = given[0], cells = rows.size();
    const auto is_end = [&](Int cell, size_t end) {
        if (given.size() == 1) return (end ? goals : starts).count(rows[cell][0].first) > 0;
        return cell / width + 1 == given[1 + 2 * end] && cell % width + 1 == given[2 + 2 * end];
    };
    vector<Int> order;
    vector<bool> is_reached(cells);
    const auto enter = [&](Int cell) {
        if (cell < 0 || cell >= cells || is_reached[cell] || !open.count(rows[cell][0].first)) return;
        is_reached[cell] = true, order.push_back(cell);
    };
    for (Int cell = 0; cell < cells; cell++)
        if (is_whole ? order.empty() : is_end(cell, 0)) enter(cell);
    for (size_t i = 0; i < order.size(); i++) {
        const Int cell = order[i];
        enter(cell - width), enter(cell + width);
        if (cell % width > 0) enter(cell - 1);
        if (cell % width + 1 < width) enter(cell + 1);
    }
    for (Int cell = 0; is_whole && cell < cells; cell++) require(is_reached[cell] || !open.count(rows[cell][0].first));
    require(is_whole || std::any_of(order.begin(), order.end(), [&](Int cell) { return is_end(cell, 1); }));";
