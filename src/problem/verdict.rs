//! The verdicts, and the folder names that declare them.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::run::Cutoff;
use crate::store::files;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
    pub const FOLDERS: [(&str, Self); 7] = [
        ("accepted", Self::Accepted),
        ("wrong_answer", Self::WrongAnswer),
        ("time_limit_exceeded", Self::TimeLimit),
        ("memory_limit_exceeded", Self::MemoryLimit),
        ("output_limit_exceeded", Self::OutputLimit),
        ("run_time_error", Self::RuntimeError),
        ("compile_error", Self::CompileError),
    ];

    /// The verdict that the nearest such folder above `path` declares.
    pub fn declared_for(path: &Path) -> Option<Self> {
        let letters = |name: &str| name.replace(['_', '-', ' '], "").to_lowercase();
        files::normalised(path).ancestors().skip(1).find_map(|folder| {
            let name = letters(folder.file_name()?.to_str()?);
            Self::FOLDERS.iter().find(|(known, _)| letters(known) == name).map(|pair| pair.1)
        })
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
