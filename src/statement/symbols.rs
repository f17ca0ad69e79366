//! Splits a formula into its symbols, whether it is written in LaTeX, in Unicode or in ASCII.

use regex_lite::Captures;

use super::regex;

#[derive(Clone, Debug, PartialEq)]
pub enum Symbol {
    Number(String),
    Name(String),
    Text(String),
    /// As a spec writes it.
    Relation(&'static str),
    /// Anything else. ⟨ ⟩ are a set's braces, ÷ starts a fraction, and ? is what is not known.
    Sign(char),
}

const RELATIONS: [(&str, &str); 7] = [
    ("<=", "<= =< ≤ ≦ ⩽ \\le \\leq \\leqq \\leqslant"),
    (">=", ">= ≥ ≧ ⩾ \\ge \\geq \\geqq \\geqslant"),
    ("!=", "!= ≠ \\ne \\neq"),
    ("==", "== ="),
    ("<", "< ＜ \\lt"),
    (">", "> \\gt"),
    ("in", "∈ \\in"),
];
const SIGNS: [(char, &str); 16] = [
    ('⇒', "⇒ ⟹ \\Rightarrow \\implies \\Longrightarrow"),
    ('…', "... .. … ⋯ ⋮ ︙ ： : \\dots \\ldots \\cdots \\vdots \\dotsc \\dotsb \\ddots"),
    ('*', "× * · ⋅ ∗ ∙ \\times \\cdot \\ast"),
    ('-', "- − – －"),
    (',', ", ，"),
    ('|', "| ∣ \\lvert \\rvert \\vert \\mid"),
    ('⟨', "\\{ \\lbrace"),
    ('⟩', "\\} \\rbrace"),
    ('⌊', "⌊ \\lfloor"),
    ('⌋', "⌋ \\rfloor"),
    ('⌈', "⌈ \\lceil"),
    ('⌉', "⌉ \\rceil"),
    ('÷', "\\frac \\dfrac \\tfrac \\cfrac"),
    ('Σ', "∑ Σ \\sum"),
    ('%', "% \\% \\bmod \\mod"),
    ('_', "_ \\_"),
];
/// These only set space, size or type.
const SILENT: &str = "~ \u{1} \u{200b} \\, \\; \\: \\! \\ \\\\ \\quad \\qquad \\thinspace \\enspace \\space \\left \\right \\big \\Big \\bigl \\bigr \
    \\displaystyle \\limits \\rm \\bf \\it \\tt \\mathrm \\mathit \\mathbf \\mathsf \\text \\textrm \\textit \\textbf \\operatorname \\boldsymbol \\bm";
const NAMED: &str = "\\min \\max \\gcd \\ell \\alpha \\beta \\gamma \\delta \\theta \\lambda \\mu \\pi \\sigma \\phi \\omega";
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

fn is_among(list: &str, spelling: &str) -> bool {
    list.split(' ').any(|one| one == spelling)
}

/// The character that a LaTeX command stands for, if it is one of a formula's.
pub fn character(command: &str) -> Option<&'static str> {
    let mut lists = RELATIONS.iter().map(|one| one.1).chain(SIGNS.iter().map(|one| one.1));
    lists.find(|list| is_among(list, command))?.split(' ').find(|one| one.chars().count() == 1)
}

