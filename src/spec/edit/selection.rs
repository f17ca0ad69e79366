//! Changes the items that a size counts: rows, letters or vertices. Removing, copying, reordering
//! and splicing are all a new list of items, and what points to them follows.

use std::collections::VecDeque;

use foldhash::HashSet;
use itertools::Itertools;

use super::Draft;
use super::copier::Copier;
use crate::spec::document::Document;
use crate::spec::model::{AxisId, Kind, ROOT, VarId};

/// More things than this are not listed, so nothing that points to them is renumbered.
pub const MAX_THINGS: usize = 1 << 24;

/// An item of the old input, or a row of it, that the new one holds.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Item {
    /// Which of its copies this is.
    pub copy: u32,
    pub index: u32,
    /// It is the donor's.
    pub is_donated: bool,
}

/// What becomes of the values that point to the items.
#[derive(Clone, Copy, PartialEq)]
pub enum Links {
    /// They stay as they are.
    Keep,
    /// They follow their item, or else a neighbour of it. In a graph, this contracts edges.
    Merge,
    /// They follow their item, or else their own row goes too.
    Drop,
    /// Their rows are copied with the items.
    Copy,
    /// As `Copy`, where each copy lacks its first item and uses the one before it in its place.
    Chain,
}

/// How the values of one copy are made to differ from those of another.
#[derive(Clone, Copy)]
pub enum Fresh {
    /// Those of each copy lie above those of the last.
    After,
    /// Each value's copies lie side by side.
    Between,
}

pub struct Selection<'a> {
    pub size: VarId,
    /// Where the size stands, if it is in a repeat.
    pub row: usize,
    pub items: Vec<Item>,
    pub links: Links,
    pub fresh: Option<Fresh>,
    pub donor: Option<&'a Document>,
}

impl Item {
    pub fn new(copy: usize, index: usize) -> Self {
        Self { copy: copy as u32, index: index as u32, is_donated: false }
    }
}

impl Selection<'_> {
    pub fn new((size, row): (VarId, usize), items: Vec<Item>, links: Links) -> Self {
        Self { size, row, items, links, fresh: None, donor: None }
    }
}

/// Where the things that pointers name have gone. An item may be several, as under `u <= 2 * n`.
struct Moves {
    /// Each thing as it was selected, in order, with its new number.
    placed: Vec<(Item, usize)>,
    /// For each old thing, the new number of its first copy.
    first: Vec<Option<usize>>,
    /// The same, where a thing that is gone has that of a neighbour.
    merged: Vec<usize>,
    is_chained: bool,
}

impl<'a> Draft<'a> {
    /// The values that a size bounds, or that stand for its rows by their position.
    pub(in crate::spec) fn pointers(&self, size: VarId) -> Vec<VarId> {
        let (spec, is_size) = (self.spec(), &self.format.analysis.is_size);
        let points = |&var: &VarId| {
            let axis = spec.vars[var].axis;
            let is_parent = spec.is_parent_array(var) && spec.axes[axis].count.vars() == [size];
            spec.vars[var].kind == Kind::Integer
                && !is_size[var]
                && spec.is_within(axis, spec.vars[size].axis)
                && (is_parent || spec.upper_bounds(var).any(|bound| bound.vars().contains(&size)))
        };
        spec.var_ids().filter(points).collect()
    }

    /// The number that a pointer gives to the first thing. A lower one, such as 0 or -1, means none.
    pub(in crate::spec) fn base(&self, var: VarId, size: VarId) -> i128 {
        let bounds = &self.format.analysis.bounds;
        let is_exclusive = bounds[var].high < bounds[size].high || bounds[var].high % 2 == 1;
        i128::from(bounds[var].low >= 1 || bounds[var].high == bounds[size].high || !is_exclusive)
    }

    /// `None` if the rows that a count then asks for cannot be had.
    pub fn select(&mut self, selection: &Selection) -> Option<Self> {
        let (spec, &Selection { size, row, links, .. }) = (self.spec(), selection);
        let home = spec.rows_of(spec.vars[size].axis);
        self.document.go_to(spec, home, row);
        let pointers = if links == Links::Keep { Vec::new() } else { self.pointers(size) };
        let moves = self.moves(selection, &pointers);
        let pointers = if moves.is_some() { pointers } else { Vec::new() };
        let follow = |axis| self.followers(axis, selection, &pointers, moves.as_ref()?);
        let mut copier = Copier {
            spec,
            old: &self.document,
            selection,
            followers: (0..spec.axes.len()).map(follow).collect(),
            new: Document::new(spec),
            origins: vec![Vec::new(); spec.axes.len()],
            keeps_origins: !pointers.is_empty() || selection.fresh.is_some(),
        };
        copier.copy(ROOT, &[Item::default()], false)?;
        let Copier { new: document, origins, .. } = copier;
        let mut new = Self { format: self.format, document };
        for &var in &pointers {
            new.renumber(
                var,
                selection,
                &origins[spec.rows_of(spec.vars[var].axis)],
                moves.as_ref()?,
            );
        }
        selection.fresh.into_iter().for_each(|fresh| new.freshen(fresh, home, &pointers, &origins));
        Some(new)
    }

