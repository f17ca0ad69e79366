//! Splits a spec into tokens.

use super::mistake::{Mistake, Span};
use super::scanner::MAX_DIGITS;

const MAX_TOKENS: usize = 20_000;
const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// Each spelling and what it stands for, longest first.
#[rustfmt::skip]
const SYMBOLS: &[(&str, &str)] = &[
    ("<=", "<="), (">=", ">="), ("==", "=="), ("!=", "!="), ("**", "^"), ("≤", "<="), ("≦", "<="),
    ("⩽", "<="), ("≥", ">="), ("≧", ">="), ("⩾", ">="), ("≠", "!="), ("×", "*"), ("·", "*"), ("⋅", "*"),
    ("−", "-"), ("–", "-"), ("=", "=="), ("<", "<"), (">", ">"), ("+", "+"), ("-", "-"), ("*", "*"),
    ("/", "/"), ("%", "%"), ("^", "^"), ("(", "("), (")", ")"), ("[", "["), ("]", "]"), ("{", "{"),
    ("}", "}"), (",", ","), ("|", "|"),
];

/// LaTeX's commands, and what each stands for. Most that only set space or size stand for nothing.
#[rustfmt::skip]
const COMMANDS: &[(&str, &str)] = &[
    ("le", "<="), ("leq", "<="), ("leqq", "<="), ("leqslant", "<="), ("lt", "<"), ("ge", ">="), ("geq", ">="),
    ("geqq", ">="), ("geqslant", ">="), ("gt", ">"), ("ne", "!="), ("neq", "!="), ("times", "*"), ("cdot", "*"),
    ("bmod", "%"), ("lvert", "|"), ("rvert", "|"), ("vert", "|"), ("{", "["), ("}", "]"), ("lbrace", "["),
    ("rbrace", "]"), ("in", "in"), ("left", ""), ("right", ""), (",", ""), (";", ""), ("!", ""), (" ", ""),
];
/// What may part the digits of a number into threes: anywhere, outside brackets, and in a bound.
const GROUPINGS: [&[&str]; 3] = [&["\\,", "{,}"], &[","], &[" ", "\u{a0}", "\u{2009}", "\u{202f}"]];

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Name(String),
    /// Its digits, and how many of them follow the point.
    Number(i128, u32),
    Text(String),
    Pattern(String),
    Symbol(&'static str),
    /// A line break or a semicolon.
    LineEnd,
    End,
}

