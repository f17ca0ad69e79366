//! Finds what kind of value each name is, from the rules that say so.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::numerals;
use super::resolver::Resolved;
use crate::spec::mistake::{Mistake, Span};
use crate::spec::model::Kind;
use crate::spec::pattern::{NUMERAL, Pattern, is_printable};
use crate::spec::syntax::{Declared, Form, Node, Statement, unescaped};

/// The functions that stand for a part of a grid.
const PARTS: [&str; 3] = ["border", "inner", "diagonal"];
const MAX_DECIMALS: i128 = 18;

/// The kinds of the names that are not integers.
pub fn declared<'a>(
    statements: &'a [Statement],
    names: &[Declared],
    patterns: &mut Vec<Pattern>,
) -> Resolved<HashMap<&'a str, Kind>> {
    let rules = statements
        .iter()
        .filter_map(|one| if let Statement::Rule(node) = one { Some(node) } else { None });
    let mut kinds: HashMap<&str, Kind> = HashMap::new();
    let mut decimals: BTreeMap<&str, (i128, Option<i128>, &Span)> = BTreeMap::new();
    let mut members = Vec::new();
    let mut word_of = |text: &str, span: &Span| {
        add_pattern(patterns, text, span).map(|pattern| Kind::Word { pattern })
    };
    for node in rules.clone().flat_map(Node::conjuncts) {
        match &node.form {
            Form::Matches(word, text) => {
                // A pattern decides the kind even where a rule on characters comes first.
                if let Some(name) =
                    word.name().filter(|name| !matches!(kinds.get(name), Some(Kind::Word { .. })))
                {
                    kinds.insert(name, word_of(text, &node.span)?);
                }
            }
            Form::Binary("in", value, set) => match (value.name(), set.name()) {
                (Some(name), Some(other)) => members.push((name, other)),
                (Some(name), None) => {
                    if let Some(kind) = kind_of_set(set)? {
                        kinds.entry(name).or_insert(kind);
                    }
                }
                _ => {}
            },
            _ => {
                if let Some((name, least, most)) = decimals_rule(node) {
                    let known = decimals.entry(name).or_insert((0, None, &node.span));
                    *known = (known.0.max(least), known.1.into_iter().chain(most).min(), known.2);
                }
            }
        }
    }
    for (name, (least, most, span)) in decimals {
        let scale = most.filter(|most| (least..=MAX_DECIMALS).contains(most)).ok_or_else(|| {
            Mistake::new(
                span,
                format!("a real number has from 0 to {MAX_DECIMALS} decimals"),
                format!("write decimals({name}) <= 6"),
            )
        })?;
        kinds.insert(name, Kind::Real { least: least as u32, scale: scale as u32 });
    }

    for name in numerals::names(statements) {
        if !kinds.contains_key(name) {
            kinds.insert(name, word_of(NUMERAL, &(0..0))?);
        }
    }
    // What is balanced holds round brackets, unless a rule says what it holds.
    for node in rules.clone().flat_map(Node::conjuncts) {
        if let Form::Call(word, arguments) = &node.form
            && let ("balanced", Some(name)) = (&**word, arguments[0].name())
            && !kinds.contains_key(name)
        {
            let kind = if names.iter().any(|one| one.name == name && one.dimensions > 0) {
                Kind::Char(b"()".into())
            } else {
                word_of("[()]+", &node.span)?
            };
            kinds.insert(name, kind);
        }
    }

    // A name with only conditional sets, or sets for parts of it, may hold any of their members.
    let mut partial: Vec<(&str, &Node)> = Vec::new();
    for rule in rules {
        rule.walk(&mut |node| {
            if let Form::Binary("in", value, set) = &node.form {
                let name = match &value.form {
                    Form::Call(part, arguments) if PARTS.contains(&part.as_str()) => {
                        arguments[0].name()
                    }
                    _ => value.name(),
                };
                partial.extend(
                    name.filter(|name| !kinds.contains_key(name)).map(|name| (name, &**set)),
                );
            }
        });
    }
    for (name, set) in partial {
        match (kinds.get_mut(name), kind_of_set(set)?) {
            (Some(Kind::Char(known)), Some(Kind::Char(more))) => {
                *known = sorted([&known[..], &more].concat())
            }
            (Some(Kind::Choice(known)), Some(Kind::Choice(more))) => {
                *known = sorted([&known[..], &more].concat())
            }
            (None, Some(kind)) => drop(kinds.insert(name, kind)),
            _ => {}
        }
    }
    for _ in 0..members.len() {
        for (name, other) in &members {
            if let Some(kind) = kinds.get(other).cloned() {
                kinds.entry(name).or_insert(kind);
            }
        }
    }
    Ok(kinds)
}

fn sorted<T: Ord>(items: Vec<T>) -> Vec<T> {
    BTreeSet::from_iter(items).into_iter().collect()
}

/// Returns its place among the `patterns`.
pub fn add_pattern(patterns: &mut Vec<Pattern>, text: &str, span: &Span) -> Resolved<usize> {
    let fix = "write one such as /[a-z]+/";
    let refuse = |why| Mistake::new(span, format!("this pattern cannot be used: {why}"), fix);
    patterns.push(Pattern::new(text).map_err(refuse)?);
    Ok(patterns.len() - 1)
}

