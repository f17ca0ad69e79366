//! A folder to work in, the binary, and ways to look at what it did.

use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, fs};

use serde_json::Value;

/// Ends the test, visibly, unless the programs are installed.
macro_rules! needs {
    ($($program:expr),+) => {
        if !($(crate::support::has($program))&&+) {
            return;
        }
    };
}

pub const SAMPLE: &str = "4 5\n0 0 0 0 0\n0 0 1 0 0\n0 0 0 0 0\n0 0 0 0 0\n2 2 1 1 1 4\n";

/// The PATH with the system's Python first, since a version manager's takes thrice as long to start.
static DIRECT_PATH: LazyLock<OsString> = LazyLock::new(|| {
    let folder =
        env::temp_dir().join(format!("hardcase-tests-{}-bin", rustix::process::geteuid().as_raw()));
    let system = Path::new("/usr/bin/python3");
    if system.exists() && fs::create_dir_all(&folder).is_ok() {
        // An earlier run may have made it.
        let _ = std::os::unix::fs::symlink(system, folder.join("python3"));
    }
    let path = env::var_os("PATH").unwrap_or_default();
    env::join_paths([folder].into_iter().chain(env::split_paths(&path))).unwrap()
});

pub fn has(program: &str) -> bool {
    let folders = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&folders).any(|folder| folder.join(program).is_file())
        || skip(&format!("{program} is not installed"))
}

/// Always false. In CI, where nothing may be missing, it fails the test instead.
pub fn skip(why: &str) -> bool {
    assert!(env::var_os("HARDCASE_TEST_EVERYTHING").is_none(), "{why}");
    let test = std::thread::current();
    // Unlike eprintln, this is not swallowed when the test passes.
    let line = format!("SKIPPED in {}: {why}\n", test.name().unwrap_or("a test"));
    std::io::stderr().write_all(line.as_bytes()).unwrap();
    false
}

/// Both can be set at run time, so that a copy of the suite can run as another user.
pub fn binary() -> PathBuf {
    env::var_os("CARGO_BIN_EXE_hardcase").unwrap_or(env!("CARGO_BIN_EXE_hardcase").into()).into()
}

