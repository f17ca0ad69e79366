//! The checks of `verify`, and what they find.

mod cases;
pub mod package;
mod solutions;
pub mod statement;
pub mod tools;

use std::collections::BTreeMap;

pub use self::cases::{REPEATS, answers, bounds, completeness, hashes, repeatability};
pub use self::solutions::{narrow_escapes, reliance_on_allowances, surprises};
use crate::text::escape;

/// All that `verify` found out about one problem.
#[derive(Default)]
pub struct Audit {
    pub findings: Vec<Finding>,
    pub bounds: Bounds,
}

/// Each bound of the constraints, with the first case that reaches it.
pub type Bounds = BTreeMap<String, Option<String>>;

/// From the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    Ok,
    Note,
    Skip,
    Warn,
    Fail,
}

impl Grade {
    pub fn name(self) -> &'static str {
        ["ok", "note", "skip", "warn", "fail"][self as usize]
    }
}

impl Audit {
    /// Skipped checks and notes are no worse than passed ones.
    pub fn grade(&self) -> Grade {
        self.findings
            .iter()
            .map(Finding::grade)
            .filter(|&grade| grade >= Grade::Warn)
            .max()
            .unwrap_or(Grade::Ok)
    }
}

#[derive(Default)]
pub struct Finding {
    /// What holds if there are no faults.
    pub claim: String,
    /// What is said in its place if there are faults or warnings.
    pub denial: Option<String>,
    pub faults: Vec<String>,
    /// Why the claim was not checked.
    pub skipped: Option<&'static str>,
    /// What is doubtful, but does not fail the audit.
    pub warnings: Vec<String>,
    /// What is worth knowing.
    pub notes: Vec<String>,
}

impl Finding {
    pub fn new(claim: impl Into<String>, faults: impl IntoIterator<Item = String>) -> Self {
        Self { claim: claim.into(), faults: faults.into_iter().collect(), ..Self::default() }
    }

    pub fn warning(claim: impl Into<String>, warnings: impl IntoIterator<Item = String>) -> Self {
        Self { warnings: warnings.into_iter().collect(), ..Self::new(claim, []) }
    }

    pub fn grade(&self) -> Grade {
        match self {
            _ if !self.faults.is_empty() => Grade::Fail,
            _ if !self.warnings.is_empty() => Grade::Warn,
            _ if self.skipped.is_some() => Grade::Skip,
            _ if !self.notes.is_empty() => Grade::Note,
            _ => Grade::Ok,
        }
    }

    /// What it found, in one escaped line.
    pub fn headline(&self) -> String {
        let claim =
            self.denial.as_ref().filter(|_| self.grade() >= Grade::Warn).unwrap_or(&self.claim);
        escape::inert(claim) + &self.skipped.map(|why| format!(" ({why})")).unwrap_or_default()
    }

    /// Its faults, warnings and notes, as escaped lines.
    pub fn details(&self) -> Vec<String> {
        let all = self.faults.iter().chain(&self.warnings).chain(&self.notes);
        all.flat_map(|text| text.lines()).map(escape::inert).collect()
    }

    pub fn or_else(self, denial: impl Into<String>) -> Self {
        Self { denial: Some(denial.into()), ..self }
    }

    pub fn skipped(claim: &str, why: &'static str) -> Self {
        Self { skipped: Some(why), ..Self::new(claim, []) }
    }
}
