//! Builds sources into programs, confined and under limits, through the cache.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, anyhow, bail};

use super::executable::{Call, Executable, home_variables};
use super::language::Language;
use super::languages::Languages;
use super::source::Source;
use super::toolchain::{MissingTool, Toolchain};
use crate::interrupt;
use crate::run::{Confinement, Cutoffs, Exit, Forking, Request, Runner, Sandbox, SandboxMode};
use crate::store::cache::{Cache, Reuse};
use crate::store::files;
use crate::store::hash::Key;

const MESSAGE_LINES: usize = 40;

pub enum Built {
    Ready(Box<Executable>),
    /// The compiler's message, escaped.
    Rejected(Vec<String>),
}

pub struct Builder {
    pub cache: Cache,
    pub languages: Languages,
    pub sandbox: Sandbox,
    time_scale: f64,
    installations: Mutex<HashMap<String, Arc<Installation>>>,
}

/// What has been found out about one language on this machine.
#[derive(Default)]
struct Installation {
    toolchain: OnceLock<Result<Arc<Toolchain>, MissingTool>>,
    /// Whether the probe runs, perhaps from an earlier build.
    can_run: OnceLock<Result<(), String>>,
    /// Whether it also builds now.
    can_build: OnceLock<Result<(), String>>,
}

impl Builder {
    pub fn new(cache: Cache, languages: Languages, sandbox: Sandbox, time_scale: f64) -> Self {
        Self { cache, languages, sandbox, time_scale, installations: Mutex::default() }
    }

    pub fn scale(&self, time: Duration) -> Duration {
        time.mul_f64(self.time_scale)
    }

    pub fn build(&self, runner: &mut Runner, source: &Source) -> Result<Built> {
        let built = self.find_or_compile(runner, source, Reuse::Allowed)?;
        if let (Built::Rejected(_), Some(language)) = (&built, &source.language) {
            self.check_health(runner, language, Reuse::Never)?;
        }
        Ok(built)
    }

    /// Fails if a trivial program cannot be built and run, since a solution is then not to blame.
    pub fn check_health(
        &self,
        runner: &mut Runner,
        language: &Arc<Language>,
        reuse: Reuse,
    ) -> Result<()> {
        self.toolchain(language)?;
        let installation = self.installation(language);
        let try_probe =
            || self.run_probe(runner, language, reuse).map_err(|error| format!("{error:#}"));
        let health = match reuse {
            Reuse::Allowed => installation.can_run.get_or_init(try_probe),
            Reuse::Never => installation.can_build.get_or_init(try_probe),
        };
        interrupt::check()?;
        health.clone().map_err(|why| {
            let advice = match self.sandbox.is_active() {
                Ok(true) => {
                    "\nif it works with --sandbox off, list the folders that it needs \
                             under `readable` in the config file"
                }
                _ => "",
            };
            anyhow!("the {} toolchain fails on a trivial program: {why}{advice}", language.name)
        })
    }

    /// The real programs that a language uses here.
    pub fn programs(&self, language: &Language) -> Result<Vec<PathBuf>> {
        Ok(self.toolchain(language)?.programs().cloned().collect())
    }

    fn installation(&self, language: &Language) -> Arc<Installation> {
        let mut installations = self.installations.lock().expect("no worker panics");
        Arc::clone(installations.entry(language.id.clone()).or_default())
    }

    fn toolchain(&self, language: &Language) -> Result<Arc<Toolchain>> {
        let locate = || Toolchain::locate(language).map(Arc::new);
        let located = self.installation(language).toolchain.get_or_init(locate).clone();
        // Ctrl-C also reaches a tool that was being asked where it lives.
        interrupt::check()?;
        Ok(located?)
    }

    fn run_probe(&self, runner: &mut Runner, language: &Arc<Language>, reuse: Reuse) -> Result<()> {
        let Some(probe) = &language.probe else { return Ok(()) };
        let source = Source::from_text(language, probe, "");
        let program = match self.find_or_compile(runner, &source, reuse)? {
            Built::Ready(program) => program,
            Built::Rejected(message) => bail!("it does not build\n| {}", message.join("\n| ")),
        };
        let run = program.run(runner, &Call::new("probe", language.build_limits))?;
        if run.measured.exit != Exit::Code(0) || fs::read(&run.stdout)?.trim_ascii() != b"ready" {
            let stderr = run.measured.stderr_tail(10).join("\n| ");
            bail!("it {} without printing \"ready\"\n| {stderr}", run.measured.exit);
        }
        Ok(())
    }

