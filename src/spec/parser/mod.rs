//! Parses a spec's tokens into its layout and statements.

mod expression;
mod subscripts;
mod template;

use super::lexer::{self, Token};
use super::mistake::{Mistake, Span};
use super::syntax::{Field, Layout, Node, Statement, Syntax, unescaped};

const MAX_BLOCK_DEPTH: usize = 8;
/// Bounds both nesting and the length of a chain of operators, since each is walked recursively.
const MAX_EXPRESSION_DEPTH: usize = 60;
const MAX_PAIRS: usize = 200;
const KEYWORDS: [&str; 11] =
    ["repeat", "let", "hint", "if", "then", "else", "and", "or", "not", "in", "matches"];
const COMPARISONS: [&str; 8] = ["<", "<=", ">", ">=", "==", "!=", "in", "matches"];

type Parsed<T> = Result<T, Mistake>;

pub fn parse(text: &str) -> Parsed<Syntax> {
    let mut parser =
        Parser { text, tokens: lexer::tokens(text)?, at: 0, depth: 0, statements: Vec::new() };
    let layout = parser.block(0)?;
    if parser.peek() != &Token::End {
        return Err(Mistake::new(&parser.span(), "this closes nothing", "remove it"));
    }
    let mut syntax = Syntax { layout, statements: parser.statements };
    subscripts::rewrite(&mut syntax)?;
    Ok(syntax)
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(Token, Span)>,
    at: usize,
    depth: usize,
    statements: Vec<Statement>,
}

