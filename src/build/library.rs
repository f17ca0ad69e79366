//! What a problem adds to the programs that are built for it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::{entry, raw_bytes, tokens};
use crate::store::files;

/// The ICPC languages that are another with a library: their codes, that language, and what a source then holds.
pub const VARIANTS: [(&str, &str, &str); 3] =
    [("python3numpy", "python", "numpy"), ("cppgmp", "cpp", "<gmp"), ("cgmp", "c", "<gmp")];

#[derive(Clone, Debug, Default)]
pub struct Library {
    /// Headers and modules for the setter's programs and the known submissions.
    pub own_folders: Vec<PathBuf>,
    /// Headers and modules for every program.
    pub shared_folders: Vec<PathBuf>,
    /// Headers that are in no file, by name.
    pub headers: BTreeMap<String, String>,
    /// What each `{{name}}` in the problem's own programs stands for.
    pub constants: BTreeMap<String, String>,
    /// The folder whose files are laid over each solution, by language, or for any under `None`.
    pub graders: BTreeMap<Option<String>, PathBuf>,
    /// A solution that has a `main` of its own does without the grader.
    pub is_grader_optional: bool,
    /// How particular programs are built, by their absolute paths.
    pub dialects: BTreeMap<PathBuf, Dialect>,
    /// Python runs on PyPy, where that is installed.
    pub prefers_pypy: bool,
    /// The time and memory that a build may take, where those pass the usual.
    pub build_limits: (Duration, u64),
}

#[derive(Clone, Debug, Default)]
pub struct Dialect {
    pub language: Option<String>,
    /// The language's code in its package, which may be one of [`VARIANTS`].
    pub variant: Option<String>,
    /// Such as `gnu++14`.
    pub standard: Option<&'static str>,
    /// The name of the file or class that starts a program of several files.
    pub entry: Option<String>,
}

/// Whose program it is. Its files are read outside any confinement, so this bounds them.
#[derive(Clone, Copy)]
pub enum Author<'a> {
    /// The user's own, which may include anything.
    User,
    /// That of a package in this folder.
    Package(&'a Path),
    /// A contestant's, which may include only code that lies near it, and none of the setter's.
    Contestant(&'a dyn Setter),
}

/// What a problem keeps from contestants.
pub trait Setter: Sync {
    /// Only a solution that lies in this folder may include anything from it.
    fn folder(&self) -> Option<&Path>;
    /// Whether this file is the reference, or lies among the known submissions.
    fn has_solution(&self, file: &Path) -> bool;
}

/// How one program is put together.
#[derive(Clone, Copy)]
pub struct Includes<'a> {
    pub library: &'a Library,
    pub author: Author<'a>,
    pub is_solution: bool,
}

impl Library {
    pub fn dialect_of(&self, path: &Path) -> Dialect {
        self.dialects.get(&files::normalised(path)).cloned().unwrap_or_default()
    }

    pub fn set_dialect(&mut self, path: &Path, dialect: Dialect) {
        self.dialects.insert(files::normalised(path), dialect);
    }

    pub fn with_constants(&self, mut text: String) -> String {
        for (name, value) in &self.constants {
            text = text.replace(&format!("{{{{{name}}}}}"), value);
        }
        text
    }
}

impl Includes<'_> {
    pub(super) fn is_contestants(&self) -> bool {
        matches!(self.author, Author::Contestant(_))
    }

    pub(super) fn folders(&self) -> impl Iterator<Item = &Path> {
        let own = self.library.own_folders.iter().filter(|_| !self.is_contestants());
        self.library.shared_folders.iter().chain(own).map(AsRef::as_ref)
    }

    /// The real path of the file called `wanted`, from the program's folder or else from the library.
    pub(super) fn find(&self, wanted: &str, home: &Path) -> Option<PathBuf> {
        let starts = [home].into_iter().chain(self.folders());
        let found = starts.filter_map(|folder| folder.join(wanted).canonicalize().ok());
        found.filter(|file| file.is_file()).find(|file| self.allows(file, home))
    }

    /// Whether the program in the folder `home` may have the file at this real path.
    pub(super) fn allows(&self, file: &Path, home: &Path) -> bool {
        // `mod` takes in another solution as `#include` does.
        self.allows_from(file, home, entry::is_code(file), false)
            && !(self.is_contestants() && files::extension(file) == "rs" && is_program(file))
    }

    /// The same for a file that C or C++ includes, which may also come from its header path.
    pub(super) fn allows_header(&self, file: &Path, home: &Path, is_on_path: bool) -> bool {
        self.allows_from(file, home, entry::is_c_code(file), is_on_path)
    }

    /// `is_reached` is for a place that counts as near, wherever it is.
    pub(super) fn allows_from(
        &self,
        file: &Path,
        home: &Path,
        is_code: bool,
        is_reached: bool,
    ) -> bool {
        let is_in = |folder: &Path| folder.canonicalize().is_ok_and(|real| file.starts_with(real));
        let is_shared = self.folders().any(is_in);
        match self.author {
            Author::User => true,
            // A contest's problems often share headers that lie beside them.
            Author::Package(folder) if is_code => {
                is_shared || is_reached || is_in(&folder.join(".."))
            }
            Author::Package(folder) => is_shared || (is_in(folder) && !self.is_solution),
            Author::Contestant(setter) => {
                let is_closed = setter
                    .folder()
                    .is_some_and(|folder| is_in(folder) && !files::is_inside(home, folder));
                let is_near =
                    is_code && !is_closed && (is_reached || is_in(home) || is_in(Path::new(".")));
                // Another solution is no header. Under a grader it has no `main` to tell it by.
                let is_c = entry::C_SOURCES.contains(&&*files::extension(file));
                let is_a_solution = || {
                    is_c && !is_shared && !self.library.graders.is_empty()
                        || (is_c || setter.has_solution(file)) && is_program(file)
                };
                (is_near || is_shared && (is_code || file.extension().is_none()))
                    && !is_a_solution()
            }
        }
    }

    pub(super) fn text_of(&self, path: &Path) -> Result<String> {
        Ok(self.fill(read(path)?))
    }

    pub(super) fn fill(&self, text: String) -> String {
        if self.is_contestants() { text } else { self.library.with_constants(text) }
    }
}

/// Whether a source can be started, or includes a template that can.
fn is_program(path: &Path) -> bool {
    let (extension, text) = (files::extension(path), read(path).unwrap_or_default());
    let included =
        text.lines().filter_map(tokens::included).map(|(name, _)| files::parent(path).join(name));
    let mut headers =
        included.filter(|header| header.is_file()).filter_map(|header| read(&header).ok());
    entry::starts(&extension, &text) || headers.any(|text| entry::starts(&extension, &text))
}

pub(super) fn read(path: &Path) -> Result<String> {
    Ok(raw_bytes::text(&files::read(path, files::MAX_SOURCE_BYTES)?))
}
