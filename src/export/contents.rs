//! What goes into a package, and the list of files that it becomes.

use crate::build::Languages;
use crate::corpus::Case;
use crate::judge::{Scoreboard, Solution};
use crate::problem::Problem;
use crate::store::Data;

pub struct Materials<'a> {
    pub problem: &'a Problem,
    pub cases: &'a [Case],
    pub solutions: &'a [Solution],
    pub languages: &'a Languages,
    pub board: Option<&'a Scoreboard<'a>>,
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
    pub(super) fn add(&mut self, path: impl Into<String>, data: Data) {
        self.files.push(PackageFile { path: path.into(), data, is_executable: false, twin: None });
    }

    pub(super) fn add_text(&mut self, path: impl Into<String>, text: impl Into<Vec<u8>>) {
        self.add(path, Data::Bytes(text.into()));
    }

    pub(super) fn add_script(&mut self, path: String, text: impl Into<Vec<u8>>) {
        self.files.push(PackageFile {
            path,
            data: Data::Bytes(text.into()),
            is_executable: true,
            twin: None,
        });
    }

    pub(super) fn add_case(&mut self, stem: &str, answer_extension: &str, case: &Case) {
        self.case_count += 1;
        self.add(format!("{stem}.in"), Data::file(&case.input));
        self.add(format!("{stem}.{answer_extension}"), Data::file(&case.answer));
    }

    /// Adds a case that is in the package already, as `first`.
    pub(super) fn add_twin(&mut self, stem: &str, first: &str, case: &Case) {
        for (extension, path) in [("in", &case.input), ("ans", &case.answer)] {
            let (path, data, twin) = (
                format!("{stem}.{extension}"),
                Data::file(path),
                Some(format!("{first}.{extension}")),
            );
            self.files.push(PackageFile { path, data, is_executable: false, twin });
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Version {
    Legacy,
    Current,
}

/// A JSON string is a YAML string too.
pub(super) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// A name that every package tool accepts.
pub(super) fn portable(name: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let parts: Vec<&str> = name.split(|c| !is_plain(c)).filter(|part| !part.is_empty()).collect();
    if parts.is_empty() { "unnamed".to_owned() } else { parts.join("-") }
}
