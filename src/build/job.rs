//! One source in its folder: the compiler's run, and the commands and environment for it.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::compiler::{self, Compiler};
use super::executable::{home_variables, with_memory};
use super::source::Source;
use super::toolchain::Toolchain;
use super::{csharp, diagnostics, precompiled};
use crate::run::{
    Blame, Confinement, Cutoffs, Exit, Forking, InheritedLimit, Request, Runner, Seat,
};
use crate::store::cache::Cache;
use crate::store::files;
use crate::store::hash::Key;

/// A source in the folder where it is built and later run.
pub struct Job<'a> {
    pub source: &'a Source,
    pub toolchain: &'a Toolchain,
    pub folder: &'a Path,
}

impl Job<'_> {
    /// Runs the compiler. Returns its message if it refuses the source.
    pub fn compile(
        &self,
        runner: &mut Runner,
        cache: &Cache,
        time_scale: f64,
        mut confinement: Option<Confinement>,
        header: Option<&Path>,
    ) -> Result<Option<Vec<String>>> {
        for (name, bytes) in &self.source.files {
            files::write(&self.folder.join(name), bytes)?;
        }
        let Some(language) = self.source.compiled_language() else {
            files::make_executable(&self.folder.join(&self.source.file_name))?;
            return Ok(None);
        };
        let mut writable = vec![runner.empty_scratch(Seat::Main)?];
        let mut templates = language.build.iter().chain(language.environment.values());
        if templates.any(|word| word.contains("{cache}")) {
            let name = Key::default().with_all(self.toolchain.identity()).name();
            writable.push(cache.find_or_make(&format!("toolchain-{name}"), |_| Ok(()))?.folder);
        }
        let shared = writable.get(1).map(|path| path.to_string_lossy()).unwrap_or_default();

        let mut command = self.command(&self.source.build_command(), &shared)?;
        command.extend(Compiler::of(language).listing_flags().into_iter().map(Into::into));
        command.extend(self.source.compiler_flags().map(Into::into));
        if self.source.takes_flags() {
            let wants_all = |text: &Vec<u8>| memchr::memmem::find(text, b"stdc++.h").is_some();
            let fallback = self.folder.join(compiler::FALLBACK_FOLDER);
            if self.source.files.values().any(wants_all) {
                files::write(&fallback.join("bits/stdc++.h"), compiler::all_headers().as_bytes())?;
            }
            if fallback.is_dir() {
                command.extend(["-idirafter", compiler::FALLBACK_FOLDER].map(Into::into));
            }
        }
        if language.uses_sdk() {
            csharp::write_project(self.toolchain.resolve(csharp::COMPILER).as_ref(), self.folder)?;
        }
        confinement
            .iter_mut()
            .for_each(|allowed| allowed.readable.extend_from_slice(&self.source.readable));
        if let Some(header) = header {
            command.extend(precompiled::offer(header, self.folder)?.map(Into::into));
            confinement.iter_mut().for_each(|allowed| allowed.readable.push(header.into()));
        }
        let mut limits = language.build_limits;
        limits.time = limits.time.max(self.source.build_limits.0).mul_f64(time_scale);
        limits.memory = limits.memory.max(self.source.build_limits.1);
        let fill = |(name, value): (String, OsString)| {
            (
                name,
                value
                    .to_str()
                    .map_or(value.clone(), |text| with_memory(text, limits.memory).into()),
            )
        };
        let environment = self.environment(&shared).into_iter().map(fill);
        let request = Request {
            command,
            inherit_environment: false,
            environment: environment.chain(home_variables(&writable[0])).collect(),
            scratch: Some(self.folder.to_owned()),
            stdin: None,
            stdout: None,
            is_server: false,
            cutoffs: Cutoffs::new(limits, Duration::ZERO),
            confinement: confinement.map(|rest| Confinement {
                writable,
                forking: Forking::Works,
                ..rest
            }),
        };
        let mut measured = runner.run(&format!("built {}", self.source.label), &request)?;
        measured.hide_folder(self.folder);
        if header.is_some() {
            files::remove_tree(&self.folder.join(precompiled::FOLDER))
                .with_context(files::cannot_write(self.folder))?;
        }
        let reason = match (measured.exceeded(limits), measured.exit) {
            (Some(cutoff), _) => format!("the compiler {}", cutoff.describe(limits)),
            (None, Exit::Code(0)) if self.source.main_class.is_some() => return Ok(None),
            (None, Exit::Code(0)) => "no class has `public static void main(String[])`".to_owned(),
            (None, exit) => format!("the compiler {exit}"),
        };
        runner.check_disk_space()?;
        let is_full = files::is_disk_full(self.folder);
        ensure!(!is_full, "no space left for the cache; free some, or set HARDCASE_CACHE_DIR");
        if let Some((Blame::Likely, limit)) = InheritedLimit::behind(&measured, limits) {
            bail!("the compiler was stopped by {limit}; raise it and run again");
        }
        Ok(Some(diagnostics::message(&measured.stderr, reason)))
    }

    pub fn command(&self, template: &[String], shared: &str) -> Result<Vec<OsString>> {
        let folder = self.folder.to_str().context("the cache's path must be valid UTF-8")?;
        let expand = |word: &String| self.source.expand(word, folder).replace("{cache}", shared);
        let resolve = |(at, word): (usize, &String)| match at == 0 || word == csharp::COMPILER {
            true => self.toolchain.resolve(word),
            false => word.clone(),
        };
        Ok(template.iter().enumerate().map(|word| expand(&resolve(word)).into()).collect())
    }

    /// `shared` is what `{cache}` stands for.
    pub fn environment(&self, shared: &str) -> Vec<(String, OsString)> {
        let folders = self.toolchain.folders().chain(["/usr/bin", "/bin"].map(PathBuf::from));
        let mut variables = vec![
            ("PATH".to_owned(), env::join_paths(folders).unwrap_or_default()),
            // The JVM takes its encoding for class file names from the locale.
            ("LC_ALL".to_owned(), "C.UTF-8".into()),
            // Contestants compare this with their own name, and /etc/passwd is closed.
            ("USER".to_owned(), "judge".into()),
        ];
        // Conda's launcher scripts find their programs by this.
        let prefixes = self.toolchain.folders().map(|folder| files::parent(&folder).to_owned());
        let conda = prefixes.filter(|prefix| prefix.join("conda-meta").is_dir()).last();
        variables.extend(conda.map(|prefix| ("CONDA_PREFIX".to_owned(), prefix.into())));
        for (name, value) in self.source.language.iter().flat_map(|one| &one.environment) {
            variables.push((name.clone(), value.replace("{cache}", shared).into()));
        }
        variables
    }
}
