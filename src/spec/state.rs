//! Running totals, which are the state that the rows so far have left.

use foldhash::HashMap;

use super::document::Document;
use super::model::{AxisId, Expr, INFINITY, Kind, Spec, VarId};

/// One running total before the current row, for each value of its keys.
pub struct State {
    var: VarId,
    /// For each key, the repeat or the branch of it whose rows have that key.
    key_axes: Vec<AxisId>,
    /// The first is that of the rows with no key.
    totals: Vec<i128>,
    /// For the place of some keys among `totals`, and one more key, the place of them all.
    places: HashMap<(usize, i128), usize>,
    /// A number for each word, which no other key has.
    words: HashMap<Vec<u8>, i128>,
    /// The place of the row that was last written.
    place: usize,
}

impl State {
    pub fn new(spec: &Spec, var: VarId) -> Self {
        let Kind::SoFar { fold, keys, .. } = &spec.vars[var].kind else {
            unreachable!("it is a running total")
        };
        let (key_axes, totals) =
            (keys.iter().map(|key| axis_of(spec, key)).collect(), vec![fold.empty()]);
        Self {
            var,
            key_axes,
            totals,
            places: HashMap::default(),
            words: HashMap::default(),
            place: 0,
        }
    }

    /// Writes the total with the current row to the document. `None` if that is undefined.
    pub fn write(&mut self, spec: &Spec, document: &mut Document) -> Option<()> {
        let Kind::SoFar { fold, operand, keys } = &spec.vars[self.var].kind else { return None };
        self.place = 0;
        for (key, _) in keys.iter().zip(&self.key_axes).filter(|key| document.is_in(spec, *key.1)) {
            let key = match *key {
                Expr::Var(word) if spec.is_word(word) => {
                    let next = INFINITY + 1 + self.words.len() as i128;
                    *self
                        .words
                        .entry(document.words[word][document.row(spec, word)].clone())
                        .or_insert(next)
                }
                _ => document.evaluate(spec, key)?,
            };
            self.place = *self.places.entry((self.place, key)).or_insert_with(|| {
                self.totals.push(fold.empty());
                self.totals.len() - 1
            });
        }
        let total = fold.add(self.totals[self.place], document.evaluate(spec, operand)?);
        document.set(spec, self.var, total);
        Some(())
    }

    /// Counts the row that was last written.
    pub fn commit(&mut self, spec: &Spec, document: &Document) {
        self.totals[self.place] = document.number(spec, self.var).unwrap_or(0);
    }
}

/// The repeat or the branch of it whose rows have this key.
pub fn axis_of(spec: &Spec, key: &Expr) -> AxisId {
    spec.home(key.all_references()[0])
}

/// Fills the column of a running total, within the current row of `outer`.
pub fn compute(spec: &Spec, document: &mut Document, var: VarId, outer: AxisId) -> Option<()> {
    let axis = spec.vars[var].axis;
    let spans = document.each(spec, &spec.path(outer, spec.axes[axis].parent), &mut |document| {
        let mut state = State::new(spec, var);
        document.each(spec, &[axis], &mut |row| {
            state.write(spec, row).map(|()| state.commit(spec, row)).ok_or(())
        })
    });
    spans.ok()
}