pub fn testdata(path: &str) -> String {
    let root = env::var("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    format!("{root}/testdata/{path}")
}

pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !condition() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub fn signal(child: &Child, signal: rustix::process::Signal) {
    rustix::process::kill_process(rustix::process::Pid::from_child(child), signal).unwrap();
}

pub struct Workspace {
    folder: tempfile::TempDir,
    cache: PathBuf,
    /// The value of HARDCASE_PROBLEM.
    problem: &'static str,
}

impl Workspace {
    /// Shares one cache with the other tests, so that nothing is built twice.
    pub fn new() -> Self {
        let user = rustix::process::geteuid().as_raw();
        let cache = env::temp_dir().join(format!("hardcase-tests-{user}"));
        Self { folder: tempfile::tempdir().unwrap(), cache, problem: "" }
    }

    /// Its commands work on the built-in problem.
    pub fn built_in(self) -> Self {
        Self { problem: "rectangle-escape", ..self }
    }

    pub fn with_own_cache() -> Self {
        let workspace = Self::new();
        Self { cache: workspace.path(".cache"), ..workspace }
    }

    /// The entries of the cache whose names start with `prefix`.
    pub fn cached(&self, prefix: &str) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.cache.join("entries-v1")).unwrap().flatten();
        let matching = entries.filter(|one| one.file_name().to_string_lossy().starts_with(prefix));
        matching.map(|entry| entry.path()).collect()
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn script(&self, name: &str, body: &str) -> &Self {
        self.write(name, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    pub fn read(&self, name: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn edit(&self, name: &str, from: &str, to: &str) -> &Self {
        let text = self.read(name);
        assert!(text.contains(from), "{name} has no {from:?}");
        self.write(name, text.replacen(from, to, 1))
    }

    /// Copies a file or a folder of testdata.
    pub fn copy(&self, from: &str, to: &str) -> &Self {
        let source = PathBuf::from(testdata(from));
        for (name, bytes) in files_under(&source) {
            self.write(if source.is_dir() { Path::new(to).join(name) } else { to.into() }, bytes);
        }
        self
    }

    /// Adds a case to the folder `t`.
    pub fn case(&self, name: &str, input: &str, answer: &str) -> &Self {
        self.write(format!("t/{name}.in"), format!("{input}\n"));
        self.write(format!("t/{name}.out"), format!("{answer}\n"))
    }

    pub fn compile(&self, source: &str, executable: &str) -> &Self {
        let arguments = [&testdata(source), "-O2", "-w", "-pthread", "-o", executable];
        Output::of(self.program("gcc").args(arguments)).exits(0);
        self
    }

    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.folder.path()).env("HARDCASE_CACHE_DIR", &self.cache);
        command.env("PATH", &*DIRECT_PATH).env("HARDCASE_PROBLEM", self.problem);
        command.env("XDG_CONFIG_HOME", self.path(".config"));
        for variable in ["HARDCASE_CONFIG", "HARDCASE_CACHE_LIMIT", "CLICOLOR_FORCE", "NO_COLOR"] {
            command.env_remove(variable);
        }
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// hardcase, with `line` split at spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(binary());
        command.args(line.split_whitespace());
        command
    }

    pub fn run(&self, line: &str) -> Output {
        Output::of(&mut self.command(line))
    }

    /// Like [`run`](Self::run), after `setup` in the same shell.
    pub fn run_after(&self, setup: &str, line: &str) -> Output {
        self.paste(&format!("{setup}; exec '{}' {line}", binary().display()))
    }

    /// Writes A plus B, with programs that start faster than those of `init`. `keys` go first in
    /// its hardcase.toml.
    pub fn sum_problem(&self, keys: &str) -> &Self {
        let family = "[[family]]\nname = 'pair'\ngenerator = 'gen.sh'\nargs = ['{seed}', '{index}']\ncount = 5";
        self.write(
            "hardcase.toml",
            format!("name = 'Sum'\nreference = 'sum.sh'\n{keys}\n{family}\n"),
        );
        self.script("gen.sh", "echo $(($1 % 1000)) $2")
            .script("sum.sh", "read a b; echo $((a + b))")
    }

    /// Runs a line that hardcase printed, as a user would paste it.
    pub fn paste(&self, line: &str) -> Output {
        Output::of(self.program("bash").args(["-c", line]))
    }

    /// Judges one solution on the folder `t`, and returns its part of the report.
    pub fn judge(&self, arguments: &str) -> Value {
        self.run(&format!("check --tests t --json - {arguments}")).json()["solutions"][0].take()
    }
}

/// Every file at or below `root`, by its relative path.
pub fn files_under(root: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(root).sort_by_file_name().into_iter().flatten();
    let read = |entry: walkdir::DirEntry| {
        (entry.path().strip_prefix(root).unwrap().to_owned(), fs::read(entry.path()).unwrap())
    };
    entries.filter(|entry| entry.file_type().is_file()).map(read).collect()
}

pub struct Output {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        Self::wait(command.spawn().unwrap())
    }

    pub fn wait(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|one| String::from_utf8(one).unwrap());
        Self { code: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    fn require(self, holds: bool, what: String) -> Self {
        let Self { code, stdout, stderr } = &self;
        assert!(holds, "expected {what}\nexit: {code:?}\nstdout:\n{stdout}\nstderr:\n{stderr}");
        self
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        let holds = self.code == Some(code);
        self.require(holds, format!("exit code {code}"))
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        let holds = self.stdout.contains(text);
        self.require(holds, format!("{text:?} on standard output"))
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let holds = self.stderr.contains(text);
        self.require(holds, format!("{text:?} on standard error"))
    }

    #[track_caller]
    pub fn omits(self, text: &str) -> Self {
        let holds = !self.stdout.contains(text) && !self.stderr.contains(text);
        self.require(holds, format!("no {text:?}"))
    }

    /// The rest of the first line of standard output that holds `marker`.
    #[track_caller]
    pub fn after(&self, marker: &str) -> &str {
        let rest = self.stdout.split_once(marker).unwrap_or_else(|| panic!("{}", self.stdout)).1;
        rest.trim_start().lines().next().unwrap()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|why| panic!("{why}: {}", self.stderr))
    }
}

/// One field of every element of a JSON array, as text.
pub fn column(array: &Value, field: &str) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    array.as_array().unwrap().iter().map(|element| text(&element[field])).collect()
}

#[track_caller]
pub fn assert_holds(value: &Value, text: &str) {
    assert!(value.as_str().is_some_and(|all| all.contains(text)), "{value} lacks {text:?}");
}
