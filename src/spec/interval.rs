//! Arithmetic on ranges of integers, forwards and backwards.

use super::model::{INFINITY, Op};
use super::numbers;

/// From `low` to `high`, both included. An end at [`INFINITY`] is no end at all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub const ALL: Self = Self::new(-INFINITY, INFINITY);
    pub const EMPTY: Self = Self::new(1, 0);
    pub const FALSE: Self = Self::point(0);
    pub const TRUE: Self = Self::point(1);
    pub const MAYBE: Self = Self::new(0, 1);

    pub const fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    pub const fn point(value: i128) -> Self {
        Self::new(value, value)
    }

    pub const fn from(low: i128) -> Self {
        Self::new(low, INFINITY)
    }

    pub const fn up_to(high: i128) -> Self {
        Self::new(-INFINITY, high)
    }

    /// From the least of `values` to the greatest, if there are any.
    pub fn spanning(values: impl IntoIterator<Item = i128>) -> Option<Self> {
        let mut values = values.into_iter();
        let first = Self::point(values.next()?);
        // Nearly every value lies between those so far, which one test shows.
        Some(values.fold(first, |all, value| {
            let is_inside = (value - all.low) as u128 <= (all.high - all.low) as u128;
            if is_inside { all } else { all.hull(Self::point(value)) }
        }))
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn value(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn contains(self, value: i128) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub fn covers(self, other: Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    pub fn size(self) -> i128 {
        (self.high - self.low + 1).max(0)
    }

    pub fn meet(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn nearest(self, value: i128) -> i128 {
        value.max(self.low).min(self.high)
    }

    fn negated(self) -> Self {
        Self::new(-self.high, -self.low)
    }

    pub fn plus(self, other: Self) -> Self {
        let end = |a: i128, b: i128, open: i128| {
            if a == open || b == open { open } else { (a + b).clamp(-INFINITY, INFINITY) }
        };
        Self::new(end(self.low, other.low, -INFINITY), end(self.high, other.high, INFINITY))
    }

    pub fn minus(self, other: Self) -> Self {
        self.plus(other.negated())
    }

    pub fn times(self, other: Self) -> Self {
        self.corners(other, |a, b| a.saturating_mul(b).clamp(-INFINITY, INFINITY))
    }

    fn corners(self, other: Self, apply: impl Fn(i128, i128) -> i128) -> Self {
        let [a, b, c, d] = [
            (self.low, other.low),
            (self.low, other.high),
            (self.high, other.low),
            (self.high, other.high),
        ]
        .map(|(a, b)| apply(a, b));
        Self::new(a.min(b).min(c).min(d), a.max(b).max(c).max(d))
    }

    fn magnitude(self) -> Self {
        Self::new(self.nearest(0).abs(), self.low.abs().max(self.high.abs()))
    }

    /// The values whose product with some value of `factor` lies in this range.
    pub fn without_factor(self, factor: Self) -> Self {
        if factor.high < 0 || (factor.high == 0 && factor.low < 0) {
            return self.negated().without_factor(factor.negated());
        }
        if factor.low < 0 || (factor.low == 0 && (self.contains(0) || factor.high == 0)) {
            return Self::ALL;
        }
        let (least, most) = (factor.low.max(1), factor.high);
        let high = |end: i128| {
            if end == INFINITY { end } else { end.div_euclid(if end >= 0 { least } else { most }) }
        };
        Self::new(-high(-self.low), high(self.high))
    }

    pub fn apply(self, op: Op, other: Self) -> Self {
        if let (Some(a), Some(b)) = (self.value(), other.value()) {
            return op.apply(a, b).map_or(Self::EMPTY, Self::point);
        }
        let truth =
            |is_certain: bool, is_possible: bool| Self::new(is_certain.into(), is_possible.into());
        let exact = |a, b| op.apply(a, b).unwrap_or(0);
        match op {
            Op::Add => self.plus(other),
            Op::Sub => self.minus(other),
            Op::Mul => self.times(other),
            Op::Div if other.contains(0) => self.magnitude().hull(self.magnitude().negated()),
            Op::Div => {
                self.corners(
                    other,
                    |a, b| if a.abs() == INFINITY { a * b.signum() } else { exact(a, b) },
                )
            }
            Op::Mod
                if other.low > 0
                    && other.value().is_some()
                    && self.low.div_euclid(other.low) == self.high.div_euclid(other.low) =>
            {
                Self::new(exact(self.low, other.low), exact(self.high, other.low))
            }
            Op::Mod if self.low >= 0 && self.high < other.low => self,
            Op::Mod => Self::new((other.low + 1).min(0), (other.high - 1).max(0)),
            Op::Pow => {
                let exponent = other.meet(Self::from(0));
                let size = self
                    .magnitude()
                    .corners(exponent, exact)
                    .hull(Self::point(exact(self.magnitude().low, exponent.high)));
                match exponent.value() {
                    Some(odd) if odd % 2 == 1 => self.corners(exponent, exact),
                    None if self.low < 0 => size.hull(size.negated()),
                    _ => size,
                }
            }
            Op::Min => Self::new(self.low.min(other.low), self.high.min(other.high)),
            Op::Max => Self::new(self.low.max(other.low), self.high.max(other.high)),
            Op::Gcd => Self::new(0, self.magnitude().high.max(other.magnitude().high)),
            Op::Less => truth(self.high < other.low, self.low < other.high),
            Op::Equal => truth(false, !self.meet(other).is_empty()),
            Op::BitAnd | Op::BitOr | Op::Xor => {
                let all = self.hull(other);
                let mask = ((all.magnitude().high + 1) as u128)
                    .next_power_of_two()
                    .min(INFINITY as u128) as i128;
                Self::new(if all.low < 0 { -mask } else { 0 }, mask)
            }
            Op::Popcount => Self::new(0, (128 - self.high.max(0).leading_zeros()).into()),
            Op::Prime => truth(false, self.high >= 2),
        }
    }

    /// What each operand must lie in, for `a op b` to lie in this range.
    pub fn operands(self, op: Op, a: Self, b: Self) -> (Self, Self) {
        let one = Self::point(1);
        let apart = |own: Self, other: Self| match other.value() {
            Some(value) => Self::new(
                own.low + i128::from(own.low == value),
                own.high - i128::from(own.high == value),
            ),
            None => own,
        };
        match (op, self.value()) {
            (Op::Add, _) => (self.minus(b), self.minus(a)),
            (Op::Sub, _) => (self.plus(b), a.minus(self)),
            (Op::Mul, _) => (self.without_factor(b), self.without_factor(a)),
            (Op::Div, _) if b.low > 0 => (self.times(b).plus(Self::new(0, b.high - 1)), Self::ALL),
            (Op::Min, _) => {
                let side =
                    |other: Self| if other.low > self.high { self } else { Self::from(self.low) };
                (side(b), side(a))
            }
            (Op::Max, _) => {
                let side =
                    |other: Self| if other.high < self.low { self } else { Self::up_to(self.high) };
                (side(b), side(a))
            }
            (Op::Less, Some(1)) => (Self::up_to(b.minus(one).high), Self::from(a.plus(one).low)),
            (Op::Less, Some(0)) => (Self::from(b.low), Self::up_to(a.high)),
            (Op::Popcount, _) => (numbers::by_ones(a, self), Self::ALL),
            (Op::Prime, Some(wanted)) => (numbers::by_primality(a, wanted == 1), Self::ALL),
            (Op::Equal, Some(1)) => (b, a),
            (Op::Equal, Some(0)) => (apart(a, b), apart(b, a)),
            _ => (Self::ALL, Self::ALL),
        }
    }
}

/// The last value from `good` up for which `holds`, where it does not for `bad`.
pub fn bisect(mut good: i128, mut bad: i128, holds: &mut dyn FnMut(i128) -> bool) -> i128 {
    while bad - good > 1 {
        let middle = good.midpoint(bad);
        *(if holds(middle) { &mut good } else { &mut bad }) = middle;
    }
    good
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_value_that_an_operation_can_take_is_ruled_out() {
        use Op::*;
        let ranges: Vec<_> =
            (-4..=4).flat_map(|low| (low..=4).map(move |high| Interval::new(low, high))).collect();
        for op in [
            Add, Sub, Mul, Div, Mod, Pow, Min, Max, Gcd, Less, Equal, BitAnd, BitOr, Xor, Popcount,
            Prime,
        ] {
            for (a, b) in ranges.iter().flat_map(|a| ranges.iter().map(move |b| (*a, *b))) {
                for (x, y) in (a.low..=a.high).flat_map(|x| (b.low..=b.high).map(move |y| (x, y))) {
                    let Some(value) = op.apply(x, y) else { continue };
                    let (left, right) = Interval::point(value).operands(op, a, b);
                    assert!(
                        a.apply(op, b).contains(value) && left.contains(x) && right.contains(y),
                        "{x} {op:?} {y} in {a:?} {b:?}"
                    );
                }
            }
        }
    }
}
