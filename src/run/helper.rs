//! The helper process, which starts programs and watches them.
//!
//! The judge does not start programs itself, because a child inherits its parent's peak memory
//! figure, forking a large process is slow, and a killed judge could not clean up. So each
//! worker re-executes this binary as a small single-threaded helper. The helper adopts the
//! program's orphans, samples the whole tree every few milliseconds, and stops it at a cutoff.
//! The only thing that ends a helper is the closing of its input, which the kernel does however
//! the judge dies. It then kills what is running and removes its folder.

use std::fs::File;
use std::io::{self, PipeReader, Read, Seek, Write};
use std::ops::ControlFlow;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};

use super::measurement::{Cutoff, Measurement};
use super::meter::Meter;
use super::orders::{self, Order, Pipes};
use super::os;
use super::protocol::{Reply, Request};
use crate::store::files;

pub const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
/// How much of each end of standard error is kept.
pub const STDERR_END_BYTES: usize = 8192;

pub fn serve(folder: &Path) -> Result<()> {
    let served = answer_requests();
    files::remove_tree(folder)?;
    served
}

fn answer_requests() -> Result<()> {
    os::become_helper()?;
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        // Caught rather than ignored, because programs would inherit the ignoring.
        signal_hook::flag::register(signal, Arc::default())?;
    }
    let (child_signals, sender) = UnixStream::pair()?;
    signal_hook::low_level::pipe::register(SIGCHLD, sender)?;

    let judge = &UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    while let Some(order) = orders::receive(judge)? {
        // An order to stop may cross the reply that the program has ended.
        let Order::Run(request, pipes) = order else { continue };
        let reply: Reply =
            run(&request, pipes, judge, &child_signals).map_err(|error| format!("{error:#}"));
        let mut line = serde_json::to_vec(&reply)?;
        line.push(b'\n');
        io::stdout().write_all(&line)?;
    }
    Ok(())
}

fn run(
    request: &Request,
    pipes: Option<Pipes>,
    judge: &UnixStream,
    child_signals: &UnixStream,
) -> Result<Measurement> {
    let (stderr, stderr_writer) = io::pipe()?;
    // Files, not pipes: programs map their input, and Node.js drops piped output on exit.
    let stdout = request.stdout.as_ref().map(File::create).transpose()?;
    let stdin = request.stdin.as_ref().map(File::open).transpose()?;

    let (program, arguments) = request.command.split_first().context("the command is empty")?;
    let mut command = Command::new(program);
    let shared_stdin = stdin.as_ref().map(File::try_clone).transpose()?;
    command.args(arguments).stdin(shared_stdin.map_or_else(Stdio::null, Stdio::from));
    match &stdout {
        Some(file) => command.stdout(file.try_clone()?),
        None => command.stdout(stderr_writer.try_clone()?),
    };
    if let Some([input, output]) = pipes {
        command.stdin(input).stdout(output);
    }
    command.stderr(stderr_writer);
    if !request.inherit_environment {
        command.env_clear();
    }
    command.envs(request.environment.iter().map(|(name, value)| (name, value)));
    if let Some(scratch) = &request.scratch {
        command.current_dir(scratch);
    }

    let started = Instant::now();
    let tree = os::Tree::start(command, request)
        .with_context(|| format!("cannot start {}", program.display()))?;
    let stderr = StderrEnds::new(stderr)?;
    let meter = Meter::default();
    Watch { request, judge, child_signals, tree, started, stdin, stdout, stderr, meter }.finish()
}

struct Watch<'a> {
    request: &'a Request,
    judge: &'a UnixStream,
    child_signals: &'a UnixStream,
    tree: os::Tree,
    started: Instant,
    stdin: Option<File>,
    stdout: Option<File>,
    stderr: StderrEnds,
    meter: Meter,
}

