//! Sequences of integers within a range, in each style.

use itertools::Itertools;

use super::attacks::hashes;
use super::recipe::Style::{self, *};
use crate::random::Dice;
use crate::spec::interval::Interval;
use crate::spec::numbers::{most_divisible, prime_at_most};

/// The styles that are drawn where a recipe names none, each as often as it stands here.
#[rustfmt::skip]
pub const USUAL: &[Style] = &[
    Uniform, Uniform, Uniform, Uniform, Uniform, Uniform, Uniform, Uniform, Least, Greatest, Ends, Ends,
    NearTop, NearTop, NearBottom, NearBottom, Narrow, Few, Few, Two, Constant, Sorted, Reversed, NearlySorted,
    Progression, Walk, Spike, Sparse, Logarithmic, Logarithmic, Zigzag, Mountain, Periodic, Runs, Palindrome,
    Multiples, Landmarks, Hinted, Hinted, Echo, Echo, Echo,
];

/// What a style may lean on.
#[derive(Default)]
pub struct Leanings {
    /// Hinted values, or for an echo those that the input already holds.
    pub liked: Vec<i128>,
    /// The length of a row, if the values fill a grid.
    pub columns: Option<usize>,
}

pub fn uniform(dice: &mut Dice, range: Interval) -> i128 {
    dice.between(range.low, range.high)
}

/// From 0 to `most`, with each number of bits as likely as the next.
fn any_magnitude(dice: &mut Dice, most: i128) -> i128 {
    let bits = dice.within(0..=(most + 1).ilog2() as usize);
    dice.between(((1 << bits) - 1).min(most), ((2 << bits) - 2).min(most))
}

fn logarithmic(dice: &mut Dice, range: Interval) -> i128 {
    let pivot = range.nearest(0);
    if range.low < pivot && (range.high == pivot || dice.one_in(2)) {
        pivot - any_magnitude(dice, pivot - range.low)
    } else {
        pivot + any_magnitude(dice, range.high - pivot)
    }
}

/// A part of `range` with about `width` values, anywhere in it.
fn band(dice: &mut Dice, range: Interval, width: i128) -> Interval {
    let low = if dice.one_in(2) { uniform(dice, range) } else { logarithmic(dice, range) };
    let low = low.min(range.high - width).max(range.low);
    Interval::new(low, (low + width).min(range.high))
}

fn landmark(dice: &mut Dice, range: Interval) -> i128 {
    let end = dice.pick(&[range.low, range.high, range.high]);
    let size = if dice.one_in(2) { logarithmic(dice, range) } else { end };
    let (sign, size) = (if size < 0 { -1 } else { 1 }, size.abs().max(1));
    let value = match dice.below(9) {
        0 | 1 => 1 << size.ilog2(),
        2 => 10_i128.pow(size.ilog10()),
        3 => size.isqrt().pow(2),
        4 => return range.nearest(sign * prime_at_most(size)),
        5 => prime_at_most(size.isqrt()).pow(2),
        6 => most_divisible(size),
        7 => range.low.midpoint(range.high).abs(),
        _ => 0,
    };
    range.nearest(sign * value + *dice.choose(&[-1, 0, 0, 1]))
}

/// A value equal or related to some of `others`, if one lies in `range`.
fn echo(dice: &mut Dice, range: Interval, others: &[i128]) -> Option<i128> {
    (0..if others.is_empty() { 0 } else { 4 }).find_map(|_| {
        let (a, b) = (*dice.choose(others), *dice.choose(others));
        let related =
            dice.pick(&[a + 1, a - 1, a + b, a - b, 2 * a, a / 2, -a, a.saturating_mul(b)]);
        let value = if dice.one_in(3) { a } else { related };
        range.contains(value).then_some(value)
    })
}

