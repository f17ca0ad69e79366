//! A spec with its names resolved: what an input holds, and what must be true of it.
//!
//! Every value lies on an *axis*: the root, a repeat, an array's dimension, or one branch of
//! alternative lines. The axes form a tree, and a rule holds for each row of its deepest one.

pub use super::expr::{Expr, Fold, INFINITY, Measure, Op, Reference, Word};
use std::ops::Range;

use super::facts::Fact;
use super::mistake::Span;
use super::pattern::Pattern;
use super::syntax::Part;
use crate::text::escape;

pub type VarId = usize;
pub type AxisId = usize;
pub const ROOT: AxisId = 0;

#[derive(Default)]
pub struct Spec {
    pub text: String,
    /// Those of the layout come first, in the order in which they are read.
    pub vars: Vec<Var>,
    pub axes: Vec<Axis>,
    pub layout: Vec<Item>,
    pub rules: Vec<Rule>,
    pub facts: Vec<Fact>,
    pub patterns: Vec<Pattern>,
    /// The values of `hint` lines, as they would be printed.
    pub hints: Vec<(VarId, String)>,
    /// The values that are drawn and not printed.
    pub hidden: Vec<VarId>,
    /// What the statement promises, and the spec does not check.
    pub promises: Vec<String>,
}

pub struct Var {
    pub name: String,
    pub span: Span,
    pub axis: AxisId,
    /// How many of the axes above it are its own, as an array's.
    pub dimensions: usize,
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Integer,
    /// Stored as a multiple of 10^-`scale`. It is written with `least` to `scale` decimals.
    Real {
        least: u32,
        scale: u32,
    },
    /// Stored as its byte.
    Char(Vec<u8>),
    /// Stored as its position in the sorted list.
    Choice(Vec<String>),
    /// Its length is a variable too.
    Word {
        pattern: usize,
    },
    Length,
    /// Which of several alternative lines a row has.
    Selector,
    /// The number of rows of a repeat or an array that runs until its end.
    Count,
    /// Over the rows of the axis `over` that lie within one of its own.
    Total {
        fold: Fold,
        operand: Expr,
        over: AxisId,
    },
    /// Over the rows of its own axis up to the current one, of those that share its `keys`.
    SoFar {
        fold: Fold,
        operand: Expr,
        /// Each is a number, or the name of a word.
        keys: Vec<Expr>,
    },
}

impl Kind {
    /// Whether it follows from other values.
    pub fn is_computed(&self) -> bool {
        matches!(self, Self::Total { .. } | Self::SoFar { .. })
    }
}

pub struct Axis {
    pub parent: AxisId,
    /// Its rows in each row of the parent. For a branch, this is the condition that it is taken.
    pub count: Expr,
    pub is_branch: bool,
    /// Several parts of the layout run along it, because a rule pairs their values.
    pub is_shared: bool,
    pub span: Span,
}

pub enum Item {
    Line(Vec<Field>),
    Either { selector: VarId, branches: Vec<(AxisId, Vec<Field>)> },
    Repeat { axis: AxisId, body: Vec<Item>, end: End },
}

pub enum End {
    Counted,
    /// A line of these words, which is not itself part of the repeat.
    Line(Vec<String>),
    File,
}

#[derive(Clone)]
pub enum Field {
    Literal(String),
    Value(VarId),
    Array(VarId),
    /// An array that runs to the end of its line, or if it holds characters, of its word.
    Open(VarId),
    /// The rows of these values' axis, one after another.
    Tuples(Vec<VarId>),
    /// Several numbers in one word, as in 12:05.
    Token(Vec<Part<VarId>>),
}

/// The literal that starts a line, or else nothing.
pub fn tag(fields: &[Field]) -> &str {
    if let [Field::Literal(word), ..] = fields { word } else { "" }
}

pub struct Rule {
    pub holds: Expr,
    pub axis: AxisId,
    pub span: Span,
    /// It follows from the others, and is only there to guide the generator.
    pub is_implied: bool,
}

impl Spec {
    /// `axis` and those above it, up to and including the root.
    pub fn ancestors(&self, axis: AxisId) -> impl Iterator<Item = AxisId> {
        std::iter::successors(Some(axis), |&axis| (axis != ROOT).then(|| self.axes[axis].parent))
    }

    /// The last `count` axes on the way down to `axis`.
    pub fn innermost(&self, axis: AxisId, count: usize) -> Vec<AxisId> {
        let mut axes = Vec::from_iter(self.ancestors(axis).take(count));
        axes.reverse();
        axes
    }

    /// How many axes hold `var`.
    pub fn depth(&self, var: VarId) -> usize {
        self.ancestors(self.vars[var].axis).count()
    }

    pub fn is_within(&self, axis: AxisId, outer: AxisId) -> bool {
        self.ancestors(axis).any(|above| above == outer)
    }

    /// The axes from just below `outer` down to `axis`.
    pub fn path(&self, outer: AxisId, axis: AxisId) -> Vec<AxisId> {
        let mut path: Vec<_> = self.ancestors(axis).take_while(|&above| above != outer).collect();
        path.reverse();
        path
    }

    pub fn children(&self, axis: AxisId) -> impl Iterator<Item = AxisId> {
        (1..self.axes.len()).filter(move |&child| self.axes[child].parent == axis)
    }

    /// The nearest axis at or above `axis` that has rows of its own, which a branch has not.
    pub fn rows_of(&self, axis: AxisId) -> AxisId {
        self.ancestors(axis).find(|&above| !self.axes[above].is_branch).unwrap_or(ROOT)
    }

