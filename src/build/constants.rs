//! The numbers and short quoted texts in a program, which are often the inputs that matter to it.

use std::collections::BTreeSet;

use super::tokens;

const QUOTES: [char; 2] = ['"', '\''];
const MAX_NUMBER: i128 = 10_i128.pow(30);

#[derive(Debug, Default, PartialEq)]
pub struct Constants {
    pub integers: BTreeSet<i128>,
    /// Each as its digits, and how many of those are decimals.
    pub reals: BTreeSet<(i128, u32)>,
    pub words: BTreeSet<String>,
}

impl Constants {
    /// Numbers have no sign here, since a minus may as well subtract.
    pub fn of(text: &str) -> Self {
        let mut found = Self::default();
        // Python's `//` is a division, not a comment.
        let text = text.replace("//", " / ").replace("**", "^");
        let tokens = joined(&text, tokens::split(&text));
        let is_word = |body: &&str| (1..=40).contains(&body.len()) && !body.contains(['%', '\\']);
        let integer =
            |at: usize| literal(tokens.get(at)?).filter(|one| one.1 == 0).map(|one| one.0);
        for (at, token) in tokens.iter().enumerate() {
            let body = token.strip_prefix(QUOTES).and_then(|rest| rest.strip_suffix(QUOTES));
            found.words.extend(body.filter(is_word).map(String::from));
            found.reals.extend(literal(token).filter(|one| one.1 > 0));
            // Each step of 2 * 10**5 + 3, or of 1 << 30.
            let (mut value, mut last, mut next) = (integer(at), integer(at), at + 1);
            while let Some(so_far) = value.filter(|value| *value < MAX_NUMBER) {
                found.integers.insert(so_far);
                let is_shift = tokens[next..].starts_with(&["<", "<"]);
                let Some(operand) = integer(next + 1 + usize::from(is_shift)) else { break };
                let power =
                    |base: i128, less| base.checked_pow(u32::try_from(operand - less).ok()?);
                value = match tokens[next] {
                    "," if at > 1 && tokens[at - 2..at] == ["pow", "("] && next == at + 1 => {
                        power(so_far, 0)
                    }
                    "^" => last.and_then(|base| so_far.checked_mul(power(base, 1)?)),
                    "<" if is_shift => power(2, 0).and_then(|factor| so_far.checked_mul(factor)),
                    "*" => so_far.checked_mul(operand),
                    "+" => Some(so_far + operand),
                    _ => None,
                };
                (last, next) = (Some(operand), next + 2 + usize::from(is_shift));
            }
        }
        found
    }
}

/// The `tokens` of `text`, with the parts of each number such as `2.5e-3` made one.
fn joined<'t>(text: &'t str, tokens: Vec<&'t str>) -> Vec<&'t str> {
    let mut all: Vec<&str> = Vec::new();
    for token in tokens {
        let start = |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
        let goes_on = |last: &&mut &str| {
            let is_sign =
                matches!(token, "-" | "+") && last.ends_with(['e', 'E']) && !last.starts_with("0x");
            let is_rest = last.ends_with(['.', '-', '+']) && tokens::is_word(token);
            last.starts_with(|first: char| first.is_ascii_digit())
                && start(last) + last.len() == start(token)
                && (token == "." || is_sign || is_rest)
        };
        match all.last_mut().filter(goes_on) {
            Some(last) => *last = &text[start(last)..start(token) + token.len()],
            None => all.push(token),
        }
    }
    all
}

/// A number's digits, and how many of those are decimals.
fn literal(token: &str) -> Option<(i128, u32)> {
    let text = token.trim_end_matches(['l', 'L', 'u', 'U', 'n']).replace('_', "");
    if let Some(hexadecimal) = text.strip_prefix("0x") {
        return Some((i128::from_str_radix(hexadecimal, 16).ok()?, 0));
    }
    let text = text.trim_end_matches(['f', 'd']);
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    let digits: i128 = format!("{whole}{fraction}").parse().ok().filter(|&all| all < MAX_NUMBER)?;
    let exponent = i32::from(exponent.parse::<i8>().ok()?) - fraction.len() as i32;
    let value = digits.checked_mul(10_i128.checked_pow(exponent.max(0) as u32)?)?;
    Some((value, (-exponent).max(0) as u32))
        .filter(|&(value, decimals)| value < MAX_NUMBER && decimals <= 30)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_programs_write_them() {
        let found = Constants::of(
            "if x < -37.50 or y > 2.5e-3: z = 2*10**5 + 3; w = 1<<10; u = pow(3, 4); v = 1e3, 'ab'",
        );
        assert_eq!(found.reals, [(375, 1), (25, 4)].into());
        assert!([200_000, 200_003, 1024, 81, 1000].iter().all(|one| found.integers.contains(one)));
        assert!(!found.integers.contains(&37));
        assert_eq!(found.words, ["ab".to_owned()].into());
    }
}
