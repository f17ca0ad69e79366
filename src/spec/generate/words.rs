//! Texts in each style, and bending one until it matches a pattern.

use foldhash::{HashMap, HashSet};

use super::recipe::Style::{self, *};
use super::styles;
use crate::random::Dice;
use crate::spec::document::Text;
use crate::spec::facts::hash_of;
use crate::spec::interval::Interval;
use crate::spec::pattern::Pattern;

/// Some letters of `alphabet`. Few of them make repeats and matches likely.
pub fn some_letters(dice: &mut Dice, alphabet: &[u8], style: Style, hinted: &[&[u8]]) -> Vec<u8> {
    let wanted = match style {
        Least | Greatest | Ends => alphabet.len(),
        Uniform | Sorted | Reversed | Hinted if !dice.one_in(4) => alphabet.len(),
        _ => dice.pick(&[2, 2, 3, 4, alphabet.len()]),
    };
    if wanted >= alphabet.len() {
        return alphabet.to_vec();
    }
    let known = if hinted.is_empty() { alphabet } else { *dice.choose(hinted) };
    let mut letters: Vec<u8> = match dice.below(3) {
        0 => alphabet.iter().copied().filter(u8::is_ascii_alphanumeric).take(wanted).collect(),
        1 => (0..wanted)
            .map(|_| *dice.choose(known))
            .filter(|letter| alphabet.contains(letter))
            .collect(),
        _ => Vec::new(),
    };
    while letters.len() < wanted {
        letters.push(*dice.choose(alphabet));
    }
    letters.extend(alphabet.first().filter(|&&first| first == b' '));
    letters.sort_unstable();
    letters.dedup();
    letters
}

/// A text of `length` from `letters`. A hinted one is made of the `hinted` words and bits of them.
pub fn text(
    dice: &mut Dice,
    style: Style,
    letters: &[u8],
    length: usize,
    hinted: &[&[u8]],
) -> Text {
    let has_spaces = letters.first() == Some(&b' ') && letters.len() > 1;
    let solid = &letters[usize::from(has_spaces)..];
    let mut text = Text::with_capacity(length);
    if solid.is_empty() {
        return text;
    }
    if style == Hinted && !hinted.is_empty() {
        // Of every 12 pieces, so many are whole: from a rare one to nearly all.
        let (whole, spaces) = (dice.within(1..=9), dice.within(1..=3));
        while text.len() < length {
            let word = *dice.choose(hinted);
            match (dice.below(12) < whole, dice.below(4)) {
                // What counts a word is often wrong where it comes twice running.
                (true, 0) => text.extend(word.repeat(2)),
                (true, _) => text.extend_from_slice(word),
                (_, 0) => text.extend_from_slice(&word[..dice.below(word.len().max(1))]),
                (_, 1) => text.extend(word.iter().skip(1 + dice.below(word.len().max(1))).copied()),
                _ => (0..dice.within(1..=3)).for_each(|_| text.push(*dice.choose(solid))),
            }
            if has_spaces && dice.one_in(spaces) && text.last().is_some_and(|&last| last != b' ') {
                text.push(b' ');
            }
        }
        text.truncate(length);
        return text;
    }
    let all = Interval::new(0, solid.len() as i128 - 1);
    let picks = styles::plain(dice, style, all, length);
    text.extend(picks.into_iter().map(|at| solid[at as usize]));
    if has_spaces && !dice.one_in(6) {
        let odds = *dice.choose(&[1, 2, 4, 8]);
        for at in 1..length.saturating_sub(1) {
            if text[at - 1] != b' ' && dice.one_in(odds) {
                text[at] = b' ';
            }
        }
    }
    text
}

/// The word of `length` that matches `pattern` and follows `guide` wherever it can. The pattern
/// must allow that length.
pub fn matching(dice: &mut Dice, pattern: &Pattern, guide: &[u8], length: usize) -> Text {
    // An extreme guide should give an extreme word, such as 23:59.
    let is_extreme = guide.iter().all(|byte| Some(byte) == guide.first())
        && [pattern.alphabet.first(), pattern.alphabet.last()].contains(&guide.first());
    let mut state = 1;
    let letter = |at: usize| {
        let fits = |byte: &u8| pattern.can_finish(pattern.step(state, *byte), length - at - 1);
        let wanted = guide.get(at % guide.len().max(1)).copied().unwrap_or(0);
        let byte = Some(wanted).filter(fits).unwrap_or_else(|| {
            let allowed: Vec<u8> = pattern.alphabet.iter().copied().filter(fits).collect();
            let nearest = allowed.iter().copied().min_by_key(|byte| byte.abs_diff(wanted));
            nearest.filter(|_| is_extreme).unwrap_or_else(|| *dice.choose(&allowed))
        });
        state = pattern.step(state, byte);
        byte
    };
    (0..length).map(letter).collect()
}

/// The length nearest to `wanted` that `pattern` allows within `range`.
pub fn nearest_length(pattern: &Pattern, range: Interval, wanted: i128) -> Option<usize> {
    let wanted = range.nearest(wanted);
    let near =
        (0..range.size().min(5000)).flat_map(|distance| [wanted - distance, wanted + distance]);
    near.filter(|&length| range.contains(length))
        .map(|length| length as usize)
        .find(|&length| pattern.has_length(length))
}

/// Gives each repeat another ending. It keeps its length while that has words left, and is then
/// made shorter if it can be, so that a bound on their sum still holds.
pub fn make_distinct(dice: &mut Dice, pattern: &Pattern, lengths: Interval, texts: &mut [Text]) {
    let mut seen = HashSet::with_capacity_and_hasher(texts.len(), Default::default());
    let mut is_new = |text: &Text| seen.insert(hash_of([text]));
    // For each length, how many words have it, and how many endings have been tried.
    let (mut used, mut repeats) = (HashMap::<i128, (i128, usize)>::default(), Vec::new());
    for (row, text) in texts.iter().enumerate() {
        match is_new(text) {
            true => used.entry(text.len() as i128).or_default().0 += 1,
            false => repeats.push(row),
        }
    }
    let (letters, mut tries) = (&pattern.alphabet, 30 * texts.len() + 500);
    let mut last_with_room = HashMap::default();
    for row in repeats {
        let own = lengths.nearest(texts[row].len() as i128);
        let guide = &mut texts[row];
        let order = (lengths.low..=own)
            .rev()
            .map(Interval::point)
            .chain([Interval::new(own + 1, lengths.high)]);
        let has_room =
            |&(length, count): &(i128, i128)| used.get(&length).map_or(0, |one| one.0) < count;
        let found = last_with_room.get(&own).copied().filter(has_room);
        let found = found.or_else(|| order.flat_map(|part| pattern.counts(part)).find(has_room));
        let Some(room @ (length, _)) = found else { return };
        last_with_room.insert(own, room);
        let (held, endings) = used.entry(length).or_default();
        guide.resize(length as usize, guide.last().copied().unwrap_or(0));
        loop {
            let Some(left) = tries.checked_sub(1) else { return };
            (tries, *endings) = (left, *endings + 1);
            let mut rest = *endings;
            for letter in guide.iter_mut().rev() {
                let Some(digits) = rest.checked_sub(1) else { break };
                (*letter, rest) = (letters[digits % letters.len()], digits / letters.len());
            }
            if !pattern.matches(guide) {
                *guide = matching(dice, pattern, guide, guide.len());
            }
            if is_new(guide) {
                break;
            }
        }
        *held += 1;
    }
}
