//! The values of one input, by column, and the evaluation of expressions on them.

use std::ops::Range;

use smallvec::SmallVec;

use super::model::{AxisId, Expr, Kind, Measure, Op, ROOT, Rule, Spec, VarId, Word};
use super::state;

/// The bytes of a word. An input may hold a million words, so a short one is not allocated.
pub type Text = SmallVec<[u8; 16]>;

#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    /// For each variable, its value in each row of its axis. A branch has its parent's rows.
    pub numbers: Vec<Vec<i128>>,
    pub words: Vec<Vec<Text>>,
    /// For each axis, its rows within each row of its parent.
    pub spans: Vec<Vec<Range<usize>>>,
    /// For each axis, the row that expressions read.
    pub cursor: Vec<Place>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Place {
    pub row: usize,
    /// Within its span, from 0.
    pub position: usize,
}

/// A value that can be compared and hashed, whatever its kind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value<'a> {
    Number(i128),
    Word(&'a [u8]),
}

/// Sets a row of a column, which grows to hold it.
#[inline]
pub fn put<T: Clone + Default>(column: &mut Vec<T>, row: usize, value: T) {
    if row == column.len() {
        return column.push(value);
    }
    if row > column.len() {
        column.resize(row + 1, T::default());
    }
    column[row] = value;
}

impl Document {
    pub fn new(spec: &Spec) -> Self {
        let (vars, axes) = (spec.vars.len(), spec.axes.len());
        Self {
            numbers: vec![Vec::new(); vars],
            words: vec![Vec::new(); vars],
            spans: vec![Vec::new(); axes],
            cursor: vec![Place::default(); axes],
        }
    }

    pub fn row(&self, spec: &Spec, var: VarId) -> usize {
        self.cursor[spec.vars[var].axis].row
    }

    pub fn number(&self, spec: &Spec, var: VarId) -> Option<i128> {
        self.numbers[var].get(self.row(spec, var)).copied()
    }

    #[inline]
    pub fn set(&mut self, spec: &Spec, var: VarId, value: i128) {
        let row = self.row(spec, var);
        put(&mut self.numbers[var], row, value);
    }

    /// Sets its length too.
    pub fn set_word(&mut self, spec: &Spec, var: VarId, word: Text) {
        self.put_word(spec, var, self.row(spec, var), word);
    }

    pub fn put_word(&mut self, spec: &Spec, var: VarId, row: usize, word: Text) {
        put(&mut self.numbers[spec.length_of(var)], row, word.len() as i128);
        put(&mut self.words[var], row, word);
    }

