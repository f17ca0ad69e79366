//! Chooses few inputs that between them close every hole.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::Result;

use super::subject::{Input, Subject};
use crate::corpus::TestData;

/// A case to add to the test set.
pub struct Patch {
    pub input: Arc<Input>,
    /// The positions of the subjects that fail it. There are none if it only adds variety.
    pub closes: Vec<usize>,
}

/// Past this many cases, only a hole that is still open gets another.
const ENOUGH: usize = 40;
const CASES_PER_HOLE: usize = 3;

fn wanted(subjects: &[Subject]) -> usize {
    ENOUGH.min(CASES_PER_HOLE * subjects.iter().filter_map(Subject::hole).count())
}

/// Closes every hole, and then goes on to three cases for each. Cases that catch a mutant's
/// slip in other ways are likelier to catch the slips that no mutant has.
pub fn choose(subjects: &[Subject]) -> Vec<Patch> {
    let (mut candidates, mut patches) = (Vec::<Patch>::new(), Vec::new());
    for (index, subject) in subjects.iter().enumerate() {
        for input in subject.hole().iter().flat_map(|hole| &hole.witnesses) {
            match candidates.iter_mut().find(|patch| Arc::ptr_eq(&patch.input, input)) {
                Some(patch) => patch.closes.push(index),
                None => candidates.push(Patch { input: Arc::clone(input), closes: vec![index] }),
            }
        }
    }
    let (wanted, mut times_closed) = (wanted(subjects), vec![0; subjects.len()]);
    loop {
        // An open hole outweighs all else, and then one that few of the chosen cases close.
        let gain = |patch: &Patch| {
            let times = patch.closes.iter().map(|&hole| times_closed[hole]);
            let rarity: usize = times.clone().map(|times: usize| 1_000_000 >> times.min(19)).sum();
            (times.filter(|&times| times == 0).count(), rarity, Reverse(patch.input.bytes))
        };
        let best = (0..candidates.len()).max_by_key(|&at| gain(&candidates[at]));
        let Some(at) = best.filter(|&at| gain(&candidates[at]).0 > 0 || patches.len() < wanted)
        else {
            break;
        };
        candidates[at].closes.iter().for_each(|&hole| times_closed[hole] += 1);
        patches.push(candidates.swap_remove(at));
    }
    patches.sort_by_key(|patch| patch.input.bytes);
    patches
}

/// Fills the room that is left with inputs whose answers the test set has least, of every size.
/// A set with holes often lacks such inputs, and a mistake of a whole idea fails on them.
pub fn vary(
    patches: &mut Vec<Patch>,
    subjects: &[Subject],
    test_set: impl Iterator<Item = TestData>,
    inputs: Vec<Arc<Input>>,
    mut is_valid: impl FnMut(&Input) -> Result<bool>,
) -> Result<()> {
    let wanted = wanted(subjects);
    let room = wanted.saturating_sub(patches.len());
    if room == 0 {
        return Ok(());
    }
    let (mut taken, mut times_answered) = (HashSet::new(), HashMap::<String, usize>::new());
    for TestData { input, answer } in test_set.chain(patches.iter().map(|patch| patch.input.data()))
    {
        taken.insert(input.sha256()?);
        *times_answered.entry(answer.sha256()?).or_default() += 1;
    }
    let mut candidates = Vec::new();
    for input in inputs {
        if !taken.contains(&input.input.sha256()?) {
            candidates.push((input.answer.sha256()?, input));
        }
    }
    let mut of_class = [0; 3];
    // A validator may reject most of them, and is slow.
    for _ in 0..3 * room {
        let best = (0..candidates.len()).min_by_key(|&at| {
            let (answer, input) = &candidates[at];
            (times_answered.get(answer), of_class[input.class()], Reverse(input.bytes))
        });
        let Some(at) = best.filter(|_| patches.len() < wanted) else { break };
        let (answer, input) = candidates.swap_remove(at);
        if is_valid(&input)? {
            *times_answered.entry(answer).or_default() += 1;
            of_class[input.class()] += 1;
            patches.push(Patch { input, closes: Vec::new() });
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::Failure;
    use crate::problem::Verdict;
    use crate::search::harden::subject::{Fate, Hole};
    use crate::store::Data;

    fn input(text: &str, answer: &str) -> Arc<Input> {
        Arc::new(Input::new(Data::Bytes(text.into()), Data::Bytes(answer.into())).unwrap())
    }

    #[test]
    fn the_room_that_is_left_goes_to_new_valid_inputs_with_rare_answers() {
        let (witness, sample) = (input("witness", "NO"), input("sample", "NO"));
        let failure = Failure::new(Verdict::WrongAnswer, String::new());
        let hole = Hole { witnesses: vec![witness.clone()], example: witness.clone(), failure };
        let subjects = [Subject { name: String::new(), mutation: None, fate: Fate::Wrong(hole) }];
        let others = [("invalid", "1"), ("a", "YES"), ("bb", "NO"), ("c", "NO")];
        let mut inputs = vec![witness, sample.clone()];
        inputs.extend(others.map(|(text, answer)| input(text, answer)));

        let mut patches = choose(&subjects);
        let text = |input: &Input| input.input.clone().into_bytes().unwrap();
        let is_valid = |input: &Input| Ok(text(input) != b"invalid");
        vary(&mut patches, &subjects, [sample.data()].into_iter(), inputs.clone(), is_valid)
            .unwrap();
        let texts = Vec::from_iter(patches.iter().map(|patch| text(&patch.input)));
        assert_eq!(texts, [&b"witness"[..], b"a", b"bb"]);

        let mut without_holes = Vec::new();
        vary(&mut without_holes, &[], [].into_iter(), inputs, is_valid).unwrap();
        assert!(without_holes.is_empty());
    }
}
