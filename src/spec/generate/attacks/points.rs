//! Points against sweeps, hulls and arithmetic in doubles.

use itertools::Itertools;

use super::{Target, family};
use crate::random::Dice;
use crate::spec::analysis::Analysis;
use crate::spec::edit::Draft;
use crate::spec::generate::{Recipe, Shape, Size, Tier};
use crate::spec::geometry::Point;
use crate::spec::interval::Interval;
use crate::spec::model::{Spec, VarId};

pub fn shapes(spec: &Spec, analysis: &Analysis) -> Vec<Shape> {
    // A fact other than `distinct` places the points itself.
    let is_free =
        |x: VarId| spec.facts_with(x).all(|fact| fact.form.is_distinct && !fact.form.places_points);
    let Some((x, y)) = spec.point_pair().filter(|&(x, _)| is_free(x)) else { return Vec::new() };
    let (vars, side) = (&[x, y], analysis.bounds[x].size().min(analysis.bounds[y].size()));
    let purpose = "The points lie on a vertical line, a horizontal one and a diagonal, in turn";
    let mut shapes =
        vec![family("points-on-a-line", 3, purpose, vars, |draft, vars, turn, dice| {
            lay(draft, vars, dice, |count, side| line(count, side, turn))
        })];
    let purpose = "The points lie round a circle, so that very many are on their hull";
    shapes.push(family("points-on-a-circle", 1, purpose, vars, |draft, vars, _, dice| {
        lay(draft, vars, dice, circle)
    }));
    let purpose = "The points fill a square lattice, with very many equal distances";
    shapes.push(family("points-on-a-lattice", 1, purpose, vars, |draft, vars, _, dice| {
        lay(draft, vars, dice, lattice)
    }));
    let purpose = "The points lie at both ends of a diagonal, and miss it by less than a double's slope can tell";
    let count = if side > 100_000_000 { 2 } else { 0 };
    shapes.push(family(
        "points-nearly-on-a-line",
        count,
        purpose,
        vars,
        |draft, vars, turn, dice| {
            lay(draft, vars, dice, |count, side| near_line(count, side, turn))
        },
    ));
    shapes.retain(|_| side >= 20);
    shapes
}

/// Small figures that are as thin as the range allows, for any number of points.
pub fn slivers(spec: &Spec, analysis: &Analysis) -> Vec<Shape> {
    let is_wide = |&(x, _): &(VarId, VarId)| analysis.bounds[x].size() >= 10_000;
    let Some((x, _)) = spec.point_pairs().find(is_wide) else { return Vec::new() };
    let purpose = "A tiny figure is sheared over the whole range, so that its lines are nearly parallel and touch as before";
    let shape = family("points-sheared", 18, purpose, &[x], |draft, _, _, dice| shear(draft, dice));
    let recipe = Recipe { attack: shape.recipe.attack, ..Recipe::tiny(Size::UpTo(6), Some(2)) };
    vec![Shape { tier: Tier::Small, recipe, ..shape }]
}

/// Maps all points by one large matrix of determinant 1, which changes no cross product.
fn shear(draft: &mut Draft, dice: &mut Dice) -> Option<()> {
    let (pairs, bounds) = (draft.spec().point_pairs(), &draft.format.analysis.bounds);
    let places = pairs.flat_map(|pair| draft.rows(pair.0).into_iter().map(move |row| (pair, row)));
    let (places, numbers) = (places.collect_vec(), &mut draft.document.numbers);
    let room =
        places.iter().flat_map(|&((x, y), _)| [bounds[x], bounds[y]]).reduce(Interval::meet)?;
    let span = |values: &[i128]| Interval::spanning(values.iter().copied());
    let mut sides = [0, 1]
        .map(|side| places.iter().map(|&((x, y), row)| numbers[[x, y][side]][row]).collect_vec());
    // Each step adds one coordinate to the other, as in a continued fraction.
    let mut steps = 0;
    for (to, from) in [(0, 1), (1, 0)].into_iter().cycle().take(200) {
        let (times, origin) = (dice.pick(&[1, 1, 1, 2]), sides[from][0]);
        let moved = sides[to].iter().zip(&sides[from]).map(|(own, by)| own + times * (by - origin));
        let moved = moved.collect_vec();
        if span(&moved)?.size() > room.size() {
            break;
        }
        (sides[to], steps) = (moved, steps + 1);
    }
    // It ends at once for a figure that is large already, and never for a single point.
    (8..200).contains(&steps).then_some(())?;
    for (side, values) in sides.iter().enumerate() {
        let own = span(values)?;
        let shift = dice.between(room.low - own.low, room.high - own.high);
        for (&((x, y), row), value) in places.iter().zip(values) {
            numbers[[x, y][side]][row] = value + shift;
        }
    }
    Some(())
}

/// `build` gets the number of points, and the greatest coordinate of a square from 0.
fn lay(
    draft: &mut Draft,
    [x, y, _]: [VarId; 3],
    dice: &mut Dice,
    build: impl FnOnce(i128, i128) -> Vec<Point>,
) -> Option<()> {
    let (x, y) = (Target::of(draft, x)?, Target::of(draft, y)?);
    let side = (x.range.size().min(y.range.size()) - 1).min(1 << 62);
    let mut points = Some(x.count()).filter(|&count| count > 2).map(|count| build(count, side))?;
    dice.shuffle(&mut points);
    x.fill(draft, points.iter().map(|point| x.range.low + point.0))?;
    y.fill(draft, points.iter().map(|point| y.range.low + point.1))
}

fn line(count: i128, side: i128, turn: usize) -> Vec<Point> {
    let places = (0..count).map(|at| side * at / (count - 1));
    places.map(|at| [(side / 2, at), (at, side / 2), (at, at)][turn % 3]).collect()
}

fn circle(count: i128, side: i128) -> Vec<Point> {
    let (radius, steps) = (side / 2, (count + 1) / 2 + 1);
    let point = |at: i128| {
        let x = 2 * radius * (at / 2 + 1) / steps - radius;
        (radius + x, radius + (1 - at % 2 * 2) * (radius * radius - x * x).isqrt())
    };
    (0..count).map(point).collect()
}

fn lattice(count: i128, side: i128) -> Vec<Point> {
    let width = ((count - 1).isqrt() + 1).min(side + 1);
    let step = side / (width - 1);
    (0..count).map(|at| (at % width * step, at / width % width * step)).collect()
}

/// From the one end, two neighbours at the other make a cross product of 1 or -1.
fn near_line(count: i128, side: i128, turn: usize) -> Vec<Point> {
    let near = if turn.is_multiple_of(2) { 1 } else { count / 2 };
    (0..count)
        .map(|at| if at < near { (at, at) } else { (side - 1 - (at - near), side - (at - near)) })
        .collect()
}
