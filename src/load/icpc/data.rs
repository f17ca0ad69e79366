//! The cases of an ICPC package, each with the settings that it inherits.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use walkdir::WalkDir;

use super::{Package, flags, members};
use crate::error::usage;
use crate::load::package::{self, unsupported};
use crate::load::yaml::Yaml;
use crate::problem::{
    CasePlan, CaseRules, CaseSource, Example, Grader, Problem, Program, SAMPLE_GROUP, SECRET_GROUP,
};
use crate::remarks::{self, PassedOver};
use crate::store::files;
use crate::text::{escape, words};

#[rustfmt::skip]
const DECISIVE_KEYS: &[&str] = &[
    "args", "input_validator_args", "input_validator_flags", "output_validator_args", "output_validator_flags",
    "grading", "grader_flags", "on_reject", "accept_score", "reject_score", "range", "max_score",
    "score_aggregation", "require_pass", "scoring",
];
const HARMLESS_KEYS: &[&str] =
    &["description", "hint", "full_feedback", "input_visualizer_args", "output_visualizer_args"];
const MAX_DEPTH: usize = 32;
/// The folders of `data/` that test the package's own programs, here or in other tools.
const EXAMPLE_GROUPS: [&str; 3] = ["invalid_input", "invalid_output", "valid_output"];
const OTHER_GROUPS: [&str; 4] = ["invalid_answer", "bad", "fuzz", "testing_tool_test"];

/// An input, with the settings that apply to it.
struct Found {
    name: String,
    input: PathBuf,
    settings: Yaml,
}

struct Reader<'a> {
    package: &'a Package<'a>,
    problem: &'a Problem,
    checkers: &'a [Program],
}

impl Package<'_> {
    pub(super) fn add_data(&self, problem: &mut Problem, checkers: &[Program]) -> Result<()> {
        let (reader, data) =
            (Reader { package: self, problem, checkers }, self.folder.join("data"));
        let top = self.group_settings(problem, &data, None)?;
        warn_of_strays(&data);
        // New cases are judged as the secret ones are.
        let secret = self.group_settings(problem, &data.join(SECRET_GROUP), Some(&top))?;
        let (validators, mut grader) = (reader.validators(&secret)?, reader.grader(&secret)?);
        let secret_cases = reader.inputs(SECRET_GROUP, &top)?;
        let graders: Vec<_> = secret_cases
            .iter()
            .map(|found| reader.grader(&found.settings))
            .collect::<Result<_>>()?;
        // The settings may be in each group below it. The last is usually the most general.
        if let Some(last) = graders.last().filter(|_| !graders.contains(&grader)) {
            grader = last.clone();
        }
        let rules = |found: &Found| {
            Ok(Arc::new(CaseRules {
                validators: Some(reader.validators(&found.settings)?)
                    .filter(|own| *own != validators),
                grader: Some(reader.grader(&found.settings)?).filter(|own| *own != grader),
                arguments: found.settings.words("args")?.unwrap_or_default(),
                files: reader.files_of(&found.input)?,
                ..CaseRules::default()
            })) as Result<_>
        };
        let beside = |found: &Found, extension| {
            let path = found.input.with_extension(extension);
            package::member(self.folder, path.strip_prefix(self.folder)?)
        };

        let is_played = self.kind.is_interactive || self.kind.is_multi_pass;
        let mut cases = Vec::new();
        for found in [reader.inputs(SAMPLE_GROUP, &top)?, secret_cases].iter().flatten() {
            let answer = match beside(found, "ans") {
                // Some packages leave out the answers that their validator never reads.
                Err(_)
                    if is_played
                        && found.input.with_extension("ans").symlink_metadata().is_err() =>
                {
                    "/dev/null".into()
                }
                answer => answer?,
            };
            let source = CaseSource::Official { input: found.input.clone(), answer };
            let described = beside(found, "desc").and_then(|path| files::read_text(&path)).ok();
            let purpose = found.settings.text("description")?.or(described).unwrap_or_default();
            let purpose = escape::clip(purpose.trim().lines().next().unwrap_or_default(), 200);
            cases.push(CasePlan {
                rules: rules(found)?,
                ..CasePlan::new(found.name.clone(), purpose, source)
            });
        }
        let mut examples = Vec::new();
        for group in EXAMPLE_GROUPS {
            for found in &reader.inputs(group, &top)? {
                let attempt = if group.ends_with("output") {
                    Some([beside(found, "ans")?, beside(found, "out")?])
                } else {
                    None
                };
                let (name, input) = (found.name.clone(), found.input.clone());
                examples.push(Example {
                    name,
                    input,
                    attempt,
                    is_valid: group == "valid_output",
                    rules: rules(found)?,
                });
            }
        }
        if !cases.iter().any(|case| case.name.starts_with(SECRET_GROUP)) {
            let (name, recipe) = (
                escape::path(&data.join(SECRET_GROUP)),
                self.folder.join("generators/generators.yaml"),
            );
            if recipe.exists() {
                return Err(usage!(
                    "{name} has no cases yet; hardcase does not run generators.yaml, so run `bt generate` first"
                ));
            }
            log::warn!("{name} has no cases");
        }
        (problem.validators, problem.grader, problem.examples) = (validators, grader, examples);
        cases.into_iter().for_each(|case| problem.add_case(case));
        Ok(())
    }
}

