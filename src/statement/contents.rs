//! Reads what one line holds, from words such as "two integers n and m" or "a string s".

use std::ops::Range;

use itertools::Itertools;

use super::clause::Clause;
use super::formula::{Formula, Term};
use super::model::{Field, Id, Model, Type, Value, ids_of, is_index, tag_of};
use super::names::stem;
use super::phrases::Match;
use super::tokens::Token;
use super::{format, phrases, regex};

/// More values than this with no names are an array.
const MAX_SINGLES: i128 = 3;

/// How far into a sentence its names are taken for values of the line.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Reach {
    /// Up to where a description starts.
    Near,
    #[default]
    Usual,
    /// Every new name, wherever it stands.
    Far,
}

#[derive(Default)]
pub struct Contents {
    pub fields: Vec<Field>,
    /// Those of the clause, with what has been read as used.
    pub tokens: Vec<Token>,
    pub groups: Vec<(usize, Vec<Id>)>,
    /// It has a name that no earlier line has.
    pub is_new: bool,
}

/// Values that are announced together.
#[derive(Default)]
struct Group {
    start: usize,
    count: Option<Term>,
    /// What the phrase calls them: integer, real, number, text, letter, pair or array.
    noun: &'static str,
    names: Vec<Term>,
}

/// The words that may describe a value, in the singular.
pub fn nouns(tokens: &[Token]) -> Vec<String> {
    let singular = |word: &str| match word.strip_suffix("ies") {
        Some(stem) => format!("{stem}y"),
        None => word.trim_end_matches('s').to_owned(),
    };
    let is_noun = |at: &usize| !phrases::is_at("@filler", tokens, *at);
    (0..tokens.len()).filter(is_noun).filter_map(|at| tokens[at].word()).map(singular).collect()
}

/// A number that is written as a formula or as a word.
pub fn count_at(tokens: &[Token], at: usize) -> Option<Term> {
    let word =
        || phrases::at("numbers", tokens, at).map(|found| Term::Number(found.meaning.into()));
    let defined =
        || tokens[at].formula().filter(|formula| formula.relations == ["=="])?.terms().last();
    tokens.get(at)?.term().or_else(defined).cloned().or_else(word)
}

pub fn literal(atom: &Term) -> String {
    match atom {
        Term::Number(text) | Term::Text(text) | Term::Name(text, _) => text.clone(),
        _ => String::new(),
    }
}

/// The forms of line that a clause shows: a literal, and then names.
pub fn forms(tokens: &[Token], is_item: bool) -> Vec<(Range<usize>, Vec<Term>)> {
    let atoms = |token: &Token| match token {
        Token::Quoted(text) => {
            let text = text.replace(['~', '\u{a0}'], " ").replace("\\ ", " ").replace("\\,", " ");
            let (lead, rest) = text.trim().split_once(' ').unwrap_or((text.trim(), ""));
            let lead = regex!(r"\\[a-z]+|[{}\\]").replace_all(lead, "").into_owned();
            let rest = if rest.trim().is_empty() { Vec::new() } else { format::atoms(rest)? };
            Some([vec![Term::Text(lead)], rest].concat())
        }
        _ => Some(token.listed().into_iter().cloned().collect_vec()),
    };
    let mut all = Vec::new();
    for found in phrases::all("forms", tokens) {
        let Some(range) = found.get("form") else { continue };
        let parts = tokens[range.clone()].iter().filter(|token| token.word().is_none()).map(atoms);
        let parts = parts.collect::<Option<Vec<_>>>().unwrap_or_default().concat();
        let is_led = matches!(parts.first(), Some(Term::Number(text) | Term::Text(text)) if !text.is_empty() && (text.len() == 1 || !text.contains(['_', '.'])));
        let is_named = |part: &Term| matches!(part, Term::Name(name, _) if name.len() < 6);
        let is_list = found.meaning == "listed"
            || tokens[range.start].formula().is_none_or(|formula| formula.term().is_some());
        let is_product = matches!(tokens[range.start].term(), Some(Term::Row(row)) if row.len() == 2)
            && range.start > 0
            && found.meaning != "shown";
        if is_led && is_list && !is_product && parts[1..].iter().all(is_named) {
            all.push((range, parts));
        }
    }
    // A literal alone is a form only among others, or at the head of an item.
    let has_names = all.iter().any(|form| form.1.len() > 1);
    all.retain(|(range, atoms)| {
        atoms.len() > 1
            || is_item && range.start == 0
            || has_names
                && matches!(tokens[range.start], Token::Quoted(_))
                && !phrases::has("@gives-values", &tokens[..range.end])
    });
    all
}

