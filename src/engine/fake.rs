//! An engine whose programs are closures, for tests that start no process.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use tempfile::TempDir;

use super::pool::Engine;
use crate::build::{Builder, Languages};
use crate::run::{
    Conversation, Exchange, Exit, Launcher, Machine, Measurement, Request, Sandbox, SandboxMode,
    Wanted,
};
use crate::store::cache::Cache;
use crate::store::files;

/// What a fake program is given.
pub struct Given {
    pub input: String,
    pub arguments: Vec<String>,
}

/// What it does.
pub struct Did {
    pub output: String,
    pub exit: Exit,
    pub cpu: Duration,
}

impl Did {
    pub fn print(output: impl ToString) -> Self {
        Self { output: output.to_string(), exit: Exit::Code(0), cpu: Duration::ZERO }
    }

    pub fn exit(code: i32) -> Self {
        Self { exit: Exit::Code(code), ..Self::print("") }
    }

    pub fn taking(self, millis: u64) -> Self {
        Self { cpu: Duration::from_millis(millis), ..self }
    }
}

#[derive(Default)]
struct Programs {
    by_name: HashMap<String, Box<dyn FnMut(Given) -> Did + Send>>,
    runs: Vec<String>,
}

pub struct Fake {
    pub engine: Engine,
    programs: Arc<Mutex<Programs>>,
    folder: TempDir,
}

impl Fake {
    pub fn new(jobs: usize) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let programs = Arc::<Mutex<Programs>>::default();
        let shared = Arc::clone(&programs);
        let machine = Machine::new(move || Ok(FakeLauncher(tempfile::tempdir()?, shared.clone())));
        let cache = Cache::new(Some(folder.path().join("cache")), u64::MAX);
        let sandbox = Sandbox::new(SandboxMode::Off, &[]);
        let builder = Builder::new(cache, Languages::default(), sandbox, 1.0);
        Self { engine: Engine::new(builder, machine, jobs), programs, folder }
    }

    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.folder.path().join(name);
        files::write(&path, text.as_bytes()).unwrap();
        path
    }

    /// A file that builds into a program with this behaviour.
    pub fn program(&self, name: &str, run: impl FnMut(Given) -> Did + Send + 'static) -> PathBuf {
        self.programs.lock().unwrap().by_name.insert(name.to_owned(), Box::new(run));
        self.write(name, &format!("#!{name}"))
    }

    pub fn runs_of(&self, name: &str) -> usize {
        self.programs.lock().unwrap().runs.iter().filter(|run| *run == name).count()
    }
}

struct FakeLauncher(TempDir, Arc<Mutex<Programs>>);

impl Launcher for FakeLauncher {
    fn folder(&self) -> &Path {
        self.0.path()
    }

    fn converse(&mut self, _: &Conversation) -> Result<Exchange> {
        anyhow::bail!("closures hold no conversations")
    }

    fn launch(&mut self, request: &Request, _: &Wanted) -> Result<Result<Measurement, String>> {
        let name = fs::read_to_string(&request.command[0])?[2..].trim_end().to_owned();
        let given = Given {
            input: request.stdin.as_ref().map(fs::read_to_string).transpose()?.unwrap_or_default(),
            arguments: request.command[1..].iter().map(|word| word.display().to_string()).collect(),
        };
        let mut programs = self.1.lock().unwrap();
        let Did { output, exit, cpu } = programs.by_name.get_mut(&name).unwrap()(given);
        programs.runs.push(name);
        fs::write(request.stdout.as_ref().unwrap(), &output)?;
        Ok(Ok(Measurement {
            exit,
            stopped_by: None,
            cpu,
            wall: cpu,
            peak_memory: 1 << 20,
            output_bytes: output.len() as u64,
            has_read_input: true,
            stderr: Vec::new(),
        }))
    }
}
