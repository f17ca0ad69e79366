//! Gives a problem the format and the cases that follow from a spec.

use std::path::Path;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::choose::{Job, Request};
use crate::error::usage;
use crate::format::InputFormat;
use crate::problem::{CasePlan, Origin, Problem};
use crate::spec::{EDITION, SpecFormat};
use crate::store::files;
use crate::text::{decode, escape};

pub struct SpecText {
    /// The file or flag that holds it.
    pub origin: String,
    pub text: String,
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

    /// With more rules, which come from `source`.
    pub fn narrowed(&self, source: &str, rules: &[String]) -> Result<Self> {
        let origin = format!("{}, with {source}", self.origin);
        let text = format!("{}\n{}", self.text.trim_end(), rules.join("\n"));
        let whole = SpecFormat::parse(&self.origin, &self.text)?;
        if SpecFormat::parse(&origin, &text)?.adds_lines_to(&whole) {
            return Err(usage!(
                "{source} takes rules, such as 'n <= 8', and no lines of the input"
            ));
        }
        Ok(Self { origin, text })
    }

    /// Without `with_cases`, groups bring the corpus.
    pub fn add_to(&self, problem: &mut Problem, with_cases: bool, request: Request) -> Result<()> {
        let format = Arc::new(SpecFormat::parse(&self.origin, &self.text)?);
        problem.format = Some(format.clone());
        problem.spec = Some(format.clone());
        if request.only_reads() {
            return Ok(());
        }
        match format.check_satisfiable() {
            Err(_) if request.job == Job::Searching && !request.is_stress => return Ok(()),
            Err(error)
                if !problem.stress_schedule.is_empty()
                    || request.job == Job::Searching && !problem.cases.is_empty()
                    || !request.is_stress && !request.tests.is_empty() =>
            {
                log::warn!("the spec only validates, since it makes no cases: {error}");
                return Ok(());
            }
            outcome => outcome?,
        }
        problem.generator_edition = Some(EDITION);

        if with_cases {
            let families = origin_of(&format, problem, None, &[])?.corpus_families(false);
            families.iter().for_each(|family| problem.add_family(family));
        }
        if request.is_stress {
            let origin = origin_of(&format, problem, None, request.solutions)?;
            problem.stress_schedule = origin.stress_schedule(&problem.stress_schedule);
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
        let rules = [added.unwrap_or_default().to_owned()];
        let Self { origin, text } =
            self.narrowed(&format!("the key `rules` of the group `{name}`"), &rules)?;
        let format = Arc::new(SpecFormat::parse(&origin, &text)?);
        // A spec that makes no cases still tells which of the setter's own belong.
        if problem.generator_edition.is_some() {
            format.check_satisfiable()?;
            let origin = origin_of(&format, problem, Some(name), &[])?;
            origin.corpus_families(added.is_some()).iter().for_each(|one| problem.add_family(one));
        }
        Ok(format)
    }
}

/// Draws lean on the samples, and on the constants of the reference and of `solutions`.
fn origin_of(
    spec: &Arc<SpecFormat>,
    problem: &Problem,
    group: Option<&str>,
    solutions: &[PathBuf],
) -> Result<Origin> {
    let samples = problem.cases.iter().filter(|case| problem.is_sample(&case.name));
    let saved = samples.filter_map(CasePlan::saved_files);
    let samples =
        saved.map(|(input, _)| Ok(decode::data(&input.into_bytes()?))).collect::<Result<_>>()?;
    let mut origin = Origin::new(spec, samples, group);
    // An executable has no constants to offer, and a missing file is reported when it is built.
    let sources = solutions.iter().chain(problem.reference_program().map(|program| &program.path));
    let texts = sources.filter_map(|path| files::read_text(path).ok());
    texts.filter(|text| !text.contains('\0')).for_each(|text| origin.hints.add_source(&text));
    Ok(origin)
}
