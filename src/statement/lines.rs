//! Reads a layout that is told in sentences, one line or block of lines after another.

use itertools::Itertools;

use super::clause::Clause;
use super::contents::{self, Contents, Reach};
use super::formula::Term;
use super::model::{Field, Id, Item, Model, Type, Value, ids_of, lead_of};
use super::phrases;
use super::tokens::Token;

pub struct Teller<'a> {
    model: &'a mut Model,
    /// How many repeats at the end of the layout are still taking lines.
    depth: usize,
    /// How many more lines the innermost of those takes, unless it is that of the tests.
    wanted: Option<usize>,
    /// The words that describe its rows.
    words: Vec<String>,
    /// How many lines the last sentence counted, without saying what they hold.
    counted: Option<Term>,
    reach: Reach,
}

impl<'a> Teller<'a> {
    pub fn new(model: &'a mut Model, reach: Reach) -> Self {
        Self { model, depth: 0, wanted: None, words: Vec::new(), counted: None, reach }
    }

    /// The items that a new line joins.
    fn open(&mut self) -> &mut Vec<Item> {
        let mut items = &mut self.model.layout;
        for _ in 0..self.depth {
            if !matches!(items.last(), Some(Item::Repeat(..))) {
                break;
            }
            let Some(Item::Repeat(_, body)) = items.last_mut() else { unreachable!() };
            items = body;
        }
        items
    }

    fn begin(&mut self, count: Option<Term>, wanted: Option<usize>) {
        self.open().push(Item::Repeat(count, Vec::new()));
        (self.depth, self.wanted) = (self.depth + 1, wanted);
    }

    fn end_rows(&mut self) {
        self.depth -= usize::from(self.wanted.take().is_some());
    }

    fn push(&mut self, fields: Vec<Field>) {
        self.open().push(Item::line(fields));
        self.wanted = self.wanted.map(|wanted| wanted.saturating_sub(1));
    }

    /// The single value that counts what `clause` calls "each", while nothing but single values has come.
    fn counter(&self, nouns: &[String]) -> Option<Id> {
        let [Item::Line(kinds)] = &self.model.layout[..] else { return None };
        let ids = ids_of(&kinds[0]);
        let counts = |id: &Id| self.model.values[*id].words.iter().any(|word| nouns.contains(word));
        ids.iter().copied().exactly_one().ok().or_else(|| ids.iter().copied().rfind(counts))
    }

    fn begin_tests(&mut self, id: Id) {
        self.model.tests = Some(id);
        self.begin(Some(Term::Value(id)), None);
    }

