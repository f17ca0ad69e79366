//! A program that is ready to run.

use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use super::language::Language;
use super::warm::Driver;
use crate::error::usage;
use crate::run::{
    Allowance, Confinement, Conversation, Course, Cutoff, Cutoffs, Exchange, Exit, Forking, Limits,
    Line, Measurement, Request, Runner, Seat,
};
use crate::store::{Data, files};
use crate::text::escape;
use crate::text::units::MIB;

/// What a managed runtime needs beside its heap.
const RUNTIME_OVERHEAD: u64 = 48 * MIB;
const HEAP_TRIES: usize = 4;

#[derive(Default)]
pub struct Executable {
    pub language: Option<Arc<Language>>,
    /// What the user knows it as, escaped.
    pub(super) label: String,
    /// Changes whenever anything that decides its behaviour does.
    pub identity: String,
    pub(super) command: Vec<OsString>,
    pub(super) environment: Vec<(String, OsString)>,
    pub inherit_environment: bool,
    pub(super) confinement: Option<Confinement>,
    /// Files of its build that go in its working folder, each with its name there.
    pub(super) data: Vec<(PathBuf, PathBuf)>,
    /// Where it was built; `None` for the user's own command line.
    pub(super) folder: Option<PathBuf>,
    pub(super) driver: Option<Driver>,
}

/// Files to copy into a program's working folder, each after its name there.
pub type Placed = [(PathBuf, PathBuf)];

/// One use of a program.
#[derive(Clone, Copy, Default)]
pub struct Call<'a> {
    pub arguments: &'a [OsString],
    pub stdin: Option<&'a Path>,
    /// The name of the runner's private file that takes standard output.
    pub stdout: &'a str,
    /// Files that the arguments name.
    pub readable: &'a [&'a Path],
    pub placed: &'a Placed,
    /// The first of these files that it writes in its working folder counts as its output.
    pub output_files: &'a [String],
    /// Standard output counts if it writes none of them.
    pub may_print: bool,
    /// What it leaves in its working folder is read afterwards.
    pub leaves_files: bool,
    pub limits: Limits,
    /// How long past its time limit the program may run, so that its time can be known.
    pub overrun: Duration,
    /// What its standard streams are joined to, in place of files.
    pub partner: Option<&'a Partner<'a>>,
}

/// An interactor, for one conversation.
pub struct Partner<'a> {
    pub executable: &'a Executable,
    pub call: Call<'a>,
    /// Whether it leaves the verdict open by ending like this.
    pub is_content: fn(Exit) -> bool,
    pub is_recorded: bool,
}

/// The interactor's side of a run.
pub struct Dialogue {
    pub partner: Run,
    pub course: Course,
    pub transcript: Vec<Line>,
}

impl Call<'_> {
    pub fn new(stdout: &'static str, limits: Limits) -> Self {
        Self { stdout, may_print: true, limits, ..Self::default() }
    }
}

/// What may differ between two tries of one call.
#[derive(Clone, Copy)]
struct Terms {
    forking: Forking,
    /// The limit that the runtime is told of.
    memory: u64,
}

pub struct Run {
    pub measured: Measurement,
    /// Empty after a conversation.
    pub stdout: PathBuf,
    /// The limit that the run went past, whether or not it was stopped for it.
    pub exceeded: Option<Cutoff>,
    /// Whether confinement stopped it from starting a process.
    pub tried_to_fork: bool,
    pub dialogue: Option<Box<Dialogue>>,
}

impl Run {
    pub fn has_ended_well(&self) -> bool {
        self.exceeded.is_none() && self.measured.exit == Exit::Code(0)
    }
}

impl Executable {
    /// The user's own command line: run in their folder and environment, unconfined.
    pub fn command_line(words: &[OsString]) -> Result<Self> {
        let name = escape::path(Path::new(&words[0]));
        which::which(&words[0]).map_err(|_| usage!("`{name}` is not a program that can be run"))?;
        Ok(Self {
            label: escape::shell_line(words),
            command: words.to_vec(),
            inherit_environment: true,
            ..Self::default()
        })
    }

    /// The program, if its language compiles to one file of machine code.
    pub fn binary(&self) -> Option<Data> {
        let [program] = &self.command[..] else { return None };
        Some(Data::file(program))
    }

    /// A hash of that file.
    pub fn machine_code(&self) -> Option<String> {
        self.binary()?.sha256().ok()
    }

    pub fn is_confined(&self) -> bool {
        self.confinement.is_some()
    }

