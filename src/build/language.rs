//! One language: how its sources are built and run, and what it is allowed.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::run::{Allowance, Limits};

#[derive(Clone, Debug)]
pub struct Language {
    pub id: String,
    pub name: String,
    /// The first is the language's own; it takes the others only if no language owns them.
    pub extensions: Vec<String>,
    /// Programs that name this language in a `#!` line, without their version.
    pub(super) interpreters: Vec<String>,
    pub(super) source: Option<String>,
    pub build: Vec<String>,
    /// The user's config file has replaced the built-in `build`.
    pub(super) has_custom_build: bool,
    pub run: Vec<String>,
    pub(super) needs: Vec<String>,
    pub(super) environment: BTreeMap<String, String>,
    pub(super) readable: Vec<PathBuf>,
    pub allowance: Allowance,
    pub(super) build_limits: Limits,
    /// What the runtime prints when it is refused memory.
    pub(super) out_of_memory: Vec<String>,
    pub(super) install: Option<String>,
    /// A program that prints "ready", to tell a broken toolchain from a broken solution.
    pub(super) probe: Option<String>,
}

impl Language {
    pub fn has_probe(&self) -> bool {
        self.probe.is_some()
    }

    pub fn takes(&self, extension: &str) -> bool {
        self.extensions.iter().any(|one| one == extension)
    }
}
