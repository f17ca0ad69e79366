//! Writes a standalone C++ validator for a spec. It reads the whole input, then checks each rule.

use super::mistake::Span;
use super::model::Fold;
use super::model::{AxisId, End, Expr, Field, Item, Kind, Measure, ROOT, Spec, VarId, Word, tag};
use super::state;
use super::syntax::Part;

/// With a `group`, it accepts any input unless its arguments are `--group` and that name.
pub fn validator(spec: &Spec, group: Option<&str>) -> String {
    let writer = Writer(spec);
    let mut parts = vec![include_str!("validator.cpp").to_owned()];
    for (number, pattern) in spec.patterns.iter().enumerate() {
        let rows = pattern.next.iter().map(braced);
        let (least, most) = pattern
            .counted
            .map_or((0, u32::MAX), |(least, most)| (least, most.unwrap_or(u32::MAX)));
        let accepts = braced(pattern.accepts.iter().map(|&accepts| u8::from(accepts)));
        parts.push(format!(
            "static const Pattern pattern{number} = {{{}, {accepts}, {least}u, {most}u}};",
            braced(rows)
        ));
    }
    for (var, own) in spec.vars.iter().enumerate() {
        if let Kind::Choice(words) = &own.kind {
            parts.push(format!(
                "static const vector<string> choices{var} = {};",
                braced(words.iter().map(|word| format!("string({})", quoted(word))))
            ));
        }
    }
    // Moving to a row of an axis moves its branches too.
    let moves = (1..spec.axes.len()).filter(|&axis| spec.axes[axis].is_branch).map(|axis| {
        format!("    if (axis == {}) cursor[{axis}] = place;\n", spec.axes[axis].parent)
    });
    parts.push(format!(
        "static void enter(size_t axis, Place place) {{\n    cursor[axis] = place;\n{}}}",
        moves.collect::<String>()
    ));
    for (var, fold, operand, over) in spec.totals() {
        let (home, op) = (spec.vars[var].axis, fold.op());
        let add =
            writer.each(home, over, &format!("total = {op:?}(total, {});", writer.expr(operand)));
        parts.push(format!(
            "static Int total{var}() {{\n    static size_t known_row = -1;\n    static Int total;\n    if (known_row == cursor[{home}].row) return total;\n    \
             const auto saved = cursor;\n    total = {};\n    {add}\n    cursor = saved, known_row = cursor[{home}].row;\n    return total;\n}}",
            constant(fold.empty())
        ));
    }
    let mut steps = vec![
        format!(
            "numbers.resize({0}), words.resize({0}), spans.resize({1}), cursor.resize({1});",
            spec.vars.len(),
            spec.axes.len()
        ),
        format!("parent_of = {};", braced(spec.axes.iter().map(|axis| axis.parent))),
        "read_all();".to_owned(),
        writer.items(&spec.layout),
        "require(peek() < 0, \"the end of the file\");".to_owned(),
    ];
    let mut check = |span: &Span, axis, body: String| {
        steps.push(format!(
            "current_rule = {};\n    {}",
            quoted(&spec.text[span.clone()]),
            writer.each(ROOT, axis, &body)
        ))
    };
    for (var, own) in spec.vars.iter().enumerate() {
        if let Kind::SoFar { fold, operand, keys } = &own.kind {
            check(
                &own.span,
                spec.axes[own.axis].parent,
                writer.running_total(var, *fold, operand, keys),
            );
        }
    }
    for (var, ..) in spec.totals() {
        check(&spec.vars[var].span, spec.vars[var].axis, format!("total{var}();"));
    }
    for rule in spec.rules.iter().filter(|rule| !rule.is_implied) {
        check(&rule.span, rule.axis, format!("require({} == 1);", writer.expr(&rule.holds)));
    }
    for fact in &spec.facts {
        let rows = writer.collect("rows", &fact.vars, fact.home);
        let sources = fact.form.source.map(|(of, within)| writer.collect("sources", &[of], within));
        let sources = sources.unwrap_or("vector<Row> sources;".into());
        let given = braced(fact.form.given.iter().map(|expr| writer.expr(expr)));
        let body = format!(
            "{{ {sources} const std::set<Row> known(sources.begin(), sources.end()); \
             const vector<Int> given = {given}; {rows}\n    {} }}",
            fact.claim.cpp()
        );
        check(&fact.span, fact.home, body);
    }
    steps.splice(
        0..0,
        group.map(|name| {
            format!("if (argc < 3 || string(argv[argc - 1]) != {}) return 42;", quoted(name))
        }),
    );
    parts.push(format!(
        "int main(int argc, char **argv) {{\n    {}\n    return 42;\n}}\n",
        steps.join("\n    ")
    ));
    parts.join("\n\n")
}

