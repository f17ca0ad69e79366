//! Makes an input from the top down: a row's own values, then the arrays and repeats in it.

mod values;

use itertools::Itertools;

use super::builder::Builder;
use super::columns::Extent;
use super::hints::Hints;
use super::recipe::{Recipe, Size, Spread, Style, Tests};
use crate::deadline::Deadline;
use crate::random::Dice;
use crate::spec::analysis::values_in;
use crate::spec::column::Column;
use crate::spec::document::Document;
use crate::spec::format::SpecFormat;
use crate::spec::interval::{Interval, bisect};
use crate::spec::model::{AxisId, Expr, Fold, INFINITY, Kind, ROOT, VarId};
use crate::spec::solver::{Domains, Running, Status};

const ROW_TRIES: usize = 25;

/// An input by `recipe`, or `None` at a dead end, which other draws may avoid.
pub fn generate(
    format: &SpecFormat,
    hints: &Hints,
    mut recipe: Recipe,
    dice: &mut Dice,
    deadline: Deadline,
) -> Option<Document> {
    let SpecFormat { spec, analysis, .. } = format;
    let tests = if let Some(Tests::UpTo(tests)) = recipe.tests { tests } else { 1 };
    let budget = match (recipe.size, recipe.pin) {
        (Size::UpTo(most), None) if recipe.spread == Spread::Even => {
            analysis.budget.min((4 * most * most + 100) * tests)
        }
        _ => analysis.budget,
    };
    if recipe.tests.is_none() && recipe.pin.is_none() && recipe.size != Size::Least {
        recipe.tests =
            Some(dice.pick(&[Tests::One, Tests::UpTo(3), Tests::UpTo(20), Tests::UpTo(500)]));
    }
    recipe.tests = recipe.tests.filter(|_| analysis.tests_axis(spec).is_some());
    let mut builder = Builder::new(format, hints, recipe, dice, deadline);
    let row =
        Row { axis: ROOT, size: recipe.size, budget, outer: &analysis.bounds, ..Row::default() };
    let mut domains = analysis.bounds.clone();
    let tests = analysis.tests_axis(spec).filter(|_| recipe.tests == Some(Tests::Full));
    let sizes =
        tests.into_iter().flat_map(|axis| spec.members(axis)).filter(|&var| analysis.is_size[var]);
    for (var, value) in recipe.aim.into_iter().chain(sizes.map(|var| (var, INFINITY))) {
        builder.prefer(&mut domains, |solver, trial| {
            trial[var] = Interval::point(trial[var].nearest(value));
            solver.assume_row(spec.vars[var].axis, trial)
        });
    }
    builder.row(&row, domains)?;
    Some(builder.solver.document)
}

#[derive(Clone, Copy, Default)]
struct Row<'a> {
    axis: AxisId,
    proposed: &'a [Column],
    /// The ranges that hold for all the rows of its span.
    outer: &'a [Interval],
    number: usize,
    /// How many rows follow it.
    remaining: i128,
    size: Size,
    budget: i128,
    attempt: usize,
    /// Whether a proposed value keeps its place within a range that the row narrows.
    is_relative: bool,
}

