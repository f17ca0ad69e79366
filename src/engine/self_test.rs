//! Tests the confinement by running this binary inside it and having it try to get out.

use std::ffi::OsString;
use std::net::{SocketAddr, TcpStream};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Result, bail};
use rustix::process::{getppid, test_kill_process};

use super::pool::Worker;
use crate::build::{Author, Built, Call, Includes, Library, Source};
use crate::run::Limits;
use crate::store::Data;

/// The hidden first argument that makes the binary try to escape.
pub const SELF_TEST_ARGUMENT: &str = "__self-test";
const STARTED: &str = "started";

/// The escapes that worked for a confined program. One is to connect to `listener`.
pub fn try_escapes(worker: &mut Worker, listener: SocketAddr) -> Result<Vec<String>> {
    let (builder, runner) = (&worker.engine.builder, &mut worker.runner);
    let includes =
        Includes { library: &Library::default(), author: Author::User, is_solution: false };
    let source = Source::read(&env::current_exe()?, &builder.languages, None, includes)?;
    let Built::Ready(program) = builder.build(runner, &source)? else {
        bail!("cannot copy the binary")
    };
    let outside = runner.stage("outside", &Data::Bytes(b"private".into()))?;
    let arguments: [OsString; 3] =
        [SELF_TEST_ARGUMENT.into(), outside.into(), listener.to_string().into()];
    let run = program
        .run(runner, &Call { arguments: &arguments, ..Call::new("self-test", Limits::DEFAULT) })?;
    let said = fs::read_to_string(&run.stdout)?;
    let mut lines = said.lines().map(String::from);
    if lines.next().as_deref() != Some(STARTED) {
        bail!("a confined program {} before it could start", run.measured.exit);
    }
    Ok(lines.collect())
}

/// The confined side. Prints a line for each thing that worked.
pub fn attempt_escapes(outside: &Path, listener: &str) {
    let report = |what: &str, has_worked: bool| {
        if has_worked {
            println!("{what}");
        }
    };
    report(STARTED, true);
    report("read a file", fs::read(outside).is_ok());
    report("write a file", fs::write(outside, "changed").is_ok());
    let address = listener.parse::<SocketAddr>();
    report("connect", address.is_ok_and(|to| TcpStream::connect(to).is_ok()));
    report("signal", getppid().is_some_and(|parent| test_kill_process(parent).is_ok()));
    let ours = ["PATH", "LC_ALL", "USER", "HOME", "TMPDIR"].map(OsString::from);
    report("see the environment", !env::vars_os().all(|(name, _)| ours.contains(&name)));
    // Last, because confinement ends the program for it.
    report("start a process", Command::new("/bin/sh").args(["-c", ":"]).status().is_ok());
}