    fn find_or_compile(&self, runner: &mut Runner, source: &Source, reuse: Reuse) -> Result<Built> {
        let toolchain =
            source.language.as_ref().map(|language| self.toolchain(language)).transpose()?;
        let toolchain = toolchain.unwrap_or_default();
        let extra = source.language.as_ref().map_or(&[][..], |language| &language.readable);
        let confinement =
            self.sandbox.confinement(toolchain.programs(), extra, self.cache.folder()?)?;

        let name = entry_name(source, &toolchain, confinement.is_some());
        let folder = match self.cache.find(&name)?.filter(|_| reuse == Reuse::Allowed) {
            Some(entry) => entry.folder,
            None => {
                let draft = self.cache.draft()?;
                let job = Job { source, toolchain: &toolchain, folder: draft.path() };
                if let Some(message) = self.compile(runner, &job, confinement.clone())? {
                    return Ok(Built::Rejected(message));
                }
                self.cache.publish(draft, &name)?.folder
            }
        };
        let job = Job { source, toolchain: &toolchain, folder: &folder };
        let inherit_environment = self.sandbox.mode() == SandboxMode::Off;
        let mut environment = job.environment("");
        environment.retain(|(name, _)| !(inherit_environment && name == "PATH"));
        Ok(Built::Ready(Box::new(Executable {
            language: source.language.clone(),
            label: source.label.clone(),
            identity: name,
            command: match &source.language {
                Some(language) => job.command(&language.run, "")?,
                None => vec![folder.join(&source.file_name).into()],
            },
            environment,
            inherit_environment,
            confinement: confinement.map(|mut allowed| {
                allowed.readable.push(folder.clone());
                allowed
            }),
            folder: Some(folder),
        })))
    }

    /// Runs the compiler. Returns its message if it refuses the source.
    fn compile(
        &self,
        runner: &mut Runner,
        job: &Job,
        confinement: Option<Confinement>,
    ) -> Result<Option<Vec<String>>> {
        for (name, bytes) in &job.source.files {
            files::write(&job.folder.join(name), bytes)?;
        }
        let Some(language) =
            job.source.language.as_ref().filter(|language| !language.build.is_empty())
        else {
            return files::make_executable(&job.folder.join(&job.source.file_name)).map(|()| None);
        };
        let mut writable = vec![runner.empty_scratch()?];
        let mut templates = language.build.iter().chain(language.environment.values());
        if templates.any(|word| word.contains("{cache}")) {
            let name = Key::default().with_all(job.toolchain.identity()).name();
            writable
                .push(self.cache.find_or_make(&format!("toolchain-{name}"), |_| Ok(()))?.folder);
        }
        let shared = writable.get(1).map(|path| path.to_string_lossy()).unwrap_or_default();

        let mut limits = language.build_limits;
        limits.time = self.scale(limits.time);
        let mut measured = runner.run(
            &format!("built {}", job.source.label),
            &Request {
                command: job.command(&language.build, &shared)?,
                inherit_environment: false,
                environment: [job.environment(&shared), home_variables(&writable[0]).into()]
                    .concat(),
                scratch: Some(job.folder.to_owned()),
                stdin: None,
                stdout: None,
                cutoffs: Cutoffs::new(limits, Duration::ZERO),
                confinement: confinement.map(|allowed| Confinement {
                    writable: writable.clone(),
                    forking: Forking::Works,
                    ..allowed
                }),
            },
        )?;
        measured.hide_folder(job.folder);
        let reason = match (measured.exceeded(limits), measured.exit) {
            (Some(cutoff), _) => format!("the compiler {}", cutoff.describe(limits)),
            (None, Exit::Code(0)) if job.source.main_class.is_some() => return Ok(None),
            (None, Exit::Code(0)) => "no class has `public static void main(String[])`".to_owned(),
            (None, exit) => format!("the compiler {exit}"),
        };
        runner.check_disk_space()?;
        if files::is_disk_full(job.folder) {
            bail!("no space left for the cache; free some, or set HARDCASE_CACHE_DIR");
        }
        Ok(Some(measured.stderr_lines().take(MESSAGE_LINES).chain([reason]).collect()))
    }
}

/// A source in the folder where it is built and later run.
struct Job<'a> {
    source: &'a Source,
    toolchain: &'a Toolchain,
    folder: &'a Path,
}

impl Job<'_> {
    fn command(&self, template: &[String], shared: &str) -> Result<Vec<OsString>> {
        let folder = self.folder.to_str().context("the cache's path must be valid UTF-8")?;
        let expand = |word: &String| self.source.expand(word, folder).replace("{cache}", shared);
        Ok(self.toolchain.resolve(template).iter().map(|word| expand(word).into()).collect())
    }

    fn environment(&self, shared: &str) -> Vec<(String, OsString)> {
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

fn entry_name(source: &Source, toolchain: &Toolchain, is_confined: bool) -> String {
    // An unconfined build may have included files that a confined one must not see.
    let key =
        Key::default().with("listed").with([u8::from(is_confined)]).with_all(toolchain.identity());
    format!("build-{}", source.fingerprint(key).name())
}