    /// The old thing that `var` points to in a row.
    fn target(&self, var: VarId, size: VarId, row: usize) -> Option<usize> {
        usize::try_from(self.document.numbers[var].get(row)? - self.base(var, size)).ok()
    }

    fn moves(&self, selection: &Selection, pointers: &[VarId]) -> Option<Moves> {
        let (spec, size) = (self.spec(), selection.size);
        let count = usize::try_from(self.document.number(spec, size)?).ok()?;
        let bound = spec.upper_bounds(*pointers.first()?).find(|one| one.vars().contains(&size));
        let last = bound.and_then(|bound| self.document.evaluate(spec, bound)).unwrap_or(0);
        let each = usize::try_from((last + 1) / count.max(1) as i128).ok()?.max(1);
        let each = if count == 1 && last <= 1 { 1 } else { each };
        let things = count.checked_mul(each).filter(|&things| things <= MAX_THINGS)?;
        let (mut placed, mut first) = (Vec::new(), vec![None; things]);
        for (at, item) in selection.items.iter().enumerate().filter(|(_, item)| !item.is_donated) {
            for part in 0..each {
                let thing = item.index as usize * each + part;
                placed.push((Item { index: thing as u32, ..*item }, at * each + part));
                first[thing].get_or_insert(at * each + part);
            }
        }
        placed.sort_unstable();
        let mut merged = first.clone();
        if first.contains(&None) {
            let heirs = self.links(size, pointers, things).into_iter().into_group_map();
            let mut queue = VecDeque::from_iter(first.iter().positions(Option::is_some));
            while let Some(thing) = queue.pop_front() {
                for &next in heirs.get(&thing).into_iter().flatten() {
                    if merged.get(next) == Some(&None) {
                        merged[next] = merged[thing];
                        queue.push_back(next);
                    }
                }
            }
        }
        // What no link reaches goes to the thing before it.
        let nearest = |last: &mut usize, own: Option<usize>| {
            *last = own.unwrap_or(*last);
            Some(*last)
        };
        let merged = merged.into_iter().scan(0, nearest).collect();
        Some(Moves { placed, first, merged, is_chained: selection.links == Links::Chain })
    }

    /// The pairs of things of which the first takes the place of the second if that goes: a parent
    /// and its child, a permutation's value and its position, or the ends of an edge.
    fn links(&self, size: VarId, pointers: &[VarId], things: usize) -> Vec<(usize, usize)> {
        let (spec, home) = (self.spec(), self.spec().rows_of(self.spec().vars[size].axis));
        let rows = |var: VarId| self.document.span(spec, spec.rows_of(spec.vars[var].axis));
        let is_own = |&&var: &&VarId| {
            let axis = &spec.axes[spec.vars[var].axis];
            spec.vars[var].dimensions == 1 && axis.parent == home && axis.count.vars() == [size]
        };
        if let Some(&var) = pointers.iter().find(is_own) {
            let numbered = rows(var).zip(things.saturating_sub(rows(var).len())..);
            return numbered
                .filter_map(|(row, own)| Some((self.target(var, size, row)?, own)))
                .collect();
        }
        let edges = spec.inner_axes(home).into_iter().find_map(|axis| self.edges(axis, pointers));
        let Some((from, to)) = edges else { return Vec::new() };
        let ends = rows(from)
            .filter_map(|row| self.target(from, size, row).zip(self.target(to, size, row)));
        ends.flat_map(|(a, b)| [(a, b), (b, a)]).collect()
    }

    /// The ends of the edges that are the rows of `axis`, if both are among `pointers`.
    fn edges(&self, axis: AxisId, pointers: &[VarId]) -> Option<(VarId, VarId)> {
        let is_plain = |var| pointers.contains(&var) && self.spec().vars[var].axis == axis;
        self.format
            .analysis
            .edge_pair(self.spec(), axis)
            .filter(|&(a, b)| is_plain(a) && is_plain(b))
    }

