//! What goes into a package, and the list of files that it becomes.

use anyhow::Result;
use serde_json::{Value, json};

use crate::build::Languages;
use crate::build::Source;
use crate::corpus::Case;
use crate::engine::Engine;
use crate::error::usage;
use crate::judge::Member;
use crate::judge::{Scoreboard, Solution};
use crate::problem::{Problem, Program};
use crate::store::Data;
use crate::store::files;
use crate::text::escape;
use crate::tools::Tool;

pub struct Materials<'a> {
    pub problem: &'a Problem,
    pub cases: &'a [Case],
    pub solutions: &'a [Solution],
    pub languages: &'a Languages,
    pub engine: &'a Engine,
    pub short_name: &'a str,
    pub board: Option<&'a Scoreboard<'a>>,
}

impl Materials<'_> {
    /// Fails if a subtask lacks some of its cases.
    pub(super) fn check_whole(&self) -> Result<()> {
        let mut members = self.board.iter().flat_map(|board| board.members.iter().flatten());
        if members.any(|member| matches!(member, Member::Absent)) {
            return Err(usage!(
                "a scored problem is exported with all its cases; leave out --only and --skip"
            ));
        }
        Ok(())
    }

    /// `source` as it builds here, unless it needs crates, which no contest system has.
    pub(super) fn portable(&self, source: Source) -> Result<Option<Source>> {
        let settle =
            || self.engine.builder.as_built(&mut self.engine.worker().runner, source.clone());
        (!source.needs_crates()).then(settle).transpose()
    }

    pub(super) fn reference(&self) -> Result<Option<Source>> {
        let Some(program) = self.problem.reference_program() else { return Ok(None) };
        self.portable(Tool::new(self.problem, program).source(self.languages)?)
    }

    /// A validator, checker or interactor, which the package must build by itself.
    pub(super) fn tool(&self, program: &Program) -> Result<Source> {
        let source = self.portable(Tool::new(self.problem, program).source(self.languages)?)?;
        source.filter(|source| !source.language.as_ref().is_some_and(|one| one.uses_sdk())).ok_or_else(|| {
            usage!(
                "a package cannot build {}, which is in C# or needs crates; write it in C++ or Python",
                escape::path(&program.path)
            )
        })
    }

    /// The statement as the setter has typeset it.
    pub(super) fn pdf(&self) -> Option<Data> {
        let folder = self.problem.folder.as_ref()?;
        let paths = ["statement.pdf", "problem.pdf", "statement/statement.pdf"]
            .map(|name| folder.join(name));
        paths
            .into_iter()
            .find(|path| path.is_file() && files::is_inside(path, folder))
            .map(Data::file)
    }
}

#[derive(Default)]
pub struct Contents {
    pub(super) files: Vec<PackageFile>,
    pub case_count: usize,
    /// What the user should know is missing or changed.
    pub notes: Vec<String>,
    /// What may be judged otherwise in a contest system.
    pub warnings: Vec<String>,
}

pub(super) struct PackageFile {
    pub path: String,
    pub data: Data,
    pub is_executable: bool,
    /// An earlier file with the same data, to which it is a link where links can be made.
    pub twin: Option<String>,
}

impl Contents {
    pub(super) fn add(&mut self, path: impl Into<String>, data: Data) -> &mut PackageFile {
        self.files.push(PackageFile { path: path.into(), data, is_executable: false, twin: None });
        self.files.last_mut().expect("one was just added")
    }

    pub(super) fn add_text(&mut self, path: impl Into<String>, text: impl Into<Vec<u8>>) {
        self.add(path, Data::Bytes(text.into()));
    }

    pub(super) fn add_script(&mut self, path: String, text: impl Into<Vec<u8>>) {
        self.add(path, Data::Bytes(text.into())).is_executable = true;
    }

    /// Writes the keys of `maps` that have a value, if any has.
    pub(super) fn add_yaml<const N: usize>(&mut self, path: impl Into<String>, maps: [Value; N]) {
        fn has_value(value: &mut Value) -> bool {
            value
                .as_object_mut()
                .into_iter()
                .for_each(|map| map.retain(|_, inner| has_value(inner)));
            !value.is_null() && *value != json!({})
        }
        let pairs = maps.into_iter().filter_map(|map| map.as_object().cloned()).flatten();
        let mut all = Value::Object(pairs.collect());
        if has_value(&mut all) {
            self.add_text(path, serde_saphyr::to_string(&all).expect("any JSON is YAML"));
        }
    }

    /// `first` is where the case is in the package already, if it is.
    pub(super) fn add_case(
        &mut self,
        stem: &str,
        answer_extension: &str,
        case: &Case,
        first: Option<&String>,
    ) {
        self.case_count += usize::from(first.is_none());
        for (extension, path) in [("in", &case.input), (answer_extension, &case.answer)] {
            self.add(format!("{stem}.{extension}"), Data::file(path)).twin =
                first.map(|first| format!("{first}.{extension}"));
        }
    }
}

/// A whole number is written as one.
pub(super) fn number(value: f64) -> Value {
    if value.fract() == 0.0 { json!(value as i64) } else { json!(value) }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Version {
    Legacy,
    Current,
}

impl Version {
    pub fn settings_file(self) -> &'static str {
        if self == Self::Legacy { "testdata.yaml" } else { "test_group.yaml" }
    }
}

/// A name that every package tool accepts.
pub(super) fn portable(name: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let parts: Vec<&str> = name.split(|c| !is_plain(c)).filter(|part| !part.is_empty()).collect();
    if parts.is_empty() { "unnamed".to_owned() } else { parts.join("-") }
}
