//! A spec as it is written, before its names have a meaning.

use super::mistake::Span;

/// The name of the function that `|x|` calls.
pub const BARS: &str = "|";

#[derive(Default)]
pub struct Syntax {
    pub layout: Vec<Layout>,
    pub statements: Vec<Statement>,
}

pub enum Layout {
    /// One line of the input, or one of several.
    Lines(Vec<(Vec<Field>, Span)>),
    /// Values that are drawn and not printed.
    Hidden(Vec<Field>, Span),
    Repeat {
        count: Option<Node>,
        body: Vec<Layout>,
        span: Span,
    },
}

pub enum Field {
    Literal(String),
    Name {
        name: String,
        dimensions: Vec<Node>,
        span: Span,
    },
    /// As in `a[]`, which has as many values as its line or its word does.
    Open(String, Span),
    /// As in `(x y)[n]`.
    Tuple {
        names: Vec<(String, Span)>,
        count: Node,
    },
    /// As in `"{h:02}:{m:02}"`.
    Token(Vec<Part<String>>, Span),
}

/// A piece of a word that holds several numbers.
#[derive(Clone)]
pub enum Part<Name> {
    Text(String),
    /// With the width that zeros fill it to, or 0.
    Number(Name, usize),
}

#[derive(Clone)]
pub enum Statement {
    Rule(Node),
    Let(String, Span, Node),
    Hint(Node),
    Promise(String),
}

/// A name of the layout.
pub struct Declared<'a> {
    pub name: &'a str,
    pub dimensions: usize,
    /// How many arrays and repeats hold it, with its own dimensions.
    pub depth: usize,
    pub is_hidden: bool,
}

impl Syntax {
    pub fn names(&self) -> Vec<Declared<'_>> {
        names_in(&self.layout, 0)
    }
}

fn names_in(layout: &[Layout], outer: usize) -> Vec<Declared<'_>> {
    let mut all = Vec::new();
    for part in layout {
        let (fields, is_hidden): (Vec<_>, _) = match part {
            Layout::Lines(lines) => (lines.iter().flat_map(|line| &line.0).collect(), false),
            Layout::Hidden(fields, _) => (fields.iter().collect(), true),
            Layout::Repeat { body, .. } => {
                all.extend(names_in(body, outer + 1));
                continue;
            }
        };
        let declared = |name, dimensions, depth| Declared {
            name,
            dimensions,
            depth: outer + depth,
            is_hidden,
        };
        for field in fields {
            match field {
                Field::Literal(_) => {}
                Field::Open(name, _) => all.push(declared(name, 1, 1)),
                Field::Token(parts, _) => all.extend(parts.iter().filter_map(|part| match part {
                    Part::Number(name, _) => Some(declared(name, 0, 0)),
                    Part::Text(_) => None,
                })),
                Field::Name { name, dimensions, .. } => {
                    all.push(declared(name, dimensions.len(), dimensions.len()))
                }
                Field::Tuple { names, .. } => {
                    all.extend(names.iter().map(|one| declared(&one.0, 0, 1)))
                }
            }
        }
    }
    all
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

    /// Whether it uses any of `names`.
    pub fn mentions(&self, names: &[&str]) -> bool {
        self.any(|node| node.name().is_some_and(|name| names.contains(&name)))
    }

    /// Whether it or anything inside it `is_wanted`.
    pub fn any(&self, is_wanted: impl Fn(&Self) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |node| found |= is_wanted(node));
        found
    }

    /// The nodes just inside it.
    pub fn parts_mut(&mut self) -> Vec<&mut Self> {
        match &mut self.form {
            Form::Number(..) | Form::Text(_) | Form::Name(_) => Vec::new(),
            Form::List(items) | Form::Call(_, items) => items.iter_mut().collect(),
            Form::Element(base, indices) => [&mut **base].into_iter().chain(indices).collect(),
            Form::Not(one) | Form::Matches(one, _) => vec![one],
            Form::Binary(_, left, right) => vec![left, right],
            Form::If(condition, then, other) => {
                [&mut **condition, then].into_iter().chain(other.as_deref_mut()).collect()
            }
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
