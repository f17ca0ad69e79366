//! Changes an input at random, by the look of its text. A validator decides whether it is still one.

use std::collections::BTreeMap;
use std::ops::Range;

use super::guess::{self, Guess, HEAD_WORDS};
use crate::build::Constants;
use crate::random::Dice;

/// An edit lets no input grow past about this many bytes.
const MAX_BYTES: usize = 8 << 20;
/// The most values that one column takes from another.
const MAX_COPIED: usize = 1 << 18;

/// The words that probably hold one variable. They are found anew for each use, since a list of
/// them would take many times the input's size.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Column {
    /// One word of the first line.
    Head(usize),
    /// All the words of a line.
    Across(usize),
    /// The word at a position of the lines with so many words, if it is a number or if it is not.
    Down(usize, usize, bool),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// A few values or items, to meet a rare condition.
    Local,
    /// Whole columns and sizes, to change how much work there is.
    Sweeping,
}

pub struct Editor<'a> {
    pub dice: &'a mut Dice,
    pub constants: &'a Constants,
    pub reach: Reach,
}

/// A number without its point, and how many decimals it has.
fn parse(word: &[u8]) -> Option<(i128, usize)> {
    let text = str::from_utf8(word).ok().filter(|text| text.len() <= 24)?;
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let is_padded = whole.len() > 1 && whole.starts_with('0');
    Some(([whole, fraction].concat().parse().ok().filter(|_| !is_padded)?, fraction.len()))
}

fn print(value: i128, decimals: usize) -> Vec<u8> {
    let mut text = format!(
        "{}{:0width$}",
        if value < 0 { "-" } else { "" },
        value.abs(),
        width = decimals + 1
    );
    if decimals > 0 {
        text.insert(text.len() - decimals, '.');
    }
    text.into()
}

/// Each word, with the columns that it is in.
fn cells(input: &[u8]) -> impl Iterator<Item = (&[u8], [Option<Column>; 2])> {
    let (is_short, mut long_lines) = (guess::lines(input).nth(4).is_none(), 0);
    guess::lines(input).enumerate().flat_map(move |(at, line)| {
        let count = guess::words(line).count();
        long_lines += usize::from(count > HEAD_WORDS);
        let across = (count > 1 && (is_short || count > HEAD_WORDS && long_lines < 20))
            .then_some(Column::Across(at));
        guess::words(line).enumerate().map(move |(position, word)| {
            let own = match at {
                0 => (position < HEAD_WORDS).then_some(Column::Head(position)),
                _ => Some(Column::Down(
                    count,
                    if count > HEAD_WORDS { 0 } else { position },
                    parse(word).is_some(),
                )),
            };
            (word, [own, across])
        })
    })
}

fn members<'i>(input: &'i [u8], columns: &[Column]) -> impl Iterator<Item = &'i [u8]> {
    cells(input)
        .filter(|(_, its)| its.iter().flatten().any(|one| columns.contains(one)))
        .map(|(word, _)| word)
}

/// `input` with the `part` of a column's words replaced by what `change` makes of each and its position.
fn rewritten(
    input: &[u8],
    column: &[Column],
    part: Range<usize>,
    mut change: impl FnMut(usize, &[u8]) -> Vec<u8>,
) -> Vec<u8> {
    let (mut out, mut done) = (Vec::with_capacity(input.len()), 0);
    for (at, word) in members(input, column).enumerate().take(part.end).skip(part.start) {
        let place = guess::place(input, word);
        out.extend(input[done..place.start].iter().chain(&change(at, word)));
        done = place.end;
    }
    out.extend(&input[done..]);
    out
}

