//! Says what an input holds, and whether that is what its family's name promises.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use itertools::Itertools;

use super::analysis::Analysis;
use super::column::Pool;
use super::edit::Draft;
use super::generate::attacks::hashes;
use super::generate::graphs::{self, Components};
use super::generate::{GraphStyle, Lines, RangeStyle, Recipe, Style, Tests, styles};
use super::interval::Interval;
use super::model::{Kind, VarId};

/// The most names whose values are listed.
const MAX_NAMES: usize = 8;

/// What is true of some values, and how many of them are exceptions.
type Finding = (&'static str, usize);

impl Draft<'_> {
    /// The range of each number, as in "n = 5, a from 1 to 9". With `only_sizes`, each size is
    /// set against its bound instead.
    pub fn summary(&self, only_sizes: bool) -> String {
        let (spec, analysis) = (self.spec(), &self.format.analysis);
        let is_shown = |&var: &VarId| {
            analysis.is_size[var]
                || !only_sizes && (spec.is_number(var) || spec.word_of(var).is_some())
        };
        let ranges = spec
            .var_ids()
            .filter(is_shown)
            .sorted_by_key(|&var| !analysis.is_size[var])
            .filter_map(|var| {
                let Interval { low, high } = Interval::spanning(self.values(var).iter().copied())?;
                let name = &spec.vars[var].name;
                Some(match [low, high].map(|end| spec.show(var, end)) {
                    [_, high] if only_sizes => {
                        format!("{name} = {high} of {}", analysis.bounds[var].high)
                    }
                    [low, high] if low == high => format!("{name} = {low}"),
                    [low, high] => format!("{name} from {low} to {high}"),
                })
            });
        ranges.take(MAX_NAMES).join(", ")
    }

    /// Whether it is large, or else has nine tenths of some size's bound or a size of its own, where its recipe asks for no more.
    pub fn is_full(&self, recipe: &Recipe) -> bool {
        let shares_size = matches!(recipe.tests, Some(Tests::ManyEven | Tests::HugeThenTiny));
        let analysis @ Analysis { bounds, .. } = &self.format.analysis;
        let is_near =
            |var: VarId| self.values(var).iter().any(|size| 10 * size >= 9 * bounds[var].high);
        recipe.aim.is_some()
            || self.format.is_large(self.volume())
            || !shares_size && analysis.sizes().any(is_near)
    }

    /// How it shows the style that `recipe` asks for, or `None` if it does not. The text is empty
    /// if nothing is asked.
    pub fn trait_of(&mut self, recipe: &Recipe) -> Option<String> {
        let (spec, analysis) = (self.spec(), &self.format.analysis);
        let name = |var: VarId| &spec.vars[var].name;
        if let Some(attack) = recipe.attack {
            return Some(attack.purpose.into());
        }
        if let Some((var, is_high)) = recipe.pin {
            let Interval { low, high } = analysis.bounds[var];
            let (end, word) = if is_high { (high, "greatest") } else { (low, "least") };
            return self.values(var).contains(&end).then(|| format!("{} at its {word}", name(var)));
        }
        if let Some(lines @ (Lines::Mostly(kind) | Lines::Without(kind))) = recipe.lines {
            let is_most = lines == Lines::Mostly(kind);
            let mut selectors = spec.var_ids().filter(|&var| spec.vars[var].kind == Kind::Selector);
            let is_shown = |kinds: &[i128]| {
                let count = kinds.iter().filter(|&&one| one == kind).count();
                if is_most { 3 * count >= 2 * kinds.len() } else { 50 * count <= kinds.len() }
            };
            let share = if is_most { "Most" } else { "Hardly any" };
            return selectors
                .any(|var| is_shown(&self.values(var)))
                .then(|| format!("{share} lines are of kind {}", kind + 1));
        }
        match (recipe.style, recipe.graph, recipe.ranges) {
            (Some(Style::Uniform), Some(style), _) => self.graph_trait(style),
            (Some(Style::Uniform), _, Some(style)) => self.range_trait(style),
            (None | Some(Style::Hinted | Style::Landmarks), ..) => Some(String::new()),
            (Some(style), graph, _) => self.value_trait(style, graph.is_some()),
        }
    }

    /// An array must show the style if there is one. Single values count only where it means something for them.
    fn value_trait(&mut self, style: Style, is_graph: bool) -> Option<String> {
        use Style::*;
        let (spec, analysis) = (self.spec(), &self.format.analysis);
        // A graph decides the ends of its edges.
        let is_end = |var: VarId| {
            let pair = analysis.edge_pair(spec, spec.rows_of(spec.vars[var].axis));
            let is_laid = is_graph || spec.facts.iter().any(|fact| fact.form.is_graph);
            spec.is_laid(var)
                || is_graph && spec.is_parent_array(var)
                || is_laid && pair.is_some_and(|(a, b)| var == a || var == b)
        };
        let is_array = |var: VarId| analysis.is_array(spec, var);
        let vars = analysis
            .values(spec)
            .filter(|&var| !is_end(var) && self.first_row(var).is_some())
            .collect_vec();
        let suits_singles = matches!(style, Least | Greatest | Ends | Extreme | NearTop);
        let apt = vars.iter().copied().filter(|&var| is_array(var) || suits_singles).collect_vec();
        let found =
            apt.iter().filter_map(|&var| Some((self.style_of(var, style)?, var))).collect_vec();
        let is_shown = match apt.iter().any(|&var| is_array(var)) {
            true => found.iter().any(|one| is_array(one.1)),
            false => apt.is_empty() || !found.is_empty(),
        };
        let with = |what: &String| {
            found
                .iter()
                .filter(|one| one.0 == *what)
                .map(|one| &spec.vars[one.1].name)
                .take(MAX_NAMES)
                .join(", ")
        };
        is_shown.then(|| {
            found
                .iter()
                .map(|one| &one.0)
                .unique()
                .map(|what| format!("{} {what}", with(what)))
                .join("; ")
        })
    }

    /// How the values of `var` show `style`. A fiftieth of them may be exceptions, and those that a count keeps rare.
    fn style_of(&mut self, var: VarId, style: Style) -> Option<String> {
        let (spec, axis, first) = (self.spec(), self.spec().vars[var].axis, self.first_row(var)?);
        let ranges = self.ranges(axis, first);
        let (values, range) = match spec.is_word(var) {
            true => (
                self.document.words[var][first].iter().map(|&one| one.into()).collect(),
                Interval::ALL,
            ),
            false => (self.values(var), ranges[var]),
        };
        let pool = Pool::whole(spec, var, range);
        let common = Some(pool.without_scarce(spec, var, values.len(), &ranges))
            .filter(|one| !one.range.is_empty())?;
        let is_scarce =
            |one: &&i128| common.range != pool.range && common.position(**one).is_none();
        let range = common.ends();
        let width = self.document.spans[axis].first().map_or(1, |span| span.len().max(1));
        let (what, exceptions) = shown(style, &values, range, (spec.is_distinct(var), width))?;
        let but = if exceptions > 0 { format!(" but for {exceptions}") } else { String::new() };
        let slack =
            if matches!(style, Style::Sorted | Style::Reversed) { 0 } else { values.len() / 50 };
        (exceptions <= slack || exceptions <= slack + values.iter().filter(is_scarce).count())
            .then(|| format!("{what}{but}"))
    }

    fn first_row(&mut self, var: VarId) -> Option<usize> {
        let spec = self.spec();
        let is_plain = spec.ancestors(spec.vars[var].axis).all(|axis| !spec.axes[axis].is_branch);
        if is_plain && !spec.is_word(var) {
            (!self.values(var).is_empty()).then_some(0)
        } else {
            self.rows(var).first().copied()
        }
    }

    fn range_trait(&mut self, style: RangeStyle) -> Option<String> {
        let spec = self.spec();
        spec.range_pairs().find_map(|(first, last, gap)| {
            let row = self.first_row(last)?;
            let ranges = self.ranges(spec.vars[last].axis, row);
            let (whole, ends) = (
                ranges[first].hull(ranges[last]).size() - 1,
                [first, last].map(|var| self.values(var)),
            );
            let (shortest, longest) =
                ends[0].iter().zip(&*ends[1]).map(|(a, b)| b - a).minmax().into_option()?;
            let (holds, what) = match style {
                RangeStyle::Full => (shortest == whole, "spans everything"),
                RangeStyle::Shortest => (longest == gap, "is as short as it can be"),
                _ => (shortest >= whole - 2 * whole.isqrt(), "spans nearly everything"),
            };
            holds.then(|| {
                format!(
                    "Every range from {} to {} {what}",
                    spec.vars[first].name, spec.vars[last].name
                )
            })
        })
    }

    fn graph_trait(&self, style: GraphStyle) -> Option<String> {
        let (spec, analysis) = (self.spec(), &self.format.analysis);
        let trees = spec.var_ids().filter(|&var| spec.lists_parents(var)).filter_map(|var| {
            let (parents, children): (Vec<_>, Vec<_>) =
                self.clone().parent_edges(var)?.into_iter().unzip();
            graph_shown(style, [&children, &parents])
        });
        let named = |var: VarId| match spec.is_word(var) {
            true => self.document.words[var]
                .iter()
                .map(|word| i128::from(FixedState::default().hash_one(word)))
                .collect(),
            false => self.values(var),
        };
        let pairs = analysis.edge_pairs(spec);
        let graphs = pairs.filter_map(|(from, to)| graph_shown(style, [&named(from), &named(to)]));
        let lists = (1..spec.axes.len())
            .filter_map(|axis| analysis.neighbours_in(spec, axis))
            .filter_map(|var| {
                let (from, to): (Vec<_>, Vec<_>) =
                    self.clone().listed_edges(var).into_iter().unzip();
                graph_shown(style, [&from, &to])
            });
        trees.chain(graphs).chain(lists).next().map(String::from)
    }
}

