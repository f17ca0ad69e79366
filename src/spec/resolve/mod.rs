//! Gives a parsed spec its meaning: names, types, expressions, rules and facts.

mod calls;
mod expression;
mod layout;
mod numerals;
mod pairing;
mod planting;
mod resolver;
mod statements;
mod totals;
mod types;

use super::mistake::Mistake;
use super::model::Spec;
use super::syntax::{Statement, Syntax};
pub use expression::Typed;
pub use resolver::{Resolved, Resolver};
pub use statements::Call;

/// The spec that tells valid inputs and, if it has hidden values or a hinted condition, the one that plants those.
pub fn resolve(text: &str, syntax: &Syntax) -> Result<(Spec, Option<Spec>), Mistake> {
    let (plain, planted) = planting::split(syntax)?;
    let build = |statements: &[Statement], has_hidden| {
        let mut resolver = Resolver::new(text, statements, has_hidden)?;
        let kinds = types::declared(statements, &syntax.names(), &mut resolver.spec.patterns)?;
        resolver.layout(&syntax.layout, &kinds)?;
        resolver.statements(statements).map(|()| resolver.spec)
    };
    Ok((build(&plain, false)?, planted.map(|statements| build(&statements, true)).transpose()?))
}
