//! Walks a syntax tree, and says what could go wrong at each node.

use std::collections::{HashMap, HashSet};

use tree_sitter::{Language, Node, Parser};

use super::numbers;
use super::slip::{Kind, Slip};

#[rustfmt::skip]
const OPERATORS: &[(&str, Kind, &[&str])] = &[
    ("<", Kind::Bound, &["<="]), ("<=", Kind::Bound, &["<"]), (">", Kind::Bound, &[">="]), (">=", Kind::Bound, &[">"]),
    ("<", Kind::Comparison, &[">"]), (">", Kind::Comparison, &["<"]), ("<=", Kind::Comparison, &["=="]),
    (">=", Kind::Comparison, &["=="]), ("==", Kind::Comparison, &["<=", ">="]), ("!=", Kind::Comparison, &["<", ">"]),
    ("+", Kind::Operator, &["-"]), ("-", Kind::Operator, &["+"]), ("*", Kind::Operator, &["+"]),
    ("&", Kind::Operator, &["|"]), ("|", Kind::Operator, &["^"]), ("^", Kind::Operator, &["|"]),
    ("&&", Kind::Operator, &["||"]), ("||", Kind::Operator, &["&&"]), ("and", Kind::Operator, &["or"]),
    ("or", Kind::Operator, &["and"]), ("+=", Kind::Operator, &["="]), ("-=", Kind::Operator, &["+="]),
    ("|=", Kind::Operator, &["="]), ("&=", Kind::Operator, &["="]), ("*=", Kind::Operator, &["="]),
];
/// Names that are written for each other.
#[rustfmt::skip]
const TWINS: &[(Kind, [&str; 2])] = &[
    (Kind::Operator, ["min", "max"]), (Kind::Operator, ["floor", "ceil"]), (Kind::Bound, ["lower_bound", "upper_bound"]),
    (Kind::Bound, ["bisect_left", "bisect_right"]), (Kind::Variable, ["n", "m"]), (Kind::Variable, ["N", "M"]),
    (Kind::Variable, ["i", "j"]), (Kind::Variable, ["x", "y"]), (Kind::Variable, ["l", "r"]), (Kind::Variable, ["a", "b"]),
    (Kind::Variable, ["u", "v"]), (Kind::Variable, ["h", "w"]), (Kind::Variable, ["H", "W"]), (Kind::Variable, ["r", "c"]),
    (Kind::Variable, ["rows", "columns"]), (Kind::Variable, ["height", "width"]),
];
#[rustfmt::skip]
const WIDE_TYPES: &[(&str, &str)] = &[
    ("long long", "int"), ("long long int", "int"), ("long", "int"), ("long int", "int"), ("ll", "int"), ("LL", "int"),
    ("int64_t", "int"), ("unsigned long long", "unsigned"), ("uint64_t", "unsigned"), ("ull", "unsigned"),
    ("__int128", "long long"), ("long double", "double"), ("double", "float"),
];
const RUST_TYPES: [(&str, &str); 5] =
    [("i64", "i32"), ("u64", "u32"), ("i128", "i64"), ("u128", "u64"), ("f64", "f32")];
#[rustfmt::skip]
const INFINITIES: &[(&str, &str)] = &[
    ("INT_MAX", "1000000"), ("LLONG_MAX", "1000000000"), ("LONG_MAX", "1000000000"), ("LLONG_MIN", "0"), ("INT_MIN", "0"),
    ("Integer.MAX_VALUE", "1000000"), ("Long.MAX_VALUE", "1000000000"), ("Long.MIN_VALUE", "0"),
    ("Integer.MIN_VALUE", "0"), ("i32::MAX", "1000000"), ("i64::MAX", "1000000000"), ("u64::MAX", "1000000000"),
    ("i64::MIN", "0"), ("float('inf')", "10**9"), ("float(\"inf\")", "10**9"), ("math.inf", "10**9"),
];
const RESETS: [&str; 5] = ["clear(", "memset(", "fill(", "assign(", "reset("];
/// Calls without which a program fails on any input.
#[rustfmt::skip]
const STREAMS: &[&str] = &[
    "scanf", "fscanf", "getchar", "getline", "fgets", "input", "readline", "readLine", "read_line", "read_to_string",
    "nextInt", "nextLong", "nextDouble", "nextLine", "nextToken", "hasNextInt", "hasNextLine",
    "print", "println", "printf", "fprintf", "puts", "putchar", "write", "writeln",
];
/// Functions that a runtime or a library calls.
#[rustfmt::skip]
const CALLED_UNSEEN: &[&str] =
    &["main", "run", "compare", "compareTo", "equals", "hashCode", "toString", "iterator", "hasNext", "next"];
