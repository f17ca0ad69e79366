//! The families of a spec's corpus, and those that `stress` draws from.

mod greatest;

use self::greatest::max_shapes;
use super::recipe::{Recipe, Size, Style, Tests};
use super::structure::{edge_pair, is_parent_array, ordered_pairs, tests_axis};
use crate::problem::Scale;
use crate::spec::analysis::{Analysis, is_drawn};
use crate::spec::model::{Claim, Kind, ROOT, Spec, VarId};

/// Small cases cost little to judge, and expose the most.
const SMALL_CASES: usize = 72;
/// The greatest cases are fewer where together they would pass this.
const MAX_CORPUS_BYTES: i128 = 150 << 20;

const TINY_BYTES: i128 = 2000;

pub struct Shape {
    /// `group/family`.
    pub name: String,
    pub purpose: String,
    pub count: usize,
    pub recipe: Recipe,
    pub scale: Scale,
}

/// What a spec has that some shapes need.
struct Traits {
    sizes: Vec<VarId>,
    /// How many names there are, beside the sizes.
    value_count: usize,
    has_columns: bool,
    has_numbers: bool,
    has_letters: bool,
    has_grid: bool,
    has_graph: bool,
    has_cycles: bool,
    has_ranges: bool,
    has_tests: bool,
    has_wide_column: bool,
    kinds_of_line: i128,
}

impl Traits {
    fn of(spec: &Spec, analysis: &Analysis) -> Self {
        let vars = || 0..spec.vars.len();
        let columns = || {
            vars().filter(|&var| {
                is_drawn(spec, var) && !analysis.is_size[var] && spec.vars[var].axis != ROOT
            })
        };
        let numbers = || {
            columns()
                .filter(|&var| matches!(spec.vars[var].kind, Kind::Integer | Kind::Real { .. }))
        };
        let is_tree = |claim: &Claim| matches!(claim, Claim::Graph(graph) if graph.is_tree);
        let has_edges = (1..spec.axes.len()).any(|axis| edge_pair(spec, analysis, axis).is_some());
        let selectors = vars().filter(|&var| spec.vars[var].kind == Kind::Selector);
        Self {
            sizes: vars()
                .filter(|&var| analysis.is_size[var] && analysis.bounds[var].size() > 1)
                .collect(),
            value_count: vars()
                .filter(|&var| is_drawn(spec, var) && !analysis.is_size[var])
                .count(),
            has_columns: spec.axes.len() > 1 || vars().any(|var| spec.is_word(var)),
            has_numbers: numbers().next().is_some(),
            has_letters: spec
                .vars
                .iter()
                .any(|var| matches!(var.kind, Kind::Char(_) | Kind::Word { .. })),
            has_grid: spec.vars.iter().any(|var| {
                var.dimensions == 2
                    || (var.dimensions == 1
                        && matches!(var.kind, Kind::Char(_))
                        && spec.path(ROOT, var.axis).len() > 1)
            }),
            has_graph: has_edges || vars().any(|var| is_parent_array(spec, var)),
            has_cycles: has_edges && !spec.facts.iter().any(|fact| is_tree(&fact.claim)),
            has_ranges: (1..spec.axes.len()).any(|axis| !ordered_pairs(spec, axis).is_empty()),
            has_tests: tests_axis(spec, analysis).is_some(),
            has_wide_column: numbers().any(|var| {
                spec.vars[var].kind == Kind::Integer && analysis.bounds[var].high >= 500_000
            }) && vars()
                .any(|var| analysis.is_size[var] && analysis.bounds[var].high >= 20_000),
            kinds_of_line: selectors.map(|var| analysis.bounds[var].size()).max().unwrap_or(0),
        }
    }
}

#[derive(Default)]
struct Plan(Vec<Shape>);

impl Plan {
    fn add(&mut self, name: &str, count: usize, purpose: &str, recipe: Recipe) {
        // Names that differ only in case would be one file on some systems.
        let mut name = name.to_owned();
        while self.0.iter().any(|shape| shape.name.to_lowercase() == name.to_lowercase()) {
            name.push('_');
        }
        self.0.push(Shape {
            name,
            purpose: purpose.to_owned(),
            count,
            recipe,
            scale: Scale::default(),
        });
    }

    fn cases(&self) -> usize {
        self.0.iter().map(|shape| shape.count).sum()
    }
}

