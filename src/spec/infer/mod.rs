//! A loose spec from example inputs, for a problem that has none. It is only a guess at the
//! structure, so that edits keep counts right; a validator has the last word on each.

mod layout;
mod observed;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, Mutex};

use itertools::Itertools;

use self::layout::{Count, Cursor, Field, Item, Line, Name};
use super::SpecFormat;
use super::scanner::parse_number;
use crate::parallel::lock;
use crate::random::Dice;

pub use self::observed::observed;

/// How many layouts are tried, where several fit.
const LAYOUTS: usize = 3;

pub struct Loose {
    /// Small valid inputs, which tell layouts apart.
    examples: Vec<Vec<u8>>,
    parsed: Mutex<HashMap<String, Option<Arc<SpecFormat>>>>,
}

/// How far the bounds lie from the values that were seen.
#[derive(Clone, Copy)]
struct Slack {
    /// Where a range that holds no negative number starts at the latest.
    floor: i128,
    /// With 0, the bounds are just those that were seen.
    factor: i128,
    /// Whether a size bounds the values that never pass it.
    has_pointers: bool,
}

/// What one name has held.
#[derive(Default)]
struct Seen {
    /// The least and the greatest value, rounded outwards.
    range: Option<(i128, i128)>,
    decimals: u32,
    is_text: bool,
    letters: BTreeSet<u8>,
    longest: usize,
    /// The single values that it has never passed.
    below: Option<Vec<Name>>,
}

impl Loose {
    pub fn new(examples: Vec<Vec<u8>>) -> Self {
        Self { examples, parsed: Mutex::default() }
    }

    /// One of the specs that `input` fits. The true bounds are unknown, so its own often reach past them.
    pub fn for_editing(&self, input: &[u8], dice: &mut Dice) -> Option<Arc<SpecFormat>> {
        let (floor, factor) =
            (dice.pick(&[0, 1, 1]), dice.pick(&[1, 1, 10, 10, 1000, 1_000_000_000]));
        let (slack, turn) =
            (Slack { floor, factor, has_pointers: !dice.one_in(3) }, dice.skewed(LAYOUTS) - 1);
        self.spec(input, turn, slack).or_else(|| self.spec(input, 0, slack))
    }

    /// The specs to shrink by, in turn, until there are no more.
    pub fn for_shrinking(&self, input: &[u8], turn: usize) -> Option<Arc<SpecFormat>> {
        let slack = Slack { floor: 0, factor: 1, has_pointers: turn != 1 };
        (turn <= LAYOUTS).then(|| self.spec(input, turn.saturating_sub(1), slack))?
    }

    fn spec(&self, input: &[u8], turn: usize, slack: Slack) -> Option<Arc<SpecFormat>> {
        let mut inputs = [input]
            .into_iter()
            .chain(self.examples.iter().map(|one| &one[..]))
            .map(layout::lines)
            .collect_vec();
        let mut layouts = layout::layouts(&inputs);
        // Only the layout of plain lines fits them all, so the input is better off alone.
        if layouts.len() == 1 && inputs.len() > 1 {
            inputs.truncate(1);
            layouts = layout::layouts(&inputs);
        }
        let texts = layouts
            .iter()
            .filter_map(|layout| Some(Writer::new(layout, &inputs)?.spec(layout, slack)));
        let parse = |text: String| {
            let known = lock(&self.parsed).get(&text).cloned();
            known.unwrap_or_else(|| {
                let spec = SpecFormat::parse("the inferred spec", &text).ok().map(Arc::new);
                lock(&self.parsed).entry(text).or_insert(spec).clone()
            })
        };
        texts.filter_map(parse).nth(turn)
    }
}

#[derive(Default)]
struct Writer {
    seen: BTreeMap<Name, Seen>,
    /// In the order in which they were written.
    names: Vec<Name>,
    counts: BTreeSet<Name>,
    rules: Vec<String>,
    /// The most rows of a repeat that runs to the end.
    lines: usize,
    /// How much a size may grow, while a grid stays within what a spec allows.
    growth: i128,
}

