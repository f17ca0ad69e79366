//! The loader of ICPC packages: legacy, 2023-07 and 2025-09, with DOMjudge's files.

mod data;
mod flags;
mod kind;
mod limits;
mod scoring;
mod submissions;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::{DirEntry, WalkDir};

use self::kind::Kind;
use super::loaded::Loaded;
use super::package::{self, unsupported};
use super::yaml::Yaml;
use crate::build::{VARIANTS, is_native_executable};
use crate::error::usage;
use crate::problem::{Convention, Problem, Program, Role};
use crate::remarks::{self, PassedOver};
use crate::store::{Data, files};
use crate::text::escape;

#[rustfmt::skip]
const DECISIVE_KEYS: &[&str] = &[
    "problem_format_version", "type", "validation", "validator_flags", "limits", "languages", "constants",
    "grading", "scoring",
];
#[rustfmt::skip]
const HARMLESS_KEYS: &[&str] = &[
    "name", "uuid", "version", "author", "credits", "source", "source_url", "license", "rights_owner",
    "embargo_until", "embargo-until", "keywords", "allow_file_writing",
];
/// Validators in languages of their own.
const IDLE_VALIDATORS: [&str; 2] = ["ctd", "viva"];

/// What the parts of the loader share.
struct Package<'a> {
    folder: &'a Path,
    settings: Yaml,
    is_legacy: bool,
    kind: Kind,
    /// DOMjudge's.
    ini: BTreeMap<String, String>,
}

pub fn load(folder: &Path) -> Result<Loaded> {
    let settings = Yaml::read_with(&folder.join("problem.yaml"), with_long_numbers_as_text)?;
    let is_legacy = match settings.text("problem_format_version")?.as_deref() {
        None | Some("legacy" | "legacy-icpc" | "icpc-legacy") => true,
        Some("2023-07" | "2023-07-draft" | "2025-09" | "2025-09-draft" | "draft") => false,
        Some(_) => return Err(settings.unsupported("problem_format_version")),
    };
    settings.check_keys(DECISIVE_KEYS, HARMLESS_KEYS)?;
    let ini = read_ini(&folder.join(limits::INI_FILE))?;
    let mut kind = Kind::of(&settings, is_legacy && ini.is_empty(), has_checker(folder))?;
    // DOMjudge reads a score without being told to, and cannot be told for an interactor.
    let writes_score = |entry: DirEntry| {
        files::read_text(entry.path()).is_ok_and(|text| text.contains("score.txt"))
    };
    kind.has_custom_score |= !ini.is_empty()
        && is_legacy
        && kind.is_scored
        && kind.is_interactive
        && WalkDir::new(folder.join("output_validators")).into_iter().flatten().any(writes_score);
    let package = Package { folder, settings, is_legacy, kind, ini };
    package.refuse_extensions()?;
    let statement = package.statement();

    let mut problem = Problem::package(package.name(statement.as_deref())?, folder);
    problem.statement_file = Some(folder.join("statement/problem.en.md"))
        .filter(|path| path.is_file())
        .or(statement.clone());
    problem.statement = statement.map(Data::file);
    problem.library.prefers_pypy = true;
    problem.library.constants = package.constants()?;
    package.add_graders(&mut problem)?;
    package.add_limits(&mut problem)?;
    let found = package.programs(&["input_validators", "input_format_validators"])?;
    let (idle, validators): (_, Vec<_>) =
        found.into_iter().partition(|path| IDLE_VALIDATORS.contains(&&*files::extension(path)));
    problem.idle_validators = idle;
    problem.validators = validators
        .iter()
        .map(|path| Program::new(Role::Validator, path, Convention::Icpc))
        .collect();
    package.add_data(&mut problem, &package.checkers()?)?;
    problem.scoring = package.kind.is_scored.then(|| package.scoring(&problem)).transpose()?;
    package.add_submissions(&mut problem)?;
    Ok(Loaded { convention: Convention::Icpc, ..problem.into() })
}

