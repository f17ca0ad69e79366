//! Finds the layouts that fit some inputs, by trying what each number might count.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;

/// A line with more words than this is an array or a text.
const MAX_FIELDS: usize = 10;
/// At each depth of repeats: the most items in a row, and how many partial layouts are followed up.
const MAX_ITEMS: [usize; 3] = [40, 5, 1];
const MAX_STEPS: [usize; 3] = [60, 24, 5];
/// How many ways to reach one place are followed up.
const MAX_WAYS: usize = 4;

/// A value of the layout: a number for its line, and its place there.
pub type Name = (usize, usize);

/// The value of a name, plus a little.
pub type Count = (Name, i128);

#[derive(Clone)]
pub enum Field {
    Literal(String),
    Value(Name),
    Array(Name, Count),
    /// One word, with so many letters.
    Letters(Name, Count),
    /// All of the line, whatever it holds.
    Text(Name),
}

#[derive(Clone)]
pub enum Item {
    /// One of these lines.
    Line(Vec<Vec<Field>>),
    /// Without a count, it runs to the end.
    Repeat(Option<Count>, Vec<Item>),
}

pub struct Line<'a> {
    text: &'a [u8],
    length: usize,
}

/// A place in one input.
#[derive(Clone)]
pub struct Cursor<'a> {
    lines: &'a [Line<'a>],
    at: usize,
    /// Each single value, with the line and the place at which it was last read.
    read: Vec<(Name, usize, usize)>,
}

pub fn lines(input: &[u8]) -> Vec<Line<'_>> {
    let texts = input
        .split_inclusive(|&byte| byte == b'\n')
        .map(|line| line.strip_suffix(b"\n").unwrap_or(line));
    texts.map(|text| Line { text, length: words(text).count() }).collect()
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b' ').filter(|word| !word.is_empty())
}

/// Told of each value that is read, with the place just after the values before it.
pub type Visit<'v> = Option<&'v mut dyn FnMut(Name, &[u8], &Cursor)>;

impl<'a> Cursor<'a> {
    pub fn new(lines: &'a [Line<'a>]) -> Self {
        Self { lines, at: 0, read: Vec::new() }
    }

    pub fn count(&self, (name, offset): Count) -> Option<usize> {
        let &(_, line, place) = self.read.iter().find(|one| one.0 == name)?;
        let value: u32 =
            str::from_utf8(words(self.lines[line].text).nth(place)?).ok()?.parse().ok()?;
        usize::try_from(i128::from(value) + offset).ok()
    }

    pub fn pass(&mut self, items: &[Item], visit: &mut Visit) -> Option<()> {
        items.iter().try_for_each(|item| match item {
            Item::Line(choices) => choices.iter().find_map(|fields| self.line(fields, visit)),
            Item::Repeat(count, body) => {
                let mut left = count.map_or(Some(usize::MAX), |count| self.count(count))?;
                let outer = self.read.len();
                while left > 0 && (count.is_some() || self.at < self.lines.len()) {
                    let before = self.at;
                    // A body that reads no line would never end.
                    self.pass(body, visit).filter(|()| self.at > before)?;
                    left -= 1;
                }
                self.read.truncate(outer);
                Some(())
            }
        })
    }

    fn line(&mut self, fields: &[Field], visit: &mut Visit) -> Option<()> {
        let (line, mut length) = (self.lines.get(self.at)?, 0);
        let mut rest = words(line.text);
        for field in fields {
            let (name, count) = match *field {
                Field::Literal(ref word) => (None, (rest.next()? == word.as_bytes()).then_some(1)?),
                Field::Value(name) => {
                    self.read.retain(|one| one.0 != name);
                    self.read.push((name, self.at, length));
                    (Some(name), 1)
                }
                Field::Array(name, count) => (Some(name), self.count(count)?),
                Field::Letters(name, count) => {
                    (Some(name), (line.text.len() == self.count(count)?).then_some(1)?)
                }
                Field::Text(name) => {
                    visit.iter_mut().for_each(|visit| visit(name, line.text, self));
                    (None, line.length)
                }
            };
            length += count;
            if let Some((visit, name)) = visit.as_mut().zip(name) {
                rest.by_ref().take(count).for_each(|word| visit(name, word, self));
            }
        }
        (length == line.length).then(|| self.at += 1)
    }
}

/// The layouts that fit all the inputs, the simplest first.
pub fn layouts(inputs: &[Vec<Line>]) -> Vec<Vec<Item>> {
    let cursors = inputs.iter().map(|lines| Cursor::new(lines)).collect_vec();
    let mut budget = 100_000 + 40 * inputs.iter().map(Vec::len).sum::<usize>();
    let mut found = sequences(&cursors, 0, &mut budget);
    found.push(vec![Item::Repeat(None, vec![Item::Line(vec![vec![Field::Text((0, 0))]])])]);
    found
}

/// How much a layout leaves unexplained, or owes to chance.
fn cost(items: &[Item]) -> usize {
    let offset = |count: &Count| 3 * usize::from(count.1 != 0);
    let field = |field: &Field| match field {
        Field::Text(_) => 30,
        Field::Array(_, count) => 4 + offset(count),
        Field::Letters(_, count) => 2 + offset(count),
        Field::Value(_) => 3,
        Field::Literal(_) => 1,
    };
    let item = |item: &Item| match item {
        Item::Line(choices) => choices.iter().flatten().map(field).sum(),
        Item::Repeat(count, body) => {
            count.as_ref().map_or(12, |count| 1 + offset(count)) + cost(body)
        }
    };
    items.iter().map(item).sum()
}

