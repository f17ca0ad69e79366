//! A spec as an [`InputFormat`], and as a source of cases.

use std::io::{BufRead, Read, Write};

use anyhow::{Context, Result};

use super::analysis::{self, Analysis, is_drawn};
use super::generate::{self, Hints, Recipe, Shape, Size};
use super::mistake::Mistake;
use super::model::{Kind, Spec};
use super::reader::{self, Contents, Options};
use super::schedule::Schedule;
use super::shrink::{self, Search};
use super::{cpp, parser, picture, printer, resolve};
use crate::deadline::Deadline;
use crate::error::usage;
use crate::problem::{InputFormat, Invalid, Picture};
use crate::random::Dice;
use crate::text::decode;

/// How many dead ends are tolerated in making one input.
const TRIES: usize = 12;

pub struct SpecFormat {
    spec: Spec,
    schedule: Schedule,
    analysis: Analysis,
    /// The file or flag that it came from.
    origin: String,
}

impl SpecFormat {
    /// Any mistake in `text` is a usage error that quotes it.
    pub fn parse(origin: &str, text: &str) -> Result<Self> {
        let build = || {
            let spec = resolve::resolve(text, &parser::parse(text)?)?;
            Ok(Self {
                schedule: Schedule::new(&spec)?,
                analysis: Analysis::new(&spec)?,
                spec,
                origin: origin.to_owned(),
            })
        };
        build().map_err(|mistake: Mistake| usage!("{}", mistake.render(origin, text)))
    }

    /// Fails unless some input can be made, which the analysis alone cannot always tell.
    pub fn check_satisfiable(&self) -> Result<()> {
        let hints = self.hints();
        let sizes = [Size::UpTo(4), Size::Least, Size::UpTo(30), Size::UpTo(1000)];
        if sizes.into_iter().any(|size| {
            self.generate(&Recipe { size, ..Recipe::default() }, &hints, [0; 32]).is_some()
        }) {
            return Ok(());
        }
        let relates = |span: &_| {
            self.spec.facts.iter().any(|fact| fact.span == *span)
                || self.spec.rules.iter().any(|rule| {
                    rule.span == *span
                        && (rule.holds.as_order().is_none() || rule.holds.vars().len() > 1)
                })
        };
        let mistake = Mistake {
            message: "no input was found that satisfies these rules together".into(),
            spans: analysis::statements(&self.spec).into_iter().filter(relates).collect(),
            fix: "correct them, or if they are right, make the inputs with a generator of your own"
                .into(),
        };
        Err(usage!("{}", mistake.render(&self.origin, &self.spec.text)))
    }

    pub fn hints(&self) -> Hints {
        Hints::of(&self.spec)
    }

    /// Adds the words and numbers of a sample. An invalid one is reported when it is made a case.
    pub fn learn_from(&self, sample: impl Read, hints: &mut Hints) {
        if let Ok(contents) =
            self.read_saved(sample, Options { keeps_all: true, ..Options::default() })
        {
            hints.add_sample(&self.spec, &contents.document);
        }
    }

    /// Changes whenever the inputs that are made with `hints` do.
    pub fn generator_version(&self, hints: &Hints) -> String {
        format!("{} {} {}", generate::EDITION, self.version(), hints.version())
    }

    pub fn corpus_shapes(&self) -> Vec<Shape> {
        generate::corpus_shapes(&self.spec, &self.analysis)
    }

    pub fn stress_shapes(&self) -> Vec<Shape> {
        generate::stress_shapes(&self.spec, &self.analysis)
    }

    /// A valid input by `recipe`, or as near to it as the rules allow.
    pub fn generate(&self, recipe: &Recipe, hints: &Hints, seed: [u8; 32]) -> Option<Vec<u8>> {
        let dice = &mut Dice::new(seed);
        (0..TRIES).find_map(|attempt| {
            let mut document = generate::generate(
                &self.spec,
                &self.analysis,
                hints,
                recipe.relaxed(attempt / 2),
                dice,
            )?;
            let text = printer::print(&self.spec, &mut document);
            drop(document);
            // A few facts, such as a graph's beside other rules on its edges, are not seen by the solver.
            self.validate(&mut &text[..])
                .inspect_err(|why| log::debug!("drew again, since {why}"))
                .ok()
                .map(|()| text)
        })
    }

