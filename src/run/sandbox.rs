//! Decides whether programs are confined, and which folders a confined one may read.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fs};

use anyhow::{Result, bail};

use super::os;
use super::protocol::Confinement;
use crate::store::files;

pub const VIRTUAL_ENVIRONMENT_FILE: &str = "pyvenv.cfg";

/// What runtimes need from any machine. /usr/src and the like stay out: projects live there.
#[rustfmt::skip]
const SYSTEM: &[&str] = &[
    "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/include", "/usr/share",
    "/usr/local/lib", "/usr/local/include", "/bin", "/lib", "/lib64", "/nix/store",
    "/etc/ld.so.cache", "/etc/localtime", "/etc/ssl/openssl.cnf", "/etc/crypto-policies",
    "/dev/urandom", "/dev/random", "/dev/zero", "/proc/cpuinfo", "/proc/meminfo",
    "/sys/devices/system/cpu",
];

/// The parts of a prefix such as /usr/local or a home folder that belong to its programs.
const PREFIX_PARTS: &[&str] =
    &["bin", "lib", "lib64", "libexec", "include", VIRTUAL_ENVIRONMENT_FILE];

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum SandboxMode {
    /// Confine programs where the kernel can; otherwise warn and apply the limits only
    Auto,
    /// Refuse to run a program that cannot be confined
    Required,
    /// Apply the limits only
    Off,
}

pub struct Sandbox {
    pub mode: SandboxMode,
    /// Folders that stay closed even if they lie inside a readable one.
    private: Vec<PathBuf>,
    is_active: OnceLock<Result<bool, String>>,
}

impl Sandbox {
    /// `private` names the folders that hold answers.
    pub fn new(mode: SandboxMode, private: &[PathBuf]) -> Self {
        let private = private.iter().filter_map(|path| path.canonicalize().ok()).collect();
        Self { mode, private, is_active: OnceLock::new() }
    }

    pub fn is_active(&self) -> Result<bool> {
        let decide = || match (self.mode, os::confinement_support()) {
            (SandboxMode::Off, _) => Ok(false),
            (_, Ok(_)) => Ok(true),
            (SandboxMode::Required, Err(why)) => Err(why),
            (SandboxMode::Auto, Err(why)) => {
                log::warn!(
                    "{why}, so programs run unconfined, with limits only; judge only code that \
                     you trust, or refuse with --sandbox required"
                );
                Ok(false)
            }
        };
        match self.is_active.get_or_init(decide) {
            Ok(active) => Ok(*active),
            Err(why) => bail!("--sandbox required, but {why}"),
        }
    }

    /// Lets a program read the system, the installations of `tools`, and `extra`.
    pub fn confinement<'a>(
        &self,
        tools: impl Iterator<Item = &'a PathBuf>,
        extra: &[PathBuf],
        cache: &Path,
    ) -> Result<Option<Confinement>> {
        if !self.is_active()? {
            return Ok(None);
        }
        let mut roots: Vec<PathBuf> = SYSTEM.iter().map(PathBuf::from).collect();
        roots.extend_from_slice(extra);
        for tool in tools {
            let both = [Some(tool.clone()), tool.canonicalize().ok()];
            roots.extend(both.iter().flatten().flat_map(|path| installation(path)));
            if tool.ends_with("java") {
                roots.extend(java_settings());
            }
        }
        let mut roots: Vec<_> = roots.iter().filter_map(|path| path.canonicalize().ok()).collect();
        roots.sort();
        roots.dedup_by(|inner, outer| inner.starts_with(outer));

        let private: Vec<&Path> = self.private.iter().map(AsRef::as_ref).chain([cache]).collect();
        let readable = roots.into_iter().flat_map(|root| without(root, &private)).collect();
        Ok(Some(Confinement { readable, ..Confinement::default() }))
    }
}

/// The folders of the installation that `program` is part of.
fn installation(program: &Path) -> Vec<PathBuf> {
    let folder = files::parent(program);
    if !folder.ends_with("bin") {
        return vec![program.to_owned()];
    }
    // Homebrew keeps each library in a keg of its own, and links them into the folders beside.
    let cellar = folder.ancestors().find(|above| above.ends_with("Cellar"));
    if let Some(brew) = cellar.map(files::parent) {
        return ["Cellar", "opt", "bin", "lib", "include"].map(|part| brew.join(part)).into();
    }
    let prefix = files::parent(folder);
    let home = env::var_os("HOME").map(|home| Path::new(&home).join(".local"));
    let personal =
        [home, env::current_dir().ok(), Some(env::temp_dir()), Some("/usr/local".into())];
    // A virtual environment may have been made right in a project's folder.
    let is_shared = prefix.join(VIRTUAL_ENVIRONMENT_FILE).exists();
    if is_shared || personal.iter().flatten().any(|path| path.starts_with(prefix)) {
        return PREFIX_PARTS.iter().map(|part| prefix.join(part)).collect();
    }
    vec![prefix.to_owned()]
}

/// Distributions move a JDK's security settings to /etc.
fn java_settings() -> impl Iterator<Item = PathBuf> {
    let is_java = |entry: &fs::DirEntry| entry.file_name().as_encoded_bytes().starts_with(b"java");
    files::listing("/etc").filter(is_java).map(|entry| entry.path())
}

/// Landlock can only allow, so a folder with a private one inside is allowed entry by entry.
fn without(root: PathBuf, private: &[&Path]) -> Vec<PathBuf> {
    if private.contains(&root.as_path()) || root.to_str().is_none() {
        return Vec::new();
    }
    if !private.iter().any(|path| path.starts_with(&root)) {
        return vec![root];
    }
    let entries = files::listing(&root);
    // A rule on a link would open whatever it points to.
    let entries = entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()));
    entries.flat_map(|entry| without(entry.path(), private)).collect()
}
