//! Packages a problem for a contest system.

mod icpc;
mod programs;
mod sink;

use std::path::PathBuf;

use anyhow::Result;
pub use sink::{is_zip, write};

use crate::corpus::Case;
use crate::judge::Solution;
use crate::problem::Problem;
use crate::run::Languages;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// The ICPC problem package format, version 2025-09
    Icpc,
    /// The legacy ICPC format, which DOMjudge imports
    IcpcLegacy,
    /// Only the data, flat: 1.in, 1.out, 2.in, ...
    Numbered,
}

pub struct Materials<'a> {
    pub problem: &'a dyn Problem,
    pub cases: &'a [Case],
    pub solutions: &'a [Solution<'a>],
    pub languages: &'a Languages,
}

#[derive(Default)]
pub struct Contents {
    entries: Vec<Entry>,
    pub case_count: usize,
    /// What the user should know is missing or changed.
    pub notes: Vec<String>,
}

struct Entry {
    path: String,
    content: Content,
}

enum Content {
    Text(Vec<u8>),
    Script(String),
    CopyOf(PathBuf),
}

impl Contents {
    pub fn of(format: Format, materials: &Materials) -> Result<Self> {
        let mut contents = Self::default();
        match format {
            Format::Icpc => icpc::add_package(&mut contents, materials, icpc::Version::Current)?,
            Format::IcpcLegacy => {
                icpc::add_package(&mut contents, materials, icpc::Version::Legacy)?
            }
            Format::Numbered => {
                for (number, case) in (1..).zip(materials.cases) {
                    contents.add_case(&number.to_string(), "out", case);
                }
                if materials.problem.package()?.checker.is_some() {
                    contents
                        .notes
                        .push("this format holds no checker; add it to the system yourself".into());
                }
            }
        }
        Ok(contents)
    }

    fn add(&mut self, path: impl Into<String>, content: Content) {
        self.entries.push(Entry { path: path.into(), content });
    }

    fn add_text(&mut self, path: impl Into<String>, text: impl Into<Vec<u8>>) {
        self.add(path, Content::Text(text.into()));
    }

    fn add_case(&mut self, stem: &str, answer_extension: &str, case: &Case) {
        self.case_count += 1;
        self.add(format!("{stem}.in"), Content::CopyOf(case.input.clone()));
        self.add(format!("{stem}.{answer_extension}"), Content::CopyOf(case.answer.clone()));
    }
}

/// A name that every package tool accepts.
fn portable(name: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let parts: Vec<&str> = name.split(|c| !is_plain(c)).filter(|part| !part.is_empty()).collect();
    if parts.is_empty() { "unnamed".to_owned() } else { parts.join("-") }
}
