//! Lowers the values of an input: whole columns at once, then equal values together, then singly.

use std::collections::BTreeMap;

use anyhow::Result;

use super::search::{Outcome, Search, letter_rank, plainest_letter, simplest};
use crate::spec::model::{Kind, VarId};

/// More values than this are changed only in blocks.
const MAX_SINGLES: usize = 48;
/// The search for exact thresholds ends at this many runs in all, since it makes little clearer.
const POLISH_UNTIL: usize = 340;

/// Some values of one variable, by their rows.
type Cells = Vec<(VarId, usize)>;

/// With `is_exact`, it finds the very least value that fails, and not just a round one near it.
pub fn reduce(search: &mut Search, is_exact: bool) -> Result<()> {
    let (spec, analysis) = (search.spec, search.analysis);
    let is_value = |var: &VarId| {
        !analysis.is_size[*var]
            && matches!(
                spec.vars[*var].kind,
                Kind::Integer | Kind::Real { .. } | Kind::Char(_) | Kind::Choice(_)
            )
    };
    let cells_of = |search: &mut Search, var: VarId| -> Cells {
        search.rows(var).into_iter().map(|row| (var, row)).collect()
    };
    let vars: Vec<_> = (0..spec.vars.len()).filter(is_value).collect();
    let columns: Vec<Cells> = vars.iter().map(|&var| cells_of(search, var)).collect();
    let integers: Cells = columns
        .concat()
        .into_iter()
        .filter(|cell| spec.vars[cell.0].kind == Kind::Integer)
        .collect();

    if !is_exact {
        for cells in [&integers].into_iter().chain(&columns).filter(|cells| !cells.is_empty()) {
            whole_column(search, cells)?;
        }
        (0..spec.vars.len())
            .filter(|&var| spec.is_word(var))
            .try_for_each(|var| words(search, var))?;
    }
    let mut equal: BTreeMap<i128, Cells> = BTreeMap::new();
    integers
        .iter()
        .for_each(|&cell| equal.entry(search.best.numbers[cell.0][cell.1]).or_default().push(cell));
    if equal.len() <= MAX_SINGLES {
        equal
            .values()
            .filter(|cells| cells.len() > 1)
            .try_for_each(|cells| lower(search, cells, is_exact))?;
    }
    for cells in &columns {
        let is_plain = |search: &Search, &(var, row): &(VarId, usize)| {
            search.best.numbers[var][row] == simplest(spec, analysis, var)
        };
        let open: Cells = cells.iter().filter(|cell| !is_plain(search, cell)).copied().collect();
        if open.len() <= MAX_SINGLES {
            open.iter().try_for_each(|&cell| lower(search, &[cell], is_exact))?;
        } else if !is_exact {
            for block in open.chunks(open.len().div_ceil(8)) {
                change(search, block, &|var, _| simplest(spec, analysis, var))?;
            }
        }
    }
    Ok(())
}

fn change(
    search: &mut Search,
    cells: &[(VarId, usize)],
    new: &dyn Fn(VarId, i128) -> i128,
) -> Result<bool> {
    let mut candidate = search.best.clone();
    for &(var, row) in cells {
        candidate.numbers[var][row] = new(var, candidate.numbers[var][row]);
    }
    Ok(candidate != search.best && search.offer(candidate)? == Outcome::Adopted)
}

/// Changes that keep what values have to do with each other: their order, differences or ratios.
fn whole_column(search: &mut Search, cells: &Cells) -> Result<()> {
    let (spec, analysis) = (search.spec, search.analysis);
    if change(search, cells, &|var, _| simplest(spec, analysis, var))? {
        return Ok(());
    }
    let distinct = |search: &Search| {
        let mut values: Vec<_> =
            cells.iter().map(|&(var, row)| search.best.numbers[var][row]).collect();
        values.sort_unstable();
        values.dedup();
        values
    };
    let values = distinct(search);
    let rank = |value: i128| values.partition_point(|&one| one < value) as i128;
    let (first, kind) = (cells[0].0, &spec.vars[cells[0].0].kind);
    if let Kind::Char(set) = kind {
        let mut letters = set.clone();
        letters.sort_by_key(|&letter| letter_rank(letter));
        return change(search, cells, &|_, value| letters[rank(value) as usize].into()).map(drop);
    }
    let unit = if let Kind::Real { scale, .. } = kind { 10_i128.pow(*scale) } else { 1 };
    let least = cells
        .iter()
        .map(|cell| simplest(spec, analysis, cell.0))
        .max()
        .unwrap_or(simplest(spec, analysis, first));
    let (negatives, has_zero) = (rank(0), values.contains(&0));
    let keeps_signs = |value: i128| rank(value) - negatives + i128::from(value > 0 && !has_zero);
    if change(search, cells, &|_, value| least + rank(value) * unit)?
        || change(search, cells, &|_, value| keeps_signs(value) * unit)?
    {
        return Ok(());
    }
    change(search, cells, &|_, value| value - values[0] + least)?;
    for divisor in [1_000_000, 1000, 10] {
        while change(search, cells, &|_, value| value / divisor)? {}
    }
    if unit > 1 {
        change(search, cells, &|_, value| value / unit * unit)?;
    }
    Ok(())
}

