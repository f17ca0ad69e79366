//! Resolves the statements: rules, hints, and facts with the rules that they imply.

use itertools::Itertools;

use super::calls::line_of;
use super::expression::Typed;
use super::resolver::{Resolved, Resolver};
use super::types;
use crate::spec::facts::{self, Claim, Fact};
use crate::spec::mistake::{Mistake, Span};
use crate::spec::model::{AxisId, Expr, Op, Reference, VarId};
use crate::spec::syntax::{Form, Node, Statement, unescaped};

/// The facts that may be about the arrays of all the rows together.
const ACROSS: [&str; 4] = ["distinct", "permutation", "frequency", "no_three_collinear"];

/// A fact as it is written.
pub struct Call<'n> {
    pub name: &'n str,
    pub arguments: &'n [Node],
    pub vars: Vec<VarId>,
    /// The operator and the other side, if it is compared.
    pub comparison: Option<(&'static str, &'n Node)>,
    /// It is about each row of a grid.
    is_by_row: bool,
    /// It is about the arrays of all the rows of a repeat together.
    pub is_across: bool,
    pub span: &'n Span,
}

impl Call<'_> {
    /// Fails unless it has `count` different names. `example` shows them.
    pub fn expect(&self, count: usize, example: &str) -> Resolved<()> {
        let is_right = self.vars.len() == count && self.vars.iter().all_unique();
        if is_right { Ok(()) } else { self.misused(&format!("write {}{example}", self.name)) }
    }

    pub fn misused(&self, fix: &str) -> Resolved<()> {
        self.refuse(&format!("`{}` is not used like this", self.name), fix)
    }

    pub fn refuse(&self, flaw: &str, fix: &str) -> Resolved<()> {
        Err(Mistake::new(self.span, flaw, fix))
    }
}

