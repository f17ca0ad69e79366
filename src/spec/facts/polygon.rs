//! `polygon(x, y)` and `convex(x, y)`: the rows are the vertices of a simple or a strictly convex polygon,
//! counter-clockwise unless `clockwise` or `either_way` says otherwise.

use std::cmp::Ordering;

use itertools::Itertools;

use super::distinct::Distinct;
use super::{Breach, Claim, Fact, Form, Table};
use crate::random::Dice;
use crate::spec::generate::Recipe;
use crate::spec::geometry::{self, MAX_COORDINATE, Point};
use crate::spec::interval::Interval;
use crate::spec::model::{Expr, Spec};
use crate::spec::resolve::{Call, Resolved, Resolver};
use crate::spec::solver::{Domains, Solver};

#[derive(Default)]
struct Polygon {
    is_convex: bool,
    is_clockwise: bool,
    is_either_way: bool,
}

pub fn expect_points(spec: &Spec, call: &Call) -> Resolved<()> {
    call.expect(2, "(x, y), with the coordinates of each point")?;
    if !call.vars.iter().all(|&var| spec.is_number(var) && spec.listed(var).is_none()) {
        return call
            .refuse("coordinates are numbers in a range", "bound both, as in 0 <= x, y <= 1e9");
    }
    Ok(())
}

/// All the words about one pair of names make one fact.
pub fn declare(resolver: &mut Resolver, call: &Call) -> Resolved<()> {
    expect_points(&resolver.spec, call)?;
    let is_same = |fact: &Fact| fact.vars == call.vars && fact.claim_as::<Polygon>().is_some();
    let Polygon { is_convex, is_clockwise, is_either_way } =
        resolver.shared_claim(call, is_same, |_| Ok(Polygon::default()))?;
    *is_convex |= call.name == "convex";
    *is_clockwise |= call.name == "clockwise";
    *is_either_way |= call.name == "either_way" && !*is_clockwise;
    Ok(())
}

pub fn points(table: &Table) -> Vec<Point> {
    table.key(0).numbers.iter().copied().zip(table.key(1).numbers.iter().copied()).collect()
}

pub fn check_near(points: &[Point]) -> Result<(), Breach> {
    let is_far = |point: &Point| point.0.abs().max(point.1.abs()) > MAX_COORDINATE;
    Breach::at(points.iter().position(is_far), "is past the limit of 18 digits for a point")
}

/// The ranges that the points span.
pub fn extents(points: &[Point]) -> [Interval; 2] {
    let span = |of: fn(&Point) -> i128| Interval::spanning(points.iter().map(of));
    [span(|point| point.0), span(|point| point.1)].map(|range| range.unwrap_or(Interval::point(0)))
}

/// Some vertices of a round polygon, stretched over the `wanted` box or else put within the `allowed` one.
fn rounded(
    count: usize,
    wanted: [Interval; 2],
    allowed: [Interval; 2],
    dice: &mut Dice,
) -> Vec<Point> {
    let room = |ranges: [Interval; 2]| ranges[0].size().min(ranges[1].size()) - 1;
    // With vertices to spare, its edges differ more.
    let spare =
        geometry::most_edges(4 * room(wanted), (count + dice.within(0..=count.min(40))) as i128);
    let (mut points, side) = geometry::roundest(count.div_ceil(4).max(spare as usize / 4));
    let mut kept = (0..points.len()).collect_vec();
    dice.shuffle(&mut kept);
    points = kept.into_iter().take(count).sorted_unstable().map(|at| points[at]).collect();
    let place = |axis: usize, value: i128| {
        let factor = ((wanted[axis].size() - 1) / side).max(1);
        wanted[axis].low.min(allowed[axis].high - factor * side) + factor * value
    };
    points.into_iter().map(|(x, y)| (place(0, x), place(1, y))).collect()
}

