//! Finds the sections of a statement, its samples and its limits.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use anyhow::Result;
use itertools::Itertools;

use super::markup::{self, Block, Damage, Kind};
use super::tokens::{Sentence, Token, sentences};
use super::{Sample, phrases, regex};
use crate::error::usage;
use crate::text::escape;

/// The most text that a statement holds besides its samples, and the longest sentence in tokens.
const MAX_PROSE_BYTES: usize = 60_000;
pub const MAX_TOKENS: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Input,
    Constraints,
    Legend,
    Output,
    /// Only its guarantees are read.
    Note,
    /// Scoring, and what explains a sample.
    Other,
}

/// The sections that give the rules of the input, and the one that tells the story.
pub const RULES: RangeInclusive<Section> = Section::Input..=Section::Constraints;
pub const STORY: RangeInclusive<Section> = Section::Legend..=Section::Legend;

#[derive(Default)]
pub struct Page {
    pub title: Option<String>,
    /// In the order of [`Section`].
    pub sentences: Vec<(Section, Sentence)>,
    /// The blocks of the Input section that show a format, each as its lines.
    pub formats: Vec<Vec<String>>,
    pub samples: Vec<Sample>,
    /// The rows of its table of subtasks.
    pub subtasks: Vec<Vec<Token>>,
    pub doubts: Vec<String>,
    /// Those about other sections than Input and Constraints, which matter only if they were used.
    pub far_doubts: Vec<String>,
}

fn heading(block: &Block) -> Option<&'static str> {
    let text = block.text.trim().trim_end_matches("Copy");
    let is_short = text.len() < 50
        && block.kind != Kind::Code
        && block.kind != Kind::Item
        && !text.ends_with('.');
    let tokens = sentences(Some(text).filter(|_| is_short)?)
        .into_iter()
        .flat_map(|one| one.tokens)
        .collect_vec();
    let known = phrases::at("headings", &tokens, 0).map(|found| found.meaning);
    known.or((block.kind == Kind::Heading).then_some("unknown"))
}

/// Whether a copied line is a sentence, as opposed to data or a format.
fn is_prose(line: &str) -> bool {
    regex!(r"\b[A-Za-z][a-z]+,? [a-z]{2,}\b").is_match(line)
}

/// Joins the lines of copied text into the blocks that they were.
fn regrouped(lines: Vec<Block>) -> Vec<Block> {
    let (mut blocks, mut section, mut has_samples) = (Vec::<Block>::new(), "", false);
    for line in lines.into_iter().filter(|line| line.text.trim() != "Copy") {
        let text = line.text.trim_end();
        if let Some(found) = heading(&line) {
            has_samples |= found.starts_with("sample");
            section = if has_samples && ["input", "output"].contains(&found)
                || found.starts_with("sample ")
            {
                "data"
            } else {
                found
            };
            blocks.push(Block::new(Kind::Heading, text));
            continue;
        }
        let last = blocks.last_mut().filter(|last| last.kind != Kind::Heading);
        let is_sentence_open = last
            .as_ref()
            .is_some_and(|last| last.kind == Kind::Text && !last.text.ends_with(['.', ':']));
        let is_format = section == "input"
            && !is_prose(text)
            && !is_sentence_open
            && !text.contains(['≤', '<', '=']);
        match last {
            Some(last)
                if last.kind == Kind::Code
                    && (section == "data" || is_format && !text.is_empty()) =>
            {
                last.text += &format!("\n{text}")
            }
            _ if text.is_empty() => {}
            _ if section == "data" || is_format => {
                blocks.push(Block { label: "copied".into(), ..Block::new(Kind::Code, text) })
            }
            Some(last)
                if is_sentence_open && section != "constraints" && !section.is_empty()
                    || text.starts_with([')', ',', '.']) =>
            {
                last.text += &format!(" {text}")
            }
            _ => blocks.push(Block::new(Kind::Text, text)),
        }
    }
    blocks
}

/// The output in a copied block, unless an explanation runs on from it with no sign of where it starts.
fn copied_output(text: &str) -> Option<&str> {
    let output = text.split("\n\n").next()?;
    (!output.lines().any(|line| is_prose(line) && line.ends_with(['.', ':']) || !line.is_ascii()))
        .then_some(output)
}