    pub fn allowance(&self) -> Allowance {
        self.language.as_ref().map_or(Allowance::NONE, |language| language.allowance)
    }

    pub fn run(&self, runner: &mut Runner, call: &Call) -> Result<Run> {
        self.run_warm(runner, call)?.map_or_else(|| self.run_cold(runner, call), Ok)
    }

    pub(super) fn run_cold(&self, runner: &mut Runner, call: &Call) -> Result<Run> {
        self.run_with(self.terms(call), runner, call)
    }

    fn terms(&self, call: &Call) -> Terms {
        let is_scripted = self.language.as_ref().is_some_and(|language| language.is_scripted);
        let forking = if is_scripted { Forking::Works } else { Forking::Kills };
        Terms { forking, memory: call.limits.memory }
    }

    /// Runs a contestant's program, and again where the first run would blame it unfairly.
    pub fn run_as_solution(&self, runner: &mut Runner, call: &Call) -> Result<Run> {
        // Only an ordinary run shows that it passes a limit.
        let warm = self.run_warm(runner, call)?.filter(|run| run.exceeded.is_none());
        let first = warm.map_or_else(|| self.run_cold(runner, call), Ok)?;
        if first.tried_to_fork {
            // `system("pause")` and several library calls carry on if the attempt merely fails.
            let terms = Terms { forking: Forking::Fails, ..self.terms(call) };
            let second = Run { tried_to_fork: true, ..self.run_with(terms, runner, call)? };
            let left_all_to_a_child = second.measured.exit == Exit::Code(0)
                && second.measured.output_bytes == 0
                && call.partner.is_none();
            return Ok(if left_all_to_a_child { first } else { second });
        }
        let mut words = self.command.iter().chain(self.environment.iter().map(|(_, value)| value));
        let has_heap = words.any(|word| word.to_string_lossy().contains("{heap_"));
        if has_heap && first.measured.peak_memory > call.limits.memory {
            return Ok(self.run_with_smaller_heap(runner, call)?.unwrap_or(first));
        }
        Ok(first)
    }

    /// A garbage collector fills the heap that it is given, and a deep stack comes on top. So
    /// this bisects for a heap with which the program fits, since garbage is not need.
    fn run_with_smaller_heap(&self, runner: &mut Runner, call: &Call) -> Result<Option<Run>> {
        let (mut too_small, mut too_large) = (0_u64, call.limits.memory);
        for _ in 0..HEAP_TRIES {
            let memory = too_small.midpoint(too_large);
            let run = self.run_with(Terms { forking: Forking::Kills, memory }, runner, call)?;
            match run.exceeded {
                None if !run.tried_to_fork => return Ok(Some(run)),
                _ if run.measured.peak_memory > call.limits.memory => too_large = memory,
                _ => too_small = memory,
            }
        }
        Ok(None)
    }

    fn run_with(&self, terms: Terms, runner: &mut Runner, call: &Call) -> Result<Run> {
        let mut request = self.request(Seat::Main, terms, runner, call)?;
        let label = format!("ran {}", self.label);
        let Some(partner) = call.partner else {
            let measured = runner.run(&label, &request)?;
            return self.conclude(
                request.scratch,
                request.stdout.unwrap_or_default(),
                call,
                measured,
            );
        };
        let Partner { executable: other, call: ref its_call, is_content, is_recorded } = *partner;
        let mut its_request =
            other.request(Seat::Partner, other.terms(its_call), runner, its_call)?;
        // Either may wait for the other, so these only back up the conversation's own account.
        request.cutoffs.wall += its_call.limits.wall();
        its_request.cutoffs.wall = request.cutoffs.wall + call.limits.wall();
        (request.stdin, request.stdout, its_request.stdout) = (None, None, None);
        let conversation = Conversation {
            solution: (&request, call.limits),
            interactor: (&its_request, its_call.limits),
            is_content,
            is_recorded,
        };
        let Exchange { solution, interactor, course, transcript } =
            runner.converse([&label, &format!("ran {}", other.label)], &conversation)?;
        let partner = other.conclude(its_request.scratch, PathBuf::new(), its_call, interactor)?;
        let dialogue = Some(Box::new(Dialogue { partner, course, transcript }));
        Ok(Run { dialogue, ..self.conclude(request.scratch, PathBuf::new(), call, solution)? })
    }

