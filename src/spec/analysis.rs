//! What follows from a spec before any input exists: each value's bounds, and the sizes that
//! inputs can have. A spec that is impossible, unbounded or absurdly large is refused here.

use itertools::Itertools;

use super::blame::impossible;
use super::facts;
use super::interval::{Interval, bisect};
use super::mistake::{Mistake, Span};
use super::model::{AxisId, Expr, INFINITY, Kind, Op, ROOT, Rule, Spec, Var, VarId};
use super::solver::{Domains, Solver};

/// The most values that one input may need.
const MAX_VALUES: i128 = 50_000_000;
const USUAL_BUDGET: i128 = 2_500_000;
/// A greater bound on two neighbours is one on coordinates.
const MAX_VERTICES: i128 = 1_000_000;
/// A value this large has no bound worth the name.
const UNBOUNDED: i128 = INFINITY / 10;
/// Bisection is only a refinement, so it stops when a large spec has used this many probes.
const MAX_PROBES: usize = 20_000;

pub struct Analysis {
    pub bounds: Domains,
    /// For each variable, whether it decides how large the input is.
    pub is_size: Vec<bool>,
    /// The most values that a generated input holds, which is less than the rules allow where they
    /// bound neither a sum over tests nor a product.
    pub budget: i128,
    /// How many values it takes for each size to reach its bound.
    pub volume: i128,
    /// About how large such an input is.
    pub greatest_bytes: i128,
}

impl Analysis {
    pub fn new(spec: &Spec) -> Result<Self, Mistake> {
        let mut solver = Solver::new(spec, &|_| false);
        let mut bounds = solver.statics.clone();
        if !solver.propagate(&mut bounds) {
            return Err(impossible(spec, ROOT, "input"));
        }
        let mut probes = MAX_PROBES / (1 + spec.rules.len() / 20);
        for _ in 0..2 {
            for var in spec.var_ids().filter(|&var| spec.is_drawn(var)) {
                solver.statics.clone_from(&bounds);
                solver.single_row = spec.vars[var].axis;
                let range = tightened(&solver, var, &bounds, &mut probes);
                solver.single_row = ROOT;
                let Var { name, axis, .. } = &spec.vars[var];
                let with = if *axis == ROOT {
                    String::new()
                } else {
                    format!(" with a value for `{name}`")
                };
                bounds[var] =
                    range.ok_or_else(|| impossible(spec, *axis, &format!("input{with}")))?;
                if !solver.propagate(&mut bounds) {
                    return Err(impossible(spec, ROOT, "input"));
                }
            }
        }
        for var in spec.var_ids().filter(|&var| spec.is_drawn(var)) {
            check_bounded(spec, var, bounds[var])?;
        }
        solver.statics.clone_from(&bounds);
        // An inexact rule may itself have cut a bound, just short of where it saturates.
        let wider = bounds.iter().map(|range| range.plus(Interval::new(-1, 1))).collect();
        spec.rules
            .iter()
            .filter(|rule| !rule.is_implied)
            .try_for_each(|rule| check_exact(&solver, rule, &wider))?;
        let is_size = spec.var_ids().map(|var| is_size(spec, var, &bounds)).collect();
        let analysis = Self { is_size, bounds, budget: 0, volume: 0, greatest_bytes: 0 };
        let volume = analysis.check_size(&solver)?;
        let repeated = spec.vars.iter().zip(&analysis.bounds).filter(|(var, _)| var.axis != ROOT);
        let integers = repeated.filter(|(var, _)| var.kind == Kind::Integer);
        let digits = integers.map(|(_, range)| range.high.abs().max(1).ilog10() + 2).max();
        let greatest_bytes = volume * i128::from(digits.unwrap_or(1));
        Ok(Self {
            budget: USUAL_BUDGET.max(volume + volume / 8),
            volume,
            greatest_bytes,
            ..analysis
        })
    }

