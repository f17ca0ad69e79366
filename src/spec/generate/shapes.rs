//! The families of a spec's corpus.

use itertools::Itertools;

use super::attacks;
use super::graphs;
use super::hints::Hints;
use super::ladder::{self, Class};
use super::recipe::{GraphStyle, Labels, Lines, RangeStyle, Recipe, Size, Spread, Style, Tests};
use crate::spec::analysis::Analysis;
use crate::spec::format::SpecFormat;
use crate::spec::model::{INFINITY, Kind, ROOT, Spec, Var, VarId};

/// Small cases cost little to judge, and expose the most.
const SMALL_CASES: usize = 72;
/// The greatest cases are fewer where together they would pass this.
const MAX_CORPUS_BYTES: i128 = 150 << 20;
const MAX_ATTACK_BYTES: i128 = 60 << 20;
/// Where few styles suit a spec, mixed cases make up this number.
const LEAST_MAX_CASES: usize = 32;
const TINY_BYTES: i128 = 2000;

#[derive(Clone)]
pub struct Shape {
    pub tier: Tier,
    pub name: String,
    pub count: usize,
    pub recipe: Recipe,
    pub quest: Option<Quest>,
}

/// What the reference's answers steer a case towards.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quest {
    /// Any answer but the one that most draws have.
    Rare,
    /// That answer, in an input that is one step from having another.
    NearMiss,
    Greatest,
    Least,
    /// Either side of a place at which a number changes the answer.
    Flip,
}

/// The group that a family's cases are in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tier {
    Edge,
    Small,
    Max,
}

impl Tier {
    pub fn name(self) -> &'static str {
        ["edge", "small", "max"][self as usize]
    }
}

impl Shape {
    pub(super) fn new(tier: Tier, name: &str, count: usize, recipe: Recipe) -> Self {
        Self { tier, name: name.into(), count, recipe, quest: None }
    }

    pub fn recipe_for(&self, index: usize) -> Recipe {
        let mut recipe = self.recipe;
        recipe.attack.iter_mut().for_each(|attack| attack.turn += index % self.count.max(1));
        recipe
    }

    /// Whether it is only an offer, which the rules or the answers may leave no room for.
    pub fn is_optional(&self) -> bool {
        self.quest.is_some() || self.recipe.attack.is_some()
    }

    /// Whether it is built to make some usual algorithm slow.
    pub fn is_attack(&self) -> bool {
        use Style::*;
        let Recipe { style, graph, ranges, tests, .. } = self.recipe;
        let slow =
            [Least, Sorted, Reversed, Periodic, Snake, CppHash, PythonDict, PythonSet, PyPyHash];
        self.tier == Tier::Max
            && (self.recipe.attack.is_some()
                || graph.is_some()
                || ranges.is_some()
                || tests == Some(Tests::ManyTiny)
                || style.is_some_and(|style| slow.contains(&style)))
    }

    /// Which kind of input `stress` takes it for.
    pub fn class(&self) -> Class {
        match (self.tier, &*self.name) {
            (Tier::Max, _) => Class::Large,
            (_, ladder::MEDIUM_NAME) => Class::Medium,
            _ => Class::Small,
        }
    }

    /// One test of the greatest size.
    pub(in crate::spec) fn styled(name: &str, count: usize, style: Style) -> Self {
        Self::new(Tier::Max, name, count, one_test(Size::Greatest, Some(style)))
    }
}

fn one_test(size: Size, style: Option<Style>) -> Recipe {
    Recipe { size, style, tests: Some(Tests::One), ..Recipe::default() }
}

fn slug(spec: &Spec, var: VarId) -> String {
    let parts = spec.vars[var].name.split(|c: char| !c.is_alphanumeric() && c != '_');
    parts.filter(|part| !part.is_empty()).join("-")
}

