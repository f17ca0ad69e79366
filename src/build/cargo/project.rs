//! Finds the Cargo project of a solution, and copies what the solution needs of it.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Result, anyhow, bail};
use itertools::Itertools;
use walkdir::WalkDir;

use super::manifest::{Dependency, Metadata, Package};
use crate::build::language::Language;
use crate::build::library::{Includes, read};
use crate::build::source::Source;
use crate::build::{entry, tokens, toolchain};
use crate::error::usage;
use crate::parallel::lock;
use crate::store::files;
use crate::text::escape;

const MANIFEST: &str = "Cargo.toml";
/// What the folder of a local crate's copy starts with.
pub(super) const LOCAL: &str = "local-";
const ROOT: &str = "[package]\nname = \"hardcase-solution\"\nversion = \"0.0.0\"\nedition = \"2021\"\n[workspace]\n";

type Files = BTreeMap<String, Vec<u8>>;

#[derive(Default)]
pub struct Project {
    pub(super) manifest: PathBuf,
    /// `None` if the user's config file chooses it.
    pub(super) edition: Option<String>,
    /// The solution's, and the package's own library.
    dependencies: Vec<Dependency>,
    /// The local crates that those lead to, by their folders, each with its sources or why it cannot be used.
    local: BTreeMap<PathBuf, Result<(Package, Files), String>>,
    lock_file: Option<Vec<u8>>,
    /// Why none of its crates can be built.
    obstacle: Option<String>,
}

/// The folder of the nearest Cargo.toml above a file.
fn package_of(file: &Path) -> Option<PathBuf> {
    let whole = files::normalised(file);
    whole.ancestors().skip(1).find(|above| above.join(MANIFEST).is_file()).map(Path::to_owned)
}

/// Whether it is a module or a test of a Cargo package, and so no solution.
pub fn is_library_file(path: &Path) -> bool {
    let is_in_package = |package: PathBuf| {
        ["src", "tests", "benches"].iter().any(|part| files::is_inside(path, &package.join(part)))
    };
    let is_placed_as_program =
        path.ends_with("main.rs") || files::parent(&files::normalised(path)).ends_with("bin");
    files::extension(path) == "rs"
        && !is_placed_as_program
        && package_of(path).is_some_and(is_in_package)
        && read(path).is_ok_and(|text| !entry::starts("rs", &text))
}

impl Project {
    /// `None` unless Cargo takes the file at `path` for a program.
    pub fn of(path: &Path, language: &Language, includes: Includes) -> Result<Option<Self>> {
        if is_library_file(path) {
            return Err(usage!(
                "{} is part of a library, and no solution; name a program, as in src/bin/",
                escape::path(path)
            ));
        }
        let Some(folder) = package_of(path) else { return Ok(None) };
        let manifest = folder.join(MANIFEST);
        let may_be_target =
            ["src", "examples"].iter().any(|part| files::is_inside(path, &folder.join(part)))
                || read(&manifest)?.contains(&files::name(path));
        if !may_be_target {
            return Ok(None);
        }
        let (package, workspace) = match describe(&folder) {
            Ok(found) => found,
            Err(why) => {
                log::warn!("{why}; {} is built without its crates", escape::path(path));
                return Ok(Some(Self { obstacle: Some(why), ..Self::default() }));
            }
        };
        let Some(target) = package.targets.iter().find(|one| files::is_same(&one.src_path, path))
        else {
            return Ok(None);
        };
        let root = workspace.join(MANIFEST);
        let is_patched = read(&root)?.lines().any(|line| line.trim_start().starts_with("[patch"));
        let obstacle = is_patched.then(|| {
            format!(
                "{}: `[patch]` is not supported; name the crate's `path` or `git` in its dependency",
                escape::path(&root)
            )
        });
        let is_usable = |one: &&Dependency| {
            one.kind.is_none() || one.kind.as_deref() == Some("dev") && target.is(&["example"])
        };
        let own =
            package.dependencies.iter().filter(is_usable).cloned().chain(package.as_dependency());
        let dependencies = Vec::from_iter(own.unique_by(|one| one.key().to_owned()));

        let top = files::repository_of(&folder).unwrap_or(workspace.clone());
        let allows = |file: &Path| {
            let is_reached = files::is_inside(file, &top);
            file.canonicalize()
                .is_ok_and(|real| includes.allows_from(&real, &folder, true, is_reached))
        };
        let mut local = BTreeMap::new();
        let mut pending = Vec::from_iter(dependencies.iter().filter_map(|one| one.path.clone()));
        while let Some(next) = pending.pop() {
            local.entry(next).or_insert_with_key(|folder| {
                if !allows(&folder.join(MANIFEST)) {
                    return Err(format!("the crate {} lies outside the solution's repository; allow it with --include {0}", escape::path(folder)));
                }
                let (package, _) = describe(folder)?;
                pending.extend(package.dependencies.iter().filter_map(|one| one.path.clone()));
                let sources = library_sources(&package, &allows);
                Ok((package, sources))
            });
        }
        Ok(Some(Self {
            manifest: files::shortened(&manifest),
            edition: Some(target.edition.clone()).filter(|_| !language.has_custom_build),
            dependencies,
            local,
            obstacle,
            lock_file: Some(workspace.join("Cargo.lock"))
                .filter(|path| files::is_plain(path))
                .and_then(|path| read(&path).ok())
                .map(Into::into),
        }))
    }