    fn read_saved(&self, saved: impl Read, options: Options) -> Result<Contents, Invalid> {
        reader::read(
            &self.spec,
            &self.schedule,
            &mut decode::reader(saved),
            Options { is_lenient: true, ..options },
        )
    }

    fn extremes(&self, input: &mut dyn BufRead) -> Result<Vec<Option<(i128, i128)>>, Invalid> {
        Ok(self.read_saved(input, Options::default())?.extremes)
    }

    #[cfg(test)]
    pub(super) fn reprint(&self, input: &[u8]) -> Vec<u8> {
        let options = Options { keeps_all: true, ..Options::default() };
        printer::print(
            &self.spec,
            &mut reader::read(&self.spec, &self.schedule, &mut &input[..], options)
                .unwrap()
                .document,
        )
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
            if is_drawn(spec, var)
                && !matches!(spec.vars[var].kind, Kind::Selector | Kind::Char(_) | Kind::Choice(_))
            {
                let range = self.analysis.bounds[var];
                let reached =
                    [(range.low, seen.map(|seen| seen.0)), (range.high, seen.map(|seen| seen.1))];
                bounds.extend(reached.map(|(end, seen)| {
                    (
                        format!("{} = {}", spec.vars[var].name, spec.show(var, end)),
                        seen == Some(end),
                    )
                }));
            }
        }
        Ok(bounds)
    }

    fn are_bounds_reachable(&self) -> bool {
        false
    }

    fn sizes(&self, input: &mut dyn BufRead) -> Vec<(String, i128, i128)> {
        let is_size = |var: usize| {
            self.analysis.is_size[var]
                || (!self.analysis.is_size.contains(&true)
                    && self.spec.vars[var].kind == Kind::Integer)
        };
        let extremes = self
            .extremes(input)
            .unwrap_or_default()
            .into_iter()
            .enumerate()
            .filter(|(var, _)| is_size(*var));
        extremes
            .filter_map(|(var, seen)| {
                Some((self.spec.vars[var].name.clone(), seen?.1, self.analysis.bounds[var].high))
            })
            .collect()
    }

    fn test_count(&self, input: &mut dyn BufRead) -> Option<usize> {
        let axis = generate::structure::tests_axis(&self.spec, &self.analysis)?;
        let count = *self.spec.axes[axis].count.vars().first()?;
        usize::try_from(self.extremes(input).ok()?[count]?.1).ok()
    }

    fn picture(&self, saved: &mut dyn BufRead, rows: usize, columns: usize) -> Result<Picture> {
        let var = picture::grid_var(&self.spec)
            .ok_or_else(|| usage!("the spec has no grid to draw, such as g[n][m]"))?;
        let mut contents =
            self.read_saved(saved, Options { keeps_all: true, ..Options::default() })?;
        picture::draw(&self.spec, &mut contents.document, var, (rows, columns)).ok_or_else(|| {
            usage!("`{}` is empty, or its rows differ in length", self.spec.vars[var].name)
        })
    }

    fn shrink(
        &self,
        input: &[u8],
        deadline: Deadline,
        still_fails: &mut dyn FnMut(Vec<u8>) -> Result<bool>,
    ) -> Result<()> {
        let options = Options { keeps_all: true, ..Options::default() };
        let contents = reader::read(&self.spec, &self.schedule, &mut &input[..], options)
            .context("the input to shrink is invalid")?;
        shrink::shrink(&mut Search::new(
            (&self.spec, &self.analysis, &self.schedule),
            contents.document,
            deadline,
            still_fails,
        ))
    }

    fn validator_source(&self, group: Option<&str>) -> String {
        cpp::validator(&self.spec, group)
    }
}