impl Page {
    pub fn read(text: &str) -> Result<Self> {
        let mut blocks = markup::blocks(text);
        let mut damage = Damage::default();
        if blocks.iter().any(|block| block.kind == Kind::Line) {
            // A contest's header says which streams are used, under the same words as the sections.
            let is_stream = |block: &Block| {
                regex!(r"^(standard |std)(in|out)(put)?$").is_match(block.text.trim())
            };
            let streams = blocks.iter().positions(is_stream).collect_vec();
            streams.into_iter().for_each(|at| {
                blocks[at.saturating_sub(1)..=at].iter_mut().for_each(|block| block.text.clear())
            });
            blocks = regrouped(blocks);
            damage = Damage::of(
                &blocks
                    .iter()
                    .filter(|block| block.kind == Kind::Text)
                    .map(|block| &block.text)
                    .join("\n"),
            );
        }
        let prose: usize = blocks
            .iter()
            .filter(|block| block.kind != Kind::Code)
            .map(|block| block.text.len())
            .sum();
        if prose > MAX_PROSE_BYTES {
            return Err(usage!(
                "it has more than the limit of {MAX_PROSE_BYTES} bytes of prose; save one problem's statement by itself"
            ));
        }
        let mut page = Self::default();
        let is_interactive = page.sort(&blocks, damage);
        page.refuse_others(is_interactive)?;
        Ok(page)
    }

    /// Returns whether a heading says that the problem is interactive.
    fn sort(&mut self, blocks: &[Block], damage: Damage) -> bool {
        let (mut section, mut in_samples, mut is_interactive) = (Section::Legend, false, false);
        let (mut awaited, mut inputs, mut outputs) = (VecDeque::new(), Vec::new(), Vec::new());
        for block in blocks {
            if block.kind == Kind::Subtask {
                let tokens = sentences(&block.text).into_iter().flat_map(|one| one.tokens);
                self.subtasks.push(tokens.collect());
                continue;
            }
            if let Some(found) = heading(block) {
                in_samples |= found.starts_with("sample") && self.has(Section::Input);
                is_interactive |= found == "interaction";
                let side = found.strip_prefix("sample ").or(Some(found).filter(|_| in_samples));
                awaited.extend(side.filter(|side| ["input", "output"].contains(side)));
                section = match found {
                    "constraints" => Section::Constraints,
                    "note" => Section::Note,
                    _ if in_samples => Section::Other,
                    "input" => Section::Input,
                    "output" => Section::Output,
                    "legend" => Section::Legend,
                    "unknown" if section <= Section::Legend => section,
                    "unknown" => Section::Note,
                    _ => Section::Other,
                };
                if found == "unknown" && self.title.is_none() && section == Section::Legend {
                    self.title = Some(super::tokens::readable(&block.text));
                }
                continue;
            }
            // A format may be set as a paragraph, with nothing in it but formulas.
            let is_format = section == Section::Input
                && block.kind == Kind::Text
                && self.sentences.last().is_some_and(|last| last.1.text.ends_with(':'))
                && regex!(r"^(\$[^$≤<=]*\$|[\s\x{2028}.:…⋮])+$").is_match(&block.text);
            let block = &if is_format {
                Block::new(Kind::Code, &block.text.replace('\n', " ").replace('\u{2028}', "\n"))
            } else {
                block.clone()
            };
            let labelled =
                ["input", "output"].into_iter().find(|side| block.label.starts_with(side));
            match (block.kind == Kind::Code).then(|| labelled.or_else(|| awaited.pop_front())) {
                Some(Some("input")) => inputs.push(block.text.trim_end().to_owned() + "\n"),
                Some(Some(_)) => {
                    let output = if block.label == "copied" {
                        copied_output(&block.text)
                    } else {
                        Some(&*block.text)
                    };
                    outputs.push(output.map(|text| text.trim_end().to_owned() + "\n"));
                    section = Section::Other;
                }
                Some(None) if section == Section::Input => {
                    let text = damage.mend(&block.text, &mut self.doubts);
                    self.formats.push(
                        text.lines()
                            .filter(|line| !line.trim().is_empty())
                            .map(String::from)
                            .collect(),
                    );
                }
                Some(None) if section != Section::Constraints => {}
                _ => {
                    if section == Section::Constraints
                        && block.text.contains("given from Standard Input")
                    {
                        section = Section::Input;
                    }
                    let doubts = if section <= Section::Constraints {
                        &mut self.doubts
                    } else {
                        &mut self.far_doubts
                    };
                    let text = damage.mend(&block.text, doubts);
                    self.add(section, &text, block.kind == Kind::Item);
                }
            }
        }
        outputs.resize(if outputs.len() == inputs.len() { inputs.len() } else { 0 }, None);
        let answers = outputs.into_iter().chain(std::iter::repeat(None));
        let sample =
            |(number, (input, answer))| Sample { name: format!("sample {number}"), input, answer };
        self.samples = (1..).zip(inputs.into_iter().zip(answers)).map(sample).collect();
        // Some archives repeat the Input section in the description.
        self.sentences.sort_by_key(|one| one.0);
        let said = self
            .sentences
            .iter()
            .filter(|one| one.0 != Section::Legend)
            .map(|one| one.1.text.clone())
            .collect_vec();
        self.sentences.retain(|one| one.0 != Section::Legend || !said.contains(&one.1.text));
        is_interactive
    }