fn slug(spec: &Spec, var: VarId) -> String {
    let parts = spec.vars[var].name.split(|c: char| !c.is_alphanumeric() && c != '_');
    Vec::from_iter(parts.filter(|part| !part.is_empty())).join("-")
}

pub fn corpus_shapes(spec: &Spec, analysis: &Analysis) -> Vec<Shape> {
    let traits = Traits::of(spec, analysis);
    let [mut edge, mut small, mut max] = [(); 3].map(|()| Plan::default());
    edge_shapes(&mut edge, spec, analysis, &traits);
    max_shapes(&mut max, spec, &traits);
    let affordable = (MAX_CORPUS_BYTES / analysis.greatest_bytes.max(1)).clamp(12, 44) as usize;
    while max.cases() > affordable {
        match max.0.iter_mut().rfind(|shape| shape.count > 1) {
            Some(shape) => shape.count -= 1,
            None => drop(max.0.pop()),
        }
    }
    small_shapes(&mut small, &traits, if spec.hints.is_empty() { 2 } else { 8 });
    // Where even the greatest input is tiny, as with a pack of cards, the sizes between matter too.
    if !traits.sizes.is_empty() && analysis.greatest_bytes <= TINY_BYTES {
        small.add(
            "small/middle",
            12,
            "Sizes of about half the greatest",
            Recipe { size: Size::Middle, ..Recipe::default() },
        );
    }
    [edge, small, max].into_iter().flat_map(|plan| plan.0).collect()
}

fn edge_shapes(plan: &mut Plan, spec: &Spec, analysis: &Analysis, traits: &Traits) {
    let styled = |size, style| Recipe {
        size,
        style: Some(style),
        tests: Some(Tests::One),
        ..Recipe::default()
    };
    plan.add(
        "edge/least",
        1,
        "Every size and value at its least",
        styled(Size::Least, Style::Least),
    );
    if !traits.sizes.is_empty() {
        plan.add(
            "edge/least-size",
            1,
            "The least sizes, with the greatest values",
            styled(Size::Least, Style::Greatest),
        );
        plan.add("edge/least-size-mixed", 2, "The least sizes, with any values", Recipe::default());
        plan.add(
            "edge/least-values",
            1,
            "A few values, all at their least",
            styled(Size::UpTo(5), Style::Least),
        );
        plan.add(
            "edge/greatest-values",
            1,
            "A few values, all at their greatest",
            styled(Size::UpTo(8), Style::Greatest),
        );
    }
    let ends = if traits.sizes.is_empty() { 8 } else { 3 };
    plan.add(
        "edge/ends",
        ends,
        "Each value at one end of its range",
        Recipe { tests: None, ..styled(Size::UpTo(4), Style::Ends) },
    );
    // The bounds of a value that a rule ties to another are not reached together with the rest.
    let is_tied = |var: &VarId| {
        let is_plain = matches!(spec.vars[*var].kind, Kind::Integer | Kind::Real { .. })
            && !analysis.is_size[*var];
        let is_tied = spec.rules.iter().any(|rule| {
            rule.holds.vars().contains(var)
                && rule.holds.vars().iter().any(|other| other != var && !analysis.is_size[*other])
        });
        is_plain
            && is_tied
            && [Some(ROOT), tests_axis(spec, analysis)].contains(&Some(spec.vars[*var].axis))
    };
    for var in (0..spec.vars.len()).filter(is_tied).take(12) {
        for (is_high, end) in [(false, "least"), (true, "greatest")] {
            let recipe = Recipe {
                size: Size::UpTo(4),
                tests: Some(Tests::One),
                pin: Some((var, is_high)),
                ..Recipe::default()
            };
            plan.add(
                &format!("edge/{end}-{}", slug(spec, var)),
                1,
                &format!("{} at its {end}", spec.vars[var].name),
                recipe,
            );
        }
    }
}