impl Polygon {
    fn flaw(&self, points: &[Point], direction: Ordering) -> Result<(), Breach> {
        if points.len() < 3 {
            return Err(Breach::of_all("there are fewer than three vertices"));
        }
        if self.is_convex && geometry::dent(points, direction).is_none() {
            return Ok(());
        }
        let order = geometry::sweep_order(points);
        let repeat = order.iter().tuple_windows().find(|&(&a, &b)| points[a] == points[b]);
        Breach::at(repeat.map(|pair| *pair.1), "is a repeat")?;
        Breach::at(geometry::crossing(points, &order), "starts an edge that touches another")?;
        if geometry::direction(points) != direction {
            let way = if direction.is_gt() { "clockwise" } else { "counter-clockwise" };
            return Err(Breach::of_all(format!("the vertices go {way}")));
        }
        Breach::at(
            geometry::dent(points, direction).filter(|_| self.is_convex),
            "is straight or turns inwards",
        )
    }

    /// Keeps the points if some order of them will do, and otherwise their box. `may_vary` allows any such order.
    fn arrange(&self, table: &mut Table, may_vary: bool, dice: &mut Dice) {
        let allowed = [0, 1].map(|axis| table.key(axis).pool.range);
        let is_near =
            |range: &Interval| Interval::new(-MAX_COORDINATE, MAX_COORDINATE).covers(*range);
        if table.len() < 3 || !allowed.iter().chain(&extents(&points(table))).all(is_near) {
            return;
        }
        if !self.is_convex {
            Distinct.repair(table, dice);
        }
        let (mut points, count) = (points(table), table.len());
        let wanted = extents(&points);
        let is_convex = |points: &[Point]| {
            points.len() == count && geometry::dent(points, Ordering::Greater).is_none()
        };
        if may_vary && !self.is_convex && dice.one_in(2) {
            geometry::fan(&mut points);
        } else {
            geometry::chain(&mut points);
        }
        // Both orders are simple, unless the points lie on one line. Repeats are mended row by row.
        if geometry::direction(&points).is_le() || self.is_convex && !is_convex(&points) {
            let moved = |(x, y): Point| (x + wanted[0].low, y + wanted[1].low);
            points = geometry::from_steps(&points, dice).into_iter().map(moved).collect();
            if !is_convex(&points) {
                points = rounded(count, wanted, allowed, dice);
            }
        }
        if self.is_clockwise || self.is_either_way && may_vary && dice.one_in(2) {
            points.reverse();
        }
        points.rotate_left(if may_vary { dice.below(count) } else { 0 });
        (table.key_mut(0).numbers, table.key_mut(1).numbers) = points.into_iter().unzip();
    }
}

impl Claim for Polygon {
    fn form(&self) -> Form {
        Form { is_distinct: true, places_points: true, is_polygon: true, ..Form::default() }
    }

    fn check(&self, table: &Table) -> Result<(), Breach> {
        let points = points(table);
        check_near(&points)?;
        let is_clockwise = self.is_clockwise
            || self.is_either_way && points.len() > 2 && geometry::direction(&points).is_lt();
        self.flaw(&points, if is_clockwise { Ordering::Less } else { Ordering::Greater })
    }

    fn cpp(&self) -> String {
        let way = match self {
            Self { is_clockwise: true, .. } => "-1",
            Self { is_either_way: true, .. } => "own_way < 0 ? -1 : 1",
            _ => "1",
        };
        let check = if self.is_convex { CPP_CONVEX } else { CPP_SIMPLE };
        format!(
            "{CPP_POINTS}{CPP_WAY}\n    const int way = {way};\n    require(own_way == way);{check}"
        )
    }

    fn implied(&self, fact: &Fact, spec: &Spec) -> Vec<Expr> {
        Vec::from_iter(
            spec.row_count(fact.home, fact.axis).map(|count| Expr::Const(3).at_most(count)),
        )
    }

