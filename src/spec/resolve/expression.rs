//! Resolves expressions, checking their types and bringing reals to a common scale.

use super::numerals;
use super::resolver::{Resolved, Resolver};
use super::types;
use crate::spec::mistake::{Mistake, Span};
use crate::spec::model::{Expr, INFINITY, Kind, Measure, Op, VarId, Word};
use crate::spec::syntax::{Form, Node, unescaped};

const MAX_WORK: usize = 100_000;
const MAX_DEPTH: usize = 250;
const MAX_SCALE: u32 = 36;

#[derive(Clone)]
pub enum Typed {
    /// In units of 10^-scale.
    Number(Expr, u32),
    Char(Expr),
    Word(Word),
    Condition(Expr),
}

impl Typed {
    fn noun(&self) -> &'static str {
        match self {
            Self::Number(..) => "a number",
            Self::Char(_) => "a character",
            Self::Word(_) => "a word",
            Self::Condition(_) => "a condition",
        }
    }
}

/// Two numbers at the finer of their scales, and that scale.
pub fn aligned(a: (Expr, u32), b: (Expr, u32)) -> (Expr, Expr, u32) {
    let common = a.1.max(b.1);
    let [a, b] =
        [a, b].map(|(expr, own)| expr.with(Op::Mul, Expr::Const(10_i128.pow(common - own))));
    (a, b, common)
}