/// Functions and macros whose last argument is the end of a loop.
const LOOPS: [&str; 6] = ["range", "rep", "REP", "FOR", "forn", "For"];

struct Finder<'a> {
    text: &'a str,
    language: &'a str,
    /// How often each word occurs.
    words: HashMap<&'a str, usize>,
    /// The names that Python has been seen to assign.
    assigned: HashSet<&'a str>,
    slips: Vec<Slip>,
}

fn grammar(language: &str) -> Option<Language> {
    Some(Language::new(match language {
        "c" => tree_sitter_c::LANGUAGE,
        "cpp" => tree_sitter_cpp::LANGUAGE,
        "java" => tree_sitter_java::LANGUAGE,
        "python" => tree_sitter_python::LANGUAGE,
        "rust" => tree_sitter_rust::LANGUAGE,
        _ => return None,
    }))
}

pub fn knows(language: &str) -> bool {
    grammar(language).is_some()
}

/// Every slip that could be made in `text`, in its order. `None` if there is no parser for it.
pub fn slips(language: &str, text: &str) -> Option<Vec<Slip>> {
    let mut parser = Parser::new();
    parser.set_language(&grammar(language)?).ok()?;
    let tree = parser.parse(text, None)?;
    let (words, assigned, slips) = Default::default();
    let mut finder = Finder { text, language, words, assigned, slips };
    for word in text.split(|c: char| !c.is_alphanumeric() && c != '_') {
        *finder.words.entry(word).or_default() += 1;
    }
    let (mut pending, mut types) = (vec![tree.root_node()], Vec::new());
    while let Some(node) = pending.pop() {
        if !finder.is_idle(node) {
            finder.visit(node);
            types.extend((node.kind() == "primitive_type").then_some(node));
            pending.extend(Vec::from_iter(node.children(&mut node.walk())).into_iter().rev());
        }
    }
    // Rust converts nothing by itself, so a type is narrowed everywhere at once.
    for (wide, narrow) in RUST_TYPES.into_iter().filter(|_| language == "rust") {
        let spans = Vec::from_iter(
            types.iter().filter(|&&node| finder.source(node) == wide).map(Node::byte_range),
        );
        finder.slips.extend((!spans.is_empty()).then(|| Slip {
            kind: Kind::NarrowType,
            spans,
            replacement: narrow.into(),
        }));
    }
    Some(finder.slips)
}

