//! Planned cases, and the families that generate them.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::tool::Program;

#[derive(Clone)]
pub struct CasePlan {
    /// `group/name`.
    pub name: String,
    pub purpose: String,
    pub source: CaseSource,
}

#[derive(Clone)]
pub enum CaseSource {
    /// Files of the setter's. A given answer is checked against the reference.
    Stored {
        input: PathBuf,
        answer: Option<PathBuf>,
    },
    Generated {
        family: Arc<Family>,
        index: usize,
    },
}

pub struct Family {
    /// `group/family`.
    pub name: String,
    pub purpose: String,
    /// How many of its inputs are in the corpus. `stress` draws those after them.
    pub count: usize,
    pub generator: Generator,
}

impl Family {
    pub fn program(&self) -> Option<&Program> {
        match &self.generator {
            Generator::Program { program, .. } => Some(program),
            Generator::Native { .. } => None,
        }
    }
}

/// Makes an input from the corpus's seed and an index in the family.
type Generate = dyn Fn(u64, usize) -> Result<Vec<u8>> + Send + Sync;

pub enum Generator {
    /// The arguments may hold `{seed}` and `{index}`.
    Program { program: Program, arguments: Vec<String> },
    /// `version` changes whenever the inputs do, since it keys them in the cache.
    Native { version: String, generate: Box<Generate> },
}
