//! Facts about many values, one file for each. The rest of the language knows a fact only by its
//! [`Claim`] and its [`Form`].

mod collinear;
mod distinct;
mod frequency;
mod graph;
mod limits;
mod member;
mod order;
mod parents;
mod polygon;
mod reach;
mod region;
mod segments;
mod stranger;
mod symmetric;
mod text;

use std::any::Any;
use std::cmp::Ordering;
use std::mem::take;

pub use self::distinct::{Distinct, hash_of};
pub use self::graph::Graph;
pub use self::member::declare as declare_member;
pub use self::stranger::declare as declare_stranger;
use itertools::Itertools;

use super::column::{Column, Pool};
use super::document::Document;
use super::generate::{Recipe, Shape};
use super::interval::Interval;
use super::mistake::Span;
use super::model::{AxisId, Expr, Spec, VarId};
use super::resolve::{Call, Resolved, Resolver};
use super::solver::{Domains, Solver};
use crate::random::Dice;

/// More than any input has values.
const NO_LIMIT: i128 = 1 << 40;

type Declare = fn(&mut Resolver, &Call) -> Resolved<()>;

/// The words that state a fact, in the order in which they are resolved and drawn: a permutation
/// gives bounds that a graph may need, and an order is imposed last.
pub const WORDS: [(&str, Declare); 28] = [
    ("permutation", distinct::declare_permutation),
    ("distinct", distinct::declare),
    ("frequency", frequency::declare),
    ("tree", graph::declare),
    ("forest", graph::declare),
    ("bipartite", graph::declare),
    ("simple", graph::declare),
    ("connected", reach::declare),
    ("acyclic", graph::declare),
    ("reaches", reach::declare),
    ("degree", limits::declare),
    ("depth", limits::declare),
    ("disjoint", segments::declare),
    ("no_overlap", segments::declare),
    ("not collinear", collinear::declare),
    ("no_three_collinear", collinear::declare),
    ("convex", polygon::declare),
    ("polygon", polygon::declare),
    ("clockwise", polygon::declare),
    ("either_way", polygon::declare),
    ("balanced", text::declare),
    ("palindrome", text::declare),
    ("not palindrome", text::declare),
    ("substring", text::declare),
    ("symmetric", symmetric::declare),
    ("sorted", order::declare),
    ("increasing", order::declare),
    ("decreasing", order::declare),
];

pub fn is_word(name: &str) -> bool {
    WORDS.iter().any(|word| word.0 == name)
}

/// All that is particular to one kind of fact. What has a default only guides the generator.
pub trait Claim: Any + Send + Sync {
    fn form(&self) -> Form;

    fn check(&self, table: &Table) -> Result<(), Breach>;

    /// The same check in C++, on `rows`, `known` and `given`, with the helpers of validator.cpp.
    fn cpp(&self) -> String;

    /// Rules that follow from it and that users leave out. They only guide the generator.
    fn implied(&self, _: &Fact, _: &Spec) -> Vec<Expr> {
        Vec::new()
    }

    /// Narrows ranges in ways that no rule can say. Returns whether any values may be left.
    fn narrow(&self, _: &Fact, _: &Solver, _: &mut Domains) -> bool {
        true
    }

    /// Makes it hold in columns that were each drawn in a style, as far as it can.
    fn draw(&self, table: &mut Table, _: &Recipe, dice: &mut Dice) {
        self.repair(table, dice);
    }

    /// Makes it hold again after an edit, changing as little as it can.
    fn repair(&self, table: &mut Table, dice: &mut Dice);

    /// The families of the greatest size that it adds to a corpus.
    fn shapes(&self) -> Vec<Shape> {
        Vec::new()
    }
}