impl Writer {
    fn new(layout: &[Item], inputs: &[Vec<Line>]) -> Option<Self> {
        let mut seen: BTreeMap<Name, Seen> = BTreeMap::new();
        let singles = singles(layout);
        let mut visit = |name: Name, word: &[u8], cursor: &Cursor| {
            seen.entry(name).or_default().add(word, name, &singles, cursor)
        };
        inputs
            .iter()
            .try_for_each(|lines| Cursor::new(lines).pass(layout, &mut Some(&mut visit)))?;
        let lines = inputs.iter().map(Vec::len).max()?;
        let growth = if lines <= 200 { 10 } else { 2 };
        Some(Self { seen, lines, growth, ..Self::default() })
    }

    fn spec(mut self, layout: &[Item], slack: Slack) -> String {
        self.note_counts(layout);
        let lines = layout.iter().map(|item| self.item(item, false, slack)).collect_vec();
        [lines, self.rules].concat().join("\n")
    }

    fn note_counts(&mut self, items: &[Item]) {
        for item in items {
            match item {
                Item::Line(choices) => {
                    self.counts.extend(choices.iter().flatten().filter_map(|field| match field {
                        Field::Array(_, count) | Field::Letters(_, count) => Some(count.0),
                        _ => None,
                    }))
                }
                Item::Repeat(count, body) => {
                    self.counts.extend(count.map(|count| count.0));
                    self.note_counts(body);
                }
            }
        }
    }

    fn name(&mut self, name: Name) -> String {
        if !self.names.contains(&name) {
            self.names.push(name);
        }
        format!("x{}", self.names.iter().take_while(|&&one| one != name).count())
    }

    fn count(&mut self, (name, offset): Count) -> String {
        self.name(name) + ["-1", "", "+1"][(offset + 1) as usize]
    }

    fn item(&mut self, item: &Item, is_repeated: bool, slack: Slack) -> String {
        match item {
            Item::Line(choices) => choices
                .iter()
                .map(|fields| {
                    fields.iter().map(|field| self.field(field, is_repeated, slack)).join(" ")
                })
                .join(" | "),
            Item::Repeat(count, body) => {
                let (count, first) = (count.map(|count| self.count(count)), self.names.len());
                let body = body.iter().map(|item| self.item(item, true, slack)).join("\n");
                let body = if body.contains('\n') {
                    format!("\n  {}\n", body.replace('\n', "\n  "))
                } else {
                    format!(" {body} ")
                };
                let most = widened(self.lines as i128, slack.factor.min(10));
                self.rules.extend(count.is_none().then(|| format!("count(x{first}) <= {most}")));
                format!("repeat {}{{{body}}}", count.map(|count| count + " ").unwrap_or_default())
            }
        }
    }

    fn field(&mut self, field: &Field, is_repeated: bool, slack: Slack) -> String {
        let (id, count) = match *field {
            Field::Literal(ref word) => return format!("\"{word}\""),
            Field::Value(name) | Field::Text(name) => (name, None),
            Field::Array(name, count) | Field::Letters(name, count) => {
                (name, Some(self.count(count)))
            }
        };
        let (name, mut seen) = (self.name(id), self.seen.remove(&id).unwrap_or_default());
        if slack.factor > 1 && seen.letters.iter().any(u8::is_ascii_lowercase) {
            seen.letters.extend(b'a'..=b'z');
        }
        let escaped = |&byte: &u8| {
            format!(
                "{}{}",
                if byte.is_ascii_punctuation() && !b"<>".contains(&byte) { "\\" } else { "" },
                char::from(byte)
            )
        };
        let (letters, is_count) =
            (seen.letters.iter().map(escaped).join(""), self.counts.contains(&id));
        let factor =
            if is_count || seen.is_text { slack.factor.min(self.growth) } else { slack.factor };
        let rule = match field {
            Field::Letters(..) => format!("{name} in \"{letters}\""),
            _ if seen.is_text || matches!(field, Field::Text(_)) => {
                let times = if matches!(field, Field::Text(_)) { '*' } else { '+' };
                format!(
                    "{name} matches /[{letters}]{times}/; len({name}) <= {}",
                    widened(seen.longest as i128, factor)
                )
            }
            _ => {
                let (least, most) = seen.range.unwrap_or_default();
                let reach = most.max(-least);
                let high = if factor == 0 {
                    most
                } else {
                    round_up(reach.saturating_mul(factor).min(reach.max(10_i128.pow(18))))
                };
                let low = if least < 0 && factor > 0 { -high } else { least.min(slack.floor) };
                let is_column = (is_repeated || count.is_some()) && !is_count && seen.decimals == 0;
                let size = seen
                    .below
                    .unwrap_or_default()
                    .into_iter()
                    .find(|_| is_column && slack.has_pointers);
                let (low, high) =
                    size.map_or((low, high.to_string()), |size| (least.min(1), self.name(size)));
                let decimals =
                    (seen.decimals > 0).then(|| format!("; decimals({name}) <= {}", seen.decimals));
                format!("{low} <= {name} <= {high}{}", decimals.unwrap_or_default())
            }
        };
        self.rules.push(rule);
        count.map_or(name.clone(), |count| format!("{name}[{count}]"))
    }
}

