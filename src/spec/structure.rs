//! Recognises what a spec's values stand for: tests, edges, ranges, parents and pointers.

use itertools::Itertools;

use super::analysis::Analysis;
use super::facts::{Fact, Graph};
use super::interval::Interval;
use super::model::{Axis, AxisId, Expr, Fold, Kind, Op, ROOT, Reference, Spec, VarId};
use super::pattern::NUMERAL;

impl Spec {
    /// The arrays and repeats in one row of `axis`, those of its branches too.
    pub fn inner_axes(&self, axis: AxisId) -> Vec<AxisId> {
        let is_inner = |&inner: &AxisId| {
            !self.axes[inner].is_branch && self.rows_of(self.axes[inner].parent) == axis
        };
        (1..self.axes.len()).filter(is_inner).collect()
    }

    /// The variables of each row of `axis`, those of its branches too.
    pub fn vars_on(&self, axis: AxisId) -> impl Iterator<Item = VarId> {
        self.var_ids().filter(move |&var| self.rows_of(self.vars[var].axis) == axis)
    }

    /// Those of them that are drawn. A word stands there as its length.
    pub fn members(&self, axis: AxisId) -> Vec<VarId> {
        self.vars_on(axis).filter(|&var| self.is_drawn(var)).collect()
    }

    /// The count and the axis of an array or a repeat that is all that an input holds.
    pub fn sole_repeat(&self) -> Option<(VarId, AxisId)> {
        let count = self.members(ROOT).into_iter().exactly_one().ok()?;
        let axis = self.inner_axes(ROOT).into_iter().exactly_one().ok()?;
        (self.axes[axis].count == Expr::Var(count)).then_some((count, axis))
    }

    /// Whether it has the name that statements give to the number of tests.
    pub fn counts_tests(&self, var: VarId) -> bool {
        self.vars[var].name.eq_ignore_ascii_case("t")
    }

    /// Whether `axis` has one row in an input, or one in each of its `t` tests.
    pub fn is_single(&self, axis: AxisId) -> bool {
        let rows = self.rows_of(axis);
        let Axis { parent, count, .. } = &self.axes[rows];
        rows == ROOT
            || *parent == ROOT && matches!(*count, Expr::Var(var) if self.counts_tests(var))
    }

    /// What is claimed of the edges of which `var` is an end, and the first and last vertex if they are numbered.
    pub fn graph_of(&self, var: VarId) -> Option<(&Graph, &[Expr])> {
        self.facts_with(var).find_map(|fact| Some((fact.claim_as()?, &fact.form.given[..])))
    }

    /// The facts about `var`, alone or with others.
    pub fn facts_with(&self, var: VarId) -> impl Iterator<Item = &Fact> {
        self.facts.iter().filter(move |fact| fact.vars.contains(&var))
    }

    /// Whether it is among some names whose rows never repeat.
    pub fn is_key(&self, var: VarId) -> bool {
        self.facts_with(var).any(|fact| fact.form.is_distinct)
    }

    pub fn is_ordered(&self, var: VarId) -> bool {
        self.facts_of(var).any(|fact| fact.form.direction != 0)
    }

    /// The facts about `var` alone.
    pub fn facts_of(&self, var: VarId) -> impl Iterator<Item = &Fact> {
        self.facts.iter().filter(move |fact| fact.vars == [var])
    }

    /// The facts that the rows of `axis` keep as they are made.
    pub fn early_facts(&self, axis: AxisId) -> impl Iterator<Item = &Fact> {
        self.facts.iter().filter(move |fact| !fact.form.is_late && self.rows_of(fact.axis) == axis)
    }

    pub fn is_distinct(&self, var: VarId) -> bool {
        self.facts_of(var).any(|fact| fact.form.is_distinct)
    }

    /// The earlier name among whose values those of `var` are, and the axis in each row of which they are.
    pub fn source_of(&self, var: VarId) -> Option<(VarId, AxisId)> {
        self.facts_of(var).filter(|fact| !fact.form.is_late).find_map(|fact| fact.form.source)
    }

    /// The values that a rule lists for `var`, in order.
    pub fn listed(&self, var: VarId) -> Option<&[i128]> {
        self.rules.iter().find_map(|rule| match &rule.holds {
            Expr::InSet(value, set) if **value == Expr::Var(var) => Some(&set[..]),
            _ => None,
        })
    }