/// What general code may rely on in a fact, such as when it makes rows one by one.
#[derive(Default)]
pub struct Form {
    /// No row repeats.
    pub is_distinct: bool,
    /// The rows rise if this is 1, and fall if it is -1.
    pub direction: i128,
    /// The rows are points, which it places itself.
    pub places_points: bool,
    /// The rows are the vertices of a polygon.
    pub is_polygon: bool,
    /// The rows are edges.
    pub is_graph: bool,
    /// Its values are among those that this name has in a row of this axis.
    pub source: Option<(VarId, AxisId)>,
    /// Its values are not among them, but are any others.
    pub avoids_source: bool,
    /// It is drawn once all the rows stand, since it ties those that are made apart.
    pub is_late: bool,
    /// Each row is the parent of a vertex, and so many vertices before those have no row.
    pub unlisted: Option<i128>,
    /// The numbers that it is given besides, such as a graph's first and last vertex.
    pub given: Vec<Expr>,
}

/// Something true of the rows of `axis` that lie within each row of `home`.
pub struct Fact {
    pub claim: Box<dyn Claim>,
    pub form: Form,
    pub vars: Vec<VarId>,
    pub axis: AxisId,
    pub home: AxisId,
    pub span: Span,
    /// The other words that it stands for, where several make one fact.
    pub merged: Vec<Span>,
}

/// How a fact is broken, and the row to blame if one is.
pub struct Breach {
    pub row: Option<usize>,
    pub how: String,
}

/// The rows that a fact is about, in one row of its home.
pub struct Table<'a> {
    pub spec: &'a Spec,
    /// Beside the fact's own, any others of the same rows.
    pub columns: &'a mut [Column],
    /// The positions of the fact's own among them.
    keys: Vec<usize>,
    pub given: Vec<i128>,
}

impl Fact {
    pub fn new(
        claim: impl Claim,
        vars: &[VarId],
        (axis, home): (AxisId, AxisId),
        span: &Span,
    ) -> Self {
        let (form, claim) = (claim.form(), Box::new(claim));
        Self { claim, form, vars: vars.into(), axis, home, span: span.clone(), merged: Vec::new() }
    }

    /// Its claim, if that is of this kind.
    pub fn claim_as<T: Claim>(&self) -> Option<&T> {
        (&*self.claim as &dyn Any).downcast_ref()
    }

    /// How many rows it has in a row of its home, unless they are those of a branch.
    fn row_count(&self, spec: &Spec) -> Option<Expr> {
        spec.row_count(self.home, self.axis).filter(|_| !spec.axes[self.axis].is_branch)
    }

    /// Its rows within the current row of its home, and the columns of `vars` there.
    pub fn read(
        &self,
        (spec, document): (&Spec, &mut Document),
        vars: &[VarId],
        range: impl Fn(VarId) -> Interval,
    ) -> (Vec<usize>, Vec<Column>) {
        let source = self.form.source;
        let known =
            source.map(|(of, within)| (of, document.rows(spec, within, spec.vars[of].axis)));
        let rows = document.rows(spec, self.home, self.axis);
        let column = |&var: &VarId| {
            let known = known.as_ref().filter(|_| self.vars.contains(&var));
            let known = known.map(|(of, rows)| (*of, &rows[..]));
            Column::read((spec, document), (var, &rows), range(var), known)
        };
        let columns = vars.iter().map(column).collect();
        (rows, columns)
    }

    /// Checks it within the current row of its home. A breach names a row of the document.
    pub fn check(&self, spec: &Spec, document: &mut Document) -> Result<(), Breach> {
        let span = document.span(spec, self.axis);
        let is_whole =
            |&var: &VarId| !spec.is_word(var) && span == (0..document.numbers[var].len());
        // Columns that hold nothing else are lent, since a copy would cost more than most checks.
        let are_lent = spec.path(self.home, self.axis).len() == 1
            && self.form.source.is_none()
            && self.vars.iter().all(is_whole);
        let given = document.evaluate_all(spec, &self.form.given);
        let given = given.ok_or_else(|| Breach::of_all("a bound is undefined"))?;
        let mut lend = |&var: &VarId| {
            Column::new(
                var,
                take(&mut document.numbers[var]),
                Pool::within(Interval::ALL),
                Interval::ALL,
            )
        };
        let (rows, mut columns) = match are_lent && self.vars.iter().all_unique() {
            true => (Vec::new(), self.vars.iter().map(&mut lend).collect()),
            false => self.read((spec, document), &self.vars, |_| Interval::ALL),
        };
        let outcome = Table::new(spec, &self.vars, &mut columns, given)
            .map_or(Ok(()), |table| self.claim.check(&table));
        for column in columns.into_iter().filter(|_| are_lent && rows.is_empty()) {
            document.numbers[column.var] = column.numbers;
        }
        outcome.map_err(|Breach { row, how }| Breach {
            row: row.map(|at| *rows.get(at).unwrap_or(&at)),
            how,
        })
    }
}

