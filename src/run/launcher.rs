//! The seam through which every process starts, and the real thing behind it.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, anyhow};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::protocol::{HELPER_ARGUMENT, Reply, Request};
use crate::interrupt;
use crate::store::files;

pub trait Launcher: Send {
    /// A private folder that lasts as long as the launcher.
    fn folder(&self) -> &Path;

    /// Runs one process to its end. After an `Err` the launcher is of no more use.
    fn launch(&mut self, request: &Request) -> Result<Reply>;
}

/// The judge's side of a helper process.
pub struct HelperProcess {
    process: Child,
    replies: BufReader<ChildStdout>,
    /// The helper removes this when it ends, so that even a killed judge leaves nothing.
    folder: PathBuf,
}

impl HelperProcess {
    pub fn start() -> Result<Self> {
        let temporary = std::env::temp_dir();
        let folder = temporary
            .canonicalize()
            .and_then(|parent| tempfile::TempDir::with_prefix_in("hardcase-", parent))
            .with_context(|| {
                format!("cannot work in {}; set TMPDIR to a writable folder", temporary.display())
            })?;
        // On Linux this name works even if the binary is replaced while we run.
        let own = Path::new("/proc/self/exe");
        let binary = if own.exists() { own.to_owned() } else { std::env::current_exe()? };
        let mut process = Command::new(binary)
            .arg0("hardcase")
            .arg(HELPER_ARGUMENT)
            .arg(folder.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            // A signal for the judge's whole group must leave the helper to clean up.
            .process_group(0)
            .spawn()
            .context("cannot start a helper process")?;
        let replies = BufReader::new(process.stdout.take().expect("stdout is piped"));
        Ok(Self { process, replies, folder: folder.keep() })
    }
}

impl Launcher for HelperProcess {
    fn folder(&self) -> &Path {
        &self.folder
    }

    fn launch(&mut self, request: &Request) -> Result<Reply> {
        const LOST: &str = "the helper process that runs programs was killed";
        let mut line = serde_json::to_vec(request)?;
        line.push(b'\n');
        self.process.stdin.as_mut().expect("stdin is piped").write_all(&line).context(LOST)?;

        let patience = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };
        loop {
            interrupt::check()?;
            let mut ready = [PollFd::new(self.replies.get_ref(), PollFlags::IN)];
            if poll(&mut ready, Some(&patience)).is_ok_and(|count| count > 0) {
                break;
            }
        }
        line.clear();
        self.replies.read_until(b'\n', &mut line)?;
        serde_json::from_slice(&line).map_err(|_| anyhow!(LOST))
    }
}

impl Drop for HelperProcess {
    fn drop(&mut self) {
        // Waiting closes the helper's input, which is its signal to clean up and end.
        if !self.process.wait().is_ok_and(|status| status.success()) {
            let _ = files::remove_tree(&self.folder);
        }
    }
}
