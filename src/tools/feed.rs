//! Hands a case to a solution, by whichever means its problem has.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::build::Call;
use crate::problem::{CaseRules, NamedFiles};

pub struct Feed<'a> {
    input: &'a Path,
    named: &'a NamedFiles,
    arguments: Vec<OsString>,
    placed: Vec<(PathBuf, PathBuf)>,
    /// Whether the standard streams serve beside the named files.
    has_streams: bool,
}

impl<'a> Feed<'a> {
    pub fn new(named: &'a NamedFiles, rules: &CaseRules, input: &'a Path) -> Self {
        let own = named.input.iter().map(|name| (name.into(), input.to_owned()));
        let placed = rules.files.iter().cloned().chain(own).collect();
        let arguments = rules.arguments.iter().map(Into::into).collect();
        Self { input, named, arguments, placed, has_streams: false }
    }

    /// For a program that is not being judged, and so may use either.
    pub fn lenient(self) -> Self {
        Self { has_streams: true, ..self }
    }

    pub fn call(&'a self, base: Call<'a>) -> Call<'a> {
        Call {
            stdin: Some(self.input).filter(|_| self.has_streams || self.named.input.is_none()),
            arguments: &self.arguments,
            placed: &self.placed,
            output_files: self.named.output.as_slice(),
            may_print: self.has_streams,
            ..base
        }
    }
}