impl Resolver<'_> {
    /// Adds a fact in the place of an `earlier` one, which said a part of it.
    fn replace_fact(
        &mut self,
        earlier: Option<Fact>,
        claim: impl Claim,
        call: &Call,
    ) -> Resolved<()> {
        self.add_fact(claim, call)?;
        let merged =
            earlier.into_iter().flat_map(|fact| fact.merged.into_iter().chain([fact.span]));
        self.spec.facts.last_mut().expect("it has been added").merged.extend(merged);
        Ok(())
    }

    /// The claim of the fact that `is_same`, for `call` to add to. If there is none, it is `made`.
    fn shared_claim<T: Claim>(
        &mut self,
        call: &Call,
        is_same: impl Fn(&Fact) -> bool,
        made: impl FnOnce(&mut Self) -> Resolved<T>,
    ) -> Resolved<&mut T> {
        if !self.spec.facts.iter().any(&is_same) {
            let claim = made(self)?;
            self.add_fact(claim, call)?;
        }
        let fact =
            self.spec.facts.iter_mut().find(|fact| is_same(fact)).expect("it has been added");
        fact.merged.extend(Some(call.span.clone()).filter(|span| *span != fact.span));
        Ok((&mut *fact.claim as &mut dyn Any).downcast_mut().expect("it is of this kind"))
    }
}

impl Breach {
    /// Blames `row`, if there is one.
    fn at(row: Option<usize>, how: &str) -> Result<(), Self> {
        row.map_or(Ok(()), |_| Err(Self { row, how: how.into() }))
    }

    fn of_all(how: impl Into<String>) -> Self {
        Self { row: None, how: how.into() }
    }
}

impl<'a> Table<'a> {
    /// `None` unless each of `vars` has a column.
    pub fn new(
        spec: &'a Spec,
        vars: &[VarId],
        columns: &'a mut [Column],
        given: Vec<i128>,
    ) -> Option<Self> {
        let keys = vars.iter().map(|&var| columns.iter().position(|column| column.var == var));
        Some(Self { keys: keys.collect::<Option<_>>()?, spec, columns, given })
    }

    fn len(&self) -> usize {
        self.key(0).numbers.len()
    }

    fn key(&self, at: usize) -> &Column {
        &self.columns[self.keys[at]]
    }

    fn key_mut(&mut self, at: usize) -> &mut Column {
        &mut self.columns[self.keys[at]]
    }

    /// The fact's own values in one row.
    fn row(&self, row: usize) -> impl Iterator<Item = i128> {
        self.keys.iter().map(move |&key| self.columns[key].numbers[row])
    }

    fn set_pair(&mut self, row: usize, pair: (i128, i128)) {
        (self.key_mut(0).numbers[row], self.key_mut(1).numbers[row]) = pair;
    }

    /// The rows by their values, where equal ones keep their order.
    fn sorted_rows(&self) -> impl DoubleEndedIterator<Item = usize> + use<> {
        let mut rows = Vec::from_iter(self.key(0).numbers.iter().copied().zip(0..));
        rows.sort_unstable();
        if self.keys.len() > 1 {
            let ties = rows.chunk_by_mut(|a, b| a.0 == b.0);
            ties.for_each(|ties| ties.sort_by(|a, b| self.compare(a.1, b.1)));
        }
        rows.into_iter().map(|(_, row)| row)
    }

    fn compare(&self, one: usize, other: usize) -> Ordering {
        self.row(one).cmp(self.row(other))
    }
}