    /// The selector and its value in the rows that take a branch. `None` if `axis` is no branch.
    pub fn selection(&self, axis: AxisId) -> Option<(VarId, i128)> {
        let Axis { count: Expr::Binary(_, a, b), is_branch: true, .. } = &self.axes[axis] else {
            return None;
        };
        if let (&Expr::Var(selector), &Expr::Const(kind)) = (&**a, &**b) {
            Some((selector, kind))
        } else {
            None
        }
    }

    /// The alternative lines that a selector chooses among.
    pub fn branches(&self, selector: VarId) -> impl Iterator<Item = &Axis> {
        self.axes.iter().filter(move |axis| axis.is_branch && axis.count.vars() == [selector])
    }

    /// The axis that lies outside the innermost `levels` arrays or repeats round `axis`.
    pub fn outside(&self, axis: AxisId, levels: usize) -> Option<AxisId> {
        (0..levels).try_fold(axis, |axis, _| {
            Some(self.rows_of(axis)).filter(|&rows| rows != ROOT).map(|rows| self.axes[rows].parent)
        })
    }

    /// The axis in each of whose rows `reference` has one value.
    pub fn home(&self, reference: Reference) -> AxisId {
        match reference {
            Reference::Var(var, indices) => {
                self.outside(self.vars[var].axis, indices).unwrap_or(ROOT)
            }
            Reference::Position(axis) => axis,
        }
    }

    pub fn is_word(&self, var: VarId) -> bool {
        matches!(self.vars[var].kind, Kind::Word { .. })
    }

    pub fn var_ids(&self) -> Range<VarId> {
        0..self.vars.len()
    }

    pub fn length_of(&self, word: VarId) -> VarId {
        word + 1
    }

    /// The word of which `var` is the length, if it is one.
    pub fn word_of(&self, var: VarId) -> Option<VarId> {
        (self.vars[var].kind == Kind::Length).then(|| var - 1)
    }

    /// Whether the generator chooses a number for it, as opposed to a text or a computed total.
    pub fn is_drawn(&self, var: VarId) -> bool {
        !self.vars[var].kind.is_computed() && !self.is_word(var)
    }

    pub fn is_number(&self, var: VarId) -> bool {
        matches!(self.vars[var].kind, Kind::Integer | Kind::Real { .. })
    }

    /// Whether the input spells it out, as opposed to a length, a count or a total.
    pub fn is_value(&self, var: VarId) -> bool {
        let kind = &self.vars[var].kind;
        !kind.is_computed() && !matches!(kind, Kind::Length | Kind::Selector | Kind::Count)
    }

    /// Whether `expr` reads a running total, which only a replay of the rows can give.
    pub fn reads_state(&self, expr: &Expr) -> bool {
        expr.vars().iter().any(|&var| matches!(self.vars[var].kind, Kind::SoFar { .. }))
    }

    /// How many decimals its stored values hold.
    pub fn scale_of(&self, var: VarId) -> u32 {
        if let Kind::Real { scale, .. } = self.vars[var].kind { scale } else { 0 }
    }

    pub fn pattern_of(&self, var: VarId) -> Option<&Pattern> {
        match self.vars[var].kind {
            Kind::Word { pattern } => Some(&self.patterns[pattern]),
            _ => None,
        }
    }

    /// Whether it is a word or a choice that may hold a space, and so takes the rest of its line.
    pub fn takes_line(&self, var: VarId) -> bool {
        match &self.vars[var].kind {
            Kind::Choice(words) => words.iter().any(|word| word.contains(' ')),
            _ => self.pattern_of(var).is_some_and(Pattern::allows_spaces),
        }
    }

    /// A part of its text for a message, cut to `width`.
    pub fn quote(&self, span: &Span, width: usize) -> String {
        format!("`{}`", escape::clip(&escape::inert(&self.text[span.clone()]), width))
    }

    /// Each total, with its fold, its operand and the axis that it runs over.
    pub fn totals(&self) -> impl Iterator<Item = (VarId, Fold, &Expr, AxisId)> {
        self.vars.iter().enumerate().filter_map(|(id, var)| match &var.kind {
            Kind::Total { fold, operand, over } => Some((id, *fold, operand, *over)),
            _ => None,
        })
    }

    /// A number, a character or a choice as an input holds it.
    pub fn show(&self, var: VarId, value: i128) -> String {
        match &self.vars[var].kind {
            Kind::Real { least, scale } => decimal(value, *least, *scale),
            Kind::Char(_) => char::from(value as u8).to_string(),
            Kind::Selector => self
                .branches(var)
                .nth(value as usize)
                .map_or(String::new(), |line| format!("`{}`", &self.text[line.span.clone()])),
            Kind::Choice(words) => words.get(value as usize).cloned().unwrap_or_default(),
            Kind::Total { operand: Expr::Var(inner), .. }
                if matches!(self.vars[*inner].kind, Kind::Real { .. }) =>
            {
                self.show(*inner, value)
            }
            _ => value.to_string(),
        }
    }
}

/// `value` times 10^-`scale`, without the trailing zeros that come after `least` decimals.
fn decimal(value: i128, least: u32, scale: u32) -> String {
    let digits = format!("{:0width$}", value.abs(), width = scale as usize + 1);
    let (whole, fraction) = digits.split_at(digits.len() - scale as usize);
    let fraction = &fraction[..fraction.trim_end_matches('0').len().max(least as usize)];
    let (sign, point) =
        (if value < 0 { "-" } else { "" }, if fraction.is_empty() { "" } else { "." });
    format!("{sign}{whole}{point}{fraction}")
}