pub fn numbers(
    dice: &mut Dice,
    style: Style,
    range: Interval,
    count: usize,
    leanings: &Leanings,
) -> Vec<i128> {
    let Interval { low, high } = range;
    let (rows, liked) = (count as i128, &leanings.liked);
    let mut each = |draw: &mut dyn FnMut(&mut Dice, usize) -> i128| {
        Vec::from_iter((0..count).map(|at| draw(dice, at)))
    };
    let mut values = match style {
        Least => vec![low; count],
        Greatest => vec![high; count],
        Ends => each(&mut |dice, _| *dice.choose(&[low, high])),
        Logarithmic => each(&mut |dice, _| logarithmic(dice, range)),
        NearTop | NearBottom | Narrow => {
            let width = *dice.choose(&[2, 3, 10, rows.isqrt() + 1, range.size() / 10 + 1]);
            let part = match style {
                NearTop => Interval::new(high - width, high),
                NearBottom => Interval::new(low, low + width),
                _ => band(dice, range, width.min(rows + 2)),
            };
            return numbers(dice, Uniform, part.meet(range), count, leanings);
        }
        Few | Two | Constant | Landmarks => {
            let kinds = match style {
                Constant => 1,
                Two => 2,
                _ => dice.within(2..=8),
            };
            let source = if style == Landmarks { 2 } else { dice.below(4) };
            let mut draw = |_| [uniform, logarithmic, landmark, uniform][source](dice, range);
            let mut few: Vec<_> = (0..kinds).map(&mut draw).collect();
            if style == Two && few[0] == few[1] {
                few = vec![low, high];
            }
            (0..count).map(|_| *dice.choose(&few)).collect()
        }
        Hinted => each(&mut |dice, _| match dice.below(8) {
            way if way == 0 || liked.is_empty() => logarithmic(dice, range),
            1 => range.nearest(dice.pick(liked) + dice.pick(&[-1, 1])),
            _ => dice.pick(liked),
        }),
        Echo => {
            let mut known = liked.clone();
            each(&mut |dice, _| {
                let related = echo(dice, range, &known).filter(|_| !dice.one_in(5));
                known.push(related.unwrap_or_else(|| uniform(dice, range)));
                known[known.len() - 1]
            })
        }
        Congruent => {
            let (span, power) = (range.size(), 1 << dice.within(0..=range.size().ilog2() as usize));
            let hinted = (!liked.is_empty() && !dice.one_in(5)).then(|| dice.pick(liked));
            let modulus = hinted.filter(|one| (16..=span).contains(one)).unwrap_or(power);
            let (multiples, first) = (span / modulus, (-low).rem_euclid(modulus));
            (0..rows)
                .map(|at| low + (first + at % multiples * modulus + at / multiples) % span)
                .collect()
        }
        Multiples => {
            let factor = 2 + any_magnitude(dice, high.abs().max(low.abs()).isqrt());
            (0..count).map(|_| range.nearest(uniform(dice, range) / factor * factor)).collect()
        }
        CppHash | PythonDict | PythonSet | PyPyHash => hashes::colliding(style, range, count)
            .unwrap_or_else(|| numbers(dice, Multiples, range, count, leanings)),
        _ => arranged(dice, style, range, count, leanings),
    };
    if style == Ends && count > 1 {
        let at = dice.below(count - 1);
        (values[at], values[at + 1]) = *dice.choose(&[(low, high), (high, low)]);
    }
    values
}

/// As [`numbers`], with nothing to lean on.
pub fn plain(dice: &mut Dice, style: Style, range: Interval, count: usize) -> Vec<i128> {
    numbers(dice, style, range, count, &Leanings::default())
}

