//! Gives a problem its selection, and the cases that searches found for it.

use std::path::Path;

use anyhow::Result;

use super::stored;
use crate::problem::{FOUND_GROUPS, Problem, SELECTION_FILE, Selection};
use crate::store::TomlFile;

pub(super) fn add_to(problem: &mut Problem, folder: &Path) -> Result<()> {
    let path = folder.join(SELECTION_FILE);
    if path.exists() {
        let selection: Selection = TomlFile::read(&path)?.parse()?;
        add_found_cases(problem, folder, |name| selection.cases.contains_key(name))?;
        problem.picked_up.push(path);
        problem.selection = Some(selection);
    }
    Ok(())
}

pub fn add_found_cases(
    problem: &mut Problem,
    folder: &Path,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<()> {
    for group in FOUND_GROUPS {
        let place = Some(folder.join(group)).filter(|place| place.is_dir());
        let found = stored::find(place.as_deref(), group, "Found by a search")?;
        found
            .into_iter()
            .filter(|case| is_wanted(&case.name))
            .for_each(|case| problem.add_case(case));
    }
    Ok(())
}