pub fn tokens(text: &str) -> Result<Vec<(Token, Span)>, Mistake> {
    let mut tokens: Vec<(Token, Span)> = Vec::new();
    // What closes each bracket that is open.
    let (mut at, mut open) = (0, Vec::<&str>::new());
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let here = at..at + first.len_utf8();
        let run = |is_part: fn(char) -> bool| rest.find(|c| !is_part(c)).unwrap_or(rest.len());
        let wants_pattern =
            matches!(tokens.last(), Some((Token::Name(name), _)) if name == "matches");
        let (token, length) = match first {
            '\n' | ';' => (Some(Token::LineEnd), 1),
            '#' => (None, run(|c| c != '\n')),
            _ if first.is_whitespace()
                || matches!(first, '$' | '\u{200b}' | '\u{feff}' | '\u{1a}') =>
            {
                (None, first.len_utf8())
            }
            '/' if wants_pattern => {
                let (body, length) = quoted(rest, '/', &here)?;
                (Some(Token::Pattern(body.replace("\\/", "/"))), length)
            }
            '"' | '\'' | '“' | '‘' => {
                let close = match first {
                    '“' => '”',
                    '‘' => '’',
                    same => same,
                };
                let (body, length) = quoted(rest, close, &here)?;
                (Some(Token::Text(body.to_owned())), length)
            }
            '0'..='9' => {
                // In a list or a call a comma parts two numbers, and in a line of the input a space does.
                let is_bound = is_compared(&tokens, rest);
                let allowed = GROUPINGS.into_iter().zip([true, open.is_empty(), is_bound]);
                let marks =
                    Vec::from_iter(allowed.filter(|one| one.1).flat_map(|one| one.0).copied());
                let (token, length) = number(rest, at, &marks)?;
                (Some(token), length)
            }
            '\\' => command(rest, &here)?,
            // A subscript, as in a_{i,j}, is read as a[i][j], and an exponent as if in parentheses.
            '{' if text[..at].ends_with(['_', '^']) => {
                let is_subscript = text[..at].ends_with('_');
                if let Some((Token::Name(name), _)) = tokens.last_mut().filter(|_| is_subscript) {
                    name.pop();
                }
                open.push(if is_subscript { "_}" } else { "^}" });
                tokens.push((Token::Symbol(if is_subscript { "[" } else { "(" }), here));
                (None, 1)
            }
            ',' if open.last() == Some(&"_}") => {
                tokens.extend(["]", "["].map(|symbol| (Token::Symbol(symbol), here.clone())));
                (None, 1)
            }
            '}' if matches!(open.last(), Some(&("_}" | "^}"))) => {
                tokens
                    .push((Token::Symbol(if open.pop() == Some("_}") { "]" } else { ")" }), here));
                (None, 1)
            }
            '⁻' => {
                tokens.push((Token::Symbol("^"), here));
                (Some(Token::Symbol("-")), first.len_utf8())
            }
            _ if SUPERSCRIPTS.contains(&first) => {
                let length = run(|c| SUPERSCRIPTS.contains(&c));
                let digits = rest[..length]
                    .chars()
                    .filter_map(|c| SUPERSCRIPTS.iter().position(|&one| one == c));
                tokens.extend((!text[..at].ends_with('⁻')).then_some((Token::Symbol("^"), here)));
                (
                    Some(Token::Number(
                        digits.take(9).fold(0, |all, digit| all * 10 + digit as i128),
                        0,
                    )),
                    length,
                )
            }
            _ if first.is_alphabetic() || first == '_' => {
                let length = run(|c| c.is_alphabetic() || c.is_ascii_digit() || c == '_');
                (Some(Token::Name(rest[..length].to_owned())), length)
            }
            _ => match SYMBOLS.iter().find(|(spelling, _)| rest.starts_with(spelling)) {
                Some((spelling, symbol)) => (Some(Token::Symbol(symbol)), spelling.len()),
                None => {
                    return Err(Mistake::new(
                        &here,
                        "this character has no meaning here",
                        fix_for(first, &rest[first.len_utf8()..]),
                    ));
                }
            },
        };
        match token {
            Some(Token::Symbol("(" | "[")) => open.push(")"),
            Some(Token::Symbol(")" | "]")) => drop(open.pop()),
            _ => {}
        }
        tokens.extend(token.map(|token| (token, at..at + length)));
        at += length;
        if tokens.len() > MAX_TOKENS {
            let message = format!("the spec is longer than the limit of {MAX_TOKENS} tokens");
            return Err(Mistake::new(&(at..at), message, "describe the input, not its values"));
        }
    }
    let end = text.trim_end().len();
    tokens.push((Token::End, end..end));
    Ok(tokens)
}

const FOR_DOTS: &str =
    "write an array as a[n], a range as 1 <= x <= 9, and an order as increasing(a)";

/// The token of a LaTeX command, if it has one, and its length.
fn command(rest: &str, here: &Span) -> Result<(Option<Token>, usize), Mistake> {
    let letters = rest[1..].find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len() - 1);
    let name = rest.get(1..=letters.max(1)).unwrap_or_default();
    let token = match COMMANDS.iter().find(|command| command.0 == name).map(|command| command.1) {
        Some("") => None,
        Some("in") => Some(Token::Name("in".into())),
        Some(symbol) => Some(Token::Symbol(symbol)),
        None => {
            let fix = match name {
                "sum" => "write sum(x)",
                _ if name.ends_with("dots") => FOR_DOTS,
                _ => "write it in plain text, as in n / 2 or min(n, m)",
            };
            return Err(Mistake::new(
                &(here.start..here.end + name.len()),
                "this command of LaTeX is not read",
                fix,
            ));
        }
    };
    Ok((token, 1 + name.len()))
}

fn fix_for(character: char, after: &str) -> &'static str {
    match character {
        '&' if after.starts_with('&') => "write `and`",
        '&' => "write bitand(a, b); `and` joins conditions",
        '⊕' => "write xor(a, b)",
        '.' if after.starts_with(|c: char| c.is_ascii_digit()) => {
            "write a number as 0.5 or 1000000, with a point only before its decimals"
        }
        '÷' => "write /",
        '∈' => "write `in`, as in x in [1, 2]",
        '!' => "write `not`, or `!=`",
        '.' | '…' => FOR_DOTS,
        '∑' | 'Σ' => "write sum(x)",
        _ => "remove it, or put it in quotes if the input holds it",
    }
}

