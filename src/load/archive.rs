//! The problems below one folder, and which of them a solution is for. None is loaded here.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::beside;
use super::layout::Layout;
use super::{saved, unzip};
use crate::corpus::pairs;
use crate::error::usage;
use crate::store::cache::Cache;
use crate::store::files;
use crate::text::escape;

const MAX_DEPTH: usize = 12;
/// A shorter number within a name is more often a week or a version, and a longer one a date or a student's.
const DIGITS: RangeInclusive<usize> = 3..=6;
/// More folders of cases, which make the folder above them a problem.
const CASE_FOLDERS: [&str; 6] = ["data", "secret", "input", "in", "testdata", "slowest"];

pub struct Archive {
    /// As the user gave it, and where it lies unpacked.
    given: PathBuf,
    folder: PathBuf,
    pub problems: Vec<PathBuf>,
    /// Positions in `problems`, by their names in lower case and by the numbers in those.
    by_key: HashMap<String, Vec<usize>>,
    /// The same, by the folders that hold their solutions, or by the one source that they are for.
    by_place: HashMap<PathBuf, usize>,
}

impl Archive {
    pub fn open(path: &Path, cache: &Cache) -> Result<Self> {
        let folder = unzip::unpacked(path, cache)?;
        if !folder.is_dir() {
            return Err(usage!("there is no folder {}", escape::path(path)));
        }
        let problems = problems_below(&folder);
        if problems.is_empty() {
            return Err(usage!("there is no problem below {}", escape::path(path)));
        }
        Ok(Self { given: path.to_owned(), ..Self::of(folder, problems) })
    }

    fn of(folder: PathBuf, problems: Vec<PathBuf>) -> Self {
        let mut by_key: HashMap<_, Vec<_>> = HashMap::new();
        for (at, path) in
            problems.iter().enumerate().filter(|(_, path)| !saved::is_saved_file(path))
        {
            let name = unzip::short_name(path).to_lowercase();
            let number = Some(ids_in(&name)).filter(|all| all.len() == 1).unwrap_or_default();
            let keys = BTreeSet::from_iter(number.into_iter().map(|id| id.key()).chain([name]));
            keys.into_iter().for_each(|key| by_key.entry(key).or_default().push(at));
        }
        let place = |path: &PathBuf| {
            let source = saved::source_of(path).filter(|_| saved::is_saved_file(path));
            files::normalised(source.as_ref().unwrap_or(path))
        };
        let by_place = problems.iter().map(place).zip(0..).collect();
        Self { given: folder.clone(), folder, problems, by_key, by_place }
    }

    /// A problem's path for reports. Within a zip it does not show the cache, so it stays the same.
    pub fn name_of(&self, problem: &Path) -> String {
        match problem.strip_prefix(&self.folder) {
            Ok(inner) if inner != "" => escape::path(&self.given.join(inner)),
            _ => escape::path(&self.given),
        }
    }

