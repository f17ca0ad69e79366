//! Lowers the sizes of an input, boldest cuts first, since every try costs a run.

use anyhow::Result;

use super::removal::{self, Cut, Repair};
use super::search::{Outcome, Search};
use crate::spec::generate::structure::bounding_size;
use crate::spec::model::{Kind, VarId};

/// Of more pieces than this, only a spread is tried, unless they are single rows of a short list.
const ALL_PIECES: usize = 16;
const ALL_ROWS: usize = 64;
const SPREAD: usize = 4;
/// A size that stands in more rows than this is lowered in only some of them.
const MAX_PLACES: usize = 40;

pub fn reduce(search: &mut Search) -> Result<()> {
    let (spec, analysis) = (search.spec, search.analysis);
    let numbers_things = |size: VarId| {
        (0..spec.vars.len()).any(|var| bounding_size(spec, analysis, var) == Some(size))
    };
    let mut sizes: Vec<_> = (0..spec.vars.len())
        .filter(|&var| analysis.is_size[var] || spec.vars[var].kind == Kind::Length)
        .collect();
    // Tests go before what is in them, and queries before the rows that they point to.
    sizes.sort_by_key(|&var| (spec.ancestors(spec.vars[var].axis).count(), numbers_things(var)));
    let mut pieces = 1;
    loop {
        let (mut has_progressed, mut is_finest) = (false, true);
        for &var in &sizes {
            let mut place = 0;
            while let Some(&row) = search.rows(var).get(place).filter(|_| place < MAX_PLACES) {
                has_progressed |= cut_while_it_helps(search, var, row, pieces)?;
                is_finest &=
                    search.best.numbers[var].get(row).is_none_or(|&size| size <= pieces as i128);
                place += 1;
                // Many rows of inner sizes wait until their own number can fall no further.
                if search.rows(var).len() > 3 && pieces < ALL_PIECES {
                    is_finest = false;
                    break;
                }
            }
        }
        pieces = match (has_progressed, is_finest) {
            (false, true) => return Ok(()),
            (true, _) if pieces > 8 => 8,
            _ => (pieces * if pieces == 2 { 4 } else { 2 }).max(2),
        };
    }
}

/// Splits a size into `pieces` and removes each that can go, again and again. Returns whether any did.
fn cut_while_it_helps(search: &mut Search, var: VarId, row: usize, pieces: usize) -> Result<bool> {
    let mut has_progressed = false;
    loop {
        let size = |search: &Search| search.best.numbers[var][row].max(0) as usize;
        let (before, least) = (size(search), search.analysis.bounds[var].low.max(0) as usize);
        if before <= least {
            return Ok(has_progressed);
        }
        if attempt(search, var, row, &Cut::Unused)? {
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
            let end = (start + length).min(size(search));
            let start = start.max(end.saturating_sub(size(search) - least));
            if start < end {
                attempt(search, var, row, &Cut::Rows(start..end))?;
            }
        }
        if size(search) == before {
            return Ok(has_progressed);
        }
        has_progressed = true;
    }
}

/// Tries a cut with each way to repair what pointed into it, until one gives a valid input. On a
/// small input it tries them all.
fn attempt(search: &mut Search, var: VarId, row: usize, cut: &Cut) -> Result<bool> {
    for repair in [Repair::Merge, Repair::Drop, Repair::Keep] {
        search.deadline.check()?;
        let Some(candidate) =
            removal::without(search.spec, search.analysis, &search.best, (var, row), cut, repair)
        else {
            continue;
        };
        match search.offer(candidate)? {
            Outcome::Adopted => return Ok(true),
            Outcome::Passed if search.complexity.0 > ALL_ROWS => return Ok(false),
            _ => {}
        }
    }
    Ok(false)
}
