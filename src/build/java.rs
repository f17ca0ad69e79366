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

/// The same program, for a file `Main.java` with no package, as contest tools start it.
/// `None` if that would take more than moving its entry point.
pub fn with_main_class(text: &str) -> Option<String> {
    let text = without_package(text);
    let EntryPoint { file_name, main_class } = entry_point(&text);
    let (public_type, main_class) = (file_name.strip_suffix(".java")?, main_class?);
    let tokens = tokens::split(&text);
    let declaration =
        |name: &str| tokens.windows(2).position(|pair| declares_type(pair[0]) && pair[1] == name);
    let modifiers = tokens[..declaration(public_type).unwrap_or(0)].iter().rev();
    let mut modifiers = modifiers.take_while(|token| !matches!(**token, ";" | "}")).copied();
    let hidden = tokens::replace(&text, modifiers.find(|one| *one == "public").as_slice(), "");
    match (main_class.as_str(), declaration("Main")) {
        ("Main", _) if public_type == "Main" => Some(text.clone()),
        ("Main", _) => Some(hidden),
        (_, Some(_)) => None,
        (_, None) => Some(format!(
            "{hidden}\npublic class Main {{\n    public static void main(String[] arguments) throws \
             Throwable {{\n        {}.main(arguments);\n    }}\n}}\n",
            main_class.replace('$', ".")
        )),
    }
}

/// A Java or Kotlin source with its `package` line taken out.
pub fn without_package(text: &str) -> String {
    let tokens = tokens::split(text);
    let Some(at) = tokens.iter().position(|token| *token == "package") else {
        return text.to_owned();
    };
    let dotted = tokens[at + 1..].chunks(2).take_while(|pair| pair.get(1) == Some(&".")).count();
    let end = at + 2 * dotted + 2;
    let end = (end + usize::from(tokens.get(end) == Some(&";"))).min(tokens.len());
    tokens::replace(text, &tokens[at..end], "")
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
    fn a_program_is_made_to_start_at_main_with_no_package() {
        let main = "public static void main(String... a) {}";
        for text in [
            "package a.b; public class Main { MAIN }",
            "package a; public final class Solver { MAIN }",
            "public class A {} class B { static class C { MAIN } }",
            "public class A {} class Main { MAIN }",
        ] {
            let found = entry_point(&with_main_class(&text.replace("MAIN", main)).unwrap());
            assert_eq!(found.file_name, "Main.java", "{text}");
            assert_eq!(found.main_class.as_deref(), Some("Main"), "{text}");
        }
        assert_eq!(with_main_class(&format!("class Main {{}} class B {{ {main} }}")), None);
    }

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
