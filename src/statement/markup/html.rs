//! Reads the blocks of an HTML page.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use itertools::Itertools;

use super::{Block, Kind, subtasks};

const VOID_TAGS: [&str; 9] = ["br", "hr", "img", "input", "meta", "link", "col", "wbr", "source"];
const BLOCK_TAGS: [&str; 14] = [
    "p",
    "div",
    "section",
    "ul",
    "ol",
    "table",
    "tr",
    "td",
    "th",
    "blockquote",
    "center",
    "dt",
    "dd",
    "body",
];
const HIDDEN_TAGS: [&str; 9] =
    ["script", "style", "nav", "button", "title", "select", "textarea", "footer", "math"];
/// Rendered formulas, whose source stands beside them; buttons; and the other language of a page.
const HIDDEN_CLASSES: [&str; 8] = [
    "MathJax",
    "MathJax_Preview",
    "MJX_Assistive_MathML",
    "katex-html",
    "btn",
    "input-output-copier",
    "lang-ja",
    "div-btn-copy",
];
const MAX_DEPTH: usize = 200;

/// An element that is open.
struct Open {
    tag: String,
    /// What is written at its end.
    closing: &'static str,
    /// The kind of the blocks in it, and whether it is one itself.
    kind: Kind,
    is_block: bool,
    is_hidden: bool,
    /// It lies in a formula or in literal text.
    is_marked: bool,
}

#[derive(Default)]
struct Page {
    blocks: Vec<Block>,
    open: Vec<Open>,
    text: String,
    label: String,
    /// The first block of each row of the current table.
    rows: Vec<usize>,
}

pub fn blocks(page: &str) -> Vec<Block> {
    let (mut emitter, mut read) = (DefaultEmitter::default(), Page::default());
    emitter.naively_switch_states(true);
    for token in Tokenizer::new_with_emitter(page, emitter).flatten() {
        match token {
            Token::StartTag(tag) => read.start(&tag),
            Token::EndTag(tag) => read.end(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) => read.write(&String::from_utf8_lossy(&text)),
            _ => {}
        }
    }
    read.flush();
    read.blocks
}

impl Page {
    fn kind(&self) -> Kind {
        self.open.last().map_or(Kind::Text, |open| open.kind)
    }

    fn write(&mut self, text: &str) {
        if !self.open.last().is_some_and(|open| open.is_hidden) {
            self.text += text;
        }
    }

    /// Ends the block, or in code, the line.
    fn part(&mut self) {
        if self.kind() != Kind::Code {
            self.flush();
        } else if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }

    fn flush(&mut self) {
        let (text, label) = (std::mem::take(&mut self.text), std::mem::take(&mut self.label));
        if !text.trim().is_empty() || self.kind() == Kind::Code {
            self.blocks.push(Block {
                kind: self.kind(),
                text: text.trim_matches('\n').into(),
                label,
            });
        }
    }

    fn start(&mut self, element: &StartTag<()>) {
        let tag = &*String::from_utf8_lossy(&element.name);
        let attribute = |name: &str| {
            element.attributes.get(name.as_bytes()).map(|value| String::from_utf8_lossy(value))
        };
        let classes = attribute("class").unwrap_or_default();
        let has = |class: &str| classes.split(' ').any(|own| own == class);
        let is_source = tag == "annotation"
            || attribute("type").is_some_and(|kind| kind.starts_with("math/tex"));
        let (outer, is_code) = (self.open.last(), self.kind() == Kind::Code);
        let was_marked = outer.is_some_and(|open| open.is_marked);
        let is_hidden = outer.is_some_and(|open| open.is_hidden) && tag != "annotation"
            || !is_source && HIDDEN_TAGS.contains(&tag)
            || HIDDEN_CLASSES.into_iter().any(has);
        let (opening, closing) = match tag {
            "sub" => ("_{", "}"),
            "sup" => ("^{", "}"),
            "br" if is_code => ("\n", ""),
            "br" => ("\u{2028}", ""),
            "img" if has("tex-formula") => (" (formula in a picture) ", ""),
            _ if was_marked => ("", ""),
            _ if tag == "var" || is_source || has("tex-span") || has("math") && !is_code => {
                ("$", "$")
            }
            _ if !is_code
                && (["code", "tt", "samp", "kbd"].contains(&tag) || has("tex-font-style-tt")) =>
            {
                ("‹", "›")
            }
            _ => ("", ""),
        };
        let kind = match tag {
            _ if is_code => Kind::Code,
            "pre" => Kind::Code,
            "li" => Kind::Item,
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Kind::Heading,
            _ if has("section-title") => Kind::Heading,
            _ if self.kind() == Kind::Heading && BLOCK_TAGS.contains(&tag) => Kind::Text,
            _ => self.kind(),
        };
        let is_block = kind != self.kind() || tag == "li" || BLOCK_TAGS.contains(&tag);
        if is_block {
            self.part();
        }
        self.rows.extend((tag == "tr").then_some(self.blocks.len()));
        if let Some(label) = classes.strip_prefix("language-") {
            self.label = label.into();
        }
        self.text += if is_hidden { "" } else { opening };
        if !VOID_TAGS.contains(&tag) && !element.self_closing && self.open.len() < MAX_DEPTH {
            let is_marked = was_marked || ["$", "‹"].contains(&opening);
            self.open.push(Open { tag: tag.into(), closing, kind, is_block, is_hidden, is_marked });
        }
    }

    /// Closes the element, and any in it that were left open.
    fn end(&mut self, tag: &str) {
        let Some(at) = self.open.iter().rposition(|open| open.tag == tag) else { return };
        while self.open.len() > at {
            let Open { closing, is_block, kind, .. } = self.open[self.open.len() - 1];
            self.write(closing);
            let outer = self.open.iter().rev().nth(1).map(|open| open.kind);
            if kind == Kind::Code && outer != Some(Kind::Code) {
                self.flush();
            } else if is_block {
                self.part();
            }
            self.open.pop();
        }
        if tag == "table" {
            self.end_table();
        }
    }

    fn end_table(&mut self) {
        let starts = std::mem::take(&mut self.rows);
        let rows = starts.iter().copied().chain([self.blocks.len()]).tuple_windows();
        let text = |(start, end)| self.blocks[start..end].iter().map(|cell| &cell.text).join(" ; ");
        if let Some(subtasks) = subtasks(&rows.map(text).collect_vec()) {
            self.blocks.splice(starts[0].., subtasks);
        }
    }
}
