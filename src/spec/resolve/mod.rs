//! Gives a parsed spec its meaning: names, types, expressions, rules and facts.

mod calls;
mod expression;
mod layout;
mod resolver;
mod statements;
mod types;

use super::mistake::Mistake;
use super::model::Spec;
use super::syntax::Syntax;
pub use resolver::{Resolved, Resolver};
pub use statements::Call;

pub fn resolve(text: &str, syntax: &Syntax) -> Result<Spec, Mistake> {
    let mut resolver = Resolver::new(text, syntax)?;
    let kinds = types::declared(syntax, &mut resolver.spec.patterns)?;
    resolver.layout(&syntax.layout, &kinds)?;
    resolver.statements(&syntax.statements)?;
    Ok(resolver.spec)
}
