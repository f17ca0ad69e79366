//! The families of the greatest size.

use super::{Plan, Traits, slug};
use crate::spec::generate::recipe::{
    GraphStyle, Labels, Lines, RangeStyle, Recipe, Size, Style, Tests,
};
use crate::spec::model::Spec;

/// In order of worth, since the last are dropped where inputs are very large.
#[rustfmt::skip]
pub(super) fn max_shapes(plan: &mut Plan, spec: &Spec, traits: &Traits) {
    let full = Recipe { size: Size::Greatest, tests: Some(Tests::One), ..Recipe::default() };
    let styled = |style| Recipe { style: Some(style), ..full };
    let mut add = |applies: bool, name: &str, count, what: &str, recipe| {
        if applies {
            plan.add(&format!("max/{name}"), count, &format!("The greatest size: {what}"), recipe);
        }
    };
    let Traits { has_columns, has_numbers, has_letters, has_graph, has_tests, .. } = *traits;
    let graph = |graph, labels| Recipe {
        graph: Some(graph),
        labels: Some(labels),
        ..styled(Style::Uniform)
    };
    let ranges = |ranges| Recipe { ranges: Some(ranges), ..styled(Style::Uniform) };
    let tests = |tests| Recipe { tests: Some(tests), ..full };

    add(true, "uniform", 2, "values drawn uniformly", styled(Style::Uniform));
    add(true, "greatest", 1, "every value at its greatest, so that sums and products overflow",
        Recipe { graph: Some(GraphStyle::Path), ranges: Some(RangeStyle::Full), ..styled(Style::Greatest) });
    add(has_columns, "least-values", 1, "every value at its least", styled(Style::Least));
    add(has_columns, "ends", 1, "each value at one end of its range", styled(Style::Ends));
    add(traits.value_count > 1, "extremes", 4, "each name keeps to one end of its range", styled(Style::Extreme));
    for &var in traits.sizes.iter().filter(|_| traits.sizes.len() > 1).take(6) {
        let (name, slug) = (&spec.vars[var].name, slug(spec, var));
        let only = Recipe { size: Size::Least, pin: Some((var, true)), tests: None, ..full };
        add(true, &format!("only-{slug}"), 1, &format!("{name} at its greatest, and the other sizes at their least"),
            only);
        let all_but = Recipe { pin: Some((var, false)), tests: None, ..full };
        add(traits.sizes.len() > 2 && !has_tests, &format!("least-{slug}"), 1, &format!("all but {name}, which is at its least"),
            all_but);
    }
    add(has_tests, "many-tests", 2, "as many tiny tests as there can be", tests(Tests::ManyTiny));
    add(has_tests, "even-tests", 1, "as many tests as there can be, sharing the size", tests(Tests::ManyEven));
    add(has_tests, "huge-then-tiny", 1, "one huge test, then tiny ones that its leftovers would spoil",
        tests(Tests::HugeThenTiny));
    add(has_graph, "path", 1, "a path in order, the deepest recursion", graph(GraphStyle::Path, Labels::InOrder));
    add(has_graph, "path-backwards", 1, "a path from the last vertex to the first",
        graph(GraphStyle::Path, Labels::Backwards));
    add(has_graph, "star", 1, "a star round the first vertex", graph(GraphStyle::Star, Labels::InOrder));
    add(traits.has_ranges, "long-ranges", 1, "ranges that span nearly everything", ranges(RangeStyle::Long));
    for kind in (0..traits.kinds_of_line).take(5) {
        let recipe = Recipe {
            lines: Some(Lines::Mostly(kind)),
            ranges: Some(RangeStyle::Long),
            ..styled(Style::Uniform)
        };
        add(true, &format!("mostly-kind-{}-lines", kind + 1), 1, &format!("nearly every line is of kind {}", kind + 1),
            recipe);
    }
    add(has_columns, "sorted", 1, "values in rising order", styled(Style::Sorted));
    add(has_columns, "reversed", 1, "values in falling order", styled(Style::Reversed));
    add(true, "near-greatest", if has_columns { 1 } else { 6 }, "values just below their greatest",
        Recipe { size: Size::NearGreatest, ..styled(Style::NearTop) });
    add(has_letters || has_numbers, "two-values", 1, "only two distinct values", styled(Style::Two));
    add(traits.has_grid, "snake", 2, "one corridor that winds through the whole grid", styled(Style::Snake));
    add(traits.has_grid, "scattered", 2, "one value nearly everywhere", styled(Style::Sparse));
    add(has_graph, "path-shuffled", 1, "a path, relabelled and shuffled", graph(GraphStyle::Path, Labels::Shuffled));
    add(has_graph, "broom", 1, "a path that ends in a star", graph(GraphStyle::Broom, Labels::InOrder));
    add(has_graph, "caterpillar", 1, "a path with a leaf on each vertex",
        graph(GraphStyle::Caterpillar, Labels::Shuffled));
    add(has_graph, "binary", 1, "a balanced binary tree", graph(GraphStyle::Binary, Labels::Shuffled));
    add(traits.has_cycles, "dense", 1, "the edges crowd into a few vertices",
        graph(GraphStyle::Dense, Labels::Shuffled));
    add(traits.has_cycles, "split", 1, "several parts, with few edges or none between them",
        graph(GraphStyle::Split, Labels::Shuffled));
    add(traits.has_wide_column, "cpp-hash", 1, "values that collide in C++'s unordered containers",
        styled(Style::CppHash));
    add(traits.has_wide_column, "python-dict", 1, "values that collide in Python's dict", styled(Style::PythonDict));
    add(traits.has_wide_column, "python-set", 1, "values that collide in Python's set", styled(Style::PythonSet));
    add(has_letters, "periodic", 1, "a short period, repeated", styled(Style::Periodic));
    add(has_columns, "spike", 1, "all values equal but one", styled(Style::Spike));
    add(has_letters, "runs", 1, "long runs of one value", styled(Style::Runs));
    add(has_letters, "thue-morse", 1, "the Thue-Morse sequence, on which hashes modulo 2^64 collide",
        styled(Style::ThueMorse));
    add(has_letters, "suggested", 1, "the words that the samples and hints suggest", styled(Style::Hinted));
    add(traits.has_ranges, "full-ranges", 1, "every range spans everything", ranges(RangeStyle::Full));
    add(traits.has_ranges, "shortest-ranges", 1, "every range is as short as it can be", ranges(RangeStyle::Shortest));
    add(has_numbers, "zigzag", 1, "low and high values in turn", styled(Style::Zigzag));
    add(has_numbers, "mountain", 1, "values that rise and then fall", styled(Style::Mountain));
    add(has_numbers, "walk", 1, "each value near the one before", styled(Style::Walk));
    add(has_numbers, "narrow", 1, "values from a narrow band, with many repeats", styled(Style::Narrow));
    add(true, "magnitudes", if has_columns { 1 } else { 4 }, "values spread evenly over their magnitudes",
        styled(Style::Logarithmic));
    add(!has_columns, "landmarks", 8, "powers, primes and their neighbours", styled(Style::Landmarks));
    add(true, "mixed", 8, "each name in a style of its own", Recipe { tests: None, ..full });
}