    /// The problems that `solution` could be for. `named` is what the user gave that holds it.
    pub fn matches(&self, solution: &Path, named: &Path) -> Vec<usize> {
        let whole = files::normalised(solution);
        if let Some(&home) = whole.ancestors().find_map(|above| self.by_place.get(above)) {
            return vec![home];
        }
        // The folders above the user's own work say nothing of it.
        let tops = [
            files::normalised(Path::new(".")),
            files::parent(&files::normalised(named)).to_owned(),
        ];
        let below = tops.iter().find_map(|top| whole.strip_prefix(top).ok()).unwrap_or(&whole);
        let parts: Vec<_> = below
            .with_extension("")
            .iter()
            .map(|part| part.to_string_lossy().to_lowercase())
            .collect();
        let Some((stem, folders)) = parts.split_last() else { return Vec::new() };
        let with = |key: &str| self.by_key.get(key).cloned().unwrap_or_default();
        let by_number = |part: &String| {
            let fitting = ids_in(part).into_iter().flat_map(|id| {
                let bare = Id { letter: String::new(), ..id.clone() };
                let mut found = Some(with(&id.key()))
                    .filter(|all| !all.is_empty())
                    .unwrap_or_else(|| with(&bare.key()));
                found.retain(|&at| {
                    ids_in(&self.path_of(at)[0]).iter().all(|its| its.is_of_series(&id))
                });
                found
            });
            Some(with(part))
                .filter(|exact| !exact.is_empty() && !ids_in(part).is_empty())
                .unwrap_or_else(|| fitting.collect())
        };
        // In `2024/1260.c` the inner number is the problem's, even if there is no such problem.
        let is_unknown = |part: &&String| {
            by_number(part).is_empty()
                && ids_in(part).iter().any(|id| id.number.len() > 3 || id.number == **part)
        };
        let numbered = parts.iter().rev().take_while(|part| !is_unknown(part)).flat_map(by_number);
        let named =
            folders.iter().filter(|part| ids_in(part).is_empty()).flat_map(|part| with(part));
        let mut found = BTreeSet::from_iter(numbered.chain(named));
        if found.is_empty() {
            found.extend(with(stem));
        }
        // `abc301/a.py` is not for `abc300/a`.
        let context = [&parts[..], &[files::name(files::parent(&whole)).to_lowercase()]].concat();
        found.retain(|&at| {
            let [name, contest, ..] = &self.path_of(at)[..] else { return true };
            let is_other = |part: &String| {
                let letters = |text: &str| text.replace(|c: char| !c.is_alphabetic(), "");
                part.contains(char::is_numeric)
                    && (letters(part) == letters(contest)
                        || name.len() <= 2 && !ids_in(part).is_empty())
            };
            !ids_in(name).is_empty()
                || context.contains(contest)
                || !contest.contains(char::is_numeric)
                || !context.iter().filter(|part| *part != name).any(is_other)
        });
        // A path that ends in a problem's whole path is for it, whatever else its folders are called.
        let end = if by_number(stem).is_empty() { folders } else { &parts };
        let is_spelt_out = |at: &&usize| {
            let inner = self.problems[**at].strip_prefix(&self.folder).into_iter().flatten();
            let inner = Vec::from_iter(inner.map(|part| part.to_string_lossy().to_lowercase()));
            inner.len() > 1 && end.ends_with(&inner)
        };
        if let [&only] = Vec::from_iter(found.iter().filter(is_spelt_out))[..] {
            return vec![only];
        }
        // Of `abc300/a` and `abc301/a`, the one whose other folders the solution's path has too.
        let likeness = |at: &usize| {
            self.path_of(*at)[1..].iter().take_while(|part| context.contains(part)).count()
        };
        let names = BTreeSet::from_iter(found.iter().map(|&at| self.path_of(at).remove(0)));
        let best = found.iter().map(likeness).max();
        found.into_iter().filter(|at| names.len() > 1 || Some(likeness(at)) == best).collect()
    }

    /// A problem's name and the folders above it, from the inside out and in lower case.
    fn path_of(&self, at: usize) -> Vec<String> {
        let path = files::normalised(&self.problems[at]);
        path.ancestors().map(|part| unzip::short_name(part).to_lowercase()).collect()
    }
}

/// A problem's number within a name, with the letters round it, as in `cf1850a`.
#[derive(Clone)]
struct Id {
    series: String,
    number: String,
    letter: String,
}

impl Id {
    fn key(&self) -> String {
        format!("#{}{}", self.number.trim_start_matches('0'), self.letter)
    }

    /// `abc300` is not `arc300`.
    fn is_of_series(&self, other: &Self) -> bool {
        self.series.len() < 2 || other.series.len() < 2 || self.series == other.series
    }
}

fn ids_in(name: &str) -> Vec<Id> {
    let runs = name.as_bytes().chunk_by(|a, b| {
        (a.is_ascii_digit(), a.is_ascii_alphabetic())
            == (b.is_ascii_digit(), b.is_ascii_alphabetic())
    });
    let runs = Vec::from_iter(runs.map(String::from_utf8_lossy));
    let is_word = |run: &&Cow<str>| run.starts_with(|c: char| c.is_ascii_alphabetic());
    let id = |at: usize| {
        let mut rest = runs[at + 1..].iter().skip_while(|run| ["_", "-"].contains(&&***run));
        let letter = rest.next().filter(is_word).filter(|run| run.len() == 1);
        let version = letter
            .and(rest.next())
            .filter(|run| run.len() == 1 && run.starts_with(char::is_numeric));
        Id {
            series: runs[..at].last().filter(is_word).map(ToString::to_string).unwrap_or_default(),
            number: runs[at].to_string(),
            letter: letter.into_iter().chain(version).map(AsRef::as_ref).collect(),
        }
    };
    let is_number = |at: &usize| {
        runs[*at].starts_with(|c: char| c.is_ascii_digit()) && DIGITS.contains(&runs[*at].len())
    };
    (0..runs.len()).filter(is_number).map(id).collect()
}

