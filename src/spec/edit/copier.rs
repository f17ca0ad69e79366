//! Builds the document that a selection asks for, row by row.

use std::mem::take;

use itertools::Itertools;

use super::selection::{Item, MAX_THINGS, Selection};
use crate::spec::document::{Document, Place};
use crate::spec::model::{AxisId, Expr, Op, ROOT, Spec};

pub struct Copier<'a> {
    pub spec: &'a Spec,
    pub old: &'a Document,
    pub selection: &'a Selection<'a>,
    /// The rows of each axis that are chosen by what they point to.
    pub followers: Vec<Option<Vec<Item>>>,
    pub new: Document,
    /// For each axis, the new rows that the selection reaches, and where they came from.
    pub origins: Vec<Vec<(usize, Item)>>,
    pub keeps_origins: bool,
}

impl Copier<'_> {
    fn source(&self, row: Item) -> &Document {
        self.selection.donor.filter(|_| row.is_donated).unwrap_or(self.old)
    }

    /// Appends `rows` to `axis`, with all that is in them. `is_inside` says that they lie in the size's row.
    pub fn copy(&mut self, axis: AxisId, rows: &[Item], is_inside: bool) -> Option<()> {
        let (spec, size, chosen) = (self.spec, self.selection.size, self.selection.row);
        let start = if axis == ROOT { 0 } else { self.new.set_span(spec, axis, rows.len()).start };
        for var in spec.vars_on(axis) {
            let (mut numbers, mut words) =
                (take(&mut self.new.numbers[var]), take(&mut self.new.words[var]));
            numbers.extend(rows.iter().map(|&row| cell(&self.source(row).numbers[var], row)));
            let worded = rows.iter().filter(|_| spec.is_word(var));
            words.extend(worded.map(|&row| cell(&self.source(row).words[var], row)));
            (self.new.numbers[var], self.new.words[var]) = (numbers, words);
        }
        let (inner, is_home) = (spec.inner_axes(axis), axis == spec.rows_of(spec.vars[size].axis));
        if self.keeps_origins {
            let is_reached =
                |(_, row): &(usize, Item)| is_inside || is_home && row.index as usize == chosen;
            self.origins[axis].extend((start..).zip(rows.iter().copied()).filter(is_reached));
        }
        for (position, &row) in rows.iter().enumerate().take_while(|_| is_home || !inner.is_empty())
        {
            self.new.enter(spec, axis, Place { row: start + position, position });
            let is_chosen = is_home && (row.index as usize == chosen || self.is_tied(row));
            if is_chosen {
                self.resize(row);
            }
            for &inner in &inner {
                let rows = self.inner_rows(inner, row, is_inside || is_chosen)?;
                self.copy(inner, &rows, is_inside || is_chosen)?;
            }
        }
        Some(())
    }

    /// Whether a rule gives the word in `row` the length of the chosen one, as in a grid of words.
    fn is_tied(&self, row: Item) -> bool {
        let (spec, size, chosen) = (self.spec, self.selection.size, self.selection.row);
        let is_tie = |holds: &Expr| {
            matches!(holds, Expr::Binary(Op::Equal, ..)) && holds.vars().contains(&size)
        };
        spec.word_of(size).is_some()
            && self.old.numbers[size].get(row.index as usize) == self.old.numbers[size].get(chosen)
            && spec.rules.iter().any(|rule| is_tie(&rule.holds))
    }

    /// Sets the size in the current row, and any other whose rows follow its items.
    fn resize(&mut self, row: Item) {
        let (spec, Selection { size, items, donor, .. }) = (self.spec, self.selection);
        self.new.set(spec, *size, items.len() as i128);
        if let Some(word) = spec.word_of(*size) {
            let own = &self.old.words[word][row.index as usize];
            let other = donor.and_then(|donor| donor.words[word].first()).unwrap_or(own);
            let letter =
                |item: &Item| if item.is_donated { other } else { own }.get(item.index as usize);
            self.new.set_word(spec, word, items.iter().filter_map(letter).copied().collect());
        }
        for (axis, rows) in spec.axes.iter().zip(&self.followers) {
            if let (&Expr::Var(count), Some(rows)) = (&axis.count, rows)
                && count != *size
                && spec.vars[count].axis == spec.vars[*size].axis
            {
                self.new.set(spec, count, rows.len() as i128);
            }
        }
    }

    /// The rows of `axis` within `parent`, repeated or cut short to suit their new count.
    fn inner_rows(&mut self, axis: AxisId, parent: Item, is_inside: bool) -> Option<Vec<Item>> {
        let (spec, Selection { size, row, items, donor, .. }) = (self.spec, self.selection);
        let (count, above) = (&spec.axes[axis].count, spec.axes[axis].parent);
        if spec.axes[above].is_branch && !self.new.is_taken(spec, above) {
            return Some(Vec::new());
        }
        for total in count.vars().into_iter().filter(|&var| !spec.is_drawn(var)) {
            self.new.compute_total(spec, total, spec.vars[total].axis)?;
        }
        let wanted = usize::try_from(self.new.evaluate(spec, count)?)
            .ok()
            .filter(|&all| all <= 4 * MAX_THINGS)?;
        let span_in = |document: &Document, size_row: usize| {
            let (spans, sizes) = (&document.spans[axis], &document.numbers[*size]);
            let span =
                spans.get(parent.index as usize % spans.len().max(1)).cloned().unwrap_or(0..0);
            (span, sizes.get(size_row % sizes.len().max(1)).map_or(1, |&size| size.max(1) as usize))
        };
        let (own, donated) =
            (span_in(self.source(parent), *row), donor.map(|donor| span_in(donor, *row)));
        let rows_of = |&item: &Item| {
            let (span, count) = donated.as_ref().filter(|_| item.is_donated).unwrap_or(&own);
            // An array of n - 1 parents starts at the second vertex, and one of 2n has two rows for each.
            let (shift, each) = (count.saturating_sub(span.len()), (span.len() / count).max(1));
            let first = (item.index as usize)
                .checked_sub(shift)
                .map_or(span.end, |at| span.start + at * each);
            let copy = item.copy.max(parent.copy);
            (first..span.end.min(first + each)).map(move |row| Item {
                copy,
                index: row as u32,
                ..item
            })
        };
        let mut rows = match &self.followers[axis] {
            Some(rows) if is_inside => rows.clone(),
            _ if is_inside && !parent.is_donated && count.vars().contains(size) => {
                let rows = items.iter().flat_map(rows_of).collect_vec();
                rows[usize::from(rows.len() == wanted + 1)..].into()
            }
            _ => own.0.clone().map(|row| Item { index: row as u32, ..parent }).collect_vec(),
        };
        if rows.is_empty() && wanted > 0 {
            rows.push(Item::new(0, self.old.spans[axis].iter().flat_map(Clone::clone).next()?));
        }
        Some(rows.into_iter().cycle().take(wanted).collect())
    }
}

/// A row of a column. That of a branch which was not taken may be missing.
fn cell<T: Clone + Default>(column: &[T], row: Item) -> T {
    column.get(row.index as usize).cloned().unwrap_or_default()
}
