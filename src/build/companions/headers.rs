//! C and C++ headers. They go flat beside the main file, and each `#include` is pointed there.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Result;
use regex_lite::{Captures, Regex};

use super::header_path::HeaderPath;
use super::siblings;
use crate::build::library::{Author, Includes, read};
use crate::build::source::Source;
use crate::build::{compiler, entry, tokens};
use crate::store::files;

pub struct Headers<'a> {
    includes: Includes<'a>,
    main: PathBuf,
    path: HeaderPath,
    /// The problem's grader, whose files take the place of any others.
    grader: Option<&'a Path>,
    /// The name in the build of each file that was taken.
    names: BTreeMap<PathBuf, String>,
}

impl<'a> Headers<'a> {
    pub fn new(
        includes: Includes<'a>,
        main: &Path,
        source: &mut Source,
        grader: Option<&'a Path>,
    ) -> Self {
        let path = HeaderPath::new(files::parent(main), source.extension());
        source
            .flags
            .extend(path.system.iter().map(|folder| format!("-idirafter{}", folder.display())));
        Self { includes, main: main.to_owned(), path, grader, names: BTreeMap::new() }
    }

    /// Adds the file at `path` as `name`, with all that it includes.
    pub fn add(&mut self, source: &mut Source, path: &Path, name: String) -> Result<()> {
        // A pipe has no real path, and nothing beside it.
        let Some(real) = path.canonicalize().ok().filter(|real| real.is_file()) else {
            return Ok(());
        };
        self.names.insert(real, name.clone());
        let mut pending = vec![(path.to_owned(), name)];
        while let Some((path, name)) = pending.pop() {
            let grader = self.grader.filter(|grader| files::is_inside(&path, grader));
            let author = grader.map_or(self.includes.author, Author::Package);
            let includes = Includes { author, ..self.includes };
            let mut text = String::new();
            for line in includes.text_of(&path)?.trim_end_matches('\x1a').lines() {
                let adopted = tokens::included(line).and_then(|(wanted, is_quoted)| {
                    let own_name = files::name(Path::new(wanted));
                    let made = includes.library.headers.get(&own_name);
                    if let Some(made) = made.filter(|_| !includes.is_contestants()) {
                        source.files.insert(own_name.clone(), made.clone().into());
                        return Some(own_name);
                    }
                    let first =
                        self.find(includes, wanted, is_quoted.then(|| files::parent(&path)));
                    // The setter's programs may be exported, to judges that know no fallback.
                    let is_last_resort = first.is_none()
                        && (includes.is_contestants() || !is_quoted && !wanted.contains('/'));
                    let found = first.or_else(|| self.find_above(includes, wanted))?;
                    if !self.names.contains_key(&found) {
                        let name = self.free_name(own_name);
                        self.names.insert(found.clone(), name.clone());
                        pending.push((found.clone(), name));
                    }
                    let name = self.names[&found].clone();
                    if is_last_resort {
                        // The compiler takes it only if the system has no header of that name.
                        let up = "../".repeat(Path::new(wanted).components().count());
                        let pointer = format!("#include \"{up}{name}\"\n");
                        source.files.insert(
                            format!("{}/{wanted}", compiler::FALLBACK_FOLDER),
                            pointer.into(),
                        );
                    }
                    (!is_last_resort).then_some(name)
                });
                text += &match adopted {
                    Some(name) => format!("#include \"{name}\"{}\n", after_header(line)),
                    None => self.with_tests_answered(includes, line, files::parent(&path)) + "\n",
                };
            }
            source.files.insert(name, text.into_bytes());
        }
        Ok(())
    }

    fn find(&self, includes: Includes, wanted: &str, beside: Option<&Path>) -> Option<PathBuf> {
        let graders = self.grader.and_then(|grader| {
            let file = grader.join(wanted).canonicalize().ok()?;
            (file.is_file() && files::is_inside(&file, grader)).then_some(file)
        });
        // Setters write `<testlib.h>` for the one beside them. A contestant's `<math.h>` is the system's.
        let home = Some(files::parent(&self.main)).filter(|_| !includes.is_contestants());
        let folders = beside.or(home).into_iter().chain(includes.folders()).chain(home);
        let folders = folders.chain(self.path.callers.iter().map(AsRef::as_ref));
        graders.or_else(|| self.find_in(folders, includes, wanted))
    }