/// The problems at or below `folder`.
pub fn problems_below(folder: &Path) -> Vec<PathBuf> {
    problems_in(folder, 0)
}

fn problems_in(folder: &Path, depth: usize) -> Vec<PathBuf> {
    if Layout::of(folder).is_some() {
        return vec![folder.to_owned()];
    }
    let entries = files::entries(folder);
    let is_searched = |path: &&PathBuf| {
        // A link may name a problem, but one that led to a whole tree could lead round in a circle.
        fs::symlink_metadata(path).is_ok_and(|entry| entry.is_dir() && depth < MAX_DEPTH)
            || Layout::of(path).is_some()
    };
    let mut below: Vec<_> = entries
        .iter()
        .filter(is_searched)
        .flat_map(|inner| problems_in(inner, depth + 1))
        .collect();
    let is_of_cases = |path: &PathBuf| {
        Layout::of(path).is_none()
            && path.strip_prefix(folder).is_ok_and(|inner| {
                beside::CASE_FOLDERS.iter().chain(&CASE_FOLDERS).any(|one| inner.starts_with(one))
            })
    };
    let has_others = !below.iter().all(is_of_cases);
    let has_cases = !below.is_empty() || entries.iter().any(|path| pairs::is_named_as_input(path));
    if !has_others && (has_cases || Layout::suggested_by(folder).is_some()) {
        below = vec![folder.to_owned()];
        below.extend(saved::files_in(folder));
        return below;
    }
    below.retain(|path| !is_of_cases(path));
    below.extend(saved::files_in(folder));
    // A zip beside a folder of its name is that problem again.
    let is_new_zip = |path: &&PathBuf| unzip::is_zip(path) && !path.with_extension("").is_dir();
    below.extend(entries.iter().filter(is_new_zip).cloned());
    below
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_solution_goes_by_a_folder_or_a_number_and_is_never_guessed() {
        let names = [
            "boj/1000", "boj/1260", "boj/2024", "koi/3", "hello", "abc1/a", "abc2/a", "abc2/b",
            "z/1/2", "z/2/1", "cf/1850A", "cf/1850B", "abc300/d", "arc100",
        ];
        let archive = Archive::of(
            "all".into(),
            names.iter().map(|name| Path::new("all").join(name)).collect(),
        );
        for (solution, expected) in [
            ("week3/boj_1000.c", &["boj/1000"][..]),
            ("graphs/1260/main.c", &["boj/1260"]),
            ("BOJ01000_sum.py", &["boj/1000"]),
            ("2024/1260.c", &["boj/1260", "boj/2024"]),
            ("week3/10000.c", &[]),
            ("Hello/b.c", &["hello"]),
            ("mine/hello.c", &["hello"]),
            ("abc2/a/main.c", &["abc2/a"]),
            ("z/1/2/main.c", &["z/1/2"]),
            ("boj/2024/1260.c", &["boj/1260", "boj/2024"]),
            ("a.c", &["abc1/a", "abc2/a"]),
            ("1850A.py", &["cf/1850A"]),
            ("cf1850_b_fast.py", &["cf/1850B"]),
            ("1850C.py", &[]),
            ("1850.py", &[]),
            ("2024/7777.py", &[]),
            ("1260/20231234.py", &["boj/1260"]),
            ("abc300/d.py", &["abc300/d"]),
            ("alice/d.py", &["abc300/d"]),
            ("abc301/d.py", &[]),
            ("arc300/d/main.py", &[]),
            ("agc100.py", &[]),
            ("all/abc2/b/1000.c", &["abc2/b"]),
        ] {
            let found = archive.matches(solution.as_ref(), ".".as_ref());
            assert_eq!(Vec::from_iter(found.iter().map(|&at| names[at])), expected, "{solution}");
        }
    }
}
