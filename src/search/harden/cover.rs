//! Chooses few inputs that between them close every hole.

use std::cmp::Reverse;
use std::sync::Arc;

use super::subject::{Input, Subject};

/// A case to add to the test set.
pub struct Patch {
    pub input: Arc<Input>,
    /// The positions of the subjects that fail it.
    pub closes: Vec<usize>,
}

/// Past this many cases, only a hole that is still open gets another.
const ENOUGH: usize = 40;

/// Closes every hole, and then goes on to three cases for each. Cases that catch a mutant's
/// slip in other ways are likelier to catch the slips that no mutant has.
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
    let holes = subjects.iter().filter(|subject| subject.hole().is_some()).count();
    let (mut candidates, mut patches) = (patches, Vec::<Patch>::new());
    let mut times_closed = vec![0; subjects.len()];
    loop {
        // An open hole outweighs all else, and then one that few of the chosen cases close.
        let gain = |patch: &Patch| {
            let opened = patch.closes.iter().filter(|&&hole| times_closed[hole] == 0).count();
            (
                opened,
                patch
                    .closes
                    .iter()
                    .map(|&hole| 1_000_000 >> times_closed[hole].min(19))
                    .sum::<usize>(),
                Reverse(patch.input.bytes),
            )
        };
        let best = (0..candidates.len()).max_by_key(|&at| gain(&candidates[at]));
        let Some(at) =
            best.filter(|&at| gain(&candidates[at]).0 > 0 || patches.len() < ENOUGH.min(3 * holes))
        else {
            break;
        };
        candidates[at].closes.iter().for_each(|&hole| times_closed[hole] += 1);
        patches.push(candidates.swap_remove(at));
    }
    patches.sort_by_key(|patch| patch.input.bytes);
    patches
}
