//! Rust in a Cargo project.
//!
//! Cargo builds only the crates that a solution names, offline, confined and from a copy. That is
//! one cached build, which no solution can write to; the solution is then one run of rustc.

mod manifest;
mod project;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Result, bail};
use itertools::Itertools;
pub use project::{Project, is_library_file};

use super::builder::{Builder, Built};
use super::diagnostics;
use super::language::Language;
use super::source::Source;
use crate::parallel::lock;
use crate::run::Runner;
use crate::store::cache::{Reuse, variable};
use crate::store::files;
use crate::text::escape;
use crate::text::units::MIB;

pub const EDITION_FLAG: &str = "--edition=";
const BUILD_LIMITS: (Duration, u64) = (Duration::from_secs(900), 4096 * MIB);
/// The parts of Cargo's home that hold what it has fetched. Its credentials lie beside them.
const FETCHED: [&str; 3] = ["registry/index", "registry/cache", "git/db"];

impl Builder {
    pub(super) fn build_in_project(
        &self,
        runner: &mut Runner,
        source: &Source,
        project: &Project,
    ) -> Result<Built> {
        let named = project.crates_for(source, false)?;
        let built = self.build_with_crates(runner, source, project, &named)?;
        if !matches!(&built, Built::Rejected(message) if diagnostics::lacks_crate(message)) {
            return Ok(built);
        }
        // A crate's name in code may be unlike its package's.
        match project.crates_for(source, true)? {
            all if all == named => Ok(built),
            all => self.build_with_crates(runner, source, project, &all),
        }
    }

    /// `crates` are the files of a project that depends on what `source` needs.
    fn build_with_crates(
        &self,
        runner: &mut Runner,
        source: &Source,
        project: &Project,
        crates: &BTreeMap<String, Vec<u8>>,
    ) -> Result<Built> {
        static BUILDING: Mutex<()> = Mutex::new(());
        let mut source = source.clone();
        source
            .crate_flags
            .extend(project.edition.iter().map(|year| format!("{EDITION_FLAG}{year}")));
        if crates.is_empty() {
            return self.build_in_any_standard(runner, &source);
        }
        let manifest = escape::path(&project.manifest);
        let mut dependencies = dependencies(crates.clone());
        dependencies.label = format!("the crates of {manifest}");
        let built = {
            // Solutions that need the same crates wait for one build of them.
            let _alone = lock(&BUILDING);
            self.find_or_compile(runner, &dependencies, Reuse::Allowed)?
        };
        let folder = match built {
            Built::Ready(program) => program.folder.unwrap_or_default(),
            // Only an error in the author's own library is the solution's.
            Built::Rejected(message) if diagnostics::lies_in(&message, project::LOCAL) => {
                return Ok(Built::Rejected(message));
            }
            Built::Rejected(message) => bail!(
                "Cargo cannot build the crates of {manifest} offline; if they are not fetched, run `cargo fetch` there\n| {}",
                message.iter().filter(|line| !line.is_empty()).join("\n| ")
            ),
        };
        let (arguments, libraries) =
            (files::read_text(&folder.join("arguments"))?, folder.join("libraries"));
        let given = arguments.lines().tuple_windows().filter(|(flag, _)| *flag == "--extern");
        for (name, path) in given.filter_map(|(_, value)| value.split_once('=')) {
            let library = libraries.join(files::name(Path::new(path)));
            source.crate_flags.push(format!("--extern={name}={}", library.display()));
        }
        source.crate_flags.push(format!("-Ldependency={}", libraries.display()));
        source.readable.push(libraries);
        self.build_in_any_standard(runner, &source)
    }
}

/// The build that leaves the compiled crates in `libraries`, and rustc's `arguments` for their user.
fn dependencies(mut contents: BTreeMap<String, Vec<u8>>) -> Source {
    let home = variable("CARGO_HOME")
        .or_else(|| Some(variable("HOME")?.join(".cargo")))
        .unwrap_or_default();
    let home = files::normalised(&home);
    let script = "dependencies.sh";
    contents.insert(script.into(), include_bytes!("dependencies.sh").into());
    contents.insert("home".into(), home.as_os_str().as_encoded_bytes().into());
    contents.insert("mirrors.toml".into(), manifest::mirrors(&home).into());
    let language = Language {
        name: "Cargo".into(),
        build: ["sh", script].into_iter().chain(FETCHED).map(String::from).collect(),
        needs: ["cargo", "rustc", "cc"].map(String::from).into(),
        install: Some("Rust (rustup)".into()),
        ..Language::new("cargo crates")
    };
    let mut source = Source::of_files(Some(Arc::new(language)), script.into(), contents);
    source.readable = FETCHED.iter().map(|part| home.join(part)).collect();
    // Its Git library gives up if this exists and cannot be read.
    source.readable.push("/etc/gitconfig".into());
    source.build_limits = BUILD_LIMITS;
    source
}