impl Resolver<'_> {
    pub fn statements(&mut self, statements: &[Statement]) -> Resolved<()> {
        let mut calls = Vec::new();
        for statement in statements {
            match statement {
                Statement::Rule(rule) => {
                    for node in rule.conjuncts() {
                        match as_fact(node) {
                            Some(call) if self.has_formulas(&call) => {
                                let holds = self.never_repeats(call.arguments, call.span)?;
                                self.add_rule(holds, call.span, false)?
                            }
                            Some(call) => calls.push(call),
                            None => self.rule(node, &rule.span)?,
                        }
                    }
                }
                Statement::Hint(hint) => {
                    hint.conjuncts().into_iter().try_for_each(|node| self.hint(node))?
                }
                Statement::Promise(text) => self.spec.promises.push(text.clone()),
                // A list or a text has a meaning only where it is used.
                Statement::Let(.., Node { form: Form::List(_), .. }) => {}
                // This only looks for mistakes, so it leaves no totals for each input to compute.
                Statement::Let(.., value) => {
                    let count = self.spec.vars.len();
                    self.typed(value)?;
                    self.guards.clear();
                    self.spec.vars.truncate(count);
                }
            }
        }
        for (var, floor, span) in self.chained_floors() {
            self.add_rule(Expr::Const(floor).at_most(Expr::Var(var)), &span, false)?;
        }
        for (word, declare) in facts::WORDS {
            for call in calls.iter().filter(|call| call.name == word) {
                declare(self, &self.resolved(call)?)?;
            }
        }
        for at in 0..self.spec.facts.len() {
            let fact = &self.spec.facts[at];
            let (rules, span) = (fact.claim.implied(fact, &self.spec), fact.span.clone());
            rules.into_iter().try_for_each(|rule| self.add_rule(rule, &span, true))?;
        }
        Ok(())
    }

    /// Whether it says that computed numbers are distinct, which is a rule on a state and no fact.
    fn has_formulas(&self, call: &Call) -> bool {
        let is_formula = |node: &Node| match node.name() {
            Some(name) => self.lets.contains_key(name),
            None => line_of(node).is_none() && within_all(node).is_none(),
        };
        call.name == "distinct" && call.arguments.iter().any(is_formula)
    }

    /// The lower bounds that only a chain gives: `1 <= a <= n <= 9` bounds `n` even if there is no `a`.
    fn chained_floors(&self) -> Vec<(VarId, i128, Span)> {
        let (spec, mut found) = (&self.spec, Vec::new());
        let has_floor = |var: VarId| {
            let own = spec
                .rules
                .iter()
                .filter(|rule| !rule.is_implied && rule.axis == spec.vars[var].axis);
            own.filter_map(|rule| rule.holds.as_order()).any(|order| *order.1 == Expr::Var(var))
        };
        for chain in spec.rules.chunk_by(|one, other| one.span == other.span) {
            let links = chain.iter().filter_map(|rule| Some((rule.holds.as_order()?, rule.axis)));
            let mut floors: Vec<(&Expr, i128)> = Vec::new();
            for ((low, high, gap), axis) in links.clone() {
                let floor = match low {
                    Expr::Const(floor) => Some(floor + gap),
                    _ => floors.iter().find(|one| one.0 == low).map(|one| one.1),
                };
                floors.extend(floor.map(|floor| (high, floor)));
                if let (Some(floor), &Expr::Var(var)) = (floor, high)
                    && spec.vars[var].axis != axis
                    && links.clone().any(|((next, ..), _)| next == high)
                    && !has_floor(var)
                {
                    found.push((var, floor, chain[0].span.clone()));
                }
            }
        }
        found
    }

    fn rule(&mut self, node: &Node, span: &Span) -> Resolved<()> {
        if let Some((name, ..)) = types::decimals_rule(node) {
            return self
                .var(&Node { form: Form::Name(name.to_owned()), span: node.span.clone() })
                .map(drop);
        }
        let is_value = |set: &Node| set.name().is_some_and(|name| !self.lets.contains_key(name));
        match &node.form {
            Form::Binary("in", value, set) if is_value(set) => {
                return facts::declare_member(self, value, set, span);
            }
            Form::Not(inner) => {
                if let Form::Binary("in", value, set) = &inner.form
                    && is_value(set)
                {
                    return facts::declare_stranger(self, value, set, span);
                }
            }
            // The reader holds a word to the pattern that gave it its kind.
            Form::Matches(word, text)
                if word.name().is_some()
                    && self
                        .spec
                        .pattern_of(self.var(word)?)
                        .is_some_and(|own| own.text == *text) =>
            {
                return Ok(());
            }
            _ => {}
        }
        let holds = self.condition(node)?;
        // A rule on whole columns is the same in every row, so the first will do.
        let references = holds.all_references();
        if let Some(&Reference::Var(grid, _)) =
            references.iter().find(|one| matches!(one, Reference::Var(_, 2)))
        {
            let (columns, rows) =
                (self.spec.vars[grid].axis, self.spec.axes[self.spec.vars[grid].axis].parent);
            let (by_column, others): (Vec<&Reference>, Vec<_>) =
                references.iter().partition(|one| **one == Reference::Position(columns));
            if !by_column.is_empty()
                && !others.iter().any(|&&one| self.spec.is_within(self.spec.home(one), rows))
            {
                self.guards.push(Expr::Position(rows).with(Op::Equal, Expr::Const(1)));
            }
        }
        let holds = std::mem::take(&mut self.guards)
            .into_iter()
            .fold(holds, |holds, guard| guard.implies(holds));
        self.add_rule(holds, span, false)
    }

    fn hint(&mut self, node: &Node) -> Resolved<()> {
        let misuse = || {
            Mistake::new(
                &node.span,
                "a hint is a name and a list of values",
                "write hint x in [1000000007] or hint s in [\"fizz\"]",
            )
        };
        let Form::Binary("in", name, values) = &node.form else { return Err(misuse()) };
        let var = self.var(name)?;
        let items = if let Form::List(items) = &values.form {
            &items[..]
        } else {
            std::slice::from_ref(&**values)
        };
        for item in items {
            let is_number = matches!(self.value(var, Vec::new()), Typed::Number(..));
            let text = match (&item.form, self.typed(item)?) {
                (Form::Text(text), _) if !is_number => unescaped(text),
                (_, Typed::Number(Expr::Const(value), 0)) => value.to_string(),
                (_, Typed::Number(Expr::Const(_), _)) => {
                    self.spec.text[item.span.clone()].replace([' ', '_'], "")
                }
                _ => return Err(misuse()),
            };
            self.spec.hints.push((var, text));
        }
        Ok(())
    }

    /// The axis outside the array or repeat that holds `var`.
    pub fn home_of(&self, var: VarId, span: &Span) -> Resolved<AxisId> {
        let own = &self.spec.vars[var];
        self.spec.outside(own.axis, own.dimensions.max(1)).ok_or_else(|| {
            let fix = "this is about the values of an array or a repeat; for a string's letters, lay it out as s[]";
            Mistake::new(span, format!("`{}` has only one value", own.name), fix)
        })
    }

    /// Resolves the names in a fact, where `row(g)` stands for the grid.
    fn resolved<'n>(&self, call: &Call<'n>) -> Resolved<Call<'n>> {
        let &Call { name, arguments, span, .. } = call;
        let line = arguments.first().and_then(line_of).filter(|_| arguments.len() == 1);
        if line.is_some_and(|(kind, _)| kind == "column") {
            let flaw = format!("`{name}` is not supported on columns");
            return Err(Mistake::new(span, flaw, "check it with a `validator`"));
        }
        let arguments = line.map_or(arguments, |(_, grid)| std::slice::from_ref(grid));
        let across = arguments.iter().filter_map(within_all).collect_vec();
        let is_across = !across.is_empty();
        if is_across && (across.len() < arguments.len() || !ACROSS.contains(&name)) {
            let fix = format!("put it round each name, in one of {}", ACROSS.join(", "));
            return Err(Mistake::new(span, "`all` is not used like this", fix));
        }
        // The ends of a route may be any numbers, and a grid is followed by some of its values.
        let names = match (name, arguments.get(1).map(Node::name)) {
            ("connected" | "reaches" | "tree" | "forest", Some(None)) => 1,
            ("connected" | "reaches", _) => 2,
            _ => arguments.len(),
        };
        let named = arguments.iter().take(names).map(|node| within_all(node).unwrap_or(node));
        let vars = named.map(|node| self.var(node)).collect::<Resolved<_>>()?;
        Ok(Call { arguments, vars, is_by_row: line.is_some(), is_across, ..*call })
    }

    /// The axis of the rows that a fact is about, and the one in each row of which it holds.
    pub fn axes_of(&mut self, call: &Call) -> Resolved<(AxisId, AxisId)> {
        let all = call.vars.iter().map(|&var| Expr::Var(var)).reduce(Expr::and);
        let axis = self.axis_of(&mut all.expect("a call has an argument"), call.span)?;
        if call.vars.iter().any(|&var| self.spec.vars[var].axis != axis) {
            let fix = "name values of one repeat, or arrays of one length";
            return Err(Mistake::new(call.span, "these values do not come in rows together", fix));
        }
        match call.is_by_row {
            true => Ok((axis, self.axes_round(&call.arguments[0], 2)?[1])),
            false => {
                let home = self
                    .spec
                    .outside(self.home_of(call.vars[0], call.span)?, call.is_across.into());
                let flaw =
                    || Mistake::new(call.span, "`all` is for an array in a repeat", "leave it out");
                Ok((axis, home.ok_or_else(flaw)?))
            }
        }
    }

    pub fn add_fact(&mut self, claim: impl Claim, call: &Call) -> Resolved<()> {
        let place = self.axes_of(call)?;
        let mut fact = Fact::new(claim, &call.vars, place, call.span);
        fact.form.is_late |= call.is_across;
        self.spec.facts.push(fact);
        Ok(())
    }
}

