//! Finds the axis that an expression belongs to, and joins arrays of one length that a rule pairs.

use super::resolver::{Resolved, Resolver};
use crate::spec::mistake::{Mistake, Span};
use crate::spec::model::{AxisId, Expr, Item, Kind, Measure, ROOT, Word};

impl Resolver<'_> {
    /// The deepest axis that `expr` reads. Arrays of one length are paired element by element.
    pub fn axis_of(&mut self, expr: &mut Expr, span: &Span) -> Resolved<AxisId> {
        loop {
            let homes: Vec<_> =
                expr.all_references().into_iter().map(|one| self.spec.home(one)).collect();
            let deepest = homes
                .iter()
                .copied()
                .max_by_key(|&axis| self.spec.ancestors(axis).count())
                .unwrap_or(ROOT);
            match homes.into_iter().find(|&home| !self.spec.is_within(deepest, home)) {
                None => return Ok(deepest),
                Some(other) => {
                    let (kept, dropped) = self.pair(deepest, other, span)?;
                    rename(expr, kept, dropped);
                }
            }
        }
    }

    /// Joins the two sibling axes at which the paths to `one` and `other` part.
    fn pair(&mut self, one: AxisId, other: AxisId, span: &Span) -> Resolved<(AxisId, AxisId)> {
        let paths = [one, other].map(|axis| self.spec.path(ROOT, axis));
        let (&a, &b) =
            paths[0].iter().zip(&paths[1]).find(|(a, b)| a != b).expect("neither holds the other");
        let (kept, dropped) = (a.min(b), a.max(b));
        let spec = &mut self.spec;
        if spec.axes[kept].count != spec.axes[dropped].count || spec.axes[kept].is_branch {
            let spans =
                vec![span.clone(), spec.axes[kept].span.clone(), spec.axes[dropped].span.clone()];
            let fix = "give each a rule of its own, or use one element, a total, or `x in name`";
            return Err(Mistake::among(spans, "this mixes values that do not come in pairs", fix));
        }
        let swap = |axis: &mut AxisId| *axis = if *axis == dropped { kept } else { *axis };
        for var in &mut spec.vars {
            swap(&mut var.axis);
            if let Kind::Total { operand, over, .. } = &mut var.kind {
                swap(over);
                rename(operand, kept, dropped);
            } else if let Kind::SoFar { operand, keys, .. } = &mut var.kind {
                keys.iter_mut().chain([operand]).for_each(|part| rename(part, kept, dropped));
            }
        }
        for axis in &mut spec.axes {
            swap(&mut axis.parent);
            rename(&mut axis.count, kept, dropped);
            // A row that took its own element of an array now holds it.
            if let Expr::Element(var, at) = &axis.count
                && *at == [Expr::Position(kept)]
                && spec.vars[*var].axis == kept
            {
                axis.count = Expr::Var(*var);
            }
        }
        for rule in &mut spec.rules {
            swap(&mut rule.axis);
            rename(&mut rule.holds, kept, dropped);
        }
        for fact in &mut spec.facts {
            let source = fact.form.source.as_mut().map(|source| &mut source.1);
            source.into_iter().chain([&mut fact.axis, &mut fact.home]).for_each(swap);
            fact.form.given.iter_mut().for_each(|given| rename(given, kept, dropped));
        }
        self.guards.iter_mut().for_each(|guard| rename(guard, kept, dropped));
        rename_in_layout(&mut spec.layout, kept, dropped);
        spec.axes[kept].is_shared = true;
        // Nothing lies on it any more.
        spec.axes[dropped].count = Expr::Const(0);
        Ok((kept, dropped))
    }
}

fn rename(expr: &mut Expr, kept: AxisId, dropped: AxisId) {
    let in_word = |word: &mut Word| {
        if let Word::Var(_, indices) = word {
            indices.iter_mut().for_each(|index| rename(index, kept, dropped));
        }
    };
    match expr {
        Expr::Position(axis) | Expr::Column { axis, .. } if *axis == dropped => *axis = kept,
        Expr::Const(_) | Expr::Var(_) | Expr::Position(_) | Expr::Column { .. } => {}
        Expr::Element(_, parts) => parts.iter_mut().for_each(|part| rename(part, kept, dropped)),
        Expr::Binary(_, a, b) => [a, b].into_iter().for_each(|part| rename(part, kept, dropped)),
        Expr::If(parts) => parts.iter_mut().for_each(|part| rename(part, kept, dropped)),
        Expr::InSet(value, _) => rename(value, kept, dropped),
        Expr::OfWord(measure, word) => {
            in_word(word);
            match measure {
                Measure::CharAt(index) => rename(index, kept, dropped),
                Measure::Compare(other) => in_word(other),
                _ => {}
            }
        }
    }
}

fn rename_in_layout(items: &mut [Item], kept: AxisId, dropped: AxisId) {
    for item in items {
        if let Item::Repeat { axis, body, .. } = item {
            *axis = if *axis == dropped { kept } else { *axis };
            rename_in_layout(body, kept, dropped);
        }
    }
}
