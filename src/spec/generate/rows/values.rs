//! Chooses one value of a row: a number, a size or a word.

use super::Row;
use crate::spec::analysis::values_in;
use crate::spec::generate::builder::Builder;
use crate::spec::generate::columns::Extent;
use crate::spec::generate::recipe::{Size, Style, Tests};
use crate::spec::generate::{styles, words};
use crate::spec::interval::Interval;
use crate::spec::model::{Kind, ROOT, VarId};
use crate::spec::solver::Domains;

const WORD_TRIES: usize = 60;

impl Builder<'_> {
    pub(super) fn value(&mut self, row: &Row, var: VarId, domains: &mut Domains) -> Option<()> {
        let spec = self.spec;
        if !self.is_in_row(spec.vars[var].axis, row.axis) {
            return Some(());
        }
        if spec.vars[var].kind == Kind::Length {
            return self.word(row, var, domains);
        }
        let range = self.order_allows(var, domains[var], row.remaining).meet(domains[var]);
        domains[var] = if range.is_empty() { return None } else { range };
        let column = row.proposed.iter().find(|column| column.var == var);
        let (pool, wanted) = match column {
            _ if self.analysis.is_size[var] => {
                let wanted = self.size(row, var, domains);
                return self.choose(var, wanted, domains).map(|()| self.remember(domains[var].low));
            }
            Some(column) if row.attempt == 0 => {
                let (value, from) = (column.numbers[row.number], column.drawn_from);
                let narrowed = if from.meet(range).is_empty() { range } else { from.meet(range) };
                let is_moved = row.is_relative && column.pool.list.is_none() && from.size() > 1;
                (
                    None,
                    if is_moved {
                        narrowed.low
                            + styles::share(
                                narrowed.high - narrowed.low,
                                value - from.low,
                                from.high - from.low,
                            )
                    } else {
                        value
                    },
                )
            }
            Some(column) if column.pool.list.is_some() => {
                (None, column.pool.value(styles::uniform(self.dice, column.pool.range)))
            }
            Some(_) => (None, styles::uniform(self.dice, range)),
            None => {
                let (whole, style) = (self.whole_pool(var, range), self.scalar_style(row));
                let pool = self.narrowed_pool(var, whole, style, 1);
                let at = self.draw(var, &pool, style, 1, None)[0];
                let wanted = pool.value(at);
                (Some(pool), wanted)
            }
        };
        // A listed value is tried as it is, since its neighbours need not be in the list.
        match pool
            .as_ref()
            .or(column.map(|column| &column.pool))
            .and_then(|pool| pool.list.as_ref())
        {
            Some(list) => {
                let start = self.dice.below(list.len());
                let others = list[start..].iter().chain(&list[..start]).take(300);
                [&wanted]
                    .into_iter()
                    .chain(others)
                    .find(|&&value| range.contains(value) && self.try_value(var, value, domains))?;
            }
            None => self.choose(var, wanted, domains)?,
        }
        if column.is_none() && spec.vars[var].kind == Kind::Integer {
            self.remember(domains[var].low);
        }
        Some(())
    }

    fn scalar_style(&mut self, row: &Row) -> Style {
        use Style::*;
        match (self.recipe.style, row.size) {
            _ if row.attempt > 0 => Uniform,
            (Some(Extreme), _) => self.style(),
            (Some(style @ (Least | Greatest | Ends | Hinted | NearTop)), _) => style,
            (Some(style), _) if self.spec.axes.len() == 1 => style,
            (_, Size::Greatest | Size::NearGreatest) => *self.dice.choose(&[
                Greatest,
                Greatest,
                NearTop,
                Uniform,
                Uniform,
                Uniform,
                Logarithmic,
                Landmarks,
                Echo,
            ]),
            _ if self.hints.is_explicit && self.dice.one_in(3) => Hinted,
            _ => *self.dice.choose(&[
                Uniform,
                Uniform,
                Uniform,
                Uniform,
                Logarithmic,
                Logarithmic,
                Landmarks,
                Echo,
                Echo,
                Hinted,
                Ends,
                NearBottom,
                NearTop,
            ]),
        }
    }

    /// The size to aim for, lowered until the row stays within its budget.
    fn size(&mut self, row: &Row, var: VarId, domains: &Domains) -> i128 {
        let range = domains[var];
        let wanted = match self.recipe.tests.filter(|_| row.axis == ROOT) {
            Some(Tests::One) => range.nearest(1),
            Some(Tests::UpTo(most)) => {
                range.nearest(self.dice.between(most.min(range.high) / 2, most).max(1))
            }
            Some(Tests::ManyTiny | Tests::ManyEven) => range.high,
            Some(Tests::HugeThenTiny) => range.nearest(20),
            None => self.size_within(var, row.size, range),
        };
        let mut trial = domains.clone();
        let mut is_affordable = |value: i128| {
            trial[var] = Interval::point(value);
            values_in(&self.solver, row.axis, &trial) <= row.budget
        };
        let (mut affordable, mut beyond) =
            if is_affordable(wanted) { (wanted, wanted) } else { (range.low, wanted) };
        while beyond - affordable > 1 {
            let middle = affordable.midpoint(beyond);
            *(if is_affordable(middle) { &mut affordable } else { &mut beyond }) = middle;
        }
        affordable
    }

    /// Chooses a word's length, which `var` is, and then its text.
    fn word(&mut self, row: &Row, var: VarId, domains: &mut Domains) -> Option<()> {
        let (spec, word) = (self.spec, var - 1);
        let (pattern, sources) = (spec.pattern_of(word)?, self.sources(word));
        let mut guide = match row.proposed.iter().find(|column| column.var == var) {
            Some(column) => column.words[row.number].clone(),
            None => {
                let (style, extent) = (
                    self.style(),
                    Extent {
                        axis: row.axis,
                        count: 1,
                        columns: None,
                        size: row.size,
                        budget: row.budget,
                    },
                );
                self.word_column(var, style, extent, domains)?.words.pop()?
            }
        };
        for attempt in 0..WORD_TRIES {
            let mut trial = domains.clone();
            let text = match &sources {
                Some((_, rows)) if rows.is_empty() => return None,
                Some((of, rows)) if attempt + row.attempt > 0 => {
                    self.solver.document.words[*of][*self.dice.choose(rows)].clone()
                }
                Some(_) => guide.clone(),
                None => {
                    self.choose(var, (guide.len() + attempt / 12) as i128, &mut trial)?;
                    guide.resize(
                        guide.len().max(trial[var].low as usize),
                        guide.last().copied().unwrap_or(0),
                    );
                    if attempt + row.attempt > 0 {
                        self.vary(&mut guide, &pattern.alphabet, attempt);
                    }
                    words::matching(self.dice, pattern, &guide, trial[var].low as usize)
                }
            };
            let length = text.len() as i128;
            self.document().set_word(spec, word, text);
            trial[word] = Interval::TRUE;
            if !self.is_repeat(|fact| fact.vars == [word])
                && self.try_value(var, length, &mut trial)
            {
                *domains = trial;
                return Some(());
            }
        }
        None
    }

    /// Changes a word that was refused: first its end, which keeps its style, then more and more.
    fn vary(&mut self, guide: &mut Vec<u8>, alphabet: &[u8], attempt: usize) {
        if attempt % 4 == 3 {
            let style = *self.dice.choose(&[
                Style::Uniform,
                Style::Spike,
                Style::Two,
                Style::Sparse,
                Style::Periodic,
            ]);
            *guide = words::text(self.dice, style, alphabet, guide.len(), &[]);
        } else if !alphabet.is_empty() {
            let start = if attempt % 4 == 2 { 0 } else { guide.len().saturating_sub(4 + attempt) };
            guide
                .iter_mut()
                .skip(start)
                .take(4 + attempt)
                .for_each(|letter| *letter = *self.dice.choose(alphabet));
        }
    }
}
