//! Finds the real programs behind a language's commands.
//!
//! Version managers put shims on the PATH. A shim starts other processes and reads the user's
//! files, so it cannot run confined; the program that it leads to is asked for its own path.

use std::collections::BTreeMap;
use std::env;
use std::fs::{self};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use super::csharp;
use super::language::Language;
use super::stamps;
use crate::run::VIRTUAL_ENVIRONMENT_FILE;
use crate::store::files;
use crate::text::escape;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{language} needs `{tool}`, which {trouble}; install {install}")]
pub struct MissingTool {
    language: String,
    tool: String,
    trouble: &'static str,
    install: String,
}

#[derive(Default)]
pub struct Toolchain {
    /// The real path of each program that the commands name.
    tools: BTreeMap<String, PathBuf>,
    /// The shared libraries that its programs load from outside the system's folders.
    pub libraries: Vec<PathBuf>,
}

impl Toolchain {
    pub fn locate(language: &Language) -> Result<Self, MissingTool> {
        let commands = language.build.first().into_iter().chain(language.run.first());
        let mut toolchain = Self::default();
        for tool in commands.chain(&language.needs).filter(|word| !word.starts_with('{')) {
            if toolchain.tools.contains_key(tool) {
                continue;
            }
            let missing = |trouble| MissingTool {
                language: language.name.clone(),
                tool: tool.clone(),
                trouble,
                install: language.install.clone().unwrap_or_else(|| "it".to_owned()),
            };
            // A compiler's own runtime, if it has one beside it, is the one that suits its output.
            let found =
                search(tool, toolchain.folders()).ok_or_else(|| missing("is not on the PATH"))?;
            let real = behind_shim(&found).ok_or_else(|| missing("is there but does not run"))?;
            toolchain.libraries.extend(private_libraries(&real).unwrap_or_default());
            if real.ends_with("dotnet") {
                toolchain.libraries.push(files::parent(&real).to_owned());
                toolchain
                    .tools
                    .extend(csharp::compiler(&real).map(|path| (csharp::COMPILER.into(), path)));
            }
            toolchain.tools.insert(tool.clone(), real);
        }
        Ok(toolchain)
    }

    /// The real program that a word of a command names.
    pub fn resolve(&self, word: &str) -> String {
        self.tools.get(word).map_or(word.into(), |real| real.to_string_lossy().into_owned())
    }

    pub fn programs(&self) -> impl Iterator<Item = &PathBuf> {
        self.tools.values()
    }

    pub fn folders(&self) -> impl Iterator<Item = PathBuf> {
        self.programs().map(|program| files::parent(program).to_owned())
    }

    /// Changes whenever a tool is replaced or upgraded, or a Python gets a package.
    pub fn identity(&self) -> impl Iterator<Item = String> {
        self.programs().flat_map(|program| {
            let is_python =
                program.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"py"));
            let packages = if is_python { stamps::package_folders(program) } else { Vec::new() };
            let real = program.canonicalize().unwrap_or_default();
            let stamp = |path: PathBuf| {
                let stamp =
                    fs::metadata(&path).map(|file| (file.len(), file.mtime(), file.mtime_nsec()));
                format!("{path:?} {:?}", stamp.ok())
            };
            [program.clone(), real].into_iter().chain(packages).map(stamp)
        })
    }
}

/// Asks the dynamic loader what `program` would load, which does not run it.
fn private_libraries(program: &Path) -> Option<Vec<PathBuf>> {
    let is_system = |path: &Path| {
        ["/usr/bin", "/usr/lib", "/lib", "/bin"].iter().any(|top| path.starts_with(top))
    };
    let loader = ["/lib64/ld-linux-x86-64.so.2", "/lib/ld-linux-aarch64.so.1"].map(Path::new);
    let real = program.canonicalize().ok().filter(|real| !is_system(real))?;
    let listed = query(loader.iter().find(|one| one.exists())?, &["--list", real.to_str()?])?;
    let text = String::from_utf8_lossy(&listed.stdout);
    let paths =
        text.lines().filter_map(|line| Some(line.split_once(" => ")?.1.rsplit_once(" (")?.0));
    Some(paths.map(PathBuf::from).filter(|path| !is_system(path)).collect())
}

fn search(tool: &str, first: impl Iterator<Item = PathBuf>) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    // Relative folders would let files beside a solution stand in for a toolchain.
    let folders = first.chain(env::split_paths(&path)).filter(|folder| folder.is_absolute());
    // A compiler cache would need to write to the user's home.
    let is_cache = |path: &Path| path.canonicalize().is_ok_and(|real| real.ends_with("ccache"));
    which::which_in_all(tool, env::join_paths(folders).ok(), "/").ok()?.find(|path| !is_cache(path))
}

fn behind_shim(found: &Path) -> Option<PathBuf> {
    let name = found.file_name()?.to_str()?;
    let real = found.canonicalize().ok()?;
    let told = match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        "python" | "pypy" => ask(found, &["-EsS", "-c", "import sys; print(sys.executable)"])?,
        "node" => ask(found, &["-p", "process.execPath"])?,
        "rustc" => ask(found, &["--print", "sysroot"])? + "/bin/rustc",
        "cargo" if found.with_file_name("rustup").exists() => {
            ask(&found.with_file_name("rustup"), &["which", "cargo"])?
        }
        // It prints `8.0.100 [/usr/lib/dotnet/sdk]`.
        "dotnet" => {
            ask(found, &["--list-sdks"])?.split(['[', ']']).nth(1)?.to_owned() + "/../dotnet"
        }
        "go" => ask(found, &["env", "GOROOT"])? + "/bin/go",
        "java" | "javac" if is_script(&real) || !real.ends_with(name) || real == found => {
            let home = java_home(&found.with_file_name("java"));
            return Some(home.map(|home| home.join("bin").join(name)).unwrap_or(real));
        }
        "java" | "javac" => return Some(real),
        // Compilers such as clang++ go by the name that they are called by.
        _ => return Some(found.to_owned()),
    };
    let told = PathBuf::from(told);
    // Python finds a virtual environment's packages by the path that it was started with.
    if files::parent(files::parent(&told)).join(VIRTUAL_ENVIRONMENT_FILE).is_file() {
        return Some(told);
    }
    Some(told.canonicalize().unwrap_or(real))
}

fn java_home(java: &Path) -> Option<PathBuf> {
    let beside = files::parent(files::parent(java));
    if beside.join("release").is_file() {
        return Some(beside.to_owned());
    }
    let output = query(java, &["-XshowSettings:properties", "-version"])?;
    let text = String::from_utf8_lossy(&output.stderr);
    let home = text.lines().find_map(|line| line.trim().strip_prefix("java.home = "))?;
    Some(PathBuf::from(home.trim_end_matches("/jre")))
}

fn is_script(path: &Path) -> bool {
    files::head(path, 2).is_some_and(|head| head == b"#!")
}

fn ask(program: &Path, arguments: &[&str]) -> Option<String> {
    let output = query(program, arguments)?;
    let text = String::from_utf8(output.stdout).ok().filter(|_| output.status.success())?;
    Some(text.lines().last().unwrap_or_default().to_owned())
}

pub(super) fn query(program: &Path, arguments: &[&str]) -> Option<Output> {
    log::debug!("asking a toolchain: {} {}", escape::path(program), escape::shell_line(arguments));
    // Away from any .python-version or rust-toolchain.toml that lies beside a solution.
    Command::new(program).args(arguments).current_dir("/").stdin(Stdio::null()).output().ok()
}