/// Moves some equal values towards the simplest, by bisection.
fn lower(search: &mut Search, cells: &[(VarId, usize)], is_exact: bool) -> Result<()> {
    let (var, row) = cells[0];
    let pivot =
        cells.iter().map(|cell| simplest(search.spec, search.analysis, cell.0)).max().unwrap_or(0);
    if change(search, cells, &|_, _| pivot)? || matches!(search.spec.vars[var].kind, Kind::Char(_))
    {
        return Ok(());
    }
    if search.best.numbers[var][row] < 0 {
        change(search, cells, &|_, value| -value)?;
    }
    let value = search.best.numbers[var][row];
    let (sign, size, least) = (if value < pivot { -1 } else { 1 }, value.abs(), pivot.abs());
    // Below it lie the small numbers and then the round ones: 1 to 9, 10 to 90, 100 to 900 and so on.
    let round = (0..=size.max(1).ilog10())
        .flat_map(|zeros| (1..10).map(move |digit| digit * 10_i128.pow(zeros)));
    let steps: Vec<_> = round.filter(|&step| least < step && step < size).collect();
    let (mut passing, mut failing) = (0, steps.len());
    while passing < failing {
        let middle = if passing < 2 { passing } else { passing.midpoint(failing) };
        match change(search, cells, &|_, _| sign * steps[middle])? {
            true => failing = middle,
            false => passing = middle + 1,
        }
    }
    let (mut passing, mut failing) =
        (passing.checked_sub(1).map_or(least, |at| steps[at]), search.best.numbers[var][row].abs());
    if !is_exact && failing > 30 {
        return Ok(());
    }
    while failing - passing > 1 && (!is_exact || search.runs < POLISH_UNTIL) {
        let middle = passing.midpoint(failing);
        *(if change(search, cells, &|_, _| sign * middle)? {
            &mut failing
        } else {
            &mut passing
        }) = middle;
    }
    // A fault need not be monotonic, so a small value also tries each one below it.
    for smaller in (least + 1..failing).take_while(|_| failing <= 6) {
        if change(search, cells, &|_, _| sign * smaller)? {
            break;
        }
    }
    Ok(())
}

/// Replaces letters by plainer ones: each letter throughout, then each place by itself.
fn words(search: &mut Search, var: VarId) -> Result<()> {
    let Some(pattern) = search.spec.pattern_of(var) else { return Ok(()) };
    let mut letters = pattern.alphabet.clone();
    letters.sort_by_key(|&letter| letter_rank(letter));
    let plainest = plainest_letter(&letters);
    let is_same_name = |other: VarId| search.spec.is_word(other);
    let all_words: Vec<_> =
        (0..search.spec.vars.len()).filter(|&other| is_same_name(other)).collect();
    let replace = |search: &mut Search, new: &dyn Fn(u8) -> u8| {
        let mut candidate = search.best.clone();
        all_words.iter().for_each(|&var| {
            candidate.words[var].iter_mut().flatten().for_each(|letter| *letter = new(*letter))
        });
        search.offer(candidate).map(|outcome| outcome == Outcome::Adopted)
    };
    replace(search, &|letter| if letter == b' ' { letter } else { plainest })?;
    for &letter in letters.iter().skip(1) {
        let is_used = |search: &Search, letter: &u8| {
            search.best.words[var].iter().any(|word| word.contains(letter))
        };
        let unused =
            letters.iter().copied().find(|other| !is_used(search, other)).unwrap_or(plainest);
        if is_used(search, &letter)
            && !replace(search, &|one| if one == letter { plainest } else { one })?
        {
            replace(search, &|one| if one == letter { unused } else { one })?;
        }
    }
    let places = search
        .rows(var)
        .into_iter()
        .flat_map(|row| (0..search.best.words[var][row].len()).map(move |at| (row, at)));
    let places: Vec<_> =
        places.filter(|&(row, at)| search.best.words[var][row][at] != plainest).collect();
    for (row, at) in places.iter().copied().filter(|_| places.len() <= MAX_SINGLES) {
        let mut candidate = search.best.clone();
        candidate.words[var][row][at] = plainest;
        search.offer(candidate)?;
    }
    Ok(())
}
