//! Texts against naive matching, and against hashes modulo 2^64.

use itertools::Itertools;

use super::{Target, family};
use crate::random::Dice;
use crate::spec::analysis::Analysis;
use crate::spec::edit::Draft;
use crate::spec::generate::Shape;
use crate::spec::model::{Expr, Kind, ROOT, Spec, VarId};

const LEAST_LENGTH: i128 = 50;
/// From this length on, the Thue-Morse word and its complement have one hash modulo 2^64, for any odd base.
const COLLIDING_LENGTH: usize = 1024;

pub fn shapes(spec: &Spec, analysis: &Analysis) -> Vec<Shape> {
    let is_single = |axis| axis == ROOT || analysis.packed_axis(spec) == Some(axis);
    // Each text with the name of its length, and whether a test has just one.
    let text = |var: VarId| {
        let (own, axis) = (&spec.vars[var], &spec.axes[spec.vars[var].axis]);
        match (&own.kind, &axis.count) {
            (Kind::Word { .. }, _) => Some((var, spec.length_of(var), is_single(own.axis))),
            (Kind::Char(_), &Expr::Var(length))
                if own.dimensions == 1 && is_single(axis.parent) =>
            {
                Some((var, length, true))
            }
            _ => None,
        }
    };
    let longest = |text: &(VarId, VarId, bool)| analysis.bounds[text.1].high;
    let is_free = |var: VarId| spec.facts_of(var).next().is_none() && alphabet(spec, var).len() > 1;
    let texts = spec
        .var_ids()
        .filter(|&var| is_free(var))
        .filter_map(text)
        .filter(|one| longest(one) >= LEAST_LENGTH)
        .take(3)
        .collect_vec();
    let mut shapes = Vec::new();
    for [whole, part] in texts.iter().permutations(2).map(|pair| [pair[0], pair[1]]) {
        if !whole.2 || whole.1 == part.1 || part.2 && longest(part) > longest(whole) {
            continue;
        }
        let mut add = |name: &str, count, purpose, lay, length| {
            let shape = family(
                &format!("{name}-{}", spec.vars[part.0].name),
                count,
                purpose,
                &[whole.0, part.0],
                lay,
            );
            shapes.push(if part.2 { shape.aimed(part.1, length) } else { shape });
        };
        add(
            "run",
            3,
            "One letter throughout, but for at most one place in the shorter text",
            run,
            longest(whole) / 2,
        );
        add(
            "cut",
            2,
            "The shorter text is cut from the longer, in the second case with one letter changed",
            cut,
            longest(whole) / 3,
        );
        let count = usize::from(longest(part).min(longest(whole) / 2) >= COLLIDING_LENGTH as i128);
        add("colliding", count, COLLIDING, colliding, COLLIDING_LENGTH as i128);
    }
    for &text @ (var, length, is_single) in texts.iter().take(1) {
        if is_single {
            let purpose = "The Fibonacci word, and then abacaba, which have very many borders and palindromes";
            shapes.push(family("recursive-word", 2, purpose, &[var], recursive));
        } else if longest(&text) >= COLLIDING_LENGTH as i128 {
            shapes.push(
                family("colliding-words", 1, COLLIDING, &[var], colliding_words)
                    .aimed(length, COLLIDING_LENGTH as i128),
            );
        }
    }
    shapes
}

const COLLIDING: &str = "A Thue-Morse word and its complement, which have one hash modulo 2^64";

fn alphabet(spec: &Spec, var: VarId) -> Vec<u8> {
    spec.letters(var).iter().copied().filter(|&letter| letter != b' ').collect()
}

/// The first two letters that both texts may hold, where plain ones come first.
fn two_letters(spec: &Spec, [one, other, _]: [VarId; 3]) -> Option<[u8; 2]> {
    let (all, known) = (alphabet(spec, one).into_iter(), alphabet(spec, other));
    all.filter(|letter| known.contains(letter))
        .sorted_by_key(|letter| !letter.is_ascii_alphanumeric())
        .next_array()
}

