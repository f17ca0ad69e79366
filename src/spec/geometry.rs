//! Polygons with integer vertices: telling simple and convex ones, and making them.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use itertools::Itertools;

use super::expr::Op;
use crate::random::Dice;

pub type Point = (i128, i128);

/// Products of differences fit below it.
pub const MAX_COORDINATE: i128 = 10_i128.pow(18);

/// `Greater` if going from `a` by `b` to `c` turns left.
pub fn turn(a: Point, b: Point, c: Point) -> Ordering {
    ((b.0 - a.0) * (c.1 - a.1)).cmp(&((b.1 - a.1) * (c.0 - a.0)))
}

/// A vertex, between the one before it and the one after.
fn corner(points: &[Point], at: usize) -> [Point; 3] {
    [at + points.len() - 1, at, at + 1].map(|at| points[at % points.len()])
}

/// Which way a simple polygon goes round, as its least vertex turns.
pub fn direction(points: &[Point]) -> Ordering {
    let [a, b, c] = corner(points, points.iter().position_min().unwrap_or(0));
    turn(a, b, c)
}

/// A vertex that keeps the polygon from being strictly convex in this `direction`.
pub fn dent(points: &[Point], direction: Ordering) -> Option<usize> {
    let corners = || (0..points.len()).map(|at| corner(points, at));
    // A star turns one way throughout too, but has more than one vertex that is less than both its neighbours.
    let second_lap = || corners().positions(|[a, b, c]| b < a && b < c).nth(1);
    corners().position(|[a, b, c]| turn(a, b, c) != direction).or_else(second_lap)
}

/// An edge from its lesser end, with the number of the vertex that it starts at. Its coordinates
/// are narrow, since a sweep spends its time on their products.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Edge((i64, i64), (i64, i64), usize);

impl Edge {
    /// As [`turn`], from its ends to `point`.
    fn side(&self, (x, y): (i64, i64)) -> Ordering {
        let (Self(from, to, _), times) = (self, |a: i64, b: i64| i128::from(a) * i128::from(b));
        times(to.0 - from.0, y - from.1).cmp(&times(to.1 - from.1, x - from.0))
    }
}

/// From below to above, for edges that a sweep meets at once and that do not cross.
impl Ord for Edge {
    fn cmp(&self, other: &Self) -> Ordering {
        let above = |a: &Self, b: &Self| b.side(a.0).then_with(|| b.side(a.1));
        if self.0 < other.0 { above(other, self).reverse() } else { above(self, other) }
    }
}