/// `suggested` is the weight of the shape that follows the samples and hints.
fn small_shapes(plan: &mut Plan, traits: &Traits, suggested: usize) {
    // Each test of a file is another chance to fail, at almost no cost.
    let recipe = |size, magnitude, tests| Recipe {
        size: Size::UpTo(size),
        magnitude,
        tests: Some(Tests::UpTo(tests)),
        ..Recipe::default()
    };
    let hinted = |size| Recipe { style: Some(Style::Hinted), ..recipe(size, None, 100) };
    let classes: &[_] = if traits.sizes.is_empty() {
        &[
            ("tiny", 5, "Values within 4 of the least in size", recipe(4, Some(4), 1)),
            ("small", 5, "Values up to about 20", recipe(4, Some(20), 1)),
            ("medium", 3, "Values up to about 1000", recipe(4, Some(1000), 1)),
            ("suggested", suggested, "Values that the samples and hints suggest", hinted(4)),
            (
                "mixed",
                5,
                "Values of every magnitude, each in a style of its own",
                recipe(4, None, 1),
            ),
        ]
    } else {
        &[
            ("tiny", 4, "Sizes up to 4, with small values", recipe(4, Some(4), 200)),
            ("tiny-wide", 2, "Sizes up to 5, with values of every magnitude", recipe(5, None, 200)),
            ("small", 4, "Sizes up to 12, with values up to about 12", recipe(12, Some(12), 200)),
            (
                "small-wide",
                2,
                "Sizes up to 25, with values of every magnitude",
                recipe(25, None, 100),
            ),
            (
                "suggested",
                suggested,
                "Words and numbers that the samples and hints suggest",
                hinted(40),
            ),
            (
                "medium",
                3,
                "Sizes up to 100, with values up to about 100",
                recipe(100, Some(100), 20),
            ),
            (
                "long-narrow",
                1,
                "Sizes up to 300, with values within 1 of the least in size",
                recipe(300, Some(1), 5),
            ),
            (
                "medium-wide",
                3,
                "Sizes up to 1000, each name in a style of its own",
                recipe(1000, None, 5),
            ),
        ]
    };
    let weights: usize = classes.iter().map(|class| class.1).sum();
    for (name, weight, purpose, recipe) in classes {
        plan.add(
            &format!("small/{name}"),
            (SMALL_CASES * weight + weights / 2) / weights,
            purpose,
            *recipe,
        );
    }
}

/// One round of `stress`: tiny inputs, with ever larger ones among them.
pub fn stress_shapes(spec: &Spec, analysis: &Analysis) -> Vec<Shape> {
    /// Starting a program costs more than a tiny test does, so later inputs hold many.
    const PACKS: [i128; 2] = [100, 1000];
    let has_tests = tests_axis(spec, analysis).is_some();
    const SIZES: [i128; 13] = [2, 3, 4, 6, 8, 12, 18, 30, 100, 400, 2000, 10_000, 50_000];
    const MAGNITUDES: [Option<i128>; 7] =
        [Some(2), Some(5), Some(20), Some(1000), Some(100_000), Some(10_000_000), None];
    let shape = |size: usize, magnitude: usize, style| {
        let name = match size {
            0..5 => "small/tiny",
            5..8 => "small/small",
            8..11 => "small/medium",
            11..13 => "max/large",
            _ => "max/greatest",
        };
        let recipe = Recipe {
            size: SIZES.get(size).map_or(Size::Greatest, |&most| Size::UpTo(most)),
            magnitude: MAGNITUDES[magnitude],
            tests: (size < 8).then_some(Tests::UpTo(2 + 3 * size as i128)),
            style,
            ..Recipe::default()
        };
        Shape {
            name: name.to_owned(),
            purpose: String::new(),
            count: 0,
            recipe,
            scale: Scale { sizes: size as u8, values: magnitude as u8, tests: 0 },
        }
    };
    let mut larger = (5..=SIZES.len())
        .flat_map(|size| [2 + usize::from(size > 7), 6, 6].map(|magnitude| (size, magnitude)));
    let mut turn = |turn: usize| {
        let tiny = (turn / 4).min(1 + turn % 4 + turn % 3 / 2);
        match turn {
            8 | 10 | 12 | 14 => shape(1, turn / 2 - 1, None),
            16.. if turn % 4 == 3 => larger.next().map_or_else(
                || shape(5, 2, None),
                |(size, magnitude)| shape(size, magnitude, None),
            ),
            16.. if turn % 4 == 1 => {
                shape(tiny + turn % 5 / 3, 6, Some(Style::Hinted).filter(|_| turn % 8 == 1))
            }
            _ => shape(tiny, (turn / 6).min(turn % 3), None),
        }
    };
    let packed = |number: usize| {
        let mut shape = turn(number);
        if has_tests && shape.scale.sizes < 7 && number >= 4 && !number.is_multiple_of(8) {
            let rank = usize::from(number >= 8 && shape.scale.sizes < 5);
            (shape.recipe.tests, shape.scale.tests) =
                (Some(Tests::UpTo(PACKS[rank])), rank as u8 + 1);
        }
        shape
    };
    (0..160).map(packed).collect()
}
