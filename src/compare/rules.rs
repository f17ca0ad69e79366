//! The ways in which an output may differ from its answer and still be right.

use super::tokens::Gap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparison {
    pub spacing: Spacing,
    /// Of ASCII letters.
    pub ignores_case: bool,
    pub tolerance: Option<Tolerance>,
}

/// What the white space between two words must have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spacing {
    Free,
    /// All but what ends a line or the file.
    Lines,
    /// As `Lines`, and indentation is free too.
    TrimmedLines,
    /// Only the line breaks between words count, as in CMS.
    Breaks,
    /// As `Lines`, and a space may stand for a line break, as on BOJ.
    Width,
    Exact,
}

/// A number passes if it is within either error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}

impl Comparison {
    pub const TOKENS: Self = Self::spaced(Spacing::Free);
    pub const EXACT: Self = Self::spaced(Spacing::Exact);

    pub const fn spaced(spacing: Spacing) -> Self {
        Self { spacing, ignores_case: false, tolerance: None }
    }

    /// What it forgives besides spacing, as in "a tolerance of 1e-6".
    pub fn looseness(self) -> Option<String> {
        let errors = self.tolerance.map_or(Vec::new(), |Tolerance { absolute, relative }| {
            match absolute == relative {
                true => vec![("a", absolute)],
                false => vec![("an absolute", absolute), ("a relative", relative)],
            }
        });
        let errors = errors
            .into_iter()
            .filter_map(|(kind, error)| Some(format!("{kind} tolerance of {:e}", error?)));
        let all =
            Vec::from_iter(errors.chain(self.ignores_case.then(|| "letter case ignored".into())));
        (!all.is_empty()).then(|| all.join(" and "))
    }
}

impl Spacing {
    /// `is_first` and `is_last` say whether the gaps begin or end their files.
    pub(super) fn accepts(
        self,
        expected: &Gap,
        found: &Gap,
        is_first: bool,
        is_last: bool,
    ) -> bool {
        let same_breaks = expected.line_breaks == found.line_breaks;
        let same_indent = expected.indent() == found.indent();
        match self {
            Self::Free => true,
            Self::Exact => expected.digest() == found.digest(),
            _ if is_last => true,
            Self::Lines => same_breaks && same_indent,
            Self::TrimmedLines => is_first || same_breaks && (found.line_breaks > 0 || same_indent),
            Self::Breaks => same_breaks,
            Self::Width => {
                let trimmed = |gap: &Gap| gap.line_breaks + gap.indent_width;
                expected.tabs == found.tabs
                    && (trimmed(expected) == trimmed(found) || expected.width == found.width)
            }
        }
    }
}

impl Tolerance {
    pub const USUAL: Self = Self::either(1e-6);

    pub const fn either(error: f64) -> Self {
        Self { absolute: Some(error), relative: Some(error) }
    }

    /// The tolerance that a user asks for.
    pub fn checked(error: f64) -> Result<Self, &'static str> {
        let is_sane = (0.0..1.0).contains(&error);
        is_sane
            .then(|| Self::either(error))
            .ok_or("the tolerance must be from 0 to below 1, such as 1e-6")
    }

    /// Whether another integer may pass for `wanted`. Only packages have an absolute error alone,
    /// and their judges compare doubles, which large neighbours share.
    pub(super) fn blurs_integers(self, wanted: f64) -> bool {
        self.around(wanted) >= 1.0 || self.relative.is_none() && wanted.abs() >= 2_f64.powi(53)
    }

    /// How far a number may lie from `wanted`.
    pub(super) fn around(self, wanted: f64) -> f64 {
        let error = self.absolute.unwrap_or(0.0).max(self.relative.unwrap_or(0.0) * wanted.abs());
        // Decimal fractions are inexact in binary; an error of just the tolerance must pass.
        error + (2.0 * f64::EPSILON * (wanted.abs() + error)).min(error / 1000.0)
    }
}
