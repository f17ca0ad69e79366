//! Primes and counts of ones: which numbers have them, and the nearest that do.

use std::cmp::Reverse;

use super::interval::Interval;

/// `None` from 2^64 on.
pub fn is_prime(number: i128) -> Option<bool> {
    Some(machine_prime::is_prime(u64::try_from(number.max(0)).ok()?))
}

/// The greatest prime that is at most `most` and below 2^63, or 2.
pub fn prime_at_most(most: i128) -> i128 {
    by_primality(Interval::new(2, most.clamp(2, i64::MAX.into())), true).high
}

/// The least number up to `most` with as many divisors as any, as far as 64 bits go.
pub fn most_divisible(most: i128) -> i128 {
    const PRIMES: [i128; 15] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47];
    // The best has the least primes, with exponents that do not rise.
    fn best(primes: &[i128], room: i128, most_times: u32) -> (u32, Reverse<i128>) {
        let Some((&prime, rest)) = primes.split_first() else { return (1, Reverse(1)) };
        let with = |times: u32| {
            let (divisors, Reverse(number)) = best(rest, room / prime.pow(times), times);
            (divisors * (times + 1), Reverse(number * prime.pow(times)))
        };
        (1..=most_times.min(room.ilog(prime))).map(with).max().unwrap_or((1, Reverse(1)))
    }
    best(&PRIMES, most.clamp(1, u64::MAX.into()), 9).1.0
}

/// `range` with each end moved in to a number that is prime, or that is not.
pub fn by_primality(range: Interval, is_wanted: bool) -> Interval {
    let Interval { low, high } =
        range.meet(Interval::new(if is_wanted { 2 } else { range.low }, u64::MAX.into()));
    let fits = |&number: &i128| is_prime(number) == Some(is_wanted);
    let Some(high) = (low..=high).rfind(fits) else { return Interval::EMPTY };
    Interval::new((low..high).find(fits).unwrap_or(high), high)
}

/// `range` with each end moved in to a number whose count of ones is in `ones`.
pub fn by_ones(range: Interval, ones: Interval) -> Interval {
    let count = |number: i128| i128::from(number.count_ones());
    let (mut low, mut high) = (range.low.max(0), range.high);
    // Each step passes only numbers that have too many ones as well, or too few.
    while low <= high && !ones.contains(count(low)) {
        low = if count(low) > ones.high && low > 0 { low + (low & -low) } else { low | (low + 1) };
    }
    while low <= high && !ones.contains(count(high)) {
        high = if count(high) > ones.high { high & (high - 1) } else { (high & (high + 1)) - 1 };
    }
    Interval::new(low, high)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_primes_are_the_known_ones() {
        let found = [1, 10, 1_000_000_000, 10_i128.pow(18)].map(prime_at_most);
        assert_eq!(found, [2, 7, 999_999_937, 999_999_999_999_999_989]);
        // One, a Carmichael number, a strong pseudoprime to the first nine primes, and the last prime of 64 bits.
        let numbers = [1, 561, 3_825_123_056_546_413_051, (1 << 64) - 59, 1 << 64];
        assert_eq!(
            numbers.map(is_prime),
            [Some(false), Some(false), Some(false), Some(true), None]
        );
    }

    #[test]
    fn primality_agrees_with_trial_division() {
        for number in (0..3000).chain(530_000..533_000).chain((1 << 32) - 150..(1 << 32) + 150) {
            let has_factor = (2..=i128::isqrt(number)).any(|factor| number % factor == 0);
            assert_eq!(is_prime(number), Some(number > 1 && !has_factor), "{number}");
        }
    }

    #[test]
    fn the_ends_move_to_just_the_nearest_numbers_with_so_many_ones() {
        for (low, high, least, most) in itertools::iproduct!(0..40, 0..70, 0..5, 0..5) {
            let ones = Interval::new(least, most.max(least));
            let mut all =
                (low..=high).filter(|number: &i128| ones.contains(number.count_ones().into()));
            let found =
                Some(by_ones(Interval::new(low, high), ones)).filter(|range| !range.is_empty());
            assert_eq!(
                found,
                all.clone().next().zip(all.next_back()).map(|(a, b)| Interval::new(a, b))
            );
        }
    }
}