    pub fn tell(&mut self, clause: &mut Clause, is_item: bool) {
        clause.formulas().for_each(|formula| self.model.define(formula));
        if self.typed_line(clause).is_some() || self.kinds_of_line(clause, is_item) {
            return;
        }
        if let Some(count) = self.counted.take()
            && self.wanted.is_none()
            && phrases::is_at("@each-line", &clause.tokens, 0)
        {
            self.begin(Some(count), Some(1));
        }
        let is_waiting = self.wanted.is_some_and(|wanted| wanted > 0);
        let awaited = || phrases::at("awaited lines", &clause.tokens, 0).filter(|_| is_waiting);
        let Some(mut head) = phrases::at("lines", &clause.tokens, 0).or_else(awaited) else {
            return;
        };
        // "This is followed by an integer" may go on with the same row.
        if self.reach == Reach::Near
            && self.wanted == Some(0)
            && head.meaning == "line"
            && !phrases::has("@line", &clause.tokens[..head.range.end])
        {
            head.meaning = "more";
        }
        if head.meaning == "about" {
            return self.describe_last(clause);
        }
        let nouns = contents::nouns(&clause.tokens[..head.range.end]);
        let written = head.get("n").map(|range| contents::count_at(&clause.tokens, range.start));
        written.iter().flatten().for_each(|count| self.model.name_count(count));
        let count = written.map(|count| self.model.count(&count?));
        let is_each = phrases::has("@each", &clause.tokens[..head.range.end]);
        let is_tests = count
            .iter()
            .flatten()
            .zip(self.model.tests)
            .any(|(count, tests)| count.leaves() == [&Term::Value(tests)]);
        let mut trial = self.model.clone();
        let has_contents = !["block", "open"].contains(&head.meaning)
            && (head.meaning != "rows later" || self.reach == Reach::Far);
        let read = has_contents.then(|| contents::read(&mut trial, clause, &head, self.reach));
        let Contents { fields, tokens, groups, is_new } = read.flatten().unwrap_or_default();
        let is_empty = self.open().is_empty();
        let last = self.open().last().map(Item::ids).unwrap_or_default();
        let is_unnamed = |id: &Id| self.model.values[*id].stem.is_empty();
        let is_sized_by_last = |field: &Field| match field {
            Field::Many(_, Term::Value(size)) => last.contains(size),
            _ => false,
        };
        let counter = self.counter(&nouns);
        match (head.meaning, count) {
            (_, Some(None)) => return,
            // All the lines that follow belong to each row.
            ("open", Some(Some(count))) => {
                self.end_rows();
                self.begin(Some(count), None);
            }
            ("open", None) => match counter {
                Some(id) => self.begin(Some(Term::Value(id)), Some(1)),
                None => return,
            },
            ("block", Some(Some(lines))) => {
                self.counted = Some(lines.clone()).filter(Term::is_constant);
                let lines = lines.constant().map(|lines| lines as usize);
                match counter.filter(|_| !is_waiting && (is_each || lines.is_none())) {
                    Some(id) => self.begin_tests(id),
                    None => self.wanted = self.wanted.and(lines).or(self.wanted),
                }
            }
            // "Two lines contain the strings s and t."
            (_, Some(Some(count)))
                if count.constant() == Some(fields.len() as i128)
                    && fields.len() > 1
                    && !is_each
                    && ids_of(&fields).into_iter().map(|id| &trial.values[id]).all(|value| {
                        (value.is_text() || self.reach == Reach::Far) && !value.is_indexed
                    }) =>
            {
                self.end_rows()
            }
            (_, Some(Some(count))) if !is_tests => {
                let is_again = matches!(self.model.layout.last(), Some(Item::Repeat(Some(last), _)) if *last == count)
                    && is_waiting;
                // "The input has three lines" only counts the sentences that follow.
                if fields.is_empty()
                    && count.is_constant()
                    && (!phrases::has("@goes-on", &clause.tokens)
                        || phrases::has("@test", &clause.tokens))
                {
                    self.counted = Some(count);
                    return clause.is_layout = true;
                }
                if let Some((lines, id)) = lines_for_each(&count)
                    && fields.is_empty()
                    && phrases::has("@about-tests", &clause.tokens)
                {
                    clause.is_layout = true;
                    self.end_rows();
                    return match self.model.values.len() {
                        1 => self.begin_tests(id),
                        _ => self.begin(Some(Term::Value(id)), Some(lines)),
                    };
                }
                if fields.is_empty()
                    && phrases::has("@same-format", &clause.tokens)
                    && self.wanted == Some(0)
                {
                    return self.repeat_again(count, clause);
                }
                if !is_again {
                    // "Each image consists of h lines" tells what the awaited rows are.
                    if !(is_waiting && phrases::is_at("@each-thing", &clause.tokens, 0)) {
                        self.end_rows();
                    }
                    self.begin(Some(count), Some(1));
                    self.words = contents::nouns(&clause.tokens);
                }
            }
            _ if fields.is_empty() && !is_tests => return,
            ("loose", _) if self.model.values.is_empty() => {}
            ("loose", _) if is_new && !is_waiting && (is_item || self.reach == Reach::Far) => {
                self.end_rows()
            }
            ("loose", _) if !is_new || !is_waiting && clause.asides.is_empty() && !is_empty => {
                return;
            }
            ("more", _) if self.wanted == Some(0) => {}
            // Its length is a value of the row, so it belongs to that.
            _ if self.wanted == Some(0) && fields.iter().any(is_sized_by_last) => {}
            _ if is_waiting
                && head.meaning == "line"
                && !is_each
                && phrases::has("@goes-on", &clause.tokens[..head.range.end])
                && !phrases::has("@of-rows", &clause.tokens) =>
            {
                self.end_rows()
            }
            _ if is_waiting || is_tests || is_empty && self.depth > 0 => {}
            ("row" | "line" | "loose", _) if is_each && counter.is_some() => {
                counter.into_iter().for_each(|id| self.begin_tests(id))
            }
            // An earlier sentence only counted the values that this one names.
            _ if is_each && self.wanted.is_some() && is_new && last.iter().all(is_unnamed) => {
                drop(self.open().pop())
            }
            ("row", _)
                if !is_new
                    || self.wanted.is_some()
                    || !self
                        .model
                        .ids()
                        .iter()
                        .all(|id| self.model.depth(*id) == 0 || is_unnamed(id)) =>
            {
                return;
            }
            _ if self.wanted.is_some()
                && phrases::has("@of-rows", &clause.tokens[..head.range.end]) => {}
            _ => self.end_rows(),
        }
        clause.is_layout = true;
        clause.tokens[..head.range.end].fill(Token::Used);
        if !fields.is_empty() {
            (self.model.values, self.model.aliases) = (trial.values, trial.aliases);
            clause.tokens[head.range.end..].clone_from_slice(&tokens[head.range.end..]);
            clause.groups = groups;
            match self.open().last_mut() {
                Some(Item::Line(kinds)) if head.meaning == "more" => kinds[0].extend(fields),
                _ => self.add_line(fields, clause),
            }
        }
    }

