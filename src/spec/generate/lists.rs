//! Makes rows that each hold one array of their own length, as in `repeat n { k a[k] }`. All the
//! arrays are drawn as one, which spares each row the solver, and lets lists of neighbours be a graph.

use foldhash::HashSet;
use itertools::Itertools;

use super::builder::Builder;
use super::columns::Extent;
use super::graphs::{self, Demands};
use super::recipe::{Labels, Size, Style};
use super::spans::Proposal;
use super::styles;
use crate::spec::column::Column;
use crate::spec::document::Place;
use crate::spec::interval::Interval;
use crate::spec::model::{AxisId, Expr, Fold, Rule, VarId};
use crate::spec::solver::Domains;

/// Fewer rows are each drawn in styles of their own.
const MANY_ROWS: usize = 200;

pub struct Lists<'a> {
    pub size: VarId,
    pub sizes: Vec<i128>,
    inner: AxisId,
    /// The values of all the arrays, and how many of them earlier rows have had.
    cells: Vec<Column>,
    taken: usize,
    /// Those of the current row, if it has facts or totals of its own.
    row: Vec<Column>,
    /// The rules that a value within its range could still break.
    live: Vec<&'a Rule>,
    /// The totals that each row has of its own.
    totals: Vec<VarId>,
    is_graph: bool,
}

