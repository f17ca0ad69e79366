//! The loader of hardcase.toml. Every path in its result exists.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use include_dir::{Dir, include_dir};
use serde::Deserialize;
use toml::Spanned;

use super::layout::CONFIG_FILE;
use super::loaded::Loaded;
use super::package::plain_name;
use super::parts::{Compare, add_generator};
use super::requested::Requested;
use super::spec::SpecText;
use super::stored;
use super::subtasks::{Subtasks, WrittenGroup};
use crate::compare::{Comparison, Tolerance};
use crate::problem::{
    Convention, CreditRule, ExpectedScore, Family, Generator, Grader, Known, Problem, Program,
    Reference, Role, SAMPLE_GROUP,
};
use crate::store::files::plain_file_name;
use crate::store::{Data, TomlFile};
use crate::text::escape;
use crate::text::units::{parse_duration, parse_size};
use crate::text::words;

/// The small working problem that `init` writes.
pub static TEMPLATE: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/load/template");

const MAX_CASES_IN_FAMILY: usize = 10_000;
const DEFAULT_GROUP: &str = "tests";
const WRITTEN_GROUP: &str = "written";

type Text = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Written {
    #[serde(rename = "version")]
    _version: Option<u32>,
    name: Text,
    time_limit: Option<Text>,
    memory_limit: Option<Text>,
    output_limit: Option<Text>,
    allowance: Option<Allowance>,
    spec: Option<Text>,
    reference: Option<Text>,
    generator: Option<Text>,
    validator: Option<Text>,
    checker: Option<Text>,
    interactor: Option<Text>,
    passes: Option<Spanned<usize>>,
    checker_score: Option<Spanned<CreditRule>>,
    #[serde(default)]
    convention: Convention,
    compare: Option<Spanned<Compare>>,
    ignore_case: Option<Spanned<bool>>,
    input_file: Option<Text>,
    output_file: Option<Text>,
    tolerance: Option<Spanned<f64>>,
    samples: Option<Text>,
    inputs: Option<Text>,
    solutions: Option<Text>,
    statement: Option<Text>,
    #[serde(default)]
    include: Vec<Text>,
    #[serde(default)]
    family: Vec<WrittenFamily>,
    #[serde(default)]
    group: Vec<WrittenGroup>,
    /// What known solutions must score, by their paths.
    #[serde(default)]
    scores: BTreeMap<Text, f64>,
}

/// Whose extra time and memory slow languages get.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Allowance {
    Boj,
    None,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenFamily {
    name: Text,
    group: Option<Text>,
    purpose: Option<String>,
    generator: Option<Text>,
    rules: Option<String>,
    shape: Option<String>,
    args: Option<Vec<Text>>,
    count: Option<Spanned<usize>>,
}

