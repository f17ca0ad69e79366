//! Lowers the sizes of an input, boldest cuts first, since every try costs a run.

use anyhow::Result;
use itertools::Itertools;

use super::shrinker::{Outcome, Shrinker};
use super::values;
use crate::spec::edit::{Item, Links, Selection};
use crate::spec::model::VarId;

/// Of more pieces than this, only a spread is tried, unless they are single rows of a short list.
const ALL_PIECES: usize = 16;
const ALL_ROWS: usize = 64;
const SPREAD: usize = 4;
/// A size that stands in more rows than this is lowered in only some of them.
const MAX_PLACES: usize = 40;

pub fn reduce(shrinker: &mut Shrinker) -> Result<()> {
    let (spec, mut sizes) = (shrinker.spec, shrinker.best.resizable());
    // Tests go before what is in them, and queries before the rows that they point to.

    sizes.sort_by_key(|&var| (spec.depth(var), !shrinker.best.pointers(var).is_empty()));
    let mut pieces = 1;
    loop {
        let (mut has_progressed, mut is_finest) = (false, true);
        for &var in &sizes {
            let mut place = 0;
            while let Some(&row) = shrinker.best.rows(var).get(place).filter(|_| place < MAX_PLACES)
            {
                has_progressed |= cut_while_it_helps(shrinker, var, row, pieces)?;
                is_finest &= shrinker.best.document.numbers[var]
                    .get(row)
                    .is_none_or(|&size| size <= pieces as i128);
                place += 1;
                // Many rows of inner sizes wait until their own number can fall no further.
                if shrinker.best.rows(var).len() > 3 && pieces < ALL_PIECES {
                    is_finest = false;
                    break;
                }
            }
        }
        // Among equal values, most fine cuts give the same input and so cost no run.
        if pieces == 8 && !has_progressed {
            values::flatten(shrinker)?;
        }
        pieces = match (has_progressed, is_finest) {
            (false, true) => return Ok(()),
            (true, _) if pieces > 8 => 8,
            _ => (pieces * if pieces == 2 { 4 } else { 2 }).max(2),
        };
    }
}

/// Splits a size into `pieces` and removes each that can go, again and again. Returns whether any did.
fn cut_while_it_helps(
    shrinker: &mut Shrinker,
    var: VarId,
    row: usize,
    pieces: usize,
) -> Result<bool> {
    let mut has_progressed = false;
    loop {
        let size = |shrinker: &Shrinker| shrinker.number((var, row)).max(0) as usize;
        let (before, least) = (size(shrinker), shrinker.analysis.bounds[var].low.max(0) as usize);
        if before <= least {
            return Ok(has_progressed);
        }
        let used = used_items(shrinker, (var, row), least);
        if used.len() < before && attempt(shrinker, (var, row), used)? {
            has_progressed = true;
            continue;
        }
        let length = before.div_ceil(pieces).min(before - least);
        let count = before.div_ceil(length);
        let tries = if count <= ALL_PIECES || before <= ALL_ROWS { count } else { SPREAD };
        // From the end, so that a removal does not move the pieces that are still to be tried.
        for piece in (0..tries).rev() {
            // The last piece is whole too, or a sliver would count as progress again and again.
            let start = if tries == count {
                (piece * length).min(before - length)
            } else {
                piece * (before - length) / (tries - 1)
            };
            let end = (start + length).min(size(shrinker));
            let start = start.max(end.saturating_sub(size(shrinker) - least));
            if start < end {
                attempt(shrinker, (var, row), (0..start).chain(end..size(shrinker)).collect())?;
            }
        }
        if size(shrinker) == before {
            return Ok(has_progressed);
        }
        has_progressed = true;
    }
}

/// The items that something points to, and others until there are `least`.
fn used_items(shrinker: &mut Shrinker, (size, row): (VarId, usize), least: usize) -> Vec<usize> {
    let (spec, count) = (shrinker.spec, shrinker.number((size, row)) as usize);
    let (draft, home) = (&mut shrinker.best, spec.vars[size].axis);
    let (pointers, mut used) = (draft.pointers(size), Vec::new());
    for &var in &pointers {
        draft.document.go_to(spec, home, row);
        let (rows, base) =
            (draft.document.rows(spec, home, spec.vars[var].axis), draft.base(var, size));
        used.extend(rows.into_iter().map(|row| draft.document.numbers[var][row] - base));
    }
    let used = used.into_iter().filter_map(|at| usize::try_from(at).ok().filter(|&at| at < count));
    let wanted = |used: usize| if pointers.is_empty() { count } else { least.max(used) };
    let used = used.sorted().dedup().collect_vec();
    used.iter().copied().chain(0..count).unique().take(wanted(used.len())).sorted().collect()
}

/// Tries to keep only these items, with each way to treat what pointed to the others, until one
/// gives a valid input. On a small input it tries them all.
fn attempt(shrinker: &mut Shrinker, place: (VarId, usize), kept: Vec<usize>) -> Result<bool> {
    let mut selection =
        Selection::new(place, kept.into_iter().map(|at| Item::new(0, at)).collect(), Links::Keep);
    let ways = if shrinker.best.pointers(place.0).is_empty() { 1 } else { 3 };
    for links in [Links::Merge, Links::Drop, Links::Keep].into_iter().take(ways) {
        shrinker.deadline.check()?;
        selection.links = links;
        let Some(candidate) = shrinker.best.select(&selection) else { continue };
        match shrinker.offer(candidate)? {
            Outcome::Adopted => return Ok(true),
            Outcome::Passed if shrinker.complexity.0 > ALL_ROWS => return Ok(false),
            _ => {}
        }
    }
    Ok(false)
}
