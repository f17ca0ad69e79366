//! Finds what each clause says about the values: by its formulas, and by the phrases in it.
//! One that holds more than that, and more than description, becomes a promise.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::clause::Clause;
use super::contents::nouns;
use super::formula::{Formula, Term};
use super::model::{Id, Model, Rule, Value};
use super::page::Section;
use super::phrases;
use super::subject::Sort;
use super::tokens::Token;
use super::{letters, regex};

/// What sentences say about the edges or the points, which is settled once all have been read.
pub type Claims = Vec<(&'static str, usize)>;

pub struct Reader<'a> {
    pub model: &'a mut Model,
    pub claims: &'a mut Claims,
    pub clause: &'a Clause,
    pub section: Section,
    /// What the formulas of the clause hold under, as in "if t = 1".
    pub condition: Option<String>,
}

impl Reader<'_> {
    /// Returns whether it was understood, or is only description. Otherwise it leaves the model as it was,
    /// but for the bounds that it plainly gives.
    pub fn read(&mut self) -> bool {
        let clause = self.clause;
        let claims = self.claims.len();
        if !clause.is_layout && phrases::has("@is-no-rule", &clause.original) {
            return true;
        }
        let adds_promise = phrases::is_at("@moreover", &clause.original, 0)
            && self.model.promises.contains(&clause.sentence.wrapping_sub(1));
        let is_strict = !clause.is_layout
            && (self.section != Section::Input
                || adds_promise
                || phrases::has("@guarantees", &clause.original));
        let is_conditional = !clause.is_layout && phrases::has("@condition", &clause.original);
        let follows_rule = phrases::is_at("@restates", &clause.original, 0)
            && self.has_stated(clause.sentence.wrapping_sub(1));
        let mut is_understood = match follows_rule {
            true => self.restatement(clause.tokens.clone(), None),
            false => self.part(clause.tokens.clone(), None, is_strict),
        };
        let is_stated = is_understood && !clause.is_layout && self.has_stated(clause.sentence);
        for (at, aside) in &clause.asides {
            // Brackets after "connected" and the like define the word.
            let defines = self.claims.len() > claims && !phrases::has("@new-rule", aside);
            is_understood &= if follows_rule
                || is_stated && (defines || phrases::is_at("@restates", aside, 0))
            {
                self.restatement(aside.clone(), Some(*at))
            } else if is_conditional
                && clause.groups.is_empty()
                && aside.iter().any(|token| self.is_rule(token))
                && !is_understood
            {
                false
            } else {
                self.part(aside.clone(), Some(*at), false)
            };
        }
        // A kind of query stays in focus for the list that it heads.
        if !clause.original.last().is_some_and(|last| last.is(":"))
            && clause.original.iter().any(|token| !token.is_relation())
        {
            self.model.focus.clear();
        }
        is_understood
    }

    /// Whether a sentence has been understood as a rule, apart from the bounds of its own values.
    fn has_stated(&self, sentence: usize) -> bool {
        let Model { rules, values, promises, .. } = &*self.model;
        let has_rule = rules.iter().any(|rule| rule.sentence == sentence)
            && values.iter().all(|value| value.sentence != sentence);
        !promises.contains(&sentence)
            && (has_rule || self.claims.iter().any(|one| one.1 == sentence))
    }

    /// Reads what only puts a rule in other words. That may sharpen the rule, and is otherwise not needed.
    fn restatement(&mut self, tokens: Vec<Token>, aside: Option<usize>) -> bool {
        let (before, claims) = (self.model.clone(), self.claims.len());
        if !self.part(tokens, aside, true) {
            *self.model = before;
            self.claims.truncate(claims);
        }
        true
    }

    fn is_rule(&self, token: &Token) -> bool {
        token.is_relation()
            && token.formula().is_none_or(|formula| !self.model.is_quantifier(formula))
    }

    /// Reads the clause itself, or what stands in brackets at a place in it.
    fn part(&mut self, mut tokens: Vec<Token>, aside: Option<usize>, mut is_strict: bool) -> bool {
        let (before, claims) = (self.model.clone(), self.claims.len());
        let is_sentence = aside.is_none() && !self.clause.is_layout;
        let original = if aside.is_some() { tokens.clone() } else { self.clause.original.clone() };
        let mut subjects = Vec::new();
        for phrase in phrases::section("rules") {
            for start in 0..tokens.len() {
                if let Some(found) = phrase.at(&tokens, start)
                    && let Some(about) = self.apply(&found, &original, aside)
                {
                    tokens[found.range].fill(Token::Used);
                    subjects.extend(about);
                }
            }
        }
        // An alphabet or a length cannot be made conditional.
        let is_changed = |(old, new): (&Value, &Value)| {
            (&old.letters, &old.choices, &old.length) != (&new.letters, &new.choices, &new.length)
        };
        if is_sentence
            && (self.condition.is_some() || phrases::is_at("@supposes", &original, 0))
            && before.values.iter().zip(&self.model.values).any(is_changed)
        {
            (*self.model, self.condition) = (before, None);
            self.claims.truncate(claims);
            return false;
        }
        // A phrase may be about something else than it seems, so then all the rest must be known too.
        let worded = before.rules.len()..self.model.rules.len();
        // A phrase keeps no subscripts, so it cannot relate one element to another.
        let is_circular = |rule: &Rule| {
            rule.text.split_once(" % ").is_some_and(|(one, other)| other.starts_with(one))
        };
        if self.model.rules[worded.clone()].iter().any(is_circular) {
            self.model.rules = before.rules;
            return false;
        }
        let is_graph = self.claims[claims..].iter().any(|claim| !claim.0.contains('('));
        is_strict |= is_sentence && (!worded.is_empty() || self.claims.len() > claims);
        let is_explaining = phrases::has("@explains", &tokens) && !is_strict;
        // An equation may only define something, unless all its names are values.
        let is_value = |leaf: &Term| matches!(leaf, Term::Name(stem, own) if self.model.latest(stem, own).is_some());
        let is_equation =
            |formula: &Formula| formula.relations == ["=="] && formula.leaves().all(is_value);
        let is_equating = is_sentence
            && !is_strict
            && !is_explaining
            && tokens.iter().filter_map(Token::formula).any(is_equation);
        is_strict |= is_equating;
        let mut rules = self.formulas(&mut tokens, is_explaining || !is_strict && aside.is_none());
        if let Some(condition) = self.condition.take() {
            // Only comparisons can be made conditional.
            if !worded.is_empty()
                || rules.is_empty()
                || rules.iter().any(|rule| regex!(r"^(if |[a-z]+\(‹[^)]*\)$)").is_match(rule))
            {
                self.model.rules = before.rules;
                return false;
            }
            rules.iter_mut().for_each(|rule| *rule = format!("if {condition} then {rule}"));
        }
        let is_doubtful = phrases::has("@condition", &tokens) && !self.clause.is_layout;
        let has_rules = !rules.is_empty();
        let is_literal =
            !is_explaining && (!is_sentence || !self.has_rest(&tokens, &subjects, false));
        rules
            .into_iter()
            .for_each(|rule| self.model.add_rule(rule, self.clause.sentence, is_literal));

        let has_rest = self.has_rest(&tokens, &subjects, is_graph);
        let alarm = if !is_sentence {
            "@alarm"
        } else if is_doubtful || tokens.iter().any(|token| matches!(token, Token::Quoted(_))) {
            "@alarm-in-condition"
        } else {
            "@alarm-in-sentence"
        };
        let is_alarming = phrases::has(alarm, &tokens)
            || tokens.iter().any(Token::is_relation) && !is_explaining
            || is_sentence && !phrases::has("@describing", &tokens);
        let is_read = !has_rest || !(is_strict || is_alarming || is_doubtful && has_rules);
        let is_undone =
            phrases::has("@denies", &tokens) || is_graph && phrases::has("@narrows", &tokens);
        if (is_doubtful || is_equating) && has_rest || !is_read && is_undone {
            (self.model.rules, self.model.doubts) = (before.rules, before.doubts);
            self.claims.truncate(claims);
        } else if !is_read && is_sentence {
            if !worded.is_empty() {
                self.model.doubts = before.doubts;
            }
            let is_range = |rule: &Rule| rule.text.matches("<=").count() == 2;
            self.model.rules.extract_if(worded, |rule| !is_range(rule)).for_each(drop);
        }
        if has_rest {
            log::debug!(
                "{}: {}",
                if is_read { "description" } else { "not understood" },
                tokens.iter().map(|token| token.word().unwrap_or("·")).join(" ")
            );
        }
        is_read
    }

    /// The rules of the formulas among `tokens`, which are then used. An equation may only define something.
    fn formulas(&mut self, tokens: &mut [Token], are_definitions: bool) -> Vec<String> {
        let quantifiers = self
            .clause
            .formulas()
            .filter(|formula| self.model.is_quantifier(formula))
            .collect_vec();
        // A formula that is all that is guaranteed does not range over indices.
        let original = &self.clause.original;
        let guaranteed = original.last().filter(|_| phrases::has("@guarantees-formula", original));
        let mut rules = Vec::new();
        for found in phrases::all("relations", tokens) {
            let mut read = |token: &Token| {
                let formula = token.formula()?;
                let is_idle = self.model.is_quantifier(formula) && guaranteed != Some(token)
                    || self.model.lists_kinds(formula)
                    || are_definitions && formula.relations.iter().all(|one| *one == "==");
                if is_idle {
                    Some(Vec::new())
                } else {
                    self.model.rules_of(formula, &quantifiers, self.clause.sentence)
                }
            };
            let choices = tokens[found.range.clone()]
                .iter()
                .filter(|token| token.is_relation())
                .map(&mut read)
                .collect::<Option<Vec<_>>>();
            match choices.as_deref() {
                Some([own]) => rules.extend_from_slice(own),
                Some(choices) if choices.iter().all(Vec::is_empty) => {}
                Some(choices) if choices.iter().all(|own| own.len() == 1) => {
                    rules.extend(self.either(&choices.concat()))
                }
                _ => continue,
            }
            tokens[found.range].fill(Token::Used);
        }
        rules
    }

    /// The rule that one of several holds, unless they only list the words that a text may be.
    fn either(&mut self, rules: &[String]) -> Option<String> {
        if let Some(names) = rules
            .iter()
            .map(|rule| rule.strip_prefix("distinct(")?.strip_suffix(')'))
            .collect::<Option<Vec<_>>>()
        {
            return Some(format!("distinct({})", names.join(", ")));
        }
        let equal = |rule: &String| {
            regex!(r#"^‹(\d+)› == "([^"\\]+)"$"#)
                .captures(rule)
                .and_then(|found| Some((found[1].parse::<Id>().ok()?, found[2].to_owned())))
        };
        let (ids, words): (BTreeSet<Id>, _) = rules
            .iter()
            .map(equal)
            .collect::<Option<Vec<_>>>()
            .unwrap_or_default()
            .into_iter()
            .unzip();
        let listed = ids.into_iter().exactly_one().ok().and_then(|id| {
            letters::Set(words).give_to(self.model, id, false, self.clause.sentence)
        });
        listed.is_none().then(|| rules.join(" or "))
    }

    /// Whether any word is left that is neither a filler nor a name for what the clause was found to be about.
    fn has_rest(&self, tokens: &[Token], subjects: &[Id], has_claims: bool) -> bool {
        let about = if has_claims { &self.model.ids() } else { subjects };
        let known = about.iter().flat_map(|&id| &self.model.values[id].words).collect_vec();
        // In "b is a permutation of a", a phrase about b alone leaves a out.
        let is_left_out = |at: usize| {
            let mut named = self.named(&tokens[at..=at], Sort::Many).into_iter();
            !self.clause.is_layout
                && about.iter().any(|&id| self.is_of(id, Sort::Many))
                && named.any(|id| !about.contains(&id))
        };
        let is_spare = |at: usize| {
            let is_known = tokens[at].is_names() && !is_left_out(at)
                || tokens[at] == Token::Used
                || nouns(&tokens[at..=at]).first().is_some_and(|noun| known.contains(&noun));
            phrases::is_at("@spare", tokens, at)
                || has_claims && phrases::is_at("@graph-word", tokens, at)
                || is_known && !phrases::is_at("@alarm", tokens, at)
        };
        !(0..tokens.len()).all(is_spare) || self.clause.is_layout && phrases::has("@alarm", tokens)
    }
}
