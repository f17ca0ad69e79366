//! Takes the bounds that only a table of subtasks gives.

use itertools::Itertools;

use super::formula::Formula;
use super::model::{Model, Rule};
use super::names::stem;
use super::page::Page;
use super::spelling::{slot, spelled};
use super::tokens::Token;

impl Page {
    /// The widest bound on one side of a name, if every subtask has one.
    fn widest(&self, name: &str, is_high: bool) -> Option<String> {
        let bound = |formula: &Formula| {
            let mut lists = formula.lists.iter();
            let at = lists.position(|list| list.iter().any(|one| stem(one) == Some(name)))?;
            let (end, relations) = match is_high || formula.relations == ["=="] {
                true => (formula.lists.last()?, &formula.relations[at..]),
                false => (formula.lists.first()?, &formula.relations[..at]),
            };
            relations.iter().all(|one| ["<", "<=", "=="].contains(one)).then_some(())?;
            let gap = relations.iter().filter(|one| **one == "<").count() as i128;
            let end = end.first()?.clone().plus(if is_high { -gap } else { gap });
            Some((end.constant()?, end))
        };
        let of_row = |row: &Vec<Token>| row.iter().filter_map(Token::formula).find_map(bound);
        let each = self.subtasks.iter().map(of_row).collect::<Option<Vec<_>>>()?;
        let (least, most) = each.iter().minmax_by_key(|one| one.0).into_option()?;
        spelled(if is_high { &most.1 } else { &least.1 })
    }
}

impl Model {
    /// Bounds each number on the sides that no rule does.
    pub fn bound_by_subtasks(&mut self, page: &Page) {
        for id in self.ids_where(|id| !self.values[id].is_text()) {
            let name = slot(id);
            if page.subtasks.is_empty()
                || !self.has_rule_with(&name) && self.bound_from_story(id, page)
            {
                continue;
            }
            let value = &self.values[id];
            let [low, high] = [false, true].map(|is_high| {
                let bounds = |rule: &Rule| {
                    rule.text.split_once(&name).is_some_and(|(before, after)| match is_high {
                        true => after.contains('<'),
                        false => before.matches('<').count() == 1 || after.contains('>'),
                    })
                };
                page.widest(&value.stem, is_high).filter(|_| !self.rules.iter().any(bounds))
            });
            if low.is_some() || high.is_some() {
                let rule = [low, Some(name.clone()), high].into_iter().flatten().join(" <= ");
                self.add_rule(rule, value.sentence, false);
                self.doubts.push(format!("{name} is given the widest bounds of the subtasks"));
            }
        }
    }
}
