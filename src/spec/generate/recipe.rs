//! What one case should be like. Whatever a recipe leaves open is drawn afresh for each name.

use super::attacks::Attack;
use crate::spec::model::VarId;

#[derive(Clone, Copy, Debug, Default)]
pub struct Recipe {
    pub size: Size,
    pub tests: Option<Tests>,
    /// How far values may lie from zero, or from their bound that is nearest to it.
    pub magnitude: Option<i128>,
    pub style: Option<Style>,
    pub graph: Option<GraphStyle>,
    pub labels: Option<Labels>,
    pub ranges: Option<RangeStyle>,
    pub lines: Option<Lines>,
    /// A value that must reach its greatest bound, if true, or its least.
    pub pin: Option<(VarId, bool)>,
    /// A name whose values are all as near to this as the rules allow.
    pub aim: Option<(VarId, i128)>,
    pub spread: Spread,
    pub attack: Option<Attack>,
}

/// How the size and the magnitude are shared among the names.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Spread {
    #[default]
    Even,
    /// Each name is drawn a scale of its own, up to those.
    Uneven,
    /// This name alone goes about so far.
    Only(VarId, i128),
}

impl Recipe {
    /// One small test.
    pub fn tiny(size: Size, magnitude: Option<i128>) -> Self {
        Self { size, magnitude, tests: Some(Tests::One), ..Self::default() }
    }

    /// One of a round of small tests, in search of some that a program takes.
    pub fn tiny_in_turn(turn: usize) -> Self {
        let size = Size::UpTo([4, 6, 3, 8, 12, 5, 2][turn % 7]);
        Self::tiny(size, [Some(4), None, Some(2), Some(12), None][turn % 5])
    }

    /// Whether it names no value, and asks for no style that a planted answer would spoil.
    pub fn is_open(&self) -> bool {
        use Style::*;
        let is_loose =
            matches!(self.style, None | Some(Uniform | Hinted | Landmarks | Logarithmic | NearTop));
        is_loose
            && self.pin.is_none()
            && self.attack.is_none()
            && !matches!(self.spread, Spread::Only(..))
    }

    /// With the same sizes, and any styles.
    pub fn unstyled(&self) -> Self {
        let Self { size, tests, magnitude, pin, spread, .. } = *self;
        Self { size, tests, magnitude, pin, spread, ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Size {
    #[default]
    Least,
    UpTo(i128),
    /// About half of the greatest.
    Middle,
    Greatest,
    /// A little below the greatest, since that is often a round number.
    NearGreatest,
}

/// How an input of several tests is divided.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tests {
    One,
    /// Up to so many, all of about one size.
    UpTo(i128),
    /// As many as there can be, each tiny.
    ManyTiny,
    /// As many as there can be, sharing the greatest size.
    ManyEven,
    HugeThenTiny,
    /// As many as can each have the greatest size.
    Full,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Uniform,
    Least,
    Greatest,
    Ends,
    /// Each name keeps to one end of its range, whichever the others keep to.
    Extreme,
    NearTop,
    NearBottom,
    Narrow,
    Few,
    Two,
    Constant,
    Sorted,
    Reversed,
    NearlySorted,
    Progression,
    Walk,
    Spike,
    Sparse,
    /// One value in just over half of the places, and two others in the rest.
    Majority,
    Logarithmic,
    Zigzag,
    Mountain,
    Periodic,
    Runs,
    Palindrome,
    Multiples,
    /// With as few remainders as can be, modulo a hinted number or a power of two.
    Congruent,
    /// Powers, primes and the like, and their neighbours.
    Landmarks,
    /// What the samples, hints and sources suggest.
    Hinted,
    /// Equal or related to values that the input already holds.
    Echo,
    ThueMorse,
    /// In a grid, one corridor that winds through all of it.
    Snake,
    CppHash,
    PythonDict,
    PythonSet,
    PyPyHash,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GraphStyle {
    Random,
    Path,
    Star,
    Broom,
    Caterpillar,
    Binary,
    Deep,
    Spider,
    /// Each edge joins near vertices, so that routes are long and very many.
    Band,
    /// The edges crowd into as few vertices as they can.
    Dense,
    Split,
}

impl GraphStyle {
    /// Whether any further edge would spoil it.
    pub fn is_tree(self) -> bool {
        !matches!(self, Self::Random | Self::Band | Self::Dense | Self::Split)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Labels {
    InOrder,
    Backwards,
    Shuffled,
}

/// For two values of a row that a rule puts in order, such as l <= r.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RangeStyle {
    Random,
    Full,
    Long,
    Shortest,
    Short,
    Prefix,
    Suffix,
    Nested,
    Adjacent,
}

/// For alternative lines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lines {
    Mixed,
    /// All of this kind, but for a few at the end, whose answers show the others' effect.
    Mostly(i128),
    /// Mixed, but with none of this kind, so that what it would undo builds up.
    Without(i128),
    /// All of one kind, then all of the next.
    InTurn,
}
