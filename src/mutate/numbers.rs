//! The wrong numbers that a contestant might write for a right one.

use super::slip::Kind;

/// Nobody mistypes these, and any case would show it.
const MODULI: [i128; 3] = [998_244_353, 1_000_000_007, 1_000_000_009];

/// `literal` is a number in any of the languages, with or without a suffix.
pub fn slips(literal: &str) -> Vec<(Kind, String)> {
    let (digits, suffix) =
        literal.split_at(literal.find(['l', 'L', 'u', 'U', 'i']).unwrap_or(literal.len()));
    let digits = digits.replace(['_', '\''], "").to_lowercase();
    let integer = match digits.strip_prefix("0x") {
        Some(hexadecimal) => i128::from_str_radix(hexadecimal, 16).ok(),
        None => digits.parse().ok(),
    };
    let real = digits.parse::<f64>().ok().filter(|_| integer.is_none());
    if real.is_some_and(|real| real > 0.0 && real < 1e-4) {
        return vec![(Kind::NarrowType, "1e-2".into()), (Kind::NarrowType, "0.0".into())];
    }
    let Some(value) =
        integer.or(real.filter(|real| (100.0..1e30).contains(real)).map(|real| real as i128))
    else {
        return Vec::new();
    };
    let values = match value {
        _ if value < 0 || MODULI.contains(&value) => vec![],
        0 => vec![(Kind::Bound, 1)],
        1..100 => vec![(Kind::Bound, value - 1), (Kind::Bound, value + 1)],
        100..100_000_000 => {
            let unit = 10_i128.pow(value.ilog10());
            vec![(Kind::ShortArray, value / unit * unit - 1), (Kind::ShortArray, value / 10 + 5)]
        }
        100_000_000..10_000_000_000 => vec![(Kind::SmallInfinity, 1_000_000)],
        _ => vec![(Kind::SmallInfinity, 1_000_000_000)],
    };
    let end = if real.is_some() { ".0" } else { suffix };
    let mut slips =
        Vec::from_iter(values.into_iter().map(|(kind, value)| (kind, format!("{value}{end}"))));
    slips.extend(
        (suffix.contains(['l', 'L']) && value < 1 << 31)
            .then(|| (Kind::NarrowType, value.to_string())),
    );
    slips
}
