//! Splits prose into sentences, and those into words, formulas and literal text.

use itertools::Itertools;

use super::formula::{Formula, Term};
use super::regex;
use super::symbols::{Symbol, character, symbols};

/// After these, "a" is a name and not the article.
const NOT_AFTER_ARTICLE: [&str; 12] =
    ["and", "or", "is", "to", "with", "has", "are", "of", "in", "whose", "denotes", "lines"];

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// In lower case. A mark of punctuation is one too.
    Word(String),
    Math(Formula),
    /// A formula that could not be parsed, and whether it relates anything.
    Obscure(bool),
    Quoted(String),
    /// It has been understood.
    Used,
}

#[derive(Clone, Default)]
pub struct Sentence {
    /// As a person would read it.
    pub text: String,
    pub tokens: Vec<Token>,
    /// It starts an item of a list.
    pub is_item: bool,
}

impl Token {
    pub fn word(&self) -> Option<&str> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }

    pub fn is(&self, word: &str) -> bool {
        self.word() == Some(word)
    }

    pub fn formula(&self) -> Option<&Formula> {
        if let Self::Math(formula) = self { Some(formula) } else { None }
    }

    pub fn term(&self) -> Option<&Term> {
        self.formula()?.term()
    }

    pub fn is_relation(&self) -> bool {
        *self == Self::Obscure(true)
            || self.formula().is_some_and(|formula| !formula.relations.is_empty())
    }

    /// The terms of a formula that relates nothing, with rows and tuples taken apart.
    pub fn listed(&self) -> Vec<&Term> {
        let list = self.formula().filter(|formula| formula.relations.is_empty());
        list.into_iter().flat_map(Formula::terms).flat_map(Term::flat).collect()
    }

    pub fn is_names(&self) -> bool {
        let listed = self.listed();
        !listed.is_empty() && listed.iter().all(|term| matches!(term, Term::Name(..) | Term::Dots))
    }

    /// The test that a phrase writes in angle brackets.
    pub fn class(name: &str) -> fn(&Self) -> bool {
        match name {
            "<any>" => |_| true,
            "<word>" => {
                |token| token.word().is_some_and(|word| word.starts_with(char::is_alphabetic))
            }
            "<names>" => Self::is_names,
            "<term>" => |token| token.term().is_some(),
            "<terms>" => |token| !token.listed().is_empty(),
            "<number>" => |token| token.term().is_some_and(Term::is_constant),
            "<dots>" => |token| token.term() == Some(&Term::Dots),
            "<relation>" => Self::is_relation,
            "<quoted>" => |token| matches!(token, Self::Quoted(_)),
            "<used>" => |token| *token == Self::Used,
            _ => panic!("there is no class {name}"),
        }
    }
}

