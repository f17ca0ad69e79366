//! What a run skipped, loosened or substituted. It is logged as it happens, and kept for the reports.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{LazyLock, Mutex};

use serde::Serialize;

use crate::parallel::lock;
use crate::text::{escape, words};

static KEPT: LazyLock<Mutex<(Remarks, BTreeSet<PassedOver>)>> = LazyLock::new(Mutex::default);

static SUBJECT: Mutex<String> = Mutex::new(String::new());

/// All text is escaped.
#[derive(Clone, Default, Serialize)]
pub struct Remarks {
    pub passed_over: Vec<PassedOver>,
    /// Every other warning and note.
    pub notes: Vec<String>,
}

/// A file that may be a case or a solution and was not taken, or a family that has no cases.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct PassedOver {
    pub path: String,
    pub reason: &'static str,
}

impl PassedOver {
    pub fn new(path: impl AsRef<Path>, reason: &'static str) -> Self {
        Self { path: escape::path(path.as_ref()), reason }
    }
}

/// Keeps those that are new, and warns of them with each reason once.
pub fn pass_over(all: impl IntoIterator<Item = PassedOver>) {
    let mut by_reason: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for one in all {
        let (remarks, seen) = &mut *lock(&KEPT);
        if seen.insert(one.clone()) {
            by_reason.entry(one.reason).or_default().push(one.path.clone());
            remarks.passed_over.push(one);
        }
    }
    for (reason, paths) in by_reason {
        log::warn!("passed over {} ({reason})", words::list(&paths, 8));
    }
}

/// The first `most` of `names` and the number of the rest, unless there are none.
pub fn list_any(names: impl IntoIterator<Item = impl AsRef<str>>, most: usize) -> Option<String> {
    let names = Vec::from_iter(names);
    (!names.is_empty()).then(|| words::list(&names, most))
}

/// Keeps a note. Returns whether it is new.
pub fn keep(note: String) -> bool {
    let note = format!("{}{note}", lock(&SUBJECT));
    let notes = &mut lock(&KEPT).0.notes;
    let is_new = !notes.contains(&note);
    notes.extend(is_new.then_some(note));
    is_new
}

/// Names the problem that the next notes are about, where there are several.
pub fn turn_to(problem: &str) {
    *lock(&SUBJECT) = format!("{problem}: ");
}

pub fn so_far() -> Remarks {
    lock(&KEPT).0.clone()
}

static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Notes a warning, even one that was logged before, for [`take_warnings`].
pub fn note_warning(text: String) {
    let warnings = &mut *lock(&WARNINGS);
    if !warnings.contains(&text) {
        warnings.push(text);
    }
}

/// Those since the last call.
pub fn take_warnings() -> Vec<String> {
    std::mem::take(&mut lock(&WARNINGS))
}
