//! Reads the blocks of a LaTeX statement, in the styles of problem packages and of Polygon.

use std::collections::HashMap;

use itertools::Itertools;
use regex_lite::Captures;

use super::{Block, Kind, subtasks};
use crate::statement::regex;

/// The commands whose arguments are no part of the text, and how many they have.
const DROPPED: [(&str, usize); 12] = [
    ("illustration", 3),
    ("includegraphics", 1),
    ("footnote", 1),
    ("caption", 1),
    ("label", 1),
    ("ref", 1),
    ("vspace", 1),
    ("hspace", 1),
    ("url", 1),
    ("href", 1),
    ("def", 2),
    ("newcommand", 2),
];
const HEADINGS: [(&str, &str); 7] = [
    ("InputFile", "Input"),
    ("OutputFile", "Output"),
    ("Examples", "Examples"),
    ("Example", "Example"),
    ("Note", "Note"),
    ("Interaction", "Interaction"),
    ("Scoring", "Scoring"),
];
const SIGNS: [(&str, &str); 9] = [
    ("ldots", "…"),
    ("dots", "…"),
    ("textbackslash", "\\"),
    ("textasciitilde", "~"),
    ("textunderscore", "_"),
    ("textless", "<"),
    ("textgreater", ">"),
    ("textendash", "–"),
    ("textemdash", "—"),
];
const MAX_DEPTH: usize = 20;
/// The most bytes that macros may add.
const MAX_EXPANDED: usize = 100_000;

pub fn blocks(source: &str) -> Vec<Block> {
    let source = regex!(r"(?m)\\verb\S.*?$|\\.|%.*\n?").replace_all(source, |found: &Captures| {
        if found[0].starts_with('%') { String::new() } else { found[0].to_owned() }
    });
    let source = expanded(&source, &mut HashMap::new(), &mut { MAX_EXPANDED });
    let mut blocks = vec![Block::new(Kind::Text, "")];
    read(&source.replace("\\(", "$").replace("\\)", "$").replace("$$", "$"), &mut blocks, 0);
    blocks.retain(|block| !block.text.trim().is_empty() || block.kind == Kind::Code);
    blocks
}

/// With each macro of no arguments in its place. Statements often keep their bounds in those.
fn expanded(source: &str, macros: &mut HashMap<String, String>, room: &mut usize) -> String {
    let pattern = regex!(
        r"\\(?:(?:re)?newcommand\*?|def)\s*\{?(\\[a-zA-Z]+)\}?\s*\{((?:[^{}]|\{[^{}]*\})*)\}|\\[a-zA-Z]+|\\."
    );
    let expand = |found: &Captures| match (found.get(1), macros.get(&found[0])) {
        (Some(name), _) => {
            let body = expanded(&found[2], macros, room);
            macros.insert(name.as_str().into(), body);
            String::new()
        }
        (None, Some(body)) if body.len() <= *room => {
            *room -= body.len();
            // The space keeps it from running on from a command before it.
            format!(" {body}")
        }
        _ => found[0].to_owned(),
    };
    pattern.replace_all(source, expand).into_owned()
}

/// Takes the next argument from `rest`, passing over an optional one.
fn argument<'a>(rest: &mut &'a str) -> &'a str {
    *rest = rest.trim_start_matches('*').trim_start();
    if let Some((_, after)) = rest.strip_prefix('[').and_then(|inner| inner.split_once(']')) {
        *rest = after.trim_start();
    }
    let (mut depth, mut is_escaped) = (0, false);
    let closes = |&(_, c): &(usize, char)| {
        depth += if is_escaped { 0 } else { i32::from(c == '{') - i32::from(c == '}') };
        is_escaped = c == '\\' && !is_escaped;
        depth <= 0
    };
    let end = match rest.starts_with('{') {
        true => rest.char_indices().find(closes).map_or(rest.len(), |(at, _)| at + 1),
        false => rest.find(['{', ' ', '\n']).unwrap_or(rest.len()),
    };
    let (whole, after) = rest.split_at(end);
    *rest = after;
    whole.strip_prefix('{').and_then(|inner| inner.strip_suffix('}')).unwrap_or(whole)
}

/// Takes all up to `end` from `rest`, and `end` too.
fn until<'a>(rest: &mut &'a str, end: &str) -> &'a str {
    let (before, after) = rest.split_once(end).unwrap_or((rest, ""));
    *rest = after;
    before
}

fn write(blocks: &mut [Block], text: &str) {
    blocks.last_mut().into_iter().for_each(|block| block.text += text);
}

