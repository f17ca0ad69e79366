//! The words and numbers worth drawing often: those of hints, of samples and of programs' sources.

use std::collections::BTreeSet;

use super::recipe::Style;
use crate::build::Constants;
use crate::spec::column::Pool;
use crate::spec::document::Document;
use crate::spec::model::{Kind, Spec, VarId};
use crate::spec::scanner::parse_number;

/// More than this many from one place would drown the few that matter.
const MOST: usize = 200;

#[derive(Clone, Default)]
pub struct Hints {
    /// Each value with its variable, or with none if it may suit any. A value stands several
    /// times if it should be drawn more often.
    numbers: Vec<(Option<VarId>, i128)>,
    words: Vec<(Option<VarId>, Vec<u8>)>,
    /// Whether any came from a `hint`, which says that they matter.
    pub(super) is_explicit: bool,
}

impl Hints {
    pub(in crate::spec) fn of(spec: &Spec) -> Self {
        let mut hints = Self { is_explicit: !spec.hints.is_empty(), ..Self::default() };
        for (var, text) in spec.hints.iter().flat_map(|hint| [hint; 4]) {
            let scale = spec.scale_of(*var);
            match &spec.vars[*var].kind {
                Kind::Word { .. } | Kind::Char(_) => {
                    hints.words.push((Some(*var), text.clone().into()))
                }
                Kind::Choice(words) => hints
                    .numbers
                    .extend(words.binary_search(text).map(|at| (Some(*var), at as i128))),
                _ => hints.numbers.extend(
                    parse_number(text.as_bytes(), 0, scale).map(|value| (Some(*var), value)),
                ),
            }
        }
        hints
    }

    pub(in crate::spec) fn add_sample(&mut self, spec: &Spec, sample: &Document) {
        for (var, own) in spec.vars.iter().enumerate() {
            let letters = |span: &std::ops::Range<usize>| {
                sample.numbers[var]
                    .get(span.clone())
                    .map(|row| row.iter().map(|&byte| byte as u8).collect())
            };
            let words: Vec<Vec<u8>> = match own.kind {
                Kind::Word { .. } => sample.words[var].clone(),
                Kind::Char(_) if own.dimensions > 0 => {
                    sample.spans[own.axis].iter().filter_map(letters).collect()
                }
                _ => {
                    let values =
                        BTreeSet::from_iter(sample.numbers[var].iter().take(MOST).copied());
                    self.numbers.extend(values.into_iter().map(|value| (Some(var), value)));
                    continue;
                }
            };
            let parts =
                words.iter().flat_map(|word| word.split(|&byte| byte == b' ').chain([&word[..]]));
            let parts = BTreeSet::from_iter(
                parts.filter(|part| (1..=100).contains(&part.len())).take(MOST),
            );
            self.words.extend(parts.into_iter().map(|part| (Some(var), part.to_vec())));
        }
    }

    /// Adds the integers and the short quoted texts in a program.
    pub fn add_source(&mut self, text: &str) {
        let Constants { numbers, words } = Constants::of(text);
        // The least numbers are drawn often in any case.
        let numbers = numbers.into_iter().filter(|number| *number > 2).take(MOST);
        self.numbers.extend(numbers.flat_map(|one| [(None, one), (None, one), (None, -one)]));
        self.words.extend(words.into_iter().take(MOST).map(|word| (None, word.into())));
    }

    /// The positions in `pool` that `style` leans towards. The input already holds the `recent` values.
    pub(in crate::spec) fn liked(
        &self,
        (spec, var): (&Spec, VarId),
        pool: &Pool,
        style: Style,
        recent: &[i128],
    ) -> Vec<i128> {
        let values = match style {
            Style::Hinted | Style::Congruent => self.numbers(var, spec.scale_of(var)),
            // What is most often the open ground of a grid.
            Style::Snake => vec![b'.'.into(), b'0'.into(), 0],
            Style::Echo => recent.into(),
            _ => Vec::new(),
        };
        values.into_iter().filter_map(|value| pool.position(value)).collect()
    }

    pub(in crate::spec) fn numbers(&self, var: VarId, scale: u32) -> Vec<i128> {
        let scaled = |&(owner, value): &(Option<VarId>, i128)| match owner {
            Some(owner) => (owner == var).then_some(value),
            None => value.checked_mul(10_i128.pow(scale)),
        };
        self.numbers.iter().filter_map(scaled).collect()
    }

    pub(in crate::spec) fn words(&self, var: VarId) -> Vec<&[u8]> {
        let suited = self.words.iter().filter(|(owner, _)| owner.is_none_or(|owner| owner == var));
        suited.map(|(_, word)| &word[..]).collect()
    }

    pub(super) fn has_words(&self) -> bool {
        !self.words.is_empty()
    }
}