fn graph_shown(style: GraphStyle, ends: [&[i128]; 2]) -> Option<&'static str> {
    let (edges, numbers) = graphs::numbered(ends, Interval::new(0, 4 * ends[0].len() as i128));
    let (mut degrees, mut components) = (vec![0_u32; numbers], Components::new(numbers));
    let each_way =
        || edges.iter().flat_map(|&(a, b)| [(a as usize, b as usize), (b as usize, a as usize)]);
    each_way().for_each(|(end, _)| degrees[end] += 1);
    let joins = edges.iter().filter(|edge| components.join(edge.0, edge.1)).count();
    let [touched, forks] =
        [0, 2].map(|least| degrees.iter().filter(|&&degree| degree > least).count());
    let (most, is_tree) =
        (*degrees.iter().max()? as usize, joins == edges.len() && joins + 1 == touched);
    let has_spine = || {
        let mut inner = vec![0; numbers];
        each_way().for_each(|(end, other)| inner[end] += u32::from(degrees[other] > 1));
        inner.into_iter().all(|neighbours| neighbours <= 2)
    };
    let reach = (2 * edges.len() / touched.max(1) + 1) as u32;
    let (holds, what) = match style {
        GraphStyle::Path => (is_tree && most <= 2, "A path"),
        GraphStyle::Star => (is_tree && most == edges.len(), "A star"),
        GraphStyle::Broom => (is_tree && forks == 1 && has_spine(), "A path that ends in a star"),
        GraphStyle::Caterpillar => {
            (is_tree && 3 * forks >= touched && has_spine(), "A path with leaves along it")
        }
        GraphStyle::Binary => (is_tree && most == 3 && !has_spine(), "A binary tree"),
        GraphStyle::Band => {
            (edges.iter().all(|(a, b)| a.abs_diff(*b) <= reach), "Each edge joins near vertices")
        }
        GraphStyle::Dense => {
            (8 * edges.len() >= touched * touched, "The edges crowd into a few vertices")
        }
        _ => (joins + 1 < touched, "The graph is in several parts"),
    };
    holds.then_some(what)
}

