//! `not collinear(x, y)` and `no_three_collinear(x, y)`: no line holds all the points, or three of them.

use foldhash::HashSet;
use itertools::Itertools;

use super::polygon::{self, CPP_POINTS, extents, points};
use super::{Breach, Claim, Fact, Form, Table};
use crate::random::Dice;
use crate::spec::generate::styles;
use crate::spec::geometry::{self, Point};
use crate::spec::interval::Interval;
use crate::spec::model::{Expr, Op, Spec};
use crate::spec::numbers::prime_at_most;
use crate::spec::resolve::{Call, Resolved, Resolver};
use crate::spec::solver::{Domains, Solver};

/// Every pair of points is looked at.
const MAX_POINTS: i128 = 10_000;
/// Among so few points, single ones are moved, so often.
const FEW: (usize, usize) = (30, 100);

struct Spread {
    /// No three are on a line. Otherwise, some three are not.
    is_general: bool,
}

pub fn declare(resolver: &mut Resolver, call: &Call) -> Resolved<()> {
    polygon::expect_points(&resolver.spec, call)?;
    let (is_general, axis) = (call.name == "no_three_collinear", resolver.axes_of(call)?.0);
    let spec = &resolver.spec;
    let bounds = spec.axes[axis].count.vars().into_iter().flat_map(|size| spec.upper_bounds(size));
    let most = bounds
        .filter_map(|bound| if let Expr::Const(most) = bound { Some(*most) } else { None })
        .min();
    if is_general && most.is_some_and(|most| most > MAX_POINTS) {
        let flaw = format!("this can be checked for at most {MAX_POINTS} points");
        return call.refuse(&flaw, "lower the bound, or make it a `promise`");
    }
    resolver.add_fact(Spread { is_general }, call)
}

/// A point that lies on a line with two earlier ones.
fn third_on_a_line(points: &[Point]) -> Option<usize> {
    let mut slopes = HashSet::default();
    (2..points.len()).find(|&at| {
        let (own, earlier) = (points[at], &points[..at]);
        slopes.clear();
        earlier.iter().enumerate().any(|(number, &other)| {
            let (x, y) = (other.0 - own.0, other.1 - own.1);
            // Equal slopes give equal quotients, as long as both parts are exact as doubles.
            let common =
                if x.abs().max(y.abs()) < 1 << 53 { 1 } else { Op::Gcd.apply(x, y).unwrap_or(1) };
            let (x, y) = if common == 1 {
                (x as i64, y as i64)
            } else {
                ((x / common) as i64, (y / common) as i64)
            };
            let slope = if x == 0 { f64::INFINITY } else { y as f64 / x as f64 + 0.0 };
            let is_on_line = |&third: &Point| geometry::turn(own, other, third).is_eq();
            other == own
                || !slopes.insert(slope.to_bits()) && earlier[..number].iter().any(is_on_line)
        })
    })
}

/// Points of a parabola modulo a prime, of which no line holds three, stretched over a box.
fn parabola(count: usize, [width, height]: [Interval; 2], dice: &mut Dice) -> Vec<Point> {
    let prime = prime_at_most(width.size().min(height.size()).min(1 << 30));
    let [a, b] = [1, 0].map(|least| dice.between(least, prime - 1));
    let mut places = Vec::from_iter((0..count).map(|_| dice.between(0, prime - 1)));
    styles::make_distinct(dice, &mut places, Interval::new(0, prime - 1));
    let along = |range: Interval, at: i128| range.low + (range.size() - 1) / (prime - 1) * at;
    places
        .into_iter()
        .map(|at| (along(width, at), along(height, (a * at + b) * at % prime)))
        .collect()
}

impl Spread {
    /// A point that must move.
    fn culprit(&self, points: &[Point]) -> Option<usize> {
        if self.is_general {
            return third_on_a_line(points);
        }
        let is_flat = |(&a, &b)| points.iter().all(|&c| geometry::turn(a, b, c).is_eq());
        points
            .iter()
            .minmax()
            .into_option()
            .is_none_or(is_flat)
            .then(|| points.len().saturating_sub(1))
    }
}

impl Claim for Spread {
    fn form(&self) -> Form {
        Form { places_points: true, ..Form::default() }
    }

    fn check(&self, table: &Table) -> Result<(), Breach> {
        let points = points(table);
        polygon::check_near(&points)?;
        match self.culprit(&points) {
            Some(_) if !self.is_general => Err(Breach::of_all("all the points lie on one line")),
            row => Breach::at(row, "lies on a line with two earlier points"),
        }
    }

    fn cpp(&self) -> String {
        let check = match self.is_general {
            true => "for (size_t i = 2; i < n; i++) {
        vector<Point> ways;
        for (size_t j = 0; j < i; j++) {
            const Point way(points[j].first - points[i].first, points[j].second - points[i].second);
            require(way != Point(0, 0)), ways.push_back(std::max(way, Point(-way.first, -way.second)));
        }
        std::sort(ways.begin(), ways.end(), [&](Point a, Point b) { return turn(Point(0, 0), a, b) > 0; });
        for (size_t j = 1; j < i; j++) require(turn(Point(0, 0), ways[j - 1], ways[j]) != 0);
    }",
            false => "std::sort(points.begin(), points.end());
    require(std::any_of(points.begin(), points.end(), [&](Point p) { return turn(points[0], points[n - 1], p) != 0; }));",
        };
        format!("{CPP_POINTS}\n    {check}")
    }

    fn implied(&self, fact: &Fact, spec: &Spec) -> Vec<Expr> {
        let count = spec.row_count(fact.home, fact.axis).filter(|_| !self.is_general);
        Vec::from_iter(count.map(|count| Expr::Const(3).at_most(count)))
    }

    /// Each line of a box holds two points at most, and the parabola one.
    fn narrow(&self, fact: &Fact, solver: &Solver, domains: &mut Domains) -> bool {
        let path = solver.spec.path(fact.home, fact.axis);
        let side = domains[fact.vars[0]].size().min(domains[fact.vars[1]].size());
        if !self.is_general || !solver.describes_all_of(path[0]) || side > 2 * MAX_POINTS {
            return true;
        }
        let most =
            if solver.is_drawing { prime_at_most(side).max(4).min(2 * side) } else { 2 * side };
        solver.narrow_rows(&path, Interval::new(0, most), domains)
    }

    fn repair(&self, table: &mut Table, dice: &mut Dice) {
        let (mut points, count) = (points(table), table.len());
        let near = Interval::new(-geometry::MAX_COORDINATE, geometry::MAX_COORDINATE);
        let allowed = [0, 1].map(|axis| table.key(axis).pool.range.meet(near));
        if count < 3 || polygon::check_near(&points).is_err() {
            return;
        }
        let widened = |points: &[Point], by: usize| {
            let margin = Interval::new(-(by as i128), by as i128);
            [0, 1].map(|axis| {
                Some(extents(points)[axis].plus(margin).meet(allowed[axis]))
                    .filter(|range| !range.is_empty())
                    .unwrap_or(allowed[axis])
            })
        };
        let tries = if self.is_general && count > FEW.0 { 0 } else { FEW.1 };
        for turn in 0..=tries {
            let Some(row) = self.culprit(&points) else { break };
            if turn < tries {
                points[row] = widened(&points, 1).map(|range| styles::uniform(dice, range)).into();
            } else if self.is_general {
                points = parabola(count, widened(&points, 2 * count), dice);
            }
        }
        (table.key_mut(0).numbers, table.key_mut(1).numbers) = points.into_iter().unzip();
    }
}