fn braced<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    format!("{{{}}}", Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(","))
}

/// A C string. Whatever could end it, or form a trigraph, is in octal.
fn quoted(text: impl AsRef<[u8]>) -> String {
    let spell = |&byte: &u8| match byte {
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.as_ref().iter().map(spell).collect::<String>())
}

fn constant(value: i128) -> String {
    if value.abs() < 1 << 62 {
        format!("(Int){value}LL")
    } else {
        format!("wide({}LL, {}ULL)", value >> 64, value as u64)
    }
}

struct Writer<'a>(&'a Spec);

impl Writer<'_> {
    fn items(&self, items: &[Item]) -> String {
        Vec::from_iter(items.iter().map(|item| self.item(item))).join("\n    ")
    }

    fn item(&self, item: &Item) -> String {
        let spec = self.0;
        match item {
            Item::Line(fields) => self.line(fields),
            Item::Either { selector, branches } => {
                let arrays = branches
                    .iter()
                    .flat_map(|(branch, _)| spec.children(*branch))
                    .map(|array| format!("set_span({array}, 0); "));
                let cases = branches.iter().enumerate().map(|(number, (_, fields))| {
                    let tag = quoted(tag(fields));
                    format!(
                        "if (ahead(false) == {tag}) {{ {} {} }}\n    else ",
                        self.store(*selector, &number.to_string()),
                        self.line(fields)
                    )
                });
                arrays.chain(cases).collect::<String>() + "reject(\"a known kind of line\");"
            }
            Item::Repeat { axis, body, end } => {
                let goes_on = match end {
                    End::Counted => None,
                    End::Line(words) => Some(format!("!is_at_line({})", quoted(words.join(" ")))),
                    End::File => Some("peek() >= 0".into()),
                };
                self.rows(*axis, goes_on, &self.items(body))
            }
        }
    }

    /// Reads the rows of `axis`: as many as its count, or else for as long as `goes_on`.
    fn rows(&self, axis: AxisId, goes_on: Option<String>, body: &str) -> String {
        let count = &self.0.axes[axis].count;
        let (start, stored) = match (&goes_on, count) {
            (Some(_), Expr::Var(var)) => (String::new(), self.store(*var, "i")),
            _ => (
                format!("const size_t count = checked_count({}); ", self.expr(count)),
                String::new(),
            ),
        };
        let goes_on = goes_on.unwrap_or("i < count".into());
        format!(
            "{{ {start}size_t i = 0, start = set_span({axis}, 0); for (; {goes_on}; i++) {{ enter({axis}, {{start + i, i}});\n    {body} }} set_span({axis}, i); {stored} }}"
        )
    }

    fn line(&self, fields: &[Field]) -> String {
        let field = |field: &Field| match field {
            Field::Literal(word) => format!("read_literal({});", quoted(word)),
            Field::Value(var) => self.read(*var),
            Field::Open(var) => {
                let own = &self.0.vars[*var];
                let is_word = matches!(&own.kind, Kind::Char(set) if !set.contains(&b' '));
                let goes_on = format!("peek() >= ' ' + ({is_word} && i > 0)");
                self.rows(own.axis, Some(goes_on), &self.read(*var))
            }
            Field::Token(parts) => {
                let read = |part: &Part<VarId>| match part {
                    Part::Text(text) => format!("read_mark({});", quoted(text)),
                    Part::Number(var, width) => self.store(
                        *var,
                        &format!("read_field({}, {width})", quoted(&self.0.vars[*var].name)),
                    ),
                };
                format!("separator(); {}", String::from_iter(parts.iter().map(read)))
            }
            Field::Tuples(vars) => {
                let row = Vec::from_iter(vars.iter().map(|&var| self.read(var))).join(" ");
                self.rows(self.0.vars[vars[0]].axis, None, &row)
            }
            Field::Array(var) => self.rows(self.0.vars[*var].axis, None, &self.read(*var)),
        };
        format!(
            "is_line_empty = true; {} end_line();",
            Vec::from_iter(fields.iter().map(field)).join(" ")
        )
    }

    fn store(&self, var: VarId, value: &str) -> String {
        format!("put(numbers[{var}], {}, (Int){value});", self.row(var, &[]))
    }

    fn read(&self, var: VarId) -> String {
        let own = &self.0.vars[var];
        let (name, row) = (quoted(&own.name), self.row(var, &[]));
        let takes_line = self.0.takes_line(var);
        let value = match &own.kind {
            Kind::Real { least, scale } => format!("read_number({name}, {least}, {scale})"),
            Kind::Char(set) if own.dimensions > 0 => {
                format!("read_letter({name}, {}, i == 0)", quoted(set))
            }
            Kind::Char(set) => format!("read_letter({name}, {}, true)", quoted(set)),
            Kind::Choice(_) => format!("read_choice({name}, choices{var}, {takes_line})"),
            Kind::Word { pattern } => {
                let word = format!("read_word({name}, pattern{pattern}, {takes_line})");
                return format!(
                    "put(words[{var}], {row}, {word}); {}",
                    self.store(self.0.length_of(var), &format!("words[{var}][{row}].size()"))
                );
            }
            _ => format!("read_number({name}, 0, 0)"),
        };
        self.store(var, &value)
    }

    /// `body`, for each row of `axis` within the current row of `outer`.
    fn each(&self, outer: AxisId, axis: AxisId, body: &str) -> String {
        self.0.path(outer, axis).into_iter().rev().fold(body.to_owned(), |body, axis| match self.0.axes[axis].is_branch {
            true => format!("if ({}) {{ {body} }}", self.expr(&self.0.axes[axis].count)),
            false => format!("for (size_t i = 0; i < span_of({axis}).length; i++) {{ enter({axis}, {{span_of({axis}).start + i, i}}); {body} }}"),
        })
    }

    /// Declares `name` as the rows of `vars` within the current row of `home`.
    fn collect(&self, name: &str, vars: &[VarId], home: AxisId) -> String {
        let push =
            format!("{name}.push_back(Row{});", braced(vars.iter().map(|&var| self.value(var))));
        format!("vector<Row> {name}; {} ", self.each(home, self.0.vars[vars[0]].axis, &push))
    }

    fn value(&self, var: VarId) -> String {
        match self.0.is_word(var) {
            true => format!("Value(0, words[{var}][{}])", self.row(var, &[])),
            false => format!("Value(numbers[{var}][{}], \"\")", self.row(var, &[])),
        }
    }

    /// Fills the column of a running total, within the current row of the axis above it.
    fn running_total(&self, var: VarId, fold: Fold, operand: &Expr, keys: &[Expr]) -> String {
        let (spec, axis) = (self.0, self.0.vars[var].axis);
        let push = |key: &Expr| {
            let value = match key {
                Expr::Var(var) => self.value(*var),
                _ => format!("Value({}, \"\")", self.expr(key)),
            };
            self.each(axis, state::axis_of(spec, key), &format!("key.push_back({value});"))
        };
        let row = format!(
            "Row key; {} Int &total = totals.emplace(key, {}).first->second; total = {:?}(total, {}); {}",
            String::from_iter(keys.iter().map(push)),
            constant(fold.empty()),
            fold.op(),
            self.expr(operand),
            self.store(var, "total")
        );
        format!(
            "{{ std::map<Row, Int> totals; {} }}",
            self.each(spec.axes[axis].parent, axis, &row)
        )
    }

    fn row(&self, var: VarId, indices: &[Expr]) -> String {
        self.row_on(self.0.vars[var].axis, indices)
    }

    fn row_on(&self, axis: AxisId, indices: &[Expr]) -> String {
        let Some((index, outer)) = indices.split_last() else {
            return format!("cursor[{axis}].row");
        };
        let axis = self.0.rows_of(axis);
        format!(
            "element({axis}, {}, {})",
            self.row_on(self.0.axes[axis].parent, outer),
            self.expr(index)
        )
    }

    fn word(&self, word: &Word) -> String {
        match word {
            Word::Literal(text) => format!("string({})", quoted(text)),
            Word::Var(var, indices) if self.0.is_word(*var) => {
                format!("words[{var}][{}]", self.row(*var, indices))
            }
            Word::Var(var, indices) => {
                format!("choices{var}[(size_t)numbers[{var}][{}]]", self.row(*var, indices))
            }
        }
    }

    fn expr(&self, expr: &Expr) -> String {
        match expr {
            Expr::Const(value) => constant(*value),
            Expr::Var(var) if matches!(self.0.vars[*var].kind, Kind::Total { .. }) => {
                format!("total{var}()")
            }
            Expr::Var(var) => format!("numbers[{var}][{}]", self.row(*var, &[])),
            Expr::Position(axis) => format!("(Int)(cursor[{axis}].position + 1)"),
            Expr::Element(var, indices) => format!("numbers[{var}][{}]", self.row(*var, indices)),
            Expr::Column { fold, grid, axis, set } => {
                let rows = self.0.axes[*axis].parent;
                let cell = format!(
                    "numbers[{grid}][element({axis}, span_of({rows}).start + r, cursor[{axis}].position + 1)]"
                );
                let cell = set.as_ref().map_or(cell.clone(), |set| {
                    format!("in_set({cell}, {})", braced(set.iter().map(|&one| constant(one))))
                });
                let (op, empty) = (fold.op(), constant(fold.empty()));
                format!(
                    "[] {{ Int all = {empty}; for (size_t r = 0; r < span_of({rows}).length; r++) all = {op:?}(all, {cell}); return all; }}()"
                )
            }
            Expr::Binary(op, a, b) => {
                // validator.cpp has a function for each, by the same name.
                format!("{op:?}({}, {})", self.expr(a), self.expr(b))
            }
            Expr::If(parts) => format!(
                "({} ? {} : {})",
                self.expr(&parts[0]),
                self.expr(&parts[1]),
                self.expr(&parts[2])
            ),
            Expr::InSet(value, set) => {
                let set = format!(
                    "[]() -> const vector<Int> & {{ static const vector<Int> set = {}; return set; }}()",
                    braced(set.iter().map(|&one| constant(one)))
                );
                format!("in_set({}, {set})", self.expr(value))
            }
            Expr::OfWord(measure, word) => {
                let word = self.word(word);
                match measure {
                    Measure::Length => format!("(Int){word}.size()"),
                    Measure::CharAt(index) => format!("letter_at({word}, {})", self.expr(index)),
                    Measure::Count(letters) => {
                        format!("count_letters({word}, {})", quoted(letters))
                    }
                    Measure::Matches(pattern) => format!("(Int)matches(pattern{pattern}, {word})"),
                    Measure::Compare(other) => format!("compare({word}, {})", self.word(other)),
                }
            }
        }
    }
}
