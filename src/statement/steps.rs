//! Carries out what a phrase means. english.txt lists the steps.

use itertools::Itertools;

use super::contents::{count_at, literal, nouns};
use super::formula::{Formula, Term};
use super::meaning::Reader;
use super::model::{Id, Type};
use super::page::Section;
use super::phrases::{self, Match};
use super::spelling::{quoted, slot, spelled};
use super::subject::Sort;
use super::tokens::Token;
use super::{letters, regex};

/// The steps, by what they are about.
pub const STEPS: [(&str, Option<Sort>); 6] = [
    ("text letters length alike total", Some(Sort::Text)),
    ("integer real number", Some(Sort::Number)),
    ("many order", Some(Sort::Many)),
    ("size", Some(Sort::Size)),
    ("values distinct", Some(Sort::Any)),
    (
        "rule claim route spells rows define indices kind given doubt nothing unless remark explanation description",
        None,
    ),
];

impl Reader<'_> {
    /// Carries out the meaning of a phrase. Returns the values that it was about, or `None` if it does not apply.
    pub fn apply(
        &mut self,
        found: &Match,
        tokens: &[Token],
        aside: Option<usize>,
    ) -> Option<Vec<Id>> {
        let (before, mut about) = (self.model.clone(), Vec::new());
        for step in found.meaning.split(';').map(str::trim) {
            let (word, rest) = step.split_once(' ').unwrap_or((step, ""));
            let sort = STEPS
                .iter()
                .find(|step| step.0.split(' ').contains(&word))
                .expect("the step is known")
                .1;
            let start = found.range.start;
            let mut subject = sort.map_or(Vec::new(), |sort| match found.get("it") {
                Some(range) => self.named(&tokens[range], sort),
                None if aside.is_some() && start > 0 && tokens[start - 1].is_names() => {
                    let runs = phrases::all("subjects", &tokens[..start]);
                    let run = runs.last().and_then(|last| last.get("it"));
                    let first =
                        run.filter(|run| run.end == start).map_or(start - 1, |run| run.start);
                    self.named(&tokens[first..start], sort)
                }
                None => self.subject(
                    aside.or(found.get("what").map(|range| range.end)).unwrap_or(start),
                    sort,
                ),
            });
            if word == "real" && subject.is_empty() {
                let reals = self.model.ids_where(|id| self.model.values[id].kind == Type::Real);
                let is_meant =
                    reals.len() == 1 || phrases::has("@all-reals", &self.clause.original);
                subject.extend(reals.into_iter().filter(|_| is_meant));
            }
            if self.step((word, rest), &subject, found, tokens).is_none() {
                *self.model = before;
                return None;
            }
            about.extend(subject);
        }
        Some(about)
    }

    /// Adds a rule that was read from words.
    fn state(&mut self, rule: String) {
        self.model.add_rule(rule, self.clause.sentence, false);
    }

    /// In "a binary string s", the name is no letter.
    fn without_values(&self, tokens: &[Token]) -> Vec<Token> {
        let is_value = |token: &&Token| matches!(token.term(), Some(Term::Name(stem, _)) if self.model.values.iter().any(|value| value.stem == *stem && value.is_text()));
        tokens.iter().filter(|token| !is_value(token)).cloned().collect()
    }

    fn captured(&mut self, name: &str, found: &Match, tokens: &[Token]) -> Option<Term> {
        let at = found.get(name)?.start;
        match &tokens[at] {
            Token::Quoted(text) => Some(Term::Text(text.clone())),
            _ => self.model.bound(&count_at(tokens, at)?, self.clause.sentence),
        }
    }

    /// A rule's text with `it` and the captures in their places.
    fn filled(
        &mut self,
        text: &str,
        it: Option<Id>,
        found: &Match,
        tokens: &[Token],
    ) -> Option<String> {
        let mut filled = text.to_owned();
        for hole in regex!(r"\{(\w+) ?(\w*)\}").captures_iter(text) {
            let term = |reader: &mut Self, name: &str| {
                if name == "it" {
                    it.map(Term::Value)
                } else {
                    reader.captured(name, found, tokens)
                }
            };
            let term = match (&hole[1], &hole[2]) {
                (name, "") => term(self, name)?,
                (over, name) => {
                    let term =
                        if name == "length" { Term::of("len", it?) } else { term(self, name)? };
                    let term = if let Term::Call(name, parts) = &term
                        && name == "sum"
                    {
                        parts[0].clone()
                    } else {
                        term
                    };
                    let depth =
                        |leaf: &Term| leaf.id().map_or(0, |id| self.model.place(id).counts.len());
                    let depth =
                        term.leaves().into_iter().map(depth).max().filter(|&depth| depth > 0)?;
                    (over != "only" || depth == 1).then_some(())?;
                    let depth = if over == "all" { depth } else { 1 };
                    (0..depth).fold(term, |inner, _| Term::Call("sum".into(), vec![inner]))
                }
            };
            if let (Term::List('[', ends), Some(id)) = (&term, it)
                && let [low, high] = &ends[..]
            {
                return Some(format!("{} <= {} <= {}", spelled(low)?, slot(id), spelled(high)?));
            }
            filled = filled.replace(&hole[0], &spelled(&term)?);
        }
        Some(filled)
    }

    fn step(
        &mut self,
        (word, rest): (&str, &'static str),
        subject: &[Id],
        found: &Match,
        tokens: &[Token],
    ) -> Option<()> {
        let sentence = self.clause.sentence;
        // What is said of neighbours does not make all the rows differ.
        let is_of_neighbours =
            || !self.clause.is_layout && phrases::has("@nearby", &self.clause.original);
        match word {
            _ if matches!((word, rest), ("rows" | "distinct", _) | ("claim", "distinct()"))
                && is_of_neighbours() =>
            {
                return None;
            }
            "nothing" => return Some(()),
            "unless" => {
                let is_meant =
                    |id| self.model.depth(id) > 0 && self.model.is_described_as(id, rest);
                let is_meant =
                    phrases::has(rest, tokens) || self.model.ids().into_iter().any(is_meant);
                return (!is_meant).then_some(());
            }
            "given" => {
                // In the Input section, "if" mostly leads to what a value means.
                let is_rule = self.section == Section::Constraints
                    || matches!(&tokens[found.range.end..], [only] if only.is_relation());
                let formula = tokens[found.get("x")?.start].formula().filter(|_| is_rule)?;
                let [condition] =
                    <[String; 1]>::try_from(self.model.rules_of(formula, &[], sentence)?).ok()?;
                return (!condition.starts_with("if ") && self.condition.is_none())
                    .then(|| self.condition = Some(condition));
            }
            "kind" => {
                let at = found.get("x")?.start;
                let lead = match &tokens[at] {
                    Token::Quoted(text) => text.split_whitespace().next()?.to_owned(),
                    _ => literal(count_at(tokens, at)?.flat().first()?),
                };
                self.model.focus =
                    self.model.layout.iter().find_map(|item| item.kind_led_by(&lead))?;
                let lead = if lead.parse::<u32>().is_ok() { lead } else { quoted(&lead) };
                if !rest.is_empty() {
                    self.state(rest.replace("{x}", &lead));
                }
                return Some(());
            }
            "remark" => return (!phrases::has("@guarantees", &self.clause.original)).then_some(()),
            "explanation" => {
                let is_told = self.section == Section::Input
                    && !phrases::has("@guarantees", &self.clause.original);
                return is_told.then_some(());
            }
            "doubt" => {
                self.model.doubts.push(rest.into());
                return Some(());
            }
            "rows" => {
                let (thing, in_place) = (&tokens[found.get("what")?], found.get("place").is_some());
                return self.rows_differ(thing, in_place, found.get("listed").is_some());
            }
            "description" => return self.clause.is_layout.then_some(()),
            "indices" => {
                return self
                    .model
                    .is_quantifier(tokens[found.get("x")?.start].formula()?)
                    .then_some(());
            }
            "claim" => {
                self.claims.push((rest, sentence));
                return Some(());
            }
            "route" => {
                let ends = self.filled("{x}, {y}", None, found, tokens)?;
                // Only one route is kept, so another stays a promise.
                (*self.model.route.get_or_insert_with(|| ends.clone()) == ends).then_some(())?;
                self.claims.push(("route", sentence));
                return Some(());
            }
            "spells" => {
                let text = literal(&self.captured("x", found, tokens)?);
                return text.eq_ignore_ascii_case(rest).then_some(());
            }
            "rule" => {
                return self.filled(rest, None, found, tokens).map(|rule| self.state(rule));
            }
            "define" => {
                let Term::Name(name, _) = tokens[found.get("name")?.start].term()? else {
                    return None;
                };
                let (term, is_free) = (
                    self.captured("x", found, tokens)?,
                    self.model
                        .latest(name, &[])
                        .is_none_or(|id| self.model.values[id].stem != *name),
                );
                return is_free.then(|| {
                    self.model.aliases.push((name.clone(), Term::Call(rest.into(), vec![term])))
                });
            }
            "total" => {
                let each = |&id: &Id| self.filled("{all length}", Some(id), found, tokens);
                let each = subject.iter().map(each).collect::<Option<Vec<_>>>()?;
                let bound = self.filled(rest, None, found, tokens).filter(|_| !each.is_empty())?;
                subject.iter().for_each(|&id| self.model.values[id].kind = Type::Text);
                self.state(format!("{} {bound}", each.join(" + ")));
                return Some(());
            }
            "alike" => {
                let lengths = subject.iter().map(|&id| format!("len({})", slot(id))).join(" == ");
                return (subject.len() > 1).then(|| self.state(lengths));
            }
            // After a text, "no leading zeros" is not about the numbers before it.
            "number" if rest.is_empty() && !self.clause.original.iter().any(Token::is_names) => {
                let last = self.model.values.iter().rfind(|value| value.sentence <= sentence)?;
                return (!subject.is_empty() && !last.is_text()).then_some(());
            }
            // Rows of several values are not in order by each of them.
            "order" if subject.len() > 1 && !self.clause.original.iter().any(Token::is_names) => {
                return None;
            }
            "distinct" => {
                return self.distinct(subject, found.get("it").map_or(&[], |range| &tokens[range]));
            }
            _ => (!subject.is_empty()).then_some(())?,
        }
        for &id in subject {
            match word {
                "integer" | "real" => {
                    let kind = &mut self.model.values[id].kind;
                    *kind = if word == "real" || *kind == Type::Real {
                        Type::Real
                    } else {
                        Type::Integer
                    };
                }
                "letters" | "values" => {
                    let set = found.get("set").map_or(Some(letters::Set::of(rest)), |range| {
                        letters::read(&self.without_values(&tokens[range]))
                    })?;
                    set.give_to(self.model, id, word == "letters", sentence)?;
                    continue;
                }
                "length" => {
                    self.model.values[id].kind = Type::Text;
                    match count_at(tokens, found.get("n")?.start)? {
                        Term::Name(name, none)
                            if none.is_empty()
                                && self
                                    .model
                                    .latest(&name, &[])
                                    .is_none_or(|other| other == id) =>
                        {
                            self.model.aliases.push((name, Term::of("len", id)));
                        }
                        _ => {
                            let length = self.captured("n", found, tokens)?;
                            // Another length is that of some part.
                            let own = self.model.values[id].length.get_or_insert(length.clone());
                            (spelled(own) == spelled(&length)).then_some(())?;
                        }
                    }
                    continue;
                }
                "text" => self.model.values[id].kind = Type::Text,
                "order" => {
                    self.state(super::relations::order(id, rest)?);
                    continue;
                }
                _ => {}
            }
            if !rest.is_empty() {
                let rule = self.filled(rest, Some(id), found, tokens)?;
                self.model.values[id].has_decimals |= rule.starts_with("decimals");
                let ceiling = found.get("high").and_then(|_| self.captured("high", found, tokens));
                if let Some([Term::Value(size)]) = ceiling.as_ref().map(Term::leaves).as_deref() {
                    self.model.values[id].ceiling = Some(*size);
                }
                self.state(rule);
            }
        }
        Some(())
    }

    /// That the things which one repeat or array counts differ, as a whole or in their places.
    fn rows_differ(&mut self, thing: &[Token], in_place: bool, is_listed: bool) -> Option<()> {
        let model = &*self.model;
        let texts = model.ids_where(|id| model.values[id].is_text() && model.depth(id) == 1);
        if let [id] = texts[..]
            && phrases::has("@texts", thing)
        {
            self.state(format!("distinct({})", slot(id)));
            return Some(());
        }
        let noun = nouns(thing).pop()?;
        let is_about = |id: Id| model.values[id].words.contains(&noun);
        let is_counted =
            |id: Id| matches!(model.place(id).counts[0], Some(Term::Value(size)) if is_about(size));
        let is_place = |&id: &Id| in_place && model.is_described_as(id, "@place");
        let is_meant = |&id: &Id| {
            let is_whole = in_place || model.place(id).line.len() == 1;
            model.depth(id) == 1 && (is_counted(id) || is_whole && is_about(id))
        };
        let rows = model
            .ids()
            .into_iter()
            .filter(is_meant)
            .max_set_by_key(|id| (is_place(id), is_about(*id)));
        let lines = rows.into_iter().map(|id| model.place(id));
        let place = lines.dedup_by(|one, other| one.line == other.line).exactly_one().ok()?;
        let is_axis = |&id: &Id| regex!("(?i)^[xyz]$").is_match(&model.values[id].stem);
        let axes = place.line.iter().copied().filter(is_axis).collect_vec();

        let ids = match in_place {
            true if !axes.is_empty() => axes,
            true => Some(place.line).filter(|line| line.len() < 3 && line.iter().all(is_place))?,
            // What a row lists may be only one of its values.
            false if is_listed && place.line.len() > 1 && !phrases::has("@whole-row", thing) => {
                return None;
            }
            false => place.line,
        };
        let rule = format!("distinct({})", ids.into_iter().map(slot).join(", "));
        (!place.is_branch).then(|| self.state(rule))
    }

    /// That each two of `(a, b)`, `(c, d)` and so on differ, unless they stand for all the rows.
    fn tuples_differ(&mut self, tuples: &[&Term]) -> Option<()> {
        let is_single = |leaf: &Term| matches!(self.model.count(leaf), Some(Term::Value(id)) if self.model.depth(id) == 0 || self.model.values[id].tag.is_some());
        tuples.iter().flat_map(|tuple| tuple.leaves()).all(is_single).then_some(())?;
        for [&one, &other] in tuples.iter().array_combinations() {
            let formula = Formula::relating(vec![one.clone()], "!=", vec![other.clone()]);
            for rule in self.model.rules_of(&formula, &[], self.clause.sentence)? {
                self.state(rule);
            }
        }
        Some(())
    }

    /// That the values of an array differ, or those of a row, or the rows themselves if they are written as a tuple.
    fn distinct(&mut self, subject: &[Id], written: &[Token]) -> Option<()> {
        let terms = written.iter().filter_map(Token::formula).flat_map(Formula::terms);
        let tuples = terms.filter(|term| matches!(term, Term::List('(', _))).collect_vec();
        if tuples.len() > 1 {
            return self.tuples_differ(&tuples);
        }
        let (model, first) = (&*self.model, *subject.first()?);
        let is_tuple = !tuples.is_empty() || phrases::has("@rows-differ", &self.clause.original);
        let is_row = subject.iter().all(|id| model.place(first).line.contains(id));
        let names = subject.iter().copied().map(slot).collect_vec();
        let rules = match subject.len() {
            1 if model.depth(first) == 0 => return None,
            // It is the letters of each word that differ, and not the words.
            1 if model.values[first].is_text()
                && !self.clause.is_layout
                && phrases::has("@letter-word", &self.clause.original) =>
            {
                return None;
            }
            1 if model.depth(first) > 1
                && (phrases::has("@in-each", &self.clause.original)
                    || self.clause.is_layout
                    || written.iter().any(|token| token.listed().contains(&&Term::Dots))) =>
            {
                vec![model.distinct_in_rows(first)]
            }
            1 if model.depth(first) > 1 && !model.is_grid(first) => return None,
            1 => vec![format!("distinct({})", names[0])],
            _ if phrases::has("@within-rows", &self.clause.original) => return None,
            _ if is_tuple && is_row && model.depth(first) > 0 => {
                vec![format!("distinct({})", names.join(", "))]
            }
            // "The numbers of two distinct students" is not about a third value.
            3.. if phrases::has("@two-distinct", &self.clause.original) => return None,
            _ if subject.iter().all(|&id| model.depth(id) == 0)
                && (self.clause.is_layout || !written.is_empty() || subject.len() == 2)
                || is_row && self.clause.is_layout && !model.place(first).is_array =>
            {
                names
                    .iter()
                    .array_combinations()
                    .map(|[one, other]| format!("{one} != {other}"))
                    .collect()
            }
            _ => return None,
        };
        rules.into_iter().for_each(|rule| self.state(rule));
        Some(())
    }
}
