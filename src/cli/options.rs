//! Flags that several commands share.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ValueEnum;

use crate::judge::Overrides;
use crate::load::{Compare, Parts};
use crate::problem::DEFAULT_SEED;
use crate::report::Commands;
use crate::run::{self, SandboxMode};
use crate::store::cache;
use crate::text::units::{self, parse_duration, parse_size};

/// The flags that make no sense for many problems at once.
pub const ONE_PROBLEM_FLAGS: [&str; 10] = [
    "problem",
    "tests",
    "spec",
    "statement",
    "narrowing",
    "reference",
    "generator",
    "validator",
    "checker",
    "interactor",
];

#[derive(clap::Args)]
pub struct ProblemArgs {
    /// A folder or zip with a hardcase.toml, a package or just cases, or rectangle-escape [default: $HARDCASE_PROBLEM, or the nearest]
    #[arg(long, value_name = "PATH", help_heading = None)]
    problem: Option<PathBuf>,
    #[command(flatten)]
    pub machine: MachineArgs,
    #[command(flatten)]
    pub parts: Parts,
}

impl ProblemArgs {
    /// clap's own reading of the variable would make it conflict with `--problems`.
    pub fn problem(&self) -> Option<PathBuf> {
        self.problem.clone().or_else(|| cache::variable("HARDCASE_PROBLEM"))
    }

    /// The flags that choose the same problem and machine again. `found` is where the problem lies,
    /// if the same command might not find it.
    pub fn flags(&self, found: Option<&Path>) -> Vec<OsString> {
        let MachineArgs { sandbox, time_scale, config } = &self.machine;
        let parts = &self.parts;
        let path = |path: &Option<PathBuf>| path.as_ref().map(Into::into);
        let text = |text: &Option<String>| text.as_ref().map(Into::into);
        let mut flags = given([
            ("--problem", found.map(Into::into)),
            ("--spec", text(&parts.spec)),
            ("--statement", path(&parts.statement)),
            ("--reference", path(&parts.reference)),
            ("--generator", path(&parts.generator)),
            ("--validator", path(&parts.validator)),
            ("--checker", path(&parts.checker)),
            ("--interactor", path(&parts.interactor)),
            ("--passes", parts.passes.map(|passes| passes.to_string().into())),
            ("--convention", parts.convention.and_then(name)),
            ("--compare", parts.compare.and_then(name)),
            ("--tolerance", parts.tolerance.map(|error| format!("{error:e}").into())),
            ("--input-file", text(&parts.input_file)),
            ("--output-file", text(&parts.output_file)),
            ("--sandbox", name(*sandbox).filter(|_| *sandbox != SandboxMode::Auto)),
            ("--time-scale", (*time_scale != 1.0).then(|| time_scale.to_string().into())),
            ("--config", path(config)),
        ]);
        flags.extend(parts.narrowing.iter().map(|rule| format!("--where={rule}").into()));
        flags.extend(parts.whole_corpus.then(|| "--whole-corpus".into()));
        flags.extend(parts.ignore_case.then(|| "--ignore-case".into()));
        flags.extend(parts.include.iter().flat_map(|folder| ["--include".into(), folder.into()]));
        flags
    }
}

fn name(choice: impl ValueEnum) -> Option<OsString> {
    choice.to_possible_value().map(|value| value.get_name().into())
}

/// Each flag that has a value, and that value.
fn given<const N: usize>(flags: [(&str, Option<OsString>); N]) -> Vec<OsString> {
    flags.into_iter().filter_map(|(flag, value)| Some([flag.into(), value?])).flatten().collect()
}

#[derive(clap::Args)]
pub struct MachineArgs {
    /// Whether programs are confined
    #[arg(long, value_name = "MODE", default_value = "auto", help_heading = "Machine")]
    pub sandbox: SandboxMode,
    /// Multiply every time limit that was not derived here, for a slow machine
    #[arg(long, value_name = "FACTOR", default_value = "1", value_parser = parse_scale, help_heading = "Machine")]
    pub time_scale: f64,
    /// A file that changes or adds languages [default: ~/.config/hardcase/config.toml]
    #[arg(long, value_name = "FILE", env = "HARDCASE_CONFIG", help_heading = "Machine")]
    pub config: Option<PathBuf>,
}

fn parse_scale(text: &str) -> Result<f64, String> {
    let scale = text.parse().ok().filter(|scale| (0.01..=1000.0).contains(scale));
    scale.ok_or_else(|| "give a number from 0.01 to 1000".to_owned())
}

#[derive(clap::Args)]
pub struct Jobs {
    /// How many things to do at once [default: the number of cores]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256), help_heading = "Machine")]
    jobs: Option<u16>,
}

impl Jobs {
    pub fn count(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.jobs.map_or_else(cores, usize::from).min(run::room_for_jobs())
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Judging")]
pub struct JudgingArgs {
    /// CPU time for a case, such as 2s [default: the problem's]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub time_limit: Option<Duration>,
    /// Peak resident memory, such as 512MiB [default: the problem's]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory_limit: Option<u64>,
    /// The most that a solution may print [default: the problem's, usually 64MiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    output_limit: Option<u64>,
    /// Build C and C++ with the address and undefined-behaviour sanitizers, under looser limits
    #[arg(long)]
    sanitize: bool,
    /// c, cpp, rust, go, java, kotlin, csharp, python, pypy, javascript, or one of your own [default: detected]
    #[arg(long, value_name = "NAME")]
    pub language: Option<String>,
}

impl JudgingArgs {
    pub fn overrides(&self, target: &ProblemArgs) -> Overrides {
        Overrides {
            time: self.time_limit,
            memory: self.memory_limit,
            output: self.output_limit,
            sanitize: self.sanitize,
            is_hasty: false,
            keeps_inputs: target.parts.compare == Some(Compare::Exact),
        }
    }

    /// Commands that judge as this one does, with the flags that choose the `problem` and the `corpus`.
    pub fn commands(&self, problem: &[OsString], corpus: Vec<OsString>) -> Commands {
        let size = |bytes: u64| match bytes % units::MIB {
            0 => format!("{}MiB", bytes / units::MIB).into(),
            _ => format!("{bytes}B").into(),
        };
        let time = |time| humantime::format_duration(time).to_string().into();
        let mut judging = problem.to_vec();
        judging.extend(given([
            ("--time-limit", self.time_limit.map(time)),
            ("--memory-limit", self.memory_limit.map(size)),
            ("--output-limit", self.output_limit.map(size)),
        ]));
        judging.extend(self.sanitize.then(|| "--sanitize".into()));
        Commands { program: program_name(), judging, corpus }
    }
}

/// The flags that choose these cases again.
pub fn corpus_flags(tests: &[PathBuf], seed: u64) -> Vec<OsString> {
    let seed = (seed != DEFAULT_SEED).then(|| ["--seed".into(), seed.to_string().into()]);
    tests.iter().map(|folder| ["--tests".into(), folder.into()]).chain(seed).flatten().collect()
}

/// This program's name as the user typed it, so that a printed command works where this one did.
pub fn program_name() -> OsString {
    std::env::args_os().next().unwrap_or_else(|| "hardcase".into())
}
