//! The families of a hardcase.toml that are rules and a shape, in place of a generator.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use itertools::Itertools;

use super::CONFIG_FILE;
use super::spec::SpecText;
use crate::deadline::Deadline;
use crate::error::usage;
use crate::problem::{Family, Generator};
use crate::random::{Dice, case_seed};
use crate::spec::Labels;
use crate::spec::{EDITION, Recipe, Shape, Size, SpecFormat};
use crate::text::words;

/// How many draws one case may take to show its shape.
const DRAWS: usize = 3;

/// A family that has yet to get its spec, which a flag may replace.
pub struct Requested {
    /// `group/family`.
    pub name: String,
    /// Where hardcase.toml names it.
    pub line: usize,
    pub purpose: Option<String>,
    pub count: usize,
    pub rules: Option<String>,
    pub shape: Option<String>,
}

impl Requested {
    /// Its cases are the greatest that its rules allow, and those of its group.
    pub fn family(self, spec: Option<&SpecText>, group_rules: Option<&str>) -> Result<Arc<Family>> {
        let Self { name, line, purpose, count, rules, shape } = self;
        let whose = format!("the family `{name}` on line {line} of {CONFIG_FILE}");
        let spec =
            spec.ok_or_else(|| usage!("{whose} has `rules` or a `shape`, which need a `spec`"))?;
        let added =
            Vec::from_iter(group_rules.into_iter().chain(rules.as_deref()).map(String::from));
        let narrowed = spec.narrowed(&format!("the key `rules` of {whose}"), &added)?;
        let format = SpecFormat::parse(&narrowed.origin, &narrowed.text)?;
        let asked = shape.iter().map(|shape| format!("the shape `{shape}`"));
        let asked = asked
            .chain(rules.iter().map(|rules| format!("`{}`", rules.lines().join("; ").trim())))
            .join(" with ");
        let shape = shape.map(|shape| find_shape(&format, &shape, &whose)).transpose()?;
        let version = format!("{EDITION} {asked} {}", narrowed.text);
        let (family, purpose) =
            (name.clone(), purpose.unwrap_or_else(|| format!("Asked for: {asked}")));
        let generate = move |seed, index| {
            draw(&format, shape.as_ref(), index, &mut Dice::new(case_seed(seed, &family, index))).map_err(|why| {
                usage!("{whose} asks for {asked}, but {why}; loosen its rules, or choose another shape")
            })
        };
        Ok(Arc::new(Family {
            name,
            purpose,
            count,
            generator: Generator::Native { version, generate: Box::new(generate) },
        }))
    }
}

fn find_shape(format: &SpecFormat, wanted: &str, whose: &str) -> Result<Shape> {
    let shapes = format.named_shapes();
    let names = shapes.iter().map(|shape| &*shape.name).sorted().dedup().collect_vec();
    shapes.iter().find(|shape| shape.name.eq_ignore_ascii_case(wanted.trim())).cloned().ok_or_else(|| {
        let nearest = words::suggestion(wanted, names.iter().copied());
        usage!("{whose}: no shape `{wanted}` suits its spec and rules{nearest}\nthose that do are {}", names.join(", "))
    })
}

/// An input that truly has the shape.
fn draw(
    format: &SpecFormat,
    shape: Option<&Shape>,
    index: usize,
    dice: &mut Dice,
) -> Result<Vec<u8>> {
    let greatest = Recipe::tiny(Size::Greatest, None);
    let (mut recipe, hints) =
        (shape.map_or(greatest, |shape| shape.recipe_for(index)), format.hints());
    // A shape may leave nothing else to draw.
    if index > 0 {
        recipe.labels = Some(Labels::Shuffled);
    }
    for _ in 0..DRAWS {
        let (mut draft, input) =
            format.draw(&recipe, &hints, dice, Deadline::NEVER).map_err(anyhow::Error::msg)?;
        if draft.trait_of(&recipe).is_some() {
            return Ok(input);
        }
    }
    Err(anyhow!("no draw that met the rules had that shape"))
}
