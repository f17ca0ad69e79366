//! One change to a right solution.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Bound,
    Comparison,
    Operator,
    NarrowType,
    ShortArray,
    SmallInfinity,
    Modulus,
    Condition,
    SpecialCase,
    Reset,
    Statement,
    Variable,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slip {
    pub kind: Kind,
    /// In order. There are several where one alone would not compile.
    pub spans: Vec<Range<usize>>,
    pub replacement: String,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Bound => "a bound off by one",
            Self::Comparison => "a changed comparison",
            Self::Operator => "a changed operator",
            Self::NarrowType => "a narrower number",
            Self::ShortArray => "a short array or a low limit",
            Self::SmallInfinity => "a small infinity",
            Self::Modulus => "a dropped modulus",
            Self::Condition => "a dropped condition",
            Self::SpecialCase => "a dropped special case",
            Self::Reset => "a dropped reset",
            Self::Statement => "a dropped statement or call",
            Self::Variable => "a swapped variable",
        }
    }
}

impl Slip {
    pub fn apply(&self, text: &str) -> String {
        let mut changed = text.to_owned();
        for span in self.spans.iter().rev() {
            changed.replace_range(span.clone(), &self.replacement);
        }
        changed
    }

    /// The number of the first line that it changes, and that line before and after.
    pub fn changed_line(&self, text: &str) -> (usize, [String; 2]) {
        let index = text[..self.spans[0].start].matches('\n').count();
        let line = |text: &str| text.lines().nth(index).unwrap_or_default().trim().to_owned();
        (index + 1, [line(text), line(&self.apply(text))])
    }
}
