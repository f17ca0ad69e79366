//! The folders in which a header is looked for, besides a problem's own.

use std::env;
use std::path::{Path, PathBuf};

use crate::store::files;

pub struct HeaderPath {
    /// What the caller's `CPATH` and the like name. Their headers are copied, so the compiler
    /// cannot read the other files there.
    pub callers: Vec<PathBuf>,
    /// Those of them that are part of the system, where the compiler may look by itself.
    pub system: Vec<PathBuf>,
    /// The program's folder, and those above it up to the top of its Git repository.
    pub own: Vec<PathBuf>,
}

impl HeaderPath {
    /// For a program in the folder `home`, whose language has this extension.
    pub fn new(home: &Path, extension: &str) -> Self {
        let variables =
            ["CPATH", if extension == "c" { "C_INCLUDE_PATH" } else { "CPLUS_INCLUDE_PATH" }];
        let lists = variables.into_iter().filter_map(env::var_os).filter(|list| !list.is_empty());
        // An empty item is the current folder.
        let folders = lists.flat_map(|list| Vec::from_iter(env::split_paths(&list)));
        let folders = folders.filter_map(|folder| Path::new(".").join(folder).canonicalize().ok());
        let is_system = |folder: &PathBuf| {
            ["/usr/include", "/usr/local/include", "/usr/lib"]
                .iter()
                .any(|top| folder.starts_with(top))
                || ["stdio.h", "cstdio"].iter().any(|name| folder.join(name).exists())
        };
        let (system, callers) = folders.partition(is_system);
        let home = files::normalised(home);
        let top = files::repository_of(&home).unwrap_or(home.clone());
        let own = home.ancestors().take_while(|above| above.starts_with(&top));
        Self { callers, system, own: own.map(Path::to_owned).collect() }
    }

    /// Whether a program's headers may come from this real path.
    pub fn holds(&self, file: &Path) -> bool {
        self.callers.iter().chain(self.own.last()).any(|folder| files::is_inside(file, folder))
    }
}
