//! A spec as it is written, before its names have a meaning.

use super::mistake::Span;

#[derive(Default)]
pub struct Syntax {
    pub layout: Vec<Layout>,
    pub statements: Vec<Statement>,
}

pub enum Layout {
    /// One line of the input, or one of several.
    Lines(Vec<(Vec<Field>, Span)>),
    Repeat {
        count: Option<Node>,
        body: Vec<Layout>,
        span: Span,
    },
}

pub enum Field {
    Literal(String),
    Name { name: String, dimensions: Vec<Node>, span: Span },
}

pub enum Statement {
    Rule(Node),
    Let(String, Span, Node),
    Hint(Node),
}

#[derive(Clone, Debug)]
pub struct Node {
    pub form: Form,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Form {
    /// Its digits, and how many of them follow the point.
    Number(i128, u32),
    /// With its backslashes still in it.
    Text(String),
    Name(String),
    List(Vec<Node>),
    Element(Box<Node>, Vec<Node>),
    Call(String, Vec<Node>),
    Not(Box<Node>),
    /// An operator of arithmetic, a comparison, `and`, `or` or `in`.
    Binary(&'static str, Box<Node>, Box<Node>),
    Matches(Box<Node>, String),
    If(Box<Node>, Box<Node>, Option<Box<Node>>),
}

impl Node {
    pub fn binary(operator: &'static str, left: Self, right: Self) -> Self {
        let span = left.span.start.min(right.span.start)..left.span.end.max(right.span.end);
        Self { form: Form::Binary(operator, left.into(), right.into()), span }
    }

    pub fn name(&self) -> Option<&str> {
        match &self.form {
            Form::Name(name) => Some(name),
            _ => None,
        }
    }

    /// The conditions that `and` joins at its top.
    pub fn conjuncts(&self) -> Vec<&Self> {
        match &self.form {
            Form::Binary("and", left, right) => [left.conjuncts(), right.conjuncts()].concat(),
            _ => vec![self],
        }
    }

    /// Itself and everything inside it.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Self)) {
        visit(self);
        let inner: Vec<&Self> = match &self.form {
            Form::Number(..) | Form::Text(_) | Form::Name(_) => Vec::new(),
            Form::List(items) | Form::Call(_, items) => items.iter().collect(),
            Form::Element(base, indices) => [&**base].into_iter().chain(indices).collect(),
            Form::Not(one) | Form::Matches(one, _) => vec![one],
            Form::Binary(_, left, right) => vec![left, right],
            Form::If(condition, then, other) => {
                [&**condition, then].into_iter().chain(other.as_deref()).collect()
            }
        };
        inner.into_iter().for_each(|node| node.walk(visit));
    }
}

/// A quoted text without its backslashes.
pub fn unescaped(text: &str) -> String {
    let mut characters = text.chars();
    std::iter::from_fn(|| {
        characters.next().and_then(|c| if c == '\\' { characters.next() } else { Some(c) })
    })
    .collect()
}
