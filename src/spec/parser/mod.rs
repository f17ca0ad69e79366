//! Parses a spec's tokens into its layout and statements.

mod expression;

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
    Ok(Syntax { layout, statements: parser.statements })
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
            if self.is_rule() {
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
                    Token::Name(name) if name == "xor" => {
                        "there are no operators on bits, so check that with a `validator`"
                    }
                    Token::Name(name)
                        if name.starts_with(['x', 'X'])
                            && !name[1..].contains(char::is_alphabetic) =>
                    {
                        "write * for times, as in 2*10^5"
                    }
                    Token::Symbol("|") => "write `or`, or abs(x) or len(s) for |x|",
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
    fn is_rule(&self) -> bool {
        let mut brackets = 0_i32;
        let line = self.tokens[self.at..].iter().map(|(token, _)| token);
        line.take_while(|token| !matches!(token, Token::LineEnd | Token::End | Token::Symbol("}")))
            .any(|token| {
                brackets += i32::from(*token == Token::Symbol("["))
                    - i32::from(*token == Token::Symbol("]"));
                match token {
                    Token::Name(name) => brackets == 0 && KEYWORDS[1..].contains(&&**name),
                    Token::Symbol(symbol) => {
                        brackets == 0 && (COMPARISONS.contains(symbol) || *symbol == "(")
                    }
                    _ => false,
                }
            })
    }

    fn lines(&mut self) -> Parsed<Layout> {
        let mut lines = Vec::new();
        loop {
            let (start, mut fields) = (self.span(), Vec::new());
            while fields.is_empty() || !(self.is_line_end() || self.is("|")) {
                fields.push(self.field()?);
            }
            lines.push((fields, self.since(&start)));
            // An alternative may start or end a line of the spec.
            let breaks = |from: usize| {
                self.tokens[from..].iter().take_while(|(token, _)| *token == Token::LineEnd).count()
            };
            let bar = self.at + breaks(self.at);
            if self.tokens[bar].0 != Token::Symbol("|") {
                return Ok(Layout::Lines(lines));
            }
            self.at = bar + 1 + breaks(bar + 1);
        }
    }

    fn field(&mut self) -> Parsed<Field> {
        let start = self.span();
        let is_negative = self.is("-") && matches!(self.tokens[self.at + 1].0, Token::Number(..));
        self.at += usize::from(is_negative);
        let field = match self.peek().clone() {
            Token::Number(..) => Field::Literal(format!(
                "{}{}",
                if is_negative { "-" } else { "" },
                &self.text[self.span()]
            )),
            Token::Text(text) => Field::Literal(unescaped(&text)),
            Token::Name(name) if !KEYWORDS.contains(&&*name) => {
                self.at += 1;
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
