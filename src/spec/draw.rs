//! A spec as a source of cases: drawing a valid input, and saying what stood in the way.

use anyhow::Result;
use itertools::Itertools;

use super::blame;
use super::edit::Draft;
use super::format::SpecFormat;
use super::generate::{self, Hints, Recipe, Size};
use super::mistake::Mistake;
use crate::deadline::Deadline;
use crate::error::usage;
use crate::format::InputFormat;
use crate::random::Dice;
use crate::text::words;

impl SpecFormat {
    pub fn hints(&self) -> Hints {
        Hints::of(&self.spec)
    }

    /// Adds the words and numbers of a sample.
    pub fn learn_from(&self, sample: &Draft, hints: &mut Hints) {
        hints.add_sample(&self.spec, &sample.document);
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
            blame::ties(&self.spec, &|_| true),
            "no input was found that satisfies these rules together",
            "correct them, or if they are right, make the inputs with a generator of your own",
        );
        Err(usage!("{}", mistake.render(&self.origin, &self.spec.text)))
    }

    /// Whether so many values are a tenth of what the greatest input holds.
    pub fn is_large(&self, volume: i128) -> bool {
        10 * volume >= self.analysis.volume
    }

    /// Names the rules that may stand in a draw's way, or only in that of its style.
    pub fn ties(&self, is_style: bool) -> String {
        let Self { spec, analysis, .. } = self;
        let values = analysis.values(spec).collect_vec();
        let has_arrays = values.iter().any(|&var| analysis.is_array(spec, var));
        let shows_style = |var| values.contains(&var) && analysis.is_array(spec, var) == has_arrays;
        let ties = blame::ties(spec, &|var| !is_style || shows_style(var));
        match &ties.iter().map(|span| spec.quote(span, 60)).collect_vec()[..] {
            [] => "the bounds leave no room".into(),
            rules => format!("no room was found under {}", words::list(rules, 4)),
        }
    }
}