pub fn symbols(formula: &str) -> Vec<Symbol> {
    let is_set = formula.contains("\\{") || formula.contains("brace");
    let ungrouped = |found: &Captures| match is_set && found[2].starts_with(',')
        || found[1].ends_with(['_', '^'])
        || found[1].ends_with("_{")
    {
        true => found[0].to_owned(),
        false => found[1].to_owned() + &found[2].replace(|c: char| !c.is_ascii_digit(), ""),
    };
    let grouped = regex!(
        "(^|_\\{|[^\\d.])([1-9]\\d{0,2}(?:(?:,|\\{,\\}|[ \u{a0}\u{2009}\u{202f}']| ?(?:\\\\[,;: ]|~|,\\\\!) ?)\\d{3})+)\\b"
    );
    let formula =
        regex!("\\b(?:\u{1} ?\u{1}|,[ \u{2009}]+)(0\\d\\d)\\b").replace_all(formula, "$1");
    let formula = grouped.replace_all(&formula, ungrouped);
    let respellings = [
        (regex!(r"\(\s*=[^()]*\)|\\[hv]space\{[^}]*\}|\\color\{\w*\}"), " "),
        (regex!(r"\\not\s*=|≠="), "≠"),
        (regex!(r"_\\(?:text|math)\w*\{(\w+)\}"), "_{$1}"),
        (regex!(r"\\(?:text|math|operator)\w*\{ *(min|max|gcd) *\}"), " $1"),
        (regex!(r"\{([^{}]*)\\over\b([^{}]*)\}"), r"\frac{$1}{$2}"),
        (regex!(r"\{\\rm *(min|max|gcd) *\}"), " $1"),
        (regex!(r"(min|max)\{((?:\\left)?\(.*\))\}"), "$1$2"),
        (regex!(r"\b\\,(000)\b"), "$1"),
        (regex!(r",\s*(≤|\\le)"), " $1"),
        // `x1_i`, `x_{1_i}` and `x1` have a number in their names.
        (regex!(r"\b([A-Za-z])(\d)_\{?([ij])\b\}?"), "${1}_{$2,$3}"),
        (regex!(r"_\{(\d)_\{?([ij])\}+"), "_{$1,$2}"),
        (regex!(r"(^|[^\w\\^])([A-Za-z])(\d)\b"), "$1${2}_$3"),
    ];
    let formula = respellings.into_iter().fold(formula.into_owned(), |formula, (wrong, right)| {
        wrong.replace_all(&formula, right).into_owned()
    });
    let pieces = regex!(
        r#"\\(?:texttt|mathtt)\{([^}]*)\}|‹([^›]*)›|\\[A-Za-z]+|\\.?|[⁰¹²³⁴⁵⁶⁷⁸⁹]+|\d+(?:\.\d+)?(?:e\d+)?|[A-Za-z]+'?|[<>!=]=|=<|\.{2,}|\S"#
    );
    let mut all = Vec::new();
    for found in pieces.captures_iter(&formula) {
        let piece = if found[0].starts_with("..") { "…" } else { found[0].trim_end_matches(' ') };
        let relation =
            RELATIONS.iter().find(|one| is_among(one.1, piece)).map(|one| Symbol::Relation(one.0));
        let sign = SIGNS.iter().find(|one| is_among(one.1, piece)).map(|one| Symbol::Sign(one.0));
        let first = piece.chars().next().unwrap_or(' ');
        let symbol = match found.get(1).or(found.get(2)) {
            Some(text) => Symbol::Text(text.as_str().replace('\\', "")),
            None if is_among(SILENT, piece) || first.is_whitespace() => continue,
            None if SUPERSCRIPTS.contains(first) => {
                all.push(Symbol::Sign('^'));
                let digits =
                    piece.chars().filter_map(|c| SUPERSCRIPTS.chars().position(|one| one == c));
                Symbol::Number(digits.map(|digit| digit.to_string()).collect())
            }
            None if first.is_ascii_digit() => Symbol::Number(piece.into()),
            None if first.is_ascii_alphabetic() || is_among(NAMED, piece) => {
                Symbol::Name(piece.replace("\\ell", "l").replace('\\', "").replace('\'', "p"))
            }
            None => relation.or(sign).unwrap_or(Symbol::Sign(if "+/^()[]{};.".contains(first) {
                first
            } else {
                '?'
            })),
        };
        // A subscript with no braces is one letter, unless it is all indices.
        match symbol {
            Symbol::Name(name)
                if matches!(all.last(), Some(Symbol::Sign('_' | '^')))
                    && name.len() > 1
                    && name != "ij"
                    && name != "th" =>
            {
                all.extend([&name[..1], &name[1..]].map(|part| Symbol::Name(part.into())));
            }
            symbol => all.push(symbol),
        }
    }
    all
}
