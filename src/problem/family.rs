//! The families that generate cases.

use anyhow::Result;

use super::derived::Derived;
use super::tool::Program;
use crate::spec::Tier;

pub struct Family {
    /// `group/family`.
    pub name: String,
    pub purpose: String,
    /// How many of its inputs are in the corpus. `stress` draws those after them.
    pub count: usize,
    pub generator: Generator,
}

impl Family {
    /// Whether it is known to make inputs of about the greatest size.
    pub fn is_large(&self) -> bool {
        self.derived().is_some_and(|derived| derived.shape.tier == Tier::Max)
    }

    pub fn derived(&self) -> Option<&Derived> {
        match &self.generator {
            Generator::Derived(derived) => Some(derived),
            _ => None,
        }
    }

    pub fn program(&self) -> Option<&Program> {
        match &self.generator {
            Generator::Program { program, .. } => Some(program),
            Generator::Native { .. } | Generator::Derived(_) => None,
        }
    }
}

/// Makes an input from the corpus's seed and an index in the family.
type Generate = dyn Fn(u64, usize) -> Result<Vec<u8>> + Send + Sync;

pub enum Generator {
    /// The arguments may hold `{seed}` and `{index}`.
    Program {
        program: Program,
        arguments: Vec<String>,
    },
    /// `version` changes whenever the inputs do, since it keys them in the cache.
    Native {
        version: String,
        generate: Box<Generate>,
    },
    Derived(Box<Derived>),
}