impl SpecFormat {
    pub fn corpus_shapes(&self, hints: &Hints) -> Vec<Shape> {
        let Self { spec, analysis, .. } = self;
        let sizes = &open_sizes(analysis);
        let mut max = max_shapes(spec, analysis, sizes, hints);
        let affordable = (MAX_CORPUS_BYTES / analysis.greatest_bytes.max(1)).clamp(12, 44) as usize;
        while max.iter().map(|shape| shape.count).sum::<usize>() > affordable {
            match max.iter_mut().rfind(|shape| shape.count > 1) {
                Some(shape) => shape.count -= 1,
                None => drop(max.pop()),
            }
        }
        let mut room = (MAX_ATTACK_BYTES / analysis.greatest_bytes.max(1)).max(6) as usize;
        for mut attack in attacks::large(spec, analysis) {
            attack.count = attack.count.min(room);
            room -= attack.count;
            max.push(attack);
        }
        let mut small = small_shapes(!sizes.is_empty(), if spec.hints.is_empty() { 2 } else { 8 });
        small.extend(attacks::small(spec, analysis));
        // In a grid with each letter as common as the next, hardly any route goes far.
        let open = Recipe {
            tests: Some(Tests::UpTo(50)),
            ..one_test(Size::UpTo(15), Some(Style::Sparse))
        };
        small.push(Shape::new(Tier::Small, "scattered", 24 * usize::from(has_grid(spec)), open));
        // Where even the greatest input is tiny, as with a pack of cards, the sizes between matter too.
        if !sizes.is_empty() && analysis.greatest_bytes <= TINY_BYTES {
            small.push(Shape::new(
                Tier::Small,
                "middle",
                12,
                Recipe { size: Size::Middle, ..Recipe::default() },
            ));
        }
        if sizes.is_empty() {
            small.extend(lopsided_shapes(spec, analysis));
        }
        let mut shapes: Vec<Shape> = Vec::new();
        for mut shape in [edge_shapes(spec, analysis, !sizes.is_empty()), small, max].concat() {
            // Names that differ only in case would be one file on some systems.
            let is_taken = |name: &str| {
                shapes.iter().any(|one| {
                    one.tier == shape.tier && one.name.to_lowercase() == name.to_lowercase()
                })
            };
            while is_taken(&shape.name) {
                shape.name.push('_');
            }
            shapes.extend((shape.count > 0).then_some(shape));
        }
        shapes
    }

    /// Every family of the greatest size that suits the spec, whether or not its corpus has room for it.
    pub fn named_shapes(&self) -> Vec<Shape> {
        let Self { spec, analysis, .. } = self;
        let styled = max_shapes(spec, analysis, &open_sizes(analysis), &self.hints());
        [styled, attacks::large(spec, analysis)].concat()
    }

    /// The families that are found by asking the reference.
    pub fn answer_shapes(&self) -> Vec<Shape> {
        // Growing a case costs as much as ten draws of it.
        let is_sized = usize::from((200..=1_200_000).contains(&self.analysis.volume));
        let all = [
            (
                Tier::Edge,
                "answer-flips",
                if self.analysis.volume < 200 { 20 } else { 8 },
                Quest::Flip,
            ),
            (Tier::Small, "rare-answer", 48, Quest::Rare),
            (Tier::Small, "greatest-answer", 1, Quest::Greatest),
            (Tier::Small, "least-answer", 1, Quest::Least),
            (Tier::Max, "rare-answer", 4 * is_sized, Quest::Rare),
            (Tier::Max, "near-miss", 2 * is_sized, Quest::NearMiss),
            (Tier::Max, "greatest-answer", is_sized, Quest::Greatest),
            (Tier::Max, "least-answer", is_sized, Quest::Least),
        ];
        let shape = |(tier, name, count, quest)| Shape {
            tier,
            quest: Some(quest),
            ..Shape::styled(name, count, Style::Uniform)
        };
        all.into_iter().filter(|one| one.2 > 0).map(shape).collect()
    }
}

