//! Turns a chain of relations, whose names have been bound, into the rules of a spec.

use itertools::Itertools;

use super::binder::{Binder, Met, each_of};
use super::formula::{Formula, Term};
use super::letters::Set;
use super::model::Id;
use super::names::stem;
use super::spelling::{slot, spelled, spelled_list};

/// A bound past this power of ten is written as a number of digits.
const MAX_POWER: i128 = 999;

/// Whether a division that does not round is in it, where rounding down would change a bound.
fn has_fraction(term: &Term) -> bool {
    matches!(term, Term::Binary('/', ..)) || term.parts().into_iter().any(has_fraction)
}

impl Binder<'_> {
    pub fn rules(&mut self, formula: &Formula, quantifiers: &[&Formula]) -> Option<Vec<String>> {
        let (mut formula, mut rules) = (formula.clone(), Vec::new());
        // `|s| = m` may only name the length.
        if let (
            [Term::Call(bars, text), Term::Name(name, _)]
            | [Term::Name(name, _), Term::Call(bars, text)],
            ["=="],
        ) = (&formula.lists.concat()[..], &formula.relations[..])
            && self.model.latest(name, &[]).is_none()
            && self.model.aliases.iter().all(|alias| alias.0 != *name)
        {
            let length = self.term(&Term::Call(bars.clone(), text.clone()))?;
            self.model.aliases.push((name.clone(), length));
            return Some(rules);
        }
        // `1 <= u != v <= n` bounds both.
        if let ([low, one, other, high], &[above @ ("<" | "<="), "!=", below @ ("<" | "<=")]) =
            (&formula.lists[..], &formula.relations[..])
        {
            let lists = vec![low.clone(), [&one[..], other].concat(), high.clone()];
            rules = self.rules(&Formula { lists, relations: vec![above, below] }, quantifiers)?;
            formula = Formula::relating(one.clone(), "!=", other.clone());
        }
        // `t = 1, 2, 3` lists what t may be.
        if let ([_, choices], ["=="]) = (&mut formula.lists[..], &formula.relations[..])
            && choices.len() > 1
            && choices.iter().all(Term::is_constant)
        {
            (*choices, formula.relations) = (vec![Term::List('⟨', choices.clone())], vec!["in"]);
        }
        formula
            .lists
            .iter_mut()
            .filter(|list| list.len() == 2 && list.contains(&Term::Dots))
            .for_each(|list| *list = vec![Term::Dots]);
        // As in 1 <= a_1 < a_2 < … < a_n <= 9.
        if let Some(dots) = formula.lists.iter().position(|list| list[..] == [Term::Dots]) {
            let own = formula.lists.get(dots.checked_sub(1)?)?.first()?.clone();
            let is_own = |list: &Vec<Term>| {
                list.len() == 1
                    && (stem(&list[0]) == stem(&own)
                        && !matches!(&list[0], Term::Name(_, none) if none.is_empty())
                        || list[0] == Term::Dots)
            };
            let (first, last) = formula.lists.iter().positions(is_own).minmax().into_option()?;
            let relation = *formula.relations.get(first..last)?.iter().all_equal_value().ok()?;
            formula.lists[first..=last].iter().all(is_own).then_some(())?;
            let id = self.term(&each_of(&own)?)?.id()?;
            rules.push(order(id, relation)?);
            for (end, next) in [(first, first.wrapping_sub(1)), (last, last + 1)] {
                if formula.relations.get(end.min(next)) == Some(&"==") && next < formula.lists.len()
                {
                    let [one, other] = [end, next].map(|at| formula.lists[at].clone());
                    rules.extend(self.rules(&Formula::relating(one, "==", other), &[])?);
                    formula.relations[end.min(next)] =
                        if relation.starts_with('<') { "<=" } else { ">=" };
                }
            }
            formula.lists.splice(first..=last, [vec![each_of(&own)?]]);
            formula.relations.drain(first..last);
        }
        let (mut lists, mut indices) = (Vec::new(), Vec::new());
        for list in &formula.lists {
            self.met.clear();
            let mut own = self.list(list)?;
            let line = self
                .near
                .filter(|_| self.is_again)
                .map(|near| self.model.place(near).line)
                .unwrap_or_default();
            let is_near = |term: &Term| {
                term.leaves().into_iter().filter_map(Term::id).any(|id| line.contains(&id))
            };
            if own.iter().any(is_near) {
                own.retain(is_near);
            }
            lists.push(own);
            indices.push(std::mem::take(&mut self.met));
        }
        let met = indices.concat();
        // An index that stands alone is the position of the value that has it.
        let mut position = |leaf: &Term| match leaf {
            Term::Name(letter, _) => {
                let level = |(id, own): &(Id, Vec<(String, i128)>)| {
                    // In a list on line i, `a_j < i` leaves out the line's index.
                    let is_line = letter == "i" && own.len() == 1 && self.model.depth(*id) == 2;
                    let level = own.iter().rev().position(|index| index.0 == *letter);
                    Some((*id, level.or(is_line.then_some(1))?))
                };
                let (id, level) = met.iter().find_map(level)?;
                // An outer position is that of a single value in the same row.
                let place = self.model.place(id);
                let outer = self.model.ids().into_iter().find(|&other| {
                    place.counts.get(level..) == Some(&self.model.place(other).counts[..])
                });
                let id = if level == 0 { id } else { outer? };
                let index = Term::of("index", id);
                Some(index.plus(self.model.values[id].first(0) - 1))
            }
            other => Some(other.clone()),
        };
        let lists = lists
            .iter()
            .map(|list| {
                list.iter().map(|term| term.mapped(&mut position)).collect::<Option<Vec<_>>>()
            })
            .collect::<Option<Vec<_>>>()?;
        if let ([texts, set], ["in"]) = (&lists[..], &formula.relations[..])
            && let Some(ids) = texts
                .iter()
                .map(|term| term.id().filter(|&id| self.model.values[id].is_text()))
                .collect::<Option<Vec<_>>>()
        {
            let set = Set::of_term(&set[0])?;
            return ids
                .into_iter()
                .try_for_each(|id| set.give_to(self.model, id, false, self.sentence))
                .map(|()| Vec::new());
        }
        if let ([left, right], ["=="]) = (&lists[..], &formula.relations[..])
            && let ([Term::Call(name, text)], [length]) = (&left[..], &right[..])
            && name == "len"
            && let [Term::Value(id)] = text[..]
            && quantifiers.is_empty()
        {
            if left != right {
                self.model.values[id].length = Some(length.clone());
            }
            return Some(rules);
        }
        if let ([low, texts, high], ["<=", "<="]) = (&lists[..], &formula.relations[..])
            && let (&[Term::Value(id)], Some(low @ 0..9), Some(high @ 1..=9)) =
                (&texts[..], low[0].constant(), high[0].constant())
            && self.model.values[id].is_text()
        {
            return Set::of(&format!("{low}-{high}"))
                .give_to(self.model, id, true, self.sentence)
                .map(|()| rules);
        }
        let (mut chain, guard) = (String::new(), self.guard(&met, quantifiers)?);
        for (at, relation) in formula.relations.iter().enumerate() {
            let (left, right) = (&lists[at], &lists[at + 1]);
            if let Some(rule) =
                self.special([left, right], relation, [&indices[at], &indices[at + 1]], &guard)?
            {
                rules.extend([std::mem::take(&mut chain), rule]);
                continue;
            }

            let offsets = indices[at..=at + 1]
                .iter()
                .flatten()
                .filter_map(|(id, own)| Some((own.last()?.1, *id)));
            let start = match offsets.filter(|one| one.0 != 0).max_by_key(|one| one.0.abs()) {
                Some((offset @ ..0, id)) => format!("if index({}) > {} then ", slot(id), -offset),
                Some((offset, id)) => format!(
                    "if index({}) <= {} then ",
                    slot(id),
                    spelled(&self.model.place(id).counts.first()?.clone()?.plus(-offset))?
                ),
                None => guard.clone(),
            };
            if start != guard || chain.is_empty() {
                rules.push(std::mem::replace(&mut chain, start.clone() + &spelled_list(left)?));
            }
            chain += &format!(" {relation} {}", spelled_list(right)?);
            rules.extend((start != guard).then(|| std::mem::take(&mut chain)));
        }
        self.note_ceilings(&lists, &formula.relations);
        rules.push(chain);
        rules.retain(|rule| !rule.is_empty());
        rules.iter().all(|rule| rule.contains('‹')).then_some(rules)
    }

    fn note_ceilings(&mut self, lists: &[Vec<Term>], relations: &[&str]) {
        for at in (0..relations.len()).rev().filter(|&at| relations[at].starts_with('<')) {
            let ceiling = match lists[at + 1][0].leaves()[..] {
                [&Term::Value(id)] if self.model.depth(id) > 0 => self.model.values[id].ceiling,
                [&Term::Value(id)] => Some(id),
                _ => None,
            };
            for id in lists[at].iter().filter_map(Term::id) {
                self.model.values[id].ceiling = self.model.values[id].ceiling.or(ceiling);
            }
        }
    }

    /// The start of a rule that holds for only some positions. It is empty if the rule is for all.
    fn guard(&mut self, met: &Met, quantifiers: &[&Formula]) -> Option<String> {
        if let Some((id, own)) =
            met.iter().find(|one| one.1.len() == 2 && self.model.is_grid(one.0))
        {
            let [row, column] = [0, 1].map(|at| vec![Term::name(&own[at].0)]);
            let related = quantifiers.iter().find_map(|one| {
                let at =
                    one.lists.windows(2).position(|pair| pair[0] == row && pair[1] == column)?;
                Some(one.relations[at])
            });
            let is_about_one = met.iter().all(|other| other.1 == *own);
            return Some(
                related
                    .filter(|_| is_about_one)
                    .map(|relation| format!("if row({0}) {relation} column({0}) then ", slot(*id)))
                    .unwrap_or_default(),
            );
        }
        let is_unshifted = met.iter().all(|one| one.1.iter().all(|index| index.1 == 0));
        let ranged =
            met.iter().find(|one| one.1.len() == 1 && is_unshifted).and_then(|(id, own)| {
                let letter = [vec![Term::name(&own[0].0)]];
                let range = quantifiers
                    .iter()
                    .find(|one| one.lists.len() == 3 && one.lists[1..2] == letter)?;
                let count = self.model.place(*id).counts.first()?.clone()?;
                (self.model.depth(*id) > 0).then_some((id, range, count))
            });
        let Some((id, range, count)) = ranged else { return Some(String::new()) };
        let strict = |at: usize| i128::from(range.relations[at] == "<");
        let low = self.term(&range.lists[0][0])?.plus(strict(0));
        let shift =
            1 - self.model.values[*id].first(0).min(low.constant().unwrap_or(i128::MAX).max(0));
        let (low, high) = (low.plus(shift), self.term(&range.lists[2][0])?.plus(shift - strict(1)));
        let ends = [
            (low.constant() != Some(1)).then_some((">=", low)),
            (spelled(&high) != spelled(&count)).then_some(("<=", high)),
        ];
        let tests = ends.into_iter().flatten().map(|(relation, end)| {
            Some(format!("index({}) {relation} {}", slot(*id), spelled(&end)?))
        });
        let tests = tests.collect::<Option<Vec<_>>>()?;
        Some(if tests.is_empty() {
            String::new()
        } else {
            format!("if {} then ", tests.join(" and "))
        })
    }

    /// The rule for a relation that a spec does not write as the statement does, if this is one.
    fn special(
        &self,
        [left, right]: [&Vec<Term>; 2],
        relation: &str,
        indices: [&Met; 2],
        guard: &str,
    ) -> Option<Option<String>> {
        let letters = |side: usize| {
            indices[side]
                .first()
                .map(|one| one.1.iter().map(|index| &*index.0).collect_vec())
                .unwrap_or_default()
        };
        let is_crossed = letters(0).iter().zip(letters(1)).any(|(one, other)| *one != other);
        let offset =
            |side: usize| indices[side].first().and_then(|one| Some((one.0, one.1.last()?.1)));

        let is_upper_fraction = relation == "<=" && !left.iter().any(has_fraction);
        let rule = match (&left[..], relation, &right[..]) {
            ([Term::List('(', one)], "!=", [Term::List('(', other)]) if one == other => {
                format!("distinct({})", spelled_list(one)?)
            }
            ([Term::List('(', one)], "!=", [Term::List('(', other)])
                if one.len() == other.len() && !is_crossed =>
            {
                let differ =
                    |(one, other)| Some(format!("{} != {}", spelled(one)?, spelled(other)?));
                guard.to_owned()
                    + &one.iter().zip(other).map(differ).collect::<Option<Vec<_>>>()?.join(" or ")
            }
            ([Term::List('(', one)], "!=", [Term::List('(', other)])
                if one.len() == 2 && one.iter().eq(other.iter().rev()) && is_crossed =>
            {
                format!("simple({})", spelled_list(one)?)
            }
            ([Term::List('⟨', one)], "!=", [Term::List('⟨', other)]) if one == other => {
                format!("simple({})", spelled_list(one)?)
            }
            (&[Term::Value(id)], "!=", _) if left == right && letters(0).len() == 1 => {
                format!("distinct({})", slot(id))
            }
            (&[Term::Value(id)], "!=", _)
                if left == right && letters(0).first() == letters(1).first() =>
            {
                self.model.distinct_in_rows(id)
            }
            (&[Term::Value(id)], "==", _)
                if left == right && letters(0).into_iter().rev().eq(letters(1)) =>
            {
                format!("symmetric({})", slot(id))
            }
            (&[Term::Value(id)], _, _)
                if left == right && letters(0) == ["i"] && letters(1) == ["j"] =>
            {
                order(id, relation)?
            }
            ([Term::Value(one)], "!=", [Term::Value(other)]) if is_crossed => {
                format!("{} not in {}", slot(*one.max(other)), slot(*one.min(other)))
            }
            _ if is_crossed && left.len() + right.len() == 2 => return None,
            ([one], _, [other])
                if matches!(offset(0).zip(offset(1)), Some(((id, before), (same, after)))
                    if id == same && after - before == 1)
                    && [one, other].iter().all(|side| {
                        matches!(side, Term::Value(_))
                            || matches!(side, Term::Call(name, _) if name == "[")
                    })
                    && relation != "!="
                    && relation != "==" =>
            {
                order(offset(0)?.0, relation)?
            }
            (&[Term::Value(id)], "<", [Term::Binary('^', base, power)])
                if base.constant() == Some(10) && power.constant() > Some(MAX_POWER) =>
            {
                format!("digits({}) <= {}", slot(id), spelled(power)?)
            }
            (_, "in", [Term::List('[', ends)]) if ends.len() == 2 => {
                format!(
                    "{guard}{} <= {} <= {}",
                    spelled(&ends[0])?,
                    spelled_list(left)?,
                    spelled(&ends[1])?
                )
            }
            ([Term::Binary('/', top, bottom)], "<" | "<=", _) if bottom.is_constant() => format!(
                "{guard}{} {relation} {}",
                spelled(top)?,
                spelled(&right.first()?.clone().with('*', *bottom.clone()))?
            ),
            ([one], "<", [Term::Binary('/', top, bottom)]) if bottom.is_constant() => format!(
                "{guard}{} < {}",
                spelled(&one.clone().with('*', *bottom.clone()))?,
                spelled(top)?
            ),
            _ if left.iter().chain(right).any(has_fraction) && !is_upper_fraction => return None,
            _ => return Some(None),
        };
        Some(Some(rule))
    }
}

/// The rule that each value of an array stands in `relation` to the next.
pub fn order(id: Id, relation: &str) -> Option<String> {
    let name = slot(id);
    Some(match relation {
        "<" => format!("increasing({name})"),
        "<=" => format!("sorted({name})"),
        ">" => format!("decreasing({name})"),
        ">=" => format!("if index({name}) > 1 then {name}[index({name}) - 1] >= {name}"),
        _ => return None,
    })
}