    /// Each size must be able to reach its bound while the others are small, and each array its
    /// full extent, unless a rule ties its dimensions together. Returns the most values that this takes.
    fn check_size(&self, solver: &Solver) -> Result<i128, Mistake> {
        let spec = solver.spec;
        let rules_on = |vars: &[VarId]| {
            let rules = spec.rules.iter().filter(|rule| {
                !rule.is_implied && rule.holds.vars().iter().any(|var| vars.contains(var))
            });
            rules.map(|rule| rule.span.clone()).collect::<Vec<_>>()
        };
        let refuse = |values: i128, mut spans: Vec<Span>| {
            spans.dedup();
            let values =
                if values >= UNBOUNDED { "endless".to_owned() } else { values.to_string() };
            let message =
                format!("an input would need {values} values, and the limit is {MAX_VALUES}");
            let fix = "lower the bounds, or add one on the product or the sum, as in n * m <= 10^6";
            Err(Mistake::among(spans, message, fix))
        };
        let mut needed = values_in(solver, ROOT, &self.bounds);
        if needed > MAX_VALUES {
            let sizes = self.sizes().collect_vec();
            let counts = spec.axes[1..].iter().map(|axis| axis.span.clone());
            return refuse(needed, rules_on(&sizes).into_iter().chain(counts).collect());
        }
        for var in self.sizes() {
            let mut domains = self.bounds.clone();
            domains[var].low = domains[var].high;
            let axis = spec.vars[var].axis;
            let is_possible = solver.allows_row(axis, &mut domains);
            let values = if is_possible { values_in(solver, axis, &domains) } else { 0 };
            if values > MAX_VALUES {
                return refuse(values, rules_on(&[var]));
            }
            needed = needed.max(values);
        }
        for var in spec.vars.iter().filter(|var| var.dimensions > 1) {
            let axes: Vec<_> = spec.ancestors(var.axis).take(var.dimensions).collect();
            let sizes: Vec<_> =
                axes.iter().flat_map(|&axis| spec.axes[axis].count.vars()).collect();
            let mut domains = self.bounds.clone();
            sizes.iter().for_each(|&size| domains[size].low = domains[size].high);
            let cells = solver.rows(&axes, &domains).low;
            if solver.allows_row(var.axis, &mut domains) {
                if cells > MAX_VALUES {
                    return refuse(cells, rules_on(&sizes));
                }
                needed = needed.max(cells);
            }
        }
        Ok(needed)
    }
}

/// The fewest values and letters that one row of `axis` holds.
pub fn values_in(solver: &Solver, axis: AxisId, domains: &Domains) -> i128 {
    let spec = solver.spec;
    let own = spec.vars.iter().zip(domains).filter(|(var, _)| var.axis == axis);
    let own = own.map(|(var, range)| match var.kind {
        Kind::Length => range.low.max(0),
        Kind::Total { .. } | Kind::SoFar { .. } => 0,
        _ => 1,
    });
    let inner = spec.children(axis).map(|child| {
        let rows = solver.range(&spec.axes[child].count, domains).low.max(0);
        rows.saturating_mul(values_in(solver, child, domains).max(1))
    });
    own.chain(inner).fold(0, i128::saturating_add).min(INFINITY)
}

fn is_size(spec: &Spec, var: VarId, bounds: &Domains) -> bool {
    let is_in = |expr: &Expr| {
        let added = spec.totals().filter(|total| expr.vars().contains(&total.0));
        added.map(|total| total.2).chain([expr]).any(|part| part.vars().contains(&var))
    };
    let counts = spec.axes.iter().filter(|axis| !axis.is_branch).map(|axis| &axis.count);
    let graphs = spec.facts.iter().filter(|fact| fact.form.is_graph);
    let vertices = graphs.filter_map(|fact| fact.form.given.last());
    // A number that bounds two neighbours in a row counts vertices, though no fact says so.
    let bounds_ends = |(a, b): (VarId, VarId)| {
        let is_end = |end: VarId| {
            spec.vars[end].axis != spec.vars[var].axis
                && spec.upper_bounds(end).contains(&Expr::Var(var))
        };
        spec.vars[a].axis == spec.vars[b].axis && is_end(a) && is_end(b)
    };
    match spec.vars[var].kind {
        Kind::Length => bounds[var].high > 12,
        Kind::Integer | Kind::Count => {
            counts.chain(vertices).any(is_in)
                || bounds[var].high <= MAX_VERTICES
                    && spec.var_ids().tuple_windows().any(bounds_ends)
        }
        _ => false,
    }
}

