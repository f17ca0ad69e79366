//! Writes the spec of a model, as a person would.

use itertools::Itertools;

use super::formula::Term;
use super::letters::written;
use super::model::{Field, Id, Item, Model};
use super::page::Page;
use super::regex;
use super::spelling::{quoted, slot, spelled};
use crate::text::escape;

const MAX_PROMISE_COLUMNS: usize = 600;

/// The lines of a spec. One that is a rule has its number among the model's.
pub type Lines = Vec<(String, Option<usize>)>;

impl Model {
    /// The length of a text that is written as an array of characters.
    fn width(&self, id: Id) -> Option<String> {
        let (value, place) = (&self.values[id], self.place(id));
        // Only the characters of an array have codes.
        let has_codes = self.has_rule_with(&format!("ord({})", slot(id)));
        if has_codes && value.length.is_none() && !place.is_array {
            return Some(String::new());
        }
        let is_earlier = |leaf: &&Term| leaf.id().is_some_and(|size| size < id);
        let length = value.long_length().filter(|length| {
            value.is_text()
                && value.choices.is_empty()
                && !place.is_array
                && length.leaves().iter().all(is_earlier)
        })?;
        // Rules on whole words need them to be words.
        let is_whole = regex!(r"distinct\(‹\d+›\)|‹\d+› [!=]= ‹\d+›|len\(‹\d+›\)");
        let is_compared = self.rules.iter().any(|rule| {
            is_whole.find_iter(&rule.text).any(|found| found.as_str().contains(&slot(id)))
        });
        spelled(length).filter(|_| !is_compared && !value.has_spaces)
    }

    fn field(&self, field: &Field) -> String {
        match field {
            Field::Literal(word) if word.parse::<u32>().is_ok() => word.clone(),
            Field::Literal(word) => quoted(word),
            Field::One(id) => {
                slot(*id) + &self.width(*id).map(|width| format!("[{width}]")).unwrap_or_default()
            }
            Field::Many(ids, count) => {
                let names = ids.iter().copied().map(slot).join(" ");
                format!(
                    "{}[{}]",
                    if ids.len() > 1 { format!("({names})") } else { names },
                    spelled(count).unwrap_or_default()
                )
            }
        }
    }

    fn item(&self, item: &Item) -> Vec<String> {
        let (count, body) = match item {
            Item::Line(kinds) => {
                let line = |fields: &Vec<Field>| {
                    if fields.is_empty() {
                        "\"\"".into()
                    } else {
                        fields.iter().map(|field| self.field(field)).join(" ")
                    }
                };
                return vec![kinds.iter().map(line).join(" | ")];
            }
            Item::Repeat(count, body) => (count.as_ref().and_then(spelled), body),
        };
        let lines = body.iter().flat_map(|item| self.item(item)).collect_vec();
        let head = count.iter().fold("repeat".to_owned(), |head, count| format!("{head} {count}"));
        match (&lines[..], &item.ids()[..], count) {
            ([line], &[id], Some(count)) if self.is_grid(id) && line.contains('[') => {
                vec![line.replacen('[', &format!("[{count}]["), 1)]
            }
            ([line], ..) => vec![format!("{head} {{ {line} }}")],
            _ => [format!("{head} {{")]
                .into_iter()
                .chain(lines.iter().map(|line| format!("  {line}")))
                .chain(["}".into()])
                .collect(),
        }
    }

    /// The rules that say what kind of text a value is.
    fn text_rules(&self, id: Id) -> Vec<String> {
        let (value, name) = (&self.values[id], slot(id));
        let is_letter = value.length.as_ref().is_some_and(|length| length.constant() == Some(1));
        let list = |words: Vec<String>| {
            vec![format!("{name} in [{}]", words.iter().map(|word| quoted(word)).join(", "))]
        };
        if !value.choices.is_empty() {
            list(value.choices.clone())
        } else if is_letter && self.place(id).is_array {
            list(value.letters.chars().map(String::from).collect())
        } else if is_letter || self.width(id).is_some() {
            vec![format!(
                "{name} in \"{}\"",
                written(
                    &value.letters,
                    if value.letters.contains([',', '[', '|', '~', ' ']) {
                        "\\\",[{|~ -"
                    } else {
                        "\\\"-"
                    }
                )
            )]
        } else {
            let class = format!("[{}]+", written(&value.letters.replace(' ', ""), "\\/[]^-&~"));
            let pattern = if value.has_spaces || value.letters.contains(' ') {
                format!("{class}( {class})*")
            } else {
                class
            };
            let length = value
                .length
                .as_ref()
                .and_then(spelled)
                .map(|length| format!("len({name}) == {length}"));
            [format!("{name} matches /{pattern}/")].into_iter().chain(length).collect()
        }
    }

    pub fn lines(&self, page: &Page) -> Lines {
        let layout = self.layout.iter().flat_map(|item| self.item(item)).chain([String::new()]);
        let texts = self
            .ids_where(|id| self.values[id].is_text() && !self.has_pattern(id))
            .into_iter()
            .flat_map(|id| self.text_rules(id));
        let rules =
            self.rules.iter().enumerate().map(|(number, rule)| (rule.text.clone(), Some(number)));
        let own = layout
            .map(|line| (line, None))
            .chain(rules)
            .chain(texts.map(|line| (line, None)))
            .collect_vec();
        let named = self.with_names(&own.iter().map(|line| &line.0).join("\n"));
        let promised = self.promises.iter().map(|&number| page.sentences[number].1.text.clone());
        let promises =
            promised.chain(self.guesses.iter().map(|guess| self.with_names(guess))).unique();
        let promises = promises.map(|text| {
            format!("promise {}", quoted(&escape::clip(&escape::inert(&text), MAX_PROMISE_COLUMNS)))
        });
        named
            .split('\n')
            .map(String::from)
            .zip(own.iter().map(|line| line.1))
            .chain(promises.map(|line| (line, None)))
            .collect()
    }
}