fn insert(blocks: &mut Vec<Block>, block: Block) {
    blocks.extend([block, Block::new(Kind::Text, "")]);
}

fn read(mut rest: &str, blocks: &mut Vec<Block>, depth: usize) {
    while let Some(first) = rest.chars().next().filter(|_| depth < MAX_DEPTH) {
        rest = &rest[first.len_utf8()..];
        match first {
            '$' => write(blocks, &format!("${}$", until(&mut rest, "$"))),
            '\\' => command(&mut rest, blocks, depth),
            '{' if rest.starts_with("\\tt") => {
                write(blocks, &format!("‹{}›", until(&mut rest, "}")[3..].trim().replace('\\', "")))
            }
            '{' | '}' => {}
            '~' => write(blocks, " "),
            '`' | '\'' if rest.starts_with(first) => {
                rest = &rest[1..];
                write(blocks, "\"");
            }
            '`' => write(blocks, "'"),
            '\n' if rest.trim_start_matches([' ', '\t']).starts_with('\n') => {
                blocks.push(Block::new(Kind::Text, ""))
            }
            other => write(blocks, other.encode_utf8(&mut [0; 4])),
        }
    }
}

fn command(rest: &mut &str, blocks: &mut Vec<Block>, depth: usize) {
    let letters = rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len());
    let (name, after) = rest.split_at(letters.max(rest.chars().next().map_or(0, char::len_utf8)));
    *rest = after;
    let code = |label: &str, text: &str| Block {
        label: label.into(),
        ..Block::new(Kind::Code, text.trim_matches('\n'))
    };
    match name {
        "section" | "subsection" | "paragraph" => {
            // A macro from another file, such as \inputsection, is known by its name.
            let title = regex!(r"^\\(sample)?([a-zA-Z]+?)(section|name|title)?(\{.*)?$")
                .replace(argument(rest), "$1 $2");
            insert(blocks, Block::new(Kind::Heading, &title))
        }
        "problemname" => insert(blocks, Block::new(Kind::Heading, argument(rest))),
        "item" => blocks.push(Block::new(Kind::Item, "")),
        "[" => write(blocks, &format!("${}$", until(rest, "\\]"))),
        "verb" => {
            let mark = rest.chars().next().map(String::from).unwrap_or_default();
            until(rest, &mark);
            write(blocks, &format!("‹{}›", until(rest, &mark)));
        }
        "texttt" | "t" => {
            write(blocks, "‹");
            read(argument(rest), blocks, depth + 1);
            write(blocks, "›");
        }
        "exmp" => ["input", "output"]
            .into_iter()
            .for_each(|label| insert(blocks, code(label, argument(rest)))),
        "begin" => match argument(rest) {
            kind @ ("verbatim" | "lstlisting") => {
                insert(blocks, code("", until(rest, &format!("\\end{{{kind}}}"))))
            }
            kind @ ("figure" | "wrapfigure" | "tikzpicture") => {
                _ = until(rest, &format!("\\end{{{kind}}}"))
            }
            "tabular" => {
                let table = until(rest, "\\end{tabular}").replace("\\hline", "");
                let rows = table.split("\\\\").map(|row| row.replace('&', " ; ")).collect_vec();
                blocks.push(Block::new(Kind::Text, ""));
                match subtasks(&rows) {
                    Some(subtasks) => blocks.extend(subtasks),
                    None => read(&table, blocks, depth + 1),
                }
                blocks.push(Block::new(Kind::Text, ""));
            }
            kind @ ("Input" | "Output" | "Interaction") => {
                insert(blocks, Block::new(Kind::Heading, kind))
            }
            _ => blocks.push(Block::new(Kind::Text, "")),
        },
        "end" => {
            argument(rest);
            blocks.push(Block::new(Kind::Text, ""));
        }
        "\\" | "," | ";" | " " | "\n" => write(blocks, " "),
        _ if letters == 0 => write(blocks, name),
        _ => {
            let look_up = |table: &[(&str, &'static str)]| {
                table.iter().find(|one| one.0 == name).map(|one| one.1)
            };
            look_up(&HEADINGS)
                .into_iter()
                .for_each(|title| insert(blocks, Block::new(Kind::Heading, title)));
            write(blocks, look_up(&SIGNS).unwrap_or_default());
            let dropped = DROPPED.iter().find(|one| one.0 == name).map_or(0, |one| one.1);
            (0..dropped).for_each(|_| _ = argument(rest));
        }
    }
}