fn is_text(var: &Var) -> bool {
    matches!(var.kind, Kind::Char(_) | Kind::Word { .. })
}

fn has_grid(spec: &Spec) -> bool {
    spec.vars.iter().any(|var| {
        var.dimensions == 2
            || var.dimensions == 1 && is_text(var) && spec.path(ROOT, var.axis).len() > 1
    })
}

fn open_sizes(analysis: &Analysis) -> Vec<VarId> {
    analysis.sizes().filter(|&var| analysis.bounds[var].size() > 1).collect()
}

fn edge_shapes(spec: &Spec, analysis: &Analysis, has_sizes: bool) -> Vec<Shape> {
    let shape =
        |name: &str, count, size, style| Shape::new(Tier::Edge, name, count, one_test(size, style));
    let sized = usize::from(has_sizes);
    let mut shapes = vec![
        shape("least", 1, Size::Least, Some(Style::Least)),
        shape("least-size", sized, Size::Least, Some(Style::Greatest)),
        shape("least-size-mixed", 2 * sized, Size::Least, None),
        shape("least-values", sized, Size::UpTo(5), Some(Style::Least)),
        shape("greatest-values", sized, Size::UpTo(8), Some(Style::Greatest)),
        shape("ends", if has_sizes { 3 } else { 8 }, Size::UpTo(4), Some(Style::Ends)),
    ];
    // The bounds of a value that a rule ties to another are not reached together with the rest.
    let is_tied = |&var: &VarId| {
        let tied = spec.rules.iter().map(|rule| rule.holds.vars()).filter(|all| all.contains(&var));
        tied.flatten().any(|other| other != var && !analysis.is_size[other])
            && !analysis.is_array(spec, var)
    };
    for var in analysis.numbers(spec).filter(is_tied).take(12) {
        for (is_high, end) in [(false, "least"), (true, "greatest")] {
            let recipe = Recipe { pin: Some((var, is_high)), ..one_test(Size::UpTo(4), None) };
            shapes.push(Shape::new(Tier::Edge, &format!("{end}-{}", slug(spec, var)), 1, recipe));
        }
    }
    shapes
}

/// Where an input is a few numbers, each in turn is large and the others tiny, which mixed draws seldom are.
fn lopsided_shapes(spec: &Spec, analysis: &Analysis) -> Vec<Shape> {
    let is_wide = |&var: &VarId| analysis.bounds[var].size() > 100;
    let wide = analysis.numbers(spec).filter(is_wide).collect_vec();
    let count = if (2..=4).contains(&wide.len()) { 24 / wide.len() } else { 0 };
    let shape = |var| {
        let tiny = Recipe::tiny(Size::UpTo(3), Some(3));
        let recipe =
            Recipe { spread: Spread::Only(var, INFINITY), style: Some(Style::Uniform), ..tiny };
        Shape::new(Tier::Small, &format!("large-{}-alone", slug(spec, var)), count, recipe)
    };
    wide.into_iter().map(shape).collect()
}

/// `suggested` is the weight of the shape that follows the samples and hints.
fn small_shapes(has_sizes: bool, suggested: usize) -> Vec<Shape> {
    // Name, weight, sizes, magnitude and tests. Each test is another chance to fail, at almost no cost.
    let sized = [
        ("tiny", 4, 4, Some(4), 200),
        ("tiny-wide", 2, 5, None, 200),
        ("small", 4, 12, Some(12), 200),
        ("small-wide", 2, 25, None, 100),
        ("suggested", suggested, 40, None, 100),
        ("medium", 3, 100, Some(100), 20),
        ("long-narrow", 1, 300, Some(1), 5),
        ("medium-wide", 3, 1000, None, 5),
    ];
    let fixed = [
        ("tiniest", 3, 4, Some(2), 1),
        ("tiny", 5, 4, Some(4), 1),
        ("small", 5, 4, Some(20), 1),
        ("medium", 3, 4, Some(1000), 1),
        ("suggested", suggested, 4, None, 1),
        ("mixed", 5, 4, None, 1),
    ];
    let classes = if has_sizes { &sized[..] } else { &fixed };
    let weights: usize = classes.iter().map(|class| class.1).sum();
    let shapes = classes.iter().map(|&(name, weight, size, magnitude, tests)| {
        let (style, tests) =
            ((name == "suggested").then_some(Style::Hinted), Some(Tests::UpTo(tests)));
        let recipe = Recipe { magnitude, tests, ..one_test(Size::UpTo(size), style) };
        Shape::new(Tier::Small, name, (SMALL_CASES * weight + weights / 2) / weights, recipe)
    });
    shapes.collect()
}

