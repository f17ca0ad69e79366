//! Text that was copied from a browser. Formulas come out of it broken over lines, doubled or flat.

use regex_lite::Captures;
use unicode_normalization::UnicodeNormalization;

use super::{Block, Kind};
use crate::statement::regex;

pub fn blocks(text: &str) -> Vec<Block> {
    // KaTeX puts a subscript or an exponent on a line of its own.
    let text = regex!(" ?\n(.{1,12})\n\u{200b}\n ").replace_all(text, "_{$1}");
    let text = regex!(r"(\S) \n(\S{1,8})\n ").replace_all(&text, "$1^{$2}");
    let text = regex!(r"per test(\d)").replace_all(&text, "per test $1");
    let is_styled = |c: char| ('\u{1d400}'..='\u{1d7ff}').contains(&c) || c == 'ℎ';
    let plain = |c: char| if is_styled(c) { c.nfkc().next().unwrap_or(c) } else { c };
    let text = String::from_iter(text.chars().map(plain));
    text.lines().map(|line| Block::new(Kind::Line, line)).collect()
}

/// How the formulas of a copied statement were damaged.
#[derive(Clone, Copy, Default)]
pub struct Damage {
    /// Each stands twice in a row.
    is_doubled: bool,
    /// Subscripts and exponents stand on the line.
    is_flat: bool,
}

/// What is left of a word that is one text twice, without the brackets and marks round it.
fn halved(word: &str) -> Option<String> {
    let starts = [0, usize::from(word.starts_with('('))];
    let ends = word.char_indices().map(|(at, c)| at + c.len_utf8()).rev();
    let is_tail = |end: &usize| regex!(r"^(-?th)?[),.;:—]*$").is_match(&word[*end..]);
    ends.filter(is_tail).flat_map(|end| starts.map(|start| (start, end))).find_map(
        |(start, end)| {
            let core = word.get(start..end).filter(|core| !core.is_empty())?;
            let (first, second) = core.split_at_checked(core.len() / 2)?;
            (first == second).then(|| format!("{}{first}{}", &word[..start], &word[end..]))
        },
    )
}

impl Damage {
    pub fn of(text: &str) -> Self {
        let is_doubled =
            text.split_whitespace().any(|word| word.contains('≤') && halved(word).is_some());
        Self { is_doubled, is_flat: !regex!(r"[\^⁴⁵⁶⁷⁸⁹$]|\w_[\w{]").is_match(text) }
    }

    /// Mends prose or a format, and adds each reading that is in doubt.
    pub fn mend(self, text: &str, doubts: &mut Vec<String>) -> String {
        let mut text = text.to_owned();
        if self.is_doubled {
            let once = |word: &Captures| halved(&word[0]).unwrap_or_else(|| word[0].into());
            text = regex!(r"\S+").replace_all(&text, once).into_owned();
        }
        if !self.is_flat {
            return text;
        }
        let power = |found: &Captures| {
            let (base, exponent) = found[2].split_at(if found[2].starts_with('1') { 2 } else { 1 });
            doubts.push(format!("{} is read as {base}^{exponent}", &found[2]));
            format!("{}{base}^{{{exponent}}}{}", &found[1], &found[3])
        };
        let powers = regex!(
            r"([^\d,.]|, )(10[3-9]|101[0-8]|10[-−]\d+|23[012]|26[0-4])($|[^\d,.]|[,.]\D|[,.]$)"
        );
        let text = powers.replace_all(&text, power);
        let text = regex!(r"((?:…|\.\.\.|⋯)[ ,<≤+]*[A-Za-z])([A-Za-z](?:[-−+]\d)?|\d[A-Za-z])\b")
            .replace_all(&text, "${1}_{$2}");
        regex!(r"\b([A-Za-z])(\d{1,2}|i,?j|[ij](?:[-−+]1)?)\b")
            .replace_all(&text, "${1}_{$2}")
            .into_owned()
    }
}
