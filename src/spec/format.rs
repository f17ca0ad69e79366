//! A spec as an [`InputFormat`].

use std::io::{BufRead, Read, Write};

use anyhow::{Context, Result};

use super::analysis::Analysis;
use super::checker::QUOTED;
use super::dimensions::Dimension;
use super::edit::Draft;
use super::mistake::{self, Mistake};
use super::model::{Kind, Spec};
use super::reader::{self, Contents, Options};
use super::schedule::Schedule;
use super::shrink::Shrinker;
use super::solver::Solver;
use super::{cpp, parser, picture, resolve};
use crate::deadline::Deadline;
use crate::error::usage;
use crate::format::{InputFormat, Invalid, Picture};
use crate::text::decode;

pub struct SpecFormat {
    pub(super) spec: Spec,
    pub(super) schedule: Schedule,
    pub(super) analysis: Analysis,
    pub(super) dimensions: Vec<Dimension>,
    /// The same with its hidden values, and its hinted conditions as rules. It only draws.
    pub(super) planted: Option<Box<Self>>,
    /// The file or flag that it came from.
    pub(super) origin: String,
}

impl SpecFormat {
    /// Any mistake in `text` is a usage error that quotes it.
    pub fn parse(origin: &str, text: &str) -> Result<Self> {
        let parsed =
            Self::try_parse(text).map_err(|mistake| usage!("{}", mistake.render(origin, text)))?;
        Ok(Self { origin: origin.into(), ..parsed })
    }

    /// As [`parse`](Self::parse), for a caller that mends mistakes itself.
    pub fn try_parse(text: &str) -> Result<Self, Mistake> {
        let (spec, planted) = resolve::resolve(text, &parser::parse(text)?)?;
        let plain = Self::new(spec)?;
        Ok(Self {
            planted: planted.map(|spec| Self::new(spec).map(Box::new)).transpose()?,
            ..plain
        })
    }

    /// The line of the rule that an input breaks, from 0, unless it is the layout that it breaks.
    pub fn line_broken_by(&self, invalid: &Invalid) -> Option<usize> {
        let Spec { rules, facts, text, .. } = &self.spec;
        let mut spans =
            rules.iter().map(|rule| &rule.span).chain(facts.iter().map(|fact| &fact.span));
        spans
            .find(|span| invalid.message.contains(&self.spec.quote(span, QUOTED)))
            .map(|span| mistake::line_of(span, text))
    }

    pub(super) fn new(spec: Spec) -> Result<Self, Mistake> {
        let (schedule, analysis) = (Schedule::new(&spec)?, Analysis::new(&spec)?);
        let dimensions = analysis.dimensions(&spec);
        Ok(Self { spec, schedule, analysis, dimensions, planted: None, origin: String::new() })
    }

    /// What the statement promises, and this does not check.
    pub fn promises(&self) -> &[String] {
        &self.spec.promises
    }

    /// Whether its text, which starts with that of `other`, adds lines to the input.
    pub fn adds_lines_to(&self, other: &Self) -> bool {
        self.spec.layout.len() > other.spec.layout.len()
    }

    pub(super) fn solver(&self) -> Solver<'_> {
        let mut solver = Solver::new(&self.spec, &|_| false);
        solver.statics.clone_from(&self.analysis.bounds);
        solver
    }

    /// An input as a person saved it, ready to be edited.
    pub fn open(&self, saved: impl Read) -> Result<Draft<'_>, Invalid> {
        let contents = self.read_saved(saved, Options { keeps_all: true, ..Options::default() })?;
        Ok(Draft { format: self, document: contents.document })
    }

    /// Blanks are passed over only if it is not exact, since they may be part of a value.
    fn read_saved(&self, saved: impl Read, mut options: Options) -> Result<Contents, Invalid> {
        let (mut text, copy) = (Vec::new(), options.copy.take());
        let failed = |error| Invalid { place: None, message: format!("cannot read it: {error}") };
        decode::copy_data(saved, &mut text).map_err(failed)?;
        let read = |options| reader::read(&self.spec, &self.schedule, &mut &text[..], options);
        match read(Options { copy: None, ..options }) {
            Ok(contents) => {
                copy.map_or(Ok(()), |out| out.write_all(&text)).map(|()| contents).map_err(failed)
            }
            Err(_) => read(Options { is_lenient: true, copy, ..options }),
        }
    }

    pub(super) fn extremes(
        &self,
        input: &mut dyn BufRead,
    ) -> Result<Vec<Option<(i128, i128)>>, Invalid> {
        Ok(self.read_saved(input, Options::default())?.extremes)
    }
}

impl InputFormat for SpecFormat {
    fn version(&self) -> String {
        self.spec.text.clone()
    }

    fn validate(&self, mut input: &mut dyn BufRead) -> Result<(), Invalid> {
        reader::read(&self.spec, &self.schedule, &mut input, Options::default()).map(drop)
    }

    fn normalise(&self, saved: &mut dyn BufRead, out: &mut dyn Write) -> Result<()> {
        Ok(self.read_saved(saved, Options { copy: Some(out), ..Options::default() }).map(drop)?)
    }

    fn bounds(&self, input: &mut dyn BufRead) -> Result<Vec<(String, bool)>, Invalid> {
        let (spec, mut bounds) = (&self.spec, Vec::new());
        for (var, seen) in self.extremes(input)?.into_iter().enumerate() {
            if spec.is_number(var) || matches!(spec.vars[var].kind, Kind::Length | Kind::Count) {
                let (name, range) = (&spec.vars[var].name, self.analysis.bounds[var]);
                let ends =
                    [(range.low, seen.map(|seen| seen.0)), (range.high, seen.map(|seen| seen.1))];
                bounds.extend(ends.map(|(end, seen)| {
                    (format!("{name} = {}", spec.show(var, end)), seen == Some(end))
                }));
            }
        }
        Ok(bounds)
    }

    fn are_bounds_reachable(&self) -> bool {
        false
    }

    fn picture(&self, saved: &mut dyn BufRead, rows: usize, columns: usize) -> Result<Picture> {
        picture::draw(self, saved, (rows, columns))
    }

    fn shrink(
        &self,
        input: &[u8],
        deadline: Deadline,
        still_fails: &mut dyn FnMut(Vec<u8>) -> Result<bool>,
    ) -> Result<()> {
        let draft = self.open(input).context("the input to shrink is invalid")?;
        Shrinker::new(draft, deadline, still_fails).run()
    }

    fn validator_source(&self, group: Option<&str>) -> String {
        cpp::validator(&self.spec, group)
    }
}