impl<'a> Finder<'a> {
    fn source(&self, node: Node) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    fn field(&self, node: Node, name: &str) -> &'a str {
        node.child_by_field_name(name).map_or("", |child| self.source(child))
    }

    fn add(&mut self, kind: Kind, node: Node, replacement: impl Into<String>) {
        let replacement = replacement.into();
        if !self.source(node).is_empty() && self.source(node) != replacement {
            self.slips.push(Slip { kind, spans: vec![node.byte_range()], replacement });
        }
    }

    /// Whether no slip in it could matter, as in the unused functions of a template.
    fn is_idle(&self, node: Node) -> bool {
        match node.kind() {
            "function_definition" | "function_item" | "method_declaration" => {
                let declarator =
                    node.child_by_field_name("declarator").map(|one| self.field(one, "declarator"));
                let name = declarator.unwrap_or_else(|| self.field(node, "name"));
                let owner = node.parent().and_then(|body| body.parent());
                let is_called_unseen = CALLED_UNSEEN.contains(&name)
                    || name.starts_with("__")
                    || owner.is_some_and(|owner| !self.field(owner, "trait").is_empty());
                self.words.get(name) == Some(&1) && !is_called_unseen && !name.is_empty()
            }
            "assert_statement" | "import_from_statement" | "use_declaration" => true,
            "call_expression" => self.field(node, "function") == "assert",
            "comparison_operator" => self.source(node).contains("__name__"),
            _ => false,
        }
    }

    /// The last part of the name of the function or macro that `node` calls, if it is a call.
    fn callee(&self, node: Node) -> &'a str {
        let name = if node.kind() == "method_invocation" { "name" } else { "function" };
        let path = self.field(node, name).max(self.field(node, "macro"));
        path.rsplit([':', '.']).next().unwrap_or_default()
    }

    /// Whether `node` reads input or prints. `read(i)` as a value is more often a Fenwick tree's.
    fn has_stream(&self, node: Node) -> bool {
        let (mut pending, cursor) = (vec![node], &mut node.walk());
        while let Some(node) = pending.pop() {
            let is_bare = || {
                self.field(node, "arguments") == "()"
                    || node.parent().is_some_and(|parent| parent.kind() == "expression_statement")
            };
            if ["cin", "cout"].contains(&self.source(node))
                || STREAMS.contains(&self.callee(node))
                || self.callee(node) == "read" && is_bare()
            {
                return true;
            }
            pending.extend(node.named_children(cursor));
        }
        false
    }

    fn visit(&mut self, node: Node) {
        let source = self.source(node);
        if let Some((_, small)) =
            INFINITIES.iter().find(|(name, _)| *name == source && node.is_named())
        {
            self.add(Kind::SmallInfinity, node, *small);
        }
        let is_success = || {
            let is_returned = node.parent().is_some_and(|one| one.kind() == "return_statement");
            is_returned && source == "0" && self.language != "python"
        };
        match node.kind() {
            "binary_expression"
            | "binary_operator"
            | "boolean_operator"
            | "comparison_operator"
            | "assignment_expression"
            | "augmented_assignment"
            | "compound_assignment_expr"
            | "range_expression" => self.operation(node),
            "number_literal"
            | "decimal_integer_literal"
            | "hex_integer_literal"
            | "decimal_floating_point_literal"
            | "integer"
            | "float"
            | "integer_literal"
            | "float_literal"
                if node.is_named() && !is_success() =>
            {
                self.number(node)
            }
            "preproc_arg" => {
                self.number(node);
                self.narrow(node);
            }
            "sized_type_specifier"
            | "primitive_type"
            | "type_identifier"
            | "integral_type"
            | "floating_point_type" => self.narrow(node),
            "if_statement"
            | "if_expression"
            | "elif_clause"
            | "conditional_expression"
            | "ternary_expression" => self.branch(node),
            "expression_statement" | "break_statement" | "continue_statement" => {
                self.statement(node)
            }
            "call_expression" | "call" | "method_invocation" => self.call(node),
            "identifier" | "field_identifier" => self.name(node),
            _ => {}
        }
    }

    /// Without the comment that the parser leaves in a macro's body.
    fn code(&self, node: Node) -> &'a str {
        self.source(node).split("//").next().unwrap_or_default().trim()
    }

    fn number(&mut self, node: Node) {
        for (kind, number) in numbers::slips(self.code(node)) {
            self.add(kind, node, number);
        }
    }

    fn narrow(&mut self, node: Node) {
        let is_inner = node.parent().is_some_and(|parent| parent.kind() == "sized_type_specifier");
        if let Some((_, narrow)) =
            WIDE_TYPES.iter().find(|(wide, _)| *wide == self.code(node) && !is_inner)
        {
            self.add(Kind::NarrowType, node, *narrow);
        }
    }

    fn operation(&mut self, node: Node) {
        let (left, right) = (self.field(node, "left"), self.field(node, "right"));
        for sign in Vec::from_iter(node.children(&mut node.walk()))
            .into_iter()
            .filter(|child| !child.is_named())
        {
            for (_, kind, others) in OPERATORS.iter().filter(|(own, ..)| *own == sign.kind()) {
                others.iter().for_each(|other| self.add(*kind, sign, *other));
            }
            match sign.kind() {
                ".." => self.add(Kind::Bound, sign, "..="),
                "..=" => self.add(Kind::Bound, sign, ".."),
                "%" if !left.starts_with(['"', '\'']) => self.add(Kind::Modulus, node, left),
                "%=" => self.add(Kind::Modulus, node, format!("{left} += 0")),
                "//" => self.add(Kind::NarrowType, node, format!("int({left} / {right})")),
                "**" if left == "10" && right.parse().is_ok_and(|power: u32| power > 9) => {
                    self.add(Kind::SmallInfinity, node, "10**9")
                }
                "+" | "-" if right == "1" => self.add(Kind::Bound, node, left),
                "&&" | "||" | "and" | "or" => {
                    [left, right].into_iter().for_each(|kept| self.add(Kind::Condition, node, kept))
                }
                _ => {}
            }
        }
    }

    fn branch(&mut self, node: Node) {
        let Some(condition) = node.child_by_field_name("condition") else { return };
        let [always, never] = match self.language {
            "python" => ["True", "False"],
            "rust" => ["true", "false"],
            "c" => ["(1)", "(0)"],
            _ => ["(true)", "(false)"],
        };
        if !self.has_stream(condition) && !self.source(condition).contains("__name__") {
            self.add(Kind::SpecialCase, condition, never);
            self.add(Kind::Condition, condition, always);
        }
    }

    fn statement(&mut self, node: Node) {
        let source = self.source(node);
        let is_dropped =
            !source.contains('\n') && !source.starts_with(['"', '\'']) && !self.has_stream(node);
        let value = node
            .named_child(0)
            .filter(|inner| self.field(*inner, "operator").len() < 2)
            .map(|inner| self.field(inner, "right"));
        let is_reset = RESETS.iter().any(|name| source.contains(name))
            || value.is_some_and(|value| {
                ["0", "-1", "false", "False", "[]", "{}", "\"\""].contains(&value)
            });
        // Python's first assignment of a name declares it.
        let is_declaration = self.language == "python"
            && node.named_child(0).is_some_and(|inner| {
                let name = self.field(inner, "left");
                inner.kind() == "assignment" && !name.contains('[') && self.assigned.insert(name)
            });
        if is_dropped && !is_declaration {
            let kind = if is_reset { Kind::Reset } else { Kind::Statement };
            self.add(kind, node, if self.language == "python" { "pass" } else { ";" });
        }
    }

    fn call(&mut self, node: Node) {
        let Some(arguments) = node.child_by_field_name("arguments") else { return };
        let given = Vec::from_iter(arguments.named_children(&mut arguments.walk()));
        match (self.callee(node), &given[..]) {
            ("abs" | "fabs" | "llabs" | "sorted", [only]) => {
                self.add(Kind::Statement, node, format!("({})", self.source(*only)))
            }
            ("min" | "max", [one, other]) => {
                [one, other].into_iter().for_each(|kept| {
                    self.add(Kind::SpecialCase, node, format!("({})", self.source(*kept)))
                });
            }
            (name, [.., end]) if LOOPS.contains(&name) && (name != "range" || given.len() < 3) => {
                self.add(Kind::Bound, *end, format!("{} - 1", self.source(*end)));
            }
            _ => {}
        }
    }

    fn name(&mut self, node: Node) {
        let name = self.source(node);
        let is_used = node.parent().is_some_and(|parent| {
            ["binary_", "comparison_", "subscript", "array_access", "index_"]
                .iter()
                .any(|kind| parent.kind().starts_with(kind))
        });
        for (kind, pair) in TWINS.iter().filter(|(_, pair)| pair.contains(&name)) {
            let twin = pair[usize::from(pair[0] == name)];
            if *kind != Kind::Variable || is_used && self.words.contains_key(twin) {
                self.add(*kind, node, twin);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_makes(language: &str, text: &str, wanted: &[(Kind, &str)]) {
        let slips = slips(language, text).unwrap();
        let made = Vec::from_iter(
            slips.iter().map(|slip| (slip.kind, slip.changed_line(text).1[1].clone())),
        );
        for (kind, line) in wanted {
            assert!(made.contains(&(*kind, line.to_string())), "no {line} in {made:#?}");
        }
    }

    #[test]
    fn c_and_cpp_get_each_kind_of_slip() {
        let text = "#define N 200005 // 한계\n#define S \"l한__\"\nlong long best = 1e18;\nint main() {\nfor (int i = 0; i < n; i++)\n\
                    sum = (sum + a[i]) % M;\nif (n == 1 && m > 0)\nsum = 0;\n}";
        for language in ["c", "cpp"] {
            let never = if language == "c" { "if (0)" } else { "if (false)" };
            assert_makes(
                language,
                text,
                &[
                    (Kind::ShortArray, "#define N 199999"),
                    (Kind::NarrowType, "int best = 1e18;"),
                    (Kind::SmallInfinity, "long long best = 1000000000.0;"),
                    (Kind::Bound, "for (int i = 0; i <= n; i++)"),
                    (Kind::Variable, "for (int i = 0; i < m; i++)"),
                    (Kind::Operator, "sum = (sum - a[i]) % M;"),
                    (Kind::Modulus, "sum = (sum + a[i]);"),
                    (Kind::Comparison, "if (n >= 1 && m > 0)"),
                    (Kind::Condition, "if (m > 0)"),
                    (Kind::SpecialCase, never),
                    (Kind::Reset, ";"),
                ],
            );
        }
    }

    #[test]
    fn the_other_languages_get_slips_in_their_own_words() {
        let python = "best = float('inf')\nfor i in range(n):\n    if a < b:\n        total %= M\n";
        assert_makes(
            "python",
            python,
            &[
                (Kind::SmallInfinity, "best = 10**9"),
                (Kind::Bound, "for i in range(n - 1):"),
                (Kind::SpecialCase, "if False:"),
                (Kind::Modulus, "total += 0"),
            ],
        );
        let java = "class A { static void main() {\nlong sum = 1L * a;\nbest = Math.min(best, Long.MAX_VALUE);\n} }";
        assert_makes(
            "java",
            java,
            &[
                (Kind::NarrowType, "long sum = 1 * a;"),
                (Kind::Operator, "best = Math.max(best, Long.MAX_VALUE);"),
                (Kind::SmallInfinity, "best = Math.min(best, 1000000000);"),
            ],
        );
        let rust = "fn main() {\nlet a: i64 = b as i64;\nfor i in 0..n {}\n}";
        assert_makes(
            "rust",
            rust,
            &[(Kind::NarrowType, "let a: i32 = b as i32;"), (Kind::Bound, "for i in 0..=n {}")],
        );
    }

    #[test]
    fn a_line_is_spared_for_its_input_or_output_and_not_for_a_name_like_theirs() {
        let cpp = "int main() {\nstd::cin >> n;\nread(n);\nn = read();\nif (scanf(f, &n)) cout << n;\n\
                   next[v] = u;\nsum += read(v);\nif (is_ready) next_permutation(p, q);\n}";
        let python = "n = int(input())\nn = int(input())\nspread=n\nspread=n\nprint(n)\n";
        let java =
            "class A { void run() {\nn = in.nextInt();\nout.println(n);\nn = it.next();\n} }";
        let rust = "fn main() {\ninput! { n: u8 };\nprintln!(\"\");\noutputs.push(n);\n}\n\
                    impl Add for A { fn add() {\nn += n;\n} }";
        for (language, text, wanted) in [
            ("cpp", cpp, &[6, 7, 8, 8][..]),
            ("python", python, &[4]),
            ("java", java, &[4]),
            ("rust", rust, &[4, 7]),
        ] {
            let all = slips(language, text).unwrap();
            let drops =
                all.iter().filter(|one| matches!(one.kind, Kind::Statement | Kind::SpecialCase));
            assert_eq!(Vec::from_iter(drops.map(|one| one.changed_line(text).0)), wanted, "{text}");
        }
    }

    #[test]
    fn comments_texts_templates_and_unused_functions_are_left_alone() {
        let text = "#include <map>\n// a < b\nint spare(int a) { return a + 2; }\n\
                    int main() { std::map<int, char> m; puts(\"1 < 2\"); return 0; }";
        assert_eq!(slips("cpp", text).unwrap(), []);
        assert!(slips("go", text).is_none());
    }
}
