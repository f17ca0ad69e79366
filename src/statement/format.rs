//! Reads a layout that is shown as a format, with dots for what repeats.

use itertools::Itertools;

use super::formula::{Formula, Term};
use super::model::{Field, Item, Model, Type, Value, ids_of};
use super::regex;
use super::symbols::{Symbol, symbols};

const MAX_LINES: usize = 60;

/// A part of a format, in which names still have the subscripts that are yet to be folded.
#[derive(Clone)]
enum Shape {
    Atom(Term),
    Line {
        shapes: Vec<Shape>,
        is_joined: bool,
    },
    /// Some values of a line, or some lines, with their first index and their last if those are written.
    Run {
        body: Vec<Shape>,
        ends: Option<[Term; 2]>,
    },
}

impl Shape {
    fn is_dots(&self) -> bool {
        match self {
            Self::Atom(term) => *term == Term::Dots,
            Self::Line { shapes, .. } => shapes.iter().all(Self::is_dots),
            Self::Run { .. } => false,
        }
    }

    fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Atom(Term::Name(one, _)), Self::Atom(Term::Name(other, _))) => one == other,
            (Self::Atom(one), Self::Atom(other)) => one == other && *one != Term::Dots,
            (Self::Line { shapes: one, .. }, Self::Line { shapes: other, .. })
            | (Self::Run { body: one, .. }, Self::Run { body: other, .. }) => are_alike(one, other),
            _ => false,
        }
    }

    fn each_name(&mut self, visit: &mut dyn FnMut(&str, &mut Vec<Term>)) {
        match self {
            Self::Atom(Term::Name(stem, subscripts)) => visit(stem, subscripts),
            Self::Line { shapes, .. } | Self::Run { body: shapes, .. } => {
                shapes.iter_mut().for_each(|shape| shape.each_name(visit))
            }
            Self::Atom(_) => {}
        }
    }
}

fn are_alike(one: &[Shape], other: &[Shape]) -> bool {
    one.len() == other.len() && one.iter().zip(other).all(|(one, other)| one.is_like(other))
}

/// The names and literals of one line of a format.
pub fn atoms(line: &str) -> Option<Vec<Term>> {
    let is_marked = line.contains('$');
    let outside = |found: &regex_lite::Captures| match (found.get(1), &found[0]) {
        (Some(math), _) => format!("\u{1}{}\u{1}", math.as_str()),
        (_, word)
            if word.starts_with('‹') || regex!(r"^[.:…⋮]+$").is_match(word) && word != "." =>
        {
            word.to_owned()
        }
        (_, word)
            if is_marked && word.len() > 1 && !word.contains('_')
                || regex!(r"^[-+?!*=<>#]$").is_match(word) =>
        {
            format!("‹{word}›")
        }
        (_, word) => word.to_owned(),
    };
    let line = regex!(r"\$([^$]*)\$|‹[^›]*›|(?:[^\s$‹{]|\{[^}]*\})+").replace_all(line, outside);
    let mut symbols = symbols(&line.replace(' ', " \u{1}"));
    symbols
        .iter_mut()
        .filter(|symbol| **symbol == Symbol::Sign('.'))
        .for_each(|dot| *dot = Symbol::Sign('…'));
    let formula = Formula::parse(&symbols).filter(|formula| formula.relations.is_empty())?;
    let mut atoms = formula
        .terms()
        .flat_map(Term::flat)
        .cloned()
        .dedup_by(|a, b| *a == Term::Dots && a == b)
        .collect_vec();
    // `query 1` is written for `query_1`.
    if let [Term::Name(stem, subscripts), index] = &mut atoms[..]
        && stem.len() > 3
        && subscripts.is_empty()
        && is_placeholder(stem)
    {
        subscripts.push(index.clone());
        atoms.pop();
    }
    Some(atoms)
}

fn is_placeholder(stem: &str) -> bool {
    regex!(r"(?i)^(query|case|test|testcase|operation|event|command|instruction)$").is_match(stem)
}

/// Parts `A_{11}` and `A_{1N}` into two subscripts each, where the first of a name shows that it has two.
fn part_subscripts(lines: &mut [Shape]) {
    let mut doubled = Vec::new();
    let mut note = |stem: &str, subscripts: &mut Vec<Term>| {
        doubled.extend(matches!(&subscripts[..], [Term::Number(digits)] if ["11", "00", "12"].contains(&&**digits)).then(|| stem.to_owned()));
    };
    lines.iter_mut().for_each(|line| line.each_name(&mut note));
    let mut part = |stem: &str, subscripts: &mut Vec<Term>| match &subscripts[..] {
        _ if !doubled.iter().any(|one| one == stem) => {}
        [Term::Row(parts)] => *subscripts = parts.clone(),
        [Term::Number(digits)] if digits.len() == 2 => {
            *subscripts = digits.chars().map(|digit| Term::Number(digit.into())).collect()
        }
        [Term::Name(name, inner)] if name.len() == 2 => {
            *subscripts = vec![Term::name(&name[..1]), Term::Name(name[1..].into(), inner.clone())]
        }
        _ => {}
    };
    lines.iter_mut().for_each(|line| line.each_name(&mut part));
}