    /// Takes a sentence such as "These are the prices" for part of the one before.
    fn describe_last(&mut self, clause: &mut Clause) {
        let ids = self.open().last().map(Item::ids).unwrap_or_default();
        for &id in &ids {
            self.model.values[id].words.extend(contents::nouns(&clause.tokens));
        }
        (clause.is_layout, clause.groups) = (!ids.is_empty(), vec![(0, ids)]);
    }

    /// Adds rows like the last ones, whose rules are then for both.
    fn repeat_again(&mut self, count: Term, clause: &mut Clause) {
        let Some(Item::Line(kinds)) = self.open().last().cloned() else { return };
        let mut copy = |id: &Id| self.model.add(self.model.values[*id].clone());
        let fields = kinds[0].iter().map(|field| match field {
            Field::One(id) => copy(id).map(Field::One),
            Field::Many(ids, count) => {
                Some(Field::Many(ids.iter().map(&mut copy).collect::<Option<_>>()?, count.clone()))
            }
            Field::Literal(_) => Some(field.clone()),
        });
        if let Some(fields) = fields.collect() {
            self.end_rows();
            self.begin(Some(count), Some(1));
            self.push(fields);
            clause.is_layout = true;
        }
    }

    fn add_line(&mut self, fields: Vec<Field>, clause: &Clause) {
        let ids = ids_of(&fields);
        if self.wanted.is_some() {
            ids.iter().for_each(|&id| self.model.values[id].words.extend(self.words.clone()));
        }
        self.push(fields);
        if let ([id], 0, 1) = (&ids[..], self.depth, self.model.layout.len())
            && phrases::has("@counts-tests", &clause.original)
        {
            self.begin_tests(*id);
        }
    }

    /// Takes "if t = 1, two integers follow" for a kind of line, where the rows so far hold only `t`.
    fn typed_line(&mut self, clause: &mut Clause) -> Option<()> {
        let head =
            phrases::at("typed lines", &clause.tokens, 0).filter(|_| self.wanted.is_some())?;
        let lead = contents::count_at(&clause.tokens, head.get("x")?.start)?.constant()?;
        let Item::Line(mut kinds) = self.open().last()?.clone() else { return None };
        let mut trial = self.model.clone();
        if let [Field::One(id)] = kinds.concat()[..] {
            (trial.selector, kinds) = (Some(id), Vec::new());
        }
        trial.selector?;
        let read = contents::read(&mut trial, clause, &head, Reach::Near)?;
        kinds.push([vec![Field::Literal(lead.to_string())], read.fields].concat());
        (clause.tokens, clause.groups, clause.is_layout) = (read.tokens, read.groups, true);
        clause.tokens[head.range].fill(Token::Used);
        *self.model = trial;
        self.open().last_mut().map(|last| *last = Item::Line(kinds))
    }