/// A part of prose, before neighbouring parts of a formula are joined.
#[derive(PartialEq)]
enum Piece<'a> {
    Word(String),
    Math(&'a str),
    /// A bracket, a comma or the like, which may or may not belong to a formula.
    Joint(&'a str),
    Quoted(String),
    /// The end of a sentence.
    Stop,
}

/// The pieces of `text`, each with the place at which it starts.
fn pieces(text: &str) -> Vec<(Piece<'_>, usize)> {
    let pattern = regex!(
        r#"["“”«](?<long>.[^"“”»]{0,90})["“”»]|['‘]?‹(?<code>.[^›]*)›(?:['’](?:s\b)?)?|\B['‘](?<short>.[^'’]{0,20})['’]\B|(?<math>\$[^$]*\$|\([a-z] ?\+ ?1\)|[ijkn\d])(?<th>[-'’:]?th|-?st|-?nd|-?rd)\b|\$(?<inner>[^$]*)\$(?:-?s\b|(?<suffix>-[a-z]{3,}))?|(?<word>(?:Mrs?|Ms|Dr|Prof|St)\.|[Ii]\.(?:e\.?|[ \xA0]e\.)|e\.(?:g\.?|[ \xA0]g\.)|\d+-[a-z]{3,}|[A-Za-z]*(?:[À-ÖØ-öø-ɏЀ-ӿ][A-Za-z]*)+|[A-Za-z]{2,}(?:['’-][A-Za-z]+)*\b|[A-Za-z]-[a-z]{3,})|['’]s\b|-{2,}|\.{2,}|\d+(?:\.\d+)?(?:e\d+)?|[_^]\{[^}]*\}|\\?[A-Za-z]+|\S"#
    );
    let mut all = Vec::new();
    for found in pattern.captures_iter(text) {
        let (whole, group) =
            (found.get(0).expect("it matched"), |name| found.name(name).map(|one| one.as_str()));
        let (piece, after) = (whole.as_str(), &text[whole.end()..]);
        let next_word =
            after.trim_start().split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        let follows_sign = matches!(all.last(), Some((Piece::Math(sign), _)) if !sign.ends_with(char::is_alphanumeric));
        let is_article = piece.eq_ignore_ascii_case("a")
            && after.starts_with([' ', '\n', '\u{a0}'])
            && !follows_sign
            && (next_word.len() > 1 && !NOT_AFTER_ARTICLE.contains(&next_word)
                || after.trim_start().starts_with(['$', '‹', '"', '\''])
                || after.trim_start().starts_with(char::is_numeric));
        let read = if let Some(quoted) = group("code").or(group("long")).or(group("short")) {
            let bare = regex!(r#"^['"](.+)['"]$"#).replace(quoted, "$1").replace(['‹', '›'], "");
            let is_compared = matches!(all.last(), Some((Piece::Math(before), _)) if regex!(r"(=|≠|\\neq?)\s*$").is_match(before));
            if is_compared && piece.starts_with('‹') {
                Piece::Math(piece)
            } else {
                Piece::Quoted(if bare.len() > 1 { bare.replace('$', "") } else { bare })
            }
        } else if group("th").is_some()
            || group("inner").is_some_and(|inner| regex!(r"\^.*\bth\}*$").is_match(inner))
        {
            let ordinal = ["first", "second", "third", "fourth"]
                .into_iter()
                .zip(["1", "2", "3", "4"])
                .find(|one| group("math").map(|math| math.trim_matches('$')) == Some(one.1));
            Piece::Word(ordinal.map_or("ith", |one| one.0).into())
        } else if let Some(word) = group("suffix")
            .or(group("word"))
            .filter(|word| !["min", "max", "gcd"].contains(word) || !after.starts_with('('))
        {
            let word = word.to_lowercase().replace('’', "'").replace([' ', '\u{a0}'], "");
            let owner = word.strip_suffix("'s").filter(|owner| *owner != "it");
            Piece::Word(owner.unwrap_or(&word).trim_matches(['-', '.']).into())
        } else if let Some(inner) = group("inner") {
            match regex!(r"^\\(?:texttt|mathtt)\{([^}]*)\}$").captures(inner.trim()) {
                Some(literal) => Piece::Quoted(literal[1].replace('\\', "")),
                None if regex!(r"^\s*[-+?!*#](~|\\[ ,;])+[a-z]").is_match(inner) => {
                    Piece::Quoted(inner.into())
                }
                None => Piece::Math(inner),
            }
        } else {
            match piece {
                _ if is_article => Piece::Word("a".into()),
                "'s" | "’s" => continue,
                "." | "．" | "?" | "!" if !after.starts_with('=') => Piece::Stop,
                "(" | ")" | "," | ";" | "-" | "–" | "−" => Piece::Joint(piece),
                _ if piece.starts_with("--") || piece == "—" => Piece::Word("—".into()),
                ":" | "/" | "%" | "\"" | "'" | "&"
                    if piece != "/" || !next_word.is_empty() && next_word.len() > 1 =>
                {
                    Piece::Word(piece.into())
                }
                _ if piece.trim().is_empty() || piece == "\u{200b}" => continue,
                _ => Piece::Math(piece),
            }
        };
        all.push((read, whole.start()));
    }
    all
}

/// The tokens of a run of symbols, in which brackets round a relation are punctuation.
fn split_run(run: &[Symbol], tokens: &mut Vec<Token>) {
    // Braces round a whole relation only set its type.
    let has_relation = |part: &[Symbol]| part.iter().any(|one| matches!(one, Symbol::Relation(_)));
    let opening = (0..run.len())
        .find(|&at| run[at] == Symbol::Sign('{') && (at == 0 || run[at - 1] == Symbol::Sign('(')));
    let closing = run.iter().rposition(|one| *one == Symbol::Sign('}'));
    if let Some((start, end)) = opening.zip(closing)
        && start < end
        && has_relation(&run[start..end])
        && !run[start + 1..end].contains(&Symbol::Sign('{'))
    {
        return split_run(&[&run[..start], &run[start + 1..end], &run[end + 1..]].concat(), tokens);
    }
    let (mut is_mark, mut open) = (vec![false; run.len()], Vec::new());
    for (at, symbol) in run.iter().enumerate() {
        match symbol {
            Symbol::Sign('(') => open.push(at),
            Symbol::Sign(')') => match open.pop() {
                Some(start) if has_relation(&run[start..at]) => {
                    (is_mark[start], is_mark[at]) = (true, true)
                }
                start => is_mark[at] = start.is_none(),
            },
            other => is_mark[at] = matches!(other, Symbol::Sign(';' | '.' | '⇒')),
        }
    }
    open.into_iter().for_each(|start| is_mark[start] = true);
    let mark = |symbol: &Symbol| match symbol {
        Symbol::Sign('-') => Token::Word("—".into()),
        Symbol::Sign(sign) => Token::Word(sign.to_string()),
        _ => Token::Obscure(false),
    };
    for (is_mark, part) in &run.iter().zip(is_mark).chunk_by(|one| one.1) {
        let part = part.map(|one| one.0.clone()).collect_vec();
        // A dash after a bracket starts a description.
        let follows_bracket = tokens.last().is_some_and(|last| last.is(")"));
        let is_loose = |symbol: &&Symbol, is_end: bool| {
            is_mark
                || **symbol == Symbol::Sign(',')
                || **symbol == Symbol::Sign('-') && (is_end || follows_bracket)
        };
        let end =
            part.len() - part.iter().rev().take_while(|symbol| is_loose(symbol, true)).count();
        let start = part[..end].iter().take_while(|symbol| is_loose(symbol, false)).count();
        tokens.extend(part[..start].iter().map(mark));
        match Formula::parse(&part[start..end]) {
            Some(formula) => tokens.extend(Itertools::intersperse(
                formula.chains().into_iter().map(Token::Math),
                Token::Word(",".into()),
            )),
            None => tokens.extend((start < end).then(|| Token::Obscure(has_relation(&part)))),
        }
        tokens.extend(part[end..].iter().map(mark));
    }
}

pub fn sentences(text: &str) -> Vec<Sentence> {
    let (pieces, mut all) = (pieces(text), Vec::new());
    let (mut tokens, mut run, mut start) = (Vec::new(), String::new(), 0);
    for (number, (piece, at)) in pieces.iter().enumerate() {
        let next = pieces.get(number + 1);
        let end = next.map_or(text.len(), |next| next.1);
        match piece {
            Piece::Math(part) if text[*at..].starts_with('$') => {
                run += &format!("\u{1}{part}\u{1}")
            }
            Piece::Math(_) | Piece::Joint(_) => run += &text[*at..end].replace('\n', " "),
            _ => {}
        }
        if !matches!(
            (piece, next),
            (Piece::Math(_) | Piece::Joint(_), Some((Piece::Math(_) | Piece::Joint(_), _)))
        ) {
            split_run(&symbols(&std::mem::take(&mut run)), &mut tokens);
        }
        match piece {
            Piece::Word(word) => tokens.push(Token::Word(word.clone())),
            Piece::Quoted(quoted) => tokens.push(Token::Quoted(quoted.clone())),
            _ => {}
        }
        let count = |mark: &str| tokens.iter().filter(|token| token.is(mark)).count();
        let is_stop = *piece == Piece::Stop
            || run.is_empty() && tokens.last().is_some_and(|last| last.is("."));
        if next.is_none() || is_stop && count("(") <= count(")") {
            tokens.retain(|token| !token.is("."));
            let sentence = Sentence {
                text: readable(&text[start..end]),
                tokens: std::mem::take(&mut tokens),
                is_item: false,
            };
            all.extend((!sentence.tokens.is_empty()).then_some(sentence));
            start = end;
        }
    }
    all
}

/// On one line, without the markup that is only noise.
pub fn readable(text: &str) -> String {
    let text = regex!(r"\\(left|right|displaystyle|limits|mathrm|mathit|text)\b|\\[,!]|\$")
        .replace_all(text, "")
        .replace(['‹', '›'], "`");
    let sign = |found: &regex_lite::Captures| character(&found[0]).unwrap_or(&found[0]).to_owned();
    let text =
        regex!(r"\\[a-zA-Z]+").replace_all(&text, sign).replace("\\{", "{").replace("\\}", "}");
    regex!(r"([_^])\{(\w+)\}")
        .replace_all(&text, "$1$2")
        .replace("\\ ", " ")
        .replace("\\_", "_")
        .split_whitespace()
        .join(" ")
}