impl Package<'_> {
    fn data_settings(&self, problem: &Problem, file: &Path) -> Result<Yaml> {
        let own = Yaml::read_with(file, |text| problem.library.with_constants(text))?;
        own.check_keys(DECISIVE_KEYS, HARMLESS_KEYS)?;
        if self.kind.is_scored {
            return Ok(own);
        }
        if own.get("grading").is_some()
            && own.text("grading").ok().flatten().as_deref() != Some("default")
        {
            return Err(own.unsupported("grading"));
        }
        let forgiving = ["always_accept", "accept_if_any_accepted", "ignore_sample"];
        if let Some(flag) = own
            .words("grader_flags")?
            .iter()
            .flatten()
            .find(|flag| forgiving.contains(&flag.as_str()))
        {
            return Err(unsupported(
                file,
                format!("without `type: scoring`, the grader flag `{flag}`"),
            ));
        }
        Ok(own)
    }

    pub(super) fn group_settings(
        &self,
        problem: &Problem,
        folder: &Path,
        inherited: Option<&Yaml>,
    ) -> Result<Yaml> {
        let name = if folder.join("test_group.yaml").exists() {
            "test_group.yaml"
        } else {
            "testdata.yaml"
        };
        let own = self.data_settings(problem, &folder.join(name))?;
        Ok(match inherited {
            Some(inherited) => own.over(inherited),
            None => own,
        })
    }
}

impl Reader<'_> {
    /// Those of the group `name` and the groups in it, in the order of their names as text.
    fn inputs(&self, name: &str, inherited: &Yaml) -> Result<Vec<Found>> {
        let folder = self.package.folder.join("data").join(name);
        if name.matches('/').count() > MAX_DEPTH {
            return Err(usage!(
                "{} lies too deep; does a link lead round in a circle?",
                escape::path(&folder)
            ));
        }
        let settings = self.package.group_settings(self.problem, &folder, Some(inherited))?;
        let stem =
            |path: &PathBuf| if path.is_dir() { files::name(path) } else { files::stem(path) };
        let mut entries = members(&folder);
        let orphans = entries.iter().filter(|path| {
            name.starts_with(SECRET_GROUP)
                && files::extension(path) == "ans"
                && !path.with_extension("in").is_symlink()
                && !path.with_extension("in").exists()
        });
        remarks::pass_over(orphans.map(|path| PassedOver::new(path, "no .in file goes with it")));
        entries.retain(|path| {
            if path.is_dir() {
                files::extension(path) != "files"
            } else {
                files::extension(path) == "in"
            }
        });
        entries.sort_by_cached_key(stem);
        let mut found = Vec::new();
        for path in entries {
            package::check_inside(self.package.folder, &path)?;
            let name = format!("{name}/{}", stem(&path));
            if path.is_dir() {
                found.extend(self.inputs(&name, &settings)?);
                continue;
            }
            let own = Some(path.with_extension("yaml")).filter(|_| !self.package.is_legacy);
            let own =
                own.map(|file| self.package.data_settings(self.problem, &file)).transpose()?;
            let settings = own.map_or_else(|| settings.clone(), |own| own.over(&settings));
            found.push(Found { name, input: path, settings });
        }
        Ok(found)
    }

    fn files_of(&self, input: &Path) -> Result<Vec<(PathBuf, PathBuf)>> {
        let (folder, mut found) = (input.with_extension("files"), Vec::new());
        let entries = WalkDir::new(&folder).follow_links(true).into_iter().flatten();
        for entry in entries.filter(|entry| entry.depth() > 0 && entry.file_type().is_file()) {
            package::check_inside(self.package.folder, entry.path())?;
            found.push((entry.path().strip_prefix(&folder)?.to_owned(), entry.into_path()));
        }
        Ok(found)
    }

    fn validators(&self, settings: &Yaml) -> Result<Vec<Program>> {
        let own = settings.words("args")?.unwrap_or_default();
        let all = self.problem.validators.iter().map(|one| &one.path);
        check_names(settings, "input_validator", all.chain(&self.problem.idle_validators))?;
        let with_arguments = |program: &Program| {
            let given = arguments_for(settings, "input_validator", &program.path)?;
            Ok(program.with_arguments([given, own.clone()].concat()))
        };
        self.problem.validators.iter().map(with_arguments).collect()
    }

    fn grader(&self, settings: &Yaml) -> Result<Grader> {
        let everywhere = self.package.settings.words("validator_flags")?.unwrap_or_default();
        let arguments = |path: &Path| {
            anyhow::Ok(
                [everywhere.clone(), arguments_for(settings, "output_validator", path)?].concat(),
            )
        };
        if self.checkers.is_empty() {
            let blamed = if flags::comparison(&everywhere).is_err() {
                &self.package.settings
            } else {
                settings
            };
            let comparison = flags::comparison(&arguments(Path::new("default"))?);
            return comparison
                .map(Grader::Compare)
                .map_err(|why| usage!("{}: {why}", escape::path(&blamed.file)));
        }
        check_names(settings, "output_validator", self.checkers.iter().map(|one| &one.path))?;
        let checkers =
            self.checkers.iter().map(|one| Ok(one.with_arguments(arguments(&one.path)?)));
        checkers.collect::<Result<_>>().map(Grader::Programs)
    }
}

