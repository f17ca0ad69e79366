//! Finds the file name that javac demands and the class that java must start.

use super::tokens::{self, is_word};

pub struct EntryPoint {
    pub file_name: String,
    /// The binary name of the class with `main`, if there is one.
    pub main_class: Option<String>,
}

pub fn entry_point(text: &str) -> EntryPoint {
    let tokens = tokens::split(text);
    let mut package = String::new();
    let mut public_type = None;
    let mut mains = Vec::new();
    // For each open brace, the type whose body it is.
    let mut scopes: Vec<Option<&str>> = Vec::new();
    let mut header_start = 0;
    let mut parentheses = 0_usize;
    for (at, &token) in tokens.iter().enumerate() {
        let header = &tokens[header_start..at];
        match token {
            "(" => parentheses += 1,
            ")" => parentheses = parentheses.saturating_sub(1),
            // Braces in an annotation's arguments or a lambda argument declare nothing of ours.
            _ if parentheses > 0 => {}
            ";" if header.first() == Some(&"package") => package = header[1..].concat() + ".",
            "{" => {
                let declared = declared_type(header);
                if scopes.is_empty() && header.contains(&"public") {
                    public_type = public_type.or(declared);
                }
                let owners: Option<Vec<&str>> = scopes.iter().copied().collect();
                mains.extend(main_rank(header).zip(owners));
                scopes.push(declared);
            }
            "}" => drop(scopes.pop()),
            _ => {}
        }
        if parentheses == 0 && matches!(token, ";" | "{" | "}") {
            header_start = at + 1;
        }
    }
    let best = mains.into_iter().min_by_key(|(rank, owners)| {
        let is = |name| owners.len() == 1 && owners.first().copied() == name;
        (*rank, !is(Some("Main")), !is(public_type), owners.len())
    });
    // A file with methods but no class is itself a class, named for the file.
    let name = |owners: Vec<&str>| if owners.is_empty() { "Main".into() } else { owners.join("$") };
    EntryPoint {
        file_name: format!("{}.java", public_type.unwrap_or("Main")),
        main_class: best.map(|(_, owners)| package + &name(owners)),
    }
}

pub fn declares_type(word: &str) -> bool {
    matches!(word, "class" | "interface" | "enum" | "record")
}

fn declared_type<'a>(header: &[&'a str]) -> Option<&'a str> {
    header.windows(2).find(|pair| declares_type(pair[0]) && is_word(pair[1])).map(|pair| pair[1])
}

/// Zero for the classic entry point, more for the forms that newer JDKs also start.
fn main_rank(header: &[&str]) -> Option<u8> {
    let at = header.windows(3).position(|words| words == ["void", "main", "("])?;
    let parameters = &header[at + 3..];
    let takes_arguments = parameters.contains(&"String");
    (takes_arguments || parameters.first() == Some(&")"))
        .then(|| u8::from(!takes_arguments) * 2 + u8::from(!header.contains(&"static")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_entry_point_is_found_whatever_the_names() {
        for (text, file_name, main_class) in [
            ("package 백준.그래프; public class 탈출 { MAIN }", "탈출.java", "백준.그래프.탈출"),
            ("class Node {} class Solver { MAIN }", "Main.java", "Solver"),
            ("public class A {} class B { MAIN }", "A.java", "B"),
            ("public class A { static class B { MAIN } }", "A.java", "A$B"),
            ("class Test { MAIN } class Main { MAIN }", "Main.java", "Main"),
            ("/* public class X { */ // package y;\nclass A { MAIN }", "Main.java", "A"),
            (r#"class A { char c = '}'; String s = "\"} class B {"; MAIN }"#, "Main.java", "A"),
            (r#"public @SuppressWarnings({"x"}) final class A { MAIN }"#, "A.java", "A"),
            ("class A { void main() {} } enum B { X; MAIN }", "Main.java", "B"),
        ] {
            let found =
                entry_point(&text.replace("MAIN", "public static void main(String... a) {}"));
            assert_eq!(found.file_name, file_name, "{text}");
            assert_eq!(found.main_class.as_deref(), Some(main_class), "{text}");
        }
        assert_eq!(entry_point("class Solution { int solve() { return 1; } } \"").main_class, None);
    }
}