fn kind_of_set(set: &Node) -> Resolved<Option<Kind>> {
    let Form::List(items) = &set.form else {
        return if let Form::Text(text) = &set.form {
            Ok(Some(Kind::Char(characters(text, &set.span)?)))
        } else {
            Ok(None)
        };
    };
    let mut words = Vec::new();
    for item in items {
        let Form::Text(text) = &item.form else { return Ok(None) };
        let word = unescaped(text);
        if word.is_empty() || word.trim() != word || !is_printable(&word) {
            return Err(Mistake::new(
                &item.span,
                "a word is printable ASCII, with no space at either end",
                "use `matches` for other text",
            ));
        }
        words.push(word);
    }
    Ok(Some(Kind::Choice(sorted(words))))
}

/// The bytes of a set such as "a-z_". A dash between two digits or two letters of one case is a range.
pub fn characters(text: &str, span: &Span) -> Resolved<Vec<u8>> {
    if text.is_empty() || !is_printable(text) {
        return Err(Mistake::new(
            span,
            "a set holds one or more printable ASCII characters",
            "write one such as \"a-z\" or \"#.\"",
        ));
    }
    if is_list(text) {
        let plain = text
            .replace(['[', ']', '{', '}', ',', ' ', '|', '\'', '"'], "")
            .replace("..", "-")
            .replace('~', "-");
        let escaped = String::from_iter(
            text.chars().flat_map(|c| "[{, |.~".contains(c).then_some('\\').into_iter().chain([c])),
        );
        return Err(Mistake::new(
            span,
            "a set holds every character between its quotes, and this looks like a list",
            format!("write \"{plain}\", or \"{escaped}\" if the input holds these marks too"),
        ));
    }
    let class =
        |byte: u8| [byte.is_ascii_digit(), byte.is_ascii_lowercase(), byte.is_ascii_uppercase()];
    let mut set = Vec::new();
    let mut rest = text.as_bytes();
    loop {
        rest = match *rest {
            [] => return Ok(sorted(set)),
            [first, b'-', last, ..]
                if (first.is_ascii_alphanumeric() && class(first) == class(last))
                    || (first <= b'!' && last == b'~') =>
            {
                if first > last {
                    return Err(Mistake::new(
                        span,
                        "this range runs backwards",
                        "write the lower end first, as in \"a-z\"",
                    ));
                }
                set.extend(first..=last);
                &rest[3..]
            }
            [b'\\', byte, ..] => {
                set.push(byte);
                &rest[2..]
            }
            [byte, ..] => {
                set.push(byte);
                &rest[1..]
            }
        };
    }
}

/// Whether a set is written as in "[a-z]", "0,1", "a-z, A-Z" or "a..z", whose marks are seldom meant.
fn is_list(text: &str) -> bool {
    let is_range = |item: &[u8]| matches!(item, [a, b'-', b] if a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric());
    let is_parted_by = |mark: &str, is_item: fn(&u8) -> bool| {
        let items = Vec::from_iter(text.split(mark).map(|item| {
            match item.trim_matches([' ', '\'', '"', '{', '}']) {
                "" => item.as_bytes(),
                bare => bare.as_bytes(),
            }
        }));
        items.len() > 1
            && items.iter().all(|item| is_range(item) || matches!(item, [one] if is_item(one)))
    };
    let inner =
        text.strip_prefix('[').and_then(|rest| rest.trim_end_matches(['+', '*']).strip_suffix(']'));
    !text.contains('\\')
        && (inner.is_some_and(|inner| inner.contains(|c| !"()[]{}<>".contains(c)))
            || [",", " "].iter().any(|mark| is_parted_by(mark, |_| true))
            || ["|", "..", "~"].iter().any(|mark| is_parted_by(mark, u8::is_ascii_alphanumeric)))
}

/// The name, and the least and the most decimals, that a rule such as `decimals(p) <= 6` gives.
pub fn decimals_rule(node: &Node) -> Option<(&str, i128, Option<i128>)> {
    let Form::Binary(operator, left, right) = &node.form else { return None };
    let (arguments, number, is_flipped) = match (&left.form, &right.form) {
        (Form::Call(name, arguments), Form::Number(number, 0)) if name == "decimals" => {
            (arguments, *number, false)
        }
        (Form::Number(number, 0), Form::Call(name, arguments)) if name == "decimals" => {
            (arguments, *number, true)
        }
        _ => return None,
    };
    let [argument] = &arguments[..] else { return None };
    let (least, most) = match (*operator, is_flipped) {
        ("==", _) => (number, Some(number)),
        ("<=", false) | (">=", true) => (0, Some(number)),
        ("<", false) | (">", true) => (0, Some(number - 1)),
        (">=", false) | ("<=", true) => (number, None),
        (">", false) | ("<", true) => (number + 1, None),
        _ => return None,
    };
    Some((argument.name()?, least, most))
}