impl Parser<'_> {
    fn peek(&self) -> &Token {
        &self.tokens[self.at].0
    }

    fn span(&self) -> Span {
        self.tokens[self.at].1.clone()
    }

    fn since(&self, start: &Span) -> Span {
        start.start..self.tokens[self.at.max(1) - 1].1.end.max(start.end)
    }

    fn is(&self, word: &str) -> bool {
        match self.peek() {
            Token::Symbol(symbol) => *symbol == word,
            Token::Name(name) => name == word,
            _ => false,
        }
    }

    fn take(&mut self, word: &str) -> bool {
        let is_there = self.is(word);
        self.at += usize::from(is_there);
        is_there
    }

    fn take_any(&mut self, words: &[&'static str]) -> Option<&'static str> {
        words.iter().copied().find(|word| self.take(word))
    }

    fn expect(&mut self, word: &str, fix: &str) -> Parsed<()> {
        if self.take(word) { Ok(()) } else { Err(self.unexpected(&format!("`{word}`"), fix)) }
    }

    fn unexpected(&self, wanted: &str, fix: &str) -> Mistake {
        let found = match self.peek() {
            Token::End | Token::LineEnd => "the end of the line".to_owned(),
            _ => format!("`{}`", crate::text::escape::clip(&self.text[self.span()], 30)),
        };
        Mistake::new(&self.span(), format!("expected {wanted}, found {found}"), fix)
    }

    fn is_line_end(&self) -> bool {
        matches!(self.peek(), Token::LineEnd | Token::End | Token::Symbol("}"))
    }

    fn block(&mut self, depth: usize) -> Parsed<Vec<Layout>> {
        let mut layout = Vec::new();
        loop {
            while self.peek() == &Token::LineEnd {
                self.at += 1;
            }
            if self.is_line_end() {
                return Ok(layout);
            }
            self.depth = 0;
            if self.is("repeat") {
                layout.push(self.repeat(depth)?);
                continue;
            }
            let next = &self.tokens[self.at + 1].0;
            if let (true, Token::Text(text)) = (self.is("promise"), next) {
                self.statements.push(Statement::Promise(unescaped(text)));
                self.at += 2;
            } else if self.is("hidden") && matches!(next, Token::Name(_)) && !self.is_rule(self.at)
            {
                self.at += 1;
                let (fields, span) = self.line()?;
                layout.push(Layout::Hidden(fields, span));
            } else if self.is_rule(self.at) {
                let statement = self.statement()?;
                self.statements.push(statement);
            } else {
                layout.push(self.lines()?);
            }
            if !self.is_line_end() {
                let fix = match self.peek() {
                    Token::Number(..) => "write a number without spaces; `_` may part its digits",
                    Token::Symbol("(") => "write a product with *, as in 2*(n - 1)",
                    Token::Name(name) if name == "mod" => "write % for a remainder",
                    Token::Name(name) if name == "xor" => "write xor(a, b)",
                    Token::Name(name)
                        if name.starts_with(['x', 'X'])
                            && !name[1..].contains(char::is_alphabetic) =>
                    {
                        "write * for times, as in 2*10^5"
                    }
                    Token::Symbol("|") => "write `or` between conditions, or bitor(a, b)",
                    _ => "put each rule and each line of the input on its own line, or after a `;`",
                };
                return Err(self.unexpected("the end of the line", fix));
            }
        }
    }

    fn repeat(&mut self, depth: usize) -> Parsed<Layout> {
        let start = self.span();
        self.at += 1;
        if depth == MAX_BLOCK_DEPTH {
            return Err(Mistake::new(
                &start,
                format!("blocks nest deeper than the limit of {MAX_BLOCK_DEPTH}"),
                "flatten the layout",
            ));
        }
        let count = if self.is("{") { None } else { Some(self.expression(false)?) };
        let span = self.since(&start);
        while self.peek() == &Token::LineEnd && self.tokens[self.at + 1].0 == Token::Symbol("{") {
            self.at += 1;
        }
        self.expect("{", "write the repeated lines in braces, as in repeat n { u v }")?;
        let body = self.block(depth + 1)?;
        if !self.take("}") {
            return Err(Mistake::new(&span, "this block is never closed", "end it with }"));
        }
        if body.is_empty() {
            return Err(Mistake::new(
                &span,
                "this block has no lines",
                "name the values that it repeats, as in repeat n { u v }",
            ));
        }
        Ok(Layout::Repeat { count, body, span })
    }

    /// Whether the line has a keyword, a comparison or a call outside its square brackets.
    fn is_rule(&self, mut at: usize) -> bool {
        let mut brackets = 0_i32;
        loop {
            at = self.tuple_at(at).unwrap_or(at);
            match &self.tokens[at].0 {
                Token::LineEnd | Token::End | Token::Symbol("}") => return false,
                Token::Symbol("[") => brackets += 1,
                Token::Symbol("]") => brackets -= 1,
                _ if brackets != 0 => {}
                Token::Name(name) if KEYWORDS[1..].contains(&&**name) => return true,
                Token::Symbol(symbol) if COMPARISONS.contains(symbol) || *symbol == "(" => {
                    return true;
                }
                _ => {}
            }
            at += 1;
        }
    }

    /// If `(x y)[` starts at this token, the place of its square bracket.
    fn tuple_at(&self, at: usize) -> Option<usize> {
        let mut rest = self.tokens[at..].iter().map(|(token, _)| token);
        (rest.next()? == &Token::Symbol("(")).then_some(())?;
        let names = rest.clone().take_while(|token| matches!(token, Token::Name(_))).count();
        (names > 0 && rest.skip(names).take(2).eq(&[")", "["].map(Token::Symbol)))
            .then_some(at + names + 2)
    }

    fn line(&mut self) -> Parsed<(Vec<Field>, Span)> {
        let (start, mut fields) = (self.span(), Vec::new());
        while fields.is_empty() || !(self.is_line_end() || self.is("|")) {
            fields.push(self.field()?);
        }
        Ok((fields, self.since(&start)))
    }

    fn lines(&mut self) -> Parsed<Layout> {
        let mut lines = Vec::new();
        loop {
            lines.push(self.line()?);
            // An alternative may start or end a line of the spec. So may `|x|` in a rule.
            let breaks = |from: usize| {
                self.tokens[from..].iter().take_while(|(token, _)| *token == Token::LineEnd).count()
            };
            let bar = self.at + breaks(self.at);
            if self.tokens[bar].0 != Token::Symbol("|") || self.is_rule(bar) {
                return Ok(Layout::Lines(lines));
            }
            self.at = bar + 1 + breaks(bar + 1);
        }
    }

    fn field(&mut self) -> Parsed<Field> {
        let start = self.span();
        if let Some(end) = self.tuple_at(self.at) {
            let names = self.tokens[self.at + 1..end - 1].iter();
            let names =
                names.map(|(_, span)| (self.text[span.clone()].to_owned(), span.clone())).collect();
            self.at = end + 1;
            let count = self.expression(false)?;
            self.expect("]", "write n pairs as (x y)[n]")?;
            return Ok(Field::Tuple { names, count });
        }
        let is_negative = self.is("-") && matches!(self.tokens[self.at + 1].0, Token::Number(..));
        self.at += usize::from(is_negative);
        let field = match self.peek().clone() {
            Token::Number(..) => Field::Literal(format!(
                "{}{}",
                if is_negative { "-" } else { "" },
                &self.text[self.span()]
            )),
            Token::Text(text) => template::field(&text, &start)?,
            Token::Name(name) if !KEYWORDS.contains(&&*name) => {
                self.at += 1;
                if self.is("[") && self.tokens[self.at + 1].0 == Token::Symbol("]") {
                    self.at += 2;
                    return Ok(Field::Open(name, start));
                }
                return Ok(Field::Name { name, dimensions: self.indices()?, span: start });
            }
            token => {
                let fix = match token {
                    Token::Symbol(",") => "separate the values of a line with spaces, as in `n m`",
                    Token::Name(_) => "start `repeat` on a line of its own, or after a `;`",
                    _ => {
                        "a line of the input is names, as in `n m` or `a[n]`; a rule needs a comparison"
                    }
                };
                return Err(self.unexpected("a name or a literal", fix));
            }
        };
        self.at += 1;
        Ok(field)
    }

    fn indices(&mut self) -> Parsed<Vec<Node>> {
        let mut indices = Vec::new();
        while self.take("[") {
            indices.push(self.expression(false)?);
            self.expect("]", "write each dimension in its own brackets, as in g[n][m]")?;
        }
        Ok(indices)
    }

    fn statement(&mut self) -> Parsed<Statement> {
        if self.take("hint") {
            return Ok(Statement::Hint(self.expression(true)?));
        }
        if !self.take("let") {
            return Ok(Statement::Rule(self.expression(true)?));
        }
        let (Token::Name(name), span) = self.tokens[self.at].clone() else {
            return Err(self.unexpected("a name", "write let area = n * m"));
        };
        self.at += 1;
        self.expect("==", "write let area = n * m")?;
        Ok(Statement::Let(name, span, self.expression(true)?))
    }
}
