//! Guesses at which number of an input counts which of its lines, words or letters.

use std::ops::Range;

/// Counts are looked for in this many lines at the top.
const HEAD_LINES: usize = 12;
/// A line with more words than this holds data, and no count.
pub const HEAD_WORDS: usize = 6;

/// A row of `length` items, any of which may go.
#[derive(Clone, Default)]
pub struct Guess {
    pub length: usize,
    /// The line and word that count the items.
    pub count: Option<(usize, usize)>,
    /// The first line of the first item, and how many lines each item has.
    pub rows: Option<(usize, usize)>,
    /// Lines with a word for each item.
    pub columns: Vec<usize>,
    /// Lines whose one word has a letter for each item.
    pub letters: Vec<usize>,
}

pub fn number(word: &[u8]) -> Option<i128> {
    str::from_utf8(word).ok()?.parse().ok()
}

pub fn lines(input: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    input.strip_suffix(b"\n").unwrap_or(input).split(|&byte| byte == b'\n')
}

pub fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    line.split(|&byte| byte == b' ')
}

/// Where `part`, a slice of `whole`, lies in it.
pub fn place(whole: &[u8], part: &[u8]) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

impl Guess {
    pub fn without(&self, input: &[u8], cut: Range<usize>) -> Vec<u8> {
        self.with_items(input, (0..cut.start).chain(cut.end..self.length))
    }

    /// With `length` items, which repeat the present ones as far as needed.
    pub fn resized(&self, input: &[u8], length: usize) -> Vec<u8> {
        self.with_items(input, (0..self.length).cycle().take(length))
    }

    fn with_items(&self, input: &[u8], items: impl Iterator<Item = usize> + Clone) -> Vec<u8> {
        let (lines, (first, each)) = (Vec::from_iter(lines(input)), self.rows.unwrap_or_default());
        let rows = items
            .clone()
            .take(if each == 0 { 0 } else { usize::MAX })
            .flat_map(|item| first + item * each..first + (item + 1) * each);
        let mut out = Vec::new();
        for at in (0..first).chain(rows).chain(first + self.length * each..lines.len()) {
            let (line, start) = (lines[at], out.len());
            if self.columns.binary_search(&at).is_ok() {
                let words = Vec::from_iter(words(line));
                items.clone().for_each(|item| out.extend(words[item].iter().chain(b" ")));
                out.truncate(start.max(out.len().saturating_sub(1)));
            } else if self.letters.binary_search(&at).is_ok() {
                out.extend(items.clone().map(|item| line[item]));
            } else {
                out.extend(line);
            }
            if let Some(word) =
                self.count.filter(|count| count.0 == at).and_then(|count| words(line).nth(count.1))
            {
                let count =
                    number(word).unwrap_or(0) + items.clone().count() as i128 - self.length as i128;
                let old = place(line, word);
                out.splice(start + old.start..start + old.end, count.to_string().bytes());
            }
            out.push(b'\n');
        }
        out
    }

    /// What the number `count`, at this place, may count.
    fn counted(lines: &[&[u8]], place: (usize, usize), count: usize) -> Vec<Self> {
        let (first, end) = (place.0 + 1, lines.len());
        let mut guesses = Vec::new();
        // A tree has one edge fewer than its count says.
        for length in [count, count - 1].into_iter().filter(|&length| length > 0) {
            let bare = Self { length, count: Some(place), ..Self::default() };
            let has_letters =
                |&line: &usize| lines[line].len() == length && !lines[line].contains(&b' ');
            let across = Self {
                columns: (first..end)
                    .filter(|&line| words(lines[line]).count() == length && length > 1)
                    .collect(),
                letters: (first..end).filter(has_letters).filter(|_| length > 1).collect(),
                ..bare.clone()
            };
            let has_across = !across.columns.is_empty() || !across.letters.is_empty();
            let mut rows: Vec<_> =
                (first..first + 3).chain(end.checked_sub(length)).map(|start| (start, 1)).collect();
            rows.extend(((end - first) % length == 0).then_some((first, (end - first) / length)));
            rows.retain(|&(start, each)| {
                start >= first && each > 0 && start + each * length <= end
            });
            rows.sort_by_key(|&(start, each)| (start + each * length != end, start, each));
            rows.dedup();
            if has_across {
                guesses.push(across.clone());
            }
            // Its neighbours may be as long by chance.
            if let [line, _, ..] = across.columns[..] {
                guesses.push(Self { columns: vec![line], ..bare.clone() });
            }
            for &rows in &rows {
                guesses.push(Self { rows: Some(rows), ..bare.clone() });
                guesses.extend(has_across.then(|| Self { rows: Some(rows), ..across.clone() }));
            }
        }
        guesses
    }

    pub fn all(input: &[u8]) -> Vec<Self> {
        let (lines, mut guesses) = (&Vec::from_iter(lines(input)), Vec::new());
        let head = || lines.iter().copied().enumerate().take(HEAD_LINES);
        for (at, line) in head().filter(|(_, line)| words(line).count() <= HEAD_WORDS) {
            for (word, text) in words(line).enumerate() {
                if let Some(count @ 1..) = number(text).and_then(|count| u32::try_from(count).ok())
                {
                    guesses.extend(Self::counted(lines, (at, word), count as usize));
                }
            }
        }
        guesses.push(Self { length: lines.len(), rows: Some((0, 1)), ..Self::default() });
        for (at, line) in head() {
            match words(line).count() {
                1 if number(line).is_some() && line.len() < 20 => {}
                1 => {
                    guesses.push(Self { length: line.len(), letters: vec![at], ..Self::default() })
                }
                length => guesses.push(Self { length, columns: vec![at], ..Self::default() }),
            }
        }
        guesses
    }
}