/// The rows of items that fit from here on, the cheapest first: to the end at depth 0, and otherwise any distance.
fn sequences(start: &[Cursor], depth: usize, budget: &mut usize) -> Vec<Vec<Item>> {
    let mut open = BTreeMap::from([((0, 0), (Vec::new(), start.to_vec()))]);
    let (mut found, mut ways, mut steps, mut serial) = (Vec::new(), HashMap::new(), 0, 0);
    while let Some(((own, _), (items, cursors))) = open.pop_first() {
        let times = ways.entry(cursors.iter().map(|one| one.at).collect_vec()).or_insert(0);
        if *times == MAX_WAYS {
            continue;
        }
        (*times, steps) = (*times + 1, steps + 1);
        let has_ended = cursors.iter().all(|one| one.at == one.lines.len());
        found.extend(
            (if depth == 0 { has_ended } else { !items.is_empty() }).then(|| items.clone()),
        );
        if steps == MAX_STEPS[depth]
            || depth == 0 && found.first().is_some_and(|best| own > cost(best) + 6)
        {
            break;
        }
        let next = (items.len() < MAX_ITEMS[depth]).then(|| candidates(&cursors, depth, budget));
        for item in next.into_iter().flatten().map(|item| [item]) {
            let mut after = cursors.clone();
            let fits =
                *budget > 0 && after.iter_mut().all(|one| one.pass(&item, &mut None).is_some());
            let passed: usize =
                after.iter().zip(&cursors).map(|(after, before)| after.at - before.at).sum();
            (*budget, serial) = (budget.saturating_sub(1 + passed), serial + 1);
            open.extend(
                fits.then(|| ((own + cost(&item), serial), ([&items[..], &item].concat(), after))),
            );
        }
    }
    found
}

/// What the next lines may be, going by the longest input.
fn candidates(cursors: &[Cursor], depth: usize, budget: &mut usize) -> Vec<Item> {
    let going_on = cursors.iter().filter(|one| one.at < one.lines.len()).cloned().collect_vec();
    let Some(cursor) = going_on.iter().max_by_key(|one| one.lines.len()) else { return Vec::new() };
    let (line, first) =
        (&cursor.lines[cursor.at], 8 * cursors.iter().map(|one| one.at).sum::<usize>() + depth);
    let name = |place: usize| (first, place);
    let known = cursor.read.iter().rev().take(MAX_FIELDS).rev().map(|one| one.0);
    let counts = [0, -1, 1]
        .into_iter()
        .cartesian_product(known.collect_vec())
        .map(|(offset, name)| (name, offset));
    let counts = counts.filter_map(|count| Some((count, cursor.count(count)?))).collect_vec();
    let mut lines = Vec::new();
    for &(count, value) in &counts {
        lines.extend((value == line.length).then(|| vec![Field::Array(name(0), count)]));
        let is_text = line.length == 1
            && value == line.text.len()
            && (!line.text[0].is_ascii_digit() || line.text[0] == b'0' && value > 1 || value > 18);
        lines.extend(is_text.then(|| vec![Field::Letters(name(0), count)]));
    }
    lines.extend(
        (1..=MAX_FIELDS)
            .contains(&line.length)
            .then(|| (0..line.length).map(|at| Field::Value(name(at))).collect()),
    );
    lines.push(vec![Field::Value(name(0)), Field::Array(name(1), (name(0), 0))]);
    lines.extend((line.length > MAX_FIELDS || depth > 0).then(|| vec![Field::Text(name(0))]));
    let mut items = lines.into_iter().map(|fields| Item::Line(vec![fields])).collect_vec();
    let repeats =
        counts.iter().filter(|count| (1..=cursor.lines.len() - cursor.at).contains(&count.1));
    let repeats =
        repeats.map(|count| Some(count.0)).chain((depth == 0).then_some(None)).collect_vec();
    if depth < 2 && !repeats.is_empty() {
        let bodies = sequences(&going_on, depth + 1, budget);
        for count in repeats {
            let kinds = kinds_of_line(cursors, count, first).map(|kinds| vec![kinds]);
            items.extend(bodies.iter().cloned().chain(kinds).map(|body| Item::Repeat(count, body)));
        }
    }
    items
}

/// The lines of a repeat as alternatives, if the first word of each tells how many follow.
fn kinds_of_line(cursors: &[Cursor], count: Option<Count>, first: usize) -> Option<Item> {
    let lines = cursors.iter().flat_map(|cursor| {
        cursor.lines[cursor.at..]
            .iter()
            .take(count.and_then(|count| cursor.count(count)).unwrap_or(usize::MAX))
    });
    let kinds = lines
        .take(10_000)
        .map(|line| (words(line.text).next(), line.length))
        .unique()
        .take(9)
        .sorted()
        .collect_vec();
    let is_apt = kinds.len() < 9
        && kinds.iter().map(|kind| kind.0).all_unique()
        && !kinds.iter().map(|kind| kind.1).all_equal();
    let choice = |(number, &(word, length)): (usize, &(Option<&[u8]>, usize))| {
        let word = str::from_utf8(word?)
            .ok()
            .filter(|word| !word.contains(['"', '\\']) && length <= MAX_FIELDS)?;
        let values = (1..length).map(|at| Field::Value((first + 4, number * MAX_FIELDS + at)));
        Some([Field::Literal(word.into())].into_iter().chain(values).collect())
    };
    is_apt.then(|| kinds.iter().enumerate().map(choice).collect::<Option<_>>().map(Item::Line))?
}
