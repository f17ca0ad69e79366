//! The formulas of a statement, as trees.

use itertools::Itertools;

use super::model::Id;
use super::symbols::Symbol::{self, Sign};

const MAX_SYMBOLS: usize = 300;
const MAX_DEPTH: usize = 20;
const FUNCTIONS: [&str; 6] = ["min", "max", "gcd", "abs", "len", "length"];

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Number(String),
    Text(String),
    /// With its subscripts.
    Name(String, Vec<Term>),
    /// A name that has been found to be this value of the input.
    Value(Id),
    Dots,
    /// `⌊` and `⌈` are divisions that round, and `/` one that does not.
    Binary(char, Box<Term>, Box<Term>),
    Negated(Box<Term>),
    /// `|` and `sum` among them.
    Call(String, Vec<Term>),
    /// In brackets that open with this sign.
    List(char, Vec<Term>),
    /// Side by side: a product, or the values of a line.
    Row(Vec<Term>),
}

/// Lists of terms with a relation between each two, as in `1 <= a, b <= n`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Formula {
    pub lists: Vec<Vec<Term>>,
    pub relations: Vec<&'static str>,
}

impl Term {
    pub fn number(value: i128) -> Self {
        Self::Number(value.to_string())
    }

    /// A name with no subscripts.
    pub fn name(name: &str) -> Self {
        Self::Name(name.into(), Vec::new())
    }

    /// A function of one value, such as `len`.
    pub fn of(function: &str, id: Id) -> Self {
        Self::Call(function.into(), vec![Self::Value(id)])
    }

    /// The value that it is, if it is one.
    pub fn id(&self) -> Option<Id> {
        if let Self::Value(id) = *self { Some(id) } else { None }
    }

    pub fn with(self, sign: char, other: Self) -> Self {
        Self::Binary(sign, self.into(), other.into())
    }

