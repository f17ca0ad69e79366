//! The layouts that a problem can be exported in.

use anyhow::Result;

use super::contents::{Contents, Materials, Version};
use super::icpc;
use crate::error::usage;
use crate::problem::Convention;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// The ICPC problem package format, version 2025-09
    Icpc,
    /// The legacy ICPC format, which DOMjudge imports
    IcpcLegacy,
    /// A task for CMS, in its italy_yaml layout
    Cms,
    /// Only the data, flat: 1.in, 1.out, 2.in, ...
    Numbered,
}

impl Format {
    pub fn contents(self, materials: &Materials) -> Result<Contents> {
        let mut contents = Contents::default();
        if let Some(case) = materials
            .cases
            .iter()
            .find(|case| !case.rules.arguments.is_empty() || !case.rules.files.is_empty())
        {
            return Err(usage!(
                "{} gives solutions arguments or files, which `export` cannot carry over",
                case.name
            ));
        }
        match self {
            Self::Cms => super::cms::add_task(&mut contents, materials)?,
            Self::Icpc | Self::IcpcLegacy
                if materials
                    .problem
                    .grader
                    .programs()
                    .iter()
                    .any(|one| one.convention == Convention::Cms) =>
            {
                return Err(usage!(
                    "this format cannot hold a checker in CMS's convention; --format cms can"
                ));
            }
            Self::Icpc => icpc::add_package(&mut contents, materials, Version::Current)?,
            Self::IcpcLegacy => icpc::add_package(&mut contents, materials, Version::Legacy)?,
            Self::Numbered if !materials.problem.judges_outputs() || materials.board.is_some() => {
                return Err(usage!(
                    "this format cannot hold an interactor, several passes or scores; --format icpc can"
                ));
            }
            Self::Numbered => {
                for (number, case) in (1..).zip(materials.cases) {
                    contents.add_case(&number.to_string(), "out", case, None);
                }
                let has_checker = !materials.problem.grader.programs().is_empty();
                let missing = has_checker
                    .then(|| "checker".into())
                    .or(materials.problem.looseness().map(|how| format!("comparison with {how}")));
                contents.notes.extend(missing.map(|what| {
                    format!("this format holds no {what}; add it to the system yourself")
                }));
            }
        }
        Ok(contents)
    }
}