/// The name in `all(a)`.
fn within_all(node: &Node) -> Option<&Node> {
    match &node.form {
        Form::Call(word, inner) if word == "all" && inner.len() == 1 => inner.first(),
        _ => None,
    }
}

/// The fact that a condition states, if it is one. Its names are yet to be resolved.
fn as_fact(node: &Node) -> Option<Call<'_>> {
    const MIRRORED: [(&str, &str); 5] =
        [("<", ">"), ("<=", ">="), ("==", "=="), (">=", "<="), (">", "<")];
    let is_compared = |side: &Node| matches!(&side.form, Form::Call(name, _) if ["frequency", "degree", "depth"].contains(&&**name));
    let (not, stated, comparison) = match &node.form {
        Form::Not(inner) => ("not ", &**inner, None),
        Form::Binary(operator, left, right) => {
            match MIRRORED.iter().find(|pair| pair.0 == *operator)? {
                (same, _) if is_compared(left) => ("", &**left, Some((*same, &**right))),
                (_, mirrored) if is_compared(right) => ("", &**right, Some((*mirrored, &**left))),
                _ => return None,
            }
        }
        _ => ("", node, None),
    };
    let Form::Call(word, arguments) = &stated.form else { return None };
    let name = facts::WORDS.iter().find(|known| known.0.strip_prefix(not) == Some(word))?.0;
    Some(Call {
        name,
        arguments,
        vars: Vec::new(),
        comparison,
        is_by_row: false,
        is_across: false,
        span: &node.span,
    })
}