impl Group {
    /// How many more names it waits for.
    fn lacks(&self) -> usize {
        match self.count.as_ref().map(Term::constant) {
            Some(Some(count)) if !self.names.contains(&Term::Dots) && self.noun != "letter" => {
                (count as usize).saturating_sub(self.names.len())
            }
            _ if self.noun == "pair" => 2_usize.saturating_sub(self.names.len()),
            _ => usize::from(self.names.is_empty()),
        }
    }
}

/// Whether a name is one that a group has, or is an element of its array.
fn is_listed(groups: &[Group], name: &Term) -> bool {
    let is_array = |group: &Group| {
        group.names.contains(&Term::Dots) && group.names.last() != Some(&Term::Dots)
            || group.count.as_ref().is_some_and(|count| !count.is_constant())
    };
    groups.iter().any(|group| {
        group.names.iter().any(|own| own == name || is_array(group) && stem(own) == stem(name))
    })
}

/// The values that `clause` lists after `head`, which are added to `model`.
pub fn read(model: &mut Model, clause: &Clause, head: &Match, reach: Reach) -> Option<Contents> {
    let start = head.range.end;
    let (mut tokens, mut groups) = (clause.tokens.clone(), Vec::<Group>::new());
    let (mut at, mut is_describing, mut announced) = (start, false, start);
    let formulas = || clause.set_aside().filter_map(Token::formula);
    // Several names that get a range here are new, even if an earlier line has them too.
    let ranges =
        formulas().filter(|formula| formula.lists.len() == 3 && formula.lists[1].len() > 1);
    let ranged = ranges.flat_map(|formula| &formula.lists[1]).collect_vec();
    let is_known = |name: &Term| {
        let Term::Name(stem, subscripts) = name else { return false };
        let is_same =
            |value: &Value| value.stem == *stem && value.is_indexed != subscripts.is_empty();
        model.values.iter().any(is_same) && !(head.meaning == "awaited" && ranged.contains(&name))
            || subscripts.is_empty() && is_index(stem) && head.meaning != "typed"
    };
    while at < tokens.len() {
        if reach == Reach::Near && is_describing && groups.iter().all(|group| group.lacks() == 0) {
            break;
        }
        let is_joined = at == start || phrases::is_at("@joins", &clause.original, at - 1);
        let may_start =
            at == start || is_joined && !is_describing || groups.is_empty() && !is_describing;
        let quantity = phrases::at("quantities", &tokens, at).filter(|found| {
            let is_named = tokens.get(found.range.end).is_some_and(|next| {
                next.is_names()
                    && !next
                        .listed()
                        .into_iter()
                        .any(|name| is_known(name) || is_listed(&groups, name))
            });
            let is_bound = at > 2
                && (clause.original[at - 3].is("between")
                    || phrases::is_at("@before-bound", &clause.original, at - 2));
            may_start && !is_bound
                || phrases::is_at("@followed-by", &clause.original, at.saturating_sub(2))
                    && found.get("n").is_some()
                || is_joined
                    && is_named
                    && !clause.original[..at].iter().any(|token| token.is("where"))
                || groups.last().is_some_and(|last| last.noun == "array" && last.count.is_none())
        });
        if let Some(found) = quantity {
            let count = found.get("n").and_then(|range| count_at(&tokens, range.start));
            for range in ["n", "noun"].into_iter().filter_map(|name| found.get(name)) {
                tokens[range].fill(Token::Used);
            }
            // "Two integers, numbers a and b" and "an array of n integers" are one group each.
            let goes_on = |last: &&mut Group| {
                last.noun == "array" && last.count.is_none()
                    || count.is_none()
                        && last.lacks() > 0
                        && last.count.as_ref().is_some_and(|count| count.constant() > Some(1))
            };
            match groups.last_mut().filter(goes_on) {
                Some(last) if count.is_some() => (last.count, last.noun) = (count, found.meaning),
                Some(_) => {}
                None => {
                    groups.push(Group { start: at, count, noun: found.meaning, names: Vec::new() })
                }
            }
            (at, is_describing, announced) = (found.range.end, false, found.range.end);
            continue;
        }
        let mut names = names_in(&tokens[at], &is_known);
        let is_measure = at > start && phrases::is_at("@before-measure", &clause.original, at - 1)
            || phrases::is_at("@measured", &tokens, at + 1)
            || at > 2 && clause.original[at - 3].is("between");
        let lacks = groups.last().map(Group::lacks);
        let is_next = at == announced || !is_describing && is_joined;
        names.retain(|name| {
            name == &Term::Dots
                || !is_listed(&groups, name)
                    && (is_next && lacks.is_some_and(|lacks| lacks > 0) || !is_known(name))
        });
        names.retain(|name| {
            *name == Term::Dots
                || is_next
                || !is_describing
                || lacks.is_some_and(|lacks| lacks > 0)
                || !name.has_subscripts()
        });
        let is_open = groups.last().is_none_or(|last| last.count.is_none() && last.noun != "array");
        let is_apart = is_joined && phrases::is_at("@after-name", &tokens, at + 1);
        if names.iter().any(|name| *name != Term::Dots) && !is_measure {
            if lacks.is_some_and(|lacks| lacks > 0)
                || !groups.is_empty() && is_open && (!is_describing || is_apart)
            {
                groups.last_mut()?.names.extend(names);
            } else if groups.is_empty()
                || !is_describing && is_joined
                || is_apart
                    && at > 0
                    && tokens[at - 1].is("and")
                    && groups.last().is_some_and(|last| last.names.len() == 1)
                    && (clause.asides.iter().any(|aside| aside.0 == at + 1)
                        || tokens.get(at + 1).is_some_and(|next| next.is(",")))
                || reach == Reach::Far
            {
                groups.push(Group { start: at, noun: "number", names, ..Group::default() });
            }
        }
        is_describing |= !groups.is_empty() && phrases::is_at("@describes", &tokens, at);
        at += 1;
    }
    // Names that only the bounds give.
    let bounded = formulas().flat_map(Formula::leaves);
    let is_spare = |name: &&Term| {
        !is_known(name)
            && stem(name).is_some()
            && groups.iter().flat_map(|group| &group.names).all(|other| stem(other) != stem(name))
    };
    let mut spare =
        bounded.filter(is_spare).unique_by(|name| format!("{name:?}")).cloned().collect_vec();
    // A line that is only described holds those names, or else one value.
    if groups.is_empty() && (!spare.is_empty() || head.get("sure").is_some()) {
        groups.push(Group {
            start,
            noun: "number",
            names: std::mem::take(&mut spare),
            ..Group::default()
        });
    }
    let is_new = groups.iter().flat_map(|group| &group.names).any(|name| !is_known(name));
    let mut contents = Contents { tokens, is_new, ..Contents::default() };
    let ends =
        groups.iter().skip(1).map(|group| group.start).chain([clause.tokens.len()]).collect_vec();
    for (mut group, end) in groups.into_iter().zip(ends) {
        if group.names.is_empty() && group.noun != "text" && group.noun != "letter" {
            let taken = group.lacks().min(spare.len());
            group.names.extend(spare.drain(..taken));
        }
        let own = if contents.groups.is_empty() { 0 } else { group.start }..end;
        let asides = clause.asides.iter().filter(|aside| own.start < aside.0 && aside.0 <= own.end);
        let words = asides
            .flat_map(|aside| nouns(&aside.1))
            .chain(nouns(&clause.original[own.clone()]))
            .collect();
        let fields =
            fields(model, &group, &Value { sentence: clause.sentence, words, ..Value::default() })?;
        contents.groups.push((group.start, ids_of(&fields)));
        contents.fields.extend(fields);
    }
    Some(contents)
}

