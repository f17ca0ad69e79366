//! Grows a valid input towards a draw that was rejected, by edits that a validator then accepts.
//!
//! It knows nothing of why an input is valid. It tries each way to enlarge a size while that is
//! cheap, keeps to one that works, and then makes the values more like those of the draw.

use std::cmp::Reverse;

use itertools::Itertools;

use super::Draft;
use super::mutation::Reach;
use super::selection::Links;
use super::ways::{Pattern, WAYS};
use crate::random::Dice;
use crate::spec::generate::Hints;
use crate::spec::model::VarId;

/// A size is multiplied by this in each step, until one step can come within a twelfth of its target.
const STRIDE: usize = 5;
/// How many edits may be made for one that is valid by the spec.
const MAX_EDITS: usize = 200;
/// What a rejected edit adds to a size's failures. One that the spec refuses adds 1.
const REJECTION: usize = 3;

pub struct Growth<'a> {
    seeds: &'a [Draft<'a>],
    /// The draw that was rejected.
    model: Option<Draft<'a>>,
    hints: &'a Hints,
    dice: Dice,
    /// Where in `WAYS` each size starts, so that the cases of a corpus differ.
    first_way: usize,
    targets: Vec<Target>,
    /// The edits that are still to be tried before growing, and after.
    before: Vec<Touch>,
    after: Vec<Touch>,
    current: Draft<'a>,
    /// The furthest that an earlier start came.
    best: Option<Draft<'a>>,
    /// The candidate that is being judged, and the target that it is a step to.
    offered: Option<(Draft<'a>, Option<usize>)>,
}

#[derive(Default)]
struct Target {
    size: VarId,
    wanted: usize,
    way: usize,
    /// The way has worked, so a failure shows a limit on the size.
    is_proven: bool,
    /// The least size that is thought to be too great.
    ceiling: Option<usize>,
    /// How often the ceiling may yet be dropped, since a way can fail by chance.
    doubts: usize,
    /// What the last step aimed for.
    goal: usize,
    failures: usize,
}

impl Target {
    fn is_near(&self, size: usize) -> bool {
        10 * size >= 9 * self.wanted
    }
}

/// An edit that adds variety.
#[derive(Clone, Copy)]
enum Touch {
    Mutate,
    Splice,
    /// The model's values for one name.
    Transplant(VarId),
    Relabel,
    Reorder,
}

