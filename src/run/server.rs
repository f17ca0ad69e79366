//! A program that is kept warm: a driver starts it afresh for each order, without a new runtime.
//!
//! The driver runs under a helper of its own, confined like the program. It works in the folder
//! `scratch`, and the variable `HARDCASE_WARM` names the folder `given`, which it may only read.
//!
//! | File | Holds |
//! |---|---|
//! | `given/orders` | A pipe. An order is each argument and a zero byte, and then a newline. |
//! | `given/replies` | A pipe. A line gives the wait status, the CPU microseconds and the peak KiB. One comes first, when it is ready. |
//! | `given/stdin`, `scratch/.stdout`, `scratch/.stderr` | The streams of a run |

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::helper::{SAMPLE_INTERVAL, STDERR_END_BYTES};
use super::helper_process::HelperProcess;
use super::launcher::Wanted;
use super::measurement::{Cutoff, Exit, Measurement};
use super::meter::Meter;
use super::os;
use super::protocol::{Cutoffs, Request};
use super::runner::make_scratch;
use crate::store::files;

/// Time enough to import the largest libraries.
const START: Duration = Duration::from_secs(10);
const FOR_EVER: Duration = Duration::from_secs(1 << 30);
/// A pipe takes so much in one piece.
const MAX_ORDER: usize = 4096;

pub struct Server {
    helper: HelperProcess,
    orders: File,
    replies: File,
    given: PathBuf,
    scratch: PathBuf,
    is_confined: bool,
}

/// One run.
pub struct Order<'a> {
    pub arguments: &'a [OsString],
    /// The runner's own files, which the arguments name.
    pub named: &'a [&'a Path],
    pub stdin: Option<&'a Path>,
    pub stdout: &'a Path,
    pub cutoffs: Cutoffs,
}

impl Server {
    /// `request` starts the driver. Its folders and streams are filled in here.
    pub fn start(mut request: Request, wanted: &Wanted) -> Result<Self> {
        let helper = HelperProcess::start()?;
        let [given, scratch] = ["given", "scratch"].map(|name| helper.folder.join(name));
        make_scratch(&scratch)?;
        let pipe = |name: &str| {
            os::make_pipe(&given.join(name))?;
            // With both ends held, neither side waits to open it.
            File::options().read(true).write(true).open(given.join(name))
        };
        for name in ["stdin", "stdout"] {
            files::write(&given.join(name), b"")?;
        }
        let (orders, replies) = (pipe("orders")?, pipe("replies")?);
        let folders = [("HARDCASE_WARM", &given), ("HOME", &scratch), ("TMPDIR", &scratch)];
        request.environment.extend(folders.map(|(name, path)| (name.into(), path.into())));
        if let Some(allowed) = &mut request.confinement {
            allowed.readable.push(given.clone());
            allowed.writable.push(given.join("replies"));
        }
        (request.stdin, request.stdout) = (Some(given.join("stdin")), Some(given.join("stdout")));
        let cutoffs = request.cutoffs;
        request.cutoffs = Cutoffs { cpu: FOR_EVER, wall: FOR_EVER, ..cutoffs };
        (request.scratch, request.is_server) = (Some(scratch.clone()), true);
        helper.begin(&request, None)?;
        let is_confined = request.confinement.is_some();
        let mut server = Self { helper, orders, replies, given, scratch, is_confined };
        let ready = server.wait(Cutoffs { cpu: START, wall: START, ..cutoffs }, wanted)?;
        ensure!(ready.stopped_by.is_none(), "it did not get ready");
        Ok(server)
    }