pub fn load(folder: &Path) -> Result<Loaded> {
    let file = &TomlFile::read(&folder.join(CONFIG_FILE))?;
    let written: Written = file.parse()?;
    let reader = Reader { file, folder, convention: written.convention };
    if written.name.get_ref().trim().is_empty() {
        return Err(file.mistake(written.name.span(), "the problem needs a name"));
    }
    let program = |role, path: &Option<Text>| {
        path.as_ref().map(|path| reader.program(role, path)).transpose()
    };
    let usual = |name: &str| Some(folder.join(name)).filter(|path| path.exists());
    let folder_or = |path: &Option<Text>, name| match path {
        Some(path) => reader.folder(path).map(Some),
        None => Ok(usual(name)),
    };

    let mut problem = Problem::named(written.name.get_ref().trim());
    problem.folder = Some(folder.join("."));
    let size = |text: &Option<Text>| file.convert(text.as_ref(), parse_size);
    problem.state_limits(
        file.convert(written.time_limit.as_ref(), parse_duration)?,
        size(&written.memory_limit)?,
    );
    problem.limits.output = size(&written.output_limit)?.unwrap_or(problem.limits.output);
    problem.gives_allowances =
        written.allowance.map_or(problem.gives_allowances, |whose| whose == Allowance::Boj);
    problem.reference = program(Role::Reference, &written.reference)?.map(Reference::Program);
    problem.validators.extend(program(Role::Validator, &written.validator)?);
    let judges = [
        program(Role::Interactor, &written.interactor)?,
        program(Role::Checker, &written.checker)?,
    ];
    let (judges, comparison) =
        (Vec::from_iter(judges.into_iter().flatten()), reader.comparison(&written)?);
    problem.grader =
        if judges.is_empty() { Grader::Compare(comparison) } else { Grader::Programs(judges) };
    problem.passes = match &written.passes {
        Some(passes) if *passes.get_ref() == 0 => {
            return Err(file.mistake(passes.span(), "there is at least 1 pass"));
        }
        passes => passes.as_ref().map_or(1, |passes| *passes.get_ref()),
    };
    let subtasks = reader.subtasks(&written)?;
    for (path, &score) in &written.scores {
        let path = reader.existing(path, "file", Path::exists)?;
        problem.submissions.scores.push(ExpectedScore { path, group: None, range: score..=score });
    }
    let samples = folder_or(&written.samples, "samples")?;
    let inputs = folder_or(&written.inputs, "inputs")?;
    if let Some(solutions) = folder_or(&written.solutions, "solutions")? {
        problem.submissions.known = Known::Folder(solutions);
    }
    problem.named_files.input = file.convert(written.input_file.as_ref(), plain_file_name)?;
    problem.named_files.output = file.convert(written.output_file.as_ref(), plain_file_name)?;
    let statement = written.statement.as_ref().map(|path| reader.file(path)).transpose()?;
    problem.statement_file = statement.clone().or_else(|| {
        super::statement::EXTENSIONS
            .into_iter()
            .find_map(|extension| usual(&format!("statement.{extension}")))
    });
    problem.statement = statement.or_else(|| usual("statement.tex")).map(Data::file);
    problem.library.shared_folders =
        written.include.iter().map(|path| reader.folder(path)).collect::<Result<_>>()?;
    let (families, requested) = reader.families(&written.family, &subtasks)?;

    let samples = stored::find(samples.as_deref(), SAMPLE_GROUP, "A sample")?;
    let inputs = stored::find(inputs.as_deref(), WRITTEN_GROUP, "Written by the setter")?;
    samples.into_iter().chain(inputs).for_each(|case| problem.add_case(case));
    for family in families {
        problem.add_family(&family);
        if is_seeded(&family) {
            problem.stress_schedule.push(family);
        }
    }
    if let Some(generator) = program(Role::Generator, &written.generator)? {
        add_generator(&mut problem, generator, &[]);
    }
    let origin = format!("the spec in {}", escape::path(&folder.join(CONFIG_FILE)));
    let spec = written.spec.as_ref().map(|value| SpecText::find(folder, value.get_ref(), &origin));
    Ok(Loaded {
        spec: spec.transpose()?,
        subtasks,
        requested,
        convention: written.convention,
        names_grader: written.compare.is_some() || problem.grader != Grader::default(),
        names_cases: written.samples.is_some() || written.inputs.is_some(),
        ..problem.into()
    })
}

fn is_seeded(family: &Family) -> bool {
    matches!(&family.generator, Generator::Program { arguments, .. } if arguments.concat().contains("{seed}"))
}

struct Reader<'a> {
    file: &'a TomlFile,
    /// Where the paths in the file start.
    folder: &'a Path,
    convention: Convention,
}

