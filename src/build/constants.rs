//! The integers and short quoted texts in a program, which are often the inputs that matter to it.

use std::collections::BTreeSet;

use super::tokens;

const QUOTES: [char; 2] = ['"', '\''];

#[derive(Default)]
pub struct Constants {
    pub numbers: BTreeSet<i128>,
    pub words: BTreeSet<String>,
}

impl Constants {
    pub fn of(text: &str) -> Self {
        let (mut numbers, mut words) = (BTreeSet::new(), BTreeSet::new());
        // Python's `//` is a division, not a comment.
        let text = text.replace("//", " / ").replace("**", "^");
        let tokens = tokens::split(&text);
        let is_word = |body: &&str| (1..=40).contains(&body.len()) && !body.contains(['%', '\\']);
        for (at, token) in tokens.iter().enumerate() {
            let body = token.strip_prefix(QUOTES).and_then(|rest| rest.strip_suffix(QUOTES));
            words.extend(body.filter(is_word));
            let Some(number) = literal(token) else { continue };
            numbers.insert(number);
            // As in 1e9 + 7, 10**9 + 7 and 1 << 30.
            let operand = |offset: usize| tokens.get(at + offset).copied().and_then(literal);
            let raised = |power| number.checked_pow(u32::try_from(power).ok()?);
            let shifted = |shift: i128| number.checked_mul(1_i128 << shift);
            let (value, length) = match tokens[at + 1..] {
                ["^", ..] => (operand(2).and_then(raised), 3),
                ["<", "<", ..] => (operand(3).filter(|shift| *shift < 100).and_then(shifted), 4),
                _ => (Some(number), 1),
            };
            let value = value.filter(|value| *value < 10_i128.pow(30));
            numbers.extend(value);
            let added = operand(length + 1).filter(|_| tokens[at + length] == "+");
            numbers.extend(value.zip(added).map(|(value, more)| value + more));
        }
        Self { numbers, words: words.into_iter().map(String::from).collect() }
    }
}

fn literal(token: &str) -> Option<i128> {
    let digits = token.trim_end_matches(['l', 'L', 'u', 'U', 'n']).replace('_', "");
    let value = match (digits.strip_prefix("0x"), digits.split_once(['e', 'E'])) {
        (Some(hexadecimal), _) => i128::from_str_radix(hexadecimal, 16).ok(),
        (None, Some((mantissa, exponent))) => {
            mantissa.parse::<i128>().ok()?.checked_mul(10_i128.checked_pow(exponent.parse().ok()?)?)
        }
        (None, None) => digits.parse().ok(),
    };
    value.filter(|value| *value < 10_i128.pow(30))
}
