//! Lays the samples over a layout. They settle what the words leave open, such as whether values
//! share a line, and show what each value holds.

use itertools::Itertools;

use super::Sample;
use super::formula::Term;
use super::model::{Field, Id, Item, Model, Seen, Type, lead_of};
use super::spelling::slot;

/// How often the layout may be changed, and how many distinct words are kept of a value.
const MAX_CHANGES: usize = 12;
const MAX_WORDS: usize = 2000;

enum Stop {
    /// The layout has been changed, so the samples are laid over it again.
    Changed,
    /// The number of the line that does not fit, and the values that were expected there.
    Misfit(usize, Vec<Id>),
}

/// The sample and the line in it that do not fit, and what was expected.
pub struct Misfit<'a> {
    pub sample: &'a Sample,
    pub line: usize,
    pub expected: Vec<Id>,
}

struct Walk<'a> {
    model: &'a mut Model,
    lines: Vec<Vec<&'a str>>,
    at: usize,
    /// The latest of each number.
    numbers: Vec<Option<i128>>,
    /// The values that count the repeats so far.
    rows: Vec<Id>,
}

pub fn fit<'a>(model: &mut Model, samples: &'a [Sample]) -> Result<(), Misfit<'a>> {
    let mut layout = std::mem::take(&mut model.layout);
    let mut outcome = Ok(());
    for changes in 0..=MAX_CHANGES {
        model.values.iter_mut().for_each(|value| value.seen = Seen::default());
        let stop = samples.iter().find_map(|sample| {
            let lines = sample
                .input
                .trim_end()
                .lines()
                .map(|line| line.split_whitespace().collect())
                .collect();
            let mut walk = Walk {
                numbers: vec![None; model.values.len()],
                model,
                lines,
                at: 0,
                rows: Vec::new(),
            };
            let walked = walk.items(&mut layout);
            let rest = (walk.at < walk.lines.len()).then(|| Stop::Misfit(walk.at, Vec::new()));
            Some((sample, walked.err().or(rest)?))
        });
        outcome = match stop {
            None => Ok(()),
            Some((_, Stop::Changed)) if changes < MAX_CHANGES => {
                model.strain += 1;
                continue;
            }
            Some((sample, Stop::Changed)) => Err(Misfit { sample, line: 1, expected: Vec::new() }),
            Some((sample, Stop::Misfit(line, expected))) => {
                Err(Misfit { sample, line: line + 1, expected })
            }
        };
        break;
    }
    model.layout = layout;
    for value in &mut model.values {
        let is_number = |word: &String| {
            word.parse::<f64>().is_ok()
                && word.ends_with(|c: char| c.is_ascii_digit())
                && !word.contains(char::is_alphabetic)
                && !(word.starts_with('0') && word[1..].starts_with(char::is_numeric))
        };
        if !value.seen.words.iter().all(is_number) {
            model.strain += usize::from(value.kind == Type::Integer);
            value.kind = Type::Text;
        } else if value.kind != Type::Text && value.seen.words.iter().any(|word| word.contains('.'))
        {
            value.kind = Type::Real;
        }
    }
    outcome
}

/// So many lines, each with one of each value.
fn in_rows(ids: &[Id], count: &Term) -> Vec<Item> {
    let line = Item::line(ids.iter().copied().map(Field::One).collect());
    vec![Item::Repeat(Some(count.clone()), vec![line])]
}

