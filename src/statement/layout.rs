//! Finds the layout that a statement gives and that its samples fit, trying other readings until one does.

use itertools::Itertools;

use super::fit::{self, Misfit};
use super::lines::{self, Clause, Teller};
use super::model::{Field, Item, Model};
use super::page::{MAX_TOKENS, Page, Section};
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
    /// Every new name of a sentence is a value of its line, wherever it stands.
    is_greedy: bool,
    /// A clause that only looks as if it said what a line holds.
    left_out: Option<usize>,
}

pub fn read(page: &Page, samples: &[Sample]) -> Reading {
    let first = read_with(page, samples, Leaning::default());
    if first.obstacle.is_none() {
        return first;
    }
    let suspects = first.clauses.iter().positions(|clause| {
        clause.is_layout
            && !clause.asides.iter().flat_map(|aside| &aside.1).any(tokens::Token::is_relation)
    });
    let others =
        suspects.take(MAX_LEFT_OUT).map(|at| Leaning { left_out: Some(at), ..Leaning::default() });
    let others = [Leaning { is_greedy: true, left_out: None }].into_iter().chain(others);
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
    page.formats
        .first()
        .is_some_and(|first| page.says("@shows-format").is_some() || has_subscripts(first))
        || page.sentences.iter().all(|one| one.0 != Section::Input)
}

fn read_with(page: &Page, samples: &[Sample], leaning: Leaning) -> Reading {
    let (mut model, mut clauses) = (Model::default(), Vec::new());
    for (number, (section, sentence)) in page.sentences.iter().enumerate() {
        if *section <= Section::Constraints
            || *section != Section::Other && phrases::has("@guarantees-elsewhere", &sentence.tokens)
        {
            match sentence.tokens.len() <= MAX_TOKENS {
                true => clauses.extend(lines::clauses(number, sentence)),
                false => drop(model.promises.insert(number)),
            }
        }
    }
    let shown = is_shown_as_format(page).then(|| format::read(&mut model, &page.formats));
    let mut teller = Teller::new(&mut model, leaning.is_greedy);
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
        let items = page.sentences.iter().enumerate().filter(|(_, (section, sentence))| {
            *section == Section::Legend && sentence.is_item && sentence.tokens.len() <= MAX_TOKENS
        });
        let firsts =
            items.map(|(number, (_, sentence))| lines::clauses(number, sentence).swap_remove(0));
        clauses.extend(
            firsts
                .filter_map(|mut clause| teller.kinds_of_line(&mut clause, true).then_some(clause))
                .map(Clause::only_asides),
        );
    }
    teller.finish(last);
    if page.says("@tests-to-the-end").is_some()
        && page.says("@counts-tests").is_none()
        && model.tests.is_none()
        && (shown.is_none() || page.says("@ends-with-line").is_some())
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
    let ending = last.ok().filter(|_| page.says("@ends-with-line").is_some());
    model.layout.extend(ending.map(|line| {
        Item::line(line.split_whitespace().map(|word| Field::Literal(word.into())).collect())
    }));
}