    /// Puts `1` for each `__has_include` of a header that would be copied, and so lose its name.
    fn with_tests_answered(&self, includes: Includes, line: &str, beside: &Path) -> String {
        static TEST: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"__has_include\s*\(\s*([<"])([^>"]+)[>"]\s*\)"#).expect("a valid pattern")
        });
        if !line.trim_start().starts_with('#') {
            return line.into();
        }
        let answer = |test: &Captures| {
            let found = self.find(includes, &test[2], (&test[1] == "\"").then_some(beside));
            let found = found.or_else(|| self.find_above(includes, &test[2]));
            found.map_or(test[0].to_owned(), |_| "1".into())
        };
        TEST.replace_all(line, answer).into()
    }

    /// What `-I .` would find, from the solution's folder or one above it.
    fn find_above(&self, includes: Includes, wanted: &str) -> Option<PathBuf> {
        let is_downward = wanted.split('/').all(|part| !["", ".", ".."].contains(&part));
        let folders = self.path.own.iter().filter(|_| is_downward);
        self.find_in(folders.map(AsRef::as_ref), includes, wanted)
    }

    fn find_in<'f>(
        &self,
        folders: impl Iterator<Item = &'f Path>,
        includes: Includes,
        wanted: &str,
    ) -> Option<PathBuf> {
        let found = folders.filter_map(|folder| folder.join(wanted).canonicalize().ok());
        // `<random>` is the library's, even beside a compiled generator of that name.
        let mut found = found.filter(|file| {
            file.is_file() && (wanted.contains(['.', '/']) || entry::is_c_code(file))
        });
        found.find(|file| {
            includes.allows_header(file, files::parent(&self.main), self.path.holds(file))
        })
    }

    pub fn has(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| self.names.contains_key(&real))
    }

    pub fn free_name(&self, mut name: String) -> String {
        while name == "main" || self.names.values().any(|taken| *taken == name) {
            name.insert(0, '_');
        }
        name
    }

    /// Adds the `x.cpp` that lies beside each `x.h` of a solution's, and the other sources that
    /// define what its headers declare.
    pub fn add_implementations(&mut self, source: &mut Source) -> Result<()> {
        let home = files::parent(&self.main).to_owned();
        let extensions =
            if source.extension() == "c" { &entry::C_SOURCES[..1] } else { &entry::C_SOURCES[1..] };
        let definers = self.definers(source);
        loop {
            let mut beside = self
                .names
                .keys()
                .flat_map(|header| extensions.iter().map(|one| header.with_extension(one)))
                .chain(definers.iter().cloned());
            let is_part = |path: &PathBuf| {
                !self.has(path)
                    && path.canonicalize().is_ok_and(|real| self.includes.allows(&real, &home))
                    && read(path).is_ok_and(|text| !entry::starts("cpp", &text))
            };
            let Some(path) = beside.find(is_part) else { return Ok(()) };
            let name = self.free_name(format!("_{}", files::name(&path)));
            self.add(source, &path, name.clone())?;
            source.guessed_units.push(name);
        }
    }

    /// Where the main file is its folder's only program, the sources there that define a function of its headers.
    fn definers(&self, source: &Source) -> Vec<PathBuf> {
        let headers = source.files.iter().filter(|(name, _)| **name != source.file_name);
        let declared: HashSet<_> =
            headers.flat_map(|(_, text)| functions(&String::from_utf8_lossy(text), ";")).collect();
        if declared.is_empty() || !self.includes.is_solution {
            return Vec::new();
        }
        let others =
            siblings::rest_of_package(&self.main, &files::extension(&self.main), self.includes);
        let has_body =
            |text: String| functions(&text, "{").iter().any(|name| declared.contains(name));
        let defines = |path: &PathBuf| read(path).is_ok_and(has_body);
        others.iter().map(|name| self.main.with_file_name(name)).filter(defines).collect()
    }

    pub fn into_paths(self) -> Vec<PathBuf> {
        self.names.into_keys().filter(|path| !files::is_same(path, &self.main)).collect()
    }
}

/// The functions outside any braces whose parameters are followed by `next`.
fn functions(text: &str, next: &str) -> Vec<String> {
    let (mut depth, mut name, mut found) = (0, "", Vec::new());
    for pair in tokens::split(text).windows(2) {
        depth +=
            i32::from(["{", "("].contains(&pair[0])) - i32::from(["}", ")"].contains(&pair[0]));
        match pair {
            [word, "("] if depth == 0 => name = word,
            [")", after] if depth == 0 && *after == next => found.push(name.to_owned()),
            _ => {}
        }
    }
    found
}

/// A comment after the directive may go on over the next lines.
fn after_header(line: &str) -> &str {
    line.splitn(3, ['"', '<', '>']).nth(2).unwrap_or_default()
}