/// How `values` show `style`, if they may. `width` is the length of a row of them.
fn shown(
    style: Style,
    values: &[i128],
    range: Interval,
    (is_distinct, width): (bool, usize),
) -> Option<Finding> {
    use Style::*;
    let (Interval { low, high }, count) = (range, values.len());
    let except = |fits: &dyn Fn(usize, i128) -> bool| {
        (0..).zip(values).filter(|&(at, &one)| !fits(at, one)).count()
    };
    let steps = |fits: &dyn Fn(i128, i128) -> bool| {
        except(&|at, value| at == 0 || fits(values[at - 1], value))
    };
    let beside_commonest = |kept: usize| {
        // Any that is common is among a spread of them.
        let spread = values.iter().step_by(count / 64 + 1).counts().into_iter();
        let common = spread
            .sorted_by_key(|&(value, times)| (Reverse(times), value))
            .take(kept)
            .collect_vec();
        values.iter().filter(|value| common.iter().all(|one| one.0 != *value)).count()
    };
    let (first, spread) = (*values.first()?, || {
        Interval::spanning(values.iter().copied()).map_or(0, |all| all.size() - 1)
    });
    let (room, near) = (
        if is_distinct { count as i128 - 1 } else { 0 },
        (range.size() / 10 + 1).max(count.isqrt() as i128 + 10),
    );
    let is_varied = values.iter().any(|&one| one != first);
    let (holds, what, exceptions) = match style {
        Least if room > 0 => {
            (true, "as small as distinct values can be", except(&|_, one| one <= low + room))
        }
        Greatest if room > 0 => {
            (true, "as great as distinct values can be", except(&|_, one| one >= high - room))
        }
        Least => (true, "at the least", except(&|_, one| one == low)),
        Greatest => (true, "at the greatest", except(&|_, one| one == high)),
        Ends => {
            (true, "only at the ends of the range", except(&|_, one| one == low || one == high))
        }
        NearTop => (true, "near the greatest", except(&|_, one| one >= high - near - room)),
        Extreme if values.iter().all(|&one| one <= low + near + room) => {
            (true, "at or near the least", 0)
        }
        Extreme => (true, "at or near the greatest", except(&|_, one| one >= high - near - room)),
        Uniform => (count < 20 || 2 * (spread() + 1) >= range.size(), "drawn uniformly", 0),
        Sorted => (is_varied, "in rising order", steps(&|a, b| a <= b)),
        Reversed => (is_varied, "in falling order", steps(&|a, b| a >= b)),
        Progression => (count > 1, "in equal steps", steps(&|a, b| b - a == values[1] - values[0])),
        Zigzag => (
            is_varied,
            "low and high in turn",
            except(&|at, one| {
                at < 2
                    || (values[at - 1] - one).signum() * (values[at - 1] - values[at - 2]).signum()
                        >= 0
            }),
        ),
        Mountain => (
            is_varied,
            "rising and then falling",
            except(&|at, one| {
                at == 0 || one == values[at - 1] || (one > values[at - 1]) == (2 * at <= count)
            }),
        ),
        Walk => (
            true,
            "each near the one before",
            steps(&|a, b| (a - b).abs() <= range.size() / 50 + 3),
        ),
        Two => (is_varied, "with only two values", beside_commonest(2)),
        Spike => (is_varied, "all equal but one", beside_commonest(1).saturating_sub(1)),
        Sparse => (5 * beside_commonest(1) <= 3 * count, "with one value in many places", 0),
        Majority => {
            (is_varied && 2 * beside_commonest(1) < count, "with one value in most places", 0)
        }
        Narrow => (spread() <= count as i128 + 2, "from a narrow band", 0),
        Runs => (3 * steps(&|a, b| a == b) <= 2 * count, "in runs of one value", 0),
        Logarithmic => {
            let magnitudes =
                values.iter().map(|one| (one - range.nearest(0)).abs().leading_zeros());
            let magnitudes =
                magnitudes.fold(0_u128, |all, zeros| all | 1 << (zeros - 1)).count_ones() as usize;
            (3 * magnitudes > count.min(2 * range.size().ilog2() as usize), "of many magnitudes", 0)
        }
        Periodic => (
            true,
            "with a short period",
            (2..8).map(|period| except(&|at, one| one == values[at % period])).min()?,
        ),
        ThueMorse => (
            is_varied,
            "in the Thue-Morse sequence, on which hashes modulo 2^64 collide",
            except(&|at, one| (one == values[0]) == (at.count_ones() % 2 == 0)),
        ),
        Snake => (
            is_varied,
            "with one corridor that winds through the grid",
            except(&|at, one| (one == values[1.min(count - 1)]) == styles::is_on_snake(at, width)),
        ),
        CppHash | PythonDict | PythonSet | PyPyHash => {
            // Each test has a table of its own, and a grid one for all its rows.
            let in_tables = |size: usize| {
                hashes::colliding(style, range, size)
                    .map(|keys| except(&|at, one| one == keys[at % size]))
            };
            (
                true,
                "colliding in that hash table",
                [width, count].into_iter().dedup().filter_map(in_tables).min()?,
            )
        }
        _ => return None,
    };
    holds.then_some((what, exceptions))
}
