//! Reads a compiler's message: what to keep of it, and whether another build could succeed.

use super::source::Source;
use super::tokens;
use crate::run::stderr;

const MESSAGE_LINES: usize = 40;
/// The lines that are kept before the first error, if warnings would push it out.
const LEAD: usize = 10;

/// What GCC and Clang say of a slip in the syntax, and of an unknown name.
const SYNTAX_ERRORS: [&str; 3] = ["expected ", "missing terminating", "stray "];
const NAME_ERRORS: [&str; 7] = [
    "was not declared",
    "member named",
    "is not a member",
    "does not name a type",
    "has not been declared",
    "undeclared identifier",
    "unknown type name",
];

/// Words by which a source can depend on the standard that it is built in.
const NEWER_SYNTAX: &str = "concept requires consteval constinit co_await co_yield co_return char8_t \
    import module __cplusplus ranges views";
/// The names that came with C++20 and C++23, apart from most of those with an underscore.
const NEWER_NAMES: &str = "contains starts_with ends_with erase erase_if ssize span midpoint lerp numbers \
    format formatter vformat print println popcount rotl rotr endian byteswap bit_width bit_ceil bit_floor \
    bit_cast countl_zero countl_one countr_zero countr_one has_single_bit shift_left shift_right to_array \
    identity integral regular semiregular invocable predicate relation copyable movable swappable sortable \
    mergeable permutable destructible projected unreachable expected unexpected unexpect generator mdspan extents \
    dextents flat_map flat_set jthread latch barrier osyncstream ispanstream ospanstream spanstream stacktrace \
    u8string view transform wait test days weeks months years day month year weekday last shift";

/// The lines to show, with advice where there is any. `reason` says how the compiler ended.
pub fn message(printed: &[u8], reason: String) -> Vec<String> {
    // GCC remarks on the flags that only its later versions know.
    let mut lines =
        Vec::from_iter(stderr::lines(printed).filter(|line| !line.contains("intended to silence")));
    let first = lines.iter().position(|line| error_in(line).is_some());
    lines.drain(..first.filter(|&at| at > MESSAGE_LINES - LEAD).map_or(0, |at| at - LEAD));
    lines.truncate(MESSAGE_LINES);
    let advice = first_error(&lines).and_then(advice);
    lines.extend(advice.map(String::from).into_iter().chain([reason]));
    lines
}

fn advice(error: &str) -> Option<&'static str> {
    if error.ends_with("No such file or directory") || error.ends_with("file not found") {
        Some(
            "if that header is yours, name the folder that it is in with --include DIR; no other solution or data can be included",
        )
    } else if error.starts_with("file not found for module") {
        Some("if that module lies elsewhere, name its folder with --include DIR")
    } else {
        None
    }
}

/// The first error, without its place.
pub fn first_error(lines: &[String]) -> Option<&str> {
    // Go gives only the place.
    let placed =
        || lines.iter().find_map(|line| Some(line.split_once(".go:")?.1.split_once(": ")?.1));
    lines.iter().find_map(|line| error_in(line)).or_else(placed)
}

fn error_in(line: &str) -> Option<&str> {
    const LINKER: [&str; 3] = ["undefined reference", "undefined symbol", "multiple definition"];
    const SUMMARIES: [&str; 4] = ["ld returned", "aborting due", "linking with", "linker command"];
    // A line of the source, quoted under a warning.
    let is_quoted =
        line.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit()).starts_with('|');
    let linker = LINKER.iter().find_map(|sign| line.find(sign)).map(|at| &line[at..]);
    let coded = line.strip_prefix("error[").or(line.split_once("error CS").map(|(_, rest)| rest));
    let plain = coded.and_then(|rest| rest.split_once(": ")).or(line.split_once("rror: "));
    let error = linker.or(plain.map(|(_, rest)| rest))?;
    (!is_quoted && !SUMMARIES.iter().any(|start| error.starts_with(start))).then_some(error)
}

