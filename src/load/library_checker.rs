//! The loader of Library Checker's problems, whose data is all generated.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use serde::Deserialize;
use toml::Spanned;

use super::loaded::Loaded;
use super::package::{self, member};
use crate::error::usage;
use crate::problem::Verdict::*;
use crate::problem::{
    CasePlan, CaseSource, Convention, Expectation, Family, Generator, Grader, Known, Problem,
    Program, Role, SAMPLE_GROUP, SECRET_GROUP, Submission, Verdicts,
};
use crate::store::{TomlFile, files};
use crate::text::units::MIB;
use crate::text::{escape, words};

const MAX_CASES_OF_GENERATOR: usize = 10_000;

#[derive(Deserialize)]
struct Info {
    title: Option<String>,
    timelimit: Spanned<f64>,
    checker: Option<String>,
    verifier: Option<String>,
    #[serde(default)]
    tests: Vec<Tests>,
    #[serde(default)]
    solutions: Vec<Solution>,
    #[serde(default)]
    params: BTreeMap<String, Spanned<toml::Value>>,
}

#[derive(Deserialize)]
struct Tests {
    name: String,
    number: Spanned<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Solution {
    name: String,
    expect: Option<Spanned<String>>,
    allow_wa: bool,
    allow_re: bool,
    allow_tle: bool,
}

pub fn load(folder: &Path) -> Result<Loaded> {
    let file = &TomlFile::read(&folder.join("info.toml"))?;
    let info: Info = file.parse()?;
    let mut problem = Problem::package(info.title.clone().unwrap_or_default(), folder);
    let time = package::seconds(*info.timelimit.get_ref());
    problem.limits.time = time.map_err(|why| file.mistake(info.timelimit.span(), why))?;
    // The format has no memory limit; this is the site's.
    problem.limits.memory = 1024 * MIB;

    let library = &mut problem.library;
    library.shared_folders.extend(
        package::find_above(folder, "common/testlib.h").map(|path| files::parent(&path).into()),
    );
    library.headers.insert("params.h".into(), params_header(&info, file)?);
    if folder.join("grader").is_dir() {
        library.graders.insert(Some("cpp".into()), member(folder, "grader")?);
        library.is_grader_optional = true;
    }
    let program = |role, name: &str| {
        anyhow::Ok(Program::new(role, member(folder, name)?, Convention::Testlib))
    };
    problem
        .validators
        .push(program(Role::Validator, info.verifier.as_deref().unwrap_or("verifier.cpp"))?);
    let checker = program(Role::Checker, info.checker.as_deref().unwrap_or("checker.cpp"))?;
    problem.grader = Grader::Programs(vec![Program { rejects_by_any_exit: true, ..checker }]);

    let correct = member(folder, "sol/correct.cpp")?;
    problem.reference = Some(package::reference(&correct));
    let mut known = vec![Submission::new(correct, Expectation::ACCEPTED)];
    for solution in info.solutions.iter().filter(|one| one.name != "correct.cpp") {
        known.push(Submission::new(
            member(folder, format!("sol/{}", solution.name))?,
            solution.expectation(file)?,
        ));
    }
    problem.submissions.known = Known::Listed(known);
    add_tests(&mut problem, folder, &info, file)?;
    Ok(problem.into())
}

fn add_tests(problem: &mut Problem, folder: &Path, info: &Info, file: &TomlFile) -> Result<()> {
    let hashes = folder.join("hash.json");
    let text = if hashes.exists() { files::read_text(&hashes)? } else { "{}".into() };
    let mut hashes: BTreeMap<String, String> =
        serde_json::from_str(&text).map_err(|why| usage!("{}: {why}", escape::path(&hashes)))?;
    for Tests { name, number } in &info.tests {
        if *number.get_ref() > MAX_CASES_OF_GENERATOR {
            return Err(
                file.mistake(number.span(), format!("the limit is {MAX_CASES_OF_GENERATOR} cases"))
            );
        }
        let stem = files::stem(Path::new(name));
        let group = if stem == "example" { SAMPLE_GROUP } else { SECRET_GROUP };
        let generator =
            (!name.ends_with(".in")).then(|| member(folder, format!("gen/{name}"))).transpose()?;
        let generator =
            generator.map(|path| Program::new(Role::Generator, path, Convention::Testlib));
        for index in 0..*number.get_ref() {
            let case = format!("{stem}_{index:02}");
            let source = match &generator {
                Some(one) => CaseSource::Command {
                    generator: one.with_arguments(vec![index.to_string()]),
                    files: Vec::new(),
                    answer: None,
                },
                None => CaseSource::Stored {
                    input: member(folder, format!("gen/{case}.in"))?,
                    answer: None,
                },
            };
            let [input, answer] =
                ["in", "out"].map(|side| hashes.remove(&format!("{case}.{side}")));
            let published = input.zip(answer).map(Into::into);
            problem.add_case(CasePlan {
                published,
                ..CasePlan::new(format!("{group}/{case}"), "", source)
            });
        }
        // The other generators often take their argument as an index into a table.
        if let Some(program) = generator.filter(|_| stem.contains("random")) {
            let generator = Generator::Program { program, arguments: vec!["{seed}".into()] };
            let family = Family {
                name: format!("{group}/{stem}"),
                purpose: String::new(),
                count: 0,
                generator,
            };
            let place = if stem.contains("small") { 0 } else { problem.stress_schedule.len() };
            problem.stress_schedule.insert(place, Arc::new(family));
        }
    }
    if !hashes.is_empty() {
        let names = Vec::from_iter(hashes.keys().map(|name| escape::inert(name)));
        log::warn!(
            "hash.json has files that no [[tests]] of info.toml makes: {}",
            words::list(&names, 4)
        );
    }
    Ok(())
}

fn params_header(info: &Info, file: &TomlFile) -> Result<String> {
    let define = |(name, value): (&String, &Spanned<toml::Value>)| {
        let text = match value.get_ref() {
            toml::Value::Integer(number) => format!("(long long){number}"),
            toml::Value::Float(number) => format!("{number:?}"),
            toml::Value::String(text) => format!("\"{text}\""),
            _ => return Err(file.mistake(value.span(), "a parameter is a number or a string")),
        };
        Ok(format!("#define {name} {text}\n"))
    };
    info.params.iter().map(define).collect()
}

impl Solution {
    fn expectation(&self, file: &TomlFile) -> Result<Expectation> {
        let kinds = [
            ("WA", self.allow_wa, Verdicts::of(&[WrongAnswer]), "wrong_answer"),
            ("RE", self.allow_re, Verdicts::CRASHES, "run_time_error"),
            ("TLE", self.allow_tle, Verdicts::of(&[TimeLimit]), "time_limit_exceeded"),
        ];
        let allowed =
            kinds.iter().filter(|kind| kind.1).fold(Verdicts::NONE, |all, kind| all.or(kind.2));
        let demanded = file.convert(self.expect.as_ref(), |name| {
            kinds
                .into_iter()
                .find(|kind| kind.0 == name)
                .ok_or_else(|| "expected WA, RE or TLE".to_owned())
        })?;
        Ok(match demanded {
            Some((.., verdicts, folder)) => Expectation::new(folder, verdicts, allowed),
            None if allowed == Verdicts::NONE => Expectation::ACCEPTED,
            None => Expectation::at_worst(allowed),
        })
    }
}

/// The English text of a task.md, with the headings and the parameters that its template leaves open.
pub fn filled_statement(template: &str, folder: &Path) -> Result<String> {
    let file = TomlFile::read(&folder.join("info.toml"))?;
    let info: Info = file.parse()?;
    let (mut text, mut is_shown) =
        (format!("Time limit: {} seconds\n\n", info.timelimit.get_ref()), true);
    for part in template.split("@{") {
        let (key, rest) = part.split_once('}').unwrap_or(("", part));
        is_shown = key
            .strip_prefix("lang.")
            .map_or(is_shown, |language| ["en", "end"].contains(&language));
        let parameter = key.strip_prefix("param.").and_then(|name| info.params.get(name));
        let value = parameter.map(|value| match value.get_ref() {
            toml::Value::Integer(number) => number.to_string(),
            other => other.as_str().unwrap_or("?").to_owned(),
        });
        if is_shown {
            text += &(value
                .unwrap_or_else(|| key.strip_prefix("keyword.").unwrap_or_default().into())
                + rest);
        }
    }
    Ok(text)
}