/// Replaces each text of `var` with what `change` makes of it. Returns the first.
fn rewrite(
    draft: &mut Draft,
    var: VarId,
    mut change: impl FnMut(&mut [u8]) -> Option<()>,
) -> Option<Vec<u8>> {
    if draft.spec().is_word(var) {
        let rows = draft.rows(var);
        rows.iter().try_for_each(|&row| change(&mut draft.document.words[var][row]))?;
        return Some(draft.document.words[var][*rows.first()?].to_vec());
    }
    let target = Target::of(draft, var)?;
    let mut text =
        target.rows.iter().map(|&row| draft.document.numbers[var][row] as u8).collect_vec();
    change(&mut text)?;
    target.fill(draft, text.iter().map(|&letter| letter.into())).map(|()| text)
}

fn spell(text: &mut [u8], letters: [u8; 2], is_second: impl Fn(usize) -> bool) -> Option<()> {
    text.iter_mut()
        .enumerate()
        .for_each(|(at, letter)| *letter = letters[usize::from(is_second(at))]);
    Some(())
}

/// A comparison from either end gets far before it fails, or never fails.
fn run(draft: &mut Draft, vars: [VarId; 3], turn: usize, _: &mut Dice) -> Option<()> {
    let letters = two_letters(draft.spec(), vars)?;
    let whole = rewrite(draft, vars[0], |text| spell(text, letters, |_| false))?;
    let part = rewrite(draft, vars[1], |text| {
        let odd_place = [text.len(), text.len().saturating_sub(1), text.len() / 2][turn % 3];
        spell(text, letters, |at| at == odd_place)
    });
    (part?.len() <= whole.len()).then_some(())
}

fn cut(draft: &mut Draft, vars: [VarId; 3], turn: usize, dice: &mut Dice) -> Option<()> {
    let [a, b] = two_letters(draft.spec(), vars)?;
    let whole = rewrite(draft, vars[0], |_| Some(()))?;
    let change = |text: &mut [u8]| {
        let last = whole.len().checked_sub(text.len())?;
        let anywhere = dice.within(0..=last);
        text.copy_from_slice(&whole[dice.pick(&[last, anywhere])..][..text.len()]);
        if let Some(letter) = text.get_mut(dice.below(text.len())).filter(|_| turn % 2 == 1) {
            *letter = if *letter == a { b } else { a };
        }
        Some(())
    };
    rewrite(draft, vars[1], change).map(drop)
}

fn thue_morse(at: usize, is_complement: bool) -> bool {
    at < COLLIDING_LENGTH && (at.count_ones() % 2 == 1) != is_complement
}

fn colliding(draft: &mut Draft, vars: [VarId; 3], _: usize, _: &mut Dice) -> Option<()> {
    let letters = two_letters(draft.spec(), vars)?;
    rewrite(draft, vars[0], |text| spell(text, letters, |at| thue_morse(at, true)))?;
    let part = rewrite(draft, vars[1], |text| spell(text, letters, |at| thue_morse(at, false)))?;
    (part.len() >= COLLIDING_LENGTH).then_some(())
}

fn colliding_words(draft: &mut Draft, vars: [VarId; 3], _: usize, _: &mut Dice) -> Option<()> {
    let (letters, mut seen) = (two_letters(draft.spec(), vars)?, 0);
    let first = rewrite(draft, vars[0], |text| {
        seen += 1;
        if seen > 2 { Some(()) } else { spell(text, letters, |at| thue_morse(at, seen == 2)) }
    });
    (first?.len() >= COLLIDING_LENGTH && seen > 1).then_some(())
}

fn recursive(draft: &mut Draft, vars: [VarId; 3], turn: usize, _: &mut Dice) -> Option<()> {
    let ([a, b], all) = (two_letters(draft.spec(), vars)?, alphabet(draft.spec(), vars[0]));
    let change = |text: &mut [u8]| {
        let (mut word, mut before) = (vec![a, b], 1);
        while word.len() < text.len() {
            let length = std::mem::replace(&mut before, word.len());
            word.extend_from_within(..length);
        }
        let ruler = |at: usize| all[((at + 1).trailing_zeros() as usize).min(all.len() - 1)];
        text.iter_mut().enumerate().for_each(|(at, letter)| {
            *letter = if turn.is_multiple_of(2) { word[at] } else { ruler(at) }
        });
        Some(())
    };
    rewrite(draft, vars[0], change).map(drop)
}