impl Watch<'_> {
    fn finish(mut self) -> Result<Measurement> {
        let interval = SAMPLE_INTERVAL * if self.request.is_server { 50 } else { 1 };
        let mut next_sample = interval;
        let mut stopped_by = None;
        // The end of the first process is the end of the run: a pipe may stay open for ever.
        while stopped_by.is_none() && !self.tree.reap() {
            let until_sample = next_sample.saturating_sub(self.started.elapsed());
            if self.wait(until_sample)?.is_break() {
                break;
            }
            if self.started.elapsed() >= next_sample {
                stopped_by = self.sample();
                next_sample = self.started.elapsed() + interval;
            }
        }
        let wall = self.started.elapsed();
        let ended = self.tree.end();
        while self.stderr.read_some() {}
        let position = self.stdin.as_ref().and_then(|mut file| file.stream_position().ok());
        Ok(Measurement {
            exit: ended.exit.context("the program was lost")?,
            stopped_by,
            cpu: ended.cpu.max(self.meter.cpu()),
            wall,
            peak_memory: ended.peak_memory.max(self.meter.peak_memory),
            output_bytes: self.output_bytes(),
            has_read_input: position.is_some_and(|at| at > 0),
            stderr: self.stderr.into_bytes(),
        })
    }

    /// Breaks if the judge orders a stop.
    fn wait(&mut self, at_most: Duration) -> Result<ControlFlow<()>> {
        let stderr = self.stderr.pipe.as_ref().map(AsFd::as_fd);
        let [judge, signals] = [self.judge, self.child_signals].map(|end| Some(end.as_fd()));
        let [judge_spoke, child_changed, stderr_ready, is_asked] =
            os::readable([judge, signals, stderr, self.tree.gate()], at_most)?;
        if is_asked {
            self.tree.answer_gate();
        }
        if judge_spoke {
            orders::receive(self.judge)?.context("the judge has gone")?;
            return Ok(ControlFlow::Break(()));
        }
        if child_changed {
            let _ = self.child_signals.read(&mut [0; 256])?;
        }
        if stderr_ready {
            self.stderr.read_some();
        }
        Ok(ControlFlow::Continue(()))
    }

    fn sample(&mut self) -> Option<Cutoff> {
        let cutoffs = &self.request.cutoffs;
        let wall = self.started.elapsed();
        let sample = self.tree.sample(cutoffs.memory, wall > cutoffs.wall);
        self.meter.record(&sample);
        if self.output_bytes() > cutoffs.output {
            return Some(Cutoff::Output);
        }
        let room = 2 * cutoffs.output.max(1 << 25);
        if self.request.scratch.as_deref().is_some_and(|scratch| files::tree_size(scratch) > room) {
            return Some(Cutoff::Scratch);
        }
        self.meter.cutoff(cutoffs, wall)
    }

    fn output_bytes(&self) -> u64 {
        self.stdout.as_ref().and_then(|file| file.metadata().ok()).map_or(0, |file| file.len())
    }
}

/// Drains standard error, so that no amount of debug output blocks or fails a program.
struct StderrEnds {
    pipe: Option<PipeReader>,
    kept: Vec<u8>,
    is_cut: bool,
}

impl StderrEnds {
    fn new(pipe: PipeReader) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&pipe, true)?;
        Ok(Self { pipe: Some(pipe), kept: Vec::new(), is_cut: false })
    }

    /// Returns whether there was anything to read.
    fn read_some(&mut self) -> bool {
        let mut buffer = [0; 4 * STDERR_END_BYTES];
        match self.pipe.as_mut().map(|pipe| pipe.read(&mut buffer)) {
            Some(Ok(0)) => self.pipe = None,
            Some(Ok(count)) => {
                self.kept.extend_from_slice(&buffer[..count]);
                if self.kept.len() > 2 * STDERR_END_BYTES {
                    self.kept.drain(STDERR_END_BYTES..self.kept.len() - STDERR_END_BYTES);
                    self.is_cut = true;
                }
                return true;
            }
            _ => {}
        }
        false
    }

    fn into_bytes(mut self) -> Vec<u8> {
        if self.is_cut {
            // The cut may have gone through a character on each side.
            let (head, tail) = self.kept.split_at(STDERR_END_BYTES);
            let broken_end = head.utf8_chunks().last().map_or(0, |chunk| chunk.invalid().len());
            let broken_start = tail.iter().take(3).take_while(|&&byte| byte & 0xc0 == 0x80).count();
            let cut = STDERR_END_BYTES - broken_end..STDERR_END_BYTES + broken_start;
            self.kept.splice(cut, *b"\n[...]\n");
        }
        self.kept
    }
}
