//! One name's values in the rows of a span. They are drawn, checked and repaired in this form.

use itertools::Itertools;

use super::document::{Document, put};
use super::interval::Interval;
use super::model::{Expr, Op, Spec, VarId};
use super::solver::Domains;

/// The values that a name may hold. Styles work on `range`, whose numbers are positions in `list`,
/// or else multiples of `step`.
#[derive(Clone)]
pub struct Pool {
    pub range: Interval,
    pub list: Option<Vec<i128>>,
    pub step: i128,
}

impl Pool {
    pub fn within(range: Interval) -> Self {
        Self { range, list: None, step: 1 }
    }

    pub fn of(mut values: Vec<i128>) -> Self {
        values.sort_unstable();
        values.dedup();
        Self { range: Interval::new(0, values.len() as i128 - 1), list: Some(values), step: 1 }
    }

    /// Every value of `range` that the kind of `var` and its list allow. Those of a word are its letters.
    pub fn whole(spec: &Spec, var: VarId, range: Interval) -> Self {
        let letters = || spec.letters(var).iter().map(|&byte| byte.into()).collect();
        let mut list = spec.listed(var).map_or_else(letters, Vec::from);
        list.retain(|&value| range.contains(value));
        if list.is_empty() { Self::within(range) } else { Self::of(list) }
    }

    /// Without the values that a count keeps rare, such as a maze's start.
    pub fn without_scarce(&self, spec: &Spec, var: VarId, count: usize, domains: &Domains) -> Self {
        fn is_counted(expr: &Expr, var: &Expr, value: i128) -> bool {
            match expr {
                Expr::InSet(own, set) => **own == *var && set.contains(&value),
                Expr::Binary(Op::Equal, own, other) => {
                    **own == *var && **other == Expr::Const(value)
                }
                Expr::If(parts) => is_counted(&parts[1], var, value),
                _ => false,
            }
        }
        let rare =
            spec.totals().filter(|total| domains[total.0].high <= (count as i128 / 4).max(1));
        let rare = rare.filter(|total| total.2.vars().contains(&var)).collect_vec();
        if rare.is_empty() || self.range.size() > 256 {
            return self.clone();
        }
        let mut common = (self.range.low..=self.range.high).map(|at| self.value(at)).collect_vec();
        common
            .retain(|&value| !rare.iter().any(|total| is_counted(total.2, &Expr::Var(var), value)));
        if common.is_empty() { self.clone() } else { Pool::of(common) }
    }

    /// A position outside the range stands for the nearest inside.
    pub fn value(&self, at: i128) -> i128 {
        let at = self.range.nearest(at);
        self.list.as_ref().map_or_else(|| at * self.step, |list| list[at as usize])
    }

    pub fn to_values(&self, positions: &mut [i128]) {
        match (&self.list, self.step) {
            (None, 1) => positions.iter_mut().for_each(|at| *at = self.range.nearest(*at)),
            _ => positions.iter_mut().for_each(|at| *at = self.value(*at)),
        }
    }

    pub fn position(&self, value: i128) -> Option<i128> {
        match &self.list {
            Some(list) => list.binary_search(&value).ok().map(|at| at as i128),
            None => (value % self.step == 0).then(|| value / self.step),
        }
        .filter(|&at| self.range.contains(at))
    }
}

pub struct Column {
    pub var: VarId,
    /// For a word, its position in `words`, so that numbers compare as the words do.
    pub numbers: Vec<i128>,
    pub words: Vec<Vec<u8>>,
    /// Everything that a number may be.
    pub pool: Pool,
    /// The range that the numbers were drawn from, or the words' lengths.
    pub drawn_from: Interval,
}

impl Column {
    pub fn new(var: VarId, numbers: Vec<i128>, pool: Pool, drawn_from: Interval) -> Self {
        Self { var, numbers, words: Vec::new(), pool, drawn_from }
    }

    /// A text that is not among `words` gets a number outside the pool.
    pub fn of_words<'t>(
        var: VarId,
        texts: impl Iterator<Item = &'t Vec<u8>>,
        mut words: Vec<Vec<u8>>,
        lengths: Interval,
    ) -> Self {
        words.sort_unstable();
        words.dedup();
        let numbers = texts.map(|text| words.binary_search(text).map_or(-1, |at| at as i128));
        let pool = Pool::within(Interval::new(0, words.len() as i128 - 1));
        Self { var, numbers: numbers.collect(), words, pool, drawn_from: lengths }
    }

    /// The values of `var` in `rows`. Its pool is `range`, or the `known` values of another name.
    pub fn read(
        (spec, document): (&Spec, &Document),
        (var, rows): (VarId, &[usize]),
        range: Interval,
        known: Option<(VarId, &[usize])>,
    ) -> Self {
        let (of, known_rows) = known.unwrap_or((var, rows));
        if spec.is_word(var) {
            let words = known_rows.iter().map(|&row| document.words[of][row].clone()).collect();
            let texts = rows.iter().map(|&row| &document.words[var][row]);
            return Self::of_words(var, texts, words, range);
        }
        let numbers = |var: VarId, rows: &[usize]| {
            Vec::from_iter(rows.iter().map(|&row| document.numbers[var][row]))
        };
        let pool = known.map(|_| Pool::of(numbers(of, known_rows)));
        let pool = pool.unwrap_or_else(|| Pool::whole(spec, var, range));
        Self::new(var, numbers(var, rows), pool, range)
    }

    /// Writes its value `number` to a row of the document.
    pub fn write(&self, spec: &Spec, number: usize, document: &mut Document, row: usize) {
        match self.word(number) {
            Some(word) => document.put_word(spec, self.var, row, word.clone()),
            None => put(&mut document.numbers[self.var], row, self.numbers[number]),
        }
    }

    /// The positions to choose from: those that it was drawn from, if there are `count` of them.
    pub fn room_for(&self, count: usize) -> Interval {
        let is_plain = self.pool.list.is_none() && self.words.is_empty();
        if is_plain && self.drawn_from.size() >= count as i128 {
            self.drawn_from
        } else {
            self.pool.range
        }
    }

    pub fn word(&self, number: usize) -> Option<&Vec<u8>> {
        self.words.get(self.numbers[number] as usize)
    }
}
