//! A spec with its names resolved: what an input holds, and what must be true of it.
//!
//! Every value lies on an *axis*: the root, a repeat, an array's dimension, or one branch of
//! alternative lines. The axes form a tree, and a rule holds for each row of its deepest one.

use super::mistake::Span;
use super::pattern::Pattern;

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
    /// The next variable is its length.
    Word {
        pattern: usize,
    },
    Length,
    /// Which of several alternative lines a row has.
    Selector,
    /// The number of rows of a repeat that runs until its end.
    Count,
    /// Over the rows of the axis `over` that lie within one of its own.
    Total {
        fold: Fold,
        operand: Expr,
        over: AxisId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fold {
    Sum,
    Min,
    Max,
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
}

pub struct Rule {
    pub holds: Expr,
    pub axis: AxisId,
    pub span: Span,
    /// It follows from the others, and is only there to guide the generator.
    pub is_implied: bool,
}

/// Something true of the rows of `axis` that lie within each row of `home`.
pub struct Fact {
    pub claim: Claim,
    pub vars: Vec<VarId>,
    pub axis: AxisId,
    pub home: AxisId,
    pub span: Span,
}

pub enum Claim {
    Distinct,
    Ordered {
        is_strict: bool,
        is_descending: bool,
    },
    Symmetric,
    /// Each value is one of those of this variable.
    Member(VarId),
    Graph(Graph),
}

#[derive(Clone)]
pub struct Graph {
    pub vertices: Vertices,
    pub is_tree: bool,
    pub is_simple: bool,
    pub is_connected: bool,
    pub is_acyclic: bool,
}

#[derive(Clone)]
pub enum Vertices {
    Range(Expr, Expr),
    /// The values of this variable within each row of the axis.
    Names(VarId, AxisId),
}

/// All values are integers; a real one is scaled, and a condition is 0 or 1.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Const(i128),
    Var(VarId),
    /// From 1.
    Position(AxisId),
    Element(VarId, Vec<Expr>),
    Binary(Op, Box<Expr>, Box<Expr>),
    If(Box<[Expr; 3]>),
    /// The list is sorted.
    InSet(Box<Expr>, Vec<i128>),
    /// A number that is taken from a word.
    OfWord(Measure, Box<Word>),
    /// A total down the current column of a grid that lies on `axis`: of its cells, or of whether
    /// each is in `set`.
    Column {
        fold: Fold,
        grid: VarId,
        axis: AxisId,
        set: Option<Vec<i128>>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Pow,
    Min,
    Max,
    Gcd,
    Less,
    Equal,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Measure {
    Length,
    CharAt(Box<Expr>),
    Count(Vec<u8>),
    Matches(usize),
    /// -1, 0 or 1, as the word sorts before, with or after this one.
    Compare(Box<Word>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Word {
    Literal(String),
    /// With indices, one element of it.
    Var(VarId, Vec<Expr>),
}

impl Expr {
    pub fn with(self, op: Op, other: Self) -> Self {
        match (&self, &other, op) {
            (Self::Const(a), Self::Const(b), _) if op.apply(*a, *b).is_some() => {
                Self::Const(op.apply(*a, *b).unwrap_or(0))
            }
            (_, Self::Const(0), Op::Add | Op::Sub) | (_, Self::Const(1), Op::Mul) => self,
            _ => Self::Binary(op, self.into(), other.into()),
        }
    }

    pub fn choose(self, then: Self, otherwise: Self) -> Self {
        Self::If([self, then, otherwise].into())
    }

    pub fn negated(self) -> Self {
        self.choose(Self::Const(0), Self::Const(1))
    }

    pub fn and(self, other: Self) -> Self {
        self.choose(other, Self::Const(0))
    }

    pub fn or(self, other: Self) -> Self {
        self.choose(Self::Const(1), other)
    }

    pub fn implies(self, other: Self) -> Self {
        self.choose(other, Self::Const(1))
    }

    pub fn at_most(self, other: Self) -> Self {
        other.with(Op::Less, self).negated()
    }

    /// `(a, b, gap)` if this says that `a + gap <= b`.
    pub fn as_order(&self) -> Option<(&Self, &Self, i128)> {
        match self {
            Self::Binary(Op::Less, a, b) => Some((a, b, 1)),
            Self::If(parts) => match &**parts {
                [Self::Binary(Op::Less, b, a), Self::Const(0), Self::Const(1)] => Some((a, b, 0)),
                _ => None,
            },
            _ => None,
        }
    }

    /// `(a, b)` if this says that `a != b`.
    pub fn as_inequality(&self) -> Option<(&Self, &Self)> {
        let Self::If(parts) = self else { return None };
        match &**parts {
            [Self::Binary(Op::Equal, a, b), Self::Const(0), Self::Const(1)] => Some((a, b)),
            _ => None,
        }
    }

    /// Calls `visit` for each variable that it reads, with the number of indices it is given, and
    /// for each position.
    pub fn references(&self, visit: &mut dyn FnMut(Reference)) {
        match self {
            Self::Const(_) => {}
            Self::Var(var) => visit(Reference::Var(*var, 0)),
            Self::Position(axis) => visit(Reference::Position(*axis)),
            Self::Column { grid, axis, .. } => {
                [Reference::Var(*grid, 2), Reference::Position(*axis)].into_iter().for_each(visit)
            }
            Self::Element(var, indices) => {
                visit(Reference::Var(*var, indices.len()));
                indices.iter().for_each(|index| index.references(visit));
            }
            Self::Binary(_, a, b) => [a, b].iter().for_each(|part| part.references(visit)),
            Self::If(parts) => parts.iter().for_each(|part| part.references(visit)),
            Self::InSet(value, _) => value.references(visit),
            Self::OfWord(measure, word) => {
                word.references(visit);
                match measure {
                    Measure::CharAt(index) => index.references(visit),
                    Measure::Compare(other) => other.references(visit),
                    _ => {}
                }
            }
        }
    }

    /// Calls `visit` for each element that it reads, apart from those of words.
    pub fn elements(&self, visit: &mut dyn FnMut(VarId, &[Self])) {
        match self {
            Self::Element(var, indices) => {
                visit(*var, indices);
                indices.iter().for_each(|index| index.elements(visit));
            }
            Self::Binary(_, a, b) => [a, b].iter().for_each(|part| part.elements(visit)),
            Self::If(parts) => parts.iter().for_each(|part| part.elements(visit)),
            Self::InSet(value, _) => value.elements(visit),
            _ => {}
        }
    }

    pub fn all_references(&self) -> Vec<Reference> {
        let mut all = Vec::new();
        self.references(&mut |reference| all.push(reference));
        all
    }

    pub fn vars(&self) -> Vec<VarId> {
        let var = |reference| if let Reference::Var(var, _) = reference { Some(var) } else { None };
        self.all_references().into_iter().filter_map(var).collect()
    }
}

impl Word {
    fn references(&self, visit: &mut dyn FnMut(Reference)) {
        if let Self::Var(var, indices) = self {
            visit(Reference::Var(*var, indices.len()));
            indices.iter().for_each(|index| index.references(visit));
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reference {
    Var(VarId, usize),
    Position(AxisId),
}

/// Arithmetic saturates here, far beyond any value that an input may hold.
pub const INFINITY: i128 = 10_i128.pow(37);

impl Op {
    /// `None` for a division by zero or a negative exponent. Division rounds down.
    pub fn apply(self, a: i128, b: i128) -> Option<i128> {
        let value = match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a.saturating_mul(b),
            Self::Div => a.checked_div(b)? - i128::from(a % b != 0 && (a < 0) != (b < 0)),
            Self::Mod => a - Self::Div.apply(a, b)? * b,
            Self::Pow if b < 0 => return None,
            Self::Pow => a.saturating_pow(b.min(128 + b % 2) as u32),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Gcd => {
                let (mut a, mut b) = (a.abs(), b.abs());
                while b != 0 {
                    (a, b) = (b, a % b);
                }
                a
            }
            Self::Less => i128::from(a < b),
            Self::Equal => i128::from(a == b),
        };
        Some(value.clamp(-INFINITY, INFINITY))
    }
}

impl Fold {
    pub fn empty(self) -> i128 {
        match self {
            Self::Sum => 0,
            Self::Min => INFINITY,
            Self::Max => -INFINITY,
        }
    }

    pub fn add(self, total: i128, value: i128) -> i128 {
        match self {
            Self::Sum => (total + value).clamp(-INFINITY, INFINITY),
            Self::Min => total.min(value),
            Self::Max => total.max(value),
        }
    }
}

impl Spec {
    /// `axis` and those above it, up to and including the root.
    pub fn ancestors(&self, axis: AxisId) -> impl Iterator<Item = AxisId> {
        std::iter::successors(Some(axis), |&axis| (axis != ROOT).then(|| self.axes[axis].parent))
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

    pub fn pattern_of(&self, var: VarId) -> Option<&Pattern> {
        match self.vars[var].kind {
            Kind::Word { pattern } => Some(&self.patterns[pattern]),
            _ => None,
        }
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
