//! Constructions that defeat usual wrong and slow solutions, one file for each family. Each is offered
//! where a spec's form calls for it, and is laid over a draw, mostly of the greatest size.

mod graphs;
pub mod hashes;
mod integers;
mod points;
mod ranges;
mod rows;
mod sums;
mod texts;

use itertools::Itertools;

use super::{Recipe, Shape, Style};
use crate::random::Dice;
use crate::spec::analysis::Analysis;
use crate::spec::edit::Draft;
use crate::spec::interval::Interval;
use crate::spec::model::{Spec, VarId};

/// Changes the values of the names that it is given, for the case with this number in its family.
/// `None` if they leave no room for it.
type Lay = fn(&mut Draft, [VarId; 3], usize, &mut Dice) -> Option<()>;

#[derive(Clone, Copy, Debug)]
pub struct Attack {
    /// What is true of an input once it has been laid.
    pub purpose: &'static str,
    /// Which case of its family it makes.
    pub turn: usize,
    vars: [VarId; 3],
    lay: Lay,
}

impl Attack {
    pub fn lay(&self, draft: &mut Draft, dice: &mut Dice) -> Option<()> {
        (self.lay)(draft, self.vars, self.turn, dice)
    }
}

/// The families of the greatest size that suit a spec, in order of worth.
pub fn large(spec: &Spec, analysis: &Analysis) -> Vec<Shape> {
    let all = [
        graphs::shapes,
        texts::shapes,
        sums::shapes,
        points::shapes,
        ranges::shapes,
        integers::shapes,
        rows::versions,
        rows::pairs,
    ];
    all.into_iter().flat_map(|shapes| shapes(spec, analysis)).collect_vec()
}

/// Those of small inputs.
pub fn small(spec: &Spec, analysis: &Analysis) -> Vec<Shape> {
    points::slivers(spec, analysis)
}

/// A family of `count` cases. The first of `vars` stand in for those that are left out.
fn family(name: &str, count: usize, purpose: &'static str, vars: &[VarId], lay: Lay) -> Shape {
    let vars = std::array::from_fn(|at| vars.get(at).copied().unwrap_or(vars[0]));
    let mut shape = Shape::styled(name, count, Style::Uniform);
    shape.recipe.attack = Some(Attack { purpose, turn: 0, vars, lay });
    shape
}

impl Shape {
    /// With `var` as near to `value` as it can be.
    fn aimed(self, var: VarId, value: i128) -> Self {
        Self { recipe: Recipe { aim: Some((var, value)), ..self.recipe }, ..self }
    }
}

/// The values of one name in the first array or repeat that holds it.
struct Target {
    var: VarId,
    rows: Vec<usize>,
    range: Interval,
}

impl Target {
    fn of(draft: &mut Draft, var: VarId) -> Option<Self> {
        let rows = draft.first_span(var);
        let range = draft.ranges(draft.spec().vars[var].axis, *rows.first()?)[var];
        Some(Self { var, rows, range })
    }

    fn count(&self) -> i128 {
        self.rows.len() as i128
    }

    /// `None` unless each row gets a value.
    fn fill(&self, draft: &mut Draft, values: impl IntoIterator<Item = i128>) -> Option<()> {
        let mut values = values.into_iter();
        self.rows.iter().try_for_each(|&row| {
            values.next().map(|value| draft.document.numbers[self.var][row] = value)
        })
    }
}
