//! Finds the layout that a statement gives and that its samples fit, trying other readings until one does.

use itertools::Itertools;

use super::clause::{self, Clause};
use super::contents::Reach;
use super::fit::{self, Misfit};
use super::lines::Teller;
use super::model::{Field, Item, Model};
use super::page::{MAX_TOKENS, Page, STORY, Section};
use super::{Sample, format, phrases, tokens};
use crate::text::escape;

/// How many clauses are each tried as no part of the layout.
const MAX_LEFT_OUT: usize = 10;

pub struct Reading {
    pub model: Model,
    /// Those that may hold rules.
    pub clauses: Vec<Clause>,
    /// Why the layout is wrong, if it is.
    pub obstacle: Option<String>,
}

#[derive(Clone, Copy, Default)]
struct Leaning {
    reach: Reach,
    /// A clause that only looks as if it said what a line holds.
    left_out: Option<usize>,
}

pub fn read(page: &Page, samples: &[Sample]) -> Reading {
    let first = read_with(page, samples, Leaning::default());
    if first.obstacle.is_none() && first.model.strain == 0 {
        return first;
    }
    let [near, far] = [Reach::Near, Reach::Far]
        .map(|reach| read_with(page, samples, Leaning { reach, left_out: None }));
    let first = [first, near, far]
        .into_iter()
        .min_by_key(|reading| {
            reading.obstacle.as_ref().map_or(reading.model.strain, |_| usize::MAX)
        })
        .expect("there are three");
    if first.obstacle.is_none() {
        return first;
    }
    let suspects =
        first.clauses.iter().positions(|clause| clause.is_layout && !clause.has_bounds_aside());
    let others = suspects
        .take(MAX_LEFT_OUT)
        .cartesian_product([Reach::Usual, Reach::Near])
        .map(|(at, reach)| Leaning { reach, left_out: Some(at) });

    let dense = |sample: &Sample| Sample {
        input: sample
            .input
            .lines()
            .filter(|line| !line.trim().is_empty())
            .map(|line| format!("{line}\n"))
            .collect(),
        ..sample.clone()
    };
    // A spec has no lines that stand only between rows.
    let without_blanks = || {
        let mut reading =
            read_with(page, &samples.iter().map(dense).collect_vec(), Leaning::default());
        reading.model.guesses.push("The samples have empty lines, which these inputs lack.".into());
        reading
    };
    let mut readings = others
        .map(|leaning| read_with(page, samples, leaning))
        .chain(std::iter::once_with(without_blanks));
    let fitting = readings.find(|reading| reading.obstacle.is_none());
    drop(readings);
    fitting.unwrap_or(first)
}

fn is_shown_as_format(page: &Page) -> bool {
    let has_subscripts = |first: &Vec<String>| first.len() > 1 && first.concat().contains('_');
    page.formats.first().is_some_and(|first| page.says("@shows-format") || has_subscripts(first))
        || page.sentences.iter().all(|one| one.0 != Section::Input)
}

fn read_with(page: &Page, samples: &[Sample], leaning: Leaning) -> Reading {
    let (mut model, mut clauses) = (Model::default(), Vec::new());
    for (number, (section, sentence)) in page.sentences.iter().enumerate() {
        let is_example =
            *section == Section::Note && phrases::has("@about-sample", &sentence.tokens);
        let may_guarantee = *section != Section::Other && !is_example;
        if *section <= Section::Constraints
            || may_guarantee && phrases::has("@guarantees-elsewhere", &sentence.tokens)
        {
            match sentence.tokens.len() <= MAX_TOKENS {
                true => clauses.extend(clause::clauses(number, sentence)),
                false => drop(model.promises.insert(number)),
            }
        }
    }
    let shown = is_shown_as_format(page).then(|| format::read(&mut model, &page.formats));
    let mut teller = Teller::new(&mut model, leaning.reach);
    for (at, clause) in clauses.iter_mut().enumerate() {
        match &page.sentences[clause.sentence] {
            (Section::Input, _) if leaning.left_out == Some(at) => {}
            (Section::Input, sentence) if shown.is_none() => teller.tell(clause, sentence.is_item),
            (Section::Input, sentence) => _ = teller.kinds_of_line(clause, sentence.is_item),
            _ => {}
        }
    }
    let last = clauses.iter().rfind(|clause| clause.is_layout).map_or(0, |clause| clause.sentence);
    // The kinds of query may stand only in the legend.
    if teller.awaits_kinds(shown.is_some()) {
        let items = page.prose(STORY).filter(|one| page.sentences[one.0].1.is_item);
        let firsts = items
            .map(|(number, _)| clause::clauses(number, &page.sentences[number].1).swap_remove(0));
        clauses.extend(
            firsts
                .filter_map(|mut clause| teller.kinds_of_line(&mut clause, true).then_some(clause))
                .map(Clause::only_asides),
        );
    }
    teller.finish(last);
    // A name that a description only mentions often comes again, on its own line.
    let names = model.values.iter().filter(|value| !value.stem.is_empty());
    model.strain = names.duplicates_by(|value| (&value.stem, &value.tag)).count();
    if page.says("@tests-to-the-end")
        && !page.says("@counts-tests")
        && model.tests.is_none()
        && (shown.is_none() || page.says("@ends-with-line"))
    {
        repeat_to_the_end(&mut model, page, samples);
    }
    let obstacle = match shown {
        Some(Err(line)) => Some(format!(
            "cannot read this part of the format: {}",
            escape::clip(&escape::inert(&tokens::readable(&line)), 300)
        )),
        _ if model.ids().is_empty() => {
            Some(format!("cannot read what the input holds, from {} on", page.quote(0)))
        }
        _ => fit::fit(&mut model, samples).err().map(|Misfit { sample, line, expected }| {
            let mut unread = clauses
                .iter()
                .filter(|clause| {
                    !clause.is_layout && page.sentences[clause.sentence].0 == Section::Input
                })
                .map(|clause| clause.sentence);
            let why = match expected.first() {
                _ if shown.is_some() => "does not fit the format as it was read".into(),
                Some(&id) => format!(
                    "does not fit the layout that was read from {}",
                    page.quote(model.values[id].sentence)
                ),
                None => format!(
                    "is not in the layout that was read; reading stopped at {}",
                    page.quote(unread.find(|&number| number >= last).unwrap_or(last))
                ),
            };
            format!("line {line} of {} {why}", sample.name)
        }),
    };
    Reading { model, clauses, obstacle }
}

/// Tests that nothing counts run to the end of the input, or to the line that the samples end with.
fn repeat_to_the_end(model: &mut Model, page: &Page, samples: &[Sample]) {
    model.layout = vec![Item::Repeat(None, std::mem::take(&mut model.layout))];
    let last = samples
        .iter()
        .filter_map(|sample| sample.input.trim_end().lines().last())
        .map(str::trim)
        .all_equal_value();
    let ending = last.ok().filter(|_| page.says("@ends-with-line"));
    model.layout.extend(ending.map(|line| {
        Item::line(line.split_whitespace().map(|word| Field::Literal(word.into())).collect())
    }));
}
