//! Parts what an input must meet from what is only planted in some: hidden values, and hinted conditions.

use super::resolver::Resolved;
use crate::spec::mistake::Mistake;
use crate::spec::syntax::{Form, Node, Statement, Syntax};

/// The statements without those, and if there are any, all the statements with each such hint as a rule.
pub fn split(syntax: &Syntax) -> Resolved<(Vec<Statement>, Option<Vec<Statement>>)> {
    let (hidden, shown): (Vec<_>, Vec<_>) =
        syntax.names().into_iter().partition(|one| one.is_hidden);
    let [mut hidden, shown] =
        [hidden, shown].map(|names| Vec::from_iter(names.iter().map(|one| one.name)));
    let lets = || {
        syntax.statements.iter().filter_map(|statement| match statement {
            Statement::Let(name, _, value) => Some((name.as_str(), value)),
            _ => None,
        })
    };
    while let Some((name, _)) =
        lets().find(|(name, value)| value.mentions(&hidden) && !hidden.contains(name))
    {
        hidden.push(name);
    }
    let (mut plain, mut planted, mut is_planted) = (Vec::new(), Vec::new(), !hidden.is_empty());
    for statement in &syntax.statements {
        match statement {
            Statement::Hint(node) if !node.conjuncts().into_iter().all(is_list) => {
                is_planted = true;
                planted.push(Statement::Rule(node.clone()));
                continue;
            }
            Statement::Rule(node) if node.mentions(&hidden) => {
                for part in node.conjuncts() {
                    let is_bound = matches!(part.form, Form::Binary("<" | "<=" | ">" | ">=", ..));
                    if !part.mentions(&hidden) {
                        plain.push(Statement::Rule(part.clone()));
                    } else if part.mentions(&shown) && !is_bound {
                        let fix = "put `hint` before it; if every input must be so, check that with a `validator`";
                        return Err(Mistake::new(
                            &part.span,
                            "no input can be held to a value that it does not show",
                            fix,
                        ));
                    }
                }
            }
            Statement::Hint(node) | Statement::Let(.., node) if node.mentions(&hidden) => {}
            _ => plain.push(statement.clone()),
        }
        planted.push(statement.clone());
    }
    Ok((plain, is_planted.then_some(planted)))
}

/// Whether a hint only lists values to be drawn often.
fn is_list(node: &Node) -> bool {
    matches!(&node.form, Form::Binary("in", name, _) if name.name().is_some())
}
