//! Chooses few inputs that between them close every hole.

use std::sync::Arc;

use super::subject::{Input, Subject};

/// A case to add to the test set.
pub struct Patch {
    pub input: Arc<Input>,
    /// The positions of the subjects that fail it.
    pub closes: Vec<usize>,
}

/// Each hole is closed at each class of size at which it was seen, so that it rests on no one case.
pub fn choose(subjects: &[Subject]) -> Vec<Patch> {
    let mut patches: Vec<Patch> = Vec::new();
    for (index, hole) in
        subjects.iter().enumerate().filter_map(|(index, subject)| Some((index, subject.hole()?)))
    {
        for input in &hole.witnesses {
            match patches.iter_mut().find(|patch| Arc::ptr_eq(&patch.input, input)) {
                Some(patch) => patch.closes.push(index),
                None => patches.push(Patch { input: Arc::clone(input), closes: vec![index] }),
            }
        }
    }
    patches.sort_by_key(|patch| patch.input.bytes);
    patches
}
