//! What `stress` draws: sizes and values that rise by rungs, first for each name alone and then mixed.
//!
//! An input in which one name stands out shows which name a brute force is slow in.

use itertools::Itertools;

use super::attacks;
use super::recipe::{Recipe, Size, Spread, Style, Tests};
use super::shapes::{Shape, Tier};
use crate::random::Dice;
use crate::spec::dimensions::{Dimension, TINY_SIZE};
use crate::spec::format::SpecFormat;
use crate::spec::model::INFINITY;

pub const MEDIUM_NAME: &str = "medium";
/// The greatest size of a small input.
const SMALL: i128 = 32;
/// They lie close at first, where each may cost an exponential brute force twenty times the last.
const SIZES: [i128; 11] = [6, 8, 12, 16, 20, 25, SMALL, 60, 150, 400, MEDIUM];
const LARGE: i128 = 20_000;
const MEDIUM: i128 = 2000;
const MAGNITUDES: [i128; 4] = [1000, 100_000, 10_000_000, INFINITY];
/// Those that a mixed input draws from, each as often as it stands here.
#[rustfmt::skip]
const USUAL_MAGNITUDES: [i128; 14] = [1, 2, 2, 3, 3, 5, 5, 10, 10, 30, 100, 10_000, INFINITY, INFINITY];
const USUAL_SIZES: [i128; 16] = [3, 5, 8, 4, 6, 12, 2, 5, 8, 4, 16, 6, 10, 3, 20, SMALL];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Small,
    Medium,
    Large,
}

impl SpecFormat {
    /// One round of each class, in order of size.
    pub fn stress_shapes(&self) -> Vec<Shape> {
        let dimensions = self.dimensions().iter().filter(|one| !one.counts_tests);
        let (sizes, values): (Vec<_>, Vec<_>) = dimensions.partition(|one| one.is_size);
        let greatest = sizes.iter().map(|one| one.most).max().unwrap_or(0).max(SIZES[0]);
        let only = |one: &Dimension, most: i128| {
            let (size, spread) = (if one.is_size { most } else { 3 }, Spread::Only(one.var, most));
            let style = (!one.is_size).then_some(Style::Uniform);
            shape(size, Recipe { spread, style, ..Recipe::tiny(Size::UpTo(size), Some(3)) })
        };
        let mut shapes = [2, 3, 4, 3, 4, 4].map(|size| mixed(size, Some(5), 1)).to_vec();
        for (below, rung) in [0].into_iter().chain(MAGNITUDES).tuple_windows() {
            shapes.extend(values.iter().filter(|one| one.most > below).map(|one| only(one, rung)));
        }
        let rungs =
            [0].into_iter().chain(SIZES).tuple_windows().filter(|&(below, _)| below < greatest);
        for (below, rung) in rungs {
            let open = sizes.iter().filter(|one| one.most > below && rung > 8);
            shapes.extend(open.map(|one| only(one, rung.min(one.most))));
            let turns = shapes.len()..shapes.len() + 2;
            shapes.extend(turns.map(|turn| mixed(rung.min(greatest), None, turn)));
        }
        for attack in attacks::small(&self.spec, &self.analysis) {
            shapes.extend((0..attack.count).map(|at| shape(SMALL, attack.recipe_for(at))));
        }
        // The corpus's greatest cases, in order of worth but for the one that overflows sums.
        let mut worst = self.corpus_shapes(&self.hints());
        worst.retain(|one| one.tier == Tier::Max);
        worst.swap(0, 1);
        let volume = self.analysis.volume.max(greatest);
        let has_tests = self.dimensions().iter().any(|one| one.counts_tests);
        let size = if volume > 5 * MEDIUM || greatest > MEDIUM || has_tests {
            INFINITY
        } else {
            volume.min(MEDIUM)
        };
        for (turn, recipe) in worst
            .iter()
            .flat_map(|one| {
                (0..if one.is_optional() { one.count } else { 1 }).map(|at| one.recipe_for(at))
            })
            .enumerate()
        {
            shapes.extend((turn % 4 == 0 && greatest > LARGE).then(|| mixed(LARGE, None, turn)));
            shapes.push(shape(size, recipe));
        }
        let usual = USUAL_SIZES.into_iter().cycle().zip(0..176);
        shapes.extend(usual.map(|(size, turn)| mixed(size.min(greatest), None, turn)));
        shapes
    }
}

