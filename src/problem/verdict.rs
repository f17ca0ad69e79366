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
