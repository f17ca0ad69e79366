//! Cargo's account of a package, and the plain manifest that its copy is built by.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Deserialize;
use serde_json::json;

use crate::store::files;

/// What `cargo metadata` prints, with all that a workspace passes down filled in.
#[derive(Deserialize)]
pub struct Metadata {
    pub packages: Vec<Package>,
    pub workspace_root: PathBuf,
}

#[derive(Clone, Deserialize)]
pub struct Package {
    pub name: String,
    version: String,
    pub manifest_path: PathBuf,
    pub targets: Vec<Target>,
    pub dependencies: Vec<Dependency>,
    pub features: BTreeMap<String, Vec<String>>,
}

#[derive(Clone, Deserialize)]
pub struct Target {
    pub name: String,
    kind: Vec<String>,
    pub src_path: PathBuf,
    pub edition: String,
}

#[derive(Clone, Default, Deserialize)]
pub struct Dependency {
    pub name: String,
    rename: Option<String>,
    req: String,
    source: Option<String>,
    registry: Option<String>,
    pub path: Option<PathBuf>,
    /// `dev` or `build`.
    pub kind: Option<String>,
    pub optional: bool,
    uses_default_features: bool,
    features: Vec<String>,
    /// The platforms that it is for.
    target: Option<String>,
}

impl Target {
    pub fn is(&self, kinds: &[&str]) -> bool {
        self.kind.iter().any(|kind| kinds.contains(&kind.as_str()))
    }
}

impl Package {
    pub fn folder(&self) -> &Path {
        files::parent(&self.manifest_path)
    }

    pub fn library(&self) -> Option<&Target> {
        self.targets.iter().find(|target| target.is(&["lib", "rlib", "proc-macro"]))
    }

    /// Its library, as its programs depend on it.
    pub fn as_dependency(&self) -> Option<Dependency> {
        Some(Dependency {
            name: self.name.clone(),
            rename: Some(self.library()?.name.clone()),
            path: Some(self.folder().to_owned()),
            uses_default_features: true,
            ..Dependency::default()
        })
    }

    /// The manifest of its library, without the dependencies.
    pub fn head(&self, library: &Target) -> String {
        let inner = |target: &Target| json!(target.src_path.strip_prefix(self.folder()).ok());
        let script = self.targets.iter().find(|target| target.is(&["custom-build"]));
        let features = self
            .features
            .iter()
            .map(|(name, items)| format!("{} = {}\n", json!(name), json!(items)))
            .join("");
        format!(
            "[package]\nname = {}\nversion = {}\nedition = {}\nbuild = {}\n\
             [lib]\nname = {}\npath = {}\nproc-macro = {}\n[features]\n{features}",
            json!(self.name),
            json!(self.version),
            json!(library.edition),
            script.map_or(json!(false), inner),
            json!(library.name),
            inner(library),
            library.is(&["proc-macro"]),
        )
    }
}

impl Dependency {
    /// Its key in a manifest.
    pub fn key(&self) -> &str {
        self.rename.as_deref().unwrap_or(&self.name)
    }

    /// Its table in a manifest. `copy` is where a local crate was copied to. JSON's strings and lists are TOML's too.
    pub fn table(&self, copy: Option<String>, is_optional: bool) -> String {
        let mut keys = vec![
            ("optional", json!(is_optional)),
            ("default-features", json!(self.uses_default_features)),
            ("features", json!(self.features)),
        ];
        keys.extend(self.rename.as_ref().map(|_| ("package", json!(self.name))));
        keys.extend(self.registry.as_ref().map(|index| ("registry-index", json!(index))));
        match (copy, self.source.as_ref().and_then(|source| source.strip_prefix("git+"))) {
            (Some(path), _) => keys.push(("path", json!(path))),
            (None, Some(url)) => {
                let (url, query) = url.split_once('?').unwrap_or((url, ""));
                keys.push(("git", json!(url)));
                keys.extend(
                    query
                        .split_once('=')
                        .map(|(key, value)| (key, json!(value.replace("%2F", "/")))),
                );
            }
            (None, None) => keys.push(("version", json!(self.req))),
        }
        let platform =
            self.target.as_ref().map(|name| format!("target.{}.", json!(name))).unwrap_or_default();
        let kind = if self.kind.as_deref() == Some("build") { "build-" } else { "" };
        let keys = keys.iter().map(|(key, value)| format!("{key} = {value}\n")).join("");
        format!("[{platform}{kind}dependencies.{}]\n{keys}", json!(self.key()))
    }
}

/// The mirrors in the settings of Cargo's `home`, under whose names the crates were fetched.
pub fn mirrors(home: &Path) -> String {
    #[derive(Default, Deserialize)]
    struct Settings {
        source: BTreeMap<String, BTreeMap<String, String>>,
    }
    let text =
        ["config.toml", "config"].iter().find_map(|name| files::read_text(&home.join(name)).ok());
    let settings: Settings = text.and_then(|text| toml::from_str(&text).ok()).unwrap_or_default();
    let lines = settings.source.iter().flat_map(|(name, keys)| {
        keys.iter()
            .map(move |(key, value)| format!("source.{}.{key} = {}\n", json!(name), json!(value)))
    });
    lines.collect()
}