/// The styles in which the order of the values is the point.
fn arranged(
    dice: &mut Dice,
    style: Style,
    range: Interval,
    count: usize,
    leanings: &Leanings,
) -> Vec<i128> {
    let mut values: Vec<_> = (0..count).map(|_| uniform(dice, range)).collect();
    if count < 2 {
        return values;
    }
    let Interval { low, high } = range;
    let (a, b) = (values[0], values[1]);
    let (one, other) = dice.pick(&[(low, high), (high, low), (a, b), (a, low), (a, high)]);
    let (one, other) = if one == other { (low, high) } else { (one, other) };
    let mut fill = |value: &dyn Fn(usize) -> i128| (0..count).for_each(|at| values[at] = value(at));
    match style {
        Sorted | Reversed | NearlySorted | Zigzag | Mountain => {
            sort(&mut values, range);
            let mut take = |source: &dyn Fn(usize) -> usize| {
                values = Vec::from_iter((0..count).map(|at| values[source(at)]));
            };
            let is_flipped = dice.one_in(2);
            let flip = |at: usize| if is_flipped { count - 1 - at } else { at };
            match style {
                Reversed => values.reverse(),
                Zigzag => take(&|at| flip(if at % 2 == 0 { at / 2 } else { count - 1 - at / 2 })),
                Mountain => take(&|at| if 2 * at < count { 2 * at } else { 2 * (count - at) - 1 }),
                NearlySorted => (0..=count.ilog10())
                    .for_each(|_| values.swap(dice.below(count), dice.below(count))),
                _ => {}
            }
        }
        Progression => {
            let widest = (high - low) / (count as i128 - 1);
            let step = *dice.choose(&[1, 1, 2, widest]).min(&widest.max(1));
            let start = *dice.choose(&[low, (high - step * (count as i128 - 1)).max(low)]);
            fill(&|at| low + (start - low + step * at as i128) % range.size());
            if dice.one_in(3) {
                values.reverse();
            }
        }
        Walk => {
            let stride = *dice.choose(&[1, 2, range.size() / 100 + 1]);
            let drift = *dice.choose(&[0, 0, stride / 2, -stride / 2]);
            (1..count).for_each(|at| {
                values[at] = range.nearest(values[at - 1] + drift + dice.between(-stride, stride))
            });
        }
        Spike => {
            let anywhere = dice.below(count);
            let spike = *dice.choose(&[0, count / 2, count - 1, count - 1, anywhere]);
            fill(&|at| if at == spike { other } else { one });
        }
        Sparse => {
            let odds = *dice.choose(&[2, 3, 4, 8, 30]);
            let ground = leanings.liked.first().copied().unwrap_or(one);
            values.iter_mut().filter(|_| !dice.one_in(odds)).for_each(|value| *value = ground);
        }
        Majority => {
            let rivals = [other, values[count - 1]];
            values.fill_with(|| if dice.below(20) < 11 { one } else { dice.pick(&rivals) });
        }
        Periodic => {
            let period = dice.within(2..=count.clamp(2, 7));
            (values[0], values[period - 1]) = (one, other);
            (period..count).for_each(|at| values[at] = values[at - period]);
        }
        Runs => {
            let odds = 1 + dice.skewed(count.isqrt() * 2);
            (1..count).for_each(|at| {
                values[at] = if dice.one_in(odds) { values[at] } else { values[at - 1] }
            });
        }
        Palindrome => (0..count / 2).for_each(|at| values[count - 1 - at] = values[at]),
        ThueMorse => fill(&|at| if at.count_ones() % 2 == 0 { low } else { high.min(low + 1) }),
        Snake => {
            let columns = leanings.columns.unwrap_or(count.isqrt()).max(1);
            let (open, wall) = leanings.liked.first().map_or((one, other), |&open| {
                (open, if open == low { high.min(low + 1) } else { low })
            });
            fill(&|at| if is_on_snake(at, columns) { open } else { wall });
        }
        _ => {}
    }
    values
}

/// Whether a cell lies on the corridor that winds through a grid.
pub fn is_on_snake(cell: usize, columns: usize) -> bool {
    let row = cell / columns;
    row.is_multiple_of(2) || cell % columns == if row % 4 == 1 { columns - 1 } else { 0 }
}