/// The run from `first` to `last`, without the subscript in which they differ.
fn run(mut first: Vec<Shape>, last: &mut [Shape]) -> Shape {
    let (mut others, mut ends) = (Vec::new(), None);
    last.iter_mut()
        .for_each(|shape| shape.each_name(&mut |_, subscripts| others.push(subscripts.clone())));
    let mut others = others.into_iter();
    let mut fold = |_: &str, subscripts: &mut Vec<Term>| {
        let other = others.next().unwrap_or_default();
        if let Some(at) = subscripts.iter().zip(&other).position(|(one, other)| one != other) {
            let own = subscripts.remove(at);
            ends.get_or_insert([own, other[at].clone()]);
        } else if other.is_empty() {
            subscripts.clear();
        }
    };
    first.iter_mut().for_each(|shape| shape.each_name(&mut fold));
    Shape::Run { body: first, ends }
}

/// Replaces each stretch of like parts that has dots in it by a run, the shortest periods first.
fn fold(shapes: &mut Vec<Shape>) -> Option<()> {
    shapes.dedup_by(|one, other| one.is_dots() && other.is_dots());
    while shapes.iter().any(Shape::is_dots) {
        let is_period = |&(period, dots): &(usize, usize)| {
            let after = shapes.get(dots + 1..=dots + period);
            dots >= period
                && after.is_some_and(|after| are_alike(&shapes[dots - period..dots], after))
        };
        let mut places =
            (1..=8).cartesian_product(shapes.iter().positions(Shape::is_dots).collect_vec());
        let (period, dots, mut end) = match places.find(is_period) {
            Some((period, dots)) => (period, dots, dots + 1 + period),
            // Nothing follows the dots, so what stands twice before them repeats.
            None => {
                let dots = shapes
                    .len()
                    .checked_sub(1)
                    .filter(|&dots| dots > 0 && shapes[dots].is_dots())?;
                let is_twice = |&period: &usize| {
                    are_alike(
                        &shapes[dots - period..dots],
                        &shapes[dots - 2 * period..dots - period],
                    )
                };
                ((1..=dots / 2).find(is_twice).unwrap_or(1), dots, shapes.len())
            }
        };
        let (mut start, model) = (dots - period, shapes[dots - period..dots].to_vec());
        // Two arrays of one name do not follow each other, so all that is alike belongs to this one.
        while start >= period && are_alike(&shapes[start - period..start], &model) {
            start -= period;
        }
        while shapes.get(end..end + period).is_some_and(|next| are_alike(next, &model)) {
            end += period;
        }
        let last = (end - period).max(dots + 1)..end;
        let folded = run(shapes[start..start + period].to_vec(), &mut shapes[last]);
        shapes.splice(start..end, [folded]);
    }
    Some(())
}

/// The line that could not be read.
pub type Unread = String;

fn shapes(lines: &[String]) -> Result<Vec<Shape>, Unread> {
    let line = |text: &String| {
        let is_joined = regex!(r"_ ?(\{[^}]*\}|\w)\$*[A-Za-z]").is_match(text);
        let shapes =
            atoms(text).filter(|atoms| atoms.len() <= MAX_LINES).ok_or_else(|| text.clone())?;
        Ok(Shape::Line { shapes: shapes.into_iter().map(Shape::Atom).collect(), is_joined })
    };
    let mut all = lines.iter().take(MAX_LINES).map(line).collect::<Result<Vec<_>, Unread>>()?;
    part_subscripts(&mut all);
    for (line, text) in all.iter_mut().zip(lines).filter(|(line, _)| !line.is_dots()) {
        if let Shape::Line { shapes, .. } = line {
            fold(shapes).ok_or_else(|| text.clone())?;
        }
    }
    fold(&mut all).filter(|()| lines.len() <= MAX_LINES).ok_or_else(|| lines.join(" / "))?;
    Ok(all)
}

struct Reader<'a> {
    model: &'a mut Model,
    /// The formats that follow, which show a test or the kinds of query.
    others: &'a [Vec<String>],
}

/// Lays out the input from the first of `formats`. A repeat of queries whose kinds no format shows is left empty.
pub fn read(model: &mut Model, formats: &[Vec<String>]) -> Result<(), Unread> {
    let (first, others) = formats.split_first().ok_or_else(String::new)?;
    let mut reader = Reader { model, others };
    let mut layout = reader.items(&shapes(first)?, &[]).ok_or_else(|| first.join(" / "))?;
    // The number of tests may be shown by itself, and then one test.
    if let [next, ..] = reader.others
        && reader.has_only_tests()
        && layout.len() == 1
    {
        reader.model.tests = Some(0);
        layout.push(Item::Repeat(
            Some(Term::Value(0)),
            reader.placeholder(&[1]).ok_or_else(|| next.join(" / "))?,
        ));
    }
    model.layout = layout;
    Ok(())
}