fn mixed(size: i128, magnitude: Option<i128>, turn: usize) -> Shape {
    // Starting a program costs more than a tiny test does, so most inputs hold many.
    let tests = match (size, turn % 7) {
        (..=6, 3) => 1000,
        (..=SMALL, 6) => 3,
        (..=12, _) => 100,
        (..=MEDIUM, _) => 10,
        _ => 3,
    };
    let (style, spread) = match turn % 11 {
        4 | 9 => (Some(Style::Hinted), Spread::Uneven),
        7 => (Some([Style::Ends, Style::Extreme][turn % 2]), Spread::Even),
        _ => (None, Spread::Uneven),
    };
    let tests = Some(Tests::UpTo(tests));
    shape(size, Recipe { style, tests, spread, ..Recipe::tiny(Size::UpTo(size), magnitude) })
}

fn shape(size: i128, recipe: Recipe) -> Shape {
    let (tier, name) = match [8, SMALL, MEDIUM, LARGE].partition_point(|&most| most < size) {
        0 => (Tier::Small, "tiny"),
        1 => (Tier::Small, "small"),
        2 => (Tier::Small, MEDIUM_NAME),
        3 => (Tier::Max, "large"),
        _ => (Tier::Max, "greatest"),
    };
    Shape::new(tier, name, 0, recipe)
}

/// For each value its magnitude, and for each size the most that it is, unless that is the recipe's.
pub fn scales(format: &SpecFormat, recipe: &Recipe, dice: &mut Dice) -> Vec<Option<i128>> {
    let SpecFormat { spec, analysis, .. } = format;
    let is_size = &analysis.is_size;
    let mut scales =
        spec.var_ids().map(|var| recipe.magnitude.filter(|_| !is_size[var])).collect_vec();
    let sizes = format.dimensions().iter().filter(|one| one.is_size);
    match (recipe.spread, recipe.size) {
        (Spread::Only(var, most), _) => {
            sizes.for_each(|one| scales[one.var] = Some(TINY_SIZE));
            scales[var] = Some(most).filter(|&most| most < INFINITY);
        }
        (Spread::Uneven, Size::UpTo(most)) => {
            let draw = |dice: &mut Dice| {
                let drawn = dice.pick(&USUAL_MAGNITUDES).min(recipe.magnitude.unwrap_or(INFINITY));
                Some(drawn).filter(|&drawn| drawn < INFINITY)
            };
            let (shared, is_shared) = (draw(dice), dice.one_in(2));
            for var in spec.var_ids().filter(|&var| !is_size[var]) {
                // Names with the same bounds are of one sort, and mostly keep together.
                let like = (0..var).find(|&other| {
                    !is_size[other] && analysis.bounds[other] == analysis.bounds[var]
                });
                scales[var] = match like.filter(|_| !dice.one_in(4)) {
                    Some(like) => scales[like],
                    None if is_shared => shared,
                    None => draw(dice),
                };
            }
            let (counts, mut sizes): (Vec<_>, Vec<_>) = sizes.partition(|one| one.counts_tests);
            dice.shuffle(&mut sizes);
            for one in sizes.iter().skip(1) {
                scales[one.var] =
                    Some(dice.pick(&[most, most, most, most.isqrt() + 1, TINY_SIZE]).min(most));
            }
            if let (Some(count), Some(Tests::UpTo(tests))) = (counts.first(), recipe.tests) {
                scales[count.var] = Some(tests.max(most));
            }
        }
        _ => {}
    }
    scales
}
