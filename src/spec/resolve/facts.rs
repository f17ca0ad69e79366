//! Resolves the statements: rules, hints, and facts with the bounds that they imply.

use super::calls::{FACTS, line_of};
use super::expression::Typed;
use super::resolver::{Resolved, Resolver};
use super::types;
use crate::spec::mistake::{Mistake, Span};
use crate::spec::model::{
    AxisId, Claim, Expr, Fact, Graph, Kind, Op, ROOT, Reference, VarId, Vertices,
};
use crate::spec::syntax::{Form, Node, Statement, unescaped};

impl Resolver<'_> {
    pub fn statements(&mut self, statements: &[Statement]) -> Resolved<()> {
        let mut facts = Vec::new();
        for statement in statements {
            match statement {
                Statement::Rule(rule) => {
                    for node in rule.conjuncts() {
                        match &node.form {
                            Form::Call(name, arguments) if FACTS.contains(&name.as_str()) => {
                                facts.push((name, arguments, &node.span))
                            }
                            _ => self.rule(node, &rule.span)?,
                        }
                    }
                }
                Statement::Hint(hint) => {
                    hint.conjuncts().into_iter().try_for_each(|node| self.hint(node))?
                }
                // A list or a text has a meaning only where it is used.
                Statement::Let(.., Node { form: Form::List(_), .. }) => {}
                Statement::Let(.., value) => self.typed(value).map(|_| self.guards.clear())?,
            }
        }
        // A permutation gives bounds, which a graph's vertices may need.
        facts.sort_by_key(|(name, ..)| *name != "permutation");
        facts
            .into_iter()
            .try_for_each(|(name, arguments, span)| self.fact(name, arguments, span))?;
        self.add_implied_rules()
    }

    fn rule(&mut self, node: &Node, span: &Span) -> Resolved<()> {
        if let Some((name, ..)) = types::decimals_rule(node) {
            return self
                .var(&Node { form: Form::Name(name.to_owned()), span: node.span.clone() })
                .map(drop);
        }
        match &node.form {
            Form::Binary("in", value, set)
                if set.name().is_some_and(|name| !self.lets.contains_key(name)) =>
            {
                return self.member(value, set, span);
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
    fn home_of(&self, var: VarId, span: &Span) -> Resolved<AxisId> {
        let own = &self.spec.vars[var];
        self.spec.outside(own.axis, own.dimensions.max(1)).ok_or_else(|| {
            let fix = "this is about the values of an array or a repeat; for a string's letters, lay it out as s[n]";
            Mistake::new(span, format!("`{}` has only one value", own.name), fix)
        })
    }

    fn member(&mut self, value: &Node, set: &Node, span: &Span) -> Resolved<()> {
        let (var, of) = (self.var(value)?, self.var(set)?);
        let (axis, home) = (self.spec.vars[var].axis, self.home_of(of, &set.span)?);
        let is_apart = !self.spec.is_within(axis, self.spec.path(home, self.spec.vars[of].axis)[0]);
        if of >= var || !self.spec.is_within(axis, home) || !is_apart {
            return Err(Mistake::new(
                &set.span,
                "these values are not all read before the one that is drawn from them",
                "name an earlier array or repeat",
            ));
        }
        self.compare("==", self.value(var, Vec::new()), self.value(of, Vec::new()), span)?;
        let is_number = |var: VarId| {
            matches!(self.spec.vars[var].kind, Kind::Integer | Kind::Real { .. } | Kind::Choice(_))
        };
        if (is_number(var) || is_number(of)) && self.spec.vars[var].kind != self.spec.vars[of].kind
        {
            return Err(Mistake::new(
                span,
                "these are values of different kinds",
                "leave the kind of the first to this rule",
            ));
        }
        self.spec.facts.push(Fact {
            claim: Claim::Member(of),
            vars: vec![var],
            axis,
            home,
            span: span.clone(),
        });
        Ok(())
    }

    fn fact(&mut self, name: &str, arguments: &[Node], span: &Span) -> Resolved<()> {
        let line = arguments.first().and_then(line_of).filter(|_| arguments.len() == 1);
        if line.is_some_and(|(kind, _)| kind == "column") {
            return Err(Mistake::new(
                span,
                format!("`{name}` is not supported on columns"),
                "check it with a `validator`",
            ));
        }
        let arguments = line.map_or(arguments, |(_, grid)| std::slice::from_ref(grid));
        let vars: Vec<_> = arguments.iter().map(|node| self.var(node)).collect::<Resolved<_>>()?;
        let is_graph = ["tree", "simple", "connected", "acyclic"].contains(&name);
        if (is_graph && (vars.len() != 2 || vars[0] == vars[1]))
            || (["permutation", "symmetric"].contains(&name) && vars.len() != 1)
        {
            let example = if is_graph {
                "(u, v), with the two ends of each edge"
            } else {
                "(a), with one name"
            };
            return Err(Mistake::new(
                span,
                format!("`{name}` is not used like this"),
                format!("write {name}{example}"),
            ));
        }
        if name == "distinct"
            && vars.len() > 1
            && vars.iter().all(|&var| self.spec.vars[var].axis == ROOT)
        {
            for (at, &one) in vars.iter().enumerate() {
                for &other in &vars[..at] {
                    let differ = self.compare(
                        "!=",
                        self.value(one, Vec::new()),
                        self.value(other, Vec::new()),
                        span,
                    )?;
                    self.add_rule(differ, span, false)?;
                }
            }
            return Ok(());
        }
        let mut all = vars
            .iter()
            .map(|&var| Expr::Var(var))
            .reduce(Expr::and)
            .expect("a call has an argument");
        let axis = self.axis_of(&mut all, span)?;
        if vars.iter().any(|&var| self.spec.vars[var].axis != axis) {
            return Err(Mistake::new(
                span,
                "these values do not come in rows together",
                "name values of one repeat, or arrays of one length",
            ));
        }
        let mut home = match line {
            Some((_, grid)) => self.axes_round(grid, 2)?[1],
            None => self.home_of(vars[0], span)?,
        };
        let claim = match name {
            "distinct" => Claim::Distinct,
            "sorted" | "increasing" | "decreasing" => {
                Claim::Ordered { is_strict: name != "sorted", is_descending: name == "decreasing" }
            }
            "permutation" => {
                self.bound_permutation(&arguments[0], home, span)?;
                Claim::Distinct
            }
            "symmetric" => {
                let axes = self.axes_round(&arguments[0], 2)?;
                home = self.spec.axes[axes[1]].parent;
                let [columns, rows] = [0, 1].map(|at| self.spec.axes[axes[at]].count.clone());
                if columns != rows {
                    self.add_rule(columns.with(Op::Equal, rows), span, false)?;
                }
                Claim::Symmetric
            }
            _ => return self.graph(name, vars, (axis, home), span),
        };
        self.spec.facts.push(Fact { claim, vars, axis, home, span: span.clone() });
        Ok(())
    }

    /// The tightest bound on one side of `var` that is fixed throughout a row of `home`.
    fn bound(&self, var: VarId, home: AxisId, is_upper: bool) -> Option<Expr> {
        let is_fixed = |expr: &Expr| {
            expr.all_references()
                .into_iter()
                .all(|one| self.spec.is_within(home, self.spec.home(one)))
        };
        let bounds = self.spec.rules.iter().filter(|rule| !rule.is_implied).filter_map(|rule| {
            let (low, high, gap) = rule.holds.as_order()?;
            let (own, other, op) =
                if is_upper { (low, high, Op::Sub) } else { (high, low, Op::Add) };
            (*own == Expr::Var(var) && is_fixed(other))
                .then(|| other.clone().with(op, Expr::Const(gap)))
        });
        bounds.reduce(|all, one| all.with(if is_upper { Op::Min } else { Op::Max }, one))
    }

    /// The number of rows of `axis` in one row of `home`, or the most that there can be.
    fn rows(&self, home: AxisId, axis: AxisId) -> Option<Expr> {
        let is_fixed = |expr: &Expr| {
            expr.all_references()
                .into_iter()
                .all(|one| self.spec.is_within(home, self.spec.home(one)))
        };
        let counts = self
            .spec
            .path(home, axis)
            .into_iter()
            .map(|axis| Some(self.spec.axes[axis].count.clone()).filter(is_fixed));
        counts.reduce(|all, one| Some(all?.with(Op::Mul, one?)))?
    }

    /// A permutation is of 1 to n, or starts at the lower bound that its values are given.
    fn bound_permutation(&mut self, node: &Node, home: AxisId, span: &Span) -> Resolved<()> {
        let (var, value) = (self.var(node)?, self.integer(node)?);
        let first = self.bound(var, home, false).unwrap_or(Expr::Const(1));
        let count = self.rows(home, self.spec.vars[var].axis).ok_or_else(|| {
            Mistake::new(span, "a permutation needs a known length", "lay it out as p[n]")
        })?;
        self.add_rule(first.clone().at_most(value.clone()), span, false)?;
        self.add_rule(
            value.at_most(count.with(Op::Add, first.with(Op::Sub, Expr::Const(1)))),
            span,
            false,
        )
    }

    fn graph(
        &mut self,
        name: &str,
        vars: Vec<VarId>,
        (axis, home): (AxisId, AxisId),
        span: &Span,
    ) -> Resolved<()> {
        let is_same = |fact: &Fact| {
            matches!(fact.claim, Claim::Graph(_)) && vars.iter().all(|var| fact.vars.contains(var))
        };
        let at = match self.spec.facts.iter().position(is_same) {
            Some(at) => at,
            None => {
                let vertices = self.vertices(&vars, home, span)?;
                let graph = Graph {
                    vertices,
                    is_tree: false,
                    is_simple: false,
                    is_connected: false,
                    is_acyclic: false,
                };
                self.spec.facts.push(Fact {
                    claim: Claim::Graph(graph),
                    vars,
                    axis,
                    home,
                    span: span.clone(),
                });
                self.spec.facts.len() - 1
            }
        };
        if let Claim::Graph(graph) = &mut self.spec.facts[at].claim {
            graph.is_tree |= name == "tree";
            graph.is_simple |= name == "simple";
            graph.is_connected |= name == "connected";
            graph.is_acyclic |= name == "acyclic";
        }
        Ok(())
    }

    fn vertices(&mut self, ends: &[VarId], home: AxisId, span: &Span) -> Resolved<Vertices> {
        let source = |var: &VarId| {
            self.spec.facts.iter().find_map(|fact| match fact.claim {
                Claim::Member(of) if fact.vars == [*var] => Some((of, fact.home)),
                _ => None,
            })
        };
        if let (Some((names, within)), Some(other)) = (source(&ends[0]), source(&ends[1]))
            && other.0 == names
        {
            return Ok(Vertices::Names(names, within));
        }
        let widest = |is_upper| {
            let bounds = ends.iter().filter_map(|&var| self.bound(var, home, is_upper));
            bounds.reduce(|all, one| {
                if all == one {
                    all
                } else {
                    all.with(if is_upper { Op::Max } else { Op::Min }, one)
                }
            })
        };
        match widest(false)
            .zip(widest(true))
            .filter(|_| ends.iter().all(|&var| self.spec.vars[var].kind == Kind::Integer))
        {
            Some((first, last)) => Ok(Vertices::Range(first, last)),
            None => Err(Mistake::new(
                span,
                "nothing says what the vertices are",
                "bound both ends, as in 1 <= u, v <= n, or write u, v in name",
            )),
        }
    }

    /// Adds the bounds on counts that users leave out, such as m <= n(n-1)/2 for a simple graph.
    fn add_implied_rules(&mut self) -> Resolved<()> {
        let mut implied = Vec::new();
        for fact in &self.spec.facts {
            let Claim::Graph(graph) = &fact.claim else { continue };
            let one = || Expr::Const(1);
            let vertices = match &graph.vertices {
                Vertices::Range(first, last) => {
                    Some(last.clone().with(Op::Sub, first.clone().with(Op::Sub, one())))
                }
                Vertices::Names(names, within) => self.rows(*within, self.spec.vars[*names].axis),
            };
            if !self.spec.is_word(fact.vars[0])
                && (graph.is_tree || graph.is_simple || graph.is_acyclic)
            {
                implied.push((
                    Expr::Var(fact.vars[0]).with(Op::Equal, Expr::Var(fact.vars[1])).negated(),
                    fact.span.clone(),
                ));
            }
            let Some((vertices, edges)) = vertices.zip(self.rows(fact.home, fact.axis)) else {
                continue;
            };
            let spanning = vertices.clone().with(Op::Sub, one()).with(Op::Max, Expr::Const(0));
            let pairs = vertices.with(Op::Mul, spanning.clone()).with(Op::Div, Expr::Const(2));
            let rules = [
                (graph.is_tree, edges.clone().with(Op::Equal, spanning.clone())),
                (graph.is_connected, spanning.at_most(edges.clone())),
                (graph.is_simple, edges.at_most(pairs)),
            ];
            implied.extend(
                rules
                    .into_iter()
                    .filter(|(applies, _)| *applies)
                    .map(|(_, rule)| (rule, fact.span.clone())),
            );
        }
        implied.into_iter().try_for_each(|(rule, span)| self.add_rule(rule, &span, true))
    }
}
