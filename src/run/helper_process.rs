//! The judge's side of a helper process.

use std::io::{BufRead, BufReader};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, anyhow};

use super::activity::Activity;
use super::meter::Sample;
use super::orders::{self, Pipes};
use super::os;
use super::protocol::{HELPER_ARGUMENT, Reply, Request};
use crate::store::files;

const LOST: &str = "the helper process that runs programs was killed";

pub struct HelperProcess {
    process: Child,
    orders: UnixStream,
    replies: BufReader<ChildStdout>,
    /// The helper removes this when it ends, so that even a killed judge leaves nothing.
    pub folder: PathBuf,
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
        let (orders, its_end) = UnixStream::pair().context("cannot start a helper process")?;
        let mut process = Command::new(binary)
            .arg0("hardcase")
            .arg(HELPER_ARGUMENT)
            .arg(folder.path())
            .stdin(OwnedFd::from(its_end))
            .stdout(Stdio::piped())
            // A signal for the judge's whole group must leave the helper to clean up.
            .process_group(0)
            .spawn()
            .context("cannot start a helper process")?;
        let replies = BufReader::new(process.stdout.take().expect("stdout is piped"));
        Ok(Self { process, orders, replies, folder: folder.keep() })
    }

    pub fn begin(&self, request: &Request, pipes: Option<Pipes>) -> Result<()> {
        orders::send(&self.orders, Some(request), pipes).context(LOST)
    }

    pub fn stop(&self) -> Result<()> {
        orders::send(&self.orders, None, None).context(LOST)
    }

    /// Ready once there is a reply.
    pub fn awaited(&self) -> BorrowedFd<'_> {
        self.replies.get_ref().as_fd()
    }

    pub fn reply(&mut self) -> Result<Reply> {
        let mut line = Vec::new();
        self.replies.read_until(b'\n', &mut line)?;
        serde_json::from_slice(&line).map_err(|_| anyhow!(LOST))
    }

    pub fn sample(&self, memory_limit: u64, is_overdue: bool) -> Sample {
        os::sample_below(self.process.id() as i32, memory_limit, is_overdue)
    }

    /// What its program is doing.
    pub fn activity(&self) -> Activity {
        os::activity_below(self.process.id() as i32)
    }
}

impl Drop for HelperProcess {
    fn drop(&mut self) {
        // The end of its input is the helper's signal to clean up and end.
        let _ = self.orders.shutdown(Shutdown::Write);
        if !self.process.wait().is_ok_and(|status| status.success()) {
            let _ = files::remove_tree(&self.folder);
        }
    }
}