impl PartialOrd for Edge {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The positions of the points, from the least to the greatest.
pub fn sweep_order(points: &[Point]) -> Vec<usize> {
    let keyed = points.iter().map(|&(x, y)| (x << 64) + y).zip(0..);
    keyed.sorted_unstable().map(|(_, at)| at).collect()
}

/// A vertex whose edge touches another, by the sweep of Shamos and Hoey. The vertices must be distinct.
pub fn crossing(points: &[Point], order: &[usize]) -> Option<usize> {
    let count = points.len();
    let ends = points.iter().map(|&(x, y)| (x as i64, y as i64)).circular_tuple_windows();
    let edges = Vec::from_iter(ends.zip(0..).map(|((a, b), at)| Edge(a.min(b), a.max(b), at)));
    let touch = |a: &Edge, b: &Edge| {
        let sides = |a: &Edge, b: &Edge| (a.side(b.0) as i8, a.side(b.1) as i8);
        let are_neighbours = [1, count - 1].contains(&a.2.abs_diff(b.2));
        match (sides(a, b), sides(b, a)) {
            ((0, 0), _) => a.0.max(b.0) < a.1.min(b.1),
            ((p, q), (r, s)) => !are_neighbours && p * q <= 0 && r * s <= 0,
        }
    };
    // The open edges are also linked to those below and above, in a ring that `count` closes.
    let (mut open, mut links) = (BTreeSet::new(), vec![(count, count); count + 1]);
    for &at in order {
        let (a, b) = (edges[at], edges[at.checked_sub(1).unwrap_or(count - 1)]);
        let vertex = if a.0 == b.0 || a.0 == b.1 { a.0 } else { a.1 };
        // Those that end here go before those that start.
        for own in if a.0 <= b.0 { [a, b] } else { [b, a] } {
            let is_start = own.0 == vertex;
            if !(if is_start { open.insert(own) } else { open.remove(&own) }) {
                return Some(own.2);
            }
            let (below, above) = if is_start {
                let above = open.range(own..).nth(1).map_or(count, |edge| edge.2);
                (links[above].0, above)
            } else {
                links[own.2]
            };
            let column = itertools::chain!([below], is_start.then_some(own.2), [above]);
            for (low, high) in column.tuple_windows() {
                (links[low].1, links[high].0) = (high, low);
                if low.max(high) < count && touch(&edges[low], &edges[high]) {
                    return Some(low);
                }
            }
        }
    }
    None
}

/// Orders distinct points as two chains from the least to the greatest. That is a simple polygon
/// unless all are on one line, and a convex one if any order is.
pub fn chain(points: &mut [Point]) {
    let Some((&first, &last)) = points.iter().minmax().into_option() else { return };
    let has_lower = points.iter().any(|&point| turn(first, last, point).is_lt());
    let is_upper = |point: Point| match turn(first, last, point) {
        Ordering::Equal => has_lower && point != first,
        side => side.is_gt(),
    };
    points.sort_by_cached_key(|&point| {
        if is_upper(point) { (true, (-point.0, -point.1)) } else { (false, point) }
    });
}

/// Orders distinct points as a fan round the least, which makes long spikes.
pub fn fan(points: &mut [Point]) {
    points.sort_unstable();
    let [least, rest @ ..] = points else { return };
    rest.sort_by(|&a, &b| turn(*least, b, a).then(a.cmp(&b)));
    let on_last_ray = rest
        .iter()
        .rev()
        .take_while(|&&point| turn(*least, rest[rest.len() - 1], point).is_eq())
        .count();
    let start = rest.len() - on_last_ray;
    rest[start..].reverse();
}

/// Valtr's method: a convex polygon with the box of `points`, unless two of its edges come out parallel.
pub fn from_steps(points: &[Point], dice: &mut Dice) -> Vec<Point> {
    let mut steps = |values: Vec<i128>| {
        let values = values.into_iter().sorted_unstable().collect_vec();
        let (rising, falling): (Vec<_>, Vec<_>) =
            values[1..values.len() - 1].iter().partition(|_| dice.one_in(2));
        let (first, last) = ([values[0]], [values[values.len() - 1]]);
        let lap = [&first[..], &rising, &last]
            .concat()
            .into_iter()
            .chain(falling.into_iter().rev())
            .chain(first);
        let mut steps = lap.tuple_windows().map(|(from, to)| to - from).collect_vec();
        dice.shuffle(&mut steps);
        steps
    };
    let (xs, ys) = points.iter().copied().unzip();
    walk(steps(xs).into_iter().zip(steps(ys)).collect())
}

/// The vertices that these edges lead through in order of their angles, moved to start at 0 on both axes.
fn walk(mut steps: Vec<Point>) -> Vec<Point> {
    steps.retain(|&step| step != (0, 0));
    steps.sort_by(|&a, &b| (a < (0, 0)).cmp(&(b < (0, 0))).then(turn((0, 0), b, a)));
    let move_on = |at: &mut Point, step: Point| {
        *at = (at.0 + step.0, at.1 + step.1);
        Some(*at)
    };
    let points = steps.into_iter().scan((0, 0), move_on).collect_vec();
    let lowest = points.iter().map(|point| point.1).min().unwrap_or(0);
    points.into_iter().map(|(x, y)| (x, y - lowest)).collect()
}

/// The directions of one quadrant, shortest first.
fn directions() -> impl Iterator<Item = Point> {
    let of_length = |length: i128| (1..=length).map(move |x| (x, length - x));
    (1..).flat_map(of_length).filter(|&(x, y)| Op::Gcd.apply(x, y) == Some(1))
}

/// The convex polygon of `4 * quarter` vertices in the least square, and the side of that.
pub fn roundest(quarter: usize) -> (Vec<Point>, i128) {
    let own = directions().take(quarter).collect_vec();
    let steps = own.iter().flat_map(|&(x, y)| [(x, y), (-y, x), (-x, -y), (y, -x)]);
    (walk(steps.collect()), own.iter().map(|(x, y)| x + y).sum())
}

/// How many edges of different directions fit in this length round a box, up to `most`.
pub fn most_edges(perimeter: i128, most: i128) -> i128 {
    let (mut left, mut count) = (perimeter, 0);
    for length in 1.. {
        // Euler's totient counts the directions of a length.
        let (mut rest, mut kinds) = (length, 4 * length);
        for factor in (2..).take_while(|factor| factor * factor <= length) {
            if rest % factor == 0 {
                kinds -= kinds / factor;
                while rest % factor == 0 {
                    rest /= factor;
                }
            }
        }
        kinds -= if rest > 1 { kinds / rest } else { 0 };
        let taken = kinds.min(left / length);
        (left, count) = (left - taken * length, count + taken);
        if taken < kinds || count >= most {
            break;
        }
    }
    count.min(most)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether two edges share a point that they should not, by trying the points of a fine grid along one.
    fn is_simple(points: &[Point]) -> bool {
        const FINE: i128 = 5040;
        let count = points.len();
        let ends = |at: usize| {
            [at, at + 1].map(|at| points[at % count]).map(|(x, y)| (x * FINE, y * FINE))
        };
        (0..count).array_combinations().all(|[one, other]| {
            let ([a, b], [c, d]) = (ends(one), ends(other));
            let along = (0..=FINE)
                .map(|step| (a.0 + (b.0 - a.0) / FINE * step, a.1 + (b.1 - a.1) / FINE * step));
            let shared = along.filter(|&point| {
                turn(c, d, point).is_eq() && (c.min(d)..=c.max(d)).contains(&point)
            });
            shared.count() == usize::from([1, count - 1].contains(&(other - one)))
        })
    }

    fn sweep_passes(points: &[Point]) -> bool {
        crossing(points, &sweep_order(points)).is_none()
    }

    #[test]
    fn the_sweep_agrees_with_a_test_of_all_pairs_and_the_orders_are_simple() {
        let (dice, mut simple) = (&mut Dice::new([5; 32]), 0);
        for _ in 0..1500 {
            let mut points = (0..3).cartesian_product(0..4).collect_vec();
            dice.shuffle(&mut points);
            points.truncate(dice.within(3..=7));
            assert_eq!(sweep_passes(&points), is_simple(&points), "{points:?}");
            simple += usize::from(sweep_passes(&points));
            let is_flat = points.iter().all(|&point| turn(points[0], points[1], point).is_eq());
            for order in [chain, fan].into_iter().filter(|_| !is_flat) {
                order(&mut points);
                assert!(sweep_passes(&points) && direction(&points).is_gt(), "{points:?}");
            }
        }
        assert!((300..1200).contains(&simple), "{simple}");
    }

    #[test]
    fn the_roundest_polygon_is_convex_and_has_all_the_edges_that_fit() {
        for quarter in [1, 2, 3, 10, 999] {
            let (points, side) = roundest(quarter);
            assert_eq!((points.len(), dent(&points, Ordering::Greater)), (4 * quarter, None));
            assert!(
                points.iter().all(|&(x, y)| (0..=side).contains(&x) && (0..=side).contains(&y))
            );
            assert_eq!(most_edges(4 * side, i128::MAX), 4 * quarter as i128);
        }
        let star = [(0, 0), (5, 3), (-1, 3), (4, 0), (2, 5)];
        assert!(dent(&star, Ordering::Greater).is_some());
    }
}
