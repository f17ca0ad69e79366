//! Chooses the cases to ship: first those that something needs, and then the most varied.

mod needs;
mod variety;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;

pub use self::needs::{of_corpus, of_mutants, of_solutions};
pub use self::variety::{Candidate, candidates};

/// How many cases, and how many bytes of inputs and answers.
#[derive(Clone, Copy)]
pub struct Budget {
    pub cases: usize,
    pub bytes: u64,
}

/// In the order in which needs are met.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// No budget leaves it out.
    Own,
    /// Without it, a known solution gets another verdict or score.
    Verdict,
    Found,
    Extreme,
    SecondRejection,
    Mutant,
}

/// A reason to keep any one of some cases.
#[derive(Clone)]
pub struct Need {
    pub rank: Rank,
    pub why: String,
    /// Positions in the corpus.
    pub cases: Vec<usize>,
}

#[derive(Default)]
pub struct Choice {
    /// Each chosen position, with the needs that it is there for. One with none adds variety.
    pub cases: BTreeMap<usize, Vec<Need>>,
    /// What the budget had no room for.
    pub lost: Vec<Need>,
    pub bytes: u64,
}

impl Need {
    /// The chosen case that meets it, if one does.
    fn met_by(&self, choice: &Choice) -> Option<usize> {
        let mut chosen = self.cases.iter().copied().filter(|at| choice.cases.contains_key(at));
        chosen.nth((self.rank == Rank::SecondRejection).into())
    }
}

impl Choice {
    fn has_room(&self, candidate: &Candidate, budget: Budget) -> bool {
        self.cases.len() < budget.cases && self.bytes + candidate.bytes <= budget.bytes
    }

    fn add(&mut self, at: usize, candidate: &Candidate) {
        self.cases.insert(at, Vec::new());
        self.bytes += candidate.bytes;
    }
}

/// Meets the needs within `limit`, and then adds variety up to `aim`.
pub fn choose(candidates: &[Candidate], needs: &[Need], limit: Budget, aim: Budget) -> Choice {
    let mut choice = Choice::default();
    let needs = needs.iter().sorted_by_key(|need| (need.rank, need.cases.len())).collect_vec();
    for (turn, &need) in needs.iter().enumerate() {
        if need.met_by(&choice).is_none() {
            let mut uses = vec![0; candidates.len()];
            let open = needs[turn..].iter().filter(|other| other.met_by(&choice).is_none());
            open.flat_map(|other| &other.cases).for_each(|&at| uses[at] += 1);
            let fits =
                |at: &usize| need.rank == Rank::Own || choice.has_room(&candidates[*at], limit);
            let spare =
                need.cases.iter().copied().filter(|at| !choice.cases.contains_key(at)).filter(fits);
            if let Some(at) = spare.min_by_key(|&at| (Reverse(uses[at]), candidates[at].bytes)) {
                choice.add(at, &candidates[at]);
            }
        }
    }
    while let Some(at) = variety::next(candidates, &choice, aim) {
        choice.add(at, &candidates[at]);
    }
    for need in needs {
        match need.met_by(&choice) {
            Some(at) => choice.cases.entry(at).or_default().push(need.clone()),
            None => choice.lost.push(need.clone()),
        }
    }
    choice
}

/// The reasons in a few words.
pub fn describe(needs: &[Need], most: usize) -> String {
    let (mutants, others): (Vec<_>, Vec<_>) =
        needs.iter().partition(|need| need.rank == Rank::Mutant);
    let mutants = (!mutants.is_empty())
        .then(|| format!("rejects {}", crate::text::words::count(mutants.len(), "mutant")));
    let reasons = others.iter().map(|need| need.why.clone()).unique().chain(mutants).collect_vec();
    match reasons.len() {
        0 => "adds variety".into(),
        count if count > most => {
            format!("{}; and {} more", reasons[..most].join("; "), count - most)
        }
        _ => reasons.join("; "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(needs: &[(Rank, &[usize])], cases: usize) -> (Vec<usize>, usize) {
        let candidates =
            Vec::from_iter((0..6).map(|at| Candidate { bytes: 10 + at, ..Candidate::default() }));
        let needs = Vec::from_iter(needs.iter().map(|&(rank, cases)| Need {
            rank,
            why: String::new(),
            cases: cases.into(),
        }));
        let budget = Budget { cases, bytes: 100 };
        let choice = choose(&candidates, &needs, budget, Budget { cases: 0, ..budget });
        (choice.cases.into_keys().collect(), choice.lost.len())
    }

    #[test]
    fn one_case_serves_several_needs_and_a_second_rejection_takes_another() {
        let both = [(Rank::Verdict, &[0, 4][..]), (Rank::Extreme, &[1, 4])];
        assert_eq!(chosen(&both, 6), (vec![4], 0));
        assert_eq!(
            chosen(&[both[0], both[1], (Rank::SecondRejection, &[0, 4])], 6),
            (vec![0, 4], 0)
        );
    }

    #[test]
    fn a_tight_budget_loses_the_least_pressing_need_and_never_the_setters_own() {
        let needs = [(Rank::Mutant, &[0][..]), (Rank::Verdict, &[1]), (Rank::Own, &[5])];
        assert_eq!(chosen(&needs, 2), (vec![1, 5], 1));
        assert_eq!(chosen(&needs, 0), (vec![5], 2));
    }
}
