//! The state of resolving a spec, and which axis an expression belongs to.

use std::collections::HashMap;

use crate::spec::mistake::{Mistake, Span};
use crate::spec::model::{Axis, AxisId, Expr, Item, Kind, ROOT, Rule, Spec, Var, VarId};
use crate::spec::syntax::{Node, Statement};
use crate::text::words;

pub type Resolved<T> = Result<T, Mistake>;

const MAX_NAMES: usize = 300;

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
        Ok(Self {
            spec,
            names: HashMap::new(),
            lets,
            guards: Vec::new(),
            work: 0,
            depth: 0,
            has_rounded: false,
            has_hidden,
            so_far: None,
            lines: Vec::new(),
            numerals: super::numerals::names(statements),
        })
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

    /// The deepest axis that `expr` reads. Arrays of one length are paired element by element.
    pub fn axis_of(&mut self, expr: &mut Expr, span: &Span) -> Resolved<AxisId> {
        loop {
            let homes: Vec<_> =
                expr.all_references().into_iter().map(|one| self.spec.home(one)).collect();
            let deepest = homes
                .iter()
                .copied()
                .max_by_key(|&axis| self.spec.ancestors(axis).count())
                .unwrap_or(ROOT);
            match homes.into_iter().find(|&home| !self.spec.is_within(deepest, home)) {
                None => return Ok(deepest),
                Some(other) => {
                    let (kept, dropped) = self.pair(deepest, other, span)?;
                    rename(expr, kept, dropped);
                }
            }
        }
    }

    /// Joins the two sibling axes at which the paths to `one` and `other` part.
    fn pair(&mut self, one: AxisId, other: AxisId, span: &Span) -> Resolved<(AxisId, AxisId)> {
        let paths = [one, other].map(|axis| self.spec.path(ROOT, axis));
        let (&a, &b) =
            paths[0].iter().zip(&paths[1]).find(|(a, b)| a != b).expect("neither holds the other");
        let (kept, dropped) = (a.min(b), a.max(b));
        let spec = &mut self.spec;
        if spec.axes[kept].count != spec.axes[dropped].count || spec.axes[kept].is_branch {
            let spans =
                vec![span.clone(), spec.axes[kept].span.clone(), spec.axes[dropped].span.clone()];
            let fix = "give each a rule of its own, or use one element, a total, or `x in name`";
            return Err(Mistake::among(spans, "this mixes values that do not come in pairs", fix));
        }
        let swap = |axis: &mut AxisId| *axis = if *axis == dropped { kept } else { *axis };
        for var in &mut spec.vars {
            swap(&mut var.axis);
            if let Kind::Total { operand, over, .. } = &mut var.kind {
                swap(over);
                rename(operand, kept, dropped);
            } else if let Kind::SoFar { operand, keys, .. } = &mut var.kind {
                keys.iter_mut().chain([operand]).for_each(|part| rename(part, kept, dropped));
            }
        }
        for axis in &mut spec.axes {
            swap(&mut axis.parent);
            rename(&mut axis.count, kept, dropped);
            // A row that took its own element of an array now holds it.
            if let Expr::Element(var, at) = &axis.count
                && *at == [Expr::Position(kept)]
                && spec.vars[*var].axis == kept
            {
                axis.count = Expr::Var(*var);
            }
        }
        for rule in &mut spec.rules {
            swap(&mut rule.axis);
            rename(&mut rule.holds, kept, dropped);
        }
        for fact in &mut spec.facts {
            let source = fact.form.source.as_mut().map(|source| &mut source.1);
            source.into_iter().chain([&mut fact.axis, &mut fact.home]).for_each(swap);
            fact.form.given.iter_mut().for_each(|given| rename(given, kept, dropped));
        }
        self.guards.iter_mut().for_each(|guard| rename(guard, kept, dropped));
        rename_in_layout(&mut spec.layout, kept, dropped);
        spec.axes[kept].is_shared = true;
        // Nothing lies on it any more.
        spec.axes[dropped].count = Expr::Const(0);
        Ok((kept, dropped))
    }

    pub fn add_rule(&mut self, mut holds: Expr, span: &Span, is_implied: bool) -> Resolved<()> {
        let axis = self.axis_of(&mut holds, span)?;
        self.spec.rules.push(Rule { holds, axis, span: span.clone(), is_implied });
        Ok(())
    }
}

fn rename(expr: &mut Expr, kept: AxisId, dropped: AxisId) {
    use crate::spec::model::{Measure, Word};
    let in_word = |word: &mut Word| {
        if let Word::Var(_, indices) = word {
            indices.iter_mut().for_each(|index| rename(index, kept, dropped));
        }
    };
    match expr {
        Expr::Position(axis) | Expr::Column { axis, .. } if *axis == dropped => *axis = kept,
        Expr::Const(_) | Expr::Var(_) | Expr::Position(_) | Expr::Column { .. } => {}
        Expr::Element(_, parts) => parts.iter_mut().for_each(|part| rename(part, kept, dropped)),
        Expr::Binary(_, a, b) => [a, b].into_iter().for_each(|part| rename(part, kept, dropped)),
        Expr::If(parts) => parts.iter_mut().for_each(|part| rename(part, kept, dropped)),
        Expr::InSet(value, _) => rename(value, kept, dropped),
        Expr::OfWord(measure, word) => {
            in_word(word);
            match measure {
                Measure::CharAt(index) => rename(index, kept, dropped),
                Measure::Compare(other) => in_word(other),
                _ => {}
            }
        }
    }
}

fn rename_in_layout(items: &mut [Item], kept: AxisId, dropped: AxisId) {
    for item in items {
        if let Item::Repeat { axis, body, .. } = item {
            *axis = if *axis == dropped { kept } else { *axis };
            rename_in_layout(body, kept, dropped);
        }
    }
}
