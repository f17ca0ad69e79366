//! Values that are known to hurt: those that collide in hash tables, and large primes.

use super::recipe::Style;
use crate::spec::interval::Interval;

/// The numbers of buckets that libstdc++'s unordered containers grow through.
const BUCKETS: [i128; 12] =
    [541, 1109, 2357, 5087, 10_273, 20_753, 42_043, 85_229, 172_933, 351_061, 712_697, 1_447_153];

/// `None` if the range is too narrow for the attack.
pub fn colliding(style: Style, range: Interval, count: usize) -> Option<Vec<i128>> {
    match style {
        Style::CppHash => one_bucket(range, count),
        _ => one_probe_chain(range, count, style == Style::PythonSet),
    }
}

/// Multiples of a table's number of buckets, as many as make it grow to just that number.
fn one_bucket(range: Interval, count: usize) -> Option<Vec<i128>> {
    let low = range.low.max(0);
    let plan = |pair: &[i128]| {
        let keys = ((range.high - low) / pair[1]).min(pair[1]).min(count as i128);
        // Too few multiples are made up for by other keys, which only grow the table.
        let fillers = (pair[0] + 1 - keys).max(0);
        (keys * (count as i128 - pair[0].max(keys / 2)), pair[1], keys, fillers)
    };
    let (_, buckets, keys, fillers) =
        BUCKETS.windows(2).map(plan).filter(|plan| plan.0 > 0).max()?;
    let value = |at: i128| {
        if at < fillers { low + at } else { low + (1 + (at - fillers) % keys) * buckets }
    };
    Some((0..count as i128).map(|at| range.nearest(value(at))).collect())
}

/// Small keys that fill the slots which one other key probes, and then that key again and again.
/// An integer is its own hash in Python, so each small key sits in the slot of its own number.
fn one_probe_chain(range: Interval, count: usize, is_set: bool) -> Option<Vec<i128>> {
    // A dict doubles when it is two thirds full. A set quadruples at three fifths, and probes ten
    // neighbouring slots at a time.
    let sizes =
        (5..=17).rev().map(|bits| 1_i128 << bits).filter(|size| !is_set || size.ilog2() % 2 == 1);
    let size = sizes.into_iter().find(|&size| {
        size * 11 / 20 <= count as i128 / 2 && 2 * size <= range.high && range.low <= 16
    })?;
    let (victim, wanted) = (size + size / 2, (size * 11 / 20) as usize);
    let (mut slot, mut perturb) = (victim % size, victim);
    let mut is_taken = vec![false; size as usize];
    let mut keys = Vec::new();
    for _ in 0..size {
        let run = if is_set && slot + 9 < size { 10 } else { 1 };
        for key in
            (slot..slot + run).filter(|&key| !std::mem::replace(&mut is_taken[key as usize], true))
        {
            keys.push(if key < range.low { key + size } else { key });
        }
        if keys.len() >= wanted {
            break;
        }
        perturb >>= 5;
        slot = (5 * slot + perturb + 1) % size;
    }
    keys.resize(count, victim);
    Some(keys)
}

/// The greatest prime that is at most `most` and below 2^63, or 2.
pub fn prime_at_most(most: i128) -> i128 {
    (3..=most.min(i64::MAX.into())).rev().find(|&number| is_prime(number)).unwrap_or(2)
}

/// Miller-Rabin, with bases that decide every number below 2^64.
fn is_prime(number: i128) -> bool {
    const BASES: [i128; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    if let Some(&factor) = BASES.iter().find(|&&base| number % base == 0) {
        return number == factor;
    }
    let twos = (number - 1).trailing_zeros();
    let odd = (number - 1) >> twos;
    BASES.iter().all(|&base| {
        let power = (0..=odd.ilog2()).rev().fold(1, |power, bit| {
            power * power % number * if odd >> bit & 1 == 1 { base } else { 1 } % number
        });
        power == 1
            || std::iter::successors(Some(power), |power| Some(power * power % number))
                .take(twos as usize)
                .any(|power| power == number - 1)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_primes_are_the_known_ones() {
        let found = [1, 10, 1_000_000_000, 10_i128.pow(18)].map(prime_at_most);
        assert_eq!(found, [2, 7, 999_999_937, 999_999_999_999_999_989]);
    }
}
