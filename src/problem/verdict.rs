//! The verdicts.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::run::Cutoff;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Verdict {
    #[serde(rename = "AC")]
    Accepted,
    #[serde(rename = "WA")]
    WrongAnswer,
    #[serde(rename = "TLE")]
    TimeLimit,
    #[serde(rename = "MLE")]
    MemoryLimit,
    #[serde(rename = "OLE")]
    OutputLimit,
    #[serde(rename = "RE")]
    RuntimeError,
    #[serde(rename = "CE")]
    CompileError,
}

impl Verdict {
    /// Whether it is a failure that a warm run can give. Only an ordinary run goes past a limit.
    pub fn may_come_warm(self) -> bool {
        matches!(self, Self::WrongAnswer | Self::RuntimeError)
    }

    /// Counts verdicts, as in "3 WA, 1 TLE".
    pub fn tally(verdicts: impl Iterator<Item = Verdict>) -> String {
        let mut counts = BTreeMap::new();
        verdicts.for_each(|verdict| *counts.entry(verdict).or_insert(0) += 1);
        counts
            .iter()
            .map(|(verdict, number)| format!("{number} {verdict}"))
            .collect::<Vec<_>>()
            .join(", ")
    }

    pub fn for_cutoff(cutoff: Cutoff) -> Self {
        match cutoff {
            Cutoff::Cpu | Cutoff::Wall => Self::TimeLimit,
            Cutoff::Memory => Self::MemoryLimit,
            Cutoff::Output | Cutoff::Scratch => Self::OutputLimit,
            Cutoff::Tasks => Self::RuntimeError,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::RuntimeError => "RE",
            Self::CompileError => "CE",
        })
    }
}

/// A set of verdicts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdicts(u8);

impl Verdicts {
    pub const NONE: Self = Self(0);
    pub const CRASHES: Self = Self::of(&[Verdict::RuntimeError, Verdict::MemoryLimit]);
    pub const FAILURES: Self = Self::CRASHES.or(Self::of(&[
        Verdict::WrongAnswer,
        Verdict::TimeLimit,
        Verdict::OutputLimit,
    ]));
    /// Any that a case can get.
    pub const ANY: Self = Self::FAILURES.or(Self::of(&[Verdict::Accepted]));

    pub const fn of(verdicts: &[Verdict]) -> Self {
        match verdicts {
            [] => Self::NONE,
            [first, rest @ ..] => Self(1 << *first as u8).or(Self::of(rest)),
        }
    }

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn contains(self, verdict: Verdict) -> bool {
        self.and(Self::of(&[verdict])) != Self::NONE
    }

    pub fn to_vec(self) -> Vec<Verdict> {
        use Verdict::*;
        let all = [
            Accepted,
            WrongAnswer,
            TimeLimit,
            MemoryLimit,
            OutputLimit,
            RuntimeError,
            CompileError,
        ];
        all.into_iter().filter(|&verdict| self.contains(verdict)).collect()
    }
}

/// As in "TLE or RE", where a crash covers running out of memory.
impl fmt::Display for Verdicts {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut named = self.to_vec();
        named.retain(|&one| one != Verdict::MemoryLimit || !self.contains(Verdict::RuntimeError));
        out.write_str(&Vec::from_iter(named.iter().map(Verdict::to_string)).join(" or "))
    }
}