impl<'a> Builder<'a> {
    /// `None` if the rows are better made one by one.
    pub fn lists(&mut self, rows: &Proposal<'a>, domains: &Domains) -> Option<Lists<'a>> {
        let (spec, extent) = (self.spec, rows.extent);
        let (size, inner) = self.analysis.list_in(spec, extent.axis)?;
        let is_fitted = |(total, fold, operand, over): (VarId, Fold, &Expr, AxisId)| match over {
            _ if spec.rows_of(over) == inner => spec.vars[total].axis == extent.axis,
            _ => {
                !operand.vars().contains(&size) || (fold, operand) == (Fold::Sum, &Expr::Var(size))
            }
        };
        let has_own_source =
            spec.facts.iter().any(|fact| fact.form.source.is_some_and(|of| of.1 == extent.axis));
        let totals = spec
            .totals()
            .filter(|total| spec.rows_of(total.3) == inner)
            .map(|total| total.0)
            .collect_vec();
        let is_plain = totals.is_empty() && spec.early_facts(inner).next().is_none();
        let can_part = is_plain || spec.members(inner).into_iter().all(|var| spec.is_value(var));
        (spec.totals().all(is_fitted) && can_part && !has_own_source && !rows.needs_solver)
            .then_some(())?;

        let total = spec.sum_of(size).map_or(Interval::ALL, |total| domains[total]);
        let total = total.meet(Interval::up_to(
            (extent.budget / spec.members(inner).len().max(1) as i128).max(total.low),
        ));
        let neighbour = self.analysis.neighbours_in(spec, extent.axis);
        let is_wanted = self.recipe.graph.is_some()
            || total.value().is_some()
            || self.recipe.style.is_none() && self.dice.one_in(2);
        let graph = neighbour.filter(|_| is_wanted).and_then(|var| {
            Some((var, self.neighbours(extent, (domains[size], total), domains[var])?))
        });
        let sizes = match &graph {
            Some((_, lists)) => lists.iter().map(|list| list.len() as i128).collect(),
            None => (extent.count >= MANY_ROWS)
                .then(|| self.list_sizes(size, extent, domains[size], total))?,
        };
        let all = Extent { axis: inner, count: sizes.iter().sum::<i128>() as usize, ..extent };
        let mut cells = self.styled_columns(Some(all).filter(|all| all.count > 0)?, domains)?;
        if let Some((var, lists)) = &graph {
            let column = cells.iter_mut().find(|column| column.var == *var)?;
            let first = self.analysis.first_vertex(spec, *var);
            column.numbers = lists.iter().flatten().map(|&vertex| first + vertex).collect();
        } else if is_plain {
            self.relate(all, domains, &mut cells);
        }
        // The rows share a bound on the sum of their own sums.
        for column in &mut cells {
            if let Some(total) = spec.sum_of(column.var).and_then(|own| spec.sum_of(own)) {
                styles::fit_sum(
                    self.dice,
                    &mut column.numbers,
                    domains[column.var],
                    domains[total],
                );
            }
        }
        let emptied = |column: &Column| {
            Column::new(column.var, Vec::new(), column.pool.clone(), column.drawn_from)
        };
        Some(Lists {
            size,
            sizes,
            inner,
            row: cells.iter().filter(|_| !is_plain).map(emptied).collect(),
            cells,
            taken: 0,
            live: rows.live.clone(),
            totals,
            is_graph: graph.is_some(),
        })
    }

    fn list_sizes(
        &mut self,
        size: VarId,
        extent: Extent,
        range: Interval,
        total: Interval,
    ) -> Vec<i128> {
        let most = self.size_within(size, extent.size, range);
        let usual = [Style::Uniform, Style::Greatest, Style::Logarithmic];
        let style =
            if self.recipe.style.is_some() { Style::Greatest } else { self.dice.pick(&usual) };
        let mut sizes =
            styles::plain(self.dice, style, Interval::new(range.low, most), extent.count);
        let pinned = self.recipe.pin.filter(|pin| pin.0 == size);
        if let Some((_, is_high)) = pinned {
            sizes[0] = if is_high { range.high } else { range.low };
        }
        let (fixed, free) = sizes.split_at_mut(pinned.iter().len());
        styles::fit_sum(self.dice, free, range, total.minus(Interval::point(fixed.iter().sum())));
        sizes
    }

    /// Each vertex's neighbours, from 0, in a graph whose degrees suit `degrees` and `total`. The spec
    /// does not say which way edges are listed, so that is drawn, and a validator has the last word.
    fn neighbours(
        &mut self,
        extent: Extent,
        (degrees, total): (Interval, Interval),
        entries: Interval,
    ) -> Option<Vec<Vec<i128>>> {
        let vertices = extent.count as i128;
        let style = self.recipe.graph.unwrap_or_else(|| self.dice.pick(graphs::USUAL));
        let labels = self
            .recipe
            .labels
            .unwrap_or_else(|| self.dice.pick(&[Labels::InOrder, Labels::Shuffled]));
        let mut ways = [(true, true), (true, false), (false, true)];
        self.dice.shuffle(&mut ways);
        // The exact sum of a tree's degrees leaves no doubt.
        ways.sort_by_key(|way| *way != (true, true) && total.value() == Some(2 * vertices - 2));
        // A vertex that no list may name is the root.
        let has_root = entries.size() < vertices;
        ways.into_iter().filter(|way| !(has_root && way.1)).find_map(|(forwards, backwards)| {
            let entries = i128::from(forwards) + i128::from(backwards);
            let most = total.high.min(vertices * degrees.high) / entries;
            let wanted = match extent.size {
                _ if style.is_tree() => vertices - 1,
                Size::UpTo(_) => self.dice.between(0, most.clamp(0, 2 * vertices)),
                _ => most,
            };
            let count = total.nearest(wanted * entries) / entries;
            let is_connected =
                count >= vertices - 1 && (self.recipe.graph.is_none() || style.is_tree());
            let demands =
                Demands { is_simple: true, is_connected, is_acyclic: true, ..Demands::default() };
            let (edges, vertex_at) =
                graphs::edges(self.dice, (style, labels), (vertices, count as usize), demands);
            let heads: HashSet<_> =
                edges.iter().filter(|_| has_root).map(|edge| vertex_at(edge.1)).collect();
            let root = (0..vertices).find(|vertex| !heads.contains(vertex)).unwrap_or(0);
            let vertex_at = |at| match vertex_at(at) {
                0 => root,
                other if other == root => 0,
                other => other,
            };
            let mut lists = vec![Vec::new(); extent.count];
            for (from, to) in edges.into_iter().map(|(from, to)| (vertex_at(from), vertex_at(to))) {
                lists[from as usize].extend(forwards.then_some(to));
                lists[to as usize].extend(backwards.then_some(from));
            }
            let sizes = lists.iter().map(|list| list.len() as i128).collect_vec();
            (sizes.iter().all(|&size| degrees.contains(size)) && total.contains(sizes.iter().sum()))
                .then_some(lists)
        })
    }

    /// Takes a row as it was drawn. Returns whether that keeps the rules.
    pub fn quick_list(
        &mut self,
        lists: &mut Lists,
        rows: &Proposal,
        number: usize,
        domains: &Domains,
    ) -> bool {
        let (spec, axis, inner) = (self.spec, rows.extent.axis, lists.inner);
        let (start, count) = (lists.taken, lists.sizes[number] as usize);
        lists.taken += count;
        for (own, all) in lists.row.iter_mut().zip(&lists.cells) {
            own.numbers.splice(.., all.numbers[start..start + count].iter().copied());
        }
        if count > 0 && !lists.is_graph && (lists.row.len() > 1 || !lists.totals.is_empty()) {
            self.relate(Extent { axis: inner, count, ..rows.extent }, domains, &mut lists.row);
        } else if count > 1 {
            for fact in
                spec.early_facts(inner).filter(|fact| !lists.is_graph || fact.form.direction != 0)
            {
                if let Some(mut table) = self.table(fact, &mut lists.row, domains) {
                    fact.claim.draw(&mut table, &self.recipe, self.dice);
                }
            }
        }
        let document = &mut self.solver.document;
        document.set(spec, lists.size, count as i128);
        for column in &rows.columns {
            column.write(spec, number, document, document.row(spec, column.var));
        }
        let span = document.set_span(spec, inner, count);
        let (columns, start) =
            if lists.row.is_empty() { (&lists.cells, start) } else { (&lists.row, 0) };
        for column in columns {
            span.clone().zip(start..).for_each(|(row, at)| column.write(spec, at, document, row));
        }
        let has_totals =
            lists.totals.iter().all(|&total| document.compute_total(spec, total, axis).is_some());
        let mut holds = |rule: &&Rule| match spec.rows_of(rule.axis) == inner {
            true => span.clone().enumerate().all(|(position, row)| {
                document.enter(spec, inner, Place { row, position });
                document.keeps(spec, rule)
            }),
            false => document.evaluate(spec, &rule.holds) == Some(1),
        };
        let is_pinned = number == 0 && self.recipe.pin.is_some_and(|pin| pin.0 != lists.size);
        let is_free = !is_pinned && !rows.named.contains(&number);
        is_free && has_totals && lists.live.iter().all(&mut holds) && self.commit(axis).is_some()
    }
}