    /// The rows of `axis`, if they are chosen by what they point to.
    fn followers(
        &self,
        axis: AxisId,
        selection: &Selection,
        pointers: &[VarId],
        moves: &Moves,
    ) -> Option<Vec<Item>> {
        let (spec, &Selection { size, links, .. }) = (self.spec(), selection);
        spec.inner_axes(spec.rows_of(spec.vars[size].axis)).contains(&axis).then_some(())?;
        let own = spec.vars_on(axis).filter(|var| pointers.contains(var)).collect_vec();
        let (edges, rows) = (self.edges(axis, pointers), self.document.span(spec, axis));
        let is_counted = spec.axes[axis].count.vars().contains(&size);
        let is_gone = |var: VarId, row| {
            self.target(var, size, row).is_some_and(|to| moves.first.get(to) == Some(&None))
        };
        let is_intact = |row: &usize| !own.iter().any(|&var| is_gone(var, *row));
        let rows = match (links, edges) {
            _ if own.is_empty() || is_counted && edges.is_none() => return None,
            (Links::Copy | Links::Chain, _) => {
                let copies = 0..=moves.placed.last()?.0.copy as usize;
                return Some(
                    copies
                        .cartesian_product(rows)
                        .map(|(copy, row)| Item::new(copy, row))
                        .collect(),
                );
            }
            (Links::Drop, _) => rows.filter(is_intact).collect_vec(),
            (_, Some((from, to))) if moves.first.contains(&None) => {
                // Loops and repeats that merging makes go. An intact edge wins over a merged one.
                let end = |var, row| moves.merged.get(self.target(var, size, row)?);
                let key = |row: usize| {
                    (end(from, row).min(end(to, row)), end(from, row).max(end(to, row)))
                };
                let mut seen = HashSet::from_iter(rows.clone().filter(is_intact).map(key));
                rows.filter(|row| {
                    is_intact(row) || key(*row).0 != key(*row).1 && seen.insert(key(*row))
                })
                .collect()
            }
            _ => return None,
        };
        Some(rows.into_iter().map(|row| Item::new(0, row)).collect())
    }

    fn renumber(
        &mut self,
        var: VarId,
        selection: &Selection,
        rows: &[(usize, Item)],
        moves: &Moves,
    ) {
        let (spec, base) = (self.spec(), self.base(var, selection.size));
        let is_counted = spec.axes[spec.vars[var].axis].count.vars().contains(&selection.size);
        let values = &mut self.document.numbers[var];
        if selection.links == Links::Drop && is_counted && spec.vars[var].dimensions == 1 {
            // These are an array's own values, whose order may matter more than what they point to.
            let ranked = rows.iter().map(|row| values[row.0]).sorted().dedup().collect_vec();
            let least = ranked.first().map_or(base, |least| base.min(*least));
            return rows.iter().for_each(|&(row, _)| {
                values[row] = least + ranked.partition_point(|&one| one < values[row]) as i128
            });
        }
        for &(row, origin) in rows.iter().filter(|(_, origin)| !origin.is_donated) {
            let target =
                usize::try_from(values[row] - base).ok().filter(|&old| old < moves.first.len());
            values[row] =
                target.map_or(values[row], |old| moves.place(origin.copy, old) as i128 + base);
        }
    }

    /// Gives the numbers of each copy ranks of their own. Names with the same bounds share them.
    fn freshen(
        &mut self,
        fresh: Fresh,
        home: AxisId,
        pointers: &[VarId],
        origins: &[Vec<(usize, Item)>],
    ) {
        let (spec, analysis) = (self.spec(), &self.format.analysis);
        let axis = |var: VarId| spec.rows_of(spec.vars[var].axis);
        let is_free = |var: &VarId| !pointers.contains(var) && axis(*var) != home;
        let vars = analysis.numbers(spec).filter(is_free).collect_vec();
        for (range, vars) in analysis.by_bounds(&vars) {
            let cells =
                vars.iter().flat_map(|&var| origins[axis(var)].iter().map(move |row| (var, row)));
            let numbers = &mut self.document.numbers;
            let key = |(var, &(row, Item { copy, .. })): (VarId, &(usize, Item))| match fresh {
                Fresh::After => (copy.into(), numbers[var][row]),
                Fresh::Between => (numbers[var][row], copy.into()),
            };
            let keys = cells.clone().map(key).collect_vec();
            let ranked = keys.iter().sorted_unstable().dedup().collect_vec();
            let least = range.nearest(0).min(range.high + 1 - ranked.len() as i128);
            for ((var, &(row, _)), key) in cells.zip(&keys).filter(|_| least >= range.low) {
                numbers[var][row] = least + ranked.partition_point(|&one| one < key) as i128;
            }
        }
    }
}

impl Moves {
    /// The new number of an old thing, as seen from a row of `copy`.
    fn place(&self, copy: u32, old: usize) -> usize {
        let found = self.placed.binary_search_by_key(&Item::new(copy as usize, old), |one| one.0);
        match found {
            Ok(at) => self.placed[at].1,
            Err(at) if self.is_chained && at > 0 => self.placed[at - 1].1,
            Err(_) => self.merged[old],
        }
    }
}
