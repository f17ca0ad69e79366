//! Gives a problem the format and the cases that follow from a spec.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::choose::{Job, Request};
use crate::error::usage;
use crate::problem::{CasePlan, Derived, Family, Generator, InputFormat, Problem};
use crate::spec::{EDITION, Hints, Shape, SpecFormat};
use crate::store::files;
use crate::store::hash::Key;
use crate::text::escape;

/// After this many rejections by a validator, a shape gives up one more of its demands.
const REJECTIONS_PER_STEP: usize = 4;

pub struct SpecText {
    /// The file or flag that holds it.
    origin: String,
    text: String,
}

impl SpecText {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self { origin: escape::path(path), text: files::read_text(path)? })
    }

    /// `value` names a file from `folder`, or else is the spec itself.
    pub fn find(folder: &Path, value: &str, origin: &str) -> Result<Self> {
        let path = folder.join(value);
        if path.exists() && !value.is_empty() {
            return Self::read(&path);
        }
        // Any spec bounds a value or gives it a type.
        if !value.is_empty() && !value.contains([';', '\n', '<', '>', '=', ':']) {
            return Err(usage!("{origin}: there is no file {}", escape::path(&path)));
        }
        Ok(Self { origin: origin.to_owned(), text: value.to_owned() })
    }

    /// Without `with_cases`, groups bring the corpus. `stress` draws the constants in the
    /// solutions and the reference too.
    pub fn add_to(&self, problem: &mut Problem, with_cases: bool, request: Request) -> Result<()> {
        let format = Arc::new(SpecFormat::parse(&self.origin, &self.text)?);
        problem.format = Some(format.clone());
        if request.only_reads() {
            return Ok(());
        }
        match format.check_satisfiable() {
            Err(_) if request.job == Job::Searching && !request.is_stress => return Ok(()),
            Err(error)
                if !problem.stress_schedule.is_empty()
                    || !request.is_stress && !request.tests.is_empty() =>
            {
                log::warn!("the spec only validates, since it makes no cases: {error}");
                return Ok(());
            }
            outcome => outcome?,
        }
        problem.generator_edition = Some(EDITION);

        let mut hints = hints_of(&format, problem)?;
        if with_cases {
            families(&format, format.corpus_shapes(), hints.clone())
                .for_each(|family| problem.add_family(&family));
        }
        if !request.is_stress {
            return Ok(());
        }
        let reference = problem.reference_program().map(|program| &*program.path);
        // An executable has no constants to offer, and a missing file is reported when it is built.
        let sources = request.solutions.iter().map(PathBuf::as_path).chain(reference);
        let texts = sources.filter_map(|path| files::read_text(path).ok());
        texts.filter(|text| !text.contains('\0')).for_each(|text| hints.add_source(&text));
        // The setter's own families know the problem, so they take every fourth turn.
        let own = std::mem::take(&mut problem.stress_schedule);
        let mut own = own.iter().cycle();
        for (turn, family) in families(&format, format.stress_shapes(), hints).enumerate() {
            problem.stress_schedule.push(family);
            if turn % 3 == 2 {
                problem.stress_schedule.extend(own.next().cloned());
            }
        }
        Ok(())
    }

    /// Adds the cases of a group that has the `added` rules. Returns its format.
    pub fn add_group(
        &self,
        problem: &mut Problem,
        name: &str,
        added: Option<&str>,
    ) -> Result<Arc<dyn InputFormat>> {
        let origin = format!("{}, with the rules of the group `{name}`", self.origin);
        let format = Arc::new(SpecFormat::parse(
            &origin,
            &format!("{}\n{}", self.text.trim_end(), added.unwrap_or_default()),
        )?);
        // A spec that makes no cases still tells which of the setter's own belong.
        if problem.generator_edition.is_some() {
            format.check_satisfiable()?;
            let shapes = format.corpus_shapes().into_iter().map(|shape| Shape {
                name: format!("{name}/{}", shape.name.replace('/', "-")),
                // Small cases count in several groups, so each needs fewer of its own.
                count: if added.is_some() && shape.name.starts_with("small/") {
                    shape.count.div_ceil(3)
                } else {
                    shape.count
                },
                ..shape
            });
            families(&format, shapes.collect(), hints_of(&format, problem)?)
                .for_each(|family| problem.add_family(&family));
        }
        Ok(format)
    }
}

fn hints_of(format: &SpecFormat, problem: &Problem) -> Result<Hints> {
    let mut hints = format.hints();
    let samples = problem.cases.iter().filter(|case| problem.is_sample(&case.name));
    for input in samples.filter_map(CasePlan::saved_input) {
        format.learn_from(files::open(input)?, &mut hints);
    }
    Ok(hints)
}

fn families(
    format: &Arc<SpecFormat>,
    shapes: Vec<Shape>,
    hints: Hints,
) -> impl Iterator<Item = Arc<Family>> {
    let format_version = format.version();
    let (version, hints) = (format.generator_version(&hints), Arc::new(hints));
    shapes.into_iter().map(move |Shape { name, purpose, count, recipe, scale }| {
        let (format, hints) = (Arc::clone(format), Arc::clone(&hints));
        let derive = Box::new(move |mut seed: [u8; 32], rejected: usize| {
            seed[0] ^= rejected as u8;
            format.generate(&recipe.relaxed(rejected / REJECTIONS_PER_STEP), &hints, seed)
        });
        let seeks_rare_answers =
            count > 0 && (name.starts_with("small/") || name.contains("/small-"));
        let version = Key::default().with(&version).with(format!("{recipe:?}")).name();
        Arc::new(Family {
            name,
            purpose,
            count,
            generator: Generator::Derived(Derived {
                version,
                format: format_version.clone(),
                scale,
                seeks_rare_answers,
                derive,
            }),
        })
    })
}
