//! The ways to make a size larger. Each keeps some kinds of promise that a validator may check.

use itertools::Itertools;

use super::Draft;
use super::selection::{Fresh, Item, Links, Selection};
use crate::random::Dice;
use crate::spec::model::VarId;

#[derive(Clone, Copy, PartialEq)]
pub enum Pattern {
    /// abc abc
    Repeat,
    /// aa bb cc
    Stretch,
    /// a a bc bc
    Nest,
    /// abc cba
    Mirror,
    /// a bbbb c
    Pump,
    /// Items of the rejected draw go in at one place.
    Donate,
    /// Another valid input goes in at one place, as often as it fits.
    Splice,
}

pub type Way = (Pattern, Links, Option<Fresh>);

pub const WAYS: [Way; 13] = [
    (Pattern::Stretch, Links::Merge, None),
    (Pattern::Repeat, Links::Chain, None),
    (Pattern::Stretch, Links::Copy, Some(Fresh::Between)),
    (Pattern::Donate, Links::Merge, None),
    (Pattern::Repeat, Links::Keep, None),
    (Pattern::Nest, Links::Merge, Some(Fresh::After)),
    (Pattern::Pump, Links::Merge, None),
    (Pattern::Repeat, Links::Copy, Some(Fresh::After)),
    (Pattern::Splice, Links::Merge, None),
    (Pattern::Nest, Links::Merge, None),
    (Pattern::Mirror, Links::Merge, None),
    (Pattern::Pump, Links::Merge, Some(Fresh::After)),
    (Pattern::Repeat, Links::Merge, None),
];

impl Draft<'_> {
    /// With a size larger than it is, and at most `goal`.
    pub(super) fn enlarged(
        &mut self,
        (size, row): (VarId, usize),
        goal: usize,
        way: Way,
        donor: Option<&Self>,
        dice: &mut Dice,
    ) -> Option<Self> {
        let (pattern, links, fresh) = way;
        let have = usize::try_from(*self.document.numbers[size].get(row)?)
            .ok()
            .filter(|&have| have < goal)?;
        let donated = donor.and_then(|donor| donor.values(size).first().map(|&size| size as usize));
        let (room, anywhere) = (goal - have, dice.within(0..=have));
        let at = dice.pick(&[anywhere, anywhere, have, have, 0]);
        let run = |copy: usize, items: std::ops::Range<usize>| {
            items.map(move |index| Item::new(copy, index))
        };
        let with =
            |middle: Vec<Item>| run(0, 0..at).chain(middle).chain(run(0, at..have)).collect_vec();
        let gift = |length: usize, times: usize| {
            let items = (1..=times).flat_map(|copy| run(copy, 0..length));
            with(items.map(|item| Item { is_donated: true, ..item }).collect())
        };
        let copies = goal.checked_div(have).unwrap_or(0);
        let items = match pattern {
            Pattern::Repeat if links == Links::Chain => {
                let more = (1..(goal - 1).checked_div(have.checked_sub(1)?)?)
                    .flat_map(|copy| run(copy, 1..have));
                run(0, 0..have).chain(more).collect()
            }
            Pattern::Repeat => (0..copies).flat_map(|copy| run(copy, 0..have)).collect(),
            // Short of twice the size, only some items are doubled.
            Pattern::Stretch if copies == 1 && links != Links::Copy => {
                (0..goal).map(|at| Item::new(0, at * have / goal)).collect()
            }
            Pattern::Stretch => {
                (0..have * copies).map(|at| Item::new(at % copies, at / copies)).collect()
            }
            Pattern::Nest => {
                let opening = (0..copies).flat_map(|copy| run(copy, 0..anywhere));
                opening
                    .chain((0..copies).rev().flat_map(|copy| run(copy, anywhere..have)))
                    .collect()
            }
            Pattern::Mirror => {
                let index =
                    |at: usize| if at / have % 2 == 1 { have - 1 - at % have } else { at % have };
                (0..have * copies).map(|at| Item::new(at / have, index(at))).collect()
            }
            Pattern::Pump => {
                let length = dice.skewed(Some(at.min(room).min(8)).filter(|&most| most > 0)?);
                with((1..=room / length).flat_map(|copy| run(copy, at - length..at)).collect())
            }
            Pattern::Donate => gift(donated?.min(room), 1),
            Pattern::Splice => gift(donated?, room.checked_div(donated?)?),
        };
        let donor = donor.map(|donor| &donor.document);
        let selection = Selection { fresh, donor, ..Selection::new((size, row), items, links) };
        (selection.items.len() > have).then(|| self.select(&selection))?
    }
}