    /// With `offset` added, as simply as that can be written.
    pub fn plus(self, offset: i128) -> Self {
        match (self.constant(), self) {
            (_, same) if offset == 0 => same,
            (Some(value), _) => Self::number(value.saturating_add(offset)),
            (_, Self::Binary(sign @ ('+' | '-'), base, own)) if own.constant().is_some() => {
                let own =
                    own.constant().unwrap_or(0).saturating_mul(if sign == '+' { 1 } else { -1 });
                base.plus(own.saturating_add(offset))
            }
            (_, other) => other
                .with(if offset > 0 { '+' } else { '-' }, Self::number(offset.saturating_abs())),
        }
    }

    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Binary(_, left, right) => vec![left, right],
            Self::Negated(inner) => vec![inner],
            Self::Call(_, parts) | Self::List(_, parts) | Self::Row(parts) => {
                parts.iter().collect()
            }
            _ => Vec::new(),
        }
    }

    /// The names, values and dots in it, apart from subscripts.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::Name(..) | Self::Value(_) | Self::Dots => vec![self],
            _ => self.parts().into_iter().flat_map(Self::leaves).collect(),
        }
    }

    /// With each leaf replaced, where `change` can do that.
    pub fn mapped(&self, change: &mut dyn FnMut(&Self) -> Option<Self>) -> Option<Self> {
        let mut all = |parts: &[Self]| {
            parts.iter().map(|part| part.mapped(change)).collect::<Option<Vec<_>>>()
        };
        Some(match self {
            Self::Name(..) | Self::Value(_) | Self::Dots => change(self)?,
            Self::Number(_) | Self::Text(_) => self.clone(),
            Self::Call(name, parts) => Self::Call(name.clone(), all(parts)?),
            Self::List(sign, parts) => Self::List(*sign, all(parts)?),
            Self::Row(parts) => Self::Row(all(parts)?),
            Self::Binary(sign, left, right) => {
                left.mapped(change)?.with(*sign, right.mapped(change)?)
            }
            Self::Negated(inner) => Self::Negated(inner.mapped(change)?.into()),
        })
    }

    pub fn evaluate(&self, value: &dyn Fn(Id) -> Option<i128>) -> Option<i128> {
        match self {
            Self::Number(digits) => digits.parse().ok(),
            Self::Value(id) => value(*id),
            Self::Negated(inner) => inner.evaluate(value)?.checked_neg(),
            Self::Row(parts) => {
                parts.iter().try_fold(1_i128, |all, part| all.checked_mul(part.evaluate(value)?))
            }
            Self::Binary(sign, left, right) => {
                let (left, right) = (left.evaluate(value)?, right.evaluate(value)?);
                match sign {
                    '+' => left.checked_add(right),
                    '-' => left.checked_sub(right),
                    '*' => left.checked_mul(right),
                    '^' => left.checked_pow(right.try_into().ok()?),
                    '/' | '⌊' => left.checked_div(right),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    pub fn constant(&self) -> Option<i128> {
        self.evaluate(&|_| None)
    }

    pub fn has_subscripts(&self) -> bool {
        matches!(self, Self::Name(_, subscripts) if !subscripts.is_empty())
    }

    pub fn is_constant(&self) -> bool {
        self.leaves().is_empty()
    }

    /// Itself, or what stands side by side in it.
    pub fn flat(&self) -> Vec<&Self> {
        match self {
            Self::Row(parts) | Self::List('(', parts) => {
                parts.iter().flat_map(Self::flat).collect()
            }
            _ => vec![self],
        }
    }
}

impl Formula {
    pub fn relating(one: Vec<Term>, relation: &'static str, other: Vec<Term>) -> Self {
        Self { lists: vec![one, other], relations: vec![relation] }
    }

    pub fn parse(symbols: &[Symbol]) -> Option<Self> {
        let mut parser = Parser {
            rest: Some(symbols).filter(|all| all.len() <= MAX_SYMBOLS)?,
            depth: 0,
            bars: 0,
        };
        let formula = parser.formula()?;
        parser.rest.is_empty().then_some(formula)
    }

    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.lists.iter().flatten()
    }

    pub fn leaves(&self) -> impl Iterator<Item = &Term> {
        self.terms().flat_map(Term::leaves)
    }

    /// Its one term.
    pub fn term(&self) -> Option<&Term> {
        self.terms().exactly_one().ok()
    }

    /// Parts it at the commas that end one chain and start another, as in `1 <= n <= 5, 1 <= m`.
    pub fn chains(self) -> Vec<Self> {
        let mut chains = vec![Self::default()];
        for (at, list) in self.lists.iter().enumerate() {
            let chain = chains.last_mut().expect("there is one");
            let (before, after) =
                (chain.relations.last().copied(), self.relations.get(at).copied());
            let (first, last) = (&list[0], &list[list.len() - 1]);
            let is_bound =
                |term: &Term| term.is_constant() || matches!(term, Term::Binary('-' | '+', ..));
            let is_repeated = |term: &Term| self.terms().filter(|other| *other == term).count() > 1;
            let is_apart =
                [before, after].iter().any(|one| matches!(one, Some("!=" | "==" | "in")));
            let cut = match (before, after) {
                _ if list.len() == 1 || list.contains(&Term::Dots) => None,
                (Some(_), Some(_)) if first.is_constant() || is_apart => Some(1),
                (Some(_), Some(_))
                    if list.len() == 2
                        && chain.lists.len() == 1
                        && !chain.lists[0][0].is_constant()
                        && !self.lists[at + 1][0].is_constant()
                        && matches!((&chain.lists[0][0], first), (Term::Name(_, one), Term::Name(_, other)) if one == other) =>
                {
                    Some(1)
                }
                (Some(_), Some(_)) if last.is_constant() => Some(list.len() - 1),
                (Some(_), Some(_))
                    if chain.relations.len() > 1
                        && (list.iter().any(is_repeated)
                            || is_bound(last)
                            || last.has_subscripts() && !first.has_subscripts()
                            || matches!(last, Term::Call(..))) =>
                {
                    Some(1)
                }
                (None, Some(_))
                    if last.is_constant() || is_repeated(first) && list[1..].contains(first) =>
                {
                    Some(list.len() - 1)
                }
                (Some(_), None)
                    if !last.is_constant()
                        && (first.is_constant() || chain.relations.len() > 1) =>
                {
                    Some(1)
                }
                _ => None,
            };
            let (own, next) = list.split_at(cut.unwrap_or(list.len()));
            chain.lists.push(own.into());
            chains.extend(cut.map(|_| Self { lists: vec![next.into()], relations: Vec::new() }));
            chains.last_mut().into_iter().for_each(|chain| chain.relations.extend(after));
        }
        chains
    }
}

struct Parser<'a> {
    rest: &'a [Symbol],
    depth: usize,
    /// How many `|` are open.
    bars: usize,
}

impl Parser<'_> {
    fn take(&mut self, signs: &str) -> Option<char> {
        let (&Sign(sign), rest) = self.rest.split_first()? else { return None };
        signs.contains(sign).then(|| self.rest = rest).map(|()| sign)
    }

    fn formula(&mut self) -> Option<Formula> {
        let mut formula = Formula { lists: vec![self.list()?], relations: Vec::new() };
        while let [Symbol::Relation(relation), rest @ ..] = self.rest {
            self.rest = rest;
            formula.relations.push(relation);
            formula.lists.push(self.list()?);
        }
        Some(formula)
    }

    fn list(&mut self) -> Option<Vec<Term>> {
        let mut terms = Vec::new();
        while terms.is_empty() || self.take(",").is_some() {
            match self.sum()? {
                Term::Row(parts) if parts.contains(&Term::Dots) => terms.extend(parts),
                term => terms.push(term),
            }
        }
        Some(terms)
    }

    fn sum(&mut self) -> Option<Term> {
        let mut term = match self.take("-+") {
            Some('-') => Term::Negated(self.product()?.into()),
            _ => self.product()?,
        };
        while let Some(sign) = self.take("+-") {
            term = term.with(sign, self.product()?);
        }
        Some(term)
    }

    fn product(&mut self) -> Option<Term> {
        let mut term = self.row()?;
        while let Some(sign) = self.take("*/%") {
            term = term.with(sign, self.row()?);
        }
        Some(term)
    }

    fn row(&mut self) -> Option<Term> {
        let mut parts = vec![self.power()?];
        while self.rest.first().is_some_and(|next| match next {
            Sign('|') => self.bars == 0,
            Sign(sign) => "({⌊⌈÷…Σ".contains(*sign),
            other => !matches!(other, Symbol::Relation(_)),
        }) {
            parts.push(self.power()?);
        }
        if parts.len() == 1 { parts.pop() } else { Some(Term::Row(parts)) }
    }

    fn power(&mut self) -> Option<Term> {
        let mut term = self.atom()?;
        loop {
            let is_name = matches!(term, Term::Name(..));
            match (self.take(if is_name { "^_[" } else { "^" }), &mut term) {
                (Some('^'), _) if self.take("-").is_some() => {
                    term = term.with('^', Term::Negated(self.atom()?.into()))
                }
                (Some('^'), _) => term = term.with('^', self.atom()?),
                (Some('['), Term::Name(_, subscripts)) => subscripts.extend(self.closed("]")?),
                (Some(_), Term::Name(_, subscripts)) if self.take("{").is_some() => {
                    subscripts.extend(self.closed("}")?)
                }
                (Some(_), Term::Name(_, subscripts)) => subscripts.push(self.atom()?),
                _ => return Some(term),
            }
        }
    }

    /// A list, and the sign that closes it.
    fn closed(&mut self, closing: &str) -> Option<Vec<Term>> {
        (self.depth < MAX_DEPTH).then_some(())?;
        let bars = std::mem::replace(&mut self.bars, usize::from(closing == "|"));
        self.depth += 1;
        let list = self.list()?;
        (self.depth, self.bars) = (self.depth - 1, bars);
        self.take(closing).map(|_| list)
    }

    fn atom(&mut self) -> Option<Term> {
        let (first, rest) = self.rest.split_first()?;
        self.rest = rest;
        let single = |mut list: Vec<Term>| if list.len() == 1 { list.pop() } else { None };
        Some(match first {
            Symbol::Number(digits) => Term::Number(digits.clone()),
            Symbol::Text(text) => Term::Text(text.clone()),
            Symbol::Name(name) if FUNCTIONS.contains(&&**name) && self.take("(⟨").is_some() => {
                Term::Call(
                    if ["abs", "len", "length"].contains(&&**name) { "|" } else { name }.into(),
                    self.closed(")⟩")?,
                )
            }
            Symbol::Name(name) => Term::name(name),
            Sign('…') => Term::Dots,
            Sign(sign @ ('(' | '{')) => match self.closed(")}")? {
                list if list.len() == 1 => single(list)?,
                list => Term::List(if *sign == '(' { '(' } else { '⟨' }, list),
            },
            Sign(sign @ ('⟨' | '[')) => Term::List(*sign, self.closed("⟩]")?),
            Sign('|') => Term::Call("|".into(), self.closed("|")?),
            Sign('÷') => self.atom()?.with('/', self.atom()?),
            Sign(sign @ ('⌊' | '⌈')) => match single(self.closed("⌋⌉")?)? {
                Term::Binary('/', top, bottom) => Term::Binary(*sign, top, bottom),
                _ => return None,
            },
            Sign('Σ') => {
                // The lower limit must be the first index. The upper one follows the term.
                let mut upper = None;
                while let Some(side) = self.take("_^") {
                    let limit = match self.take("{") {
                        Some(_) => self.formula().filter(|_| self.take("}").is_some())?,
                        None => Formula { lists: vec![vec![self.atom()?]], relations: Vec::new() },
                    };
                    let is_first = || matches!(limit.lists[1][0].constant(), Some(0 | 1));
                    (limit.relations.is_empty() || is_first() || limit.lists.len() == 3)
                        .then_some(())?;
                    if side == '^' || limit.lists.len() == 3 {
                        upper = limit.terms().last().cloned();
                    }
                }
                Term::Call("sum".into(), [self.product()?].into_iter().chain(upper).collect())
            }
            _ => return None,
        })
    }
}
