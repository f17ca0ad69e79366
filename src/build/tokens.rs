//! Splits source text in any of the languages with C's comments and quotes.

const QUOTES: [&str; 4] = ["\"\"\"", "\"", "'", "`"];

/// Words, literals and punctuation, without comments. Each is a slice of `text`.
pub fn split(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let (length, is_token) = if text.starts_with("//") {
            (text.find('\n').unwrap_or(text.len()), false)
        } else if let Some(rest) = text.strip_prefix("/*") {
            (rest.find("*/").map_or(text.len(), |end| end + 4), false)
        } else if let Some(quote) = QUOTES.iter().find(|quote| text.starts_with(**quote)) {
            (literal_length(text.as_bytes(), quote.as_bytes()), true)
        } else {
            let word = text.find(|c| !is_word_character(c)).unwrap_or(text.len());
            (word.max(first.len_utf8()), !first.is_whitespace())
        };
        tokens.extend(is_token.then(|| &text[..length]));
        text = &text[length..];
    }
    tokens
}

/// `text` with `new` in place of the given tokens of it, which must be in order.
pub fn replace(text: &str, tokens: &[&str], new: &str) -> String {
    let mut replaced = text.to_owned();
    for token in tokens.iter().rev() {
        let start = token.as_ptr().addr() - text.as_ptr().addr();
        replaced.replace_range(start..start + token.len(), new);
    }
    replaced
}

/// The rest of a first line that starts with `#!`.
pub fn shebang(text: &str) -> Option<&str> {
    text.lines().next()?.strip_prefix("#!")
}

/// The file that a line of C includes, and whether it is in quotes.
pub fn included(line: &str) -> Option<(&str, bool)> {
    let rest =
        line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?.trim_start();
    let name = rest.strip_prefix(['"', '<'])?.split(['"', '>']).next()?;
    Some((name, rest.starts_with('"')))
}

pub fn is_word(token: &str) -> bool {
    token.starts_with(is_word_character)
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$' | '\u{300}'..='\u{36f}')
}

/// A quote that is never closed, as in `1'000` or a regular expression, spoils only its line.
fn literal_length(text: &[u8], quote: &[u8]) -> usize {
    let is_one_line = matches!(quote, b"\"" | b"'");
    let mut at = quote.len();
    while at < text.len() && !text[at..].starts_with(quote) {
        if is_one_line && text[at] == b'\n' {
            return at;
        }
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    text.len().min(at + quote.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_vanish_and_literals_stay_whole() {
        let text = "a/*b*/\"c // \\\" d\"// e\n1'0;\n답`\n`\"\\칠";
        let tokens = split(text);
        assert_eq!(tokens, ["a", "\"c // \\\" d\"", "1", "'0;", "답", "`\n`", "\"\\칠"]);
        assert_eq!(replace(text, &[tokens[0], tokens[4]], "xy"), text.replace(['a', '답'], "xy"));
    }
}
