//! Small pieces of English for messages.

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "; did you mean `x`?" for the nearest candidate, or nothing if none is near.
pub fn suggestion<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    candidates
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(typed, candidate), candidate))
        .filter(|(likeness, _)| *likeness > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or_else(String::new, |(_, nearest)| format!("; did you mean `{nearest}`?"))
}

/// The first `most` items, and how many were left out.
pub fn list<T: AsRef<str>>(items: &[T], most: usize) -> String {
    let shown: Vec<&str> = items.iter().take(most).map(AsRef::as_ref).collect();
    match items.len() - shown.len() {
        0 => shown.join(", "),
        rest => format!("{} and {rest} more", shown.join(", ")),
    }
}

/// A case's name without the zeros before its number, whose width depends on its family's size.
pub fn unpadded(name: &str) -> String {
    match name.rsplit_once("-0") {
        Some((family, number)) if number.len() > 1 && number.parse::<u32>().is_ok() => {
            unpadded(&format!("{family}-{number}"))
        }
        _ => name.to_owned(),
    }
}

/// What to say of the first `{name}` in `text` that is not known.
pub fn unknown_placeholder(text: &str, known: &[&str]) -> Option<String> {
    let mut names = text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    // A shell's `${HOME}` is none.
    let is_word = |name: &str| {
        name.contains(char::is_lowercase) && name.chars().all(|c| c.is_alphabetic() || c == '_')
    };
    let name = names.find(|name| is_word(name) && !known.contains(name))?;
    Some(format!("unknown placeholder {{{name}}}; the known ones are {}", known.join(", ")))
}
