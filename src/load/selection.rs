//! Gives a problem its selection, and the cases that searches found for it.

use std::path::Path;

use anyhow::Result;

use super::stored;
use crate::problem::{FOUND_GROUPS, Problem, SELECTION_FILE, Selection};
use crate::remarks;
use crate::store::TomlFile;

pub(super) fn add_to(problem: &mut Problem, folder: &Path, is_shipping: bool) -> Result<()> {
    let path = folder.join(SELECTION_FILE);
    if path.exists() {
        let selection: Selection = TomlFile::read(&path)?.parse()?;
        let others = add_found_cases(problem, folder, |name| selection.cases.contains_key(name))?;
        if let Some(names) = remarks::list_any(others, 4).filter(|_| is_shipping) {
            log::warn!(
                "{SELECTION_FILE} leaves out what a search found: {names}; run `hardcase select` again, or delete them"
            );
        }
        problem.picked_up.push(path);
        problem.selection = Some(selection);
    }
    Ok(())
}

/// Returns the names of those that are not wanted.
pub fn add_found_cases(
    problem: &mut Problem,
    folder: &Path,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<Vec<String>> {
    let mut others = Vec::new();
    for group in FOUND_GROUPS {
        let place = Some(folder.join(group)).filter(|place| place.is_dir());
        for case in stored::find(place.as_deref(), group, "Found by a search")? {
            if is_wanted(&case.name) { problem.add_case(case) } else { others.push(case.name) }
        }
    }
    Ok(others)
}