    /// The files of a project that depends on the crates that `source` names, or on all. None if there are no such crates.
    pub(super) fn crates_for(&self, source: &Source, takes_all: bool) -> Result<Files> {
        let mut contents = Files::new();
        let mut pending = vec![(None, words_of(&source.files), &self.dependencies)];
        let mut copies: Vec<&Path> = Vec::new();
        while let Some((copy, words, dependencies)) = pending.pop() {
            let (mut tables, up) = (String::new(), if copy.is_some() { "../" } else { "" });
            let is_needed = |one: &&Dependency| match copy {
                None => takes_all || is_named(one, &words),
                // A library's features may name any of these.
                Some(_) => {
                    one.kind.as_deref() != Some("dev")
                        && (takes_all || one.optional || is_named(one, &words))
                }
            };
            for dependency in dependencies.iter().filter(is_needed) {
                let mut place = None;
                if let Some(folder) = &dependency.path {
                    let (package, sources) =
                        self.local[folder].as_ref().map_err(|why| usage!("{why}"))?;
                    let library = package
                        .library()
                        .ok_or_else(|| anyhow!("{} has no library", escape::path(folder)))?;
                    let name = format!("{LOCAL}{}", package.name);
                    if !copies.contains(&&**folder) {
                        copies.push(folder);
                        let head = package.head(library);
                        let mut words = words_of(sources);
                        words.extend(package.features.values().flatten().filter_map(|item| {
                            Some(item.split(['/', '?']).next()?.replace('-', "_"))
                        }));
                        contents.extend(
                            sources
                                .iter()
                                .map(|(path, text)| (format!("{name}/{path}"), text.clone())),
                        );
                        contents.insert(format!("{name}/{MANIFEST}"), head.into());
                        pending.push((Some(name.clone()), words, &package.dependencies));
                    }
                    place = Some(format!("{up}{name}"));
                }
                tables += &dependency.table(place, dependency.optional && copy.is_some());
            }
            match copy {
                Some(name) => {
                    contents.entry(format!("{name}/{MANIFEST}")).or_default().extend(tables.bytes())
                }
                None if tables.is_empty() => {}
                None => {
                    contents.insert(MANIFEST.into(), format!("{ROOT}{tables}").into());
                    contents.insert("src/main.rs".into(), b"fn main() {}\n".into());
                    contents.extend(self.lock_file.clone().map(|text| ("Cargo.lock".into(), text)));
                }
            }
        }
        match &self.obstacle {
            Some(why) if takes_all || !contents.is_empty() => bail!("{why}"),
            _ => Ok(contents),
        }
    }
}

impl Source {
    /// Whether it needs crates that a judge outside its Cargo project lacks.
    pub fn needs_crates(&self) -> bool {
        self.project.as_ref().is_some_and(|project| {
            !project.crates_for(self, false).is_ok_and(|files| files.is_empty())
        })
    }
}

/// The words that stand before `::` or after `crate` or `use`, as a crate's name does.
fn words_of(sources: &Files) -> HashSet<String> {
    let mut words = HashSet::new();
    for text in sources.values().map(|bytes| String::from_utf8_lossy(bytes)) {
        for three in tokens::split(&text).windows(3) {
            if let [word, ":", ":"] | ["crate" | "use", word, _] = three {
                words.insert((*word).to_owned());
            }
        }
    }
    words
}

/// `ac-library-rs` is `ac_library` in code.
fn is_named(dependency: &Dependency, words: &HashSet<String>) -> bool {
    let name = dependency.key().replace('-', "_");
    words.contains(&name) || words.contains(name.trim_end_matches("_rs"))
}

/// The Rust files of a package, without its programs.
fn library_sources(package: &Package, allows: &dyn Fn(&Path) -> bool) -> Files {
    let programs = Vec::from_iter(
        package.targets.iter().filter(|one| one.is(&["bin", "example", "test", "bench"])),
    );
    let is_part = |entry: &walkdir::DirEntry| {
        let is_other_package = entry.path().join(MANIFEST).exists();
        entry.depth() == 0
            || !(files::is_hidden(entry)
                || files::is_build_folder(entry)
                || is_other_package
                || entry.path().ends_with("src/bin"))
    };
    let paths = WalkDir::new(package.folder()).into_iter().filter_entry(is_part).flatten();
    let paths = paths.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path);
    // Libraries often take their documentation from a README.
    let paths = paths.filter(|path| files::extension(path) == "rs" || path.ends_with("README.md"));
    let paths =
        paths.filter(|path| allows(path) && !programs.iter().any(|one| one.src_path == *path));
    let copy = |path: PathBuf| {
        Some((
            path.strip_prefix(package.folder()).ok()?.to_str()?.to_owned(),
            read(&path).ok()?.into(),
        ))
    };
    paths.filter_map(copy).collect()
}

/// The package in `folder`, and the root of its workspace. With `--no-deps` Cargo runs and writes nothing.
fn describe(folder: &Path) -> Result<(Package, PathBuf), String> {
    static KNOWN: Mutex<Vec<Metadata>> = Mutex::new(Vec::new());
    let manifest = folder.join(MANIFEST);
    let find = |metadata: &Metadata| {
        let package = metadata.packages.iter().find(|one| one.manifest_path == manifest)?;
        Some((package.clone(), metadata.workspace_root.clone()))
    };
    let mut known = lock(&KNOWN);
    if let Some(found) = known.iter().find_map(find) {
        return Ok(found);
    }
    let arguments = [
        "metadata",
        "--no-deps",
        "--offline",
        "--format-version=1",
        "--manifest-path",
        &manifest.to_string_lossy(),
    ];
    let output =
        toolchain::query(Path::new("cargo"), &arguments).ok_or("`cargo` is not on the PATH")?;
    let failure = || {
        let why = crate::run::stderr::lines(&output.stderr).next().unwrap_or_default();
        format!("Cargo cannot read {} ({why})", escape::path(&files::shortened(&manifest)))
    };
    known.push(serde_json::from_slice(&output.stdout).map_err(|_| failure())?);
    known.last().and_then(find).ok_or_else(failure)
}
