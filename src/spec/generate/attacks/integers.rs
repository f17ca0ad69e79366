//! Integers against tests of primality, factoring and Euclid's algorithm.

use itertools::{Itertools, chain};

use super::{Target, family};
use crate::spec::analysis::Analysis;
use crate::spec::edit::Draft;
use crate::spec::generate::Shape;
use crate::spec::interval::{Interval, bisect};
use crate::spec::model::{Kind, Spec, VarId};
use crate::spec::numbers::{is_prime, most_divisible, prime_at_most};

/// Composites that pass Miller-Rabin: the least for the first few primes as bases, and for other usual sets.
#[rustfmt::skip]
const STRONG_PSEUDOPRIMES: [i128; 11] = [
    2047, 1_373_653, 9_080_191, 25_326_001, 3_215_031_751, 4_759_123_141, 1_122_004_669_633, 2_152_302_898_747,
    3_474_749_660_383, 341_550_071_728_321, 3_825_123_056_546_413_051,
];
const LEAST_BOUND: i128 = 10_000;

fn free_integers(spec: &Spec, analysis: &Analysis) -> Vec<VarId> {
    let is_free = |&var: &VarId| {
        let Interval { low, high } = analysis.bounds[var];

        spec.vars[var].kind == Kind::Integer
            && low >= 0
            && high >= LEAST_BOUND.max(2 * low)
            && !analysis.is_size[var]
            && analysis.pointed_to(spec, var).is_none()
            && spec.facts_with(var).next().is_none()
            && spec.sum_of(var).is_none()
            && spec.listed(var).is_none()
    };
    spec.var_ids().filter(is_free).collect()
}

pub fn shapes(spec: &Spec, analysis: &Analysis) -> Vec<Shape> {
    let has_edges =
        analysis.edge_pairs(spec).next().is_some() || spec.range_pairs().next().is_some();
    let vars = free_integers(spec, analysis);
    let Some(&var) = vars
        .iter()
        .max_by_key(|&&var| analysis.bounds[var].high)
        .filter(|_| !has_edges && spec.point_pair().is_none())
    else {
        return Vec::new();
    };
    // Where an input holds few values, each needs a case of its own.
    let count = if analysis.volume < 20 { hard(analysis.bounds[var]).len() } else { 1 };
    let purpose = "Pseudoprimes, Carmichael numbers, large primes with their powers and products, or Fibonacci numbers";
    let mixed = family("number-theory", count, purpose, &vars, |draft, _, turn, _| {
        fill(draft, |range| hard(range).into_iter().cycle().skip(turn))
    });
    let purpose = "The greatest prime, for each name whose rules allow it";
    let prime = family("greatest-prime", 1, purpose, &vars, |draft, _, _, _| {
        fill(draft, |range| std::iter::repeat(prime_at_most(range.high)))
    });
    let purpose = "The number with the most divisors, for each name whose rules allow it";
    let composite = family("most-divisors", 1, purpose, &vars, |draft, _, _, _| {
        fill(draft, |range| std::iter::repeat(most_divisible(range.high)))
    });
    vec![mixed, prime, composite]
}

fn hard(range: Interval) -> Vec<i128> {
    let high = range.high.min(i64::MAX.into());
    // The greatest product of primes that are each a multiple of one number, plus 1.
    let product = |multiples: &[i128]| {
        let of = |k: i128| {
            multiples.iter().fold(1, |all: i128, times| all.saturating_mul(times * k + 1))
        };
        (1..=bisect(0, 1 << 63, &mut |k| of(k) <= high))
            .rev()
            .find(|k| multiples.iter().all(|times| is_prime(times * k + 1) == Some(true)))
            .map(of)
    };
    let root = prime_at_most(high.isqrt());
    let cube_root = prime_at_most(bisect(0, 1 << 21, &mut |k| k.pow(3) <= high));
    let fibonacci = std::iter::successors(Some((1, 2)), |&(a, b)| Some((b, a + b)))
        .take_while(|pair| pair.1 <= high)
        .last();
    let all = chain!(
        fibonacci.into_iter().flat_map(<[i128; 2]>::from),
        STRONG_PSEUDOPRIMES,
        // Chernick's Carmichael numbers, and two forms that fool a quarter or so of all bases.
        [&[6, 12, 18][..], &[2, 4], &[2, 6]].into_iter().filter_map(product),
        [
            561,
            root * root,
            root * prime_at_most(root - 1),
            cube_root.pow(3),
            2 * prime_at_most(high / 2),
            prime_at_most(high)
        ],
    );
    all.filter(|&value| range.contains(value)).unique().collect()
}

/// Gives each free integer the values that `make` has for its range, unless that breaks a rule.
fn fill<I: Iterator<Item = i128>>(draft: &mut Draft, make: impl Fn(Interval) -> I) -> Option<()> {
    let (spec, analysis, mut filled) = (draft.spec(), &draft.format.analysis, 0);
    for var in free_integers(spec, analysis) {
        let (rows, range) = (
            draft.rows(var),
            Target::of(draft, var).map_or(analysis.bounds[var], |target| target.range),
        );
        let before = draft.document.numbers[var].clone();
        let is_tied = spec.rules.iter().any(|rule| {
            rule.holds.vars().contains(&var)
                && (rule.holds.vars().len() > 1 || rule.holds.as_order().is_none())
        });
        let is_filled = Target { var, rows, range }.fill(draft, make(range).skip(filled)).is_some();
        if is_filled && (!is_tied || draft.valid_text().is_some()) {
            filled += 1;
        } else {
            draft.document.numbers[var] = before;
        }
    }
    (filled > 0).then_some(())
}