    fn add(&mut self, section: Section, text: &str, is_item: bool) {
        for (number, sentence) in sentences(text).into_iter().enumerate() {
            let is_item = is_item && number == 0;
            // The items after "three integers:" name those.
            match self.sentences.last_mut().filter(|last| {
                is_item && last.0 == Section::Input && phrases::has("@lists-values", &last.1.tokens)
            }) {
                Some((_, last))
                    if !sentence.tokens.iter().take(2).any(|token| token.is("line")) =>
                {
                    last.text += &format!(" {}", sentence.text);
                    last.tokens
                        .extend([Token::Word("•".into())].into_iter().chain(sentence.tokens));
                }
                _ => self.sentences.push((section, Sentence { is_item, ..sentence })),
            }
        }
    }

    /// The sentences of some sections that are short enough to be read, each with its number.
    pub fn prose(
        &self,
        sections: RangeInclusive<Section>,
    ) -> impl Iterator<Item = (usize, &[Token])> {
        let all = self.sentences.iter().enumerate();
        all.filter(move |(_, one)| sections.contains(&one.0) && one.1.tokens.len() <= MAX_TOKENS)
            .map(|(number, one)| (number, &one.1.tokens[..]))
    }

    fn has(&self, section: Section) -> bool {
        self.sentences.iter().any(|one| one.0 == section)
            || section == Section::Input && !self.formats.is_empty()
    }

    pub fn quote(&self, sentence: usize) -> String {
        let text = self.sentences.get(sentence).map_or("", |one| &one.1.text);
        format!("\"{}\"", escape::clip(&escape::inert(text), 300))
    }

    pub fn says(&self, name: &str) -> bool {
        self.prose(Section::Input..=Section::Output).any(|one| phrases::has(name, one.1))
    }

    fn refuse_others(&self, is_interactive: bool) -> Result<()> {
        let words = self.sentences.iter().flat_map(|one| &one.1.tokens);
        let (mut all, mut common) = (0, 0);
        for word in words.filter(|token| {
            token.word().is_none_or(|word| word.len() > 1) && token.formula().is_none()
        }) {
            (all, common) = (
                all + 1,
                common + usize::from(phrases::is_at("@common", std::slice::from_ref(word), 0)),
            );
        }
        let foreign = self
            .sentences
            .iter()
            .flat_map(|one| one.1.text.chars())
            .filter(|c| c.is_alphabetic() && !c.is_ascii())
            .count();
        let is_foreign = all >= 20 && 25 * common < all || foreign > 3 * common + 20;
        if is_interactive || self.says("@interactive") {
            Err(usage!(
                "the problem is interactive, so its statement does not describe an input file; give --spec and --interactor"
            ))
        } else if is_foreign && (!self.has(Section::Input) || common == 0) {
            Err(usage!(
                "it does not read as a statement in English, which is the only language that is read; write a spec instead"
            ))
        } else if !self.has(Section::Input) {
            Err(usage!(
                "it has no Input section, so it does not read as a statement; copy the whole page, with its headings"
            ))
        } else {
            Ok(())
        }
    }
}