    /// The power of ten that bounds numbers of so many digits, if one does. It is the only such number then.
    pub fn numeral_bound(&self, word: VarId, digits: i128) -> Option<&str> {
        (self.is_numeral(word) && digits > 36).then_some(())?;
        let mut texts = self.rules.iter().flat_map(|rule| rule.holds.literals());
        texts.find(|text| text.len() as i128 == digits)
    }

    /// Whether it is a number that is held as a word.
    pub fn is_numeral(&self, var: VarId) -> bool {
        self.pattern_of(var).is_some_and(|pattern| pattern.text == NUMERAL)
    }

    /// The characters that a word or a character may hold.
    pub fn letters(&self, var: VarId) -> &[u8] {
        match &self.vars[var].kind {
            Kind::Char(set) => set,
            _ => self.pattern_of(var).map_or(&[], |pattern| &pattern.alphabet),
        }
    }

    /// The number that stands for `var` among ranges, which for a word is its length.
    pub fn measure(&self, var: VarId) -> VarId {
        if self.is_word(var) { self.length_of(var) } else { var }
    }

    /// Whether a fact lays out the values of `var` as a graph, so that no style shows in them.
    pub fn is_laid(&self, var: VarId) -> bool {
        self.facts_with(var).any(|fact| fact.form.is_graph || fact.form.unlisted.is_some())
    }

    /// The coordinates of all points, by a fact or by the names x and y.
    pub fn point_pairs(&self) -> impl Iterator<Item = (VarId, VarId)> {
        let by_fact = self.facts.iter().filter(|fact| fact.form.places_points);
        let is_named = |var: VarId, letter: char| {
            self.is_number(var) && self.vars[var].name.to_lowercase().starts_with(letter)
        };
        let is_point = move |&(x, y): &(VarId, VarId)| {
            let axis = self.vars[x].axis;
            let is_graph = self.is_laid(x) || !self.ordered_pairs(axis).is_empty();
            is_named(x, 'x') && is_named(y, 'y') && axis == self.vars[y].axis && !is_graph
        };
        let by_name = self.var_ids().tuple_windows().filter(is_point);
        by_fact.map(|fact| (fact.vars[0], fact.vars[1])).chain(by_name).unique()
    }

    /// The first of them that lie in rows.
    pub fn point_pair(&self) -> Option<(VarId, VarId)> {
        self.point_pairs().find(|&(x, _)| self.vars[x].axis != ROOT)
    }

    /// The total that adds up `var`.
    pub fn sum_of(&self, var: VarId) -> Option<VarId> {
        let mut sums = self.totals().filter(|total| total.1 == Fold::Sum);
        sums.find(|total| *total.2 == Expr::Var(var)).map(|total| total.0)
    }

    /// Each `(a, b, gap)` for which a rule says that `a + gap <= b`.
    fn orders(&self) -> impl Iterator<Item = (&Expr, &Expr, i128)> {
        self.rules.iter().filter_map(|rule| rule.holds.as_order())
    }

    /// The pairs of a row's values that a rule puts in order, each with the least gap between them.
    pub fn ordered_pairs(&self, axis: AxisId) -> Vec<(VarId, VarId, i128)> {
        let own = |expr: &Expr| self.members(axis).into_iter().find(|&var| *expr == Expr::Var(var));
        let pairs = self.orders().filter(|order| matches!(order, (Expr::Var(_), Expr::Var(_), _)));
        pairs.filter_map(|(low, high, gap)| Some((own(low)?, own(high)?, gap))).collect()
    }

    /// The same for the rows of every array and repeat.
    pub fn range_pairs(&self) -> impl Iterator<Item = (VarId, VarId, i128)> {
        (1..self.axes.len()).flat_map(|axis| self.ordered_pairs(axis))
    }

    /// What bounds `var` from above, directly or through one other value.
    pub fn upper_bounds(&self, var: VarId) -> impl Iterator<Item = &Expr> {
        let direct = move |var: VarId| {
            self.orders().filter(move |order| *order.0 == Expr::Var(var)).map(|order| order.1)
        };
        direct(var).chain(direct(var).flat_map(Expr::vars).flat_map(direct))
    }

    /// Whether each value is bounded by its own position, as in a list of a tree's parents.
    pub fn is_parent_array(&self, var: VarId) -> bool {
        let position = Reference::Position(self.vars[var].axis);
        self.orders().any(|(a, b, _)| *a == Expr::Var(var) && b.all_references() == [position])
    }