impl Builder<'_> {
    fn row(&mut self, row: &Row, base: Domains) -> Option<()> {
        let (spec, axis) = (self.spec, row.axis);
        for below in (1..spec.axes.len()).filter(|&one| one != axis && spec.is_within(one, axis)) {
            self.solver.status[below] = Status::Unopened;
        }
        for (fact, seen) in spec.facts.iter().zip(&mut self.seen) {
            if spec.rows_of(fact.home) == axis {
                *seen = Default::default();
            }
        }
        let mut domains = self.trial(&base, |_, _| true)?;
        let (early, late) = self.in_order(row, &domains);
        let unpinned = domains.clone();
        self.aim(row, &early, &mut domains);
        early.iter().try_for_each(|&var| self.value(row, var, &mut domains))?;
        if self.recipe.pin.is_some() {
            // A pin is for one value, not for every row below.
            let own = early.iter().flat_map(|&var| spec.word_of(var).into_iter().chain([var]));
            domains = self.trial(&unpinned, |_, trial| {
                own.for_each(|var| trial[var] = domains[var]);
                true
            })?;
        }
        for inner in spec.inner_axes(axis) {
            if self.is_in_row(spec.axes[inner].parent, axis) {
                self.span(inner, row, &mut domains)?;
            } else {
                self.document().set_span(spec, inner, 0);
            }
        }
        late.iter().try_for_each(|&var| self.value(row, var, &mut domains))?;
        (!self.is_repeat(|fact| self.is_in_row(fact.axis, axis))).then_some(())?;
        self.commit(axis)
    }

    /// A row's values in the order in which to choose them: those before its arrays, and those
    /// that are best left until after, since they depend on what is in them.
    fn in_order(&mut self, row: &Row, domains: &Domains) -> (Vec<VarId>, Vec<VarId>) {
        let spec = self.spec;
        let mut vars = spec.members(row.axis);
        if row.proposed.is_empty() || row.attempt > 0 {
            self.dice.shuffle(&mut vars);
        }
        let pinned = self.recipe.pin.map(|pin| pin.0);
        let is_big = row.size == Size::Greatest || row.size == Size::NearGreatest;
        // Small sizes go in the layout's order, since later ones are usually bounded by earlier.
        let rank = |var: VarId| {
            if self.analysis.is_size[var] && !(is_big && domains[var].size() > 1) { var } else { 0 }
        };
        let is_value = |var: VarId| spec.vars[var].kind != Kind::Selector;
        vars.sort_by_key(|&var| {
            // What is planted follows from the hidden values.
            let is_shown = !spec.hidden.contains(&var);
            (is_value(var), Some(var) != pinned, !self.analysis.is_size[var], is_shown, rank(var))
        });
        let is_total = |var: VarId| {
            !spec.is_drawn(var) && !spec.is_word(var) && spec.vars[var].axis == row.axis
        };
        let is_late = |var: VarId| {
            let rules = || spec.rules.iter().filter(move |rule| rule.holds.vars().contains(&var));
            let source = spec.source_of(spec.word_of(var).unwrap_or(var));
            let mut totals =
                spec.totals().filter(|total| spec.is_within(spec.vars[total.0].axis, row.axis));
            let is_needed_inside = self.analysis.is_size[var]
                || totals.any(|total| total.2.vars().contains(&var))
                || rules().any(|rule| spec.rows_of(rule.axis) != row.axis);
            source.is_some_and(|(_, home)| spec.rows_of(home) == row.axis)
                || !is_needed_inside
                    && Some(var) != pinned
                    && rules().flat_map(|rule| rule.holds.vars()).any(is_total)
        };
        vars.into_iter().partition(|&var| !*self.is_late[var].get_or_init(|| is_late(var)))
    }

    /// Narrows `domains` towards the recipe, where that is possible.
    fn aim(&mut self, row: &Row, vars: &[VarId], domains: &mut Domains) {
        let spec = self.spec;
        if let Some((var, is_high)) = self.recipe.pin
            && (row.number, row.attempt) == (0, 0)
            && spec.is_within(spec.vars[var].axis, row.axis)
        {
            let Interval { low, high } = self.analysis.bounds[var];
            self.prefer(domains, |solver, trial| {
                solver.narrow(
                    &Expr::Var(var),
                    Interval::point(if is_high { high } else { low }),
                    trial,
                ) && solver.assume_row(spec.vars[var].axis, trial)
            });
        }
        let sizes = vars.iter().copied().filter(|&var| self.analysis.is_size[var]).collect_vec();
        if row.number > 0 || self.recipe.tests != Some(Tests::HugeThenTiny) {
            self.share_sums(row, &sizes, domains);
        }
        if self.recipe.graph.is_some_and(|style| style.is_tree()) {
            self.leave_no_spare_edge(row, domains);
        }
        self.lower_parts(row, domains);
        self.level(row, &sizes, domains);
    }

    /// In half the large cases that are not about extremes, a part of a size gets a lower magnitude.
    fn lower_parts(&mut self, row: &Row, domains: &mut Domains) {
        let Recipe { size, style, graph, pin, attack, .. } = self.recipe;
        let is_extreme = matches!(
            style,
            Some(Style::Uniform | Style::Least | Style::Greatest | Style::Ends | Style::Extreme)
        );
        if size != Size::Greatest
            || row.number > 0
            || is_extreme
            || graph.is_some()
            || pin.is_some()
            || attack.is_some()
        {
            return;
        }
        for var in self.analysis.parts(self.spec) {
            let Interval { low, high } = domains[var];
            if self.spec.vars[var].axis == row.axis && high - low > 8 && self.dice.one_in(2) {
                let most = low
                    + ((high - low) >> self.dice.within(1..=(high - low).ilog2() as usize * 3 / 4));
                self.prefer(domains, |solver, trial| {
                    solver.narrow(&Expr::Var(var), Interval::new(low.midpoint(most), most), trial)
                });
            }
        }
    }

    /// Keeps a row to its share of each sum of sizes.
    fn share_sums(&mut self, row: &Row, sizes: &[VarId], domains: &mut Domains) {
        let sums = self.spec.totals().filter(|total| total.1 == Fold::Sum && total.3 == row.axis);
        for (total, _, operand, _) in
            sums.filter(|sum| sum.2.vars().iter().any(|var| sizes.contains(var)))
        {
            let Some(running) = self.solver.running[total].filter(|sum| sum.remaining > 1) else {
                continue;
            };
            let share = Interval::up_to((domains[total].high - running.so_far) / running.remaining);
            if !share.covers(self.solver.range(operand, domains)) {
                self.prefer(domains, |solver, trial| solver.narrow(operand, share, trial));
            }
        }
    }

    /// Gives a graph one edge fewer than it has vertices, and as many of both as it may have.
    fn leave_no_spare_edge(&mut self, row: &Row, domains: &mut Domains) {
        let (spec, analysis) = (self.spec, self.analysis);
        for axis in spec.inner_axes(row.axis) {
            let size = analysis
                .edge_pair(spec, axis)
                .and_then(|ends| analysis.bounding_size(spec, ends.0));
            let Some(size) = size.filter(|&size| spec.vars[size].axis == row.axis) else {
                continue;
            };
            let count = &spec.axes[axis].count;
            let edges = self.solver.range(count, domains).high.min(domains[size].high - 1);
            self.prefer(domains, |solver, trial| {
                solver.narrow(count, Interval::point(edges), trial)
                    && solver.narrow(&Expr::Var(size), Interval::point(edges + 1), trial)
            });
        }
    }

    /// Makes the greatest sizes all large, rather than one of them huge.
    fn level(&mut self, row: &Row, sizes: &[VarId], domains: &mut Domains) {
        if sizes.len() < 2 || !matches!(row.size, Size::Greatest) {
            return;
        }
        let open = domains.clone();
        let most = sizes.iter().map(|&var| open[var].high).max().unwrap_or(0);
        let mut raise = |level: i128| {
            let raised = self.trial(&open, |_, trial| {
                sizes.iter().for_each(|&var| trial[var].low = trial[var].nearest(level));
                true
            });
            let raised =
                raised.filter(|raised| values_in(&self.solver, row.axis, raised) <= row.budget);
            raised.map(|raised| *domains = raised).is_some()
        };
        if !raise(most) {
            bisect(0, most, &mut raise);
        }
    }

    /// Makes the rows of `axis` within the current row of its parent, and closes its totals.
    fn span(&mut self, axis: AxisId, parent: &Row, domains: &mut Domains) -> Option<()> {
        let spec = self.spec;
        let count_of = |axis: AxisId| {
            usize::try_from(self.solver.range(&spec.axes[axis].count, domains).value()?).ok()
        };
        let count = count_of(axis)?;
        let cells = self.grid_cells(axis).and_then(|inner| Some(inner).zip(count_of(inner)));
        let first_row = self.document().set_span(spec, axis, count).start;
        let starts_here =
            |total: VarId, over: AxisId| spec.path(spec.vars[total].axis, over)[0] == axis;
        let totals = spec.totals().filter(|total| starts_here(total.0, total.3)).collect_vec();
        for &(var, fold, operand, over) in &totals {
            let (so_far, mut each) = (fold.empty(), self.solver.range(operand, domains));
            if spec.axes[over].is_branch {
                each = each.hull(Interval::point(so_far));
            }
            let rows =
                self.solver.rows(&spec.path(spec.vars[var].axis, spec.rows_of(over)), domains);
            self.solver.running[var] = Some(Running { so_far, remaining: rows.high, each });
        }
        let mut extent =
            Extent { axis, count, columns: None, size: parent.size, budget: parent.budget };
        if let Some((inner, columns @ 1..)) = cells {
            for number in 0..count {
                self.enter(extent, first_row, number);
                self.document().set_span(spec, inner, columns);
            }
            extent =
                Extent { axis: inner, count: count * columns, columns: Some(columns), ..extent };
        }
        if extent.count > 0 {
            self.rows(extent, first_row, domains)?;
        }
        self.solver.status[axis] = Status::Closed;
        for (var, ..) in totals {
            let total = self.solver.running[var].take()?.so_far;
            self.document().set(spec, var, total);
            domains[var] = domains[var].meet(Interval::point(total));
            (!domains[var].is_empty()).then_some(())?;
        }
        *domains = self.trial(domains, |_, _| true)?;
        Some(())
    }

    fn rows(&mut self, mut extent: Extent, first_row: usize, domains: &Domains) -> Option<()> {
        let (spec, axis) = (self.spec, extent.axis);
        let is_tests = self.analysis.tests_axis(spec) == Some(axis);
        if is_tests && self.recipe.tests == Some(Tests::ManyTiny) {
            extent.size = Size::UpTo(self.dice.pick(&[3, 6, 10]));
        }
        let is_nested = !spec.inner_axes(axis).is_empty() || self.has_sizes(axis);
        // Each test is drawn by itself, in styles of its own.
        let mut proposal = if is_tests { None } else { Some(self.propose(extent, domains)?) };
        let taken = proposal.as_mut().filter(|_| !is_nested).map_or(0, |flat| {
            self.meet_counts(flat, first_row, domains);
            self.take_whole(flat, first_row, domains)
        });
        if taken == extent.count {
            return Some(());
        }
        let mut lists = proposal.as_ref().and_then(|rows| self.lists(rows, domains));
        let opened =
            spec.ancestors(axis).take(1 + usize::from(extent.columns.is_some())).collect_vec();
        for number in taken..extent.count {
            (number % 4096 > 0 || self.deadline.check().is_ok()).then_some(())?;
            self.enter(extent, first_row, number);
            let flat = proposal.as_mut().filter(|_| !is_nested);
            if flat.is_some_and(|flat| self.quick_row(flat, number, domains)) {
                continue;
            }
            let listed = lists.as_mut().zip(proposal.as_ref());
            if listed.is_some_and(|(lists, rows)| self.quick_list(lists, rows, number, domains)) {
                continue;
            }
            let mut base = domains.clone();
            for &open in &opened {
                self.solver.status[open] = Status::Open;
                base[self.solver.position_slot(open)] =
                    Interval::point(self.solver.document.cursor[open].position as i128 + 1);
            }
            let is_huge = is_tests && self.recipe.tests == Some(Tests::HugeThenTiny);
            let is_first_of_few = number == 0 && (is_huge || self.recipe.pin.is_some());
            let mut row = Row {
                axis,
                proposed: proposal.as_ref().map_or(&[], |proposal| &proposal.columns),
                number,
                remaining: (extent.count - number - 1) as i128,
                size: if is_huge && number > 0 { Size::UpTo(5) } else { extent.size },
                budget: extent.budget / if is_first_of_few { 1 } else { extent.count as i128 },
                outer: domains,
                attempt: 0,
                is_relative: proposal.as_ref().is_some_and(|proposal| proposal.is_relative),
            };
            let running = self.solver.running.clone();
            if is_tests {
                self.recent.clear();
            }
            // The sizes of lists were fitted to their sum, so a row first tries to keep its own.
            let mut first = base.clone();
            lists.iter().for_each(|lists| first[lists.size] = Interval::point(lists.sizes[number]));
            let mut first = Some(first);
            while self.row(&row, first.take().unwrap_or_else(|| base.clone())).is_none() {
                row.attempt += 1;
                // A large row is too costly to make many times.
                let tries = if is_nested && row.budget > 10_000 { 3 } else { ROW_TRIES };
                (row.attempt < tries && self.dead_ends > 0).then_some(())?;
                self.solver.running.clone_from(&running);
            }
        }
        Some(())
    }
}
