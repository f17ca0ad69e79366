//! Random edits, for the searches.

use std::ops::Range;

use anyhow::Result;
use itertools::Itertools;

use super::Draft;
use super::selection::{Item, Links, Selection};
use super::ways::{Pattern, WAYS};
use crate::random::Dice;
use crate::spec::column::Pool;
use crate::spec::generate::styles::{self, Leanings};
use crate::spec::generate::{Hints, Recipe, Style, words};
use crate::spec::interval::Interval;
use crate::spec::model::{INFINITY, VarId};

/// A local edit lets no size grow past this, and no edit an input past about so many values.
const MAX_LOCAL_SIZE: usize = 2000;
const MAX_VOLUME: usize = 2_500_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// A few values or items, to meet a rare condition.
    Local,
    /// Whole columns and sizes, to change how much work there is.
    Sweeping,
}

impl Draft<'_> {
    /// After one to four random edits. `donor` is another valid input.
    pub fn mutated(
        mut self,
        reach: Reach,
        hints: &Hints,
        donor: Option<&Self>,
        dice: &mut Dice,
    ) -> Option<Self> {
        let (spec, sizes) = (self.spec(), self.resizable());
        let values =
            spec.var_ids().filter(|&var| spec.is_value(var) && !sizes.contains(&var)).collect_vec();
        let mut changes = dice.pick(&[1, 1, 1, 2, 2, 3]);
        if !sizes.is_empty()
            && (values.is_empty() || dice.one_in(if reach == Reach::Local { 3 } else { 5 }))
        {
            self = self.resized(dice.pick(&sizes), reach, hints, donor, dice)?;
            changes -= 1;
        }
        for _ in (0..changes).take_while(|_| !values.is_empty()) {
            let var = dice.pick(&values);
            let graph = spec.facts_with(var).find(|fact| fact.form.is_graph);
            match graph.filter(|_| reach == Reach::Sweeping || dice.one_in(4)) {
                Some(fact) => self
                    .change_table(fact, |table| fact.claim.draw(table, &Recipe::default(), dice)),
                None if dice.one_in(16) => {
                    self.relabel(dice);
                    continue;
                }
                None => self.restyle(var, reach, hints, dice),
            };
        }
        Some(self)
    }

    fn resized(
        &mut self,
        size: VarId,
        reach: Reach,
        hints: &Hints,
        donor: Option<&Self>,
        dice: &mut Dice,
    ) -> Option<Self> {
        let rows = self.rows(size);
        let row = *dice.any(&rows)?;
        let have = self.document.numbers[size][row].max(0) as usize;
        let (hinted, round) = (hints.numbers(size, 0), 10_usize.pow(have.max(1).ilog10() + 1));
        let hinted = dice.any(&hinted).map_or(have, |one| one.unsigned_abs() as usize);
        let goal = match reach {
            Reach::Local => dice
                .pick(&[
                    1,
                    have / 2,
                    have.saturating_sub(1),
                    have,
                    have + 1,
                    have + 1,
                    have + 3,
                    2 * have,
                    hinted,
                ])
                .min(MAX_LOCAL_SIZE),
            Reach::Sweeping => dice.pick(&[
                have,
                have + have / 4 + 1,
                2 * have,
                10 * have,
                round,
                round / 5,
                round / 2,
                usize::MAX,
            ]),
        };
        let affordable = have.max(1) * (MAX_VOLUME / self.volume().max(1) as usize).max(1);
        let goal = self.format.analysis.bounds[size].nearest(goal.min(affordable) as i128) as usize;
        if goal < have {
            let start = dice.within(0..=goal);
            let items = (0..start).chain(start + have - goal..have).map(|at| Item::new(0, at));
            let links = dice.pick(&[Links::Merge, Links::Drop, Links::Keep]);
            return self.select(&Selection::new((size, row), items.collect(), links));
        }
        let ways = [(); 4].map(|()| dice.pick(&WAYS));
        let mut ways = ways.into_iter().chain([(Pattern::Stretch, Links::Merge, None)]);
        let larger = ways.find_map(|way| self.enlarged((size, row), goal, way, donor, dice));
        larger.or_else(|| self.reordered((size, row), dice))
    }

    /// With the items of a size backwards, shuffled, or shuffled but for the first and the last.
    pub(super) fn reordered(
        &mut self,
        (size, row): (VarId, usize),
        dice: &mut Dice,
    ) -> Option<Self> {
        let count =
            usize::try_from(*self.document.numbers[size].get(row)?).ok().filter(|&all| all > 1)?;
        let mut items = (0..count).map(|at| Item::new(0, at)).collect_vec();
        match dice.below(3) {
            0 => items.reverse(),
            1 => dice.shuffle(&mut items),
            _ => dice.shuffle(&mut items[1..count - 1]),
        }
        self.select(&Selection::new((size, row), items, Links::Merge))
    }

    /// Gives the numbers other values, where equal ones stay equal, and half the time keep their order.
    pub(super) fn relabel(&mut self, dice: &mut Dice) {
        let (spec, analysis) = (self.spec(), &self.format.analysis);
        for (range, vars) in analysis.by_bounds(&analysis.free_columns(spec)) {
            let old =
                Pool::of(vars.iter().flat_map(|&var| self.values(var).into_owned()).collect());
            let mut new = styles::plain(dice, Style::Uniform, range, old.range.size() as usize);
            styles::make_distinct(dice, &mut new, range);
            if dice.one_in(2) {
                new.sort_unstable();
            }
            for &var in &vars {
                for value in &mut self.document.numbers[var] {
                    *value = old.position(*value).map_or(*value, |at| new[at as usize]);
                }
            }
        }
    }

    /// Draws some of the values of `var` again, in any style.
    fn restyle(&mut self, var: VarId, reach: Reach, hints: &Hints, dice: &mut Dice) -> Option<()> {
        use Style::*;
        let (spec, all) = (self.spec(), self.rows(var));
        let rows = all.get(part(dice, all.len(), reach)).filter(|rows| !rows.is_empty())?;
        let style = match (reach, dice.below(4)) {
            (_, 0) if rows.len() > 1 => Congruent,
            (Reach::Local, 0 | 1) => dice.pick(&[Hinted, Hinted, Echo, Echo, Ends, Landmarks]),
            _ => dice.pick(styles::USUAL),
        };
        if let Some(pattern) = spec.pattern_of(var) {
            let hinted = hints.words(var);
            let letters = words::some_letters(dice, &pattern.alphabet, style, &hinted);
            for &row in rows {
                let mut guide = self.document.words[var]
                    [if style == Echo { dice.pick(&all) } else { row }]
                .to_vec();
                let changed = part(dice, guide.len() * usize::from(style != Echo), reach);
                guide.splice(
                    changed.clone(),
                    words::text(dice, style, &letters, changed.len(), &hinted),
                );
                let word = pattern
                    .has_length(guide.len())
                    .then(|| words::matching(dice, pattern, &guide, guide.len()))?;
                self.document.put_word(spec, var, row, word);
            }
            return Some(());
        }
        let mut range = self.ranges(spec.vars[var].axis, rows[0])[var];
        // Half the time the values stay about as large as they are.
        if let Some((&low, &high)) =
            self.values(var).iter().minmax().into_option().filter(|_| dice.one_in(2))
        {
            let near = Interval::new(low - 2, high + 2).meet(range);
            range = if near.is_empty() { range } else { near };
        }
        let (pool, numbers) = (Pool::whole(spec, var, range), &mut self.document.numbers);
        let others = numbers.iter().filter(|column| !column.is_empty());
        let recent = others.flat_map(|column| [(); 4].map(|()| dice.pick(column))).collect_vec();
        let width = self.document.spans[spec.vars[var].axis].first().map(Range::len);
        let leanings =
            Leanings { liked: hints.liked((spec, var), &pool, style, &recent), columns: width };
        let values = styles::numbers(dice, style, pool.range, rows.len(), &leanings);
        rows.iter().zip(values).for_each(|(&row, at)| numbers[var][row] = pool.value(at));
        Some(())
    }

    /// With one value moved to a neighbour, or one letter to another.
    pub fn nudged(mut self, dice: &mut Dice) -> Option<Self> {
        let (spec, analysis) = (self.spec(), &self.format.analysis);
        let vars = analysis.values(spec).collect_vec();
        let var = *dice.any(&vars)?;
        let rows = self.rows(var);
        let row = *dice.any(&rows)?;
        if let Some(pattern) = spec.pattern_of(var) {
            let word = &mut self.document.words[var][row];
            let at = dice.below(word.len());
            let others = pattern
                .alphabet
                .iter()
                .copied()
                .filter(|letter| Some(letter) != word.get(at))
                .collect_vec();
            *word.get_mut(at)? = *dice.any(&others)?;
        } else {
            let (pool, value) = (
                Pool::whole(spec, var, analysis.bounds[var]),
                &mut self.document.numbers[var][row],
            );
            let (at, step) = (pool.position(*value)?, dice.pick(&[-1, 1]));
            *value = pool.value(if pool.range.contains(at + step) { at + step } else { at - step });
        }
        Some(self)
    }

    /// Moves one number until the answer changes, since a comparison that is off by one shows only
    /// there. Gives the last input with the old answer and the next one, where those are valid.
    /// `answer` gives `None` for an invalid input.
    pub fn straddle<A: PartialEq>(
        mut self,
        dice: &mut Dice,
        mut answer: impl FnMut(Vec<u8>) -> Result<Option<A>>,
    ) -> Result<Vec<Vec<u8>>> {
        let (spec, analysis) = (self.spec(), &self.format.analysis);
        let cells = analysis
            .numbers(spec)
            .flat_map(|var| self.rows(var).into_iter().map(move |row| (var, row)))
            .collect_vec();
        let Some(&(var, row)) = dice.any(&cells) else { return Ok(Vec::new()) };
        let (value, sign) = (self.document.numbers[var][row], dice.pick(&[-1, 1]));
        let mut moved = |step: i128| {
            self.document.numbers[var][row] = value + sign * step;
            self.text()
        };
        let first @ Some(_) = answer(moved(0))? else { return Ok(Vec::new()) };
        let (mut same, mut other, mut beyond) = (0, 1, answer(moved(1))?);
        while beyond == first {
            if other > analysis.bounds[var].size() {
                return Ok(Vec::new());
            }
            (same, other) = (other, other.saturating_mul(16).min(INFINITY));
            beyond = answer(moved(other))?;
        }
        while other - same > 1 {
            let middle = same.midpoint(other);
            match answer(moved(middle))? {
                found if found == first => same = middle,
                found => (other, beyond) = (middle, found),
            }
        }
        Ok([Some(same), beyond.map(|_| other)].into_iter().flatten().map(moved).collect())
    }
}

/// The part of `length` values that an edit covers.
fn part(dice: &mut Dice, length: usize, reach: Reach) -> Range<usize> {
    let at = dice.below(length);
    match (reach, dice.below(8)) {
        (Reach::Local, 0) => 0..length.min(1),
        (Reach::Local, 1) => length.saturating_sub(1)..length,
        (Reach::Local, 2..5) => at..length.min(at + 1),
        (_, 5) => 0..length.div_ceil(2),
        (_, 6) => length / 2..length,
        _ => 0..length,
    }
}