fn read_ini(path: &Path) -> Result<BTreeMap<String, String>> {
    let text = if path.exists() { files::read_text(path)? } else { String::new() };
    let pairs = text.lines().filter_map(|line| line.split_once('='));
    let bare = |value: &str| {
        value.split(" ;").next().unwrap_or(value).trim().trim_matches(['"', '\'']).to_owned()
    };
    Ok(pairs.map(|(key, value)| (key.trim().to_lowercase(), bare(value))).collect())
}

/// A constant keeps all its digits, which no integer type would.
fn with_long_numbers_as_text(yaml: String) -> String {
    let is_long = |rest: &str| {
        let word = rest
            .trim_start()
            .trim_start_matches('-')
            .split([' ', '\n', ',', '}'])
            .next()
            .unwrap_or_default();
        word.len() > 18 && word.bytes().all(|byte| byte.is_ascii_digit())
    };
    Vec::from_iter(
        yaml.split(": ")
            .map(|rest| if is_long(rest) { format!("!!str {rest}") } else { rest.into() }),
    )
    .join(": ")
}

/// The name that a language has here, for its code in the format.
fn language_id(code: &str) -> String {
    let variant = VARIANTS.iter().find(|variant| variant.0 == code);
    variant.map_or(if code == "python3" { "python" } else { code }, |variant| variant.1).to_owned()
}

/// What a folder holds, without the names that the format ignores.
fn members(folder: &Path) -> Vec<PathBuf> {
    let is_valid = |path: &PathBuf| {
        let name = files::name(path);
        !name.starts_with('-')
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c))
    };
    let (valid, ignored): (Vec<_>, Vec<_>) = files::entries(folder).into_iter().partition(is_valid);
    let missed = ignored.iter().filter(|path| !files::name(path).ends_with('~'));
    remarks::pass_over(missed.map(|path| PassedOver::new(path, "the format ignores such a name")));
    valid
}

fn has_checker(folder: &Path) -> bool {
    ["output_validator", "output_validators"]
        .iter()
        .any(|name| !members(&folder.join(name)).is_empty())
}

