//! The verdicts that a known submission is expected to get, over all the cases.

use std::fmt;
use std::path::Path;

use super::verdict::Verdict::{self, *};
use crate::store::files;

const FAILURES: &[Verdict] = &[WrongAnswer, TimeLimit, MemoryLimit, OutputLimit, RuntimeError];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Expectation {
    /// The name of the folder that declares it.
    pub folder: &'static str,
    /// Some case must get one of these.
    pub required: &'static [Verdict],
    /// Any case may also get one of these, or AC.
    tolerated: &'static [Verdict],
}

impl Expectation {
    /// Where the two ICPC formats differ, the more lenient one applies. They count running out of
    /// memory as a crash.
    pub const ALL: [Self; 10] = [
        Self::new("accepted", &[Accepted], &[]),
        Self::new("wrong_answer", &[WrongAnswer], &[]),
        Self::new("time_limit_exceeded", &[TimeLimit], &[WrongAnswer]),
        Self::new("memory_limit_exceeded", &[MemoryLimit], FAILURES),
        Self::new("output_limit_exceeded", &[OutputLimit], FAILURES),
        Self::new("run_time_error", &[RuntimeError, MemoryLimit], FAILURES),
        Self::new("compile_error", &[CompileError], &[]),
        Self::new("rejected", FAILURES, &[]),
        Self::new("brute_force", &[TimeLimit, RuntimeError, MemoryLimit], &[]),
        Self::new("partially_accepted", FAILURES, &[]),
    ];

    const fn new(
        folder: &'static str,
        required: &'static [Verdict],
        tolerated: &'static [Verdict],
    ) -> Self {
        Self { folder, required, tolerated }
    }

    /// What the nearest such folder above `path` declares.
    pub fn declared_for(path: &Path) -> Option<Self> {
        let letters = |name: &str| name.replace(['_', '-', ' '], "").to_lowercase();
        files::normalised(path).ancestors().skip(1).find_map(|folder| {
            let name = letters(folder.file_name()?.to_str()?);
            Self::ALL.into_iter().find(|known| letters(known.folder) == name)
        })
    }

    /// The one verdict that its folder is named for, if there is one.
    pub fn verdict(&self) -> Option<Verdict> {
        (self.required.len() <= 2).then_some(self.required[0])
    }

    pub fn permits(&self, verdict: Verdict) -> bool {
        verdict == Accepted || self.required.contains(&verdict) || self.tolerated.contains(&verdict)
    }

    pub fn permitted(&self) -> Vec<Verdict> {
        [&[Accepted], FAILURES, &[CompileError]]
            .concat()
            .into_iter()
            .filter(|&one| self.permits(one))
            .collect()
    }

    pub fn is_met_by(&self, mut verdicts: impl Iterator<Item = Verdict> + Clone) -> bool {
        verdicts.clone().all(|verdict| self.permits(verdict))
            && verdicts.any(|verdict| self.required.contains(&verdict))
    }

    /// Whether `verdict` on one case meets it, whatever the other cases get.
    pub fn is_settled_by(&self, verdict: Verdict) -> bool {
        self.required.contains(&verdict) && FAILURES.iter().all(|&other| self.permits(other))
    }
}

/// Completes "expected ...".
impl fmt::Display for Expectation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.verdict(), self.required) {
            (Some(verdict), _) => verdict.fmt(out),
            (None, FAILURES) => out.write_str("a failure"),
            (None, _) => out.write_str("TLE or RE"),
        }
    }
}