    /// Also makes its working folder ready.
    fn request(
        &self,
        seat: Seat,
        Terms { forking, memory }: Terms,
        runner: &mut Runner,
        call: &Call,
    ) -> Result<Request> {
        let stdout = runner.fresh_path(call.stdout)?;
        let scratch = self.folder.as_ref().map(|_| runner.empty_scratch(seat)).transpose()?;
        if let Some(scratch) = &scratch {
            for (name, source) in self.data.iter().chain(call.placed) {
                let target = scratch.join(name);
                if source.is_dir() {
                    files::create_folder(&target)?;
                    continue;
                }
                files::create_folder(files::parent(&target))?;
                Data::file(source).write_to(&target)?;
            }
        } else if !call.placed.is_empty() || !call.output_files.is_empty() {
            return Err(usage!(
                "a command line cannot be given this problem's named files; name a source file"
            ));
        }
        let cutoffs = Cutoffs::new(call.limits, call.overrun);
        let mut request = self.base_request(&self.command, forking, memory, cutoffs);
        request.command.extend_from_slice(call.arguments);
        request.environment.extend(scratch.iter().flat_map(|scratch| home_variables(scratch)));
        if let Some(allowed) = &mut request.confinement {
            allowed.readable.extend(call.readable.iter().map(PathBuf::from));
        }
        Ok(Request {
            scratch,
            stdin: call.stdin.map(PathBuf::from),
            stdout: Some(stdout),
            ..request
        })
    }

    /// With no folder and no streams yet. The runtime is told of `memory` as its limit.
    pub(super) fn base_request(
        &self,
        command: &[OsString],
        forking: Forking,
        memory: u64,
        cutoffs: Cutoffs,
    ) -> Request {
        let fill = |word: &OsString| match word.to_str() {
            Some(text) if self.language.is_some() => with_memory(text, memory).into(),
            _ => word.clone(),
        };
        Request {
            command: command.iter().map(fill).collect(),
            inherit_environment: self.inherit_environment,
            environment: self
                .environment
                .iter()
                .map(|(name, value)| (name.clone(), fill(value)))
                .collect(),
            scratch: None,
            stdin: None,
            stdout: None,
            cutoffs,
            confinement: self.confinement.clone().map(|rest| Confinement { forking, ..rest }),
            is_server: false,
        }
    }

    pub(super) fn conclude(
        &self,
        scratch: Option<PathBuf>,
        stdout: PathBuf,
        call: &Call,
        mut measured: Measurement,
    ) -> Result<Run> {
        if let Some(folder) = &self.folder {
            measured.hide_folder(folder);
        }
        if let Some(scratch) = scratch.filter(|_| !call.output_files.is_empty()) {
            measured.output_bytes = take_output(&scratch, call, &stdout)?;
        }
        let exceeded = measured
            .exceeded(call.limits)
            .or_else(|| self.was_refused_memory(&measured).then_some(Cutoff::Memory));
        let tried_to_fork = self.is_confined() && measured.exit == Exit::Signal(libc::SIGSYS);
        Ok(Run { measured, stdout, exceeded, tried_to_fork, dialogue: None })
    }

    fn was_refused_memory(&self, measured: &Measurement) -> bool {
        let markers = self.language.as_ref().map_or(&[][..], |language| &language.out_of_memory);
        measured.exit != Exit::Code(0) && measured.says(markers)
    }
}

/// Puts the file that a run wrote in the place of its standard output. Returns the size.
fn take_output(scratch: &Path, call: &Call, stdout: &Path) -> Result<u64> {
    // Not a link, which could lead to the answer.
    match call.output_files.iter().map(|name| scratch.join(name)).find(|path| files::is_plain(path))
    {
        Some(written) => fs::rename(written, stdout)
            .and_then(|()| fs::set_permissions(stdout, fs::Permissions::from_mode(0o600)))
            .with_context(files::cannot_write(stdout))?,
        None if call.may_print => {}
        None => files::write(stdout, b"")?,
    }
    Data::file(stdout).size()
}

pub(super) fn home_variables(scratch: &Path) -> [(String, OsString); 2] {
    ["HOME", "TMPDIR"].map(|name| (name.to_owned(), scratch.into()))
}

pub fn with_memory(word: &str, limit: u64) -> String {
    let heap = limit.saturating_sub(RUNTIME_OVERHEAD).max(limit / 2).max(8 * MIB);
    word.replace("{memory_mib}", &(limit / MIB).to_string())
        .replace("{heap_mib}", &(heap / MIB).to_string())
        .replace("{heap_hex}", &format!("{heap:x}"))
}
