//! An input as lines of words, and guesses at which number counts which of them.

use std::ops::Range;

/// Counts are looked for in this many lines at the top.
const HEAD_LINES: usize = 12;
/// A line with more words than this holds data, and no count.
pub const HEAD_WORDS: usize = 6;

/// Each line's words.
pub type Lines = Vec<Vec<Vec<u8>>>;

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

impl Guess {
    pub fn without(&self, lines: &Lines, cut: Range<usize>) -> Lines {
        let mut lines = lines.clone();
        if let Some((line, word)) = self.count {
            let left = number(&lines[line][word]).unwrap_or(0) - cut.len() as i128;
            lines[line][word] = left.to_string().into_bytes();
        }
        self.columns.iter().for_each(|&line| drop(lines[line].drain(cut.clone())));
        self.letters.iter().for_each(|&line| drop(lines[line][0].drain(cut.clone())));
        if let Some((first, each)) = self.rows {
            lines.drain(first + cut.start * each..first + cut.end * each);
        }
        lines
    }

    /// With `length` items, which repeat the present ones as far as needed.
    pub fn resized(&self, mut lines: Lines, length: usize) -> Lines {
        fn cycled<T: Clone>(items: &[T], length: usize) -> Vec<T> {
            items.iter().cycle().take(length).cloned().collect()
        }
        if let Some((line, word)) = self.count {
            let count =
                number(&lines[line][word]).unwrap_or(0) + length as i128 - self.length as i128;
            lines[line][word] = count.to_string().into_bytes();
        }
        self.columns.iter().for_each(|&line| lines[line] = cycled(&lines[line], length));
        self.letters.iter().for_each(|&line| lines[line][0] = cycled(&lines[line][0], length));
        if let Some((first, each)) = self.rows {
            let rows = first..first + self.length * each;
            let new = cycled(&lines[rows.clone()], length * each);
            lines.splice(rows, new);
        }
        lines
    }

    /// What the number `count`, at this place, may count.
    fn counted(lines: &Lines, place: (usize, usize), count: usize) -> Vec<Self> {
        let (first, end) = (place.0 + 1, lines.len());
        let mut guesses = Vec::new();
        // A tree has one edge fewer than its count says.
        for length in [count, count - 1].into_iter().filter(|&length| length > 0) {
            let bare = Self { length, count: Some(place), ..Self::default() };
            let has_letters =
                |&line: &usize| lines[line].len() == 1 && lines[line][0].len() == length;
            let across = Self {
                columns: (first..end)
                    .filter(|&line| lines[line].len() == length && length > 1)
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

    pub fn all(lines: &Lines) -> Vec<Self> {
        let (head, mut guesses) = (|| lines.iter().enumerate().take(HEAD_LINES), Vec::new());
        for (line, words) in head().filter(|(_, words)| words.len() <= HEAD_WORDS) {
            for (word, text) in words.iter().enumerate() {
                if let Some(count @ 1..) = number(text).and_then(|count| u32::try_from(count).ok())
                {
                    guesses.extend(Self::counted(lines, (line, word), count as usize));
                }
            }
        }
        guesses.push(Self { length: lines.len(), rows: Some((0, 1)), ..Self::default() });
        for (line, words) in head() {
            match &words[..] {
                [word] if number(word).is_some() && word.len() < 20 => {}
                [word] => guesses.push(Self {
                    length: word.len(),
                    letters: vec![line],
                    ..Self::default()
                }),
                _ => guesses.push(Self {
                    length: words.len(),
                    columns: vec![line],
                    ..Self::default()
                }),
            }
        }
        guesses
    }
}

pub fn split(input: &[u8]) -> Lines {
    let words = |line: &[u8]| line.split(|&byte| byte == b' ').map(<[u8]>::to_vec).collect();
    input.strip_suffix(b"\n").unwrap_or(input).split(|&byte| byte == b'\n').map(words).collect()
}

pub fn join(lines: &Lines) -> Vec<u8> {
    lines.iter().flat_map(|words| words.join(&b' ').into_iter().chain([b'\n'])).collect()
}