    /// As [`is_parent_array`](Self::is_parent_array), or in any order by a fact.
    pub fn lists_parents(&self, var: VarId) -> bool {
        self.is_parent_array(var) || self.facts_of(var).any(|fact| fact.form.unlisted.is_some())
    }

    /// Whether `expr` has one value throughout a row of `home`.
    pub fn is_fixed_in(&self, home: AxisId, expr: &Expr) -> bool {
        expr.all_references().into_iter().all(|one| self.is_within(home, self.home(one)))
    }

    /// The tightest bound on one side of `var` that is fixed throughout a row of `home`.
    pub fn bound(&self, var: VarId, home: AxisId, is_upper: bool) -> Option<Expr> {
        let (inwards, tightest) = if is_upper { (Op::Sub, Op::Min) } else { (Op::Add, Op::Max) };
        let bounds = self.orders().filter_map(|(low, high, gap)| {
            let (own, other) = if is_upper { (low, high) } else { (high, low) };
            let is_bound = *own == Expr::Var(var) && self.is_fixed_in(home, other);
            is_bound.then(|| other.clone().with(inwards, Expr::Const(gap)))
        });
        bounds.reduce(|all, one| all.with(tightest, one))
    }

    /// The number of rows of `axis` in one row of `home`, or the most that there can be.
    pub fn row_count(&self, home: AxisId, axis: AxisId) -> Option<Expr> {
        let counts = self.path(home, axis).into_iter().map(|axis| &self.axes[axis].count);
        let counts = counts.map(|count| self.is_fixed_in(home, count).then(|| count.clone()));
        counts.reduce(|all, one| Some(all?.with(Op::Mul, one?)))?
    }
}

impl Analysis {
    pub fn sizes(&self) -> impl Iterator<Item = VarId> + Clone {
        self.is_size.iter().positions(|&is_size| is_size)
    }

    /// The values that can change without changing how large an input is.
    pub fn values(&self, spec: &Spec) -> impl Iterator<Item = VarId> {
        spec.var_ids().filter(|&var| spec.is_value(var) && !self.is_size[var])
    }

    /// Those of them that are numbers.
    pub fn numbers(&self, spec: &Spec) -> impl Iterator<Item = VarId> {
        self.values(spec).filter(|&var| spec.is_number(var))
    }

    /// The repeat of a multi-test input: all that the input holds, with sizes of its own in each row.
    pub fn tests_axis(&self, spec: &Spec) -> Option<AxisId> {
        let (count, axis) = spec.sole_repeat()?;
        // Words alone are a list, unless their count is called `t`.
        let is_size = |&var: &VarId| {
            self.is_size[var] && (spec.counts_tests(count) || spec.word_of(var).is_none())
        };
        let has_sizes = spec.members(axis).iter().any(is_size);
        let are_related = self.neighbours_in(spec, axis).is_some()
            || !spec.counts_tests(count) && spec.facts.iter().any(|fact| fact.home == ROOT);
        (has_sizes && !are_related).then_some(axis)
    }

    /// The size and the axis of the array in each row of `axis`, if the rows hold only that and single values.
    pub fn list_in(&self, spec: &Spec, axis: AxisId) -> Option<(VarId, AxisId)> {
        let inner = spec.children(axis).exactly_one().ok()?;
        let size = spec
            .vars_on(axis)
            .filter(|&var| self.is_size[var] && spec.word_of(var).is_none())
            .exactly_one()
            .ok()?;
        let is_flat = spec.inner_axes(inner).is_empty()
            && spec.vars_on(inner).all(|var| !self.is_size[var] || spec.word_of(var).is_some());
        (is_flat && spec.axes[inner].count == Expr::Var(size)).then_some((size, inner))
    }

    /// The name in such arrays whose values are rows of `axis`, as in a graph's lists of neighbours.
    pub fn neighbours_in(&self, spec: &Spec, axis: AxisId) -> Option<VarId> {
        let points_to_rows = |&var: &VarId| {
            self.bounding_size(spec, var)
                .is_some_and(|size| spec.axes[axis].count == Expr::Var(size))
        };
        let members = spec.members(self.list_in(spec, axis)?.1);
        let is_plain = |&var: &VarId| spec.is_value(var);
        members.iter().copied().find(points_to_rows).filter(|_| members.iter().all(is_plain))
    }