    /// A convex polygon's edges have different directions, and few are short.
    fn narrow(&self, fact: &Fact, solver: &Solver, domains: &mut Domains) -> bool {
        let path = solver.spec.path(fact.home, fact.axis);
        let [width, height] =
            [0, 1].map(|axis| domains[fact.vars[axis]].size().min(MAX_COORDINATE) - 1);
        let (side, rows) = (width.min(height), solver.rows(&path, domains).high.min(1 << 26));
        if !self.is_convex || !solver.describes_all_of(path[0]) || rows.pow(3) <= side.pow(2) {
            return Distinct.narrow(fact, solver, domains);
        }
        let most = match solver.is_drawing {
            true => geometry::most_edges(4 * side, rows + 4) / 4 * 4,
            false => geometry::most_edges(2 * (width + height), rows).min(2 * side + 2),
        };
        solver.narrow_rows(&path, Interval::new(0, most), domains)
    }

    fn draw(&self, table: &mut Table, _: &Recipe, dice: &mut Dice) {
        self.arrange(table, true, dice);
    }

    fn repair(&self, table: &mut Table, dice: &mut Dice) {
        self.arrange(table, false, dice);
    }
}

pub const CPP_POINTS: &str = "
    typedef std::pair<Int, Int> Point;
    vector<Point> points;
    for (const Row &row : rows) points.emplace_back(row[0].first, row[1].first);
    const size_t n = points.size();
    for (const Point &p : points) require(Max(Max(p.first, -p.first), Max(p.second, -p.second)) <= Pow(10, 18));
    const auto turn = [](Point a, Point b, Point c) {
        const Int cross = (b.first - a.first) * (c.second - a.second) - (b.second - a.second) * (c.first - a.first);
        return (cross > 0) - (cross < 0);
    };";
const CPP_WAY: &str = "
    require(n >= 3);
    const size_t least = std::min_element(points.begin(), points.end()) - points.begin();
    const int own_way = turn(points[(least + n - 1) % n], points[least], points[(least + 1) % n]);";

const CPP_CONVEX: &str = "
    size_t laps = 0;
    for (size_t i = 0; i < n; i++) {
        const Point a = points[i], b = points[(i + 1) % n], c = points[(i + 2) % n];
        require(turn(a, b, c) == way), laps += b < a && b < c;
    }
    require(laps == 1);";
const CPP_SIMPLE: &str = "
    vector<size_t> order(n);
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](size_t a, size_t b) { return points[a] < points[b]; });
    for (size_t i = 1; i < n; i++) require(points[order[i - 1]] != points[order[i]]);
    const auto low = [&](size_t edge) { return std::min(points[edge], points[(edge + 1) % n]); };
    const auto high = [&](size_t edge) { return std::max(points[edge], points[(edge + 1) % n]); };
    const auto side = [&](size_t edge, Point p) { return turn(low(edge), high(edge), p); };
    const auto above = [&](size_t a, size_t b) { return side(b, low(a)) ? side(b, low(a)) : side(b, high(a)); };
    const auto is_below = [&](size_t a, size_t b) { return low(a) < low(b) ? above(b, a) > 0 : above(a, b) < 0; };
    const auto keep_apart = [&](size_t a, size_t b) {
        if (!side(a, low(b)) && !side(a, high(b))) require(std::max(low(a), low(b)) >= std::min(high(a), high(b)));
        else if ((a + 1) % n != b && (b + 1) % n != a) require(side(a, low(b)) * side(a, high(b)) > 0 || side(b, low(a)) * side(b, high(a)) > 0);
    };
    std::set<size_t, decltype(is_below)> open(is_below);
    for (const size_t vertex : order)
        for (const bool starts : {false, true})
            for (const size_t edge : {vertex, (vertex + n - 1) % n}) {
                if ((low(edge) == points[vertex]) != starts) continue;
                require(starts ? open.insert(edge).second : open.erase(edge) == 1);
                const auto from = open.lower_bound(edge), next = open.upper_bound(edge);
                if (starts && next != open.end()) keep_apart(edge, *next);
                if (from != open.begin() && from != open.end()) keep_apart(*std::prev(from), *from);
            }";
