//! Lowers the values of an input: whole columns at once, then equal values together, then singly.

use std::collections::BTreeMap;

use anyhow::Result;
use itertools::Itertools;

use super::shrinker::{Outcome, Shrinker, letter_rank};
use crate::spec::model::{Kind, VarId};

/// More values than this are changed only in blocks.
const MAX_SINGLES: usize = 48;
/// The search for exact thresholds ends at this many runs in all, since it makes little clearer.
const POLISH_UNTIL: usize = 340;

/// Some values of one variable, by their rows.
type Cells = Vec<(VarId, usize)>;

fn columns(shrinker: &Shrinker) -> Vec<Cells> {
    let vars = shrinker.analysis.values(shrinker.spec).filter(|&var| !shrinker.spec.is_word(var));
    vars.map(|var| shrinker.best.rows(var).into_iter().map(|row| (var, row)).collect()).collect()
}

/// Tries each column with only its simplest value.
pub fn flatten(shrinker: &mut Shrinker) -> Result<()> {
    columns(shrinker).iter().try_for_each(|cells| {
        let least = simplest(shrinker, cells);
        change(shrinker, cells, &|_| least).map(drop)
    })
}

/// With `is_exact`, it finds the very least value that fails, and not just a round one near it.
pub fn reduce(shrinker: &mut Shrinker, is_exact: bool) -> Result<()> {
    let (spec, columns) = (shrinker.spec, columns(shrinker));
    let mut integers = columns.concat();
    integers.retain(|cell| spec.vars[cell.0].kind == Kind::Integer);

    if !is_exact {
        for cells in [&integers].into_iter().chain(&columns).filter(|cells| !cells.is_empty()) {
            whole_column(shrinker, cells)?;
        }
        spec.var_ids().try_for_each(|var| words(shrinker, var))?;
    }
    let mut equal: BTreeMap<i128, Cells> = BTreeMap::new();
    integers.iter().for_each(|&cell| equal.entry(shrinker.number(cell)).or_default().push(cell));
    for cells in equal.values().filter(|cells| cells.len() > 1 && equal.len() <= MAX_SINGLES) {
        lower(shrinker, cells, is_exact)?;
    }
    for mut open in columns {
        open.retain(|&cell| shrinker.number(cell) != shrinker.simplest(cell.0));
        if open.len() <= MAX_SINGLES {
            open.iter().try_for_each(|&cell| lower(shrinker, &[cell], is_exact))?;
        } else if !is_exact {
            let simplest = shrinker.simplest(open[0].0);
            for block in open.chunks(open.len().div_ceil(8)) {
                change(shrinker, block, &|_| simplest)?;
            }
        }
    }
    Ok(())
}

fn change(
    shrinker: &mut Shrinker,
    cells: &[(VarId, usize)],
    new: &dyn Fn(i128) -> i128,
) -> Result<bool> {
    if cells.iter().all(|&cell| new(shrinker.number(cell)) == shrinker.number(cell)) {
        return Ok(false);
    }
    let mut candidate = shrinker.best.clone();
    cells
        .iter()
        .for_each(|&cell| candidate.document.numbers[cell.0][cell.1] = new(shrinker.number(cell)));
    Ok(shrinker.offer(candidate)? == Outcome::Adopted)
}

/// The simplest value that suits all of `cells`.
fn simplest(shrinker: &Shrinker, cells: &[(VarId, usize)]) -> i128 {
    cells.iter().map(|cell| cell.0).dedup().map(|var| shrinker.simplest(var)).max().unwrap_or(0)
}

/// Changes that keep what values have to do with each other: their order, differences or ratios.
fn whole_column(shrinker: &mut Shrinker, cells: &Cells) -> Result<()> {
    let (spec, least) = (shrinker.spec, simplest(shrinker, cells));
    if change(shrinker, cells, &|_| least)? {
        return Ok(());
    }
    let values =
        cells.iter().map(|&cell| shrinker.number(cell)).sorted_unstable().dedup().collect_vec();
    let rank = |value: i128| values.partition_point(|&one| one < value) as i128;
    if let Kind::Char(set) = &spec.vars[cells[0].0].kind {
        let letters =
            set.iter().copied().sorted_by_key(|&letter| letter_rank(letter)).collect_vec();
        return change(shrinker, cells, &|value| letters[rank(value) as usize].into()).map(drop);
    }
    let unit = 10_i128.pow(spec.scale_of(cells[0].0));
    let (negatives, has_zero) = (rank(0), values.contains(&0));
    let keeps_signs = |value: i128| rank(value) - negatives + i128::from(value > 0 && !has_zero);
    if change(shrinker, cells, &|value| least + rank(value) * unit)?
        || change(shrinker, cells, &|value| keeps_signs(value) * unit)?
    {
        return Ok(());
    }
    change(shrinker, cells, &|value| value - values[0] + least)?;
    for divisor in [1_000_000, 1000, 10] {
        while change(shrinker, cells, &|value| value / divisor)? {}
    }
    if unit > 1 {
        change(shrinker, cells, &|value| value / unit * unit)?;
    }
    Ok(())
}