impl Editor<'_> {
    pub fn edit(&mut self, input: &[u8]) -> Vec<u8> {
        let is_resized = self.dice.one_in(if self.reach == Reach::Local { 3 } else { 5 });
        let mut text = if is_resized { self.resize(input) } else { input.to_vec() };
        let mut sizes = BTreeMap::<_, usize>::new();
        cells(&text)
            .flat_map(|(_, its)| its)
            .flatten()
            .for_each(|one| *sizes.entry(one).or_default() += 1);
        // A count or a bound in the first line seldom survives a sweeping change.
        sizes.retain(|_, size| self.reach == Reach::Local || *size > 1 || input.len() < 100);
        let columns = Vec::from_iter(sizes);
        for _ in 0..if columns.is_empty() { 0 } else { self.dice.pick(&[1, 1, 1, 2, 2, 3]) } {
            let ((own, size), (other, its_size)) =
                (self.dice.pick(&columns), self.dice.pick(&columns));
            // Two columns may be one sort of value, such as the keys that are stored and those asked for.
            let is_joined = size > 1 && its_size > 1 && self.dice.one_in(4);
            let column = &[own, other][..1 + usize::from(is_joined)];
            let decimals = members(&text, column)
                .try_fold(None, |most, word| Some(most.max(Some(parse(word)?.1))));
            text = match decimals {
                Some(None) => continue,
                Some(Some(decimals)) => self.change_numbers(&text, column, decimals.min(9), other),
                None => self.change_words(&text, column),
            };
        }
        text
    }

    fn constant(&mut self, least: i128) -> Option<i128> {
        let fitting = Vec::from_iter(self.constants.numbers.range(least..).copied());
        (!fitting.is_empty()).then(|| self.dice.pick(&fitting))
    }

    fn resize(&mut self, input: &[u8]) -> Vec<u8> {
        let mut guesses = Guess::all(input);
        guesses.retain(|guess| guess.length > 0);
        if guesses.iter().any(|guess| guess.count.is_some()) && !self.dice.one_in(8) {
            guesses.retain(|guess| guess.count.is_some());
        }
        let Some(guess) = guesses.get(self.dice.skewed(guesses.len().max(1)) - 1) else {
            return input.to_vec();
        };
        let (length, round) = (guess.length, 10_usize.pow(guess.length.ilog10() + 1));
        let constant =
            self.constant(1).and_then(|constant| usize::try_from(constant).ok()).unwrap_or(length);
        let wanted = match self.reach {
            Reach::Local => self.dice.pick(&[
                1,
                2,
                length - 1,
                length + 1,
                length + 1,
                length + 3,
                2 * length,
                constant,
            ]),
            Reach::Sweeping => self.dice.pick(&[
                length + length / 4 + 1,
                2 * length,
                10 * length,
                round,
                round / 5,
                round / 2,
            ]),
        };
        let is_square = guess.rows.is_some() && guess.columns.len() + guess.letters.len() > 1;
        let room =
            if self.reach == Reach::Local { 1 << 14 } else { MAX_BYTES } / input.len().max(1);
        guess.resized(
            input,
            wanted.clamp(1, length * if is_square { room.isqrt() } else { room }.max(1)),
        )
    }

    /// The part of a column of `length` that an edit covers.
    fn part(&mut self, length: usize) -> Range<usize> {
        let at = self.dice.below(length);
        match (self.reach, self.dice.below(8)) {
            (Reach::Local, 0) => 0..1,
            (Reach::Local, 1) => length - 1..length,
            (Reach::Local, 2..5) => at..at + 1,
            (_, 5) => 0..length.div_ceil(2),
            (_, 6) => length / 2..length,
            _ => 0..length,
        }
    }

    fn change_numbers(
        &mut self,
        input: &[u8],
        column: &[Column],
        decimals: usize,
        other: Column,
    ) -> Vec<u8> {
        let unit = 10_i128.pow(decimals as u32);
        let numbers = members(input, column).filter_map(parse);
        let mut values =
            Vec::from_iter(numbers.map(|(value, own)| value * unit / 10_i128.pow(own as u32)));
        let others = Vec::from_iter(
            members(input, &[other]).filter_map(|word| Some(parse(word)?.0)).take(MAX_COPIED),
        );
        let (mut low, mut high) = values
            .iter()
            .fold((i128::MAX, i128::MIN), |(low, high), &one| (low.min(one), high.max(one)));
        // The bounds are unknown, so an edit often reaches past the values that it sees.
        if low == high || self.dice.one_in(if values.len() < 50 { 2 } else { 8 }) {
            let widest = others.iter().copied().max().unwrap_or(high);
            let round = 10_i128.pow(self.dice.pick(&[1, 1, 2, 2, 3, 4, 5, 6, 9, 9, 18])) * unit;
            high = high.max(self.dice.pick(&[high + 2 * unit, widest, round, round]));
            low = low.min(self.dice.pick(&[unit, unit, 0, if low < 0 { -high } else { low }]));
        }
        let part = self.part(values.len());
        match &mut values[part.clone()] {
            [only] => *only = self.one_value(*only, (low, high), unit, &others),
            many => self.restyle(many, (low, high), &others),
        }
        rewritten(input, column, part, |at, _| print(values[at], decimals))
    }

    fn one_value(
        &mut self,
        value: i128,
        (low, high): (i128, i128),
        unit: i128,
        others: &[i128],
    ) -> i128 {
        let [a, b] =
            [(); 2].map(|()| if others.is_empty() { value } else { self.dice.pick(others) });
        let (any, step) = (self.dice.between(low, high), self.dice.pick(&[-1, 0, 0, 0, 1]));
        let constant = self.constant(2).map_or(any, |constant| constant.min(1 << 90) * unit);
        let multiple = any / constant.max(1) * constant;
        self.dice.pick(&[
            constant + step,
            constant,
            multiple,
            a + step,
            a,
            a + b,
            a - b,
            value + 1,
            value - 1,
            -value,
            low,
            high,
            any,
            any,
        ])
    }

    fn restyle(&mut self, values: &mut [i128], (low, high): (i128, i128), others: &[i128]) {
        let (span, any) = (high - low + 1, self.dice.between(low, high));
        let constant = self
            .constant(if self.reach == Reach::Local { 2 } else { 16 })
            .filter(|&constant| constant <= span);
        let step = self.dice.pick(&[-1, 0, 1]);
        let mut fill = |value: &mut dyn FnMut(i128) -> i128| {
            (0..).zip(&mut *values).for_each(|(at, old)| *old = value(at))
        };
        match self.dice.below(16) {
            // As few remainders as the range allows, which fills few buckets of a hash table.
            0..4 => {
                let power = 1 << self.dice.within(0..=span.ilog2() as usize);
                let modulus = constant.filter(|_| !self.dice.one_in(5)).unwrap_or(power);
                let (each, first) = (span / modulus, low + (-low).rem_euclid(modulus));
                fill(&mut |at| low + (first - low + at % each * modulus + at / each) % span);
            }
            4 => fill(&mut |at| low + (at + i128::from(step > 0)) % span),
            5 => fill(&mut |at| high - (at + i128::from(step > 0)) % span),
            6 | 7 => {
                let only = self.dice.pick(&[low, low, high, high, any]);
                fill(&mut |_| only);
            }
            8 if !others.is_empty() => {
                fill(&mut |at| (others[at as usize % others.len()] + step).clamp(low, high))
            }
            9 => fill(&mut |_| self.dice.pick(&[low, high, any])),
            10 => values.sort_unstable(),
            11 => values.sort_unstable_by(|a, b| b.cmp(a)),
            12 => self.dice.shuffle(values),
            13 => {
                let factor = self.dice.pick(&[2, 3, 10, 64]);
                values.iter_mut().for_each(|value| *value = (*value / factor * factor).max(low));
            }
            _ => fill(&mut |_| self.dice.between(low, high)),
        }
    }

    fn change_words(&mut self, input: &[u8], column: &[Column]) -> Vec<u8> {
        let words = Vec::from_iter(members(input, column));
        let mut letters = Vec::from_iter(words.iter().copied().flatten().copied().take(2000));
        letters.extend(
            (b'a'..=b'z')
                .filter(|_| self.dice.one_in(20))
                .filter(|_| words[0].first().is_some_and(u8::is_ascii_lowercase)),
        );
        if letters.is_empty() {
            return input.to_vec();
        }
        let (way, common) = (self.dice.below(9), self.dice.pick(&words));
        let [one, other] = [(); 2].map(|()| self.dice.pick(&letters));
        let quoted =
            self.constants.words.iter().nth(self.dice.below(self.constants.words.len().max(1)));
        rewritten(input, column, self.part(words.len()), |_, word| {
            let mut word = word.to_vec();
            let place = self.dice.below(word.len().max(1));
            match way {
                0 => word = common.into(),
                1 => word = self.dice.pick(&words).into(),
                2 => word.fill(one),
                3 => word.iter_mut().for_each(|letter| *letter = self.dice.pick(&[one, other])),
                4 => word.iter_mut().for_each(|letter| *letter = self.dice.pick(&letters)),
                5 => self.dice.shuffle(&mut word),
                6 if word.len() < 1000 => word.insert(place, one),
                7 if quoted.is_some() => word
                    .iter_mut()
                    .skip(place)
                    .zip(quoted.iter().flat_map(|text| text.bytes()))
                    .for_each(|(old, new)| *old = new),
                _ => word.iter_mut().skip(place).take(1).for_each(|letter| *letter = one),
            }
            word
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edits(input: &str, source: &str, reach: Reach) -> Vec<String> {
        let mut editor =
            Editor { dice: &mut Dice::new([1; 32]), constants: &Constants::of(source), reach };
        (0..3000).map(|_| String::from_utf8(editor.edit(input.as_bytes())).unwrap()).collect()
    }

    #[test]
    fn a_count_grows_with_its_items_and_constants_are_tried() {
        let made = edits("3\n5 6 7\n", "if (n == 7 && a[0] == 4242)", Reach::Local);
        assert!(
            made.iter()
                .any(|text| text.starts_with("7\n4242 ") && text.split_whitespace().count() == 8)
        );
    }

    #[test]
    fn a_column_can_be_made_to_collide_under_a_modulus() {
        let made = edits("8\n1 900000 5 77 123456 8 9 10\n", "key % 10007", Reach::Sweeping);
        assert!(made.iter().any(|text| text.starts_with("8\n10007 20014 30021 40028 50035")));
    }

    #[test]
    fn no_text_causes_a_panic() {
        for input in [
            "",
            "\n",
            "0\n",
            "-0.50 1.\n.5 007\n",
            "2 2\n#.\n..\n",
            "2\n999999999999999999999999 -1\n\n x\n",
            "4000000000\n1\n",
        ] {
            for reach in [Reach::Local, Reach::Sweeping] {
                assert!(
                    edits(input, "1e29 \"ab\"", reach)
                        .iter()
                        .all(|text| text.ends_with('\n') || text.is_empty())
                );
            }
        }
    }
}