impl Package<'_> {
    fn refuse_extensions(&self) -> Result<()> {
        let folder = self.folder;
        // DOMjudge's own export names the program that it bundles.
        for (key, usual, is_bundled) in [
            ("special_run", "run", self.kind.is_interactive),
            ("special_compare", "compare", self.kind.is_custom),
        ] {
            if self.ini.get(key).is_some_and(|name| !name.is_empty() && name != usual)
                && !(is_bundled && has_checker(folder))
            {
                return Err(unsupported(
                    &folder.join(limits::INI_FILE),
                    format!("`{key}` without its program"),
                ));
            }
        }
        if folder.join("static_validator").exists() {
            return Err(unsupported(&folder.join("static_validator"), "a static validator"));
        }
        Ok(())
    }

    fn statement(&self) -> Option<PathBuf> {
        let mut all = ["statement", "problem_statement"]
            .map(|name| files::entries(&self.folder.join(name)))
            .concat();
        all.retain(|path| {
            files::extension(path) == "tex"
                && files::name(path).starts_with("problem.")
                && files::is_inside(path, &self.folder.join("."))
        });
        all.into_iter()
            .min_by_key(|path| !["problem.en.tex", "problem.tex"].contains(&&*files::name(path)))
    }

    fn name(&self, statement: Option<&Path>) -> Result<String> {
        let stated = if self.settings.is_section("name") {
            let names = self.settings.section("name")?;
            let language =
                names.keys().min_by_key(|language| *language != "en").unwrap_or_default();
            names.text(language)?
        } else {
            self.settings.text("name")?
        };
        let titled = || {
            let text = files::read_text(statement?).ok()?;
            let title = text.split_once("\\problemname{")?.1.split_once('}')?.0;
            (!title.contains(['\\', '$', '{'])).then(|| title.to_owned())
        };
        Ok(stated.or_else(|| self.ini.get("name").cloned()).or_else(titled).unwrap_or_default())
    }

    fn constants(&self) -> Result<BTreeMap<String, String>> {
        let (all, mut constants) = (self.settings.section("constants")?, BTreeMap::new());
        for name in all.keys() {
            let mut variants = Vec::new();
            if all.is_section(name) {
                let section = all.section(name)?;
                for variant in section.keys() {
                    variants.extend(section.text(variant)?.map(|text| (variant.to_owned(), text)));
                }
            } else {
                variants.extend(all.text(name)?.map(|text| ("value".to_owned(), text)));
            }
            for (variant, text) in variants {
                constants.extend((variant == "value").then(|| (name.to_owned(), text.clone())));
                constants.insert(format!("{name}.{variant}"), text);
            }
        }
        Ok(constants)
    }

    fn add_graders(&self, problem: &mut Problem) -> Result<()> {
        let codes = self.settings.words("languages")?.filter(|codes| codes != &["all"]);
        for path in members(&self.folder.join("include")).into_iter().filter(|path| path.is_dir()) {
            package::check_inside(self.folder, &path)?;
            let (code, id) = (files::name(&path), language_id(&files::name(&path)));
            let is_only_form = codes
                .as_ref()
                .is_some_and(|all| all.iter().filter(|one| language_id(one) == id).eq([&code]));
            let is_variant = VARIANTS.iter().any(|variant| variant.0 == code) && !is_only_form;
            problem
                .library
                .graders
                .insert((code != "default").then_some(if is_variant { code } else { id }), path);
        }
        problem.languages = codes.map(|codes| codes.iter().map(|code| language_id(code)).collect());
        Ok(())
    }

    /// The programs in these folders. Loose headers and notes among them are none.
    fn programs(&self, folders: &[&str]) -> Result<Vec<PathBuf>> {
        const OTHER: [&str; 15] = [
            "orig", "rej", "swp", "h", "hpp", "hh", "md", "txt", "yaml", "bak", "bin", "exe",
            "class", "pyc", "out",
        ];
        let mut found: Vec<_> =
            folders.iter().flat_map(|name| members(&self.folder.join(name))).collect();
        found.retain(|path| match path.is_dir() {
            true => !files::entries(path).is_empty() && !path.ends_with("__pycache__"),
            false => !OTHER.contains(&&*files::extension(path)) && files::name(path) != "README",
        });
        // A compiler's output beside its source is the same program again.
        let sources = found.clone();
        found.retain(|path| {
            let is_built = || {
                files::read(path, files::MAX_DATA_BYTES)
                    .is_ok_and(|bytes| is_native_executable(&bytes))
            };
            !(sources.iter().any(|other| other != path && other.with_extension("") == *path)
                && is_built())
        });
        found.iter().try_for_each(|path| package::check_inside(self.folder, path))?;
        Ok(found)
    }

    fn checkers(&self) -> Result<Vec<Program>> {
        if !self.kind.is_custom {
            return Ok(Vec::new());
        }
        let single = self.folder.join("output_validator");
        let paths = match &members(&single)[..] {
            [] => self.programs(&["output_validators"])?,
            [only] if only.is_dir() => vec![only.clone()],
            _ => vec![single],
        };
        if paths.is_empty() {
            let name = escape::path(&self.settings.file);
            return Err(usage!(
                "{name} asks for custom validation, but output_validators/ holds no program"
            ));
        }
        paths.iter().try_for_each(|path| package::check_inside(self.folder, path))?;
        if self.kind.is_interactive && paths.len() > 1 {
            return Err(self
                .settings
                .mistake("validation", "an interactive problem has one output validator"));
        }
        let role = if self.kind.is_interactive { Role::Interactor } else { Role::Checker };
        Ok(paths.iter().map(|path| Program::new(role, path, Convention::Icpc)).collect())
    }
}
