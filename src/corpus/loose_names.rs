//! The other ways in which judges' sites name an input and its answer.

use std::path::Path;

const INPUT_WORDS: [&str; 4] = ["in", "input", "inputs", "inp"];
const ANSWER_WORDS: [&str; 9] =
    ["out", "output", "outputs", "ou", "ans", "answer", "answers", "expected", "ok"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Input,
    Answer,
    /// Nothing in its name says, as with Polygon's `01` beside `01.a`.
    Unmarked,
}

/// Which side of a case a file is, and that case's name. `path` starts at the folder of cases.
pub fn read(path: &Path) -> Option<(Side, String)> {
    let lower = path.to_str()?.to_lowercase();
    let (folders, file) = lower.rsplit_once('/').unwrap_or(("", &lower));
    let file = file.strip_suffix(".txt").or(file.strip_suffix(".dat")).unwrap_or(file);
    let extension = file.rsplit_once('.').map_or("", |(_, last)| last);
    let extension = extension.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_word = !extension.is_empty() && !extension.starts_with(|c: char| c.is_ascii_digit());
    if is_word && extension != "a" && side_of(extension).is_none() {
        return None;
    }
    let (mut side, name) =
        match (file.strip_prefix("i."), file.strip_prefix("o."), file.strip_suffix(".a")) {
            (Some(number), ..) => (Some(Side::Input), number.to_owned()),
            (_, Some(name), _) | (.., Some(name)) => (Some(Side::Answer), name.to_owned()),
            _ => without_last_marker(file),
        };
    let mut parts = Vec::new();
    for folder in folders.split('/').filter(|folder| !folder.is_empty()) {
        match side_of(folder) {
            Some(said) => side = side.or(Some(said)),
            None => parts.push(folder),
        }
    }
    parts.extend(Some(name.trim_matches(['.', '_', '-', ' '])).filter(|name| !name.is_empty()));
    let name = if parts.is_empty() { "1".to_owned() } else { parts.join("/") };
    Some((side.unwrap_or(Side::Unmarked), name))
}

pub fn side_of(word: &str) -> Option<Side> {
    let input = INPUT_WORDS.contains(&word).then_some(Side::Input);
    input.or(ANSWER_WORDS.contains(&word).then_some(Side::Answer))
}

fn without_last_marker(file: &str) -> (Option<Side>, String) {
    let runs = file.as_bytes().chunk_by(|a, b| a.is_ascii_alphabetic() == b.is_ascii_alphabetic());
    let mut runs: Vec<_> = runs.map(String::from_utf8_lossy).collect();
    let marker = runs.iter().rposition(|run| side_of(run).is_some());
    let side = marker.and_then(|at| side_of(&runs.remove(at)));
    (side, runs.concat().replace("..", "."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_files_of_a_case_give_its_name() {
        for (input, answer, name) in [
            ("I.7", "O.7", "7"),
            ("input/input0.txt", "output/output0.txt", "0"),
            ("in/big.txt", "out/big.txt", "big"),
            ("in/a_00.in", "out/a_00.out", "a_00"),
            ("x.in.txt", "x.out.txt", "x"),
            ("INPUT_1.TXT", "OUTPUT_1.TXT", "1"),
            ("a.in1", "a.ou1", "a.1"),
            ("task.in.1a", "task.out.1a", "task.1a"),
            ("input.txt", "output.txt", "1"),
        ] {
            assert_eq!(read(input.as_ref()), Some((Side::Input, name.into())));
            assert_eq!(read(answer.as_ref()), Some((Side::Answer, name.into())));
        }
        assert_eq!(read("01".as_ref()), Some((Side::Unmarked, "01".into())));
        assert_eq!(read("01.a".as_ref()), Some((Side::Answer, "01".into())));
        assert_eq!(read("input.cpp".as_ref()), None);
    }
}
