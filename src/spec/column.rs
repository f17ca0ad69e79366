//! One name's values in the rows of a span. They are drawn, checked and repaired in this form.

use std::cmp::Ordering;

use itertools::Itertools;

use super::document::{Document, Text, put};
use super::generate::styles::share;
use super::interval::Interval;
use super::model::{Expr, Op, Spec, VarId};
use super::solver::Domains;
use crate::random::Dice;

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
        let mut common = self.values().collect_vec();
        common
            .retain(|&value| !rare.iter().any(|total| is_counted(total.2, &Expr::Var(var), value)));
        if common.is_empty() { self.clone() } else { Pool::of(common) }
    }

    /// A position outside the range stands for the nearest inside.
    pub fn value(&self, at: i128) -> i128 {
        let at = self.range.nearest(at);
        self.list.as_ref().map_or_else(|| at * self.step, |list| list[at as usize])
    }

    pub fn values(&self) -> impl Iterator<Item = i128> {
        (self.range.low..=self.range.high).map(|at| self.value(at))
    }

    /// From its least value to its greatest.
    pub fn ends(&self) -> Interval {
        Interval::new(self.value(self.range.low), self.value(self.range.high))
    }

    pub fn any(&self, dice: &mut Dice) -> i128 {
        self.value(dice.between(self.range.low, self.range.high))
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

#[derive(Clone)]
pub struct Column {
    pub var: VarId,
    /// For a word, its position in `words`, so that numbers compare as the words do.
    pub numbers: Vec<i128>,
    pub words: Vec<Text>,
    /// Everything that a number may be.
    pub pool: Pool,
    /// The range that the numbers were drawn from, or the words' lengths.
    pub drawn_from: Interval,
}

impl Column {
    pub fn new(var: VarId, numbers: Vec<i128>, pool: Pool, drawn_from: Interval) -> Self {
        Self { var, numbers, words: Vec::new(), pool, drawn_from }
    }

    /// Its words are those that are `known`, or else its own. Any other gets a number outside the pool.
    pub fn of_words<T: AsRef<[u8]>>(
        var: VarId,
        texts: &[T],
        known: Option<&[T]>,
        lengths: Interval,
    ) -> Self {
        // Most words differ in their first bytes, which compare the faster as a number.
        let key = |text: &[u8]| {
            let (mut start, length) = ([0; 16], text.len().min(16));
            start[..length].copy_from_slice(&text[..length]);
            u128::from_be_bytes(start)
        };
        let text = |at: usize| {
            texts.get(at).or_else(|| known?.get(at - texts.len())).map_or(&[][..], T::as_ref)
        };
        let all = 0..texts.len() + known.map_or(0, <[T]>::len);
        let mut order = all.map(|at| (key(text(at)), at)).collect_vec();
        let compare = |a: &(u128, usize), b: &(u128, usize)| match a.0.cmp(&b.0) {
            Ordering::Equal if a.0 as u8 != 0 => text(a.1).cmp(text(b.1)),
            order => order,
        };
        order.sort_unstable_by(compare);
        let (mut numbers, mut words) = (vec![-1; texts.len()], Vec::new());
        for equal in order.chunk_by(|a, b| compare(a, b).is_eq()) {
            if known.is_none() || equal.iter().any(|one| one.1 >= texts.len()) {
                equal
                    .iter()
                    .filter(|one| one.1 < texts.len())
                    .for_each(|one| numbers[one.1] = words.len() as i128);
                words.push(Text::from_slice(text(equal[0].1)));
            }
        }
        let pool = Pool::within(Interval::new(0, words.len() as i128 - 1));
        Self { var, numbers, words, pool, drawn_from: lengths }
    }

    /// The values of `var` in `rows`. Its pool is `range`, or the `known` values of another name.
    pub fn read(
        (spec, document): (&Spec, &Document),
        (var, rows): (VarId, &[usize]),
        range: Interval,
        known: Option<(VarId, &[usize])>,
    ) -> Self {
        if spec.is_word(var) {
            let texts = |(var, rows): (VarId, &[usize])| {
                Vec::from_iter(rows.iter().map(|&row| &document.words[var][row]))
            };
            return Self::of_words(var, &texts((var, rows)), known.map(texts).as_deref(), range);
        }
        let numbers = |var: VarId, rows: &[usize]| {
            Vec::from_iter(rows.iter().map(|&row| document.numbers[var][row]))
        };
        let pool = known.map(|(of, rows)| Pool::of(numbers(of, rows)));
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

    /// Its value `number`, which with `is_relative` keeps its place as its range narrows to `range`.
    pub fn moved_to(&self, range: Interval, number: usize, is_relative: bool) -> i128 {
        let (value, from) = (self.numbers[number], self.drawn_from);
        if !is_relative || self.pool.list.is_some() || from.size() <= 1 {
            return value;
        }
        let to = if from.meet(range).is_empty() { range } else { from.meet(range) };
        to.low + share(to.high - to.low, value - from.low, from.high - from.low)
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

    pub fn word(&self, number: usize) -> Option<&Text> {
        self.words.get(self.numbers[number] as usize)
    }
}
