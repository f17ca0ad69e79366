//! How a spec writes the values and the terms of a model.

use itertools::Itertools;

use super::formula::Term;
use super::model::{Id, Model, Value};
use super::regex;

/// The words of the spec language, which a value cannot be called.
const RESERVED: &str = "if in or and not let then else hint repeat matches min max sum len abs gcd row line count index \
    tree depth degree prime digits column hidden promise";

/// How a rule's text holds a value.
pub fn slot(id: Id) -> String {
    format!("‹{id}›")
}

impl Model {
    /// A name for each value: the statement's own, with a number where it uses one twice.
    pub fn names(&self) -> Vec<String> {
        let own = |value: &Value| value.stem.clone() + value.tag.as_deref().unwrap_or_default();
        let (mut names, wanted) =
            (vec![String::new(); self.values.len()], self.values.iter().map(own).collect_vec());
        for id in self.ids() {
            let unnamed = if self.values[id].is_text() {
                "stuvw"
            } else if self.depth(id) > 0 {
                "abcdefg"
            } else {
                "nmkxyz"
            };
            let stem = if wanted[id].is_empty() { "x" } else { &wanted[id] };
            let letters = unnamed.chars().map(String::from).filter(|_| wanted[id].is_empty());
            let numbered = (2..).map(|number| {
                format!("{stem}{}{number}", if stem.ends_with(char::is_numeric) { "_" } else { "" })
            });
            let others = letters.chain(numbered).filter(|name| !wanted.contains(name));
            let is_free = |name: &String| {
                !name.is_empty()
                    && !names.contains(name)
                    && !RESERVED.split_whitespace().contains(&&**name)
            };
            names[id] =
                [wanted[id].clone()].into_iter().chain(others).find(is_free).unwrap_or_default();
        }
        names
    }

    /// With each value's name in its place.
    pub fn with_names(&self, text: &str) -> String {
        let names = self.names();
        let name = |found: &regex_lite::Captures| {
            found[1].parse().ok().and_then(|id: Id| names.get(id)).cloned().unwrap_or_default()
        };
        regex!(r"‹(\d+)›").replace_all(text, name).into_owned()
    }
}

/// A term whose names are all values, as a spec writes it.
pub fn spelled(term: &Term) -> Option<String> {
    spelled_within(term, 0)
}

/// In brackets if it binds less tightly than `least`.
fn spelled_within(term: &Term, least: u8) -> Option<String> {
    let all = |terms: &[Term], least| {
        terms.iter().map(|term| spelled_within(term, least)).collect::<Option<Vec<_>>>()
    };
    let (text, strength) = match term {
        Term::Number(digits) => (digits.clone(), 5),
        Term::Text(text) => (quoted(text), 5),
        Term::Value(id) => (slot(*id), 5),
        Term::Negated(inner) => (format!("-{}", spelled_within(inner, 2)?), 1),
        Term::Row(parts) if parts.windows(2).all(|pair| !pair[1].is_constant()) => {
            (all(parts, 3)?.join(" * "), 2)
        }
        Term::Binary('⌈', top, bottom) => {
            return spelled_within(
                &top.clone().with('+', bottom.clone().plus(-1)).with('/', *bottom.clone()),
                least,
            );
        }
        Term::Binary('^', base, exponent) => {
            (format!("{}^{}", spelled_within(base, 5)?, spelled_within(exponent, 5)?), 4)
        }
        Term::Binary(sign @ ('+' | '-'), left, right)
            if matches!(&**left, Term::Binary('+' | '-', _, inner) if inner.constant().is_some())
                && right.constant().is_some() =>
        {
            let offset = right.constant()?;
            return spelled_within(
                &left.clone().plus(if *sign == '+' { offset } else { -offset }),
                least,
            );
        }
        Term::Binary(sign, left, right) => {
            let strength = if "+-".contains(*sign) { 1 } else { 2 };
            let sign = if *sign == '⌊' { '/' } else { *sign };
            (
                format!(
                    "{} {sign} {}",
                    spelled_within(left, strength)?,
                    spelled_within(right, strength + 1)?
                ),
                strength,
            )
        }
        Term::Call(name, parts) if name == "[" => {
            (format!("{}[{}]", spelled(&parts[0])?, all(&parts[1..], 0)?.join("][")), 5)
        }
        Term::Call(name, parts) => {
            (format!("{}({})", if name == "|" { "abs" } else { name }, spelled_list(parts)?), 5)
        }
        Term::List('⟨', parts) => (format!("[{}]", spelled_list(parts)?), 5),
        _ => return None,
    };
    Some(if strength < least { format!("({text})") } else { text })
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Terms with commas between them.
pub fn spelled_list(terms: &[Term]) -> Option<String> {
    Some(terms.iter().map(spelled).collect::<Option<Vec<_>>>()?.join(", "))
}