    pub fn value(&self, spec: &Spec, var: VarId, row: usize) -> Value<'_> {
        if spec.is_word(var) {
            Value::Word(&self.words[var][row])
        } else {
            Value::Number(self.numbers[var][row])
        }
    }

    /// The rows of `axis` within the current row of its parent.
    pub fn span(&self, spec: &Spec, axis: AxisId) -> Range<usize> {
        self.spans[axis].get(self.cursor[spec.axes[axis].parent].row).cloned().unwrap_or(0..0)
    }

    /// Gives `axis` so many rows there, after those of the parent's previous row.
    pub fn set_span(&mut self, spec: &Spec, axis: AxisId, count: usize) -> Range<usize> {
        let parent = self.cursor[spec.axes[axis].parent].row;
        let start = parent
            .checked_sub(1)
            .and_then(|before| self.spans[axis].get(before))
            .map_or(0, |span| span.end);
        put(&mut self.spans[axis], parent, start..start + count);
        start..start + count
    }

    /// Moves to a row of `axis`, and so to that row of its branches.
    pub fn enter(&mut self, spec: &Spec, axis: AxisId, place: Place) {
        self.cursor[axis] = place;
        for (other, definition) in spec.axes.iter().enumerate().skip(axis + 1) {
            if definition.is_branch && definition.parent == axis {
                self.cursor[other] = place;
            }
        }
    }

    /// Moves to a row of `axis`, and to the rows that hold it.
    pub fn go_to(&mut self, spec: &Spec, axis: AxisId, row: usize) {
        let (axis, mut position) = (spec.rows_of(axis), 0);
        if axis != ROOT {
            let parent = self.spans[axis].partition_point(|span| span.end <= row);
            position = row - self.spans[axis][parent].start;
            self.go_to(spec, spec.axes[axis].parent, parent);
        }
        self.enter(spec, axis, Place { row, position });
    }

    /// Moves to each row at the end of `path` in turn, until `visit` fails.
    pub fn each<E>(
        &mut self,
        spec: &Spec,
        path: &[AxisId],
        visit: &mut dyn FnMut(&mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some((&axis, rest)) = path.split_first() else { return visit(self) };
        if spec.axes[axis].is_branch {
            return if self.is_taken(spec, axis) { self.each(spec, rest, visit) } else { Ok(()) };
        }
        for (position, row) in self.span(spec, axis).enumerate() {
            self.enter(spec, axis, Place { row, position });
            self.each(spec, rest, visit)?;
        }
        Ok(())
    }

    #[inline]
    pub fn is_taken(&self, spec: &Spec, branch: AxisId) -> bool {
        spec.selection(branch)
            .is_some_and(|(selector, kind)| self.number(spec, selector) == Some(kind))
    }

    /// Whether the current row lies on `axis`, which it may not if that is a branch.
    #[inline]
    pub fn is_in(&self, spec: &Spec, axis: AxisId) -> bool {
        !spec.axes[axis].is_branch || self.is_taken(spec, axis)
    }

    /// Whether the current row keeps a rule, as it does one of a branch that it does not take.
    pub fn keeps(&self, spec: &Spec, rule: &Rule) -> bool {
        !self.is_in(spec, rule.axis) || self.evaluate(spec, &rule.holds) == Some(1)
    }

    /// The rows of `axis` that lie within the current row of `home`.
    pub fn rows(&mut self, spec: &Spec, home: AxisId, axis: AxisId) -> Vec<usize> {
        if spec.axes[axis].parent == home && axis != home && !spec.axes[axis].is_branch {
            let span = self.span(spec, axis);
            if let Some((position, row)) = span.clone().enumerate().next_back() {
                self.enter(spec, axis, Place { row, position });
            }
            return span.collect();
        }
        let mut rows = Vec::new();
        self.for_each(spec, home, axis, |document| rows.push(document.cursor[axis].row));
        rows
    }

    /// Moves in turn to each row of `axis` within the current row of `home`.
    pub fn for_each(
        &mut self,
        spec: &Spec,
        home: AxisId,
        axis: AxisId,
        mut visit: impl FnMut(&mut Self),
    ) {
        let _: Result<(), ()> = self.each(spec, &spec.path(home, axis), &mut |row| {
            visit(row);
            Ok(())
        });
    }

    /// Computes a total afresh, in every row of its own axis that lies within the current `outer`.
    pub fn compute_total(&mut self, spec: &Spec, var: VarId, outer: AxisId) -> Option<()> {
        if let Kind::SoFar { .. } = spec.vars[var].kind {
            return state::compute(spec, self, var..=var, outer);
        }
        let (home, Kind::Total { fold, operand, over }) =
            (spec.vars[var].axis, &spec.vars[var].kind)
        else {
            return None;
        };
        let path = spec.path(home, *over);
        let each_home = self.each(spec, &spec.path(outer, home), &mut |document| {
            let mut total = fold.empty();
            document.each(spec, &path, &mut |row| {
                row.evaluate(spec, operand).map(|value| total = fold.add(total, value)).ok_or(())
            })?;
            document.set(spec, var, total);
            Ok::<(), ()>(())
        });
        each_home.ok()
    }

    /// The row of an element, or `None` if an index is out of range.
    pub fn element_row(&self, spec: &Spec, var: VarId, indices: &[i128]) -> Option<usize> {
        fn walk(document: &Document, spec: &Spec, axis: AxisId, indices: &[i128]) -> Option<usize> {
            let Some((&index, outer)) = indices.split_last() else {
                return Some(document.cursor[axis].row);
            };
            let axis = Some(spec.rows_of(axis)).filter(|&axis| axis != ROOT)?;
            let span =
                document.spans[axis].get(walk(document, spec, spec.axes[axis].parent, outer)?)?;
            (1..=span.len() as i128).contains(&index).then(|| span.start + index as usize - 1)
        }
        walk(self, spec, spec.vars[var].axis, indices)
    }

    fn indexed_row(&self, spec: &Spec, var: VarId, indices: &[Expr]) -> Option<usize> {
        match indices {
            [] => Some(self.row(spec, var)),
            [index] => self.element_row(spec, var, &[self.evaluate(spec, index)?]),
            _ => self.element_row(spec, var, &self.evaluate_all(spec, indices)?),
        }
    }

    pub fn evaluate_all(&self, spec: &Spec, exprs: &[Expr]) -> Option<Vec<i128>> {
        exprs.iter().map(|expr| self.evaluate(spec, expr)).collect()
    }

    /// `None` if it divides by zero or reads past an end, which no valid input does.
    pub fn evaluate(&self, spec: &Spec, expr: &Expr) -> Option<i128> {
        match expr {
            Expr::Binary(op, a, b) => op.apply(self.operand(spec, a)?, self.operand(spec, b)?),
            Expr::If(parts) => {
                let condition = match &parts[0] {
                    Expr::Binary(Op::Less, a, b) => {
                        self.operand(spec, a)? < self.operand(spec, b)?
                    }
                    other => self.evaluate(spec, other)? != 0,
                };
                self.operand(spec, &parts[if condition { 1 } else { 2 }])
            }
            _ => self.look_up(spec, expr),
        }
    }

    /// What is not arithmetic. It stands apart so that arithmetic needs only a small frame.
    #[inline(never)]
    fn look_up(&self, spec: &Spec, expr: &Expr) -> Option<i128> {
        match expr {
            Expr::Const(value) => Some(*value),
            Expr::Var(var) => self.number(spec, *var),
            Expr::Position(axis) => Some(self.cursor[*axis].position as i128 + 1),
            Expr::Element(var, indices) => {
                self.numbers[*var].get(self.indexed_row(spec, *var, indices)?).copied()
            }
            Expr::Column { fold, grid, axis, set } => {
                let mut rows = self.span(spec, spec.axes[*axis].parent);
                rows.try_fold(fold.empty(), |total, row| {
                    let at =
                        self.spans[*axis].get(row)?.clone().nth(self.cursor[*axis].position)?;
                    let cell = self.numbers[*grid].get(at)?;
                    Some(
                        fold.add(
                            total,
                            set.as_ref().map_or(*cell, |set| set.contains(cell).into()),
                        ),
                    )
                })
            }
            Expr::Binary(..) | Expr::If(_) => self.evaluate(spec, expr),
            Expr::InSet(value, set) => {
                Some(set.binary_search(&self.evaluate(spec, value)?).is_ok().into())
            }
            Expr::OfWord(measure, word) => {
                let text = self.text(spec, word)?;
                Some(match measure {
                    Measure::Length => text.len() as i128,
                    Measure::CharAt(index) => {
                        (*text.get(usize::try_from(self.evaluate(spec, index)? - 1).ok()?)?).into()
                    }
                    Measure::Count(letters) => {
                        text.iter().filter(|byte| letters.contains(byte)).count() as i128
                    }
                    Measure::Matches(pattern) => spec.patterns[*pattern].matches(text).into(),
                    Measure::Compare(other) => text.cmp(self.text(spec, other)?) as i128,
                })
            }
        }
    }

    /// As [`evaluate`](Self::evaluate), with no call for the leaves, which most operands are.
    #[inline(always)]
    pub fn operand(&self, spec: &Spec, expr: &Expr) -> Option<i128> {
        match *expr {
            Expr::Const(value) => Some(value),
            Expr::Var(var) => self.number(spec, var),
            _ => self.evaluate(spec, expr),
        }
    }

    fn text<'a>(&'a self, spec: &'a Spec, word: &'a Word) -> Option<&'a [u8]> {
        match word {
            Word::Literal(text) => Some(text.as_bytes()),
            Word::Var(var, indices) => {
                let row = self.indexed_row(spec, *var, indices)?;
                match &spec.vars[*var].kind {
                    Kind::Choice(words) => {
                        Some(words.get(*self.numbers[*var].get(row)? as usize)?.as_bytes())
                    }
                    _ => self.words[*var].get(row).map(Text::as_slice),
                }
            }
        }
    }

    /// A variable's value in a row, as the input holds it.
    pub fn show(&self, spec: &Spec, var: VarId, row: usize) -> String {
        match self.value(spec, var, row) {
            Value::Number(value) => spec.show(var, value),
            Value::Word(word) => String::from_utf8_lossy(word).into_owned(),
        }
    }
}
