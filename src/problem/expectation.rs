//! The verdicts that a known submission is expected to get, over all the cases.

use std::fmt;
use std::path::Path;

use super::verdict::Verdict::{self, *};
use super::verdict::Verdicts;

const FAILURES: Verdicts = Verdicts::FAILURES;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Expectation {
    /// The name of the folder that declares it, or nothing if no folder would.
    pub folder: &'static str,
    /// Some case must get one of these.
    pub required: Verdicts,
    /// Every case must get one of these.
    pub permitted: Verdicts,
}

impl Expectation {
    pub const ACCEPTED: Self = Self::new("accepted", Verdicts::of(&[Accepted]), Verdicts::NONE);
    pub const PARTIAL: Self = Self::new("partially_accepted", FAILURES, Verdicts::NONE);
    pub const ANYTHING: Self = Self::new("", Verdicts::ANY, Verdicts::ANY);

    /// Where the two ICPC formats differ, the more lenient one applies. They count running out of
    /// memory as a crash.
    pub const ALL: [Self; 10] = [
        Self::ACCEPTED,
        Self::new("wrong_answer", Verdicts::of(&[WrongAnswer]), Verdicts::NONE),
        Self::new("time_limit_exceeded", Verdicts::of(&[TimeLimit]), Verdicts::of(&[WrongAnswer])),
        Self::new("memory_limit_exceeded", Verdicts::of(&[MemoryLimit]), FAILURES),
        Self::new("output_limit_exceeded", Verdicts::of(&[OutputLimit]), FAILURES),
        Self::new("run_time_error", Verdicts::CRASHES, FAILURES),
        Self::new("compile_error", Verdicts::of(&[CompileError]), Verdicts::NONE),
        Self::new("rejected", FAILURES, Verdicts::NONE),
        Self::new("brute_force", Verdicts::CRASHES.or(Verdicts::of(&[TimeLimit])), Verdicts::NONE),
        Self::PARTIAL,
    ];

    /// Beside those that it requires, it permits AC and the `tolerated` verdicts.
    pub const fn new(folder: &'static str, required: Verdicts, tolerated: Verdicts) -> Self {
        Self { folder, required, permitted: required.or(tolerated).or(Verdicts::of(&[Accepted])) }
    }

    /// It passes, unless it gets one of `tolerated`.
    pub const fn at_worst(tolerated: Verdicts) -> Self {
        Self::new("", tolerated.or(Verdicts::of(&[Accepted])), Verdicts::NONE)
    }

    /// What a folder of this name declares.
    pub fn named(folder: &str) -> Option<Self> {
        let letters = |name: &str| name.replace(['_', '-', ' '], "").to_lowercase();
        Self::ALL.into_iter().find(|known| letters(known.folder) == letters(folder))
    }

    /// What the nearest such folder above `path` declares.
    pub fn declared_for(path: &Path) -> Option<Self> {
        path.ancestors().skip(1).find_map(|folder| Self::named(folder.file_name()?.to_str()?))
    }

    /// The one verdict that it asks for, if there is one.
    pub fn verdict(&self) -> Option<Verdict> {
        match self.required.and(self.permitted).to_vec()[..] {
            [only] => Some(only),
            [MemoryLimit, RuntimeError] => Some(RuntimeError),
            _ => None,
        }
    }

    pub fn is_accepted(&self) -> bool {
        self.verdict() == Some(Accepted)
    }

    /// Whether passing every case would not meet it.
    pub fn is_wrong(&self) -> bool {
        !self.required.contains(Accepted)
    }

    pub fn is_met_by(&self, mut verdicts: impl Iterator<Item = Verdict> + Clone) -> bool {
        verdicts.clone().all(|verdict| self.permitted.contains(verdict))
            && verdicts.any(|verdict| self.required.contains(verdict))
    }

    /// Whether `verdict` on one case meets it, whatever the other cases get.
    pub fn is_settled_by(&self, verdict: Verdict) -> bool {
        self.required.contains(verdict) && self.permitted.and(FAILURES) == FAILURES
    }
}

/// Completes "expected ...".
impl fmt::Display for Expectation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.verdict(), self.required.and(self.permitted)) {
            (Some(verdict), _) => verdict.fmt(out),
            (None, FAILURES) => out.write_str("a failure"),
            (None, some) => some.fmt(out),
        }
    }
}