    /// Takes the forms of query that a clause shows, as in "1 l r", for the lines of the last repeat.
    pub fn kinds_of_line(&mut self, clause: &mut Clause, is_item: bool) -> bool {
        let is_query = self.words.is_empty() || phrases::has_word("@query", &self.words);
        let mut forms = contents::forms(&clause.tokens, is_item && is_query);
        let model = &mut *self.model;
        let is_open = |item: &Item| {
            matches!(item, Item::Line(kinds) if lead_of(&kinds[0]).is_some())
                || item.ids().iter().all(|&id| {
                    model.values[id].stem.is_empty() && model.values[id].length.is_none()
                })
        };
        let rows = phrases::at("lines", &clause.tokens, 0).and_then(|head| {
            model.count(&contents::count_at(&clause.tokens, head.get("n")?.start)?)
        });
        let has_room =
            last_body(&mut model.layout.clone()).is_some_and(|body| body.iter().all(is_open));
        let rows = rows.filter(|count| !count.is_constant() && !has_room);
        if forms.is_empty() || !has_room && rows.is_none() {
            return false;
        }
        if rows.is_some() {
            self.end_rows();
            self.begin(rows, Some(1));
        }
        let Some(mut body) = last_body(&mut self.model.layout).map(std::mem::take) else {
            return false;
        };
        let mut kinds = match body.pop() {
            Some(Item::Line(kinds)) if lead_of(&kinds[0]).is_some() => kinds,
            _ => Vec::new(),
        };
        for (range, atoms) in forms.drain(..) {
            let lead = Field::Literal(contents::literal(&atoms[0]));
            if kinds.iter().all(|kind| kind[0] != lead) {
                let field = |atom: &Term| match atom {
                    Term::Name(..) => {
                        self.model.add(Value::named(atom, clause.sentence)).map(Field::One)
                    }
                    other => Some(Field::Literal(contents::literal(other))),
                };
                let fields =
                    [lead].into_iter().chain(atoms[1..].iter().filter_map(field)).collect_vec();
                clause.groups.push((range.start, ids_of(&fields)));
                kinds.push(fields);
            }
            clause.tokens[range].fill(Token::Used);
        }
        last_body(&mut self.model.layout)
            .into_iter()
            .for_each(|body| body.push(Item::Line(kinds.clone())));
        (self.wanted, clause.is_layout) = (self.wanted.map(|_| 0), true);
        true
    }

    /// Whether the last repeat is one of queries, and still has no lines.
    pub fn awaits_kinds(&mut self, is_shown: bool) -> bool {
        last_body(&mut self.model.layout).is_some_and(|body| body.is_empty())
            && (is_shown || phrases::has_word("@query", &self.words))
    }

    /// Gives each repeat whose rows were only named one text, which the samples may show to be more.
    pub fn finish(self, sentence: usize) {
        fn fill(items: &mut [Item], add: &mut dyn FnMut() -> Option<Id>) {
            for item in items {
                if let Item::Repeat(_, body) = item {
                    if body.is_empty() {
                        body.extend(add().map(|id| Item::line(vec![Field::One(id)])));
                    }
                    fill(body, add);
                }
            }
        }
        let mut layout = std::mem::take(&mut self.model.layout);
        fill(&mut layout, &mut || {
            self.model.add(Value {
                sentence,
                kind: Type::Text,
                words: self.words.clone(),
                ..Value::default()
            })
        });
        self.model.layout = layout;
    }
}

/// "2q lines describe the queries" has two for each.
fn lines_for_each(count: &Term) -> Option<(usize, Id)> {
    let factors = if let Term::Binary('*', ..) = count { count.parts() } else { count.flat() };
    let [lines, &Term::Value(id)] = factors[..] else { return None };
    Some((lines.constant().filter(|lines| (2..5).contains(lines))? as usize, id))
}

/// The body of the innermost repeat that the layout's last one ends with.
fn last_body(items: &mut [Item]) -> Option<&mut Vec<Item>> {
    let body = items
        .iter_mut()
        .rev()
        .find_map(|item| if let Item::Repeat(_, body) = item { Some(body) } else { None })?;
    if body.iter().any(|item| matches!(item, Item::Repeat(..))) {
        last_body(body)
    } else {
        Some(body)
    }
}