/// Moves some equal values towards the simplest, by bisection.
fn lower(shrinker: &mut Shrinker, cells: &[(VarId, usize)], is_exact: bool) -> Result<()> {
    let (var, row) = cells[0];
    let pivot = simplest(shrinker, cells);
    if change(shrinker, cells, &|_| pivot)? || matches!(shrinker.spec.vars[var].kind, Kind::Char(_))
    {
        return Ok(());
    }
    if shrinker.number((var, row)) < 0 {
        change(shrinker, cells, &|value| -value)?;
    }
    let value = shrinker.number((var, row));
    let (sign, size, least) = (if value < pivot { -1 } else { 1 }, value.abs(), pivot.abs());
    // Below it lie the small numbers and then the round ones: 1 to 9, 10 to 90, 100 to 900 and so on.
    let round = (0..=size.max(1).ilog10())
        .flat_map(|zeros| (1..10).map(move |digit| digit * 10_i128.pow(zeros)));
    let steps: Vec<_> = round.filter(|&step| least < step && step < size).collect();
    let (mut passing, mut failing) = (0, steps.len());
    while passing < failing {
        let middle = if passing < 2 { passing } else { passing.midpoint(failing) };
        match change(shrinker, cells, &|_| sign * steps[middle])? {
            true => failing = middle,
            false => passing = middle + 1,
        }
    }
    let (mut passing, mut failing) =
        (passing.checked_sub(1).map_or(least, |at| steps[at]), shrinker.number((var, row)).abs());
    if !is_exact && failing > 30 {
        return Ok(());
    }
    while failing - passing > 1 && (!is_exact || shrinker.runs < POLISH_UNTIL) {
        let middle = passing.midpoint(failing);
        let fails = change(shrinker, cells, &|_| sign * middle)?;
        *(if fails { &mut failing } else { &mut passing }) = middle;
    }
    // A fault need not be monotonic, so a small value also tries each one below it.
    for smaller in (least + 1..failing).take_while(|_| failing <= 6) {
        if change(shrinker, cells, &|_| sign * smaller)? {
            break;
        }
    }
    Ok(())
}

/// Replaces letters by plainer ones: each letter throughout, then each place by itself.
fn words(shrinker: &mut Shrinker, var: VarId) -> Result<()> {
    let Some(pattern) = shrinker.spec.pattern_of(var) else { return Ok(()) };
    let letters =
        pattern.alphabet.iter().copied().sorted_by_key(|&one| letter_rank(one)).collect_vec();
    let Some(&plainest) = letters.first() else { return Ok(()) };
    let replace = |shrinker: &mut Shrinker, new: &dyn Fn(u8) -> u8| {
        let mut candidate = shrinker.best.clone();
        let all = candidate.document.words.iter_mut().flatten().flatten();
        all.for_each(|letter| *letter = new(*letter));
        shrinker.offer(candidate).map(|outcome| outcome == Outcome::Adopted)
    };
    replace(shrinker, &|letter| if letter == b' ' { letter } else { plainest })?;
    for &letter in letters.iter().skip(1) {
        let is_used = |shrinker: &Shrinker, letter: &u8| {
            shrinker.best.document.words[var].iter().any(|word| word.contains(letter))
        };
        let unused =
            letters.iter().copied().find(|other| !is_used(shrinker, other)).unwrap_or(plainest);
        if is_used(shrinker, &letter)
            && !replace(shrinker, &|one| if one == letter { plainest } else { one })?
        {
            replace(shrinker, &|one| if one == letter { unused } else { one })?;
        }
    }
    let (rows, words) = (shrinker.best.rows(var), &shrinker.best.document.words[var]);
    let open =
        |row: usize| words[row].iter().positions(|&one| one != plainest).map(move |at| (row, at));
    let places = rows.into_iter().flat_map(open).collect_vec();
    for (row, at) in places.iter().copied().filter(|_| places.len() <= MAX_SINGLES) {
        let mut candidate = shrinker.best.clone();
        candidate.document.words[var][row]
            .iter_mut()
            .skip(at)
            .take(1)
            .for_each(|one| *one = plainest);
        shrinker.offer(candidate)?;
    }
    Ok(())
}
