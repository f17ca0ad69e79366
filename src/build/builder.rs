//! Builds sources into programs, confined and under limits, through the cache.

use std::any::Any;
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};

use super::compiler::{self, Compiler};
use super::executable::{Call, Executable};
use super::job::Job;
use super::language::Language;
use super::languages::Languages;
use super::source::Source;
use super::toolchain::{MissingTool, Toolchain};
use super::{diagnostics, precompiled, stamps};
use crate::interrupt;
use crate::parallel::lock;
use crate::run::{Confinement, Exit, Runner, Sandbox, SandboxMode};
use crate::store::cache::{Cache, Reuse};
use crate::store::hash::Key;

const OPEN_FOLDERS: &str = "\nif it works with --sandbox off, list the folders that it needs \
    under `readable` in the config file";

pub enum Built {
    Ready(Box<Executable>),
    /// The compiler's message, escaped.
    Rejected(Vec<String>),
}

pub struct Builder {
    pub cache: Cache,
    pub languages: Languages,
    pub sandbox: Sandbox,
    /// Called with the label of a source as its compiler starts. The result is dropped as that ends.
    pub on_compile: fn(&str) -> Box<dyn Any>,
    /// Whether programs get drivers, which a search keeps them warm by.
    pub adds_drivers: bool,
    time_scale: f64,
    installations: Mutex<HashMap<String, Arc<Installation>>>,
}

/// What has been found out about one language on this machine.
#[derive(Default)]
struct Installation {
    toolchain: OnceLock<Result<Arc<Toolchain>, MissingTool>>,
    /// A stamp of the files that its config points to.
    configured_paths: OnceLock<[u8; 32]>,
    /// Whether the probe runs, perhaps from an earlier build.
    can_run: OnceLock<Result<(), String>>,
    /// Whether it also builds now.
    can_build: OnceLock<Result<(), String>>,
}

/// All that decides a build, apart from the files that the compiler turns out to read.
pub(super) struct Plan {
    toolchain: Arc<Toolchain>,
    confinement: Option<Confinement>,
    pub(super) key: Key,
    lists_reads: bool,
}

impl Plan {
    /// The cache entry that holds the compiler's list of the files that it last read.
    fn reads_name(&self) -> String {
        format!("reads-{}", self.key.clone().name())
    }

    fn build_name(&self, rule: &str, cache: &Path) -> String {
        let outside =
            compiler::outside_files(rule).into_iter().filter(|path| !path.starts_with(cache));
        let stamps = outside.map(|path| stamps::of_file(&path));
        format!("build-{}", self.key.clone().with_all(stamps).name())
    }
}

impl Builder {
    pub fn new(cache: Cache, languages: Languages, sandbox: Sandbox, time_scale: f64) -> Self {
        let (on_compile, installations) = (|_: &str| Box::new(()) as _, Mutex::default());
        Self {
            cache,
            languages,
            sandbox,
            on_compile,
            adds_drivers: false,
            time_scale,
            installations,
        }
    }

    pub fn scale(&self, time: Duration) -> Duration {
        time.mul_f64(self.time_scale)
    }

    pub fn build(&self, runner: &mut Runner, source: &Source) -> Result<Built> {
        if self.adds_drivers {
            self.build_warm(runner, source)
        } else {
            self.build_plain(runner, source)
        }
    }

    /// With a driver, where the program can be kept warm.
    pub fn build_warm(&self, runner: &mut Runner, source: &Source) -> Result<Built> {
        let mut built = self.build_plain(runner, source)?;
        if let (Built::Ready(program), true) = (&mut built, cfg!(target_os = "linux")) {
            program.driver = self.driver(runner, program);
        }
        Ok(built)
    }

    pub(super) fn build_plain(&self, runner: &mut Runner, source: &Source) -> Result<Built> {
        if let Some(project) = &source.project {
            return self.build_in_project(runner, source, project);
        }
        Ok(self.build_with_guesses(runner, source)?.0)
    }

    /// `source` with only the files that it builds with here.
    pub fn as_built(&self, runner: &mut Runner, source: Source) -> Result<Source> {
        if source.guessed_units.is_empty() {
            return Ok(source);
        }
        Ok(self.build_with_guesses(runner, &source)?.1.unwrap_or(source))
    }