/// The names that a token lists, or that it bounds, as in "two integers 0 <= a <= b <= n".
fn names_in(token: &Token, is_known: &dyn Fn(&Term) -> bool) -> Vec<Term> {
    let Some(formula) = token.formula() else { return Vec::new() };
    let is_plain = |list: &&Vec<Term>| {
        list.iter().flat_map(Term::flat).all(|term| matches!(term, Term::Name(..) | Term::Dots))
    };
    let mut lists = formula.lists.iter().filter(is_plain);
    let first = lists.next().filter(|_| !formula.relations.contains(&"=="));
    let Some(first) = first else { return Vec::new() };
    let is_run = formula.terms().any(|term| *term == Term::Dots);
    let others = lists.flatten().filter(|name| !is_run && !is_known(name));
    first.iter().chain(others).flat_map(Term::flat).cloned().collect()
}

fn fields(model: &mut Model, group: &Group, usual: &Value) -> Option<Vec<Field>> {
    let kind = match group.noun {
        "integer" | "pair" => Type::Integer,
        "real" => Type::Real,
        "text" | "letter" => Type::Text,
        _ => Type::Unknown,
    };
    let value = |name: Option<&Term>| {
        let own = Value::named(name.unwrap_or(&Term::Dots), usual.sentence);
        Value { kind, words: usual.words.clone(), ..own }
    };
    let (names, has_dots) = (&group.names, group.names.contains(&Term::Dots));
    let subscript = |name: Option<&Term>| {
        if let Some(Term::Name(_, subscripts)) = name { subscripts.last().cloned() } else { None }
    };
    let first = subscript(names.first()).and_then(|first| first.constant()).filter(|_| has_dots);
    let written = first.zip(subscript(names.last())).map(|(first, last)| last.plus(1 - first));
    let constant = group.count.as_ref().and_then(Term::constant);
    let is_single = |count: i128| {
        count == 1
            || names.len() as i128 == count
            || names.is_empty() && count <= MAX_SINGLES && group.noun != "letter"
            || names.len() > 1
    };
    let count = group
        .count
        .clone()
        .filter(|_| has_dots && constant != Some(1) || !constant.is_some_and(is_single))
        .or(written);
    let Some(count) = count else {
        let is_letter = group.noun == "letter" && (constant.is_some() || !names.is_empty());
        let singles = (0..names.len().max(constant.unwrap_or(1) as usize))
            .map(|at| names.get(at))
            .filter(|name| *name != Some(&Term::Dots));
        return singles
            .map(|name| {
                model
                    .add(Value { length: is_letter.then(|| Term::number(1)), ..value(name) })
                    .map(Field::One)
            })
            .collect();
    };
    let mut stems = names
        .iter()
        .filter(|name| stem(name).is_some())
        .unique_by(|name| stem(name))
        .map(Some)
        .collect_vec();
    stems.resize(stems.len().max(if group.noun == "pair" { 2 } else { 1 }), None);
    // In h_{1,1}, …, h_{1,n}, the first subscript is part of the name.
    let tag = match (names.first(), names.last()) {
        (Some(Term::Name(_, one)), Some(Term::Name(_, other)))
            if one.len() == 2 && one.first() == other.first() && one[0].is_constant() =>
        {
            Some(tag_of(&one[..1]))
        }
        _ => None,
    };
    let element = |name| Value {
        tag: tag.clone(),
        is_indexed: true,
        firsts: vec![first.unwrap_or(1)],
        ..value(name)
    };
    if group.noun != "letter" {
        model.name_count(&count);
    }
    let known = model.count(&count);
    if group.noun == "letter" {
        let id = model.add(Value { length: known.clone(), ..element(stems[0]) })?;
        let alias = stem(&count).filter(|_| known.is_none());
        model.aliases.extend(alias.map(|name| (name.into(), Term::of("len", id))));
        return Some(vec![Field::One(id)]);
    }
    let ids = stems.into_iter().map(|name| model.add(element(name))).collect::<Option<Vec<_>>>()?;
    // "2n integers a_1, b_1, ..." are n pairs.
    let pairs = subscript(names.last())
        .and_then(|count| model.count(&count))
        .filter(|_| has_dots && ids.len() > 1);
    Some(vec![Field::Many(ids, pairs.or(known)?)])
}