impl Walk<'_> {
    fn count(&self, count: &Term) -> Option<usize> {
        count.evaluate(&|id| *self.numbers.get(id)?)?.try_into().ok()
    }

    fn words(&self) -> &[&str] {
        self.lines.get(self.at).map_or(&[], |line| line)
    }

    fn items(&mut self, items: &mut Vec<Item>) -> Result<(), Stop> {
        for number in 0..items.len() {
            let (misfit, is_blank) = (
                Stop::Misfit(self.at, items[number].ids()),
                self.at < self.lines.len() && self.words().is_empty(),
            );
            let next_line = if let Some(Item::Line(kinds)) = items.get(number + 1) {
                kinds[0].clone()
            } else {
                Vec::new()
            };
            let ending = Vec::from_iter(next_line.iter().filter_map(|field| {
                if let Field::Literal(word) = field { Some(&**word) } else { None }
            }));
            let changed = match &mut items[number] {
                Item::Line(kinds)
                    if is_blank
                        && kinds[0].iter().any(|field| !matches!(field, Field::Many(..))) =>
                {
                    vec![Item::line(Vec::new()), Item::Line(kinds.clone())]
                }
                Item::Line(kinds) => {
                    let is_taken = |kind: &Vec<Field>| {
                        lead_of(kind).is_some_and(|word| self.words().first() == Some(&word))
                    };
                    let kind = if kinds.len() == 1 {
                        0
                    } else {
                        kinds.iter().position(is_taken).ok_or(Stop::Misfit(self.at, Vec::new()))?
                    };
                    if self.line(&kinds[kind]) {
                        continue;
                    }
                    let are_numbers = kinds[kind].iter().all(|field| matches!(field, Field::One(id) if !self.model.values[*id].is_text()));
                    if let ([own], next @ [_, ..]) = (&mut kinds[..], &next_line[..])
                        && are_numbers
                        && self.words().len() > own.len()
                        && self.line(&[&own[..], next].concat())
                    {
                        own.extend_from_slice(next);
                        items.remove(number + 1);
                        return Err(Stop::Changed);
                    }
                    match self.changed_line(&kinds[kind]).ok_or(misfit)? {
                        changed if kinds.len() == 1 => changed,
                        _ => return Err(Stop::Changed),
                    }
                }
                Item::Repeat(None, body) => {
                    while self.at < self.lines.len()
                        && (ending.is_empty() || self.words() != ending)
                    {
                        let before = self.at;
                        self.items(body)?;
                        (self.at > before).then_some(()).ok_or(Stop::Misfit(before, Vec::new()))?;
                    }
                    continue;
                }
                Item::Repeat(Some(count), body) => {
                    if let Term::Value(size) = *count
                        && !self.rows.contains(&size)
                    {
                        self.rows.push(size);
                    }
                    let rows = self.count(count).filter(|&rows| rows <= 1_000_000).ok_or(misfit)?;
                    match (&body[..], body.iter().flat_map(Item::ids).collect_vec()) {
                        ([Item::Line(kinds)], ids)
                            if rows > 1
                                && kinds[..] == [[Field::One(*ids.first().unwrap_or(&0))]]
                                && self.words().len() == rows
                                && self.lines.len() - self.at < rows =>
                        {
                            vec![Item::line(vec![Field::Many(ids, count.clone())])]
                        }
                        // "n lines with n numbers" may be n numbers in all.
                        ([Item::Line(kinds)], ids)
                            if rows > 1
                                && kinds[..] == [[Field::Many(ids.clone(), count.clone())]]
                                && self.words().len() == ids.len()
                                && self.words()[0].len() != rows =>
                        {
                            in_rows(&ids, count)
                        }
                        _ => {
                            (0..rows).try_for_each(|_| self.items(body))?;
                            continue;
                        }
                    }
                }
            };
            items.splice(number..=number, changed);
            return Err(Stop::Changed);
        }
        Ok(())
    }

    /// Takes the current line, if it holds these fields.
    fn line(&mut self, fields: &[Field]) -> bool {
        let words = self.lines.get(self.at).cloned().unwrap_or_default();
        let (mut rest, mut read) = (&words[..], Vec::new());
        for field in fields {
            let wanted = match field {
                Field::Many(ids, count) => {
                    self.count(count).and_then(|count| count.checked_mul(ids.len()))
                }
                Field::One(id) if self.model.values[*id].has_spaces => Some(rest.len()),
                _ => Some(1),
            };
            let Some((own, after)) = wanted.and_then(|wanted| rest.split_at_checked(wanted)) else {
                // An empty array may have no line at all.
                return false;
            };
            match field {
                Field::Literal(word) if own != [word] => return false,
                Field::One(id) => {
                    self.numbers[*id] = own.first().and_then(|word| word.parse().ok())
                }
                _ => {}
            }
            read.extend(field.ids().iter().cycle().zip(own));
            rest = after;
        }
        let is_absent = read.is_empty() && matches!(fields, [Field::Many(..)]);
        if !rest.is_empty() {
            return is_absent;
        }
        for (&id, word) in read {
            let numbers = &self.numbers;
            let Seen { words, lengths } = &mut self.model.values[id].seen;
            words.extend((words.len() < MAX_WORDS).then(|| (*word).to_owned()));
            lengths
                .get_or_insert_with(|| (0..id).collect())
                .retain(|&size| numbers[size] == Some(word.len() as i128));
        }
        self.at = (self.at + 1).min(self.lines.len());
        true
    }

    /// Another reading of a line that does not fit.
    fn changed_line(&mut self, fields: &[Field]) -> Option<Vec<Item>> {
        let (words, (last, before)) = (self.words().len(), fields.split_last()?);
        let last_word = self.words().last()?.len();
        let are_single = before.iter().all(|field| !matches!(field, Field::Many(..)));
        let with_last = |field: Field| Some(vec![Item::line([before, &[field]].concat())]);
        match last {
            Field::Many(ids, count)
                if are_single
                    && ids.len() == 1
                    && words == fields.len()
                    && self.count(count) == Some(last_word)
                    && self.model.values[ids[0]].seen.words.iter().all(|word| word.len() == 1) =>
            {
                let value = &mut self.model.values[ids[0]];
                (value.kind, value.length) = (Type::Text, Some(count.clone()));
                with_last(Field::One(ids[0]))
            }
            Field::Many(ids, count) if before.is_empty() && words == ids.len() => {
                Some(in_rows(ids, count))
            }
            Field::One(id)
                if are_single && words > fields.len() && self.model.values[*id].is_text() =>
            {
                let length = self.model.values[*id]
                    .length
                    .clone()
                    .filter(|length| self.count(length) == Some(words - before.len()));
                let value = &mut self.model.values[*id];
                match length {
                    Some(count) => {
                        value.length = Some(Term::number(1));
                        with_last(Field::Many(vec![*id], count))
                    }
                    None => (!std::mem::replace(&mut value.has_spaces, true))
                        .then(|| with_last(last.clone()))?,
                }
            }
            Field::One(id) if are_single && words > fields.len() => {
                // The words named an array, and gave no length.
                let (length, is_bare) =
                    (Some((words - before.len()) as i128), self.model.values[*id].tag.is_none());
                let sizes = (0..*id).filter(|&size| {
                    self.numbers[size] == length && Some(size) != self.model.tests && is_bare
                });
                let size = sizes.min_by_key(|size| self.rows.contains(size))?;
                self.model.doubts.push(format!(
                    "{} is taken to have {} values, as in the samples",
                    slot(*id),
                    slot(size)
                ));
                self.model.values[*id].is_indexed = true;
                with_last(Field::Many(vec![*id], Term::Value(size)))
            }
            _ if words < fields.len()
                && fields[..words].iter().all(|field| matches!(field, Field::One(_))) =>
            {
                Some(vec![Item::line(fields[..words].into()), Item::line(fields[words..].into())])
            }
            _ => None,
        }
    }
}
