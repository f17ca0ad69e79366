//! One language: how its sources are built and run, and what it is allowed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::run::{Allowance, Limits};
use crate::store::files;
use crate::text::units::MIB;

#[derive(Clone, Debug, Default)]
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
    /// Its programs are shell scripts, which start processes.
    pub(super) is_scripted: bool,
}

impl Language {
    pub(super) fn new(id: &str) -> Self {
        let build_limits =
            Limits { time: Duration::from_secs(60), memory: 2048 * MIB, output: 256 * MIB };
        Self { id: id.to_owned(), name: id.to_owned(), build_limits, ..Self::default() }
    }

    /// For a folder with the `build` and `run` scripts whose text is given. They are offered the
    /// toolchains that they mention.
    pub(super) fn of_scripts(text: &str) -> Self {
        const BUILD: &str = "chmod +x ./* && { [ ! -f build ] || ./build; } && chmod +x run";
        const TOOLS: [&str; 13] = [
            "python3", "pypy3", "cc", "c++", "gcc", "g++", "clang++", "rustc", "go", "javac",
            "java", "kotlinc", "node",
        ];
        let words: Vec<_> = text.split(|c: char| !c.is_alphanumeric() && c != '+').collect();
        let tools =
            TOOLS.into_iter().filter(|tool| words.contains(tool) && which::which(tool).is_ok());
        let needs: Vec<_> = tools.map(String::from).collect();
        Self {
            name: "shell scripts".into(),
            extensions: vec!["sh".into()],
            build: ["sh", "-c", BUILD].map(String::from).into(),
            run: vec!["{dir}/run".into()],
            is_scripted: true,
            needs: needs.clone(),
            ..Self::new(&format!("scripts {}", needs.join(" ")))
        }
    }

    /// The extension that its main files are built with.
    pub(super) fn extension(&self) -> String {
        let of_source = self.source.as_ref().map(|name| files::extension(Path::new(name)));
        of_source.unwrap_or_else(|| self.extensions[0].clone())
    }

    /// Its id, except that PyPy is Python.
    pub fn family(&self) -> &str {
        if self.id == "pypy" { "python" } else { &self.id }
    }

    pub fn is_installed(&self) -> bool {
        self.build.first().or(self.run.first()).is_some_and(|program| which::which(program).is_ok())
    }

    /// Whether its build calls the .NET SDK's compiler, which only hardcase knows where to find.
    pub fn uses_sdk(&self) -> bool {
        self.build.iter().any(|word| word == super::csharp::COMPILER)
    }

    pub fn has_probe(&self) -> bool {
        self.probe.is_some()
    }

    pub fn takes(&self, extension: &str) -> bool {
        self.extensions.iter().any(|one| one == extension)
    }
}