impl<'a> Growth<'a> {
    /// `number` tells the cases of a corpus apart. With no model, each size aims for its bound.
    pub fn new(
        seeds: &'a [Draft<'a>],
        model: Option<Draft<'a>>,
        hints: &'a Hints,
        (mut dice, number): (Dice, usize),
    ) -> Option<Self> {
        let current = Self::seed(seeds, &mut dice)?;
        let (targets, before, after, best, offered) =
            (Vec::new(), Vec::new(), Vec::new(), None, None);
        let mut growth = Self {
            seeds,
            model,
            hints,
            dice,
            first_way: number,
            targets,
            before,
            after,
            current,
            best,
            offered,
        };
        growth.start();
        Some(growth)
    }

    /// The richest of three, since copies can hold only the kinds of value that it does.
    fn seed(seeds: &[Draft<'a>], dice: &mut Dice) -> Option<Draft<'a>> {
        let drawn = (0..3).filter_map(|_| dice.any(seeds));
        drawn.max_by_key(|seed| richness(seed)).cloned()
    }

    fn start(&mut self) {
        let (spec, analysis) = (self.current.spec(), &self.current.format.analysis);
        let mut sizes = analysis.sizes().collect_vec();
        // Copies of a row inherit what has grown in it, and rows can be copied with what they point to.

        sizes.sort_by_key(|&var| (Reverse(spec.depth(var)), self.current.pointers(var).is_empty()));
        let target = |size: VarId| {
            let drawn = self.model.as_ref().map(|model| greatest(model, size));
            let wanted = drawn.unwrap_or(analysis.bounds[size].high.min(analysis.budget) as usize);
            Target { size, wanted, way: self.first_way, doubts: 2, ..Target::default() }
        };
        self.targets = sizes.into_iter().map(target).collect();
        let is_large = self.targets.iter().any(|target| target.wanted > 200);
        let mixing = if is_large { 2 * (self.first_way % 3) } else { 2 };
        self.before = [Touch::Splice, Touch::Mutate].into_iter().cycle().take(mixing).collect();
        self.after = vec![Touch::Mutate; if is_large { 0 } else { 2 }];
        self.after.extend(self.dice.one_in(2).then_some(Touch::Reorder));
        self.after.extend(analysis.free_columns(spec).into_iter().take(2).map(Touch::Transplant));
        self.after.extend((!self.dice.one_in(4)).then_some(Touch::Relabel));
    }

    /// The next input for the validator, or `None` when the growth has ended.
    pub fn propose(&mut self) -> Option<Vec<u8>> {
        for _ in 0..MAX_EDITS {
            let open = (0..self.targets.len()).find(|&at| self.is_open(&self.targets[at]));
            let (draft, target) = match (self.before.pop(), open) {
                (Some(touch), _) => (self.touched(touch), None),
                (None, Some(at)) => (self.step(at), open),
                (None, None) if self.best.is_none() && !self.is_full(&self.current) => {
                    // Another seed may allow what this one does not.
                    self.best = Some(std::mem::replace(
                        &mut self.current,
                        Self::seed(self.seeds, &mut self.dice)?,
                    ));
                    self.start();
                    continue;
                }
                (None, None) => {
                    self.take_best();
                    let touch = self.after.pop()?;
                    (self.touched(touch), None)
                }
            };
            if let Some(mut draft) = draft.filter(|draft| {
                draft.document.numbers != self.current.document.numbers
                    || draft.document.words != self.current.document.words
            }) && let Some(text) = draft.finish(&mut self.dice)
            {
                self.offered = Some((draft, target));
                return Some(text);
            }
            target.into_iter().for_each(|at| self.fail(at, 1));
        }
        None
    }

    /// Takes the verdict on the last proposal.
    pub fn observe(&mut self, is_accepted: bool) {
        let Some((draft, target)) = self.offered.take() else { return };
        if is_accepted {
            self.current = draft;
        }
        match target {
            Some(at) if is_accepted => {
                let target = &mut self.targets[at];
                target.is_proven = true;
                if target.doubts > 0 && target.ceiling.take().is_some() {
                    target.doubts -= 1;
                }
            }
            Some(at) => self.fail(at, REJECTION),
            None => {}
        }
    }

    /// The largest valid input, and whether each size has nine tenths of its target.
    pub fn result(mut self) -> (Draft<'a>, bool) {
        self.take_best();
        let is_full = self.is_full(&self.current);
        (self.current, is_full)
    }

    fn take_best(&mut self) {
        let rank = |draft: &Draft| (self.is_full(draft), draft.volume());
        if let Some(best) = self.best.as_ref().filter(|best| rank(best) > rank(&self.current)) {
            self.current = best.clone();
            self.targets.iter_mut().for_each(|target| target.failures = usize::MAX);
        }
    }

    fn is_full(&self, draft: &Draft) -> bool {
        self.targets.iter().all(|target| target.is_near(greatest(draft, target.size)))
    }

    fn is_open(&self, target: &Target) -> bool {
        let have = greatest(&self.current, target.size);
        // The last tenth is worth only a few tries, since each is of the full size.
        let rounds = if target.is_near(have) { 1 } else { 3 * REJECTION };
        have < target.wanted && target.failures < rounds * WAYS.len()
    }

    fn step(&mut self, at: usize) -> Option<Draft<'a>> {
        let Target { size, wanted, way, ceiling, .. } = self.targets[at];
        let (have, way) = (greatest(&self.current, size), WAYS[way % WAYS.len()]);
        let mut goal = match ceiling {
            Some(ceiling) => (have * ceiling).isqrt().max(have + 1).min(wanted),
            None if 12 * STRIDE * have <= wanted => STRIDE * have.max(1),
            None => wanted,
        };
        // Rows that are copied with the items must keep to their own target.
        if matches!(way.1, Links::Copy | Links::Chain) && !self.current.pointers(size).is_empty() {
            let room = |other: &Target| {
                Some(have * other.wanted.checked_div(greatest(&self.current, other.size))?)
            };
            let most = self.targets[at + 1..].iter().filter_map(room).min();
            goal = goal.min(most.unwrap_or(goal).max(have + 1));
        }
        self.targets[at].goal = goal;
        let seed = self.dice.any(self.seeds);
        let donor = if way.0 == Pattern::Donate { self.model.as_ref() } else { seed };
        let rows = self.current.rows(size);
        let row = rows
            .into_iter()
            .min_by_key(|&row| Reverse(self.current.document.numbers[size][row]))?;
        self.current.enlarged((size, row), goal, way, donor, &mut self.dice)
    }

    fn fail(&mut self, at: usize, weight: usize) {
        let (have, target) =
            (greatest(&self.current, self.targets[at].size), &mut self.targets[at]);
        let rounds = target.failures / (REJECTION * WAYS.len());
        target.failures += if target.is_near(have) { weight * weight } else { weight };
        let is_round_over = target.failures / (REJECTION * WAYS.len()) > rounds;
        let is_too_far =
            std::mem::take(&mut target.is_proven) && weight == REJECTION && target.goal > 3 * have;
        if is_too_far || is_round_over {
            target.ceiling = Some(target.goal.max(have + 2));
        }
        target.way += usize::from(!is_too_far);
    }

    fn touched(&mut self, touch: Touch) -> Option<Draft<'a>> {
        let (mut draft, dice) = (self.current.clone(), &mut self.dice);
        let size = dice.any(&self.targets).map(|target| target.size);
        let donor = dice.choose(self.seeds);
        match touch {
            Touch::Mutate => {
                let edited = draft.mutated(Reach::Local, self.hints, Some(donor), dice);
                return edited.filter(|edited| richness(edited).0 >= richness(&self.current).0);
            }
            Touch::Splice => {
                let goal = greatest(&draft, size?) + greatest(donor, size?);
                return draft.enlarged(
                    (size?, 0),
                    goal,
                    (Pattern::Splice, Links::Merge, None),
                    Some(donor),
                    dice,
                );
            }
            Touch::Reorder => return draft.reordered((size?, 0), dice),
            Touch::Relabel => draft.relabel(dice),
            Touch::Transplant(var) => {
                let values = self.model.as_ref()?.values(var);
                let rows = draft.rows(var).into_iter().zip(values.iter().cycle());
                rows.for_each(|(row, &value)| draft.document.numbers[var][row] = value);
            }
        }
        Some(draft)
    }
}

fn greatest(draft: &Draft, size: VarId) -> usize {
    draft.values(size).iter().max().map_or(0, |&most| most.max(0) as usize)
}

/// How many names have one value or more than one, and then how many values there are.
fn richness(draft: &Draft) -> (usize, i128) {
    let numbers = draft.spec().var_ids().filter(|&var| draft.spec().is_drawn(var));
    (numbers.map(|var| draft.values(var).iter().unique().take(2).count()).sum(), draft.volume())
}
