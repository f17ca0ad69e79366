//! Moves one integer of an input until the answer changes. A comparison that is off by one shows
//! only there, and in a wide range no random draw lands on it.

use anyhow::Result;

use crate::random::Dice;
use crate::search::guess;

/// No integer is moved further than this.
const MAX_STEP: i128 = 1 << 62;
const GROWTH: i128 = 16;

/// The last input with the answer of `input`, and the next one unless that is invalid. There are
/// none if the answer never changes. `answer` gives `None` for an invalid input.
pub fn straddle<A: PartialEq>(
    input: &[u8],
    dice: &mut Dice,
    mut answer: impl FnMut(Vec<u8>) -> Result<Option<A>>,
) -> Result<Vec<Vec<u8>>> {
    let integer = |word| {
        Some((
            guess::place(input, word),
            guess::number(word).filter(|&value| i64::try_from(value).is_ok())?,
        ))
    };
    let integers = Vec::from_iter(guess::lines(input).flat_map(guess::words).filter_map(integer));
    if integers.is_empty() {
        return Ok(Vec::new());
    }
    let ((place, value), sign) = (dice.choose(&integers), dice.pick(&[-1, 1]));
    let moved = |step: i128| {
        [&input[..place.start], (value + sign * step).to_string().as_bytes(), &input[place.end..]]
            .concat()
    };
    let first @ Some(_) = answer(moved(0))? else { return Ok(Vec::new()) };

    let (mut same, mut other) = (0, 1);
    let mut beyond = answer(moved(other))?;
    while beyond == first {
        (same, other) = (other, other * GROWTH);
        if other > MAX_STEP {
            return Ok(Vec::new());
        }
        beyond = answer(moved(other))?;
    }
    while other - same > 1 {
        let middle = same.midpoint(other);
        match answer(moved(middle))? {
            found if found == first => same = middle,
            found => (other, beyond) = (middle, found),
        }
    }
    Ok([Some(same), beyond.map(|_| other)].into_iter().flatten().map(moved).collect())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn found(input: &str, answer: impl Fn(i128) -> Option<bool>) -> Vec<String> {
        let (dice, mut found) = (&mut Dice::new([1; 32]), BTreeSet::new());
        let last = |input: &[u8]| guess::number(input.trim_ascii().rsplit(|&b| b == b' ').next()?);
        for _ in 0..20 {
            let pair = straddle(input.as_bytes(), dice, |input| Ok(last(&input).and_then(&answer)));
            found.extend(pair.unwrap().into_iter().map(|text| String::from_utf8(text).unwrap()));
        }
        Vec::from_iter(found)
    }

    #[test]
    fn it_finds_both_sides_of_a_threshold_and_the_valid_side_of_a_bound() {
        let answer = |x| (x >= -77).then_some(x > 123_456_789);
        assert_eq!(found("a 5\n", answer), ["a -77\n", "a 123456789\n", "a 123456790\n"]);
    }

    #[test]
    fn it_finds_nothing_without_an_integer_that_matters() {
        for input in ["5\n", "a 0.5\n", "", "170141183460469231731687303715884105727\n"] {
            assert!(found(input, |_| Some(true)).is_empty());
        }
        assert!(found("5\n", |_| None).is_empty());
    }
}
