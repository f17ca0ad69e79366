//! Running totals, which are the state that the rows so far have left.

use std::ops::RangeInclusive;

use foldhash::HashMap;

use super::document::{Document, Text};
use super::model::{AxisId, Expr, Fold, INFINITY, Kind, ROOT, Spec, VarId};

/// The halves of a number, which need less padding than the whole.
type Key = (u64, u64);

/// Running totals with the same keys before the current row, for each value of those keys.
pub struct State<'a> {
    sums: Vec<(VarId, Fold, &'a Expr)>,
    /// Each key, with the repeat or the branch of it whose rows have it.
    keys: Vec<(&'a Expr, AxisId)>,
    /// Those of one place stand together. The first place is that of the rows with no key.
    totals: Vec<i128>,
    /// For the place of some keys, and one more key, the place of them all.
    places: HashMap<(u32, Key), u32>,
    /// A number for each word, which no other key has.
    words: HashMap<Text, i128>,
    /// The place of the row that was last written, as far as it has one, and its keys beyond that.
    place: u32,
    unplaced: Vec<Key>,
}

impl<'a> State<'a> {
    /// One for each list of keys that the running totals among `vars` have.
    pub fn all(spec: &'a Spec, vars: impl Iterator<Item = VarId>) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for var in vars {
            let Kind::SoFar { fold, operand, keys } = &spec.vars[var].kind else { continue };
            let known = all.iter().position(|one| one.keys.iter().map(|key| key.0).eq(keys));
            let at = known.unwrap_or_else(|| {
                all.push(Self {
                    sums: Vec::new(),
                    keys: keys.iter().map(|key| (key, axis_of(spec, key))).collect(),
                    totals: Vec::new(),
                    places: HashMap::default(),
                    words: HashMap::default(),
                    place: 0,
                    unplaced: Vec::new(),
                });
                all.len() - 1
            });
            all[at].sums.push((var, *fold, operand));
            all[at].totals.push(fold.empty());
        }
        all
    }

    /// Writes the totals with the current row to the document. `None` if one is undefined.
    pub fn write(&mut self, spec: &Spec, document: &mut Document) -> Option<()> {
        self.place = 0;
        self.unplaced.clear();
        for &(key, _) in self.keys.iter().filter(|key| document.is_in(spec, key.1)) {
            let key = match *key {
                Expr::Var(word) if spec.is_word(word) => {
                    let next = INFINITY + 1 + self.words.len() as i128;
                    *self
                        .words
                        .entry(document.words[word][document.row(spec, word)].clone())
                        .or_insert(next)
                }
                _ => document.operand(spec, key)?,
            };
            // A row that is only tried gets no place, which keeps the table small.
            let (key, is_placed) = ((key as u64, (key >> 64) as u64), self.unplaced.is_empty());
            match is_placed.then(|| self.places.get(&(self.place, key))).flatten() {
                Some(&place) => self.place = place,
                None => self.unplaced.push(key),
            }
        }
        let first = self.place as usize * self.sums.len();
        for (&(var, fold, operand), &total) in self.sums.iter().zip(&self.totals[first..]) {
            let before = if self.unplaced.is_empty() { total } else { fold.empty() };
            document.set(spec, var, fold.add(before, document.evaluate(spec, operand)?));
        }
        Some(())
    }

    /// Counts the row that was last written.
    pub fn commit(&mut self, spec: &Spec, document: &Document) {
        for key in self.unplaced.drain(..) {
            let next = self.places.len() as u32 + 1;
            self.places.insert((std::mem::replace(&mut self.place, next), key), next);
            self.totals.extend(self.sums.iter().map(|sum| sum.1.empty()));
        }
        let first = self.place as usize * self.sums.len();
        for (sum, total) in self.sums.iter().zip(&mut self.totals[first..]) {
            *total = document.number(spec, sum.0).unwrap_or(0);
        }
    }
}

/// The repeat or the branch of it whose rows have this key.
pub fn axis_of(spec: &Spec, key: &Expr) -> AxisId {
    let homes = key.all_references().into_iter().map(|one| spec.home(one));
    homes.max_by_key(|&home| spec.ancestors(home).count()).unwrap_or(ROOT)
}

/// Fills the columns of running totals over the same rows, within the current row of `outer`.
pub fn compute(
    spec: &Spec,
    document: &mut Document,
    vars: RangeInclusive<VarId>,
    outer: AxisId,
) -> Option<()> {
    let axis = spec.vars[*vars.start()].axis;
    let spans = document.each(spec, &spec.path(outer, spec.axes[axis].parent), &mut |document| {
        let mut states = State::all(spec, vars.clone());
        document.each(spec, &[axis], &mut |row| {
            let take = |state: &mut State| state.write(spec, row).map(|()| state.commit(spec, row));
            states.iter_mut().try_for_each(take).ok_or(())
        })
    });
    spans.ok()
}