impl Resolver<'_> {
    pub fn condition(&mut self, node: &Node) -> Resolved<Expr> {
        match self.typed(node)? {
            Typed::Condition(expr) => Ok(expr),
            other => Err(Mistake::new(
                &node.span,
                format!("expected a condition, found {}", other.noun()),
                "compare it with something, as in sum(a) <= 100",
            )),
        }
    }

    pub fn number(&mut self, node: &Node) -> Resolved<(Expr, u32)> {
        match self.typed(node)? {
            Typed::Number(expr, scale) => Ok((expr, scale)),
            Typed::Condition(expr) => Ok((expr, 0)),
            other => Err(Mistake::new(
                &node.span,
                format!("expected a number, found {}", other.noun()),
                "use len(w) for a word's length, count(s, \"a\") for its letters, or ord(c) for a character",
            )),
        }
    }

    pub fn integer(&mut self, node: &Node) -> Resolved<Expr> {
        match self.number(node)? {
            (expr, 0) => Ok(expr),
            _ => Err(Mistake::new(
                &node.span,
                "expected an integer, found a real number",
                "leave out the decimals",
            )),
        }
    }

    pub fn typed(&mut self, node: &Node) -> Resolved<Typed> {
        (self.work, self.depth) = (self.work + 1, self.depth + 1);
        if self.work > MAX_WORK || self.depth > MAX_DEPTH {
            return Err(Mistake::new(
                &node.span,
                "this expands without end, or to an absurd size",
                "no `let` may use itself; simplify the rules",
            ));
        }
        let typed = self.form(node)?;
        self.depth -= 1;
        Ok(typed)
    }

    fn form(&mut self, node: &Node) -> Resolved<Typed> {
        let span = &node.span;
        Ok(match &node.form {
            Form::Number(digits, scale) => Typed::Number(Expr::Const(*digits), *scale),
            Form::Text(text) => Typed::Word(Word::Literal(unescaped(text))),
            Form::Name(name) => match self.lets.get(name.as_str()).copied() {
                Some(value) => self.typed(value)?,
                None => self.value(self.var(node)?, Vec::new()),
            },
            Form::List(_) => {
                return Err(Mistake::new(
                    span,
                    "a list stands only after `in`",
                    "write x in [1, 2]",
                ));
            }
            Form::Element(base, indices) => self.element(base, indices, span)?,
            Form::Call(name, arguments) => self.call(name, arguments, span)?,
            Form::Not(inner) => Typed::Condition(self.condition(inner)?.negated()),
            Form::Matches(word, text) => {
                let Typed::Word(word) = self.typed(word)? else {
                    return Err(Mistake::new(
                        &word.span,
                        "only a word can match a pattern",
                        "give it a `matches` rule of its own, with no `if`",
                    ));
                };
                let pattern = types::add_pattern(&mut self.spec.patterns, text, span)?;
                Typed::Condition(Expr::OfWord(Measure::Matches(pattern), word.into()))
            }
            Form::If(condition, then, other) => {
                self.conditional(condition, then, other.as_deref(), span)?
            }
            Form::Binary("and", a, b) => {
                Typed::Condition(self.condition(a)?.and(self.condition(b)?))
            }
            Form::Binary("or", a, b) => Typed::Condition(self.condition(a)?.or(self.condition(b)?)),
            Form::Binary("in", value, set) => Typed::Condition(self.membership(value, set)?),
            Form::Binary(operator @ ("+" | "-" | "*" | "/" | "%" | "^"), a, b) => {
                self.arithmetic(operator, a, b, span)?
            }
            Form::Binary(operator, a, b) if self.is_numeral(a) || self.is_numeral(b) => {
                Typed::Condition(self.compare_numerals(operator, [a, b], span)?)
            }
            Form::Binary(operator, a, b) => {
                self.check_subscript(a, b)?;
                self.has_rounded = false;
                let (a, b) = (self.typed(a)?, self.typed(b)?);
                if self.has_rounded
                    && [&a, &b].iter().any(|side| matches!(side, Typed::Number(_, 1..)))
                {
                    return Err(Mistake::new(
                        span,
                        "`/` rounds down, which a real number would not",
                        "write 0.5 for 1/2, or multiply the other side: 2*p <= 1",
                    ));
                }
                Typed::Condition(self.compare(operator, a, b, span)?)
            }
        })
    }

    /// In a repeat, `s_i` is each word, where a statement that compares it with a letter means each letter.
    fn check_subscript(&self, word: &Node, other: &Node) -> Resolved<()> {
        let (Ok(var), Form::Text(text)) = (self.var(word), &other.form) else { return Ok(()) };
        let (name, written) = (&self.spec.vars[var].name, &self.spec.text[word.span.clone()]);
        if self.spec.is_word(var) && text.len() == 1 && written.starts_with(name) && written != name
        {
            let fix = format!(
                "for its letters, write count({name}, \"{text}\"); for the word, leave the subscript out"
            );
            return Err(Mistake::new(
                &word.span,
                "this could be a word or each of its letters",
                fix,
            ));
        }
        Ok(())
    }

    pub fn value(&self, var: VarId, indices: Vec<Expr>) -> Typed {
        let expr = Expr::element(var, indices.clone());
        match self.spec.vars[var].kind {
            Kind::Real { scale, .. } => Typed::Number(expr, scale),
            Kind::Char(_) => Typed::Char(expr),
            Kind::Choice(_) | Kind::Word { .. } => Typed::Word(Word::Var(var, indices)),
            _ => Typed::Number(expr, 0),
        }
    }

    fn element(&mut self, base: &Node, indices: &[Node], span: &Span) -> Resolved<Typed> {
        let var = self.var(base)?;
        let mut indices: Vec<_> =
            indices.iter().map(|index| self.integer(index)).collect::<Resolved<_>>()?;
        if indices.contains(&Expr::Const(0)) {
            return Err(Mistake::new(span, "elements count from 1", "write a[1] for the first"));
        }
        let own = &self.spec.vars[var];
        let is_text = matches!(own.kind, Kind::Word { .. } | Kind::Choice(_));
        let letter = (is_text && indices.len() > own.dimensions).then(|| indices.pop()).flatten();
        if self.spec.outside(own.axis, indices.len()).is_none()
            || (!indices.is_empty() && self.spec.axes[own.axis].is_branch)
        {
            return Err(Mistake::new(
                span,
                format!("`{}` has no such element", own.name),
                "give one index for each array or repeat that holds it",
            ));
        }
        if (1..own.dimensions).contains(&indices.len()) {
            return Err(Mistake::new(
                span,
                "this is a whole row",
                "give every index, as in g[1][1], or write if row(g) == 1 then …",
            ));
        }
        Ok(match letter {
            Some(index) => Typed::Char(Expr::OfWord(
                Measure::CharAt(index.into()),
                Word::Var(var, indices).into(),
            )),
            None => self.value(var, indices),
        })
    }

    fn conditional(
        &mut self,
        condition: &Node,
        then: &Node,
        other: Option<&Node>,
        span: &Span,
    ) -> Resolved<Typed> {
        let condition = self.condition(condition)?;
        let Some(other) = other else {
            return Ok(Typed::Condition(condition.implies(self.condition(then)?)));
        };
        Ok(match (self.typed(then)?, self.typed(other)?) {
            (Typed::Condition(a), Typed::Condition(b)) => Typed::Condition(condition.choose(a, b)),
            (Typed::Char(a), Typed::Char(b)) => Typed::Char(condition.choose(a, b)),
            (Typed::Number(a, first), Typed::Number(b, second)) => {
                let (a, b, scale) = aligned((a, first), (b, second));
                Typed::Number(condition.choose(a, b), scale)
            }
            _ => {
                return Err(Mistake::new(
                    span,
                    "the two branches must both be numbers, or both conditions",
                    "move the `if` outside the comparison",
                ));
            }
        })
    }

    fn arithmetic(&mut self, operator: &str, a: &Node, b: &Node, span: &Span) -> Resolved<Typed> {
        let ((left, first), (right, second)) = (self.number(a)?, self.number(b)?);
        let (one, other, common) = aligned((left.clone(), first), (right.clone(), second));
        let joined = |op| one.clone().with(op, other.clone());
        let (expr, scale) = match (operator, &left, &right) {
            ("/" | "%", _, Expr::Const(0)) => {
                return Err(Mistake::new(span, "this divides by zero", "change the divisor"));
            }
            ("+", ..) => (joined(Op::Add), common),
            ("-", ..) => (joined(Op::Sub), common),
            ("%", ..) => (joined(Op::Mod), common),
            ("/", Expr::Const(a), Expr::Const(b))
                if common == 0 && (1..b.abs()).contains(&a.abs()) =>
            {
                return Err(Mistake::new(
                    span,
                    "`/` rounds down, so this is no fraction",
                    "write it as in 0.5, with a rule such as decimals(p) <= 6",
                ));
            }
            ("/", ..) if common == 0 => {
                self.has_rounded |= joined(Op::Mod) != Expr::Const(0);
                (joined(Op::Div), 0)
            }
            ("/", ..) => {
                return Err(Mistake::new(
                    span,
                    "`/` rounds down, so it takes integers only",
                    "multiply the other side instead",
                ));
            }
            // As in 2.5 * 10^5, which is an integer.
            ("*", ..) => match (left.with(Op::Mul, right), 10_i128.checked_pow(first + second)) {
                (Expr::Const(value), Some(unit)) if value % unit == 0 => {
                    (Expr::Const(value / unit), 0)
                }
                (product, _) => (product, first + second),
            },
            (_, Expr::Const(10), Expr::Const(power @ -18..0)) if common == 0 => {
                (Expr::Const(1), -*power as u32)
            }
            (_, _, Expr::Const(power @ 0..=36)) if second == 0 => {
                let scale = first * *power as u32;
                (left.with(Op::Pow, right), scale)
            }
            _ if common == 0 && !matches!(right, Expr::Const(..0)) => {
                (left.with(Op::Pow, right), 0)
            }
            _ => {
                return Err(Mistake::new(
                    span,
                    "an exponent is a whole number from 0",
                    "write the value out, as in 0.001",
                ));
            }
        };
        if scale > MAX_SCALE || matches!(expr, Expr::Const(value) if value.abs() >= INFINITY / 10) {
            return Err(Mistake::new(
                span,
                "this needs more than the limit of 36 digits",
                "bound a longer number as in 0 <= x <= 10^100, or digits(x) <= 100",
            ));
        }
        Ok(Typed::Number(expr, scale))
    }

    /// A choice as its position, which the generator can reason about.
    fn as_position(&self, word: &Word) -> Option<(Expr, &[String])> {
        let Word::Var(var, indices) = word else { return None };
        let Kind::Choice(words) = &self.spec.vars[*var].kind else { return None };
        Some((Expr::element(*var, indices.clone()), words))
    }

    pub fn compare(&self, operator: &str, a: Typed, b: Typed, span: &Span) -> Resolved<Expr> {
        let as_char = |word: &Word| match word {
            Word::Literal(text) if text.len() == 1 => Ok(Expr::Const(text.as_bytes()[0].into())),
            _ => Err(Mistake::new(
                span,
                "a character is compared with one character",
                "write one, as in \"#\", or use `in` for a set",
            )),
        };
        let (a, b) = match (a, b) {
            (Typed::Number(Expr::Const(_), 1..), Typed::Number(whole, 0))
            | (Typed::Number(whole, 0), Typed::Number(Expr::Const(_), 1..))
                if !whole.vars().is_empty() =>
            {
                let name = &self.spec.vars[whole.vars()[0]].name;
                return Err(Mistake::new(
                    span,
                    format!("`{name}` is an integer, but this number has decimals"),
                    format!(
                        "if it is a real number, add decimals({name}) <= 6; if not, write the number with no point, as in 100000"
                    ),
                ));
            }
            (Typed::Number(a, first), Typed::Number(b, second)) => {
                let (a, b, _) = aligned((a, first), (b, second));
                (a, b)
            }
            (Typed::Char(a), Typed::Char(b)) | (Typed::Condition(a), Typed::Condition(b)) => (a, b),
            (Typed::Char(a), Typed::Word(b)) => (a, as_char(&b)?),
            (Typed::Word(a), Typed::Char(b)) => (as_char(&a)?, b),
            (Typed::Word(a @ Word::Var(one, _)), Typed::Word(b @ Word::Var(other, _)))
                if self.spec.is_numeral(one) && self.spec.is_numeral(other) =>
            {
                let [a, b] =
                    [a, b].map(|word| (word.clone(), Expr::OfWord(Measure::Length, word.into())));
                (numerals::order(a, b), Expr::Const(0))
            }
            (Typed::Word(a), Typed::Word(b)) => {
                match (self.as_position(&a), self.as_position(&b), &b) {
                    (Some((a, words)), Some((b, others)), _) if words == others => (a, b),
                    (Some((a, words)), None, Word::Literal(text)) => {
                        let found = words.binary_search(text).map_err(|_| {
                            Mistake::new(
                                span,
                                format!("\"{text}\" is not among its words"),
                                format!("use one of {}", words.join(", ")),
                            )
                        })?;
                        (a, Expr::Const(found as i128))
                    }
                    _ => (Expr::OfWord(Measure::Compare(b.into()), a.into()), Expr::Const(0)),
                }
            }
            (a, b) => {
                let fix = "a value is an integer unless a rule such as s in \"a-z\" or w matches /[a-z]+/ says otherwise; len(w) is a word's length";
                return Err(Mistake::new(
                    span,
                    format!("this compares {} with {}", a.noun(), b.noun()),
                    fix,
                ));
            }
        };
        Ok(match operator {
            "<" => a.with(Op::Less, b),
            ">" => b.with(Op::Less, a),
            "<=" => a.at_most(b),
            ">=" => b.at_most(a),
            "==" => a.with(Op::Equal, b),
            _ => a.with(Op::Equal, b).negated(),
        })
    }

    /// The condition that `var` is printed as `text`, if it can be.
    pub fn equals_literal(&self, var: VarId, text: &str) -> Option<Expr> {
        let literal = match self.value(var, Vec::new()) {
            Typed::Number(..) => Typed::Number(
                Expr::Const(text.parse().ok().filter(|value: &i128| value.abs() < INFINITY)?),
                0,
            ),
            _ => Typed::Word(Word::Literal(text.to_owned())),
        };
        self.compare("==", self.value(var, Vec::new()), literal, &(0..0)).ok()
    }

    pub fn membership(&mut self, value: &Node, set: &Node) -> Resolved<Expr> {
        let subject = self.typed(value)?;
        match (&set.form, subject) {
            (Form::Text(text), subject) => {
                let bytes = types::characters(text, &set.span)?;
                match subject {
                    Typed::Char(expr) => {
                        Ok(Expr::InSet(expr.into(), bytes.into_iter().map(Into::into).collect()))
                    }
                    Typed::Word(word) => {
                        let matching = Expr::OfWord(Measure::Count(bytes), word.clone().into());
                        Ok(matching.with(Op::Equal, Expr::OfWord(Measure::Length, word.into())))
                    }
                    other => Err(Mistake::new(
                        &value.span,
                        format!("{} is not one of some characters", other.noun()),
                        "write a list of numbers, as in x in [0, 1]",
                    )),
                }
            }
            (Form::List(items), subject) => {
                let mut options = Vec::new();
                for item in items {
                    let option = self.typed(item)?;
                    options.push(self.compare("==", subject.clone(), option, &item.span)?);
                }
                Ok(any_of(options))
            }
            (Form::Name(name), _)
                if self.lets.contains_key(name.as_str())
                    && self.lets[name.as_str()].name().is_none() =>
            {
                self.membership(value, self.lets[name.as_str()])
            }
            _ => Err(Mistake::new(
                &set.span,
                "here `in` takes characters or a list",
                "`x in name` must be a rule of its own, on two names from the layout",
            )),
        }
    }
}

/// The `or` of equalities, as a set if they all compare one value with constants.
pub fn any_of(mut options: Vec<Expr>) -> Expr {
    let split = |option: &Expr| match option {
        Expr::Binary(Op::Equal, subject, value) => {
            if let Expr::Const(value) = **value {
                Some(((**subject).clone(), value))
            } else {
                None
            }
        }
        _ => None,
    };
    if let Some(pairs) = options.iter().map(split).collect::<Option<Vec<_>>>()
        && pairs.iter().all(|(subject, _)| *subject == pairs[0].0)
    {
        let mut values: Vec<_> = pairs.iter().map(|(_, value)| *value).collect();
        values.sort_unstable();
        values.dedup();
        return Expr::InSet(pairs[0].0.clone().into(), values);
    }
    match options.len() {
        1 => options.remove(0),
        // Halves keep a long list shallow.
        count => any_of(options.split_off(count / 2)).or(any_of(options)),
    }
}