impl Reader<'_> {
    /// Whether the one value so far is called `t`.
    fn has_only_tests(&self) -> bool {
        matches!(&self.model.values[..], [only] if only.stem.eq_ignore_ascii_case("t"))
    }

    /// The count of a run, and the first indices of what it holds.
    fn count(&self, ends: Option<&[Term; 2]>, firsts: &[i128]) -> Option<(Term, Vec<i128>)> {
        let (first, last) = match ends {
            Some([first, last]) => (first.constant()?, self.model.count(last)?),
            None => (1, (!self.model.values.is_empty()).then_some(Term::Value(0))?),
        };
        Some((last.plus(1 - first), [&[first], firsts].concat()))
    }

    fn items(&mut self, shapes: &[Shape], firsts: &[i128]) -> Option<Vec<Item>> {
        let mut items = Vec::new();
        for shape in shapes {
            match shape {
                Shape::Line { shapes, .. }
                    if !firsts.is_empty()
                        && matches!(&shapes[..], [Shape::Atom(Term::Name(stem, _))]
                            if is_placeholder(stem) || stem == "op" && !self.others.is_empty()) =>
                {
                    items.extend(self.placeholder(firsts)?);
                }
                Shape::Line { shapes, is_joined } => {
                    items.push(Item::line(self.fields(shapes, firsts, *is_joined)?))
                }
                Shape::Run { body, ends } => {
                    let (count, firsts) = self.count(ends.as_ref(), firsts)?;
                    let is_tests = count == Term::Value(0) && self.has_only_tests();
                    self.model.tests = self.model.tests.or(is_tests.then_some(0));
                    items.push(Item::Repeat(Some(count), self.items(body, &firsts)?));
                }
                Shape::Atom(_) => return None,
            }
        }
        Some(items)
    }

    /// What the other formats show: the lines of a test, or a line for each kind of query.
    fn placeholder(&mut self, firsts: &[i128]) -> Option<Vec<Item>> {
        let is_led = |line: &String| {
            matches!(atoms(line).unwrap_or_default().first(), Some(Term::Number(_) | Term::Text(_)))
        };
        let Some((next, rest)) = self.others.split_first() else { return Some(Vec::new()) };
        if !next.iter().all(is_led) {
            self.others = rest;
            return self.items(&shapes(next).ok()?, firsts);
        }
        let mut kinds = Vec::new();
        for line in std::mem::take(&mut self.others).iter().flatten() {
            let [Shape::Line { shapes, is_joined }] = &shapes(std::slice::from_ref(line)).ok()?[..]
            else {
                return None;
            };
            kinds.push(self.fields(shapes, firsts, *is_joined)?);
        }
        Some(vec![Item::Line(kinds)])
    }

    fn fields(&mut self, shapes: &[Shape], firsts: &[i128], is_joined: bool) -> Option<Vec<Field>> {
        if is_joined
            && let [first @ Shape::Atom(Term::Name(stem, _)), _, ..] = shapes
            && shapes.iter().all(|shape| shape.is_like(first))
        {
            let length = Some(Term::number(shapes.len() as i128));
            let value = Value {
                stem: stem.clone(),
                is_indexed: true,
                kind: Type::Text,
                length,
                ..Value::default()
            };
            return Some(vec![Field::One(self.model.add(value)?)]);
        }
        let mut fields = Vec::new();
        for shape in shapes {
            fields.push(match shape {
                Shape::Atom(Term::Number(text) | Term::Text(text)) => Field::Literal(text.clone()),
                Shape::Atom(name @ Term::Name(..)) => {
                    let mut value = Value { firsts: firsts.into(), ..Value::named(name, 0) };
                    value.is_indexed |=
                        !firsts.is_empty() && self.model.tests.is_none_or(|_| firsts.len() > 1);
                    Field::One(self.model.add(value)?)
                }
                Shape::Run { body, ends } => {
                    let (count, firsts) = self.count(Some(ends.as_ref()?), firsts)?;
                    let ids = ids_of(&self.fields(body, &firsts, false)?);
                    ids.iter().for_each(|&id| self.model.values[id].is_indexed = true);
                    match ids[..] {
                        [id] if is_joined => {
                            (self.model.values[id].kind, self.model.values[id].length) =
                                (Type::Text, Some(count));
                            Field::One(id)
                        }
                        _ => Field::Many(Some(ids).filter(|ids| ids.len() == body.len())?, count),
                    }
                }
                _ => return None,
            });
        }
        Some(fields)
    }
}
