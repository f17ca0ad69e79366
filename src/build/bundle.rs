//! A program of several files: a folder, or a solution under its problem's grader.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use walkdir::{DirEntry, WalkDir};

use super::companions::Headers;
use super::language::Language;
use super::languages::Languages;
use super::library::{Includes, read};
use super::source::{Source, is_native_executable};
use super::{adapt, entry};
use crate::error::usage;
use crate::store::files;
use crate::text::{escape, units};

const MAX_FILES: usize = 2000;
const MAX_BYTES: u64 = 64 * units::MIB;
const SCRIPTS: [&str; 2] = ["build", "run"];

/// Each file's place, by its name in the program.
#[derive(Default)]
pub struct Bundle(BTreeMap<String, PathBuf>);

impl Bundle {
    pub fn of_file(name: String, path: &Path) -> Self {
        Self(BTreeMap::from([(name, path.to_owned())]))
    }

    pub fn of_folder(folder: &Path, includes: Includes) -> Result<Self> {
        let (mut found, mut bytes) = (BTreeMap::new(), 0);
        let walk = WalkDir::new(folder).follow_links(true).into_iter();
        let is_part = |one: &DirEntry| !files::is_hidden(one) && one.file_name() != "__pycache__";
        for entry in walk.filter_entry(is_part) {
            let entry =
                entry.map_err(|error| usage!("cannot read {}: {error}", escape::path(folder)))?;
            let path = entry.path();
            if !entry.file_type().is_file() {
                continue;
            }
            if !files::is_inside(path, folder) && !includes.allows(&path.canonicalize()?, folder) {
                let link = escape::path(path);
                return Err(usage!("{link} is a link that leads out of the problem"));
            }
            bytes += entry.metadata()?.len();
            found.insert(path.strip_prefix(folder)?.to_string_lossy().into(), path.to_owned());
            if found.len() > MAX_FILES || bytes > MAX_BYTES {
                let (name, most) = (escape::path(folder), units::size(MAX_BYTES));
                return Err(usage!(
                    "{name} is too large for one program; the limits are {MAX_FILES} files and {most}"
                ));
            }
        }
        Ok(Self(found))
    }

    pub fn bytes(&self) -> u64 {
        self.0.values().filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum()
    }

    /// All its sources in one.
    pub fn text(&self) -> String {
        let sources = self.0.values().filter(|path| entry::is_code(path));
        sources.filter_map(|path| read(path).ok()).collect()
    }

    /// Gives `source` the files that are no code, which it finds in its working folder.
    fn add_data(&self, source: &mut Source, added: &Self, includes: Includes) -> Result<()> {
        let is_data = |path| !entry::is_code(path) && !entry::is_source(path);
        for (name, path) in self.0.iter().filter(|(_, path)| is_data(path)) {
            let mut bytes = files::read(path, MAX_BYTES)?;
            let is_problems = added.0.contains_key(name) || !includes.is_contestants();
            if is_problems && let Ok(text) = str::from_utf8(&bytes) {
                bytes = includes.library.with_constants(text.into()).into();
            }
            if !is_native_executable(&bytes) && !SCRIPTS.contains(&&**name) {
                source.files.entry(name.clone()).or_insert(bytes);
                source.data.push(name.clone());
            }
        }
        Ok(())
    }

    pub fn has_scripts(&self) -> bool {
        SCRIPTS.iter().any(|name| self.0.contains_key(*name))
    }

