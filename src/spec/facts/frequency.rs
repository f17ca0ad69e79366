//! `frequency(a) == 2`: how often each of the values that a name may take occurs.

use foldhash::HashMap;

use super::{Breach, Claim, Fact, Form, NO_LIMIT, Table};
use crate::random::Dice;
use crate::spec::column::Pool;
use crate::spec::interval::Interval;
use crate::spec::model::{Expr, Kind, Op, Spec};
use crate::spec::resolve::{Call, Resolved, Resolver};

struct Frequency {
    least: Expr,
    most: Expr,
    /// The first value and the last, which are positions in `list` if there is one.
    range: [Expr; 2],
    list: Option<Vec<i128>>,
}

/// All the bounds for one name make one fact.
pub fn declare(resolver: &mut Resolver, call: &Call) -> Resolved<()> {
    let fix = "write 1 <= a <= n; frequency(a) == 2, or with <= or >=; a `validator` can check anything else";
    let (Some((operator, bound)), &[var]) = (call.comparison, &call.vars[..]) else {
        return call.misused(fix);
    };
    let (bound, home) = (resolver.integer(bound)?, resolver.axes_of(call)?.1);
    let spec = &mut resolver.spec;
    let list = Pool::whole(spec, var, Interval::ALL).list;
    let range = match (&list, &spec.vars[var].kind) {
        (Some(list), _) => Some([0, list.len() as i128 - 1].map(Expr::Const)),
        (None, Kind::Integer) => {
            spec.bound(var, home, false).zip(spec.bound(var, home, true)).map(Into::into)
        }
        _ => None,
    };
    let Some(range) = range.filter(|_| spec.is_fixed_in(home, &bound)) else {
        let flaw = "`frequency` takes one range of integers or letters, and one bound for them all";
        return call.refuse(flaw, fix);
    };
    let is_same = |fact: &Fact| {
        (&fact.vars, fact.home) == (&call.vars, home) && fact.claim_as::<Frequency>().is_some()
    };
    let earlier = spec.facts.iter().position(is_same).map(|at| spec.facts.remove(at));
    let [mut least, mut most] = earlier.as_ref().map_or([0, NO_LIMIT].map(Expr::Const), |fact| {
        [0, 1].map(|at| fact.form.given[at].clone())
    });
    let gap = Expr::Const(["<", ">"].contains(&operator).into());
    if !operator.starts_with('<') {
        least = least.with(Op::Max, bound.clone().with(Op::Add, gap.clone()));
    }
    if !operator.starts_with('>') {
        most = most.with(Op::Min, bound.with(Op::Sub, gap));
    }
    resolver.replace_fact(earlier, Frequency { least, most, range, list }, call)
}

impl Frequency {
    /// The least and the most times, and the values.
    fn terms(&self, table: &Table) -> (i128, i128, Pool) {
        let (given, list) = (&table.given, self.list.clone());
        (given[0], given[1], Pool { list, ..Pool::within(Interval::new(given[2], given[3])) })
    }
}

fn counts(table: &Table) -> HashMap<i128, i128> {
    let mut counts =
        HashMap::with_capacity_and_hasher(table.len().min(1 << 18), Default::default());
    table.key(0).numbers.iter().for_each(|&value| *counts.entry(value).or_default() += 1);
    counts
}

impl Claim for Frequency {
    fn form(&self) -> Form {
        Form {
            given: [&self.least, &self.most].into_iter().chain(&self.range).cloned().collect(),
            ..Form::default()
        }
    }

    fn check(&self, table: &Table) -> Result<(), Breach> {
        let ((least, most, pool), counts, column) =
            (self.terms(table), counts(table), table.key(0));
        Breach::at(
            column.numbers.iter().rposition(|value| most < NO_LIMIT && counts[value] > most),
            "occurs too often",
        )?;
        let mut values = pool.values().take_while(|_| least > 0);
        values.find(|value| *counts.get(value).unwrap_or(&0) < least).map_or(Ok(()), |value| {
            Err(Breach::of_all(format!("{} occurs too seldom", table.spec.show(column.var, value))))
        })
    }

    fn cpp(&self) -> String {
        "std::map<Int, Int> counts;
    for (const Row &row : rows) counts[row[0].first]++;
    for (const auto &one : counts) require(given[0] <= one.second && one.second <= given[1]);
    require(given[0] <= 0 || (Int)counts.size() > given[3] - given[2]);"
            .into()
    }

    fn implied(&self, fact: &Fact, spec: &Spec) -> Vec<Expr> {
        let Some(rows) = fact.row_count(spec) else {
            return Vec::new();
        };
        let [first, last] = self.range.clone();
        let values = last.with(Op::Sub, first.with(Op::Sub, Expr::Const(1)));
        let [least, most] =
            [&self.least, &self.most].map(|times| times.clone().with(Op::Mul, values.clone()));
        vec![least.at_most(rows.clone()), rows.at_most(most)]
    }

    /// Rows are changed in their order, or in any, so that some styles stay and the rest are mixed.
    fn repair(&self, table: &mut Table, dice: &mut Dice) {
        let ((least, most, pool), mut counts) = (self.terms(table), counts(table));
        let mut rows = Vec::from_iter(0..table.len());
        if dice.one_in(2) {
            dice.shuffle(&mut rows);
        }
        let values = &mut table.key_mut(0).numbers;
        // A row moves from a value with more than `kept` to the next with fewer than `wanted`.
        for (kept, wanted) in [(most, least), (least, least), (most, most)]
            .into_iter()
            .filter(|pair| pair.1 > 0 && pair.0 < rows.len() as i128)
        {
            let mut others = pool.values().peekable();
            for &row in &rows {
                while others.next_if(|value| *counts.get(value).unwrap_or(&0) >= wanted).is_some() {
                }
                if let Some(&other) = others.peek().filter(|_| counts[&values[row]] > kept) {
                    *counts.entry(std::mem::replace(&mut values[row], other)).or_default() -= 1;
                    *counts.entry(other).or_default() += 1;
                }
            }
        }
    }
}