/// Warns of inputs that lie outside the groups that are judged.
fn warn_of_strays(data: &Path) {
    let is_stray = |path: &&PathBuf| {
        let name = files::name(path);
        let mut known =
            [SAMPLE_GROUP, SECRET_GROUP].into_iter().chain(EXAMPLE_GROUPS).chain(OTHER_GROUPS);
        let mut inside = WalkDir::new(path).into_iter().flatten();
        !known.any(|group| group == name)
            && inside.any(|entry| files::extension(entry.path()) == "in")
    };
    let reason = "the format takes cases only from data/sample and data/secret";
    let entries = files::entries(data);
    remarks::pass_over(entries.iter().filter(is_stray).map(|path| PassedOver::new(path, reason)));
}

fn arguments_key(settings: &Yaml, kind: &str) -> String {
    let [current, legacy] = ["args", "flags"].map(|end| format!("{kind}_{end}"));
    if settings.get(&current).is_some() { current } else { legacy }
}

/// The programs' names, each with its words, if the arguments under `key` are given by name.
fn arguments_by_name(settings: &Yaml, key: &str) -> Result<Vec<(String, Vec<String>)>> {
    if !settings.is_section(key) {
        return Ok(Vec::new());
    }
    let by_name = settings.section(key)?;
    let entry = |name: &str, key| Ok((name.to_owned(), by_name.words(key)?.unwrap_or_default()));
    match by_name.get("flags").and(by_name.text("name").ok().flatten()) {
        Some(name) => Ok(vec![entry(&name, "flags")?]),
        None => by_name.keys().map(|name| entry(name, name)).collect(),
    }
}

/// Warns of arguments that are given by a name which none of `programs` has.
fn check_names<'a>(
    settings: &Yaml,
    kind: &str,
    programs: impl Iterator<Item = &'a PathBuf>,
) -> Result<()> {
    let key = &arguments_key(settings, kind);
    let known = Vec::from_iter(programs.flat_map(|path| [files::name(path), files::stem(path)]));
    for (name, _) in arguments_by_name(settings, key)?.iter().filter(|one| !known.contains(&one.0))
    {
        let nearest = words::suggestion(name, known.iter().map(String::as_str));
        log::warn!(
            "{}",
            settings.mistake(key, format!("no validator is called `{name}`{nearest}"))
        );
    }
    Ok(())
}

/// The words for one program of a kind. They may be for all, or be given by the programs' names.
fn arguments_for(settings: &Yaml, kind: &str, program: &Path) -> Result<Vec<String>> {
    let key = &arguments_key(settings, kind);
    if !settings.is_section(key) {
        return Ok(settings.words(key)?.unwrap_or_default());
    }
    let mut by_name = BTreeMap::from_iter(arguments_by_name(settings, key)?);
    let words = by_name.remove(&files::name(program)).or(by_name.remove(&files::stem(program)));
    Ok(words.unwrap_or_default())
}
