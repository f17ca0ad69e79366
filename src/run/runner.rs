//! The judge's side of a helper process. Each worker thread owns one.

use std::fs;
use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, anyhow, bail};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::measurement::Measurement;
use super::protocol::{HELPER_ARGUMENT, Reply, Request};
use crate::base::{escape, files, interrupt};

/// Starts its helper on first use.
#[derive(Default)]
pub struct Runner {
    helper: Option<Helper>,
}

struct Helper {
    process: Child,
    replies: BufReader<ChildStdout>,
    /// The helper removes this when it ends, so that even a killed judge leaves nothing.
    folder: PathBuf,
}

impl Runner {
    fn helper(&mut self) -> Result<&mut Helper> {
        match &mut self.helper {
            Some(helper) => Ok(helper),
            empty => Ok(empty.insert(Helper::start()?)),
        }
    }

    /// A private path called `name` at which nothing exists.
    pub fn fresh_path(&mut self, name: &str) -> Result<PathBuf> {
        let path = self.helper()?.folder.join(name);
        // Not truncated instead: ext4 flushes a file that is rewritten in place.
        match fs::remove_file(&path) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(error).with_context(files::cannot_write(&path))
            }
            _ => Ok(path),
        }
    }

    /// Puts `bytes` in a private file that lasts until `name` is used again.
    pub fn stage(&mut self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.fresh_path(name)?;
        fs::write(&path, bytes).with_context(files::cannot_write(&path))?;
        Ok(path)
    }

    /// The folder that programs run in, emptied of what the last one left.
    pub(super) fn empty_scratch(&mut self) -> Result<PathBuf> {
        let scratch = self.scratch()?;
        let is_link = |entry: fs::DirEntry| {
            entry.file_name() == "dev" && entry.file_type().is_ok_and(|kind| kind.is_symlink())
        };
        let entries = fs::read_dir(&scratch).into_iter().flatten().flatten();
        if !entries.map(is_link).eq([true]) {
            files::remove_tree(&scratch)
                .and_then(|()| fs::create_dir(&scratch))
                // Contestants write `./dev/stdin`, which works on judges that run them in `/`.
                .and_then(|()| std::os::unix::fs::symlink("/dev", scratch.join("dev")))
                .with_context(files::cannot_write(&scratch))?;
        }
        Ok(scratch)
    }

    pub fn scratch(&mut self) -> Result<PathBuf> {
        Ok(self.helper()?.folder.join("scratch"))
    }

    /// A program that could not write has failed through no fault of its own.
    pub fn check_disk_space(&mut self) -> Result<()> {
        let folder = &self.helper()?.folder;
        if files::is_disk_full(folder) {
            let place = escape::path(files::parent(folder));
            bail!("no space left on the disk that holds {place}; free some, or set TMPDIR");
        }
        Ok(())
    }

    pub(super) fn run(&mut self, request: &Request) -> Result<Measurement> {
        let reply = self.helper()?.exchange(request);
        if reply.is_err() {
            // Dropping the helper ends whatever it is running.
            self.helper = None;
        }
        reply?.map_err(|message| anyhow!(message))
    }
}

impl Helper {
    fn start() -> Result<Self> {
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

    fn exchange(&mut self, request: &Request) -> Result<Reply> {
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

impl Drop for Helper {
    fn drop(&mut self) {
        // Waiting closes the helper's input, which is its signal to clean up and end.
        if !self.process.wait().is_ok_and(|status| status.success()) {
            let _ = files::remove_tree(&self.folder);
        }
    }
}