/// Whether the first error is a slip in the main file of C++ that no standard would accept.
pub fn is_typo(source: &Source, message: &[String]) -> bool {
    let own = format!("{}:", source.file_name);
    let first = message.iter().find(|line| error_in(line).is_some());
    let error = first.filter(|line| source.is_plain_cpp() && line.starts_with(&own));
    let Some(error) = error.and_then(|line| error_in(line)) else { return false };
    let is_in = |list: &str, word: &str| list.split_whitespace().any(|one| one == word);
    let may_be_newer = source.files.values().any(|bytes| {
        let text = String::from_utf8_lossy(bytes);
        let words = tokens::split(&text);
        words.iter().any(|word| is_in(NEWER_SYNTAX, word) || word.starts_with("__cpp_"))
            || words.windows(3).any(|three| {
                matches!(
                    three,
                    ["<", "=", ">"]
                        | ["[" | "&" | "=", "]", "<"]
                        | ["using", "enum", _]
                        | ["(", "this", _]
                        | ["]", "static" | "mutable" | "-", _]
                )
            })
    });
    if may_be_newer
        || wants_newer(message)
        || message.iter().any(|line| line.contains("is defined in header"))
    {
        return false;
    }
    if !NAME_ERRORS.iter().any(|sign| error.contains(sign)) {
        // A name that is not known as a type can also derail the parser.
        let text = source.text();
        let place =
            first.and_then(|line| line[own.len()..].split(':').next()?.parse::<usize>().ok());
        let line =
            place.and_then(|number| text.lines().nth(number.checked_sub(1)?)).unwrap_or_default();
        let has_newer_name = tokens::split(line).iter().any(|word| is_in(NEWER_NAMES, word));
        return SYNTAX_ERRORS.iter().any(|start| error.starts_with(start)) && !has_newer_name;
    }
    let unknown = error.split_once("member named").map_or(error, |(_, rest)| rest);
    let name = unknown.split(['\'', '‘', '’']).nth(1).unwrap_or("_");
    !is_in(NEWER_NAMES, name) && (!name.contains('_') || error.contains("did you mean"))
}

/// Whether the compiler itself points to another standard.
pub fn wants_newer(message: &[String]) -> bool {
    message.iter().any(|line| line.contains("C++2") || line.contains("-std="))
}

/// Whether rustc places the first error in a file whose path has this start.
pub fn lies_in(message: &[String], start: &str) -> bool {
    let mut rest = message.iter().skip_while(|line| error_in(line).is_none());
    rest.find_map(|line| line.trim_start().strip_prefix("--> "))
        .is_some_and(|place| place.starts_with(start))
}

/// Whether rustc misses a crate.
pub fn lacks_crate(message: &[String]) -> bool {
    message.iter().any(|line| {
        ["error[E0432]", "error[E0433]", "error[E0463]"].iter().any(|code| line.starts_with(code))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::build::Languages;

    #[test]
    fn the_first_error_is_found_in_every_compilers_words() {
        for (printed, error) in [
            ("a.cpp:1:5: warning: x\n  1 | // error: no\na.cpp:2:1: error: bad", "bad"),
            ("error[E0425]: no value `x`\nerror: aborting due to 1 error", "no value `x`"),
            ("a.cs(1,9): error CS1002: ; expected", "; expected"),
            ("a.o: undefined reference to `f'\nerror: ld returned 1", "undefined reference to `f'"),
        ] {
            let lines = message(printed.as_bytes(), "it failed".into());
            assert_eq!(first_error(&lines), Some(error));
        }
    }

    #[test]
    fn only_an_error_that_no_standard_mends_is_a_typo() {
        let languages = Languages::load(None).unwrap();
        for (text, error, expected) in [
            ("int main() { retrun; }", "'retrun' was not declared in this scope", true),
            ("int main() { f() }", "expected ';' before '}' token", true),
            ("v.push_bak(1);", "no member named 'push_bak'; did you mean 'push_back'?", true),
            ("s.contains(1);", "'class std::set<int>' has no member named 'contains'", false),
            ("cmp_less(1, 2);", "'cmp_less' was not declared in this scope", false),
            ("span<int> s;", "expected primary-expression before 'int'", false),
            ("auto f = [](this auto f) {};", "expected identifier before 'this'", false),
            ("auto x = a <=> b;", "expected primary-expression before '>' token", false),
        ] {
            let source = Source::from_text(languages.named("cpp").unwrap(), text, "cpp");
            let message = [format!("{}:1:1: error: {error}", source.file_name)];
            assert_eq!(is_typo(&source, &message), expected, "{text}");
        }
    }
}
