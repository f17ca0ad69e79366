//! What has been learnt of the reference's reach, and of what inputs cost, for each name apart.

use std::time::Duration;

use itertools::{Itertools, izip};

use crate::spec::Dimension;

/// A run is costly if it takes this long, and so many times as long as the quickest.
const COSTLY: (Duration, u32) = (Duration::from_millis(25), 6);

/// The inputs that go at least so far along some dimensions, each given by its number.
#[derive(Clone, PartialEq)]
struct Corner(Vec<(usize, i128)>);

impl Corner {
    fn holds(&self, extent: &[i128]) -> bool {
        self.0.iter().all(|&(at, least)| extent[at] >= least)
    }
}

pub struct Ceilings<'a> {
    dimensions: &'a [Dimension],
    /// For each dimension, the farthest that the reference has answered.
    pub answered: Vec<i128>,
    /// Where it is too slow, or crashes.
    beyond: Vec<Corner>,
    /// What inputs have cost with the reference, and without.
    costs: [Vec<(Corner, Duration)>; 2],
    pub quickest: Option<Duration>,
}

impl<'a> Ceilings<'a> {
    pub fn new(dimensions: &'a [Dimension]) -> Self {
        let (beyond, costs, quickest) = Default::default();
        Self { dimensions, answered: vec![0; dimensions.len()], beyond, costs, quickest }
    }

    /// Whether any brute force must manage the tests of such an input.
    pub fn is_tiny(&self, extent: &[i128]) -> bool {
        izip!(self.dimensions, extent).all(|(one, &reach)| reach <= one.tiny || one.counts_tests)
    }

    pub fn is_beyond(&self, extent: &[i128]) -> bool {
        self.beyond.iter().any(|corner| corner.holds(extent))
    }

    pub fn note_answer(&mut self, extent: &[i128]) {
        izip!(&mut self.answered, extent).for_each(|(most, &reach)| *most = reach.max(*most));
    }

    /// Blames all the names that are not tiny together. Each is tried alone before it is mixed with others.
    pub fn note_timeout(&mut self, extent: &[i128]) {
        self.beyond
            .extend(self.corner(extent, |at| (extent[at] / 2).max(self.past_answered(at, extent))));
    }

    /// Blames the names that went further than ever. If none did, the crash is no matter of size.
    pub fn note_crash(&mut self, extent: &[i128]) {
        let is_new = |&(at, _): &(usize, i128)| {
            extent[at] > self.answered[at] && !self.dimensions[at].counts_tests
        };
        let names = self.corner(extent, |at| extent[at]).into_iter().flat_map(|corner| corner.0);
        let corner = Corner(names.filter(is_new).collect());
        self.beyond.extend((!corner.0.is_empty()).then_some(corner));
    }

    fn past_answered(&self, at: usize, extent: &[i128]) -> i128 {
        if extent[at] > self.answered[at] { self.answered[at] + 1 } else { 0 }
    }

    /// The corner of the names that are not tiny, from about `least` on. `None` if all are.
    fn corner(&self, extent: &[i128], least: impl Fn(usize) -> i128) -> Option<Corner> {
        let names = izip!(self.dimensions, extent).positions(|(one, &reach)| reach > one.tiny);
        let names = names.map(|at| (at, least(at).max(self.dimensions[at].tiny + 1))).collect_vec();
        (!names.is_empty()).then_some(Corner(names))
    }

    /// What such an input is expected to cost, if that is much.
    pub fn cost(&self, extent: &[i128], is_alone: bool) -> Option<Duration> {
        let known = self.costs[usize::from(is_alone)].iter().filter(|one| one.0.holds(extent));
        known.map(|one| one.1).max()
    }

    pub fn note_cost(&mut self, extent: &[i128], is_alone: bool, cost: Duration) {
        let quickest = *self.quickest.insert(self.quickest.map_or(cost, |known| known.min(cost)));
        let is_new = cost
            > (2 * self.cost(extent, is_alone).unwrap_or_default())
                .max(COSTLY.0)
                .max(COSTLY.1 * quickest);
        let corner = self.corner(extent, |at| extent[at] - extent[at] / 4).filter(|_| is_new);
        let known = &mut self.costs[usize::from(is_alone)];
        // A busy machine, or a runtime that was still starting, may have made an input seem costly.
        known.retain(|one| !(one.0.holds(extent) && 8 * cost < one.1));
        known.extend(corner.map(|corner| (corner, cost)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::SpecFormat;

    #[test]
    fn one_slow_name_does_not_hold_the_others_down() {
        let text = "n q; a[n]; b[q]; 1 <= n, q <= 1e5; 1 <= a, b <= 1e9";
        let spec = SpecFormat::parse("spec", text).unwrap();
        let mut ceilings = Ceilings::new(spec.dimensions());
        ceilings.note_answer(&[20, 4, 9, 9]);
        ceilings.note_timeout(&[25, 4, 9, 9]);
        assert!(ceilings.is_beyond(&[21, 1, 1, 1]));
        assert!(!ceilings.is_beyond(&[20, 100_000, 1_000_000_000, 1_000_000_000]));

        ceilings.note_crash(&[12, 3, 9, 9]);
        assert!(!ceilings.is_beyond(&[12, 3, 9, 9]));
        ceilings.note_crash(&[12, 3, 9, 5000]);
        assert!(ceilings.is_beyond(&[1, 1, 1, 5000]) && !ceilings.is_beyond(&[12, 3, 5000, 9]));
    }
}