impl Reader<'_> {
    fn program(&self, role: Role, path: &Text) -> Result<Program> {
        Ok(Program::new(role, self.existing(path, "file", Path::exists)?, self.convention))
    }

    fn file(&self, path: &Text) -> Result<PathBuf> {
        self.existing(path, "file", Path::is_file)
    }

    fn folder(&self, path: &Text) -> Result<PathBuf> {
        self.existing(path, "folder", Path::is_dir)
    }

    fn existing(&self, path: &Text, kind: &str, exists: fn(&Path) -> bool) -> Result<PathBuf> {
        Some(self.folder.join(path.get_ref())).filter(|full| exists(full)).ok_or_else(|| {
            let message = format!("there is no {kind} `{path}`; paths start at this file's folder");
            self.file.mistake(path.span(), message)
        })
    }

    fn comparison(&self, written: &Written) -> Result<Comparison> {
        let Written { compare, tolerance, ignore_case, .. } = written;
        let spans = [
            tolerance.as_ref().map(Spanned::span),
            compare.as_ref().map(Spanned::span),
            ignore_case.as_ref().map(Spanned::span),
        ];
        let Some(span) = spans.into_iter().flatten().next() else { return Ok(Comparison::TOKENS) };
        let mistake = |message| self.file.mistake(span.clone(), message);
        let compare = compare.as_ref().map(|one| *one.get_ref());
        let ignores_case = ignore_case.as_ref().is_some_and(|one| *one.get_ref());
        let base = compare.map_or(Comparison::TOKENS, Compare::comparison);
        let tolerance = match (compare, tolerance) {
            _ if written.interactor.is_some() => {
                return Err(mistake("an interactor gives the verdict; remove this or it"));
            }
            _ if written.checker.is_some() => {
                return Err(mistake("a checker decides alone; remove this or it"));
            }
            (Some(Compare::Tokens | Compare::Exact), Some(_)) => {
                return Err(mistake("a tolerance goes only with compare = \"float\" or \"lines\""));
            }
            (_, Some(error)) => Some(Tolerance::checked(*error.get_ref()).map_err(mistake)?),
            (_, None) => base.tolerance,
        };
        Ok(Comparison { ignores_case, tolerance, ..base })
    }

    fn subtasks(&self, written: &Written) -> Result<Subtasks> {
        let about_scores = written
            .checker_score
            .iter()
            .map(Spanned::span)
            .chain(written.scores.keys().map(Spanned::span));
        if let Some(span) = about_scores.take(1).find(|_| written.group.is_empty()) {
            return Err(self.file.mistake(span, "there are no scores without a [[group]]"));
        }
        let credit = written.checker_score.as_ref().map(|rule| *rule.get_ref());
        Subtasks::read(self.file, &written.group, credit.unwrap_or_default())
    }

    /// Those with a generator, and those that the spec draws.
    fn families(
        &self,
        written: &[WrittenFamily],
        subtasks: &Subtasks,
    ) -> Result<(Vec<Arc<Family>>, Vec<Requested>)> {
        let (mut names, mut families, mut requested) = (HashSet::new(), Vec::new(), Vec::new());
        for one in written {
            let group = self.file.convert(one.group.as_ref(), plain_name)?;
            if let Some((group, nearest)) = one
                .group
                .as_ref()
                .and_then(|group| Some((group, subtasks.slip_for(group.get_ref())?)))
            {
                return Err(self
                    .file
                    .mistake(group.span(), format!("there is no group `{group}`{nearest}")));
            }
            let own = self.file.convert(Some(&one.name), plain_name)?.unwrap_or_default();
            let name = format!("{}/{own}", group.as_deref().unwrap_or(DEFAULT_GROUP));
            let mistake = |message: &str| self.file.mistake(one.name.span(), message);
            // Some file systems do not tell upper case from lower.
            if !names.insert(name.to_lowercase()) {
                return Err(mistake(&format!("there is already a family `{name}`")));
            }
            let (count, purpose) = (self.count(one)?, one.purpose.clone());
            match (&one.generator, one.rules.is_some() || one.shape.is_some()) {
                (Some(path), false) => families.push(Arc::new(Family {
                    name,
                    purpose: purpose.unwrap_or_else(|| format!("The family {own}")),
                    generator: self.generator(one, path)?,
                    count,
                })),
                (None, true) if one.args.is_none() => {
                    requested.push(Requested {
                        name,
                        line: self.file.line_of(one.name.span()),
                        purpose,
                        count,
                        rules: one.rules.clone(),
                        shape: one.shape.clone(),
                    });
                }
                _ => {
                    return Err(mistake(
                        "a family has either a `generator` with any `args`, or `rules`, a `shape` or both",
                    ));
                }
            }
        }
        Ok((families, requested))
    }

    fn count(&self, written: &WrittenFamily) -> Result<usize> {
        match &written.count {
            Some(count) if !(1..=MAX_CASES_IN_FAMILY).contains(count.get_ref()) => {
                Err(self.file.mistake(
                    count.span(),
                    format!("the count must be from 1 to {MAX_CASES_IN_FAMILY}"),
                ))
            }
            count => Ok(count.as_ref().map_or(1, |count| *count.get_ref())),
        }
    }

    fn generator(&self, written: &WrittenFamily, path: &Text) -> Result<Generator> {
        let arguments = match &written.args {
            Some(args) => args.iter().map(|one| self.file.convert(Some(one), argument)).collect(),
            None => Ok(vec![Some("{seed}".to_owned())]),
        };
        let arguments: Vec<String> = arguments?.into_iter().flatten().collect();
        let varies = arguments.iter().any(|one| one.contains("{seed}") || one.contains("{index}"));
        if let Some(count) = written.count.as_ref().filter(|count| *count.get_ref() > 1 && !varies)
        {
            let message = "these cases would all be the same; put {seed} or {index} in `args`";
            return Err(self.file.mistake(count.span(), message));
        }
        Ok(Generator::Program { program: self.program(Role::Generator, path)?, arguments })
    }
}

fn argument(text: &str) -> Result<String, String> {
    match words::unknown_placeholder(text, &["seed", "index"]) {
        Some(message) => Err(message),
        None if text.contains('\0') => Err("an argument cannot hold a NUL".to_owned()),
        None => Ok(text.to_owned()),
    }
}