/// The single values that stand before any repeat of lines, or at the head of each test.
fn singles(items: &[Item]) -> Vec<Name> {
    let of_item = |item: &Item| match item {
        Item::Line(choices) => choices[0]
            .iter()
            .filter_map(|field| if let Field::Value(name) = field { Some(*name) } else { None })
            .collect(),
        Item::Repeat(_, body) if body.len() > 1 => singles(&body[..1]),
        Item::Repeat(..) => Vec::new(),
    };
    items.iter().flat_map(of_item).take(8).collect()
}

impl Seen {
    fn add(&mut self, word: &[u8], name: Name, singles: &[Name], cursor: &Cursor) {
        self.letters.extend(word);
        self.longest = self.longest.max(word.len());
        let decimals = word.iter().rev().position(|&byte| byte == b'.').unwrap_or(0) as u32;
        let Some(value) = parse_number(word, 0, decimals).filter(|_| word.len() <= 20) else {
            return self.is_text = true;
        };
        let (unit, (least, most)) =
            (10_i128.pow(decimals), self.range.unwrap_or((i128::MAX, i128::MIN)));
        self.range =
            Some((least.min(value.div_euclid(unit)), most.max(-(-value).div_euclid(unit))));
        self.decimals = self.decimals.max(decimals);
        let below = self
            .below
            .get_or_insert_with(|| singles.iter().copied().filter(|one| one.0 < name.0).collect());
        below.retain(|&size| {
            value >= 0 && cursor.count((size, 0)).is_some_and(|size| value <= size as i128)
        });
    }
}

fn widened(seen: i128, factor: i128) -> i128 {
    if factor == 0 { seen } else { round_up(seen * factor) }
}

/// The next number that starts with 1, 2 or 5 and goes on with zeros, as bounds do.
fn round_up(value: i128) -> i128 {
    let unit = 10_i128.pow(value.max(1).ilog10());
    [1, 2, 5, 10]
        .into_iter()
        .map(|digit| digit * unit)
        .find(|&round| round >= value)
        .unwrap_or(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The layout of the first spec to shrink by, on one line.
    fn layout_of(input: &str) -> String {
        let spec = Loose::new(Vec::new()).for_shrinking(input.as_bytes(), 0).expect(input);
        let lines = spec.spec.text.lines();
        lines.take_while(|line| !line.contains("<=") && !line.contains(" in ")).join("; ")
    }

    #[test]
    fn the_usual_layouts_are_found() {
        let inputs = [
            "4 9\n5 6 7 8\n",
            "3 4\n#..#\n....\n.##.\n",
            "4\n1 2\n2 3\n2 4\n",
            "2\n3\n5 6 7\n4\n1 1 1 9\n",
            "3\n9 4\n1 2\n2 9\n3 4\n8 1\n8 5\n1 2\n5 8\n7 7\n3 1\n2 2\n4 2\n1 4\n2 3\n",
            "3\npush 5\npop\npush 7\n",
        ];
        let expected = [
            "x0 x1; x2[x0]",
            "x0 x1; repeat x0 { x2[x1] }",
            "x0; repeat x0-1 { x1 x2 }",
            "x0; repeat x0 {;   x1;   x2[x1]; }",
            "x0; repeat x0 {;   x1 x2;   repeat x2 { x3 x4 }; }",
            "x0; repeat x0 { \"pop\" | \"push\" x1 }",
        ];
        assert_eq!(inputs.map(layout_of), expected);
    }
}