/// The text between the opening mark and `close`, with its escapes kept, and the whole length.
fn quoted<'a>(rest: &'a str, close: char, open: &Span) -> Result<(&'a str, usize), Mistake> {
    let mut characters = rest.char_indices().skip(1).take_while(|(_, c)| *c != '\n');
    while let Some((at, character)) = characters.next() {
        if character == close {
            return Ok((&rest[open.len()..at], at + close.len_utf8()));
        }
        if character == '\\' {
            characters.next();
        }
    }
    Err(Mistake::new(
        open,
        "this is never closed",
        format!("end it with {close} on the same line; a backslash is written \\\\"),
    ))
}

/// Whether a comparison comes just before the number that `rest` starts with, or just after it.
fn is_compared(before: &[(Token, Span)], rest: &str) -> bool {
    let compares = |symbol: &str| symbol.starts_with(['<', '>', '=', '!']);
    let last = before.iter().rev().take(2).find(|token| token.0 != Token::Symbol("-"));
    let next =
        rest.trim_start_matches(|c: char| c.is_ascii_digit() || c.is_whitespace() && c != '\n');
    let (spellings, next) =
        next.strip_prefix('\\').map_or((SYMBOLS, next), |name| (COMMANDS, name));
    matches!(last, Some((Token::Symbol(symbol), _)) if compares(symbol))
        || spellings.iter().any(|(spelling, symbol)| next.starts_with(spelling) && compares(symbol))
}

fn number(rest: &str, at: usize, marks: &[&str]) -> Result<(Token, usize), Mistake> {
    let digits_from = |start: usize| {
        start
            + rest[start..]
                .find(|c: char| !c.is_ascii_digit() && c != '_')
                .unwrap_or(rest.len() - start)
    };
    let is_digit_at = |at: usize| rest.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let mut whole_end = digits_from(0);
    let is_group = |end: usize, mark: &str| {
        rest[end..].starts_with(mark) && digits_from(end + mark.len()) == end + mark.len() + 3
    };
    let may_go_on = whole_end <= 3 && !rest.starts_with('0');
    while let Some(mark) = marks.iter().find(|mark| may_go_on && is_group(whole_end, mark)) {
        whole_end += mark.len() + 3;
    }
    let has_point = rest[whole_end..].starts_with('.') && is_digit_at(whole_end + 1);
    let digits_end = if has_point { digits_from(whole_end + 1) } else { whole_end };
    let sign =
        usize::from(rest.as_bytes().get(digits_end + 1).is_some_and(|byte| b"+-".contains(byte)));
    let has_exponent =
        rest[digits_end..].starts_with(['e', 'E']) && is_digit_at(digits_end + 1 + sign);
    let end = if has_exponent { digits_from(digits_end + 1 + sign) } else { digits_end };

    let span = at..at + end;
    if rest[end..].starts_with(char::is_alphabetic) {
        return Err(Mistake::new(
            &span,
            "a name cannot follow a number directly",
            "write a product with *, as in 2*n",
        ));
    }
    let decimals = rest[whole_end..digits_end].bytes().filter(u8::is_ascii_digit).count() as i64;
    let exponent =
        if has_exponent { rest[digits_end + 1..end].parse::<i16>().ok() } else { Some(0) };
    let digits: String = rest[..digits_end].chars().filter(char::is_ascii_digit).collect();
    let shift = exponent.map(|exponent| i64::from(exponent) - decimals);
    let zeros = shift.unwrap_or(0).max(0) as usize;
    match shift.filter(|shift| *shift >= -18 && digits.len() + zeros <= MAX_DIGITS) {
        Some(shift) => {
            let value = (digits + &"0".repeat(zeros)).parse().expect("36 digits fit");
            Ok((Token::Number(value, (-shift).max(0) as u32), end))
        }
        None => Err(Mistake::new(
            &span,
            format!("a number has at most {MAX_DIGITS} digits, and 18 after the point"),
            "bound a longer number as in 0 <= x <= 10^100, or digits(x) <= 100",
        )),
    }
}
