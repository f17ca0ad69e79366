//! Numbers past 36 digits, which are held as words and compared as numbers.

use super::expression::Typed;
use super::resolver::{Resolved, Resolver};
use crate::spec::mistake::{Mistake, Span};
use crate::spec::model::{Expr, Measure, Op, Word};
use crate::spec::syntax::{Form, Node, Statement};

/// The names that `digits` measures, and those with no upper bound but 10^36 or more, or another such name.
pub fn names(statements: &[Statement]) -> Vec<&str> {
    let (mut names, mut bounds) = (Vec::new(), Vec::new());
    for statement in statements {
        let Statement::Rule(rule) = statement else { continue };
        rule.walk(&mut |node| match &node.form {
            Form::Call(word, arguments) if word == "digits" => names.extend(arguments[0].name()),
            Form::Binary("<" | "<=", low, high) | Form::Binary(">" | ">=", high, low) => {
                bounds.extend(low.name().map(|name| (name, &**high)))
            }
            _ => {}
        });
    }
    loop {
        let is_long = |bound: &Node| {
            zeros(bound).is_some() || bound.name().is_some_and(|name| names.contains(&name))
        };
        let is_new = |name: &&str| {
            !names.contains(name)
                && bounds.iter().all(|(other, bound)| other != name || is_long(bound))
        };
        let Some(name) = bounds.iter().map(|bound| bound.0).find(is_new) else { return names };
        names.push(name);
    }
}

/// The exponent of a power of ten that is too great for a number.
fn zeros(node: &Node) -> Option<usize> {
    let Form::Binary("^", base, power) = &node.form else { return None };
    let (Form::Number(10, 0), Form::Number(power @ 36..=10_000_000, 0)) = (&base.form, &power.form)
    else {
        return None;
    };
    Some(*power as usize)
}

/// The sign of the difference of two, given with their lengths. Those of one length compare as words.
pub fn order((a, a_length): (Word, Expr), (b, b_length): (Word, Expr)) -> Expr {
    let is_tie = a_length.clone().with(Op::Equal, b_length.clone());
    is_tie.choose(
        Expr::OfWord(Measure::Compare(b.into()), a.into()),
        a_length.with(Op::Sub, b_length),
    )
}

impl Resolver<'_> {
    pub(super) fn is_numeral(&self, node: &Node) -> bool {
        node.name().is_some_and(|name| self.numerals.contains(&name))
    }

    pub(super) fn compare_numerals(
        &mut self,
        operator: &str,
        sides: [&Node; 2],
        span: &Span,
    ) -> Resolved<Expr> {
        let (a, b) = (self.numeral(sides[0])?, self.numeral(sides[1])?);
        // The numbers below a power of ten are those that are shorter.
        let order = if zeros(sides[1]).is_some() && operator == "<" {
            a.1.with(Op::Sub, b.1)
        } else {
            order(a, b)
        };
        self.compare(operator, Typed::Number(order, 0), Typed::Number(Expr::Const(0), 0), span)
    }

    /// Its digits, and how many they are.
    fn numeral(&mut self, node: &Node) -> Resolved<(Word, Expr)> {
        let digits = match zeros(node) {
            Some(zeros) => format!("1{}", "0".repeat(zeros)),
            None => match self.typed(node)? {
                Typed::Number(Expr::Const(value @ 0..), 0) => value.to_string(),
                Typed::Word(word @ Word::Var(var, _))
                    if self.is_numeral(node) && self.spec.is_word(var) =>
                {
                    return Ok((word, Expr::Var(self.spec.length_of(var))));
                }
                _ => {
                    let flaw = "a number past 36 digits is compared only with its like, or with a constant from 0";
                    let fix = "for a sign, write x matches /0|-?[1-9][0-9]*/; len(x) <= 100";
                    return Err(Mistake::new(&node.span, flaw, fix));
                }
            },
        };
        let length = Expr::Const(digits.len() as i128);
        Ok((Word::Literal(digits), length))
    }
}
