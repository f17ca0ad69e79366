//! The layouts that a problem can be exported in.

use anyhow::Result;

use super::contents::{Contents, Materials};
use super::icpc::{self, Version};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// The ICPC problem package format, version 2025-09
    Icpc,
    /// The legacy ICPC format, which DOMjudge imports
    IcpcLegacy,
    /// Only the data, flat: 1.in, 1.out, 2.in, ...
    Numbered,
}

impl Format {
    pub fn contents(self, materials: &Materials) -> Result<Contents> {
        let mut contents = Contents::default();
        match self {
            Self::Icpc => icpc::add_package(&mut contents, materials, Version::Current)?,
            Self::IcpcLegacy => icpc::add_package(&mut contents, materials, Version::Legacy)?,
            Self::Numbered => {
                for (number, case) in (1..).zip(materials.cases) {
                    contents.add_case(&number.to_string(), "out", case);
                }
                if materials.problem.checker().is_some() {
                    let note = "this format holds no checker; add it to the system yourself";
                    contents.notes.push(note.into());
                }
            }
        }
        Ok(contents)
    }
}