/// Narrow numbers sort the faster, and most ranges allow them.
fn sort(values: &mut [i128], range: Interval) {
    if u32::try_from(range.size()).is_err() {
        return values.sort_unstable();
    }
    let mut offsets = Vec::from_iter(values.iter().map(|value| (value - range.low) as u32));
    offsets.sort_unstable();
    values
        .iter_mut()
        .zip(offsets)
        .for_each(|(value, offset)| *value = range.low + i128::from(offset));
}

/// Moves values apart as little as it can, keeping their order. `range` must have room.
pub fn make_distinct(dice: &mut Dice, values: &mut [i128], range: Interval) {
    let mut order: Vec<usize> = (0..values.len()).collect();
    // Ties fall at random, unless the values were in order already.
    if values.is_sorted_by(|a, b| a >= b) && values.first() != values.last() {
        order.reverse();
    } else if !values.is_sorted() {
        dice.shuffle(&mut order);
    }
    let mut keyed = order.into_iter().map(|at| (values[at], at)).collect_vec();
    keyed.sort_by_key(|pair| pair.0);
    let mut least = range.low;
    for (value, _) in &mut keyed {
        (*value, least) = (least.max(*value), least.max(*value) + 1);
    }
    let mut most = range.high;
    for (value, at) in keyed.into_iter().rev() {
        (values[at], most) = (value.min(most).max(range.low), value.min(most) - 1);
    }
}

/// Brings the sum of `values` into `total`, by scaling them and then moving single ones.
pub fn fit_sum(dice: &mut Dice, values: &mut [i128], range: Interval, total: Interval) {
    let (before, wanted) = (sum(values), total.nearest(sum(values)));
    let pivot = if before > wanted { range.low } else { range.high };
    let floor = pivot.saturating_mul(values.len() as i128);
    let [had, keeps] = [before, wanted].map(|sum| sum.saturating_sub(floor).saturating_abs());
    if before != wanted && had > 0 {
        values.iter_mut().for_each(|value| *value = pivot + share(*value - pivot, keeps, had));
        [1, range.size()]
            .into_iter()
            .for_each(|most| make_up_sum(dice, values, range, (wanted, most)));
    }
}

/// Moves as few values as it can, each by at most `most`, until their sum is `wanted`.
pub fn make_up_sum(
    dice: &mut Dice,
    values: &mut [i128],
    range: Interval,
    (wanted, most): (i128, i128),
) {
    let (mut missing, start) = (wanted.saturating_sub(sum(values)), dice.below(values.len()));
    for at in (start..values.len()).chain(0..start) {
        let moved = range.nearest(values[at] + missing.clamp(-most, most));
        missing -= moved - std::mem::replace(&mut values[at], moved);
    }
}

/// As [`fit_sum`], for values that in rising order must lie at least `steps` above the least.
pub fn fit_distinct_sum(
    dice: &mut Dice,
    values: &mut [i128],
    range: Interval,
    total: Interval,
    steps: &[i128],
) {
    let order = (0..values.len()).sorted_by_key(|&at| values[at]).collect_vec();
    // Less their steps, they need only not fall.
    let room = Interval::new(range.low, range.high - steps.last().unwrap_or(&0));
    let mut rest =
        order.iter().zip(steps).map(|(&at, step)| room.nearest(values[at] - step)).collect_vec();
    fit_sum(dice, &mut rest, room, total.minus(Interval::point(sum(steps))));
    rest.sort_unstable();
    order
        .into_iter()
        .zip(rest)
        .zip(steps)
        .for_each(|((at, value), step)| values[at] = value + step);
}

fn sum(values: &[i128]) -> i128 {
    values.iter().fold(0, |sum, &value| sum.saturating_add(value))
}

/// `value * part / whole`, roughly so where the product would overflow.
pub fn share(value: i128, part: i128, whole: i128) -> i128 {
    match value.checked_mul(part) {
        Some(product) => product / whole.max(1),
        None => share(value, part >> 8, whole >> 8),
    }
}