    /// The language that most of its sources are in.
    pub fn language<'l>(
        &self,
        languages: &'l Languages,
        includes: Includes,
    ) -> Option<&'l Arc<Language>> {
        let detect = |path: &PathBuf| {
            languages.for_extension(&files::extension(path))?;
            languages.detect(path, &includes.text_of(path).ok()?)
        };
        let all: Vec<_> = self.0.values().filter_map(detect).collect();
        all.iter().copied().max_by_key(|one| all.iter().filter(|other| other.id == one.id).count())
    }

    /// A program that its own scripts build and start.
    pub fn scripted(self, includes: Includes) -> Result<Source> {
        let mut contents = BTreeMap::new();
        for (name, path) in &self.0 {
            let bytes = files::read(path, MAX_BYTES)?;
            let is_text = str::from_utf8(&bytes).is_ok_and(|text| !text.contains('\0'));
            contents
                .insert(name.clone(), if is_text { includes.text_of(path)?.into() } else { bytes });
        }
        let scripts: Vec<u8> =
            SCRIPTS.iter().filter_map(|name| contents.get(*name)).flatten().copied().collect();
        let language = Arc::new(Language::of_scripts(&String::from_utf8_lossy(&scripts)));
        let file_name = SCRIPTS[usize::from(contents.contains_key("run"))].to_owned();
        let mut source = Source::of_files(Some(language), file_name, contents);
        self.add_data(&mut source, &Self::default(), includes).map(|()| source)
    }

    /// All its sources, to be built together. The files of `grader` replace those of the same name.
    pub fn assemble(
        mut self,
        language: &Arc<Language>,
        entry: Option<&str>,
        grader: Option<&Path>,
        includes: Includes,
    ) -> Result<Option<Source>> {
        let own = self.0.values().next().cloned().unwrap_or_default();
        let added = grader.map(|folder| Self::of_folder(folder, includes)).transpose()?;
        let added = added.unwrap_or_default();
        self.0.extend(added.0.clone());
        let text_of = |name: &String| {
            let text = includes.text_of(&self.0[name])?;
            let is_added = added.0.contains_key(name);
            anyhow::Ok(if is_added { includes.library.with_constants(text) } else { text })
        };
        let names = self.0.keys().filter(|name| language.takes(&files::extension(Path::new(name))));
        let sources: Vec<_> =
            names.map(|name| Ok((name, text_of(name)?))).collect::<Result<_>>()?;
        let extension = language.extension();
        let rank = |(name, text): &&(&String, String)| {
            let stem = files::stem(Path::new(name));
            let is_named = entry
                .is_some_and(|entry| [&***name, &*stem, &format!("{stem}Kt")].contains(&entry));
            let is_main = stem.trim_matches('_').eq_ignore_ascii_case("main");
            let starts = entry::starts(&extension, text);
            let is_script = ["py", "cjs"].contains(&&*extension);
            let (is_main, is_added) =
                (is_main && (starts || is_script), added.0.contains_key(*name));
            // Of the problem's files, only one with the language's main name is a driver.
            let is_driver = is_added && is_main;
            let by_name = (!is_driver, !is_named, stem != "__main__", !is_main);
            (by_name, is_added && is_script, !starts, is_added)
        };
        let Some((main, text)) = sources.iter().min_by_key(rank) else { return Ok(None) };

        let mut source = Source::from_text(language, text, &files::extension(Path::new(main)));
        if ["c", "cpp"].contains(&&*extension) {
            source.files.clear();
            let mut headers = Headers::new(includes, &own, &mut source, grader);
            // The compiler must not take a name for a flag, or `.C` for C++.
            let unit_name = |name: &str| {
                let stem = files::stem(Path::new(name));
                format!("{}.{extension}", stem.trim_start_matches(['-', '@']))
            };
            source.file_name = unit_name(main);
            headers.add(&mut source, &self.0[*main], unit_name(main))?;
            for (name, _) in &sources {
                if !headers.has(&self.0[*name]) {
                    let unit = headers.free_name(unit_name(name));
                    headers.add(&mut source, &self.0[*name], unit.clone())?;
                    source.units.push(unit);
                }
            }
            return self.add_data(&mut source, &added, includes).map(|()| Some(source));
        }
        if ["py", "kt", "go", "cs"].contains(&&*extension) {
            source.rename(main);
        }
        for (name, text) in sources.iter().filter(|(name, _)| name != main) {
            let adapted = || adapt::any(&extension, text).into();
            source.files.entry((*name).clone()).or_insert_with(adapted);
            if ["java", "kt", "go", "cs"].contains(&&*extension) {
                source.units.push(format!("./{name}"));
            }
        }
        self.add_data(&mut source, &added, includes).map(|()| Some(source))
    }
}