    /// Where it builds only without the units that were guessed, that smaller source is given too.
    fn build_with_guesses(
        &self,
        runner: &mut Runner,
        source: &Source,
    ) -> Result<(Built, Option<Source>)> {
        let built = self.build_in_any_standard(runner, source)?;
        let may_mend =
            matches!(&built, Built::Rejected(message) if !diagnostics::is_typo(source, message));
        if !may_mend || source.guessed_units.is_empty() {
            return Ok((built, None));
        }
        let smaller = source.without_guesses();
        Ok(match self.build_in_any_standard(runner, &smaller)? {
            Built::Rejected(_) => (built, None),
            ready => (ready, Some(smaller)),
        })
    }

    pub(super) fn build_in_any_standard(
        &self,
        runner: &mut Runner,
        source: &Source,
    ) -> Result<Built> {
        let Some(language) = &source.language else {
            return self.find_or_compile(runner, source, Reuse::Allowed);
        };
        let newer = source.is_plain_cpp().then(|| source.with_flags(&[compiler::NEWEST_CPP]));
        let announce = |built| {
            log::info!("{} needs more than C++17, so it is built as C++23", source.label);
            Ok(built)
        };
        // A cached C++23 build means that the C++17 one has failed before, so that is not tried again.
        if let Some(newer) = newer.as_ref().filter(|_| !language.has_custom_build)
            && self.find(&self.plan(newer)?)?.is_some()
        {
            return announce(self.find_or_compile(runner, newer, Reuse::Allowed)?);
        }
        let mut message = match self.find_or_compile(runner, source, Reuse::Allowed)? {
            Built::Rejected(message) if !diagnostics::is_typo(source, &message) => message,
            settled => return Ok(settled),
        };
        self.check_health(runner, language, Reuse::Never)?;
        // A compiler that was cut off has said no error, and would run away again.
        let is_runaway = diagnostics::first_error(&message).is_none();
        if let Some(newer) = newer.filter(|_| !is_runaway) {
            let wants_newer = diagnostics::wants_newer(&message);
            match self.find_or_compile(runner, &newer, Reuse::Allowed)? {
                Built::Ready(_) if language.has_custom_build => message.push(
                    "it builds as C++23, but the config file's `build` command chooses an older standard".into(),
                ),
                ready @ Built::Ready(_) => return announce(ready),
                Built::Rejected(later) if wants_newer && !later.concat().contains(compiler::NEWEST_CPP) => message = later,
                Built::Rejected(_) => {}
            }
        }
        Ok(Built::Rejected(message))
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
            let advice =
                if matches!(self.sandbox.is_active(), Ok(true)) { OPEN_FOLDERS } else { "" };
            anyhow!("the {} toolchain fails on a trivial program: {why}{advice}", language.name)
        })
    }

    /// The real programs that a language uses here.
    pub fn programs(&self, language: &Language) -> Result<Vec<PathBuf>> {
        Ok(self.toolchain(language)?.programs().cloned().collect())
    }

    fn installation(&self, language: &Language) -> Arc<Installation> {
        Arc::clone(lock(&self.installations).entry(language.id.clone()).or_default())
    }

    pub(super) fn toolchain(&self, language: &Language) -> Result<Arc<Toolchain>> {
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
            let stderr = run.measured.stderr_excerpt(10).join("\n| ");
            bail!("it {} without printing \"ready\"\n| {stderr}", run.measured.exit);
        }
        Ok(())
    }

    pub(super) fn plan(&self, source: &Source) -> Result<Plan> {
        let language = source.language.as_deref();
        let toolchain = language.map(|one| self.toolchain(one)).transpose()?.unwrap_or_default();
        let cache = self.cache.folder()?;
        let extra = [language.map_or(&[][..], |one| &one.readable), &toolchain.libraries].concat();
        let confinement = self.sandbox.confinement(toolchain.programs(), &extra, cache)?;
        let lists_reads = language.is_some_and(|one| Compiler::of(one) != Compiler::Other);
        let configured = language.map(|language| {
            *self.installation(language).configured_paths.get_or_init(|| {
                match stamps::of_configured_paths(language, cache) {
                    Some(key) => key.bytes(),
                    None if lists_reads => [0; 32],
                    // Nothing tells whether the files have changed, so no other run shares the key.
                    None => rand::random(),
                }
            })
        });
        // An unconfined build may have included files that a confined one must not see.
        let key = Key::default().with([u8::from(confinement.is_some())]).with_all(configured);
        let key = source.fingerprint(key.with_all(toolchain.identity()));
        Ok(Plan { toolchain, confinement, key, lists_reads })
    }

    /// The cached build's name and folder, unless a file that its compiler read has changed.
    pub(super) fn find(&self, plan: &Plan) -> Result<Option<(String, PathBuf)>> {
        let mut rule = String::new();
        if plan.lists_reads {
            let Some(entry) = self.cache.find(&plan.reads_name())? else { return Ok(None) };
            rule = fs::read_to_string(entry.folder.join(compiler::READS_FILE)).unwrap_or_default();
        }
        let name = plan.build_name(&rule, self.cache.folder()?);
        Ok(self.cache.find(&name)?.map(|entry| (name, entry.folder)))
    }

    pub(super) fn find_or_compile(
        &self,
        runner: &mut Runner,
        source: &Source,
        reuse: Reuse,
    ) -> Result<Built> {
        let plan = self.plan(source)?;
        if let Some(found) = self.find(&plan)?.filter(|_| reuse == Reuse::Allowed) {
            return self.ready(source, plan, found);
        }
        let header = self.precompiled_header(runner, source);
        let _shown = source.compiled_language().map(|_| (self.on_compile)(&source.label));
        let mut compile = |header| {
            let (draft, allowed) = (self.cache.draft()?, plan.confinement.clone());
            let job = Job { source, toolchain: &plan.toolchain, folder: draft.path() };
            let message = job.compile(runner, &self.cache, self.time_scale, allowed, header)?;
            anyhow::Ok(message.map_or(Ok(draft), Err))
        };
        let mut compiled = compile(header.as_deref())?;
        // Any other failure is confirmed without the precompiled header, so that it never causes a CE.
        if header.is_some()
            && compiled.as_ref().is_err_and(|message| !diagnostics::is_typo(source, message))
        {
            compiled = compile(None)?;
        }
        let draft = match compiled {
            Ok(draft) => draft,
            Err(message) => return Ok(Built::Rejected(message)),
        };
        if precompiled::is_header(source) {
            fs::rename(draft.path().join("main"), draft.path().join(precompiled::FILE_NAME))?;
        }
        let rule = fs::read(draft.path().join(compiler::READS_FILE)).unwrap_or_default();
        let rule = String::from_utf8_lossy(&rule);
        if plan.lists_reads {
            self.cache.replace(&plan.reads_name(), compiler::READS_FILE, rule.as_bytes())?;
        }
        let name = plan.build_name(&rule, self.cache.folder()?);
        let folder = self.cache.publish(draft, &name)?.folder;
        self.ready(source, plan, (name, folder))
    }

    /// The program in the cache entry of this name and folder.
    fn ready(
        &self,
        source: &Source,
        plan: Plan,
        (name, folder): (String, PathBuf),
    ) -> Result<Built> {
        let Plan { toolchain, mut confinement, .. } = plan;
        confinement.iter_mut().for_each(|allowed| allowed.readable.push(folder.clone()));
        let job = Job { source, toolchain: &toolchain, folder: &folder };
        let inherit_environment = self.sandbox.mode == SandboxMode::Off;
        let inherited =
            std::env::vars_os().filter(|_| inherit_environment).map(|pair| format!("{pair:?}"));
        let mut environment = job.environment("");
        environment.retain(|(name, _)| !(inherit_environment && name == "PATH"));
        let expand = |value| source.expand(value, &folder.to_string_lossy()).into();
        environment
            .extend(source.environment.iter().map(|&(name, value)| (name.into(), expand(value))));
        Ok(Built::Ready(Box::new(Executable {
            language: source.language.clone(),
            label: source.label.clone(),
            identity: Key::default().with(name).with_all(inherited).name(),
            command: match &source.language {
                Some(language) => job.command(&language.run, "")?,
                None => vec![folder.join(&source.file_name).into()],
            },
            environment,
            inherit_environment,
            confinement,
            data: source.data.iter().map(|name| (name.into(), folder.join(name))).collect(),
            folder: Some(folder),
            driver: None,
        })))
    }
}
