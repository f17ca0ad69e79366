//! Turns Markdown, HTML, LaTeX or copied text into plain blocks, where mathematics stands between
//! dollar signs and literal text between ‹ and ›.

mod copied;
mod html;
mod latex;

use pulldown_cmark::{Event, Options, Parser};
use regex_lite::Captures;

pub use self::copied::Damage;
use super::regex;

/// Where the punctuation of formulas hides while markup is parsed.
const SHELTER: u32 = 0xF_0000;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Heading,
    Text,
    /// An item of a list.
    Item,
    /// Lines that keep their breaks.
    Code,
    /// A row of a table of subtasks, whose limits are not those of the problem.
    Subtask,
    /// One line of copied text, which may be any of those.
    Line,
}

#[derive(Clone)]
pub struct Block {
    pub kind: Kind,
    pub text: String,
    /// What a fence says of its code, as in `input1`.
    pub label: String,
}

impl Block {
    pub fn new(kind: Kind, text: &str) -> Self {
        Self { kind, text: text.into(), label: String::new() }
    }
}

/// The markup goes by the text, since people paste anything into a file of any name.
pub fn blocks(text: &str) -> Vec<Block> {
    let text = text.replace("$$$", "$");
    if regex!(r"\\(sub)?section\*?\{|\\InputFile|\\begin\{Input\}").is_match(&text) {
        return latex::blocks(&text);
    }
    let is_markdown =
        regex!(r"(?m)^(#{1,6} +\**[A-Za-z]{4}|```|~~~|\*\*Input|Input\n[-=]{3})").is_match(&text);
    let is_page = regex!(r"(?i)^\s*<(!doctype|html|div|span|h\d|p|section)\b").is_match(&text);
    if !is_markdown && !regex!(r"(?i)</(p|div|h\d|pre)>").is_match(&text) {
        return copied::blocks(&text);
    }
    let mut page = sheltered(&text);
    if is_markdown && !(is_page && text.trim_end().ends_with('>')) {
        page = from_markdown(&page);
    }
    let restore = |c: char| {
        (c as u32).checked_sub(SHELTER).and_then(char::from_u32).filter(char::is_ascii).unwrap_or(c)
    };
    let mut blocks = html::blocks(&page);
    for block in &mut blocks {
        block.text = block.text.chars().map(restore).collect();
        // Archives leave entities in the code of their Markdown. Code that has a bare sign too means them.
        let is_escaped = |text: &str| !regex!("[<>]|&($|[^a-z])").is_match(text);
        if block.kind == Kind::Code && is_markdown {
            block.text = regex!("(?m)^<br>$").replace_all(&block.text, "").into_owned();
        }
        match block.kind {
            Kind::Code if is_markdown && is_escaped(&block.text) => {
                block.text = unescaped(&block.text)
            }
            Kind::Code => {}
            _ => block.text = unescaped(&unescaped(&block.text)),
        }
    }
    blocks
}

/// The rows after the first, if that is the head of a table of subtasks.
fn subtasks(rows: &[String]) -> Option<Vec<Block>> {
    let (head, rest) = rows.split_first()?;
    let rest = rest.iter().filter(|row| !row.trim().is_empty());
    // A page that is laid out as a table may speak of points too.
    let is_head = head.len() < 200
        && regex!(r"(?i)\b(points?|score)\b").is_match(head)
        && regex!(r"(?i)group|subtask|batch|constraint|limit").is_match(head);
    is_head.then(|| rest.map(|row| Block::new(Kind::Subtask, row)).collect())
}

fn unescaped(text: &str) -> String {
    let entities =
        [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&nbsp;", " "), ("&amp;", "&")];
    entities
        .into_iter()
        .fold(text.into(), |text: String, (entity, sign)| text.replace(entity, sign))
}

/// Keeps `_`, `*`, `\` and `<` in formulas from being read as markup.
fn sheltered(text: &str) -> String {
    let shelter = |formula: &Captures| {
        let hide = |c: char| {
            char::from_u32(SHELTER + c as u32).filter(|_| c.is_ascii_punctuation()).unwrap_or(c)
        };
        let plain = unescaped(&formula[0]);
        match &formula[0] {
            marked if marked.contains("</") || !marked.starts_with(['$', '\\']) => {
                marked.to_owned()
            }
            _ => plain.replace("\\(", "$").replace("\\)", "$").chars().map(hide).collect(),
        }
    };
    regex!(r"`[^`\n]*`|\$[^$\n]+\$|\\\(.+?\\\)").replace_all(text, shelter).into_owned()
}

fn from_markdown(text: &str) -> String {
    // A quotation is how a format is set, so its lines stay apart.
    let mut quoted = 0_usize;
    let events = Parser::new_ext(text, Options::ENABLE_TABLES).map(|event| match event {
        Event::Start(pulldown_cmark::Tag::BlockQuote(_)) => {
            quoted += 1;
            Event::Html("<pre>".into())
        }
        Event::End(pulldown_cmark::TagEnd::BlockQuote(_)) => {
            quoted -= 1;
            Event::Html("</pre>".into())
        }
        Event::SoftBreak if quoted == 0 => Event::Text(" ".into()),
        other => other,
    });
    let mut page = String::new();
    pulldown_cmark::html::push_html(&mut page, events);
    page
}
