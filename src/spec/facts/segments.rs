//! `disjoint(l, r)` and `no_overlap(l, r)`: the rows are segments that share no point, or none but an end.

use itertools::Itertools;

use super::{Breach, Claim, Fact, Form, Table};
use crate::random::Dice;
use crate::spec::model::{Expr, Op, Spec};
use crate::spec::resolve::{Call, Resolved, Resolver};

struct Segments {
    /// The least length of one.
    length: i128,
    /// The least distance from one to the next.
    gap: i128,
}

pub fn declare(resolver: &mut Resolver, call: &Call) -> Resolved<()> {
    call.expect(2, "(l, r), with the two ends of each segment")?;
    let (axis, spec) = (resolver.axes_of(call)?.0, &resolver.spec);
    let pairs = spec.ordered_pairs(spec.rows_of(axis)).into_iter();
    let lengths = pairs.filter(|pair| call.vars == [pair.0, pair.1]).map(|pair| pair.2);
    let Some(length) = lengths.max() else {
        let fix = "add a rule such as l <= r, on numbers with the same decimals";
        return call.refuse("nothing says that the first end is the lower", fix);
    };
    resolver.add_fact(Segments { length, gap: (call.name == "disjoint").into() }, call)
}

impl Claim for Segments {
    fn form(&self) -> Form {
        Form::default()
    }

    fn check(&self, table: &Table) -> Result<(), Breach> {
        let (starts, ends) = (&table.key(0).numbers, &table.key(1).numbers);
        let mut neighbours = table.sorted_rows().tuple_windows();
        let Some((one, next)) = neighbours.find(|&(one, next)| ends[one] + self.gap > starts[next])
        else {
            return Ok(());
        };
        let (earlier, later) = (one.min(next), one.max(next));
        let shown = table.row(earlier).map(|end| table.spec.show(table.key(0).var, end));
        Breach::at(Some(later), &format!("meets the segment from {}", { shown }.join(" to ")))
    }

    fn cpp(&self) -> String {
        format!(
            "std::sort(rows.begin(), rows.end());
    for (size_t i = 1; i < rows.size(); i++) require(rows[i - 1][1].first + {} <= rows[i][0].first);",
            self.gap
        )
    }

    /// They must all fit between the bounds.
    fn implied(&self, fact: &Fact, spec: &Spec) -> Vec<Expr> {
        let fits = || {
            let low = spec.bound(fact.vars[0], fact.home, false)?;
            let room = spec.bound(fact.vars[1], fact.home, true)?.with(Op::Sub, low);
            let room = room.with(Op::Add, Expr::Const(self.gap)).with(Op::Max, Expr::Const(0));
            Some(
                fact.row_count(spec)?
                    .with(Op::Mul, Expr::Const(self.length + self.gap))
                    .at_most(room),
            )
        };
        Vec::from_iter(fits())
    }

    /// The ends are sorted, moved apart as little as they can be, and dealt out to the rows in their order.
    fn repair(&self, table: &mut Table, _: &mut Dice) {
        let rows = table.sorted_rows().collect_vec();
        let mut ends = [&table.key(0).numbers[..], &table.key(1).numbers].concat();
        ends.sort_unstable();
        let (mut least, mut most) = (table.key(0).pool.ends().low, table.key(1).pool.ends().high);
        let steps = || [self.length, self.gap].into_iter().cycle();
        for (end, step) in ends.iter_mut().zip(steps()) {
            *end = least.max(*end);
            least = *end + step;
        }
        for (end, step) in ends.iter_mut().rev().zip(steps()) {
            *end = most.min(*end);
            most = *end - step;
        }
        rows.into_iter()
            .zip(ends.into_iter().tuples())
            .for_each(|(row, ends)| table.set_pair(row, ends));
    }
}
