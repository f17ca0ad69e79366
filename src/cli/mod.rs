//! The command line: arguments, exit codes, and one file for each command.

mod check;
mod console;
mod contest;
mod context;
mod counterexample;
mod dispute;
mod doctor;
mod exit;
mod export;
mod generate;
mod harden;
mod infer;
mod init;
mod input;
mod options;
mod progress;
mod reports;
mod select;
mod show;
mod shrink;
mod slowest;
mod solve;
mod stress;
mod validate;
mod verify;

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use self::exit::Exit;
use crate::engine::{self, SELF_TEST_ARGUMENT};
use crate::run::{self, HELPER_ARGUMENT};

/// A test-data generator and local judge for contest problems.
///
/// The commands work on the problem that --problem names; or on the cases, package or hardcase.toml
/// nearest to the solution; or on a problem made of flags such as --spec and --brute. The built-in
/// one is --problem rectangle-escape (BOJ 16973).
#[derive(Parser)]
#[command(
    name = "hardcase",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  hardcase stress a.cpp --brute brute.py --statement statement.md
  hardcase stress fast.cpp --brute slow.py --spec 'n; a[n]; 1 <= n <= 2e5; 1 <= a <= 1e9'
  hardcase check a.cpp --problem contest/hello.zip
  hardcase init sum && hardcase verify --problem sum

Exit codes: 0 passed, 1 failed, 2 wrong call or file, 3 could not judge, 130 interrupted"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Log each program that is built or run, and the words that `infer` did not read, on standard error
    #[arg(long, global = true, display_order = 900)]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Args),
    Stress(stress::Args),
    Infer(infer::Args),
    Shrink(shrink::Args),
    Show(show::Args),
    Solve(solve::Args),
    Validate(validate::Args),
    Generate(generate::Args),
    Verify(verify::Args),
    Harden(harden::Args),
    Select(select::Args),
    Export(export::Args),
    Init(init::Args),
    Doctor(doctor::Args),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  hardcase completions fish > ~/.config/fish/completions/hardcase.fish"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs the command that the process's arguments name.
///
/// Call it from `main` and nowhere else: to run programs, it executes the current binary again.
pub fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().collect();
    let outcome = match &arguments[..] {
        // A helper reports nothing itself, since its judge may be gone.
        [_, first, folder] if first == HELPER_ARGUMENT => {
            Ok(run::serve(Path::new(folder)).map_or(Exit::CannotJudge, |()| Exit::Passed))
        }
        [_, first, outside, listener] if first == SELF_TEST_ARGUMENT => {
            engine::attempt_escapes(Path::new(outside), &listener.to_string_lossy());
            Ok(Exit::Passed)
        }
        _ => {
            let cli = Cli::parse_from(arguments);
            console::start_logging(cli.verbose);
            run::raise_soft_limits();
            run::keep_freed_memory();
            // A write past `ulimit -f` then fails with an error, instead of killing the process.
            let _ = signal_hook::flag::register(
                signal_hook::consts::SIGXFSZ,
                std::sync::Arc::default(),
            );
            cli.command.run()
        }
    };
    ExitCode::from(outcome.unwrap_or_else(|error| Exit::report(&error)) as u8)
}

impl Command {
    fn run(self) -> Result<Exit> {
        match self {
            Self::Check(args) => args.run(),
            Self::Stress(args) => args.run(),
            Self::Infer(args) => args.run(),
            Self::Shrink(args) => args.run(),
            Self::Show(args) => args.run(),
            Self::Solve(args) => args.run(),
            Self::Validate(args) => args.run(),
            Self::Generate(args) => args.run(),
            Self::Verify(args) => args.run(),
            Self::Harden(args) => args.run(),
            Self::Select(args) => args.run(),
            Self::Export(args) => args.run(),
            Self::Init(args) => args.run(),
            Self::Doctor(args) => args.run(),
            Self::Completions { shell } => {
                // The generator panics if a write fails, so it gets a buffer.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "hardcase", &mut script);
                console::print_raw(|out| out.write_all(&script)).map(|()| Exit::Passed)
            }
        }
    }
}
