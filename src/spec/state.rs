//! Running totals, which are the state that the rows so far have left.

use foldhash::HashMap;

use super::document::Document;
use super::model::Expr;
use super::model::{AxisId, Kind, Spec, VarId};

/// One running total before the current row, for each value of its keys.
pub struct State {
    var: VarId,
    /// For each key, the repeat or the branch of it whose rows have that key.
    key_axes: Vec<AxisId>,
    /// The totals that are not those of no rows.
    totals: HashMap<Vec<u8>, i128>,
    /// The keys of the row that was last written.
    key: Vec<u8>,
}

impl State {
    pub fn new(spec: &Spec, var: VarId) -> Self {
        let keys =
            if let Kind::SoFar { keys, .. } = &spec.vars[var].kind { &keys[..] } else { &[] };
        let key_axes = keys.iter().map(|key| axis_of(spec, key)).collect();
        Self { var, key_axes, totals: HashMap::default(), key: Vec::new() }
    }

    /// Writes the total with the current row to the document. `None` if that is undefined.
    pub fn write(&mut self, spec: &Spec, document: &mut Document) -> Option<()> {
        let Kind::SoFar { fold, operand, keys } = &spec.vars[self.var].kind else { return None };
        self.key.clear();
        for (key, _) in keys.iter().zip(&self.key_axes).filter(|key| document.is_in(spec, *key.1)) {
            match *key {
                Expr::Var(word) if spec.is_word(word) => self
                    .key
                    .extend(document.words[word][document.row(spec, word)].iter().chain(b"\n")),
                _ => self.key.extend(document.evaluate(spec, key)?.to_le_bytes()),
            }
        }
        let before = self.totals.get(&self.key).copied().unwrap_or(fold.empty());
        let total = fold.add(before, document.evaluate(spec, operand)?);
        document.set(spec, self.var, total);
        Some(())
    }

    /// Counts the row that was last written.
    pub fn commit(&mut self, spec: &Spec, document: &Document) {
        let total = document.number(spec, self.var).unwrap_or(0);
        if let Some(known) = self.totals.get_mut(&self.key) {
            *known = total;
        } else if !matches!(spec.vars[self.var].kind, Kind::SoFar { fold, .. } if total == fold.empty())
        {
            self.totals.insert(self.key.clone(), total);
        }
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
