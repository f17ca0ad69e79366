//! Tells which format a folder is in, by the files that mark each.

use std::path::{Path, PathBuf};

use crate::store::files;

pub const CONFIG_FILE: &str = "hardcase.toml";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Hardcase,
    Icpc,
    Polygon,
    LibraryChecker,
    TestcaseAc,
    Cms,
}

const MARKS: [(&str, Layout); 7] = [
    (CONFIG_FILE, Layout::Hardcase),
    ("problem.yaml", Layout::Icpc),
    ("domjudge-problem.ini", Layout::Icpc),
    ("problem.xml", Layout::Polygon),
    ("info.toml", Layout::LibraryChecker),
    ("metadata.yaml", Layout::TestcaseAc),
    ("task.yaml", Layout::Cms),
];

impl Layout {
    pub fn of(folder: &Path) -> Option<Self> {
        let mut present = MARKS.into_iter().filter(|(mark, _)| folder.join(mark).is_file());
        present.find(|(mark, layout)| layout.is_confirmed(folder, mark)).map(|(_, layout)| layout)
    }

    /// As [`of`](Self::of), but also a package that lacks its data or its optional metadata.
    pub fn suggested_by(folder: &Path) -> Option<Self> {
        Self::of(folder)
            .or_else(|| Self::marked_by(&folder.join("problem.yaml")))
            .or_else(|| has_testcase_ac_files(folder).then_some(Self::TestcaseAc))
    }

    /// The layout that a file of this name marks.
    pub fn marked_by(file: &Path) -> Option<Self> {
        MARKS
            .into_iter()
            .find(|(mark, _)| file.ends_with(mark) && file.is_file())
            .map(|(_, layout)| layout)
    }

    /// Other programs use some of these names too.
    fn is_confirmed(self, folder: &Path, mark: &str) -> bool {
        let mentions =
            |key: &str| files::read_text(&folder.join(mark)).is_ok_and(|text| text.contains(key));
        match self {
            Self::Hardcase | Self::Polygon => true,
            Self::Icpc => ["data", "submissions", "problem_statement", "statement"]
                .iter()
                .any(|one| folder.join(one).is_dir()),
            Self::LibraryChecker => mentions("timelimit"),
            Self::TestcaseAc => mentions("timeLimitMs") || has_testcase_ac_files(folder),
            Self::Cms => {
                folder.join("input").is_dir() || mentions("time_limit") || mentions("memlimit")
            }
        }
    }
}

fn has_testcase_ac_files(folder: &Path) -> bool {
    let names: Vec<_> = files::entries(folder).iter().map(|path| files::name(path)).collect();
    let has = |start: &str| names.iter().any(|name| name.starts_with(start));
    has("correct") && (has("validator.cpp") || has("generator"))
}

/// The nearest folder at or above `path` that holds a problem, from the current folder if it can be.
pub fn problem_around(path: &Path) -> Option<PathBuf> {
    let whole = files::normalised(&Path::new(".").join(path));
    whole.ancestors().find(|above| Layout::of(above).is_some()).map(files::shortened)
}
