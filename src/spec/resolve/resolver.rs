//! The state of resolving a spec.

use std::collections::HashMap;

use crate::spec::mistake::{Mistake, Span};
use crate::spec::model::{Axis, AxisId, Expr, Kind, ROOT, Rule, Spec, Var, VarId};
use crate::spec::syntax::{Node, Statement};
use crate::text::words;

pub type Resolved<T> = Result<T, Mistake>;

const MAX_NAMES: usize = 300;

#[derive(Default)]
pub struct Resolver<'a> {
    pub spec: Spec,
    pub names: HashMap<String, VarId>,
    pub lets: HashMap<&'a str, &'a Node>,
    /// The conditions, such as being on a grid's border, that the current expression is under.
    pub guards: Vec<Expr>,
    /// The nodes resolved so far, and how deep the current one is. A `let` can multiply both.
    pub work: usize,
    pub depth: usize,
    /// The current comparison has a division that may drop a remainder.
    pub has_rounded: bool,
    /// Whether hidden values are part of this spec.
    pub has_hidden: bool,
    /// Inside `sofar`, the values that its rows are grouped by.
    pub so_far: Option<Vec<Expr>>,
    /// Each alternative line, by the literal that starts it.
    pub lines: Vec<(String, AxisId)>,
    /// The numbers that are held as words of digits.
    pub numerals: Vec<&'a str>,
}

impl<'a> Resolver<'a> {
    pub fn new(text: &str, statements: &'a [Statement], has_hidden: bool) -> Resolved<Self> {
        let mut lets = HashMap::new();
        for statement in statements {
            if let Statement::Let(name, span, value) = statement
                && lets.insert(name.as_str(), value).is_some()
            {
                return Err(Mistake::new(
                    span,
                    format!("`{name}` is introduced twice"),
                    "choose another name",
                ));
            }
        }
        let root = Axis {
            parent: ROOT,
            count: Expr::Const(1),
            is_branch: false,
            is_shared: false,
            span: 0..0,
        };
        let spec = Spec { text: text.to_owned(), axes: vec![root], ..Spec::default() };
        let numerals = super::numerals::names(statements);
        Ok(Self { spec, lets, has_hidden, numerals, ..Self::default() })
    }

    pub fn add_var(
        &mut self,
        name: String,
        span: &Span,
        axis: AxisId,
        dimensions: usize,
        kind: Kind,
    ) -> Resolved<VarId> {
        if self.spec.vars.len() >= MAX_NAMES {
            return Err(Mistake::new(
                span,
                format!("the spec has more than the limit of {MAX_NAMES} names"),
                "use an array",
            ));
        }
        self.spec.vars.push(Var { name, span: span.clone(), axis, dimensions, kind });
        Ok(self.spec.vars.len() - 1)
    }

    /// The variable that `node` names, which must be no other kind of expression.
    pub fn var(&self, node: &Node) -> Resolved<VarId> {
        let Some(name) = node.name() else {
            return Err(Mistake::new(
                &node.span,
                "expected the name of a value",
                "give a name from the layout here",
            ));
        };
        self.names.get(name).copied().ok_or_else(|| {
            let mut known: Vec<_> = self.names.keys().map(String::as_str).collect();
            known.sort_unstable();
            let stem = name.split('_').next().unwrap_or_default().trim_end_matches(['i', 'j']);
            let fix = match known.iter().find(|one| one.eq_ignore_ascii_case(name)) {
                Some(other) => format!("names are case-sensitive; write `{other}`"),
                None if known.contains(&stem) => {
                    format!("write `{stem}`; a rule on it holds for each of its values")
                }
                None if ["i", "j"].contains(&name) => {
                    "write index(a) for the position of each value, and sorted(a) or a[index(a) - 1] for its neighbour".to_owned()
                }
                None => format!(
                    "introduce it in a line of the layout, before any count that uses it{}",
                    words::suggestion(name, known)
                ),
            };
            Mistake::new(&node.span, format!("`{name}` is not a value of the input"), fix)
        })
    }

    pub fn add_rule(&mut self, mut holds: Expr, span: &Span, is_implied: bool) -> Resolved<()> {
        let axis = self.axis_of(&mut holds, span)?;
        self.spec.rules.push(Rule { holds, axis, span: span.clone(), is_implied });
        Ok(())
    }
}