    /// The number of the first vertex in such lists. If they cannot name it, it is their root.
    pub fn first_vertex(&self, spec: &Spec, var: VarId) -> i128 {
        let Interval { low, high } = self.bounds[var];
        self.bounding_size(spec, var)
            .map_or(low, |size| (high + 1 - self.bounds[size].high).max(low - 1).min(low))
    }

    /// The numbers in arrays and repeats that neither count things nor point to them.
    pub fn free_columns(&self, spec: &Spec) -> Vec<VarId> {
        let columns = self.numbers(spec).filter(|&var| spec.vars[var].axis != ROOT);
        columns.filter(|&var| self.pointed_to(spec, var).is_none()).collect()
    }

    /// The size whose rows or vertices `var` probably stands for.
    pub fn pointed_to(&self, spec: &Spec, var: VarId) -> Option<VarId> {
        self.bounding_size(spec, var).filter(|&size| self.is_size[size])
    }

    /// Whether a recipe's style is meant for it: an array, or a value that no size bounds.
    pub fn is_main(&self, spec: &Spec, var: VarId) -> bool {
        spec.vars[var].dimensions > 0 || self.bounding_size(spec, var).is_none()
    }

    /// The single integers that a size bounds, as `k` under `k <= n`, and that have room to differ from it.
    pub fn parts(&self, spec: &Spec) -> Vec<VarId> {
        let is_part = |&var: &VarId| {
            let (Interval { low, high }, own) = (self.bounds[var], &spec.vars[var]);
            let is_whole = |bound: &Expr| matches!(*bound, Expr::Var(whole) if self.is_size[whole] && (self.is_size[var] || spec.vars[whole].axis == own.axis));
            own.kind == Kind::Integer
                && high >= 100
                && low * 4 < high
                && spec.upper_bounds(var).any(is_whole)
        };
        spec.var_ids().filter(is_part).collect()
    }

    /// Whether one test has many values or letters of `var`.
    pub fn is_array(&self, spec: &Spec, var: VarId) -> bool {
        spec.is_word(var)
            || ![Some(ROOT), self.tests_axis(spec)].contains(&Some(spec.vars[var].axis))
    }

    /// Groups the names that have the same bounds, which are probably of one sort.
    pub fn by_bounds(&self, vars: &[VarId]) -> Vec<(Interval, Vec<VarId>)> {
        let ranges = vars.iter().map(|&var| self.bounds[var]).unique_by(|one| (one.low, one.high));
        let like = |range| vars.iter().copied().filter(|&var| self.bounds[var] == range).collect();
        ranges.map(|range| (range, like(range))).collect()
    }

    /// The size that bounds `var` from above, so that it probably points to a row or a vertex.
    pub fn bounding_size(&self, spec: &Spec, var: VarId) -> Option<VarId> {
        spec.upper_bounds(var).flat_map(Expr::vars).find(|&size| {
            let axis = spec.vars[size].axis;
            axis != spec.vars[var].axis && (self.is_size[size] || axis == ROOT)
        })
    }

    /// The size that counts the vertices, if `var` could be an end of an edge.
    pub fn vertices_of(&self, spec: &Spec, var: VarId) -> Option<VarId> {
        let own = &spec.vars[var];
        let is_index = own.kind == Kind::Integer && own.dimensions == 0 && !self.is_size[var];
        self.bounding_size(spec, var).filter(|_| is_index)
    }

    pub fn edge_pairs(&self, spec: &Spec) -> impl Iterator<Item = (VarId, VarId)> {
        (1..spec.axes.len()).filter_map(|axis| self.edge_pair(spec, axis))
    }

    /// The ends of the edges that the rows of `axis` are, by a fact or by their looks.
    pub fn edge_pair(&self, spec: &Spec, axis: AxisId) -> Option<(VarId, VarId)> {
        let mut graphs = spec.facts.iter().filter(|fact| fact.form.is_graph);
        if let Some(fact) = graphs.find(|fact| spec.rows_of(fact.axis) == axis) {
            return Some((fact.vars[0], fact.vars[1]));
        }
        // Rows that depend on a state are operations.
        if spec.vars_on(axis).any(|var| matches!(spec.vars[var].kind, Kind::SoFar { .. })) {
            return None;
        }
        let size_of = |var| self.vertices_of(spec, var);
        spec.members(axis).into_iter().tuple_windows().find(|&(from, to)| {
            spec.vars[from].axis == spec.vars[to].axis
                && size_of(from).is_some_and(|size| Some(size) == size_of(to))
                && !spec.ordered_pairs(axis).contains(&(from, to, 0))
        })
    }
}
