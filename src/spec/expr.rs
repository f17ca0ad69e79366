//! The expressions of rules and counts, with their names resolved.

use super::model::{AxisId, VarId};
use super::numbers;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fold {
    Sum,
    Min,
    Max,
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
    BitAnd,
    BitOr,
    Xor,
    /// These two are of the first operand alone.
    Popcount,
    Prime,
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
        if let (Self::Const(a), Self::Const(b)) = (&self, &other)
            && let Some(value) = op.apply(*a, *b)
        {
            return Self::Const(value);
        }
        match (&other, op) {
            (Self::Const(0), Op::Add | Op::Sub) | (Self::Const(1), Op::Mul) => self,
            _ => Self::Binary(op, self.into(), other.into()),
        }
    }

    /// A variable, or with indices one element of it.
    pub fn element(var: VarId, indices: Vec<Self>) -> Self {
        if indices.is_empty() { Self::Var(var) } else { Self::Element(var, indices) }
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

    /// As [`as_order`](Self::as_order), where an equality is an order each way.
    pub fn as_orders(&self) -> Vec<(&Self, &Self, i128)> {
        match self {
            Self::Binary(Op::Equal, a, b) => vec![(a, b, 0), (b, a, 0)],
            other => Vec::from_iter(other.as_order()),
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
            Self::Var(var) => visit(Reference::Var(*var, 0)),
            Self::Position(axis) => visit(Reference::Position(*axis)),
            Self::Column { grid, axis, .. } => {
                [Reference::Var(*grid, 2), Reference::Position(*axis)]
                    .into_iter()
                    .for_each(&mut *visit)
            }
            Self::Element(var, indices) => visit(Reference::Var(*var, indices.len())),
            _ => {}
        }
        for word in self.words() {
            if let Word::Var(var, indices) = word {
                visit(Reference::Var(*var, indices.len()));
            }
        }
        self.each_child(&mut |child| child.references(visit));
    }

    /// The words that it measures itself.
    pub fn words(&self) -> impl Iterator<Item = &Word> {
        let both = match self {
            Self::OfWord(Measure::Compare(other), word) => [Some(&**word), Some(other)],
            Self::OfWord(_, word) => [Some(&**word), None],
            _ => [None; 2],
        };
        both.into_iter().flatten()
    }

    fn each_child<'a>(&'a self, visit: &mut dyn FnMut(&'a Self)) {
        for word in self.words() {
            if let Word::Var(_, indices) = word {
                indices.iter().for_each(&mut *visit);
            }
        }
        match self {
            Self::Element(_, indices) => indices.iter().for_each(visit),
            Self::Binary(_, a, b) => [&**a, b].into_iter().for_each(visit),
            Self::If(parts) => parts.iter().for_each(visit),
            Self::InSet(one, _) | Self::OfWord(Measure::CharAt(one), _) => visit(one),
            _ => {}
        }
    }

    /// The texts that it compares words with.
    pub fn literals(&self) -> impl Iterator<Item = &str> {
        self.parts().into_iter().flat_map(Self::words).filter_map(|word| match word {
            Word::Literal(text) => Some(&text[..]),
            Word::Var(..) => None,
        })
    }

    /// Whether it asks about primes or counts of ones, which few values of a range may meet.
    pub fn is_sparse(&self) -> bool {
        self.parts().iter().any(|part| matches!(part, Self::Binary(Op::Prime | Op::Popcount, ..)))
    }

    /// Itself and all the numbers inside it.
    pub fn parts(&self) -> Vec<&Self> {
        let mut all = vec![self];
        self.each_child(&mut |child| all.extend(child.parts()));
        all
    }

    /// Calls `visit` for each element that it reads, apart from those of words.
    pub fn elements(&self, visit: &mut dyn FnMut(VarId, &[Self])) {
        if let Self::Element(var, indices) = self {
            visit(*var, indices);
        }
        self.each_child(&mut |child| child.elements(visit));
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

#[derive(Clone, Copy, PartialEq)]
pub enum Reference {
    Var(VarId, usize),
    Position(AxisId),
}

/// Arithmetic saturates here, far beyond any value that an input may hold.
pub const INFINITY: i128 = 10_i128.pow(37);

impl Op {
    /// `None` where it is undefined, as for a division by zero or a negative exponent. Division rounds down.
    #[inline]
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
            Self::BitAnd => a & b,
            Self::BitOr => a | b,
            Self::Xor => a ^ b,
            Self::Popcount => u128::try_from(a).ok()?.count_ones().into(),
            Self::Prime => numbers::is_prime(a)?.into(),
        };
        Some(value.clamp(-INFINITY, INFINITY))
    }
}

impl Fold {
    /// The one that a function computes. A count is a sum.
    pub fn named(name: &str) -> Self {
        match name {
            "min" => Self::Min,
            "max" => Self::Max,
            _ => Self::Sum,
        }
    }

    pub fn op(self) -> Op {
        match self {
            Self::Sum => Op::Add,
            Self::Min => Op::Min,
            Self::Max => Op::Max,
        }
    }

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
