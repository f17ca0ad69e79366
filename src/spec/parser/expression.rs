//! Parses the expressions of rules, from the loosest operator to the tightest.

use super::{COMPARISONS, KEYWORDS, MAX_EXPRESSION_DEPTH, MAX_PAIRS, Parsed, Parser};
use crate::spec::lexer::Token;
use crate::spec::mistake::Mistake;
use crate::spec::syntax::{BARS, Form, Node};

impl Parser<'_> {
    pub(super) fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > MAX_EXPRESSION_DEPTH {
            let message =
                format!("this expression nests deeper than the limit of {MAX_EXPRESSION_DEPTH}");
            return Err(Mistake::new(&self.span(), message, "split it into several rules"));
        }
        Ok(())
    }

    /// With `lists`, a comma joins operands of a comparison instead of ending the expression.
    pub(super) fn expression(&mut self, lists: bool) -> Parsed<Node> {
        self.chain(&["or"], &|parser| parser.chain(&["and"], &|parser| parser.condition(lists)))
    }

    /// Operands joined from the left by any of `operators`.
    fn chain(
        &mut self,
        operators: &[&'static str],
        operand: &dyn Fn(&mut Self) -> Parsed<Node>,
    ) -> Parsed<Node> {
        let outer = self.depth;
        let mut node = operand(self)?;
        while let Some(operator) = self.take_any(operators) {
            self.deepen()?;
            node = Node::binary(operator, node, operand(self)?);
        }
        self.depth = outer;
        Ok(node)
    }

    pub(super) fn condition(&mut self, lists: bool) -> Parsed<Node> {
        let start = self.span();
        self.deepen()?;
        let form = if self.take("not") {
            Form::Not(self.condition(lists)?.into())
        } else if self.take("if") {
            let condition = self.expression(lists)?;
            self.expect("then", "write if t == 1 then n <= 100")?;
            let then = self.expression(lists)?;
            let other = self.take("else").then(|| self.expression(lists)).transpose()?;
            Form::If(condition.into(), then.into(), other.map(Box::new))
        } else {
            return self.comparison(lists).inspect(|_| self.depth -= 1);
        };
        self.depth -= 1;
        Ok(Node { form, span: self.since(&start) })
    }

    /// A chain such as `1 <= l, r <= n`, as the `and` of every neighbouring pair.
    fn comparison(&mut self, lists: bool) -> Parsed<Node> {
        let start = self.span();
        let mut left = self.operands(lists, "")?;
        let mut pairs = Vec::new();
        loop {
            let is_negated =
                self.is("not") && self.tokens[self.at + 1].0 == Token::Name("in".into());
            self.at += usize::from(is_negated);
            let Some(operator) = self.take_any(&COMPARISONS) else { break };
            if operator == "matches" {
                let Token::Pattern(pattern) = self.peek().clone() else {
                    return Err(self.unexpected(
                        "a pattern",
                        "write it between slashes, as in w matches /[a-z]+/",
                    ));
                };
                self.at += 1;
                let span = self.since(&start);
                pairs.extend(left.drain(..).map(|one| Node {
                    form: Form::Matches(one.into(), pattern.clone()),
                    span: span.clone(),
                }));
                break;
            }
            let mut right = self.operands(lists, operator)?;
            let last = &self.tokens[self.at - 1];
            if matches!(last.0, Token::Number(..))
                && self.text[last.1.clone()].contains(',')
                && !pairs.is_empty()
                && COMPARISONS.iter().any(|word| self.is(word))
            {
                let fix = "part two rules with `;`, or write the number with no comma";
                return Err(Mistake::new(
                    &last.1,
                    "this comma could group digits or part two rules",
                    fix,
                ));
            }
            let next = self.split_rules(&mut right, &pairs, &left)?;
            if pairs.len() + left.len() * right.len() > MAX_PAIRS {
                return Err(Mistake::new(
                    &self.since(&start),
                    "this rule compares too many values",
                    "split it into several rules",
                ));
            }
            for (one, other) in
                left.iter().flat_map(|one| right.iter().map(move |other| (one, other)))
            {
                let pair = Node::binary(operator, one.clone(), other.clone());
                pairs.push(if is_negated {
                    Node { span: pair.span.clone(), form: Form::Not(pair.into()) }
                } else {
                    pair
                });
            }
            left = next.unwrap_or(right);
        }
        if pairs.is_empty() && left.len() > 1 {
            return Err(self.unexpected(
                "a comparison",
                "a list of names needs a rule, as in 1 <= n, m <= 100",
            ));
        }
        let span = self.since(&start);
        let all = if pairs.is_empty() { left } else { pairs };
        let is_single = all.len() == 1;
        let node = all
            .into_iter()
            .reduce(|all, one| Node::binary("and", all, one))
            .expect("there is an operand");
        Ok(if is_single { node } else { Node { span, ..node } })
    }

    /// In `1 <= n <= 9, 1 <= m <= 5` the comma parts two rules. Returns the start of the second.
    fn split_rules(
        &self,
        middle: &mut Vec<Node>,
        before: &[Node],
        left: &[Node],
    ) -> Parsed<Option<Vec<Node>>> {
        if middle.len() < 2 || !COMPARISONS.iter().any(|word| self.is(word)) {
            return Ok(None);
        }
        let is_repeated = |one: &Node| {
            before.iter().chain(left).any(|node| node.any(|seen| seen.name() == one.name()))
        };
        let is_constant = |node: &Node| !node.any(|part| part.name().is_some());
        if middle.iter().any(is_constant) {
            return Ok(Some(middle.split_off(1)));
        }
        match middle.iter().find(|one| one.name().is_some() && is_repeated(one)) {
            Some(one) => Err(Mistake::new(
                &one.span,
                "this comma could join names or part two rules",
                "part rules with `;`",
            )),
            None => Ok(None),
        }
    }

    /// `operator` is the comparison before them, if there is one.
    fn operands(&mut self, lists: bool, operator: &str) -> Parsed<Vec<Node>> {
        let mut operands = vec![self.sum()?];
        while lists && self.is(",") {
            let (before, after) = (&self.tokens[self.at - 1], &self.tokens[self.at + 1]);
            if matches!((&before.0, &after.0), (Token::Number(..), Token::Number(..)))
                && after.1.start == self.span().end
            {
                let rest = &self.text[before.1.start..];
                let written = rest
                    .split(|c: char| !c.is_ascii_digit() && c != ',')
                    .next()
                    .unwrap_or_default()
                    .trim_end_matches(',');
                let starts_a_rule = matches!(self.tokens[self.at + 2].0, Token::Symbol(next) if COMPARISONS.contains(&next));
                let fix = match after.1.len() {
                    3 if !written.starts_with("0,") => Some(format!(
                        "write {} or {}",
                        written.replace(',', ""),
                        written.replace(',', "_")
                    )),
                    _ if operator == "!="
                        || starts_a_rule && !operator.is_empty() && !written.starts_with("0,") =>
                    {
                        None
                    }
                    _ => Some(format!(
                        "write {} for a fraction, or part two rules with `;`",
                        written.replace(',', ".")
                    )),
                };
                if let Some(fix) = fix {
                    let span = before.1.start..before.1.start + written.len();
                    return Err(Mistake::new(
                        &span,
                        "a comma in a number is ambiguous beside lists of names",
                        fix,
                    ));
                }
            }
            self.at += 1;
            operands.push(self.sum()?);
        }
        Ok(operands)
    }

    pub(super) fn sum(&mut self) -> Parsed<Node> {
        self.chain(&["+", "-"], &|parser| parser.chain(&["*", "/", "%"], &Self::signed))
    }

    fn signed(&mut self) -> Parsed<Node> {
        let start = self.span();
        self.deepen()?;
        let node = match self.take_any(&["-", "+"]) {
            Some(sign) => {
                Node::binary(sign, Node { form: Form::Number(0, 0), span: start }, self.signed()?)
            }
            None => {
                let base = self.atom()?;
                if self.take("^") { Node::binary("^", base, self.signed()?) } else { base }
            }
        };
        self.depth -= 1;
        Ok(node)
    }

    fn atom(&mut self) -> Parsed<Node> {
        let (token, start) = self.tokens[self.at].clone();
        self.at += usize::from(token != Token::End);
        let form = match token {
            Token::Number(digits, decimals) => Form::Number(digits, decimals),
            Token::Text(text) => Form::Text(text),
            Token::Symbol("(") => {
                let inner = self.expression(true)?;
                let fix = match self.peek() {
                    Token::Symbol("|") => "write `or` between conditions, or bitor(a, b)",
                    _ => "close the parenthesis",
                };
                self.expect(")", fix)?;
                inner.form
            }
            Token::Symbol("|") => {
                let inner = self.sum()?;
                self.expect("|", "close it, as in |x| or |s|")?;
                Form::Call(BARS.into(), vec![inner])
            }
            Token::Symbol("[") => Form::List(self.arguments("]")?),
            Token::Name(name) if !KEYWORDS.contains(&&*name) && self.take("(") => {
                Form::Call(name, self.arguments(")")?)
            }
            Token::Name(name) if !KEYWORDS.contains(&&*name) => {
                let base = Node { form: Form::Name(name), span: start.clone() };
                let indices = self.indices()?;
                if indices.is_empty() { base.form } else { Form::Element(base.into(), indices) }
            }
            _ => {
                self.at -= usize::from(token != Token::End);
                let fix = match token {
                    Token::Symbol("<" | ">") => "write 2^k for a shift, and != for <>",
                    Token::Symbol("{") => "write a list in square brackets, as in x in [1, 2]",
                    Token::Name(_) => {
                        "this is a keyword; choose another name, or put an `if` in parentheses"
                    }
                    _ => "complete the rule, as in 1 <= n <= 100",
                };
                return Err(self.unexpected("a value", fix));
            }
        };
        Ok(Node { form, span: self.since(&start) })
    }

    pub(super) fn arguments(&mut self, close: &str) -> Parsed<Vec<Node>> {
        let mut items = Vec::new();
        loop {
            // A long list may go on over several lines.
            while close == "]" && self.peek() == &Token::LineEnd {
                self.at += 1;
            }
            if !items.is_empty() && self.take(close) {
                return Ok(items);
            }
            items.push(self.expression(false)?);
            if !self.take(",") {
                while close == "]"
                    && self.peek() == &Token::LineEnd
                    && self.tokens[self.at + 1].0 == Token::Symbol("]")
                {
                    self.at += 1;
                }
                return self
                    .expect(close, "separate the items with commas, and close the bracket")
                    .map(|()| items);
            }
        }
    }
}
