//! Running totals, which are the state that the rows so far have left.

use foldhash::HashMap;

use super::document::Document;
use super::model::Expr;
use super::model::{AxisId, Kind, Spec, VarId};

/// One running total before the current row, for each value of its keys.
pub struct State {
    var: VarId,
    totals: HashMap<Vec<u8>, i128>,
    /// The keys of the row that was last written.
    key: Vec<u8>,
}

impl State {
    pub fn new(var: VarId) -> Self {
        Self { var, totals: HashMap::default(), key: Vec::new() }
    }

    /// Writes the total with the current row to the document. `None` if that is undefined.
    pub fn write(&mut self, spec: &Spec, document: &mut Document) -> Option<()> {
        let Kind::SoFar { fold, operand, keys } = &spec.vars[self.var].kind else { return None };
        self.key.clear();
        for key in keys.iter().filter(|key| document.is_in(spec, axis_of(spec, key))) {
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
        self.totals.insert(self.key.clone(), document.number(spec, self.var).unwrap_or(0));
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
        let mut state = State::new(var);
        document.each(spec, &[axis], &mut |row| {
            state.write(spec, row).map(|()| state.commit(spec, row)).ok_or(())
        })
    });
    spans.ok()
}