    /// After an error, or a run that was stopped, it is of no more use.
    pub fn run(&mut self, order: &Order, wanted: &Wanted) -> Result<Measurement> {
        let [stdout, stderr] = [".stdout", ".stderr"].map(|name| self.scratch.join(name));
        let (output, errors) = (File::create_new(order.stdout)?, File::create_new(&stderr)?);
        let (mut line, mut links) = (Vec::new(), vec![(order.stdout, stdout)]);
        for argument in order.arguments {
            let path = order.named.iter().find(|path| path.as_os_str() == argument);
            let link = self.given.join(links.len().to_string());
            line.extend(path.map_or(&**argument, |_| link.as_os_str()).as_encoded_bytes());
            line.push(0);
            links.extend(path.map(|path| (*path, link)));
        }
        line.push(b'\n');
        ensure!(line.len() <= MAX_ORDER, "its arguments are too long");
        if let Some(input) = order.stdin {
            let link = self.given.join("stdin");
            fs::remove_file(&link).and_then(|()| fs::hard_link(input, link))?;
        }
        links.iter().try_for_each(|(path, link)| fs::hard_link(path, link))?;
        self.orders.write_all(&line)?;
        let mut measured = self.wait(order.cutoffs, wanted)?;
        links.iter().map(|link| &link.1).chain([&stderr]).try_for_each(fs::remove_file)?;
        ensure!(files::listing(&self.scratch).count() == 1, "it leaves files behind");
        let is_alone = || self.helper.sample(u64::MAX, false).processes.len() == 1;
        let is_over = self.is_confined || measured.stopped_by.is_some() || is_alone();
        ensure!(is_over, "it leaves processes behind");
        measured.output_bytes = output.metadata()?.len();
        measured.stderr = ends_of(errors)?;
        Ok(measured)
    }

    /// Waits for a reply, or until a cutoff.
    fn wait(&mut self, mut cutoffs: Cutoffs, wanted: &Wanted) -> Result<Measurement> {
        let (started, mut meter, mut earlier) = (Instant::now(), Meter::default(), None);
        loop {
            let ends = [self.replies.as_fd(), self.helper.awaited()].map(Some);
            match os::readable(ends, SAMPLE_INTERVAL)? {
                [true, _] => return self.reply(started),
                [_, true] => match self.helper.reply()? {
                    Ok(end) => bail!("its driver {}\n{}", end.exit, end.stderr_text()),
                    Err(why) => bail!(why),
                },
                _ => wanted.check()?,
            }
            let wall = started.elapsed();
            meter.record(&self.helper.sample(cutoffs.memory, wall > cutoffs.wall));
            // The first sample holds the time of all the runs before this one.
            let earlier = *earlier.get_or_insert_with(|| {
                cutoffs.cpu += meter.cpu();
                meter.cpu()
            });
            if let stopped_by @ Some(_) = meter.cutoff(&cutoffs, wall) {
                let exit = Exit::Signal(libc::SIGKILL);
                return Ok(measurement(exit, stopped_by, [meter.cpu() - earlier, wall], 0));
            }
        }
    }

    fn reply(&mut self, started: Instant) -> Result<Measurement> {
        let mut line = [0; 64];
        let length = self.replies.read(&mut line)?;
        let numbers = str::from_utf8(&line[..length])?.split_whitespace().flat_map(str::parse);
        let [status, micros, kib]: [u32; 3] = numbers.collect_array().context("a bad reply")?;
        let status = ExitStatus::from_raw(status as i32);
        let exit = status.code().map_or(Exit::Signal(status.signal().unwrap_or(0)), Exit::Code);
        let times = [Duration::from_micros(micros.into()), started.elapsed()];
        Ok(measurement(exit, None, times, u64::from(kib) << 10))
    }
}

fn measurement(
    exit: Exit,
    stopped_by: Option<Cutoff>,
    [cpu, wall]: [Duration; 2],
    peak_memory: u64,
) -> Measurement {
    let (output_bytes, has_read_input, stderr) = (0, true, Vec::new());
    Measurement { exit, stopped_by, cpu, wall, peak_memory, output_bytes, has_read_input, stderr }
}

/// The beginning and the end of a file.
fn ends_of(mut file: File) -> io::Result<Vec<u8>> {
    let (mut kept, most) = (Vec::new(), STDERR_END_BYTES as u64);
    if (&file).take(most).read_to_end(&mut kept)? == STDERR_END_BYTES {
        let start = file.metadata()?.len().saturating_sub(most).max(most);
        io::Seek::seek(&mut file, io::SeekFrom::Start(start))?;
        file.take(most).read_to_end(&mut kept)?;
    }
    Ok(kept)
}
