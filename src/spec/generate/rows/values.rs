//! Chooses one value of a row: a number, a size or a word.

use super::Row;
use crate::spec::analysis::values_in;
use crate::spec::column::Pool;
use crate::spec::document::Text;
use crate::spec::generate::builder::Builder;
use crate::spec::generate::columns::Extent;
use crate::spec::generate::recipe::{Size, Style, Tests};
use crate::spec::generate::{styles, words};
use crate::spec::interval::{Interval, bisect};
use crate::spec::model::{Kind, ROOT, VarId};
use crate::spec::solver::Domains;

const WORD_TRIES: usize = 60;

impl Builder<'_> {
    pub(super) fn value(&mut self, row: &Row, var: VarId, domains: &mut Domains) -> Option<()> {
        let spec = self.spec;
        if !self.is_in_row(spec.vars[var].axis, row.axis) {
            return Some(());
        }
        if let Some(word) = spec.word_of(var) {
            return self.word(row, word, domains);
        }
        let range = self.order_allows(var, row.outer[var], row.remaining).meet(domains[var]);
        domains[var] = Some(range).filter(|range| !range.is_empty())?;
        if self.analysis.is_size[var] {
            let wanted = self.size(row, var, domains);
            return self.choose(var, wanted, domains).map(|()| self.remember(domains[var].low));
        }
        let Some(column) = row.proposed.iter().find(|column| column.var == var) else {
            let (whole, style) = (self.whole_pool(var, range), self.scalar_style(row));
            let pool = self.narrowed_pool(var, whole, style, 1);
            let wanted = self.draw(var, &pool, style, (1, None))[0];
            self.choose_in(&pool, var, wanted, domains)?;
            if spec.vars[var].kind == Kind::Integer {
                self.remember(domains[var].low);
            }
            return Some(());
        };
        let pool = &column.pool;
        let wanted = match (row.attempt, &pool.list) {
            (0, _) => column.moved_to(range, row.number, row.is_relative),
            (_, Some(_)) => pool.any(self.dice),
            (_, None) => styles::uniform(self.dice, range),
        };
        self.choose_in(pool, var, wanted, domains)
    }

    /// A listed value is tried as it is, since its neighbours need not be in the list.
    fn choose_in(
        &mut self,
        pool: &Pool,
        var: VarId,
        wanted: i128,
        domains: &mut Domains,
    ) -> Option<()> {
        let Some(list) = &pool.list else { return self.choose(var, wanted, domains) };
        let (range, (before, after)) = (domains[var], list.split_at(self.dice.below(list.len())));
        let mut values = [&wanted].into_iter().chain(after).chain(before).take(300);
        values
            .any(|&value| range.contains(value) && self.try_value(var, value, domains))
            .then_some(())
    }

    fn scalar_style(&mut self, row: &Row) -> Style {
        use Style::*;
        const LARGE: [Style; 6] = [Greatest, Greatest, NearTop, Logarithmic, Landmarks, Echo];
        const SMALL: [Style; 9] =
            [Logarithmic, Logarithmic, Landmarks, Echo, Echo, Hinted, Ends, NearBottom, NearTop];
        match (self.recipe.style, row.size) {
            _ if row.attempt > 0 => Uniform,
            (Some(Extreme), _) => self.style(),
            (Some(style @ (Least | Greatest | Ends | Hinted | NearTop)), _) => style,
            (Some(style), _) if self.spec.axes.len() == 1 => style,
            _ if self.dice.one_in(3) => Uniform,
            (_, Size::Greatest | Size::NearGreatest) => self.dice.pick(&LARGE),
            _ if self.hints.is_explicit && self.dice.one_in(2) => Hinted,
            _ => self.dice.pick(&SMALL),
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
            Some(Tests::ManyTiny | Tests::ManyEven | Tests::Full) => range.high,
            // What is cleared for each test stays as large as the first has made it.
            Some(Tests::HugeThenTiny) => range.nearest((range.high / 10).clamp(20, 5000)),
            None => self.size_within(var, row.size, range),
        };
        let mut trial = domains.clone();
        let mut is_affordable = |value: i128| {
            trial[var] = Interval::point(value);
            values_in(&self.solver, row.axis, &trial) <= row.budget
        };
        if is_affordable(wanted) { wanted } else { bisect(range.low, wanted, &mut is_affordable) }
    }

    /// Chooses a word's length, and then its text.
    fn word(&mut self, row: &Row, word: VarId, domains: &mut Domains) -> Option<()> {
        let (spec, var) = (self.spec, self.spec.length_of(word));
        let (pattern, sources) = (spec.pattern_of(word)?, self.sources(word));
        let mut guide = match row.proposed.iter().find(|column| column.var == word) {
            Some(column) => column.word(row.number)?.clone(),
            None => {
                let (&Row { axis, size, budget, .. }, style) = (row, self.style());
                let extent = Extent { axis, count: 1, columns: None, size, budget };
                self.word_column(word, style, extent, domains)?.word(0)?.clone()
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
                    let last = guide.last().copied().unwrap_or(0);
                    guide.resize(guide.len().max(trial[var].low as usize), last);
                    if attempt + row.attempt > 0 {
                        self.vary(&mut guide, &pattern.alphabet, attempt);
                    }
                    let named = spec.numeral_bound(word, trial[var].low).map(str::as_bytes);
                    words::matching(
                        self.dice,
                        pattern,
                        named.unwrap_or(&guide),
                        trial[var].low as usize,
                    )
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
    fn vary(&mut self, guide: &mut Text, alphabet: &[u8], attempt: usize) {
        if attempt % 4 == 3 {
            use Style::*;
            let style = self.dice.pick(&[Uniform, Spike, Two, Sparse, Periodic]);
            *guide = words::text(self.dice, style, alphabet, guide.len(), &[]);
        } else if !alphabet.is_empty() {
            let start = if attempt % 4 == 2 { 0 } else { guide.len().saturating_sub(4 + attempt) };
            let letters = guide.iter_mut().skip(start).take(4 + attempt);
            letters.for_each(|letter| *letter = self.dice.pick(alphabet));
        }
    }
}
