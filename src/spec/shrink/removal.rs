//! Lowers one size, removing the rows that it counted and renumbering what pointed to them.

use std::collections::{HashSet, VecDeque};
use std::ops::Range;

use crate::spec::analysis::Analysis;
use crate::spec::document::{Document, Place};
use crate::spec::generate::structure::{bounding_size, edge_pair, is_parent_array};
use crate::spec::model::{AxisId, Claim, Expr, Kind, ROOT, Spec, VarId};

/// Beyond this, a size counts vertices that are mostly in no row, and only their numbers are cut.
const MAX_LISTED: usize = 1 << 24;

/// Which of the things that a size counts are to go.
pub enum Cut {
    Rows(Range<usize>),
    /// Those that nothing points to.
    Unused,
}

/// What becomes of a value that points to something which is gone.
#[derive(Clone, Copy, PartialEq)]
pub enum Repair {
    /// It points to a neighbour. In a graph, this contracts edges.
    Merge,
    /// Its own row goes too.
    Drop,
    /// Values are left as they are, or follow their own chain as a permutation's do.
    Keep,
}

struct Removal<'a> {
    spec: &'a Spec,
    analysis: &'a Analysis,
    document: Document,
    /// The axis of the size. The cursor stays in the size's row.
    home: AxisId,
    /// For each axis, the rows that go.
    doomed: Vec<HashSet<usize>>,
}

pub fn without(
    spec: &Spec,
    analysis: &Analysis,
    original: &Document,
    (size, row): (VarId, usize),
    cut: &Cut,
    repair: Repair,
) -> Option<Document> {
    let home = spec.vars[size].axis;
    let pointers: Vec<_> = (0..spec.vars.len())
        .filter(|&var| !analysis.is_size[var] && spec.vars[var].kind == Kind::Integer)
        .filter(|&var| {
            bounding_size(spec, analysis, var) == Some(size) || is_bounded_by(spec, var, size)
        })
        .collect();
    if pointers.is_empty() && (repair != Repair::Merge || matches!(cut, Cut::Unused)) {
        return None;
    }
    let mut removal = Removal {
        spec,
        analysis,
        document: original.clone(),
        home,
        doomed: vec![HashSet::new(); spec.axes.len()],
    };
    removal.go_to(row);
    let old = usize::try_from(original.numbers[size][row]).ok()?;
    let used = removal.targets(&pointers);
    let kept: Vec<usize> = match cut {
        Cut::Rows(rows) if old <= MAX_LISTED => (0..rows.start).chain(rows.end..old).collect(),
        Cut::Rows(_) => return None,
        Cut::Unused => {
            let spare = (0..old).filter(|at| used.binary_search(at).is_err());
            let spare =
                spare.take((analysis.bounds[size].low.max(0) as usize).saturating_sub(used.len()));
            let mut kept: Vec<_> =
                used.iter().copied().filter(|&at| at < old).chain(spare).collect();
            kept.sort_unstable();
            Some(kept).filter(|kept| kept.len() < old)?
        }
    };
    if spec.vars[size].kind == Kind::Length {
        let word = kept.iter().map(|&at| original.words[size - 1][row][at]).collect();
        removal.document.set_word(spec, size - 1, word);
    }
    removal.document.set(spec, size, kept.len() as i128);
    let mut contracted = None;
    if repair != Repair::Keep {
        contracted = removal.contract(&pointers, &kept, old, repair);
    }
    removal.doom_counted_rows(
        size,
        &kept,
        old,
        contracted.map(|(from, _)| spec.vars[from].axis),
    )?;
    for &var in
        pointers.iter().filter(|var| contracted.is_none_or(|(from, to)| ![from, to].contains(var)))
    {
        removal.renumber(var, size, &kept, old, repair);
    }
    removal.follow_counts(size)?;
    Some(removal.compacted())
}

