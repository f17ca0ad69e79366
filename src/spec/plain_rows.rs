//! The reader's quick way through rows that hold only integers, which is most of any large input.
//!
//! It takes only what is plainly right. Anything else is left to the reader, which says what is wrong.

use super::document::Document;
use super::model::{AxisId, Expr, Kind, Reference, Spec, VarId};
use super::schedule::{Schedule, Step};

/// The most bytes that one value takes here, with its sign and separator, and room to look ahead.
pub const VALUE_BYTES: usize = 32;

pub struct PlainRows {
    pub columns: Vec<PlainColumn>,
    /// Each row is a line. Otherwise it is one value of an array, after a space.
    pub are_lines: bool,
}

pub struct PlainColumn {
    pub var: VarId,
    /// What the rules allow that are the same for every row.
    low: i64,
    high: i64,
    /// The other things to do for each value.
    pub steps: Vec<Step>,
    /// The least and the greatest value so far.
    pub extremes: (i64, i64),
}

impl PlainRows {
    /// For the rows of `axis` within the current row of its parent.
    pub fn of(
        spec: &Spec,
        schedule: &Schedule,
        document: &Document,
        axis: AxisId,
        vars: &[VarId],
        are_lines: bool,
    ) -> Option<Self> {
        let is_plain =
            schedule.fresh_totals[axis].is_empty() && schedule.after_row[axis].is_empty();
        let is_outside = |reference: &Reference| matches!(reference, Reference::Var(var, 0) if !spec.is_within(spec.vars[*var].axis, axis));
        let fixed = |expr: &Expr| {
            expr.all_references()
                .iter()
                .all(is_outside)
                .then(|| document.evaluate(spec, expr))
                .flatten()
        };
        let narrow = |value: i128| value.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        let column = |&var: &VarId| {
            let mut column = PlainColumn {
                var,
                low: i64::MIN,
                high: i64::MAX,
                steps: Vec::new(),
                extremes: (i64::MAX, i64::MIN),
            };
            for &step in &schedule.after_value[var] {
                let order = if let Step::Rule(rule) = step {
                    spec.rules[rule].holds.as_order()
                } else {
                    None
                };
                match order.map(|(low, high, gap)| {
                    (
                        (*low == Expr::Var(var), fixed(high)),
                        (*high == Expr::Var(var), fixed(low)),
                        gap,
                    )
                }) {
                    Some(((true, Some(high)), _, gap)) => {
                        column.high = column.high.min(narrow(high - gap))
                    }
                    Some((_, (true, Some(low)), gap)) => {
                        column.low = column.low.max(narrow(low + gap))
                    }
                    _ => column.steps.push(step),
                }
            }
            (is_plain && spec.vars[var].kind == Kind::Integer && spec.vars[var].axis == axis)
                .then_some(column)
        };
        Some(Self { columns: vars.iter().map(column).collect::<Option<_>>()?, are_lines })
    }

    /// Reads one row from the start of `bytes` into `values`, each with where it starts. Returns its length.
    #[inline]
    pub fn parse(&mut self, bytes: &[u8], values: &mut [(i64, usize)]) -> Option<usize> {
        let mut at = usize::from(!self.are_lines);
        (self.are_lines || bytes.first() == Some(&b' ')).then_some(())?;
        let last = self.columns.len() - 1;
        for (index, (column, slot)) in self.columns.iter().zip(&mut *values).enumerate() {
            let (value, length) = integer(bytes.get(at..)?.first_chunk()?)?;
            let is_ended = match bytes[at + length] {
                b' ' => !self.are_lines || index < last,
                byte => byte == b'\n' && index == last,
            };
            (is_ended && (column.low..=column.high).contains(&value)).then_some(())?;
            *slot = (value, at);
            at += length + usize::from(self.are_lines);
        }
        for (column, &(value, _)) in self.columns.iter_mut().zip(&*values) {
            column.extremes = (column.extremes.0.min(value), column.extremes.1.max(value));
        }
        Some(at)
    }
}

/// An integer of up to 18 digits in its one right spelling, and its length.
#[inline]
fn integer(bytes: &[u8; VALUE_BYTES]) -> Option<(i64, usize)> {
    let start = usize::from(bytes[0] == b'-');
    // The first eight digits are found and converted together.
    let digits = u64::from_le_bytes(*bytes[start..].first_chunk()?) ^ 0x3030_3030_3030_3030;
    let count = ((digits | digits.wrapping_add(0x7676_7676_7676_7676)) & 0x8080_8080_8080_8080)
        .trailing_zeros()
        / 8;
    let mut value = digits.checked_shl(64 - 8 * count)?;
    value = (value.wrapping_mul(10) + (value >> 8)) & 0x00ff_00ff_00ff_00ff;
    value = (value.wrapping_mul(100) + (value >> 16)) & 0x0000_ffff_0000_ffff;
    value = (value.wrapping_mul(10_000) + (value >> 32)) & 0xffff_ffff;
    let mut end = start + count as usize;
    while end < start + 18 && bytes[end].is_ascii_digit() {
        (value, end) = (value * 10 + u64::from(bytes[end] - b'0'), end + 1);
    }
    let is_padded = bytes[start] == b'0' && end > 1;
    (!is_padded).then_some((if start == 1 { -(value as i64) } else { value as i64 }, end))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_one_right_spelling_is_taken() {
        let read = |text: &str| integer(format!("{text:40}").as_bytes().first_chunk().unwrap());
        for digits in 1..=18 {
            for value in [
                10_i64.pow(digits) - 1,
                10_i64.pow(digits - 1),
                987_654_321_234_567_891 % 10_i64.pow(digits),
            ] {
                for value in [value, -value] {
                    assert_eq!(read(&value.to_string()), Some((value, value.to_string().len())));
                }
            }
        }
        assert_eq!(
            (read("0"), read("12:"), read("12é")),
            (Some((0, 1)), Some((12, 2)), Some((12, 2)))
        );
        for wrong in ["", "-", "-0", "01", "+1", "--1", "x"] {
            assert_eq!(read(wrong), None, "{wrong}");
        }
    }
}
