//! Reads subscripts as statements mean them: `a_i` and `a[i]` are each value of `a`, and `a_1` is its first.

use std::collections::HashMap;

use super::Parsed;
use crate::spec::mistake::Mistake;
use crate::spec::syntax::{Form, Node, Statement, Syntax};

/// Each name, with how many arrays and repeats hold it, and how many of those are its own.
type Depths = HashMap<String, (usize, usize)>;

pub fn rewrite(syntax: &mut Syntax) -> Parsed<()> {
    let mut depths: Depths =
        syntax.names().iter().map(|one| (one.name.into(), (one.depth, one.dimensions))).collect();
    for statement in &syntax.statements {
        if let Statement::Let(name, ..) = statement {
            depths.entry(name.clone()).or_default();
        }
    }
    for statement in &mut syntax.statements {
        if let Statement::Rule(node) | Statement::Hint(node) | Statement::Let(.., node) = statement
        {
            each_condition(node, &depths)?;
        }
    }
    Ok(())
}

/// The conditions that `and` joins may each have letters of their own, as in `1 <= a_i, b_j <= 9`.
fn each_condition(node: &mut Node, depths: &Depths) -> Parsed<()> {
    match node.form {
        Form::Binary("and", ..) => {
            node.parts_mut().into_iter().try_for_each(|part| each_condition(part, depths))
        }
        _ => strip(node, depths, &mut Vec::new()),
    }
}

/// `letters` are the longest subscripts so far. Others must be their start, or they would relate different rows.
fn strip(node: &mut Node, depths: &Depths, letters: &mut Vec<String>) -> Parsed<()> {
    let expand = |node: &mut Node| {
        if let Some(element) = node.name().and_then(|name| as_element(name, node, depths)) {
            node.form = element;
        }
    };
    expand(node);
    // A total of `g[i]` is that of each row.
    if let Form::Call(word, arguments) = &mut node.form
        && [
            "sum",
            "count",
            "min",
            "max",
            "distinct",
            "permutation",
            "sorted",
            "increasing",
            "decreasing",
        ]
        .contains(&&**word)
    {
        let first = &mut arguments[0];
        expand(first);
        if let Form::Element(grid, indices) = &first.form
            && let [index] = &indices[..]
            && index.name().is_some_and(|name| name.len() == 1 && !depths.contains_key(name))
            && grid.name().and_then(|name| depths.get(name)).is_some_and(|one| one.1 == 2)
        {
            first.form = Form::Call("row".into(), vec![(**grid).clone()]);
        }
    }
    let Form::Element(base, indices) = &node.form else {
        return node.parts_mut().into_iter().try_for_each(|part| strip(part, depths, letters));
    };
    let is_letter = |name: &&str| name.len() == 1 && !depths.contains_key(*name);
    let own: Option<Vec<_>> =
        indices.iter().map(|index| index.name().filter(is_letter).map(String::from)).collect();
    let depth = base.name().and_then(|name| depths.get(name)).map_or(0, |one| one.0);
    let Some(own) = own.filter(|own| own.len() <= depth) else {
        return node
            .parts_mut()
            .into_iter()
            .skip(1)
            .try_for_each(|part| strip(part, depths, letters));
    };
    let is_repeated = own.len() > 1 && own[0] == own[1];
    if is_repeated || own.iter().zip(&*letters).any(|(one, other)| one != other) {
        let fix = "a rule holds for each row by itself; write distinct(a), sorted(a), symmetric(g) or diagonal(g)";
        return Err(Mistake::new(&node.span, "this relates values in different places", fix));
    }
    if own.len() > letters.len() {
        *letters = own;
    }
    node.form = base.form.clone();
    Ok(())
}

/// `a_i` as `a[i]`, `g_ij` as `g[i][j]` and `a_1` as `a[1]`, unless that is a name itself.
fn as_element(name: &str, node: &Node, depths: &Depths) -> Option<Form> {
    let (stem, subscript) = name.rsplit_once('_').filter(|_| !depths.contains_key(name))?;
    let depth = depths.get(stem).filter(|one| one.0 > 0)?.0;
    let at = |form| Node { form, span: node.span.clone() };
    let indices = match subscript.parse() {
        Ok(number) => vec![Form::Number(number, 0)],
        Err(_) if depths.contains_key(subscript) => vec![Form::Name(subscript.into())],
        Err(_) => subscript.chars().map(|letter| Form::Name(letter.into())).collect(),
    };
    (1..=depth).contains(&indices.len()).then(|| {
        Form::Element(at(Form::Name(stem.into())).into(), indices.into_iter().map(at).collect())
    })
}