/// In order of worth, since the last are dropped where inputs are very large. One that does not
/// suit the spec has no cases.
fn max_shapes(spec: &Spec, analysis: &Analysis, sizes: &[VarId], hints: &Hints) -> Vec<Shape> {
    use Style::*;
    let axes = || 1..spec.axes.len();
    let values =
        spec.var_ids().filter(|&var| spec.is_drawn(var) && !analysis.is_size[var]).collect_vec();

    let is_column = |var: &&VarId| {
        spec.vars[**var].axis != ROOT && spec.is_number(**var) && !spec.is_laid(**var)
    };
    let numbers = || values.iter().filter(is_column).copied();
    let is_main = |&var: &VarId| analysis.is_main(spec, var);
    let has_letters = spec.vars.iter().any(is_text);
    let least_keys = if analysis.tests_axis(spec).is_some() { 2000 } else { 20_000 };
    let has_many = sizes.iter().any(|&var| analysis.bounds[var].high >= least_keys);
    let has_keys = numbers().filter(is_main).any(|var| {
        spec.vars[var].kind == Kind::Integer
            && analysis.bounds[var].high >= 500_000
            && !spec.is_distinct(var)
    });
    let [rows, letters, grids, tests, ranges, keys] = [
        spec.axes.len() > 1 || has_letters,
        has_letters,
        has_grid(spec),
        analysis.tests_axis(spec).is_some(),
        spec.range_pairs().next().is_some(),
        has_many && has_keys,
    ]
    .map(usize::from);
    let any = letters.max(numbers().next().is_some().into());
    let unordered = usize::from(numbers().filter(is_main).any(|var| !spec.is_ordered(var)));
    let repeating = usize::from(numbers().filter(is_main).any(|var| !spec.is_distinct(var)));

    let full = |style| one_test(Size::Greatest, style);
    let (shape, styled) =
        (|name: &str, count, recipe| Shape::new(Tier::Max, name, count, recipe), Shape::styled);
    let in_tests = |tests| Recipe { tests, ..full(None) };
    let in_ranges = |ranges| Recipe { ranges: Some(ranges), ..full(Some(Uniform)) };
    let colliding = |name, style| {
        shape(name, keys * unordered, Recipe { tests: Some(Tests::Full), ..full(Some(style)) })
    };
    let overflowing = Recipe {
        graph: Some(GraphStyle::Path),
        labels: Some(Labels::InOrder),
        style: Some(Greatest),
        ..in_ranges(RangeStyle::Full)
    };
    let mut shapes = vec![
        styled("uniform", 2, Uniform),
        shape("greatest", 1, overflowing),
        styled("least-values", any, Least),
        styled("ends", repeating.max(letters), Ends),
        styled("extremes", if values.len() > 1 && any >= rows { 4 } else { 0 }, Extreme),
    ];
    for &var in sizes.iter().filter(|_| sizes.len() > 1).take(6) {
        let (name, all_but) =
            (slug(spec, var), Recipe { pin: Some((var, false)), ..in_tests(None) });
        let only = Recipe { size: Size::Least, pin: Some((var, true)), ..all_but };
        shapes.push(shape(&format!("only-{name}"), 1, only));
        shapes.push(shape(
            &format!("least-{name}"),
            (sizes.len() > 2 && tests == 0).into(),
            all_but,
        ));
    }
    shapes.push(shape("many-tests", 2 * tests, in_tests(Some(Tests::ManyTiny))));
    shapes.push(shape("even-tests", tests, in_tests(Some(Tests::ManyEven))));
    shapes.push(shape("huge-then-tiny", tests, in_tests(Some(Tests::HugeThenTiny))));
    let mut particular = spec.facts.iter().flat_map(|fact| fact.claim.shapes()).collect_vec();
    let is_whole =
        |axis| analysis.edge_pair(spec, axis).is_some_and(|ends| spec.vars[ends.0].axis == axis);
    let has_edges =
        axes().any(|axis| is_whole(axis) || analysis.neighbours_in(spec, axis).is_some());
    let has_parents = spec.var_ids().any(|var| spec.is_parent_array(var));
    if (has_edges || has_parents) && !spec.facts.iter().any(|fact| fact.form.is_graph) {
        particular.extend(graphs::shapes(has_parents, has_parents));
    }
    shapes.extend(particular.into_iter().unique_by(|shape| shape.name.clone()));
    shapes.push(shape("long-ranges", ranges, in_ranges(RangeStyle::Long)));
    let selectors = spec.var_ids().filter(|&var| spec.vars[var].kind == Kind::Selector);
    let kinds = selectors.map(|var| analysis.bounds[var].size()).max().unwrap_or(0);
    let in_lines = |lines| Recipe { lines: Some(lines), ..in_ranges(RangeStyle::Long) };
    // Only a state lets one kind undo another.
    let undoes = kinds > 2 && spec.vars.iter().any(|var| matches!(var.kind, Kind::SoFar { .. }));
    for kind in (0..kinds).take(5) {
        let name = |share: &str| format!("{share}-kind-{}-lines", kind + 1);
        shapes.push(shape(&name("mostly"), 1, in_lines(Lines::Mostly(kind))));
        shapes.push(shape(&name("no"), undoes.into(), in_lines(Lines::Without(kind))));
    }
    shapes.extend([
        styled("sorted", unordered.max(letters), Sorted),
        styled("reversed", unordered.max(letters), Reversed),
        shape(
            "near-greatest",
            if rows > 0 { any } else { 6 },
            one_test(Size::NearGreatest, Some(NearTop)),
        ),
        styled("two-values", repeating.max(letters), Two),
        styled("majority", repeating.max(letters), Majority),
        styled("snake", 2 * grids, Snake),
        styled("scattered", 2 * grids, Sparse),
        colliding("cpp-hash", CppHash),
        colliding("python-dict", PythonDict),
        colliding("python-set", PythonSet),
        colliding("pypy-hash", PyPyHash),
        styled("periodic", letters, Periodic),
        styled("spike", repeating.max(letters), Spike),
        styled("runs", letters, Runs),
        styled("thue-morse", letters, ThueMorse),
        styled("suggested", letters * usize::from(hints.has_words()), Hinted),
        shape("full-ranges", ranges, in_ranges(RangeStyle::Full)),
        shape("shortest-ranges", ranges, in_ranges(RangeStyle::Shortest)),
        styled("zigzag", unordered, Zigzag),
        styled("mountain", unordered, Mountain),
        styled("walk", unordered * repeating, Walk),
        styled("narrow", repeating, Narrow),
        styled("magnitudes", if rows > 0 { repeating } else { 4 }, Logarithmic),
        styled("landmarks", 8 * (1 - rows), Landmarks),
    ]);
    let named: usize = shapes.iter().map(|shape| shape.count).sum();
    shapes.push(shape("mixed", LEAST_MAX_CASES.saturating_sub(named).max(8), in_tests(None)));
    shapes.retain(|shape| shape.count > 0);
    shapes
}
