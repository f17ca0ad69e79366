//! Proposes the values of every row of one array or repeat, a column for each name.

use itertools::Itertools;

use super::builder::Builder;
use super::recipe::{Lines, Size, Style};
use super::styles::{self, Leanings};
use super::{graphs, words};
use crate::spec::column::{Column, Pool};
use crate::spec::document::Text;
use crate::spec::interval::Interval;
use crate::spec::model::{AxisId, Fold, INFINITY, Kind, VarId};
use crate::spec::solver::Domains;

/// The rows to be filled.
#[derive(Clone, Copy)]
pub struct Extent {
    pub axis: AxisId,
    pub count: usize,
    /// The length of a row, if they are the cells of a grid.
    pub columns: Option<usize>,
    pub size: Size,
    /// The most values and letters that they may hold together.
    pub budget: i128,
}

impl Builder<'_> {
    /// Each in a style, and not yet related to the others.
    pub fn styled_columns(&mut self, extent: Extent, domains: &Domains) -> Option<Vec<Column>> {
        let (spec, mut columns) = (self.spec, Vec::new());
        for var in spec.members(extent.axis) {
            // The recipe's style is for the main values. Others take it only now and then.
            let is_main = self.analysis.is_main(spec, var);
            let style = match self.style() {
                style @ (Style::Least | Style::Greatest | Style::Ends | Style::Uniform) => style,
                style if is_main || self.dice.one_in(3) => style,
                _ => Style::Uniform,
            };
            let column = match spec.word_of(var) {
                Some(word) => match self.namesake(word, &columns, domains) {
                    Some(earlier) => Column {
                        var: word,
                        numbers: self.draw(word, &earlier.pool, style, (extent.count, None)),
                        ..earlier.clone()
                    },
                    None => self.word_column(word, style, extent, domains)?,
                },
                None if self.analysis.is_size[var] => continue,
                None => self.number_column(var, style, extent, domains),
            };
            if spec.vars[var].kind == Kind::Integer {
                column.numbers.iter().take(8).for_each(|&value| self.remember(value));
            }
            columns.push(self.deadline.check().ok().map(|()| column)?);
        }

        Some(columns)
    }

    /// An earlier column to take words from, since words of one form often name the same things.
    fn namesake<'c>(
        &mut self,
        word: VarId,
        columns: &'c [Column],
        domains: &Domains,
    ) -> Option<&'c Column> {
        let (spec, length) = (self.spec, self.spec.length_of(word));
        let form = |var| spec.pattern_of(var).map(|pattern| &pattern.text);
        let is_free = self.recipe.style.is_none()
            && spec.facts_of(word).next().is_none()
            && spec.sum_of(length).is_none();
        let is_alike =
            |one: &&Column| form(one.var) == form(word) && domains[length].covers(one.drawn_from);
        columns.iter().find(is_alike).filter(|_| is_free && self.dice.one_in(2))
    }

    /// The rows that `var` must take its value from, if it is a member of another name.
    pub fn sources(&mut self, var: VarId) -> Option<(VarId, Vec<usize>)> {
        let (spec, (of, home)) = (self.spec, self.spec.source_of(var)?);
        Some((of, self.solver.document.rows(spec, home, spec.vars[of].axis)))
    }

    /// Every value of `range` that `var` may hold.
    pub fn whole_pool(&mut self, var: VarId, range: Interval) -> Pool {
        let (of, rows) = self.sources(var).unwrap_or_default();
        let known = rows.into_iter().map(|row| self.solver.document.numbers[of][row]);
        let known = known.filter(|&value| range.contains(value)).collect_vec();
        if known.is_empty() { Pool::whole(self.spec, var, range) } else { Pool::of(known) }
    }

    /// The part of `pool` that suits the recipe, with at least `room` values if it has so many.
    pub fn narrowed_pool(&mut self, var: VarId, mut pool: Pool, style: Style, room: i128) -> Pool {
        use Style::*;
        // Few decimals make ties likely, which is where rounding goes wrong.
        let scale = self.spec.scale_of(var);
        let step = 10_i128.pow(scale.saturating_sub(self.dice.pick(&[scale, 0, 0, 1, 2])));
        let coarse = pool.range.without_factor(Interval::point(step));
        let is_fine = matches!(style, Least | Greatest | Ends | NearTop)
            || style == Uniform && self.scales[var].is_none();
        if pool.list.is_none() && coarse.size() > room.max(3) && !is_fine {
            (pool.range, pool.step) = (coarse, step);
        }
        let is_hinted = style == Hinted && !self.hints.numbers(var, 0).is_empty();
        let is_letter = matches!(self.spec.vars[var].kind, Kind::Char(_)) && pool.range.size() > 6;
        let reach = match self.scales[var].filter(|_| !is_hinted) {
            Some(magnitude) if is_letter => magnitude / 2,
            Some(magnitude) if pool.list.is_none() => {
                magnitude.saturating_mul(self.stretch[var] * 10_i128.pow(scale)).min(INFINITY)
                    / pool.step
            }
            _ => return pool,
        };
        let (pivot, reach) = (pool.range.nearest(0), reach.max(room));
        Pool { range: pool.range.meet(Interval::new(pivot - reach, pivot + reach)), ..pool }
    }

    /// Values of `pool`, in `style`.
    pub fn draw(
        &mut self,
        var: VarId,
        pool: &Pool,
        style: Style,
        extent: (usize, Option<usize>),
    ) -> Vec<i128> {
        let (mut liked, (count, columns)) =
            (self.hints.liked((self.spec, var), pool, style, &self.recent), extent);
        if matches!(style, Style::Snake | Style::Sparse) && !liked.is_empty() && self.dice.one_in(4)
        {
            liked.clear();
        }
        let mut values =
            styles::numbers(self.dice, style, pool.range, count, &Leanings { liked, columns });
        pool.to_values(&mut values);
        values
    }

    fn number_column(
        &mut self,
        var: VarId,
        style: Style,
        extent: Extent,
        domains: &Domains,
    ) -> Column {
        let (spec, count, recipe) = (self.spec, extent.count, self.recipe);
        let whole = self.whole_pool(var, domains[var]);
        let in_tuple = spec.is_key(var);
        let room = if spec.is_distinct(var) {
            count + count / 4
        } else {
            usize::from(in_tuple) * 2 * count.isqrt()
        };
        let mut common = whole.without_scarce(spec, var, count, domains);
        // A name that must avoid these values needs some of its own.
        let is_avoided = spec
            .facts
            .iter()
            .any(|fact| fact.form.avoids_source && fact.form.source.is_some_and(|of| of.0 == var));
        if is_avoided && !spec.is_distinct(var) && common.range.size() <= count as i128 {
            common.range.high =
                common.range.low.midpoint(common.range.high - 1).max(common.range.low);
        }
        let pool = match self.analysis.pointed_to(spec, var) {
            Some(_) => common,
            None => self.narrowed_pool(var, common, style, room as i128),
        };
        let is_shaped = recipe.graph.is_some() || recipe.style.is_none() && self.dice.one_in(2);
        let mut numbers = if spec.vars[var].kind == Kind::Selector {
            self.selectors(pool.range, count)
        } else if is_shaped && spec.is_parent_array(var) {
            let graph = recipe.graph.unwrap_or_else(|| self.dice.pick(graphs::USUAL));
            let parents =
                (1..=count).map(|vertex| graphs::parent(self.dice, graph, vertex, count + 1));
            parents.map(|parent| whole.value(whole.range.low + parent as i128)).collect()
        } else {
            self.draw(var, &pool, style, (count, extent.columns))
        };
        let hinted = self.hints.words(var);
        if let (Kind::Char(_), Some(list), Style::Hinted, [_, ..]) =
            (&spec.vars[var].kind, &pool.list, style, &hinted[..])
        {
            let letters = list.iter().map(|&byte| byte as u8).collect_vec();
            let text = words::text(self.dice, style, &letters, count, &hinted);
            let places = numbers.iter_mut().zip(text).filter(|(_, byte)| letters.contains(byte));
            places.for_each(|(value, byte)| *value = byte.into());
        }
        // Under a bound on the sum, one value reaches its own only if the others give way.
        let is_over = |total: VarId| numbers.iter().sum::<i128>() > domains[total].high;
        if (style, extent.size) == (Style::Greatest, Size::Least)
            && spec.sum_of(var).is_some_and(is_over)
        {
            numbers[..count - 1].fill(domains[var].low);
        }
        Column::new(var, numbers, whole, pool.ends())
    }

    fn selectors(&mut self, range: Interval, count: usize) -> Vec<i128> {
        use Lines::*;
        let any = Mostly(styles::uniform(self.dice, range));
        let usual = if self.recipe.style.is_some() {
            Mixed
        } else {
            self.dice.pick(&[Mixed, Mixed, Mixed, InTurn, any])
        };
        let mut kinds = (0..count).map(|_| styles::uniform(self.dice, range)).collect_vec();
        match self.recipe.lines.unwrap_or(usual) {
            Mixed => {}
            Mostly(kind) => {
                kinds[..count - count.isqrt().min(count.div_ceil(3))].fill(range.nearest(kind))
            }
            Without(kind) => {
                let others = Interval::new(range.low, (range.high - 1).max(range.low));
                kinds.fill_with(|| {
                    let other = styles::uniform(self.dice, others);
                    range.nearest(other + i128::from(other >= kind))
                });
            }
            InTurn => kinds.sort_unstable(),
        }
        kinds
    }

    pub fn word_column(
        &mut self,
        word: VarId,
        style: Style,
        extent: Extent,
        domains: &Domains,
    ) -> Option<Column> {
        use Style::*;
        let (pattern, range) = (self.spec.pattern_of(word)?, domains[self.spec.length_of(word)]);
        if let Some((of, rows)) = self.sources(word).filter(|(_, rows)| !rows.is_empty()) {
            let mut column = Column::read(
                (self.spec, &self.solver.document),
                (word, &[]),
                range,
                Some((of, &rows)),
            );
            column.numbers = self.draw(word, &column.pool, style, (extent.count, None));
            return Some(column);
        }
        let (lengths, hinted) =
            (self.lengths(word, style, extent, domains), self.hints.words(word));
        let letters = words::some_letters(self.dice, &pattern.alphabet, style, &hinted);
        let reuse = if matches!(style, Few | Two | Echo | Runs | Narrow) { 2 } else { 12 };
        let takes_hints =
            style == Hinted && !hinted.is_empty() && matches!(extent.size, Size::UpTo(_));
        let is_summed = self.spec.sum_of(self.spec.length_of(word)).is_some();
        let mut texts: Vec<Text> = Vec::with_capacity(extent.count);
        for length in lengths {
            let mut guide = words::text(self.dice, style, &letters, length as usize, &hinted);
            if takes_hints && self.dice.one_in(3) {
                guide = Text::from_slice(self.dice.pick(&hinted));
            } else if !texts.is_empty()
                && self.recipe.style != Some(Uniform)
                && self.dice.one_in(reuse)
            {
                // An earlier word again, or one that starts like it.
                let earlier = self.dice.choose(&texts);
                let kept = self.dice.within(0..=2 * earlier.len());
                let rest = guide.iter().skip(kept).filter(|_| kept < earlier.len());
                guide = earlier.iter().take(kept).chain(rest).copied().collect();
            }
            let length = words::nearest_length(
                pattern,
                range,
                if is_summed { length } else { guide.len() as i128 },
            )?;
            texts.push(words::matching(self.dice, pattern, &guide, length));
        }
        // A word that must occur would never be drawn by chance.
        let mut row = self.dice.below(texts.len());
        for (total, _, operand, _) in
            self.spec.totals().filter(|total| total.1 == Fold::Sum && total.2.vars() == [word])
        {
            let missing =
                domains[total].low - self.solver.running[total].map_or(0, |running| running.so_far);
            let wanted =
                operand.literals().filter(|text| pattern.matches(text.as_bytes())).collect_vec();
            for text in
                wanted.into_iter().cycle().take(missing.clamp(0, texts.len() as i128) as usize)
            {
                (texts[row], row) = (text.as_bytes().into(), (row + 1) % extent.count);
            }
        }
        // The fact would part them too, but only after they had been sorted once for nothing.
        if self.spec.is_distinct(word) {
            words::make_distinct(self.dice, pattern, range, &mut texts);
        }
        Some(Column::of_words(word, &texts, None, range))
    }

    fn lengths(
        &mut self,
        word: VarId,
        style: Style,
        extent: Extent,
        domains: &Domains,
    ) -> Vec<i128> {
        let (var, rows) = (self.spec.length_of(word), extent.count);
        let (mut range, is_pinned) = (domains[var], self.recipe.pin == Some((var, true)));
        let is_lone = self.spec.numeral_bound(word, range.high).is_some() && range.size() > 1;
        range.high -= i128::from(is_lone && style != Style::Greatest && !is_pinned);
        let size = if is_pinned { Size::Greatest } else { extent.size };
        let is_even = matches!(style, Style::Least | Style::Greatest | Style::Constant)
            || rows == 1
            || is_pinned;
        let is_even = is_even || self.dice.one_in(2);
        let mut lengths = match self.analysis.is_size[var] {
            true => Vec::from_iter((0..rows).map(|_| {
                let most = self.size_within(var, size, range);
                if is_even { most } else { self.dice.between(range.low, most) }
            })),
            false => styles::plain(self.dice, style, range, rows),
        };
        let total = self.spec.sum_of(var).map_or(Interval::ALL, |total| domains[total]);
        let affordable = total.meet(Interval::up_to(extent.budget.max(total.low)));
        match self
            .spec
            .pattern_of(word)
            .filter(|_| self.spec.is_distinct(word) && total != Interval::ALL)
        {
            Some(pattern) => {
                let shortest = pattern
                    .counts(range)
                    .flat_map(|(length, count)| (0..count).map(move |_| length - range.low));
                styles::fit_distinct_sum(
                    self.dice,
                    &mut lengths,
                    range,
                    affordable,
                    &shortest.take(rows).collect_vec(),
                );
            }
            None => styles::fit_sum(self.dice, &mut lengths, range, affordable),
        }
        lengths
    }
}