/// Whether `var` lies in an array that `size` counts, and is bounded by its own position there.
fn is_bounded_by(spec: &Spec, var: VarId, size: VarId) -> bool {
    is_parent_array(spec, var) && spec.axes[spec.vars[var].axis].count.vars() == [size]
}

impl Removal<'_> {
    /// Puts the cursor on a row of the home axis, and on the rows that hold it.
    fn go_to(&mut self, mut row: usize) {
        let mut places = Vec::new();
        for axis in self
            .spec
            .ancestors(self.home)
            .filter(|&axis| axis != ROOT && !self.spec.axes[axis].is_branch)
        {
            let spans = &self.document.spans[axis];
            let parent = spans.partition_point(|span| span.end <= row);
            places.push((axis, Place { row, position: row - spans[parent].start }));
            row = parent;
        }
        self.document.enter(self.spec, ROOT, Place::default());
        places
            .into_iter()
            .rev()
            .for_each(|(axis, place)| self.document.enter(self.spec, axis, place));
    }

    fn rows(&mut self, var: VarId) -> Vec<usize> {
        let axis = self.spec.vars[var].axis;
        if self.spec.is_within(axis, self.home) {
            self.document.rows(self.spec, self.home, axis)
        } else {
            Vec::new()
        }
    }

    /// The number that `var` gives to the first thing. A lower one, such as 0 or -1, means none.
    fn base(&self, var: VarId) -> i128 {
        let size = bounding_size(self.spec, self.analysis, var);
        let reaches_size = size
            .is_some_and(|size| self.analysis.bounds[var].high >= self.analysis.bounds[size].high);
        i128::from(self.analysis.bounds[var].low >= 1 || reaches_size)
    }

    /// The things that `pointers` point to, from 0 and in order.
    fn targets(&mut self, pointers: &[VarId]) -> Vec<usize> {
        let mut used = Vec::new();
        for &var in pointers {
            let (rows, base) = (self.rows(var), self.base(var));
            used.extend(
                rows.into_iter()
                    .filter_map(|row| usize::try_from(self.document.numbers[var][row] - base).ok()),
            );
        }
        used.sort_unstable();
        used.dedup();
        used
    }

    /// Dooms rows of every axis whose count has fallen, at the places of the things that go.
    fn doom_counted_rows(
        &mut self,
        size: VarId,
        kept: &[usize],
        old: usize,
        spared: Option<AxisId>,
    ) -> Option<()> {
        let spec = self.spec;
        for axis in (1..spec.axes.len()).filter(|&axis| {
            Some(axis) != spared
                && !spec.axes[axis].is_branch
                && spec.axes[axis].count.vars().contains(&size)
        }) {
            let (doomed, parent) = (&mut self.doomed[axis], spec.axes[axis].parent);
            let has_parents = spec
                .vars
                .iter()
                .enumerate()
                .any(|(var, own)| own.axis == axis && is_parent_array(spec, var));
            let path = if spec.is_within(parent, self.home) {
                spec.path(self.home, parent)
            } else {
                return None;
            };
            let each = self.document.each::<()>(spec, &path, &mut |document| {
                let span = document.span(spec, axis);
                let wanted =
                    usize::try_from(document.evaluate(spec, &spec.axes[axis].count).ok_or(())?)
                        .map_err(drop)?;
                let surplus = span.len().checked_sub(wanted).ok_or(())?;
                // An array of n - 1 parents starts at the second vertex, and one of 2n has two rows for each.
                let (shift, each) = (
                    if has_parents { old.saturating_sub(span.len()) } else { 0 },
                    (span.len() / old).max(1),
                );
                let is_gone = |at: &usize| kept.binary_search(&(at / each + shift)).is_err();
                let (gone, others): (Vec<_>, Vec<_>) = (0..span.len()).partition(is_gone);
                doomed.extend(
                    gone.into_iter()
                        .chain(others.into_iter().rev())
                        .take(surplus)
                        .map(|at| span.start + at),
                );
                Ok(())
            });
            each.ok()?;
        }
        Some(())
    }

    /// Merges each vertex that goes into the nearest one that stays, or drops its edges, and dooms
    /// the loops and repeats that this makes. Returns the ends of the edges, if there is a graph.
    fn contract(
        &mut self,
        pointers: &[VarId],
        kept: &[usize],
        old: usize,
        repair: Repair,
    ) -> Option<(VarId, VarId)> {
        let spec = self.spec;
        let is_declared = |&(from, _): &(VarId, VarId)| {
            spec.facts
                .iter()
                .any(|fact| matches!(fact.claim, Claim::Graph(_)) && fact.vars[0] == from)
        };
        let mut pairs = (1..spec.axes.len())
            .filter_map(|axis| edge_pair(spec, self.analysis, axis))
            .filter(is_declared);
        let (from, to) = pairs
            .find(|(from, to)| pointers.contains(from) && pointers.contains(to))
            .filter(|_| old <= MAX_LISTED)?;
        let (rows, base) = (self.rows(from), self.base(from).min(self.base(to)));
        let vertex = |var: VarId, row: usize| {
            usize::try_from(self.document.numbers[var][row] - base)
                .ok()
                .filter(|&vertex| vertex < old)
        };
        let edges: Vec<_> = rows
            .iter()
            .map(|&row| vertex(from, row).zip(vertex(to, row)))
            .collect::<Option<_>>()?;

        let mut owner = vec![None; old];
        kept.iter().enumerate().for_each(|(number, &vertex)| owner[vertex] = Some(number));
        if repair == Repair::Merge {
            let mut neighbours = vec![Vec::new(); old];
            for &(a, b) in &edges {
                neighbours[a].push(b);
                neighbours[b].push(a);
            }
            let mut queue: VecDeque<_> = kept.iter().copied().collect();
            while let Some(vertex) = queue.pop_front() {
                for &next in &neighbours[vertex] {
                    if owner[next].is_none() {
                        owner[next] = owner[vertex];
                        queue.push_back(next);
                    }
                }
            }
        }
        // An edge between two vertices that stay wins over a merged one that would repeat it.
        let is_intact = |&(a, b): &(usize, usize)| {
            kept.binary_search(&a).is_ok() && kept.binary_search(&b).is_ok()
        };
        let key = |a: usize, b: usize| (a.min(b), a.max(b));
        let mut seen: HashSet<_> = edges
            .iter()
            .filter(|edge| is_intact(edge))
            .filter_map(|&(a, b)| Some(key(owner[a]?, owner[b]?)))
            .collect();
        let is_ordered = edges.iter().all(|(a, b)| a < b);
        for (row, edge) in rows.into_iter().zip(edges) {
            match owner[edge.0]
                .zip(owner[edge.1])
                .filter(|&(a, b)| is_intact(&edge) || (a != b && seen.insert(key(a, b))))
            {
                Some((a, b)) => {
                    let (a, b) = if is_ordered { key(a, b) } else { (a, b) };
                    (self.document.numbers[from][row], self.document.numbers[to][row]) =
                        (a as i128 + base, b as i128 + base);
                }
                None => drop(self.doomed[spec.rows_of(spec.vars[from].axis)].insert(row)),
            }
        }
        Some((from, to))
    }

    fn renumber(&mut self, var: VarId, size: VarId, kept: &[usize], old: usize, repair: Repair) {
        let (spec, base) = (self.spec, self.base(var));
        let (axis, all_rows) = (spec.rows_of(spec.vars[var].axis), self.rows(var));
        let rows: Vec<_> =
            all_rows.iter().copied().filter(|row| !self.doomed[axis].contains(row)).collect();
        let original = self.document.numbers[var].clone();
        let is_counted = axis != self.home && spec.axes[axis].count.vars().contains(&size);
        let follows_chain = is_counted
            && (is_parent_array(spec, var) || repair == Repair::Keep)
            && all_rows.len() <= old;
        if is_counted && !follows_chain {
            // These are an array's own values, whose order matters more than what they point to.
            let mut distinct: Vec<_> = rows.iter().map(|&row| original[row]).collect();
            distinct.sort_unstable();
            distinct.dedup();
            if distinct.last().is_some_and(|&most| most - base >= kept.len() as i128) {
                let least = distinct[0].min(base);
                rows.iter().for_each(|&row| {
                    self.document.numbers[var][row] =
                        least + distinct.partition_point(|&one| one < original[row]) as i128
                });
            }
            return;
        }
        // Where each thing's own row points, shortened as it is followed.
        let mut chain: Vec<_> = all_rows
            .iter()
            .filter(|_| follows_chain)
            .map(|&row| usize::try_from(original[row] - base).ok())
            .collect();
        let shift = old.saturating_sub(chain.len());
        for row in rows.into_iter().filter(|_| follows_chain || repair != Repair::Keep) {
            let Ok(mut target) = usize::try_from(original[row] - base) else { continue };
            let mut passed = Vec::new();
            // A link is taken out as it is followed, so a cycle is walked once and stays cut open.
            while kept.binary_search(&target).is_err()
                && let Some(at) = target.checked_sub(shift)
                && let Some(next) = chain.get_mut(at).and_then(Option::take)
            {
                passed.push(at);
                target = next;
            }
            for at in passed.into_iter().filter(|at| at + shift != target) {
                chain[at] = Some(target);
            }
            match kept.binary_search(&target) {
                Err(_) if repair == Repair::Drop && axis != self.home && !is_counted => {
                    self.doomed[axis].insert(row);
                }
                Ok(number) => self.document.numbers[var][row] = number as i128 + base,
                Err(number) => {
                    self.document.numbers[var][row] =
                        number.min(kept.len().max(1) - 1) as i128 + base
                }
            }
        }
    }

    /// Lowers the other sizes whose rows were doomed, such as m when edges go with their vertices.
    fn follow_counts(&mut self, size: VarId) -> Option<()> {
        for (axis, definition) in
            self.spec.axes.iter().enumerate().filter(|(axis, _)| !self.doomed[*axis].is_empty())
        {
            match definition.count {
                Expr::Var(count) if count != size && definition.parent == self.home => {
                    let left = self.document.span(self.spec, axis).len() - self.doomed[axis].len();
                    self.document.set(self.spec, count, left as i128);
                }
                _ => definition.count.vars().contains(&size).then_some(())?,
            }
        }
        Some(())
    }

    /// The document without the doomed rows, or any rows within them.
    fn compacted(mut self) -> Document {
        let spec = self.spec;
        let mut alive: Vec<Vec<bool>> = vec![vec![true]; spec.axes.len()];
        let mut order: Vec<_> = (1..spec.axes.len()).collect();
        order.sort_by_key(|&axis| spec.ancestors(axis).count());
        for axis in order {
            let parents = alive[spec.axes[axis].parent].clone();
            if spec.axes[axis].is_branch {
                alive[axis] = parents;
                continue;
            }
            let old = std::mem::take(&mut self.document.spans[axis]);
            alive[axis] = vec![false; old.iter().map(|span| span.end).max().unwrap_or(0)];
            let mut end = 0;
            for span in
                old.into_iter().zip(parents).filter_map(|(span, is_alive)| is_alive.then_some(span))
            {
                let start = end;
                for row in span.filter(|row| !self.doomed[axis].contains(row)) {
                    (alive[axis][row], end) = (true, end + 1);
                }
                self.document.spans[axis].push(start..end);
            }
        }
        for (var, own) in spec.vars.iter().enumerate() {
            let [mut numbers, mut words] = [(); 2].map(|()| alive[own.axis].iter().copied());
            self.document.numbers[var].retain(|_| numbers.next().unwrap_or(false));
            self.document.words[var].retain(|_| words.next().unwrap_or(false));
        }
        self.document
    }
}