/// The range of `var` with each end moved in as far as bisection shows it must. `None` if no
/// value is left.
fn tightened(
    solver: &Solver,
    var: VarId,
    bounds: &Domains,
    probes: &mut usize,
) -> Option<Interval> {
    let mut is_possible = |range: Interval| {
        let mut trial = bounds.clone();
        trial[var] = range;
        *probes = probes.saturating_sub(1);
        *probes == 0 || solver.allows_row(solver.spec.vars[var].axis, &mut trial)
    };
    let mut range = bounds[var];
    if !is_possible(range) {
        return None;
    }
    for is_high in [true, false] {
        // How many values can go from this end. Each success may show more, as in n % 10 == 0.
        for _ in 0..20 {
            let Interval { low, high } = range;
            let part = |count: i128| match is_high {
                true => Interval::new(high - count + 1, high),
                false => Interval::new(low, low + count - 1),
            };
            if is_possible(part(1)) {
                break;
            }
            let gone = bisect(1, range.size(), &mut |count| !is_possible(part(count)));
            range = if is_high {
                Interval::new(low, high - gone)
            } else {
                Interval::new(low + gone, high)
            };
            if range.is_empty() {
                return None;
            }
        }
    }
    Some(range)
}

/// Arithmetic saturates, which still compares rightly with a smaller number, but not with its like.
fn check_exact(solver: &Solver, rule: &Rule, bounds: &Domains) -> Result<(), Mistake> {
    let saturates = |side: &Expr| {
        let is_huge = |part: &&Expr| {
            let range = solver.range(part, bounds);
            matches!(part, Expr::Binary(Op::Mul | Op::Pow, ..))
                && (range.high >= INFINITY || range.low <= -INFINITY)
        };
        side.parts().iter().any(is_huge)
    };
    let is_inexact = |part: &&Expr| match part {
        Expr::Binary(Op::Less | Op::Equal | Op::Sub, a, b) => saturates(a) && saturates(b),
        Expr::Binary(Op::Div | Op::Mod | Op::Popcount, a, _) => saturates(a),
        Expr::Binary(Op::Gcd | Op::BitAnd | Op::BitOr | Op::Xor, a, b) => {
            saturates(a) || saturates(b)
        }
        _ => false,
    };
    if rule.holds.parts().iter().any(is_inexact) {
        let fix = "check it with a `validator`";
        return Err(Mistake::new(
            &rule.span,
            "this could need more than the limit of 36 digits to be exact",
            fix,
        ));
    }
    Ok(())
}

fn check_bounded(spec: &Spec, var: VarId, range: Interval) -> Result<(), Mistake> {
    let (name, span) = (&spec.vars[var].name, &spec.vars[var].span);
    let sides = (range.low <= -UNBOUNDED, range.high >= UNBOUNDED);
    let side = match sides {
        (false, false) => return Ok(()),
        (true, true) => "no bounds",
        (true, false) => "no lower bound",
        (false, true) => "no upper bound",
    };
    let fix = match (&spec.vars[var].kind, side) {
        (_, "no bounds") if facts::is_word(name) => {
            format!("for the fact, give it names, as in {name}(u, v)")
        }
        (Kind::Integer, "no bounds") => {
            format!("add a rule such as 1 <= {name} <= 100, or {name} in \"a-z\" for characters")
        }
        (_, "no lower bound") => format!("add a rule such as 0 <= {name}"),
        _ => format!("add a rule such as 1 <= {name} <= 100"),
    };
    Err(Mistake {
        unbounded: Some((name.clone(), sides)),
        ..Mistake::new(span, format!("`{name}` has {side}"), fix)
    })
}
