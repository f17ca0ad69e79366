//! Parses a quoted word of the layout, which may have numbers in it, as `"{h:02}:{m:02}"` has.

use super::Parsed;
use crate::spec::mistake::{Mistake, Span};
use crate::spec::syntax::{Field, Part, unescaped};

pub fn field(text: &str, span: &Span) -> Parsed<Field> {
    let refuse = |flaw: &str, fix: &str| Err(Mistake::new(span, flaw, fix));
    let (mut parts, mut rest) = (Vec::new(), text);
    while let Some((before, name, format, after)) = next_number(rest) {
        let width = format.map_or(Some(0), |format| {
            format.strip_prefix('0')?.parse().ok().filter(|width| (1..=18).contains(width))
        });
        let Some(width) = width else {
            return refuse(
                "this is no width",
                "write {m:02} for two digits, or {m} for no leading zero",
            );
        };
        parts.extend((!before.is_empty()).then(|| Part::Text(unescaped(before))));
        parts.push(Part::Number(name.to_owned(), width));
        rest = after;
    }
    if parts.is_empty() {
        return Ok(Field::Literal(unescaped(text)));
    }
    parts.extend((!rest.is_empty()).then(|| Part::Text(unescaped(rest))));
    if !text.bytes().all(|byte| byte.is_ascii_graphic()) {
        return refuse(
            "a word with numbers in it is ASCII, with no space",
            "give each word its own quotes",
        );
    }
    let runs_on = |pair: &[Part<String>]| match pair {
        [Part::Number(_, 0), Part::Text(next)] => next.starts_with(|c: char| c.is_ascii_digit()),
        pair => matches!(pair, [Part::Number(_, 0), _]),
    };
    if parts.windows(2).any(runs_on) {
        return refuse(
            "nothing says where one of these numbers ends",
            "give it a width, as in {h:02}",
        );
    }
    Ok(Field::Token(parts, span.clone()))
}

/// The text before the first `{name:format}`, those two, and the text after it.
fn next_number(text: &str) -> Option<(&str, &str, Option<&str>, &str)> {
    text.match_indices('{').filter(|&(at, _)| !text[..at].ends_with('\\')).find_map(|(at, _)| {
        let (inner, after) = text[at + 1..].split_once('}')?;
        let (name, format) =
            inner.split_once(':').map_or((inner, None), |(name, format)| (name, Some(format)));
        let is_name = name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        is_name.then_some((&text[..at], name, format, after))
    })
}
