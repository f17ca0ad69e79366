//! A spec as an [`InputFormat`], and as a source of cases.

use std::io::{BufRead, Read, Write};

use anyhow::{Context, Result};
use itertools::Itertools;

use super::analysis::{self, Analysis};
use super::checker::Checker;
use super::dimensions::Dimension;
use super::edit::Draft;
use super::generate::{self, Hints, Recipe, Shape, Size};
use super::mistake;
use super::mistake::Mistake;
use super::mistake::Span;
use super::model::{Kind, Spec};
use super::reader::{self, Contents, Options};
use super::schedule::Schedule;
use super::shrink::Shrinker;
use super::solver::Solver;
use super::{cpp, parser, picture, resolve};
use crate::deadline::Deadline;
use crate::error::usage;
use crate::format::{InputFormat, Invalid, Picture};
use crate::random::Dice;
use crate::text::{decode, escape, words};

pub struct SpecFormat {
    pub(super) spec: Spec,
    pub(super) schedule: Schedule,
    pub(super) analysis: Analysis,
    pub(super) dimensions: Vec<Dimension>,
    /// The same with its hidden values, and its hinted conditions as rules. It only draws.
    planted: Option<Box<Self>>,
    /// The file or flag that it came from.
    origin: String,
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
        let (Spec { rules, facts, text, .. }, checker) = (&self.spec, Checker::new(&self.spec));
        let mut spans =
            rules.iter().map(|rule| &rule.span).chain(facts.iter().map(|fact| &fact.span));
        spans
            .find(|span| invalid.message.contains(&checker.quote(span)))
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

    /// Fails unless some input can be made, which the analysis alone cannot always tell.
    pub fn check_satisfiable(&self) -> Result<()> {
        let (hints, dice) = (&self.hints(), &mut Dice::new([0; 32]));
        let mut recipes =
            [Size::UpTo(4), Size::Least, Size::UpTo(30), Size::UpTo(1000)].into_iter();
        let can_draw = |size| {
            self.draw(&Recipe { size, ..Recipe::default() }, hints, dice, Deadline::NEVER).is_ok()
        };
        if recipes.any(can_draw) {
            return Ok(());
        }
        let mistake = Mistake::among(
            analysis::ties(&self.spec, &|_| true),
            "no input was found that satisfies these rules together",
            "correct them, or if they are right, make the inputs with a generator of your own",
        );
        Err(usage!("{}", mistake.render(&self.origin, &self.spec.text)))
    }

    pub fn hints(&self) -> Hints {
        Hints::of(&self.spec)
    }

    /// Adds the words and numbers of a sample.
    pub fn learn_from(&self, sample: &Draft, hints: &mut Hints) {
        hints.add_sample(&self.spec, &sample.document);
    }

    pub fn corpus_shapes(&self, hints: &Hints) -> Vec<Shape> {
        generate::corpus_shapes(&self.spec, &self.analysis, hints)
    }

    pub fn named_shapes(&self) -> Vec<Shape> {
        generate::named_shapes(&self.spec, &self.analysis, &self.hints())
    }

    pub fn answer_shapes(&self) -> Vec<Shape> {
        generate::answer_shapes(&self.analysis)
    }

    pub fn stress_shapes(&self) -> Vec<Shape> {
        generate::stress_shapes(self)
    }

    pub(super) fn solver(&self) -> Solver<'_> {
        let mut solver = Solver::new(&self.spec, &|_| false);
        solver.statics.clone_from(&self.analysis.bounds);
        solver
    }

    /// A valid input of the recipe's sizes, and its text. Where the rules allow none in the recipe's
    /// styles it is in others. The error says what stood in the way.
    pub fn draw(
        &self,
        recipe: &Recipe,
        hints: &Hints,
        dice: &mut Dice,
        deadline: Deadline,
    ) -> Result<(Draft<'_>, Vec<u8>), String> {
        if let Some(planted) = self.plant(recipe, dice, deadline) {
            return Ok(planted);
        }
        if let Some(attack) = recipe.attack {
            let laid = (0..2).find_map(|_| {
                let mut draft = self.sketch(recipe, hints, dice, deadline)?;
                if let Some((var, value)) = recipe.aim {
                    draft
                        .values(var)
                        .contains(&self.analysis.bounds[var].nearest(value))
                        .then_some(())?;
                }
                // A repair could undo it.
                attack
                    .lay(&mut draft, dice)
                    .and_then(|()| draft.valid_text())
                    .map(|text| (draft, text))
            });
            return laid.ok_or_else(|| self.ties(false));
        }
        let mut obstacle = None;
        // A large input is too costly to make many times.
        for attempt in
            0..if matches!(recipe.size, Size::Least | Size::UpTo(..=100)) { 16 } else { 5 }
        {
            let recipe = if attempt < 2 { *recipe } else { recipe.unstyled() };
            let Some(mut draft) = self.sketch(&recipe, hints, dice, deadline) else { continue };
            // The solver does not see how facts and other rules on the same values interact.
            let text = draft.text();
            match self.validate(&mut &text[..]) {
                Ok(()) => return Ok((draft, text)),
                Err(invalid) => obstacle = Some(format!("in a draw, {}", invalid.message)),
            }
            if let Some(text) = draft.repaired(dice) {
                return Ok((draft, text));
            }
        }
        Err(obstacle.unwrap_or_else(|| self.ties(false)))
    }

    /// A draw that is yet to be validated.
    fn sketch(
        &self,
        recipe: &Recipe,
        hints: &Hints,
        dice: &mut Dice,
        deadline: Deadline,
    ) -> Option<Draft<'_>> {
        let document = generate::generate(self, hints, *recipe, dice, deadline)?;
        let mut draft = Draft { format: self, document };
        draft.complete(recipe, dice);
        Some(draft)
    }

    /// Two draws in three meet the hints, unless their recipe is for something else.
    fn plant(
        &self,
        recipe: &Recipe,
        dice: &mut Dice,
        deadline: Deadline,
    ) -> Option<(Draft<'_>, Vec<u8>)> {
        let planted = self.planted.as_deref().filter(|_| recipe.is_open() && !dice.one_in(3))?;
        (0..3).find_map(|_| {
            let text = planted.sketch(recipe, &planted.hints(), dice, deadline)?.text();
            Some((self.open(&text[..]).ok()?, text))
        })
    }

    /// Whether so many values are a tenth of what the greatest input holds.
    pub fn is_large(&self, volume: i128) -> bool {
        10 * volume >= self.analysis.volume
    }

    /// Names the rules that may stand in a draw's way, or only in that of its style.
    pub fn ties(&self, is_style: bool) -> String {
        let Self { spec, analysis, .. } = self;
        let values = spec
            .var_ids()
            .filter(|&var| spec.is_value(var) && !analysis.is_size[var])
            .collect_vec();
        let has_arrays = values.iter().any(|&var| analysis.is_array(spec, var));
        let shows_style = |var| values.contains(&var) && analysis.is_array(spec, var) == has_arrays;
        let ties = analysis::ties(spec, &|var| !is_style || shows_style(var));
        let quote =
            |span: Span| format!("`{}`", escape::clip(&escape::inert(&spec.text[span]), 60));
        match &ties.into_iter().map(quote).collect_vec()[..] {
            [] => "the bounds leave no room".into(),
            rules => format!("no room was found under {}", words::list(rules, 4)),
        }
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
        format!("{} {}", env!("CARGO_PKG_VERSION"), self.spec.text)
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
